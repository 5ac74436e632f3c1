"""niapy's bat algorithm. Try it with `--add examples.niapy_bat:Bat`; it needs niapy."""

from dataclasses import dataclass

import niapy.problems
import numpy as np
from niapy.algorithms.basic import BatAlgorithm
from niapy.task import Task

from luciola import Problem


@dataclass(frozen=True)
class Bat:
    population: int = 20

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        class Wrapped(niapy.problems.Problem):
            def _evaluate(self, x: np.ndarray) -> float:
                return problem(x)

        task = Task(Wrapped(problem.dimension, 0, 1), max_evals=problem.budget)
        BatAlgorithm(self.population, seed=rng).run(task)
