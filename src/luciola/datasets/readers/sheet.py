"""A file's table as named columns, with what its format says of them."""

import unicodedata
from dataclasses import dataclass, field

import pandas as pd

from luciola.datasets.readers.cells import as_text

Columns = dict[str, pd.Series]
"""Columns by label. Not a DataFrame, so that replacing a column frees the old one at once."""


@dataclass
class Sheet:
    """A file's table before its columns are interpreted."""

    names: list[str]
    columns: list[pd.Series]
    """Indexed by line. They hold text, the type that the format declares, or a workbook's cells."""
    notes: list[str] = field(default_factory=list)
    delimiter: str | None = None
    no_header: bool = False
    """True if the file does not name its columns, so that `names` are their numbers."""
    target: str | None = None
    """The class column, where the source names one."""
    ignored: dict[str, str] = field(default_factory=dict)
    """The columns that the source says are no features, and why."""
    words: set[str] = field(default_factory=set)
    """The columns that it declares to be text."""
    empty_lines: list[int] = field(default_factory=list)
    is_sparse: bool = False
    """True if a column that the file never mentions holds zeros."""
    hides_percentages: bool = False
    """True for a workbook whose formats we cannot see, so that its 0.4 may be shown as 40%."""

    @property
    def labels(self) -> list[str]:
        """The names as flags and messages give them: trimmed, distinct, and never empty."""
        labels: dict[str, None] = {}
        for position, written in enumerate(self.names, start=1):
            label = unicodedata.normalize("NFC", " ".join(written.split())) or f"unnamed {position}"
            while label in labels:
                label = f"{label} ({position})"
            labels[label] = None
        return list(labels)

    def as_written(self) -> pd.DataFrame:
        """Return the cells under their headings, by line, with the empty rows in their places."""
        columns = [
            as_text(column)
            if column.dtype == object or isinstance(column.dtype, pd.ArrowDtype)
            else column
            for column in self.columns
        ]
        cells = pd.concat(columns, axis=1).set_axis(self.names, axis=1)
        return cells.reindex(cells.index.union(self.empty_lines))
