"""The table of claims. It words the evidence; `analysis.claims` gives each verdict."""

from collections.abc import Iterator
from dataclasses import dataclass

from luciola.analysis import claims
from luciola.analysis.claims import SMALLEST_GAIN, SOLVED_GAP, Contest, Verdict
from luciola.analysis.design import ALL, Design
from luciola.analysis.numbers import Numbers
from luciola.analysis.published import published_figure
from luciola.report.labels import (
    counted,
    label,
    listed,
    p_value,
    scientific,
    signed,
    with_footnotes,
)
from luciola.report.table import Cell, Row, Table

RULES = (
    "A claim that one method beats others is supported where Wilcoxon's signed-rank test over the "
    "sets finds it better than each (5%, with Holm's correction within the claim). It is not "
    "supported where, against any of them, the 95% interval of its mean gain lies wholly under "
    f"{SMALLEST_GAIN:g} CEP points. Otherwise it is undecided.",
    f"An optimizer finds the minimum if its median gap is {SOLVED_GAP:g} or less on every set. The "
    "claim is not supported if, on any set, the median's 95% interval lies wholly above that.",
    "Published figures are typical if their mean over the sets lies within the middle 95% of the "
    "exact optimum's over random splits. The verdict is undecided where the splits are too few to "
    "tell, by Clopper and Pearson's interval.",
    "On test functions, a claim is supported where the optimizer is significantly better on most "
    "and worse on none (Wilcoxon's paired test, Holm, 5%). It is not supported where it is worse "
    "on some, and on at least as many as it is better.",
)
_WORDING = {
    "cep": "{champion} classifies better than {rivals}.",
    "ablation": "The hybrid† beats each of its three ensembles, and its base learners.",
    "weights_cep": "Optimized weights ({champion}) beat a simple vote.",
    "mixed_cep": "{champion} classifies better than {rivals} on the mixed objective.",
}


@dataclass(frozen=True)
class Finding:
    claim: str
    verdict: Verdict
    evidence: str


def findings(numbers: Numbers, design: Design) -> list[Finding]:
    """The papers' claims that this study has evidence on, then the same for users' methods."""
    own = [method.name for method in design.methods if method.own]
    contests = [contest for contest in claims.contests(design) if contest.key in numbers]

    def about(method: str) -> Iterator[Finding]:
        if method != "srfa" and method in numbers.methods("gap"):
            yield _minimum(numbers, method)
        yield from (
            _contest(numbers, contest) for contest in contests if contest.champion == method
        )
        if f"claim:functions:{method}" in numbers:
            yield _functions(numbers, method)
        if published_figure(numbers, ALL, method) and method == "fa":
            yield _typical(numbers, method)

    return [finding for method in ["fa", "hybrid", "srfa", *own] for finding in about(method)]


def verdicts_table(numbers: Numbers, design: Design) -> Table:
    found = findings(numbers, design)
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
    note = (
        "A gain is the rival's CEP less the method's, in points, as a mean over the sets, with its "
        "95% interval, the sets won/tied/lost, and Wilcoxon's p after Holm's correction. "
        + footnotes(numbers, found)
    )
    columns, widths = ["Verdict", "Evidence"], [0.24, 0.14, 0.62]
    return Table("verdicts", "Which claims hold", ["Claim"], columns, rows, note.strip(), widths)


def footnotes(numbers: Numbers, found: list[Finding]) -> str:
    figure = published_figure(numbers, ALL, "fa")
    marked = ["srfa" for finding in found if "†" in finding.claim]
    return with_footnotes("", marked, recalled=figure is not None and figure[1] == "recalled")


def _minimum(numbers: Numbers, method: str) -> Finding:
    medians = {name: numbers["gap", name, method, "median"] for name in numbers.datasets("gap")}
    unsolved = claims.unsolved_sets(numbers, method)
    evidence = (
        f"The median gap is {SOLVED_GAP:g} or less on {len(medians) - len(unsolved)} of "
        f"{counted(len(medians), 'set')}."
    )
    if unsolved:
        gaps = [f"{scientific(medians[name])} on {name}" for name in unsolved]
        evidence += f" It is {listed(gaps)}."
    verdict = claims.minimum_verdict(numbers, method)
    return Finding(f"{label(method)} finds the minimum of Eq. 7.", verdict, evidence)


def _contest(numbers: Numbers, contest: Contest) -> Finding:
    rivals = numbers.methods(contest.key)
    parts = []
    for rival in rivals:
        gain, p, wins, ties, losses = (
            numbers[contest.key, ALL, rival, name]
            for name in ("gain", "p", "wins", "ties", "losses")
        )
        low, high = (numbers.get(contest.key, ALL, rival, end) for end in ("low", "high"))
        part = f"Gain over {label(rival)}: {signed(gain)}"
        if low is not None and high is not None:
            part += f" ({signed(low)} to {signed(high)})"
            part += f", {wins:.0f}/{ties:.0f}/{losses:.0f}, {p_value(p)}"
        parts.append(part)
    evidence = "\n".join(f"{part}." for part in parts)
    if len(numbers.datasets(contest.table)) < 2:
        evidence += "\nOne set is too few for a test across sets; see the bold in its table."
    names = {"champion": label(contest.champion), "rivals": listed(map(label, rivals))}
    verdict = claims.contest_verdict(numbers, contest)
    return Finding(_WORDING[contest.table].format(**names), verdict, evidence)


def _typical(numbers: Numbers, method: str) -> Finding:
    cep, status = published_figure(numbers, ALL, method) or (0.0, "")
    mean, lowest = (numbers["published", ALL, "exact", name] for name in ("mean", "lowest"))
    as_good, total = (numbers["published", ALL, method, name] for name in ("as_good", "of"))
    mark = "*" * (status == "recalled")
    evidence = (
        f"The published {label(method)} figures average {cep:.2f}{mark}. The exact optimum "
        f"averages {mean:.2f} and at best {lowest:.2f}; {as_good:,.0f} of "
        f"{counted(total, 'split')} do as well."
    )
    if mark:
        evidence += " This holds only if the recalled figures are right."
    claim = f"The published CEPs{mark} are typical of a random 75/25 split."
    return Finding(claim, claims.typical_verdict(numbers, method), evidence)


def _functions(numbers: Numbers, method: str) -> Finding:
    better, worse = claims.function_outcomes(numbers, method, "fa")
    total = len(numbers.datasets(f"claim:functions:{method}"))
    evidence = (
        f"Of {total} functions, significantly better on {listed(better)}; worse on {listed(worse)}."
    )
    verdict = claims.function_verdict(numbers, method, "fa")
    return Finding(f"{label(method)} beats FA on standard test functions.", verdict, evidence)
