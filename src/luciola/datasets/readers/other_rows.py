"""Finds the rows that are no data: a repeated header, a footer, and remarks."""

import re
from collections import Counter
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from luciola.datasets.readers import cells
from luciola.datasets.readers.numbers import NumberColumn
from luciola.datasets.readers.sheet import Columns

_LAST_ROWS = 8


def repeated_headers(table: Columns) -> pd.Index:
    """Return the lines whose cells are the columns' names."""
    # A column called 2 may well hold a 2, so only words count.
    names = [name for name in table if not re.fullmatch(r"(unnamed )?\d+|.* \(\d+\)", name)]
    lines = next(iter(table.values())).index
    if len(names) < 2 or any(cells.holds_numbers(table[name]) for name in names):
        return lines[:0]
    for name in names:
        if not lines.empty:
            lines = lines[cells.as_text(table[name].loc[lines]).str.strip() == name]
    return lines


def footer(table: Columns, levels: Collection[str] = ()) -> pd.Index:
    """Return the last lines that hold words in their first cell alone, as a note does.

    One of `levels`, or a word that recurs in that column, is a value and no note.
    """
    first, *others = table.values()
    last = first.index[-_LAST_ROWS:]
    if not others or cells.holds_numbers(first):
        return last[:0]
    is_alone = np.ones(len(last), dtype=bool)
    for column in others:
        if is_alone[-1]:
            is_alone &= cells.is_blank(column[-_LAST_ROWS:])
    lines = last[np.logical_and.accumulate(is_alone[::-1])[::-1]]
    if lines.empty:
        return lines
    text = cells.respell(cells.as_text(first), cells.spelling)
    values = {*map(cells.spelling, levels), *cells.MISSING, *text.drop(lines)}
    words = text.loc[lines].dropna()
    return words.index[~words.isin(values) & ~words.str.match(r"\W*\d")]


def remarks(table: Columns, numeric: Mapping[str, NumberColumn]) -> pd.Index:
    """Return the first and last lines that have words for numbers, as a row of units has.

    A line that has a number, or a class or category that recurs, is a row.
    """
    strays = Counter(line for column in numeric.values() for line in column.strays.index)
    lines = next(iter(table.values())).index
    ends = {*lines[:2], *lines[-_LAST_ROWS:]}
    lines = pd.Index([line for line in sorted(ends) if strays[line] > 1], dtype=int)
    for name, column in table.items():
        if lines.empty:
            break
        if name in numeric:
            has_digits = numeric[name].strays.reindex(lines).str.match(r"\W*\d", na=False)
            lines = lines[numeric[name].values.loc[lines].isna() & ~has_digits]
        else:
            text = cells.as_text(column).str.strip().fillna("")
            lines = lines[(text.loc[lines] == "") | ~text.loc[lines].isin(text.drop(lines))]
    return lines
