"""The claim that one method beats another, tested on each problem by itself."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from luciola.analysis.claims import Claim, Judgement, Verdict, is_ahead, is_behind
from luciola.analysis.criteria import ON_FUNCTIONS, Criterion
from luciola.analysis.design import Design
from luciola.analysis.numbers import Numbers
from luciola.report import function_suites
from luciola.report.wording import counted, label, listed, too_few


@dataclass(frozen=True)
class BetterPerProblem(Claim):
    """The claim that a method is better than one rival, by a test on each set or function."""

    rival: str = "fa"
    """The rival's name."""
    criterion: Criterion = ON_FUNCTIONS
    """What the two are compared by, and on which problems."""
    table: str = "functions"
    """The name of the table that the verdict cites."""
    select: Callable[[pd.DataFrame], pd.DataFrame] = lambda runs: runs
    """Picks its runs from the study's, or adds the criterion's column to them."""
    rule = (
        "Where each set or function is tested by itself, a claim is supported if the method is "
        "significantly better on most and worse on none (a paired test at 5%, with Holm's "
        "correction over the sets or functions). It is not supported if it is worse on some, and "
        "on at least as many as it is better."
    )

    def _default_name(self) -> str:
        return f"{self.criterion.name}:{self.method}:{self.rival}"

    def compute(self, numbers: Numbers, runs: pd.DataFrame) -> None:
        tests = self.criterion.paired_tests(self.select(runs), self.method, self.rival)
        for problem, evidence in tests.items():
            numbers.add(self.key, problem, self.rival, evidence)

    def outcome(self, numbers: Numbers) -> tuple[list[str], list[str], list[str]]:
        """Return the problems on which it is significantly better, is neither, and is worse."""
        problems = numbers.datasets(self.key)
        better = [name for name in problems if is_ahead(numbers, self.key, name, self.rival)]
        worse = [name for name in problems if is_behind(numbers, self.key, name, self.rival)]
        neither = [name for name in problems if name not in better + worse]
        return better, neither, worse

    def too_few(self, numbers: Numbers, design: Design) -> str:
        """Say that the runs are too few for the test, or return ""."""
        runs, noun = self.criterion.runs_per_problem(design)
        if self.criterion.is_ranked:
            return too_few(runs, noun, tests=len(numbers.datasets(self.key)))
        return f"One {noun} is too few for a test." if runs < 2 else ""

    def judge(self, numbers: Numbers, design: Design) -> Judgement | None:
        problems = numbers.datasets(self.key)
        if not problems:
            return None
        better, _, worse = self.outcome(numbers)
        verdict = Verdict.UNDECIDED
        if not worse and 2 * len(better) > len(problems):
            verdict = Verdict.SUPPORTED
        elif worse and len(worse) >= len(better):
            verdict = Verdict.NOT_SUPPORTED
        evidence = self.too_few(numbers, design) or (
            f"Of {counted(len(problems), self.criterion.problem)}, significantly better on "
            f"{_named(better)}; worse on {_named(worse)}."
        )
        tested = f"{counted(*self.criterion.runs_per_problem(design))} on each"
        if self.criterion.has_dimensions:
            tested += f", in {listed(map(str, design.settings['dimensions']))} dimensions"
            tested += f", with {function_suites.budget_in_words(design)}"
        elif self.criterion.is_ranked:
            tested += f", with {counted(design.evaluations(), 'evaluation')}"
        return Judgement(
            f"{label(self.method)} beats {label(self.rival)} {self.criterion.phrase}.",
            verdict,
            evidence,
            tested=f"{tested}.",
            table=self.table,
            methods=[self.method, self.rival],
        )


def _named(problems: list[str]) -> str:
    """List the problems, or only count them if they are many."""
    return listed(problems) if len(problems) < 8 else str(len(problems))
