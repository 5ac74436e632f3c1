"""What the adapters share: the problem in its own units, and iterations from the budget."""

import inspect
import math
from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from contextlib import suppress
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from luciola._util.cpu_time import stopped
from luciola._util.seeding import seeded_globals
from luciola.errors import LuciolaError, unknown
from luciola.optimizers.problem import Problem, SearchEnded
from luciola.optimizers.run_search import EndedInThread, GuardedProblem

POPULATION = 20
"""That of our own optimizers, for a form that has no default."""
_SHORT, _LONG = 10, 100  # iterations of a trial


class Function:
    """The problem as a function on its own box, since many methods are not blind to units."""

    def __init__(self, problem: Problem) -> None:
        self.__name__ = "objective"  # EvoloPy's functions read the name
        self.problem = problem
        self.dimension, self.budget = problem.dimension, problem.budget
        low, high = problem.box
        is_fixed = low == high  # libraries refuse such a side, and any value maps onto it
        self.low, self.high = np.where(is_fixed, 0.0, low), np.where(is_fixed, 1.0, high)
        self._origin, self._span = self.low.copy(), self.high - self.low

    @property
    def is_cube(self) -> bool:
        """Whether all coordinates have the same bounds."""
        return len(set(self.low)) == len(set(self.high)) == 1

    def __call__(self, point: ArrayLike) -> np.float64:
        point = np.ravel(point)
        if len(point) == self.dimension:  # else the problem refuses it
            point = (point - self._origin) / self._span
        return np.float64(self.problem(point))

    def __deepcopy__(self, memo: object) -> Self:
        return self


class Adapter(ABC):
    """Gives another library's optimizer a `search`. A subclass supplies `check` and `run`.

    `source` is the user's class, object or function, and `settings` are passed on to it.
    """

    iterations_setting: ClassVar[str] = "iterations"
    short_run_error: ClassVar[type[Exception]] = ArithmeticError
    """What it may raise only because a trial is too short, as at `t % (iterations // 20)`."""

    def __init__(self, source: Any, settings: Mapping[str, Any]) -> None:
        self.source, self.settings = source, dict(settings)
        self.name = getattr(source, "__name__", type(source).__name__)
        self._iterations: dict[Hashable, int] = {}
        if self.iterations_setting in settings:
            raise iterations_follow(self.iterations_setting)
        self.check()

    @abstractmethod
    def check(self) -> None:
        """Refuse bad settings now, and not in the first run."""

    @abstractmethod
    def run(self, function: Function, seed: int, iterations: int) -> None:
        """Run the library's optimizer once on `function`, for so many iterations."""

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        self.run(Function(problem), draw_seed(rng), self.iterations_for(problem))

    def iterations_for(self, problem: Problem) -> int:
        """The number of iterations that spends the budget, so that a schedule runs to its end.

        An iteration's cost is the algorithm's secret, so short runs on a bowl measure it.
        """
        # By all that a trial sees, so that the count never depends on which run came first.
        key: Hashable = np.array(problem.box).tobytes(), problem.budget
        if problem.clustering:
            key = key, problem.clustering.clusters, hash(problem.clustering.rows.tobytes())
        if key not in self._iterations:
            with stopped():
                try:
                    iterations = self._estimate(problem, _SHORT, 2 * _SHORT)
                    if iterations > 3 * _LONG:  # long enough to see work that is done now and then
                        iterations = self._estimate(problem, _SHORT, _SHORT + _LONG)
                except self.short_run_error:
                    iterations = self._estimate(problem, _LONG, 2 * _LONG)
            self._iterations[key] = max(1, iterations)
        return self._iterations[key]

    def _estimate(self, problem: Problem, few: int, more: int) -> int:
        """Extrapolate the iterations for the budget from trials of `few` and of `more`."""
        first, second = self._spent(problem, few), self._spent(problem, more)
        if second == _trial_budget(problem) and few > 1:  # cut short, so it understates the cost
            return self._estimate(problem, few // 2, few)
        if second <= first:  # it stops by a rule of its own, or an iteration costs many budgets
            return problem.budget if first < problem.budget else 1
        return few + math.ceil((problem.budget - first) * (more - few) / (second - first))

    def _spent(self, problem: Problem, iterations: int) -> int:
        """How many evaluations so many iterations take, on a bowl in the problem's box."""
        trial = GuardedProblem(
            lambda points: 1 + np.square(points - 0.4).sum(axis=1),
            problem.dimension,
            _trial_budget(problem),
            problem.box,
            clips=True,
            clustering=problem.clustering,
        )
        with suppress(SearchEnded, EndedInThread), seeded_globals(0, self.source):
            try:
                self.run(Function(trial), 0, iterations)
            except Exception as error:
                error.add_note(f"(in a trial of {iterations} iterations, which counts their cost)")
                raise
        return trial.evaluations

    def instantiate(self, **more: Any) -> Any:
        """A new object of a class, with its settings."""
        return self.source(**self.settings, **more)

    def require_named_settings(self) -> None:
        """Refuse a setting that neither the class nor its bases name.

        Some libraries' classes take any keyword, and so would ignore a misspelt one.
        """
        if not isinstance(self.source, type):
            self.require_no_settings()
            return
        known = [
            name
            for base in self.source.__mro__[:-1]
            for name, parameter in inspect.signature(base).parameters.items()
            if parameter.kind not in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL)
        ]
        for name in self.settings:
            if name not in known:
                raise unknown(f"{self.name} setting", name, known)

    def require_no_settings(self) -> None:
        """Refuse any setting, since an object was given its own when it was made."""
        if self.settings:
            raise LuciolaError(f"{self.name} is an object; give its settings where it is made.")

    def __deepcopy__(self, memo: object) -> Self:
        return self  # each run makes or copies the library's object, so the count can be shared


def _trial_budget(problem: Problem) -> int:
    return max(4 * problem.budget, 10_000)


def draw_seed(rng: np.random.Generator) -> int:
    """Draw a seed that every library accepts: positive, and under 2**31."""
    return int(rng.integers(1, 2**31))


def iterations_follow(setting: str) -> LuciolaError:
    """Build the error for a user who sets the number of iterations, which the budget decides."""
    return LuciolaError(f"{setting!r} follows from the budget; leave it out, and set the budget.")
