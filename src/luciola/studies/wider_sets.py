"""The sizes of the wider sets, which the main job does not read and so must quote."""

from functools import partial

from luciola.analysis.design import Design
from luciola.analysis.numbers import Numbers
from luciola.report.exhibits import CustomTable
from luciola.report.provenance import PROVENANCE
from luciola.report.table import Table
from luciola.studies import Study, datasets

NAME = "wider_sets"


def sizes_table(numbers: Numbers, design: Design) -> Table:
    return datasets.sizes_table(NAME, "The wider sets", numbers)


STUDY = Study(
    name=NAME,
    section=PROVENANCE,
    order=90,
    configuration="wider.yaml",
    exhibits=[CustomTable(NAME, sizes_table, partial(datasets.add_sizes, NAME))],
    prose=lambda numbers, design: [f"The sizes of the wider sets are in tables/{NAME}."],
    is_extended=True,
)
