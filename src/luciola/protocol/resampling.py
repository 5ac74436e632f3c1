"""Seeds, and the ways to divide a set into training and test rows."""

import hashlib
import json
from dataclasses import dataclass

import numpy as np

from luciola.arrays import Flags, Ints
from luciola.datasets.prepared import Prepared


def seed_from(*names: object) -> int:
    """A seed that depends on these names alone, so that no run disturbs another."""
    return int.from_bytes(hashlib.sha256(json.dumps(names).encode()).digest()[:4])


@dataclass(frozen=True)
class RandomSplits:
    train_share: float = 0.75

    @property
    def percent(self) -> str:
        return f"{100 * self.train_share:g}%"

    @property
    def ratio(self) -> str:
        return f"{100 * self.train_share:g}/{100 - 100 * self.train_share:g}"

    def training_size(self, rows: int) -> int:
        return round(self.train_share * rows)

    def training(self, data: Prepared, seed: int) -> Flags:
        return stratified(data.labels, self.training_size(len(data.labels)), seed)


@dataclass(frozen=True)
class FileOrder(RandomSplits):
    """Trains on the file's first rows, whatever the seed."""

    def training(self, data: Prepared, seed: int) -> Flags:
        return data.file_positions < self.training_size(len(data.labels))


@dataclass(frozen=True)
class Unstratified(RandomSplits):
    """Draws rows with no regard to class, so a small class may get none."""

    def training(self, data: Prepared, seed: int) -> Flags:
        rows = len(data.labels)
        return np.random.default_rng(seed).permutation(rows) < self.training_size(rows)


HOLDOUT = RandomSplits()
"""The paper's protocol."""


def stratified(labels: Ints, wanted: int, seed: int) -> Flags:
    """Mark `wanted` rows, shared out by largest remainder. Every class gets at least one."""
    rng = np.random.default_rng(seed)
    sizes = np.bincount(labels)
    wanted = max(wanted, len(sizes))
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
