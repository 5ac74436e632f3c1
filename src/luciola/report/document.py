"""The report's outline, which the web page and the PDF share."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from luciola.analysis.claims import JudgedClaim
from luciola.analysis.design import Design
from luciola.report.plotting import RenderedFigure
from luciola.report.table import Cell, Row, Table, by_file
from luciola.report.verdicts import other_readings_table, verdict_of, verdicts_table
from luciola.report.wording import label, listed, with_footnotes


@dataclass(frozen=True)
class Section:
    """A heading, its paragraphs, and the tables and figures that follow them."""

    title: str
    paragraphs: list[str]
    exhibits: list[Table | RenderedFigure]


@dataclass(frozen=True)
class Document:
    """A whole report, ready to be rendered."""

    title: str
    warnings: list[str]
    """Shown above the first section."""
    sections: list[Section]
    """The main text."""
    appendix: list[Section]
    terms: Mapping[str, str]
    """The terms that are defined at the top, each with its meaning."""
    opening: str
    """The first paragraph."""
    links: Mapping[str, str] = field(default_factory=dict)
    """Files beside the web page that it links to, each by the link's text."""

    def cite(self, name: str, kind: type = Table) -> str:
        """Return what the table of this name, or with `kind` the figure, is called: "Table 3"."""
        exhibits = [e for section in self.sections + self.appendix for e in section.exhibits]
        names = [exhibit.name for exhibit in exhibits if isinstance(exhibit, kind)]
        if name not in names:  # it has no rows, as when its runs failed
            return by_file(name)
        return f"{'Table' if kind is Table else 'Figure'} {names.index(name) + 1}"

    def pieces(self, paragraph: str) -> Iterator[tuple[str, str | None]]:
        """Cut a paragraph at each tables/NAME. Yield each piece, and the table that it cites."""
        for index, piece in enumerate(re.split(r"\btables/(\w+)", paragraph)):
            if index % 2 == 0:
                yield piece, None
            else:
                is_shown = self.cite(piece) != by_file(piece)
                yield self.cite(piece), piece if is_shown else None


def verdicts_section(claims: Sequence[JudgedClaim]) -> Section:
    """Build the main text's section of verdicts: their tally, and their table."""
    tally = Counter(verdict_of(judged.judgement) for judged in claims)
    outcomes = listed(f"{count} {verdict}" for verdict, count in tally.most_common())
    paragraph = (
        f"Each verdict follows by a rule in the appendix: {outcomes}. A claim is undecided "
        "where the data cannot tell, and provisional where it rests on a recalled figure. "
        "Another reading is the same test with one of our choices changed."
    )
    return Section("Verdicts", [paragraph], [verdicts_table(claims)])


def rules_section(claims: Sequence[JudgedClaim]) -> Section:
    """Build the appendix's section on the verdicts: each rule once, and the other readings."""
    rules = list(dict.fromkeys(judged.claim.rule for judged in claims))
    readings = other_readings_table(claims)
    return Section("Rules and other readings", rules, [readings] if readings.rows else [])


def provenance_section(
    runs: pd.DataFrame, design: Design, definitions: Mapping[str, str]
) -> Section:
    """Build the section that says what the results came from: seeds, versions, methods and data.

    Parameters
    ----------
    runs
        All the runs, whose `*_version` columns name the libraries.
    design
        What was run.
    definitions
        For each method's name, the call that builds it.
    """
    versions = [
        f"{column.removesuffix('_version')} {' and '.join(runs[column].dropna().unique())}"
        for column in runs
        if column.endswith("_version")
    ]
    paragraphs = [
        f"The base seed is {design.settings['seed']}; each run's seed comes from it and the names "
        f"of its set, split and method. runs.csv holds all {len(runs):,} runs with their seeds, "
        f"and numbers.csv every number shown here. Computed with {', '.join(versions)}."
    ]
    for info in design.datasets:
        if info.from_user:
            paragraphs.append(f"How {info.name} was read: {'; '.join(info.notes)}.")
    if not all(info.from_user for info in design.datasets):
        paragraphs.append(
            "The benchmark sets, but for vowel, come from the UCI Machine Learning Repository. We "
            "thank Robert Detrano for heart, and William H. Wolberg (University of Wisconsin "
            "Hospitals) for cancer-int."
        )
    ran = {name: text for name, text in definitions.items() if name in set(runs["method"])}
    tables = _methods_table(ran), _hashes_table(design)
    return Section("Provenance", paragraphs, [table for table in tables if table.rows])


def _methods_table(definitions: Mapping[str, str]) -> Table:
    rows = [
        Row([label(name)], [Cell(definition, values={"definition": definition})])
        for name, definition in definitions.items()
    ]
    note = with_footnotes("", definitions)
    return Table("methods", "The methods", ["Method"], ["Definition"], rows, note, [0.22, 0.78])


def _hashes_table(design: Design) -> Table:
    rows = [
        Row([info.name], [Cell(info.hash, values={"sha256": info.hash})])
        for info in design.datasets
    ]
    columns = ["SHA-256 of the values"]
    return Table("hashes", "The data's hashes", ["Set"], columns, rows, prose_widths=[0.22, 0.78])
