"""The report's outline, which the web page and the PDF share."""

from dataclasses import dataclass

import pandas as pd

from luciola.analysis.design import Design
from luciola.analysis.numbers import Numbers
from luciola.report import prose
from luciola.report.figures.style import Picture
from luciola.report.labels import RECONSTRUCTION, label
from luciola.report.table import Cell, Row, Table
from luciola.report.tables import all_tables
from luciola.report.tables.verdicts import RULES

# A title, its prose, and its exhibits in order. A figure's name starts with an asterisk.
_OUTLINE = [
    ("Verdicts", prose.verdicts, "verdicts"),
    ("The main comparison", prose.comparison, "cep *critical_difference pairwise cep_intervals"),
    ("Against the exact optimum", prose.optimum, "gap *convergence *example"),
    ("The published figures", prose.published, "published *published *published_mean best_of"),
    ("Where the differences come from", prose.differences, "variance gap_cep *gap_cep scaling"),
    ("The hybrid ensemble", prose.hybrid, "ablation readings weights_cep weights_loss *simplex"),
    ("Harder problems", prose.harder_problems, "mixed_cep mixed_objective functions"),
    ("Efficiency", None, "efficiency_overall efficiency_average efficiency_individual"),
]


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
    runs: pd.DataFrame, numbers: Numbers, design: Design, figures: dict[str, Picture]
) -> Document:
    tables = all_tables(numbers, design)
    exhibits: dict[str, Table | Picture] = {**tables, **{f"*{n}": f for n, f in figures.items()}}
    sections: list[Section] = []
    for title, paragraphs, names in _OUTLINE:
        shown = [exhibits[name] for name in names.split() if name in exhibits]
        if shown or not sections:
            sections.append(
                Section(title, list(paragraphs(numbers, design)) if paragraphs else [], shown)
            )
    sections.append(
        Section("Method", [*prose.method(numbers, design), *RULES], [tables["datasets"]])
    )
    sections.append(_provenance(runs, design))

    warnings = [f"Not in this report: {cause}" for cause in design.missing.values()]
    warnings += [f"{name} failed and is left out: {why}" for name, why in design.failures.items()]
    study = design.settings["study"]
    title = "Luciola: " + ("a replication of two swarm classifiers" if study == "main" else study)
    return Document(title, warnings, sections)


def _provenance(runs: pd.DataFrame, design: Design) -> Section:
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
    methods = [Row([label(m.name)], [Cell(m.definition)]) for m in design.methods]
    hashes = [Row([info.name], [Cell(info.hash)]) for info in design.datasets]
    note = RECONSTRUCTION if any("†" in row.stubs[0] for row in methods) else ""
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
