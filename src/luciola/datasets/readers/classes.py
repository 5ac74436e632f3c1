"""Reads the class column, and refuses one that holds no classes."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from luciola.datasets.options import ReadOptions, check_limit, is_number
from luciola.datasets.readers import cells
from luciola.errors import LuciolaError

# Unlike ? or #N/A, these may be names: of North America, of sodium, of a null allele.
_MAY_BE_NAMES = ("na", "null")


def read_labels(column: pd.Series, options: ReadOptions, levels: Iterable[str] = ()) -> pd.Series:
    """Return the class column as text, with missing labels blank.

    No number stands for a missing label: 0 may mean "missing" among measurements, and be a class.
    """
    words = [word for word in options.missing if not is_number(word)]
    labels = cells.tidy(column, replace(options, missing=words), list(levels))
    if not cells.is_declared(column) and labels.dropna().str.fullmatch(r"-?\d\.\d+e[-+]\d+").all():
        return cells.respell(labels, lambda label: cells.cell_text(float(label)))  # NumPy's 1.0e+00
    return labels


def missing_labels(column: pd.Series, labels: pd.Series) -> pd.Series:
    """Return the words that were taken for missing labels, such as NA, by line."""
    words = cells.as_text(column[labels.isna()]).str.strip()
    return words[words.fillna("") != ""]


def require_no_class_called_na(
    column: pd.Series, labels: pd.Series, numeric: Iterable[pd.Series], options: ReadOptions
) -> None:
    """Ask whether a word such as NA is a class, unless the file or the options show that it is not.

    It is not among numbered classes, nor if a few rows have it and so do the `numeric` columns.
    """
    if all(map(is_number, labels.dropna().unique())):
        return
    words = missing_labels(column, labels)
    columns = list(numeric)
    for word, count in words.value_counts().items():
        if word.lower() not in _MAY_BE_NAMES or word.lower() in map(str.lower, options.missing):
            continue
        is_few = count < len(labels) / 10
        if count == 1 or (is_few and any((cells.as_text(c) == word).any() for c in columns)):
            continue
        raise LuciolaError(
            f"The target {labels.name!r} has {word!r} in {count} rows, first on line "
            f"{(words == word).idxmax()}. If that is a class, pass --keep {word}; if those rows "
            f"have no label, pass --missing {word}."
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
