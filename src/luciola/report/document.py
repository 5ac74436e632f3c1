"""The report's outline, which the web page and the PDF share."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from luciola.report.plotting import RenderedFigure
from luciola.report.table import Link, Piece, Table


@dataclass(frozen=True)
class Section:
    """A heading, its paragraphs, and the tables and figures that follow them."""

    title: str
    paragraphs: list[str]
    exhibits: list[Table | RenderedFigure]
    links: Mapping[str, str] = field(default_factory=dict)
    """Files beside the web page that it links to after its paragraphs, each by the link's text."""


@dataclass(frozen=True)
class Document:
    """A whole report, ready to be rendered."""

    title: str
    warnings: list[str]
    """Shown above the first section."""
    sections: list[Section]
    """The main text."""
    appendix: list[Section]
    terms: Mapping[str, str]
    """The terms that are defined at the top, each with its meaning."""
    opening: str
    """The first paragraph."""
    links: Mapping[str, str] = field(default_factory=dict)
    """Files beside the web page that it links to, each by the link's text."""

    def cite(self, name: str) -> str | None:
        """Return what the table of this name is called, such as "Table 3".

        A table with no rows, as when its runs failed, is not shown, and gives None.
        """
        names = self._names_of(Table)
        return f"Table {names.index(name) + 1}" if name in names else None

    def cite_figure(self, name: str) -> str:
        """Return what the figure of this name is called, such as "Figure 2"."""
        return f"Figure {self._names_of(RenderedFigure).index(name) + 1}"

    def _names_of(self, kind: type) -> list[str]:
        exhibits = [e for section in self.sections + self.appendix for e in section.exhibits]
        return [exhibit.name for exhibit in exhibits if isinstance(exhibit, kind)]

    def pieces(self, paragraph: str) -> Iterator[Piece]:
        """Cut a paragraph at each tables/NAME, which becomes a link if that table is shown."""
        for index, text in enumerate(re.split(r"\b(tables/\w+)", paragraph)):
            name = text.removeprefix("tables/")
            if index % 2 and (cited := self.cite(name)):
                yield cited, Link(name)
            else:
                yield text, None

    def references(self, table: Table) -> Iterator[Piece]:
        """Yield a link for each of the table's `see_also` that is shown."""
        for content, name in table.see_also.items():
            if cited := self.cite(name):
                yield f"{content}: {cited}", Link(name)
