"""`luciola cluster`: the clustering study alone, on the user's data."""

import argparse
import sys
from typing import Any

from luciola.cli import _flags
from luciola.errors import LuciolaError

SUMMARY = "cluster rows without labels, and prove how near each method comes to the best"

_DEFAULTS: dict[str, Any] = {
    "study": "cluster",
    "clusters": "classes",
    "methods": ["fa", "pso", "ga", "abc", "srfa", "random"],
    "splits_per_job": 10,
}
_KEYS = (
    *("clusters", "proposed"),
    *("cluster_objective", "cluster_runs", "cluster_scaling", "cluster_tolerance"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _flags.add_dataset_flags(parser)
    add = parser.add_argument
    add("--clusters", type=int, metavar="K", help="how many (default: one for each class)")
    add(
        "--objective",
        dest="cluster_objective",
        metavar="NAME",
        help="distance (default), or sse for the sum of squared distances",
    )
    add("--runs", type=int, dest="cluster_runs", metavar="N", help="of each method (default 30)")
    add(
        "--scaling",
        dest="cluster_scaling",
        metavar="NAME",
        help="none (default), min-max, standard",
    )
    add("--tolerance", type=float, dest="cluster_tolerance", metavar="GAP", help="to prove (0.001)")
    add("--proposed", metavar="NAME", help="write its results section; a name, or as in --add")
    _flags.add_running_flags(parser)
    _flags.add_search_flags(parser)
    _flags.add_reading_flags(parser)


def run(options: argparse.Namespace) -> int:
    cores = _flags.cores(options)

    from luciola._util.folder_lock import lock_folder
    from luciola.cli._configuration import ON_USERS_DATA, RUNNING_KEYS, from_file, with_named_sets
    from luciola.studies import clustering, proposed, sensitivity
    from luciola.workflow.clusters_file import written_files
    from luciola.workflow.configuration.proposed import installed_baselines
    from luciola.workflow.configuration.settings import resolve, split_list
    from luciola.workflow.local_run import carry_out, plan_in, print_results

    flags = _flags.given(options, RUNNING_KEYS + _KEYS)
    chosen = from_file(options) | flags
    changes = ON_USERS_DATA | _DEFAULTS | chosen
    studies = [clustering.STUDY]
    if chosen.get("proposed"):
        studies = [proposed.STUDY, sensitivity.STUDY, clustering.STUDY]
        changes["proposed_for"] = "clustering"
        if "methods" not in chosen:
            changes["methods"] = _DEFAULTS["methods"] + installed_baselines()
    if isinstance(changes["methods"], str):
        changes["methods"] = split_list(changes["methods"])
    if isinstance(changes["methods"], list):  # else `resolve` refuses it
        changes["methods"] = [name for name in changes["methods"] if name not in clustering.CLASSIC]
    plan = plan_in(options.out, resolve(with_named_sets(options, changes)), studies)
    for method in plan.methods:
        # A configuration file may serve `compare` too, so its built-in classifiers are passed over.
        is_asked_for = method.from_user or options.methods
        if is_asked_for and not method.is_optimizer:
            raise LuciolaError(
                f"{method.name} is no optimizer, so it cannot cluster; leave it out."
            )
    with lock_folder(options.out):
        carry_out(plan, "cluster", cores, options.rerun, _shortcuts, replace=options.replace)
        try:
            print_results(plan, table_count=2)  # results and bounds, or verdicts and ranks
        finally:  # a method that failed does not touch these
            for name in written_files(plan):
                print(f"Each row's cluster: {plan.folder / name}", file=sys.stderr)
    return 0


def _shortcuts(settings: object) -> str:
    """Return the ways to shorten this run, for the notice that it will be long."""
    return "lower --runs or --budget"
