"""The section that says what a report's results came from: seeds, versions, methods and data."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

import pandas as pd

from luciola.analysis.design import Design
from luciola.report.document import Section
from luciola.report.method_descriptions import DESCRIPTIONS
from luciola.report.table import Cell, Row, Table
from luciola.report.wording import label, listed, with_footnotes

PROVENANCE = "Provenance"
_WIDTHS = [0.25, 0.75]
_DONORS = {
    "banknote": "Volker Lohweg",
    "blood": "I-Cheng Yeh",
    "cancer-int": "William H. Wolberg (University of Wisconsin Hospitals)",
    "cmc": "Tjen-Sien Lim",
    "haberman": "Tjen-Sien Lim",
    "heart": "Robert Detrano",
    "ionosphere": "Vince Sigillito",
    "liver": "Richard S. Forsyth and BUPA Medical Research",
    "seeds": "M. Charytanowicz and colleagues",
    "sonar": "Terry Sejnowski and R. Paul Gorman",
    "vowel": "S. K. Pal and D. Dutta Majumder",
    "zoo": "Richard S. Forsyth",
}


@dataclass(frozen=True)
class Sources:
    """What a report's numbers rest on, beyond what its runs and its design tell."""

    definitions: Mapping[str, str]
    """For each method behind any number, by its name, the call that builds it."""
    more_sets: Mapping[str, str] = field(default_factory=dict)
    """The built-in sets that only some studies use, each with the SHA-256 of its values."""
    more_files: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """Likewise the sets that are read from a file, each with that file's SHA-256 and address."""
    quoted: Collection[str] = ()
    """The names of the studies whose numbers were read from data/extended/, and not computed."""


def provenance_section(runs: pd.DataFrame, design: Design, sources: Sources) -> Section:
    """Build the section. The `*_version` columns of `runs` name the libraries."""
    tables = _methods_table(sources.definitions), _hashes_table(design, sources)
    return Section(
        PROVENANCE,
        list(_paragraphs(runs, design, sources)),
        [table for table in tables if table.rows],
        {"Each run (runs.csv)": "runs.csv", "Each number (numbers.csv)": "numbers.csv"},
    )


def _paragraphs(runs: pd.DataFrame, design: Design, sources: Sources) -> Iterator[str]:
    versions = [
        f"{column.removesuffix('_version')} {' and '.join(runs[column].dropna().unique())}"
        for column in runs
        if column.endswith("_version")
    ]
    yield (
        f"The base seed is {design.settings['seed']}; each run's seed comes from it and the names "
        f"of its set, split and method. runs.csv holds all {len(runs):,} runs with their seeds, "
        f"and numbers.csv every number shown here. Computed with {', '.join(versions)}."
    )
    if sources.quoted:
        yield (
            f"The numbers of the studies {listed(sources.quoted)} are quoted from Luciola's "
            "data/extended/, so runs.csv lacks their runs. They have the same base seed, and their "
            "methods and sets are in the tables below. To repeat them, run snakemake extended."
        )
    for info in design.datasets:
        if info.from_user:
            yield f"How {info.name} was read: {'; '.join(info.notes)}."
    built_in = [info.name for info in design.datasets if not info.from_user]
    if credit := _credit([*built_in, *sources.more_sets]):
        yield credit


def _credit(sets: list[str]) -> str:
    """Say where these built-in sets come from, and thank their donors."""
    sentences = []
    if from_uci := [name for name in sets if name != "vowel"]:
        which = "The benchmark sets come"
        if len(from_uci) == 1:
            which = f"The set {from_uci[0]} comes"
        elif "vowel" in sets:
            which = "The benchmark sets, but for vowel, come"
        sentences.append(f"{which} from the UCI Machine Learning Repository.")
    gifts: dict[str, list[str]] = {}
    for name in sets:
        if name in _DONORS:
            gifts.setdefault(_DONORS[name], []).append(name)
    if gifts:
        thanks = (f"{donor} for {listed(names)}" for donor, names in gifts.items())
        sentences.append(f"We thank {'; '.join(thanks)}.")
    return " ".join(sentences)


def _methods_table(definitions: Mapping[str, str]) -> Table:
    rows = []
    for name, call in definitions.items():
        definition = " ".join(call.split())  # scikit-learn wraps a long call
        words = DESCRIPTIONS[name].in_words() if name in DESCRIPTIONS else ""
        values = {"definition": definition, "description": words}
        cell = Cell(definition, words, values=values) if definition else Cell(words, values=values)
        rows.append(Row([label(name)], [cell]))
    note = with_footnotes("", definitions)
    return Table("methods", "The methods", ["Method"], ["Definition"], rows, note, _WIDTHS)


def _hashes_table(design: Design, sources: Sources) -> Table:
    of_values = {info.name: info.hash for info in design.datasets} | dict(sources.more_sets)
    rows = [
        Row([name], [Cell(sha256, values={"sha256": sha256})]) for name, sha256 in of_values.items()
    ]
    for name, (sha256, address) in sources.more_files.items():
        file = address.rpartition("/")[2]
        values = {"sha256": sha256, "file": address}
        rows.append(Row([name], [Cell(sha256, file, values=values)]))
    note = "A hash is of the set's values."
    if sources.more_files:
        note += " Where a file is named, it is of that file, whose address is in this table's CSV."
    return Table("hashes", "The data's hashes", ["Set"], ["SHA-256"], rows, note, _WIDTHS)
