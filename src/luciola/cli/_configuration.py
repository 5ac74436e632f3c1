"""Turns a command's flags, and its --config file, into keys of the configuration."""

import argparse
from pathlib import Path
from typing import Any

from luciola._util.yaml_files import read_yaml
from luciola.cli._flags import given, given_reading_flags
from luciola.datasets.catalogue import CATALOGUE
from luciola.errors import LuciolaError
from luciola.workflow.configuration.functions import FUNCTION_KEYS
from luciola.workflow.configuration.settings import split_list

RUNNING_KEYS = ("methods", "extra_methods", "budget", "seed", "clip", "time_limit")
_STUDY_KEYS = (
    *RUNNING_KEYS,
    *("study", "side_studies", "splits", "folds", "train_share", "metric", "scaling"),
    *("proposed", *FUNCTION_KEYS),
)

ON_USERS_DATA: dict[str, Any] = {"datasets": [], "extra_datasets": []}
"""The defaults of a command that runs on the sets that it is given, and not on the 13."""


def from_file(options: argparse.Namespace) -> dict[str, Any]:
    return read_yaml(options.config) if options.config else {}


def study_changes(options: argparse.Namespace) -> dict[str, Any]:
    """Return the keys of the --config file, with the flags laid over them."""
    flags = given(options, _STUDY_KEYS)
    if "splits" in flags or "train_share" in flags:
        if "folds" in flags:
            raise LuciolaError("--folds takes the place of --splits and --train-share; choose.")
        flags["folds"] = None  # in case the file asks for folds
    stored = from_file(options)
    if flags.get("folds"):
        stored.pop("train_share", None)
    return stored | flags


def with_named_sets(options: argparse.Namespace, changes: dict[str, Any]) -> dict[str, Any]:
    """Add the sets and files that the command line names to those of the configuration."""
    benchmarks = [name for name in options.files if name in CATALOGUE and not Path(name).is_file()]
    files = [file for file in options.files if file not in benchmarks]
    targets = options.target or [None]
    if len(targets) == 1:
        targets = targets * len(files)
    if len(targets) != len(files):
        raise LuciolaError(f"Give --target once, or once for each of the {len(files)} files.")
    entries = [
        given_reading_flags(options) | {"file": file, "target": target}
        for file, target in zip(files, targets, strict=True)
    ]

    changes = dict(changes)
    if isinstance(changes["datasets"], str):
        changes["datasets"] = split_list(changes["datasets"])
    for key, named in (("datasets", benchmarks), ("extra_datasets", entries)):
        if isinstance(changes[key], list):  # else `resolve` refuses it
            changes[key] = changes[key] + [entry for entry in named if entry not in changes[key]]
    return changes
