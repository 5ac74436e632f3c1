"""The optimizers on a tenth of the budget and on five times it, with the textbook FA too."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

from luciola.analysis.claims import Claim
from luciola.analysis.comparison import add_medians, set_means
from luciola.analysis.design import ALL, Design
from luciola.analysis.gaps import GAP_FLOOR, SOLVED_GAP
from luciola.analysis.numbers import Numbers
from luciola.experiments.tasks.classify import MAIN, Classify
from luciola.methods import METHODS, Method
from luciola.report.exhibits import CustomTable, median_marks_note, median_rows
from luciola.report.table import Cell, Row, Table
from luciola.report.wording import counted, label, listed, scientific, with_footnotes
from luciola.studies import HYBRID_FITS, Experiment, Study, comparison, optimizers
from luciola.studies.optimum import FA_FINDS_MINIMUM, solved_count

TEXTBOOK = "fa-textbook"
TASKS = {times: Classify(f"budget-x{times:g}") for times in (0.1, 1, 5)}
main_optimizers = optimizers("fa", "pso", "ga", "abc", "srfa")


def textbook(design: Design) -> list[Method]:
    return [METHODS[TEXTBOOK]] if design.has("fa") else []


def with_textbook(design: Design) -> list[Method]:
    return [*main_optimizers(design), *textbook(design)]


def runs_at_budget(times: float, runs: pd.DataFrame) -> pd.DataFrame:
    """Return the runs with `times` the usual budget, and the hybrid's, which it does not touch."""
    from_main = runs["experiment"] == MAIN.name
    if times != 1:  # the main comparison's searches had the usual budget
        from_main &= runs["method"] == "hybrid"
    return runs[(runs["experiment"] == TASKS[times].name) | from_main]


def gaps_key(times: float) -> str:
    """Return the table of `Numbers` that holds the gaps at `times` the usual budget."""
    return f"gap:x{times:g}"


def compute(numbers: Numbers, runs: pd.DataFrame, design: Design) -> None:
    for times in TASKS:
        searches = runs_at_budget(times, runs).query("method != 'hybrid'")
        if len(searches):
            add_medians(numbers, gaps_key(times), searches, "gap", GAP_FLOOR)
            for method, mean in set_means(searches, design.metric.name).mean().items():
                numbers.add("budget", ALL, str(method), {f"{design.metric.name}:x{times:g}": mean})


def solved(numbers: Numbers, times: float, method: str) -> int:
    return solved_count(numbers, method, gaps_key(times))


def budget_table(numbers: Numbers, design: Design) -> Table:
    methods = numbers.methods("budget")
    budgets = {t: design.evaluations(t) for t in TASKS}
    rows = []
    metric = design.metric
    for method in methods:
        counts = {n: solved(numbers, times, method) for times, n in budgets.items()}
        means = {
            n: numbers["budget", ALL, method, f"{metric.name}:x{t:g}"] for t, n in budgets.items()
        }
        cells = [Cell(str(sets), values={f"solved {n}": sets}) for n, sets in counts.items()]
        cells += [
            Cell(f"{mean:.2f}", values={f"{metric.name} {n}": mean}) for n, mean in means.items()
        ]
        rows.append(Row([label(method)], cells))
    shown = dict.fromkeys(budgets.values())
    columns = [f"{what} at {n:,}" for what in ("Solved", metric.word) for n in shown]
    note = (
        f"Of {counted(len(numbers.datasets(gaps_key(1))), 'set')}, those with a median gap of "
        f"{SOLVED_GAP:g} or less, and the mean {metric.word} (%), by the number of evaluations. "
        f"Over {design.splits_in_words()}."
    )
    title = f"Sets solved and {metric.word}, by the budget"
    return Table("budget", title, ["Optimizer"], columns, rows, with_footnotes(note, methods))


def gaps_table(numbers: Numbers, design: Design) -> Table:
    methods = numbers.methods("budget")
    format_value = partial(scientific, floor=GAP_FLOOR)
    rows = [
        replace(row, stubs=[f"{design.evaluations(times):,}", *row.stubs])
        for times in TASKS
        for row in median_rows(numbers, gaps_key(times), format_value, methods)
    ]
    note = with_footnotes(
        f"Median over {design.splits_in_words()}. "
        + median_marks_note(design.splits, design.resampling.unit),
        methods,
    )
    title = "The gap to the exact optimum, by the budget"
    columns = [label(m) for m in methods]
    return Table("budget_gap", title, ["Evaluations", "Set"], columns, rows, note)


def other_readings(design: Design) -> Iterator[Claim]:
    """Yield the claims on FA again at each other budget, and for the textbook FA at all three."""
    for method in ("fa", TEXTBOOK):
        for times in TASKS:
            if method == "fa" and times == 1:  # that is the claim itself
                continue
            budget = design.evaluations(times)
            reading = (
                counted(budget, "evaluation") if method == "fa" else f"textbook FA at {budget:,}"
            )
            yield replace(
                FA_FINDS_MINIMUM,
                method=method,
                gaps_key=gaps_key(times),
                table="budget",
                budget_times=times,
                reading=reading,
            )
            evidence = replace(
                comparison.CEP_TABLE, name="budget", select=partial(runs_at_budget, times)
            )
            for claim in comparison.CLAIMS:
                reread = replace(claim, evidence=evidence, conditions="", reading=reading)
                if claim.method == "fa":
                    yield replace(reread, method=method)
                elif "fa" in claim.rivals and method == "fa":
                    yield reread


def prose(numbers: Numbers, design: Design) -> Iterator[str]:
    if {"fa", TEXTBOOK} <= set(numbers.methods("budget")):
        budgets = listed(f"{design.evaluations(times):,}" for times in TASKS)
        ours, plain = (listed(str(solved(numbers, t, m)) for t in TASKS) for m in ("fa", TEXTBOOK))
        yield (
            f"With {budgets} evaluations, FA solves {ours} sets. The textbook FA solves {plain}: "
            "its random step never shrinks, and with many inputs its attraction fades to nothing. "
            "It is untuned, so its readings say less of FA than the others do. See tables/budget."
        )


STUDY = Study(
    name="budget",
    section="Against the exact optimum",
    order=22,
    experiments=[
        Experiment(MAIN, main_optimizers, "few_splits"),
        replace(HYBRID_FITS, splits="few_splits"),
        Experiment(TASKS[0.1], with_textbook, "few_splits", budget_times=0.1, share_jobs=True),
        Experiment(TASKS[1], textbook, "few_splits"),
        Experiment(TASKS[5], with_textbook, "few_splits", budget_times=5),
    ],
    exhibits=[CustomTable("budget", budget_table, compute), CustomTable("budget_gap", gaps_table)],
    main_text=[],
    prose=prose,
    claims=other_readings,
    in_compare=False,
    follows_metric=True,
)
