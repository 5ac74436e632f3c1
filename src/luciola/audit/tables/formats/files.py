"""Tells a file's format from its content, and hands it to that format's reader."""

import io
import re
from pathlib import Path

from luciola.audit.tables import words
from luciola.audit.tables.formats.captions import split_at_captions, with_continuations_joined
from luciola.audit.tables.formats.pdf_lines import count_values
from luciola.audit.tables.formats.pdf_text import read_pdf_text
from luciola.audit.tables.grid import Grid, Row
from luciola.datasets.options import ReadOptions, check_file
from luciola.datasets.readers.arff import is_arff
from luciola.datasets.readers.formats import read_sheet, unpacked
from luciola.datasets.readers.text import decode, find_delimiter, lines_of, split
from luciola.errors import LuciolaError

_MOST_BYTES = 5_000_000
_MOST_ROWS = 10_000
_LINES_TO_JUDGE_BY = 200
_ZIP, _OLD_OFFICE, _PARQUET, _PDF = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1", b"%PDF-"
_TABULAR = re.compile(r"\\begin\s*\{(?:tabu|longtab)")
_OTHER_LATEX = re.compile(r"\\begin\s*\{(?:document|table)|&.*\\\\")
_MARKDOWN_RULE = re.compile(r"^(?=.*\|)(?=.*-)[ \t>|:-]+$", re.MULTILINE)


def read_grids(options: ReadOptions) -> list[Grid]:
    """Return a grid for each table in the file."""
    grids = with_continuations_joined(_read_file(options))
    _check_length(sum(len(grid.rows) for grid in grids))
    return grids


def _check_length(rows: int) -> None:
    if rows > _MOST_ROWS:
        raise LuciolaError(
            f"It has over {_MOST_ROWS:,} rows, too many for a paper's table. Save the table alone; "
            "a data set goes after --set."
        )


def _read_file(options: ReadOptions) -> list[Grid]:
    path = Path(options.file)
    check_file(path)
    data, _ = unpacked(path)
    if not data.strip():
        raise LuciolaError("The file is empty; it needs a header and rows.")
    if data.startswith(_PDF):
        raise LuciolaError(
            "It is a PDF. Copy the table into a text file, or use pdftotext -layout."
        )
    if len(data) > _MOST_BYTES:
        raise LuciolaError("It is over 5 MB, too large for a paper's table. Save the table alone.")
    if data.startswith((_ZIP, _OLD_OFFICE)):
        from luciola.audit.tables.formats.workbook import read_workbook

        sheets = read_workbook(data, options.sheet)
        return [grid for sheet in sheets for grid in split_at_captions(sheet) if grid.rows]
    if data.startswith(_PARQUET):
        return [_read_parquet(data)]
    return _read_text(decode(data, options.encoding)[0], options)


def _read_text(text: str, options: ReadOptions) -> list[Grid]:
    lines = list(lines_of(text))
    if options.delimiter is None:
        if grids := _read_document(text):
            return grids
        if is_arff(lines):
            return [_read_arff(options)]
    _check_length(sum(bool(line.strip()) for line in lines))
    delimiter = find_delimiter(text, options.delimiter)
    if delimiter in (",", ";", "\t", "|") or (options.delimiter and delimiter != " "):
        cells = split(text, delimiter).top(len(lines))
        # An empty line may part two tables, so it is a row too.
        empty = (n for n, line in enumerate(lines, start=1) if not line.strip(f'{delimiter} \t"'))
        cells = {line: [] for line in empty} | cells
        rows = [Row(line, [cell.lstrip(" ") for cell in cells[line]]) for line in sorted(cells)]
        if options.delimiter or _is_delimited(
            rows[:_LINES_TO_JUDGE_BY], lines[:_LINES_TO_JUDGE_BY], delimiter
        ):
            return split_at_captions(Grid(rows))
    return read_pdf_text(text)


def _read_document(text: str) -> list[Grid]:
    """Return the text's Markdown, HTML and LaTeX tables, which may be none.

    Beside Markdown's own tables only a tabular counts, since a formula has rows and columns too.
    """
    grids = []
    if _MARKDOWN_RULE.search(text) or "<table" in text.lower():
        from luciola.audit.tables.formats.markup import read_markup

        grids += read_markup(text)
    if _TABULAR.search(text) or (not grids and _OTHER_LATEX.search(text)):
        from luciola.audit.tables.formats.latex import read_latex

        grids += read_latex(text)
    return grids


def _is_delimited(rows: list[Row], lines: list[str], delimiter: str) -> bool:
    """Whether the delimiter parts the cells, and is no comma in text that spaces part."""
    wide = [row for row in rows if len(row.cells) > 1]
    if all(any(map(words.is_number, row.cells)) for row in wide) and delimiter == ",":
        return 2 * len(wide) > len(rows) and not count_values(lines)  # no header has a comma
    if delimiter != "," and 2 * len(wide) > sum(bool(row.filled) for row in rows):
        return True
    return sum(sum(map(words.is_number, row.cells)) for row in wide) >= count_values(lines)


def _read_parquet(data: bytes) -> Grid:
    import pandas as pd
    import pyarrow

    try:
        frame = pd.read_parquet(io.BytesIO(data))
    except (OSError, pyarrow.ArrowException) as error:
        raise LuciolaError(f"It is no readable Parquet file ({error}). Save it again.") from None
    has_names_in_index = not pd.api.types.is_integer_dtype(frame.index)
    frame = frame.reset_index(drop=not has_names_in_index, allow_duplicates=True)
    stored = {n for n, kind in enumerate(frame.dtypes) if pd.api.types.is_numeric_dtype(kind)}
    cells = frame.astype("str").fillna("").to_numpy().tolist()
    rows = [Row(line, row, stored=stored) for line, row in enumerate(cells, start=1)]
    return Grid([Row(0, [str(name) for name in frame]), *rows])


def _read_arff(options: ReadOptions) -> Grid:
    sheet = read_sheet(options)
    columns = [column.astype("str").fillna("") for column in sheet.columns]
    rows = [Row(line, cells) for line, *cells in zip(columns[0].index, *columns, strict=True)]
    return Grid([Row(0, sheet.names), *rows])
