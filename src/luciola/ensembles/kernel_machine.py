"""A least-squares kernel classifier that tunes itself, and whose cost is linear in the rows.

It is kernel ridge regression on the classes' indicators (Rifkin, Yeo and Poggio, 2003, Regularized
least-squares classification), with one basis function for each landmark row. Where every row is a
landmark it is exact; otherwise it is the subset-of-regressors, or Nyström, approximation.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import blas, cho_solve, cholesky, lapack
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import gen_batches

from luciola._util.arrays import Floats, Ints
from luciola.ensembles.importance import importances
from luciola.kernels.compiler import kernel

GAMMA = 1.2
PENALTIES = np.geomspace(1e-3, 10, 9)
SHARPNESSES = np.geomspace(1, 40, 12)
# Repeated rows make the landmarks' kernel matrix singular. This keeps it well away from that.
NUGGET = 1e-3
_BATCH = 2_000


class KernelMachine(ClassifierMixin, BaseEstimator):
    """Kernel ridge classification, whose penalty is chosen by leave-one-out.

    The kernel is exp(-GAMMA d / mean d). Each input is first stretched by the root of its
    importance to some extremely randomised trees, so that idle inputs do not blur the distances. It
    expects clean arrays, as an ensemble gives them.

    Parameters
    ----------
    distance
        The d of the kernel: "squared" or "city-block".
    landmarks
        How many rows, drawn at random, get a basis function.
    per_class
        How many landmarks are drawn from each class first.
    trees
        How many trees measure the inputs' importance.
    random_state
        The seed of the landmarks and the trees.
    """

    def __init__(
        self,
        distance: str = "squared",
        landmarks: int = 1_000,
        per_class: int = 0,
        trees: int = 20,
        random_state: int | None = None,
    ) -> None:
        self.distance = distance
        self.landmarks = landmarks
        self.per_class = per_class
        self.trees = trees
        self.random_state = random_state

    def fit(self, X: Floats, y: NDArray[Any], sample_weight: Floats | None = None) -> Self:
        self.classes_, labels = np.unique(y, return_inverse=True)
        rng = np.random.default_rng(self.random_state)
        order = rng.permutation(len(X))
        firsts = [order[labels[order] == k][: self.per_class] for k in range(len(self.classes_))]
        order = order[np.argsort(~np.isin(order, np.concatenate(firsts)), kind="stable")]
        self.chosen_, sample = order[: self.landmarks], order[: 3 * self.landmarks]
        self.stretch_ = np.sqrt(importances(X[sample], labels[sample], self.trees, rng))
        self.landmarks_ = X[self.chosen_] * self.stretch_
        distances = self._distances(X[self.chosen_])
        self.rate_ = GAMMA / (distances.mean() or 1.0)

        ridge = self._ridge(X, labels, sample_weight, self._decay(distances))
        truth = np.eye(len(self.classes_))[labels[self.chosen_]]
        self.penalty_, self.sharpness_ = _tune(ridge.left_out_residuals, truth)
        self.coefficients_ = ridge.coefficients(self.penalty_)
        return self

    def reweigh(self, X: Floats, y: NDArray[Any], sample_weight: Floats) -> Self:
        """Fit the rows that `fit` saw with other weights, and keep the kernel and the tuning."""
        labels = np.searchsorted(self.classes_, y)
        ridge = self._ridge(X, labels, sample_weight, self._kernel(X[self.chosen_]))
        self.coefficients_ = ridge.coefficients(self.penalty_)
        return self

    def predict_proba(self, X: Floats) -> Floats:
        scores = [self._kernel(X[b]) @ self.coefficients_ for b in gen_batches(len(X), _BATCH)]
        return softmax(self.sharpness_ * (np.concatenate(scores) + self.shares_), axis=1)

    def predict(self, X: Floats) -> NDArray[Any]:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def _ridge(
        self, X: Floats, labels: Ints, weights: Floats | None, landmark_kernel: Floats
    ) -> "_ExactRidge | _LandmarkRidge":
        """Set `shares_`, and return the regression of the classes' indicators less those shares."""
        weights = np.ones(len(X)) if weights is None else weights
        truth = np.eye(len(self.classes_))[labels]
        self.shares_ = np.average(truth, axis=0, weights=weights)
        targets, chosen = truth - self.shares_, self.chosen_
        if len(chosen) == len(X):
            return _ExactRidge(landmark_kernel, targets[chosen], weights[chosen])
        ridge = _LandmarkRidge(landmark_kernel, targets[chosen], weights[chosen])
        others = np.delete(np.arange(len(X)), chosen)
        for part in gen_batches(len(others), _BATCH):
            batch = others[part]
            ridge.add(self._kernel(X[batch]), targets[batch], weights[batch])
        return ridge

    def _distances(self, rows: Floats) -> Floats:
        rows = rows * self.stretch_
        if self.distance == "city-block":
            distances = np.zeros((len(rows), len(self.landmarks_)))
            _add_city_blocks(np.ascontiguousarray(rows), self.landmarks_.T.copy(), distances)
            return distances
        distances = rows @ (-2 * self.landmarks_.T)
        distances += np.square(rows).sum(axis=1)[:, None]
        distances += np.square(self.landmarks_).sum(axis=1)
        return np.maximum(distances, 0, out=distances)

    def _decay(self, distances: Floats) -> Floats:
        """Turn distances into the kernel in place, since new memory costs as much as arithmetic."""
        distances *= -self.rate_
        return np.exp(distances, out=distances)

    def _kernel(self, rows: Floats) -> Floats:
        return self._decay(self._distances(rows))


class _ExactRidge:
    """The regression where every row is a landmark: (K + penalty / W) c = targets."""

    def __init__(self, landmark_kernel: Floats, targets: Floats, weights: Floats) -> None:
        self._kernel, self._targets, self._weights = landmark_kernel, targets, weights

    def coefficients(self, penalty: float) -> Floats:
        return _solve(self._root(penalty), self._targets)

    def left_out_residuals(self, penalty: float) -> Floats:
        """Each landmark's residuals, had its own row been left out of the equations."""
        root = self._root(penalty)
        coefficients = _solve(root, self._targets)
        inverse, _ = lapack.dtrtri(root, lower=True, overwrite_c=True)
        return coefficients / np.einsum("ij,ij->j", inverse, inverse)[:, None]

    def _root(self, penalty: float) -> Floats:
        system = self._kernel.copy()
        system[np.diag_indices_from(system)] += penalty / self._weights
        return _cholesky(system)


class _LandmarkRidge:
    """The regression with more rows than landmarks: (K'WK + penalty K_landmarks) c = K'W targets.

    It starts with the landmarks' own rows, and `add` brings in the others.
    """

    def __init__(self, landmark_kernel: Floats, targets: Floats, weights: Floats) -> None:
        self._kernel, self._targets, self._weights = landmark_kernel, targets, weights
        self._gram = np.zeros_like(landmark_kernel)
        self._moments = np.zeros_like(targets)
        self.add(landmark_kernel.copy(), targets, weights)

    def add(self, basis: Floats, targets: Floats, weights: Floats) -> None:
        """Add some rows to the equations. `basis` is their kernel, and is overwritten."""
        roots = np.sqrt(weights[:, None])
        basis *= roots
        blas.dsyrk(1.0, basis.T, 1.0, self._gram.T, lower=True, overwrite_c=True)
        self._moments += basis.T @ (roots * targets)

    def coefficients(self, penalty: float) -> Floats:
        return _solve(self._root(penalty), self._moments)

    def left_out_residuals(self, penalty: float) -> Floats:
        """Each landmark's residuals, had its own row been left out of the equations."""
        root = self._root(penalty)
        residuals = self._targets - self._kernel @ _solve(root, self._moments)
        inverse, _ = lapack.dtrtri(root, lower=True, overwrite_c=True)
        whitened = blas.dtrmm(1.0, inverse, self._kernel.T, lower=True)
        leverage = self._weights * np.einsum("ij,ij->j", whitened, whitened)
        return residuals / (1 - leverage[:, None])

    def _root(self, penalty: float) -> Floats:
        system = penalty * self._kernel
        system += self._gram
        system[np.diag_indices_from(system)] += penalty * NUGGET
        return _cholesky(system)


def _cholesky(system: Floats) -> Floats:
    """The lower Cholesky factor, from the upper triangle of `system`, which is overwritten."""
    return cholesky(system.T, lower=True, overwrite_a=True, check_finite=False)


def _solve(root: Floats, right_side: Floats) -> Floats:
    return cho_solve((root, True), right_side, check_finite=False)


def _tune(left_out_residuals: Callable[[float], Floats], truth: Floats) -> tuple[float, float]:
    """Find the penalty and the sharpness with the least leave-one-out Brier score.

    Each penalty costs a factorization, so it starts at the middle one and walks downhill.
    """

    @cache
    def best_at(place: int) -> tuple[float, float]:
        scores = truth - left_out_residuals(PENALTIES[place])
        # With the classes first, NumPy sums over them far more quickly.
        shares = softmax(SHARPNESSES[:, None] * scores.T.copy()[:, None], axis=0)
        briers = np.square(shares - truth.T[:, None]).sum(axis=(0, 2))
        return briers.min(), SHARPNESSES[briers.argmin()]

    place = len(PENALTIES) // 2
    for step in (1, -1):
        while 0 <= place + step < len(PENALTIES) and best_at(place + step)[0] < best_at(place)[0]:
            place += step
    return PENALTIES[place], best_at(place)[1]


@kernel
def _add_city_blocks(rows: Floats, columns: Floats, distances: Floats) -> None:
    """Add the city-block distance from each row to each column. It is SciPy's, vectorised."""
    inputs, count = columns.shape
    for i in range(len(rows)):
        for quad in range(inputs // 4):
            k = 4 * quad
            a, b, c, d = rows[i, k], rows[i, k + 1], rows[i, k + 2], rows[i, k + 3]
            for j in range(count):
                first = abs(a - columns[k, j]) + abs(b - columns[k + 1, j])
                second = abs(c - columns[k + 2, j]) + abs(d - columns[k + 3, j])
                distances[i, j] += first + second
        for k in range(inputs - inputs % 4, inputs):
            a = rows[i, k]
            for j in range(count):
                distances[i, j] += abs(a - columns[k, j])
