"""A results section's convergence curves and box plots."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from luciola.analysis.design import Design
from luciola.report import plotting
from luciola.report.exhibits import CaptionedFigure
from luciola.report.proposed.results import ProposedResults
from luciola.report.wording import with_footnotes

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def convergence(results: ProposedResults, runs: pd.DataFrame, design: Design) -> CaptionedFigure:
    """Draw each method's median value against evaluations, with a panel for each problem."""
    runs = results.runs_in(runs)
    runs = runs[~runs["method"].isin(results.unranked)]
    looks = line_looks(runs["method"].unique(), results.method)
    figure, axes = plotting.panels(list(runs["dataset"].unique()), 1.6)
    for panel, (problem, problem_runs) in zip(
        axes, runs.groupby("dataset", sort=False), strict=True
    ):
        budget = results.budget(problem)
        for method, method_runs in problem_runs.groupby("method", sort=False):
            curves = method_runs["curve"].dropna().tolist()
            if not curves:  # a method that does not search gets a level line
                curves = np.repeat(method_runs[[results.criterion.column]].to_numpy(), 2, axis=1)
            median = np.log10(np.maximum(np.median(curves, axis=0), results.criterion.floor))
            panel.plot(np.linspace(0, budget, len(median)), median.round(4), **looks[method])
        label_evaluations(panel, budget)
        _label_in_powers_of_ten(panel, "y", results.criterion.floor)
    plotting.legend(figure, axes[0])
    figure.supylabel(results.criterion.axis_label)
    plotting.footnote(figure, "Evaluations", with_footnotes("", looks))
    return figure, (
        f"{_subject(results)}, against evaluations: the median of "
        f"{results.runs_in_words(design)}. {_faint_line(results)}"
    )


def boxes(results: ProposedResults, runs: pd.DataFrame, design: Design) -> CaptionedFigure:
    """Draw a box plot of each method's runs, with a panel for each problem."""
    runs = results.runs_in(runs)
    problems = dict(results.criterion.scores(runs))
    methods = list(runs["method"].unique())
    figure, axes = plotting.panels(list(problems), 0.3 + 0.125 * len(methods), stretch=False)
    for index, (panel, scores) in enumerate(zip(axes, problems.values(), strict=True)):
        drawn = panel.boxplot(
            (np.log10(scores) if results.criterion.floor else scores).to_numpy().round(6),
            orientation="horizontal",
            widths=0.6,
            patch_artist=True,
            tick_labels=plotting.row_labels(methods, index),
            boxprops={"facecolor": "0.88", "linewidth": 0.6},
            whiskerprops={"linewidth": 0.6},
            medianprops={"color": "black"},
            flierprops={"markersize": 2},
            showcaps=False,
        )
        drawn["boxes"][0].set_facecolor(plotting.ORANGE)
        panel.invert_yaxis()
        if results.criterion.floor:
            _label_in_powers_of_ten(panel, "x", results.criterion.floor)
    plotting.footnote(figure, results.criterion.axis_label, with_footnotes("", methods))
    caption = (
        f"{_subject(results)}, over {results.runs_in_words(design)}. A box spans the "
        "middle half, with a bar at the median, and a whisker is at most 1.5 boxes long."
    )
    if results.criterion.floor:
        caption += f" {_faint_line(results)}"
    return figure, caption


def _label_in_powers_of_ten(panel: "Axes", side: str, floor: float) -> None:
    """Set the ticks of the "x" or "y" axis, which holds logarithms, and mark the floor."""
    from matplotlib.ticker import MaxNLocator

    line, axis = (panel.axhline, panel.yaxis) if side == "y" else (panel.axvline, panel.xaxis)
    low, high = sorted(axis.get_view_interval())
    if low < np.log10(floor) + 1:  # further off, it would squeeze the data flat
        line(np.log10(floor), color="0.8", linewidth=0.7, zorder=0)
    elif high - low < 3:  # so that two powers of ten are in view
        panel.set(**{f"{side}lim": (np.floor(low), max(np.ceil(high), np.floor(low) + 1))})
    axis.set_major_locator(MaxNLocator(3 if side == "x" else 4, integer=True))
    axis.set_major_formatter(plotting.powers_of_ten)


def line_looks(methods: Iterable[str], proposed: str) -> dict[str, dict[str, Any]]:
    """Return each method's keywords for `plot`. The proposed method's line is thick and black."""
    looks = plotting.looks(methods, marker="")
    looks[proposed] |= {"color": "black", "linestyle": "-", "linewidth": 2, "zorder": 3}
    return looks


def label_evaluations(panel: "Axes", budget: int) -> None:
    """Mark the start, middle and end of a budget on the x axis."""
    from matplotlib.ticker import EngFormatter

    panel.set_xticks([0, budget / 2, budget])
    panel.xaxis.set_major_formatter(EngFormatter(sep=""))


def _subject(results: ProposedResults) -> str:
    """Return the start of a caption. A table of sums has figures of their gaps."""
    return results.criterion.axis_label if results.shows_sums else results.title


def _faint_line(results: ProposedResults) -> str:
    return f"A faint line stands for {results.optimum}; where there is none, it is off the scale."
