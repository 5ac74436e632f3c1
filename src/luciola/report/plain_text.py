"""Tables for the terminal and for Markdown."""

import shutil
import textwrap

from tabulate import tabulate

from luciola.report.table import Cell, Table


def to_text(table: Table) -> str:
    """Write a table for the terminal, transposed if it has fewer sets than methods."""
    grid = [[*table.stubs, *table.columns]]
    grid += [[*row.stubs, *map(_starred, row.cells)] for row in table.rows]
    if len(grid) < len(grid[0]) and table.stubs == ["Set"]:
        grid = [list(column) for column in zip(*grid, strict=True)]
        grid[0][0] = "Method"
    note = table.note.replace("Bold:", "Starred:")
    width = min(100, shutil.get_terminal_size().columns)
    body = tabulate(grid[1:], grid[0], disable_numparse=True)
    return f"{table.title}\n\n{body}\n\n{textwrap.fill(note, width)}"


def to_markdown(table: Table) -> str:
    """Write a table and its note as Markdown."""

    def cell(cell: Cell) -> str:
        text = cell.text.replace("*", r"\*")
        if cell.bold:
            text = f"**{text}**"
        small = f"({cell.small})" if table.is_stacked and cell.small else cell.small
        return f"{text} {small}".strip()

    rows = [list(map(cell, [*map(Cell, row.stubs), *row.cells])) for row in table.rows]
    header = [*table.stubs, *table.columns]
    lines = [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)]
    note = textwrap.fill(table.note, 100, break_on_hyphens=False).replace("*", r"\*")
    return "\n".join([*lines, "", note, ""])


def _starred(cell: Cell) -> str:
    """Write a cell as plain text, with a star in place of bold."""
    return " ".join(filter(None, [cell.text, cell.small, "*" if cell.bold else ""]))
