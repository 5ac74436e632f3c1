"""The task of minimising test functions."""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import product
from math import ceil
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from luciola.experiments.benchmark_functions import classic
from luciola.experiments.job import EVALUATIONS_PER_JOB, Job, Run, Task
from luciola.experiments.method_loading import load
from luciola.experiments.resampling import seed_from
from luciola.experiments.suites import SUITES, BenchmarkFunction, ListFunctions
from luciola.experiments.tasks.classify import curve
from luciola.methods import Method

_USUAL_DIMENSION = 10


def with_dimension(function: str, dimension: int) -> str:
    """Return a problem's name in a study of several dimensions, such as "F5 Levy (20D)"."""
    return f"{function} ({dimension}D)"


def dimension_of(problem: str, dimensions: Sequence[int]) -> int:
    """Return the dimension of the problem of that name, in a study of these dimensions."""
    named = [d for d in dimensions if problem.endswith(with_dimension("", d))]
    return named[0] if named else dimensions[0]


@dataclass(frozen=True)
class Minimize(Task):
    """Search for the minimum of each function of a suite, in each of some dimensions."""

    suite: ListFunctions = classic
    dimensions: tuple[int, ...] = (_USUAL_DIMENSION,)
    names_dimension: bool = False
    """Whether a problem's name holds its dimension, as it must in a study of several."""
    budgets: tuple[int, ...] = ()
    """A run's evaluations in each dimension. `divide` puts them in place of the job's budget."""
    positions: tuple[int, ...] = ()
    """Which of the suite's functions it takes, counted from 0. By default, all."""

    needs_labels: ClassVar[bool] = False

    @property
    def unit(self) -> str:
        return "run"

    @property
    def functions(self) -> Sequence[BenchmarkFunction]:
        functions = self.suite()
        return [functions[position] for position in self.positions] or functions

    def configured(self, settings: Mapping[str, Any]) -> Self:
        suite = SUITES[settings["functions"]]
        dimensions = tuple(settings["dimensions"])
        budgets: tuple[int, ...] = ()
        if suite.competition and settings["competition"]:
            budgets = tuple(suite.competition.budgets[dimension] for dimension in dimensions)
        return replace(
            self,
            suite=suite.load(),
            dimensions=dimensions,
            names_dimension=len(dimensions) > 1,
            budgets=budgets,
        )

    def divide(self, job: Job) -> list[Job]:
        """Return a job for each dimension, or several if one run on each function is too much."""
        count = len(self.suite())
        budgets = self.budgets or [job.budget] * len(self.dimensions)
        jobs = []
        for dimension, budget in zip(self.dimensions, budgets, strict=True):
            functions_per_job = max(1, EVALUATIONS_PER_JOB // (budget * len(job.methods)))
            for positions in np.array_split(range(count), ceil(count / functions_per_job)):
                task = replace(
                    self, dimensions=(dimension,), budgets=(), positions=tuple(positions.tolist())
                )
                jobs.append(replace(job, task=task, budget=budget))
        return jobs

    def evaluations_per_split(self, job: Job) -> int:
        return len(job.methods) * len(self.dimensions) * len(self.functions) * job.budget

    def run(self, job: Job, results: Path) -> Iterator[Run]:
        loaded = [(method, load(method)) for method in job.methods]
        numbers = range(job.first_split, job.end_split)
        runs = product(loaded, self.dimensions, self.functions, numbers)
        return (
            self._search(method, optimizer, dimension, function, number, job)
            for (method, optimizer), dimension, function, number in runs
        )

    def _search(
        self,
        method: Method,
        optimizer: Any,
        dimension: int,
        function: BenchmarkFunction,
        number: int,
        job: Job,
    ) -> Run:
        from luciola._util.cpu_time import now
        from luciola.optimizers.run_search import solve

        sized = with_dimension(function.name, dimension)
        stream = job.seed, function.name if dimension == _USUAL_DIMENSION else sized, number
        # Every optimizer meets the same instances, so runs are paired as splits are.
        objective = function.instance(dimension, number, np.random.default_rng(seed_from(*stream)))
        corner = np.full(dimension, float(function.half_width))
        optimizer = deepcopy(optimizer)
        seed = seed_from(*stream, method.family, 0)
        rng = np.random.default_rng(seed)
        start = now()
        solution = solve(optimizer, objective, dimension, job.budget, rng, box=(-corner, corner))
        return {
            "dataset": sized if self.names_dimension else function.name,
            "method": method.name,
            "split": number,
            "seed": seed,
            "fit_seconds": now() - start,
            "objective": solution.value,
            "evaluations": len(solution.history),
            "curve": curve(solution.history, job.budget).tolist(),
        }


FUNCTIONS = Minimize("functions")
