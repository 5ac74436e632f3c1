"""The table of data sets."""

from luciola.analysis.design import ALL, Design
from luciola.analysis.numbers import Numbers
from luciola.report.table import Cell, Row, Table

_COLUMNS = {
    "rows": "Rows",
    "train_rows": "Training rows",
    "classes": "Classes",
    "columns": "Columns",
    "nominal_columns": "Nominal",
    "inputs": "Inputs",
    "missing_cells": "Missing cells",
}


def datasets_table(numbers: Numbers, design: Design) -> Table:
    rows = []
    for name in numbers.datasets("datasets"):
        facts = {fact: numbers["datasets", name, ALL, fact] for fact in _COLUMNS}
        rows.append(Row([name], [Cell(f"{n:.0f}", values={fact: n}) for fact, n in facts.items()]))
    note = "Inputs counts the columns after each level of a nominal one has become a 0/1 input."
    if not all(info.own for info in design.datasets):
        note += " The benchmark sets come from the UCI Machine Learning Repository."
    return Table("datasets", "The data sets", ["Set"], list(_COLUMNS.values()), rows, note)
