"""Reads the class column, and refuses one that holds no classes."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from luciola.datasets.options import ReadOptions, check_limit, is_number
from luciola.datasets.readers import cells
from luciola.datasets.readers.missing_codes import NINES
from luciola.errors import LuciolaError

# Unlike ? or #N/A, these may be names: of North America, of sodium, of a null allele.
_MAY_BE_NAMES = ("na", "null")


def read_labels(column: pd.Series, options: ReadOptions, levels: Iterable[str] = ()) -> pd.Series:
    """Return the class column as text, with missing labels blank.

    Only a number such as -999 can stand for a missing label: 0 may mean "missing" among
    measurements, and still be a class.
    """
    words = [word for word in options.missing if not is_number(word) or _is_code(word)]
    labels = cells.tidy(column, replace(options, missing=words), list(levels))
    if not cells.is_declared(column) and labels.dropna().str.fullmatch(r"-?\d\.\d+e[-+]\d+").all():
        return cells.respell(labels, lambda label: cells.cell_text(float(label)))  # NumPy's 1.0e+00
    return labels


def _is_code(label: str) -> bool:
    return label.startswith("-") and bool(NINES.fullmatch(label))


def missing_labels(column: pd.Series, labels: pd.Series) -> pd.Series:
    """Return the words that were taken for missing labels, such as NA, by line."""
    words = cells.as_text(column[labels.isna()]).str.strip()
    return words[words.fillna("") != ""]


def require_no_doubtful_class(
    column: pd.Series, labels: pd.Series, numeric: Iterable[pd.Series], options: ReadOptions
) -> None:
    """Ask whether NA or -999 is a class, unless the file or the options show that it is not.

    NA is none among numbered classes, nor if a few rows have it and so do the `numeric` columns.
    """
    found = labels.dropna().unique()
    for code in filter(_is_code, found):
        if code not in options.keep and not cells.is_declared(column):
            raise _question(code, labels == code)
    if all(map(is_number, found)):
        return
    words = missing_labels(column, labels)
    columns = list(numeric)
    for word, count in words.value_counts().items():
        if word.lower() not in _MAY_BE_NAMES or word.lower() in map(str.lower, options.missing):
            continue
        is_few = count < len(labels) / 10
        if count == 1 or (is_few and any((cells.as_text(c) == word).any() for c in columns)):
            continue
        raise _question(word, (words == word).rename(labels.name))


def _question(word: str, has_it: pd.Series) -> LuciolaError:
    value = f"={word}" if word.startswith("-") else f" {word}"
    return LuciolaError(
        f"The target {has_it.name!r} has {word!r} in {has_it.sum()} rows, first on line "
        f"{has_it.idxmax()}. If that is a class, pass --keep{value}; if those rows have no label, "
        f"pass --missing{value}."
    )


def check_classes(labels: pd.Series, is_declared: bool) -> None:
    """Refuse a target that has one class or too many, or that looks continuous or like an id."""
    sizes = labels.value_counts()
    name, count, rows = labels.name, len(sizes), sizes.sum()
    if count == 1:
        raise LuciolaError(
            f"The target {name!r} has one class only, {sizes.index[0]!r}; choose another --target."
        )
    values = pd.to_numeric(sizes.index.str.replace(",", "."), errors="coerce").to_series()
    fractional = count > 10 and (values % 1 != 0).any()
    sparse = count > rows / 2 or (count > 20 and sizes.median() < 5)
    if values.notna().all() and (fractional or sparse) and not is_declared:
        raise LuciolaError(
            f"The target {name!r} looks continuous: {count} distinct numbers in {rows} rows. Bin "
            f"it into classes, choose another --target, or pass --nominal {name!r}."
        )
    if count > rows * (0.75 if is_declared else 0.5):
        raise LuciolaError(
            f"The target {name!r} looks like an id or free text: {count} distinct values in "
            f"{rows} rows. Choose another --target."
        )
    check_limit("classes", count, "Merge some, or choose another --target.", f"The target {name!r}")
