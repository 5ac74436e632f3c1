"""An optimizer in plain NumPy. Try it with `--add examples.hill_climber:HillClimber`."""

from dataclasses import dataclass

import numpy as np

from luciola import Problem


@dataclass(frozen=True)
class HillClimber:
    """Tries a cloud of points around the best one, and lets the cloud shrink."""

    population: int = 20
    step: float = 0.1

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        best = rng.random(problem.dimension)
        best_value = problem(best)
        while True:  # the problem ends the search when the budget is spent
            spread = self.step * 0.001**problem.progress
            cloud = rng.normal(best, spread, (self.population, problem.dimension)).clip(0, 1)
            values = problem.evaluate(cloud)
            if values.min() < best_value:
                best, best_value = cloud[values.argmin()], values.min()
