"""The vote's weights by each optimizer and yardstick, on ensembles that are fitted once a split."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from luciola.analysis.design import Design
from luciola.analysis.measures import CEP, Measure
from luciola.analysis.numbers import Numbers
from luciola.arrays import Floats
from luciola.methods import METHODS, Method
from luciola.protocol.building import load
from luciola.protocol.job import Job, Run, Split, Task
from luciola.report import style
from luciola.report.exhibits import Comparison, Drawing, Drawn
from luciola.report.labels import with_footnotes
from luciola.report.verdicts import Beats
from luciola.studies import Experiment, Study

OPTIMIZERS = ("srfa", "fa", "pso", "ga")
# As in ensembles/vote.py, whose import would load numba during planning.
YARDSTICKS = ("majority", "equal", "grid")
SURFACE_STEPS = 40
_WEIGHTS = ["weight_complementary", "weight_class_specific", "weight_clustered"]
_CORNERS = np.array([[0.0, 0.0], [1.0, 0.0], [0.5, 0.866]])
_LEVELS = [0, 0.25, 0.5, 1, 1.5, 2, 3, 5]


@dataclass(frozen=True)
class WeighVote(Task):
    def run(self, job: Job, results: Path) -> Iterator[Run]:
        from luciola.ensembles.hybrid import HybridEnsembleClassifier

        choosers = {m.name: load(m) if m.source else m.name for m in job.methods}
        hybrid = HybridEnsembleClassifier(optimizer="equal")
        return (
            run for split in job.splits(results) for run in _votes(hybrid, choosers, split, job)
        )


def _votes(hybrid: Any, choosers: dict[str, Any], split: Split, job: Job) -> Iterator[Run]:
    from luciola.ensembles.vote import VoteLoss, choose_vote, simplex_grid

    inputs, training = split.inputs(), split.training
    labels = split.data.labels[training]
    start = time.process_time()
    # The seed makes these the very ensembles of the main comparison's hybrid.
    hybrid.set_params(random_state=split.seed("hybrid"))
    out_of_fold = hybrid.fit(inputs[training], labels).out_of_fold_
    shared_seconds = (time.process_time() - start) / len(choosers)
    tested = hybrid.ensemble_confidences(inputs[~training])

    for name, chooser in choosers.items():
        seed, start = split.seed(name), time.process_time()
        vote = choose_vote(chooser, out_of_fold, labels, job.budget, np.random.default_rng(seed))
        run = {
            "method": name,
            "seed": seed,
            "fit_seconds": shared_seconds + time.process_time() - start,
            "objective": vote.loss(out_of_fold, labels),
            **dict(zip(_WEIGHTS, vote.weights, strict=True)),
        }
        if name == "grid" and split.number == 0:
            grid = simplex_grid(SURFACE_STEPS)
            run["surface"] = np.column_stack([grid, VoteLoss(out_of_fold, labels)(grid)]).tolist()
        yield run | split.record(vote.combine(tested).argmax(axis=1))


def choosers(design: Design) -> list[Method]:
    built_in = [METHODS[name] for name in OPTIMIZERS + YARDSTICKS]
    return built_in + [m for m in design.optimizers if m.own] if design.has("hybrid") else []


CEP_TABLE = Comparison(
    "weights_cep",
    CEP,
    "CEP (%) by how the vote is weighted",
    "All columns share the same three fitted ensembles.",
)
LOSS_TABLE = Comparison(
    "weights_loss",
    Measure(
        "loss",
        "The error rate on the training rows, plus less than one row's worth for the Brier score.",
    ),
    "Out-of-fold loss (%) by how the vote is weighted",
    select=lambda runs: runs.assign(loss=100 * runs["objective"]),
    # The last digits of scikit-learn's probabilities depend on the processor's BLAS.
    tolerance=1e-5,
)


def _in_plane(weights: Floats) -> Floats:
    return (weights[:, :, None] * _CORNERS).sum(axis=1).T.round(3)


def simplex(runs: pd.DataFrame, numbers: Numbers, design: Design) -> Drawn | None:
    if "surface" not in runs:
        return None
    first = runs[runs["split"] == 0]
    ends = first[~first["method"].isin(YARDSTICKS)]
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
    return figure, caption


def prose(numbers: Numbers, design: Design) -> Iterator[str]:
    yield (
        f"By how the vote is weighted, with {design.settings['vote_budget']:,} evaluations for "
        f"each optimizer: {CEP_TABLE.ranking(numbers)}."
    )


STUDY = Study(
    name="weights",
    section="The hybrid ensemble",
    place=55,
    experiments=[
        Experiment(
            WeighVote("weights"), choosers, "side_splits", budget="vote_budget", together=True
        )
    ],
    exhibits=[CEP_TABLE, LOSS_TABLE, Drawing("simplex", simplex)],
    prose=prose,
    claims=[
        Beats(
            "srfa",
            ("majority", "equal"),
            CEP_TABLE,
            "Optimized weights ({method}) beat a simple vote.",
            place=50,
        )
    ],
)
