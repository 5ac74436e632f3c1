"""`luciola compare`: the methods side by side on the user's data."""

import argparse
import sys
from collections.abc import Collection
from functools import partial
from typing import TYPE_CHECKING, Any

from luciola.cli import _flags

if TYPE_CHECKING:
    from luciola.workflow.plan import Plan

SUMMARY = "test the methods on your own data, and print how each does"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _flags.add_dataset_flags(parser)
    _flags.add_study_flags(parser)
    _flags.add_reading_flags(parser)


def run(options: argparse.Namespace) -> int:
    cores = _flags.cores(options)

    from luciola._util.folder_lock import lock_folder
    from luciola.cli._configuration import ON_USERS_DATA, study_changes, with_named_sets
    from luciola.workflow.configuration.settings import resolve
    from luciola.workflow.local_run import carry_out, plan_in, print_results

    changes = with_named_sets(options, ON_USERS_DATA | study_changes(options))
    settings = resolve(_defaults(changes) | changes)
    plan = plan_in(options.out, settings)
    # A configuration file means the same here as in the workflow, and a paper needs all its runs.
    is_whole = options.config or settings["proposed"]
    with lock_folder(options.out):
        plan = carry_out(
            plan,
            "compare",
            cores,
            options.rerun,
            _shortcuts,
            replace=options.replace,
            fit_to_sets=None if is_whole else partial(_shortened_if_large, users_keys=set(changes)),
        )
        print_results(plan, table_count=1)
    return 0


def _shortened_if_large(plan: "Plan", users_keys: Collection[str]) -> "Plan":
    """Return the plan, or for a large table a shorter one, and then say how it is shorter."""
    from luciola.workflow.configuration.large_tables import notice, shorter_study
    from luciola.workflow.local_run import plan_in

    tables = plan.design().datasets
    changes = shorter_study(plan.settings, tables, users_keys)
    if not changes:
        return plan
    print(notice(plan.settings, changes, tables), file=sys.stderr)
    return plan_in(plan.folder, plan.settings | changes)


def _defaults(changes: dict[str, Any]) -> dict[str, Any]:
    """Return the keys in which `compare` differs from the main job, given what the user has set."""
    from luciola.analysis.design import has_sets
    from luciola.studies import side_studies
    from luciola.workflow.configuration.functions import FUNCTION_KEYS

    defaults: dict[str, Any] = {"study": "compare", "splits_per_job": 5}
    if changes.get("proposed") or not has_sets(changes):
        # Just what a results section needs, with as many runs on a function as on a set.
        defaults["side_studies"] = ["functions"]
        if "splits" in changes and not changes.get("competition"):
            defaults["function_runs"] = changes["splits"]
    else:
        defaults["side_studies"] = [study.name for study in side_studies() if study.in_compare]
        if any(key in changes for key in FUNCTION_KEYS):
            defaults["side_studies"].append("functions")
    return defaults


def _shortcuts(settings: dict[str, Any]) -> str:
    """Return the ways to shorten this run, for the notice that it will be long."""
    from luciola.analysis.design import has_sets

    if settings["competition"]:
        return "drop --competition, use a cluster (see docs/functions.md)"
    if not has_sets(settings):
        return "lower --splits or --budget"
    repeats = "--folds" if settings["folds"] else "--splits"
    side_studies = ", pass --side-studies none" if settings["side_studies"] else ""
    return f"lower {repeats} or --budget{side_studies}"
