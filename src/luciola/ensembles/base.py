"""What the ensembles share: scikit-learn's interface around their training and their vote."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin

from luciola._util.arrays import Floats
from luciola._util.seeding import Seed, generator
from luciola._util.validation import rows_to_classify, training_data
from luciola.ensembles.learners import DEFAULT_LEARNERS, Learner, Trained, make_learners
from luciola.ensembles.strong import is_strong
from luciola.errors import require_count


class VotingClassifier(ClassifierMixin, BaseEstimator, ABC):
    """Predicts the class with the highest confidence."""

    classes_: NDArray[Any]

    @abstractmethod
    def _confidences(self, rows: Floats) -> Floats:
        """`predict_proba` for rows that are already validated."""

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Give the confidence in each class for each row.

        Parameters
        ----------
        X
            Rows with the inputs that `fit` saw.

        Returns
        -------
        ndarray of shape (rows, classes)
            The columns follow `classes_`, and each row sums to 1.
        """
        return self._confidences(rows_to_classify(self, X))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Give each row the class with the highest confidence.

        Parameters
        ----------
        X
            Rows with the inputs that `fit` saw.

        Returns
        -------
        ndarray of shape (rows,)
            One of `classes_` for each row.
        """
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]


class Ensemble(VotingClassifier):
    """Trains base learners, and by default averages their confidences."""

    estimators: Sequence[Any] | str | None
    random_state: Seed
    learners_: list[Trained]
    _default_learners: ClassVar[Sequence[str]] = DEFAULT_LEARNERS
    _strong_learners: Callable[[int, bool], list[Any]]
    _one_against_rest: ClassVar[bool] = False
    """Whether each learner is trained to tell one class from the rest."""

    @abstractmethod
    def _train(
        self, rows: Floats, y: NDArray[Any], learners: list[Learner], rng: np.random.Generator
    ) -> list[Trained]:
        """Train the learners by the thesis's algorithm for this ensemble."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train the base learners.

        Parameters
        ----------
        X
            The training rows, as finite numbers of shape (rows, inputs).
        y
            The class of each row.

        Returns
        -------
        Ensemble
            Itself, fitted.
        """
        rows, self.classes_, labels = training_data(self, X, y)
        rng = generator(self.random_state)
        learners = self._make_learners(len(rows))
        self.learners_ = self._train(rows, self.classes_[labels], learners, rng)
        return self

    def _make_learners(self, rows: int, for_folds: bool = False) -> list[Learner]:
        estimators = self.estimators
        if is_strong(estimators):
            estimators = self._strong_learners(rows, for_folds)
        return make_learners(
            estimators, self._default_learners, self.classes_, self._one_against_rest
        )

    def _confidences(self, rows: Floats) -> Floats:
        total = np.zeros((len(rows), len(self.classes_)))
        for learner in self.learners_:
            total += learner.confidences(rows, self.classes_)
        return total / len(self.learners_)


def in_turn(learners: list[Learner], count: int | None) -> list[Learner]:
    """Go round the list for `count` learners; by default all of it, and at least three."""
    if count is None:
        count = max(3, len(learners))
    require_count("n_learners", count)
    return list(islice(cycle(learners), count))
