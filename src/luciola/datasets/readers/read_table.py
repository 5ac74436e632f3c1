"""`read_table`: a user's file, read in Python as the commands read it."""

import os
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from sklearn.utils import Bunch

from luciola.datasets.groups import find_groups
from luciola.datasets.options import ReadOptions
from luciola.datasets.readers.formats import read_sheet
from luciola.datasets.readers.labelled_table import Reading, errors_prefixed_with, interpret
from luciola.datasets.readers.new_rows import read_new_rows
from luciola.errors import LuciolaError, require_choice

_OPTIONS = [
    f.name
    for f in fields(ReadOptions)
    if f.name not in ("file", "target", "name", "sha256", "needs_target")
]
_LISTS = ("missing", "keep", "drop", "nominal", "numeric")


def read_table(
    path: str | os.PathLike[str],
    target: str | int | None = None,
    *,
    like: Bunch | None = None,
    **options: Any,
) -> Bunch:
    """Read a file as `luciola compare` does, into `data`, `target` and `notes`.

    Parameters
    ----------
    path
        A CSV or other delimited text, workbook, Parquet, ARFF, MATLAB or LIBSVM file, which may be
        compressed. Or an OpenML id.
    target
        The class column, by name or by its number from 1. By default it is the one that the file
        names, as KEEL's and OpenML's do; if there is none, `target` is None.
    like
        What this function returned for a training file. The rows are then read as `luciola predict`
        reads new rows, and `data` is indexed by their lines in the file.
    **options
        The reading flags, with _ for -: encoding, delimiter, decimal, sheet, header, no_header,
        exact_text, ignore_case, groups, no_groups, missing, keep, drop, nominal and numeric. The
        last five take a word or a list.

    Returns
    -------
    Bunch
        `data` is a DataFrame of floats and categoricals, and `target` a Series of text. `notes`
        says how the file was read and what was left out. `groups` gives one number to the rows of
        a subject and to the copies of a row, for scikit-learn's grouped splits; it is None if there
        are none.
    """
    file = str(Path(path).expanduser())
    given: dict[str, Any] = {}
    for name, value in options.items():
        require_choice("option", name, _OPTIONS)
        if name in _LISTS:
            words = [value] if isinstance(value, str | int | float) else value
            given[name] = [str(word) for word in words] if words is not None else []
        else:
            given[name] = value if isinstance(value, bool | None) else str(value)
    if like is None:
        target_name = None if target is None else str(target)
        asked = ReadOptions(file, target_name, **given)
        with errors_prefixed_with(file):
            sheet = read_sheet(asked)
            reading = interpret(
                sheet, replace(asked, needs_target=bool(target_name or sheet.target))
            )
        groups = None
        if reading.target is not None and not asked.no_groups:
            groups, found = find_groups(reading.data, reading.target, reading.subjects)
            reading.notes.extend(found)
        parts = {name: getattr(reading, name) for name in ("data", "target", "notes", "layout")}
        return Bunch(**parts, groups=groups)
    if not isinstance(like, Bunch) or "layout" not in like:
        raise LuciolaError("like must be what read_table returned for the training file.")
    training = Reading(like.data, like.target, like.notes, like.layout)
    new = read_new_rows(training, file, **given)
    return Bunch(data=new.data, target=new.target, notes=new.notes)
