"""The adapter that lets any scikit-learn classifier serve as a base learner."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.validation import has_fit_parameter

from luciola._util.arrays import Floats
from luciola._util.seeding import seed_names, seeded_copy
from luciola.ensembles.kernel_machine import KernelMachine
from luciola.errors import LuciolaError, unknown


def logistic_regression(C: float = 10) -> LogisticRegression:
    """An unfitted logistic regression whose L2 penalty has the strength 1 / `C`."""
    # The default solver stops at a point that depends on the processor's rounding.
    model = LogisticRegression(solver="newton-cg", tol=1e-8)
    # scikit-learn 1.10 replaces C with its inverse, alpha. Python 3.11 cannot have that version.
    penalty = {"alpha": 1 / C} if "alpha" in model.get_params() else {"C": C}
    return model.set_params(**penalty)


LEARNERS: dict[str, Callable[[], Any]] = {
    "tree": lambda: DecisionTreeClassifier(min_samples_leaf=3, max_features="sqrt"),
    "logistic": logistic_regression,
    "svm": lambda: SVC(C=2),
    # With the default step, 200 epochs of a few hundred rows leave a network half trained.
    "network": lambda: MLPClassifier((32,), alpha=0.1, learning_rate_init=0.02, tol=1e-3),
}
DEFAULT_LEARNERS = ("tree", "logistic", "svm")
# Weights that double for many rounds would otherwise ask for more copies than memory holds.
_MOST_COPIES_A_ROW = 8


@dataclass(frozen=True)
class Trained:
    """A fitted base learner. `model` is None where its rows held one class alone."""

    model: Any
    classes: NDArray[Any]

    def predict(self, rows: Floats) -> NDArray[Any]:
        if self.model is None:
            return np.repeat(self.classes, len(rows))
        return np.asarray(self.model.predict(rows))

    def confidences(self, rows: Floats, all_classes: NDArray[Any]) -> Floats:
        """One column for each of `all_classes`; those that it never saw get 0."""
        confidences = np.zeros((len(rows), len(all_classes)))
        confidences[:, np.searchsorted(all_classes, self.classes)] = self._own_confidences(rows)
        return confidences

    def _own_confidences(self, rows: Floats) -> NDArray[Any]:
        if hasattr(self.model, "predict_proba"):
            return self.model.predict_proba(rows)
        final = _last_step(self.model)[1]
        if hasattr(self.model, "decision_function") and not hasattr(final, "scores_are_distances"):
            scores = self.model.decision_function(rows)
            if len(self.classes) == 2:
                return expit(np.column_stack([-scores, scores]))
            # Scores for pairs of classes cannot be read as scores for classes.
            if getattr(final, "decision_function_shape", "") != "ovo":
                return softmax(scores, axis=1)
        return self.predict(rows)[:, None] == self.classes


class Learner:
    """An unfitted classifier, and what it takes to seed it and to weigh its rows."""

    def __init__(
        self, estimator: Any, classes: NDArray[Any], one_against_rest: bool = False
    ) -> None:
        if isinstance(estimator, type) or not hasattr(estimator, "predict"):
            raise LuciolaError(
                f"estimators holds {estimator!r}; give classifier objects, such as [SVC()]."
            )
        self._template = clone(estimator)
        prefix, final = _last_step(self._template)
        # A learner may meet only some classes, or one against the rest, so rows carry these.
        self._class_weights = _weights_of_classes(final, classes.tolist(), one_against_rest)
        if self._class_weights:
            final.set_params(class_weight=None)
        self._seed_names = seed_names(self._template)
        weighs = has_fit_parameter(final, "sample_weight")
        self._weight_name = f"{prefix}sample_weight" if weighs else None

    def train(
        self,
        rows: Floats,
        y: NDArray[Any],
        weights: Floats,
        rng: np.random.Generator,
        true_classes: NDArray[Any] | None = None,
    ) -> Trained:
        """Fit a freshly seeded copy to the weighted rows.

        `true_classes` are the rows' labels, where `y` only says whether they are of one class.
        """
        classes = np.unique(y)
        if len(classes) == 1:
            return Trained(None, classes)
        model = seeded_copy(self._template, self._seed_names, int(rng.integers(2**31 - 1)))
        # The thesis scales weights to sum 1, but scikit-learn reads their scale as
        # regularization. Mean 1 keeps the ratios and the learner's own settings.
        mean = weights.mean()
        if self._class_weights:
            labels = (y if true_classes is None else true_classes).tolist()
            weights = weights * [self._class_weights.get(label, 1.0) for label in labels]
        if self._weight_name:
            model.fit(rows, y, **{self._weight_name: weights / mean})
        else:
            unit = max(weights.min(), weights.mean() / _MOST_COPIES_A_ROW)
            copies = np.maximum(1, np.rint(weights / unit)).astype(np.intp)
            model.fit(np.repeat(rows, copies, axis=0), np.repeat(y, copies))
        return Trained(model, classes)

    def train_again(
        self,
        last: Trained,
        rows: Floats,
        y: NDArray[Any],
        weights: Floats,
        rng: np.random.Generator,
        true_classes: NDArray[Any] | None = None,
    ) -> Trained:
        """As `train`, on the rows that gave `last`, which it replaces.

        A strong kernel machine keeps its kernel and tuning, which are most of its cost.
        """
        if not (isinstance(last.model, Pipeline) and isinstance(last.model[-1], KernelMachine)):
            return self.train(rows, y, weights, rng, true_classes)
        last.model[-1].reweigh(last.model[:-1].transform(rows), y, weights / weights.mean())
        return last


def default_learner(name: str) -> Any:
    """A new, unfitted classifier of that name in `LEARNERS`."""
    return LEARNERS[name]()


def make_learners(
    estimators: Sequence[Any] | None,
    defaults: Sequence[str],
    classes: NDArray[Any],
    one_against_rest: bool = False,
) -> list[Learner]:
    """Wrap each of the user's estimators, or else those that `defaults` names, as a `Learner`."""
    if estimators is None:
        estimators = [default_learner(name) for name in defaults]
    if not isinstance(estimators, list | tuple) or not estimators:
        raise LuciolaError(
            f"estimators must be a list of classifiers, or 'strong', not {estimators!r}."
        )
    return [Learner(estimator, classes, one_against_rest) for estimator in estimators]


def _weights_of_classes(
    estimator: Any, classes: list[Any], one_against_rest: bool
) -> dict[Any, float]:
    """The weight that the estimator's `class_weight` gives each label, for the rows to carry.

    It is empty where the estimator can apply its `class_weight` itself. The keys are the user's
    labels. For a learner of one class against the rest, True and False are those two sides, unless
    the labels are booleans themselves.
    """
    weights = estimator.get_params(deep=False).get("class_weight")
    if not isinstance(weights, dict):
        return {}
    if _are_booleans(weights):
        if one_against_rest and not _are_booleans(classes):
            return {}
        if not one_against_rest and set(classes) == {False, True}:  # it meets these very labels
            return {}
    if set(classes) <= set(weights):  # as scikit-learn allows, for a fold that lacks a rare class
        return weights
    for key in weights:
        if key not in classes:
            message = str(unknown("class in class_weight:", key, map(repr, classes)))
            if set(weights) <= {0, 1}:
                message += (
                    " To weigh one class against the rest, write True and False, which only "
                    "ClassSpecificEnsembleClassifier reads that way."
                )
            raise LuciolaError(message)
    return weights


def _are_booleans(values: Iterable[Any]) -> bool:
    return all(isinstance(value, bool | np.bool_) for value in values)


def _last_step(estimator: Any) -> tuple[str, Any]:
    """The prefix of the parameters of a Pipeline's final estimator, and that estimator."""
    prefix = ""
    while isinstance(estimator, Pipeline):
        name, estimator = estimator.steps[-1]
        prefix += f"{name}__"
    return prefix, estimator
