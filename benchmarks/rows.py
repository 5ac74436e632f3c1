"""The rows that the benchmarks fit."""

import numpy as np

from luciola import load_dataset
from luciola._util.arrays import Floats, Ints
from luciola.datasets.prepared import PreparedData
from luciola.datasets.scaling import Scaling
from luciola.experiments.resampling import HOLDOUT


def training_rows(name: str, split: int = 0) -> tuple[Floats, Ints]:
    dataset = load_dataset(name)
    data = PreparedData.from_frame(dataset.data, dataset.target)
    training = HOLDOUT.training(data, split)
    values = data.values[training]
    return Scaling(values, data.nominal)(values), data.labels[training]


def overlapping_classes(count: int, inputs: int, classes: int = 10) -> tuple[Floats, Ints]:
    """Make up rows and their labels: normal clouds of equal size, which overlap."""
    rng = np.random.default_rng(0)
    labels = np.arange(count) % classes
    rows = rng.normal(0.5, 0.12, (count, inputs))
    rows += rng.normal(0, 0.4 / np.sqrt(inputs), (classes, inputs))[labels]
    return rows, labels
