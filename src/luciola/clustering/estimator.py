"""The clusterer that swarm papers compete on, with any optimizer."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import validate_data

from luciola._util.arrays import Floats, Ints, require_usual_size
from luciola._util.seeding import Seed, generator
from luciola._util.validation import rows_to_classify
from luciola.centroids.objectives import nearest
from luciola.clustering.fitting import find_centres
from luciola.clustering.objectives import is_squared
from luciola.clustering.points import count_distinct, only_so_many_differ
from luciola.errors import LuciolaError, require_count
from luciola.migration import upgrade_clusterer
from luciola.optimizers.cloning import HoldsOptimizer


class CentroidClustering(HoldsOptimizer, ClusterMixin, BaseEstimator):
    """Centres with the least sum of Euclidean distances from each row to its nearest.

    Parameters
    ----------
    n_clusters
        The number of centres.
    optimizer
        "auto" is our best search, which swaps one centre at a time and leaves no cluster empty. Or
        any method that `minimize` takes, such as the paper's "fa"; "rfa" and "srfa" are
        reconstructions. Or "cooper" or "k-means", each the best of 10 starts.
    budget
        How many times a method of `minimize` may evaluate the sum. The others do not use it.
    random_state
        A seed or a NumPy generator, for the optimizer or the starts. None differs in each fit.
    objective
        "distance" for the sum of the distances, or "sse" for the sum of their squares.

    Attributes
    ----------
    cluster_centers_
        One row for each cluster. A centre that no row is nearest to comes last, and `fit` warns.
    labels_
        Each row's nearest centre.
    objective_value_
        The objective's value. `clustering_bounds` tells how far it is from the least.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        optimizer: Any = "auto",
        budget: int = 20_000,
        random_state: Seed = None,
        objective: str = "distance",
    ) -> None:
        self.n_clusters = n_clusters
        self.optimizer = optimizer
        self.budget = budget
        self.random_state = random_state
        self.objective = objective

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(upgrade_clusterer(state))

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Place the centres.

        Parameters
        ----------
        X
            The rows to cluster, as finite numbers of shape (rows, inputs).
        y
            Ignored.

        Returns
        -------
        CentroidClustering
            Itself, fitted.
        """
        require_count("n_clusters", self.n_clusters)
        squared = is_squared(self.objective)
        rows = validate_data(self, X, dtype=np.float64, order="C")
        require_usual_size(rows, to_fit=True)
        if len(rows) < self.n_clusters:
            raise LuciolaError(f"n_samples={len(rows)} is too few for {self.n_clusters} clusters.")
        rng = generator(self.random_state)
        is_seeded = self.random_state is not None
        found = find_centres(
            rows, self.n_clusters, self.optimizer, self.budget, rng, squared, is_seeded
        )
        is_empty = np.bincount(nearest(rows, found.centres), minlength=self.n_clusters) == 0
        self.cluster_centers_ = found.centres[np.argsort(is_empty, kind="stable")]
        self.labels_ = nearest(rows, self.cluster_centers_)
        self.objective_value_ = found.value
        if is_empty.any():
            message = _why_empty(rows, self.n_clusters, int(is_empty.sum()))
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def predict(self, X: ArrayLike) -> Ints:
        """Assign each row to its nearest centre.

        Parameters
        ----------
        X
            Rows with the inputs that `fit` saw.

        Returns
        -------
        ndarray of shape (rows,)
            Each row's index into `cluster_centers_`.
        """
        return nearest(rows_to_classify(self, X), self.cluster_centers_)


def _why_empty(rows: Floats, clusters: int, empty: int) -> str:
    """Return the warning for so many empty clusters, with its cause and its cure."""
    outcome = f"{empty} of the {clusters} clusters {'is' if empty == 1 else 'are'} empty"
    distinct = count_distinct(rows)
    if distinct < clusters:
        return f"{only_so_many_differ(distinct).capitalize()}, so {outcome}; lower n_clusters."
    return f"{outcome}: the search left a centre far from the rows. optimizer='auto' fills each."
