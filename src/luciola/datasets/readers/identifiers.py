"""Tells ids from features: of a row, which is left out, or of a subject, whose rows stay together.

A method that is given an id can learn the class from it, and then fails on any new row.
"""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from string import digits

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from luciola.datasets.readers.sheet import Columns

_DATE = r"(?:\d{4}[-/.]\d{1,2}[-/.]\d{1,2}|\d{1,2}[-/.]\d{1,2}[-/.](?:\d\d|\d{4}))(?:[ Tt].*)?"
_NUMBER_WORD = "(?:no|nr|nbr|num|number|code|serial)"
_PERSON = re.compile("subj(?:ect)?|patient|participant")
_ID_NAME = re.compile(
    rf"(?:^| )(?:id|uuid)(?: {_NUMBER_WORD})?$"
    rf"|^id |^(?:{_PERSON.pattern}) ?(?:id|{_NUMBER_WORD})?$"
)
_INDEX_NAME = re.compile(r"^(?:index|key)$|^unnamed ")
_NUMBERING_NAME = re.compile(rf"(?:^| ){_NUMBER_WORD}$|^$")
_GAP = r"-_./\\:,() "
_PART = rf"[{_GAP}]*(?:\d+|[^{_GAP}\d]+)"
"""A word or a number in an id, with the marks before it. S01_left.png has four."""
_MOST_PARTS = 12
_NEARLY_ALL = 0.85
_FEWEST_SUBJECTS = 10


@dataclass(frozen=True)
class Id:
    """What shows that a column is an id."""

    evidence: str
    is_certain: bool = True
    of_subjects: bool = False
    """Whether its values repeat, so that rows with one value must stay together."""
    subjects: pd.Series | None = None
    """Each row's subject, where that is only a part of the id."""
    may_be_categories: bool = True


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


def tells_the_class(column: pd.Series, labels: pd.Series) -> bool:
    """Whether the column has a few values, and all the rows of each have one class."""
    if column[:100].nunique() > 2 * labels.nunique() + _FEWEST_SUBJECTS:
        return False
    distinct = column.nunique()
    is_few = 1 < distinct <= min(max(labels.nunique(), _FEWEST_SUBJECTS), column.count() / 10)
    return (
        is_few
        and column.count() > len(column) / 2
        and bool((labels.groupby(column).nunique() <= 1).all())
    )


def is_named_as_id(name: str) -> bool:
    return bool(_ID_NAME.search(_words(name)))


@dataclass
class IdFinder:
    """Judges the columns of one table, which hold floats or text."""

    table: Columns
    labels: pd.Series | None
    declared: Collection[str]
    """The columns that the format declares to be nominal."""

    def find(self, name: str) -> Id | None:
        """Return what shows that this column is an id, or None for a feature."""
        column, labels = self.table[name], self.labels
        is_text = column.dtype == "str"
        is_named = is_named_as_id(name)
        if not is_text and not _is_whole(column):
            is_doubtful = is_named and not _words(name).startswith("id ")  # as ID_ratio does
            return _perhaps_subjects("is named as one, but has fractions") if is_doubtful else None
        rows, known, distinct = len(column), column.count(), column.nunique()
        if distinct < 2:
            return None
        is_many = distinct >= _FEWEST_SUBJECTS or _are_numbered(column)
        is_one_class_each = is_many and labels is not None and _has_one_class_each(column, labels)
        repeats = bool(distinct < known) and (is_named or is_one_class_each)

        if name in self.declared:
            is_of_rows = distinct > max(20, 0.9 * rows)
        elif is_text:
            is_of_rows = distinct == rows or distinct > max(20, known / 2)
        else:
            is_index = bool(_INDEX_NAME.search(_words(name))) and known > rows / 2
            is_of_rows = (is_named or is_index) and distinct >= _NEARLY_ALL * known
        if is_of_rows:
            if is_text and (subjects := self._subjects_in(column)) is not None:
                what = f"an id that starts with its subject's, such as {subjects.min()!r}"
                return Id(what, of_subjects=True, subjects=subjects)
            what = "an id or free text" if is_text and name not in self.declared else "an id"
            return Id(what, of_subjects=repeats)
        if not is_text and distinct >= _NEARLY_ALL * rows:
            return self._row_id(name, repeats)
        if is_named:
            is_like_subjects = (
                is_one_class_each or known <= 20 * distinct or _PERSON.match(_words(name))
            )
            if distinct >= _FEWEST_SUBJECTS and is_like_subjects:
                return Id("a subject's id", of_subjects=True)
            return _perhaps_subjects(f"is named as one, and has {distinct} values")
        if is_one_class_each and labels is not None and (is_text or _is_numbering(column, labels)):
            return _perhaps_subjects(f"has {distinct} values, and the rows of each share a class")
        if distinct >= _FEWEST_SUBJECTS and _counts_subjects(column, name):
            return _perhaps_subjects(f"has {distinct} values that look like subjects' numbers")
        return None

    def _subjects_in(self, ids: pd.Series) -> pd.Series | None:
        """Return the ids' shortest starts that repeat and have one class each: S01 for S01_3."""
        if self.labels is None:
            return None
        most = ids.nunique() / 2
        for parts in range(1, _MOST_PARTS + 1):
            starts = ids.str.replace(rf"(?s)^((?:{_PART}){{{parts}}}).*", r"\1", regex=True)
            if starts.nunique() > most:
                break
            if _has_one_class_each(starts, self.labels):
                return starts
        return None

    def _row_id(self, name: str, repeats: bool) -> Id | None:
        """Judge a column of whole numbers that are nearly all distinct."""
        values, labels = self.table[name].dropna(), self.labels
        question = Id(
            "holds whole numbers that are nearly all distinct",
            is_certain=False,
            of_subjects=not values.is_unique,
            may_be_categories=False,
        )
        is_numbering = _NUMBERING_NAME.search(_words(name))
        follows_class = labels is not None and len(values) >= 20 and _follows_class(values, labels)
        if _is_dense(values):
            if is_numbering or _is_sorted(values):
                return Id("an id or a row number")
            if self._rankings > 2:  # ranks, since no table has so many ids
                return question if follows_class else None
            may_matter = values.min() > 1 and labels is not None and _differs(values, labels)
            return question if may_matter else Id("an id or a row number")
        if values.min() < 0:
            return None
        is_in_order = _is_sorted(values) and len(values) >= 8
        if is_numbering:
            is_certain = is_in_order or follows_class
            return Id("an id or a row number", of_subjects=repeats) if is_certain else question

        is_unnamed = self._is_unnamed(name)
        peers = self._count_peers(name)
        if peers and 2 * (peers + 1) >= len(self._numeric) and (is_unnamed or len(name) == 1):
            # Coordinates may be sorted, or may part the classes. Only an id does both.
            return question if is_in_order and follows_class else None
        if is_in_order or follows_class:
            return question
        is_first = name == next(iter(self.table))
        is_suspect = is_unnamed or (is_first and not peers) or _words(name).endswith("id")
        return (
            question if is_suspect and values.max() >= 1000 and not _are_amounts(values) else None
        )

    def _is_unnamed(self, name: str) -> bool:
        """Whether the name is a mere number, or is numbered as most are: V1, V2, ..."""
        namesakes = self._stems[name.rstrip(digits)]
        return name.isdecimal() or (name[-1].isdigit() and namesakes > max(1, len(self.table) / 3))

    def _count_peers(self, name: str) -> int:
        """Count the other columns that hold varied whole numbers too, over a like range."""
        own, others = self._whole.loc[name], self._whole.drop(name)
        is_varied = others["distinct"] >= own["distinct"] / 4
        has_like_range = (others["range"] / own["range"]).between(0.05, 20, inclusive="neither")
        return int((is_varied & has_like_range).sum())

    @cached_property
    def _stems(self) -> Counter[str]:
        return Counter(name.rstrip(digits) for name in self.table)

    @cached_property
    def _numeric(self) -> Columns:
        return {name: column for name, column in self.table.items() if column.dtype != "str"}

    @cached_property
    def _rankings(self) -> int:
        """How many different orders the columns of close, distinct whole numbers put the rows in.

        The counters of a shuffled table all give one order, the one that it had before.
        """
        rows = len(next(iter(self.table.values())))
        names = self._whole.index[self._whole["distinct"] >= _NEARLY_ALL * rows]
        orders: list[pd.Series] = []
        for name in names:
            column = self.table[name].dropna()
            if is_named_as_id(name) or not _is_dense(column) or len(orders) > 2:
                continue
            if all(abs(column.corr(other)) < 0.99 for other in orders):
                orders.append(column)
        return len(orders)

    @cached_property
    def _whole(self) -> pd.DataFrame:
        """For each column of whole numbers, how many differ and how far they range."""
        rows = {
            name: (column.nunique(), column.max() - column.min())
            for name, column in self._numeric.items()
            if _is_whole(column)
        }
        return pd.DataFrame(list(rows.values()), list(rows), ["distinct", "range"])


def _perhaps_subjects(evidence: str) -> Id:
    return Id(evidence, is_certain=False, of_subjects=True)


def _is_dense(values: pd.Series) -> bool:
    """Whether whole numbers lie so close together that measurements would repeat far more."""
    span = values.max() - values.min() + 1
    expected_repeats = len(values) ** 2 / (2 * span)
    fills_span = values.is_unique and span <= 1.1 * len(values)
    return bool(fills_span or expected_repeats > 10 * (1 + len(values) - values.nunique()))


def _is_sorted(values: pd.Series) -> bool:
    return values.is_monotonic_increasing or values.is_monotonic_decreasing


def _counts_subjects(column: pd.Series, name: str) -> bool:
    """Whether repeated values look like subjects' numbers, whatever the classes of their rows.

    They count 1, 2, 3, ... down the table. Under a name such as "userid", it is enough that each
    has as many rows, or that the rows of each stand together.
    """
    is_hinted = bool(_NUMBERING_NAME.search(_words(name))) or _words(name).endswith("id")
    values = column.dropna()
    if is_hinted:
        runs = (values != values.shift()).sum()
        return bool(values.value_counts().nunique() == 1 or runs == values.nunique())
    is_from_one = column.dtype != "str" and values.iloc[0] == 1
    return bool(is_from_one and values.diff()[1:].between(0, 1).all())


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


def _class_changes(column: pd.Series, labels: pd.Series) -> int:
    """How often the class changes when the rows are sorted by the column."""
    in_order = labels.loc[column.dropna().sort_values().index].dropna()
    return int((in_order != in_order.shift()).sum()) - 1


def _follows_class(column: pd.Series, labels: pd.Series) -> bool:
    """Whether each class has a range of the values to itself, or a few ranges, as batches do."""
    by_chance = len(column) * (1 - np.square(labels.value_counts(normalize=True)).sum())
    return bool(_class_changes(column, labels) < max(labels.nunique(), by_chance / 10))


def _differs(column: pd.Series, labels: pd.Series) -> bool:
    """Whether the values differ between the classes, by Kruskal and Wallis's test."""
    ranks = column[labels.notna()].rank()
    explained = ranks.groupby(labels).transform("mean").var() / ranks.var()
    return bool(chdtrc(labels.nunique() - 1, (len(ranks) - 1) * explained) < 1e-3)


def _has_one_class_each(column: pd.Series, labels: pd.Series) -> bool:
    """Whether rows that share a value share their class, more surely than chance would give."""
    values, classes = pd.factorize(column)[0], pd.factorize(labels)[0]
    is_known = (values >= 0) & (classes >= 0)
    values, classes = values[is_known], classes[is_known]
    distinct, sizes = len(np.unique(values)), np.bincount(classes)
    if distinct < 2 * len(sizes):
        return False
    two_rows_agree = np.square(sizes / len(classes)).sum()
    pairs = len(np.unique(values * len(sizes) + classes))
    if two_rows_agree ** (len(values) - pairs) > 1e-4:
        return False
    # Among small groups a few labels may differ, as when one was mistyped.
    mixed_by_chance = (1 - two_rows_agree) * (np.bincount(values) > 1).sum()
    return pairs - distinct <= (mixed_by_chance / 5 if len(values) <= 20 * distinct else 0)


def _are_numbered(column: pd.Series) -> bool:
    """Whether the values are one word with several numbers, as rat1 and rat2 are."""
    if column.dtype != "str":
        return False
    stems = {value.rstrip(digits) for value in column.dropna().unique()}
    return len(stems) == 1 and "" not in stems


def _is_numbering(column: pd.Series, labels: pd.Series) -> bool:
    """Whether whole numbers, each of one class, are codes and not a measurement that decides it.

    Codes have as many rows each, or their rows stand together, or the class jumps about among them.
    """
    sizes = column.value_counts()
    runs = (column.dropna().diff() != 0).sum()
    is_jumping = _class_changes(column, labels) > max(len(sizes) / 4, 2 * labels.nunique())
    return bool(sizes.nunique() == 1 or runs == len(sizes) or is_jumping)
