"""What is measured of a run. Each measure is worked out from stored predictions."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from luciola._util.arrays import Floats
from luciola.experiments.predictions import NO_CLASS, Predictions


@dataclass(frozen=True)
class Measure:
    """A value that each run has, such as its error rate."""

    name: str
    """Its column among the runs, and in runs.csv."""
    description: str
    """A sentence that defines it, for a table's note."""
    formula: Callable[[Predictions], object] | None = None
    """Computes it from one run's predictions. None for a column that the runs already have."""
    higher_is_better: bool = False
    """Whether the best method is the one with the greatest value."""
    title: str = ""
    """What a heading calls it, if a study can be judged by it."""
    word: str = ""
    """What a sentence calls it, if a study can be judged by it."""
    of_counts: Callable[[Floats], float] | None = None
    """For a mean over the classes: computes it from a run's `_class_counts`."""

    def of_splits(self, splits: Sequence[Predictions]) -> list[object]:
        """Compute it for each of one method's splits of one set, given in their order.

        In a mean over the classes, a class that only some splits test counts in them all.
        """
        if self.of_counts:
            counts = np.array([_class_counts(run) for run in splits])
            return [self.of_counts(run) for run in _with_rare_classes_shared(counts)]
        return [self.formula(run) if self.formula else None for run in splits]


def _errors(predictions: Predictions) -> int:
    truth, predicted = predictions.on_test_rows()
    return int((truth != predicted).sum())


def cep_of(predictions: Predictions) -> float:
    """Return the percentage of a run's test rows that are misclassified."""
    return 100 * _errors(predictions) / int(predictions.tested.sum())  # Eq. 8


def _class_counts(predictions: Predictions) -> Floats:
    """Count, for each class, the test rows that have it, that are given it, and both."""
    truth, predicted = predictions.on_test_rows()
    rows = truth, predicted, truth[truth == predicted]
    return np.array([np.bincount(labels, minlength=NO_CLASS + 1) for labels in rows], dtype=float)


def _with_rare_classes_shared(counts: Floats) -> Floats:
    """Share out, among all the splits, the counts of each class that only some of them test.

    If 2 folds of 10 test a class, each lends a fifth of its rows to five folds. The totals stay,
    and so does the difference between those two, which the intervals and the tests must see.
    """
    splits = len(counts)
    is_tested = counts[:, 0] > 0
    for label in np.flatnonzero(is_tested.any(axis=0) & ~is_tested.all(axis=0)):
        true, predicted, right = counts[:, :, label].T
        false_alarms = np.mean(predicted - right)
        true, right = (
            np.repeat(count[is_tested[:, label]], splits).reshape(splits, -1).sum(axis=1) / splits
            for count in (true, right)
        )
        counts[:, :, label] = np.column_stack([true, right + false_alarms, right])
    return counts


def _mean_recall(counts: Floats) -> float:
    true, _, right = counts
    return float(100 * np.mean(right[true > 0] / true[true > 0]))


def _mean_f1(counts: Floats) -> float:
    true, predicted, right = counts
    present = true + predicted > 0
    return float(100 * np.mean(2 * right[present] / (true + predicted)[present]))


def _balanced_accuracy(predictions: Predictions) -> float:
    return _mean_recall(_class_counts(predictions))


def _macro_f1(predictions: Predictions) -> float:
    return _mean_f1(_class_counts(predictions))


ERRORS = Measure("errors", "The number of test rows misclassified.", _errors)
CEP = Measure(
    "cep",
    "Eq. 8: the share of test rows misclassified.",
    cep_of,
    title="Classification error, CEP",
    word="CEP",
)
BALANCED_ACCURACY = Measure(
    "balanced_accuracy",
    "The share of a class's test rows classified right, as a mean over the classes. Higher is "
    "better.",
    _balanced_accuracy,
    higher_is_better=True,
    title="Balanced accuracy",
    word="balanced accuracy",
    of_counts=_mean_recall,
)
MACRO_F1 = Measure(
    "macro_f1",
    "The harmonic mean of a class's precision and recall on the test rows, as a mean over the "
    "classes. Higher is better.",
    _macro_f1,
    higher_is_better=True,
    title="Macro-F1",
    word="macro-F1",
    of_counts=_mean_f1,
)
METRICS = {"cep": CEP, "balanced-accuracy": BALANCED_ACCURACY, "macro-f1": MACRO_F1}
"""The measures that the configuration key `metric` can name, by those names."""


def with_measures(runs: pd.DataFrame, measures: Iterable[Measure]) -> pd.DataFrame:
    """Add a column for each measure, with a value for each run that has predictions."""
    if "predictions" not in runs:
        return runs
    computed = {measure.name: measure for measure in measures if measure.formula}
    answered = runs.dropna(subset="predictions").sort_values("split", kind="stable")
    values: dict[object, tuple[object, ...]] = {}
    keys = [key for key in ("experiment", "dataset", "method", "repeat") if key in runs]
    for _, series in answered.groupby(keys, dropna=False):
        splits = list(map(Predictions.unpack, series["predictions"]))
        columns = [measure.of_splits(splits) for measure in computed.values()]
        values.update(zip(series.index, zip(*columns, strict=True), strict=False))
    return runs.join(pd.DataFrame(list(values.values()), index=list(values), columns=[*computed]))
