"""Some studies' stored runs, beside the record in data/ that they are checked against."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from luciola._util.paths import data_file
from luciola.analysis.design import Design
from luciola.workflow import rounding
from luciola.workflow.plan import Plan, SplitEnds
from luciola.workflow.platforms import this_platform
from luciola.workflow.recorded_runs import Record, library_methods, library_runs
from luciola.workflow.runs import read_runs


@dataclass
class RunsToCheck:
    """The runs that one record stands for.

    On another platform they are judged in two steps. Each run of a library's method is held to the
    allowance in `rounding`. Then the recorded runs take their place, so that every mean, rank and
    test must again come out exactly as reported.
    """

    plan: Plan
    record_name: str
    """The record's path in data/."""
    study_jobs: dict[str, SplitEnds]
    design: Design

    @cached_property
    def _record(self) -> Record:
        return Record.read(data_file(self.record_name))

    @cached_property
    def is_other_platform(self) -> bool:
        return self._record.platform != this_platform()

    def of_libraries(self) -> pd.DataFrame:
        """Return the runs of the libraries' methods, each once."""
        ends: SplitEnds = {}
        for jobs in self.study_jobs.values():
            ends |= {
                job: max(end, ends.get(job, 0)) for job, end in self._with_library(jobs).items()
            }
        runs = read_runs(self.plan, ends, self.design)
        return library_runs(runs, [self.plan.jobs[job] for job in ends])

    def compare(self) -> tuple[list[str], list[str]]:
        """Return the runs' real differences from the record, and notes if the platform differs."""
        comparison = rounding.compare(
            self.of_libraries(), self._record, exactly=not self.is_other_platform
        )
        if not self.is_other_platform:
            return comparison.changed, []
        platforms = [
            f"data/{self.record_name} is from {self._record.platform}.",
            f"This is {this_platform()}, where the libraries may round differently.",
        ]
        return comparison.changed, platforms + [f"rounding: {line}" for line in comparison.rounded]

    def rounded_studies(self) -> list[str]:
        """Return the studies whose numbers this platform may round differently."""
        if not self.is_other_platform:
            return []
        return [study for study, jobs in self.study_jobs.items() if self._with_library(jobs)]

    def to_judge(self, study: str) -> pd.DataFrame:
        """Return the study's runs from which the reported numbers must follow exactly."""
        runs = read_runs(self.plan, self.study_jobs[study], self.design)
        return self._record.restore(runs) if self.is_other_platform else runs

    def _with_library(self, jobs: SplitEnds) -> SplitEnds:
        return {job: end for job, end in jobs.items() if library_methods(self.plan.jobs[job])}
