"""The bias test of each optimizer, wherever the user has added one."""

from collections.abc import Iterator

import pandas as pd

from luciola.analysis.design import Design
from luciola.analysis.numbers import Numbers
from luciola.experiments.tasks.bias import TWINS
from luciola.methods import Method
from luciola.report import bias_table
from luciola.report.bias_table import BIAS, biases_of
from luciola.report.exhibits import CustomTable
from luciola.report.table import Table
from luciola.report.wording import counted, label, listed
from luciola.studies import Experiment, Study


def tested_methods(design: Design) -> list[Method]:
    """Select the optimizers, if the user has added one and this study is asked for."""
    has_added = any(method.from_user for method in design.optimizers)
    return design.optimizers if has_added and BIAS in design.settings["side_studies"] else []


def compute(numbers: Numbers, runs: pd.DataFrame, design: Design) -> None:
    bias_table.compute(numbers, runs)


def evidence_table(numbers: Numbers, design: Design) -> Table:
    return bias_table.table(BIAS, numbers, numbers.methods(BIAS))


def prose(numbers: Numbers, design: Design) -> Iterator[str]:
    tested = numbers.methods(BIAS)
    biased = [label(method) for method in tested if biases_of(numbers, method)]
    yield (
        "An optimizer is biased if it does far better when the minimum lies at the centre of the "
        f"box, or on its diagonal. Among {counted(len(tested), 'optimizer')}, the test finds a "
        f"bias in {listed(biased)}."
    )


EXPERIMENT = Experiment(TWINS, tested_methods, None, sets=None)
STUDY = Study(
    name=BIAS,
    section="Harder problems",
    order=66,
    experiments=[EXPERIMENT],
    measures=[],
    exhibits=[CustomTable(BIAS, evidence_table, compute)],
    prose=prose,
    in_compare=False,
)
