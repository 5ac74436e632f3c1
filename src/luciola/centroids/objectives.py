"""What the optimizers minimise: Eq. 7, its mix with the error, and the sum without labels."""

import math
from typing import Any

import numpy as np

from luciola.arrays import Floats, Ints
from luciola.kernels.compiler import inlined, kernel
from luciola.kernels.lanes import (
    WIDTH,
    load,
    multiply_add,
    repeat,
    sqrt,
    store,
    subtract,
    where_less,
)


class Distance:
    """Eq. 7: the mean Euclidean distance from each training row to its own class's centroid.

    A point is all the centroids end to end, with each input's training range mapped to [0, 1].
    """

    def __init__(self, rows: Floats, labels: Ints) -> None:
        self.classes = int(labels.max()) + 1
        self.dimension = self.classes * rows.shape[1]
        self._low, self._high = rows.min(axis=0), rows.max(axis=0)
        self._span = self._high - self._low
        self._count = len(rows)
        self._blocks = _pack(rows, labels, self.classes)

    def __call__(self, points: Floats) -> Floats:
        return self._score(points, self._low, self._span)

    def centroids(self, point: Floats) -> Floats:
        """The centroids that a point stands for, one a row."""
        return self._low + point.reshape(self.classes, -1) * self._span

    def value(self, centroids: Floats) -> float:
        """The objective at centroids given in the inputs' own units."""
        origin, unit = np.zeros_like(self._low), np.ones_like(self._low)
        return float(self._score(centroids.reshape(1, -1), origin, unit)[0])

    def _score(self, points: Floats, low: Floats, span: Floats) -> Floats:
        return _mean_distance(points, low, span, *self._blocks, self._count)


class Mixed(Distance):
    """Half the training error rate plus half of Eq. 7 over the box's diagonal. Not convex."""

    def __init__(self, rows: Floats, labels: Ints) -> None:
        super().__init__(rows, labels)
        self._diagonal = math.sqrt(math.fsum(self._span * self._span)) or 1.0

    def _score(self, points: Floats, low: Floats, span: Floats) -> Floats:
        return _error_and_distance(points, low, span, *self._blocks, self._count, self._diagonal)


class SumOfDistances(Distance):
    """From each row to its nearest centre, with no labels. Not convex."""

    def __init__(self, rows: Floats, clusters: int) -> None:
        super().__init__(rows, np.zeros(len(rows), dtype=np.intp))
        self.classes, self.dimension = clusters, clusters * rows.shape[1]

    def _score(self, points: Floats, low: Floats, span: Floats) -> Floats:
        return _sum_to_nearest(points, low, span, *self._blocks[:2])


OBJECTIVES = {"distance": Distance, "mixed": Mixed}


def _pack(rows: Floats, labels: Ints, classes: int) -> tuple[Floats, Floats, Ints]:
    """Lay each class's rows out in blocks of `WIDTH`, input by input, as the kernels read them.

    Returns the blocks, a 1 for each lane that holds a row and a 0 for padding, and each block's
    class.
    """
    owners = np.repeat(np.arange(classes), -(-np.bincount(labels) // WIDTH))
    # A vector that straddles two cache lines loads at half the speed.
    memory = np.zeros(len(owners) * rows.shape[1] * WIDTH + 8)
    blocks = memory[-memory.ctypes.data // 8 % 8 :][: len(memory) - 8]
    blocks = blocks.reshape(len(owners), rows.shape[1], WIDTH)
    filled = np.zeros((len(owners), WIDTH))
    _fill(rows, labels, np.searchsorted(owners, np.arange(classes)) * WIDTH, blocks, filled)
    return blocks, filled, owners


@kernel
def _fill(rows: Floats, labels: Ints, next_place: Ints, blocks: Floats, filled: Floats) -> None:
    for i, label in enumerate(labels):
        block, lane = divmod(next_place[label], WIDTH)
        next_place[label] += 1
        filled[block, lane] = 1.0
        for k in range(rows.shape[1]):
            blocks[block, k, lane] = rows[i, k]


@inlined
def _to_centroids(points: Floats, low: Floats, span: Floats) -> Floats:
    inputs = len(low)
    units = points.reshape(len(points), points.shape[1] // inputs, inputs)
    centroids = np.empty(units.shape)
    for p in range(units.shape[0]):
        for c in range(units.shape[1]):
            for k in range(inputs):
                centroids[p, c, k] = low[k] + units[p, c, k] * span[k]
    return centroids


@inlined
def _squared_distances(
    blocks: Floats, block: int, centroids: Floats, p: int, q: int, c: int
) -> Any:
    """From a block's rows to the centroid of class c in candidates p and q.

    Two candidates share each load, and give the processor two independent sums to work on.
    """
    inputs = blocks.shape[1]
    to_p, to_q = repeat(0.0), repeat(0.0)
    for k in range(inputs):
        column = load(blocks, block * inputs + k)
        offset = subtract(column, repeat(centroids[p, c, k]))
        to_p = multiply_add(offset, offset, to_p)
        offset = subtract(column, repeat(centroids[q, c, k]))
        to_q = multiply_add(offset, offset, to_q)
    return to_p, to_q


@inlined
def _lane_means(sums: Floats, points: int, count: int) -> Floats:
    means = np.zeros(points)
    for p in range(points):
        for lane in range(WIDTH):
            means[p] += sums[p, lane]
        means[p] /= count
    return means


@kernel
def _mean_distance(
    points: Floats,
    low: Floats,
    span: Floats,
    blocks: Floats,
    filled: Floats,
    owners: Ints,
    count: int,
) -> Floats:
    centroids = _to_centroids(points, low, span)
    sums = np.zeros((len(points) + 1, WIDTH))  # the spare row takes an odd candidate's double
    for block, owner in enumerate(owners):  # a block stays in cache for all the candidates
        weight = load(filled, block)
        for p in range(0, len(points), 2):
            q = min(p + 1, len(points) - 1)
            to_p, to_q = _squared_distances(blocks, block, centroids, p, q, owner)
            store(sums, p, multiply_add(sqrt(to_p), weight, load(sums, p)))  # Eq. 7
            store(sums, p + 1, multiply_add(sqrt(to_q), weight, load(sums, p + 1)))
    return _lane_means(sums, len(points), count)


@inlined
def _mark_wrong(wrong: Any, own: Any, rival: Any, rival_is_first: bool) -> Any:
    if rival_is_first:  # a tie goes to the first class
        return where_less(own, rival, wrong, repeat(1.0))
    return where_less(rival, own, repeat(1.0), wrong)


@kernel
def _error_and_distance(
    points: Floats,
    low: Floats,
    span: Floats,
    blocks: Floats,
    filled: Floats,
    owners: Ints,
    count: int,
    diagonal: float,
) -> Floats:
    centroids = _to_centroids(points, low, span)
    sums = np.zeros((len(points) + 1, WIDTH))
    scale = repeat(1.0 / diagonal)
    for block, owner in enumerate(owners):
        weight = load(filled, block)
        for p in range(0, len(points), 2):
            q = min(p + 1, len(points) - 1)
            own_p, own_q = _squared_distances(blocks, block, centroids, p, q, owner)
            wrong_p, wrong_q = repeat(0.0), repeat(0.0)
            for rival in range(centroids.shape[1]):
                if rival != owner:
                    to_p, to_q = _squared_distances(blocks, block, centroids, p, q, rival)
                    wrong_p = _mark_wrong(wrong_p, own_p, to_p, rival < owner)
                    wrong_q = _mark_wrong(wrong_q, own_q, to_q, rival < owner)
            loss_p = multiply_add(sqrt(own_p), scale, wrong_p)
            loss_q = multiply_add(sqrt(own_q), scale, wrong_q)
            store(sums, p, multiply_add(loss_p, weight, load(sums, p)))
            store(sums, p + 1, multiply_add(loss_q, weight, load(sums, p + 1)))
    return _lane_means(sums, len(points), 2 * count)


@kernel
def _sum_to_nearest(
    points: Floats, low: Floats, span: Floats, blocks: Floats, filled: Floats
) -> Floats:
    centres = _to_centroids(points, low, span)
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
            store(sums, p, multiply_add(sqrt(least_p), weight, load(sums, p)))
            store(sums, p + 1, multiply_add(sqrt(least_q), weight, load(sums, p + 1)))
    return _lane_means(sums, len(points), 1)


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
