"""What the optimizers minimise: Eq. 7, its mix with the error, and the sum without labels."""

import math
from typing import Any

import numpy as np

from luciola._util.arrays import Floats, Ints
from luciola.kernels.compiler import inlined, kernel
from luciola.kernels.simd import (
    WIDTH,
    aligned_zeros,
    keep_rolled,
    load,
    multiply_add,
    repeat,
    sqrt,
    store,
    subtract,
    where_less,
)

_WIDE = 16
"""With fewer inputs the roots take most of the time, and pairing candidates only slows them."""


class Distance:
    """Eq. 7: the mean Euclidean distance from each training row to its own class's centroid.

    A point is all the centroids end to end, with each input's training range mapped to [0, 1].
    """

    def __init__(self, rows: Floats, labels: Ints) -> None:
        self.classes = int(labels.max()) + 1
        self.dimension = self.classes * rows.shape[1]
        self._low, self._high = rows.min(axis=0), rows.max(axis=0)
        self._span = self._high - self._low
        self._box = np.tile([self._low, self._span], self.classes)
        self._count = len(rows)
        self._blocks = _pack(rows, labels, self.classes)

    def __call__(self, points: Floats) -> Floats:
        values = np.empty(len(points))  # numba is slow to hand back an array of its own
        self._score(points, self._box, values)
        return values

    def centroids(self, point: Floats) -> Floats:
        """The centroids that a point stands for, one a row."""
        return self._low + point.reshape(self.classes, -1) * self._span

    def value(self, centroids: Floats) -> float:
        """The objective at centroids given in the inputs' own units."""
        value = np.empty(1)
        self._score(centroids.reshape(1, -1), np.tile([[0.0], [1.0]], centroids.size), value)
        return float(value[0])

    def _score(self, points: Floats, box: Floats, values: Floats) -> None:
        """Put each point's value in `values`. `box` has a row of low ends, and a row of spans."""
        blocks, filled, owners = self._blocks
        _mean_distance(points, box, blocks, filled, owners, self._count, values)


class Mixed(Distance):
    """Half the training error rate plus half of Eq. 7 over the box's diagonal. Not convex."""

    def __init__(self, rows: Floats, labels: Ints) -> None:
        super().__init__(rows, labels)
        self.diagonal = math.sqrt(math.fsum(self._span * self._span)) or 1.0

    def _score(self, points: Floats, box: Floats, values: Floats) -> None:
        blocks, filled, owners = self._blocks
        _error_and_distance(points, box, blocks, filled, owners, self._count, self.diagonal, values)


class SumOfDistances(Distance):
    """The sum of distances, plain or squared, from each row to its nearest centre. Not convex."""

    def __init__(self, rows: Floats, clusters: int, squared: bool = False) -> None:
        super().__init__(rows, np.zeros(len(rows), dtype=np.intp))
        self._squared = squared
        self.classes = clusters
        self.dimension = clusters * rows.shape[1]
        self._box = np.tile(self._box, clusters)

    def _score(self, points: Floats, box: Floats, values: Floats) -> None:
        blocks, filled, _ = self._blocks
        _sum_to_nearest(points, box, blocks, filled, self._squared, values)


OBJECTIVES = {"distance": Distance, "mixed": Mixed}


def _pack(rows: Floats, labels: Ints, classes: int) -> tuple[Floats, Floats, Ints]:
    """Lay each class's rows out in blocks of `WIDTH`, input by input, as the kernels read them.

    Returns the blocks, a 1 for each lane that holds a row and a 0 for padding, and each block's
    class.
    """
    owners = np.repeat(np.arange(classes), -(-np.bincount(labels) // WIDTH))
    blocks = aligned_zeros(len(owners), rows.shape[1], WIDTH)
    filled = np.zeros((len(owners), WIDTH))
    _fill(rows, labels, np.searchsorted(owners, np.arange(classes)) * WIDTH, blocks, filled)
    return blocks, filled, owners


@kernel
def _fill(rows: Floats, labels: Ints, next_slot: Ints, blocks: Floats, filled: Floats) -> None:
    """Copy each row into the next free lane of its class's blocks."""
    for i, label in enumerate(labels):
        block, lane = divmod(next_slot[label], WIDTH)
        next_slot[label] += 1
        filled[block, lane] = 1.0
        for k in range(rows.shape[1]):
            blocks[block, k, lane] = rows[i, k]


@inlined
def _to_centroids(points: Floats, box: Floats, inputs: int) -> Floats:
    """Map points of the unit box to centroids, indexed by candidate, class and input."""
    count, dimension = points.shape
    centroids = np.empty((count, dimension))
    for p in range(count):
        for k in range(dimension):
            centroids[p, k] = box[0, k] + points[p, k] * box[1, k]
    return centroids.reshape(count, dimension // inputs, inputs)


@inlined
def _squared_distances(
    blocks: Floats, block: int, centroids: Floats, p: int, q: int, c: int
) -> Any:
    """The squared distances from a block's rows to class c's centroid in candidates p and q.

    Two candidates share each load, and give the processor two independent sums to work on.
    """
    inputs = blocks.shape[1]
    to_p, to_q = repeat(0.0), repeat(0.0)
    for k in range(inputs):
        keep_rolled()  # unrolled, it needs more registers than AVX2 has
        column = load(blocks, block * inputs + k)
        offset = subtract(column, repeat(centroids[p, c, k]))
        to_p = multiply_add(offset, offset, to_p)
        offset = subtract(column, repeat(centroids[q, c, k]))
        to_q = multiply_add(offset, offset, to_q)
    return to_p, to_q


@inlined
def _add(sums: Floats, p: int, losses: Any, weight: Any) -> None:
    """Add the weighted losses to candidate p's sums, lane by lane."""
    store(sums, p, multiply_add(losses, weight, load(sums, p)))


@inlined
def _lane_means(sums: Floats, count: int, means: Floats) -> None:
    """Put in `means` each candidate's total over the lanes, divided by `count`."""
    for p in range(len(means)):
        total = 0.0
        for lane in range(WIDTH):
            total += sums[p, lane]
        means[p] = total / count


@kernel
def _mean_distance(
    points: Floats,
    box: Floats,
    blocks: Floats,
    filled: Floats,
    owners: Ints,
    count: int,
    values: Floats,
) -> None:
    """Put each point's Eq. 7 in `values`."""
    centroids = _to_centroids(points, box, blocks.shape[1])
    sums = np.zeros((len(points), WIDTH))
    paired = len(points) // 2 * 2 if blocks.shape[1] >= _WIDE else 0
    for block, owner in enumerate(owners):  # a block stays in cache for all the candidates
        weight = load(filled, block)
        for p in range(0, paired, 2):
            to_p, to_q = _squared_distances(blocks, block, centroids, p, p + 1, owner)
            _add(sums, p, sqrt(to_p), weight)  # Eq. 7
            _add(sums, p + 1, sqrt(to_q), weight)
        for p in range(paired, len(points)):
            to_p, _ = _squared_distances(blocks, block, centroids, p, p, owner)
            _add(sums, p, sqrt(to_p), weight)  # Eq. 7
    _lane_means(sums, count, values)


@inlined
def _mark_wrong(wrong: Any, to_true: Any, to_rival: Any, rival_is_first: bool) -> Any:
    """Set `wrong` to 1 in each lane where the rival's centroid beats the true class's."""
    if rival_is_first:  # a tie goes to the first class
        return where_less(to_true, to_rival, wrong, repeat(1.0))
    return where_less(to_rival, to_true, repeat(1.0), wrong)


@kernel
def _error_and_distance(
    points: Floats,
    box: Floats,
    blocks: Floats,
    filled: Floats,
    owners: Ints,
    count: int,
    diagonal: float,
    values: Floats,
) -> None:
    """Put each point's mixed objective in `values`."""
    centroids = _to_centroids(points, box, blocks.shape[1])
    sums = np.zeros((len(points) + 1, WIDTH))  # the spare row takes an odd candidate's double
    scale = repeat(1.0 / diagonal)
    for block, owner in enumerate(owners):
        weight = load(filled, block)
        for p in range(0, len(points), 2):
            q = min(p + 1, len(points) - 1)
            true_p, true_q = _squared_distances(blocks, block, centroids, p, q, owner)
            wrong_p, wrong_q = repeat(0.0), repeat(0.0)
            for rival in range(centroids.shape[1]):
                if rival != owner:
                    to_p, to_q = _squared_distances(blocks, block, centroids, p, q, rival)
                    wrong_p = _mark_wrong(wrong_p, true_p, to_p, rival < owner)
                    wrong_q = _mark_wrong(wrong_q, true_q, to_q, rival < owner)
            loss_p = multiply_add(sqrt(true_p), scale, wrong_p)
            loss_q = multiply_add(sqrt(true_q), scale, wrong_q)
            _add(sums, p, loss_p, weight)
            _add(sums, p + 1, loss_q, weight)
    _lane_means(sums, 2 * count, values)


@kernel
def _sum_to_nearest(
    points: Floats, box: Floats, blocks: Floats, filled: Floats, squared: bool, values: Floats
) -> None:
    """Put in `values` each point's sum of distances from the rows to their nearest centres."""
    centres = _to_centroids(points, box, blocks.shape[1])
    sums = np.zeros((len(points) + 1, WIDTH))
    for block in range(len(blocks)):
        weight = load(filled, block)
        for p in range(0, len(points), 2):
            q = min(p + 1, len(points) - 1)
            least_p, least_q = _squared_distances(blocks, block, centres, p, q, 0)
            for c in range(1, centres.shape[1]):
                to_p, to_q = _squared_distances(blocks, block, centres, p, q, c)
                least_p = where_less(to_p, least_p, to_p, least_p)
                least_q = where_less(to_q, least_q, to_q, least_q)
            if not squared:
                least_p, least_q = sqrt(least_p), sqrt(least_q)
            _add(sums, p, least_p, weight)
            _add(sums, p + 1, least_q, weight)
    _lane_means(sums, 1, values)


@kernel
def nearest(rows: Floats, centroids: Floats) -> Ints:
    """The index of each row's nearest centroid, the first one in a tie.

    It rounds as the objectives do, so it makes the same errors that `Mixed` counts.
    """
    inputs = rows.shape[1]
    block = np.zeros((1, inputs, WIDTH))
    candidate = centroids.reshape(1, len(centroids), inputs)
    winners = np.empty(len(rows), dtype=np.intp)
    lanes = np.empty((1, WIDTH))
    for start in range(0, len(rows), WIDTH):
        size = min(WIDTH, len(rows) - start)
        for lane in range(size):
            for k in range(inputs):
                block[0, k, lane] = rows[start + lane, k]
        least, winner = repeat(np.inf), repeat(0.0)
        for c in range(len(centroids)):
            distance, _ = _squared_distances(block, 0, candidate, 0, 0, c)
            winner = where_less(distance, least, repeat(float(c)), winner)
            least = where_less(distance, least, distance, least)
        store(lanes, 0, winner)
        for lane in range(size):
            winners[start + lane] = int(lanes[0, lane])
    return winners
