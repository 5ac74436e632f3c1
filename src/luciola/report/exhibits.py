"""The kinds of table and figure that a study can declare.

A table is made from the numbers alone, so data/reported.csv is enough to redraw and check it.
"""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING

import pandas as pd

from luciola.analysis.comparison import add_comparison
from luciola.analysis.design import ALL, Design
from luciola.analysis.measures import Measure
from luciola.analysis.numbers import Numbers
from luciola.report.labels import counted, label, listed, with_footnotes
from luciola.report.table import Cell, Row, Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Drawn = tuple["Figure", str]
"""A figure and its caption."""

BOLD_MEDIAN = "Bold: the best, and all that Wilcoxon's paired test (5%) cannot tell from it."
_BOLD_MEAN = (
    "Bold: the best, and all that a corrected paired t-test (Nadeau and Bengio; 5%) cannot "
    "tell from it"
)


@dataclass(frozen=True)
class Comparison:
    """Methods side by side on one measure, split for split, with a row for each set."""

    name: str
    measure: Measure
    title: str
    about: str = ""
    """By default, what the measure says of itself."""
    _: KW_ONLY
    select: Callable[[pd.DataFrame], pd.DataFrame] = lambda runs: runs
    """Picks its runs from the study's."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """For columns that are no method's."""
    with_intervals: bool = False
    tolerance: float = 0.0
    """How far, relatively, its numbers may differ from the reported ones."""

    def count(self, numbers: Numbers, runs: pd.DataFrame, design: Design) -> None:
        if len(chosen := self.select(runs)):
            add_comparison(numbers, self.name, chosen, self.measure, self.with_intervals)

    def table(self, numbers: Numbers, design: Design) -> Table:
        methods, datasets = numbers.methods(self.name), numbers.datasets(self.name)

        def cell(dataset: str, method: str, statistic: str = "mean") -> Cell:
            key = self.name, dataset, method
            value, sd = numbers[*key, statistic], numbers.get(*key, "sd")
            bold = statistic == "mean" and bool(numbers[*key, "bold"])
            values = {f"{method} mean": value, f"{method} sd": sd}
            return Cell(f"{value:.2f}", "" if sd is None else f"±{sd:.2f}", bold, values)

        rows = [Row([dataset], [cell(dataset, m) for m in methods]) for dataset in datasets]
        note = (
            f"{self.about or self.measure.about} Mean ± standard deviation over "
            f"{counted(design.splits, 'split')}. {_BOLD_MEAN}"
        )
        if len(datasets) > 1:
            rows.append(Row(["Mean"], [cell(ALL, m) for m in methods], True))
            rows.append(Row(["Mean rank"], [cell(ALL, m, "rank") for m in methods], True))
            note += "; for the mean, Wilcoxon's test over the sets"
        columns = [self.labels.get(method, label(method)) for method in methods]
        note = with_footnotes(f"{note}.", methods)
        return Table(self.name, self.title, ["Set"], columns, rows, note)

    def mean(self, numbers: Numbers, method: str) -> float:
        return numbers[self.name, numbers.overall(self.name), method, "mean"]

    def ranking(self, numbers: Numbers) -> str:
        """Each method with its mean, from best to worst, for a sentence."""
        means = {method: self.mean(numbers, method) for method in numbers.methods(self.name)}
        order = sorted(means, key=means.__getitem__, reverse=self.measure.higher_is_better)
        return listed(f"{label(method)} {means[method]:.2f}" for method in order)


@dataclass(frozen=True)
class OtherTable:
    name: str
    table: Callable[[Numbers, Design], Table]
    count: Callable[[Numbers, pd.DataFrame, Design], None] = lambda numbers, runs, design: None
    """Adds its numbers. A table with no rows is left out."""
    tolerance: float = 0.0


@dataclass(frozen=True)
class Drawing:
    name: str
    draw: Callable[[pd.DataFrame, Numbers, Design], Drawn | None]
    """None where the runs give nothing to draw."""


Exhibit = Comparison | OtherTable | Drawing


def files_of(exhibit: Exhibit) -> list[str]:
    if isinstance(exhibit, Drawing):
        return [f"figures/{exhibit.name}.png", f"figures/{exhibit.name}.pdf"]
    return [f"tables/{exhibit.name}.tex", f"tables/{exhibit.name}.csv"]


def median_rows(numbers: Numbers, table: str, written: Callable[[float], str]) -> list[Row]:
    """The rows for what `add_medians` counted."""

    def cell(dataset: str, method: str) -> Cell:
        median, bold = (numbers[table, dataset, method, name] for name in ("median", "bold"))
        return Cell(written(median), bold=bool(bold), values={f"{method} median": median})

    methods = numbers.methods(table)
    return [Row([name], [cell(name, m) for m in methods]) for name in numbers.datasets(table)]
