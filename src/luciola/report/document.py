"""The report's outline, which the web page and the PDF share."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from luciola.analysis.claims import JudgedClaim
from luciola.analysis.design import Design
from luciola.analysis.measures import CEP
from luciola.report.plotting import RenderedFigure
from luciola.report.table import Cell, Row, Table, by_file
from luciola.report.verdicts import other_readings_table, verdict_of, verdicts_table
from luciola.report.wording import label, listed, with_footnotes

OPENING = (
    "Luciola reruns two published classifiers: firefly clustering, from the paper by Senthilnath, "
    "Omkar and Mani (2011), and a hybrid of three ensembles, from the thesis by Pandit (2017)."
)
TERMS = {
    "FA": "The firefly algorithm, an optimizer. It places one centre, or centroid, for each class, "
    "and a row gets the class of the nearest. PSO (particle swarm), ABC (bee colony), GA (genetic "
    "algorithm) and SRFA (the thesis's variant of FA) are its rivals.",
    "Eq. 7": "What they minimise, as the paper numbers it: the mean distance from each training "
    "row to its class's centroid. We know its exact minimum.",
    "Gap": "How far an optimizer ends above that minimum, as a share of it.",
    "CEP": "The percentage of test rows misclassified. Lower is better.",
    "Split": "One random division of a data set into training and test rows.",
    "Hybrid": "A weighted vote of three ensembles, which are groups of simpler classifiers.",
}


@dataclass(frozen=True)
class Introduction:
    """What stands at the head of a report."""

    opening: str
    """Its first paragraph."""
    terms: Mapping[str, str]
    """The terms that a reader needs, each with its meaning."""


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


def report_title(design: Design) -> str:
    """Return the report's title, which names any job but the main one."""
    if design.is_main_job:
        return "Luciola: a replication of two swarm classifiers"
    return f"Luciola: {design.settings['study']}"


def default_introduction(design: Design) -> Introduction:
    """Return the usual opening, with any further terms that this design's settings bring in."""
    terms = dict(TERMS)
    if design.metric != CEP:
        terms[design.metric.title] = design.metric.description
    if design.settings["folds"]:
        terms["Fold"] = "One of the equal parts of a data set, each of which is tested in turn."
    if any(method.is_clipped for method in design.methods):
        terms["Clipped"] = "A point outside the box was scored at the nearest point inside."
    return Introduction(OPENING, terms)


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
    tables = _methods_table(design, definitions), _hashes_table(design)
    return Section("Provenance", paragraphs, [table for table in tables if table.rows])


def _methods_table(design: Design, definitions: Mapping[str, str]) -> Table:
    rows = []
    for method in design.methods:
        definition = definitions[method.name]
        cell = Cell(definition, values={"definition": definition})
        rows.append(Row([label(method.name)], [cell]))
    note = with_footnotes("", definitions)
    return Table("methods", "The methods", ["Method"], ["Definition"], rows, note, [0.22, 0.78])


def _hashes_table(design: Design) -> Table:
    rows = [
        Row([info.name], [Cell(info.hash, values={"sha256": info.hash})])
        for info in design.datasets
    ]
    columns = ["SHA-256 of the values"]
    return Table("hashes", "The data's hashes", ["Set"], columns, rows, prose_widths=[0.22, 0.78])
