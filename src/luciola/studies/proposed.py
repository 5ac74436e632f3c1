"""The results section of the method that the key `proposed` names."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

from luciola.analysis import statistics
from luciola.analysis.claims import Claim, Verdict
from luciola.analysis.criteria import GAP, ON_FUNCTIONS, classifying
from luciola.analysis.design import ALL, Design
from luciola.analysis.gaps import FUNCTION_FLOOR, GAP_FLOOR
from luciola.analysis.measures import CEP
from luciola.analysis.numbers import Numbers
from luciola.experiments.tasks.classify import MAIN
from luciola.experiments.tasks.minimize import FUNCTIONS
from luciola.methods import METHODS, STRONG_BASELINES, Method
from luciola.report import function_suites
from luciola.report.exhibits import CaptionedFigure, CustomTable, Plot, path_of
from luciola.report.proposed_results import SIGNS, ProposedResults
from luciola.report.proposed_section import SECTION
from luciola.report.table import Cell, Row, Table
from luciola.report.wording import counted, label, listed, scientific, with_footnotes
from luciola.studies import Experiment, Study

TIMES = "proposed_time"


def on_sets(design: Design) -> list[Method]:
    return design.methods if design.proposed else []


def on_functions(design: Design) -> list[Method]:
    return design.optimizers if function_suites.has_proposed(design) else []


def all_results(design: Design) -> dict[str, ProposedResults]:
    """Return the criteria that the proposed method competes in, as "gap", "metric", "functions"."""
    proposed = design.proposed
    if not proposed:
        return {}
    others = [method for method in design.methods if method != proposed]
    others.sort(key=lambda method: not method.is_optimizer)
    searches = [method.name for method in others if method.is_optimizer]
    spent = counted(design.evaluations(), "evaluation")
    metric = design.metric
    results = {
        "gap": ProposedResults(
            GAP,
            proposed.name,
            [*searches, "mean"],
            "The gap to the exact optimum of Eq. 7",
            f"The gap is the value of Eq. 7 after {spent}, over its exact minimum, less 1; under "
            f"{_in_short(GAP_FLOOR)} it counts as that. The row Eq. 7 has the mean "
            "value itself. Class mean needs no search.",
            unranked=["exact"],
        ),
        "metric": ProposedResults(
            classifying(metric),
            proposed.name,
            [method.name for method in others],
            f"{metric.title} (%)",
            f"{metric.description} Exact has the centroids that minimise Eq. 7.",
        ),
        "functions": ProposedResults(
            ON_FUNCTIONS,
            proposed.name,
            searches,
            function_suites.title(design),
            f"{function_suites.description(design)} A value under {_in_short(FUNCTION_FLOOR)} "
            "counts as that.",
        ),
    }
    return results if proposed.is_optimizer else {"metric": results["metric"]}


def _in_short(floor: float) -> str:
    return scientific(floor, floor).removeprefix("<")


def computed_results(numbers: Numbers, design: Design) -> list[ProposedResults]:
    """Return those of `all_results` that have numbers."""
    return [results for results in all_results(design).values() if results.name in numbers]


def shown_methods(numbers: Numbers, computed: list[ProposedResults]) -> list[str]:
    """Return the methods that have numbers in any criterion, with the proposed one first."""
    return list(dict.fromkeys(m for results in computed for m in numbers.methods(results.name)))


def compute(numbers: Numbers, runs: pd.DataFrame, design: Design) -> None:
    for results in all_results(design).values():
        results.compute(numbers, runs)
    computed = computed_results(numbers, design)
    if computed:
        if computed[0].criterion == GAP:
            values = GAP.runs_in(runs).groupby(["dataset", "method"])["objective"].mean()
            for (dataset, method), value in values.items():
                numbers.add(computed[0].name, dataset, method, {"objective": value})
        compute_times(numbers, runs, shown_methods(numbers, computed))


def compute_times(numbers: Numbers, runs: pd.DataFrame, methods: list[str]) -> None:
    runs = runs.sort_values("method", key=lambda names: names.map(methods.index), kind="stable")
    for (problem, method), method_runs in runs.groupby(["dataset", "method"], sort=False):
        numbers.add(TIMES, problem, method, {"seconds": method_runs["fit_seconds"].mean()})
    if "curve" in runs:
        for method, method_runs in runs.dropna(subset="curve").groupby("method"):
            numbers.add(TIMES, ALL, method, {"evaluations": method_runs["evaluations"].mean()})


def times_table(numbers: Numbers, design: Design) -> Table:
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
        "evaluations that a run spent. Times compare programs, not algorithms: Luciola's own "
        "optimizers and L-SHADE are compiled."
    )
    columns = list(map(label, methods))
    note = with_footnotes(note, methods)
    return Table(TIMES, "The time for each run (s)", ["Problem"], columns, rows, note)


def verdicts_table(numbers: Numbers, design: Design) -> Table:
    computed = computed_results(numbers, design)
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
        f"The verdict on the claim that it does, and {SIGNS}: on how many sets or functions {name} "
        "is significantly better, neither, and worse. Supported: better on most, and worse on "
        "none. Not supported: worse on some, and on at least as many as it is better. There is no "
        "correction for the number of rivals."
    )
    columns = [results.criterion.heading for results in computed]
    note = with_footnotes(note, methods)
    return Table(
        "proposed_verdicts", f"Does {name} beat each rival?", ["Rival"], columns, rows, note
    )


def ranks_table(numbers: Numbers, design: Design) -> Table:
    computed = computed_results(numbers, design)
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
    return Table("proposed_ranks", "Friedman's mean ranks", ["Method"], columns, rows, note)


def table_of(kind: str, numbers: Numbers, design: Design) -> Table:
    """Lay out the results of one kind of criterion, or an empty table if it does not apply."""
    results = all_results(design).get(kind)
    return results.table(numbers, design) if results else Table(kind, "", [], [], [])


def figure_of(
    draw: Callable[[ProposedResults, pd.DataFrame, Design], CaptionedFigure],
    kind: str,
    runs: pd.DataFrame,
    numbers: Numbers,
    design: Design,
) -> CaptionedFigure | None:
    """Draw the results of one kind of criterion, if it has any."""
    results = all_results(design).get(kind)
    return draw(results, runs, design) if results and results.name in numbers else None


def claims(design: Design) -> Iterator[Claim]:
    for results in all_results(design).values():
        yield from map(results.claim_against, results.rivals)


def cautions(numbers: Numbers, design: Design) -> Iterator[str]:
    computed = computed_results(numbers, design)
    for results in computed:
        if why := results.too_few(numbers, design):
            yield f"{results.criterion.heading}: {why}"
    if len(computed) > 1:  # only an optimizer has several criteria, and meets these baselines
        for name in STRONG_BASELINES:
            method = METHODS[name]
            if not method.is_installed:
                yield f"{method.label} is left out; to add it, run `pip install {method.library}`."


def setup_paragraph(design: Design, is_optimizer: bool) -> str:
    """Describe the splits, measure and budget, since the section may be read without the report."""
    text = (
        f"All methods meet the same {counted(design.splits, design.resampling.kind)} of each set, "
        f"and are judged on the test rows by {design.metric.word}"
    )
    if design.metric == CEP:
        text += ", the percentage that they misclassify"
    text = f"{text}. {design.grouping}".strip()
    if not is_optimizer:
        return text
    return (
        f"{text} An optimizer has {counted(design.evaluations(), 'evaluation')} to place one "
        "centroid for each class, and a row gets the class of the nearest. It minimises Eq. 7 of "
        "Senthilnath et al. (2011): the mean distance from each training row to its class's "
        "centroid. The exact minimum is known, and the gap is how far above it a run ends, as a "
        "share of it."
    )


def prose(numbers: Numbers, design: Design) -> Iterator[str]:
    computed = computed_results(numbers, design)
    if computed:
        yield setup_paragraph(design, computed[0].criterion == GAP)
    for results in computed:
        criterion = results.criterion
        name = label(results.method)
        judgements = {
            rival: results.claim_against(rival).judge(numbers, design) for rival in results.rivals
        }
        ranked = sum(map(bool, judgements.values())) + 1
        problems = counted(len(numbers.datasets(results.name)), criterion.problem)
        runs = counted(*criterion.runs_per_problem(design))
        rank = results.rank_cell(numbers, results.method).text
        text = (
            f"{criterion.heading}: over {problems}, with {runs} of each, {name} has a mean rank of "
            f"{rank} among {counted(ranked, 'method')}."
        )
        for verdict, opening in (
            (Verdict.SUPPORTED, "It beats"),
            (Verdict.NOT_SUPPORTED, "It does not beat"),
            (Verdict.UNDECIDED, "The tests are undecided against"),
        ):
            if rivals := [label(r) for r, f in judgements.items() if f and f.verdict == verdict]:
                text += f" {opening} {listed(rivals)}."
        yield text


EXHIBITS: list[CustomTable | Plot] = [
    CustomTable("proposed_verdicts", verdicts_table, compute),
    CustomTable("proposed_ranks", ranks_table),
    CustomTable("proposed_gap", partial(table_of, "gap")),
    Plot("proposed_gap_convergence", partial(figure_of, ProposedResults.convergence, "gap")),
    Plot("proposed_gap_boxes", partial(figure_of, ProposedResults.boxes, "gap")),
    CustomTable("proposed_cep", partial(table_of, "metric")),
    Plot("proposed_cep_boxes", partial(figure_of, ProposedResults.boxes, "metric")),
    CustomTable("proposed_functions", partial(table_of, "functions")),
    Plot(
        "proposed_functions_convergence",
        partial(figure_of, ProposedResults.convergence, "functions"),
    ),
    Plot("proposed_functions_boxes", partial(figure_of, ProposedResults.boxes, "functions")),
    CustomTable(TIMES, times_table),
]

STUDY = Study(
    name="proposed",
    section=SECTION,
    order=5,
    experiments=[
        Experiment(MAIN, on_sets),
        Experiment(FUNCTIONS, on_functions, "function_runs", sets=None),
    ],
    exhibits=EXHIBITS,
    main_text=[path_of(exhibit) for exhibit in EXHIBITS],
    prose=prose,
    claims=claims,
    cautions=cautions,
    is_side_study=False,
    follows_metric=True,
)
