"""The optimizers on standard test functions, each with its minimum at 0.

Scattering redraws one coordinate at a time, which suits a separable function, so rotated ones
stand beside the plain.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from luciola.analysis import statistics
from luciola.analysis.claims import Claim, Finding, Verdict, Whose, is_ahead
from luciola.analysis.comparison import add_medians, by_dataset
from luciola.analysis.design import Design
from luciola.analysis.numbers import Numbers
from luciola.arrays import Floats
from luciola.protocol.building import load
from luciola.protocol.job import Job, Run, Task
from luciola.protocol.resampling import seed_from
from luciola.report.exhibits import BOLD_MEDIAN, OtherTable, median_rows
from luciola.report.labels import (
    counted,
    label,
    listed,
    scientific,
    with_footnotes,
)
from luciola.report.table import Table
from luciola.studies import Experiment, Study, optimizers

DIMENSION = 10
FLOOR = 1e-8
"""Errors under this count as solved, as is usual for these functions."""


def sphere(z: Floats) -> Floats:
    return (z * z).sum(axis=1)


def rosenbrock(z: Floats) -> Floats:
    return (100 * (z[:, 1:] - z[:, :-1] ** 2) ** 2 + (1 - z[:, :-1]) ** 2).sum(axis=1)


def rastrigin(z: Floats) -> Floats:
    return (z * z + 10 * (1 - np.cos(2 * np.pi * z))).sum(axis=1)


def schwefel(z: Floats) -> Floats:
    return (418.9828872724338 - z * np.sin(np.sqrt(np.abs(z)))).sum(axis=1)


def ackley(z: Floats) -> Floats:
    bowl = 20 * (1 - np.exp(-0.2 * np.sqrt((z * z).mean(axis=1))))
    return bowl + np.e - np.exp(np.cos(2 * np.pi * z).mean(axis=1))


def griewank(z: Floats) -> Floats:
    ripples = np.cos(z / np.sqrt(np.arange(1, z.shape[1] + 1))).prod(axis=1)
    return 1 + (z * z).sum(axis=1) / 4000 - ripples


@dataclass(frozen=True)
class Function:
    formula: Callable[[Floats], Floats]
    half_width: float
    shifted: bool = True
    rotated: bool = False

    def instance(self, rng: np.random.Generator) -> Callable[[Floats], Floats]:
        """The function on the unit box, with a random shift and rotation where it takes them."""
        centre = 0.2 + 0.6 * rng.random(DIMENSION) if self.shifted else 0.5
        rotation = random_rotation(rng)

        def objective(points: Floats) -> Floats:
            z = (points - centre) * (2 * self.half_width)
            # Written out, since a matrix product's rounding depends on the processor.
            return self.formula((z[:, None, :] * rotation).sum(axis=2) if self.rotated else z)

        return objective


FUNCTIONS = {
    "shifted sphere": Function(sphere, 100),
    "Rosenbrock": Function(rosenbrock, 2.048, shifted=False),
    "Schwefel": Function(schwefel, 500, shifted=False),
    "shifted Rastrigin": Function(rastrigin, 5.12),
    "rotated Rastrigin": Function(rastrigin, 5.12, rotated=True),
    "rotated Ackley": Function(ackley, 32.768, rotated=True),
    "rotated Griewank": Function(griewank, 600, rotated=True),
}


def random_rotation(rng: np.random.Generator) -> Floats:
    """Gram-Schmidt on normal draws, which is uniform over the orthogonal matrices."""
    axes = rng.normal(size=(DIMENSION, DIMENSION))
    for i, axis in enumerate(axes):
        for earlier in axes[:i]:
            axis -= (axis * earlier).sum() * earlier
        axis /= np.sqrt((axis * axis).sum())
    return axes


@dataclass(frozen=True)
class Minimize(Task):
    def run(self, job: Job, results: Path) -> Iterator[Run]:
        runs = product(job.methods, FUNCTIONS, range(job.first_split, job.end_split))
        return (_search(load(method), method.name, name, n, job) for method, name, n in runs)


def _search(optimizer: Any, method: str, name: str, number: int, job: Job) -> Run:
    from luciola.optimizers.problem import solve

    # Every optimizer meets the same instances, so runs are paired as splits are.
    objective = FUNCTIONS[name].instance(np.random.default_rng(seed_from(job.seed, name, number)))
    seed, start = seed_from(job.seed, name, number, method, 0), time.process_time()
    solution = solve(optimizer, objective, DIMENSION, job.budget, np.random.default_rng(seed))
    return {
        "dataset": name,
        "method": method,
        "split": number,
        "seed": seed,
        "fit_seconds": time.process_time() - start,
        "objective": solution.value,
        "evaluations": len(solution.history),
    }


def count(numbers: Numbers, runs: pd.DataFrame, design: Design) -> None:
    add_medians(numbers, "functions", runs, "objective", FLOOR)


def functions_table(numbers: Numbers, design: Design) -> Table:
    def written(value: float) -> str:
        if value < 0.01:
            return scientific(value, FLOOR)
        return f"{value:.0f}" if value >= 100 else f"{value:.2f}"

    methods = numbers.methods("functions")
    note = (
        f"The best value after {design.settings['budget']:,} evaluations in {DIMENSION} "
        f"dimensions; each minimum is 0. Median over {counted(design.splits, 'run')}. Rotated "
        f"functions are shifted too, and each run has its own shift and rotation. {BOLD_MEDIAN}"
    )
    rows, columns = median_rows(numbers, "functions", written), [label(m) for m in methods]
    title = "Standard test functions"
    return Table("functions", title, ["Function"], columns, rows, with_footnotes(note, methods))


@dataclass(frozen=True)
class BeatsOnFunctions(Claim):
    rival: str = "fa"
    rule = (
        "On test functions, a claim is supported where the optimizer is significantly better on "
        "most and worse on none (Wilcoxon's paired test, Holm, 5%). It is not supported where it "
        "is worse on some, and on at least as many as it is better."
    )

    def _usual_name(self) -> str:
        return f"functions:{self.method}:{self.rival}"

    def count(self, numbers: Numbers, runs: pd.DataFrame) -> None:
        if not {self.method, self.rival} <= set(runs["method"]):
            return
        logs = {name: np.log10(s.clip(lower=FLOOR)) for name, s in by_dataset(runs, "objective")}
        gains = {name: (s[self.rival] - s[self.method]).to_numpy() for name, s in logs.items()}
        adjusted = statistics.holm([statistics.signed_rank(gain) for gain in gains.values()])
        for (name, gain), p in zip(gains.items(), adjusted, strict=True):
            evidence = {"p": p, "ahead": statistics.leans_positive(gain)}
            numbers.add(self.key, name, self.rival, evidence)

    def finding(self, numbers: Numbers, design: Design) -> Finding | None:
        if not (names := numbers.datasets(self.key)):
            return None
        better = [name for name in names if is_ahead(numbers, self.key, name, self.rival)]
        worse = [name for name in names if is_ahead(numbers, self.key, name, self.rival, False)]
        verdict = Verdict.UNDECIDED
        if not worse and 2 * len(better) > len(names):
            verdict = Verdict.SUPPORTED
        elif worse and len(worse) >= len(better):
            verdict = Verdict.NOT_SUPPORTED
        claim = f"{label(self.method)} beats {label(self.rival)} on standard test functions."
        evidence = (
            f"Of {len(names)} functions, significantly better on {listed(better)}; worse on "
            f"{listed(worse)}."
        )
        tested = (
            f"{counted(design.splits, 'run')} on each, in {DIMENSION} dimensions, with "
            f"{counted(design.evaluations(), 'evaluation')}."
        )
        methods = [self.method, self.rival]
        return Finding(claim, verdict, evidence, tested=tested, table="functions", methods=methods)


def prose(numbers: Numbers, design: Design) -> Iterator[str]:
    if {"fa", "rfa", "srfa"} <= set(numbers.methods("functions")):
        yield (
            "On the test functions, RFA† against FA shows what repulsion adds, and SRFA† against "
            "RFA† what scattering adds. Scattering redraws about one coordinate, which suits "
            "separable functions, so the rotated ones are the harder test."
        )


STUDY = Study(
    name="functions",
    section="Harder problems",
    place=65,
    experiments=[
        Experiment(
            Minimize("functions"),
            optimizers("fa", "rfa", "srfa", "pso", "ga", "abc"),
            "function_runs",
            sets=None,
        )
    ],
    exhibits=[OtherTable("functions", functions_table, count)],
    prose=prose,
    claims=[
        BeatsOnFunctions("srfa", "fa", whose=Whose.THESIS, place=60),
        BeatsOnFunctions("srfa", "abc", place=65),
    ],
    claims_on_own=lambda method: [BeatsOnFunctions(method.name, place=80)],
    in_compare=False,
    keeps_protocol=True,
)
