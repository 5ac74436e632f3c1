"""The optimizers on standard test functions, each with its minimum at 0."""

from collections.abc import Iterator

import pandas as pd

from luciola.analysis.claims import Claim, ClaimSource
from luciola.analysis.comparison import add_medians
from luciola.analysis.design import Design
from luciola.analysis.gaps import FUNCTION_FLOOR
from luciola.analysis.numbers import Numbers
from luciola.experiments.tasks.minimize import FUNCTIONS
from luciola.methods import STRONG_BASELINES
from luciola.report.claims.per_problem import BetterPerProblem
from luciola.report.exhibits import CustomTable, median_marks_note, median_rows
from luciola.report.function_suites import description, title
from luciola.report.table import Table
from luciola.report.wording import counted, label, scientific, with_footnotes
from luciola.studies import Experiment, Study, optimizers

_IDENTICAL = "identical_runs"


def compute(numbers: Numbers, runs: pd.DataFrame, design: Design) -> None:
    add_medians(numbers, "functions", runs, "objective", FUNCTION_FLOOR)
    added = runs[
        runs["method"].isin([method.name for method in design.methods if method.from_user])
    ]
    for (function, method), method_runs in added.groupby(["dataset", "method"]):
        if len(method_runs) > 1 and method_runs["curve"].map(tuple).nunique() == 1:
            numbers.add(_IDENTICAL, function, method, {"runs": len(method_runs)})


def cautions(numbers: Numbers, design: Design) -> Iterator[str]:
    if design.proposes_optimizer:
        return  # its section tests the seeds directly
    for method in numbers.methods(_IDENTICAL):
        yield (
            f"{label(method)}'s runs on one function are all the same, so its deviations and tests "
            "count one run as many. If it sets a seed of its own, take that out."
        )


def functions_table(numbers: Numbers, design: Design) -> Table:
    def format_value(value: float) -> str:
        if not 0.01 <= value < 1e6:
            return scientific(value, FUNCTION_FLOOR)
        return f"{value:.0f}" if value >= 100 else f"{value:.2f}"

    methods = numbers.methods("functions")
    runs = design.splits, "run"
    note = f"{description(design)} Median over {counted(*runs)}. {median_marks_note(*runs)}"
    rows = median_rows(numbers, "functions", format_value)
    columns = [label(m) for m in methods]
    note = with_footnotes(note, methods)
    return Table("functions", title(design), ["Function"], columns, rows, note)


def prose(numbers: Numbers, design: Design) -> Iterator[str]:
    if {"fa", "rfa", "srfa"} <= set(numbers.methods("functions")):
        yield (
            "On the test functions, RFA† against FA shows what repulsion adds, and SRFA† against "
            "RFA† what scattering adds. Scattering redraws about one coordinate, which suits "
            "separable functions, so the rotated ones are the harder test."
        )


def claims(design: Design) -> Iterator[Claim]:
    yield BetterPerProblem("srfa", "fa", source=ClaimSource.THESIS, order=60)
    yield BetterPerProblem("srfa", "abc", order=65)
    for method in design.users_methods_to_judge:
        yield BetterPerProblem(method.name, "fa", order=80)


STUDY = Study(
    name="functions",
    section="Harder problems",
    order=65,
    experiments=[
        Experiment(
            FUNCTIONS,
            optimizers("fa", "rfa", "srfa", "pso", "ga", "abc", *STRONG_BASELINES),
            "function_runs",
            sets=None,
        )
    ],
    exhibits=[CustomTable("functions", functions_table, compute)],
    prose=prose,
    claims=claims,
    cautions=cautions,
    in_compare=False,
)
