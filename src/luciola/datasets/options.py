"""How to read a user's file, and how large it may be."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from luciola.errors import LuciolaError, require_choice, unknown

WARNING = "warning: "
"""How a note starts if it must stand beside the result."""
PER_FILE_OPTIONS = ("sheet", "encoding", "delimiter", "decimal")
"""The options that say how a file was saved, which `predict` takes for each file apart."""
SAVE_AS = "save it as CSV, TSV, xlsx, Parquet or ARFF"
LIMITS = {
    "bytes": 500_000_000,
    "rows": 1_000_000,
    "columns": 2_000,
    "categories": 500,
    "classes": 200,
    "cells after encoding": 100_000_000,
}
_OPPOSITES = (("header", "no_header"), ("exact_text", "ignore_case"), ("groups", "no_groups"))


@dataclass(frozen=True)
class ReadOptions:
    """Which file to read, and how.

    All fields but the last are keys of an entry in `extra_datasets`, and most are flags too.
    """

    file: str
    target: str | None = None
    name: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    header: bool = False
    no_header: bool = False
    exact_text: bool = False
    ignore_case: bool = False
    missing: Sequence[str] = ()
    keep: Sequence[str] = ()
    drop: Sequence[str] = ()
    nominal: Sequence[str] = ()
    numeric: Sequence[str] = ()
    groups: str | None = None
    no_groups: bool = False
    sha256: str | None = None
    needs_target: bool = True

    def __post_init__(self) -> None:
        if self.decimal is not None:
            require_choice("decimal mark", self.decimal, [".", ","])
        for one, other in _OPPOSITES:
            if getattr(self, one) and getattr(self, other):
                raise LuciolaError(f"Pass --{one} or --{other}, not both.".replace("_", "-"))

    @property
    def is_address(self) -> bool:
        return self.file.lower().startswith(("http://", "https://"))

    @property
    def path(self) -> Path:
        """The file, or the name of the one at the address."""
        if self.is_address:
            return Path(Path(unquote(self.file.partition("?")[0].partition("#")[0])).name)
        return Path(self.file)

    @property
    def openml_id(self) -> int | None:
        match = re.fullmatch(r"(?:openml:)?(\d+)", self.file, re.IGNORECASE)
        return int(match[1]) if match and not Path(self.file).is_file() else None


def check_limit(what: str, count: int, cure: str, subject: str = "It", exact: bool = True) -> None:
    """Raise `LuciolaError`, ending in `cure`, if `count` is over the limit on `what`.

    A count that is not `exact` is only a lower bound, so the message leaves it out.
    """
    if count > LIMITS[what]:
        amount = f"{count:,}" if exact else "too many"
        raise LuciolaError(f"{subject} has {amount} {what}; the limit is {LIMITS[what]:,}. {cure}")


def check_file(path: Path) -> None:
    """Refuse a file that does not exist, or is too large."""
    if not path.is_file():
        raise LuciolaError("There is no such file; check the path.")
    check_limit("bytes", path.stat().st_size, "Use a random sample of its rows.")


def check_shape(fewest_rows: int, columns: int, dropped: int) -> None:
    """Refuse a table with too many rows, columns or cells, before it is parsed."""
    check_limit("rows", fewest_rows, "Use a random sample of them.", exact=False)
    check_limit("columns", columns, "Save a copy with fewer.")
    cells = fewest_rows * (columns - 1 - dropped)
    check_limit("cells after encoding", cells, "Use fewer rows or columns.", exact=False)


def find(wanted: str, names: Sequence[str], kind: str = "column") -> str:
    """The one of `names` that `wanted` means, ignoring case, spaces and underscores if need be.

    A number that is no name means the column in that position, counted from 1.
    """
    if wanted in names:
        return wanted
    matches = [name for name in names if simplify(name) == simplify(wanted)]
    if len(matches) > 1:
        raise LuciolaError(f"{wanted!r} could be any of {matches}; spell it exactly.")
    if not matches:
        if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
            return names[int(wanted) - 1]
        raise unknown(kind, wanted, names)
    return matches[0]


def count_named(row: Iterable[object], wanted: Iterable[object]) -> int:
    """How many of the `wanted` column names the row holds."""
    return len({simplify(str(cell)) for cell in row} & {simplify(str(name)) for name in wanted})


def simplify(text: str) -> str:
    """The form in which column names are compared."""
    return "".join(text.replace("_", " ").split()).casefold()


def is_number(text: str) -> bool:
    """Whether the text is a number, with a point or a comma."""
    return bool(re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?", text.strip()))


def listed(items: Iterable[object], most: int = 12) -> str:
    """The first `most` items joined by commas, or "none"."""
    texts = [str(item) for item in items]
    if len(texts) > most:
        return ", ".join(texts[:most]) + ", ..."
    return ", ".join(texts) or "none"
