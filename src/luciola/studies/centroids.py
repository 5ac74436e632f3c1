"""Where each method puts the centroids, in the data's own units."""

import pandas as pd

from luciola.analysis.design import Design
from luciola.analysis.numbers import Numbers
from luciola.datasets.levels import input_name
from luciola.experiments.tasks.classify import MAIN
from luciola.report.exhibits import CustomTable
from luciola.report.table import Cell, Row, Table
from luciola.report.wording import label, with_footnotes
from luciola.studies import Experiment, Study, outside_main_job
from luciola.studies.optimum import centroid_methods

NAME = "centroids"
MOST_ROWS = 600


def compute(numbers: Numbers, runs: pd.DataFrame, design: Design) -> None:
    for info in design.datasets:
        columns = list(info.levels.items())
        most = MOST_ROWS // len(info.classes)
        for run in runs[(runs["dataset"] == info.name) & (runs["split"] == 0)].itertuples():
            names = [input_name(columns[column], code) for column, code in run.centroids["inputs"]]
            for index, name in enumerate(names[:most]):
                values = enumerate(centroid[index] for centroid in run.centroids["values"])
                numbers.add(
                    NAME, info.name, run.method, {f"{kind}:{name}": v for kind, v in values}
                )


def table(numbers: Numbers, design: Design) -> Table:
    methods = numbers.methods(NAME)
    rows = []
    classes = {info.name: info.classes for info in design.datasets}
    for (name, dataset, method, statistic), _ in numbers.items():
        if name == NAME and method == methods[0]:
            kind, _, column = statistic.partition(":")
            values = {m: numbers[NAME, dataset, m, statistic] for m in methods}
            cells = [Cell(_format_value(value), values={m: value}) for m, value in values.items()]
            rows.append(Row([dataset, column, classes[dataset][int(kind)]], cells))
    note = f"Each class's centroid, from the first {design.resampling.unit}'s training rows."
    if any(info.nominal_columns for info in design.datasets):
        note += " A level of a nominal column has a weight from 0 to 1."
        if "mean" in methods:
            note += " For the class mean, that is the share of the class's rows that have it."
    if any(info.inputs > MOST_ROWS // len(info.classes) for info in design.datasets):
        note += f" A set is cut off at {MOST_ROWS} rows; in Python, inverse_transform gives all."
    title = "The centroids, in the data's own units"
    columns = [label(m) for m in methods]
    stubs = ["Set", "Column", "Class"]
    return Table(NAME, title, stubs, columns, rows, with_footnotes(note, methods))


def _format_value(value: float) -> str:
    return f"{value:,.0f}" if 1e3 <= abs(value) < 1e12 else f"{value:.4g}"


STUDY = Study(
    name=NAME,
    section="Class by class",
    order=14,
    experiments=[Experiment(MAIN, outside_main_job(centroid_methods))],
    measures=[],
    exhibits=[CustomTable(NAME, table, compute)],
    is_side_study=False,
)
