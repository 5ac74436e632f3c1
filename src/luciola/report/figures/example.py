"""The paper's illustrative example, with the five fireflies' paths."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from luciola.analysis.design import ALL
from luciola.analysis.numbers import Numbers
from luciola.report.figures import style
from luciola.report.labels import scientific

_FIREFLY_LOOKS = list(
    zip(
        (style.VERMILION, style.BLUE, style.GREEN, style.ORANGE, style.PURPLE), "osD^v", strict=True
    )
)


def draw(drawing: dict[str, Any], numbers: Numbers) -> style.Picture:
    data = {name: np.array(values) for name, values in drawing.items()}
    figure = Figure((style.WIDTH, 3.9), layout="constrained")
    left, right = figure.subplots(1, 2, sharex=True, sharey=True)
    for kind, colour, marker in ((0, style.BLUE, "o"), (1, style.VERMILION, "^")):
        for training, part in ((True, "training"), (False, "test")):
            rows = data["rows"][(data["labels"] == kind) & (data["training"] == training)]
            face, name = colour if training else "none", f"class {kind + 1}, {part}"
            left.plot(*rows.T, marker, color=colour, mfc=face, mew=0.6, ms=3.2, label=name)
    right.plot(*data["rows"][data["training"]].T, ".", color="0.82", ms=3)
    # The random steps would tangle the paths, so later generations are thinned out.
    last = len(data["paths"]) - 1
    _draw_paths(right, data["paths"][[0, *(2**n for n in range(last.bit_length())), last]])
    right.plot(*data["exact"].T, "k*", ms=9, mec="white", mew=0.5, label="exact optimum")
    for panel, title in ((left, "The data"), (right, "Each firefly moves both centroids")):
        panel.set(title=title, xlabel="x")
        panel.legend(loc="upper center", bbox_to_anchor=(0.5, -0.13), ncols=2, fontsize=7.5)
    left.set_ylabel("y")
    gap, cep = (numbers["example", ALL, "fa", name] for name in ("gap", "cep"))
    caption = (
        "The paper's illustrative example: two Gaussians, and five fireflies that search for both "
        "centroids at once. A path starts at its marker and passes through generations 1, 2, 4, 8 "
        f"and so on; class 1's is solid and class 2's dashed. After {len(data['paths'])} "
        f"generations the gap is {scientific(gap)} and the CEP {cep:.2f}."
    )
    return style.finish(figure, "example", caption)


def _draw_paths(panel: Axes, paths: np.ndarray) -> None:
    """`paths` is indexed by generation, firefly, class and coordinate."""
    for firefly, (colour, marker) in enumerate(_FIREFLY_LOOKS):
        look: dict[str, Any] = {
            "color": colour,
            "marker": marker,
            "markevery": [0],
            "linewidth": 0.7,
            "alpha": 0.9,
        }
        panel.plot(*paths[:, firefly, 0].T, label=f"firefly {firefly + 1}", **look)
        panel.plot(*paths[:, firefly, 1].T, linestyle="--", markerfacecolor="white", **look)
