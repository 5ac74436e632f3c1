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
_NUMBER_WORD = "(?:no|nr|nbr|num|number|code|serial)"
_PERSON = re.compile("subject|patient|participant")
_ID_NAME = re.compile(
    rf"(?:^| )(?:id|uuid)(?: {_NUMBER_WORD})?$"
    rf"|^id |^(?:{_PERSON.pattern}) ?(?:id|{_NUMBER_WORD})?$"
)
_INDEX_NAME = re.compile(r"^(?:index|key)$|^unnamed ")
_NUMBERING_NAME = re.compile(rf"(?:^| ){_NUMBER_WORD}$|^$")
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
    if is_named_as_id(str(numbers.name)):
        return bool(strays.str.contains(r"\d").any() or distinct >= _NEARLY_ALL * len(numbers))
    # A stray word among measurements is seldom letters and then digits.
    codes = strays[strays.str.contains(r"^(?:[A-Za-z]|.*[A-DF-Za-df-z]).*\d")]
    return codes.nunique() > 2 and distinct > max(20, rows / 2)


def is_named_as_id(name: str) -> bool:
    return bool(_ID_NAME.search(_words(name)))


def find_id(
    name: str, table: Columns, labels: pd.Series | None, declared: Collection[str]
) -> Id | None:
    """Judge one of the table's columns, which hold floats or text. Return None for a feature."""
    column = table[name]
    is_text = column.dtype == "str"
    is_named = is_named_as_id(name)
    if not is_text and not _is_whole(column):
        is_doubtful = is_named and not _words(name).startswith("id ")  # as ID_ratio does
        return Id("is named as one, but has fractions", False, True) if is_doubtful else None
    rows, known, distinct = len(column), column.count(), column.nunique()
    if distinct < 2:
        return None
    is_one_class_each = labels is not None and _has_one_class_each(column, labels)
    repeats = bool(distinct < known) and (is_named or is_one_class_each)

    if name in declared:
        is_of_rows = distinct > max(20, 0.9 * rows)
    elif is_text:
        is_of_rows = distinct == rows or distinct > max(20, known / 2)
    else:
        is_index = bool(_INDEX_NAME.search(_words(name))) and known > rows / 2
        is_of_rows = (is_named or is_index) and distinct >= _NEARLY_ALL * known
    if is_of_rows:
        what = "an id or free text" if is_text and name not in declared else "an id"
        return Id(what, of_subjects=repeats)
    if not is_text and distinct >= _NEARLY_ALL * rows:
        return _row_id(name, table, labels, repeats)
    if is_named:
        is_like_subjects = (
            is_one_class_each or known <= 20 * distinct or _PERSON.match(_words(name))
        )
        if distinct >= _FEWEST_SUBJECTS and is_like_subjects:
            return Id("a subject's id", of_subjects=True)
        return Id(f"is named as one, and has {distinct} values", False, True)
    if is_one_class_each and labels is not None and (is_text or _is_numbering(column, labels)):
        return Id(f"has {distinct} values, and the rows of each share a class", False, True)
    return None


def _row_id(name: str, table: Columns, labels: pd.Series | None, repeats: bool) -> Id | None:
    """Judge a column of whole numbers that are nearly all distinct."""
    values = table[name].dropna()
    span = values.max() - values.min() + 1
    # Measurements this close together would repeat, so many times on average.
    expected_repeats = len(values) ** 2 / (2 * span)
    is_dense = values.is_unique and span <= 1.1 * len(values)
    if is_dense or expected_repeats > 10 * (1 + len(values) - values.nunique()):
        return Id("an id or a row number")
    if values.min() < 0:
        return None
    is_sorted = values.is_monotonic_increasing or values.is_monotonic_decreasing
    is_in_order = is_sorted and len(values) >= 8
    follows_class = labels is not None and len(values) >= 20 and _follows_class(values, labels)
    question = Id("holds whole numbers that are nearly all distinct", False, not values.is_unique)
    if _NUMBERING_NAME.search(_words(name)):
        is_certain = is_in_order or follows_class
        return Id("an id or a row number", of_subjects=repeats) if is_certain else question

    is_unnamed = _is_unnamed(name, table)
    peers = sum(_are_alike(values, table[other]) for other in table if other != name)
    numeric = sum(column.dtype != "str" for column in table.values())
    if peers and 2 * (peers + 1) >= numeric and (is_unnamed or len(name) == 1):
        # Coordinates may be sorted, or may part the classes. Only an id does both.
        return question if is_in_order and follows_class else None
    if is_in_order or follows_class:
        return question
    is_suspect = is_unnamed or (name == next(iter(table)) and not peers)
    return question if is_suspect and values.max() >= 1000 and not _are_amounts(values) else None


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
    pairs = len(np.unique(values * len(sizes) + classes))
    if two_rows_agree ** (len(values) - pairs) > 1e-4:
        return False
    # Among small groups a few labels may differ, as when one was mistyped.
    mixed_by_chance = (1 - two_rows_agree) * (np.bincount(values) > 1).sum()
    return pairs - distinct <= (mixed_by_chance / 5 if len(values) <= 20 * distinct else 0)


def _is_numbering(column: pd.Series, labels: pd.Series) -> bool:
    """Whether whole numbers, each of one class, are codes and not a measurement that decides it.

    Codes have as many rows each, or their rows stand together, or the class jumps about among them.
    """
    sizes = column.value_counts()
    runs = (column.dropna().diff() != 0).sum()
    is_jumping = _class_changes(column, labels) > max(len(sizes) / 4, 2 * labels.nunique())
    return bool(sizes.nunique() == 1 or runs == len(sizes) or is_jumping)
