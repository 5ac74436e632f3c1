"""Builds a method's optimizer or classifier from its record.

Planning imports this file, so it imports `luciola.optimizers`, and with it numba, only on use.
"""

import inspect
import os
import sys
from contextlib import chdir, nullcontext
from dataclasses import replace
from functools import reduce
from importlib import import_module
from pathlib import Path
from typing import Any

from luciola._util.m_files import is_m_file
from luciola._util.seeding import seeded_globals
from luciola.errors import LuciolaError, unknown
from luciola.methods import Method


def users_folder() -> Path:
    """Return where the user's methods are sought: LUCIOLA_MODULES, or else the working folder."""
    return Path(os.environ.get("LUCIOLA_MODULES") or Path.cwd())


def m_file(source: str) -> Path:
    """Return the MATLAB file that a method's source names."""
    return users_folder() / os.path.expanduser(source)  # noqa: PTH111 (Path's raises on "~x.m")


def add_users_folder_to_path() -> None:
    """Let `import` find the user's modules."""
    folder = str(users_folder())
    if folder not in sys.path:
        sys.path.append(folder)  # last, so that a user's file cannot shadow a library


def load(method: Method) -> Any:
    """Return the optimizer or classifier that the method's class, function or object gives."""
    # A generator that it makes with no seed, on import or in its constructor, then repeats too.
    # A script may change the working folder as it is imported, and our paths start from there.
    with seeded_globals(0) if method.from_user else nullcontext(), chdir(Path.cwd()):
        made = _load(method)
    if method.is_clipped:
        from luciola.optimizers.clipped import Clipped

        return Clipped(made)
    return made


def _load(method: Method) -> Any:
    from luciola.optimizers.adapters import EVOLOPY_FORM, adapt

    if is_m_file(method.source):
        return adapt(m_file(method.source), method.settings)
    module_name, _, name = method.source.partition(":")
    add_users_folder_to_path()
    try:
        module = import_module(module_name)
        if not hasattr(module, name.partition(".")[0]):
            public = [known for known in dir(module) if known[0].isupper()]
            raise unknown(f"name in {getattr(module, '__file__', module_name)}:", name, public)
        found: Any = reduce(getattr, name.split("."), module)
        made = _make(found, method)
    except ModuleNotFoundError as error:
        for file in (module_name, f"{module_name}.m"):
            if is_m_file(file) and m_file(file).is_file():
                raise LuciolaError(f"Name a MATLAB function by its file alone: {file}.") from None
        raise LuciolaError(
            f"Cannot load {method.source}: {error}. Run from the folder that holds the module's "
            "file, or install what is missing."
        ) from None
    except (Exception, SystemExit) as error:
        if isinstance(error, LuciolaError) and not method.from_user:
            raise
        cause = error if isinstance(error, LuciolaError) else f"{type(error).__name__}: {error}"
        raise LuciolaError(f"Cannot load {method.source}: {cause}") from None
    if not _is_method(made):
        raise LuciolaError(
            f"{method.source} is neither an optimizer nor a scikit-learn classifier: it needs "
            f"search(problem, rng), or the form {EVOLOPY_FORM}, or fit, predict and get_params."
        )
    tags = made.__sklearn_tags__() if hasattr(made, "__sklearn_tags__") else None
    kind = getattr(tags, "estimator_type", None)
    if kind not in (None, "classifier"):
        raise LuciolaError(f"{method.source} is a {kind}; name a classifier.")
    return made


def _make(found: Any, method: Method) -> Any:
    """Turn what `module:Name` names into an optimizer or classifier with the method's settings."""
    from luciola.optimizers.adapters import EVOLOPY_FORM, adapt

    if method.from_user and not _is_factory(found, method):
        adapted = adapt(found, method.settings)
        if adapted:
            return adapted
    if not isinstance(found, type) and _is_method(found):
        if method.settings:
            raise LuciolaError("it is an object already; give its settings where it is made.")
        return found
    if inspect.isfunction(found) and not _is_factory(found, method):
        raise LuciolaError(
            f"its arguments are {inspect.signature(found)}. Give it the form {EVOLOPY_FORM}, or "
            "settings with which it returns an optimizer or classifier."
        )
    made = found(**method.settings)
    if _is_method(made):
        return made
    return adapt(made, {}) or made


def _is_factory(found: Any, method: Method) -> bool:
    """Whether `found` is a function that returns the method: it needs only the settings."""
    if isinstance(found, type) or not callable(found) or _is_method(found):
        return False
    try:
        inspect.signature(found).bind(**method.settings)
    except (TypeError, ValueError):
        return False
    return True


def make_classifier(method: Method, budget: int, objective: str = "distance") -> Any:
    """Return the method as an unfitted classifier. An optimizer becomes one by placing centroids.

    `budget` is for that search, or for the hybrid's vote. `objective` is what centroids minimise.
    """
    from luciola.centroids.fitting import Centroids

    if method.is_optimizer:
        return Centroids(load(method), objective, budget)
    classifier = load(method)
    if method.from_user:
        from sklearn.base import clone

        return clone(classifier)  # it may be an object that the user has fitted
    return classifier.set_params(budget=budget) if method.budget else classifier


def definition(method: Method, budget: int) -> str:
    """Describe the method with its settings, for the report."""
    from luciola.optimizers.adapters import adapter_for

    if not method.from_user:
        return repr(load(method) if method.is_optimizer else make_classifier(method, budget))
    arguments = ", ".join(f"{name}={value!r}" for name, value in method.settings.items())
    source = Path(method.source).name if is_m_file(method.source) else method.source
    parts = [f"{source}({arguments})"]
    parts += [f"also {name} in {values}" for name, values in method.other_values.items()]
    loaded = load(replace(method, is_clipped=False))
    if adapter_for(getattr(loaded, "source", None)):
        if hasattr(loaded, "population"):
            parts.append(f"a population of {loaded.population}")
        parts.append("its length follows from the budget")
    if is_m_file(method.source):
        from luciola.optimizers.adapters.octave import octave_version

        parts.append(f"run in {octave_version()}")
    return "; ".join(parts)


def is_optimizer(candidate: object) -> bool:
    from luciola.optimizers.problem import Optimizer

    return isinstance(candidate, Optimizer)


def _is_method(candidate: object) -> bool:
    classifies = all(hasattr(candidate, name) for name in ("fit", "predict", "get_params"))
    return classifies or is_optimizer(candidate)
