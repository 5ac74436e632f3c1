"""What is measured of a run. Each measure is worked out from stored predictions."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import pandas as pd

from luciola.protocol.predictions import Predictions


@dataclass(frozen=True)
class Measure:
    name: str
    """Its column among the runs, and in runs.csv."""
    about: str
    of: Callable[[Predictions], object] | None = None
    """None for a column that the runs already have."""
    higher_is_better: bool = False


def _errors(predictions: Predictions) -> int:
    truth, predicted = predictions.on_test_rows()
    return int((truth != predicted).sum())


def _cep(predictions: Predictions) -> float:
    return 100 * _errors(predictions) / int(predictions.tested.sum())  # Eq. 8


ERRORS = Measure("errors", "The number of test rows misclassified.", _errors)
CEP = Measure("cep", "Eq. 8: the share of test rows misclassified.", _cep)


def with_measures(runs: pd.DataFrame, measures: Iterable[Measure]) -> pd.DataFrame:
    """Add a column for each measure, with a value for each run that has predictions."""
    if "predictions" not in runs:
        return runs
    formulas = {measure.name: measure.of for measure in measures if measure.of}
    packed = runs["predictions"].dropna()
    values = [[of(p) for of in formulas.values()] for p in map(Predictions.unpack, packed)]
    return runs.join(pd.DataFrame(values, index=packed.index, columns=list(formulas)))
