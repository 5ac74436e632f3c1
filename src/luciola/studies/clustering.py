"""Clustering without labels: the optimizers, k-means and Cooper's method against a proved floor."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from luciola._util.arrays import Floats, Ints
from luciola.analysis.claims import Claim
from luciola.analysis.criteria import Criterion
from luciola.analysis.design import ALL, Design
from luciola.analysis.numbers import Numbers
from luciola.clustering.objectives import OBJECTIVES
from luciola.experiments.tasks.cluster import BEST_KNOWN, BoundMinimum, Cluster
from luciola.methods import CLUSTERING_STARTS
from luciola.report import plotting
from luciola.report.claims.per_problem import BetterPerProblem
from luciola.report.exhibits import CaptionedFigure, CustomTable, Plot
from luciola.report.table import Cell, Row, Table
from luciola.report.wording import counted, label, listed, scientific, sum_in_full, with_footnotes
from luciola.studies import Experiment, Study, always

TABLE = "clustering"
BOUNDS = "clustering_bounds"
CENTRES = "clustering_centres"
CLUSTER = Cluster("clustering")
BOUND_MINIMUM = BoundMinimum("clustering-bounds")
CLASSIC = ("k-means", "cooper")
REACHED = 1e-4
"""A run this near the best known value has got there. iris's second-best optimum is further."""
_STATISTICS = {
    "best": "Best",
    "mean": "Mean",
    "worst": "Worst",
    "gap": "Mean gap",
    "reached": "Got there",
    "adjusted_rand": "ARI",
    "cluster_error": "Error (%)",
}
DISTANCE = Criterion(
    name=TABLE,
    experiment=CLUSTER.name,
    column="gap",
    phrase="at clustering",
    heading="Clustering",
    axis_label="Gap to the best known sum",
    runs_key="cluster_runs",
    floor=REACHED,
    is_split=False,
)
AGREEMENT = replace(
    DISTANCE,
    column="adjusted_rand",
    phrase="in agreeing with the classes",
    floor=0,
    higher_is_better=True,
)


def _sum_in_words(design: Design) -> str:
    return OBJECTIVES[design.settings["cluster_objective"]]


def by_sum(design: Design) -> Criterion:
    """Return the criterion that compares clusterings by the configuration's sum."""
    return replace(DISTANCE, phrase=f"{DISTANCE.phrase}, by the {_sum_in_words(design)}")


def with_gaps(runs: pd.DataFrame) -> pd.DataFrame:
    """Return the clustering runs, with each one's `gap` and any `curve` to its set's `best_known`.

    Should a run beat the search for the best known value, its own value takes that place.
    """
    runs = runs[runs["experiment"].isin([CLUSTER.name, BOUND_MINIMUM.name])]
    runs = runs.reindex(columns=runs.columns.union(["adjusted_rand", "cluster_error", "curve"]))
    runs = runs.sort_values("dataset", kind="stable")  # so that a set's versions stand together
    best = runs.groupby("dataset")["objective"].transform("min")

    def gaps(column: str) -> pd.Series:
        return pd.Series(list(map(_gap, runs[column], best)), runs.index)

    return runs.assign(gap=gaps("objective"), curve=gaps("curve"), best_known=best)


def _gap(sums: ArrayLike, best: float) -> Floats:
    """Return how far above `best` the sums are: as a share of it, or if it is 0 as they stand."""
    return np.divide(sums, best) - 1 if best > 0 else np.add(sums, 0)


def _bounds_runs(runs: pd.DataFrame) -> Iterator[pd.Series]:
    runs = with_gaps(runs)
    return runs[runs["experiment"] == BOUND_MINIMUM.name].itertuples()


def compute_bounds(numbers: Numbers, runs: pd.DataFrame) -> None:
    """Add each set's best known sum and its proved floor."""
    for run in _bounds_runs(runs):
        facts = {"rows": run.clustered_rows, "clusters": len(run.sizes)}
        facts["adjusted_rand"] = run.adjusted_rand
        facts["cluster_error"] = run.cluster_error
        facts["proved_gap"] = 1 - run.lower_bound / run.best_known if run.best_known else 0
        numbers.add(BOUNDS, run.dataset, ALL, facts)
        _add_in_full(numbers, BOUNDS, run.dataset, ALL, best=run.best_known, lower=run.lower_bound)


def compute(numbers: Numbers, runs: pd.DataFrame, design: Design) -> None:
    compute_bounds(numbers, runs)
    if design.settings["clusters"]:
        for run in _bounds_runs(runs):
            _compute_centres(numbers, run, design)
            if run.gap > REACHED:
                numbers.add(BOUNDS, run.dataset, ALL, {"gap_of_centres": run.gap})
    searched = with_gaps(runs).query("experiment == @CLUSTER.name")
    for (dataset, method), method_runs in searched.groupby(["dataset", "method"], sort=False):
        values = method_runs["objective"]
        spread = {"best": values.min(), "mean": values.mean(), "worst": values.max()}
        _add_in_full(numbers, TABLE, dataset, method, **spread)
        summary = {
            "gap": round(method_runs["gap"].mean(), 9),
            "adjusted_rand": method_runs["adjusted_rand"].mean(),
            "cluster_error": method_runs["cluster_error"].mean(),
        }
        summary["reached"] = 100 * (method_runs["gap"] <= REACHED).mean()
        if "empty_clusters" in runs and (count := (method_runs["empty_clusters"] > 0).sum()):
            summary["runs_with_empty_cluster"] = count
        numbers.add(TABLE, dataset, method, summary)


def _add_in_full(numbers: Numbers, table: str, dataset: str, method: str, **values: float) -> None:
    """Add sums to nine digits, since papers compete on the seventh."""
    numbers.add(table, dataset, method, values, digits=9)


def largest_first(sizes: Sequence[int]) -> Ints:
    """Return the clusters in the order in which they are numbered: from the largest down."""
    return np.argsort(np.negative(sizes), kind="stable")


def _compute_centres(numbers: Numbers, run: pd.Series, design: Design) -> None:
    """Add each best known centre's size and coordinates, from the largest cluster down."""
    for rank, cluster in enumerate(largest_first(run.sizes), start=1):
        coordinates = {f"input {k}": value for k, value in enumerate(run.centres[cluster])}
        numbers.add(CENTRES, run.dataset, str(rank), {"rows": run.sizes[cluster]} | coordinates)


def results_table(numbers: Numbers, design: Design) -> Table:
    def cell(dataset: str, method: str, statistic: str) -> Cell:
        value = numbers[TABLE, dataset, method, statistic]
        text = {
            "gap": scientific(value, 1e-9),
            "reached": f"{value:.0f}%",
            "adjusted_rand": f"{value:.3f}",
            "cluster_error": f"{value:.2f}",
        }.get(statistic, sum_in_full(value))
        least = min(numbers[TABLE, dataset, other, "mean"] for other in methods)
        return Cell(
            text, bold=statistic == "mean" and text == sum_in_full(least), values={method: value}
        )

    methods = numbers.methods(TABLE)
    rows = [
        Row([dataset, heading], [cell(dataset, m, statistic) for m in methods], continues=index > 0)
        for dataset in numbers.datasets(TABLE)
        for index, (statistic, heading) in enumerate(_STATISTICS.items())
        if numbers.get(TABLE, dataset, methods[0], statistic) is not None
    ]
    effort = f"A run of k-means or Cooper's method is the best of {CLUSTERING_STARTS} starts"
    if set(methods) - set(CLASSIC):
        effort += f", and an optimizer has {counted(design.evaluations(), 'evaluation')}"
    note = (
        f"The {_sum_in_words(design)} from each row to its nearest centre, over "
        f"{counted(design.splits, 'run')}; the least mean is bold. {effort}. The gap is to the "
        f"best known value, and a run got there if its gap is {REACHED:g} or less."
    )
    if _has_classes(numbers):
        note += (
            " ARI is the adjusted Rand index against the classes: 1 is full agreement, and 0 is "
            "chance. The error is the share of rows in the wrong class, with clusters matched to "
            "classes one to one."
        )
    columns = list(map(label, methods))
    note = with_footnotes(note, methods)
    return Table(TABLE, "Clustering without labels", ["Set", "Statistic"], columns, rows, note)


def _has_classes(numbers: Numbers) -> bool:
    """Whether any of the clustered sets has classes, with which its clusters were compared."""
    sets = numbers.datasets(BOUNDS)
    return any(numbers.get(BOUNDS, name, ALL, "adjusted_rand") is not None for name in sets)


def bounds_table(numbers: Numbers, design: Design) -> Table:
    formats: dict[str, Callable[[float], str]] = {
        "rows": "{:,.0f}".format,
        "clusters": "{:.0f}".format,
        "best": sum_in_full,
        "lower": sum_in_full,
        "proved_gap": lambda gap: f"{100 * gap:.3g}%",
    }
    columns = ["Rows", "Clusters", "Best known", "Proved floor", "Proved gap"]
    on_classes = ""
    if _has_classes(numbers):
        formats |= {"adjusted_rand": "{:.3f}".format, "cluster_error": "{:.2f}".format}
        columns += ["ARI", "Error (%)"]
        on_classes = " ARI and error are those of the best known centres."
    rows = []
    for dataset in numbers.datasets(BOUNDS):
        values = {name: numbers.get(BOUNDS, dataset, ALL, name) for name in formats}
        cells = [
            Cell() if v is None else Cell(formats[n](v), values={n: v}) for n, v in values.items()
        ]
        rows.append(Row([dataset], cells))
    scaling = design.settings["cluster_scaling"]
    note = (
        f"No centres have a {_sum_in_words(design)} under the proved floor. The rows are those "
        "with no missing number, and the columns the numeric ones, with "
        f"{scaling.replace('none', 'no')} scaling.{on_classes}"
    )
    if "iris-corrected" in numbers.datasets(BOUNDS):
        note += " iris is UCI's; iris-corrected is scikit-learn's, which differs in two rows."
    title = f"The least {_sum_in_words(design)}, bracketed"
    return Table(BOUNDS, title, ["Data set"], columns, rows, note)


def centres_table(numbers: Numbers, design: Design) -> Table:
    clusters = numbers.methods(CENTRES)
    rows = []
    for info in design.datasets:
        if info.name not in numbers.datasets(CENTRES):
            continue
        inputs = ((f"input {k}", name) for k, name in enumerate(info.numeric_names))
        lines = [("rows", "Rows"), *inputs]
        for index, (statistic, name) in enumerate(lines):
            values = {c: numbers.get(CENTRES, info.name, c, statistic) for c in clusters}
            cells = [
                Cell("" if v is None else f"{v:.5g}", values={c: v}) for c, v in values.items()
            ]
            rows.append(Row([info.name, name], cells, continues=index > 0))
    columns = [f"Cluster {c}" for c in clusters]
    note = "In the columns' own units. The clusters are numbered from the largest down."
    return Table(CENTRES, "The best known centres", ["Set", "Column"], columns, rows, note)


def gaps_figure(runs: pd.DataFrame, numbers: Numbers, design: Design) -> CaptionedFigure | None:
    runs = with_gaps(runs).query("experiment == @CLUSTER.name")
    methods = list(runs["method"].unique())
    if not methods:
        return None
    sets = list(runs["dataset"].unique())
    figure, axes = plotting.panels(sets, 0.35 + 0.14 * len(methods), stretch=False)
    for index, (panel, dataset) in enumerate(zip(axes, sets, strict=True)):
        panel.axvline(np.log10(REACHED), color="0.8", linewidth=0.7)
        for line, (method, look) in enumerate(plotting.looks(methods).items()):
            gaps = runs.loc[(runs["dataset"] == dataset) & (runs["method"] == method), "gap"]
            log_gaps = np.log10(gaps.clip(lower=1e-6)).round(3)
            heights = line + np.linspace(-0.3, 0.3, len(gaps) + 2)[1:-1].round(3)
            panel.plot(log_gaps, heights, "o", ms=2, color=look["color"], clip_on=False)
        panel.set_yticks(range(len(methods)), plotting.row_labels(methods, index))
        panel.set(ylim=(len(methods) - 0.4, -0.6), xticks=[-6, -4, -2, 0])
        panel.set_xlim(-6.4, max(0.4, panel.get_xlim()[1]))
        panel.xaxis.set_major_formatter(plotting.powers_of_ten)
    axis_label = f"Gap to the best known {_sum_in_words(design)}"
    plotting.footnote(figure, axis_label, with_footnotes("", methods))
    caption = (
        f"Each of {counted(design.splits, 'run')} is a dot. Left of the faint line it has reached "
        "the best known value; gaps under 1e-6 are drawn at that."
    )
    return figure, caption


def prose(numbers: Numbers, design: Design) -> Iterator[str]:
    sets = numbers.datasets(TABLE)
    shares = {
        m: np.mean([numbers[TABLE, s, m, "reached"] for s in sets]) for m in numbers.methods(TABLE)
    }
    ranked = sorted(shares, key=shares.__getitem__, reverse=True)
    if design.settings["cluster_objective"] == "sse":
        classic = (
            "k-means minimises this sum too, and so does Cooper's method, which here moves each "
            "centre to its rows' mean."
        )
    else:
        classic = (
            "k-means minimises squared distances instead, and Cooper's method is its counterpart "
            "for this sum."
        )
    problem = "That is not Eq. 7, and is" if design.is_main_job else "That is"
    yield (
        f"Without labels, the task is to place k centres so that the {_sum_in_words(design)} from "
        f"each row to its nearest centre is least. {problem} not convex, so we "
        f"bracket its minimum with a proof. {classic} The share of runs that reach the best known "
        "value: "
        f"{listed(f'{label(m)} {shares[m]:.0f}%' for m in ranked)}."
    )


def cautions(numbers: Numbers, design: Design) -> Iterator[str]:
    if not design.settings["clusters"]:  # only `luciola cluster` sets it
        return
    for info in design.datasets:
        rows = numbers.get(BOUNDS, info.name, ALL, "rows")
        if rows is None:
            continue
        yield from (f"{info.name}: {warning}." for warning in info.warnings)
        if nominal := [name for name, levels in info.levels.items() if levels is not None]:
            yield f"{info.name}: left out, since they are not numbers: {listed(nominal)}."
        if rows < info.rows:
            lost = counted(info.rows - rows, "row")
            yield f"{info.name}: left out, for a missing number: {lost}."
        if "" in info.classes and len(info.classes) > 1:
            unlabelled = counted(info.class_sizes[info.classes.index("")], "row")
            yield f"{info.name}: ARI and the error leave out the {unlabelled} with no class."
        with_empty = [
            f"{label(method)} in {counted(int(count), 'run')}"
            for method in numbers.methods(TABLE)
            if (count := numbers.get(TABLE, info.name, method, "runs_with_empty_cluster"))
        ]
        if with_empty:
            yield f"{info.name}: a cluster was left empty by {listed(with_empty)}."
        if above := numbers.get(BOUNDS, info.name, ALL, "gap_of_centres"):
            yield (
                f"{info.name}: a run beat our search, so the listed centres and the rows' clusters "
                f"have a sum {100 * above:.3g}% above the best known value."
            )
        gap = numbers[BOUNDS, info.name, ALL, "proved_gap"]
        if gap > 2 * design.settings["cluster_tolerance"]:
            yield f"{info.name}: the floor is loose; better centres may save {100 * gap:.3g}%."


def claims(design: Design) -> Iterator[Claim]:
    def beats(method: str, rival: str, order: float) -> BetterPerProblem:
        return BetterPerProblem(method, rival, by_sum(design), TABLE, with_gaps, order=order)

    fa_beats_k_means = beats("fa", "k-means", order=24)
    yield fa_beats_k_means
    yield beats("fa", "cooper", order=25)
    has_section = design.proposes_clustering  # which makes these claims itself
    for method in [] if has_section else design.users_methods_to_judge:
        for rival in ("fa", *CLASSIC):
            yield beats(method.name, rival, order=90)
    yield replace(fa_beats_k_means, criterion=AGREEMENT, reading="agreement with the classes")


STUDY = Study(
    name="clustering",
    section="Clustering without labels",
    order=68,
    experiments=[
        Experiment(CLUSTER, lambda design: design.optimizers, "cluster_runs"),
        Experiment(CLUSTER, always(*CLASSIC), "cluster_runs", share_jobs=True),
        Experiment(BOUND_MINIMUM, always(BEST_KNOWN), None),
    ],
    measures=[],
    exhibits=[
        CustomTable(TABLE, results_table, compute),
        CustomTable(BOUNDS, bounds_table),
        Plot(TABLE, gaps_figure),
        CustomTable(CENTRES, centres_table),
    ],
    prose=prose,
    claims=claims,
    cautions=cautions,
    in_compare=False,
)
