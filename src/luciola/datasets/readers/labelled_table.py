"""Reads a user's file into features and labels, and says how it did."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from luciola.datasets.options import ReadOptions, check_limit, find, listed
from luciola.datasets.readers import cells, classes, identifiers, other_rows
from luciola.datasets.readers.features import choose_features
from luciola.datasets.readers.formats import read_sheet
from luciola.datasets.readers.numbers import NumberColumn, Style, read_numbers
from luciola.datasets.readers.sheet import Columns, Sheet
from luciola.datasets.readers.totals import find_totals
from luciola.errors import LuciolaError

FEWEST_ROWS = 8


@dataclass(frozen=True)
class Layout:
    """What it takes to read another file in the same way."""

    options: ReadOptions
    """With the columns' names as the file spells them, and `no_header` as the file turned out."""
    names: list[str]
    styles: dict[str, Style]
    delimiter: str | None = None
    headings: Sequence[str] = ()
    """The names as they are written, which may repeat."""
    hides_percentages: bool = False


@dataclass(frozen=True)
class Reading:
    """A user's file as features and labels, with how it was read."""

    data: pd.DataFrame
    target: pd.Series | None
    """A label is missing only if the options need no target, as for clustering."""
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
    options: ReadOptions, cache: Path | None = None, copy: Path | None = None
) -> Reading:
    """Read the file that `options` names into features and labels.

    `copy` is where the file lies, if the options give its address.
    """
    with errors_prefixed_with(options.file):
        sheet = read_sheet(replace(options, file=str(copy or options.file)), cache)
        return interpret(sheet, options)


def interpret(sheet: Sheet, options: ReadOptions) -> Reading:
    """Take the labels from the sheet, and make each other column numeric, nominal or left out."""
    options = _with_exact_names(options, sheet)
    target, notes = options.target, sheet.notes
    table = {name: sheet.columns.pop(0).rename(name) for name in sheet.labels}
    if len(table) < 2 and target is not None:
        raise LuciolaError("No column is left to classify by; it needs one beside the target.")
    declared = {name for name, column in table.items() if cells.is_declared(column)}
    chosen = {*options.numeric, *options.nominal}
    left_out = {name: why for name, why in sheet.ignored.items() if name not in chosen}
    left_out |= dict.fromkeys(options.drop, "as asked")

    words = {*sheet.words, *declared, *options.nominal}.difference(options.numeric)
    unread = {*words, *left_out, target, options.groups}
    numeric = _numeric_columns({n: c for n, c in table.items() if n not in unread}, options, sheet)
    labels = None if target is None else classes.read_labels(table[target], options)
    lines = _data_lines(table, numeric, labels, options, notes)
    if labels is not None:
        labels = labels.loc[lines]
        if not (options.exact_text or target in declared):
            labels = cells.merge_spellings(labels, options, notes)
        classes.check_classes(labels, target in declared | set(options.nominal))
        if lonely := [repr(label) for label, size in labels.value_counts().items() if size == 1]:
            notes.append(f"a class of one row always trains and is never tested: {listed(lonely)}")
        del table[str(target)]

    styles = {name: column.style for name, column in numeric.items()}
    if any(style.decimal == "," for style in styles.values()):
        notes.append("decimal commas")
    for name in table:
        if name in numeric:
            table[name] = numeric.pop(name).on_lines(lines, options, name not in options.numeric)
        else:
            table[name] = _as_text(table[name], options).loc[lines]
    features, subjects = choose_features(table, labels, declared, left_out, options, notes)

    data = pd.DataFrame(features, copy=False).reset_index(drop=True)
    labels, subjects = (c if c is None else c.reset_index(drop=True) for c in (labels, subjects))
    layout = Layout(
        options, sheet.labels, styles, sheet.delimiter, sheet.names, sheet.hides_percentages
    )
    return Reading(data, labels, _summary(data, labels) + notes, layout, subjects, lines)


def _with_exact_names(options: ReadOptions, sheet: Sheet) -> ReadOptions:
    """Return the options with each column that they name spelled as the sheet has it."""
    names = sheet.labels
    target = options.target or sheet.target
    if target is not None:
        if sheet.no_header and not target.isdecimal() and not sheet.ignored:
            raise LuciolaError(
                f"It has no header, so no column is called {target!r}. Give the class column's "
                f"number, from 1 to {len(names)}, as --target; or pass --header if it has one."
            )
        is_by_name = not target.isdecimal() or target in names
        target = find(target, names, "target")
        namesakes = [n for n in names if n.startswith(f"{target} (") and n not in sheet.names]
        if namesakes and is_by_name:
            raise LuciolaError(
                f"Several columns are named {target!r}; rename all but one, or give the class "
                "column's number."
            )
    elif options.needs_target:
        raise LuciolaError(f"Name the class column with --target. The columns: {listed(names)}.")
    groups = options.groups and find(options.groups, names)
    if groups and groups == target:
        raise LuciolaError(f"--groups and --target both name {target!r}; they must differ.")
    drop, numeric, nominal = (
        [find(name, names) for name in wanted]
        for wanted in (options.drop, options.numeric, options.nominal)
    )
    header = {"header": False, "no_header": sheet.no_header}
    lists = {"drop": drop, "numeric": numeric, "nominal": nominal}
    return replace(options, target=target, groups=groups, **header, **lists)  # type: ignore[arg-type]


def _numeric_columns(table: Columns, options: ReadOptions, sheet: Sheet) -> dict[str, NumberColumn]:
    """Return the columns that hold numbers. Dates and codes may look so in part, and are text."""
    insisted = dict.fromkeys(options.numeric, Style())
    numeric = read_numbers(table, insisted, options, sheet.delimiter)
    return {
        name: column
        for name, column in numeric.items()
        if name in insisted or not identifiers.is_mixed_codes(column.values, column.strays)
    }


def _as_text(column: pd.Series, options: ReadOptions) -> pd.Series:
    """Return a column that is not read as numbers as text, with its missing cells blank."""
    # Some files declare UCI's sign for a missing cell. That is a level too.
    if cells.is_declared(column) and not (options.exact_text or column.hasnans):
        column = column.mask(column == "?")
    return cells.tidy(column, options)


def _data_lines(
    table: Columns,
    numeric: dict[str, NumberColumn],
    labels: pd.Series | None,
    options: ReadOptions,
    notes: list[str],
) -> pd.Index:
    """Return the lines that hold rows of data, and note the others."""
    lines = next(iter(table.values())).index
    if lines.empty:
        raise _too_few_rows(0, options)

    def leave_out(others: pd.Index, what: str) -> None:
        nonlocal lines
        others = lines.intersection(others) if len(others) else others
        if len(others):
            notes.append(f"left out {len(others)} row(s) {what}: line {listed(others, 5)}")
            lines = lines.drop(others)

    leave_out(other_rows.repeated_headers(table), "that repeat the header")
    leave_out(other_rows.footer(table).union(other_rows.remarks(table, numeric)), "of remarks")
    totals = find_totals(table, numeric, options.target, options.keep)
    leave_out(totals, "of totals or averages (--keep with a row's name keeps it)")

    blank = lines
    for name, column in table.items():
        if name != options.target and len(blank):
            values = numeric[name].values if name in numeric else _as_text(column, options)
            is_stray = blank.isin(numeric[name].strays.index) if name in numeric else False
            blank = blank[values.loc[blank].isna() & ~is_stray]
    if labels is not None:
        column, labels = table[str(options.target)].loc[lines], labels.loc[lines]
        written = (table[name] for name in numeric)
        classes.require_no_doubtful_class(column, labels, written, options)
        words = classes.missing_labels(column, labels).unique()
        no_label = (
            f"with no label, or {listed(map(repr, words))}" if len(words) else "with no label"
        )
        if options.needs_target:
            leave_out(lines[labels.isna()], no_label)
        elif labels.hasnans:
            notes.append(f"kept {labels.isna().sum()} row(s) {no_label}")
    leave_out(blank, "with nothing to classify by")
    check_limit("rows", len(lines), "Use a random sample of them.")
    labelled = len(lines) if labels is None else labels.loc[lines].count()
    if labelled < (1 if labels is None else FEWEST_ROWS):
        raise _too_few_rows(labelled, options)
    return lines


def _too_few_rows(count: int, options: ReadOptions) -> LuciolaError:
    if options.target is None:
        return LuciolaError("It has no rows of data.")
    return LuciolaError(
        f"It has {count} rows with a label in {options.target!r}; a split needs at least "
        f"{FEWEST_ROWS}. Check --target, or add rows."
    )


def _summary(data: pd.DataFrame, labels: pd.Series | None) -> list[str]:
    """The first notes, which count rows, classes and columns. Too many cells are refused here."""
    nominal = [name for name, column in data.items() if cells.is_declared(column)]
    numeric = data.columns.drop(nominal)
    inputs = len(numeric) + sum(data[name].nunique(dropna=False) for name in nominal)
    check_limit("cells after encoding", len(data) * inputs, "Use fewer rows or columns.")
    rows = f"{len(data)} rows"
    if labels is not None:
        sizes = listed(f"{label} ({count})" for label, count in labels.value_counts().items())
        rows += f"; {labels.nunique()} classes in {labels.name!r}: {sizes}"
    return [
        rows,
        f"{len(numeric)} numeric columns: {listed(numeric)}",
        f"{len(nominal)} nominal columns: {listed(nominal)}",
        f"{sum(column.isna().sum() for _, column in data.items())} missing cells",
    ]
