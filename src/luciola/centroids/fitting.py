"""Places the centroids, on clean arrays.

The workflow's jobs use this directly, since importing scikit-learn and passing its input checks
take longer than most of these fits. `CentroidClassifier` adds its interface, and the documentation.
"""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from luciola._util.arrays import Floats, require_usual_size
from luciola._util.seeding import Seed, generator
from luciola.centroids.exact import class_means, geometric_medians
from luciola.centroids.objectives import OBJECTIVES, nearest
from luciola.centroids.smoothed_descent import smoothed_descent
from luciola.errors import LuciolaError, require_choice, require_count
from luciola.optimizers.by_name import NAMES, get_optimizer, is_name
from luciola.optimizers.run_search import solve

FORMULAS = ("exact", "mean")


@dataclass(eq=False)
class Centroids:
    """`CentroidClassifier` without scikit-learn's checks. That class describes the parameters."""

    optimizer: Any = "auto"
    objective: str = "distance"
    budget: int = field(default=20_000, repr=False)
    random_state: Seed = field(default=None, repr=False)

    def get_params(self) -> dict[str, Any]:
        return vars(self)

    def fit(self, rows: Floats, y: NDArray[Any]) -> Self:
        require_choice("objective", self.objective, OBJECTIVES)
        if is_name(self.optimizer):
            require_choice("optimizer", self.optimizer, ["auto", *NAMES, *FORMULAS])
        if self.optimizer == "exact" and self.objective != "distance":
            raise LuciolaError("The mixed objective has no exact solver; choose 'auto'.")
        require_usual_size(rows, to_fit=True)
        classes, labels = np.unique(y, return_inverse=True)
        objective = OBJECTIVES[self.objective](rows, labels)

        optimum = certificate = np.nan
        if self.objective == "distance":
            medians, certificate = geometric_medians(rows, labels)
            optimum = objective.value(medians)

        if self.optimizer == "auto" and self.objective == "mixed":
            require_count("budget", self.budget)
            start, _ = geometric_medians(rows, labels)
            rng = generator(self.random_state)
            centroids, history = smoothed_descent(rows, labels, start, self.budget, rng)
        elif self.optimizer in ("auto", "exact"):
            centroids, history = medians, np.array([optimum])
        elif self.optimizer == "mean":
            centroids = class_means(rows, labels)
            history = np.array([objective.value(centroids)])
        else:
            solution = solve(
                get_optimizer(self.optimizer),
                objective,
                objective.dimension,
                self.budget,
                generator(self.random_state),
                seeds_globals=self.random_state is not None,
            )
            centroids, history = objective.centroids(solution.point), solution.history

        self.classes_, self.centroids_, self.history_ = classes, centroids, history
        self.optimum_, self.certificate_ = optimum, certificate
        self.objective_value_ = float(history[-1])
        self.optimality_gap_ = float(gap(self.objective_value_, optimum))
        return self

    def predict(self, rows: Floats) -> NDArray[Any]:
        return self.classes_[nearest(rows, self.centroids_)]


def gap(values: ArrayLike, optimum: float) -> Any:
    """How far values lie above the optimum, as a share of it."""
    return np.divide(values, optimum) - 1 if optimum else np.asarray(values)
