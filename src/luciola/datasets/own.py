"""Reads a user's file into features and labels, and says how it did."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from luciola.datasets import columns
from luciola.datasets.formats import Sheet, read_sheet
from luciola.datasets.options import ReadOptions, check_limit, is_number, simplify
from luciola.errors import LuciolaError, unknown

FEWEST_ROWS = 8


@dataclass(frozen=True)
class Reading:
    data: pd.DataFrame
    target: pd.Series
    notes: list[str]
    """How the file was read, and what was left out."""


def read_own(options: ReadOptions, cache: Path | None = None, copy: Path | None = None) -> Reading:
    """`copy` is where the file lies, if the options give its address."""
    try:
        return _read(read_sheet(replace(options, file=str(copy or options.file)), cache), options)
    except LuciolaError as error:
        raise LuciolaError(f"{options.file}: {error}") from None


def _read(sheet: Sheet, options: ReadOptions) -> Reading:
    options = replace(options, target=options.target or sheet.target)
    notes = sheet.notes
    names = [name or f"unnamed {place + 1}" for place, name in enumerate(sheet.cells.columns)]
    target = _find_target(names, options)
    names = [f"{n} ({i + 1})" if n in names[:i] else n for i, n in enumerate(names)]
    cells = sheet.cells.set_axis(names, axis=1)

    dropped = _find_all(options.drop, names) - {target}
    notes += [f"left out column {name!r}: as asked" for name in sorted(dropped)]
    declared = {name for name in names if isinstance(cells[name].dtype, pd.CategoricalDtype)}
    numeric = _find_all(options.numeric, names)
    nominal = _find_all(options.nominal, names)
    ignored = set(sheet.ignored).intersection(names) - {target} - dropped - numeric - nominal
    notes += [f"left out column {name!r}: OpenML marks it so" for name in sorted(ignored)]
    dropped |= ignored
    nominal = (nominal | declared) - numeric
    # A code such as 0 may mean "missing" among measurements, and still be a class.
    words = replace(options, missing=[word for word in options.missing if not is_number(word)])
    kept = [name for name in names if name not in dropped]
    table = pd.DataFrame(
        {n: columns.tidy(cells[n], words if n == target else options) for n in kept}
    )
    table = _labelled_rows(table, target, notes)

    labels = columns.merge_spellings(table.pop(target), options, notes)
    _check_classes(labels, notes)
    data = columns.read_features(table, nominal, numeric, options, sheet.delimiter, notes)
    if data.columns.empty:
        raise LuciolaError(f"No column is left to classify by ({'; '.join(notes)}).")
    kinds = data.select_dtypes("category")
    inputs = data.shape[1] - kinds.shape[1] + int(kinds.nunique(dropna=False).sum())
    check_limit("cells after encoding", len(data) * inputs, "Use fewer rows or columns.")
    summary = [
        f"{len(data)} rows; {labels.nunique()} classes in {target!r}: "
        + _listed(f"{label} ({count})" for label, count in labels.value_counts().items()),
        f"{data.shape[1] - kinds.shape[1]} numeric columns: {_listed(data.columns.drop(kinds))}",
        f"{kinds.shape[1]} nominal columns: {_listed(kinds)}",
        f"{data.isna().sum().sum()} missing cells",
    ]
    return Reading(data.reset_index(drop=True), labels.reset_index(drop=True), summary + notes)


def _find_target(names: list[str], options: ReadOptions) -> str:
    if options.target is None:
        raise LuciolaError(f"Name the class column with --target. The columns: {_listed(names)}.")
    target = _find(options.target, names, "target")
    if names.count(target) > 1:
        raise LuciolaError(f"Several columns are named {target!r}; rename all but one.")
    return target


def _find(wanted: str, names: list[str], kind: str = "column") -> str:
    if wanted in names:
        return wanted
    matches = [name for name in names if simplify(name) == simplify(wanted)]
    if len(matches) > 1:
        raise LuciolaError(f"{wanted!r} could be any of {matches}; spell it exactly.")
    if not matches:
        raise unknown(kind, wanted, names)
    return matches[0]


def _find_all(wanted: Iterable[str], names: list[str]) -> set[str]:
    return {_find(name, names) for name in wanted}


def _labelled_rows(table: pd.DataFrame, target: str, notes: list[str]) -> pd.DataFrame:
    if table.shape[1] < 2:
        raise LuciolaError("No column is left to classify by; it needs one beside the target.")
    for what, find in {
        "with no label": lambda rows: rows[target].isna(),
        "with a label and nothing else": lambda rows: rows.drop(columns=target).isna().all(axis=1),
        "that repeat the header": lambda rows: _repeats_header(rows, target),
    }.items():
        if (unusable := find(table)).any():
            lines = _listed(map(str, table.index[unusable]), 5)
            notes.append(f"left out {unusable.sum()} row(s) {what}: line {lines}")
            table = table[~unusable]
    if len(table) < FEWEST_ROWS:
        raise LuciolaError(
            f"It has {len(table)} rows with a label in {target!r}; a split needs at least "
            f"{FEWEST_ROWS}. Check --target, or add rows."
        )
    return table


def _repeats_header(rows: pd.DataFrame, target: str) -> pd.Series:
    # A column called 2 may well hold a 2, so only words count.
    words = [name for name in rows if not name.isdigit()]
    repeats = (rows[words] == words).all(axis=1)
    return repeats & (target in words and len(words) > 1)


def _check_classes(labels: pd.Series, notes: list[str]) -> None:
    sizes = labels.value_counts()
    name, count = labels.name, len(sizes)
    if count == 1:
        raise LuciolaError(
            f"The target {name!r} has one class only, {sizes.index[0]!r}; choose another --target."
        )
    values = pd.to_numeric(sizes.index.str.replace(",", "."), errors="coerce").to_series()
    fractional = count > 10 and (values % 1 != 0).any()
    sparse = count > len(labels) / 2 or (count > 20 and sizes.median() < 5)
    if values.notna().all() and (fractional or sparse):
        raise LuciolaError(
            f"The target {name!r} looks continuous: {count} distinct numbers in {len(labels)} "
            "rows. Bin it into classes, or choose another --target."
        )
    if count > len(labels) / 2:
        raise LuciolaError(
            f"The target {name!r} looks like an id or free text: {count} distinct values in "
            f"{len(labels)} rows. Choose another --target."
        )
    check_limit("classes", count, "Merge some, or choose another --target.", f"The target {name!r}")
    if lonely := [repr(label) for label in sizes.index[sizes == 1]]:
        notes.append(f"a class of one row always trains and is never tested: {_listed(lonely)}")


def _listed(items: Iterable[object], most: int = 12) -> str:
    texts = [str(item) for item in items]
    return ", ".join(texts[:most]) + ", ..." * (len(texts) > most) or "none"
