"""Tells a file's format, and hands it to that format's reader."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow.parquet

from luciola.datasets.options import (
    LIMITS,
    SAVE_AS,
    ReadOptions,
    check_file,
    check_limit,
    check_shape,
)
from luciola.datasets.readers.arff import is_arff, read_arff
from luciola.datasets.readers.header import find_table
from luciola.datasets.readers.libsvm import is_libsvm, read_libsvm
from luciola.datasets.readers.sheet import Sheet
from luciola.datasets.readers.text import RUNS_OF_BLANKS, RUNS_OF_TABS, decode, lines_of, read_text
from luciola.datasets.sources import openml
from luciola.datasets.sources.cache import cache_folder
from luciola.datasets.sources.downloads import DOWNLOADER
from luciola.errors import LuciolaError

_PARQUET = (".parquet", ".pq")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_UNPACKERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_UNREAD = {
    **{".sav": "SPSS", ".dta": "Stata", ".sas7bdat": "SAS", ".json": "JSON"},
    **{".rds": "R", ".rda": "R", ".rdata": "R", ".npy": "NumPy", ".npz": "NumPy", ".h5": "HDF5"},
    **{".pkl": "pickle", ".feather": "Feather", ".tar": "tar", ".tgz": "tar", ".7z": "7-Zip"},
}


def read_sheet(options: ReadOptions, cache: Path | None = None, known: Sequence[str] = ()) -> Sheet:
    """Read the file or the OpenML set that `options` names into a sheet.

    `known` holds a training file's columns, by which another file's header is found.
    """
    if options.openml_id is not None:
        served = openml.cached(options.openml_id, cache_folder(cache), DOWNLOADER)
        if served.is_parquet:
            sheet = _from_parquet(served.content, options)
            sheet.notes.append("from OpenML, which gives no checksum for it")
        else:
            sheet = _from_text(*decode(served.content, options.encoding), ".arff", options, known)
            sheet.notes.append("from OpenML")
        sheet.target = served.targets[0] if len(served.targets) == 1 else None
        sheet.ignored |= dict.fromkeys(served.ignored, "OpenML marks it so")
        return sheet
    path = Path(options.file)
    check_file(path)
    data, suffix = unpacked(path)
    if _is_text(data, suffix):
        text, encoding = decode(data, options.encoding)
        del data  # which is as large as the text
        return _from_text(text, encoding, suffix, options, known)
    return _from_bytes(data, suffix, options, known)


def unpacked(path: Path) -> tuple[bytes, str]:
    """The content, and the suffix that tells its format."""
    suffix = path.suffix.lower()
    if suffix not in (".zip", *_UNPACKERS):
        return path.read_bytes(), suffix
    try:
        if suffix == ".zip":
            archive = zipfile.ZipFile(path)
            # macOS adds hidden files of its own.
            names = [n for n in archive.namelist() if n.rpartition("/")[2][:1] not in ("", ".")]
            if len(names) != 1:
                raise LuciolaError(f"It holds {len(names)} files; unpack it, and name the table.")
            inner, packed = names[0], archive.open(names[0])
        else:
            inner, packed = path.stem, _UNPACKERS[suffix](path)
        with packed:
            data = packed.read(LIMITS["bytes"] + 1)
    except (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as why:
        raise LuciolaError(f"It cannot be unpacked ({why}). Get it again, or unpack it.") from None
    check_limit("bytes", len(data), "Use a random sample of its rows.", "Unpacked, it", exact=False)
    return data, Path(inner).suffix.lower()


def _is_text(data: bytes, suffix: str) -> bool:
    if suffix == ".mat":  # MATLAB's `save -ascii` writes text
        return bool(data) and b"\0" not in data
    return bool(data) and suffix not in (*_UNREAD, *_PARQUET, *_WORKBOOKS)


def _from_bytes(data: bytes, suffix: str, options: ReadOptions, known: Sequence[str]) -> Sheet:
    """Parse a file that is not text, in the format that its suffix shows."""
    if not data:
        raise LuciolaError("The file is empty; it needs rows.")
    if suffix in _UNREAD:
        raise LuciolaError(f"Luciola does not read the {_UNREAD[suffix]} format; {SAVE_AS}.")
    if suffix in _PARQUET:
        return _from_parquet(data, options)
    if suffix in _WORKBOOKS:
        from luciola.datasets.readers.workbook import read_workbook

        return read_workbook(data, options, known)
    from luciola.datasets.readers.matlab import read_matlab

    return read_matlab(data, options)


def _from_text(
    text: str, encoding: str, suffix: str, options: ReadOptions, known: Sequence[str]
) -> Sheet:
    """Parse text as ARFF, as LIBSVM, or as separated cells."""
    if suffix == ".arff" or is_arff(lines_of(text)):
        height = sum(line.strip()[:1] not in ("", "%") for line in lines_of(text))
        sheet = read_arff(lines_of(text), height, len(options.drop))
        return replace(sheet, notes=[f"ARFF in {encoding}", *sheet.notes])
    if is_libsvm(text):
        return read_libsvm(text, options)
    grid, separator = read_text(text, options, known)
    has_runs = separator in (RUNS_OF_TABS, RUNS_OF_BLANKS)
    sheet = find_table(grid, options, known, has_runs)
    how = f"text in {encoding}, separated by {separator if has_runs else repr(separator)}"
    return replace(sheet, notes=[how, *sheet.notes], delimiter=separator)


def _from_parquet(data: bytes, options: ReadOptions) -> Sheet:
    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(data))
        check_shape(file.metadata.num_rows, file.metadata.num_columns, len(options.drop))
        # As floats, long ids with a blank among them would lose digits.
        whole = {pyarrow.int64(): pd.Int64Dtype()}.get
        frame = file.read().to_pandas(types_mapper=whole, split_blocks=True, self_destruct=True)
    except (OSError, pyarrow.ArrowException) as error:
        raise LuciolaError(f"It is no readable Parquet file ({error}). Save it again.") from None
    levels = [name for name in frame.index.names if name is not None and name not in frame]
    if levels:
        frame = frame.reset_index(levels)
    columns = [column for _, column in frame.set_axis(range(1, len(frame) + 1)).items()]
    opaque = {
        field.name: "neither numbers nor text"
        for field in file.schema_arrow
        if pyarrow.types.is_nested(field.type) or "binary" in str(field.type)
    }
    return Sheet([str(name) for name in frame], columns, ["Parquet"], ignored=opaque)
