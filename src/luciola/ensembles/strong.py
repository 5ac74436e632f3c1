"""The learners behind `estimators="strong"`: another family for each of the three ensembles.

Each function takes the number of training rows, and whether the learners are for the hybrid's inner
folds. Those only decide the vote's weights and are then dropped, so they may be smaller. The
settings were chosen on the 13 benchmark sets and on made-up data.
"""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.ensemble import (
    ExtraTreesClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.pipeline import make_pipeline

from luciola._util.arrays import Floats
from luciola.ensembles.kernel_machine import KernelMachine
from luciola.ensembles.learners import logistic_regression

MANY_ROWS = 2_000
"""Past this the learners take cheaper forms, which so many rows make up for."""
HALF_TRUST_ROWS = 100
"""With this many rows, the vote's weights lie halfway from equal ones to the optimizer's."""


def is_strong(estimators: object) -> bool:
    """Whether an ensemble's `estimators` asks for the strong learners."""
    return isinstance(estimators, str) and estimators == "strong"


def trees(rows: int, for_folds: bool) -> list[Any]:
    """The complementary ensemble's learners: boosted trees, extra trees and a random forest."""
    boosted = BoostedTrees(
        learning_rate=0.15,
        max_iter=40,
        max_depth=4,
        min_samples_leaf=5,
        l2_regularization=1,
        max_features=0.3,
        max_bins=63,
        early_stopping=False,  # its validation split refuses a class of one row
    )
    if rows <= MANY_ROWS:
        if for_folds:
            boosted.set_params(learning_rate=0.3, max_iter=20)
        count = 20 if for_folds else 50
        return [boosted, ExtraTreesClassifier(count), RandomForestClassifier(count)]
    rounds = min(80, 25 + rows // 2_000)
    leaf = 1 + rows // 20_000  # the trees' memory levels off
    return [
        boosted.set_params(learning_rate=0.25, max_iter=rounds, max_depth=None, max_leaf_nodes=16),
        ExtraTreesClassifier(40, min_samples_leaf=leaf),
        RandomForestClassifier(30, max_samples=0.25),
    ]


def one_against_the_rest(rows: int, for_folds: bool) -> list[Any]:
    """The class-specific ensemble's learner: a small kernel machine.

    Each class gets its own, which learns what inputs mark it. So many must be small.
    """
    if rows <= MANY_ROWS:
        landmarks = 333 if for_folds else 500  # a fold also has two thirds of the rows
        return [make_pipeline(Standardizer(), KernelMachine("city-block", landmarks))]
    # So few landmarks could miss a rare class altogether.
    return [make_pipeline(Standardizer(), KernelMachine("squared", 200, per_class=15, trees=8))]


def smooth_models(rows: int, for_folds: bool) -> list[Any]:
    """The clustered ensemble's learners: two kernel machines and a logistic regression."""
    landmarks = 1_000 if rows <= MANY_ROWS else min(1_000, 500 + rows // 100)
    models = [
        KernelMachine("city-block", landmarks),
        KernelMachine("squared", landmarks),
        logistic_regression(C=3),
    ]
    return [make_pipeline(Standardizer(), model) for model in models]


def trust(rows: int) -> float:
    """How far the vote moves from equal weights to the optimizer's, which overfit few rows."""
    return rows / (rows + HALF_TRUST_ROWS)


class BoostedTrees(HistGradientBoostingClassifier):
    """Drops weights that are all equal, since binning by weight can take longer than boosting."""

    def fit(self, X: Floats, y: NDArray[Any], sample_weight: Floats | None = None) -> Self:
        is_weighted = sample_weight is not None and np.ptp(sample_weight) > 0
        super().fit(X, y, sample_weight if is_weighted else None)
        return self


class Standardizer(TransformerMixin, BaseEstimator):
    """Divides an input by two standard deviations, and a two-valued one by its range.

    That puts both on one scale (Gelman, 2008, Statistics in Medicine 27, 2865-2873), where plain
    standardizing would let a rare level's indicator outweigh every other input.
    """

    def fit(self, X: Floats, y: object = None) -> Self:
        low, high = X.min(axis=0), X.max(axis=0)
        is_two_valued = ((low == X) | (high == X)).all(axis=0)
        spread = np.where(is_two_valued, high - low, 2 * X.std(axis=0))
        self.centre_, self.spread_ = X.mean(axis=0), np.where(spread > 0, spread, 1.0)
        return self

    def transform(self, X: Floats) -> Floats:
        return (X - self.centre_) / self.spread_
