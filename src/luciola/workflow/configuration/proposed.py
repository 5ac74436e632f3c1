"""What the key `proposed` does to the list of methods."""

from dataclasses import replace

from luciola.errors import LuciolaError
from luciola.methods import METHODS, STRONG_BASELINES, Method

YARDSTICKS = ("mean", "exact")


def with_first_values(method: Method) -> Method:
    """Give each setting that lists values the first of them, and keep the rest for variants."""
    lists = {name: value for name, value in method.settings.items() if isinstance(value, list)}
    for name, values in lists.items():
        if not values or len(set(map(repr, values))) < len(values):
            raise LuciolaError(
                f"{method.name}'s {name}={values} must list different values to try. For one "
                f"value that is a list, write {name}=[{values}]."
            )
    first = {name: values[0] for name, values in lists.items()}
    others = {name: values[1:] for name, values in lists.items() if values[1:]}
    return replace(method, settings={**method.settings, **first}, other_values=others)


def installed_baselines() -> list[str]:
    """Return those of the strong baselines that can run here."""
    return [name for name in STRONG_BASELINES if METHODS[name].is_installed]


def added_rivals(methods: list[Method], with_baselines: bool, with_yardsticks: bool) -> list[str]:
    """Return the built-in methods that a results section needs, and that `methods` lacks."""
    wanted = installed_baselines() if with_baselines else []
    if with_yardsticks:
        wanted += YARDSTICKS
    present = {method.name for method in methods}
    return [name for name in wanted if name not in present]
