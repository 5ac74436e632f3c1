"""Places cluster centres on clean arrays, by an optimizer or by a classic method."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from luciola._util.arrays import Floats
from luciola.centroids.objectives import SumOfDistances, nearest
from luciola.clustering.cooper import cooper
from luciola.clustering.swap_search import swap_search
from luciola.errors import LuciolaError, require_choice
from luciola.methods import CLUSTERING_STARTS
from luciola.optimizers.by_name import NAMES, get_optimizer, is_name
from luciola.optimizers.problem import Clustering
from luciola.optimizers.run_search import solve

_JITTER = 1e-8


@dataclass(frozen=True)
class FoundCentres:
    """Centres, the sum that they give, and an optimizer's best sum after each evaluation."""

    centres: Floats
    value: float
    history: Floats | None = None

    @property
    def evaluations(self) -> int | None:
        """How many an optimizer spent. A classic method has no count."""
        return None if self.history is None else len(self.history)


def k_means(rows: Floats, clusters: int, starts: int, rng: np.random.Generator) -> Floats:
    """The centres of the best of so many starts of scikit-learn's k-means."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    # Without the jitter, the processor's rounding would break the ties among rows on a grid.
    jittered = rows + _JITTER * np.ptp(rows, axis=0) * rng.uniform(-1, 1, rows.shape)
    model = KMeans(clusters, n_init=starts, tol=0, random_state=int(rng.integers(2**31)))
    # It warns of fewer distinct rows than clusters.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        labels = model.fit_predict(jittered)
    members = [rows[labels == label] for label in range(clusters)]
    return np.array([cluster.mean(axis=0) if len(cluster) else rows[0] for cluster in members])


CLASSIC = ("cooper", "k-means")
_WITHOUT_BUDGET = ("auto", *CLASSIC)


def find_centres(
    rows: Floats,
    clusters: int,
    method: Any,
    budget: int,
    rng: np.random.Generator,
    squared: bool = False,
    seeds_globals: bool = True,
) -> FoundCentres:
    """Place the centres with `method`: "auto", one of `CLASSIC`, or what `minimize` takes."""
    objective = SumOfDistances(rows, clusters, squared)
    if is_name(method):
        if method in ("exact", "mean"):
            raise LuciolaError(f"{method!r} needs labels; use 'auto', 'cooper' or 'k-means'.")
        require_choice("optimizer", method, [*NAMES, *_WITHOUT_BUDGET])
        if method in _WITHOUT_BUDGET:
            if method == "auto":
                centres = swap_search(rows, clusters, rng, squared)
            elif method == "cooper":
                centres = cooper(rows, clusters, CLUSTERING_STARTS, rng, squared)
            else:
                centres = k_means(rows, clusters, CLUSTERING_STARTS, rng)
            return FoundCentres(centres, objective.value(centres))
    optimizer = get_optimizer(method)
    span = np.ptp(rows, axis=0)
    in_unit_box = (rows - rows.min(axis=0)) / np.where(span, span, 1)
    clustering = Clustering(
        clusters, in_unit_box, lambda point: nearest(rows, objective.centroids(point.clip(0, 1)))
    )
    solution = solve(
        optimizer,
        objective,
        objective.dimension,
        budget,
        rng,
        seeds_globals=seeds_globals,
        clustering=clustering,
    )
    return FoundCentres(objective.centroids(solution.point), solution.value, solution.history)
