"""What the extended job has worked out for the built-in sets, so that an audit need not."""

from functools import cache

import numpy as np

from luciola._util.arrays import Floats
from luciola._util.paths import data_file
from luciola.analysis.design import ALL
from luciola.analysis.numbers import Numbers

SUMS = "reference"
"""The study of best known sums and floors. A number's method is a scaling."""
ERRORS = "usual_models"
"""The study of the usual models' errors. A number counts the splits with so many wrong rows."""
USUAL_MODELS = ("exact", "logistic-regression", "svc", "random-forest")
"""What an error rate is set against, unless the user names a model. The quickest come first."""
SPLITS_WITH = "splits with errors: "
TRAIN_SHARES = {0.75: ERRORS, 0.9: f"{ERRORS}_90"}
"""The shares that are stored, each with its table. 0.9 stands in for 10-fold cross-validation."""


def stored_bounds(
    dataset: str, clusters: int, objective: str, scaling: str
) -> tuple[float, float] | None:
    """Return a built-in set's floor and best known value, if the reference table has them."""
    numbers = _numbers(SUMS)
    if numbers.get(SUMS, dataset, ALL, "clusters") != clusters:
        return None
    floor = numbers[SUMS, dataset, scaling, f"{objective} floor"]
    return floor, numbers[SUMS, dataset, scaling, f"{objective} best"]


def stored_ceps(dataset: str, model: str, train_share: float) -> tuple[Floats, int] | None:
    """Return a model's CEPs on random splits and a split's test rows, if they are stored."""
    if train_share not in TRAIN_SHARES:
        return None
    return ceps_in(_numbers(ERRORS), TRAIN_SHARES[train_share], dataset, model)


def ceps_in(numbers: Numbers, table: str, dataset: str, model: str) -> tuple[Floats, int] | None:
    """Return the CEPs in rising order, and a split's test rows, from one of the study's tables."""
    errors = []
    for key, splits in numbers.items():
        if key[0] == table and key[1:3] == (dataset, model) and key[3].startswith(SPLITS_WITH):
            errors += [int(key[3].removeprefix(SPLITS_WITH))] * int(splits)
    if not errors:
        return None
    test_rows = int(numbers[table, dataset, ALL, "test_rows"])
    return 100 * np.sort(errors) / test_rows, test_rows


@cache
def _numbers(study: str) -> Numbers:
    return Numbers.read(data_file(f"extended/{study}.csv"))
