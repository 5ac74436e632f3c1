"""Writes a user's rows as they were, with one more column, such as each row's class or cluster."""

import re
import sys
from collections.abc import Collection, Container
from itertools import chain, count

import pandas as pd

from luciola._util.text_workbook import require_fit, to_workbook

SUFFIXES = ("", ".csv", ".txt", ".xlsx", ".parquet")
"""How the name of a file of labelled rows may end. All but the last two are CSV."""
# What a spreadsheet would take for a formula. A sign alone, or a number, is none.
_FORMULA = r"(?s)[\t\r]*(?:[=@].|[+-](?![\d.,' ]*(?:[eE][+-]?\d+)?%?$))"


def require_format_holds(suffix: str, cells: pd.DataFrame) -> None:
    """Refuse, before the labels are worked out, cells that this kind of file cannot hold."""
    if suffix == ".xlsx":
        require_fit(_as_text(cells))


def labelled_file(
    suffix: str,
    cells: pd.DataFrame,
    name: str,
    labels: pd.Series,
    numeric_positions: Collection[int] = (),
) -> str | bytes:
    """Return the content of a file with one of `SUFFIXES`. The rest is as in `labelled_csv`.

    A workbook and a Parquet file hold each cell as text, with no apostrophe.
    """
    if suffix == ".xlsx":
        return to_workbook(_with_labels(cells, name, labels))
    if suffix == ".parquet":
        table = _with_labels(cells, name, labels)
        return table.set_axis(_distinct(list(table)), axis=1).to_parquet(index=False)
    cure = " To keep them as they are, end --out in .xlsx or .parquet."
    return labelled_csv(cells, name, labels, numeric_positions, cure)


def labelled_csv(
    cells: pd.DataFrame,
    name: str,
    labels: pd.Series,
    numeric_positions: Collection[int] = (),
    cure: str = "",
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
    cure
        It ends the notice that says how many cells got one.
    """
    table = _with_labels(cells, name, labels)
    is_data = table.iloc[:, -1].notna()
    is_numeric = [*map(pd.api.types.is_numeric_dtype, cells.dtypes), False]
    columns, marked = [], 0
    for index, (heading, column) in enumerate(table.items()):
        if not is_numeric[index]:
            # A remark under the table may stand in a column of numbers.
            text = column[~is_data] if index in numeric_positions else column
            formulas = [cell for cell in text.dropna().unique() if re.match(_FORMULA, cell)]
            is_formula = column.isin(formulas)
            column = column.mask(is_formula, "'" + column)
            marked += is_formula.sum()
        if re.match(_FORMULA, str(heading)):
            column = column.rename(f"'{heading}")
            marked += 1
        columns.append(column)
    if marked:
        print(
            f"In the CSV, {marked:,} cell(s) have a leading ', so that a spreadsheet does not run "
            f"them as formulas.{cure}",
            file=sys.stderr,
        )
    return pd.concat(columns, axis=1).to_csv(index=False, lineterminator="\n")


def _with_labels(cells: pd.DataFrame, name: str, labels: pd.Series) -> pd.DataFrame:
    """Return the cells and then the labels, all as text."""
    free = _free_name(name, cells)
    if free != name:
        print(f"It has a column {name!r} already, so the new one is {free!r}.", file=sys.stderr)
    return _as_text(cells.assign(**{free: labels}))


def _as_text(table: pd.DataFrame) -> pd.DataFrame:
    """Return each cell as a CSV shows it. A missing one stays missing."""
    columns = []
    for _, column in table.items():
        if column.dtype == object:
            column = column.map(str, na_action="ignore")
        text = column.astype("str")
        is_float = pd.api.types.is_float_dtype(column)
        columns.append(text.str.removesuffix(".0") if is_float else text)
    return pd.concat(columns, axis=1)


def _distinct(names: list[str]) -> list[str]:
    """Number the repeats of a name, since Parquet's readers refuse them."""
    distinct: list[str] = []
    for name in names:
        if name in distinct:
            numbered = _free_name(name, {*names, *distinct})
            print(f"Parquet cannot repeat {name!r}, so one is {numbered!r}.", file=sys.stderr)
            name = numbered
        distinct.append(name)
    return distinct


def _free_name(name: str, taken: Container[str]) -> str:
    names = chain([name], (f"{name} ({number})" for number in count(2)))
    return next(each for each in names if each not in taken)
