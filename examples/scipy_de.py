"""scipy's differential evolution. Try it with `--add examples.scipy_de:DifferentialEvolution`."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import differential_evolution

from luciola import Problem


@dataclass(frozen=True)
class DifferentialEvolution:
    population: int = 20
    strategy: str = "best1bin"

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        while True:  # if it converges early, start again with the rest of the budget
            differential_evolution(
                lambda columns: problem.evaluate(columns.T),  # scipy passes one point a column
                [(0, 1)] * problem.dimension,
                strategy=self.strategy,
                init=rng.random((self.population, problem.dimension)),
                maxiter=problem.budget,
                tol=0,
                polish=False,
                vectorized=True,
                updating="deferred",
                rng=rng,
            )
