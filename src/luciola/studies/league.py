"""The optimizers in order of their gaps, beside the class mean, wherever the user has added one."""

from collections.abc import Iterator
from statistics import geometric_mean

import pandas as pd

from luciola.analysis.design import ALL, Design
from luciola.analysis.gaps import GAP_FLOOR
from luciola.analysis.numbers import Numbers
from luciola.experiments.tasks.classify import MAIN
from luciola.methods import MIN_BUDGET_SHARE, Method
from luciola.report import bias_table
from luciola.report.exhibits import CustomTable
from luciola.report.table import Cell, Row, Table
from luciola.report.wording import counted, label, scientific, with_footnotes
from luciola.studies import Experiment, Study, bias

LEAGUE = "league"


def ranked_methods(design: Design) -> list[Method]:
    """Select the optimizers and the class mean, if the user has added an optimizer."""
    if not any(method.from_user for method in design.optimizers):
        return []
    return [method for method in design.methods if method.is_optimizer or method.name == "mean"]


def compute(numbers: Numbers, runs: pd.DataFrame, design: Design) -> None:
    bias_table.compute(numbers, runs)
    runs = runs[runs["experiment"] == MAIN.name]
    for (dataset, method), method_runs in runs.groupby(["dataset", "method"], sort=False):
        numbers.add(
            LEAGUE, dataset, method, {"median": max(method_runs["gap"].median(), GAP_FLOOR)}
        )
    for method, method_runs in runs[runs["method"] != "mean"].groupby("method"):
        numbers.add(LEAGUE, ALL, method, {"evaluations": method_runs["evaluations"].mean()})


def medians(numbers: Numbers, method: str) -> dict[str, float]:
    return {name: numbers[LEAGUE, name, method, "median"] for name in numbers.datasets(LEAGUE)}


def league_table(numbers: Numbers, design: Design) -> Table:
    overall = {m: geometric_mean(medians(numbers, m).values()) for m in numbers.methods(LEAGUE)}
    overall = {method: float(f"{gap:.6g}") for method, gap in overall.items()}
    has_bias_test = bool(bias.tested_methods(design))
    rows = []
    for method in sorted(overall, key=overall.__getitem__):
        rank = 1 + sum(gap < overall[method] for gap in overall.values())
        gaps = {ALL: overall[method]} | medians(numbers, method)
        cells = [Cell(str(rank), values={"place": rank})]
        cells += [Cell(scientific(v, GAP_FLOOR), values={f"gap {n}": v}) for n, v in gaps.items()]
        if has_bias_test:
            cells.append(bias_table.finding_cell(numbers, method, "bias"))
        rows.append(Row([label(method)], cells))
    note = (
        f"The median gap to the exact optimum over {design.splits_in_words()}, after "
        f"{counted(design.evaluations(), 'evaluation')}, and its geometric mean over the sets. An "
        "optimizer from a library has that library's default settings, unless others were given."
    )
    columns = ["Place", "All sets", *numbers.datasets(LEAGUE)]
    if has_bias_test:
        columns.append("Bias")
        note += " Bias: whether the bias test finds that it favours the centre or the diagonal."
    note = with_footnotes(note, overall)
    return Table(LEAGUE, "The optimizers, ranked by gap", ["Method"], columns, rows, note)


def prose(numbers: Numbers, design: Design) -> Iterator[str]:
    methods = numbers.methods(LEAGUE)
    added = [m.name for m in design.methods if m.from_user and m.name in methods]
    if added and "mean" in methods:
        class_mean = medians(numbers, "mean")
        nearer = [
            method
            for method in added
            if all(gap < class_mean[name] for name, gap in medians(numbers, method).items())
        ]
        if len(added) == 1:
            who = f"{label(added[0])} {'got' if nearer else 'did not get'}"
        else:
            who = f"Of the {len(added)} added optimizers, {len(nearer) or 'none'} got"
        yield (
            f"{who} nearer the optimum on every set than the class mean, which needs no "
            "evaluations."
        )


def cautions(numbers: Numbers, design: Design) -> Iterator[str]:
    for method in numbers.methods(LEAGUE):
        spent = numbers.get(LEAGUE, ALL, method, "evaluations")
        budget = design.evaluations()
        if spent and spent < MIN_BUDGET_SHARE * budget:
            yield (
                f"{label(method)} stops after {spent:,.0f} of its {budget:,} evaluations on "
                "average, and is scored on what it has found by then."
            )


STUDY = Study(
    name="league",
    section="Against the exact optimum",
    order=21,
    experiments=[Experiment(MAIN, ranked_methods), bias.EXPERIMENT],
    measures=[],
    exhibits=[CustomTable(LEAGUE, league_table, compute)],
    main_text=[f"tables/{LEAGUE}"],
    prose=prose,
    cautions=cautions,
    is_side_study=False,
)
