"""The verdicts: their tables, what the other readings make of them, and their sections."""

from collections import Counter
from collections.abc import Iterator, Sequence

from luciola.analysis.claims import JudgedClaim, Judgement, Verdict
from luciola.report.claims.across_sets import JudgementOnGains
from luciola.report.document import Section
from luciola.report.table import Cell, Link, Row, Table
from luciola.report.wording import listed, with_footnotes

VERDICTS = "verdicts"
OTHER_READINGS = "other_readings"
PROVISIONAL = "provisional"
_SAME = "Same"
_MEANINGS = {
    Verdict.UNDECIDED: "undecided where the data cannot tell",
    PROVISIONAL: "provisional where it rests on a recalled figure",
}


def verdict_of(judgement: Judgement) -> str:
    """Return the verdict as it is shown: "provisional" if it rests on a recalled figure."""
    return PROVISIONAL if judgement.is_provisional else str(judgement.verdict)


def verdicts_section(claims: Sequence[JudgedClaim]) -> Section:
    """Build the main text's section of verdicts: their tally, and their table."""
    tally = Counter(verdict_of(judged.judgement) for judged in claims)
    outcomes = listed(f"{count} {verdict}" for verdict, count in tally.most_common())
    sentences = [f"Each verdict follows by a rule in the appendix: {outcomes}."]
    shown = set(map(verdict_of, _all_judgements(claims)))
    if meanings := [meaning for verdict, meaning in _MEANINGS.items() if verdict in shown]:
        sentences.append(f"A claim is {', and '.join(meanings)}.")
    if any(judged.others for judged in claims):
        sentences.append("Another reading is the same test with one of our choices changed.")
    return Section("Verdicts", [" ".join(sentences)], [verdicts_table(claims)])


def rules_section(claims: Sequence[JudgedClaim]) -> Section:
    """Build the appendix's section on the verdicts: each rule once, and any other readings."""
    rules = list(dict.fromkeys(judged.claim.rule for judged in claims))
    readings = other_readings_table(claims)
    if readings.rows:
        return Section("Rules and other readings", rules, [readings])
    return Section("Rules", rules, [])


def verdicts_table(claims: Sequence[JudgedClaim]) -> Table:
    """Return the report's table of claims, each with its verdict and evidence."""
    rows = []
    first_reading = 0  # the row of `other_readings_table` at which this claim's readings start
    for judged in claims:
        judgement = judged.judgement
        source = judged.claim.source
        readings = _readings_by_outcome(judged)
        lines = [_if_recalled(judgement), _count_of_changes(judged)]
        lines += [f"{outcome}: {'; '.join(names)}." for outcome, names in readings.items()]
        links = {
            reading: Link(OTHER_READINGS, row)
            for row, reading in enumerate(judged.others, start=first_reading)
        }
        first_reading += len(judged.others)
        facts = {"evidence": _in_one_line(judgement), "whose": str(source)}
        facts |= {"tested": judgement.tested, "table": judgement.table}
        facts["other readings"] = _readings_in_brief(judged)
        facts["same under"] = "; ".join(readings.get(_SAME, []))
        cells = [
            Cell(
                verdict_of(judgement),
                "\n".join(filter(None, lines)),
                bold=True,
                values={"verdict": verdict_of(judgement)},
                links=links,
            ),
            Cell(judgement.evidence, values=facts, see=judgement.table),
        ]
        rows.append(
            Row([judgement.claim], cells, note=f"{source.capitalize()}. {judgement.tested}")
        )
    columns = ["Verdict, and other readings" if first_reading else "Verdict", "Evidence"]
    note = _with_footnotes(_legend([judged.judgement for judged in claims]), claims)
    return Table(VERDICTS, "Which claims hold", ["Claim"], columns, rows, note, [0.29, 0.31, 0.4])


def other_readings_table(claims: Sequence[JudgedClaim]) -> Table:
    """Return the table with a row for each other reading of each claim."""
    rows = []
    for judged in claims:
        for reading, other in judged.others.items():
            verdict = verdict_of(other)
            facts = {"evidence": _in_one_line(other), "tested": other.tested}
            is_shown = not isinstance(other, JudgementOnGains) or other.is_in_table
            cells = [
                Cell(reading, values={"reading": reading}),
                Cell(verdict, _if_recalled(other), bold=True, values={"verdict": verdict}),
                Cell(
                    other.evidence, other.tested, values=facts, see=other.table if is_shown else ""
                ),
            ]
            rows.append(Row([judged.judgement.claim], cells))
    title = "Each claim under the other readings"
    columns = ["Reading", "Verdict", "Evidence"]
    reread = [judged for judged in claims if judged.others]
    note = _with_footnotes(_legend(list(_all_judgements(reread))), reread)
    return Table(OTHER_READINGS, title, ["Claim"], columns, rows, note, [0.2, 0.18, 0.16, 0.46])


def verdicts_for_readme(claims: Sequence[JudgedClaim]) -> Table:
    """Return the README's shorter table of verdicts, which has no evidence."""
    rows = []
    for judged in claims:
        judgement = judged.judgement
        leaning = f"(if recalled rightly: {judgement.verdict})" if judgement.is_provisional else ""
        verdict = Cell(verdict_of(judgement), leaning, bold=True)
        cells = [
            Cell(judged.claim.source),
            verdict,
            Cell(_readings_in_brief(judged) or "None was tried."),
        ]
        rows.append(Row([judgement.claim], cells))
    columns = ["Whose", "Verdict", "Other readings"]
    return Table(VERDICTS, "", ["Claim"], columns, rows, _with_footnotes("", claims))


def _if_recalled(judgement: Judgement) -> str:
    """Say what a provisional verdict would be if the recalled figures are right."""
    return f"If recalled rightly: {judgement.verdict}." if judgement.is_provisional else ""


def _in_one_line(judgement: Judgement) -> str:
    """Write the evidence and its footnotes as one line, for the CSV."""
    text = " ".join([*judgement.evidence.split(), _if_recalled(judgement)]).strip()
    return with_footnotes(text, [], recalled=judgement.is_recalled)


def _changed_readings(judged: JudgedClaim) -> dict[str, Judgement]:
    """Return the other readings that give another verdict."""
    return {
        r: other for r, other in judged.others.items() if other.verdict != judged.judgement.verdict
    }


def _count_of_changes(judged: JudgedClaim) -> str:
    """Say under how many of the other readings the verdict changes."""
    total = len(judged.others)
    changed = len(_changed_readings(judged))
    if total < 2:  # naming the one says it all
        return ""
    if changed:
        return f"Changes under {changed} of {total} other readings."
    return f"The same under all {total} other readings."


def _readings_by_outcome(judged: JudgedClaim) -> dict[str, list[str]]:
    """Return the other readings under each verdict that differs, and last those under "Same"."""
    groups: dict[str, list[str]] = {}
    changed = _changed_readings(judged)
    for reading, other in (changed | dict(judged.others)).items():
        groups.setdefault(_outcome(other) if reading in changed else _SAME, []).append(reading)
    return groups


def _outcome(judgement: Judgement) -> str:
    verdict = judgement.verdict.capitalize()
    return f"{verdict}, if recalled rightly" if judgement.is_provisional else verdict


def _readings_in_brief(judged: JudgedClaim) -> str:
    groups = _readings_by_outcome(judged)
    groups.pop(_SAME, None)
    changes = [f"{verdict}: {'; '.join(readings)}." for verdict, readings in groups.items()]
    if len(judged.others) == 1 and not changes:
        return f"The same with {next(iter(judged.others))}."
    return " ".join([_count_of_changes(judged), *changes]).strip()


def _all_judgements(claims: Sequence[JudgedClaim]) -> Iterator[Judgement]:
    for judged in claims:
        yield judged.judgement
        yield from judged.others.values()


def _legend(judgements: Sequence[Judgement]) -> str:
    """Say how to read a gain, if any of the judgements gives one."""
    on_gains = [judgement for judgement in judgements if isinstance(judgement, JudgementOnGains)]
    return max(on_gains, key=lambda judgement: judgement.sets).legend if on_gains else ""


def _with_footnotes(text: str, claims: Sequence[JudgedClaim]) -> str:
    judgements = list(_all_judgements(claims))
    methods = [method for judgement in judgements for method in judgement.methods]
    return with_footnotes(text, methods, recalled=any(f.is_recalled for f in judgements))
