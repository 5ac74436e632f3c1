"""Reads a user's file into features and labels, and says how it did."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from luciola._util.arrays import Flags
from luciola.datasets.options import WARNING, ReadOptions, check_limit, find, is_number
from luciola.datasets.readers import columns, numbers
from luciola.datasets.readers.formats import read_sheet
from luciola.datasets.readers.sheet import Sheet
from luciola.errors import LuciolaError

FEWEST_ROWS = 8

Columns = dict[str, pd.Series]
"""Not a DataFrame, so that replacing a column frees the old one at once."""


@dataclass(frozen=True)
class Layout:
    """What it takes to read another file in the same way."""

    options: ReadOptions
    """With the target's name as the file spells it, and `no_header` as the file turned out."""
    names: list[str]
    styles: dict[str, numbers.Style]
    delimiter: str | None = None


@dataclass(frozen=True)
class Reading:
    """A user's file as features and labels, with how it was read."""

    data: pd.DataFrame
    target: pd.Series | None
    notes: list[str]
    """How the file was read, and what was left out. Some start with WARNING."""
    layout: Layout
    subjects: pd.Series | None = None
    """The column that tells whose each row is, such as a patient's number. It is no input."""
    lines: pd.Index | None = None
    """Each row's line in the file."""


@contextmanager
def errors_prefixed_with(file: str) -> Iterator[None]:
    """Put the file's name in front of any `LuciolaError` that the block raises."""
    try:
        yield
    except LuciolaError as error:
        raise LuciolaError(f"{file}: {error}") from None


def read_labelled_table(
    options: ReadOptions,
    cache: Path | None = None,
    copy: Path | None = None,
) -> Reading:
    """Read the file that `options` names into features and labels.

    `copy` is where the file lies, if the options give its address.
    """
    with errors_prefixed_with(options.file):
        sheet = read_sheet(replace(options, file=str(copy or options.file)), cache)
        names = sheet.labels
        target = options.target or sheet.target
        if target is not None:
            target = find(target, names, "target")
            if any(name.startswith(f"{target} (") and name not in sheet.names for name in names):
                raise LuciolaError(f"Several columns are named {target!r}; rename all but one.")
        elif options.needs_target:
            raise LuciolaError(
                f"Name the class column with --target. The columns: {listed(names)}."
            )
        return _read(sheet, replace(options, target=target, no_header=sheet.no_header))


def _read(sheet: Sheet, options: ReadOptions) -> Reading:
    """Take the labels from the sheet, and make each other column numeric, nominal or left out."""
    names = sheet.labels
    notes = sheet.notes
    target = options.target
    dropped, numeric, nominal = (
        {find(name, names) for name in wanted}
        for wanted in (options.drop, options.numeric, options.nominal)
    )
    left_out = {name: why for name, why in sheet.ignored.items() if name not in numeric | nominal}
    left_out |= dict.fromkeys(dropped, "as asked")
    table = Columns()
    declared = set()
    for name in names:
        column = sheet.columns.pop(0).rename(name)
        if name in left_out and name != target:
            notes.append(f"left out column {name!r}: {left_out[name]}")
        else:
            if columns.is_declared(column):
                declared.add(name)
                # Some files declare UCI's sign for a missing cell. That is a level too.
                if name != target and not (options.exact_text or column.hasnans):
                    column = column.mask(column == "?")
            table[name] = columns.tidy(column, for_labels(options) if name == target else options)

    def as_levels(name: str) -> pd.Series:
        text = columns.as_text(table.pop(name))
        is_exact = options.exact_text or name in declared
        return text if is_exact else columns.merge_spellings(text, notes)

    labels = None
    if target is not None:
        _keep_labelled_rows(table, target, notes)
        labels = as_levels(target).reset_index(drop=True)
        _check_classes(labels, target in declared | nominal, notes)

    lines = next(iter(table.values())).index
    subjects = None
    if options.groups is not None:
        subjects = columns.as_text(table.pop(find(options.groups, names))).reset_index(drop=True)
    chosen = numeric | nominal
    text = [n for n in table if table[n].dtype == "str" and n not in nominal - numeric]
    text = [name for name in text if name in numeric or name not in declared]
    left_out = {name: columns.dates_or_codes(table[name]) for name in text if name not in chosen}
    text = [n for n in text if n in numeric or not (left_out[n] or n in sheet.words)]
    insisted = dict.fromkeys(numeric, numbers.Style())
    styles = numbers.convert(table, text, insisted, options.decimal, sheet.delimiter, sheet.typed)
    if any(style.decimal == "," for style in styles.values()):
        notes.append("decimal commas")
    features = {}
    for name in list(table):
        is_numeric = table[name].dtype != "str" and name not in nominal - numeric
        column = columns.as_numbers(table[name], options) if is_numeric else table[name]
        why = left_out.get(name) or columns.not_a_feature(column, name in declared)
        if why == "empty" or (why and name not in chosen):
            notes.append(f"left out column {name!r}: {why}")
        elif not is_numeric:
            features[name] = as_levels(name).astype("category")
            cure = f"Leave it out with --drop {name!r}."
            check_limit("categories", features[name].nunique(), cure, f"Column {name!r}")
        else:
            features[name] = column
            if name == names[0] and name not in chosen and columns.may_be_id(column):
                notes.append(
                    f"{WARNING}column {name!r} is used as a measurement, but may be an id "
                    "(--drop leaves it out, and --numeric says that it is none)"
                )
    if not features:
        raise LuciolaError(f"No column is left to classify by ({'; '.join(notes)}).")
    data = pd.DataFrame(features, copy=False).reset_index(drop=True)
    layout = Layout(options, names, styles, sheet.delimiter)
    return Reading(data, labels, _summary(data, labels) + notes, layout, subjects, lines)


def for_labels(options: ReadOptions) -> ReadOptions:
    """The options for the class column, in which no number stands for a missing cell.

    A code such as 0 may mean "missing" among measurements, and still be a class.
    """
    return replace(options, missing=[word for word in options.missing if not is_number(word)])


def _summary(data: pd.DataFrame, labels: pd.Series | None) -> list[str]:
    """The first notes, which count rows, classes and columns. Too many cells are refused here."""
    nominal = data.select_dtypes("category")
    inputs = data.shape[1] - nominal.shape[1] + int(nominal.nunique(dropna=False).sum())
    check_limit("cells after encoding", len(data) * inputs, "Use fewer rows or columns.")
    rows = f"{len(data)} rows"
    if labels is not None:
        sizes = listed(f"{label} ({count})" for label, count in labels.value_counts().items())
        rows += f"; {labels.nunique()} classes in {labels.name!r}: {sizes}"
    return [
        rows,
        f"{data.shape[1] - nominal.shape[1]} numeric columns: {listed(data.columns.drop(nominal))}",
        f"{nominal.shape[1]} nominal columns: {listed(nominal)}",
        f"{data.isna().sum().sum()} missing cells",
    ]


def _keep_labelled_rows(table: Columns, target: str, notes: list[str]) -> None:
    """Drop, in place, the rows that have no label or no features, or that repeat the header."""
    if len(table) < 2:
        raise LuciolaError("No column is left to classify by; it needs one beside the target.")
    lines = table[target].index
    kept = np.ones(len(lines), dtype=bool)
    for what, unusable in {
        "with no label": table[target].isna().to_numpy(),
        "with a label and nothing else": np.all([table[n].isna() for n in table if n != target], 0),
        "that repeat the header": repeats_header(table),
    }.items():
        unusable = unusable & kept
        if unusable.any():
            notes.append(
                f"left out {unusable.sum()} row(s) {what}: line {listed(lines[unusable], 5)}"
            )
            kept &= ~unusable
    check_limit("rows", kept.sum(), "Use a random sample of them.")
    if kept.sum() < FEWEST_ROWS:
        raise LuciolaError(
            f"It has {kept.sum()} rows with a label in {target!r}; a split needs at least "
            f"{FEWEST_ROWS}. Check --target, or add rows."
        )
    if not kept.all():
        for name in table:
            table[name] = table[name][kept]


def repeats_header(table: Columns) -> Flags:
    """Mark the rows whose cells are the columns' names."""
    # A column called 2 may well hold a 2, so only words count.
    words = [(table[name] == name).to_numpy() for name in table if not name.isdigit()]
    return np.all(words, axis=0) if len(words) > 1 else np.zeros(1, dtype=bool)


def _check_classes(labels: pd.Series, is_declared: bool, notes: list[str]) -> None:
    """Refuse a target that has one class or too many, or that looks continuous or like an id."""
    sizes = labels.value_counts()
    name, count = labels.name, len(sizes)
    if count == 1:
        raise LuciolaError(
            f"The target {name!r} has one class only, {sizes.index[0]!r}; choose another --target."
        )
    values = pd.to_numeric(sizes.index.str.replace(",", "."), errors="coerce").to_series()
    fractional = count > 10 and (values % 1 != 0).any()
    sparse = count > len(labels) / 2 or (count > 20 and sizes.median() < 5)
    if values.notna().all() and (fractional or sparse) and not is_declared:
        raise LuciolaError(
            f"The target {name!r} looks continuous: {count} distinct numbers in {len(labels)} "
            f"rows. Bin it into classes, choose another --target, or pass --nominal {name!r}."
        )
    if count > len(labels) * (0.75 if is_declared else 0.5):
        raise LuciolaError(
            f"The target {name!r} looks like an id or free text: {count} distinct values in "
            f"{len(labels)} rows. Choose another --target."
        )
    check_limit("classes", count, "Merge some, or choose another --target.", f"The target {name!r}")
    if lonely := [repr(label) for label in sizes.index[sizes == 1]]:
        notes.append(f"a class of one row always trains and is never tested: {listed(lonely)}")


def listed(items: Iterable[object], most: int = 12) -> str:
    """The first `most` items joined by commas, or "none"."""
    texts = [str(item) for item in items]
    if len(texts) > most:
        return ", ".join(texts[:most]) + ", ..."
    return ", ".join(texts) or "none"
