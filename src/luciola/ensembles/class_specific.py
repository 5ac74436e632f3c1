"""The class-specific ensemble: Algorithm 6 of this thesis.

D. Pandit (2017), Intelligent ECG processing and abnormality detection using adaptive ensemble
models, doctoral thesis, Northumbria University.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from luciola._util.arrays import Flags, Floats
from luciola._util.seeding import Seed
from luciola.ensembles import strong
from luciola.ensembles.base import Ensemble
from luciola.ensembles.learners import Learner, Trained
from luciola.errors import require_choice, require_count

_FALSE_AND_TRUE = np.array([False, True])


class ClassSpecificEnsembleClassifier(Ensemble):
    """A boosted binary learner for each class. The most confident "true" wins.

    That one rule covers the thesis's three cases: one learner says true, several do, or none does.

    Parameters
    ----------
    estimators
        Every class gets one of each, averaged, so that the classes' scores are alike. By default
        an RBF SVM alone. "strong" gives a kernel machine. In a learner's `class_weight`, True and
        False weigh each class against the rest, unless they are the labels themselves.
    n_rounds
        The thesis's T: how many times a learner is trained. The last one is kept.
    boosting
        "reset" is the printed algorithm: weights return to 1, and the misclassified rows get 2.
        "recall" is the prose: false negatives keep doubling until none is left.
    random_state
        A seed or a NumPy generator, for the learners. None differs in each fit.
    """

    _default_learners = ("svm",)
    _strong_learners = staticmethod(strong.one_against_the_rest)
    _one_against_rest = True

    def __init__(
        self,
        estimators: Sequence[Any] | str | None = None,
        n_rounds: int = 2,
        boosting: str = "reset",
        random_state: Seed = None,
    ) -> None:
        self.estimators = estimators
        self.n_rounds = n_rounds
        self.boosting = boosting
        self.random_state = random_state

    def _train(
        self, rows: Floats, y: NDArray[Any], learners: list[Learner], rng: np.random.Generator
    ) -> list[Trained]:
        require_choice("boosting", self.boosting, ("reset", "recall"))
        require_count("n_rounds", self.n_rounds)
        return [
            self._boost(learner, rows, y, y == label, rng)  # line 3
            for label in self.classes_
            for learner in learners
        ]

    def _boost(
        self,
        learner: Learner,
        rows: Floats,
        y: NDArray[Any],
        member: Flags,
        rng: np.random.Generator,
    ) -> Trained:
        """Train a learner to tell the `member` rows from the rest, reweighing them each round."""
        weights = np.ones(len(rows))
        trained = learner.train(rows, member, weights, rng, y)  # line 5
        for _ in range(self.n_rounds - 1):
            wrong = trained.predict(rows) != member  # line 6
            if self.boosting == "reset":
                weights = 1.0 + wrong  # lines 7 to 10
            elif (wrong & member).any():
                weights = weights * (1.0 + (wrong & member))
            else:
                break
            trained = learner.train_again(trained, rows, member, weights, rng, y)
        return trained

    def _confidences(self, rows: Floats) -> Floats:
        true = [learner.confidences(rows, _FALSE_AND_TRUE)[:, 1] for learner in self.learners_]
        scores = np.reshape(true, (len(self.classes_), -1, len(rows))).mean(axis=1).T
        scores[~scores.any(axis=1)] = 1.0  # every learner is sure that the row is not its own
        return scores / scores.sum(axis=1, keepdims=True)
