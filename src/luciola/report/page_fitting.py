"""Estimates a table's printed size, and cuts one that is too wide or too long into panels."""

import math
import textwrap
from collections.abc import Iterator

from luciola.report.table import Cell, Row, Table

# All lengths are in points.
A4_WIDTH = 465.0
"""Between the margins of our own paper."""
ARTICLE_WIDTH = 340.0
"""The article class has 345."""
COLUMN_WIDTH = 225.0
"""With two columns, the article class has 229.5 for each."""
FLOAT_HEIGHT = 520.0
"""The article class has 550, of which the caption takes the rest."""
FOOTNOTESIZE, SCRIPTSIZE = 9.5, 8.0
"""The height of a line in each of the two sizes of type."""
_PAGE_LINES = 46
_CHARACTER = 4.7  # on average, in bold \footnotesize
_NOTE_CHARACTER = 3.9
_GUTTER = 4.0
_GAP = 0.55  # between two rows that are set apart, in lines
_RULES = 23.0  # around one panel, with the space that follows it


def heading_lines(text: str) -> list[str]:
    """Wrap a column's heading."""
    longest_word = max(map(len, text.split()), default=0)
    return textwrap.wrap(text, min(max(longest_word, 9), 14)) or [""]


def stub_lines(text: str) -> list[str]:
    """Wrap the text that names a row."""
    return textwrap.wrap(text, 24) or [""]


def _width(text: str) -> float:
    """Estimate a text's printed width in characters, erring on the wide side."""
    narrow = sum(character in " .,()-ijlt" for character in text)
    wide = sum(character.isupper() or character in "mw±%&" for character in text)
    # LaTeX shows the code of a character that it lacks.
    foreign = sum(
        character > "\u017f" and character not in "†‡\N{EN DASH}\N{MINUS SIGN}"
        for character in text
    )
    if text in ("+", "=", "\N{MINUS SIGN}"):
        wide += 2
    return len(text) - 0.45 * narrow + 0.4 * wide + 7 * foreign


def stub_widths(table: Table) -> list[float]:
    """Estimate the width of each column of stubs, with its heading."""
    widths = []
    for index, heading in enumerate(table.stubs):
        lines = [line for row in table.rows for line in stub_lines(row.stubs[index])]
        widths.append(_GUTTER + _CHARACTER * max(map(_width, lines + heading_lines(heading))))
    return widths


def _column_widths(table: Table) -> list[float]:
    def need(cell: Cell) -> float:
        text, small = _width(cell.text), 0.85 * _width(cell.small)
        return max(text, small) if table.is_stacked else text + small

    widths = []
    for column, heading in enumerate(table.columns):
        needs = [need(row.cells[column]) for row in table.rows]
        needs += [0.9 * _width(line) for line in heading_lines(heading)]
        widths.append(_GUTTER + _CHARACTER * max(needs))
    return widths


def fits_a_column(table: Table) -> bool:
    """Whether it is a table of numbers that fits one column of a two-column paper."""
    return not table.prose_widths and sum(stub_widths(table) + _column_widths(table)) < COLUMN_WIDTH


def column_groups(table: Table, page_width: float) -> list[range]:
    """Cut the columns into the fewest even runs of which each fits the page beside the stubs."""
    count = len(table.columns)
    if table.prose_widths:
        return [range(count)]
    stubs = sum(stub_widths(table))
    widths = _column_widths(table)
    for panels in range(1, count + 1):
        groups = [range(count * n // panels, count * (n + 1) // panels) for n in range(panels)]
        if all(stubs + sum(widths[column] for column in group) <= page_width for group in groups):
            break
    return groups


def height(table: Table, line_height: float) -> float:
    """Estimate the height of all its panels and its note, in an article."""
    width = COLUMN_WIDTH if fits_a_column(table) else ARTICLE_WIDTH
    body = sum(_lines(table, row, width) for row in table.rows)
    if table.is_stacked or any(row.continues for row in table.rows):
        body += _GAP * sum(not row.continues for row in table.rows)
    lines: float = _note_lines(table, width)
    runs_of_rows = len(list(row_groups(table, width)))
    panels = column_groups(table, width)
    for columns in panels:
        headings = [*table.stubs, *(table.columns[column] for column in columns)]
        lines += body + runs_of_rows * max(len(heading_lines(heading)) for heading in headings)
    return lines * line_height + runs_of_rows * len(panels) * _RULES


def row_groups(table: Table, page_width: float) -> Iterator[list[Row]]:
    """Cut the rows into runs of which each fits on one page, the last with the table's note."""
    group: list[Row] = []
    for row in table.rows:
        room = _PAGE_LINES - (_note_lines(table, page_width) if row is table.rows[-1] else 0)
        if group and sum(_lines(table, r, page_width) for r in [*group, row]) > room:
            # Rows that belong together move on together, unless they fill the page.
            starts = [index for index, r in enumerate([*group, row]) if not r.continues]
            cut = max(starts, default=0) or len(group)
            yield group[:cut]
            group = group[cut:]
        group.append(row)
    yield group


def _note_lines(table: Table, page_width: float) -> int:
    return math.ceil(len(table.note) * _NOTE_CHARACTER / page_width)


def _lines(table: Table, row: Row, page_width: float) -> float:
    """Estimate how many printed lines a row takes."""
    if not table.prose_widths:
        printed = row.stubs[1:] if row.continues else row.stubs
        has_second_line = table.is_stacked and any(cell.small for cell in row.cells)
        return max(len(stub_lines(stub)) for stub in printed) + int(has_second_line)
    texts = [f"{stub}\n{row.note}".strip() for stub in row.stubs]
    texts += [f"{cell.text}\n{cell.small}".strip() for cell in row.cells]
    room = [share * page_width / _CHARACTER for share in table.prose_widths]
    return _GAP + max(
        sum(int(len(line) / width) + 1 for line in text.splitlines())
        for text, width in zip(texts, room, strict=True)
    )
