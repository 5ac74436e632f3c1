"""Optimizers in other libraries' forms, taken as they are. Each form has a file here."""

import inspect
import re
from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any

from luciola._util.m_files import is_m_file

_BASE_CLASSES = {
    ("niapy", "Algorithm"): "niapy:Niapy",
    ("mealpy", "Optimizer"): "mealpy:Mealpy",
    ("nevergrad", "Optimizer"): "nevergrad:Nevergrad",
    ("nevergrad", "ConfiguredOptimizer"): "nevergrad:Nevergrad",
}
EVOLOPY_FORM = "f(objf, lb, ub, dim, population, iterations)"


def adapt(source: Any, settings: Mapping[str, Any]) -> Any:
    """`source` as an optimizer, or None if it has none of the forms.

    An adapter is imported by name, so that no other method's results depend on its library.
    """
    name = adapter_for(source)
    return resolve_name(f"{__name__}.{name}")(source, settings) if name else None


def adapter_for(source: Any) -> str:
    """The adapter that takes `source`, as `file:Class`; empty if none does."""
    if is_m_file(source):
        return "matlab:Matlab"
    kind = source if isinstance(source, type) else type(source)
    if hasattr(kind, "fit") or _has_method(source, "search", 2):
        return ""
    bases = [(base.__module__.partition(".")[0], base.__name__) for base in kind.__mro__]
    if found := [_BASE_CLASSES[base] for base in bases if base in _BASE_CLASSES]:
        return found[0]
    # pygmo has no base class: an algorithm is one of its own, or anything with evolve(population).
    if any(library == "pygmo" for library, _ in bases) or _has_method(source, "evolve", 1):
        return "pygmo:Pygmo"
    is_function = callable(source) and not isinstance(source, type)
    if not (is_function and takes(source, *range(6))):
        return ""
    return "evocluster:Evocluster" if _takes_rows(source) else "evolopy:Evolopy"


def _takes_rows(function: Any) -> bool:
    """Whether the seventh and eighth arguments are named like EvoCluster's `k` and `points`."""
    names = " ".join(list(inspect.signature(function).parameters)[6:8]).lower()
    is_named_so = re.fullmatch(r"(k|\w*clust\w*) (x|\w*(points|data|rows)\w*)", names)
    return bool(is_named_so) and takes(function, *range(8))


def _has_method(source: Any, name: str, arguments: int) -> bool:
    """Whether `source` has a method of this name that takes so many arguments.

    The arguments count, since an author may use such a name for a step of their own.
    """
    if isinstance(source, type):
        arguments += 1  # self
    return hasattr(source, name) and takes(getattr(source, name), *range(arguments))


def takes(function: Any, *arguments: object) -> bool:
    """Whether the function's signature accepts these positional arguments."""
    try:
        inspect.signature(function).bind_partial(*arguments)
    except (TypeError, ValueError):
        return False
    return True
