"""Writes a user's rows as they were, with one more column, such as each row's class or cluster."""

import re
import sys
from collections.abc import Collection
from itertools import chain, count

import pandas as pd

# What a spreadsheet would take for a formula. A sign alone, or a number, is none.
_FORMULA = re.compile(r"^(?=[=@].|[+-](?![\d.,' ]*(?:[eE][+-]?\d+)?%?$))", re.DOTALL)


def labelled_csv(
    cells: pd.DataFrame, name: str, labels: pd.Series, numeric_positions: Collection[int] = ()
) -> str:
    """Return a file's cells as CSV, with the labels in one more column.

    Parameters
    ----------
    cells
        The rows as the file has them. Two columns may share a name.
    name
        The new column's name. If the file has that one, it is "NAME (2)", and so on.
    labels
        Indexed as `cells` is. A row that has no label gets an empty cell.
    numeric_positions
        The columns of text that were read as numbers, such as "-5 kg". Any other text that a
        spreadsheet would run as a formula gets a leading apostrophe.
    """
    names = chain([name], (f"{name} ({number})" for number in count(2)))
    free = next(each for each in names if each not in cells)
    if free != name:
        print(f"It has a column {name!r} already, so the new one is {free!r}.", file=sys.stderr)
    columns = [column for _, column in cells.assign(**{free: labels}).items()]
    for index, column in enumerate(columns):
        if index not in numeric_positions and not pd.api.types.is_numeric_dtype(column):
            columns[index] = column.astype(object).map(_not_a_formula, na_action="ignore")
    table = pd.concat(columns, axis=1).rename(columns=_not_a_formula)
    return table.to_csv(
        index=False, lineterminator="\n", float_format=lambda value: str(value).removesuffix(".0")
    )


def _not_a_formula(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run."""
    return _FORMULA.sub("'", cell) if isinstance(cell, str) else cell
