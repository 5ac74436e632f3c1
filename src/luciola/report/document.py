"""The report's outline, which the web page and the PDF share."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from luciola.analysis.design import Design
from luciola.analysis.numbers import Numbers
from luciola.report import contents
from luciola.report.exhibits import Drawing
from luciola.report.labels import label, listed, with_footnotes
from luciola.report.style import Picture
from luciola.report.table import Cell, Row, Table
from luciola.report.verdicts import verdicts_table
from luciola.studies import Study


@dataclass(frozen=True)
class Section:
    title: str
    paragraphs: list[str]
    exhibits: list[Table | Picture]


@dataclass(frozen=True)
class Document:
    title: str
    warnings: list[str]
    sections: list[Section]


def compose(
    studies: Sequence[Study],
    runs: pd.DataFrame,
    numbers: Numbers,
    design: Design,
    pictures: Mapping[str, Picture],
    definitions: Mapping[str, str],
    failures: Sequence[str],
) -> Document:
    sections = _of_studies(studies, numbers, design, pictures)
    if found := contents.findings(studies, numbers, design):
        tally = Counter(finding.verdict for _, finding in found)
        outcomes = listed(f"{count} {verdict}" for verdict, count in sorted(tally.items()))
        opening = f"Each verdict follows from the results by one of the rules below: {outcomes}."
        sections.insert(0, Section("Verdicts", [opening], [verdicts_table([f for _, f in found])]))
        rules = dict.fromkeys(claim.rule for claim, _ in found)
        sections.append(Section("Rules for the verdicts", list(rules), []))
    sections.append(_provenance(runs, design, definitions))

    warnings = [f"Not in this report: {cause}" for cause in design.missing.values()]
    name = design.settings["study"]
    title = "Luciola: " + ("a replication of two swarm classifiers" if name == "main" else name)
    return Document(title, [*warnings, *failures], sections)


def _of_studies(
    studies: Sequence[Study], numbers: Numbers, design: Design, pictures: Mapping[str, Picture]
) -> list[Section]:
    sections: dict[str, Section] = {}
    for study in studies:
        tables = study.tables(numbers, design)
        found = [
            pictures.get(exhibit.name) if isinstance(exhibit, Drawing) else tables.get(exhibit.name)
            for exhibit in study.exhibits
        ]
        if shown := [exhibit for exhibit in found if exhibit]:
            section = sections.setdefault(study.section, Section(study.section, [], []))
            section.paragraphs.extend(study.prose(numbers, study.view(design)))
            section.exhibits.extend(shown)
    return list(sections.values())


def _provenance(runs: pd.DataFrame, design: Design, definitions: Mapping[str, str]) -> Section:
    versions = [
        f"{column.removesuffix('_version')} {' and '.join(runs[column].unique())}"
        for column in runs
        if column.endswith("_version")
    ]
    paragraphs = [
        f"The base seed is {design.settings['seed']}; each run's seed comes from it and the names "
        f"of its set, split and method. runs.csv holds all {len(runs):,} runs with their seeds, "
        f"and numbers.csv every number shown here. Computed with {', '.join(versions)}.",
        *(
            f"How {info.name} was read: {'; '.join(info.notes)}."
            for info in design.datasets
            if info.own
        ),
    ]
    if not all(info.own for info in design.datasets):
        paragraphs.append(
            "The benchmark sets come from the UCI Machine Learning Repository. We thank Robert "
            "Detrano for heart, and William H. Wolberg (University of Wisconsin Hospitals) for "
            "cancer-int."
        )
    methods = [Row([label(m.name)], [Cell(definitions[m.name])]) for m in design.methods]
    hashes = [Row([info.name], [Cell(info.hash)]) for info in design.datasets]
    note = with_footnotes("", definitions)
    return Section(
        "Provenance",
        paragraphs,
        [
            Table(
                "methods", "The methods", ["Method"], ["Definition"], methods, note, [0.22, 0.78]
            ),
            Table(
                "hashes",
                "The data's hashes",
                ["Set"],
                ["SHA-256 of the values"],
                hashes,
                "",
                [0.22, 0.78],
            ),
        ],
    )
