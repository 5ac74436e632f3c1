"""A function in EvoCluster's form: EvoloPy's, and then `k`, `points` and `metric`."""

import inspect
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from luciola._util.arrays import Floats
from luciola.errors import OptimizerError
from luciola.optimizers.adapters.base import Function
from luciola.optimizers.adapters.evolopy import Evolopy
from luciola.optimizers.problem import Clustering, Problem

_MADE_UP_ROWS = 100


class _Objective:
    """The problem as EvoCluster calls it: it takes the centres, and also returns each row's."""

    def __init__(self, value: Callable[[Floats], float], clustering: Clustering) -> None:
        self.__name__ = "objective"  # by the name, they decide whether to pass the metric
        self._value, self._clustering = value, clustering

    def __call__(
        self, startpts: ArrayLike, points: Any = None, k: object = None, metric: object = None
    ) -> tuple[np.float64, list[int]]:
        if points is not None and len(points) != len(self._clustering.rows):
            raise OptimizerError("The optimizer gave objf other rows than `points`; pass them all.")
        point = np.asarray(startpts, dtype=np.float64).ravel()
        return np.float64(self._value(point)), self._clustering.labels(point).tolist()

    def __deepcopy__(self, memo: object) -> Self:
        return self


class Evocluster(Evolopy):
    """The adapter for f(objf, lb, ub, dim, population, iterations, k, points, metric)."""

    def check(self) -> None:
        names = list(inspect.signature(self.source).parameters)
        self.from_problem = tuple(names[6:8])
        if "metric" in names:
            self.settings.setdefault("metric", "euclidean")
        super().check()

    def run(self, function: Function, seed: int, iterations: int) -> None:
        value: Callable[[Floats], float] = function
        low, high = function.low[0].item(), function.high[0].item()
        if not function.is_cube:  # its bounds are always two numbers
            value, low, high = function.problem, 0.0, 1.0
        clustering = function.problem.clustering or _made_up(function.problem, low, high, seed)
        objective = _Objective(value, clustering)
        usual = objective, low, high, function.dimension, self.population, iterations
        self.source(*usual, clustering.clusters, clustering.rows.copy(), **self._keywords(seed))


def _made_up(problem: Problem, low: float, high: float, seed: int) -> Clustering:
    """One cluster of rows drawn evenly from the box, which so tell nothing of the minimum."""
    rows = np.random.default_rng([seed, 1]).uniform(low, high, (_MADE_UP_ROWS, problem.dimension))
    return Clustering(1, rows, lambda point: np.zeros(len(rows), dtype=np.intp))
