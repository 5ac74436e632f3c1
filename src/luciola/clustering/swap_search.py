"""The clusterer's default search: spread-out starts, and then swaps of one centre at a time.

The starts are those of D. Arthur and S. Vassilvitskii (2007), k-means++: the advantages of careful
seeding. Each start or swap is followed by Cooper's method, with the bound of G. Hamerly (2010),
Making k-means even faster. For squared distances, single rows then change cluster as in
J. A. Hartigan (1975), Clustering Algorithms.
"""

from typing import NamedTuple

import numpy as np

from luciola._util.arrays import Floats, Ints
from luciola.centroids.objectives import nearest
from luciola.clustering.cooper import polished
from luciola.kernels.compiler import inlined, kernel
from luciola.kernels.maths import squared_distance

# The work is capped by counts, and not by the clock, so that a result repeats.
_STARTS = 10
_FEWEST_SWAPS, _MOST_SWAPS = 10, 2_000
_WORK = 5e9
"""The swaps end when the search has read about so many coordinates."""
_PATIENCE = 60
"""After so many vain swaps in a row, and 5 more for each centre, the search starts afresh."""
_CANDIDATES = 6
_SETTLED = 1e-7
_MOST_ROUNDS = 300


class _Minimum(NamedTuple):
    centres: Floats
    value: float


def swap_search(rows: Floats, clusters: int, rng: np.random.Generator, squared: bool) -> Floats:
    """Return the best centres that the search finds. If enough rows differ, each has a row."""
    search = _Search(rows, clusters, rng, squared)
    best = current = min((search.start() for _ in range(_STARTS)), key=lambda found: found.value)
    vain_swaps = 0
    for swaps in range(min(_MOST_SWAPS, 10 * len(rows))):
        if clusters == 1 or not best.value or (swaps >= _FEWEST_SWAPS and search.work > _WORK):
            break
        if vain_swaps > _PATIENCE + 5 * clusters:
            current, vain_swaps = search.start(), 0
        trial = search.random_swap(current) if swaps % 2 else search.cheapest_swap(current)
        vain_swaps = 0 if trial.value < current.value * (1 - _SETTLED) else vain_swaps + 1
        current = min(current, trial, key=lambda found: found.value)
        best = min(best, current, key=lambda found: found.value)
    return _with_no_empty_cluster(rows, polished(rows, best.centres, squared), squared)


def _with_no_empty_cluster(rows: Floats, centres: Floats, squared: bool) -> Floats:
    """Move each centre that has no rows onto the row that is served worst, which lowers the sum."""
    for _ in range(2 * len(centres)):
        empty = np.setdiff1d(np.arange(len(centres)), nearest(rows, centres))
        _, losses, _ = _two_nearest(rows, centres, squared)
        if not (len(empty) and losses.any()):
            break
        centres[empty[0]] = rows[losses.argmax()]
        centres = polished(rows, centres, squared)
    return centres


class _Search:
    """The moves of the search, each of which ends in a local minimum, and a count of their work.

    A row's loss is its distance, plain or squared, to its nearest centre.
    """

    def __init__(
        self, rows: Floats, clusters: int, rng: np.random.Generator, squared: bool
    ) -> None:
        self._rows = rows
        self._clusters = clusters
        self._rng = rng
        self._squared = squared
        self.work = 0

    def start(self) -> _Minimum:
        """Place the centres in turn, each on the best of a few rows that are badly served."""
        rows = self._rows
        chosen = [self._rng.integers(len(rows))]
        losses = self._losses_to(chosen[0])
        while len(chosen) < self._clusters:
            after = {i: np.minimum(losses, self._losses_to(i)) for i in self._candidates(losses)}
            chosen.append(min(after, key=lambda i: after[i].sum()))
            losses = after[chosen[-1]]
        return self._descend(rows[chosen])

    def cheapest_swap(self, found: _Minimum) -> _Minimum:
        """Of the moves of any centre onto one of a few badly served rows, make the best."""
        labels, first, second = _two_nearest(self._rows, found.centres, self._squared)
        self._count(len(labels) * self._clusters)
        moves = []
        for row in self._candidates(first):
            to_row = self._losses_to(row)
            kept = np.minimum(first, to_row)
            costs = np.bincount(labels, np.minimum(second, to_row) - kept, self._clusters)
            costs[labels[row]] = np.inf  # its own centre would only move back
            moves.append((kept.sum() + costs.min(), costs.argmin(), row))
        _, centre, row = min(moves)
        return self._descend_after_move(found, centre, self._rows[row])

    def random_swap(self, found: _Minimum) -> _Minimum:
        """Move a random centre onto a random row, or between two."""
        rng = self._rng
        one, other = self._rows[rng.integers(len(self._rows), size=2)]
        place = one + rng.integers(2) * rng.random() * (other - one)
        return self._descend_after_move(found, rng.integers(self._clusters), place)

    def _candidates(self, losses: Floats) -> Ints:
        """Draw a few rows, each with a chance in proportion to its loss."""
        totals = np.cumsum(losses)
        return np.searchsorted(totals, totals[-1] * self._rng.random(_CANDIDATES))

    def _losses_to(self, row: int | np.integer) -> Floats:
        self._count(len(self._rows))
        return _two_nearest(self._rows, self._rows[row][None], self._squared)[1]

    def _descend_after_move(
        self, found: _Minimum, centre: int | np.integer, place: Floats
    ) -> _Minimum:
        centres = found.centres.copy()
        centres[centre] = place
        return self._descend(centres)

    def _descend(self, centres: Floats) -> _Minimum:
        value, distances = _descend(self._rows, centres, self._squared)
        self._count(distances)
        return _Minimum(centres, value)

    def _count(self, distances: int) -> None:
        self.work += distances * (self._rows.shape[1] + 8)  # a short row has its overhead too


@inlined
def _scan(rows: Floats, i: int, centres: Floats) -> tuple[int, float, float]:
    """Return row i's nearest centre, and its squared distances to that and to the next nearest."""
    closest, first, second = 0, np.inf, np.inf
    for c in range(len(centres)):
        square = squared_distance(rows, i, centres, c)
        second = min(second, max(first, square))
        if square < first:
            closest, first = c, square
    return closest, first, second


@kernel
def _two_nearest(rows: Floats, centres: Floats, squared: bool) -> tuple[Ints, Floats, Floats]:
    """Return each row's nearest centre, its loss, and its loss if that centre were gone."""
    labels = np.empty(len(rows), dtype=np.intp)
    first, second = np.empty(len(rows)), np.empty(len(rows))
    for i in range(len(rows)):
        labels[i], first[i], second[i] = _scan(rows, i, centres)
        if not squared:
            first[i], second[i] = np.sqrt(first[i]), np.sqrt(second[i])
    return labels, first, second


@kernel
def _descend(rows: Floats, centres: Floats, squared: bool) -> tuple[float, int]:
    """Move the centres to a local minimum, in place. Return the sum, and the distances computed.

    Each round assigns the rows, and moves each centre to its rows' mean, or by one of Weiszfeld's
    steps toward their median. A row is compared with the other centres only if one may be nearer.
    """
    clusters, inputs = centres.shape
    labels = np.zeros(len(rows), dtype=np.intp)
    clearance = np.zeros(len(rows))  # no other centre is nearer to the row than this
    last = value = np.inf
    longest_step = 0.0
    distances = 0
    for _ in range(_MOST_ROUNDS):
        pulls = np.zeros((clusters, inputs))
        weights, coincident = np.zeros(clusters), np.zeros(clusters)
        value = 0.0
        distances += 2 * len(rows)
        for i in range(len(rows)):
            clearance[i] = max(0.0, clearance[i] - longest_step)
            square = squared_distance(rows, i, centres, labels[i])
            if square >= clearance[i] * clearance[i]:
                labels[i], square, second = _scan(rows, i, centres)
                clearance[i] = np.sqrt(second)
                distances += clusters
            c = labels[i]
            loss = square if squared else np.sqrt(square)
            value += loss
            if loss == 0.0 and not squared:
                coincident[c] += 1
                continue
            weight = 1.0 if squared else 1.0 / loss
            weights[c] += weight
            for k in range(inputs):
                pulls[c, k] += weight * (rows[i, k] - centres[c, k])
        if last - value <= _SETTLED * value:
            break
        last = value
        longest_step = 0.0
        for c in range(clusters):
            pull = 0.0
            for k in range(inputs):
                pull += pulls[c, k] ** 2
            pull = np.sqrt(pull)
            if pull > coincident[c]:  # each row under the centre cancels a unit of the pull
                share = (1 - coincident[c] / pull) / weights[c]
                longest_step = max(longest_step, share * pull)
                for k in range(inputs):
                    centres[c, k] += share * pulls[c, k]
    if squared:
        saved, passes = _move_single_rows(rows, centres, labels)
        return max(0.0, value - saved), distances + passes * len(rows) * clusters
    return value, distances


@kernel
def _move_single_rows(rows: Floats, means: Floats, labels: Ints) -> tuple[float, int]:
    """Move each row to another cluster if that saves squares, once both means have followed it.

    It changes `means` and `labels` in place, and returns the squares saved and its passes.
    """
    sizes = np.zeros(len(means))
    for label in labels:
        sizes[label] += 1
    saved = 0.0
    for passes in range(1, _MOST_ROUNDS):
        saved_before = saved
        for i, old in enumerate(labels):
            if sizes[old] == 1:
                continue
            to_stay = squared_distance(rows, i, means, old) * sizes[old] / (sizes[old] - 1)
            new, least = old, to_stay
            for c in range(len(means)):
                to_join = squared_distance(rows, i, means, c) * sizes[c] / (sizes[c] + 1)
                if c != old and to_join < least:
                    new, least = c, to_join
            if new != old:
                saved += to_stay - least
                labels[i] = new
                sizes[old] -= 1
                sizes[new] += 1
                for k in range(rows.shape[1]):
                    means[old, k] -= (rows[i, k] - means[old, k]) / sizes[old]
                    means[new, k] += (rows[i, k] - means[new, k]) / sizes[new]
        if saved - saved_before <= 0.01 * saved:
            return saved, passes
    return saved, _MOST_ROUNDS
