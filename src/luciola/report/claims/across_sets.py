"""The claim that one method beats others."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Self

import pandas as pd

from luciola.analysis.claims import SMALLEST_GAIN, Claim, Judgement, add_gains, verdict_on_gains
from luciola.analysis.comparison import set_losses
from luciola.analysis.design import ALL, Design
from luciola.analysis.measures import Measure
from luciola.analysis.numbers import Numbers
from luciola.report.exhibits import ComparisonTable
from luciola.report.wording import counted, label, listed, p_value, signed, too_few

_GAIN = "A gain is how much better the method is than the rival, in points"
_OVER_SETS = (
    "as a mean over the sets, with its 95% interval, the sets won/tied/lost, and Wilcoxon's p "
    "after Holm's correction"
)


@dataclass(frozen=True)
class JudgementOnGains(Judgement):
    """A judgement whose evidence is a gain over each rival."""

    _: KW_ONLY
    sets: int
    """The number of sets that the gains are over."""
    is_in_table: bool
    """Whether its `table` shows the method and every rival, which another study may have run."""

    @property
    def legend(self) -> str:
        """The sentence that says how to read its evidence."""
        return f"{_GAIN}, {_OVER_SETS}." if self.sets > 1 else f"{_GAIN}."


@dataclass(frozen=True)
class BetterAcrossSets(Claim):
    """The claim that a method is better than each of some rivals, by one test over the sets."""

    rivals: Sequence[str]
    """Their names. Those that did not run are passed over."""
    evidence: ComparisonTable
    """The table whose runs and measure it is tested on."""
    wording: str = "{method} classifies better than {rivals}."
    """The claim as a sentence, in which `{method}` and `{rivals}` are filled in."""
    _: KW_ONLY
    conditions: str = ""
    """What else a reader must know of the test. Configuration keys go in braces."""
    rule = (
        "A claim that one method beats others is supported where Wilcoxon's signed-rank test over "
        "the sets finds it better than each (5%, with Holm's correction within the claim). It is "
        "not supported where, against any of them, the 95% interval of its mean gain lies wholly "
        f"under {SMALLEST_GAIN:g} points. Otherwise it is undecided."
    )

    def _default_name(self) -> str:
        return f"{self.evidence.name}:{self.method}"

    def with_metric(self, metric: Measure) -> Self:
        return replace(self, evidence=self.evidence.with_metric(metric))

    def compute(self, numbers: Numbers, runs: pd.DataFrame) -> None:
        chosen = self.evidence.select(runs)
        losses = set_losses(chosen, self.evidence.measure)
        add_gains(numbers, self.key, losses, self.method, self.rivals)
        if self.key in numbers:
            size = {"sets": len(losses), "splits": chosen["split"].nunique()}
            numbers.add(self.key, ALL, ALL, size)

    def judge(self, numbers: Numbers, design: Design) -> Judgement | None:
        rivals = numbers.methods(self.key)
        if not rivals:
            return None
        sets, splits = (numbers[self.key, ALL, ALL, name] for name in ("sets", "splits"))
        evidence = "\n".join(self.against(rival, numbers) for rival in rivals)
        measure = self.evidence.measure
        word = measure.word or measure.name
        if measure != design.metric:
            evidence += f"\nThese gains are in points of {word}, not of {design.metric.word}."
        if sets < 2:
            evidence += "\nOne set is too few for a test across sets; see the marks in its table."
        elif why := too_few(sets, "set", len(rivals)):
            evidence += f"\n{why}"
        tested = (
            f"Mean {word} on {counted(sets, 'set')}, "
            f"{design.splits_in_words(splits)} of each. {self.conditions.format(**design.settings)}"
        )
        return JudgementOnGains(
            self.wording.format(method=label(self.method), rivals=listed(map(label, rivals))),
            verdict_on_gains(numbers, self.key),
            evidence,
            tested=tested.strip(),
            table=self.evidence.name,
            methods=[self.method, *rivals],
            sets=int(sets),
            is_in_table={self.method, *rivals} <= set(numbers.methods(self.evidence.name)),
        )

    def gain(self, rival: str, numbers: Numbers) -> list[str]:
        """Write the mean gain with its interval; the sets won, tied and lost; and the p-value.

        With one set, there is only the gain.
        """
        gain, p, wins, ties, losses = (
            numbers[self.key, ALL, rival, name] for name in ("gain", "p", "wins", "ties", "losses")
        )
        low, high = (numbers.get(self.key, ALL, rival, end) for end in ("low", "high"))
        if low is None or high is None:
            return [signed(gain)]
        interval = f"{signed(gain)} ({signed(low)} to {signed(high)})"
        return [interval, f"{wins:.0f}/{ties:.0f}/{losses:.0f}", p_value(p)]

    def against(self, rival: str, numbers: Numbers) -> str:
        """Give the gain over one rival in a sentence."""
        return f"Gain over {label(rival)}: {', '.join(self.gain(rival, numbers))}."
