"""The gap to the exact optimum: against evaluations, and against CEP."""

import numpy as np
import pandas as pd
from matplotlib.ticker import EngFormatter

from luciola.analysis.design import Design
from luciola.analysis.sources_of_error import GAP_FLOOR, excess_cep
from luciola.report.figures import style
from luciola.report.labels import counted, with_footnotes

_GAP_TICKS = [-9, -6, -3, 0]
_EXCESS_TICKS = [-5, 0, 5, 50]


def convergence(runs: pd.DataFrame, design: Design) -> style.Picture:
    budget, looks = design.settings["budget"], style.looks(runs["method"].unique(), marker="")
    figure, axes = style.panels(list(runs["dataset"].unique()))
    for panel, (_, of_set) in zip(axes, runs.groupby("dataset", sort=False), strict=True):
        panel.axhline(-3, color="0.85", linewidth=0.7)
        for method, curves in of_set.groupby("method", sort=False)["curve"]:
            median = np.log10(np.maximum(np.median(curves.tolist(), axis=0), GAP_FLOOR)).round(4)
            panel.plot(np.linspace(0, budget, len(median)), median, **looks[method])
        panel.set(yticks=_GAP_TICKS, xticks=[0, budget / 2, budget], ylim=(-9.4, 1))
        panel.xaxis.set_major_formatter(EngFormatter(sep=""))
        panel.yaxis.set_major_formatter(style.powers_of_ten)
    style.legend(figure, axes[0])
    figure.supylabel("Gap to the exact optimum")
    style.footnote(figure, "Evaluations", with_footnotes("", looks))
    caption = (
        "The gap against evaluations, as the median over "
        f"{counted(design.settings['splits'], 'split')}. Under the faint line a set counts as "
        "solved."
    )
    return style.finish(figure, "convergence", caption)


def gap_against_cep(main: pd.DataFrame, design: Design) -> style.Picture:
    runs = excess_cep(main, design.optimizers)
    looks = style.looks(runs["method"].unique(), linestyle="", ms=3.5, mew=0, alpha=0.7)
    figure, axes = style.panels(list(runs["dataset"].unique()))
    for panel, (_, of_set) in zip(axes, runs.groupby("dataset", sort=False), strict=True):
        panel.axhline(0, color="0.85", linewidth=0.7)
        for method, group in of_set.groupby("method", sort=False):
            panel.plot(np.log10(group["gap"]).round(4), group["excess"], **looks[method])
        panel.set_yscale("symlog", linthresh=5)  # else random search would flatten the rest
        panel.set_yticks(_EXCESS_TICKS, map(str, _EXCESS_TICKS))
        panel.set(
            xticks=_GAP_TICKS, xlim=(-9.6, 1), ylim=(min(-6, 1.5 * runs["excess"].min()), 110)
        )
        panel.minorticks_off()
        panel.xaxis.set_major_formatter(style.powers_of_ten)
    style.legend(figure, axes[0])
    figure.supylabel("CEP less the exact optimum's (points)")
    style.footnote(figure, "Gap to the exact optimum", with_footnotes("", looks))
    caption = (
        "CEP against the gap. Each mark is one run, set against the exact optimum on its split. "
        "The vertical scale is logarithmic beyond 5 points."
    )
    return style.finish(figure, "gap_cep", caption)
