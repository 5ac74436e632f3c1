"""The plan: what a study consists of, and which jobs give its results."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from luciola.analysis.design import DatasetInfo, Design, MethodInfo
from luciola.errors import LuciolaError
from luciola.storage import write

FORMAT = 1


@dataclass(frozen=True)
class PlannedJob:
    description: str
    """The job's JSON file, relative to the results folder."""
    methods: list[str]
    end_split: int
    """A job that a larger study left behind holds more splits than this one uses."""

    def file(self, results: Path, suffix: str) -> Path:
        return (results / self.description).with_suffix(suffix)


@dataclass(frozen=True)
class Plan:
    design: Design
    jobs: list[PlannedJob]
    watched: dict[str, list[int]]
    """The stamps of files that the plan rests on and that Snakemake does not know of."""
    attempt: int = 0
    format: int = FORMAT

    def pending(self, results: Path) -> list[PlannedJob]:
        return [job for job in self.jobs if not job.file(results, ".jsonl").exists()]

    def failures(self, results: Path) -> dict[str, str]:
        """Why each failed method failed."""
        return {
            method: f"{record.read_text(encoding='utf-8').splitlines()[0]} (details: {record})"
            for job in self.jobs
            if (record := job.file(results, ".failed")).exists()
            for method in job.methods
        }

    def require_success(self, results: Path) -> None:
        if failures := self.failures(results):
            lines = [f"{name} failed and is left out: {why}" for name, why in failures.items()]
            raise LuciolaError("\n".join(lines))

    def is_current(self, results: Path) -> bool:
        unchanged = all(stamp(Path(file)) == old for file, old in self.watched.items())
        described = all(job.file(results, ".json").exists() for job in self.jobs)
        return unchanged and described and not self.design.missing and not self.failures(results)

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1)

    def save(self, path: Path) -> None:
        write(path, self.to_json())

    @classmethod
    def load(cls, path: Path) -> Self:
        fields = json.loads(path.read_text(encoding="utf-8"))
        design = fields["design"]
        design["datasets"] = [DatasetInfo(**info) for info in design["datasets"]]
        design["methods"] = [MethodInfo(**info) for info in design["methods"]]
        jobs = [PlannedJob(**job) for job in fields["jobs"]]
        return cls(**fields | {"design": Design(**design), "jobs": jobs})


def stamp(path: Path) -> list[int]:
    return [path.stat().st_size, path.stat().st_mtime_ns] if path.exists() else []
