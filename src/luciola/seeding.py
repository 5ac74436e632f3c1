"""Random generators from seeds, and seeded copies of estimators."""

from copy import deepcopy
from typing import Any

import numpy as np

Seed = int | np.random.Generator | np.random.RandomState | None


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
