"""How much each input says of the class, as extremely randomised trees measure it.

The trees are those of Geurts, Ernst and Wehenkel (2006, Machine Learning 63, 3-42). A strong hybrid
grows hundreds for this alone. Here none is kept, which is many times quicker than scikit-learn's.
"""

import numpy as np

from luciola._util.arrays import Floats, Ints
from luciola.kernels.compiler import inlined, kernel
from luciola.kernels.random_stream import Stream, draw, in_whole_rounds, new_stream

SMALLEST_LEAF = 2


def importances(rows: Floats, labels: Ints, trees: int, rng: np.random.Generator) -> Floats:
    """Each input's share of the Gini impurity that the trees remove, or zeros if they remove none.

    `labels` number the classes from 0.
    """
    rows, stream = np.ascontiguousarray(rows, dtype=np.float64), new_stream(rng)
    gains = np.zeros(rows.shape[1])
    for _ in range(trees):
        _grow(rows, labels, int(labels.max()) + 1, np.arange(len(rows)), stream, gains)
    return gains / (gains.sum() or 1.0)


@kernel
def _grow(
    rows: Floats, labels: Ints, classes: int, order: Ints, stream: Stream, gains: Floats
) -> None:
    """Grow one tree, and add the impurity that each split removes to its input's entry in `gains`.

    A node is a stretch of `order`. Every input is cut at a random point of its range in the node,
    since the processor does them side by side; the best cut among a random half of them is made.
    """
    inputs = rows.shape[1]
    low, high, cuts = np.empty(inputs), np.empty(inputs), np.empty(inputs)
    sizes, under = np.empty(classes), np.empty((classes, inputs))
    numbers, shuffled = np.empty(in_whole_rounds(2 * inputs)), np.arange(inputs)
    nodes = [(0, len(order))]
    while nodes:
        start, end = nodes.pop()
        members = order[start:end]
        if len(members) < 2 * SMALLEST_LEAF or _count_classes(labels, members, sizes) == 1:
            continue
        _find_ranges(rows, members, low, high)
        draw(stream, numbers, 2 * inputs)
        for k in range(inputs):
            cuts[k] = low[k] + numbers[k] * (high[k] - low[k])
        _count_under(rows, labels, members, cuts, under)

        best, best_gain, any_varies = -1, -1.0, False
        for tried in range(inputs):
            if tried >= inputs // 2 and any_varies:
                break
            drawn = tried + int(numbers[inputs + tried] * (inputs - tried))
            k = shuffled[drawn]
            shuffled[drawn], shuffled[tried] = shuffled[tried], k
            any_varies |= high[k] > low[k]
            gain = _gain(sizes, under, k)
            if gain > best_gain:
                best, best_gain = k, gain
        if best < 0:
            continue
        gains[best] += best_gain
        middle = start
        for place in range(start, end):
            row = order[place]
            order[place], order[middle] = order[middle], row
            middle += rows[row, best] <= cuts[best]
        nodes.append((start, middle))
        nodes.append((middle, end))


@inlined
def _count_classes(labels: Ints, members: Ints, sizes: Floats) -> int:
    """Count the members of each class into `sizes`, and return how many classes have any."""
    for label in range(len(sizes)):
        sizes[label] = 0.0
    present = 0
    for row in members:
        present += sizes[labels[row]] == 0
        sizes[labels[row]] += 1.0
    return present


@inlined
def _find_ranges(rows: Floats, members: Ints, low: Floats, high: Floats) -> None:
    for k in range(len(low)):
        low[k], high[k] = np.inf, -np.inf
    for row in members:
        for k in range(len(low)):
            value = rows[row, k]
            low[k] = value if value < low[k] else low[k]
            high[k] = value if value > high[k] else high[k]


@inlined
def _count_under(rows: Floats, labels: Ints, members: Ints, cuts: Floats, under: Floats) -> None:
    """Count, by class and input, the members that lie at or under the cut."""
    for label in range(len(under)):
        for k in range(len(cuts)):
            under[label, k] = 0.0
    for row in members:
        label = labels[row]
        for k in range(len(cuts)):
            under[label, k] += 1.0 if rows[row, k] <= cuts[k] else 0.0


@inlined
def _gain(sizes: Floats, under: Floats, k: int) -> float:
    """The fall in Gini impurity times rows from input k's cut, or -1 if a side is too small."""
    count = left = 0.0
    for label in range(len(sizes)):
        count += sizes[label]
        left += under[label, k]
    if left < SMALLEST_LEAF or count - left < SMALLEST_LEAF:
        return -1.0
    # In this form a cut that tells nothing gains exactly 0.
    total = 0.0
    for label in range(len(sizes)):
        surplus = under[label, k] * count - sizes[label] * left
        total += surplus * surplus
    return total / (count * left * (count - left))
