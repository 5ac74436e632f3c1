"""Whether a run that optimizes Eq. 7 better also classifies better."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import scipy

from luciola.analysis import statistics
from luciola.analysis.design import ALL, Design
from luciola.analysis.gaps import GAP_FLOOR
from luciola.analysis.numbers import Numbers
from luciola.experiments.tasks.classify import MAIN
from luciola.methods import METHODS, Method
from luciola.report import plotting
from luciola.report.exhibits import CaptionedFigure, CustomTable, Plot
from luciola.report.table import Cell, Row, Table
from luciola.report.wording import listed, signed, with_footnotes
from luciola.studies import Experiment, Study

GAP_BANDS = {"under 1e-6": 1e-6, "1e-6 to 1e-3": 1e-3, "1e-3 to 1e-1": 1e-1, "over 1e-1": np.inf}
_EXCESS_TICKS = [-5, 0, 5, 50]


def optimizers_and_exact(design: Design) -> list[Method]:
    both = design.optimizers and design.has("exact")
    return [*design.optimizers, METHODS["exact"]] if both else []


def excess_cep(all_runs: pd.DataFrame) -> pd.DataFrame:
    """Return the optimizers' runs, each with its `excess`: its CEP less the exact optimum's."""
    exact = all_runs.loc[all_runs["method"] == "exact", ["dataset", "split", "cep"]]
    runs = all_runs[all_runs["method"] != "exact"]
    runs = runs.merge(exact, on=["dataset", "split"], suffixes=("", "_exact"))
    return runs.assign(
        excess=statistics.round_off_noise(runs["cep"] - runs["cep_exact"]),
        gap=runs["gap"].clip(lower=GAP_FLOOR),
    )


def compute(numbers: Numbers, all_runs: pd.DataFrame, design: Design) -> None:
    runs = excess_cep(all_runs)
    groups = {str(dataset): group for dataset, group in runs.groupby("dataset", sort=False)}
    if len(groups) > 1:
        groups[ALL] = runs
    for dataset, group in groups.items():
        bands = pd.cut(group["gap"], [0, *GAP_BANDS.values()], labels=list(GAP_BANDS))
        for band, excess in group["excess"].groupby(bands, observed=True):
            summary = {f"excess:{band}": statistics.round_off_noise(excess.mean()).item()}
            numbers.add("gap_cep", dataset, ALL, summary | {f"runs:{band}": len(excess)})
        # Random search is so far off that it would decide the correlation by itself.
        swarms = group[group["method"] != "random"]
        if swarms["gap"].nunique() > 1 and swarms["excess"].nunique() > 1:
            rho = scipy.stats.spearmanr(swarms["gap"], swarms["excess"]).statistic
            numbers.add(
                "gap_cep", dataset, ALL, {"spearman": statistics.round_off_noise(rho).item()}
            )


def gap_cep_table(numbers: Numbers, design: Design) -> Table:
    datasets = numbers.datasets("gap_cep")
    if len(datasets) > 1:
        datasets.append(ALL)
    rows = []
    for dataset in datasets:
        cells = []
        for band in GAP_BANDS:
            excess, runs = (
                numbers.get("gap_cep", dataset, ALL, f"{s}:{band}") for s in ("excess", "runs")
            )
            values = {f"gap {band} excess": excess, f"gap {band} runs": runs or 0}
            if excess is None:
                cells.append(Cell(values=values))
            else:
                cells.append(Cell(signed(excess), f"({runs:.0f})", values=values))
        rho = numbers.get("gap_cep", dataset, ALL, "spearman")
        cells.append(Cell() if rho is None else Cell(signed(rho), values={"spearman": rho}))
        rows.append(Row(["All" if dataset == ALL else dataset], cells, dataset == ALL))
    note = (
        "A run's CEP less the exact optimum's on the same split, in points, as a mean over all the "
        "optimizers' runs with such a gap; their number is in brackets. A positive rank "
        "correlation means that runs which optimize worse also classify worse"
    )
    note += "; it leaves out random search." if design.has("random") else "."
    columns = [*(f"Gap {band}" for band in GAP_BANDS), "Spearman"]
    title = "Does optimizing Eq. 7 better classify better?"
    return Table("gap_cep", title, ["Set"], columns, rows, note)


def gap_against_cep(
    all_runs: pd.DataFrame, numbers: Numbers, design: Design
) -> CaptionedFigure | None:
    runs = excess_cep(all_runs)
    if runs.empty:
        return None
    looks = plotting.looks(runs["method"].unique(), linestyle="", ms=3.5, mew=0, alpha=0.7)
    figure, axes = plotting.panels(list(runs["dataset"].unique()))
    for panel, (_, set_runs) in zip(axes, runs.groupby("dataset", sort=False), strict=True):
        panel.axhline(0, color="0.85", linewidth=0.7)
        for method, group in set_runs.groupby("method", sort=False):
            panel.plot(np.log10(group["gap"]).round(4), group["excess"], **looks[method])
        panel.set_yscale("symlog", linthresh=5)  # else random search would flatten the rest
        panel.set_yticks(_EXCESS_TICKS, map(str, _EXCESS_TICKS))
        panel.set(
            xticks=plotting.GAP_TICKS,
            xlim=(-9.6, 1),
            ylim=(min(-6, 1.5 * runs["excess"].min()), 110),
        )
        panel.minorticks_off()
        panel.xaxis.set_major_formatter(plotting.powers_of_ten)
    plotting.legend(figure, axes[0])
    figure.supylabel("CEP less the exact optimum's (points)")
    plotting.footnote(figure, "Gap to the exact optimum", with_footnotes("", looks))
    caption = (
        "CEP against the gap. Each mark is one run, set against the exact optimum on its split. "
        "The vertical scale is logarithmic beyond 5 points."
    )
    return figure, caption


def prose(numbers: Numbers, design: Design) -> Iterator[str]:
    dataset = numbers.overall("gap_cep")
    costs = [
        f"{signed(cost)} at a gap of {band}"
        for band in GAP_BANDS
        if (cost := numbers.get("gap_cep", dataset, ALL, f"excess:{band}")) is not None
    ]
    yield f"A run's CEP differs from the exact optimum's by {listed(costs)}."


STUDY = Study(
    name="gap_cep",
    section="Where the differences come from",
    order=42,
    experiments=[Experiment(MAIN, optimizers_and_exact)],
    exhibits=[CustomTable("gap_cep", gap_cep_table, compute), Plot("gap_cep", gap_against_cep)],
    prose=prose,
    is_side_study=False,
)
