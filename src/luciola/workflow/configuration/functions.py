"""Checks the keys that choose the test functions, and applies the key `competition`."""

from collections.abc import Collection
from typing import Any

from luciola.errors import LuciolaError
from luciola.experiments.suites import SUITES
from luciola.report.wording import listed

FUNCTION_KEYS = ("functions", "dimensions", "competition")
"""Whoever sets one of these asks for the test functions."""


def with_suite_rules(settings: dict[str, Any], given: Collection[str]) -> dict[str, Any]:
    """Refuse what the suite does not define, and return the settings with a competition's runs.

    `given` holds the keys that the user has set.
    """
    suite = SUITES[settings["functions"]]
    competition = suite.competition
    if competition is None:
        if settings["competition"]:
            choices = " or ".join(name for name, other in SUITES.items() if other.competition)
            raise LuciolaError(
                f"'competition' has no rules for {suite.label}; set 'functions' to {choices}."
            )
        return settings

    for dimension in settings["dimensions"]:
        if dimension not in competition.budgets:
            raise LuciolaError(
                f"{suite.label} is not defined in {dimension} dimensions; choose 'dimensions' "
                f"among {listed(map(str, competition.budgets))}."
            )
    if not settings["competition"]:
        return settings
    if "function_runs" in given and settings["function_runs"] != competition.runs:
        raise LuciolaError(
            f"'competition' means {competition.runs} runs on {suite.label}, but 'function_runs' is "
            f"{settings['function_runs']}; leave one of them out."
        )
    return settings | {"function_runs": competition.runs}


def require_work_without_sets(
    settings: dict[str, Any], given: Collection[str], defaults: dict[str, Any]
) -> None:
    """Refuse a configuration with no data set, unless it is one for the test functions alone."""
    if not any(key in given for key in FUNCTION_KEYS):
        raise LuciolaError(
            "Name a file or a data set: 'datasets' and 'extra_datasets' are both empty. To run "
            "the test functions alone, name their suite with --functions."
        )
    if "functions" not in settings["side_studies"]:
        raise LuciolaError(
            "With no data set only the test functions can run; add 'functions' to 'side_studies', "
            "or name a file or a data set."
        )
    for key in ("budget", "splits"):
        if settings["competition"] and settings[key] != defaults[key]:
            raise LuciolaError(
                f"'competition' sets the test functions' budget and runs, and with no data set "
                f"{key!r} would change nothing; leave one of them out."
            )
