"""From a file in any supported format to named columns. Libraries do the parsing."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import arff
import chardet
import clevercsv
import numpy as np
import pandas as pd
import pyarrow.parquet
from python_calamine import CalamineError, CalamineWorkbook

from luciola.datasets import openml
from luciola.datasets.downloads import DOWNLOADER
from luciola.datasets.options import ReadOptions, check_file, check_shape, is_number, simplify
from luciola.datasets.sources import cache_folder
from luciola.errors import LuciolaError, unknown

# Detection among all the legacy encodings guesses wrong on a table's few words.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_OPAQUE = (bytes, dict, list, np.ndarray)
_ARFF_KIND = re.compile(
    r"""^(\s*@attribute\s+(?:'[^']*'|"[^"]*"|\S+)\s+)(integer|date)\b.*""", re.I | re.MULTILINE
)
_HEADER_WITHIN = 50


@dataclass
class Sheet:
    """Columns of text, or of the types that the format declares, indexed by line number."""

    cells: pd.DataFrame
    notes: list[str] = field(default_factory=list)
    delimiter: str | None = None
    target: str | None = None
    """The class column, where the source names one."""
    ignored: list[str] = field(default_factory=list)
    """The columns that the source says are no features."""


def read_sheet(options: ReadOptions, cache: Path | None = None) -> Sheet:
    if (number := options.openml_id) is not None:
        return _from_openml(openml.cached(number, cache_folder(cache), DOWNLOADER))
    path = Path(options.file)
    check_file(path)
    if not path.stat().st_size:
        raise LuciolaError("The file is empty; it needs a header and rows.")
    suffix = path.suffix.lower()
    if suffix in (".parquet", ".pq"):
        return _from_parquet(path)
    if suffix in _WORKBOOKS:
        return _from_workbook(path, options)
    text, encoding = _decode(path.read_bytes(), options.encoding)
    check_shape(text.count("\n") - _HEADER_WITHIN, 0)
    if suffix == ".arff":
        return _from_arff(text, f"ARFF in {encoding}")
    return _from_delimited(text, encoding, options)


def _from_openml(served: openml.Served) -> Sheet:
    if served.is_parquet:
        sheet = _from_parquet(served.file, "OpenML's Parquet, for which it gives no checksum")
    else:
        sheet = _from_arff(_decode(served.content, None)[0], "from OpenML")
    sheet.target = served.targets[0] if len(served.targets) == 1 else None
    sheet.ignored = served.ignored
    return sheet


def _decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    encoding = (
        encoding
        or chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data))["encoding"]
    )
    try:
        return data.decode(str(encoding)).removeprefix("\ufeff"), str(encoding)
    except (UnicodeError, LookupError):
        raise LuciolaError(
            f"It is not text in {encoding or 'a known encoding'}. Name its encoding with "
            "--encoding, or save it as CSV, TSV, xlsx, Parquet or ARFF."
        ) from None


def _from_delimited(text: str, encoding: str, options: ReadOptions) -> Sheet:
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise LuciolaError(f"Line {line} holds a NUL character. Remove it, or pass --encoding.")
    delimiter = {"tab": "\t", r"\t": "\t"}.get(str(options.delimiter), options.delimiter)
    if delimiter is None:
        lines = (line for line in io.StringIO(text, newline=None) if line.strip())
        sample = "".join(islice(lines, 2 * _HEADER_WITHIN))[:100_000]
        dialect = clevercsv.Sniffer().sniff(sample, delimiters=list(",;\t|"))
        delimiter = (dialect and dialect.delimiter) or ","
    if len(delimiter) != 1:
        raise LuciolaError(f"--delimiter takes one character or 'tab', not {delimiter!r}.")
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows: dict[int, list[str]] = {}
    line = 1
    try:
        for row in reader:
            if reader.line_num - line >= 2 and sum(c.count(delimiter) for c in row) > 2 * len(row):
                raise csv.Error("a quotation mark swallows the lines after it")
            rows[line], line = row, reader.line_num + 1
    except csv.Error as error:
        raise LuciolaError(f"Line {line} cannot be read: {error}. Close its quotes.") from None
    sheet = _under_header(rows, options)
    sheet.notes.insert(0, f"text in {encoding}, separated by {delimiter!r}")
    sheet.delimiter = delimiter
    return sheet


def _from_workbook(path: Path, options: ReadOptions) -> Sheet:
    try:
        book = CalamineWorkbook.from_path(path)
        if options.sheet is not None and options.sheet not in book.sheet_names:
            raise unknown("sheet", options.sheet, book.sheet_names)
        names = book.sheet_names if options.sheet is None else [options.sheet]
        grids = {n: book.get_sheet_by_name(n).to_python(skip_empty_area=False) for n in names}
    except CalamineError as error:
        raise LuciolaError(f"It is no readable workbook ({error}). Save it again.") from None
    filled = [name for name, grid in grids.items() if grid] or names
    matching = [
        name
        for name in filled
        if any(_has_target(map(str, row), options) for row in grids[name][:_HEADER_WITHIN])
    ]
    if len(matching) > 1:
        raise LuciolaError(f"Sheets {matching} all have that target; choose one with --sheet.")
    name = (matching or filled)[0]
    rows = {
        line: [
            f"{cell:.17g}" if isinstance(cell, float) and cell.is_integer() else str(cell)
            for cell in row
        ]
        for line, row in enumerate(grids[name], start=1)
    }
    sheet = _under_header(rows, options)
    sheet.notes.insert(0, f"sheet {name!r} of a workbook")
    return sheet


def _from_parquet(path: Path | io.BytesIO, note: str = "Parquet") -> Sheet:
    try:
        metadata = pyarrow.parquet.read_metadata(path)
        check_shape(metadata.num_rows, metadata.num_columns)
        frame = pd.read_parquet(path)
    except pyarrow.ArrowException as error:
        raise LuciolaError(f"It is no readable Parquet file ({error}). Save it again.") from None
    levels = [name for name in frame.index.names if name is not None and name not in frame]
    frame = frame.reset_index(levels) if levels else frame
    opaque = [
        name
        for name, column in frame.items()
        if column.dtype == object and column.map(lambda cell: isinstance(cell, _OPAQUE)).any()
    ]
    sheet = _from_typed(frame.drop(columns=opaque), note)
    sheet.notes += [f"left out column {name!r}: neither numbers nor text" for name in opaque]
    return sheet


def _from_arff(text: str, note: str) -> Sheet:
    # The library refuses dates, and cuts fractions off where ARFF's integer means any number.
    text = _ARFF_KIND.sub(lambda m: m[1] + ("string" if m[2].lower() == "date" else "real"), text)
    try:
        document = arff.loads(text)
    except (arff.ArffException, ValueError) as error:
        raise LuciolaError(f"It is no readable ARFF file: {error} Correct that line.") from None
    frame = pd.DataFrame(document["data"], columns=[name for name, _ in document["attributes"]])
    for name, kind in document["attributes"]:
        declared = "category" if isinstance(kind, list) else "str" if kind == "STRING" else float
        frame[name] = frame[name].astype(declared)
    return _from_typed(frame, note)


def _from_typed(frame: pd.DataFrame, note: str) -> Sheet:
    check_shape(*frame.shape)
    return Sheet(frame.set_axis(range(1, len(frame) + 1)).rename(columns=str), [note])


def _has_target(row: Iterable[str], options: ReadOptions) -> bool:
    return options.target is not None and simplify(options.target) in map(simplify, row)


def _require_header(
    names: list[str], line: int, comes_first: bool, rows: dict[int, list[str]], options: ReadOptions
) -> None:
    """Refuse a row of data as the header. Numbers may head columns, as wavelengths or years do."""
    numbers = [float(name.replace(",", ".")) for name in names if is_number(name)]
    if 2 * len(numbers) < len(names):
        return
    elsewhere = any(_has_target(row, options) for other, row in rows.items() if other > line)
    named = _has_target(names, options) and not elsewhere and not is_number(str(options.target))
    ascending = len(numbers) > 2 and numbers == sorted(set(numbers))
    if not comes_first or not (named or ascending):
        raise LuciolaError(
            f"Line {line} holds numbers, not column names. If the file has no header, pass "
            "--no-header, and the class column's number as --target."
        )


def _under_header(rows: dict[int, list[str]], options: ReadOptions) -> Sheet:
    """Find the header among titles and empty rows, and return the rows under it."""
    rows = {line: row for line, row in rows.items() if "".join(row).strip()}
    if not rows:
        raise LuciolaError("The file is empty; it needs a header and rows.")
    top = dict(islice(rows.items(), _HEADER_WITHIN))
    filled = {line: sum(bool(cell.strip()) for cell in row) for line, row in top.items()}
    wide = [line for line in top if filled[line] > max(filled.values()) / 2]
    if max(filled.values()) < 2:
        raise LuciolaError("It has one column only. Name its separator with --delimiter.")
    if options.no_header:
        start, names = wide[0] - 1, [str(n + 1) for n in range(max(map(len, top.values())))]
    else:
        named = (line for line in top if 2 * filled[line] >= filled[wide[0]])
        start = next((line for line in named if _has_target(top[line], options)), wide[0])
        names = [unicodedata.normalize("NFC", " ".join(name.split())) for name in top[start]]
        _require_header(names, start, start <= wide[0], rows, options)
    body = {line: row for line, row in rows.items() if line > start}
    check_shape(len(body), len(names))

    notes = []
    if titles := len(rows) - len(body) - (not options.no_header):
        notes.append(f"left out {titles} line(s) above the table")
    for line, row in body.items():
        if "".join(row[len(names) :]).strip():
            raise LuciolaError(
                f"Line {line} has {len(row)} cells, but the header has {len(names)}. Quote any "
                "cell that holds the separator, or name the right one with --delimiter."
            )
    if short := [line for line, row in body.items() if len(row) < len(names)]:
        notes.append(
            f"{len(short)} short line(s), first line {short[0]}: the rest count as missing"
        )
    cells = [row[: len(names)] + [""] * (len(names) - len(row)) for row in body.values()]
    return Sheet(pd.DataFrame(cells, index=list(body), columns=names, dtype="str"), notes)
