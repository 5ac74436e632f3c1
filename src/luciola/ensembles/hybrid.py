"""The hybrid of this thesis: a weighted vote of three ensembles.

D. Pandit (2017), Intelligent ECG processing and abnormality detection using adaptive ensemble
models, doctoral thesis, Northumbria University.
"""

from collections.abc import Sequence
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from luciola._util.arrays import Floats, Ints
from luciola._util.seeding import Seed, generator
from luciola._util.validation import rows_to_classify, training_data
from luciola.datasets.group_splits import GroupedRows
from luciola.ensembles.base import Ensemble, VotingClassifier
from luciola.ensembles.class_specific import ClassSpecificEnsembleClassifier
from luciola.ensembles.clustered import ClusteredEnsembleClassifier
from luciola.ensembles.complementary import ComplementaryEnsembleClassifier
from luciola.ensembles.strong import is_strong, trust
from luciola.ensembles.vote import YARDSTICKS, choose_vote
from luciola.errors import LuciolaError, require_choice, require_count
from luciola.optimizers.by_name import NAMES, is_name
from luciola.optimizers.cloning import HoldsOptimizer
from luciola.optimizers.problem import Optimizer


class HybridEnsembleClassifier(HoldsOptimizer, VotingClassifier):
    """A weighted sum of the complementary, class-specific and clustered ensembles' confidences.

    The weights minimise the error of out-of-fold confidences on the training rows, because
    in-sample confidences would reward whichever ensemble memorises.

    Parameters
    ----------
    estimators
        Base learners for all three ensembles. By default each takes its own defaults. With
        "strong", each takes its own strong learners, the complementary ones see all the rows
        whatever `complementary_scope` says, and the weights are shrunk toward equal ones.
    optimizer
        What finds the weights: a method that `minimize` knows or an optimizer object. The default,
        "srfa", is a reconstruction. The yardsticks are "majority" (a vote on labels, ties going to
        the summed confidences), "equal" and "grid" (the simplex in steps of 0.01).
    budget
        How many sets of weights the optimizer may try.
    cv
        The number of stratified folds.
    n_learners
        The number of learners in the complementary ensemble, and in the clustered one.
    n_rounds, boosting
        As for `ClassSpecificEnsembleClassifier`.
    complementary_scope, clustered_scope
        The `scope` of `ComplementaryEnsembleClassifier`, and of `ClusteredEnsembleClassifier`.
    random_state
        A seed or a NumPy generator, for the folds, learners and vote. None differs in each fit.

    Attributes
    ----------
    ensembles_, weights_
        The three ensembles, fitted on all rows, and their weights, which sum to 1.
    out_of_fold_
        The confidences that the weights were fitted to, by ensemble, row and class.
    loss_
        The out-of-fold error rate, plus less than one row's worth for the Brier score.
    """

    def __init__(
        self,
        estimators: Sequence[Any] | str | None = None,
        optimizer: str | Optimizer = "srfa",
        *,
        budget: int = 2_000,
        cv: int = 3,
        n_learners: int | None = None,
        n_rounds: int = 2,
        complementary_scope: str = "subset",
        boosting: str = "reset",
        clustered_scope: str = "weighted",
        random_state: Seed = None,
    ) -> None:
        self.estimators = estimators
        self.optimizer = optimizer
        self.budget = budget
        self.cv = cv
        self.n_learners = n_learners
        self.n_rounds = n_rounds
        self.complementary_scope = complementary_scope
        self.boosting = boosting
        self.clustered_scope = clustered_scope
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Train the three ensembles, and fit the vote's weights to their out-of-fold confidences.

        Parameters
        ----------
        X
            The training rows, as finite numbers of shape (rows, inputs).
        y
            The class of each row.
        groups
            Each row's group, such as its patient. A group's rows share a fold, so that the weights
            do not reward an ensemble for recognising them. A row with a missing value is alone.

        Returns
        -------
        HybridEnsembleClassifier
            Itself, fitted.
        """
        require_count("cv", self.cv, 2)
        require_count("budget", self.budget)
        if is_name(self.optimizer):
            require_choice("optimizer", self.optimizer, [*NAMES, *YARDSTICKS])
        rows, classes, labels = training_data(self, X, y)
        if len(rows) == 1:
            raise LuciolaError("Got 1 sample; out-of-fold confidences need at least 2 rows.")
        rng = generator(self.random_state)
        if groups is None:
            folds = _stratified_folds(labels, self.cv, rng)
        else:
            grouped = GroupedRows(labels, _group_numbers(groups, len(rows)))
            folds = grouped.folds(self.cv, rng, tests_all=True)

        self.classes_ = classes
        y = classes[labels]
        self.ensembles_ = self._ensembles()
        self.out_of_fold_ = np.empty((len(self.ensembles_), len(rows), len(classes)))
        for ensemble, confidences in zip(self.ensembles_, self.out_of_fold_, strict=True):
            # The rows are validated once, here; each ensemble's own `fit` would do it again.
            ensemble.classes_, ensemble.n_features_in_ = classes, rows.shape[1]
            learners = ensemble._make_learners(len(rows), for_folds=True)
            for fold in np.unique(folds):
                held_out = folds == fold
                fold_model = copy(ensemble)
                fold_model.learners_ = fold_model._train(
                    rows[~held_out], y[~held_out], learners, rng
                )
                confidences[held_out] = fold_model._confidences(rows[held_out])
            if is_strong(self.estimators):  # no others differ from the folds'
                learners = ensemble._make_learners(len(rows))
            ensemble.learners_ = ensemble._train(rows, y, learners, rng)

        self.vote_ = choose_vote(self.optimizer, self.out_of_fold_, labels, self.budget, rng)
        if is_strong(self.estimators):
            self.vote_ = self.vote_.shrunk(trust(len(rows)))
        self.weights_ = self.vote_.weights
        self.loss_ = self.vote_.loss(self.out_of_fold_, labels)
        return self

    def ensemble_confidences(self, X: ArrayLike) -> NDArray[np.float64]:
        """Give the three ensembles' confidences, which the vote combines.

        Parameters
        ----------
        X
            Rows with the inputs that `fit` saw.

        Returns
        -------
        ndarray of shape (3, rows, classes)
            In the order of `ensembles_` and of `classes_`.
        """
        return self._stack(rows_to_classify(self, X))

    def _confidences(self, rows: Floats) -> Floats:
        return self.vote_.combine(self._stack(rows))

    def _stack(self, rows: Floats) -> Floats:
        return np.array([ensemble._confidences(rows) for ensemble in self.ensembles_])

    def _ensembles(self) -> list[Ensemble]:
        learners, count = self.estimators, self.n_learners
        scope = self.complementary_scope
        if is_strong(learners) and scope == "subset":
            scope = "weighted"  # a third of the rows would waste a strong learner
        return [
            ComplementaryEnsembleClassifier(learners, count, scope),
            ClassSpecificEnsembleClassifier(learners, self.n_rounds, self.boosting),
            ClusteredEnsembleClassifier(learners, count, self.clustered_scope),
        ]


def _group_numbers(groups: ArrayLike, rows: int) -> Ints:
    """Number the groups from 0, and refuse those that cannot be divided into folds."""
    import pandas as pd

    names = np.asarray(groups, dtype=object)
    if names.shape != (rows,):
        raise LuciolaError(
            f"groups has shape {names.shape}; give one value for each of {rows} rows."
        )
    numbers = pd.factorize(names)[0]
    missing = numbers < 0
    numbers[missing] = numbers.max() + 1 + np.arange(missing.sum())
    if not numbers.any():
        raise LuciolaError(
            "The training rows are all of one group; out-of-fold confidences need at least 2."
        )
    return numbers


def _stratified_folds(labels: Ints, count: int, rng: np.random.Generator) -> Ints:
    """Deal the rows out class by class. Unlike StratifiedKFold, this takes a class of one row."""
    folds = np.empty_like(labels)
    folds[np.lexsort((rng.random(len(labels)), labels))] = np.arange(len(labels)) % count
    return folds
