"""`luciola predict`: one method, fitted on one file, labels the rows of another."""

import argparse
from pathlib import Path

from luciola.cli import _flags
from luciola.datasets.options import PER_FILE_OPTIONS, ReadOptions

SUMMARY = "fit one method on a file, and label the rows of another"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="TRAIN", help="the labelled rows: anything that compare takes")
    add("new", metavar="NEW", help="a file of rows to label")
    add("--target", metavar="COLUMN", help="TRAIN's class column")
    add("--method", required=True, metavar="NAME", help="as in compare's --methods or --add")
    add("--out", required=True, type=Path, metavar="FILE", help="a .csv, .xlsx or .parquet file")
    _flags.add_replace_flag(add)
    for name in PER_FILE_OPTIONS:
        add(f"--new-{name}", metavar=name.upper(), help=f"as --{name}, for NEW alone")
    _flags.add_fitting_flags(parser)
    _flags.add_reading_flags(parser)


def run(options: argparse.Namespace) -> int:
    from luciola.workflow.configuration.settings import resolve
    from luciola.workflow.label_new_rows import label_new_rows

    changes = _flags.given(options, ("seed", "budget", "scaling"))
    settings = resolve(changes | {"methods": [options.method], "extra_methods": []})
    training_file = ReadOptions(**_flags.given_reading_flags(options))
    new_options = {name: getattr(options, f"new_{name}") for name in PER_FILE_OPTIONS}
    new_options = {name: value for name, value in new_options.items() if value}
    label_new_rows(
        settings, training_file, options.new, new_options, options.out, replace=options.replace
    )
    return 0
