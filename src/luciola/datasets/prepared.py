"""A data set as the experiments take it: plain arrays, with the rows in a canonical order."""

import hashlib
import io
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from luciola._util.arrays import Flags, Floats, Ints
from luciola._util.files import write

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class PreparedData:
    """A data set as arrays, its rows sorted by value so that a source's order changes no split."""

    values: Floats
    """Numbers, and the codes of nominal levels."""
    nominal: Flags
    labels: Ints
    classes: NDArray[np.str_]
    file_positions: Ints
    groups: Ints | None = None
    """A number that is shared by rows that must stay on one side of a split, if there are any."""
    tests_every_class: bool = False
    """Whether a split must test even a tiny class. The benchmark sets' protocol does not."""

    @classmethod
    def from_frame(
        cls, data: "pd.DataFrame", target: "pd.Series", groups: Ints | None = None
    ) -> Self:
        """Encode a table and its labels, and sort the rows. Rows with no label are of class ""."""
        from luciola.datasets.levels import encode, find_levels, in_order

        levels = find_levels(data)
        if target.hasnans:
            target = target.astype(object).fillna("")
        classes = in_order(target)
        values = encode(data, levels)
        values += 0.0  # makes -0.0 and 0.0 one value
        values[np.isnan(values)] = np.nan  # and all NaNs one
        labels = encode(target.to_frame(), [classes])[:, 0].astype(np.intp)
        last_keys = [labels] if groups is None else [groups, labels]
        order = np.lexsort((*last_keys, *values.T[::-1]))
        for column in values.T:  # a column at a time, to spare a copy of the table
            column[:] = column[order]
        nominal = np.array([column is not None for column in levels])
        groups = None if groups is None else groups[order]
        return cls(values, nominal, labels[order], np.array(classes), order, groups)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            stored: dict[str, Any] = {k: v if v.ndim else v.item() for k, v in arrays.items()}
        return cls(**stored)

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {field.name: getattr(self, field.name) for field in fields(self)}
        buffer = io.BytesIO()
        np.savez(buffer, **{name: array for name, array in arrays.items() if array is not None})
        write(path, buffer.getvalue())

    def fingerprint(self) -> str:
        """A SHA-256 of the numbers alone, the same however a file spells or orders them."""
        digest = hashlib.sha256()
        for array in (self.values, self.nominal, self.labels):
            digest.update(np.ascontiguousarray(array, "<f8").data)
        return digest.hexdigest()
