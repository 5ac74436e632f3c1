"""Where differences in CEP come from: the split, the seed, the gap and the scaling."""

import numpy as np
import pandas as pd
from scipy import stats

from luciola.analysis import statistics
from luciola.analysis.design import ALL
from luciola.analysis.numbers import Numbers

GAP_FLOOR = 1e-9
"""Smaller gaps are near the exact solver's own tolerance, and count as equal."""
GAP_BANDS = {"under 1e-6": 1e-6, "1e-6 to 1e-3": 1e-3, "1e-3 to 1e-1": 1e-1, "over 1e-1": np.inf}


def add_variance(numbers: Numbers, seeds: pd.DataFrame) -> None:
    for method, runs in seeds.groupby("method", sort=False):
        parts = {
            str(dataset): statistics.variance_components(
                group.pivot(index="split", columns="repeat", values="cep").to_numpy()
            )
            for dataset, group in runs.groupby("dataset", sort=False)
        }
        if len(parts) > 1:
            parts[ALL] = tuple(np.mean(list(parts.values()), axis=0))
        for dataset, (split, seed) in parts.items():
            share = 100 * seed / (split + seed) if split + seed else np.nan
            summary = {"split": split, "seed": seed, "seed_share": share}
            numbers.add("variance", dataset, str(method), summary)


def excess_cep(main: pd.DataFrame, optimizers: list[str]) -> pd.DataFrame:
    """Each optimizer's run, with its `excess`: its CEP less the exact optimum's on that split."""
    exact = main.loc[main["method"] == "exact", ["dataset", "split", "cep"]]
    runs = main[main["method"].isin(optimizers)]
    runs = runs.merge(exact, on=["dataset", "split"], suffixes=("", "_exact"))
    return runs.assign(
        excess=statistics.settle(runs["cep"] - runs["cep_exact"]),
        gap=runs["gap"].clip(lower=GAP_FLOOR),
    )


def add_gap_against_cep(numbers: Numbers, runs: pd.DataFrame) -> None:
    groups = {str(dataset): group for dataset, group in runs.groupby("dataset", sort=False)}
    for dataset, group in (groups | {ALL: runs} if len(groups) > 1 else groups).items():
        bands = pd.cut(group["gap"], [0, *GAP_BANDS.values()], labels=list(GAP_BANDS))
        for band, excess in group["excess"].groupby(bands, observed=True):
            summary = {f"excess:{band}": statistics.settle(excess.mean()).item()}
            numbers.add("gap_cep", dataset, ALL, summary | {f"runs:{band}": len(excess)})
        # Random search is so far off that it would decide the correlation by itself.
        swarms = group[group["method"] != "random"]
        if swarms["gap"].nunique() > 1 and swarms["excess"].nunique() > 1:
            rho = stats.spearmanr(swarms["gap"], swarms["excess"]).statistic
            numbers.add("gap_cep", dataset, ALL, {"spearman": statistics.settle(rho).item()})
