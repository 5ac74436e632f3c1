"""The vote's loss over the simplex of weights, and where the optimizers end."""

import numpy as np
import pandas as pd

from luciola.arrays import Floats
from luciola.report.figures import style
from luciola.report.labels import with_footnotes

_WEIGHTS = ["weight_complementary", "weight_class_specific", "weight_clustered"]
_CORNERS = np.array([[0.0, 0.0], [1.0, 0.0], [0.5, 0.866]])
_LEVELS = [0, 0.25, 0.5, 1, 1.5, 2, 3, 5]


def _in_plane(weights: Floats) -> Floats:
    return (weights[:, :, None] * _CORNERS).sum(axis=1).T.round(3)


def draw(runs: pd.DataFrame) -> style.Picture:
    first = runs[runs["split"] == 0]
    ends = first[~first["method"].isin(["majority", "equal", "grid"])]
    looks = style.looks(ends["method"].unique(), linestyle="", ms=6.5, mfc="none", mew=1.2)
    surfaces = first.dropna(subset="surface")
    figure, axes = style.panels(list(surfaces["dataset"]), height=1.4)
    for panel, run in zip(axes, surfaces.itertuples(), strict=True):
        surface = np.array(run.surface)
        # Whole errors only: the Brier score's part is too small to see.
        errors = np.floor(surface[:, 3] * run.train_rows)
        above_least = 100 * (errors - errors.min()) / run.train_rows
        across, up = _in_plane(surface[:, :3])
        shades = panel.tricontourf(
            across,
            up,
            above_least,
            levels=_LEVELS,
            extend="max",
            colors=[str(grey) for grey in np.linspace(0.98, 0.3, len(_LEVELS))],
        )
        panel.plot(*_CORNERS[[0, 1, 2, 0]].T, color="0.3", linewidth=0.5)
        for method, end in ends[ends["dataset"] == run.dataset].groupby("method", sort=False):
            panel.plot(*_in_plane(end[_WEIGHTS].to_numpy()), **looks[method])
        for (x, y), corner in zip(
            [(-0.07, -0.02), (1.07, -0.02), (0.42, 0.87)], "ABC", strict=True
        ):
            panel.text(x, y, corner, ha="center", va="center", fontsize=7)
        panel.set(aspect="equal", xlim=(-0.12, 1.12), ylim=(-0.1, 0.95))
        panel.set_axis_off()
    figure.colorbar(
        shades, ax=axes, shrink=0.6, aspect=30, label="Out-of-fold error above the least (points)"
    )
    style.legend(figure, axes[0])
    corners = "All weight on: A, complementary; B, class-specific; C, clustered"
    style.footnote(figure, corners, with_footnotes("", looks))
    caption = (
        "The vote's loss over the simplex of weights on each set's first split, and where the "
        "optimizers end. Marks that lie on each other found the same weights."
    )
    return style.finish(figure, "simplex", caption)
