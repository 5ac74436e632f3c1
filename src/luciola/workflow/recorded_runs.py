"""The runs of the libraries' methods behind the reported numbers, as data/recorded/ keeps them.

A run is kept as its mistakes: how many rows of each class it gave each other class. Every measure
follows from those, and they say nothing of a set's values.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self
from zlib import crc32

import numpy as np
import pandas as pd

from luciola.errors import LuciolaError
from luciola.experiments.job import Job
from luciola.experiments.predictions import NOT_PREDICTED, Predictions
from luciola.experiments.tasks.hybrid_parts import ReweighVote
from luciola.methods import Method

Confusions = Counter[tuple[int, int]]
"""How many rows of a true class were given some other class, by those two classes."""
SeriesKey = tuple[str, str, str]
"""An experiment, a method and a set."""


class Outcome(NamedTuple):
    """What is kept of one run."""

    test: Confusions
    training: Confusions
    """Empty for a run that does not predict its training rows."""
    value: float | None
    """An optimizer's gap to the optimum, or a vote's loss."""

    @classmethod
    def of(cls, run: Any) -> Self:
        """Return the outcome of a row of the runs."""
        answers = Predictions.unpack(run.predictions)
        wrong = (answers.predicted != answers.truth) & (answers.predicted != NOT_PREDICTED)
        test, training = (
            Counter(
                zip(answers.truth[rows].tolist(), answers.predicted[rows].tolist(), strict=True)
            )
            for rows in (wrong & answers.tested, wrong & ~answers.tested)
        )
        value = getattr(run, "gap" if has_gap(run) else "objective", None)
        return cls(test, training, None if pd.isna(value) else value)

    def to_text(self) -> str:
        """Write it as TEST|TRAINING|VALUE, where "0>1:3" is three rows of class 0 given class 1."""
        parts = [
            " ".join(f"{true}>{given}:{rows}" for (true, given), rows in sorted(part.items()))
            for part in (self.test, self.training)
        ]
        parts.append("" if self.value is None else f"{self.value:.12g}")
        return "|".join(parts).rstrip("|")

    @classmethod
    def from_text(cls, text: str) -> Self:
        *parts, value = f"{text}||".split("|")[:3]
        test, training = (
            Counter(
                {(int(a), int(b)): int(n) for a, b, n in re.findall(r"(\d+)>(\d+):(\d+)", part)}
            )
            for part in parts
        )
        return cls(test, training, float(value) if value else None)


class Series(NamedTuple):
    """The runs of one method on one set, in one experiment."""

    draws: int
    """A checksum of their seeds, test rows and true classes, which no rounding can change."""
    outcomes: dict[int, Outcome]
    """By split."""


@dataclass(frozen=True)
class Record:
    """Some runs of the libraries' methods, and the platform that gave them."""

    platform: str
    series: dict[SeriesKey, Series]

    @classmethod
    def of(cls, runs: pd.DataFrame, platform: str) -> Self:
        """Make the record of these runs, which `library_runs` has chosen."""
        return cls(platform, {key: _series_of(rows) for key, rows in by_series(runs).items()})

    def to_json(self) -> str:
        """Return the file's text, with a line for each series."""
        lines = []
        for key, series in sorted(self.series.items()):
            outcomes = ";".join(outcome.to_text() for outcome in series.outcomes.values())
            lines.append(json.dumps([*key, series.draws, outcomes]))
        body = ",\n".join(lines)
        return f'{{"platform": {json.dumps(self.platform)}, "series": [\n{body}\n]}}\n'

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read a file that `to_json` wrote, of series that start at split 0."""
        try:
            content = json.loads(path.read_bytes())
            series = {
                (experiment, method, dataset): Series(
                    draws, dict(enumerate(map(Outcome.from_text, outcomes.split(";"))))
                )
                for experiment, method, dataset, draws, outcomes in content["series"]
            }
            return cls(content["platform"], series)
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            raise LuciolaError(
                f"{path} is missing or damaged. Restore the file, or run `snakemake accept`."
            ) from None

    def restore(self, runs: pd.DataFrame) -> pd.DataFrame:
        """Return the runs, with the recorded mistakes and losses in place of their own."""
        restored = runs.copy()
        for key, rows in by_series(runs).items():
            outcomes = self.series[key].outcomes if key in self.series else {}
            for run in rows.itertuples():
                if (outcome := outcomes.get(run.split)) is None:
                    continue
                answers = _with_mistakes(Predictions.unpack(run.predictions), outcome)
                restored.at[run.Index, "predictions"] = answers.pack()
                if outcome.value is not None:
                    restored.at[run.Index, "gap" if has_gap(run) else "objective"] = outcome.value
        return restored


def library_runs(runs: pd.DataFrame, jobs: Iterable[Job]) -> pd.DataFrame:
    """Return those of these jobs' runs that another platform may round differently."""
    if runs.empty:
        return runs
    pairs = [(job.task.name, method) for job in jobs for method in library_methods(job)]
    return runs[pd.MultiIndex.from_frame(runs[["experiment", "method"]]).isin(pairs)]


def library_methods(job: Job) -> list[str]:
    """Name the job's methods that are a library's compiled classifier or optimizer, or use one.

    DE and k-means are not among them: DE is plain array arithmetic, and a jitter settles the ties
    of k-means.
    """

    def is_library(method: Method) -> bool:
        if isinstance(job.task, ReweighVote) or method.library:
            return True
        if method.source:
            return method.source.startswith(("sklearn.", "luciola.ensembles."))
        return job.task.needs_labels  # Weka's classifiers, and the yardsticks of the vote

    return [method.name for method in job.methods if is_library(method)]


def has_gap(run: Any) -> bool:
    """Whether a row of the runs is an optimizer's, with a gap to the exact optimum."""
    return not pd.isna(getattr(run, "gap", None))


def by_series(runs: pd.DataFrame) -> dict[SeriesKey, pd.DataFrame]:
    """Divide the runs by experiment, method and set, each part in the order of its splits."""
    if runs.empty:
        return {}
    return dict(iter(runs.sort_values("split").groupby(["experiment", "method", "dataset"])))


def _series_of(runs: pd.DataFrame) -> Series:
    draws = 0
    for run in runs.itertuples():
        answers = Predictions.unpack(run.predictions)
        rows = np.array([answers.tested, answers.truth], dtype=np.uint8)
        draws = crc32(str(int(run.seed)).encode() + rows.tobytes(), draws)
    return Series(draws, {run.split: Outcome.of(run) for run in runs.itertuples()})


def _with_mistakes(answers: Predictions, outcome: Outcome) -> Predictions:
    """Return answers with the outcome's mistakes. Which of a class's rows get them is arbitrary."""
    predicted = np.where(answers.predicted == NOT_PREDICTED, NOT_PREDICTED, answers.truth)
    for part, mistakes in ((answers.tested, outcome.test), (~answers.tested, outcome.training)):
        for (true, given), count in mistakes.items():
            still_right = np.flatnonzero(part & (answers.truth == true) & (predicted == true))
            predicted[still_right[:count]] = given
    return replace(answers, predicted=predicted)
