"""Checks and describes a study's methods."""

from luciola.analysis.design import ALL, MethodInfo
from luciola.ensembles.vote import YARDSTICKS
from luciola.errors import LuciolaError, require_choice
from luciola.experiments.job import Method
from luciola.experiments.methods import CLASSIFIERS, make_classifier
from luciola.experiments.own_methods import optimizer_of
from luciola.optimizers import OPTIMIZERS
from luciola.study.settings import Settings, methods_of


def describe_methods(settings: Settings) -> list[MethodInfo]:
    """Load each method, so that a wrong name or a broken file stops the study before it starts."""
    return [_describe(method, settings) for method in methods_of(settings)]


def _describe(method: Method, settings: Settings) -> MethodInfo:
    built_in = [*OPTIMIZERS, *CLASSIFIERS]
    if method.source is None:
        require_choice("method", method.name, built_in)
    elif method.name in (*built_in, *YARDSTICKS, ALL):
        raise LuciolaError(
            f"The method name {method.name!r} is taken; write label={method.source} with another."
        )
    optimizer = optimizer_of(method)
    if method.source:
        arguments = ", ".join(f"{name}={value!r}" for name, value in method.settings.items())
        definition = f"{method.source}({arguments})"
    else:
        definition = repr(optimizer or make_classifier(method, settings["vote_budget"]))
    return MethodInfo(method.name, optimizer is not None, method.source is not None, definition)
