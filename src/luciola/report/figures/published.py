"""The paper's figures, placed in the distribution of the exact optimum's CEP."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from luciola.analysis.design import ALL
from luciola.analysis.numbers import Numbers
from luciola.analysis.published import BEST_OF, published_figure, split_ceps
from luciola.report.figures import style
from luciola.report.labels import counted, label, with_footnotes
from luciola.report.tables.published import any_recalled, papers_methods

_BARS = "0.78"


def by_set(spread: pd.DataFrame, numbers: Numbers) -> style.Picture:
    ceps = split_ceps(spread).drop(columns=ALL)
    test_rows = spread.groupby("dataset")["test_rows"].first()
    figure, axes = style.panels(list(ceps), height=1.25)
    for panel, dataset in zip(axes, ceps, strict=True):
        # One bar for each possible number of errors.
        values, counts = np.unique(ceps[dataset], return_counts=True)
        width = 100 / test_rows[dataset]
        errors = np.rint(values / width).astype(int)
        heights = np.bincount(errors - errors.min(), weights=counts)
        edges = (errors.min() - 0.5 + np.arange(len(heights) + 1)) * width
        panel.stairs(heights, edges, fill=True, color=_BARS)
        _mark_published(panel, numbers, dataset, 1.1 * counts.max())
        ordered = numbers.get("published", dataset, "exact", "file_order")
        spot = np.nan if ordered is None else ordered  # NaN draws nothing, but keeps the legend
        panel.plot(spot, 0.06 * counts.max(), "k^", ms=5, label="Ours, file-order split")
    style.legend(figure, axes[0])
    style.footnote(
        figure, f"CEP (%) of the exact optimum on {len(ceps):,} random splits", _note(numbers)
    )
    caption = (
        f"The exact optimum's CEP over {counted(len(ceps), 'random split')} (grey), with the "
        "published figures and our result on the file-order split."
    )
    return style.finish(figure, "published", caption)


def overall(spread: pd.DataFrame, numbers: Numbers) -> style.Picture:
    ceps = split_ceps(spread)
    figure = Figure((style.WIDTH, 2.8), layout="constrained")
    left, right = figure.subplots(1, 2)
    counts, edges = np.histogram(ceps[ALL].round(6), bins=25)
    left.stairs(counts, edges, fill=True, color=_BARS)
    _mark_published(left, numbers, ALL, 1.1 * counts.max())
    left.set(title="One random split for each set", xlabel="Mean CEP (%) over the sets")

    best = [numbers["best_of", ALL, "exact", f"k={k}"] for k in BEST_OF]
    right.plot(np.log10(BEST_OF).round(4), best, "ko-")
    for method, look in style.looks(papers_methods(numbers)).items():
        if figure_and_status := published_figure(numbers, ALL, method):
            right.axhline(figure_and_status[0], color=look["color"], linestyle=look["linestyle"])
    right.set_xticks(np.log10(BEST_OF).round(4), map(str, BEST_OF))
    right.set(title="The best of k splits for each set", xlabel="k", ylabel="Mean CEP (%)")
    style.legend(figure, left)
    style.footnote(figure, "", _note(numbers))
    caption = (
        "Left: the exact optimum's mean CEP over the sets, for each of "
        f"{counted(len(ceps), 'split')}. Right: the mean to expect if each set's best of k splits "
        "is reported."
    )
    return style.finish(figure, "published_mean", caption)


def _mark_published(panel: Axes, numbers: Numbers, dataset: str, top: float) -> None:
    """Pins of different heights, since the paper's methods often share a figure."""
    for place, (method, look) in enumerate(style.looks(papers_methods(numbers)).items()):
        name = f"Published {style.text(label(method))}{'*' * any_recalled(numbers, [method])}"
        figure = published_figure(numbers, dataset, method)
        pin = [[], []] if figure is None else [[figure[0]] * 2, [0, top * 0.8**place]]
        look.update(label=name, markevery=slice(1, None))
        panel.plot(*pin, **look)
    panel.set(yticks=[], ylim=(0, 1.08 * top))
    panel.use_sticky_edges = False
    panel.spines["left"].set_visible(False)
    panel.xaxis.set_major_locator(MaxNLocator(8 if dataset == ALL else 5, steps=[1, 2, 5, 10]))


def _note(numbers: Numbers) -> str:
    return with_footnotes("", [], recalled=any_recalled(numbers, papers_methods(numbers)))
