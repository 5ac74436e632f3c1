"""The share of targets reached against evaluations, so that no verdict hangs on one budget."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from luciola._util.arrays import Floats
from luciola.analysis.numbers import Numbers
from luciola.experiments.tasks.classify import CURVE_POINTS
from luciola.report import plotting
from luciola.report.exhibits import CaptionedFigure
from luciola.report.proposed.figures import label_evaluations, line_looks
from luciola.report.proposed.results import ProposedResults
from luciola.report.table import Cell, Row, Table
from luciola.report.wording import label, listed, power_of_ten, with_footnotes

TARGETS = "proposed_targets"
_TARGETS_PER_DECADE = 5
_PERCENTS_OF_BUDGET = (5, 10, 25, 50, 100)


def targets_of(results: ProposedResults) -> Floats:
    """Return the targets, evenly spaced in their logarithms from the easiest down to the floor."""
    high, low = np.log10([results.easiest_target, results.criterion.floor])
    return np.logspace(high, low, round((high - low) * _TARGETS_PER_DECADE) + 1)


def _reached(results: ProposedResults, runs: pd.DataFrame) -> dict[str, dict[str, Floats]]:
    """For each method that searches, and each problem: the percentage reached along the curve."""
    targets = targets_of(results)
    reached: dict[str, dict[str, Floats]] = {}
    searches = results.runs_in(runs).dropna(subset="curve")
    for (method, problem), group in searches.groupby(["method", "dataset"], sort=False):
        curves = np.array(group["curve"].tolist())
        hits = curves[:, :, None] <= targets
        reached.setdefault(method, {})[problem] = 100 * hits.mean(axis=(0, 2))
    return reached


def compute(numbers: Numbers, runs: pd.DataFrame, results: ProposedResults) -> None:
    """Add each search's percentage of targets reached, at some shares of the budget."""
    for method, by_problem in _reached(results, runs).items():
        curve = np.mean(list(by_problem.values()), axis=0)
        shares = {str(n): curve[(len(curve) - 1) * n // 100] for n in _PERCENTS_OF_BUDGET}
        numbers.add(TARGETS, results.criterion.name, method, shares)


def _shares(numbers: Numbers, results: ProposedResults, percent: int) -> dict[str, float]:
    """Return each search's share at that percentage of the budget, rounded as it is shown."""
    name = results.criterion.name
    return {m: round(numbers[TARGETS, name, m, str(percent)], 1) for m in numbers.methods(TARGETS)}


def _definition(searched: Sequence[ProposedResults]) -> str:
    ranges = [
        f"{power_of_ten(results.easiest_target)} down to {power_of_ten(results.criterion.floor)} "
        f"({results.criterion.heading})"
        for results in searched
    ]
    return (
        f"The targets are {_TARGETS_PER_DECADE} values to each power of ten, from "
        f"{listed(ranges)}. A run reaches one when its best value is at or under it, and the share "
        "is over all problems, runs and targets."
    )


def table(numbers: Numbers, searched: Sequence[ProposedResults]) -> Table:
    """Lay out a row for each criterion and share of the budget."""
    methods = numbers.methods(TARGETS)
    rows = []
    for results in searched:
        for index, percent in enumerate(_PERCENTS_OF_BUDGET):
            shares = _shares(numbers, results, percent)
            cells = [
                Cell(f"{share:.1f}", bold=share == max(shares.values()), values={method: share})
                for method, share in shares.items()
            ]
            rows.append(Row([results.criterion.heading, f"{percent}%"], cells, continues=index > 0))
    note = (
        f"{_definition(searched)} The highest share is bold, and untested. Each run was planned "
        "for the whole budget, so a method with a schedule would do better early on in a shorter "
        "run."
    )
    stubs = ["Criterion", "Budget spent"]
    columns = list(map(label, methods))
    note = with_footnotes(note, methods)
    return Table(TARGETS, "The share of targets reached (%)", stubs, columns, rows, note)


def statement(numbers: Numbers, results: ProposedResults) -> str:
    """Say what place the proposed method has among the searches, early and late in the budget."""
    places = []
    for percent in _PERCENTS_OF_BUDGET:
        shares = _shares(numbers, results, percent)
        places.append(1 + sum(share > shares[results.method] for share in shares.values()))
    if len(shares) < 2:
        return ""
    return (
        f"By the targets reached after {listed(f'{n}%' for n in _PERCENTS_OF_BUDGET)} of the "
        f"budget, its places among the {len(shares)} optimizers are {listed(map(str, places))} "
        f"(tables/{TARGETS})."
    )


def figure(runs: pd.DataFrame, searched: Sequence[ProposedResults]) -> CaptionedFigure:
    """Draw each search's share of targets against evaluations, with a panel for each criterion."""
    titles = [results.criterion.heading for results in searched]
    drawn, axes = plotting.panels(titles, 1.3)
    for panel, results in zip(axes, searched, strict=True):
        reached = _reached(results, runs)
        looks = line_looks(reached, results.method)
        budgets = {problem: results.budget(problem) for problem in reached[results.method]}
        longest = max(budgets.values())
        steps = np.arange(CURVE_POINTS + 1)
        for method, by_problem in reached.items():
            # A problem with a smaller budget keeps its last share.
            curves = [
                curve[np.minimum(steps * longest // budgets[problem], CURVE_POINTS)]
                for problem, curve in by_problem.items()
            ]
            shares = np.mean(curves, axis=0).round(3)
            panel.plot(steps * longest / CURVE_POINTS, shares, **looks[method])
        panel.set_ylim(0, 102)
        label_evaluations(panel, longest)
    plotting.legend(drawn, axes[0])
    drawn.supylabel("Targets reached (%)")
    plotting.footnote(drawn, "Evaluations", with_footnotes("", looks))
    return drawn, f"The share of targets reached, against evaluations. {_definition(searched)}"
