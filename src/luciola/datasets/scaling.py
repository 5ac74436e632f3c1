"""The protocol's preprocessing, on plain arrays.

scikit-learn's imputer, scaler and encoder give the same result, but take far longer than the exact
solver that follows them, and the main job preprocesses thousands of splits.
"""

from dataclasses import dataclass

import numpy as np

from luciola.arrays import Flags, Floats

MISSING_LEVEL = -1
SCALINGS = ("min-max", "standard", "maximum", "none")
CODINGS = ("one-hot", "ordinal")


@dataclass(frozen=True)
class Preprocessing:
    scaling: str = "min-max"
    """To [0, 1]; to mean 0 and deviation 1; divided by the largest size; or left alone."""
    coding: str = "one-hot"
    """A nominal column as a 0/1 input for each level seen, or as one number: its level's index."""


USUAL = Preprocessing()


class Scaling:
    """Fitted on training rows. `values` holds numbers (NaN if missing) and nominal levels' codes.

    A numeric column is filled with its mean, and scaled. Numeric inputs come first.
    """

    def __init__(self, values: Floats, nominal: Flags, how: Preprocessing = USUAL) -> None:
        self._ordinal = nominal & (how.coding == "ordinal")
        self.nominal = nominal & ~self._ordinal
        numbers = self._numbers(values)
        known = ~np.isnan(numbers)
        means = np.where(known, numbers, 0.0).sum(axis=0) / np.maximum(1, known.sum(axis=0))
        low = np.nan_to_num(np.fmin.reduce(numbers, axis=0))
        high = np.nan_to_num(np.fmax.reduce(numbers, axis=0))
        self._means = np.clip(means, low, high)  # rounding must not make a constant column vary
        origin, unit = np.zeros_like(low), np.ones_like(low)
        if how.scaling == "min-max":
            origin, unit = low, high - low
        elif how.scaling == "standard":
            deviations = np.where(known, numbers - self._means, 0.0)
            origin, unit = self._means, np.sqrt((deviations**2).mean(axis=0))
        elif how.scaling == "maximum":
            unit = np.maximum(-low, high)
        self._origin, self._unit = origin, np.where(unit > 0, unit, 1.0)
        self.levels = {int(c): np.unique(values[:, c]) for c in np.flatnonzero(self.nominal)}

    def __call__(self, values: Floats) -> Floats:
        numbers = self._numbers(values)
        scaled = (np.where(np.isnan(numbers), self._means, numbers) - self._origin) / self._unit
        indicators = [values[:, column, None] == seen for column, seen in self.levels.items()]
        return np.ascontiguousarray(np.hstack([scaled, *indicators]))

    def _numbers(self, values: Floats) -> Floats:
        numbers = values[:, ~self.nominal]
        if (ordinal := self._ordinal[~self.nominal]).any():
            numbers[ordinal & (numbers == MISSING_LEVEL)] = np.nan
        return numbers
