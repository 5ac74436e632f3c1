"""A batch of runs, described in full, so that any machine can do it."""

import ast
import json
from dataclasses import asdict, dataclass, field
from typing import Any, Self

Row = dict[str, Any]


@dataclass(frozen=True)
class Method:
    """A built-in method by name, or a user's by its `source`, `module:Name`."""

    name: str
    source: str | None = None
    settings: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class DatasetFile:
    name: str
    file: str
    """The prepared arrays, relative to the results folder."""
    hash: str
    stream: str
    """What its random streams are named after."""


@dataclass(frozen=True)
class Job:
    experiment: str
    methods: list[Method]
    datasets: list[DatasetFile]
    seed: int
    first_split: int = 0
    end_split: int = 1
    budget: int = 0
    """0 where no method of the job has a budget."""
    repeats: int = 1

    @property
    def splits(self) -> range:
        return range(self.first_split, self.end_split)

    def to_json(self) -> str:
        # JSON would turn a tuple into a list, and the keys of class_weight={0: 2} into text.
        methods = [asdict(method) | {"settings": repr(method.settings)} for method in self.methods]
        return json.dumps(asdict(self) | {"methods": methods}, indent=1)

    @classmethod
    def from_json(cls, text: str) -> Self:
        fields = json.loads(text)
        fields["methods"] = [
            Method(**method | {"settings": ast.literal_eval(method["settings"])})
            for method in fields["methods"]
        ]
        fields["datasets"] = [DatasetFile(**dataset) for dataset in fields["datasets"]]
        return cls(**fields)
