"""Tells copies of a row from rows that agree by chance, because their columns have few values."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import bdtrc, pdtrc

from luciola._util.arrays import Flags, Floats, Ints

_LEVEL = 1e-3
"""How improbable the repeats must be, for a test to call them copies."""
_MARGIN = 3
"""Chance is allowed this many times the repeats that we estimate for it."""
_CLASS_MARGIN = 2
"""The same for an estimate from a class's own rows, which already allows for a tight class."""
_OFTEN = 0.02
"""If chance repeats this share of the rows, equal rows are nothing strange."""
_ENOUGH_ROWS = 30
"""Among so many rows, a pattern is no accident."""
_FEWEST_KINDS = 4
"""Fewer distinct rows say nothing of a class's spread."""
_JUDGED_ROWS = 200
_COMPARED_CELLS = 300_000
_NEIGHBOURS = 5


def find_copies(values: Floats, labels: Ints, hashes: Ints) -> Flags:
    """Mark the rows that are copies or have one, given the rows' `row_hashes`.

    If chance explains the table's equal rows, none is marked. If it does not, all of them are,
    since nothing tells which of them were copied.
    """
    # A "kind" is the number of a distinct row. The hashes put them in a random but fixed order.
    _, first, kinds, counts = np.unique(
        hashes, return_index=True, return_inverse=True, return_counts=True
    )
    if counts.max() == 1:
        return np.zeros(len(values), dtype=np.bool_)
    chance = _Chance(values, first)
    classes = [np.unique(kinds[labels == c], return_counts=True) for c in np.unique(labels)]
    added = _topping_up(chance, classes, len(first))
    has_copies = (
        added.any()
        or _is_multiplied(counts, kinds, labels)
        or any(
            _lacks_triples(counts[part])
            or _rare_rows_repeat(chance, counts, part)
            or _share_defies_chance(chance, counts, part)
            for part in [np.arange(len(first)), *(part for part, _ in classes)]
        )
        or any(_is_oversampled(chance, part, times, len(first)) for part, times in classes)
    )
    is_copied = (counts > 1) & has_copies
    # A common row, such as one of zeros, is still no copy, and as one group would upset each split.
    for kind in np.flatnonzero(is_copied & (counts - added > max(_ENOUGH_ROWS, len(values) / 10))):
        is_copied[kind] = _MARGIN * chance.of(int(kind)) < 1
    return is_copied[kinds]


def are_ordinary(values: Floats, hashes: Ints, rows: Flags) -> bool:
    """Whether these rows are of a sort that often agrees with another by chance."""
    _, first, kinds = np.unique(hashes, return_index=True, return_inverse=True)
    return _Chance(values, first).mean(np.unique(kinds[rows])[:_ENOUGH_ROWS]) > _OFTEN


def row_hashes(values: Floats) -> Ints:
    """Return 64 bits for each row, which are equal where the rows are."""
    hashes = np.zeros(len(values), dtype=np.uint64)
    for column in values.T:
        hashes = pd.util.hash_array((hashes + np.uint64(1)) ^ _bits(column))
    return hashes.view(np.int64)


def _bits(values: Floats) -> NDArray[np.uint64]:
    """Return the cells as whole numbers, so that a missing cell equals another."""
    return np.where(np.isnan(values), np.nan, values + 0.0).view(np.uint64)


def _is_improbable(count: Ints | int, expected: Floats | float) -> bool:
    """Whether any of these Poisson counts is far above its mean."""
    return bool(np.any(pdtrc(np.subtract(count, 1), expected) < _LEVEL))


def _is_multiplied(counts: Ints, kinds: Ints, labels: Ints) -> bool:
    """Whether the table is a smaller one several times over, labels and all."""
    with_label = np.unique(labels * len(counts) + kinds, return_counts=True)[1]
    return len(counts) >= _ENOUGH_ROWS and np.gcd.reduce(with_label) > 1


def _lacks_triples(counts: Ints) -> bool:
    """Whether there are too many pairs of equal rows for so few triples.

    However rows are drawn independently, 2 pairs² <= 3 singles triples, but for noise. That is
    Cauchy and Schwarz's inequality for a mixture of Poisson counts.
    """
    singles, pairs, triples = (int((counts == size).sum()) for size in (1, 2, 3))
    if pairs < _ENOUGH_ROWS:
        return False
    return _is_improbable(pairs, np.sqrt(1.5 * _at_most(singles) * _at_most(triples)))


def _at_most(count: int) -> float:
    """Return a high estimate of the mean of a Poisson count."""
    return float(count + 3 * np.sqrt(count) + 4)


def _judged(kinds: Ints, part: Ints, distinct: int) -> Ints:
    """Return as many of these kinds as their part of the table has time for."""
    return kinds[: max(_ENOUGH_ROWS, _JUDGED_ROWS * len(part) // distinct)]


def _rare_rows_repeat(chance: "_Chance", counts: Ints, part: Ints) -> bool:
    """Whether rows repeat that are unlike the others.

    Of n distinct rows, at most about n x repeat by chance among those with a chance of x or less.
    """
    repeated = part[counts[part] > 1]
    judged = _judged(repeated, part, len(counts))
    if not len(judged):
        return False
    chances = np.sort([chance.of(kind) for kind in judged])
    expected = _MARGIN * chances * len(part) * len(judged) / len(repeated)
    # Where rows often agree by chance, one or two that surprise us may be of a small, tight class.
    excused = 2 if chance.mean(np.arange(min(len(counts), _ENOUGH_ROWS))) > _OFTEN else 0
    return _is_improbable(np.arange(1, len(judged) + 1)[excused:], expected[excused:])


def _share_defies_chance(chance: "_Chance", counts: Ints, part: Ints) -> bool:
    """Whether far more of these rows repeat than chance would have it, or next to none.

    In the second case the table lists each case once, as one of all combinations does, and so
    whatever repeats in it is a copy.
    """
    if len(part) < _ENOUGH_ROWS:
        return False
    judged = _judged(part, part, len(counts))
    repeated = int((counts[part] > 1).sum())
    expected = len(part) * chance.mean(judged)
    if expected > _ENOUGH_ROWS * max(1, repeated):
        return True
    allowed = len(part) * chance.mean(judged, _MARGIN)
    # A share under a tenth may come from a few crowded rows that the judged ones have missed.
    return repeated > len(part) / 10 and _is_improbable(repeated, max(allowed, len(part) / 10))


def _is_oversampled(chance: "_Chance", part: Ints, counts: Ints, distinct: int) -> bool:
    """Whether the less typical half of a class repeats far more than the class's spread explains.

    Chance repeats a class's typical rows, while oversampling takes any row alike. `part` holds the
    class's kinds, and `counts` how often the class has each.
    """
    # Around a row that dwarfs the others, chance gives more repeats than distinct rows can show.
    if (counts > 1).mean() <= 0.1 or counts.max() > _ENOUGH_ROWS * np.median(counts):
        return False
    own = chance.within(part)
    judged = _judged(np.arange(len(part)), part, distinct)
    atypical = np.array(sorted(judged, key=own.of)[: (len(judged) + 1) // 2])
    allowed = max(0.1, own.mean(atypical, _CLASS_MARGIN), chance.mean(part[atypical]))
    return bool(bdtrc((counts[atypical] > 1).sum() - 1, len(atypical), allowed) < _LEVEL)


def _topping_up(chance: "_Chance", classes: list[tuple[Ints, Ints]], distinct: int) -> Ints:
    """Count, for each kind, the copies that make a class exactly as large as the largest.

    Such a class may have too few kinds for `_is_oversampled`. They are scattered and all repeat,
    while most kinds of a class of the same size come once. `classes` holds each class's kinds, and
    how often it has each.
    """
    added = np.zeros(distinct, dtype=np.int64)
    size = max(counts.sum() for _, counts in classes)
    largest = [(part, counts) for part, counts in classes if counts.sum() == size]
    if size <= _ENOUGH_ROWS or not any(
        np.median(counts) == 1 and _MARGIN * len(part) > size for part, counts in largest
    ):
        return added
    for part, counts in largest:
        if counts.min() > 1 and len(part) >= _FEWEST_KINDS:
            judged = np.arange(min(len(part), _ENOUGH_ROWS))
            if _CLASS_MARGIN * chance.within(part).mean(judged) < 1:
                added[part] += counts - 1
    return added


class _Chance:
    """Estimates how many equals a row would have by chance, from the other `distinct` rows.

    A near neighbour divides the columns in two: those where it agrees with the row, and the rest.
    Taking the two parts to be independent gives an estimate that allows for columns that go
    together within a part. The highest estimate counts, that of independent columns among them.
    """

    def __init__(self, values: Floats, distinct: Ints) -> None:
        self._values, self._distinct = values, distinct
        sample = values[distinct[: max(1_000, _COMPARED_CELLS // values.shape[1])]]
        self._starts = _variable_starts(sample)
        sample = self._variables(sample)
        self._sample = _bits(sample)
        grids = enumerate(np.unique(column[~np.isnan(column)]) for column in sample.T)
        self._grids = {j: (v, np.diff(v).min()) for j, v in grids if len(v) > _ENOUGH_ROWS}
        self._known: dict[int, float] = {}

    def of(self, kind: int) -> float:
        """Return the estimate for the distinct row of this number."""
        if kind not in self._known:
            (row,) = self._variables(self._values[self._distinct[[kind]]])
            self._known[kind] = self._estimate(row)
        return self._known[kind]

    def mean(self, kinds: Ints, times: float = 1) -> float:
        """Return the share of these rows that chance, or `times` as much, would repeat."""
        return float(np.mean([min(1, times * self.of(kind)) for kind in kinds]))

    def within(self, part: Ints) -> "_Chance":
        """Return the estimates from these kinds alone, which it numbers anew from 0."""
        return _Chance(self._values, self._distinct[part])

    def _variables(self, rows: Floats) -> Floats:
        """Return the rows with each run of one-hot columns as one column."""
        sizes = np.diff(self._starts, append=rows.shape[1])
        places = np.arange(rows.shape[1]) - np.repeat(self._starts, sizes) + 1
        return np.add.reduceat(rows * places, self._starts, axis=1)

    def _estimate(self, row: Floats) -> float:
        agrees = self._sample == _bits(row)
        agrees = agrees[~agrees.all(axis=1)]
        size = len(self._sample)
        shares = (agrees.sum(axis=0) + self._crowding(row)) / size
        best = shares.prod()
        for same in agrees[np.argsort(-agrees.sum(axis=1), kind="stable")[:_NEIGHBOURS]]:
            rest = max(agrees[:, ~same].all(axis=1).sum() / size, shares[~same].prod())
            best = max(best, agrees[:, same].all(axis=1).sum() / size * rest)
        return float(best * len(self._distinct))

    def _crowding(self, row: Floats) -> Floats:
        """Return, for each cell, the share of the possible values near it that the column takes.

        It is 1 for a category or a small count, and tiny for a measurement with many digits.
        """
        crowding = np.ones(len(row))
        for column, (grid, step) in self._grids.items():
            if not np.isnan(row[column]):
                place = np.searchsorted(grid, row[column])
                near = grid[max(0, place - 2) : place + 3]
                crowding[column] = step * (len(near) - 1) / (near[-1] - near[0])
        return crowding


def _variable_starts(rows: Floats) -> Ints:
    """Return each variable's first column. Adjacent 0/1 columns that are never both 1 are one."""
    starts = []
    taken = np.ones(len(rows), dtype=np.bool_)
    for position, column in enumerate(rows.T):
        ones = column == 1
        if not (ones | (column == 0)).all():
            ones = np.ones_like(ones)
        if (ones & taken).any() or taken.all():
            starts.append(position)
            taken = ones
        else:
            taken = taken | ones
    return np.array(starts)
