"""How well clusters agree with classes. A row whose class is -1 has none, and is not counted."""

import numpy as np

from luciola._util.arrays import Ints


def cluster_error(classes: Ints, clusters: Ints) -> float:
    """Return the percentage of rows that are wrong, once clusters are matched to classes.

    The matching is one to one, and the best there is. A cluster left without a class is all wrong.
    """
    from scipy.optimize import linear_sum_assignment

    counts = _counts(classes, clusters)
    right = counts[linear_sum_assignment(counts, maximize=True)].sum()
    return float(100 * (counts.sum() - right) / counts.sum())


def majority_error(classes: Ints, clusters: Ints) -> float:
    """Return the percentage of rows that are wrong, if each cluster takes its commonest class."""
    counts = _counts(classes, clusters)
    return float(100 * (counts.sum() - counts.max(axis=0).sum()) / counts.sum())


def _counts(classes: Ints, clusters: Ints) -> Ints:
    """Count the rows of each class in each cluster."""
    counts = np.zeros((classes.max() + 1, clusters.max() + 1), dtype=np.intp)
    has_class = classes >= 0
    np.add.at(counts, (classes[has_class], clusters[has_class]), 1)
    return counts


def adjusted_rand(classes: Ints, clusters: Ints) -> float:
    """Return the adjusted Rand index of two labellings (Hubert and Arabie, 1985).

    scikit-learn has it too, but takes longer to import than these jobs run.
    """

    def pairs(labels: Ints) -> int:
        return sum(count * (count - 1) // 2 for count in np.bincount(labels).tolist())

    first, second = classes[classes >= 0], clusters[classes >= 0]
    a, b = pairs(first), pairs(second)
    both = pairs(first * (second.max() + 1) + second)
    total = pairs(np.zeros_like(first))
    room = total * (a + b) - 2 * a * b
    return 2 * (total * both - a * b) / room if room else 1.0
