"""The rows of a set that are clustered, by the custom of the papers."""

from dataclasses import dataclass, replace

import numpy as np

from luciola._util.arrays import Flags, Floats, Ints
from luciola.datasets.prepared import PreparedData
from luciola.datasets.scaling import Preprocessing, Scaling
from luciola.errors import LuciolaError

USUAL_SETS = ("iris", "wine", "thyroid", "glass", "ecoli", "diabetes", "cancer-int")
SCALINGS = {
    "none": "unscaled",
    "min-max": "scaled to [0, 1]",
    "standard": "standardised",
}
"""The ways in which papers scale the columns, and what a sentence calls each."""
_IRIS_MISPRINT = 4.9, 3.1, 1.5, 0.1
_IRIS_CORRECTIONS = (4.9, 3.1, 1.5, 0.2), (4.9, 3.6, 1.4, 0.1)


@dataclass(frozen=True)
class Points:
    """A set's rows to cluster, their true classes, and the number of clusters to find."""

    name: str
    rows: Floats
    labels: Ints
    """Each row's class, from 0, or -1 if it has none."""
    clusters: int

    def scaler(self, scaling: str) -> Scaling:
        return Scaling(self.rows, np.zeros(self.rows.shape[1], np.bool_), Preprocessing(scaling))

    def scaled(self, scaling: str) -> "Points":
        return replace(self, rows=self.scaler(scaling)(self.rows))


def points_of(name: str, data: PreparedData, clusters: int | None) -> Points:
    """Take a set's numeric columns, in the rows that have them all.

    By default there is a cluster for each class.
    """
    values = data.values[:, ~data.nominal]
    is_whole = complete_rows(data)
    is_named = data.classes != ""  # the rows with no label share a class with no name
    labels = np.where(is_named, np.cumsum(is_named) - 1, -1)[data.labels]
    if not values.shape[1]:
        raise LuciolaError(f"{name} has no numeric column to cluster by; see --numeric.")
    if not clusters and is_named.sum() < 2:
        raise LuciolaError(f"{name} has no classes to count; give --clusters, or --target.")
    clusters = clusters or int(is_named.sum())
    if is_whole.sum() < clusters:
        raise LuciolaError(
            f"{name} has {is_whole.sum()} row(s) with no missing number, too few for {clusters} "
            "clusters. Ask for fewer, or --drop a column with many gaps."
        )
    return Points(name, np.ascontiguousarray(values[is_whole]), labels[is_whole], clusters)


def complete_rows(data: PreparedData) -> Flags:
    """Mark the rows that have all their numbers, which are those that are clustered."""
    return np.logical_not(np.isnan(data.values[:, ~data.nominal]).any(axis=1))


def count_distinct(rows: Floats) -> int:
    """The number of rows that differ, which is the most clusters that they can fill."""
    return len(np.unique(rows, axis=0))


def only_so_many_differ(distinct: int) -> str:
    """The words for a table with too few different rows."""
    return "all the rows are the same" if distinct == 1 else f"only {distinct} rows differ"


def other_versions(benchmark: Points) -> list[Points]:
    """The other versions of a benchmark set that papers use, which only iris has.

    UCI's iris has two misprinted rows, which scikit-learn's and R's correct.
    """
    if benchmark.name != "iris":
        return []
    rows = benchmark.rows.copy()
    rows[np.flatnonzero((rows == _IRIS_MISPRINT).all(axis=1))[1:]] = _IRIS_CORRECTIONS
    return [replace(benchmark, name="iris-corrected", rows=rows)]
