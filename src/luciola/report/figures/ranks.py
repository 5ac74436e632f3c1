"""The critical-difference diagram."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from luciola.analysis.design import ALL
from luciola.analysis.numbers import Numbers
from luciola.report.figures import style
from luciola.report.labels import label, with_footnotes


def draw(numbers: Numbers) -> style.Picture:
    from scikit_posthocs import critical_difference_diagram  # slow to import, and often not needed

    methods = numbers.methods("cep")
    difference = numbers["friedman", ALL, ALL, "critical_difference"]
    ranks = pd.Series({method: numbers["cep", ALL, method, "rank"] for method in methods})
    # The library takes p-values; for Nemenyi's test they only say who lies within the difference.
    alike = np.abs(ranks.to_numpy()[:, None] - ranks.to_numpy()) < difference
    figure = Figure((style.WIDTH, 1.2 + 0.14 * len(methods)), layout="constrained")
    panel = figure.subplots()
    artists = critical_difference_diagram(
        ranks,
        pd.DataFrame(alike.astype(float), methods, methods),
        ax=panel,
        text_h_margin=0.05 * len(methods),
        label_fmt_left="{label}",
        label_fmt_right="{label}",
        color_palette=dict.fromkeys(methods, "0.2"),
        elbow_props={"linewidth": 0.7},
        crossbar_props={"color": style.BLUE, "linewidth": 2.5},
    )
    for text in artists["labels"]:
        method = text.get_text()
        text.set_text(f" {style.text(label(method), 30)} ({ranks[method]:.2f}) ")
    panel.spines["top"].set_visible(True)
    panel.set_title(f"Mean rank by CEP (critical difference {difference:.2f})", pad=8)
    style.footnote(figure, "", with_footnotes("", methods))
    caption = (
        "Mean ranks over the sets; 1 is best. A bar joins methods that Nemenyi's test cannot tell "
        "apart at the 5% level."
    )
    return style.finish(figure, "critical_difference", caption)
