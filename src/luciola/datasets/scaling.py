"""The protocol's preprocessing, on plain arrays.

scikit-learn's imputer, scaler and encoder give the same result, but take far longer than the exact
solver that follows them, and the main job preprocesses thousands of splits.
"""

import numpy as np

from luciola.arrays import Flags, Floats

MISSING_LEVEL = -1


class Scaling:
    """Fitted on training rows. `values` holds numbers (NaN if missing) and nominal levels' codes.

    A numeric column is filled with its mean and, with `scale`, mapped to [0, 1]. A nominal column
    becomes one 0/1 input for each level seen. Numeric inputs come first.
    """

    def __init__(self, values: Floats, nominal: Flags, *, scale: bool = True) -> None:
        self.nominal = nominal
        numbers = values[:, ~nominal]
        known = ~np.isnan(numbers)
        means = np.where(known, numbers, 0.0).sum(axis=0) / np.maximum(1, known.sum(axis=0))
        low = np.nan_to_num(np.fmin.reduce(numbers, axis=0))
        high = np.nan_to_num(np.fmax.reduce(numbers, axis=0))
        self._means = np.clip(means, low, high)  # rounding must not make a constant column vary
        self._low = low if scale else 0.0
        self._span = np.where(high > low, high - low, 1.0) if scale else 1.0
        self.levels = {int(c): np.unique(values[:, c]) for c in np.flatnonzero(nominal)}

    def __call__(self, values: Floats) -> Floats:
        numbers = values[:, ~self.nominal]
        scaled = (np.where(np.isnan(numbers), self._means, numbers) - self._low) / self._span
        indicators = [values[:, column, None] == seen for column, seen in self.levels.items()]
        return np.ascontiguousarray(np.hstack([scaled, *indicators]))
