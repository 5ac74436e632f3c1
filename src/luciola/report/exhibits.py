"""The kinds of table and figure that a study can declare.

A table is made from the numbers alone, so data/reported.csv is enough to redraw and check it.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from luciola.analysis.comparison import add_comparison
from luciola.analysis.design import ALL, Design
from luciola.analysis.measures import CEP, Measure
from luciola.analysis.numbers import Numbers
from luciola.report.table import Cell, Row, Table
from luciola.report.wording import counted, label, listed, too_few, with_footnotes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CaptionedFigure = tuple["Figure", str]
"""A figure and its caption."""

CLEAR = "‡"
BASELINE = "majority-class"
_MARKS = (
    f"Bold: the best figure, however slight its lead. {CLEAR} It beats each other one at 5%, by"
)
_NO_CLEAR_LEAD = "Bold: the best mean. Wilcoxon's test (5%) does not tell it from all the others."
_BOLD_MEAN = f"{_MARKS} a corrected paired t-test (Nadeau and Bengio)"


def median_marks_note(runs: int, noun: str) -> str:
    """Return the note that explains the marks in a table of medians over so many runs."""
    return f"{_MARKS} Wilcoxon's paired test. {too_few(runs, noun)}".strip()


def marked_cell(
    numbers: Numbers, key: tuple[str, str, str], text: str, small: str = "", /, **values: Any
) -> Cell:
    """Return a cell with the marks that `best_marks` gave the table, set and method in `key`."""
    if numbers[*key, "clear"]:
        text = CLEAR + text
    return Cell(text, small, bool(numbers[*key, "bold"]), values)


def marked_row(stub: str, cells: list[Cell], *, is_summary: bool = False) -> Row:
    """Return a row of `marked_cell`s. In the CSV, its "clear lead" is 1 if one has the ‡."""
    is_clear = any(cell.text.startswith(CLEAR) for cell in cells)
    return Row([stub], cells, is_summary, values={"clear lead": int(is_clear)})


@dataclass(frozen=True)
class ComparisonTable:
    """Methods side by side on one measure, split for split, with a row for each set."""

    name: str
    """Its files' name in tables/, and the table of `Numbers` that holds its numbers."""
    measure: Measure
    """What its cells show."""
    title: str
    """Its caption."""
    description: str = ""
    """The start of its note. By default, the measure's description."""
    _: KW_ONLY
    select: Callable[[pd.DataFrame], pd.DataFrame] = lambda runs: runs
    """Picks its runs from the study's; see `select_runs`. By default it takes all."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """The headings of any columns that are no method's, by their names in the runs."""
    splits: str = ""
    """The configuration key of its splits, where they are not the study's."""
    with_intervals: bool = False
    """Whether to compute each mean's 95% interval too, for the table NAME_intervals to show."""
    with_baseline: bool = False
    """Whether to show, unranked, what the study has computed for the majority class."""
    tolerance: float = 0.0
    """How far, relatively, its numbers may differ from the reported ones."""

    def with_metric(self, metric: Measure) -> Self:
        """Return the table as it stands when `metric` is chosen in CEP's place.

        The two change places, so a study that has a table of each keeps both.
        """
        if metric == CEP or self.measure not in (CEP, metric):
            return self
        old, new = (CEP, metric) if self.measure == CEP else (metric, CEP)
        title = re.sub(f"{old.title}|{old.word}", new.title, self.title, count=1)
        return replace(self, name=self.name.replace(old.name, new.name), measure=new, title=title)

    def compute(self, numbers: Numbers, runs: pd.DataFrame, design: Design) -> None:
        """Add its numbers, from the study's runs."""
        chosen = self.select(runs)
        if len(chosen):
            add_comparison(numbers, self.name, chosen, self.measure, self.with_intervals)

    def table(self, numbers: Numbers, design: Design) -> Table:
        """Lay its numbers out."""
        methods = numbers.methods(self.name)
        datasets = numbers.datasets(self.name)
        has_baseline = self.with_baseline and BASELINE not in methods and BASELINE in numbers

        def cell(dataset: str, method: str, statistic: str = "mean") -> Cell:
            key = self.name, dataset, method
            value = numbers[*key, statistic]
            sd = numbers.get(*key, "sd")
            values = {f"{method} mean": value, f"{method} sd": sd}
            if statistic == "rank":
                return Cell(f"{value:.2f}", values=values)
            return marked_cell(
                numbers, key, f"{value:.2f}", "" if sd is None else f"±{sd:.2f}", **values
            )

        def row(stub: str, dataset: str, statistic: str = "mean") -> Row:
            cells = [cell(dataset, method, statistic) for method in methods]
            if has_baseline and statistic == "mean":
                value = numbers[BASELINE, dataset, ALL, self.measure.name]
                cells.append(Cell(f"{value:.2f}", values={f"{BASELINE} mean": value}))
            elif has_baseline:
                cells.append(Cell())
            return marked_row(stub, cells, is_summary=dataset == ALL)

        rows = [row(dataset, dataset) for dataset in datasets]
        splits = design.count(self.splits) if self.splits else design.splits
        note = (
            f"{self.description or self.measure.description} Mean ± standard deviation over "
            f"{design.splits_in_words(splits)}. {_BOLD_MEAN}"
        )
        if len(datasets) > 1:
            rows += [row("Mean", ALL), row("Mean rank", ALL, "rank")]
            note += "; for the mean, by Wilcoxon's test over the sets"
            if why := too_few(len(datasets), "set"):
                note += f". {why.removesuffix('.')}"
        columns = [self.labels.get(method, label(method)) for method in methods]
        if has_baseline:
            columns.append(label(BASELINE))
            note += ". Majority class always answers the commonest class, and is not ranked"
        note = with_footnotes(f"{note}.", methods)
        see_also = {"95% intervals": f"{self.name}_intervals"} if self.with_intervals else {}
        return Table(self.name, self.title, ["Set"], columns, rows, note, see_also=see_also)

    def mean(self, numbers: Numbers, method: str) -> float:
        """Return the method's mean over all the sets."""
        return numbers[self.name, numbers.overall(self.name), method, "mean"]

    def order(self, numbers: Numbers) -> list[str]:
        """Return the methods from best to worst."""
        means = {method: self.mean(numbers, method) for method in numbers.methods(self.name)}
        return sorted(means, key=means.__getitem__, reverse=self.measure.higher_is_better)

    def ranking(self, numbers: Numbers) -> str:
        """List each method with its mean, from best to worst, for a sentence."""
        return listed(f"{label(m)} {self.mean(numbers, m):.2f}" for m in self.order(numbers))

    def ranking_table(self, name: str, title: str, numbers: Numbers, design: Design) -> Table:
        """Return a shorter table, with each method's overall mean and rank, from best to worst."""
        sets = len(numbers.datasets(self.name))
        methods = self.order(numbers) if sets > 1 else []
        rows = []
        for method in methods:
            key = self.name, ALL, method
            mean, rank = numbers[*key, "mean"], numbers[*key, "rank"]
            cells = [marked_cell(numbers, key, f"{mean:.2f}", mean=mean)]
            cells.append(Cell(f"{rank:.2f}", values={"rank": rank}))
            rows.append(marked_row(label(method), cells))
        is_clear = any(numbers[self.name, ALL, method, "clear"] for method in methods)
        note = (
            f"Over {counted(sets, 'set')}, with {design.splits_in_words()} of each. Rank 1 "
            "is the best on a set. "
            + (f"{_MARKS} Wilcoxon's test over the sets." if is_clear else _NO_CLEAR_LEAD)
        )
        columns = [f"Mean {self.measure.word or self.measure.name} (%)", "Mean rank"]
        return Table(name, title, ["Method"], columns, rows, with_footnotes(note, methods))


@dataclass(frozen=True)
class CustomTable:
    """A table of any shape, given by the functions that compute its numbers and lay them out."""

    name: str
    """Its files' name in tables/. The `Table` that it returns must have the same."""
    table: Callable[[Numbers, Design], Table]
    """Lays it out from the numbers alone. A table with no rows is left out."""
    compute: Callable[[Numbers, pd.DataFrame, Design], None] = lambda numbers, runs, design: None
    """Adds its numbers, from the study's runs. By default it shows numbers that others add."""
    tolerance: float = 0.0
    """How far, relatively, its numbers may differ from the reported ones."""


@dataclass(frozen=True)
class Plot:
    """A figure."""

    name: str
    """Its files' name in figures/."""
    draw: Callable[[pd.DataFrame, Numbers, Design], CaptionedFigure | None]
    """Returns the figure and its caption, or None where the runs give nothing to draw."""


Exhibit = ComparisonTable | CustomTable | Plot


def with_metric(exhibit: Exhibit, metric: Measure) -> Exhibit:
    """Return the exhibit as it stands when `metric` is chosen in CEP's place."""
    if isinstance(exhibit, ComparisonTable):
        return exhibit.with_metric(metric)
    return replace(exhibit, name=exhibit.name.replace(CEP.name, metric.name))


def path_of(exhibit: Exhibit) -> str:
    """Return the exhibit's path with no suffix, such as `tables/cep` or `figures/cep`."""
    folder = "figures" if isinstance(exhibit, Plot) else "tables"
    return f"{folder}/{exhibit.name}"


def files_of(exhibit: Exhibit) -> list[str]:
    """Return the paths of the two files that the exhibit is written to."""
    suffixes = ("png", "pdf") if isinstance(exhibit, Plot) else ("tex", "csv")
    return [f"{path_of(exhibit)}.{suffix}" for suffix in suffixes]


def median_rows(
    numbers: Numbers, table: str, format_value: Callable[[float], str], methods: Sequence[str] = ()
) -> list[Row]:
    """Return a row for each set, from what `add_medians` put under `table`.

    Parameters
    ----------
    numbers
        The study's numbers.
    table
        The table of `Numbers` that holds the medians.
    format_value
        Writes one median.
    methods
        The columns. By default, all the table's methods.
    """

    def cell(dataset: str, method: str) -> Cell:
        median = numbers[table, dataset, method, "median"]
        values = {f"{method} median": median}
        return marked_cell(numbers, (table, dataset, method), format_value(median), **values)

    methods = methods or numbers.methods(table)
    return [marked_row(name, [cell(name, m) for m in methods]) for name in numbers.datasets(table)]
