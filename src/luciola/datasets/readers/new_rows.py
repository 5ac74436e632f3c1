"""Reads new rows as a training file was read: its columns, its numbers' style and its levels."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from luciola.datasets.options import WARNING, ReadOptions, check_limit, find, listed, simplify
from luciola.datasets.readers import cells, other_rows
from luciola.datasets.readers.classes import read_labels
from luciola.datasets.readers.formats import read_sheet
from luciola.datasets.readers.labelled_table import Layout, Reading, errors_prefixed_with
from luciola.datasets.readers.missing_codes import require_no_code
from luciola.datasets.readers.numbers import NumberColumn, Style, is_nearer, read_numbers
from luciola.datasets.readers.sheet import Columns, Sheet
from luciola.datasets.readers.totals import find_totals
from luciola.errors import LuciolaError


@dataclass(frozen=True)
class NewRows:
    """A file of rows to label, as written and as read. Each frame is indexed by line."""

    cells: pd.DataFrame
    """As the file has them, with its empty rows and remarks."""
    data: pd.DataFrame
    """The rows of data, in the training file's columns."""
    target: pd.Series | None
    notes: list[str]
    numeric_positions: list[int]
    """Which of the columns of `cells` were read as numbers."""


def read_new_rows(training: Reading, file: str, **overrides: Any) -> NewRows:
    """Read `file` as the training file was read.

    `overrides` holds the reading options in which this file differs from the training file.
    """
    # The training file's decimal mark comes with its columns' styles.
    inherited = replace(training.layout.options, file=file, sheet=None, decimal=None)
    if overrides.get("header"):
        inherited = replace(inherited, no_header=False)
    options = replace(inherited, **overrides)
    with errors_prefixed_with(file):
        return _read(read_sheet(options, known=training.layout.names), options, training)


def _read(sheet: Sheet, options: ReadOptions, training: Reading) -> NewRows:
    """Find the training file's columns in the sheet, and give each the type that it had there."""
    notes, target = sheet.notes, training.layout.options.target
    lines = sheet.columns[0].index
    check_limit("rows", len(lines), "Label them in parts.")
    positions = _positions(sheet, training)
    zeros = pd.Series(0.0, lines)
    table = {name: zeros.rename(name) for name in training.data}
    table |= {name: sheet.columns[position].rename(name) for name, position in positions.items()}
    levels = {
        name: list(column.cat.categories)
        for name, column in training.data.select_dtypes("category").items()
    }
    if training.target is not None and target in table:
        levels[str(target)] = list(training.target.dropna().unique())
    numeric = _numbers(
        {n: c for n, c in table.items() if n not in levels}, options, sheet, training
    )

    written = dict(zip(sheet.labels, sheet.columns, strict=True))
    others = lines
    if len(lines):
        others = other_rows.footer(written, [level for known in levels.values() for level in known])
        others = others.union(other_rows.repeated_headers(written))
        others = others.union(other_rows.remarks(table, numeric))
        named = sheet.labels[positions[str(target)]] if target in positions else None
        others = others.union(find_totals(written, numeric, named, options.keep))
    lines = lines.drop(others)
    if lines.empty:
        raise LuciolaError("It has no rows under its header; add the rows to label.")
    skipped = sorted([*others, *sheet.empty_lines])
    if skipped:
        notes.append(f"{len(skipped)} row(s) hold no data: line {listed(skipped, 5)}")

    for name, column in table.items():
        if name in numeric:
            values = numeric[name].on_lines(lines, options, may_be_nominal=False)
            table[name] = _in_training_units(values, numeric[name].style, training, options)
            require_no_code(table[name], options, training.data[name])
        else:
            read = read_labels if name == target else cells.tidy
            text = read(column.loc[lines], options, levels[name])
            table[name] = _match_levels(text, levels[name], options, notes)
    labels = table.pop(str(target)).astype("str") if target in table else None
    data = pd.DataFrame(table, copy=False)
    blank = data.isna().all(axis=1)
    if blank.any():
        shown = listed(data.index[blank], 5)
        notes.append(f"{WARNING}{blank.sum()} row(s) have nothing to classify by: line {shown}")
    summary = f"{len(data)} rows; {data.isna().sum().sum()} missing cells"
    return NewRows(
        sheet.as_written(),
        data,
        labels,
        [summary, *notes],
        [positions[name] for name in numeric if name in positions],
    )


def _positions(sheet: Sheet, training: Reading) -> dict[str, int]:
    """Return where the sheet has each of the training file's inputs, and any target."""
    layout = training.layout
    target = layout.options.target
    names = sheet.labels
    if sheet.no_header:
        without_target = [name for name in layout.names if name != target]
        if len(names) not in (len(layout.names), len(without_target)):
            raise LuciolaError(
                f"It has {len(names)} columns and no header. It needs the training file's "
                f"{len(layout.names)}, or those without the target."
            )
        names = without_target if len(names) == len(without_target) else layout.names
    else:
        names = _with_training_labels(sheet, layout)
    present = set(map(simplify, names))
    absent = [repr(name) for name in training.data if simplify(name) not in present]
    if absent and not (sheet.is_sparse and layout.names[0] == sheet.target):
        cure = "Add each, if only with empty cells, or leave it out with --drop."
        if len(absent) == training.data.shape[1]:
            cure = "If it has no header, add the training file's."
        if len(names) == 1:
            cure += " Or name its separator with --delimiter."
        raise LuciolaError(
            f"It lacks {listed(absent)}, which the training file has. {cure} Its columns: "
            f"{listed(names)}."
        )
    wanted = [*training.data, *([target] if training.target is not None and target else [])]
    return {name: names.index(find(name, names)) for name in wanted if simplify(name) in present}


def _with_training_labels(sheet: Sheet, layout: Layout) -> list[str]:
    """Return the sheet's labels, but with a name's second column labelled as in training."""
    labels = sheet.labels
    for heading, count in Counter(map(simplify, layout.headings)).items():
        if heading and count > 1:
            theirs = [n for n, name in enumerate(layout.headings) if simplify(name) == heading]
            ours = [n for n, name in enumerate(sheet.names) if simplify(name) == heading]
            for their, our in zip(theirs, ours, strict=False):
                labels[our] = layout.names[their]
    return labels


def _numbers(
    table: Columns, options: ReadOptions, sheet: Sheet, training: Reading
) -> dict[str, NumberColumn]:
    """Read the columns that held numbers in the training file, in the style that they had there."""
    layout = training.layout
    styles = {name: layout.styles.get(name, Style(unit="")) for name in table}
    for name, style in styles.items():
        if sheet.delimiter != layout.delimiter:  # a file saved another way may have another mark
            styles[name] = style = replace(style, decimal=None)
        if not style.unit and _are_fractions(training.data[name]):
            styles[name] = replace(style, unit="%")
    return read_numbers(table, styles, options, sheet.delimiter)


def _in_training_units(
    values: pd.Series, style: Style, training: Reading, options: ReadOptions
) -> pd.Series:
    """Return percentages as the training file counts them, as 40 or as 0.4. Ask if in doubt."""
    name = str(values.name)
    known = training.data[name]
    known_unit = training.layout.styles.get(name, Style()).unit
    if style.unit == "%":
        is_share = _are_fractions(known) or is_nearer(values / 100, values, known)
        return values / 100 if known_unit != "%" and is_share else values
    if name in options.numeric:
        return values
    if known_unit == "%" and _are_fractions(values) and values.any() and known.median() > 2:
        doubt = "has % signs in the training file, and here only plain numbers up to 1"
    elif training.layout.hides_percentages and _are_fractions(known) and values.median() > 2:
        doubt = "is at most 1 in the training workbook, which may show 0.4 as 40%, and larger here"
    else:
        return values
    raise LuciolaError(
        f"Column {name!r} {doubt}. If they are percentages on another scale, write them as 40% or "
        f"format them so in an xlsx file; if they are right as they stand, pass --numeric {name!r}."
    )


def _are_fractions(values: pd.Series) -> bool:
    return bool(values.abs().max() <= 1)


def _match_levels(
    text: pd.Series, levels: list[str], options: ReadOptions, notes: list[str]
) -> pd.Series:
    """Spell each value as the training file does, if only one of its levels can be meant."""
    by_spelling = pd.Series(levels, map(cells.spelling, levels))
    unambiguous = by_spelling[~by_spelling.index.duplicated(keep=False)]
    spelled = {}
    for value in text.dropna().unique():
        if value in levels or options.exact_text:
            spelled[value] = value
        else:
            spelled[value] = unambiguous.get(cells.spelling(value), value)
    if unseen := sorted(set(spelled.values()) - set(levels)):
        notes.append(
            f"{WARNING}the training file has no {listed(map(repr, unseen), 5)} in {text.name!r}"
        )
    return text.map(spelled).astype(pd.CategoricalDtype([*levels, *unseen]))
