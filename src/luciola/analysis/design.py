"""What was run, as the studies and the report need to know it."""

from dataclasses import dataclass, field
from typing import Any

from luciola.datasets.gather import DatasetInfo
from luciola.methods import Method
from luciola.protocol.resampling import HOLDOUT, RandomSplits

ALL = "all"
"""In place of a set's or a method's name, for a number that is about all of them."""


@dataclass(frozen=True)
class Design:
    settings: dict[str, Any]
    methods: list[Method]
    """Those of the main comparison."""
    datasets: list[DatasetInfo] = field(default_factory=list)
    missing: dict[str, str] = field(default_factory=dict)
    """Why each set, or a study's program, could not be had."""
    splits: int = 1
    resampling: RandomSplits = HOLDOUT
    """These two are those of the study that is handed this design."""

    def count(self, key: str | None) -> int:
        """A number of splits or repeats from the configuration. With no key, it is one."""
        if key in ("side_splits", "few_splits"):  # the first of the main comparison's splits
            return int(min(self.settings[key], self.settings["splits"]))
        return int(self.settings[key]) if key else 1

    def evaluations(self, times: float = 1.0, key: str = "budget") -> int:
        return max(1, round(times * self.count(key)))

    def has(self, method: str) -> bool:
        return any(known.name == method for known in self.methods)

    @property
    def optimizers(self) -> list[Method]:
        return [method for method in self.methods if method.is_optimizer]
