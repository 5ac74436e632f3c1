"""Tells a header from a first row of data, by comparing each cell with its whole column."""

import math
import re
from collections import Counter
from enum import Enum, auto

import numpy as np
import pandas as pd

from luciola.datasets.options import ReadOptions
from luciola.datasets.readers import cells, numbers

_NUMBER = "[-+\u2212]?(?:[0-9][0-9.,']*|[.,][0-9]+)(?:e[-+]?[0-9]+)?"
_FIRST_LOOK = 1_000
_SELDOM = 0.1


class _Cell(Enum):
    """How a cell of the first row compares with the rest of its column."""

    LIKE_NUMBER = auto()
    UNLIKE_NUMBER = auto()
    LIKE_WORD = auto()
    """It recurs in its column, or has the form of the codes there."""
    NEW_WORD = auto()
    """It stands above numbers, or above a few words that recur while it does not."""
    NO_EVIDENCE = auto()


def is_header(row: list[str], below: pd.DataFrame, options: ReadOptions) -> bool | None:
    """Whether `row` names the columns of the rows `below` it; None if the evidence is divided."""
    row = [cell.strip().casefold() for cell in row]
    below = _without_copies(row, below)
    found: Counter[_Cell] = Counter()
    for cell, (_, column) in zip(row, below.items(), strict=False):
        if cell not in (*numbers.BLANKS, *map(str.casefold, options.missing)):
            found[_compare(cell, column, options)] += 1
    new_words, like_words = found[_Cell.NEW_WORD], found[_Cell.LIKE_WORD]
    like, unlike = found[_Cell.LIKE_NUMBER], found[_Cell.UNLIKE_NUMBER]
    values = _values(row)

    if _is_series(values, below) or (not like and _rises_or_falls(values)):  # as years do
        if like_words > new_words:
            return False
        if new_words or unlike or len(values) >= 8:
            return True
        target = options.target or ""
        return False if len(values) < 3 or (target.isdigit() and target not in row) else None
    for_row = like + like_words
    if new_words >= 3 * for_row and (new_words or not unlike):
        return True
    if new_words:
        return False if like_words and for_row >= 2 * new_words else None
    return False if for_row or len(set(values)) < len(values) else None


def _without_copies(row: list[str], below: pd.DataFrame) -> pd.DataFrame:
    """Drop a few copies of the row, which may be a repeated header. Many are sorted data."""
    copies = below.index
    for cell, (_, column) in zip(row, below.items(), strict=False):
        if not copies.empty:
            copies = copies[cells.as_text(column.loc[copies]).str.strip().str.lower() == cell]
    is_header_repeated = 0 < len(copies) <= len(below) / 10 and not _values(row)
    return below.drop(copies) if is_header_repeated else below


def _compare(cell: str, column: pd.Series, options: ReadOptions) -> _Cell:
    """Compare a cell with its column. Most are settled by the first rows, which saves time."""
    found = _compare_with(cell, column[:_FIRST_LOOK], options)
    is_settled = found in (_Cell.LIKE_NUMBER, _Cell.LIKE_WORD) or len(column) <= _FIRST_LOOK
    if is_settled or (found == _Cell.NEW_WORD and _values([cells.cell_text(column.iloc[0])])):
        return found
    return _compare_with(cell, column, options)


def _compare_with(cell: str, column: pd.Series, options: ReadOptions) -> _Cell:
    text = cells.tidy(column, options).dropna().str.lower()
    text = text[~text.isin(numbers.BLANKS)]
    if text.empty:
        return _Cell.NO_EVIDENCE
    if own := _values([cell]):
        others = pd.to_numeric(text.str.replace(",", "."), errors="coerce").dropna()
        if len(others) > len(text) / 2:
            return _Cell.LIKE_NUMBER if _is_like(own[0], others) else _Cell.UNLIKE_NUMBER
    if (text == cell).any():
        return _Cell.LIKE_WORD
    # With 0 in place of each number, s12 has the form of s7, and "9 mg" that of "10 mg".
    forms = text.str.replace(_NUMBER, "0", regex=True)
    form = re.sub(_NUMBER, "0", cell)
    if (forms == form).any():
        return _Cell.LIKE_WORD if _share_seen_once(text) > _SELDOM else _Cell.NO_EVIDENCE
    return _Cell.NEW_WORD if _share_seen_once(forms) <= 2 * _SELDOM else _Cell.NO_EVIDENCE


def _share_seen_once(text: pd.Series) -> float:
    """The share of cells that occur once, which estimates the chance that another cell is new."""
    return float((text.value_counts() == 1).sum() / len(text))


def _is_like(number: float, others: pd.Series) -> bool:
    """Whether the number is near the others' range, and is not the only whole one."""
    if number.is_integer() and not (others % 1 == 0).any():
        return False
    low, high = others.min(), others.max()
    return bool(2 * low - high <= number <= 2 * high - low)


def _is_series(values: list[float], below: pd.DataFrame) -> bool:
    """Whether the numbers run in order, as those of the rows below seldom do."""
    if not _runs_in_order(values):
        return False
    rows = below[:100].to_numpy().tolist()
    in_order = sum(_runs_in_order(_values(list(map(cells.cell_text, row)))) for row in rows)
    return in_order <= len(rows) / 20


def _runs_in_order(values: list[float]) -> bool:
    """Whether they count, take equal steps, or rise or fall for longer than chance would give."""
    if values in ([0, 1], [1, 2]):
        return True
    # The class column's own number may stand at either end, as when pandas joins two tables.
    parts = [values, values[1:], values[:-1]] if len(values) > 4 else [values]
    return any(
        _rises_or_falls(part) and (len(part) >= 7 or np.allclose(np.diff(part, 2), 0))
        for part in parts
    )


def _rises_or_falls(values: list[float]) -> bool:
    steps = np.diff(values)
    return len(values) >= 3 and bool((steps > 0).all() or (steps < 0).all())


def _values(row: list[str]) -> list[float]:
    """The row's finite numbers, which may have a decimal point or comma."""
    values = []
    for cell in row:
        try:
            values.append(float(cell.replace(",", ".").replace("_", " ")))
        except ValueError:
            continue
    return list(filter(math.isfinite, values))
