"""Input handling that all the scikit-learn estimators share."""

from copy import deepcopy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from luciola.arrays import Floats, Ints

Seed = int | np.random.Generator | np.random.RandomState | None


def training_data(estimator: Any, X: ArrayLike, y: ArrayLike) -> tuple[Floats, NDArray[Any], Ints]:
    """Return the rows as floats, the sorted classes, and each row's index among them."""
    rows, target = validate_data(estimator, X, y, dtype=np.float64, order="C")
    if target.dtype.kind not in "biuU":  # those are always classes, and the check is slow
        check_classification_targets(target)
    classes, labels = np.unique(target, return_inverse=True)
    return rows, classes, labels


def rows_to_classify(estimator: Any, X: ArrayLike) -> Floats:
    check_is_fitted(estimator)
    return validate_data(estimator, X, reset=False, dtype=np.float64, order="C")


def generator(random_state: Seed) -> np.random.Generator:
    if isinstance(random_state, np.random.RandomState):
        return np.random.default_rng(random_state.randint(2**31 - 1))
    return np.random.default_rng(random_state)


def seed_names(estimator: Any) -> list[str]:
    """The `random_state` parameters, nested ones too, that the user has left unset."""
    return [
        name
        for name, value in estimator.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    ]


def seeded_copy(template: Any, names: list[str], seed: int) -> Any:
    """A copy of an unfitted estimator. `clone` and `set_params` take as long as a small fit."""
    model = deepcopy(template)
    for name in names:
        if name == "random_state":
            model.random_state = seed
        else:
            model.set_params(**{name: seed})
    return model
