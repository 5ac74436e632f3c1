"""Asks a fitted classifier, and refuses answers that are no classes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from luciola._util.arrays import Floats, Ints
from luciola.errors import LuciolaError

_CURE = "predict must return, for each row, one of the labels that fit was given."


def checked_predictions(model: Any, rows: Floats, labels: NDArray[Any]) -> Ints:
    """Return each row's class number, given the `labels` by which the model knows the classes.

    A stray answer, such as -1 for none, becomes -1 and counts as an error. Answers that cannot be
    meant as labels raise an error.
    """
    answers = np.asarray(model.predict(rows))
    if answers.size != len(rows):
        raise LuciolaError(f"it predicts shape {answers.shape} for {len(rows)} rows; {_CURE}")
    answers = answers.ravel()
    numbers = np.full(len(answers), -1)
    for number, label in enumerate(labels.tolist()):
        numbers[answers == label] = number
    if (numbers < 0).any():
        _require_mere_strays(answers, numbers < 0, labels)
    return numbers


def _require_mere_strays(
    answers: NDArray[Any], is_stray: NDArray[Any], labels: NDArray[Any]
) -> None:
    strays = answers[is_stray]
    if text := [answer for answer in strays.tolist() if isinstance(answer, str | bytes)]:
        if labels.dtype.kind != "U" or is_stray.all():
            raise LuciolaError(f"it predicts text, such as {text[0]!r}, that is no label; {_CURE}")
        return
    strays = strays.astype(float)
    if (fractions := strays[strays % 1 > 0]).size:
        raise LuciolaError(f"it predicts fractions, such as {fractions[0]:.3g}; {_CURE}")
    if set(answers.tolist()) <= set(range(len(labels))):
        raise LuciolaError(f"it predicts class numbers, such as {strays[0]:g}; {_CURE}")
    if is_stray.all() and (strays >= 0).all():
        raise LuciolaError(f"it predicts no class, but numbers such as {strays[0]:g}; {_CURE}")
