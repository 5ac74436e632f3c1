"""The bias test's numbers and its table, for a results section or a league."""

from collections.abc import Callable

import pandas as pd

from luciola.analysis.bias import COMPARED_WITH, SMALLEST_FACTOR, judge_bias, twin_values
from luciola.analysis.design import ALL
from luciola.analysis.gaps import FUNCTION_FLOOR
from luciola.analysis.numbers import Numbers
from luciola.experiments.tasks.bias import BUDGET, DIMENSION, PAIRS, PLACES, TWINS
from luciola.report.table import Cell, Row, Table
from luciola.report.wording import label, listed, magnitude, power_of_ten, with_footnotes

BIAS = "bias"
RULE = (
    "Each function has three twins, with the minimum at the centre of the box, elsewhere on its "
    f"diagonal, or moved off both. A twin's figure is the median of {PAIRS} runs of {BUDGET:,} "
    f"evaluations in {DIMENSION} dimensions, on paired seeds; a value under "
    f"{power_of_ten(FUNCTION_FLOOR)} counts as that. A factor, the effect size, is how many times "
    "better the median pair is at the centre than on either other twin, or on the diagonal than "
    f"moved. A bias is found, and bold, if its factor is at least {SMALLEST_FACTOR} and the "
    "p-value in brackets (Wilcoxon's test, Holm-corrected over the method's four) is under 0.05. "
    "A large factor with a large p-value is chance. The rule is the same for every study."
)

AddTest = Callable[[Cell, str, str, str], Cell]
"""Adds a test's outcome to the cell of a median, given its method, function and place."""


def compute(numbers: Numbers, runs: pd.DataFrame) -> None:
    """Add the evidence and the finding for each method that has done the test."""
    for method, twins in runs[runs["experiment"] == TWINS.name].groupby("method", sort=False):
        result = judge_bias(twins)
        for row in result.evidence.itertuples():
            numbers.add(BIAS, row.function, method, twin_values(twins, row.function).median())
            evidence = {"factor": row.factor, "p": row.p, "found": row.found}
            evidence = {f"{row.bias} {name}": value for name, value in evidence.items()}
            numbers.add(BIAS, row.function, method, evidence)
        numbers.add(BIAS, ALL, method, {"centre": result.centre, "diagonal": result.diagonal})


def biases_of(numbers: Numbers, method: str) -> list[str]:
    """Return the kinds of bias that the test found in the method."""
    return [kind for kind in COMPARED_WITH if numbers.get(BIAS, ALL, method, kind)]


def finding_cell(numbers: Numbers, method: str, csv_column: str) -> Cell:
    """Return a cell with the method's bias, "both" or "none". It is empty if there was no test."""
    if method not in numbers.methods(BIAS):
        return Cell("", values={csv_column: None})
    biases = biases_of(numbers, method)
    finding = "both" if len(biases) > 1 else listed(biases)
    return Cell(finding, values={csv_column: finding})


def table(
    name: str,
    numbers: Numbers,
    methods: list[str],
    add_test: AddTest = lambda cell, *_: cell,
    note: str = "",
) -> Table:
    """Lay out a column for each method: the twins' medians, the two factors, and the finding."""

    def median_cell(method: str, function: str, place: str) -> Cell:
        median = numbers[BIAS, function, method, place]
        cell = Cell(magnitude(median, FUNCTION_FLOOR), values={method: median})
        return add_test(cell, method, function, place)

    def factor_cell(method: str, function: str, kind: str) -> Cell:
        key = BIAS, function, method
        factor, p = numbers[*key, f"{kind} factor"], numbers[*key, f"{kind} p"]
        is_found = bool(numbers[*key, f"{kind} found"])
        values = {method: factor, f"{method} p": p}
        return Cell(magnitude(factor, 0), f"({p:.3f})", is_found, values)

    rows = []
    for function in numbers.datasets(BIAS) if methods else []:
        for place in PLACES:
            cells = [median_cell(method, function, place) for method in methods]
            rows.append(Row([function, place.capitalize()], cells, continues=place != PLACES[0]))
        for kind in COMPARED_WITH:
            cells = [factor_cell(method, function, kind) for method in methods]
            rows.append(Row([function, f"{kind.capitalize()} factor"], cells, continues=True))
    if rows:
        findings = [finding_cell(numbers, method, method) for method in methods]
        rows.append(Row(["All", "Bias found"], findings, is_summary=True))
    note = with_footnotes(f"{RULE} {note}", methods)
    columns = list(map(label, methods))
    return Table(name, "The bias test", ["Function", "Statistic"], columns, rows, note)
