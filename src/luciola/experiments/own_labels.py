"""Lets a user's classifier meet the user's own labels, though runs keep only class numbers."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from luciola.errors import LuciolaError
from luciola.methods import Method

_KNOWN_PACKAGES = {"sklearn", "xgboost", "luciola", "numpy", "scipy", "builtins"}
"""Their classifiers can tell labels from class numbers only by the settings below."""
_ABOUT_CLASSES = {"class_weight", "class_prior", "priors", "constant", "outlier_label", "pos_label"}
_SCORES_OF_CLASS_1 = {"f1", "precision", "recall", "jaccard", "average_precision"}
_RENUMBERING = {"VotingClassifier", "StackingClassifier", "BaggingClassifier"}
"""These fit their members on the labels' places in sorted order."""
_TWO_SIDED = {"OneVsRestClassifier", "OneVsOneClassifier", "OutputCodeClassifier"}
"""These fit their members on 0 and 1, which stand for no one class."""
_SIDES_AS_BOOLEANS = "ClassSpecificEnsembleClassifier"

Setting = tuple[str, Any, tuple[str, ...]]
"""A setting's name, its value, and the classes of the estimators that it lies within."""


def typed_labels(classes: Sequence[str]) -> NDArray[Any]:
    """Return the labels as integers if all are whole numbers, else as booleans or as text."""
    if all(re.fullmatch(r"[+-]?\d{1,18}(\.0*)?", name) for name in classes):
        numbers = [int(name.partition(".")[0]) for name in classes]
        if len(set(numbers)) == len(classes):
            return np.array(numbers)
    if sorted(name.casefold() for name in classes) == ["false", "true"]:
        return np.array([name.casefold() == "true" for name in classes])
    return np.array(classes)


def introduce_classes(method: Method, model: Any, classes: Sequence[str]) -> NDArray[Any]:
    """Make a fresh model ready for these classes, and return what it is to call each of them.

    A user's classifier gets the labels. One that cannot tell them from class numbers gets those:
    XGBoost takes nothing else, and scikit-learn's ties and random draws follow the labels' order.
    """
    if method.from_user and not method.is_optimizer:
        labels = typed_labels(classes)
        if _can_tell(model, labels):
            _rekey_weights(model, labels)
            return labels
    return np.arange(len(classes))


def _can_tell(model: Any, labels: NDArray[Any]) -> bool:
    """Whether the model has a setting that may name a class, or holds code that we do not know."""
    for name, value, _ in _settings(model):
        is_text = isinstance(value, str)
        if name in _ABOUT_CLASSES:
            if value is not None and not (is_text and name == "class_weight"):  # as "balanced" is
                return True
        elif name == "scoring" and is_text:
            if value in _SCORES_OF_CLASS_1 and 1 in labels.tolist():
                return True
        elif (name == "scoring" and value is not None) or _package(value) not in _KNOWN_PACKAGES:
            return True
    return False


def require_known_classes(method: str, model: Any, dataset: str, classes: Sequence[str]) -> None:
    """Refuse a `class_weight`, anywhere within the model, with a key that is none of the labels."""
    labels = typed_labels(classes).tolist()
    for weights, owners in _class_weights(model):
        if _SIDES_AS_BOOLEANS in owners and all(isinstance(key, bool) for key in weights):
            continue
        for key in weights:
            if key not in labels:
                raise LuciolaError(
                    f"{method}'s class_weight names {key!r}, which is no label in {dataset}. Its "
                    f"keys must be among {', '.join(map(repr, labels))}."
                )


def _rekey_weights(model: Any, labels: NDArray[Any]) -> None:
    """Rewrite, in place, each `class_weight` in which scikit-learn would not look up the labels."""
    names = np.sort(labels).tolist()
    numerals = [name for name in names if re.fullmatch(r"[+-]?\d+", str(name))]
    for weights, owners in list(_class_weights(model)):
        if _SIDES_AS_BOOLEANS in owners:
            continue
        if _RENUMBERING.intersection(owners):  # else {1: 6} would weigh the second class
            by_place = {names.index(key): weight for key, weight in weights.items()}
            weights.clear()
            weights.update(by_place)
        elif labels.dtype.kind == "U" and numerals:  # among "1", "2" and "3+", it looks for 1
            weights.update({name: weights.get(name, 1.0) for name in names})
            weights.update({int(name): weights[name] for name in numerals})


def _class_weights(model: Any) -> Iterator[tuple[dict[Any, Any], tuple[str, ...]]]:
    """Yield each `class_weight` whose keys should be labels, with the estimators around it."""
    for name, value, owners in _settings(model):
        if name == "class_weight" and isinstance(value, dict) and _TWO_SIDED.isdisjoint(owners):
            yield value, owners


def _settings(value: Any, name: str = "", owners: tuple[str, ...] = ()) -> Iterator[Setting]:
    """Yield the value, and all that it holds: steps, members, settings and a grid's choices."""
    if isinstance(value, list | tuple):
        for item in value:
            yield from _settings(item, name, owners)
        return
    yield name, value, owners
    if hasattr(value, "get_params") and not isinstance(value, type):
        value, owners = value.get_params(deep=False), (*owners, type(value).__name__)
    if isinstance(value, dict) and name != "class_weight":
        for key, item in value.items():
            yield from _settings(item, str(key).rpartition("__")[2], owners)


def _package(value: Any) -> str:
    """Return the package that defines a function or a class, or else the value's class."""
    module = getattr(value, "__module__", None) or type(value).__module__
    return str(module).partition(".")[0]
