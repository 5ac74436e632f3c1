"""Uniform random search: the floor that any optimizer should clear."""

from dataclasses import dataclass

import numpy as np

from luciola.errors import require_count
from luciola.kernels.random_stream import Stream, new_stream, uniforms
from luciola.kernels.records import compilable
from luciola.optimizers.compiled_loop import compiled_loop, is_running
from luciola.optimizers.problem import Problem


@compilable
@dataclass(frozen=True)
class RandomSearch:
    """Draws every point afresh, whatever it has seen.

    Parameters
    ----------
    population
        How many points are drawn and evaluated at a time.
    """

    population: int = 20

    def __post_init__(self) -> None:
        require_count("population", self.population)

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        """Draw points until `problem` ends the search; see `Optimizer.search`."""
        self._loop(problem, new_stream(rng))

    @compiled_loop
    def _loop(self, problem: Problem, stream: Stream) -> None:
        while is_running(problem):
            coordinates = uniforms(stream, int(self.population) * problem.dimension)
            problem.evaluate(coordinates.reshape(self.population, problem.dimension))
