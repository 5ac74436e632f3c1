"""A table, whatever it is then written as."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import NamedTuple

import pandas as pd

from luciola._util.safe_csv import to_csv
from luciola.report.wording import label

Cite = Callable[[str], str | None]
"""What a report calls the table of a name, such as "Table 3". None if it does not show it."""
Values = Mapping[str, float | str | None]
"""Cells of a CSV, by their columns' names."""


class Link(NamedTuple):
    """A place in a report: a table, or one of its rows."""

    table: str
    row: int | None = None
    """Its position among the table's rows, from 0."""

    @property
    def anchor(self) -> str:
        """The name by which the page and the PDF know the place."""
        return f"table-{self.table}" if self.row is None else f"row-{self.table}-{self.row}"


Piece = tuple[str, Link | None]
"""Some text, and where it leads."""


@dataclass(frozen=True)
class Cell:
    """One cell of a table."""

    text: str = "\N{EN DASH}"
    """What is printed. By default, a dash."""
    small: str = ""
    """Set in smaller type after the text, such as a standard deviation."""
    bold: bool = False
    """Whether the text is bold."""
    values: Values = field(default_factory=dict)
    """What the CSV holds for this cell, by column name. It must have all that is printed."""
    _: KW_ONLY
    links: Mapping[str, Link] = field(default_factory=dict)
    """In a table of sentences: phrases of `small` that a report turns into links."""
    see: str = ""
    """In a table of sentences: a table that a report refers to, after `text`."""

    def text_lines(self, cite: Cite | None) -> Iterator[list[Piece]]:
        """Yield each line of `text`, and in a report, which has `cite`, the reference to `see`."""
        for line in self.text.splitlines():
            yield [(line, None)]
        if cite and self.see and (name := cite(self.see)):
            yield [(f"See {name}.", Link(self.see))]

    def small_lines(self, cite: Cite | None) -> Iterator[list[Piece]]:
        """Yield each line of `small`. In a report, which has `cite`, it is cut at its links."""
        longest_first = sorted(self.links, key=len, reverse=True)
        phrases = f"({'|'.join(map(re.escape, longest_first))})"
        for line in self.small.splitlines():
            texts = re.split(phrases, line) if cite and self.links else [line]
            yield [(text, self.links.get(text) if cite else None) for text in texts if text]


@dataclass(frozen=True)
class Row:
    """One row of a table."""

    stubs: list[str]
    """The texts that name it, one for each of the table's `stubs`."""
    cells: list[Cell]
    """One for each of the table's `columns`."""
    is_summary: bool = False
    """Whether it sums up the rows above, from which a rule then parts it."""
    note: str = ""
    """In a table of sentences: set in smaller type under the first stub."""
    continues: bool = False
    """Whether it is in one group with the row above, whose first stub it does not print again."""
    values: Values = field(default_factory=dict)
    """What the CSV holds for the row as a whole, after its cells' values."""


@dataclass(frozen=True)
class Table:
    """A table's content, which can be written as LaTeX, HTML, CSV or plain text."""

    name: str
    """Its files' name in tables/."""
    title: str
    """Its caption."""
    stubs: list[str]
    """The headings of the leading columns, which name the rows."""
    columns: list[str]
    """The headings of the other columns."""
    rows: list[Row]
    """Its rows. A table that has none is left out of the report."""
    note: str = ""
    """Printed under it."""
    prose_widths: list[float] | None = None
    """For a table of sentences: each column's share of the width, stubs included."""
    _: KW_ONLY
    is_stacked: bool = False
    """Whether each cell's `small` stands under its text, and not beside it, to save width."""
    see_also: Mapping[str, str] = field(default_factory=dict)
    """Tables that a report links to from its caption, each by what a reader finds there."""

    def to_csv(self) -> str:
        """Write its stubs and its `values`, not its printed text, as CSV."""
        return to_csv(pd.DataFrame([self._record(row) for row in self.rows], dtype=object))

    def _record(self, row: Row) -> dict[str, object]:
        record: dict[str, object] = {}
        record.update(zip(map(str.lower, self.stubs), row.stubs, strict=True))
        for cell in row.cells:
            record.update(cell.values)
        record.update(row.values)
        for heading, cell in zip(self.columns, row.cells, strict=True):
            if heading == label("mean") and "mean" not in cell.values:
                # Its method's name gives such columns as "mean mean". Programs read those, so
                # they stay, and each has a copy under a name that a person can read.
                record.update({f"class-{name}": value for name, value in cell.values.items()})
        return {name: _plain(value) for name, value in record.items()}


def _plain(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value
