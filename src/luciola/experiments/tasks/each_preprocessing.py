"""The task of classifying under each scaling and each coding of nominal columns."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

from luciola.datasets.scaling import CODINGS, SCALINGS, Preprocessing
from luciola.experiments.job import Job, Run
from luciola.experiments.tasks.classify import Classify

PREPROCESSINGS = [Preprocessing(*choice) for choice in product(SCALINGS, CODINGS)]


@dataclass(frozen=True)
class EachPreprocessing(Classify):
    """Classify under each preprocessing, with methods that draw no random numbers.

    A set with no nominal column gets one coding.
    """

    def experiment(self, preprocessing: Preprocessing) -> str:
        """Return the `experiment` of the rows of one preprocessing."""
        return f"{self.name}:{preprocessing.scaling}:{preprocessing.coding}"

    def _runs(self, job: Job, results: Path, templates: dict[str, Any]) -> Iterator[Run]:
        for split in job.splits(results):
            for preprocessing, method in product(PREPROCESSINGS, job.methods):
                name = method.name
                if preprocessing.coding == CODINGS[0] or split.data.nominal.any():
                    run = {"experiment": self.experiment(preprocessing), "method": name}
                    inputs = replace(split, preprocessing=preprocessing).inputs()
                    row = self._fit(method, templates[name], split, inputs)
                    yield run | {"seed": split.seed(name)} | row
