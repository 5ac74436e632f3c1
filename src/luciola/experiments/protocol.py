"""The 75/25 protocol: seeds, splits and measures."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from luciola.arrays import Flags, Floats, Ints
from luciola.datasets.prepared import Prepared
from luciola.datasets.scaling import Scaling
from luciola.experiments.job import DatasetFile, Job, Row

TRAINING_SHARE = 0.75
CURVE_POINTS = 40


def seed_from(*names: object) -> int:
    """A seed that depends on these names alone, so that no run disturbs another."""
    return int.from_bytes(hashlib.sha256(json.dumps(names).encode()).digest()[:4])


def training_size(rows: int) -> int:
    return round(TRAINING_SHARE * rows)


def random_split(labels: Ints, seed: int) -> Flags:
    """Mark the training rows, stratified by largest remainder. Every class gets at least one."""
    rng = np.random.default_rng(seed)
    sizes, wanted = np.bincount(labels), training_size(len(labels))
    quotas = np.maximum(1, sizes * wanted // len(labels))
    luck = rng.random(len(sizes))
    while short := wanted - quotas.sum():
        owed = sizes * wanted - quotas * len(labels) + luck
        quotas[owed.argmax() if short > 0 else np.where(quotas > 1, owed, np.inf).argmin()] += (
            np.sign(short)
        )
    training = np.zeros(len(labels), dtype=np.bool_)
    for label, quota in enumerate(quotas):
        training[rng.permutation(np.flatnonzero(labels == label))[:quota]] = True
    return training


def file_order_split(data: Prepared) -> Flags:
    return data.file_positions < training_size(len(data.labels))


@dataclass(frozen=True)
class Split:
    dataset: DatasetFile
    data: Prepared
    number: int
    training: Flags
    base_seed: int

    def inputs(self, *, scale: bool = True) -> Floats:
        """All rows, preprocessed as the training rows dictate."""
        values = self.data.values
        return Scaling(values[self.training], self.data.nominal, scale=scale)(values)

    def seed(self, method: str, repeat: int = 0) -> int:
        return seed_from(self.base_seed, self.dataset.stream, self.number, method, repeat)

    def score(self, test_predictions: Ints) -> Row:
        wrong = test_predictions != self.data.labels[~self.training]
        return {
            "dataset": self.dataset.name,
            "data_hash": self.dataset.hash,
            "split": self.number,
            "train_rows": int(self.training.sum()),
            "test_rows": len(wrong),
            "errors": int(wrong.sum()),
            "cep": 100 * int(wrong.sum()) / len(wrong),  # Eq. 8
        }


def splits(job: Job, results: Path, *, file_order: bool = False) -> Iterator[Split]:
    for dataset in job.datasets:
        data = Prepared.load(results / dataset.file)
        for number in job.splits:
            seed = seed_from(job.seed, dataset.stream, number)
            training = file_order_split(data) if file_order else random_split(data.labels, seed)
            yield Split(dataset, data, number, training, job.seed)


def efficiency(labels: Ints, predictions: Ints) -> Row:
    """In percent, over training and test rows together."""
    right = predictions == labels
    individual = 100 * np.bincount(labels, weights=right) / np.bincount(labels)  # Eq. 9
    return {
        "class_efficiency": individual.tolist(),
        "average_efficiency": float(individual.mean()),  # Eq. 10
        "overall_efficiency": float(100 * right.mean()),  # Eq. 11
    }


def curve(history: Floats, budget: int) -> Floats:
    """The best value at evenly spaced points of the budget, the first evaluation included."""
    spent = np.maximum(1, np.arange(CURVE_POINTS + 1) * budget // CURVE_POINTS)
    return history[np.minimum(spent, len(history)) - 1]
