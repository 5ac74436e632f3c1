"""The data sets, and the report's account of the method."""

from collections.abc import Iterator

import pandas as pd

from luciola.analysis.design import ALL, Design
from luciola.analysis.numbers import Numbers
from luciola.datasets.catalogue import CATALOGUE
from luciola.report.exhibits import CustomTable
from luciola.report.table import Cell, Row, Table
from luciola.studies import Study

_COLUMNS = {
    "rows": "Rows",
    "train_rows": "Training rows",
    "classes": "Classes",
    "columns": "Columns",
    "nominal_columns": "Nominal",
    "inputs": "Inputs",
    "missing_cells": "Missing cells",
}
_SCALED = {
    "min-max": "scaled to [0, 1]",
    "standard": "scaled to mean 0 and standard deviation 1",
    "none": "not scaled",
}


def compute(numbers: Numbers, runs: pd.DataFrame, design: Design) -> None:
    for info in design.datasets:
        sizes = {
            "rows": info.rows,
            "train_rows": design.resampling.training_size(info.rows),
            "columns": info.columns,
            "nominal_columns": info.nominal_columns,
            "inputs": info.inputs,
            "missing_cells": info.missing_cells,
            "classes": len(info.classes),
        }
        numbers.add("datasets", info.name, ALL, sizes)


def datasets_table(numbers: Numbers, design: Design) -> Table:
    rows = []
    for name in numbers.datasets("datasets"):
        facts = {fact: numbers["datasets", name, ALL, fact] for fact in _COLUMNS}
        rows.append(Row([name], [Cell(f"{n:.0f}", values={fact: n}) for fact, n in facts.items()]))
    note = "Inputs counts the columns after each level of a nominal one has become a 0/1 input."
    if design.grouping:
        note += " Where rows are split in groups, the number of training rows is only the aim."
    benchmarks = {info.name for info in design.datasets if not info.from_user}
    if benchmarks - {"vowel"}:
        which = "benchmark sets other than vowel" if "vowel" in benchmarks else "benchmark sets"
        note += f" The {which} come from the UCI Machine Learning Repository."
    return Table("datasets", "The data sets", ["Set"], list(_COLUMNS.values()), rows, note)


def prose(numbers: Numbers, design: Design) -> Iterator[str]:
    yield (
        "We worked from the paper's abstract and one of its pages, and one section of the "
        "thesis. The abstract sets FA against ABC, PSO and nine other methods, and concludes only "
        "that FA clusters efficiently; that FA comes out ahead is our reading of it. SRFA, and "
        "RFA without its scattering, are our reconstructions from the abstract of Pandit et al. "
        "(2018), so a verdict on them is not one on the authors' code."
    )
    names = {info.name for info in design.datasets if not info.from_user}
    entries = {name: entry for name, entry in CATALOGUE.items() if name in names}
    changes = [f"In {name}, {entry.changes}." for name, entry in entries.items() if entry.changes]
    if entries:
        yield " ".join(["Columns that only name a row are dropped.", *changes])
    yield (
        f"{design.resampling.account}, and every method meets the same {design.resampling.unit}s. "
        "Preprocessing is fitted on the training rows: missing numbers take the mean, numbers are "
        f"{_SCALED[design.settings['scaling']]}, and each level of a nominal column becomes a 0/1 "
        "input."
    )
    if design.grouping:
        yield (
            f"{design.grouping} The same goes for the folds within the hybrid and within a grid "
            "search. --no-groups splits the rows one by one."
        )
    yield (
        f"An optimizer searches for all the centroids at once, with {design.settings['budget']:,} "
        "evaluations of Eq. 7. The built-in optimizers' settings were chosen on made-up data."
    )
    if design.has("hybrid"):
        yield (
            "The hybrid sums the confidences of a complementary, a class-specific and a clustered "
            "ensemble, with weights fitted out of fold on the training rows. Its "
            "mix of a tree, a logistic regression and an SVM was preferred to trees alone after "
            "both had been seen on the benchmark sets, which flatters it a little. Random forest, "
            "SVC and logistic regression have scikit-learn's default settings."
        )


STUDY = Study(
    name="datasets",
    section="Data and method",
    order=80,
    exhibits=[CustomTable("datasets", datasets_table, compute)],
    main_text=["tables/datasets"],
    prose=prose,
    cautions=lambda numbers, design: (
        f"Reading {info.name}: {warning}." for info in design.datasets for warning in info.warnings
    ),
    is_side_study=False,
)
