"""Writes a table as an Excel workbook in which every cell is text, and so none is a formula."""

import re
from datetime import datetime
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.writer.excel import ExcelWriter

from luciola.errors import LuciolaError

_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS = 1_048_576, 16_384, 32_767
# XML cannot hold these characters, so the format writes each as _xHHHH_. An underscore that would
# pass for the start of such a code is written so too.
_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_LONGEST_ESCAPE = len("_x0000_")


def require_fit(table: pd.DataFrame) -> None:
    """Refuse a table of text that a sheet cannot hold. Its index holds the rows' lines."""
    cure = "Write .parquet or .csv instead."
    if len(table) >= _MOST_ROWS or table.shape[1] > _MOST_COLUMNS:
        raise LuciolaError(
            f"A workbook holds at most {_MOST_ROWS:,} rows and {_MOST_COLUMNS:,} columns. {cure}"
        )
    for name, column in table.items():
        long = column[column.str.len() > _MOST_CHARACTERS // _LONGEST_ESCAPE]
        places = {f"line {line} of {name!r}": text for line, text in long.items()}
        for place, text in {"a column's name": str(name), **places}.items():
            if len(_escape(text).encode("utf-16-le")) // 2 > _MOST_CHARACTERS:  # as Excel counts
                raise LuciolaError(
                    f"A workbook's cell holds at most {_MOST_CHARACTERS:,} characters, and {place} "
                    f"has more. {cure}"
                )


def to_workbook(table: pd.DataFrame) -> bytes:
    """Return a table of text as an .xlsx file. The same table always gives the same bytes."""
    require_fit(table)
    book = Workbook(write_only=True)
    book.properties.created = book.properties.modified = datetime(1980, 1, 1)
    sheet = book.create_sheet()

    def cell(text: object) -> object:
        if not isinstance(text, str) or not text:
            return None
        if not text.startswith(("=", "+", "-", "@", "#")):
            return _escape(text)
        made = WriteOnlyCell(sheet, _escape(text))
        made.data_type = "s"  # openpyxl takes =1+1 for a formula, and #N/A for an error
        made.quotePrefix = True  # so that it stays text when it is edited
        return made

    sheet.append([cell(name) for name in table.columns])
    for row in table.itertuples(index=False, name=None):
        sheet.append([cell(text) for text in row])
    dated, undated = BytesIO(), BytesIO()
    ExcelWriter(book, ZipFile(dated, "w")).save()  # `book.save` would stamp the time
    with ZipFile(dated) as source, ZipFile(undated, "w") as target:
        for name in source.namelist():
            target.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
    return undated.getvalue()


def _escape(text: str) -> str:
    return _ESCAPED.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
