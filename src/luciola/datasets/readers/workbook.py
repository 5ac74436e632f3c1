"""Reads a worksheet's cells. A number stays a number, and a percentage counts as it is shown."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import islice

import openpyxl
import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

from luciola.datasets.options import ReadOptions, check_shape, count_named
from luciola.datasets.readers.cells import Percentage
from luciola.datasets.readers.grid import Grid
from luciola.datasets.readers.header import HEADER_WITHIN, find_table
from luciola.datasets.readers.sheet import Sheet
from luciola.errors import LuciolaError, unknown

_PERCENT_STYLE = re.compile(rb'<(?:\w+:)?xf [^>]*numFmtId="(?:9|10)"|formatCode="[^"]*%')
_LITERAL = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]')
_RANGE = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]+\d+)"')

Rows = Iterator[tuple[int, Sequence[object]]]
"""Each row's line, and its cells."""


def read_workbook(data: bytes, options: ReadOptions, known: Sequence[str]) -> Sheet:
    """Read the worksheet that is asked for, or else the one with the target or the known header."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles that openpyxl cannot keep
            has_formats = is_xlsx(data)
            sheets = _streamed(data) if has_formats and _needs_streaming(data) else _loaded(data)
            name, rows = _choose(sheets, options, known)
            grid = _grid(rows, len(options.drop))
    except LuciolaError:
        raise
    except (CalamineError, zipfile.BadZipFile, KeyError, SyntaxError, TypeError, ValueError) as why:
        raise LuciolaError(f"It is no readable workbook ({why}). Save it again.") from None
    sheet = find_table(grid, options, known)
    notes = [f"sheet {name!r} of a workbook", *sheet.notes]
    return replace(sheet, notes=notes, hides_percentages=not has_formats)


def is_xlsx(data: bytes) -> bool:
    """Whether a workbook is xlsx or xlsm, the kinds whose formats we can read."""
    return data.startswith(b"PK") and "xl/workbook.xml" in _parts(data).namelist()


def without_literals(number_format: str) -> str:
    """Return a cell's number format less its quoted text, padding and colours."""
    return _LITERAL.sub("", number_format)


def _parts(data: bytes) -> zipfile.ZipFile:
    return zipfile.ZipFile(io.BytesIO(data))


def _needs_streaming(data: bytes) -> bool:
    """Whether an xlsx file needs openpyxl, which is several times slower than calamine.

    calamine gives no formats, and holds every empty cell between the table and a stray one.
    """
    parts = _parts(data)
    for part in parts.infolist():
        if part.filename == "xl/styles.xml" and _PERCENT_STYLE.search(parts.read(part)):
            return True
        if corner := _RANGE.search(parts.open(part).read(4096)):
            rows, columns = openpyxl.utils.coordinate_to_tuple(corner[1].decode())
            if rows * columns > part.file_size:
                return True
    return False


def _loaded(data: bytes) -> dict[str, Rows]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))

    def rows(name: str) -> Rows:
        yield from enumerate(book.get_sheet_by_name(name).to_python(skip_empty_area=False), start=1)

    return {name: rows(name) for name in book.sheet_names}


def _streamed(data: bytes) -> dict[str, Rows]:
    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)

    def rows(name: str) -> Rows:
        book[name].reset_dimensions()
        for line, cells in enumerate(book[name].iter_rows(), start=1):
            yield line, [_as_shown(cell.value, cell.number_format) for cell in cells]

    return {sheet.title: rows(sheet.title) for sheet in book.worksheets}


def _as_shown(value: object, number_format: str | None) -> object:
    if value is None:
        return ""
    if type(value) in (int, float) and "%" in without_literals(number_format or ""):
        return Percentage(Decimal(f"{value:.15g}").scaleb(2))  # 0.57 * 100 is not 57
    return value


def _choose(
    sheets: dict[str, Rows], options: ReadOptions, known: Sequence[str]
) -> tuple[str, Rows]:
    """Return the name and the filled rows of the worksheet to read."""
    if options.sheet is not None:
        if options.sheet not in sheets:
            raise unknown("sheet", options.sheet, sheets)
        sheets = {options.sheet: sheets[options.sheet]}
    filled = {name: _filled(rows) for name, rows in sheets.items()}
    tops = {name: top for name, rows in filled.items() if (top := [*islice(rows, HEADER_WITHIN)])}
    if not tops:
        raise LuciolaError("The file is empty; it needs rows.")
    wanted = [name for name in known or [options.target or ""] if name and not name.isdigit()]
    named = {name: max(count_named(row, wanted) for _, row in top) for name, top in tops.items()}
    best = [name for name in tops if named[name] == max(named.values())]
    if not max(named.values()):  # a sheet of notes has one column
        tables = [name for name in best if sum(c != "" for c in tops[name][-1][1]) > 1]
        best = tables or best[:1]
    if len(best) > 1:
        raise LuciolaError(f"Any of the sheets {best} could be meant; choose one with --sheet.")
    return best[0], (row for rows in (tops[best[0]], filled[best[0]]) for row in rows)


def _filled(rows: Rows) -> Rows:
    return ((line, cells) for line, cells in rows if cells.count("") < len(cells))


def _grid(rows: Iterable[tuple[int, Sequence[object]]], dropped: int) -> Grid:
    """Make a grid whose cells are floats or text."""
    cells = {line: [_number_or_text(cell) for cell in row] for line, row in rows}
    width = max(map(_used_length, islice(cells.values(), HEADER_WITHIN)))
    width = max(width, *(_used_length(row) for row in cells.values() if any(row[:width])))
    # What is left is a stray cell, with nothing in the table's columns beside it.
    cells = {line: row[:width] + [""] * (width - len(row)) for line, row in cells.items()}
    check_shape(len(cells) - HEADER_WITHIN, width, dropped)
    grid = Grid.of([pd.DataFrame(list(cells.values()), list(cells), dtype=object)])
    lines = grid.main_block.index if grid.blocks else pd.Index([0])
    grid.empty_lines = pd.RangeIndex(1, lines[-1]).difference(lines).tolist()
    return grid


def _number_or_text(cell: object) -> float | str:
    if isinstance(cell, float | str):
        return cell
    return float(cell) if type(cell) is int else str(cell)


def _used_length(row: list[float | str]) -> int:
    return next((len(row) - n for n, cell in enumerate(reversed(row)) if cell != ""), 0)
