"""What was run, as the studies and the report need to know it."""

from dataclasses import dataclass, field
from typing import Any

from luciola.analysis.measures import METRICS, Measure
from luciola.datasets.preparation import DatasetInfo
from luciola.experiments.resampling import RandomSplits, resampling_of
from luciola.methods import Method

ALL = "all"
"""In place of a set's or a method's name, for a number that is about all of them."""


def has_sets(settings: dict[str, Any]) -> bool:
    """Whether a configuration names any data set. Without one, it runs on the test functions."""
    return bool(settings["datasets"] or settings["extra_datasets"])


@dataclass(frozen=True)
class Design:
    """The settings, methods and data sets of one job."""

    settings: dict[str, Any]
    """The whole configuration, by its keys."""
    methods: list[Method]
    """The methods of the main comparison."""
    datasets: list[DatasetInfo] = field(default_factory=list)
    """The data sets that were read. It is empty during planning."""
    missing: dict[str, str] = field(default_factory=dict)
    """Why each set, or a study's program, could not be had."""
    splits: int = 1
    """The number of splits of the study that is handed this design."""
    study_resampling: RandomSplits | None = None
    """How that study splits the rows. Read it through `resampling`."""

    @property
    def resampling(self) -> RandomSplits:
        """How the rows are split: as the study says, or else as the configuration does."""
        return self.study_resampling or resampling_of(self.settings)

    @property
    def is_main_job(self) -> bool:
        """Whether these are the settings that the committed tables stand for."""
        return bool(self.settings["study"] == "main")

    @property
    def metric(self) -> Measure:
        """The measure that classifiers are judged by."""
        return METRICS[self.settings["metric"]]

    @property
    def grouping(self) -> str:
        """A sentence on the sets whose rows are split in groups, or "" if there are none."""
        sets = [f"{info.name} ({info.groups:,} groups)" for info in self.datasets if info.groups]
        if not sets:
            return ""
        return (
            f"In {', '.join(sets)}, the rows of one subject and the copies of one row stay on one "
            f"side of each {self.resampling.unit}, so the shares of the rows and of each class are "
            "only as near as whole groups allow."
        )

    def splits_in_words(self, count: float | None = None) -> str:
        """Write a count, by default the study's, as "30 splits" or "5 folds"."""
        count = self.splits if count is None else count
        plural = "" if count == 1 else "s"
        return f"{count:,.0f} {self.resampling.unit}{plural}"

    def count(self, key: str | None) -> int:
        """Return the number of splits, repeats or evaluations under a configuration key.

        With no key, it is one. With folds, each key for a comparison's splits gives the number of
        folds.
        """
        if self.settings["folds"] and key in ("splits", "side_splits", "few_splits"):
            return int(self.settings["folds"])
        if key in ("side_splits", "few_splits"):  # the first of the main comparison's splits
            return int(min(self.settings[key], self.settings["splits"]))
        return int(self.settings[key]) if key else 1

    def evaluations(self, times: float = 1.0, key: str = "budget") -> int:
        """Return `times` the budget under the configuration key `key`, and at least one."""
        return max(1, round(times * self.count(key)))

    def has(self, method: str) -> bool:
        """Whether the main comparison has a method of this name."""
        return any(known.name == method for known in self.methods)

    @property
    def proposed(self) -> Method | None:
        """The method that gets a results section. A user's comes before ours of the same name."""
        named = [method for method in self.methods if method.family == self.settings["proposed"]]
        return max(named, key=lambda method: method.from_user, default=None)

    @property
    def proposes_optimizer(self) -> bool:
        """Whether there is a results section, and its method is an optimizer."""
        return bool(self.proposed and self.proposed.is_optimizer)

    @property
    def proposes_clustering(self) -> bool:
        """Whether there is a results section, and it is a clustering paper's."""
        return bool(self.proposed) and self.settings["proposed_for"] == "clustering"

    @property
    def users_methods_to_judge(self) -> list[Method]:
        """The user's methods that get claims of their own: all, or only the proposed one."""
        added = [method for method in self.methods if method.from_user]
        if self.proposed:
            return [method for method in added if method == self.proposed]
        return added

    @property
    def optimizers(self) -> list[Method]:
        """The optimizers among `methods`, as a new list."""
        return [method for method in self.methods if method.is_optimizer]
