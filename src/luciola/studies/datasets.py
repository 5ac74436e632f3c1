"""The data sets, and the report's account of the method."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

from luciola.analysis.design import ALL, Design
from luciola.analysis.numbers import Numbers
from luciola.datasets.catalogue import CATALOGUE
from luciola.datasets.entry import SKIP
from luciola.report.exhibits import CustomTable
from luciola.report.table import Cell, Row, Table
from luciola.report.wording import label, listed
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
_WITH_DEFAULTS = ("random-forest", "svc", "gradient-boosting", "logistic-regression", "lda")


def add_sizes(table: str, numbers: Numbers, runs: pd.DataFrame, design: Design) -> None:
    """Add each set's sizes under `table`."""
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
        numbers.add(table, info.name, ALL, sizes)


def sizes_table(table: str, title: str, numbers: Numbers) -> Table:
    """Lay out what `add_sizes` put under `table`."""
    rows = []
    for name in numbers.datasets(table):
        facts = {fact: numbers[table, name, ALL, fact] for fact in _COLUMNS}
        rows.append(Row([name], [Cell(f"{n:.0f}", values={fact: n}) for fact, n in facts.items()]))
    note = "Inputs counts the columns after each level of a nominal one has become a 0/1 input."
    columns = list(_COLUMNS.values())
    return Table(table, title, ["Set"], columns, rows, note, see_also={"Their hashes": "hashes"})


def datasets_table(numbers: Numbers, design: Design) -> Table:
    table = sizes_table("datasets", "The data sets", numbers)
    note = table.note
    if design.grouping:
        note += " Where rows are split in groups, the number of training rows is only the aim."
    benchmarks = {info.name for info in design.datasets if not info.from_user}
    if benchmarks - {"vowel"}:
        which = "benchmark sets other than vowel" if "vowel" in benchmarks else "benchmark sets"
        note += f" The {which} come from the UCI Machine Learning Repository."
    return replace(table, note=note)


def prose(numbers: Numbers, design: Design) -> Iterator[str]:
    if design.is_main_job:
        yield (
            "We worked from the paper's abstract and one of its pages, and one section of the "
            "thesis. The abstract sets FA against ABC, PSO and nine other methods, and concludes "
            "only that FA clusters efficiently; that FA comes out ahead is our reading of it. "
            "SRFA, and RFA without its scattering, are our reconstructions from the abstract of "
            "Pandit et al. (2018), so a verdict on them is not one on the authors' code."
        )
    yield from _changes_to_sets(design)
    yield (
        f"{design.resampling.account}, and every method meets the same {design.resampling.unit}s. "
        "Preprocessing is fitted on the training rows: missing numbers take the mean, numbers are "
        f"{_SCALED[design.settings['scaling']]}, and each level of a nominal column becomes a 0/1 "
        "input. The sets' sizes are in tables/datasets."
    )
    if design.grouping:
        inner = ""
        if any(map(design.has, ("hybrid", "hybrid-strong", "svc-tuned"))) or any(
            method.from_user and not method.is_optimizer for method in design.methods
        ):
            inner = " The same goes for the folds within a hybrid or a grid search."
        yield f"{design.grouping}{inner} --no-groups splits the rows one by one."
    yield from _account_of_methods(design)


def _changes_to_sets(design: Design) -> Iterator[str]:
    names = {info.name for info in design.datasets if not info.from_user}
    entries = {name: entry for name, entry in CATALOGUE.items() if name in names}
    changes = [f"In {name}, {entry.changes}." for name, entry in entries.items() if entry.changes]
    if any(SKIP in entry.layout.split() for entry in entries.values()):
        changes.insert(0, "Columns that only name a row are dropped.")
    if changes:
        yield " ".join(changes)


def _account_of_methods(design: Design) -> Iterator[str]:
    if design.optimizers:
        text = (
            "An optimizer searches for all the centroids at once, with "
            f"{design.settings['budget']:,} evaluations of Eq. 7."
        )
        if not all(method.from_user for method in design.optimizers):
            text += " The built-in optimizers' settings were chosen on made-up data."
        yield text
    if design.has("hybrid"):
        yield (
            "The hybrid sums the confidences of a complementary, a class-specific and a clustered "
            "ensemble, with weights fitted out of fold on the training rows. Its "
            "mix of a tree, a logistic regression and an SVM was preferred to trees alone after "
            "both had been seen on the benchmark sets, which flatters it a little."
        )
    if usual := [label(name) for name in _WITH_DEFAULTS if design.has(name)]:
        verb = "has" if len(usual) == 1 else "have"
        yield f"{listed(usual)} {verb} scikit-learn's default settings."


STUDY = Study(
    name="datasets",
    section="Data and method",
    order=80,
    exhibits=[CustomTable("datasets", datasets_table, partial(add_sizes, "datasets"))],
    main_text=[],
    prose=prose,
    cautions=lambda numbers, design: (
        f"Reading {info.name}: {warning}." for info in design.datasets for warning in info.warnings
    ),
    is_side_study=False,
)
