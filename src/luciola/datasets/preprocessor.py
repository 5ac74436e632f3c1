"""The protocol's preprocessing as a scikit-learn transformer of DataFrames."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from luciola.arrays import Floats
from luciola.datasets.levels import encode, find_levels
from luciola.datasets.scaling import MISSING_LEVEL, Scaling
from luciola.errors import LuciolaError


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
