"""The task of minimising twin functions, which differ only in where their minimum lies."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from luciola._util.arrays import Floats
from luciola.experiments.benchmark_functions import Function
from luciola.experiments.job import Job, Run, Task
from luciola.experiments.method_loading import load
from luciola.experiments.resampling import seed_from
from luciola.methods import Method

TWIN_FUNCTIONS = Function("sphere", "sphere", 100), Function("Rastrigin", "rastrigin", 5.12)
CENTRE, DIAGONAL, MOVED = PLACES = "centre", "diagonal", "moved"
DIMENSION = 10
BUDGET = 5_000
PAIRS = 10
"""The runs on each twin. The twins' runs of one number share their seed."""


def twin_name(function: str, place: str) -> str:
    """Return what the runs' column `dataset` calls a twin, such as "sphere (centre)"."""
    return f"{function} ({place})"


def optima(rng: np.random.Generator) -> dict[str, Floats]:
    """Draw where in the unit box each twin has its minimum.

    The diagonal's is as far from the centre as the moved one, so that neither is easier to reach.
    """
    signs = rng.permutation(np.resize([-1.0, 1.0], DIMENSION))
    offsets = signs * rng.uniform(0.1, 0.3, DIMENSION)
    along_diagonal = signs[0] * np.sqrt((offsets * offsets).mean())
    return {
        CENTRE: np.full(DIMENSION, 0.5),
        DIAGONAL: np.full(DIMENSION, 0.5 + along_diagonal),
        MOVED: 0.5 + offsets,
    }


def twin_runs(
    optimizer: Any, seed: int, functions: Sequence[Function] = TWIN_FUNCTIONS
) -> Iterator[Run]:
    """Run the optimizer on each twin of each function, and yield a row for each run."""
    from luciola._util.cpu_time import now
    from luciola.optimizers.run_search import solve

    for function, pair in product(functions, range(PAIRS)):
        stream = seed, "bias", function.name, pair
        run_seed = seed_from(*stream, "search")
        corner = np.full(DIMENSION, float(function.half_width))
        for place, optimum in optima(np.random.default_rng(seed_from(*stream))).items():
            objective = function.with_minimum_at(optimum)
            rng = np.random.default_rng(run_seed)
            fresh = deepcopy(optimizer)
            start = now()
            solution = solve(fresh, objective, DIMENSION, BUDGET, rng, box=(-corner, corner))
            yield {
                "dataset": twin_name(function.name, place),
                "repeat": pair,
                "seed": run_seed,
                "fit_seconds": now() - start,
                "objective": solution.value,
                "evaluations": len(solution.history),
            }


def use_of_seed(optimizer: Any) -> Run:
    """Find out from three short runs whether one seed repeats a run, and another changes it."""
    from luciola.optimizers.run_search import solve

    sphere = TWIN_FUNCTIONS[0]
    objective = sphere.with_minimum_at(optima(np.random.default_rng(0))[MOVED])
    corner = np.full(DIMENSION, float(sphere.half_width))

    def history(seed: int) -> list[float]:
        rng, box = np.random.default_rng(seed), (-corner, corner)
        solution = solve(deepcopy(optimizer), objective, DIMENSION, BUDGET // 10, rng, box=box)
        return list(solution.history)

    first = history(0)
    return {"seed_repeats": first == history(0), "seed_matters": first != history(1)}


@dataclass(frozen=True)
class MinimizeTwins(Task):
    """Do the runs of the bias test, whose size no setting changes.

    A user's optimizer's rows on the first function also hold its `use_of_seed`.
    """

    positions: tuple[int, ...] = tuple(range(len(TWIN_FUNCTIONS)))
    """Which of the twin functions it takes."""

    needs_labels: ClassVar[bool] = False
    is_aside: ClassVar[bool] = True

    @property
    def unit(self) -> str:
        return "test"

    def divide(self, job: Job) -> list[Job]:
        """Give a user's optimizer, which may be slow, a job for each function."""
        if not any(method.from_user for method in job.methods):
            return [job]
        return [replace(job, task=replace(self, positions=(n,))) for n in self.positions]

    def run(self, job: Job, results: Path) -> Iterator[Run]:
        return self._runs([(method, load(method)) for method in job.methods], job.seed)

    def _runs(self, loaded: list[tuple[Method, Any]], seed: int) -> Iterator[Run]:
        functions = [TWIN_FUNCTIONS[position] for position in self.positions]
        for method, optimizer in loaded:
            common: Run = {"method": method.name, "split": 0}
            if method.from_user and 0 in self.positions:
                common |= use_of_seed(optimizer)
            yield from (common | row for row in twin_runs(optimizer, seed, functions))


TWINS = MinimizeTwins("bias")
