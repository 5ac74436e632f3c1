"""Reads a column of text as numbers, as people write them, or says why it cannot."""

from collections.abc import Iterable

import pandas as pd

from luciola.errors import LuciolaError

# In a column of numbers these can only mean "no value"; among words they may be a category.
_BLANKS = ("-", "--", "\u2013", "\u2014", ".", "none", "missing")
_INFINITY = "[+-]?(?:inf|infinity|\N{INFINITY})"
_CURRENCY = "$\u20ac\u00a3\u00a5"
_WITH_UNIT = (
    rf"^(?P<sign>-?)(?P<before>[{_CURRENCY}]?) ?"
    r"(?P<number>[+-]?[\d.,][\d.,' ]*?) ?(?P<after>[^\d.,+-]*)$"
)


def _grammar(decimal: str) -> str:
    point, group = (r"\.", "[,' ]") if decimal == "." else (",", r"[.' ]")
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+)"
    return rf"[+-]?(?:{whole}(?:{point}\d*)?|{point}\d+)(?:e[+-]?\d+)?"


def _fits(cells: pd.Series, decimal: str) -> pd.Series:
    return cells.str.fullmatch(_grammar(decimal))


def _is_number(cells: pd.Series) -> pd.Series:
    return _fits(cells, ".") | _fits(cells, ",")


def numeric_cells(column: pd.Series, *, insist: bool = False) -> pd.Series | None:
    """Return the cells that hold numbers, less a shared unit, or None for a column of words."""
    cells = column.dropna().str.lower().str.replace("\u2212", "-").str.replace("\u2019", "'")
    cells = cells[~cells.isin(_BLANKS)]
    if cells.empty:
        return None
    good = _is_number(cells)
    if not good.all():
        cells = _without_unit(cells, good)
        good = _is_number(cells)
    if good.all():
        return cells
    # Words that hold one stray number are categories; numbers that hold a stray word are not.
    if not insist and good.mean() < 0.5 and cells[good].nunique() <= 10:
        return None
    line = good.idxmin()
    name, cell = column.name, column[line]
    if cells[[line]].str.fullmatch(_INFINITY).all():
        raise infinity_error(str(name), line, cell)
    raise LuciolaError(
        f"Column {name!r} holds numbers, but line {line} has {cell!r} ({(~good).sum()} such "
        f"cell(s)). Correct it, pass --missing {cell!r} to blank it, or pass --nominal {name!r} to "
        "read the column as categories."
    )


def infinity_error(name: str, line: object, cell: object) -> LuciolaError:
    return LuciolaError(
        f"Column {name!r} has {cell} on line {line}, which is infinite or too large to scale. "
        f"Correct it, or pass --missing={cell} to blank it."
    )


def _without_unit(cells: pd.Series, plain: pd.Series) -> pd.Series:
    """Strip the commonest unit, such as % or kg, if most cells have one."""
    parts = cells[~plain].str.extract(_WITH_UNIT).dropna()
    units = parts["before"] + parts["after"]
    if len(parts) < len(cells) / 2 or (units.nunique() > 1 and cells.nunique() <= 10):
        return cells  # such as 1st, 2nd and 3rd
    parts = parts[units == units.mode()[0]]
    return cells.mask(cells.index.isin(parts.index), parts["sign"] + parts["number"])


def decimal_marks(columns: Iterable[pd.Series]) -> set[str]:
    """The marks that some cell proves to be in use, as 1,5 does and 1,500 does not."""
    marks = set()
    for cells in columns:
        marks |= {mark for mark, other in (".,", ",.") if not _fits(cells, other).all()}
    return marks


def to_numbers(
    cells: pd.Series, decimal: str | None, file_marks: set[str], delimiter: str | None
) -> pd.Series:
    """Convert with the given decimal mark, else the one that the column or the file proves."""
    if decimal is None:
        marks = decimal_marks([cells]) or file_marks
        doubtful = cells[cells.str.contains("[.,]" if delimiter == ";" or marks else ",")]
        if len(marks) == 1:
            (decimal,) = marks
        elif doubtful.empty:
            decimal = "."
        elif not decimal_marks([cells]):
            raise LuciolaError(
                f"Column {cells.name!r} has {doubtful.iloc[0]!r} on line {doubtful.index[0]}, "
                "which could be a decimal or thousands. Pass --decimal . or --decimal , to settle "
                "it."
            )
        else:
            decimal = max(".,", key=lambda mark: _fits(cells, mark).sum())
    if not (fits := _fits(cells, decimal)).all():
        raise LuciolaError(
            f"Column {cells.name!r} has {cells[fits.idxmin()]!r} on line {fits.idxmin()}, but its "
            f"decimal mark is {decimal!r}. Correct the cell, or name the mark with --decimal."
        )
    groups = "[,' ]" if decimal == "." else "[.' ]"
    return cells.str.replace(groups, "", regex=True).str.replace(",", ".").astype(float)
