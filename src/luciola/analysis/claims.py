"""The claims, the evidence for each, and the rules that turn evidence into a verdict."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from luciola.analysis import statistics
from luciola.analysis.comparison import by_dataset, set_means
from luciola.analysis.design import ALL, BASE_LEARNERS, ENSEMBLES, Design
from luciola.analysis.numbers import Numbers

SOLVED_GAP = 1e-3
SMALLEST_GAIN = 0.5
"""CEP points. A gain that is surely under this is no gain worth claiming."""
FUNCTION_FLOOR = 1e-8
"""Errors under this count as solved, as is usual for these functions."""


class Verdict(StrEnum):
    SUPPORTED = "supported"
    NOT_SUPPORTED = "not supported"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Contest:
    """A claim that, in one table, the champion's CEP is lower than each rival's."""

    table: str
    champion: str
    rivals: tuple[str, ...]

    @property
    def key(self) -> str:
        return f"claim:{self.table}:{self.champion}"


def contests(design: Design) -> list[Contest]:
    published = [
        Contest("cep", "fa", ("pso", "abc", "ga")),
        Contest("ablation", "hybrid", ENSEMBLES + BASE_LEARNERS),
        Contest("weights_cep", "srfa", ("majority", "equal")),
        Contest("cep", "srfa", ("fa",)),
        Contest("mixed_cep", "srfa", ("fa",)),
    ]
    swarms = ("fa", "pso", "ga", "abc", "srfa")
    usual = ("hybrid", "random-forest", "svc", "logistic-regression")
    return published + [
        Contest("cep", method.name, swarms if method.is_optimizer else usual)
        for method in design.methods
        if method.own
    ]


def add_contest(numbers: Numbers, contest: Contest, runs: pd.DataFrame) -> None:
    means = set_means(runs)
    if contest.champion not in means:
        return
    gains = {
        r: (means[r] - means[contest.champion]).to_numpy() for r in contest.rivals if r in means
    }
    adjusted = statistics.holm([statistics.signed_rank(gain) for gain in gains.values()])
    for (rival, gain), p in zip(gains.items(), adjusted, strict=True):
        mean, low, high = statistics.settle([gain.mean(), *statistics.mean_interval(gain)])
        evidence = {"gain": mean, "low": low, "high": high, "p": p}
        evidence["ahead"] = statistics.leans_positive(gain)
        numbers.add(contest.key, ALL, rival, evidence | statistics.wins_ties_losses(gain))


def contest_verdict(numbers: Numbers, contest: Contest) -> Verdict:
    key, rivals = contest.key, numbers.methods(contest.key)
    if all(_is_ahead(numbers, key, ALL, rival) for rival in rivals):
        return Verdict.SUPPORTED
    highs = [numbers.get(key, ALL, rival, "high") for rival in rivals]
    if any(high is not None and high < SMALLEST_GAIN for high in highs):
        return Verdict.NOT_SUPPORTED
    return Verdict.UNDECIDED


def _is_ahead(numbers: Numbers, table: str, dataset: str, rival: str, ahead: bool = True) -> bool:
    significant = numbers[table, dataset, rival, "p"] < statistics.LEVEL
    return significant and bool(numbers[table, dataset, rival, "ahead"]) == ahead


def unsolved_sets(numbers: Numbers, method: str) -> list[str]:
    return [s for s in numbers.datasets("gap") if numbers["gap", s, method, "median"] > SOLVED_GAP]


def minimum_verdict(numbers: Numbers, method: str) -> Verdict:
    """Supported if every set's median gap is small; not if one set's is surely large."""
    unsolved = unsolved_sets(numbers, method)
    if not unsolved:
        return Verdict.SUPPORTED
    if any((numbers.get("gap", name, method, "low") or 0) > SOLVED_GAP for name in unsolved):
        return Verdict.NOT_SUPPORTED
    return Verdict.UNDECIDED


def typical_verdict(numbers: Numbers, method: str) -> Verdict:
    """Whether the published mean lies, surely, inside or outside the middle 95% of splits."""
    tail = min(numbers["published", ALL, method, side] for side in ("as_good", "as_bad"))
    low, high = statistics.share_interval(int(tail), int(numbers["published", ALL, method, "of"]))
    if low > statistics.LEVEL / 2:
        return Verdict.SUPPORTED
    return Verdict.NOT_SUPPORTED if high < statistics.LEVEL / 2 else Verdict.UNDECIDED


def add_function_contest(numbers: Numbers, runs: pd.DataFrame, champion: str, rival: str) -> None:
    logs = {
        name: np.log10(s.clip(lower=FUNCTION_FLOOR)) for name, s in by_dataset(runs, "objective")
    }
    gains = {name: (scores[rival] - scores[champion]).to_numpy() for name, scores in logs.items()}
    adjusted = statistics.holm([statistics.signed_rank(gain) for gain in gains.values()])
    for (name, gain), p in zip(gains.items(), adjusted, strict=True):
        evidence = {"p": p, "ahead": statistics.leans_positive(gain)}
        numbers.add(f"claim:functions:{champion}", name, rival, evidence)


def function_outcomes(numbers: Numbers, champion: str, rival: str) -> tuple[list[str], list[str]]:
    """The functions on which the champion is significantly better, and significantly worse."""
    table = f"claim:functions:{champion}"
    names = numbers.datasets(table)
    better = [name for name in names if _is_ahead(numbers, table, name, rival)]
    return better, [name for name in names if _is_ahead(numbers, table, name, rival, ahead=False)]


def function_verdict(numbers: Numbers, champion: str, rival: str) -> Verdict:
    """Supported if better on most functions and worse on none; not if worse as often as better."""
    better, worse = function_outcomes(numbers, champion, rival)
    if not worse and 2 * len(better) > len(numbers.datasets(f"claim:functions:{champion}")):
        return Verdict.SUPPORTED
    return Verdict.NOT_SUPPORTED if worse and len(worse) >= len(better) else Verdict.UNDECIDED
