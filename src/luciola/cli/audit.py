"""`luciola audit`: a finding on each number in a paper's table."""

import argparse
import re
import shlex
from pathlib import Path

from luciola.cli import _flags
from luciola.datasets.options import PER_FILE_OPTIONS, ReadOptions
from luciola.errors import LuciolaError, require_count

SUMMARY = "tell whether each number in a paper's table is impossible, rare or ordinary"

_CLAIM_DEFAULTS = ("measure", "runs", "train_share", "clusters", "scaling", "model", "status")
_SET_READING = (
    *("target", "drop", "nominal", "numeric", "missing", "keep"),
    *("header", "no_header", "exact_text", "ignore_case"),
)
# NAME=SET. An equals sign in brackets is part of the name, as in "Iris (K=3, d=4)".
_NAME_AND_SET = re.compile(r"((?:\([^()]*\)|[^=])*)=(.*)")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("claims", metavar="CLAIMS", help="the table: LaTeX, Markdown, text, CSV or a workbook")
    add("--out", required=True, type=Path, metavar="DIR", help="the folder to write to")
    _flags.add_replace_flag(add)
    add("--set", action="append", default=[], metavar="NAME=SET", help="the set or file it means")
    add("--splits", type=int, metavar="N", help="our splits (default 1,000; 200 of a slow model)")

    add = parser.add_argument_group("for claims that do not say").add_argument
    add("--measure", metavar="NAME", help="distance, sse, cluster-error, cep or accuracy")
    add("--runs", metavar="N", help="how many runs a value averages (default 1)")
    add("--train-share", metavar="S", help="the share that trained (default 0.75)")
    add("--clusters", metavar="K", help="how many (default: one for each class)")
    add("--scaling", metavar="NAME", help="of the columns: none, min-max or standard")
    add("--model", metavar="NAME", help="our classifier to compare with (default: four usual ones)")
    add("--status", metavar="WORD", help="checked, or recalled")

    _flags.add_file_format_flags(parser.add_argument_group("how to read CLAIMS").add_argument)

    add = parser.add_argument_group("how to read a file that is a set").add_argument
    add(
        "--target",
        action="append",
        metavar="COLUMN",
        help="the class column; give it once, or once for each file",
    )
    _flags.add_column_flags(add)


def run(options: argparse.Namespace) -> int:
    set_of_name = dict(map(_name_and_set, options.set))
    if options.splits is not None:
        require_count("--splits", options.splits, 2)

    from luciola._util.files import require_writable
    from luciola._util.folder_lock import lock_folder
    from luciola.audit.run import audit
    from luciola.workflow.configuration.settings import defaults

    require_writable(options.out)
    with lock_folder(options.out):
        audit(
            ReadOptions(options.claims, **_flags.given(options, PER_FILE_OPTIONS)),
            _flags.given(options, _CLAIM_DEFAULTS),
            set_of_name,
            _flags.given(options, _SET_READING),
            options.splits,
            options.out,
            defaults(),
            _command_to_repeat(options, set_of_name),
            replace=options.replace,
        )
    return 0


def _command_to_repeat(options: argparse.Namespace, set_of_name: dict[str, str]) -> str:
    """Write the command again with no folders in its paths, which might name the reviewer."""
    words = ["luciola", "audit", Path(options.claims).name]
    flags = _flags.given(options, (*_CLAIM_DEFAULTS, "splits", *PER_FILE_OPTIONS, *_SET_READING))
    flags["set"] = [f"{name}={Path(meant).name}" for name, meant in set_of_name.items()]
    for name, value in flags.items():
        flag = f"--{name.replace('_', '-')}"
        if value is True:
            words.append(flag)
        elif value is not False:
            for each in map(str, value if isinstance(value, list) else [value]):
                words += [f"{flag}={each}"] if each.startswith("-") else [flag, each]
    return shlex.join([*words, "--out", "audit"])


def _name_and_set(entry: str) -> tuple[str, str]:
    match = _NAME_AND_SET.match(entry)
    if not match:
        raise LuciolaError(f"Write --set NAME=SET or NAME=FILE, not {entry!r}.")
    return match[1], match[2]
