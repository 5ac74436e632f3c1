"""The rows that the benchmarks fit."""

from luciola import load_dataset
from luciola.arrays import Floats, Ints
from luciola.datasets.prepared import Prepared
from luciola.datasets.scaling import Scaling
from luciola.protocol.resampling import HOLDOUT


def training_rows(name: str, split: int = 0) -> tuple[Floats, Ints]:
    dataset = load_dataset(name)
    data = Prepared.from_frame(dataset.data, dataset.target)
    training = HOLDOUT.training(data, split)
    values = data.values[training]
    return Scaling(values, data.nominal)(values), data.labels[training]
