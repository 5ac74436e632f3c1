"""The protocol's preprocessing as a scikit-learn transformer of DataFrames."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from luciola.arrays import Floats
from luciola.datasets.scaling import MISSING_LEVEL, Scaling
from luciola.errors import LuciolaError

Levels = list[list[str] | None]
"""For each column, its levels in order if it is nominal, else None."""


class Preprocessor(TransformerMixin, BaseEstimator):
    """Fills and scales numeric columns, and gives each level of a nominal one a 0/1 input."""

    def fit(self, X: Any, y: object = None) -> Self:
        validate_data(self, X, skip_check_array=True)
        frame = pd.DataFrame(X)
        if frame.empty:
            raise LuciolaError("There is nothing to fit: the table has no rows or no columns.")
        self.levels_ = find_levels(frame)
        nominal = np.array([levels is not None for levels in self.levels_])
        self.scaling_ = Scaling(encode(frame, self.levels_), nominal)
        return self

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        validate_data(self, X, reset=False, skip_check_array=True)
        return self.scaling_(encode(pd.DataFrame(X), self.levels_))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        if input_features is None:
            unnamed = [f"x{column}" for column in range(len(self.levels_))]
            input_features = getattr(self, "feature_names_in_", unnamed)
        columns = list(zip(input_features, self.levels_, strict=True))
        names = [name for name, levels in columns if levels is None]
        for column, codes in self.scaling_.levels.items():
            name, levels = columns[column]
            labels = {MISSING_LEVEL: "missing"} | dict(enumerate(levels or []))
            names += [f"{name}={labels[int(code)]}" for code in codes]
        return np.array(names, dtype=object)


def make_preprocessor() -> Preprocessor:
    """Return the transformer that every method's inputs pass through.

    Fit it on training rows alone. A numeric column's missing cells take the training mean, and it
    is scaled to [0, 1]; test values are not clipped. Any other column is nominal: "missing" is a
    level, and a level not seen in training gives all zeros.
    """
    return Preprocessor()


def find_levels(frame: pd.DataFrame) -> Levels:
    return [
        None if pd.api.types.is_numeric_dtype(column) else in_order(column)
        for _, column in frame.infer_objects().items()
    ]


def in_order(column: pd.Series) -> list[str]:
    """The distinct values as text, sorted so that letter case does not decide their order."""
    return sorted(_as_text(column).dropna().unique(), key=lambda text: (text.casefold(), text))


def encode(frame: pd.DataFrame, all_levels: Levels) -> Floats:
    """Numbers as they are, and each level as its index. An unknown level matches no index."""
    values = np.empty(frame.shape)
    for place, ((name, column), levels) in enumerate(zip(frame.items(), all_levels, strict=True)):
        if levels is None:
            values[:, place] = column.to_numpy(dtype=float, na_value=np.nan)
            if np.isinf(values[:, place]).any():
                raise LuciolaError(f"Column {name!r} holds an infinity; replace it, or blank it.")
        else:
            codes = pd.Index(levels).get_indexer(_as_text(column))
            known = np.where(codes < 0, len(levels), codes)
            values[:, place] = np.where(column.isna(), MISSING_LEVEL, known)
    return values


def _as_text(column: pd.Series) -> pd.Series:
    return column.astype(object).astype("str")
