"""A results section's tables that span all its criteria: the verdicts, the ranks and the times."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import pandas as pd

from luciola.analysis import statistics
from luciola.analysis.design import ALL, Design
from luciola.analysis.numbers import Numbers
from luciola.report.proposed.results import EXPLAINED_MARK, SIGNS, ProposedResults
from luciola.report.table import Cell, Row, Table
from luciola.report.wording import label, with_footnotes

VERDICTS = "proposed_verdicts"
RANKS = "proposed_ranks"
TIMES = "proposed_time"


def shown_methods(numbers: Numbers, computed: Sequence[ProposedResults]) -> list[str]:
    """Return the methods that have numbers in any criterion, with the proposed one first."""
    return list(dict.fromkeys(m for results in computed for m in numbers.methods(results.name)))


def compute_times(
    numbers: Numbers, runs: pd.DataFrame, computed: Sequence[ProposedResults]
) -> None:
    """Add each method's mean time on each problem, and each optimizer's mean evaluations."""
    methods = shown_methods(numbers, computed)
    tasks = [results.criterion.experiment for results in computed]
    runs = runs[runs["method"].isin(methods) & runs["experiment"].isin(tasks)]
    runs = runs.sort_values("method", key=lambda names: names.map(methods.index), kind="stable")
    for (problem, method), method_runs in runs.groupby(["dataset", "method"], sort=False):
        numbers.add(TIMES, problem, method, {"seconds": method_runs["fit_seconds"].mean()})
    if "curve" in runs:
        for method, method_runs in runs.dropna(subset="curve").groupby("method"):
            numbers.add(TIMES, ALL, method, {"evaluations": method_runs["evaluations"].mean()})


def times_table(numbers: Numbers, design: Design) -> Table:
    """Lay out the times, with a row for each problem."""

    def row(stub: str, problem: str, statistic: str, format_value: Callable[[float], str]) -> Row:
        values = {method: numbers.get(TIMES, problem, method, statistic) for method in methods}
        cells = [
            Cell("" if v is None else format_value(v), values={m: v}) for m, v in values.items()
        ]
        return Row([stub], cells, problem == ALL)

    methods = numbers.methods(TIMES)
    rows = [row(name, name, "seconds", "{:.3f}".format) for name in numbers.datasets(TIMES)]
    if any(numbers.get(TIMES, ALL, method, "evaluations") for method in methods):
        rows.append(row("Evaluations", ALL, "evaluations", "{:,.0f}".format))
    note = (
        "Mean processor seconds for one run, on one core, without compiling; and the mean "
        "evaluations that a run spent. Times compare programs, not algorithms: some are compiled, "
        "and others interpreted."
    )
    columns = list(map(label, methods))
    note = with_footnotes(note, methods)
    return Table(TIMES, "The time for each run (s)", ["Problem"], columns, rows, note)


def verdicts_table(numbers: Numbers, design: Design, computed: Sequence[ProposedResults]) -> Table:
    """Lay out the verdict against each rival, with a column for each criterion."""
    methods = shown_methods(numbers, computed)
    rows = []
    for rival in methods[1:]:
        cells = []
        for results in computed:
            judgement = results.claim_against(rival).judge(numbers, design)
            word = str(judgement.verdict) if judgement else None
            tally = results.tally_cell(numbers, rival)
            values = {
                results.criterion.name: word,
                f"{results.criterion.name} tests": tally.values[rival],
            }
            cells.append(Cell(word or "", tally.text and f"({tally.text})", values=values))
        rows.append(Row([label(rival)], cells))
    name = label(methods[0]) if methods else ""
    note = (
        f"The verdict on the claim that {name} beats the rival, and {SIGNS}: on how many problems "
        "it is significantly better, neither, and worse. Supported: better on most, and worse on "
        "none. Not supported: worse on some, and on at least as many as it is better. There is no "
        "correction for the number of rivals."
    )
    if any(results.explained_wins(numbers, rival) for results in computed for rival in methods):
        note += f" {EXPLAINED_MARK} Bias explains some of these wins; see the bias test."
    columns = [results.criterion.heading for results in computed]
    note = with_footnotes(note, methods)
    return Table(VERDICTS, f"Does {name} beat each rival?", ["Rival"], columns, rows, note)


def ranks_table(numbers: Numbers, computed: Sequence[ProposedResults]) -> Table:
    """Lay out each method's mean rank, with a column for each criterion."""
    methods = shown_methods(numbers, computed)

    def cell(results: ProposedResults, method: str) -> Cell:
        rank = numbers.get(results.name, ALL, method, "rank")
        ranks = (numbers.get(results.name, ALL, other, "rank") for other in methods)
        is_best = rank == min(filter(None, ranks))
        return replace(
            results.rank_cell(numbers, method), bold=is_best, values={results.criterion.name: rank}
        )

    rows = [Row([label(m)], [cell(results, m) for results in computed]) for m in methods]
    notes = []
    for results in computed:
        ranked = len(set(numbers.methods(results.name)) - set(results.unranked))
        difference = statistics.critical_difference(len(numbers.datasets(results.name)), ranked)
        nemenyi = f" Nemenyi's critical difference is {difference:.2f}." if difference > 0 else ""
        notes.append(f"{results.criterion.heading}: {results.friedman_statement(numbers)}{nemenyi}")
    note = with_footnotes(" ".join(["Rank 1 is the best on a problem.", *notes]), methods)
    columns = [results.criterion.heading for results in computed]
    return Table(RANKS, "Friedman's mean ranks", ["Method"], columns, rows, note)
