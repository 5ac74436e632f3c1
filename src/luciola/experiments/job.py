"""A job: a task, done by some methods on a batch of splits."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from luciola._util.arrays import Flags, Floats, Ints
from luciola.datasets.prepared import PreparedData
from luciola.datasets.scaling import DEFAULT_PREPROCESSING, Preprocessing, Scaling
from luciola.experiments.predictions import NO_CLASS, NOT_PREDICTED, Predictions
from luciola.experiments.resampling import HOLDOUT, RandomSplits, resampling_of, seed_from
from luciola.methods import Method

Run = dict[str, Any]
"""One run's row."""

EVALUATIONS_PER_JOB = 10_000_000
"""The most that a job spends, where its task can count them, unless one run alone spends more.
That is about a minute of a compiled optimizer, and an hour of one that takes 0.36 ms for each."""


@dataclass(frozen=True)
class Task(ABC):
    """What a method does in each run. Studies that declare equal tasks share their jobs."""

    name: str
    """The `experiment` of its rows."""
    _: KW_ONLY
    resampling: RandomSplits = HOLDOUT
    """How a set is divided into training and test rows."""
    preprocessing: Preprocessing = DEFAULT_PREPROCESSING
    """How its columns become inputs."""

    needs_labels: ClassVar[bool] = True
    is_aside: ClassVar[bool] = False
    """Whether a method that fails in it stays in the rest of its study."""

    @property
    def unit(self) -> str:
        """What one of its repetitions is called: a split, a fold or a run."""
        return self.resampling.unit

    def configured(self, settings: Mapping[str, Any]) -> Self:
        """Return the task with the configuration's splits and scaling, unless it has its own."""
        task = self
        if task.resampling == HOLDOUT:
            task = replace(task, resampling=resampling_of(settings))
        if task.preprocessing == DEFAULT_PREPROCESSING:
            task = replace(task, preprocessing=Preprocessing(settings["scaling"]))
        return task

    def takes(self, dataset: "DatasetFile") -> bool:
        """Whether it runs on this set."""
        return True

    def check(self, dataset: "DatasetFile", results: Path) -> None:  # noqa: B027
        """Refuse a set that it cannot work on, before any job starts."""

    def divide(self, job: "Job") -> list["Job"]:
        """Return jobs that together do the job's runs. Each is then cut into batches of splits."""
        return [job]

    def evaluations_per_split(self, job: "Job") -> int:
        """Return what one split of the job spends in all, or 0 if that is no guide to its time."""
        return 0

    @abstractmethod
    def run(self, job: "Job", results: Path) -> Iterator[Run]:
        """Load the job's methods, and return an iterator that does a run for each row.

        Import any library here and not in the iterator, since threads are limited in between.
        """


@dataclass(frozen=True)
class DatasetFile:
    """A stored data set, as a job refers to it."""

    name: str
    file: str
    """The prepared arrays, relative to the results folder."""
    pinned_hash: str = ""
    """The hash of a benchmark set's values. A user's set has none."""
    by_address: bool = False
    """Whether it is a user's set that an address and a checksum give."""


@dataclass(frozen=True)
class Split:
    """One division of one data set into training and test rows."""

    dataset: str
    data: PreparedData
    data_hash: str
    number: int
    training: Flags
    """Which rows train."""
    stream: tuple[int, str]
    """The base seed and the set's name or hash, from which its seeds follow."""
    preprocessing: Preprocessing = DEFAULT_PREPROCESSING

    @cached_property
    def scaling(self) -> Scaling:
        return Scaling(self.data.values[self.training], self.data.nominal, self.preprocessing)

    @property
    def training_groups(self) -> Ints | None:
        return None if self.data.groups is None else self.data.groups[self.training]

    def inputs(self) -> Floats:
        """Return all rows, preprocessed as the training rows dictate."""
        return self.scaling(self.data.values)

    def seed(self, method: str, repeat: int = 0) -> int:
        """Return the seed of a method's run on this split."""
        return seed_from(*self.stream, self.number, method, repeat)

    def record(self, answers: NDArray[Any]) -> Run:
        """Return a run's row from its `answers`: predictions for the test rows, or for all rows."""
        labels = self.data.labels
        tested = ~self.training
        codes = np.full(len(answers), NO_CLASS)
        for label in range(len(self.data.classes)):
            codes[answers == label] = label
        predicted = np.full(len(labels), NOT_PREDICTED)
        if len(answers) == len(labels):
            predicted[:] = codes
        else:
            predicted[tested] = codes
        in_file = np.argsort(self.data.file_positions)
        return {
            "dataset": self.dataset,
            "data_hash": self.data_hash,
            "split": self.number,
            "train_rows": int(self.training.sum()),
            "test_rows": int(tested.sum()),
            "predictions": Predictions(tested[in_file], labels[in_file], predicted[in_file]).pack(),
        }


@dataclass(frozen=True)
class Job:
    """The runs that are stored together: each method on each set, from one split up to another."""

    task: Task
    methods: list[Method]
    datasets: list[DatasetFile]
    seed: int
    """The base seed."""
    first_split: int = 0
    end_split: int = 1
    budget: int = 0
    """Evaluations for each run, or 0 where no method of the job has a budget."""
    repeats: int = 1
    """Runs of a method on one split, each with a seed of its own."""
    after: tuple[str, ...] = ()
    """The jobs whose rows it reads."""

    def splits(self, results: Path) -> Iterator[Split]:
        """Load each set from the folder `results`, and yield the job's splits of it."""
        for dataset in self.datasets:
            data = PreparedData.load(results / dataset.file)
            data_hash = dataset.pinned_hash or data.fingerprint()
            # A user's streams follow the values, so that renaming a file changes no result.
            stream = self.seed, dataset.name if dataset.pinned_hash else data_hash
            for number in range(self.first_split, self.end_split):
                training = self.task.resampling.draw(data, stream, number)
                yield Split(
                    dataset.name, data, data_hash, number, training, stream, self.task.preprocessing
                )
