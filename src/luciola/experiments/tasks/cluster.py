"""The task of clustering all of a set's rows, with no use of its labels."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from luciola._util.arrays import Floats, Ints
from luciola.clustering.agreement import adjusted_rand, cluster_error
from luciola.clustering.indices import validity_indices
from luciola.clustering.objectives import is_squared
from luciola.clustering.points import (
    USUAL_SETS,
    Points,
    count_distinct,
    only_so_many_differ,
    other_versions,
    points_of,
)
from luciola.datasets.prepared import PreparedData
from luciola.errors import LuciolaError
from luciola.experiments.job import DatasetFile, Job, Run, Task
from luciola.experiments.method_loading import load
from luciola.experiments.resampling import seed_from
from luciola.experiments.tasks.classify import curve
from luciola.methods import Method

if TYPE_CHECKING:
    from luciola.clustering.bounds import Bounds

BEST_KNOWN = "best-known"
_FEW_COLUMNS, _MANY_COLUMNS = 9, 16
_FEW_BOXES, _MANY_BOXES = 200_000, 40_000_000
_USEFUL_GAP = 0.01
_SAME_SUM = 1e-9


@dataclass(frozen=True)
class Cluster(Task):
    """Find centres with a small sum of distances from each row to its nearest."""

    clusters: int | str | None = None
    """A number; "classes" for one a class; or None for that on the papers' usual sets alone."""
    scaling: str = "none"
    objective: str = "distance"
    """Whether the distances are summed as they are, or squared as "sse"."""
    in_detail: bool = False
    """Whether to keep what a results section needs too: curves, and indices of validity."""

    needs_labels: ClassVar[bool] = False

    @property
    def unit(self) -> str:
        return "run"

    def configured(self, settings: Mapping[str, Any]) -> Self:
        return replace(
            self,
            clusters=settings["clusters"],
            scaling=settings["cluster_scaling"],
            objective=settings["cluster_objective"],
            in_detail=settings["proposed_for"] == "clustering",
        )

    def takes(self, dataset: DatasetFile) -> bool:
        return bool(self.clusters) or bool(dataset.pinned_hash and dataset.name in USUAL_SETS)

    def check(self, dataset: DatasetFile, results: Path) -> None:
        for points in self._points(dataset, PreparedData.load(results / dataset.file)):
            distinct = count_distinct(points.rows)
            if distinct < points.clusters:
                raise LuciolaError(
                    f"In {points.name} {only_so_many_differ(distinct)}, so they cannot fill "
                    f"{points.clusters} clusters. Ask for at most {distinct} with --clusters."
                )

    def _points(self, dataset: DatasetFile, data: PreparedData) -> list[Points]:
        """Return the rows to cluster. The usual sets come in each version that papers use."""
        count = self.clusters if isinstance(self.clusters, int) else None
        points = points_of(dataset.name, data, count)
        if self.clusters:
            return [points]
        return [points, *other_versions(points)]

    def run(self, job: Job, results: Path) -> Iterator[Run]:
        if self.in_detail or any(method.name == "k-means" for method in job.methods):
            import sklearn.cluster  # noqa: F401 (before the threads are limited)
        # An optimizer, or the name of a classic method.
        searches = [load(method) if method.source else method.name for method in job.methods]
        return self._runs(job, results, searches)

    def _runs(self, job: Job, results: Path, searches: list[Any]) -> Iterator[Run]:
        numbers = range(job.first_split, job.end_split)
        for dataset in job.datasets:
            data = PreparedData.load(results / dataset.file)
            data_hash = dataset.pinned_hash or data.fingerprint()
            for points, (method, search), number in product(
                self._points(dataset, data), zip(job.methods, searches, strict=True), numbers
            ):
                stream = points.name if dataset.pinned_hash else data_hash
                seed = seed_from(job.seed, self.name, stream, number, method.family)
                run = {"dataset": points.name, "data_hash": data_hash, "method": method.name}
                row = self._cluster(points, method, deepcopy(search), job.budget, seed)
                yield run | {"split": number, "seed": seed} | row

    def _cluster(self, points: Points, method: Method, search: Any, budget: int, seed: int) -> Run:
        from luciola._util.cpu_time import now
        from luciola.centroids.objectives import nearest
        from luciola.clustering.fitting import find_centres

        rows = points.scaled(self.scaling).rows
        rng = np.random.default_rng(seed)
        start = now()
        found = find_centres(rows, points.clusters, search, budget, rng, is_squared(self.objective))
        row: Run = {"fit_seconds": now() - start}
        row |= {"objective": found.value, "evaluations": found.evaluations}
        row_clusters = nearest(rows, found.centres)
        if self.in_detail:
            row |= validity_indices(rows, points.labels, row_clusters)
            if found.history is not None:
                row["curve"] = curve(found.history, budget).tolist()
        if self.clusters:
            row["empty_clusters"] = points.clusters - len(np.unique(row_clusters))
        return row | _agreement(points.labels, row_clusters)


@dataclass(frozen=True)
class BoundMinimum(Cluster):
    """Find the best known centres, and prove a floor under their sum."""

    tolerance: float = 1e-3
    """The gap to prove."""

    def configured(self, settings: Mapping[str, Any]) -> Self:
        tolerance = settings["cluster_tolerance"]
        return replace(super().configured(settings), tolerance=tolerance, in_detail=False)

    def _cluster(self, points: Points, method: Method, search: Any, budget: int, seed: int) -> Run:
        from luciola._util.cpu_time import now
        from luciola.centroids.objectives import nearest

        rows = points.scaled(self.scaling).rows
        start = now()
        found = self._bounds(rows, points.clusters, seed)
        row: Run = {
            "fit_seconds": now() - start,
            "objective": found.upper,
            "lower_bound": found.lower,
            "clustered_rows": len(rows),
        }
        row["centres"] = points.scaler(self.scaling).unscaled(found.centers).tolist()
        row_clusters = nearest(rows, found.centers)
        row["sizes"] = np.bincount(row_clusters, minlength=points.clusters).tolist()
        if self.clusters:
            row["row_clusters"] = row_clusters.tolist()
        return row | _agreement(points.labels, row_clusters)

    def _bounds(self, rows: Floats, clusters: int, seed: int) -> "Bounds":
        from luciola.clustering.bounds import clustering_bounds
        from luciola.clustering.fitting import find_centres

        bounds = clustering_bounds(
            rows, clusters, objective=self.objective, tolerance=self.tolerance, random_state=seed
        )
        if not self.clusters:  # the usual sets, whose floors show that no search can gain much
            return bounds
        # With many clusters or rows, the clusterer's search beats the one that the proof starts on.
        rng = np.random.default_rng(seed)
        found = find_centres(rows, clusters, "auto", 0, rng, is_squared(self.objective))
        if found.value < bounds.upper * (1 - _SAME_SUM):
            return replace(bounds, upper=found.value, centers=found.centres)
        return bounds


@dataclass(frozen=True)
class BoundForReference(BoundMinimum):
    """`BoundMinimum` on any built-in set, with as many boxes as its columns make worth while."""

    def takes(self, dataset: DatasetFile) -> bool:
        return bool(dataset.pinned_hash)

    def _bounds(self, rows: Floats, clusters: int, seed: int) -> "Bounds":
        from luciola.clustering.bounds import clustering_bounds

        # With the function's own seed, so that one call of it repeats a value.
        bound = partial(clustering_bounds, rows, clusters, objective=self.objective)
        columns = rows.shape[1]
        if columns > _MANY_COLUMNS:
            return bound(tolerance=self.tolerance, max_boxes=_FEW_BOXES)
        found = bound(tolerance=self.tolerance)
        if found.gap > _USEFUL_GAP and columns <= _FEW_COLUMNS:
            longer = bound(tolerance=0.9 * _USEFUL_GAP, max_boxes=_MANY_BOXES)
            return max(found, longer, key=lambda bounds: bounds.lower)
        return found


def _agreement(labels: Ints, clusters: Ints) -> Run:
    """Return how well the clusters agree with the classes, if the set has any."""
    if labels.max() < 1:
        return {}
    return {
        "adjusted_rand": adjusted_rand(labels, clusters),
        "cluster_error": cluster_error(labels, clusters),
    }
