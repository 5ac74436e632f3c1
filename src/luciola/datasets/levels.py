"""From a DataFrame to numbers: each level of a nominal column becomes its index."""

import numpy as np
import pandas as pd

from luciola.arrays import Floats
from luciola.datasets.scaling import MISSING_LEVEL
from luciola.errors import LuciolaError

Levels = list[list[str] | None]
"""For each column, its levels in order if it is nominal, else None."""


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
