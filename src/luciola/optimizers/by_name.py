"""The optimizers, by name or in any form that a user may hand in."""

from dataclasses import fields, is_dataclass, replace
from pkgutil import resolve_name
from typing import Any

from luciola._util.m_files import is_m_file
from luciola.errors import LuciolaError, require_choice, unknown
from luciola.methods import METHODS, STRONG_BASELINES
from luciola.optimizers.adapters import EVOLOPY_FORM, adapt
from luciola.optimizers.problem import Optimizer

OPTIMIZERS: dict[str, type[Optimizer]] = {
    name: resolve_name(method.source)
    for name, method in METHODS.items()
    # With settings, it is another's variant.
    if method.is_optimizer and not method.settings and name not in STRONG_BASELINES
}
"""Our own."""
NAMES = (*OPTIMIZERS, *STRONG_BASELINES)


def is_name(method: object) -> bool:
    """Whether `method` is a text that must be a built-in name, as it is no MATLAB file's path."""
    return isinstance(method, str) and not is_m_file(method)


def get_optimizer(method: Any, **settings: Any) -> Optimizer:
    """Return the optimizer of that name, or the given one, with `settings` changed.

    Parameters
    ----------
    method
        A name, or an optimizer in any form that `minimize` takes.
    **settings
        Settings of the optimizer, such as `population`.

    Returns
    -------
    Optimizer
        An object with `search`. Another library's optimizer comes wrapped in an adapter.
    """
    if is_name(method):
        require_choice("optimizer", method, NAMES)
        method = resolve_name(METHODS[method].source)()
    elif adapted := adapt(method, settings):
        return adapted
    if isinstance(method, type):
        raise LuciolaError(f"Pass an optimizer object, not its class: {method.__name__}().")
    if not isinstance(method, Optimizer):
        raise LuciolaError(
            f"{method!r} is no optimizer: it needs a method search(problem, rng), or to be a "
            f"function {EVOLOPY_FORM}, or the path of a .m file, or to come from niapy, mealpy, "
            "pygmo or nevergrad."
        )
    if not settings:
        return method
    if not is_dataclass(method):
        raise LuciolaError(f"Give the settings to {type(method).__name__} when you make it.")
    known = [field.name for field in fields(method)]
    for name in settings:
        if name not in known:
            raise unknown(f"{type(method).__name__} setting", name, known)
    return replace(method, **settings)
