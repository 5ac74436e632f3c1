"""Cooper's method, and the search for the best known centres that is built on it.

L. Cooper (1964), Heuristic methods for location-allocation problems, SIAM Review 6(1), 37-53.
For squared distances a centre moves to its rows' mean, and the method is then Lloyd's k-means.
"""

import numpy as np

from luciola._util.arrays import Floats, Ints
from luciola.centroids.exact import geometric_medians
from luciola.centroids.objectives import nearest
from luciola.kernels.compiler import kernel
from luciola.kernels.maths import copy_row, squared_distance

_SWAPS_A_START = 100
_SETTLED = 1e-7
_MOST_ROUNDS = 200


def cooper(
    rows: Floats, clusters: int, starts: int, rng: np.random.Generator, squared: bool = False
) -> Floats:
    """The best centres from so many starts, each on random rows."""
    found = [descend_from_random_rows(rows, clusters, rng, squared) for _ in range(starts)]
    return polished(rows, min(found, key=lambda result: result[1])[0], squared)


def best_known(
    rows: Floats, clusters: int, descents: int, rng: np.random.Generator, squared: bool = False
) -> Floats:
    """The best centres that so many descents find, by random swaps.

    From each start, one centre at a time jumps to a random place, and stays if that helps.
    """
    found = []
    for done in range(0, descents, _SWAPS_A_START):
        centres, value = descend_from_random_rows(rows, clusters, rng, squared)
        for _ in range(min(_SWAPS_A_START, descents - done) - 1):
            trial = centres.copy()
            one, other = rows[rng.integers(len(rows), size=2)]
            # Some optima are reached from no row, but from between two.
            trial[rng.integers(clusters)] = one + rng.integers(2) * rng.random() * (other - one)
            trial, trial_value = _descend(rows, trial, squared)
            if trial_value < value:
                centres, value = trial, trial_value
        found.append((centres, value))
    return polished(rows, min(found, key=lambda result: result[1])[0], squared)


def descend_from_random_rows(
    rows: Floats, clusters: int, rng: np.random.Generator, squared: bool
) -> tuple[Floats, float]:
    """The centres at which one start ends, and their sum."""
    return _descend(rows, rows[rng.choice(len(rows), clusters, replace=False)], squared)


def polished(rows: Floats, centres: Floats, squared: bool) -> Floats:
    """Cooper's two steps with exact medians or means, until no row changes its centre."""
    centres = centres.copy()
    labels = nearest(rows, centres)
    for _ in range(_MOST_ROUNDS):
        used, codes = np.unique(labels, return_inverse=True)
        if squared:
            centres[used] = [rows[labels == label].mean(axis=0) for label in used]
        else:
            centres[used] = geometric_medians(rows, codes)[0]
        previous = labels
        labels = nearest(rows, centres)
        if np.array_equal(previous, labels):
            break
    return centres


@kernel
def _descend(rows: Floats, centres: Floats, squared: bool) -> tuple[Floats, float]:
    """Move the centres to a local minimum, in place, and return them with their sum.

    Each round assigns the rows, and moves each centre to a weighted mean of its rows. For plain
    distances that is one of Weiszfeld's steps; for squared ones all rows weigh the same.
    """
    clusters, inputs = centres.shape
    last = value = np.inf
    for _ in range(_MOST_ROUNDS):
        pulls, weights = np.zeros((clusters, inputs)), np.zeros(clusters)
        coincident: Ints = np.zeros(clusters, dtype=np.intp)
        value = 0.0
        farthest, widest = 0, 0.0
        for i in range(len(rows)):
            closest, least = 0, np.inf
            for c in range(clusters):
                square = squared_distance(rows, i, centres, c)
                if square < least:
                    closest, least = c, square
            distance = least if squared else np.sqrt(least)
            value += distance
            if distance > widest:
                farthest, widest = i, distance
            if distance == 0.0 and not squared:
                coincident[closest] += 1
                continue
            weight = 1.0 if squared else 1.0 / distance
            weights[closest] += weight
            for k in range(inputs):
                pulls[closest, k] += weight * (rows[i, k] - centres[closest, k])
        if last - value <= _SETTLED * value:
            break
        last = value
        for c in range(clusters):
            if not (weights[c] or coincident[c]):  # it has no rows, so it takes the worst served
                copy_row(rows, farthest, centres, c)
            pull = 0.0
            for k in range(inputs):
                pull += pulls[c, k] ** 2
            pull = np.sqrt(pull)
            if pull > coincident[c]:  # each row under the centre cancels a unit of the pull
                for k in range(inputs):
                    centres[c, k] += pulls[c, k] * (1 - coincident[c] / pull) / weights[c]
    return centres, value
