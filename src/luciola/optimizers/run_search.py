"""Runs one search, and holds it to the rules."""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import ArrayLike

from luciola._util.arrays import Floats
from luciola._util.seeding import seeded_globals
from luciola.errors import LuciolaError, OptimizerError
from luciola.methods import METHODS
from luciola.optimizers.problem import Box, Clustering, Objective, Optimizer, Problem, SearchEnded

_OUR_MODULES = {method.source.partition(":")[0] for method in METHODS.values()}
_IN_ANOTHER_PROCESS = (
    "evaluates in another process, where nothing is counted; call the problem in this one"
)


@dataclass(frozen=True)
class Solution:
    """The best point ever evaluated, and the best value after each evaluation."""

    point: Floats
    history: Floats

    @property
    def value(self) -> float:
        return float(self.history[-1])


class EndedInThread(Exception):
    """Ends a search from a worker thread.

    A pool passes this on to its caller. `SearchEnded` would kill the worker, and hang the pool.
    """


class GuardedProblem(Problem):
    """A problem that keeps one count across copies and threads, and refuses other processes.

    It is for optimizers that are not ours, which may evaluate in any of those ways.
    """

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._process, self._thread = os.getpid(), threading.get_ident()
        self._lock = threading.RLock()

    def evaluate(self, points: ArrayLike) -> Floats:
        if os.getpid() != self._process:
            raise OptimizerError(f"The optimizer {_IN_ANOTHER_PROCESS}.")
        with self._lock:
            if threading.get_ident() == self._thread:
                return super().evaluate(points)
            if not self._ended:  # the pool's other tasks were handed out before the end
                with suppress(SearchEnded):
                    return super().evaluate(points)
            raise EndedInThread

    def __reduce__(self) -> NoReturn:
        self._offence = self._offence or _IN_ANOTHER_PROCESS
        raise OptimizerError(f"The optimizer {_IN_ANOTHER_PROCESS}.")

    def __deepcopy__(self, memo: object = None) -> Self:
        return self

    __copy__ = __deepcopy__


def solve(
    optimizer: Optimizer,
    objective: Objective,
    dimension: int,
    budget: int,
    rng: np.random.Generator,
    *,
    box: Box | None = None,
    seeds_globals: bool = True,
    clustering: Clustering | None = None,
) -> Solution:
    """Run the optimizer on `objective` over the unit box, and return the best that it evaluated.

    A broken rule raises `OptimizerError`. `box` is what the unit box stands for. With
    `seeds_globals`, the global generators follow from `rng` during the search. `clustering` is for
    an optimizer that asks for the rows.
    """
    is_ours = type(optimizer).__module__ in _OUR_MODULES
    problem_class = Problem if is_ours else GuardedProblem
    problem = problem_class(objective, dimension, budget, box, clustering=clustering)
    with ExitStack() as stack:
        if seeds_globals and not is_ours:
            stack.enter_context(_globals_from(rng, author_of(optimizer)))
        try:
            optimizer.search(problem, rng)
        except (SearchEnded, EndedInThread):
            pass
        except Exception:
            if not (problem._offence or problem._ended):  # a library may have rewrapped the end
                raise
    name = name_of(optimizer)
    if problem._offence:
        raise OptimizerError(f"{name} {problem._offence}.")
    if not problem.evaluations:
        raise OptimizerError(f"{name} evaluated no point; its search must call problem.evaluate.")
    solution = Solution(problem._best[0], problem._history[: problem.evaluations])
    if solution.value == np.inf:
        raise LuciolaError("The function was NaN or infinite at every point; check the bounds.")
    return solution


def name_of(optimizer: Any) -> str:
    """The name that messages give an optimizer: for an adapter, that of what it wraps."""
    return str(optimizer.name) if _is_wrapper(optimizer) else type(optimizer).__name__


def author_of(optimizer: Any) -> Any:
    """The class, object or function that the user wrote."""
    return optimizer.source if _is_wrapper(optimizer) else optimizer


def _is_wrapper(optimizer: Any) -> bool:
    return type(optimizer).__module__.startswith("luciola.") and hasattr(optimizer, "source")


@contextmanager
def _globals_from(rng: np.random.Generator, author: object) -> Iterator[None]:
    """Seed the global generators from `rng` for the block, taking nothing from its stream."""

    def next_draw() -> int:
        return int(deepcopy(rng).integers(2**63))

    seed = next_draw()
    with seeded_globals(seed, author):
        yield
    if next_draw() == seed:  # else a second search with this generator would repeat the first
        rng.random()
