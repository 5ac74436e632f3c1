"""Which classes each method takes for which."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from luciola.analysis.design import Design
from luciola.analysis.numbers import Numbers
from luciola.datasets.preparation import DatasetInfo
from luciola.experiments.predictions import NO_CLASS, Predictions
from luciola.experiments.tasks.classify import MAIN
from luciola.report.exhibits import CustomTable
from luciola.report.table import Cell, Row, Table
from luciola.report.wording import label, listed, with_footnotes
from luciola.studies import Experiment, Study, every_method, outside_main_job

NAME = "confusion"
MOST_CLASSES = 40


def compute(numbers: Numbers, runs: pd.DataFrame, design: Design) -> None:
    sizes = {info.name: len(info.classes) for info in design.datasets}
    for (dataset, method), packed in runs.groupby(["dataset", "method"], sort=False)["predictions"]:
        if sizes[dataset] <= MOST_CLASSES:
            counts = np.zeros((sizes[dataset], NO_CLASS + 1), dtype=int)
            for text in packed:
                np.add.at(counts, Predictions.unpack(text).on_test_rows(), 1)
            cells = np.ndenumerate(counts[:, : sizes[dataset]])
            numbers.add(NAME, dataset, method, {f"{t} as {p}": n for (t, p), n in cells})


def table(numbers: Numbers, design: Design) -> Table:
    methods = numbers.methods(NAME)
    rows = []
    shown = [info for info in design.datasets if info.name in numbers.datasets(NAME)]
    width = max((len(info.classes) for info in shown), default=0)
    # Sets with different classes can share the columns only by number.
    share_classes = len({tuple(info.classes) for info in shown}) == 1
    columns = shown[0].classes if share_classes else [str(n + 1) for n in range(width)]
    for info, method in product(shown, methods):
        for true, name in enumerate(info.classes):
            cells = [
                Cell(f"{n:.0f}", bold=p == true, values={f"as {columns[p]}": n})
                for p, n in enumerate(_row(numbers, info, method, true))
            ]
            stubs = [info.name, label(method), name if share_classes else f"{true + 1}: {name}"]
            rows.append(Row(stubs, cells + [Cell("")] * (width - len(cells))))
    note = (
        "Test rows, by their true class (down) and the class that the method gave them (across), "
        f"added up over {design.splits_in_words()}. Bold: the right answers."
    )
    if many := [info.name for info in design.datasets if len(info.classes) > MOST_CLASSES]:
        note += f" Left out, with more than {MOST_CLASSES} classes: {listed(many)}."
    stubs = ["Set", "Method", "True class"]
    headings = [f"As {name}" for name in columns]
    return Table(NAME, "Confusion matrices", stubs, headings, rows, with_footnotes(note, methods))


def prose(numbers: Numbers, design: Design) -> Iterator[str]:
    yield f"Each method's confusion matrix is in tables/{NAME}."
    for info in design.datasets:
        if info.name not in numbers.datasets(NAME):
            continue
        missed: dict[str, list[str]] = {}
        for true, name in enumerate(info.classes):
            rows = {m: _row(numbers, info, m, true) for m in numbers.methods(NAME)}
            if never_right := [label(m) for m, row in rows.items() if sum(row) and not row[true]]:
                missed.setdefault(listed(never_right), []).append(name)
        for methods, names in missed.items():
            yield f"In {info.name}, {methods} found no test row of {listed(names)}."


def _row(numbers: Numbers, info: DatasetInfo, method: str, true: int) -> list[float]:
    """Return how many test rows of the class numbered `true` were given each class."""
    return [numbers[NAME, info.name, method, f"{true} as {p}"] for p in range(len(info.classes))]


STUDY = Study(
    name=NAME,
    section="Class by class",
    order=12,
    experiments=[Experiment(MAIN, outside_main_job(every_method))],
    exhibits=[CustomTable(NAME, table, compute)],
    main_text=[],
    prose=prose,
    is_side_study=False,
)
