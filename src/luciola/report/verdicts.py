"""The claim that one method beats others, and the table of all the verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from luciola.analysis.claims import SMALLEST_GAIN, Claim, Finding, add_contest, contest_verdict
from luciola.analysis.comparison import set_means
from luciola.analysis.design import ALL, Design
from luciola.analysis.measures import CEP
from luciola.analysis.numbers import Numbers
from luciola.report.exhibits import Comparison
from luciola.report.labels import label, listed, p_value, signed, with_footnotes
from luciola.report.table import Cell, Row, Table

VERDICTS = "verdicts"


@dataclass(frozen=True)
class Beats(Claim):
    """In the table `evidence`, the method is better than each rival."""

    rivals: Sequence[str]
    evidence: Comparison
    wording: str = "{method} classifies better than {rivals}."
    rule = (
        "A claim that one method beats others is supported where Wilcoxon's signed-rank test over "
        "the sets finds it better than each (5%, with Holm's correction within the claim). It is "
        "not supported where, against any of them, the 95% interval of its mean gain lies wholly "
        f"under {SMALLEST_GAIN:g} CEP points. Otherwise it is undecided."
    )

    @property
    def key(self) -> str:
        return f"claim:{self.evidence.name}:{self.method}"

    def count(self, numbers: Numbers, runs: pd.DataFrame) -> None:
        measure = self.evidence.measure
        means = set_means(self.evidence.select(runs), measure.name)
        losses = -means if measure.higher_is_better else means
        add_contest(numbers, self.key, losses, self.method, self.rivals)

    def finding(self, numbers: Numbers, design: Design) -> Finding | None:
        if not (rivals := numbers.methods(self.key)):
            return None
        evidence = "\n".join(self._against(rival, numbers) for rival in rivals)
        if (measure := self.evidence.measure) != CEP:
            evidence += f"\nThese gains are in points of {measure.name}, not of CEP."
        if len(numbers.datasets(self.evidence.name)) < 2:
            evidence += "\nOne set is too few for a test across sets; see the bold in its table."
        claim = self.wording.format(method=label(self.method), rivals=listed(map(label, rivals)))
        return Finding(claim, contest_verdict(numbers, self.key), evidence, [self.method, *rivals])

    def _against(self, rival: str, numbers: Numbers) -> str:
        gain, p, wins, ties, losses = (
            numbers[self.key, ALL, rival, name] for name in ("gain", "p", "wins", "ties", "losses")
        )
        low, high = (numbers.get(self.key, ALL, rival, end) for end in ("low", "high"))
        text = f"Gain over {label(rival)}: {signed(gain)}"
        if low is not None and high is not None:
            text += f" ({signed(low)} to {signed(high)})"
            text += f", {wins:.0f}/{ties:.0f}/{losses:.0f}, {p_value(p)}"
        return f"{text}."


def verdicts_table(found: Sequence[Finding]) -> Table:
    rows = [
        Row(
            [finding.claim],
            [
                Cell(finding.verdict, bold=True, values={"verdict": str(finding.verdict)}),
                Cell(finding.evidence, values={"evidence": " ".join(finding.evidence.split())}),
            ],
        )
        for finding in found
    ]
    note = _with_their_footnotes(
        "A gain is the rival's CEP less the method's, in points, as a mean over the sets, with its "
        "95% interval, the sets won/tied/lost, and Wilcoxon's p after Holm's correction.",
        found,
    )
    columns, widths = ["Verdict", "Evidence"], [0.24, 0.14, 0.62]
    return Table(VERDICTS, "Which claims hold", ["Claim"], columns, rows, note, widths)


def verdicts_for_readme(found: Sequence[Finding]) -> Table:
    rows = [Row([f.claim.replace("*", r"\*")], [Cell(f.verdict, bold=True)]) for f in found]
    return Table(VERDICTS, "", ["Claim"], ["Verdict"], rows, _with_their_footnotes("", found))


def _with_their_footnotes(text: str, found: Sequence[Finding]) -> str:
    methods = [method for finding in found for method in finding.methods]
    return with_footnotes(text, methods, recalled=any(finding.is_recalled for finding in found))
