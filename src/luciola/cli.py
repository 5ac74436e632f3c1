"""The `luciola` command. The heavy libraries load only after the arguments are parsed."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from luciola import __version__
from luciola.datasets.options import NEW_FILES_OWN, ReadOptions
from luciola.errors import LuciolaError, exit_on_error, require_count

_STUDY_KEYS = ("methods", "extra_methods", "splits", "budget", "seed", "side_studies", "study")
_PROTOCOL_KEYS = ("metric", "folds", "train_share", "scaling")
_AUTHORS_KEYS = ("proposed", "clip", "time_limit", "functions", "dimensions")
_ALL_CORES = min(8, os.cpu_count() or 1)
_COMPARE_DEFAULTS: dict[str, Any] = {
    "study": "compare",
    "splits_per_job": 5,
    "datasets": [],
    "extra_datasets": [],
}


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # some terminals lack characters
    with exit_on_error():
        require_count("--cores", _given(options, ["cores"]).get("cores", 1))
        return int(options.command(options))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="luciola", description="Replicate swarm-classifier results, or test your own."
    )
    parser.add_argument("--version", action="version", version=f"luciola {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    about = "run the workflow on the 13 benchmark sets"
    reproduce = commands.add_parser("reproduce", help=about, description=about)
    reproduce.set_defaults(command=_reproduce)
    _add_study_options(reproduce, cores=str(_ALL_CORES))
    reproduce.add_argument("--quick", action="store_true", help="a small version, with no download")
    reproduce.add_argument("--extended", action="store_true", help="the slow studies too")
    reproduce.add_argument("--study", metavar="NAME", help="write to DIR/results/NAME")
    reproduce.add_argument("--paper", action="store_true", help="compile the PDF too (pdflatex)")

    about = "test the methods on your own data, and print how each does"
    compare = commands.add_parser("compare", help=about, description=about)
    compare.set_defaults(command=_compare)
    compare.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="a CSV, TSV, xlsx, Parquet, ARFF or KEEL file, an OpenML id, or a benchmark's name",
    )
    compare.add_argument(
        "--target",
        action="append",
        metavar="COLUMN",
        help="the class column; give it once, or once for each file",
    )
    _add_study_options(compare, cores=f"1, and {_ALL_CORES} with --proposed")
    _add_reading_options(compare)

    about = "fit one method on a file, and label the rows of another"
    predict = commands.add_parser("predict", help=about, description=about)
    predict.set_defaults(command=_predict)
    add = predict.add_argument
    add("file", metavar="TRAIN", help="the labelled rows: anything that compare takes")
    add("new", metavar="NEW", help="a file of rows to label")
    add("--target", metavar="COLUMN", help="TRAIN's class column")
    add("--method", required=True, metavar="NAME", help="as in compare's --methods or --add")
    add("--out", required=True, type=Path, metavar="FILE", help="the CSV file to write")
    for name in NEW_FILES_OWN:
        add(f"--new-{name}", metavar=name.upper(), help=f"as --{name}, for NEW alone")
    _add_fitting_options(predict)
    _add_reading_options(predict)
    return parser


def _add_study_options(parser: argparse.ArgumentParser, cores: str) -> None:
    add = parser.add_argument
    add("--out", required=True, type=Path, metavar="DIR", help="the folder to write to")
    add("--methods", metavar="A,B", help="the methods to run, in place of all the built-in ones")
    add(
        "--add",
        action="append",
        dest="extra_methods",
        metavar="MODULE:NAME",
        help="your optimizer or classifier, as module:Name or 'label=module:Name(setting=1)'",
    )
    add("--splits", type=int, metavar="N", help="the number of random splits")
    add("--train-share", type=float, metavar="S", help="the share that trains (default 0.75)")
    add("--folds", type=int, metavar="K", help="K-fold cross-validation, in place of the splits")
    add("--metric", metavar="NAME", help="cep (the default), balanced-accuracy or macro-f1")
    _add_fitting_options(parser)
    add("--side-studies", metavar="A,B", help="the side studies to run, all, or none")
    add(
        "--rerun",
        action="append",
        default=[],
        metavar="METHOD",
        help="discard this method's stored runs, and do them again",
    )
    add("--config", type=Path, metavar="YAML", help="a configuration file; flags override it")
    add("--cores", type=int, metavar="N", help=f"jobs at a time (default {cores})")
    add = parser.add_argument_group("for a method of your own").add_argument
    add("--proposed", metavar="NAME", help="write its results section; a name, or as in --add")
    add("--clip", action="store_true", default=None, help="let optimizers step out of the box")
    add("--time-limit", type=float, metavar="S", help="give a method up if a run takes S seconds")
    add("--functions", metavar="SUITE", help="the test functions: classic (the default) or bbob")
    add("--dimensions", metavar="A,B", help="the test functions' dimensions (default 10)")


def _add_fitting_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--scaling", metavar="NAME", help="min-max (the default), standard or none")
    add("--budget", type=int, metavar="N", help="evaluations for each optimizer")
    add("--seed", type=int, metavar="N", help="the base seed")


def _add_reading_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("how to read the files").add_argument
    add("--encoding", metavar="NAME", help="needed for any but Unicode and Windows-1252")
    add("--delimiter", metavar="CHAR", help="the separator of cells, or 'tab'")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, . or ,")
    add("--sheet", metavar="NAME", help="a workbook's sheet")
    add("--no-header", action="store_true", help="columns are called 1, 2, ...")
    add("--exact-text", action="store_true", help="letter case counts, and NA or ? is a value")
    add("--missing", action="append", metavar="WORD", help="another word for a missing cell")
    add("--drop", action="append", metavar="COLUMN", help="leave a column out")
    add("--nominal", action="append", metavar="COLUMN", help="read a column as categories")
    add("--numeric", action="append", metavar="COLUMN", help="read a column as numbers")


def _given(options: argparse.Namespace, names: Sequence[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(options, name, None)) is not None}


def _changes(options: argparse.Namespace) -> dict[str, Any]:
    from luciola.configuration.files import read_yaml

    flags = _given(options, _STUDY_KEYS + _PROTOCOL_KEYS + _AUTHORS_KEYS)
    if flags.keys() & {"splits", "train_share"}:
        if "folds" in flags:
            raise LuciolaError("--folds takes the place of --splits and --train-share; choose.")
        flags["folds"] = None  # flags override the file
    stored = read_yaml(options.config) if options.config else {}
    if flags.get("folds"):
        stored.pop("train_share", None)
    return stored | flags


def _reproduce(options: argparse.Namespace) -> int:
    from luciola.configuration.files import read_yaml
    from luciola.configuration.settings import resolve
    from luciola.drivers.reproduce import reproduce
    from luciola.locations import ROOT

    base = read_yaml(ROOT / "workflow/quick.yaml") if options.quick else {}
    targets = ["all", *["paper"] * options.paper, *["extended"] * options.extended]
    settings = resolve(base | _changes(options))
    return reproduce(settings, options.out, options.cores or _ALL_CORES, targets, options.rerun)


def _compare(options: argparse.Namespace) -> int:
    from luciola.configuration.settings import resolve, split_list
    from luciola.datasets.catalogue import CATALOGUE

    named = [name for name in options.files if name in CATALOGUE and not Path(name).is_file()]
    files = [file for file in options.files if file not in named]
    targets = options.target or [None]
    if len(targets) not in (1, len(files)):
        raise LuciolaError(f"Give --target once, or once for each of the {len(files)} files.")
    reading = _given(options, [field.name for field in fields(ReadOptions)])
    own = [
        reading | {"file": file, "target": targets[place % len(targets)]}
        for place, file in enumerate(files)
    ]
    changes = _compare_defaults(changes := _changes(options)) | changes
    if isinstance(changes["datasets"], str):
        changes["datasets"] = split_list(changes["datasets"])
    for key, given in (("datasets", named), ("extra_datasets", own)):
        if isinstance(changes[key], list):  # else `resolve` refuses it
            changes[key] = [*changes[key], *(entry for entry in given if entry not in changes[key])]
    settings = resolve(changes)

    from luciola.drivers.compare import compare

    cores = options.cores or (_ALL_CORES if settings["proposed"] else 1)
    compare(settings, options.out, cores, options.rerun)
    return 0


def _compare_defaults(changes: dict[str, Any]) -> dict[str, Any]:
    from luciola.studies import side_studies

    if changes.get("proposed"):  # just what its results section needs, as often as the sets
        runs = {"function_runs": changes["splits"]} if "splits" in changes else {}
        return _COMPARE_DEFAULTS | {"side_studies": ["functions"]} | runs
    side = [study.name for study in side_studies() if study.in_compare]
    side += ["functions"] * bool(changes.keys() & {"functions", "dimensions"})
    return _COMPARE_DEFAULTS | {"side_studies": side}


def _predict(options: argparse.Namespace) -> int:
    from luciola.configuration.settings import resolve
    from luciola.drivers.predict import predict

    changes = _given(options, ("seed", "budget", "scaling"))
    settings = resolve(changes | {"methods": [options.method], "extra_methods": []})
    train = ReadOptions(**_given(options, [field.name for field in fields(ReadOptions)]))
    own = {name: value for name in NEW_FILES_OWN if (value := getattr(options, f"new_{name}"))}
    predict(settings, train, options.new, own, options.out)
    return 0
