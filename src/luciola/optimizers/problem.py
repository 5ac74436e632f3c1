"""The problem that counts and records, so that an optimizer cannot grade itself."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NoReturn, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from luciola._util.arrays import Floats, Ints
from luciola.errors import require_count
from luciola.kernels.compiler import kernel
from luciola.kernels.maths import copy_row

Objective = Callable[[Floats], Floats]
"""Takes points of the unit box, one a row, and returns a new array with a value for each."""
Box = tuple[Floats, Floats]
"""A low corner and a high one."""
HANDED_IN_NAN = "handed in NaN; check its divisions and roots"
_ROUNDING = 1e-12
"""A point may lie so far outside the box, as a mean of points on its wall can by rounding."""


@dataclass(frozen=True, eq=False)
class Clustering:
    """What a point stands for in a clustering problem: so many centres, end to end."""

    clusters: int
    rows: Floats
    """The rows in the centres' units, where each input's range is [0, 1]."""
    labels: Callable[[Floats], Ints]
    """Takes a point, and returns the number of the centre that the objective gives each row."""


class SearchEnded(BaseException):
    """The budget is spent or a rule is broken. `except Exception` does not catch it."""


class Problem:
    """A function to minimise over the unit box, with a budget of evaluations.

    Luciola makes one for each search, and hands it to the optimizer.

    Parameters
    ----------
    objective
        Takes points of the unit box, one a row, and returns a new array with a value for each.
    dimension
        The number of coordinates of a point.
    budget
        How many points may be evaluated.
    box
        The low and high corners that the unit box stands for. By default the unit box itself.
    clips
        Whether a point outside the box is scored at the nearest point inside, and not refused.
    clustering
        The rows and the number of clusters, if a point is the centres of a clustering.
    """

    def __init__(
        self,
        objective: Objective,
        dimension: int,
        budget: int,
        box: Box | None = None,
        *,
        clips: bool = False,
        clustering: Clustering | None = None,
    ) -> None:
        require_count("budget", budget)
        self._objective = objective
        self._dimension = int(dimension)
        self._budget = int(budget)
        self._box = box or (np.zeros(dimension), np.ones(dimension))
        self._clips = clips
        self.clustering = clustering
        self._evaluations = 0
        self._history = np.empty(budget)
        self._best = np.empty((1, dimension))
        self._ended = False
        self._offence = ""

    @property
    def dimension(self) -> int:
        """The number of coordinates of a point."""
        return self._dimension

    @property
    def budget(self) -> int:
        """How many points may be evaluated in all."""
        return self._budget

    @property
    def box(self) -> Box:
        """What the unit box stands for, in the function's own units."""
        return self._box

    @property
    def evaluations(self) -> int:
        """How many points have been evaluated so far."""
        return self._evaluations

    @property
    def progress(self) -> float:
        """The share of the budget that is spent, from 0 to 1."""
        return self._evaluations / self._budget

    def evaluate(self, points: ArrayLike) -> Floats:
        """Evaluate points, and count them. When the budget runs out, the search ends here.

        Parameters
        ----------
        points
            An array of shape (points, dimension), with each coordinate from 0 to 1.

        Returns
        -------
        ndarray of shape (points,)
            The value of each row; lower is better. Where the function is NaN, it is infinity.
        """
        rows = np.ascontiguousarray(points, dtype=np.float64)
        if rows.ndim != 2 or rows.shape[1] != self._dimension:
            self._refuse(
                f"handed in an array of shape {rows.shape}; "
                f"pass one point a row, with {self._dimension} columns"
            )
        if self._ended:
            self._refuse("overspent: it went on after the search was ended; do not catch that")
        if not inside_unit_box(rows):
            if np.isnan(rows).any():
                self._refuse(HANDED_IN_NAN)
            if not self._clips and np.abs(rows - 0.5).max() > 0.5 + _ROUNDING:
                self._refuse(
                    "left the box; keep each coordinate within its bounds, or ask for clipping "
                    "with --clip or luciola.optimizers.Clipped"
                )
            rows = rows.clip(0, 1)
        room = self._budget - self._evaluations
        if len(rows) > room:
            if room:
                self.evaluate(rows[:room])
            self._ended = True
            raise SearchEnded
        values = self._objective(rows)
        record(rows, values, self._evaluations, self._history, self._best)
        self._evaluations += len(rows)
        return values

    def __call__(self, point: ArrayLike) -> float:
        """Evaluate one point, as other libraries' optimizers expect to.

        Parameters
        ----------
        point
            `dimension` coordinates, each from 0 to 1.

        Returns
        -------
        float
            Its value.
        """
        return float(self.evaluate(np.asarray(point).reshape(1, -1))[0])

    def _refuse(self, offence: str) -> NoReturn:
        self._offence = self._offence or offence  # `solve` reports it, whatever the optimizer does
        self._ended = True
        raise SearchEnded


@runtime_checkable
class Optimizer(Protocol):
    """Settings with one method, which evaluates points until the problem ends the search."""

    def search(self, problem: Problem, rng: np.random.Generator) -> object:
        """Evaluate points until the problem ends the search.

        Parameters
        ----------
        problem
            What to minimise. It records the best point, and raises when the budget is spent.
        rng
            The source of the search's random numbers.

        Returns
        -------
        object
            Ignored: the result is the best point that `problem` has seen.
        """


@kernel
def inside_unit_box(points: Floats) -> bool:
    """Whether every coordinate is from 0 to 1, which NaN is not."""
    flat = points.reshape(points.size)
    outside = 0
    for n in range(len(flat)):
        outside += not ((flat[n] >= 0.0) & (flat[n] <= 1.0))
    return outside == 0


@kernel
def record(points: Floats, values: Floats, spent: int, history: Floats, best: Floats) -> None:
    """Extend `history` with the best value after each point, and keep the best point in `best`."""
    lowest = history[spent - 1] if spent else np.inf
    winner = -1
    for i in range(len(points)):
        if np.isnan(values[i]):
            values[i] = np.inf  # where the function is undefined, it is worse than anywhere else
        if values[i] < lowest:
            lowest, winner = values[i], i
        history[spent + i] = lowest
    if winner >= 0:
        copy_row(points, winner, best, 0)
