"""A search that does nothing, for limit.py. Its loop is compiled as our optimizers' loops are."""

from dataclasses import dataclass

import numpy as np

from luciola._util.arrays import Floats
from luciola.kernels.records import compilable
from luciola.optimizers.compiled_loop import compiled_loop, is_running
from luciola.optimizers.problem import Problem


@compilable
@dataclass(frozen=True)
class Idle:
    """Evaluates the same points again and again."""

    population: int = 20

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        self._loop(problem, rng.random((self.population, problem.dimension)))

    @compiled_loop
    def _loop(self, problem: Problem, points: Floats) -> None:
        while is_running(problem):
            problem.evaluate(points)
