"""The table that journals ask for, for one method and its rivals in one criterion."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import NamedTuple

import pandas as pd

from luciola.analysis import statistics
from luciola.analysis.claims import is_ahead, is_behind
from luciola.analysis.criteria import Criterion
from luciola.analysis.design import ALL, Design
from luciola.analysis.numbers import Numbers
from luciola.report.claims.per_problem import BetterPerProblem
from luciola.report.table import Cell, Row, Table
from luciola.report.wording import (
    counted,
    label,
    magnitude,
    p_value,
    sum_in_full,
    with_footnotes,
)

MINUS = "\N{MINUS SIGN}"
SIGNS = f"+/=/{MINUS}"
EXPLAINED = "explained_by_bias"
"""A statistic beside a test's p-value. It is set where bias explains the win."""
EXPLAINED_MARK = "§"
_STATISTICS = {"best": "Best", "worst": "Worst", "mean": "Mean", "sd": "SD"}
_DIGITS_OF_A_SUM = 9


class FurtherRow(NamedTuple):
    """A row under each problem's statistics, with the mean of another column of the runs."""

    heading: str
    column: str
    format_value: Callable[[float], str]


def outcome(numbers: Numbers, key: str, problem: str, rival: str) -> tuple[str, str]:
    """Return the sign of the test that is stored under `key`, and the words that a CSV has."""
    if is_behind(numbers, key, problem, rival):
        return MINUS, "proposed is worse"
    if not is_ahead(numbers, key, problem, rival):
        return "=", "neither"
    if numbers.get(key, problem, rival, EXPLAINED):
        return f"+{EXPLAINED_MARK}", "proposed is better, but bias explains it"
    return "+", "proposed is better"


@dataclass(frozen=True)
class ProposedResults:
    """The proposed method and its rivals in one criterion."""

    criterion: Criterion
    """What they are compared by."""
    method: str
    """The proposed method's name."""
    rivals: Sequence[str]
    """The names of the methods that it is tested against."""
    title: str
    """The caption of its table, and the start of its figures'."""
    description: str
    """The start of its table's note."""
    _: KW_ONLY
    unranked: Sequence[str] = ()
    """Methods that define the zero, as the exact optimum does for the gap. They are shown last, as
    0, and neither tested nor ranked."""
    select: Callable[[pd.DataFrame], pd.DataFrame] = lambda runs: runs
    """Adds the criterion's column to the study's runs, if they lack it."""
    shows_sums: bool = False
    """Whether the table shows the runs' `objective` in full, in place of the values it tests."""
    further_row: FurtherRow | None = None
    budget: Callable[[str], int] = lambda problem: 0
    """Gives a run's evaluations on a problem, if its methods search."""
    easiest_target: float = 1.0
    """The largest value that counts as a target. The smallest is the criterion's floor."""
    optimum: str = "the exact optimum"
    """What the criterion's zero is called."""

    @property
    def name(self) -> str:
        """The name of its table, in `Numbers` and in tables/."""
        return f"proposed_{self.criterion.name}"

    def claim_against(self, rival: str) -> BetterPerProblem:
        """Return the claim that the proposed method beats `rival` in this criterion."""
        return BetterPerProblem(
            self.method, rival, self.criterion, self.name, self.select, order=-1
        )

    def compute(self, numbers: Numbers, runs: pd.DataFrame) -> None:
        """Add each method's statistics and effect size on each problem, and the ranks."""
        runs = self.runs_in(runs)
        if self.method not in set(runs["method"]):
            return
        shown = replace(self.criterion, column="objective", floor=0) if self.shows_sums else None
        for problem, scores in (shown or self.criterion).scores(runs):
            for method, row in self._statistics(scores).items():
                digits = _DIGITS_OF_A_SUM if self.shows_sums else 6
                numbers.add(self.name, problem, str(method), row.to_dict(), digits)
        if self.further_row:
            column = self.further_row.column
            further = runs.groupby(["dataset", "method"])[column].mean()
            for (problem, method), mean in further.items():
                numbers.add(self.name, problem, method, {column: mean})

        means = {}
        for problem, scores in self.criterion.scores(runs):
            ranked = scores.drop(columns=self.unranked, errors="ignore")
            means[problem] = self._statistics(ranked).loc["mean"]
            losses = self.criterion.losses(ranked)
            for rival in losses.columns.drop(self.method):
                pair = losses[self.method].to_numpy(), losses[rival].to_numpy()
                numbers.add(self.name, problem, rival, {"effect": statistics.vargha_delaney(*pair)})
        losses = self.criterion.losses(pd.DataFrame(means).T)
        for method, rank in zip(losses, statistics.mean_ranks(losses.to_numpy()), strict=True):
            numbers.add(self.name, ALL, method, {"rank": rank})
        chi_squared, p = statistics.friedman(losses.to_numpy())
        numbers.add(self.name, ALL, ALL, {"chi_squared": chi_squared, "p": p})

    def _statistics(self, scores: pd.DataFrame) -> pd.DataFrame:
        """Return a row for each of `_STATISTICS`, and a column for each method."""
        least, most = scores.min(), scores.max()
        best, worst = (most, least) if self.criterion.higher_is_better else (least, most)
        # Rounding must not lift the mean of equal values above them, nor give them a spread.
        mean = scores.mean().clip(least, most)
        sd = scores.std()
        sd[(least == most) & sd.notna()] = 0.0
        return pd.DataFrame([best, worst, mean, sd], list(_STATISTICS))

    def runs_in(self, runs: pd.DataFrame) -> pd.DataFrame:
        """Return the criterion's runs, with the methods in the order of the columns."""
        runs = self.criterion.runs_in(self.select(runs))
        order = [self.method, *self.rivals, *self.unranked]
        return pd.concat([runs[runs["method"] == method] for method in order])

    def runs_in_words(self, design: Design) -> str:
        return counted(*self.criterion.runs_per_problem(design))

    def table(self, numbers: Numbers, design: Design) -> Table:
        """Lay out a block of rows for each problem, and then the tallies and mean ranks."""
        methods = numbers.methods(self.name)
        rows = []
        for problem in numbers.datasets(self.name):
            group = self._rows(numbers, problem, methods)
            rows += [replace(row, continues=index > 0) for index, row in enumerate(group)]
        if rows:
            rows.append(Row(["All", SIGNS], [self.tally_cell(numbers, m) for m in methods], True))
            ranks = [self.rank_cell(numbers, method) for method in methods]
            rows.append(Row(["All", "Mean rank"], ranks, True, continues=True))
        problems = f"{self.criterion.problem}s"
        note = (
            f"{self.description} Over {self.runs_in_words(design)}; SD is the standard "
            f"deviation, and the best mean is bold. Test: {label(self.method)} is significantly "
            f"better than the column's method (+), worse ({MINUS}), or neither (=), by "
            f"{self.criterion.test_name} at 5%, with the p-value in brackets, Holm-corrected over "
            f"the {problems}. Effect: Vargha and Delaney's A, the chance that a run of "
            f"{label(self.method)} beats a run of the column's method; 0.5 is no effect, and over "
            f"0.71 or under 0.29 is large. {self.too_few(numbers, design)} "
            f"{self.friedman_statement(numbers)}"
        )
        if any(self.explained_wins(numbers, rival) for rival in self.rivals):
            note += f" {EXPLAINED_MARK} Bias explains this win; see the bias test."
        stubs = [self.criterion.problem.capitalize(), "Statistic"]
        columns = list(map(label, methods))
        note = with_footnotes(" ".join(note.split()), methods)
        return Table(self.name, self.title, stubs, columns, rows, note)

    def _rows(self, numbers: Numbers, problem: str, methods: list[str]) -> list[Row]:
        def cell(method: str, statistic: str) -> Cell:
            value = numbers.get(self.name, problem, method, statistic)
            if value is None:
                return Cell(values={method: None})
            if method in self.unranked:
                return Cell("0", values={method: 0.0})
            text = self._format_value(value, statistic)
            is_best = statistic == "mean" and text == best_mean
            return Cell(text, bold=is_best, values={method: value})

        means = [numbers[self.name, problem, m, "mean"] for m in methods if m not in self.unranked]
        best = max(means) if self.criterion.higher_is_better else min(means)
        best_mean = self._format_value(best, "mean")
        rows = [
            Row([problem, heading], [cell(method, statistic) for method in methods])
            for statistic, heading in _STATISTICS.items()
        ]
        if further := self.further_row:
            values = {m: numbers[self.name, problem, m, further.column] for m in methods}
            cells = [Cell(further.format_value(v), values={m: v}) for m, v in values.items()]
            rows.append(Row([problem, further.heading], cells))
        effects = {m: numbers.get(self.name, problem, m, "effect") for m in methods}
        cells = [Cell("" if v is None else f"{v:.2f}", values={m: v}) for m, v in effects.items()]
        return [
            *rows,
            Row([problem, "Test"], [self._sign_cell(numbers, problem, m) for m in methods]),
            Row([problem, "Effect"], cells),
        ]

    def _format_value(self, value: float, statistic: str) -> str:
        if self.shows_sums and statistic != "sd":
            return sum_in_full(value)
        if not self.criterion.floor:
            return f"{value:.2f}"
        if not value:
            return "0"
        floor = 0.0 if statistic == "sd" else self.criterion.floor
        return magnitude(value, floor)

    def _sign_cell(self, numbers: Numbers, problem: str, rival: str) -> Cell:
        """Return the outcome of the test against `rival` on one problem, with its p-value."""
        key = self.claim_against(rival).key
        p = numbers.get(key, problem, rival, "p")
        if p is None:
            return Cell("", values={rival: None})
        sign, word = outcome(numbers, key, problem, rival)
        shown = "<0.001" if p < 0.001 else f"{p:.3f}"
        return Cell(sign, f"({shown})", values={rival: word, f"{rival} p": p})

    def explained_wins(self, numbers: Numbers, rival: str) -> list[str]:
        """Return the problems on which it beats `rival`, and a bias of its own explains that."""
        claim = self.claim_against(rival)
        better, _, _ = claim.outcome(numbers)
        return [name for name in better if numbers.get(claim.key, name, rival, EXPLAINED)]

    def tally_cell(self, numbers: Numbers, rival: str) -> Cell:
        """Return on how many problems it is better than `rival`, neither, and worse."""
        counts = [len(problems) for problems in self.claim_against(rival).outcome(numbers)]
        if not any(counts):
            return Cell("", values={rival: None})
        # With dashes, a spreadsheet would read a date; with slashes too.
        words = "proposed is better on {}, neither on {}, worse on {}".format(*counts)
        text = "/".join(map(str, counts))
        if explained := self.explained_wins(numbers, rival):
            words += f"; bias explains {counted(len(explained), 'win')}"
            text += EXPLAINED_MARK
        return Cell(text, values={rival: words})

    def rank_cell(self, numbers: Numbers, method: str) -> Cell:
        """Return the method's mean rank over the problems."""
        rank = numbers.get(self.name, ALL, method, "rank")
        return Cell("" if rank is None else f"{rank:.2f}", values={method: rank})

    def too_few(self, numbers: Numbers, design: Design) -> str:
        """Return a sentence saying that the runs are too few for the tests, if they are."""
        for claim in map(self.claim_against, self.rivals):
            if claim.key in numbers:  # any rival that ran had as many runs
                return claim.too_few(numbers, design)
        return ""

    def friedman_statement(self, numbers: Numbers) -> str:
        """Give the result of Friedman's test in a sentence, or say why there is none."""
        if (chi_squared := numbers.get(self.name, ALL, ALL, "chi_squared")) is None:
            return (
                f"Ranks are by the mean; Friedman's test needs two {self.criterion.problem}s, and "
                "three methods that are not all tied."
            )
        p = p_value(numbers[self.name, ALL, ALL, "p"])
        ranked = len(set(numbers.methods(self.name)) - set(self.unranked))
        concordance = chi_squared / (len(numbers.datasets(self.name)) * (ranked - 1))
        return (
            f"Ranks are by the mean, and Friedman's test gives χ² = {chi_squared:.1f} ({p}; "
            f"Kendall's W = {concordance:.2f})."
        )
