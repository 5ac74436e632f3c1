"""Runs an optimizer's loop as one kernel, when the objective is compiled too.

The loop is written once. For any other objective, for a user's subclass, and for a problem that
guards or clips, Python runs the same lines, and they give the same bits.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, wraps
from types import FunctionType
from typing import Any, cast

import numpy as np
from numba import typeof
from numba.extending import overload

from luciola._util.arrays import Floats
from luciola.kernels.compiler import OPTIONS, Function, borrowing, kernel
from luciola.kernels.objective import CompiledObjective, address_of, score_at
from luciola.kernels.packing import Packed, array, layout, unpack
from luciola.kernels.records import RECORD_TYPES, as_record, compilable
from luciola.kernels.signals import handle_signals
from luciola.optimizers.problem import HANDED_IN_NAN, Problem, SearchEnded, inside_unit_box, record

_RUNNING, _SPENT, _REFUSED = range(3)
_RESULTS = layout(array(1), array(2))
"""The history and the best point."""
_WORK_BETWEEN_SIGNALS = 5e7
"""A search looks for Ctrl-C each time that it has read about so many numbers."""


def compiled_loop(loop: Function) -> Function:
    """Mark the method `(self, problem, ...)` that holds a `compilable` optimizer's loop.

    The loop runs `while is_running(problem)`. Of `problem` it may use `evaluate`, `dimension`,
    `budget`, `evaluations` and `progress`. It must keep its points in the box.
    """
    compiled: Any = kernel(wraps(loop)(FunctionType(loop.__code__, loop.__globals__)), nogil=True)

    @wraps(loop)
    def run(optimizer: object, problem: Problem, *arguments: object) -> None:
        if type(optimizer) in RECORD_TYPES and _is_compiled(problem):
            _run(compiled, optimizer, problem, arguments)
        else:
            loop(optimizer, problem, *arguments)

    return cast(Function, run)


def is_running(problem: Problem) -> bool:
    """Whether the loop should go on. In Python it always should, as `evaluate` raises at the end.

    A kernel must return, since numba does not free the arrays of one that raises.
    """
    return True


@overload(is_running, strict=False, jit_options=OPTIONS)
def _is_running(problem: Any) -> Callable[[Any], bool]:
    return lambda problem: problem.state == _RUNNING


@compilable
@dataclass
class _CompiledProblem:
    """What stands for a `Problem` inside a kernel. `score`, `data` and `results` are addresses."""

    dimension: int
    budget: int
    evaluations: int
    progress: float
    score: int
    data: int
    results: int
    data_size: float
    work: float = 0.0
    state: int = _RUNNING

    def evaluate(self, points: Floats) -> Floats:
        """Like `Problem.evaluate`, but past the end it sets `state`, and returns infinities."""
        values = np.empty(len(points))
        _evaluate(self, points, values)
        return values


@borrowing
def _evaluate(problem: _CompiledProblem, points: Floats, values: Floats) -> None:
    """Score and record the points that the budget has room for. Now and then, look for Ctrl-C."""
    if problem.state == _RUNNING and not inside_unit_box(points):
        problem.state = _REFUSED
    room = problem.budget - problem.evaluations if problem.state == _RUNNING else 0
    count = min(len(points), room)
    if count:
        history, best = unpack(problem.results, _RESULTS)
        score_at(problem.score, points[:count], problem.data, values[:count])
        record(points[:count], values, problem.evaluations, history, best)
        problem.evaluations += count
        problem.progress = problem.evaluations / problem.budget
    for i in range(count, len(points)):
        values[i] = np.inf
        problem.state = max(problem.state, _SPENT)

    problem.work += count * (problem.data_size + points.size + 100)
    if problem.work > _WORK_BETWEEN_SIGNALS:
        problem.work = 0.0
        handle_signals()


def _is_compiled(problem: Problem) -> bool:
    """Whether `_CompiledProblem` does all that this problem would."""
    if type(problem) is not Problem or problem._ended or problem._clips:
        return False
    objective: Any = problem._objective
    is_kernel = type(objective).__call__ is CompiledObjective.__call__
    return is_kernel and objective.dimension == problem.dimension


@cache
def _entry(loop: Any, kinds: tuple[Any, ...]) -> Any:
    """Compile or load the loop for arguments of these types, and return it as a function."""
    return loop.compile(kinds)


def _run(loop: Any, optimizer: object, problem: Problem, arguments: tuple[object, ...]) -> None:
    """Run the compiled loop, bring `problem` up to date, and end the search as it would."""
    objective = cast(CompiledObjective, problem._objective)
    results = Packed(_RESULTS, problem._history, problem._best)
    stand_in = as_record(
        _CompiledProblem(
            problem.dimension,
            problem.budget,
            problem.evaluations,
            problem.progress,
            address_of(objective.score),
            objective.data.address,
            results.address,
            objective.data.size,
        )
    )
    kinds = RECORD_TYPES[type(optimizer)], RECORD_TYPES[_CompiledProblem], *map(typeof, arguments)
    try:
        _entry(loop, kinds)(as_record(optimizer), stand_in, *arguments)
    finally:
        problem._evaluations = int(stand_in["evaluations"])
    if stand_in["state"] == _REFUSED:  # the loops clip, so no other point is outside the box
        problem._refuse(HANDED_IN_NAN)
    problem._ended = True
    raise SearchEnded
