"""The paper's figures: reading them, placing them among ours, and whether they are typical."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from luciola.analysis import statistics
from luciola.analysis.claims import Claim, Finding, Verdict
from luciola.analysis.design import ALL, Design
from luciola.analysis.numbers import Numbers
from luciola.audit import claims
from luciola.audit.error_rates import Rate, place
from luciola.audit.printed import Printed
from luciola.datasets.options import ReadOptions
from luciola.errors import LuciolaError
from luciola.locations import data_file
from luciola.report.labels import counted, label
from luciola.report.table import Cell

FIGURES = "published.csv"


def read_published(path: Path) -> list[claims.Figure]:
    """They are claims, as `luciola audit` reads them."""
    figures, _ = claims.read_claims(ReadOptions(str(path)), {})
    figures = [replace(f, dataset=f.dataset.lower(), method=f.method.lower()) for f in figures]
    seen = set()
    for figure in figures:
        where = f"{path}: line {figure.line}:"
        if figure.measure != "cep" or not (figure.method and figure.status):
            raise LuciolaError(f"{where} each line needs a dataset, method, cep and status.")
        if (figure.dataset, figure.method) in seen:
            raise LuciolaError(f"{where} this set and method have a figure already.")
        seen.add((figure.dataset, figure.method))
    return figures


def figures_for(sets: list[str]) -> Iterator[tuple[str, str, float, str]]:
    """Each set, method, figure and status; and a method's mean, if it has one for every set."""
    published = [f for f in read_published(data_file(FIGURES)) if f.dataset in sets]
    for method in dict.fromkeys(figure.method for figure in published):
        own = [figure for figure in published if figure.method == method]
        yield from ((f.dataset, method, float(f.value), f.status) for f in own)
        if len(own) == len(sets):
            status = "checked" if all(f.status == "checked" for f in own) else "recalled"
            yield ALL, method, float(np.mean([float(f.value) for f in own])), status


def placed(figure: float, status: str, ceps: pd.Series) -> dict[str, float]:
    """The audit's counts of the splits that do as well and as badly, at two decimals."""
    found = place(Rate.of(Printed.to_two_decimals(figure)), ceps.to_numpy())
    counts = {"as_good": found.as_good, "as_bad": found.as_bad, "of": found.of}
    # The status is in the statistic's name, so that no figure can be shown without it.
    return {f"cep_{status}": figure} | counts | {"our_mean": ceps.mean(), "our_best": ceps.min()}


@dataclass(frozen=True)
class Figure:
    cep: float
    status: str

    @property
    def is_recalled(self) -> bool:
        return self.status == "recalled"

    def __str__(self) -> str:
        return f"{self.cep:.2f}{'*' * self.is_recalled}"

    def cell(self, method: str, small: str = "", **more: float | str) -> Cell:
        values: dict[str, float | str] = {
            f"published {method}": self.cep,
            f"{method} status": self.status,
            **more,
        }
        return Cell(str(self), small, values=values)


def figure_in(numbers: Numbers, table: str, dataset: str, method: str) -> Figure | None:
    for status in claims.STATUSES:
        if (cep := numbers.get(table, dataset, method, f"cep_{status}")) is not None:
            return Figure(cep, status)
    return None


def any_recalled(numbers: Numbers, table: str, methods: list[str]) -> bool:
    return any(
        key[0] == table and key[2] in methods and key[3] == "cep_recalled"
        for key, _ in numbers.items()
    )


@dataclass(frozen=True)
class Typical(Claim):
    numbers: str = "published"
    """The table under which `placed` stands."""
    table: str = "published"
    rule = (
        "Published figures are typical if their mean over the sets lies within the middle 95% of "
        "the exact optimum's over random splits. The verdict is undecided where the splits are too "
        "few to tell, by Clopper and Pearson's interval. It is provisional while a figure is "
        "recalled."
    )

    def finding(self, numbers: Numbers, design: Design) -> Finding | None:
        if not (figure := figure_in(numbers, self.numbers, ALL, self.method)):
            return None
        mean, lowest, as_good, as_bad, total = (
            numbers[self.numbers, ALL, self.method, name]
            for name in ("our_mean", "our_best", "as_good", "as_bad", "of")
        )
        low, high = statistics.share_interval(int(min(as_good, as_bad)), int(total))
        verdict = Verdict.UNDECIDED
        if low > statistics.LEVEL / 2:
            verdict = Verdict.SUPPORTED
        elif high < statistics.LEVEL / 2:
            verdict = Verdict.NOT_SUPPORTED
        return Finding(
            f"The paper's {label(self.method)} figures{'*' * figure.is_recalled} are typical of a "
            f"random {design.resampling.ratio} split.",
            verdict,
            f"They average {figure}. The exact optimum averages {mean:.2f} and at best "
            f"{lowest:.2f}; {as_good:,.0f} of {counted(total, 'split')} do as well.",
            tested=f"The exact optimum's mean CEP on "
            f"{counted(len(numbers.datasets(self.table)), 'set')}, {counted(total, 'split')}.",
            table=self.table,
            is_recalled=figure.is_recalled,
            is_provisional=figure.is_recalled,
        )


TYPICAL = [Typical(method, place=30) for method in ("fa", "abc", "pso")]
