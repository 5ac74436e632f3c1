"""The paper's figures, placed among the CEPs that the exact optimum gives on random splits."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from luciola.analysis import statistics
from luciola.analysis.claims import Claim, Finding, Verdict
from luciola.analysis.design import ALL, Design
from luciola.analysis.numbers import Numbers
from luciola.arrays import Floats
from luciola.datasets.catalogue import CATALOGUE
from luciola.errors import LuciolaError
from luciola.locations import data_file
from luciola.protocol.classify import Classify
from luciola.protocol.job import DatasetFile
from luciola.protocol.resampling import FileOrder
from luciola.report import style
from luciola.report.exhibits import Drawing, Drawn, OtherTable
from luciola.report.labels import counted, label, share, with_footnotes
from luciola.report.table import Cell, Row, Table
from luciola.studies import Experiment, Study, always

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FIGURES = "published.csv"
STATUSES = ("recalled", "checked")
BEST_OF = (1, 2, 5, 10, 20, 50, 100)
SPREAD = Classify("spread")
FILE_ORDER = Classify("file-order", resampling=FileOrder())
_BARS = "0.78"


def read_published(path: Path) -> pd.DataFrame:
    layout = "dataset,method,cep,status"
    try:
        cells = pd.read_csv(path, dtype=str, keep_default_na=False, skip_blank_lines=False)
        cells = cells.rename(columns=lambda name: name.strip().lower())[layout.split(",")]
    except (ValueError, KeyError):
        raise LuciolaError(f"{path} must be a CSV in UTF-8 with the columns {layout}.") from None
    table = cells.fillna("").map(lambda cell: cell.strip().lower())
    table = table[(table != "").any(axis=1)]
    table = table.assign(cep=pd.to_numeric(table["cep"], errors="coerce"))
    for fault, cure in (
        (~table["cep"].between(0, 100), "cep must be a number from 0 to 100"),
        (~table["status"].isin(STATUSES), "status must be recalled or checked"),
        (table.duplicated(["dataset", "method"]), "this set and method have a figure already"),
    ):
        if fault.any():
            raise LuciolaError(f"{path}, line {fault.idxmax() + 2}: {cure}.")
    return table


def count(numbers: Numbers, runs: pd.DataFrame, design: Design) -> None:
    published, ceps = read_published(data_file(FIGURES)), split_ceps(runs)
    sets = list(ceps.columns.drop(ALL))
    for dataset in ceps:
        values = ceps[dataset]
        summary = {"mean": values.mean(), "sd": values.std(), "lowest": values.min()}
        numbers.add("published", dataset, "exact", summary)
    for run in runs[runs["experiment"] == FILE_ORDER.name].itertuples():
        numbers.add("published", run.dataset, "exact", {"file_order": run.cep})

    for method, figures in published[published["dataset"].isin(sets)].groupby("method", sort=False):
        entries = list(figures[["dataset", "cep", "status"]].itertuples(index=False))
        if len(figures) == len(sets):
            status = "checked" if (figures["status"] == "checked").all() else "recalled"
            entries.append((ALL, figures["cep"].mean(), status))
        for dataset, cep, status in entries:
            # The status is in the statistic's name, so that no figure can be shown without it.
            placed = {f"cep_{status}": cep} | _place(cep, ceps[dataset].to_numpy())
            numbers.add("published", dataset, str(method), placed)

    for k in BEST_OF:
        best = {dataset: statistics.expected_best(ceps[dataset].to_numpy(), k) for dataset in sets}
        for dataset, value in (best | {ALL: float(np.mean(list(best.values())))}).items():
            numbers.add("best_of", dataset, "exact", {f"k={k}": value})


def split_ceps(runs: pd.DataFrame) -> pd.DataFrame:
    """A row for each split; a column for each set, and one for their mean."""
    spread = runs[runs["experiment"] == SPREAD.name]
    ceps = spread.pivot(index="split", columns="dataset", values="cep")[spread["dataset"].unique()]
    return ceps.assign(**{ALL: ceps.mean(axis=1)})


def published_figure(numbers: Numbers, dataset: str, method: str) -> tuple[float, str] | None:
    """The paper's figure and its status, if there is one."""
    for status in STATUSES:
        if (cep := numbers.get("published", dataset, method, f"cep_{status}")) is not None:
            return cep, status
    return None


def _place(figure: float, ceps: Floats) -> dict[str, float]:
    """How many splits do as well, and as badly. The paper prints two decimals, so ties count."""
    ours, theirs = ceps.round(2), np.round(figure, 2)
    return {"as_good": (ours <= theirs).sum(), "as_bad": (ours >= theirs).sum(), "of": len(ours)}


def papers_methods(numbers: Numbers) -> list[str]:
    return [method for method in numbers.methods("published") if method != "exact"]


def any_recalled(numbers: Numbers, methods: list[str]) -> bool:
    return any(key[2] in methods and key[3] == "cep_recalled" for key, _ in numbers.items())


def published_table(numbers: Numbers, design: Design) -> Table:
    methods = papers_methods(numbers)
    rows = []
    for dataset in numbers.datasets("published") + [ALL] * ("published" in numbers):
        mean, sd, ordered = (
            numbers.get("published", dataset, "exact", name)
            for name in ("mean", "sd", "file_order")
        )
        cells = [
            Cell(
                f"{mean:.2f}", "" if sd is None else f"±{sd:.2f}", values={"mean": mean, "sd": sd}
            ),
            Cell() if ordered is None else Cell(f"{ordered:.2f}", values={"file order": ordered}),
            *(_published_cell(numbers, dataset, method, with_share=True) for method in methods),
        ]
        rows.append(Row(["Mean" if dataset == ALL else dataset], cells, dataset == ALL))
    note = (
        "Ours: the exact optimum's CEP, as mean ± standard deviation over "
        f"{counted(design.splits, 'random split')}, and on the split that "
        f"trains on the file's first {FILE_ORDER.resampling.percent}, where the file is not sorted "
        "by class. In brackets: the share of random splits that do as well as the published figure."
    )
    columns = ["Ours, random", "Ours, file order", *(f"Published {label(m)}" for m in methods)]
    note = with_footnotes(note, [], recalled=any_recalled(numbers, methods))
    return Table("published", "The published CEPs (%) beside ours", ["Set"], columns, rows, note)


def best_of_table(numbers: Numbers, design: Design) -> Table:
    methods = papers_methods(numbers)[:1]
    rows = []
    for dataset in numbers.datasets("best_of") + [ALL] * ("best_of" in numbers):
        best = {k: numbers["best_of", dataset, "exact", f"k={k}"] for k in BEST_OF}
        cells = [Cell(f"{cep:.2f}", values={f"best of {k}": cep}) for k, cep in best.items()]
        cells += [_published_cell(numbers, dataset, m, with_share=False) for m in methods]
        rows.append(Row(["Mean" if dataset == ALL else dataset], cells, dataset == ALL))
    note = (
        "The CEP to expect from the exact optimum if one tries k random splits and reports the "
        "best. It shows how much the choice of split can matter, not what any author did."
    )
    columns = [*(f"k = {k}" for k in BEST_OF), *(f"Published {label(m)}" for m in methods)]
    note = with_footnotes(note, [], recalled=any_recalled(numbers, methods))
    return Table("best_of", "CEP (%) as the best of k splits", ["Set"], columns, rows, note)


def _published_cell(numbers: Numbers, dataset: str, method: str, *, with_share: bool) -> Cell:
    if (figure := published_figure(numbers, dataset, method)) is None:
        return Cell()
    cep, status = figure
    text = f"{cep:.2f}{'*' * (status == 'recalled')}"
    values: dict[str, float | str] = {f"published {method}": cep, f"{method} status": status}
    if not with_share:
        return Cell(text, values=values)
    as_good, total = (numbers["published", dataset, method, name] for name in ("as_good", "of"))
    values[f"{method} share as good"] = round(as_good / total, 6)
    return Cell(text, f"({share(as_good, total)})", values=values)


def by_set(runs: pd.DataFrame, numbers: Numbers, design: Design) -> Drawn:
    ceps = split_ceps(runs).drop(columns=ALL)
    test_rows = runs.groupby("dataset")["test_rows"].first()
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
    return figure, caption


def overall(runs: pd.DataFrame, numbers: Numbers, design: Design) -> Drawn:
    ceps = split_ceps(runs)
    figure = style.new_figure(2.8)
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
    return figure, caption


def _mark_published(panel: "Axes", numbers: Numbers, dataset: str, top: float) -> None:
    """Pins of different heights, since the paper's methods often share a figure."""
    from matplotlib.ticker import MaxNLocator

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


@dataclass(frozen=True)
class Typical(Claim):
    rule = (
        "Published figures are typical if their mean over the sets lies within the middle 95% of "
        "the exact optimum's over random splits. The verdict is undecided where the splits are too "
        "few to tell, by Clopper and Pearson's interval."
    )

    def finding(self, numbers: Numbers, design: Design) -> Finding | None:
        if not (figure := published_figure(numbers, ALL, self.method)):
            return None
        cep, mark = figure[0], "*" * (figure[1] == "recalled")
        mean, lowest = (numbers["published", ALL, "exact", name] for name in ("mean", "lowest"))
        as_good, as_bad, total = (
            int(numbers["published", ALL, self.method, n]) for n in ("as_good", "as_bad", "of")
        )
        evidence = (
            f"The published {label(self.method)} figures average {cep:.2f}{mark}. The exact "
            f"optimum averages {mean:.2f} and at best {lowest:.2f}; {as_good:,} of "
            f"{counted(total, 'split')} do as well."
        )
        if mark:
            evidence += " This holds only if the recalled figures are right."
        low, high = statistics.share_interval(min(as_good, as_bad), total)
        verdict = Verdict.UNDECIDED
        if low > statistics.LEVEL / 2:
            verdict = Verdict.SUPPORTED
        elif high < statistics.LEVEL / 2:
            verdict = Verdict.NOT_SUPPORTED
        claim = f"The published CEPs{mark} are typical of a random {design.resampling.ratio} split."
        return Finding(claim, verdict, evidence, is_recalled=bool(mark))


def prose(numbers: Numbers, design: Design) -> Iterator[str]:
    if not (figure := published_figure(numbers, ALL, "fa")):
        return
    cep, status = figure
    best = {k: numbers["best_of", ALL, "exact", f"k={k}"] for k in BEST_OF}
    nearest = min(best, key=lambda k: abs(best[k] - cep))
    yield with_footnotes(
        f"The published FA figures average {cep:.2f}{'*' * (status == 'recalled')}. The exact "
        f"minimum of the paper's objective averages {best[1]:.2f} on a random split, and "
        f"{best[nearest]:.2f} on the best of {counted(nearest, 'split')} for each set. The "
        "file-order split is shown because an agreement with it would suggest a fixed split; it "
        "would not prove one. Preprocessing that the paper does not describe could also matter.",
        [],
        recalled=status == "recalled",
    )


def is_benchmark(dataset: DatasetFile) -> bool:
    return bool(dataset.pinned_hash)


def has_file_order(dataset: DatasetFile) -> bool:
    return is_benchmark(dataset) and bool(CATALOGUE[dataset.name].order_hash)


STUDY = Study(
    name="published",
    section="The published figures",
    place=30,
    experiments=[
        Experiment(SPREAD, always("exact"), "spread_splits", sets=is_benchmark, batch=50),
        Experiment(FILE_ORDER, always("exact"), splits=None, sets=has_file_order),
    ],
    exhibits=[
        OtherTable("published", published_table, count),
        Drawing("published", by_set),
        Drawing("published_mean", overall),
        OtherTable("best_of", best_of_table),
    ],
    prose=prose,
    claims=[Typical("fa", place=30)],
    reads=[FIGURES],
    in_compare=False,
)
