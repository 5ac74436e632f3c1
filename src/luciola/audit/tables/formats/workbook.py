"""Reads a workbook's cells as they are shown."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from decimal import ROUND_HALF_UP, Decimal, localcontext
from math import isfinite

import openpyxl
from python_calamine import CalamineError, CalamineWorkbook

from luciola.audit.tables.grid import Grid, Row, Span, fill_spans
from luciola.datasets.readers.workbook import is_xlsx, without_literals
from luciola.errors import LuciolaError, unknown

_GENERAL = "General"


def read_workbook(data: bytes, sheet: str | None) -> list[Grid]:
    """Return a grid for the worksheet that is named, or else for each of them."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if sheet is not None and sheet not in book.sheet_names:
            raise unknown("sheet", sheet, book.sheet_names)
        names = book.sheet_names if sheet is None else [sheet]
        if is_xlsx(data):
            with warnings.catch_warnings(action="ignore"):  # about styles that it cannot keep
                return list(_sheets_with_formats(data, names))
        return [_sheet_without_formats(book, name) for name in names]
    except LuciolaError:
        raise
    except (CalamineError, zipfile.BadZipFile, KeyError, SyntaxError, TypeError, ValueError) as why:
        raise LuciolaError(f"It is no readable workbook ({why}). Save it as xlsx or CSV.") from None


def _sheets_with_formats(data: bytes, names: list[str]) -> Iterator[Grid]:
    # Only the whole book has the merged cells; only the streamed one skips empty rows quickly.
    whole = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
    streamed = openpyxl.load_workbook(io.BytesIO(data), data_only=True, read_only=True)
    for sheet in streamed.worksheets:
        if sheet.title not in names:
            continue
        sheet.reset_dimensions()
        rows: list[Row] = []
        for line, cells in enumerate(sheet.iter_rows(), start=1):
            if cells or (rows and rows[-1].cells):
                rows.append(_row(line, ((cell.value, cell.number_format) for cell in cells)))
        position_of = {row.line: position for position, row in enumerate(rows)}
        for merged in whole[sheet.title].merged_cells.ranges:
            if merged.min_row in position_of:
                top = position_of[merged.min_row]
                height = sum(merged.min_row <= row.line <= merged.max_row for row in rows)
                columns = range(merged.min_col - 1, merged.max_col)
                text = rows[top].cell(columns.start)
                fill_spans(rows, [Span(text, range(top, top + height), columns)])
        yield Grid(rows, name=sheet.title)


def _sheet_without_formats(book: CalamineWorkbook, name: str) -> Grid:
    cells = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
    rows = [_row(n, ((cell, _GENERAL) for cell in row)) for n, row in enumerate(cells, start=1)]
    return Grid(rows, name=name)


def _row(line: int, cells: Iterable[tuple[object, str | None]]) -> Row:
    """Make a row from each cell's value and number format."""
    texts, stored, unformatted = [], set(), set()
    for column, (value, number_format) in enumerate(cells):
        if isinstance(value, int | float) and not isinstance(value, bool) and isfinite(value):
            shown = _as_shown(value, number_format or _GENERAL)
            texts.append(shown or f"{value:.15g}")
            stored.add(column)
            if not shown:
                unformatted.add(column)
        else:
            texts.append("" if value is None else str(value))
    return Row(line, texts, stored=stored, unformatted=unformatted)


def _as_shown(value: float, number_format: str) -> str:
    """Write a number with the digits of its format, or return "" if the format sets none."""
    section = number_format.partition(";")[0]
    code = without_literals(section).upper()
    digits = re.search(r"\.([0#?]*)", code)
    if "0" not in code or "/" in code:
        return ""
    decimals = len(digits[1]) if digits else 0
    number = Decimal(f"{value:.15g}").scaleb(2 * code.count("%"))
    with localcontext(rounding=ROUND_HALF_UP):
        text = f"{number:.{decimals}{'E' if 'E' in code and number else 'f'}}"
    if "%" in section:
        text += "%"
    if "±" in section:
        return f"±{text}"
    return f"({text})" if section.lstrip('\\"').startswith("(") else text
