"""Reads columns as numbers. Arrow reads plain ones; this file adds units and other marks."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow

from luciola.datasets.options import ReadOptions
from luciola.datasets.readers import cells
from luciola.errors import LuciolaError

# In a column of numbers these can only mean "no value"; among words they may be a category.
BLANKS = (*cells.MISSING, "-", "--", "\u2013", "\u2014", ".", "none", "missing")
_LARGEST = 1e150  # beyond this, squares overflow
_INFINITY = "[+-]?(?:inf|infinity|\N{INFINITY})"
_CURRENCY = "$\u20ac\u00a3\u00a5"
_WITH_UNIT = (
    rf"^(?P<sign>-?)(?P<before>[{_CURRENCY}]?) ?"
    r"(?P<number>[+-]?[\d.,][\d.,' ]*?) ?(?P<after>[^\d.,+-]*)$"
)
_GROUPS = {".": "[,' ]", ",": "[.' ]"}


@dataclass(frozen=True)
class Style:
    """How a column writes its numbers. None stands for what is not known."""

    decimal: str | None = None
    unit: str | None = None


@dataclass
class NumberColumn:
    """A column of numbers, in which some cells may hold something else."""

    values: pd.Series
    style: Style
    strays: pd.Series = field(default_factory=lambda: pd.Series(dtype="str"))
    """The cells that are no numbers, by line. A title or a total may excuse their rows."""

    def on_lines(self, lines: pd.Index, options: ReadOptions, may_be_nominal: bool) -> pd.Series:
        """Return the values on these lines, less the codes for "missing". Refuse a stray cell."""
        values = self.values if len(lines) == len(self.values) else self.values.loc[lines]
        if options.missing:  # by value, since a file may write -999 as -999.0
            values = values.mask(values.isin(cells.as_numbers(options.missing)))
        name, strays = values.name, self.strays
        is_huge = np.abs(values.to_numpy()) > _LARGEST
        if strays.empty and not is_huge.any():
            return values
        strays = strays[strays.index.isin(lines)]
        infinite = {**values[is_huge], **strays[strays.str.lower().str.fullmatch(_INFINITY)]}
        for line, cell in infinite.items():
            raise LuciolaError(
                f"Column {name!r} has {cell} on line {line}, which is infinite or too large to "
                f"scale. Correct it, or pass --missing={cell} to blank it."
            )
        for line, cell in strays.items():
            cure = f"Correct it, or pass --missing {cell!r} to blank it"
            if may_be_nominal:
                cure += f", or pass --nominal {name!r} to read the column as categories"
            raise LuciolaError(
                f"Column {name!r} holds numbers, but line {line} has {cell!r} ({len(strays)} such "
                f"cell(s)). {cure}."
            )
        return values


@dataclass
class _Written:
    """A column whose numbers are text, before its decimal mark is known."""

    column: pd.Series
    numbers: pd.Series
    """Without their unit."""
    stored: pd.Series
    """Those that a workbook stores as numbers."""
    strays: pd.Series
    unit: str
    without_unit: pd.Index
    """The lines of the numbers that lack the column's unit."""

    @property
    def proved_marks(self) -> set[str]:
        """The decimal marks that its cells prove: 1,5 proves the comma, and 1,500 does not."""
        return {mark for mark, other in (".,", ",.") if not _fits(self.numbers, other).all()}


def read_numbers(
    columns: Mapping[str, pd.Series],
    insisted: Mapping[str, Style],
    options: ReadOptions,
    delimiter: str | None,
) -> dict[str, NumberColumn]:
    """Return those of the columns that hold numbers.

    The columns in `insisted` count as numbers whatever they hold, in the style given.
    """
    with ThreadPoolExecutor(pyarrow.cpu_count()) as pool:
        cast = pool.map(lambda column: plain_numbers(column, options), columns.values())
        plain = {name: v for name, v in zip(columns, cast, strict=True) if v is not None}
        rest = {name: column for name, column in columns.items() if name not in plain}
        cast = pool.map(lambda column: _plain_but_for_commas(column, options), rest.values())
        with_commas = {name: v for name, v in zip(rest, cast, strict=True) if v is not None}
    others = {
        name: _written(column, insisted.get(name), options)
        for name, column in rest.items()
        if name not in with_commas
    }
    written = {name: found for name, found in others.items() if found}
    proved = {name: found.proved_marks for name, found in written.items()}
    proved |= {name: {","} for name in with_commas}
    marks = {options.decimal, *(style.decimal for style in insisted.values())}.union(
        *proved.values()
    )
    if "," in marks or delimiter == ";" or any(_has_commas(w.numbers) for w in written.values()):
        # A point may then mark thousands, and a plain column may show what a comma marks.
        for name in [name for name in plain if cells.holds_text(columns[name])]:
            if found := _written(columns[name], insisted.get(name, Style()), options):
                written[name], proved[name] = found, found.proved_marks
                del plain[name]

    # Between commas a quoted "1,2" may be a list, which says nothing of other columns.
    proved_in_file = {mark for marks in proved.values() for mark in marks if mark != delimiter}
    found_columns = {name: NumberColumn(values, Style(".", "")) for name, values in plain.items()}
    found_columns |= {name: NumberColumn(v, Style(",", "")) for name, v in with_commas.items()}
    for name, found in written.items():
        inherited = None if proved[name] else insisted.get(name, Style()).decimal
        mark = (
            options.decimal
            or inherited
            or _decimal_mark(found.numbers, proved[name], proved_in_file, delimiter)
        )
        values = pd.concat([_to_numbers(found.numbers, mark or "."), found.stored.astype(float)])
        values = values.reindex(found.column.index).rename(name)
        unit = found.unit if len(found.without_unit) < values.count() else ""
        if unit == "%" and len(found.without_unit):  # among 40% and 55%, 0.3 is 30%
            bare = values.loc[found.without_unit]
            if is_nearer(bare * 100, bare, values.drop(bare.index)):
                values.loc[bare.index] = (bare * 100).round(12)
        found_columns[name] = NumberColumn(values, Style(mark, unit), found.strays)
    return {name: found_columns[name] for name in columns if name in found_columns}


def is_nearer(one: pd.Series, other: pd.Series, known: pd.Series) -> bool:
    """Whether the first of two scalings of some numbers is more like the `known` ones."""

    def fit(values: pd.Series) -> tuple[float, float]:
        sizes = [part[part != 0].abs().median() for part in (values, known)]
        return values.between(known.min(), known.max()).mean(), -abs(np.log(sizes[0] / sizes[1]))

    return bool(fit(one) > fit(other))


def plain_numbers(column: pd.Series, options: ReadOptions) -> pd.Series | None:
    """The column as floats, or None unless each cell is missing or a number as a program has it."""
    if cells.holds_numbers(column):
        if column.dtype.itemsize == 4:  # by its digits, as a CSV has it: 0.1, not 0.10000000149
            return _cast(column.astype(pd.ArrowDtype(pyarrow.string())))
        return column.astype(float)
    if column.dtype == object:
        filled = column.mask(column == "")
        return filled.astype(float) if set(map(type, filled)) == {float} else None
    values = _cast(column)
    return values if values is not None else _cast(cells.tidy(column, options))


def _plain_but_for_commas(column: pd.Series, options: ReadOptions) -> pd.Series | None:
    """The column as floats, if its first cells prove a decimal comma and it is otherwise plain."""
    if options.decimal == "." or not cells.holds_text(column):
        return None
    first = cells.as_text(column[:100])
    is_proved = (_fits(first, ",") & ~_fits(first, ".")).any()
    if not is_proved or column.str.contains(".", regex=False).any():
        return None
    return plain_numbers(column.str.replace(",", ".", regex=False), options)


def _cast(text: pd.Series) -> pd.Series | None:
    array = pyarrow.array(text)
    try:
        array[:100].cast(pyarrow.float64())  # Arrow is slow to give up on a long column of words
        values = array.cast(pyarrow.float64()).to_numpy(zero_copy_only=False)
    except (pyarrow.ArrowInvalid, pyarrow.ArrowNotImplementedError):
        return None
    return pd.Series(values, text.index, name=text.name, copy=not values.flags.writeable)


def _has_commas(text: pd.Series) -> bool:
    return bool(text.str.contains(",", regex=False).any())


def _written(column: pd.Series, insisted: Style | None, options: ReadOptions) -> _Written | None:
    """Sort a column's cells into numbers and strays, or return None for a column of words."""
    stored = pd.Series(dtype=object)
    if column.dtype == object:
        stored = column[[isinstance(cell, float) for cell in column]].dropna()
    written = cells.tidy(column.drop(stored.index), replace(options, keep=())).dropna()
    text = written.str.lower().str.replace("\u2212", "-").str.replace("\u2019", "'")
    text = text[~text.isin(BLANKS)]
    unit = "%" if any(isinstance(cell, cells.Percentage) for cell in stored) else ""
    good = _is_number(text)
    bare = [line for line, cell in stored.items() if not isinstance(cell, cells.Percentage)]
    without_unit = text.index[good].union(bare)
    if not good.all():
        wanted = unit or (insisted.unit if insisted else None)
        text, unit = _without_unit(text, good, wanted, len(stored))
        good = _is_number(text)
    count = good.sum() + len(stored)
    # Words that hold one stray number are categories; numbers that hold a stray word are not.
    filled = len(text) + len(stored)
    distinct = text[good].nunique() + stored.nunique()
    has_common_word = (text[~good].value_counts() >= max(5, filled / 10)).any()  # 2, 3, 4, "more"
    are_categories = (distinct <= 10 and count < filled / 2) or (distinct <= 3 and has_common_word)
    if not insisted and (not count or are_categories):
        return None
    return _Written(column, text[good], stored, written.loc[text.index[~good]], unit, without_unit)


def _fits(text: pd.Series, decimal: str) -> pd.Series:
    """Mark the cells that are numbers if `decimal` is the decimal mark."""
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{_GROUPS[decimal]}\d{{3}})+)"
    return text.str.fullmatch(rf"[+-]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:e[+-]?\d+)?")


def _is_number(text: pd.Series) -> pd.Series:
    return _fits(text, ".") | _fits(text, ",")


def _without_unit(
    text: pd.Series, plain: pd.Series, unit: str | None, stored: int
) -> tuple[pd.Series, str]:
    """Strip the unit, or else the commonest one, such as % or kg, if most cells have one."""
    with_digits = text[~plain & text.str.contains(rf"^-?[{_CURRENCY}]? ?[+-]?[\d.,]")]
    parts = with_digits.str.extract(_WITH_UNIT).dropna()
    units = parts["before"] + parts["after"]
    if unit is None:
        if len(parts) < (len(text) + stored) / 2 or (units.nunique() > 1 and text.nunique() <= 10):
            return text, ""  # such as 1st, 2nd and 3rd
        unit = units.mode()[0]
    parts = parts[units == unit]
    return text.mask(text.index.isin(parts.index), parts["sign"] + parts["number"]), unit


def _decimal_mark(
    text: pd.Series, proved: set[str], proved_in_file: set[str], delimiter: str | None
) -> str | None:
    """The decimal mark that the column proves, or else the file. None where it does not matter."""
    marks = proved or proved_in_file
    if len(marks) == 1:
        return next(iter(marks))
    if proved:
        return max(".,", key=lambda mark: _fits(text, mark).sum())
    doubtful_marks = "[.,]" if delimiter == ";" or marks else ","
    doubtful = text[text.str.contains(doubtful_marks)]
    if doubtful.empty:
        return None
    raise LuciolaError(
        f"Column {text.name!r} has {doubtful.iloc[0]!r} on line {doubtful.index[0]}, which could "
        "be a decimal or thousands. Pass --decimal . or --decimal , to settle it."
    )


def _to_numbers(text: pd.Series, decimal: str) -> pd.Series:
    fits = _fits(text, decimal)
    if not fits.all():
        raise LuciolaError(
            f"Column {text.name!r} has {text[fits.idxmin()]!r} on line {fits.idxmin()}, but its "
            f"decimal mark is {decimal!r}. Correct the cell, or name the mark with --decimal."
        )
    return _cast(text.str.replace(_GROUPS[decimal], "", regex=True).str.replace(",", "."))
