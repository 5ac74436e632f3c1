"""This paper's classifier, with any optimizer.

J. Senthilnath, S. N. Omkar and V. Mani (2011), Clustering using firefly algorithm: Performance
study, Swarm and Evolutionary Computation 1, 164-171.
"""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin

from luciola.centroids.exact import class_means, geometric_medians
from luciola.centroids.objectives import OBJECTIVES, nearest
from luciola.errors import LuciolaError, require_choice
from luciola.estimators import Seed, generator, rows_to_classify, training_data
from luciola.optimizers import OPTIMIZERS, get_optimizer
from luciola.optimizers.problem import Optimizer, solve

FORMULAS = ("exact", "mean")


class CentroidClassifier(ClassifierMixin, BaseEstimator):
    """One centroid for each class; a row goes to the nearest, and a tie to the first class.

    Parameters
    ----------
    optimizer
        What places the centroids: "exact" (the minimum of Eq. 7), "mean" (Eq. 6), a method that
        `minimize` knows, or an optimizer object. "rfa" and "srfa" are reconstructions.
    objective
        "distance" is Eq. 7, the mean distance from each training row to its own class's centroid.
        "mixed" is half the training error rate plus half of Eq. 7 over the box's diagonal.
    budget
        How many times an optimizer may evaluate the objective.

    Attributes
    ----------
    centroids_
        One row for each of `classes_`.
    objective_value_
        The objective at `centroids_`.
    optimum_, certificate_
        The exact minimum of Eq. 7, and a proven bound on its error. NaN for "mixed".
    optimality_gap_
        `objective_value_ / optimum_ - 1`, or the difference where the optimum is 0.
    history_
        The best value after each evaluation; one value for "exact" and "mean".
    """

    def __init__(
        self,
        optimizer: str | Optimizer = "fa",
        objective: str = "distance",
        budget: int = 20_000,
        random_state: Seed = None,
    ) -> None:
        self.optimizer = optimizer
        self.objective = objective
        self.budget = budget
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        require_choice("objective", self.objective, OBJECTIVES)
        if isinstance(self.optimizer, str):
            require_choice("optimizer", self.optimizer, [*OPTIMIZERS, *FORMULAS])
        if self.optimizer == "exact" and self.objective != "distance":
            raise LuciolaError("The mixed objective has no exact solver; choose an optimizer.")
        rows, classes, labels = training_data(self, X, y)
        objective = OBJECTIVES[self.objective](rows, labels)

        optimum = certificate = np.nan
        if self.objective == "distance":
            medians, certificate = geometric_medians(rows, labels)
            optimum = objective.value(medians)

        if self.optimizer == "exact":
            centroids, history = medians, np.array([optimum])
        elif self.optimizer == "mean":
            centroids = class_means(rows, labels)
            history = np.array([objective.value(centroids)])
        else:
            optimizer, rng = get_optimizer(self.optimizer), generator(self.random_state)
            solution = solve(optimizer, objective, objective.dimension, self.budget, rng)
            centroids, history = objective.centroids(solution.point), solution.history

        self.classes_, self.centroids_, self.history_ = classes, centroids, history
        self.optimum_, self.certificate_ = optimum, certificate
        self.objective_value_ = float(history[-1])
        self.optimality_gap_ = float(gap(self.objective_value_, optimum))
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        rows = rows_to_classify(self, X)
        return self.classes_[nearest(rows, self.centroids_)]


def gap(values: ArrayLike, optimum: float) -> Any:
    """How far values lie above the optimum, as a share of it."""
    return np.divide(values, optimum) - 1 if optimum else np.asarray(values)
