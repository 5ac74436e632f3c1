"""What a results section must say of an added optimizer that ignores the seed it is given."""

from collections.abc import Iterator

import pandas as pd

from luciola.analysis.design import ALL
from luciola.analysis.numbers import Numbers
from luciola.report.wording import label

SEEDS = "use_of_seed"
_FINDINGS = ["seed_repeats", "seed_matters"]


def compute(numbers: Numbers, runs: pd.DataFrame) -> None:
    """Add what the bias test's jobs found out about each added optimizer's use of its seed."""
    if _FINDINGS[0] in runs:
        for method, checked in runs.dropna(subset=_FINDINGS).groupby("method", sort=False):
            numbers.add(SEEDS, ALL, method, checked[_FINDINGS].astype(bool).all().astype(float))


def findings(numbers: Numbers) -> Iterator[str]:
    """Yield a sentence for each method whose runs do not follow from their seeds."""
    for method in numbers.methods(SEEDS):
        if numbers.get(SEEDS, ALL, method, "seed_repeats") == 0:
            yield (
                f"{label(method)} draws random numbers that no seed controls, so its runs do not "
                "repeat."
            )
        elif numbers.get(SEEDS, ALL, method, "seed_matters") == 0:
            yield (
                f"{label(method)} searches alike whatever the seed, so its runs on one problem are "
                "one run counted many times."
            )


def cautions(numbers: Numbers) -> Iterator[str]:
    for finding in findings(numbers):
        yield f"{finding} If it sets a seed of its own, take that out."
