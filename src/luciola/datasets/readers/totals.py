"""Finds the rows that sum up other rows. Their numbers show it, so they need no particular name."""

import re
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from luciola._util.arrays import Flags, Floats
from luciola.datasets.readers import cells
from luciola.datasets.readers.numbers import NumberColumn
from luciola.datasets.readers.sheet import Columns

_MOST_COLUMNS = 12
_MOST_LAST_ROWS = 8
_BY_CHANCE = 1e-3
"""A row is no total if an ordinary row would fit as well with this probability."""
_TOTAL = re.compile(r"(?:grand |sub-?)?(?:totals?|sum|mean|average)\W*", re.IGNORECASE)


def find_totals(
    table: Columns, numeric: Mapping[str, NumberColumn], target: str | None, keep: Collection[str]
) -> pd.Index:
    """Return the lines of totals and subtotals, and of last rows such as a mean and a deviation.

    A row of an ordinary class is none, and nor is one that holds a word of `keep`.
    """
    lines = next(iter(table.values())).index
    if len(lines) < 5:
        return lines[:0]
    columns = [column.values for name, column in numeric.items() if name != target]
    found = lines[:0]
    if columns:
        values = np.column_stack(columns[:_MOST_COLUMNS])
        found = lines[_total_positions(np.where(np.abs(values) < 1e100, values, np.nan))]
    if target is not None and len(found):
        labels = cells.as_text(table[target])
        is_ordinary = labels.loc[found].isin(labels.drop(found))
        found = found[~is_ordinary | cells.is_blank(labels.loc[found])]
    for column in table.values():  # a last row that alone has such a name, whatever its numbers
        last = cells.cell_text(column.iloc[-1]).strip()
        if _TOTAL.fullmatch(last) and (cells.as_text(column) == last).sum() <= 1:
            found = found.union(lines[-1:])
    for column in table.values() if keep else ():
        found = found[~cells.as_text(column.loc[found]).str.strip().isin(keep)]
    return found


def _total_positions(rows: Floats) -> list[int]:
    subtotals = _subtotals(rows)
    positions = np.delete(np.arange(len(rows)), subtotals)
    rows = rows[positions]
    found = [*subtotals, *positions[len(rows) - _count_last_statistics(rows) :]]
    if _chance(rows[0], np.nansum(rows[1:], axis=0), rows[1:]) < _BY_CHANCE:
        found.append(positions[0])
    return sorted(set(found))


def _subtotals(rows: Floats) -> list[int]:
    """Return the positions of the rows that hold the sums since the last such row."""
    # One column suggests the rows, so that a large table costs little.
    suggesting = np.nan_to_num(rows[:, np.isnan(rows[-_MOST_LAST_ROWS:]).sum(axis=0).argmin()])
    found: list[int] = []
    start = 0
    while start < len(rows):
        values = suggesting[start:]
        is_near = np.isclose(values, values.cumsum() - values, rtol=0.01) & (values != 0)
        for end in start + 4 + np.flatnonzero(is_near[4:])[:10]:
            sums = np.nansum(rows[start:end], axis=0)
            if _chance(rows[end], sums, np.delete(rows, end, axis=0)) < _BY_CHANCE / 2:
                found.append(end)
                start = end + 1
                break
        else:
            break
    return found


def _count_last_statistics(rows: Floats) -> int:
    """Count the last rows, if each is a statistic of the rest, and one is their sum or mean."""
    most = min(_MOST_LAST_ROWS, len(rows) // 3)
    sums = np.nansum(rows[: len(rows) - most], axis=0)
    counts = (~np.isnan(rows[: len(rows) - most])).sum(axis=0)
    for count in range(most, 0, -1):
        last, rest = rows[-count:], rows[:-count]
        central = [sums, sums / np.maximum(counts, 1)]
        if any(_chance(row, values, rest) < 1 for row in last for values in central):
            frame = pd.DataFrame(rest)
            others = frame.agg(["median", "min", "max", "count", "std"]).to_numpy()
            statistics = [*central, *others, frame.std(ddof=0).to_numpy()]
            chances = [min(_chance(row, values, rest) for values in statistics) for row in last]
            if max(chances) < 0.02 and np.prod(chances) < _BY_CHANCE:
                return count
        sums, counts = sums + np.nan_to_num(last[0]), counts + ~np.isnan(last[0])
    return 0


def _chance(row: Floats, values: Floats, others: Floats) -> float:
    """Estimate how often a row like the `others` would agree with `values` as this one does.

    It is 1 unless most of the row's numbers are those values, rounded.
    """
    agrees = _is_rounded(row, values)
    if not agrees.any() or agrees.sum() < 2 / 3 * (~np.isnan(row)).sum():
        return 1.0
    row, others = row[agrees], others[:, agrees]
    if len(others) > 10 and (np.abs(row) > 5 * np.abs(np.nan_to_num(others)).max(axis=0)).all():
        return 0.0
    return float(np.prod((_is_rounded(row, others).sum(axis=0) + 1) / (len(others) + 1)))


def _is_rounded(shown: Floats, exact: Floats) -> Flags:
    """Whether each shown number is the exact one, rounded to as many places as it has."""
    places = np.sum([np.round(shown, digits) != shown for digits in range(10)], axis=0)
    return np.abs(shown - exact) <= 0.5 * 10.0**-places + 1e-9 * np.abs(exact)
