"""What the optimizers minimise: Eq. 7, its mix with the error, and the sum without labels."""

import math
from typing import Any

import numpy as np

from luciola._util.arrays import Floats, Ints
from luciola.kernels.compiler import inlined, kernel
from luciola.kernels.objective import CompiledObjective, Score
from luciola.kernels.packing import Packed, array, layout, unpack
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
_DATA = layout(array(2), array(3), array(2), array(1, int), int, float)
"""The box, as a row of low ends and a row of spans; the three arrays of `_in_blocks`; the number of
rows; and a number of the objective's own."""


class _CentroidObjective(CompiledObjective):
    """A function of so many centroids end to end, with each input's range mapped to [0, 1]."""

    def __init__(
        self, score: Score, rows: Floats, labels: Ints, classes: int, number: float = 0.0
    ) -> None:
        self.classes = classes
        self._low = rows.min(axis=0)
        self._span = rows.max(axis=0) - self._low
        dimension = classes * rows.shape[1]
        data = *_in_blocks(rows, labels), len(rows), number
        box = np.tile([self._low, self._span], classes)
        super().__init__(score, Packed(_DATA, box, *data), dimension)
        self._unscaled = Packed(_DATA, np.tile([[0.0], [1.0]], dimension), *data)

    def centroids(self, point: Floats) -> Floats:
        """The centroids that a point stands for, one a row."""
        return self._low + point.reshape(self.classes, -1) * self._span

    def value(self, centroids: Floats) -> float:
        """The objective at centroids given in the inputs' own units."""
        value = np.empty(1)
        self.score(centroids.reshape(1, self.dimension), self._unscaled.address, value)
        return float(value[0])


class Distance(_CentroidObjective):
    """Eq. 7: the mean Euclidean distance from each training row to its own class's centroid."""

    def __init__(self, rows: Floats, labels: Ints) -> None:
        super().__init__(_mean_distance, rows, labels, int(labels.max()) + 1)


class Mixed(_CentroidObjective):
    """Half the training error rate plus half of Eq. 7 over the box's diagonal. Not convex."""

    def __init__(self, rows: Floats, labels: Ints) -> None:
        span = np.ptp(rows, axis=0)
        self.diagonal = math.sqrt(math.fsum(span * span)) or 1.0
        super().__init__(_error_and_distance, rows, labels, int(labels.max()) + 1, self.diagonal)


class SumOfDistances(_CentroidObjective):
    """The sum of distances, plain or squared, from each row to its nearest centre. Not convex."""

    def __init__(self, rows: Floats, clusters: int, squared: bool = False) -> None:
        one_class = np.zeros(len(rows), dtype=np.intp)
        super().__init__(_sum_to_nearest, rows, one_class, clusters, squared)


OBJECTIVES: dict[str, type[Distance | Mixed]] = {"distance": Distance, "mixed": Mixed}


def _in_blocks(rows: Floats, labels: Ints) -> tuple[Floats, Floats, Ints]:
    """Lay each class's rows out in blocks of `WIDTH`, input by input, as the kernels read them.

    Returns the blocks, a 1 for each lane that holds a row and a 0 for padding, and each block's
    class.
    """
    sizes = np.bincount(labels)
    classes = np.arange(len(sizes))
    owners = np.repeat(classes, -(-sizes // WIDTH))
    blocks = aligned_zeros(len(owners), rows.shape[1], WIDTH)
    filled = np.zeros((len(owners), WIDTH))
    _fill(rows, labels, np.searchsorted(owners, classes) * WIDTH, blocks, filled)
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
def _mean_distance(points: Floats, data: int, values: Floats) -> None:
    """Put each point's Eq. 7 in `values`."""
    box, blocks, filled, owners, count, _ = unpack(data, _DATA)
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
def _error_and_distance(points: Floats, data: int, values: Floats) -> None:
    """Put each point's mixed objective in `values`."""
    box, blocks, filled, owners, count, diagonal = unpack(data, _DATA)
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
def _sum_to_nearest(points: Floats, data: int, values: Floats) -> None:
    """Put in `values` each point's sum of distances from the rows to their nearest centres."""
    box, blocks, filled, _, _, squared = unpack(data, _DATA)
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
