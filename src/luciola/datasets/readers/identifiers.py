"""Tells ids from features: of a row, which is left out, or of a subject, whose rows stay together.

A method that is given an id can learn the class from it, and then fails on any new row.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from luciola.datasets.readers.sheet import Columns

_DATE = r"(?:\d{4}[-/.]\d{1,2}[-/.]\d{1,2}|\d{1,2}[-/.]\d{1,2}[-/.](?:\d\d|\d{4}))(?:[ Tt].*)?"
_ID_NAME = re.compile(r"(?:^| )(?:id|uuid)(?: |$)|^(?:index|key)$|^unnamed ")
_SUBJECT_NAME = re.compile(
    r"^(?:subject|patient|participant)s?(?: ?(?:id|no|nr|nbr|number|code))?$"
)
_NUMBERING_NAME = re.compile(r"(?:^| )(?:no|nr|nbr|num|number|code|serial)$|^$")
_NEARLY_ALL = 0.85
_FEWEST_SUBJECTS = 10


@dataclass(frozen=True)
class Id:
    """What shows that a column is an id."""

    evidence: str
    is_certain: bool = True
    of_subjects: bool = False
    """Whether its values repeat, so that rows with one value must stay together."""


def is_dates(text: pd.Series) -> bool:
    known = text.dropna()
    return bool(known.str.fullmatch(_DATE).sum() > 0.9 * len(known))


def is_mixed_codes(numbers: pd.Series, strays: pd.Series) -> bool:
    """Whether a column's numbers and words together are codes, as 40988 and KX/40011 are."""
    if strays.empty or not _is_whole(numbers):
        return False
    distinct, rows = numbers.nunique() + strays.nunique(), numbers.count() + len(strays)
    if _ID_NAME.search(_words(numbers.name)):
        return bool(strays.str.contains(r"\d").any() or distinct >= _NEARLY_ALL * len(numbers))
    # A stray word among measurements is seldom letters and then digits.
    codes = strays[strays.str.contains(r"^(?:[A-Za-z]|.*[A-DF-Za-df-z]).*\d")]
    return codes.nunique() > 2 and distinct > max(20, rows / 2)


def is_named_as_id(name: str) -> bool:
    return bool(_ID_NAME.search(_words(name)) or _SUBJECT_NAME.search(_words(name)))


def find_id(
    name: str, table: Columns, labels: pd.Series | None, declared: Collection[str]
) -> Id | None:
    """Judge one of the table's columns, which hold floats or text. Return None for a feature."""
    column = table[name]
    is_text = column.dtype == "str"
    if not is_text and not _is_whole(column):
        return None
    rows, known, distinct = len(column), column.count(), column.nunique()
    if distinct < 2:
        return None
    is_named = is_named_as_id(name)
    is_one_class_each = labels is not None and _has_one_class_each(column, labels)
    repeats = bool(distinct < known) and (is_named or is_one_class_each)

    if name in declared:
        is_of_rows = distinct > max(20, 0.9 * rows)
    elif is_text:
        is_of_rows = distinct == rows or distinct > max(20, known / 2)
    else:
        is_of_rows = is_named and distinct >= _NEARLY_ALL * known
    if is_of_rows:
        what = "an id or free text" if is_text and name not in declared else "an id"
        return Id(what, of_subjects=repeats)
    if not is_text and distinct >= _NEARLY_ALL * rows:
        return _row_id(name, table, labels, repeats)
    if is_named:
        is_subject = distinct >= _FEWEST_SUBJECTS and (is_one_class_each or known <= 20 * distinct)
        if is_subject or (distinct >= _FEWEST_SUBJECTS and _SUBJECT_NAME.search(_words(name))):
            return Id("a subject's id", of_subjects=True)
        return Id(f"is named as an id, and has {distinct} values", False, True)
    if is_one_class_each and labels is not None and (is_text or _is_numbering(column, labels)):
        return Id(f"has {distinct} values, and each has rows of one class only", False, True)
    return None


def _row_id(name: str, table: Columns, labels: pd.Series | None, repeats: bool) -> Id | None:
    """Judge a column of whole numbers that are nearly all distinct."""
    values = table[name].dropna()
    span = values.max() - values.min() + 1
    # Measurements this close together would repeat, so many times on average.
    expected_repeats = len(values) ** 2 / (2 * span)
    if values.is_unique and (span <= 1.1 * len(values) or expected_repeats > 10):
        return Id("an id or a row number")
    if values.min() < 0:
        return None
    is_unnamed = _is_unnamed(name, table)
    peers = sum(_are_alike(values, table[other]) for other in table if other != name)
    numeric = sum(column.dtype != "str" for column in table.values())
    are_coordinates = peers > 0 and 2 * (peers + 1) >= numeric
    is_sorted = values.is_monotonic_increasing or values.is_monotonic_decreasing
    is_in_order = is_sorted and len(values) >= 8
    follows_class = labels is not None and _follows_class(table[name], labels)
    is_first = name == next(iter(table))
    if _NUMBERING_NAME.search(_words(name)):
        if is_in_order or follows_class:
            return Id("an id or a row number", of_subjects=repeats)
    elif are_coordinates or (peers and not is_unnamed and not is_in_order):
        return None
    elif not is_in_order:
        is_suspect = follows_class or ((is_unnamed or is_first) and not _are_amounts(values))
        if not is_suspect or values.max() < 1000:
            return None
    return Id("holds whole numbers that are nearly all distinct", False, not values.is_unique)


def _are_amounts(values: pd.Series) -> bool:
    """Whether they are spread as prices and counts are: many small ones, and a long tail."""
    low, high = values.min(), values.max()
    return bool(5 * low < high < 100_000 and values.median() < low + (high - low) / 3)


def _words(name: object) -> str:
    """A name in lower case with spaces between its words: "patient id" for PatientID."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=ID)(?=[A-Z][a-z])|[\W_]+", " ", str(name))
    return spaced.lower().strip()


def _is_whole(values: pd.Series) -> bool:
    array = values.to_numpy()
    return not any((part > np.floor(part)).any() for part in (array[:100], array))


def _is_unnamed(name: str, table: Columns) -> bool:
    """Whether the name is a mere number, or is numbered as most are: V1, V2, ..."""
    stems = [re.sub(r"\d+$", "", other) for other in table]
    return name.isdecimal() or (name[-1].isdigit() and stems.count(name.rstrip("0123456789")) > 1)


def _are_alike(values: pd.Series, other: pd.Series) -> bool:
    """Whether the other column holds varied whole numbers too, over a like range."""
    if other.dtype == "str" or not _is_whole(other) or other.nunique() < values.nunique() / 4:
        return False
    return bool(0.05 < (other.max() - other.min()) / (values.max() - values.min()) < 20)


def _class_changes(column: pd.Series, labels: pd.Series) -> int:
    """How often the class changes when the rows are sorted by the column."""
    in_order = labels.loc[column.dropna().sort_values().index].dropna()
    return int((in_order != in_order.shift()).sum()) - 1


def _follows_class(column: pd.Series, labels: pd.Series) -> bool:
    """Whether each class has a range of the values to itself."""
    return _class_changes(column, labels) < labels.nunique()


def _has_one_class_each(column: pd.Series, labels: pd.Series) -> bool:
    """Whether rows that share a value share their class, more surely than chance would give."""
    values, classes = pd.factorize(column)[0], pd.factorize(labels)[0]
    is_known = (values >= 0) & (classes >= 0)
    values, classes = values[is_known], classes[is_known]
    distinct, sizes = len(np.unique(values)), np.bincount(classes)
    if distinct < max(_FEWEST_SUBJECTS, 2 * len(sizes)):
        return False
    two_rows_agree = np.square(sizes / len(classes)).sum()
    if two_rows_agree ** (len(values) - distinct) > 1e-4:
        return False
    return len(np.unique(values * len(sizes) + classes)) == distinct


def _is_numbering(column: pd.Series, labels: pd.Series) -> bool:
    """Whether whole numbers, each of one class, are codes and not a measurement that decides it.

    Codes have as many rows each, or their rows stand together, or the class jumps about among them.
    """
    sizes = column.value_counts()
    runs = (column.dropna().diff() != 0).sum()
    is_jumping = _class_changes(column, labels) > max(len(sizes) / 4, 2 * labels.nunique())
    return bool(sizes.nunique() == 1 or runs == len(sizes) or is_jumping)
