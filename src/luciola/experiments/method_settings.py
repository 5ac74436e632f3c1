"""Lists a method's settings, the defaults too, for a results section's table."""

import inspect
from dataclasses import asdict, is_dataclass
from typing import Any

from luciola.experiments.method_loading import definition, load
from luciola.methods import Method

_SET_BY_LUCIOLA = ("seed", "random_state", "epoch")
_ARGUMENTS_OF_THE_FORM = 6


def settings_in_words(method: Method, budget: int) -> str:
    """Return the settings that the method runs with, or "" if it has none."""
    from luciola.optimizers.run_search import author_of

    if not method.source or (method.settings.get("optimizer") == method.name):
        return ""  # a yardstick, such as the class mean
    if not method.from_user and method.is_optimizer:
        return _listed(asdict(load(method)))
    if not method.is_optimizer:
        return f"{definition(method, budget)}; the rest are its defaults"
    defaults = _defaults(author_of(load(method)))
    left = _listed({name: value for name, value in defaults.items() if name not in method.settings})
    return definition(method, budget) + (f"; by default {left}" if left else "")


def _defaults(source: Any) -> dict[str, Any]:
    """Return the default settings that a function, a class or an object declares."""
    if is_dataclass(source) and not isinstance(source, type):
        return vars(source)
    if inspect.isfunction(source):
        parameters = list(inspect.signature(source).parameters.values())[_ARGUMENTS_OF_THE_FORM:]
    elif isinstance(source, type):
        # A subclass often passes settings on to its base, whose defaults then hold.
        constructors = [vars(base).get("__init__") for base in reversed(source.__mro__)]
        signatures = map(inspect.signature, filter(inspect.isfunction, constructors))
        parameters = [p for signature in signatures for p in signature.parameters.values()]
    else:
        return {}
    return {p.name: p.default for p in parameters if p.name not in _SET_BY_LUCIOLA}


def _listed(settings: dict[str, Any]) -> str:
    """Write those of the settings that are plain values, as "a = 1, b = 'x'"."""
    plain = {k: v for k, v in settings.items() if isinstance(v, int | float | str | tuple | list)}
    return ", ".join(f"{name} = {value!r}" for name, value in plain.items())
