"""Seeds, and the ways to divide a set into training and test rows."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from luciola._util.arrays import Flags, Ints
from luciola.datasets.group_splits import GroupedRows
from luciola.datasets.prepared import PreparedData
from luciola.errors import LuciolaError


def seed_from(*names: object) -> int:
    """Return a seed that depends on these names alone, so that no run disturbs another."""
    return int.from_bytes(hashlib.sha256(json.dumps(names).encode()).digest()[:4])


@dataclass(frozen=True)
class RandomSplits:
    """Stratified random splits, in which the share `train_share` of the rows trains."""

    train_share: float = 0.75
    unit: ClassVar[str] = "split"

    @property
    def percent(self) -> str:
        return f"{100 * self.train_share:g}%"

    @property
    def ratio(self) -> str:
        return f"{100 * self.train_share:g}/{100 - 100 * self.train_share:g}"

    @property
    def kind(self) -> str:
        """What a sentence calls one of its splits."""
        return f"random {self.ratio} split"

    @property
    def account(self) -> str:
        """A sentence on how the rows are divided, without its full stop."""
        return f"Each split trains on {self.percent} of the rows, drawn stratified"

    def training_size(self, rows: int) -> int:
        return round(self.train_share * rows)

    def require_test_rows(self, dataset: str, class_sizes: Sequence[int]) -> None:
        """Refuse a set that is too small to leave any row for testing."""
        rows = sum(class_sizes)
        if self.training_size(rows) >= rows:
            raise LuciolaError(
                f"Training on {self.percent} of {dataset}'s {rows} rows leaves none to test; lower "
                "--train-share."
            )

    def require_testable(self, dataset: str, data: PreparedData) -> None:
        """Refuse a user's set that has too few rows, or groups, to test two of its classes."""
        if data.groups is None:
            if data.tests_every_class and (np.bincount(data.labels) > 1).sum() < 2:
                raise LuciolaError(
                    f"Only one class of {dataset} has two rows, one to train on and one to test, "
                    "so always answering that class would score best; add rows of the others."
                )
        elif GroupedRows(data.labels, data.groups).testable_classes().sum() < 2:
            raise LuciolaError(
                f"{dataset}'s rows form {data.groups.max() + 1} group(s) of subjects or copies, "
                "too few to split: a class needs one group to train on and another to test. Add "
                "subjects, or pass --no-groups."
            )

    def draw(self, data: PreparedData, stream: Sequence[object], number: int) -> Flags:
        """Mark the training rows of the split of this number. `stream` names its seeds."""
        seed = seed_from(*stream, number)
        if data.groups is None:
            return self.training(data, seed)
        rng = np.random.default_rng(seed)
        return GroupedRows(data.labels, data.groups).split(self.train_share, rng)

    def training(self, data: PreparedData, seed: int) -> Flags:
        wanted = self.training_size(len(data.labels))
        return stratified(data.labels, wanted, seed, tests_every_class=data.tests_every_class)


@dataclass(frozen=True, kw_only=True)
class Folds(RandomSplits):
    """Stratified cross-validation. A class of one row or group always trains, as in the splits."""

    count: int
    unit = "fold"

    @classmethod
    def of(cls, count: int) -> Self:
        return cls(1 - 1 / count, count=count)

    @property
    def kind(self) -> str:
        return "stratified fold"

    @property
    def account(self) -> str:
        return (
            f"The rows are dealt into {self.count} stratified folds. Each fold is tested once, "
            "after training on the others"
        )

    def require_test_rows(self, dataset: str, class_sizes: Sequence[int]) -> None:
        if (rows := sum(size for size in class_sizes if size > 1)) < self.count:
            raise LuciolaError(
                f"{dataset}'s {rows} rows cannot fill {self.count} folds; lower --folds."
            )

    def require_testable(self, dataset: str, data: PreparedData) -> None:
        super().require_testable(dataset, data)
        if data.groups is not None:
            groups = GroupedRows(data.labels, data.groups).can_be_tested.sum()
            if groups < self.count:
                raise LuciolaError(
                    f"{dataset} has {groups} group(s) of subjects or copies to test, which cannot "
                    f"fill {self.count} folds; lower --folds, or pass --no-groups."
                )

    def draw(self, data: PreparedData, stream: Sequence[object], number: int) -> Flags:
        labels = data.labels
        rng = np.random.default_rng(seed_from(*stream, "folds"))
        if data.groups is not None:
            return np.asarray(GroupedRows(labels, data.groups).folds(self.count, rng) != number)
        dealt = np.lexsort((rng.random(len(labels)), labels))  # by class, and shuffled within it
        dealt = dealt[np.bincount(labels)[labels[dealt]] > 1]
        training = np.ones(len(labels), dtype=np.bool_)
        training[dealt[number :: self.count]] = False
        return training


@dataclass(frozen=True)
class FileOrder(RandomSplits):
    """Trains on the file's first rows, whatever the seed."""

    def training(self, data: PreparedData, seed: int) -> Flags:
        return data.file_positions < self.training_size(len(data.labels))


@dataclass(frozen=True)
class Unstratified(RandomSplits):
    """Draws rows with no regard to class, so a small class may get none."""

    def training(self, data: PreparedData, seed: int) -> Flags:
        rows = len(data.labels)
        return np.random.default_rng(seed).permutation(rows) < self.training_size(rows)


HOLDOUT = RandomSplits()
"""The paper's protocol."""


def resampling_of(settings: Mapping[str, Any]) -> RandomSplits:
    """Return the folds or the random splits that the configuration asks for."""
    folds = settings["folds"]
    return Folds.of(folds) if folds else RandomSplits(settings["train_share"])


def stratified(labels: Ints, wanted: int, seed: int, *, tests_every_class: bool = False) -> Flags:
    """Mark `wanted` rows, shared out by largest remainder. Every class gets at least one.

    With `tests_every_class`, a class of two rows or more also keeps one back, even if that leaves
    fewer than `wanted`.
    """
    rng = np.random.default_rng(seed)
    sizes = np.bincount(labels)
    wanted = max(wanted, len(sizes))
    quotas = np.maximum(1, sizes * wanted // len(labels))
    tie_breaks = rng.random(len(sizes))
    while short := wanted - quotas.sum():
        owed = sizes * wanted - quotas * len(labels) + tie_breaks
        if short > 0:
            quotas[owed.argmax()] += 1
        else:
            quotas[np.where(quotas > 1, owed, np.inf).argmin()] -= 1
    if tests_every_class:
        most = np.maximum(1, sizes - 1)
        quotas = np.minimum(quotas, most)
        while quotas.sum() < min(wanted, most.sum()):
            owed = sizes * wanted - quotas * len(labels) + tie_breaks
            quotas[np.where(quotas < most, owed, -np.inf).argmax()] += 1
    training = np.zeros(len(labels), dtype=np.bool_)
    for label, quota in enumerate(quotas):
        training[rng.permutation(np.flatnonzero(labels == label))[:quota]] = True
    return training
