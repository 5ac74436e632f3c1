"""Random generators from seeds, the global ones too, and seeded copies of estimators."""

import random
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from typing import Any

import numpy as np

Seed = int | np.random.Generator | np.random.RandomState | None
_KINDS = np.random.Generator, np.random.RandomState, random.Random
_BITS: Any = np.random.bit_generator


def generator(random_state: Seed) -> np.random.Generator:
    if isinstance(random_state, np.random.RandomState):
        return np.random.default_rng(random_state.randint(2**31 - 1))
    return np.random.default_rng(random_state)


@contextmanager
def seeded_globals(seed: int, author: object = None) -> Iterator[None]:
    """Seed each generator that a user's code may draw from unasked, and then restore it.

    Those are Python's, NumPy's, any that NumPy makes with no seed, and any that stands at the top
    of the module which defines `author`.
    """
    module = sys.modules.get(getattr(author, "__module__", ""))
    seeds = random.Random(seed)
    with ExitStack() as undo:
        # NumPy asks this function for entropy, and offers no other way to reach `default_rng()`.
        undo.callback(setattr, _BITS, "randbits", _BITS.randbits)
        _BITS.randbits = random.Random(seeds.getrandbits(64)).getrandbits
        tops = [top for top in getattr(module, "__dict__", {}).values() if isinstance(top, _KINDS)]
        for found in (random, np.random, *tops):
            _reseed(found, seeds.getrandbits(32), undo)
        yield


def _reseed(found: Any, seed: int, undo: ExitStack) -> None:
    if isinstance(found, np.random.Generator):
        bits = found.bit_generator
        undo.callback(setattr, bits, "state", bits.state)
        bits.state = type(bits)(seed).state
    elif found is np.random or isinstance(found, np.random.RandomState):
        undo.callback(found.set_state, found.get_state(legacy=False))
        found.seed(seed)
    elif not isinstance(found, random.SystemRandom):
        undo.callback(found.setstate, found.getstate())
        found.seed(seed)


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
