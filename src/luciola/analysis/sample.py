"""The fixed sample of an extended study's runs, by which it is checked in a part of its time."""

import pandas as pd

from luciola.analysis.measures import ERRORS, with_measures
from luciola.analysis.numbers import Numbers


def sample_table(study: str) -> str:
    return f"sample:{study}"


def add_sample(numbers: Numbers, study: str, runs: pd.DataFrame) -> None:
    """The errors of every run on the first split."""
    if len(runs):
        first = runs[runs["split"] == 0].drop(columns=ERRORS.name, errors="ignore")
        for run in with_measures(first, [ERRORS]).itertuples():
            numbers.add(sample_table(study), run.dataset, run.method, {run.experiment: run.errors})
