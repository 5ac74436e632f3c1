"""The default search on the mixed objective: gradient descent on a smooth stand-in for it.

A row's error is a step in its margin, which is how much further its own class's centroid is than
the nearest rival. The stand-in has a logistic curve for that step, and the curve narrows as the
descent goes on. The steps are those of D. Kingma and J. Ba (2015), Adam: a method for stochastic
optimization, ICLR.
"""

import numpy as np

from luciola._util.arrays import Floats, Ints
from luciola.centroids.objectives import Mixed
from luciola.kernels.compiler import kernel
from luciola.kernels.maths import exp, power, squared_distance

_STEPS = 500
"""In each descent. A step is one evaluation."""
_FIRST_WIDTHS = 0.003, 0.3
_LAST_WIDTH = 1e-5
"""The curve's widths, as shares of the rows' mean distance to their own class's centroid."""
_MOST_EMPHASIS = 30.0
_WORK = 5e9
"""No descent begins after the search has read so many coordinates."""


def smoothed_descent(
    rows: Floats, labels: Ints, start: Floats, budget: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Return the best centroids that were evaluated, and the best value after each evaluation.

    Each descent begins at `start` or at the best centroids so far, with a curve of random width.
    The centroids stay within each input's range, as an optimizer's do.
    """
    objective = Mixed(rows, labels)
    low, high = rows.min(axis=0), rows.max(axis=0)
    spread = np.linalg.norm(rows - start[labels], axis=1).mean()
    best, history = start, [objective.value(start)]
    if not spread or len(start) == 1:  # the medians are then the answer
        return best, np.array(history)

    narrowest, widest = _FIRST_WIDTHS
    most_evaluations = min(budget, 1 + _WORK / (len(rows) * start.size))
    descents = 0
    while len(history) < most_evaluations:
        steps = min(_STEPS, budget - len(history))
        share = 1 - rng.random() if descents else 0.75
        width = narrowest * power(widest / narrowest, share)
        narrowing = power(_LAST_WIDTH / width, 1 / steps)
        stride = power(10.0, 2 * rng.random()) / 100 if descents else 0.3
        # Errors count for more at first, so that rows far on the wrong side are fetched back.
        emphasis = power(_MOST_EMPHASIS, rng.random()) - 1 if descents else 0.0
        centroids = best if descents % 2 else start
        mean = mean_square = np.zeros_like(start)
        for _ in range(steps):
            error_weight = (1 + emphasis) * objective.diagonal
            slope = _slope(rows, labels, centroids, width * spread, error_weight)
            mean = 0.9 * mean + 0.1 * slope
            mean_square = 0.99 * mean_square + 0.01 * slope * slope
            step = stride * width * spread * mean / (np.sqrt(mean_square) + 1e-12)
            centroids = np.clip(centroids - step, low, high)
            value = objective.value(centroids)
            if value < history[-1]:
                best = centroids
            history.append(min(value, history[-1]))
            width *= narrowing
            emphasis *= 0.98
        descents += 1
    return best, np.array(history)


@kernel
def _slope(rows: Floats, labels: Ints, centroids: Floats, width: float, weight: float) -> Floats:
    """The gradient of the rows' summed distances, plus `weight` times their smoothed errors."""
    slope = np.zeros_like(centroids)
    for i, own in enumerate(labels):
        rival, least = own, np.inf
        for c in range(len(centroids)):
            square = squared_distance(rows, i, centroids, c)
            if c != own and square < least:
                rival, least = c, square
        to_own, to_rival = np.sqrt(squared_distance(rows, i, centroids, own)), np.sqrt(least)
        tail = exp(-min(abs(to_own - to_rival) / width, 50.0))
        steepness = weight / width * tail / ((1 + tail) * (1 + tail))
        pull = (1 + steepness) / to_own if to_own else 0.0
        push = steepness / to_rival if to_rival else 0.0
        for k in range(rows.shape[1]):
            slope[own, k] += pull * (centroids[own, k] - rows[i, k])
            slope[rival, k] -= push * (centroids[rival, k] - rows[i, k])
    return slope
