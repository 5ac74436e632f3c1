"""Finds the rows that sum up other rows. Their numbers show it, so they need no particular name."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from luciola._util.arrays import Flags, Floats, Ints
from luciola.datasets.readers import cells
from luciola.datasets.readers.numbers import NumberColumn
from luciola.datasets.readers.sheet import Columns

_MOST_COLUMNS = 12
_MOST_LAST_ROWS = 8
_BY_CHANCE = 1e-3
"""A row is no total if an ordinary row would fit as well with this probability."""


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
    if not columns:
        return lines[:0]
    rows = np.column_stack(columns[:_MOST_COLUMNS])
    rows[np.abs(rows) > 1e100] = np.nan
    found = lines[_total_positions(rows)]
    if target is not None:
        labels = cells.as_text(table[target]).str.strip()
        if len(found):
            is_ordinary = labels.loc[found].isin(labels.drop(found))
            found = found[~is_ordinary | cells.is_blank(labels.loc[found])]
        found = found.union(lines[_group_means(rows, labels)])
    for column in table.values() if keep else ():
        found = found[~cells.as_text(column.loc[found]).str.strip().isin(keep)]
    return found


def _total_positions(rows: Floats) -> list[int]:
    subtotals = _subtotals(rows)
    positions = np.delete(np.arange(len(rows)), subtotals)
    positions = positions[~np.isnan(rows[positions]).all(axis=1)]
    if len(positions) < 4:
        return subtotals
    rows = rows[positions]
    found = [*subtotals, *positions[len(rows) - _count_last_statistics(rows) :]]
    if _chance(rows[0], np.nansum(rows[1:], axis=0), rows[1:]) < _BY_CHANCE:
        found.append(positions[0])
    return sorted({*found, *positions[_stale_totals(rows)]})


def _stale_totals(rows: Floats) -> Ints:
    """Return the positions of last rows that are near the sums, and far above any other row."""
    start = max(len(rows) - _MOST_LAST_ROWS, len(rows) // 2)
    last, rest = rows[start:], np.nan_to_num(rows[:start])
    is_huge = np.abs(last) > 5 * np.abs(rest).max(axis=0)
    is_near = np.isclose(last, rest.mean(axis=0) * len(rows), rtol=0.3)
    filled = (~np.isnan(last)).sum(axis=1)
    return start + np.flatnonzero((is_huge & is_near).sum(axis=1) >= np.maximum(1, 2 / 3 * filled))


def _group_means(rows: Floats, labels: pd.Series) -> list[int]:
    """Return the positions of a class each of whose rows is the mean of those since the last."""
    sizes = labels.value_counts()
    for label in sizes.index[(sizes > 1) & (sizes <= len(rows) / 4)][-3:]:
        ends = np.flatnonzero(labels == label)
        starts = [0, *(ends[:-1] + 1)]
        if (ends - starts).min() < 2:
            continue
        chances = []
        for start, end in zip(starts, ends, strict=True):
            group = pd.DataFrame(rows[start:end])
            # What a group's rows all share, such as a subject's age, any row of it would have too.
            telling = np.where(group.nunique() > 1, rows[end], np.nan)
            chances.append(_chance(telling, group.mean().to_numpy(), rows))
            if chances[-1] >= 0.5:
                break
        if max(chances) < 0.5 and np.prod(chances) < _BY_CHANCE / 100:
            return ends.tolist()
    return []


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
    """Count the last rows, if each is a statistic of the rest, as a sum, mean or range shows."""
    most = min(_MOST_LAST_ROWS, len(rows) // 3)
    sums = np.nansum(rows[: len(rows) - most], axis=0)
    counts = (~np.isnan(rows[: len(rows) - most])).sum(axis=0)
    extremes = [extreme.reduce(rows) for extreme in (np.fmin, np.fmax)]
    for count in range(most, 0, -1):
        last, rest = rows[-count:], rows[:-count]
        central = [sums, sums / np.maximum(counts, 1)]
        has_range = all((last == values).all(axis=1).any() for values in extremes)
        if has_range or any(_chance(row, values, rest) < 1 for row in last for values in central):
            frame = pd.DataFrame(rest)
            others = frame.agg(["median", "min", "max", "count", "std"]).to_numpy()
            statistics = [*central, *others, frame.std(ddof=0).to_numpy()]
            chances = [min(_chance(row, values, rest) for values in statistics) for row in last]
            further = count - 2 if has_range else count - 1  # each may be any of eight statistics
            if max(chances) < 0.05 and np.prod(chances) < _BY_CHANCE / 100 ** max(0, further):
                return count
        sums, counts = sums + np.nan_to_num(last[0]), counts + ~np.isnan(last[0])
    return 0


def _chance(row: Floats, values: Floats, others: Floats) -> float:
    """Estimate how often a row like the `others` would agree with `values` as this one does.

    It is 1 unless most of the row's numbers are those values, rounded.
    """
    agrees = _is_rounded(row, values)
    if not agrees.any() or agrees.sum() <= 2 / 3 * (~np.isnan(row)).sum():
        return 1.0
    others = np.nan_to_num(others)
    low, high = others.min(axis=0), others.max(axis=0)
    if len(others) > 10 and (np.abs(row) > 5 * np.maximum(high, -low))[agrees].all():
        return 0.0
    # Among a few whole numbers, any row may be the rounded mean.
    tells = agrees & ((_rounding(row) < (high - low) / 40) | (row > high) | (row < low))
    return float(np.prod((_is_rounded(row, others).sum(axis=0)[tells] + 1) / (len(others) + 1)))


def _is_rounded(shown: Floats, exact: Floats) -> Flags:
    """Whether each shown number is the exact one, rounded to as many places as it has."""
    return np.abs(shown - exact) <= _rounding(shown) + 1e-9 * np.abs(exact)


def _rounding(shown: Floats) -> Floats:
    """Half a unit in each number's last decimal place."""
    places = np.sum([np.round(shown, digits) != shown for digits in range(10)], axis=0)
    return 0.5 * 10.0**-places
