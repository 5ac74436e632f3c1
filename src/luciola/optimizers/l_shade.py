"""L-SHADE, from the library Minion.

R. Tanabe and A. S. Fukunaga (2014), Improving the search performance of SHADE using linear
population size reduction, IEEE CEC, 1658-1665.
"""

from dataclasses import dataclass

import numpy as np

from luciola.errors import require_count, require_library
from luciola.optimizers.problem import Problem

_NEAREST_TO_THE_PAPER = {
    # The paper puts a stray coordinate halfway from its parent to the bound. Minion lacks that
    # rule, and by default redraws it anywhere. This one redraws it near the bound that it crossed.
    "bound_strategy": "reflect-random",
    # The paper runs to the end of the budget. By default Minion stops at a spread of 1e-8.
    "x_tol": 0.0,
}


@dataclass(frozen=True)
class LShade:
    """L-SHADE, which starts afresh if all its members come to lie on one point.

    Parameters
    ----------
    population
        The size at the start; it shrinks to 4. By default the paper's 18 D, but at most a 200th of
        the budget and at least 10, since the paper has 10,000 D evaluations and the search needs
        generations.
    """

    population: int | None = None

    def __post_init__(self) -> None:
        if self.population is not None:
            require_count("population", self.population, 4)
        require_library("minionpy", "l-shade")

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        """Run and restart until the budget is spent; see `Optimizer.search`."""
        import minionpy

        default_population = max(10, min(18 * problem.dimension, problem.budget // 200))
        population = int(self.population or default_population)
        raised: list[BaseException] = []

        def values(points: list[list[float]]) -> list[float]:
            try:
                return list(problem.evaluate(points))
            except BaseException as error:
                raised.append(error)
                raise

        while problem.evaluations < problem.budget:
            search = minionpy.LSHADE(
                values,
                [(0.0, 1.0)] * problem.dimension,
                maxevals=problem.budget - problem.evaluations,
                seed=int(rng.integers(2**31)),
                options={"population_size": population, **_NEAREST_TO_THE_PAPER},
            )
            try:
                search.optimize()
            except RuntimeError as error:  # the library turns whatever is raised into this
                raise (raised[0] if raised else error) from None
