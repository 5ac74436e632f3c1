"""The optimizers, by name. A new one is a file in this folder and a line in the table."""

from dataclasses import fields, is_dataclass, replace
from typing import Any

from luciola.errors import LuciolaError, require_choice, unknown
from luciola.optimizers.abc import BeeColony
from luciola.optimizers.fa import Firefly
from luciola.optimizers.ga import Genetic
from luciola.optimizers.problem import Optimizer
from luciola.optimizers.pso import ParticleSwarm
from luciola.optimizers.random_search import RandomSearch
from luciola.optimizers.rfa import RepulsiveFirefly
from luciola.optimizers.srfa import ScatteringRepulsiveFirefly

OPTIMIZERS: dict[str, type[Optimizer]] = {
    "fa": Firefly,
    "rfa": RepulsiveFirefly,
    "srfa": ScatteringRepulsiveFirefly,
    "pso": ParticleSwarm,
    "ga": Genetic,
    "abc": BeeColony,
    "random": RandomSearch,
}


def get_optimizer(method: str | Optimizer, **settings: Any) -> Optimizer:
    """Return the optimizer of that name, or the given one, with `settings` changed."""
    if isinstance(method, str):
        require_choice("optimizer", method, OPTIMIZERS)
        method = OPTIMIZERS[method]()
    if isinstance(method, type):
        raise LuciolaError(f"Pass an optimizer object, not its class: {method.__name__}().")
    if not isinstance(method, Optimizer):
        raise LuciolaError(f"{method!r} is no optimizer: it needs a method search(problem, rng).")
    if not settings:
        return method
    if not is_dataclass(method):
        raise LuciolaError(f"Give the settings to {type(method).__name__} when you make it.")
    known = [field.name for field in fields(method)]
    for name in settings:
        if name not in known:
            raise unknown(f"{type(method).__name__} setting", name, known)
    return replace(method, **settings)
