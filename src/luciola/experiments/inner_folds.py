"""Keeps each group of rows on one side of any validation within a classifier."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from luciola._util.arrays import Ints
from luciola.datasets.group_splits import NEVER_TESTED, GroupedRows
from luciola.errors import LuciolaError


def group_arguments(model: Any, labels: Ints, groups: Ints | None, seed: int) -> dict[str, Ints]:
    """Return the arguments that hand the training rows' groups to the model's `fit`.

    A grid search with plain folds takes none, so its `cv` is set to as many folds of whole groups.
    """
    if groups is None or not hasattr(model, "get_params"):
        return {}
    labels, groups = (np.unique(array, return_inverse=True)[1] for array in (labels, groups))
    return dict(_pass_groups(model, labels, groups, seed))


def _pass_groups(model: Any, labels: Ints, groups: Ints, seed: int) -> Iterator[tuple[str, Ints]]:
    from sklearn.model_selection import KFold, StratifiedKFold, check_cv
    from sklearn.pipeline import Pipeline
    from sklearn.utils.metadata_routing import get_routing_for_object
    from sklearn.utils.validation import has_fit_parameter

    if type(model) is Pipeline:  # a subclass may resample the rows
        name, last = model.steps[-1]
        for key, value in _pass_groups(last, labels, groups, seed):
            yield f"{name}__{key}", value
    elif has_fit_parameter(model, "groups"):
        yield "groups", groups
    elif hasattr(model, "param_grid") or hasattr(model, "param_distributions"):
        splitter = check_cv(getattr(model, "cv", []))
        if type(splitter) in (KFold, StratifiedKFold):
            model.cv = _folds_of_groups(labels, groups, splitter.n_splits, seed)
        elif get_routing_for_object(splitter).consumes("split", ["groups"]):
            yield "groups", groups


def _folds_of_groups(labels: Ints, groups: Ints, count: int, seed: int) -> list[tuple[Ints, Ints]]:
    """Return each fold's training rows and test rows, as a search's `cv` takes them."""
    folds = GroupedRows(labels, groups).folds(count, np.random.default_rng(seed))
    tested = [folds == fold for fold in np.unique(folds) if fold != NEVER_TESTED]
    if not tested:
        raise LuciolaError(
            "its training rows are too few groups to validate its search on; add subjects, or pass "
            "--no-groups."
        )
    return [(np.flatnonzero(~rows), np.flatnonzero(rows)) for rows in tested]
