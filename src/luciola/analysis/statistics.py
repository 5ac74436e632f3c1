"""Intervals and tests. Where the data are too few for one, it is NaN, and a p-value is 1.

scipy loads scipy.stats on first use, which takes a second in each study's job. So what every
study needs comes from scipy.special and pandas.
"""

from itertools import count

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike

from luciola._util.arrays import Floats

LEVEL = 0.05
_NO_INTERVAL = (np.nan, np.nan)


def round_off_noise(values: ArrayLike) -> Floats:
    """Round away floating-point noise, so that equal means count as ties."""
    return np.round(np.asarray(values, dtype=float), 9)


def _standard_error(values: Floats, overlap: float) -> float:
    """Return the mean's standard error, with Nadeau and Bengio's (2003) correction.

    Splits share rows, so the mean of J of them varies more than 1/J suggests.
    """
    return float(np.sqrt((1 / len(values) + overlap) * values.var(ddof=1)))


def mean_interval(values: Floats, overlap: float = 0.0) -> tuple[float, float]:
    """The 95% t interval. Over random splits, `overlap` is test rows over training rows."""
    if len(values) < 2:
        return _NO_INTERVAL
    half = scipy.special.stdtrit(len(values) - 1, 1 - LEVEL / 2) * _standard_error(values, overlap)
    return float(values.mean() - half), float(values.mean() + half)


def paired_t(differences: Floats, overlap: float) -> float:
    """The two-sided p-value of the corrected resampled t-test."""
    differences = round_off_noise(differences)
    if len(differences) < 2 or not differences.any():
        return 1.0
    if not np.ptp(differences):
        return 0.0
    t = differences.mean() / _standard_error(differences, overlap)
    return float(2 * scipy.special.stdtr(len(differences) - 1, -abs(t)))


def _ranks_by_size(differences: Floats) -> Floats:
    return pd.Series(np.abs(differences)).rank().to_numpy()


def signed_rank(differences: Floats) -> float:
    """The two-sided p-value of Wilcoxon's test, with zero differences dropped."""
    differences = round_off_noise(differences)
    differences = differences[differences != 0]
    if len(differences) > 50:
        return float(scipy.stats.wilcoxon(differences).pvalue)
    # With tied ranks, scipy's exact test takes a second. This one adds a rank at a time to the
    # distribution of their sum; doubling makes the ranks of ties whole numbers.
    ranks = (2 * _ranks_by_size(differences)).astype(int)
    chances = np.eye(1, ranks.sum() + 1)[0]
    for rank in ranks:
        chances = (chances + np.roll(chances, rank)) / 2
    smaller_sum = min(ranks[differences > 0].sum(), ranks[differences < 0].sum())
    return min(1.0, 2 * float(chances[: smaller_sum + 1].sum()))


def fewest_to_decide(tests: int = 1) -> int:
    """The fewest pairs on which Wilcoxon's test can be significant, with Holm's correction."""
    return next(pairs for pairs in count(1) if tests * 2 / 2**pairs < LEVEL)


def leans_positive(differences: Floats) -> bool:
    """Whether the signed-rank test points to positive differences. The mean may disagree."""
    differences = round_off_noise(differences)
    differences = differences[differences != 0]
    return bool((np.sign(differences) * _ranks_by_size(differences)).sum() > 0)


def vargha_delaney(losses: Floats, rivals_losses: Floats) -> float:
    """Vargha and Delaney's effect size A: how often a run beats a rival's run, with ties as half.

    It is 0.5 where neither tends to be better, and 1 where each run beats all of the rival's.
    """
    gains = round_off_noise(np.subtract.outer(rivals_losses, losses))
    return float((np.sign(gains).mean() + 1) / 2)


def holm(p_values: ArrayLike) -> Floats:
    """Adjust p-values by Holm's step-down correction, and keep their order."""
    p = np.asarray(p_values, dtype=float)
    order = np.argsort(p, kind="stable")
    adjusted = np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1.0)


def median_interval(values: Floats) -> tuple[float, float]:
    """The median's 95% interval, from order statistics. It takes six values or more."""
    interval = scipy.stats.quantile_test(values).confidence_interval(1 - LEVEL)
    return float(interval.low), float(interval.high)


def share_interval(hits: int, trials: int) -> tuple[float, float]:
    """Clopper and Pearson's 95% interval of the share of trials that are hits."""
    quantile = scipy.special.betaincinv
    misses = trials - hits
    low = quantile(hits, misses + 1, LEVEL / 2) if hits else 0.0
    high = quantile(hits + 1, misses, 1 - LEVEL / 2) if misses else 1.0
    return float(low), float(high)


def mean_ranks(scores: Floats) -> Floats:
    """Each method's mean rank over the sets, where the lowest score has rank 1.

    `scores` has a row for each set and a column for each method.
    """
    return pd.DataFrame(round_off_noise(scores)).rank(axis=1).to_numpy().mean(axis=0)


def friedman(scores: Floats) -> tuple[float, float]:
    """Friedman's chi-squared and its p-value. It takes two sets and three methods that differ."""
    scores = round_off_noise(scores)
    if scores.shape[0] < 2 or scores.shape[1] < 3 or not np.ptp(scores, axis=1).any():
        return np.nan, np.nan
    result = scipy.stats.friedmanchisquare(*scores.T)
    return float(result.statistic), float(result.pvalue)


def critical_difference(sets: int, methods: int) -> float:
    """Nemenyi's critical difference: mean ranks that lie further apart differ at the 5% level."""
    if sets < 2 or methods < 2:
        return np.nan
    q = scipy.stats.studentized_range.ppf(1 - LEVEL, methods, np.inf) / np.sqrt(2)
    return float(q * np.sqrt(methods * (methods + 1) / (6 * sets)))


def wins_ties_losses(gains: Floats) -> dict[str, float]:
    """Count the gains that are positive, zero and negative."""
    signs = np.sign(round_off_noise(gains))
    return {"wins": (signs > 0).sum(), "ties": (signs == 0).sum(), "losses": (signs < 0).sum()}


def expected_best(values: Floats, k: int) -> float:
    """The expected least of k draws, with replacement, from these values."""
    at_least = (np.arange(len(values), -1, -1) / len(values)) ** k
    return float((np.sort(values) * -np.diff(at_least)).sum())


def variance_components(table: Floats) -> tuple[float, float]:
    """The variance between rows and within them, by the one-way random-effects model."""
    if min(table.shape) < 2:
        return np.nan, np.nan
    within = round_off_noise(table.var(axis=1, ddof=1).mean())
    between = table.mean(axis=1).var(ddof=1) - within / table.shape[1]
    return max(0.0, float(between)), float(within)
