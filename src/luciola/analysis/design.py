"""What a study consists of, as the analysis and the report need to know it."""

from dataclasses import dataclass, field
from typing import Any

ALL = "all"
"""In place of a set's or a method's name, for a number that is about all of them."""

BASE_LEARNERS = ("base-tree", "base-logistic", "base-svm")
ENSEMBLES = ("complementary", "class-specific", "clustered")
READINGS = tuple(name + reading for name in ENSEMBLES for reading in ("", "-prose"))
ABLATION = BASE_LEARNERS + READINGS
VOTE_OPTIMIZERS = ("srfa", "fa", "pso", "ga")
SEED_STUDY = ("fa", "pso")


@dataclass(frozen=True)
class DatasetInfo:
    name: str
    rows: int
    train_rows: int
    columns: int
    nominal_columns: int
    inputs: int
    missing_cells: int
    classes: list[str]
    hash: str
    own: bool = False
    notes: list[str] = field(default_factory=list)
    """How a user's file was read."""


@dataclass(frozen=True)
class MethodInfo:
    name: str
    is_optimizer: bool
    own: bool = False
    definition: str = ""


@dataclass(frozen=True)
class Design:
    settings: dict[str, Any]
    datasets: list[DatasetInfo]
    methods: list[MethodInfo]
    missing: dict[str, str] = field(default_factory=dict)
    """Why each set that could not be had is missing."""
    failures: dict[str, str] = field(default_factory=dict)
    """Why each method that failed is left out."""

    @property
    def is_official(self) -> bool:
        """Whether this is the study that the committed tables show."""
        return self.settings["study"] == "main" and not self.missing

    @property
    def side_splits(self) -> int:
        return int(min(self.settings["side_splits"], self.settings["splits"]))

    @property
    def optimizers(self) -> list[str]:
        return [method.name for method in self.methods if method.is_optimizer]

    def notices(self) -> list[str]:
        """What a user should hear before the work starts."""
        readings = [
            "\n  ".join([f"Read {info.name}:", *info.notes]) for info in self.datasets if info.own
        ]
        return readings + list(self.missing.values())
