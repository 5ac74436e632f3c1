"""scikit-learn's usual indices of a clustering's validity, for a results section."""

import numpy as np

from luciola._util.arrays import Floats, Ints

SILHOUETTE_ROWS = 2_000
"""The silhouette's cost grows with the square of the rows, so a large set is sampled."""


def validity_indices(rows: Floats, classes: Ints, clusters: Ints) -> dict[str, float]:
    """Return the indices that are defined, by name. A row whose class is -1 has none."""
    from sklearn import metrics

    indices = {}
    if classes.max() >= 1:
        labelled = classes[classes >= 0], clusters[classes >= 0]
        indices["mutual_information"] = metrics.normalized_mutual_info_score(*labelled)
        indices["fowlkes_mallows"] = metrics.fowlkes_mallows_score(*labelled)
    if _is_a_partition(clusters):
        indices["calinski_harabasz"] = metrics.calinski_harabasz_score(rows, clusters)
        indices["davies_bouldin"] = metrics.davies_bouldin_score(rows, clusters)
    sample = np.random.default_rng(0).permutation(len(rows))[:SILHOUETTE_ROWS]  # alike for all runs
    if _is_a_partition(clusters[sample]):
        indices["silhouette"] = metrics.silhouette_score(rows[sample], clusters[sample])
    return {name: float(value) for name, value in indices.items()}


def _is_a_partition(clusters: Ints) -> bool:
    """Whether there are two clusters or more, and some rows share one."""
    return 1 < len(np.unique(clusters)) < len(clusters)
