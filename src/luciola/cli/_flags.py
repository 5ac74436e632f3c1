"""The flags that several commands share."""

import argparse
from collections.abc import Callable, Iterable
from dataclasses import fields
from pathlib import Path
from typing import Any

from luciola.datasets.options import ReadOptions
from luciola.errors import require_count

MOST_CORES = 8

AddArgument = Callable[..., object]
"""The `add_argument` method of a parser, or of a group of its flags."""


def given(options: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    """Return the values of those of these flags that the user has set."""
    values = {name: getattr(options, name, None) for name in names}
    return {name: value for name, value in values.items() if value is not None}


def given_reading_flags(options: argparse.Namespace) -> dict[str, Any]:
    """Return the flags that say how to read a file, as arguments for `ReadOptions`."""
    return given(options, [field.name for field in fields(ReadOptions)])


def cores(options: argparse.Namespace) -> int:
    """Return how many jobs to run at a time."""
    if options.cores is not None:
        require_count("--cores", options.cores)
        return int(options.cores)
    from joblib import cpu_count  # unlike os.cpu_count, it heeds a container's or scheduler's limit

    return int(min(MOST_CORES, cpu_count()))


def add_dataset_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="a text, workbook, Parquet, ARFF, MATLAB or LIBSVM file, an OpenML id, or a set",
    )
    parser.add_argument(
        "--target",
        action="append",
        metavar="COLUMN",
        help="the class column, by name or number; give it once, or once for each file",
    )


def add_running_flags(parser: argparse.ArgumentParser) -> None:
    """Add the flags that say which methods run, where they write, and on how many cores."""
    add = parser.add_argument
    add("--out", required=True, type=Path, metavar="DIR", help="the folder to write to")
    add_replace_flag(add)
    add("--methods", metavar="A,B", help="the methods to run, in place of all the built-in ones")
    add(
        "--add",
        action="append",
        dest="extra_methods",
        metavar="MODULE:NAME",
        help="your optimizer or classifier, as module:Name, File.m or 'label=module:Name(a=1)'",
    )
    add(
        "--rerun",
        action="append",
        default=[],
        metavar="METHOD",
        help="discard this method's stored runs, and do them again",
    )
    add("--clip", action="store_true", default=None, help="let your optimizers leave the box")
    add("--time-limit", type=float, metavar="S", help="give your method up if a run takes longer")
    add("--config", type=Path, metavar="YAML", help="a configuration file; flags override it")
    add(
        "--cores",
        type=int,
        metavar="N",
        help=f"jobs at a time (default: one for each core, up to {MOST_CORES})",
    )


def add_replace_flag(add: AddArgument) -> None:
    add(
        "--replace",
        action="store_true",
        help="delete the results that another command, or other data, left in --out",
    )


def add_study_flags(parser: argparse.ArgumentParser) -> None:
    """Add the flags of a study of classifiers: its methods, splits, measure and side studies."""
    add_running_flags(parser)
    add = parser.add_argument
    add("--splits", type=int, metavar="N", help="the number of random splits")
    add("--train-share", type=float, metavar="S", help="the share that trains (default 0.75)")
    add("--folds", type=int, metavar="K", help="K-fold cross-validation, in place of the splits")
    add("--metric", metavar="NAME", help="cep (the default), balanced-accuracy or macro-f1")
    add_fitting_flags(parser)
    add("--side-studies", metavar="A,B", help="the side studies to run, all, or none")
    add("--proposed", metavar="NAME", help="write its results section; a name, or as in --add")
    add(
        "--functions",
        metavar="SUITE",
        help="the test functions: classic (the default), bbob, cec2017 or cec2022",
    )
    add("--dimensions", metavar="A,B", help="the test functions' dimensions (default 10)")
    add(
        "--competition",
        action="store_true",
        default=None,
        help="give a CEC suite's functions the budget and runs of its competition",
    )


def add_fitting_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scaling", metavar="NAME", help="min-max (the default), standard or none")
    add_search_flags(parser)


def add_search_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--budget", type=int, metavar="N", help="evaluations for each optimizer")
    add("--seed", type=int, metavar="N", help="the base seed")


def add_reading_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("how to read the files").add_argument
    add_file_format_flags(add)
    add_column_flags(add)
    add("--groups", metavar="COLUMN", help="rows with one value stay on one side of each split")
    add("--no-groups", action="store_true", help="let a subject's rows, and copies, be split up")


def add_file_format_flags(add: AddArgument) -> None:
    add("--encoding", metavar="NAME", help="needed for any but Unicode and Windows-1252")
    add("--delimiter", metavar="CHAR", help="the separator of cells, or 'tab'")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, . or ,")
    add("--sheet", metavar="NAME", help="a workbook's sheet, or a MATLAB file's matrix")


def add_column_flags(add: AddArgument) -> None:
    add("--header", action="store_true", help="the table's first line names its columns")
    add("--no-header", action="store_true", help="it does not; the columns are called 1, 2, ...")
    add("--missing", action="append", metavar="WORD", help="a word or number for a missing cell")
    add(
        "--keep",
        action="append",
        metavar="WORD",
        help="a real value, though it looks missing or a total",
    )
    add("--exact-text", action="store_true", help="letter case counts, and NA or ? is a value")
    add("--ignore-case", action="store_true", help="letter case never counts, even in codes")
    add("--drop", action="append", metavar="COLUMN", help="leave a column out")
    add("--nominal", action="append", metavar="COLUMN", help="read a column as categories")
    add("--numeric", action="append", metavar="COLUMN", help="read a column as numbers")
