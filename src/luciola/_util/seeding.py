"""Random generators from seeds, the global ones too, and seeded copies of estimators."""

import os
import random
import sys
import sysconfig
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from copy import deepcopy
from functools import cache, partial
from types import (
    BuiltinMethodType,
    FunctionType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any

import numpy as np

Seed = int | np.random.Generator | np.random.RandomState | None
_WRAPPERS = (MethodType, BuiltinMethodType, staticmethod, classmethod, partial, SimpleNamespace)
_GENERATOR_TYPES = np.random.Generator, np.random.RandomState, random.Random
_CONTAINERS = (list, tuple, dict)
_LARGEST_CONTAINER = 100  # a longer one holds data, and would be slow to search before each run


def generator(random_state: Seed) -> np.random.Generator:
    """A NumPy generator from any form of `random_state` that scikit-learn's users pass."""
    if isinstance(random_state, np.random.RandomState):
        return np.random.default_rng(random_state.randint(2**31 - 1))
    return np.random.default_rng(random_state)


@contextmanager
def seeded_globals(seed: int, author: object = None) -> Iterator[None]:
    """Seed each generator that a user's code may draw from unasked, and then restore it.

    Those are Python's, NumPy's, any that is made with no seed, and any that `author` holds.
    """
    seeds = random.Random(seed)
    with ExitStack() as undo:
        # NumPy asks this function for entropy, and offers no other way to reach `default_rng()`.
        entropy = random.Random(seeds.getrandbits(64)).getrandbits
        _replace(np.random.bit_generator, "randbits", entropy, undo)
        for found in (random, np.random):
            _reseed(found, seeds.getrandbits(32), undo)
        _seed_pythons_entropy(random.Random(seeds.getrandbits(64)), author, undo)
        # Each by its path, so that one more moves no other's seed.
        for path, found in _generators_held_by(author):
            _reseed(found, random.Random(f"{seed}{path}").getrandbits(32), undo)
        yield


def _replace(owner: object, name: str, value: object, undo: ExitStack) -> None:
    undo.callback(setattr, owner, name, getattr(owner, name))
    setattr(owner, name, value)


def _seed_pythons_entropy(stream: random.Random, author: object, undo: ExitStack) -> None:
    """Let `random.Random()`, `random.seed()` and `SystemRandom` draw from `stream`.

    That holds only for calls from the user's code or `author`'s package. Any other caller, such as
    `secrets` or `tempfile`, still gets the system's entropy.
    """
    package = str(getattr(author, "__module__", "")).partition(".")[0]
    seed_as_usual = random.Random.seed

    # If searches overlap in threads, the last to end may put another's functions back.
    is_over = threading.Event()
    undo.callback(is_over.set)

    def is_authors_call() -> bool:
        if is_over.is_set():
            return False
        frame = sys._getframe(1)
        while frame.f_back and frame.f_globals.get("__name__") in ("random", __name__):
            frame = frame.f_back
        caller = str(frame.f_globals.get("__name__"))
        return caller.partition(".")[0] == package or _is_users_module(caller)

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        if a is None and is_authors_call():
            a = stream.getrandbits(128)
        seed_as_usual(self, a, version)

    def urandom(size: int) -> bytes:
        return stream.randbytes(size) if is_authors_call() else os.urandom(size)

    _replace(random.Random, "seed", seed, undo)
    _replace(random, "seed", MethodType(seed, vars(random)["_inst"]), undo)
    _replace(random, "_urandom", urandom, undo)


def _generators_held_by(author: object) -> Iterator[tuple[str, Any]]:
    """Yield each generator that `author` can reach, with the path of attributes to it.

    It looks in the attributes, default arguments, closure and module, and so on through short lists
    and the user's other objects and modules. An estimator's `random_state` is the user's choice,
    and is left out.
    """
    module = sys.modules.get(getattr(author, "__module__", ""))
    queue = deque[tuple[str, Any]]([("", author), ("module", module)])
    seen: set[int] = set()
    while queue:
        path, thing = queue.popleft()
        if id(thing) in seen:
            continue
        seen.add(id(thing))
        if isinstance(thing, _GENERATOR_TYPES):
            yield path, thing
        elif thing is author or thing is module or _is_users(thing):
            queue += ((f"{path}.{name}", part) for name, part in _parts(thing).items())


def _is_users(thing: object) -> bool:
    """Whether `thing` is the user's own code or a wrapper that may hold it, and not a library's."""
    if isinstance(thing, ModuleType):
        return _is_users_module(thing.__name__)
    owner = thing if isinstance(thing, type | FunctionType) else type(thing)
    return isinstance(thing, _WRAPPERS + _CONTAINERS) or _is_users_module(str(owner.__module__))


@cache
def _is_users_module(name: str) -> bool:
    if name == "__main__":
        return True
    file = getattr(sys.modules.get(name), "__file__", None)
    installed = tuple(map(sysconfig.get_path, ("stdlib", "purelib", "platlib")))
    return isinstance(file, str) and not (file.startswith(installed) or name.startswith("luciola"))


def _parts(thing: Any) -> dict[Any, Any]:
    """What `thing` refers to directly, by name: its attributes, class, defaults and module."""
    if isinstance(thing, MethodType | BuiltinMethodType | staticmethod | classmethod):
        return {name: getattr(thing, name, None) for name in ("__self__", "__func__")}
    if isinstance(thing, partial):
        return {"function": thing.func} | thing.keywords
    parts = {**getattr(thing, "__dict__", {}), "class": type(thing)}
    parts.pop("__builtins__", None)
    if isinstance(thing, _CONTAINERS) and len(thing) <= _LARGEST_CONTAINER:
        items = enumerate(thing.values() if isinstance(thing, dict) else thing)
        parts |= {n: item for n, item in items if not isinstance(item, float | int | str)}
    for base in (base for base in type(thing).__mro__ if "__slots__" in vars(base)):
        for name, slot in vars(base).items():
            if isinstance(slot, MemberDescriptorType):
                parts[name] = getattr(thing, name, None)
    if hasattr(type(thing), "fit"):
        parts.pop("random_state", None)
    if isinstance(thing, FunctionType):
        for name, cell in zip(thing.__code__.co_freevars, thing.__closure__ or (), strict=True):
            with suppress(ValueError):  # it has no value yet
                parts[name] = cell.cell_contents
        parts |= dict(enumerate(thing.__defaults__ or ())) | (thing.__kwdefaults__ or {})
    if isinstance(thing, type | FunctionType):
        parts["module"] = sys.modules.get(thing.__module__)
    return parts


def _reseed(found: Any, seed: int, undo: ExitStack) -> None:
    """Seed a generator of any kind, and register on `undo` how to restore its state."""
    # RandomState's own `seed` fails on any bit generator but MT19937.
    if isinstance(found, np.random.RandomState) and not isinstance(
        found._bit_generator, np.random.MT19937
    ):
        found = np.random.Generator(found._bit_generator)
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
    """Copy an unfitted estimator, and set its parameters `names` to `seed`.

    It avoids `clone` and `set_params`, which take as long as a small fit.
    """
    model = deepcopy(template)
    for name in names:
        if name == "random_state":
            model.random_state = seed
        else:
            model.set_params(**{name: seed})
    return model
