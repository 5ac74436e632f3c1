"""The bias test in a results section, and the wins that a bias explains.

A win is explained in two cases. On a twin, the method beats a rival where its bias helps, and not
once the minimum is moved. On a test function, the bias alone, with no search, beats that rival too.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import pandas as pd

from luciola.analysis import statistics
from luciola.analysis.claims import is_ahead
from luciola.analysis.criteria import ON_FUNCTIONS
from luciola.analysis.numbers import Numbers
from luciola.experiments.tasks.bias import CENTRE, DIAGONAL, MOVED, TWINS, twin_name
from luciola.methods import Method
from luciola.report import bias_table
from luciola.report.bias_table import BIAS, biases_of
from luciola.report.proposed.results import (
    EXPLAINED,
    EXPLAINED_MARK,
    MINUS,
    ProposedResults,
    outcome,
)
from luciola.report.table import Cell, Table
from luciola.report.wording import counted, label, listed

TABLE = "proposed_bias"
PROBE = Method(
    "diagonal-probe",
    "Diagonal probe",
    "luciola.optimizers.diagonal_probe:DiagonalProbe",
    budget="budget",
)
"""It runs on the test functions beside the optimizers, and is in no table."""
_ON_TWINS = replace(ON_FUNCTIONS, experiment=TWINS.name)


def _key(rival: str) -> str:
    """Return the table of numbers that holds the tests against `rival` on the twins."""
    return f"{TABLE}:{rival}"


def _tested_rivals(numbers: Numbers, proposed: str) -> list[str]:
    return [method for method in numbers.methods(BIAS) if method != proposed]


def compute(numbers: Numbers, runs: pd.DataFrame, proposed: str) -> None:
    """Add the bias test, the proposed method's test against each rival on each twin, and marks."""
    bias_table.compute(numbers, runs)
    if proposed not in numbers.methods(BIAS):
        return
    biases = biases_of(numbers, proposed)
    helped = [CENTRE, DIAGONAL] if DIAGONAL in biases else biases  # the centre is on the diagonal
    paired = runs.assign(split=runs["repeat"])
    losses = {twin: _ON_TWINS.losses(scores) for twin, scores in _ON_TWINS.scores(paired)}
    for rival in _tested_rivals(numbers, proposed):
        key = _key(rival)
        for twin, evidence in _ON_TWINS.paired_tests(paired, proposed, rival).items():
            pair = losses[twin][proposed].to_numpy(), losses[twin][rival].to_numpy()
            numbers.add(key, twin, rival, evidence | {"effect": statistics.vargha_delaney(*pair)})
        for function, place in product(numbers.datasets(BIAS), helped):
            if not is_ahead(numbers, key, twin_name(function, MOVED), rival):
                numbers.add(key, twin_name(function, place), rival, {EXPLAINED: True})


def mark_functions(numbers: Numbers, runs: pd.DataFrame, results: ProposedResults) -> None:
    """Mark each test function and rival where the proposed method's bias alone beats the rival."""
    biases = biases_of(numbers, results.method)
    runs = results.criterion.runs_in(runs)
    probes = runs[runs["method"] == PROBE.name]
    if not biases or probes.empty:
        return
    # The probe's first point is the centre.
    reached = probes["objective"] if DIAGONAL in biases else probes["curve"].str[0]
    by_bias_alone = reached.groupby(probes["dataset"]).median()
    medians = runs.groupby(["dataset", "method"])["objective"].median()
    for (problem, rival), median in medians.items():
        if rival in results.rivals and by_bias_alone[problem] < median:
            numbers.add(results.claim_against(rival).key, problem, rival, {EXPLAINED: True})


def table(numbers: Numbers, proposed: str) -> Table:
    """Lay out the bias test of each optimizer, with the proposed one's tests against the rest."""

    def add_test(cell: Cell, method: str, function: str, place: str) -> Cell:
        if method == proposed:
            return cell
        test = _key(method), twin_name(function, place), method
        sign, words = outcome(numbers, *test)
        effect = numbers[*test, "effect"]
        values = {**cell.values, f"{method} test": words, f"{method} effect": effect}
        return replace(cell, small=f"({sign} {effect:.2f})", values=values)

    note = (
        f"After a rival's figure: {label(proposed)} is significantly better (+), worse ({MINUS}), "
        "or neither (=), by Wilcoxon's test at 5%, Holm-corrected over the six twins; then the "
        "effect size, Vargha and Delaney's A."
    )
    if _wins_on_twins(numbers, proposed):
        note += f" {EXPLAINED_MARK} Bias explains this win: it is gone on the moved twin."
    is_tested = proposed in numbers.methods(BIAS)
    methods = [proposed, *_tested_rivals(numbers, proposed)] if is_tested else []
    return bias_table.table(TABLE, numbers, methods, add_test, note)


def _wins_on_twins(numbers: Numbers, proposed: str) -> list[str]:
    """Return the rivals that it beats on some twin only through its bias."""
    return [
        rival
        for rival in _tested_rivals(numbers, proposed)
        if any(
            is_ahead(numbers, _key(rival), twin, rival)
            and numbers.get(_key(rival), twin, rival, EXPLAINED)
            for twin in numbers.datasets(_key(rival))
        )
    ]


def _toward(biases: list[str]) -> str:
    return f"biased toward the {' and the '.join(biases)} of the box"


def statement(numbers: Numbers, proposed: str) -> str:
    """Say why the test is made, and what it finds."""
    biases = biases_of(numbers, proposed)
    name = label(proposed)
    if proposed not in numbers.methods(BIAS):
        return f"{name} failed to run in the bias test, so whether it is biased is not known."
    biased_rivals = [label(m) for m in _tested_rivals(numbers, proposed) if biases_of(numbers, m)]
    finding = f"finds {name} {_toward(biases)}" if biases else f"finds neither bias in {name}"
    text = (
        "Many optimizers do better when the minimum lies at the centre of the search box, or on "
        f"its diagonal, where all coordinates are equal. The bias test (tables/{TABLE}) {finding}."
    )
    if biased_rivals:
        text += f" Among the rivals, it finds a bias in {listed(biased_rivals)}."
    return text


def cautions(
    numbers: Numbers, proposed: str, on_functions: ProposedResults | None
) -> Iterator[str]:
    """Warn of the proposed method's bias, and name the wins that it explains."""
    biases = biases_of(numbers, proposed)
    if not biases:
        return
    text = f"{label(proposed)} is {_toward(biases)}, so a minimum that lies there flatters it."
    if rivals := _wins_on_twins(numbers, proposed):
        text += (
            f" In the bias test it beats {listed(map(label, rivals))} where that helps, and not "
            "once the minimum is moved."
        )
    if on_functions:
        wins = [
            name for r in on_functions.rivals for name in on_functions.explained_wins(numbers, r)
        ]
        if wins:
            text += (
                f" Bias explains {counted(len(wins), 'win')} on the test functions, marked "
                f"{EXPLAINED_MARK}: on {listed(dict.fromkeys(wins))}, the "
                f"{'best point of the diagonal' if DIAGONAL in biases else 'centre'} beats the "
                "rival's median too."
            )
        else:
            text += " The bias alone explains none of its wins on the test functions."
    yield text
