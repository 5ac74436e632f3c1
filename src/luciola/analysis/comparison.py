"""Compares methods that met the same splits: within each set, and across the sets."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd

from luciola.analysis import statistics
from luciola.analysis.design import ALL
from luciola.analysis.measures import Measure
from luciola.analysis.numbers import Numbers
from luciola.arrays import Floats


def by_dataset(runs: pd.DataFrame, measure: str) -> Iterator[tuple[str, pd.DataFrame]]:
    """For each set, the measure with a row for each split and a column for each method."""
    for dataset, group in runs.groupby("dataset", sort=False):
        scores = group.pivot(index="split", columns="method", values=measure)
        yield str(dataset), scores[runs["method"].unique()].astype(float)


def set_means(runs: pd.DataFrame, measure: str = "cep") -> pd.DataFrame:
    """A row for each set and a column for each method."""
    return pd.DataFrame({name: scores.mean() for name, scores in by_dataset(runs, measure)}).T


def tied_with_best(scores: pd.DataFrame, best: str, test: Callable[[Floats], float]) -> set[str]:
    """The best, and all that a paired test cannot tell from it."""
    p = {method: test((scores[method] - scores[best]).to_numpy()) for method in scores}
    return {method for method in scores if p[method] >= statistics.LEVEL}


def add_comparison(
    numbers: Numbers, table: str, runs: pd.DataFrame, measure: Measure, with_intervals: bool
) -> None:
    sign = -1 if measure.higher_is_better else 1
    overlaps = (runs["test_rows"] / runs["train_rows"]).groupby(runs["dataset"]).first()
    for dataset, scores in by_dataset(runs, measure.name):
        overlap = float(overlaps[dataset])
        best = scores.columns[statistics.settle(sign * scores.mean()).argmin()]
        tied = tied_with_best(scores, best, partial(statistics.paired_t, overlap=overlap))
        for method in scores:
            values = scores[method]
            summary = {"mean": values.mean(), "sd": statistics.settle(values.std()).item()}
            if with_intervals:
                summary["low"], summary["high"] = statistics.mean_interval(
                    values.to_numpy(), overlap
                )
            numbers.add(table, dataset, method, summary | {"bold": method in tied})

    means = set_means(runs, measure.name)
    if len(means) > 1:
        best = means.columns[statistics.settle(sign * means.mean()).argmin()]
        tied = tied_with_best(means, best, statistics.signed_rank)
        ranks = statistics.mean_ranks(sign * means.to_numpy())
        for method, rank in zip(means, ranks, strict=True):
            summary = {"mean": means[method].mean(), "rank": rank, "bold": method in tied}
            numbers.add(table, ALL, method, summary)


def add_rank_tests(numbers: Numbers, means: pd.DataFrame) -> None:
    """Friedman's test, Nemenyi's critical difference, and Wilcoxon's test of every pair."""
    chi_squared, p = statistics.friedman(means.to_numpy())
    difference = statistics.critical_difference(*means.shape)
    overall = {"chi_squared": chi_squared, "p": p, "critical_difference": difference}
    numbers.add("friedman", ALL, ALL, overall)

    pairs = list(combinations(means.columns, 2))
    gains = [(means[rival] - means[method]).to_numpy() for method, rival in pairs]
    adjusted = statistics.holm([statistics.signed_rank(gain) for gain in gains])
    for (method, rival), gain, p in zip(pairs, gains, adjusted, strict=True):
        tally = statistics.wins_ties_losses(gain) | {"p": p}
        numbers.add("pairwise", ALL, method, {f"{k}:{rival}": v for k, v in tally.items()})


def add_medians(
    numbers: Numbers, table: str, runs: pd.DataFrame, measure: str, floor: float
) -> None:
    """For measures that span orders of magnitude. All values under `floor` count as equal."""
    for dataset, raw in by_dataset(runs, measure):
        scores = raw.clip(lower=floor)
        logs = np.log10(scores)
        best = scores.columns[np.lexsort((logs.mean(), scores.median()))[0]]
        tied = tied_with_best(logs, best, statistics.signed_rank)
        for method in scores:
            low, high = statistics.median_interval(scores[method].to_numpy())
            summary = {"median": scores[method].median(), "low": low, "high": high}
            numbers.add(table, dataset, method, summary | {"bold": method in tied})
