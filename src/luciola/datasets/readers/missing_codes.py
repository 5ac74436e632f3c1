"""Asks about a number that looks like a code for "missing", such as -999."""

import re

import numpy as np
import pandas as pd

from luciola._util.arrays import Floats, Ints
from luciola.datasets.options import ReadOptions
from luciola.datasets.readers.cells import as_numbers, cell_text
from luciola.errors import LuciolaError

NINES = re.compile(r"-?9{2,}(\.9+)?|-9(\.9+)?")
_MOST_CODES = 3


def require_no_code(
    column: pd.Series, options: ReadOptions, known: pd.Series | None = None
) -> None:
    """Raise `LuciolaError` if the column has a likely code that the options do not settle.

    `known` holds the training file's column, among whose values new rows are judged.
    """
    all_values = column.to_numpy() if known is None else np.concatenate([column, known])
    values, counts = np.unique(all_values[~np.isnan(all_values)], return_counts=True)
    kept = as_numbers(options.keep)
    for code in _codes(values, counts):
        if code in kept or (known is not None and (known == code).any()):
            continue
        lines = column.index[column == code]
        others = values[values != code]
        shown = cell_text(float(code))
        raise LuciolaError(
            f"Column {column.name!r} has {shown} in {len(lines)} cell(s), first on line "
            f"{lines[0]}, and its other values run from {others[0]:g} to {others[-1]:g}. If it "
            f"stands for a missing cell, pass --missing={shown}; if it is a measurement, pass "
            f"--keep={shown}."
        )


def _codes(values: Floats, counts: Ints) -> list[float]:
    """The likely codes among a column's sorted distinct values, which occur so many times.

    A code lies at an end, apart from the rest, and is made of nines or is repeated.
    """
    codes = []
    if len(values) >= 10:  # nines that pile up are a code even among values as large
        usual = np.quantile(counts, 0.95)
        for position in np.flatnonzero((counts >= 3 * usual) & (np.abs(values) >= 99)):
            is_outer = values[position] < 0 or position == len(values) - 1
            if is_outer and NINES.fullmatch(cell_text(float(values[position]))):
                codes.append(values[position])
    for apart in range(1, min(_MOST_CODES, len(values) - 2) + 1):
        for ends, rest in ((range(apart), values[apart:]), (range(-apart, 0), values[:-apart])):
            # The other end may have codes of its own.
            inner = rest[_MOST_CODES:-_MOST_CODES] if len(rest) > 10 * _MOST_CODES else rest
            spread = inner[-1] - inner[0]
            gap = min(max(rest[0] - values[end], values[end] - rest[-1]) for end in ends)
            for end in ends:
                value = values[end]
                is_only_negative = value < 0 <= rest[0] and apart == 1
                is_lone_nine = value == -9 and counts[end] == 1 and not is_only_negative
                if NINES.fullmatch(cell_text(float(value))) and not is_lone_nine:
                    is_code = gap > spread or (is_only_negative and gap > 1)
                else:
                    is_repeated = counts[end] >= 3 and len(rest) >= 10
                    is_apart = gap > 3 * (rest[-1] - rest[0]) or (is_only_negative and gap >= 1)
                    is_code = is_repeated and is_apart and value % 1 == 0 and value != 0
                if is_code:
                    codes.append(value)
    return codes
