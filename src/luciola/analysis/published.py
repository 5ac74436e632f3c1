"""Places the paper's figures among the CEPs that the exact optimum gives on random splits."""

from pathlib import Path

import numpy as np
import pandas as pd

from luciola.analysis import statistics
from luciola.analysis.design import ALL
from luciola.analysis.numbers import Numbers
from luciola.arrays import Floats
from luciola.errors import LuciolaError

STATUSES = ("recalled", "checked")
BEST_OF = (1, 2, 5, 10, 20, 50, 100)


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


def add_published(
    numbers: Numbers, spread: pd.DataFrame, file_order: pd.DataFrame, published: pd.DataFrame
) -> None:
    ceps = split_ceps(spread)
    sets = list(ceps.columns.drop(ALL))
    for dataset in ceps:
        values = ceps[dataset]
        summary = {"mean": values.mean(), "sd": values.std(), "lowest": values.min()}
        numbers.add("published", dataset, "exact", summary)
    for run in file_order.itertuples():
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


def split_ceps(spread: pd.DataFrame) -> pd.DataFrame:
    """A row for each split; a column for each set, and one for their mean."""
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
