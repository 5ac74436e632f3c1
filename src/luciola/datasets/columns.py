"""Decides what each column of a user's table is: numbers, categories, or not a feature."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd

from luciola.datasets import numbers
from luciola.datasets.options import ReadOptions, check_limit
from luciola.errors import LuciolaError

MISSING = ("", "?", "na", "n/a", "n.a.", "nan", "null", "#n/a", "<na>")
_LARGEST = 1e150  # beyond this, squares overflow
_DATE = r"(?:\d{4}[-/.]\d{1,2}[-/.]\d{1,2}|\d{1,2}[-/.]\d{1,2}[-/.](?:\d\d|\d{4}))(?:[ Tt].*)?"
_ID_NAME = re.compile(r"(?i:(?:^|[\W_])id$|^id[\W_]|^(?:index|key|unnamed.*)$)|[a-z]I[dD]$")


def tidy(column: pd.Series, options: ReadOptions) -> pd.Series:
    """Trim text and blank its missing cells. Typed numbers stay numbers."""
    if pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column):
        return _blank_codes(column.astype(float), options)
    text = column.astype(object).astype("str") if column.dtype != "str" else column
    if not text.dropna().str.isascii().all():
        text = text.str.normalize("NFC").str.replace("[\u00a0\u202f\u2009]", " ", regex=True)
        text = text.str.replace("[\u200b\ufeff]", "", regex=True)
    text = text.str.replace(r"\s+", " ", regex=True).str.strip()
    blanks = [*([""] if options.exact_text else MISSING), *map(str.lower, options.missing)]
    return text.mask(text.str.lower().isin(blanks))


def _blank_codes(values: pd.Series, options: ReadOptions) -> pd.Series:
    """By value, since a file may write the code -999 as -999.0."""
    if not options.missing:
        return values
    return values.mask(values.isin(pd.to_numeric(list(options.missing), errors="coerce")))


def merge_spellings(column: pd.Series, options: ReadOptions, notes: list[str]) -> pd.Series:
    """Give values that differ in letter case alone their commonest spelling."""
    if column.dtype != "str":
        return column.map(lambda value: repr(value).removesuffix(".0"), na_action="ignore").astype(
            "str"
        )
    if options.exact_text:
        return column
    chosen: dict[str, str] = {}
    spellings = {}
    for text in (
        column.value_counts().sort_index().sort_values(ascending=False, kind="stable").index
    ):
        key = re.sub(r"^([+-]?\d+)[.,]0+$", r"\1", text.casefold())
        spellings[text] = chosen.setdefault(key, text)
    if merged := [f"{old!r} as {new!r}" for old, new in spellings.items() if old != new]:
        notes.append(
            f"in {column.name!r}, read {', '.join(merged[:3])}{', ...' * (len(merged) > 3)} "
            "(--exact-text keeps them apart)"
        )
    return column.map(spellings).astype("str")


def read_features(
    table: pd.DataFrame,
    nominal: set[str],
    numeric: set[str],
    options: ReadOptions,
    delimiter: str | None,
    notes: list[str],
) -> pd.DataFrame:
    """Return the usable columns, as floats or categoricals, and note those that are left out."""
    text = [name for name in table if table[name].dtype == "str" and name not in nominal]
    parsed = _parse_numbers(table[text], numeric, options.decimal, delimiter, notes)
    features = {}
    for name, column in table.items():
        if name in parsed:
            column = _blank_codes(parsed[name].reindex(table.index), options)
        chosen = name in nominal or name in numeric
        if reason := "empty" if column.isna().all() else "" if chosen else _not_a_feature(column):
            notes.append(f"left out column {name!r}: {reason}")
        elif column.dtype == "str" or name in nominal:
            features[name] = merge_spellings(column, options, notes).astype("category")
            cure = f"Leave it out with --drop {name!r}."
            check_limit("categories", features[name].nunique(), cure, f"Column {name!r}")
        elif (huge := column.abs() > _LARGEST).any():
            raise numbers.infinity_error(str(name), huge.idxmax(), column[huge.idxmax()])
        else:
            features[name] = column
    return pd.DataFrame(features, index=table.index)


def _parse_numbers(
    table: pd.DataFrame,
    insisted: set[str],
    decimal: str | None,
    delimiter: str | None,
    notes: list[str],
) -> dict[str, pd.Series]:
    """The columns of text that hold numbers, as numbers."""
    has_commas = any(column.str.contains(",", regex=False).any() for _, column in table.items())
    plain = not has_commas and decimal != "," and delimiter != ";"
    parsed, written = {}, {}
    for name, column in table.items():
        if plain:
            with suppress(ValueError):  # most columns of most files, at a fraction of the cost
                parsed[name] = column.astype(float)
                continue
        forced = name in insisted
        if not forced and _holds_dates(column):
            continue
        try:
            if (cells := numbers.numeric_cells(column, insist=forced)) is not None:
                written[name] = cells
        except LuciolaError:
            if forced or not _holds_codes(column):  # an id may mix digits and letters
                raise
    marks = numbers.decimal_marks(written.values())
    if (decimal or marks) in (",", {","}):
        notes.append("decimal commas")
    if delimiter == ",":
        marks.discard(",")  # here a quoted "1,2" may be a list, which says nothing of other columns
    return parsed | {
        n: numbers.to_numbers(c, decimal, marks, delimiter) for n, c in written.items()
    }


def _holds_dates(column: pd.Series) -> bool:
    return bool(column.dropna().str.fullmatch(_DATE).mean() > 0.9)


def _holds_codes(column: pd.Series) -> bool:
    """Whether it is named and filled like an id, whatever mix of digits and letters it has."""
    return bool(_ID_NAME.search(str(column.name))) and column.nunique() >= 0.9 * len(column)


def _not_a_feature(column: pd.Series) -> str:
    known, distinct = column.dropna(), column.nunique()
    if column.dtype == "str":
        if _holds_dates(column):
            return "dates (--nominal keeps it)"
        if _holds_codes(column):
            return "an id (--numeric or --nominal keeps it)"
        if distinct == len(column) or distinct > max(20, len(known) / 2):
            return "an id or free text (--nominal keeps it)"
    elif (known % 1 == 0).all() and distinct >= 0.9 * len(column):
        counts_rows = distinct == len(column) and np.ptp(known) < 1.1 * len(column)
        if _holds_codes(column) or counts_rows:
            return "an id or a row number (--numeric keeps it)"
    return ""
