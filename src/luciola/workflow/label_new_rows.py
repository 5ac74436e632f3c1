"""Fits one method on all of one file, and labels the rows of another, for `luciola predict`."""

import re
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from luciola._util.files import require_writable
from luciola._util.output_folder import OutputFolder
from luciola.datasets.catalogue import CATALOGUE, TARGET
from luciola.datasets.loading import load_dataset
from luciola.datasets.options import PER_FILE_OPTIONS, ReadOptions, check_file
from luciola.datasets.readers.labelled_table import (
    Layout,
    Reading,
    errors_prefixed_with,
    listed,
    read_labelled_table,
)
from luciola.datasets.readers.new_rows import read_new_rows
from luciola.errors import LuciolaError
from luciola.workflow.configuration.method_entries import methods_of
from luciola.workflow.configuration.settings import Settings
from luciola.workflow.fit_on_all_rows import fit_and_predict
from luciola.workflow.labelled_rows import labelled_csv


def label_new_rows(
    settings: Settings, training: ReadOptions, new: str, new_options: Mapping[str, str], out: Path
) -> None:
    """Write the rows of the file `new` to `out`, each with the class that the method gives it.

    Parameters
    ----------
    settings
        A configuration with one method.
    training
        The file of labelled rows, and how to read it.
    new, new_options
        The file of rows to label, and the reading options in which it differs.
    out
        The CSV file to write.
    """
    outputs = _claim_output(out, [training.file, new])
    with errors_prefixed_with(new):
        check_file(Path(new))
    (method,) = methods_of(settings)
    reading = _training_rows(training)
    print("\n  ".join([f"Read {training.file}:", *reading.notes]), file=sys.stderr)
    try:
        rows = read_new_rows(reading, new, **new_options)
    except LuciolaError as error:  # this file's flags are --new-sheet and so on
        message = re.sub(f"--(?=(?:{'|'.join(PER_FILE_OPTIONS)})\\b)", "--new-", str(error))
        raise LuciolaError(message) from None
    print("\n  ".join([f"Read {new}:", *rows.notes]), file=sys.stderr)

    labels = fit_and_predict(method, settings, reading, rows.data)
    outputs.write(out.name, labelled_csv(rows.cells, "predicted", labels, rows.numeric_positions))
    tally = listed(f"{name} ({size})" for name, size in labels.value_counts().items())
    print(f"Wrote {out}, with {len(labels)} row(s) labelled: {tally}")


def _claim_output(out: Path, inputs: list[str]) -> OutputFolder:
    """Return the folder of `out`, or refuse if that file cannot or must not be written."""
    if out.is_dir() or out.suffix.lower() not in ("", ".csv", ".txt"):
        raise LuciolaError(f"--out takes a CSV file's name, such as predicted.csv, not {out}.")
    if out.exists() and any(Path(file).exists() and out.samefile(file) for file in inputs):
        raise LuciolaError(f"This would replace the input {out}; name another file with --out.")
    require_writable(out.parent)
    outputs = OutputFolder(out.parent)
    outputs.require_free([out.name])
    return outputs


def _training_rows(options: ReadOptions) -> Reading:
    """Read the user's file, or the benchmark set of that name."""
    if options.file not in CATALOGUE or Path(options.file).is_file():
        return read_labelled_table(options)
    found = load_dataset(options.file)
    layout = Layout(replace(options, target=TARGET), [*found.data, TARGET], {})
    return Reading(found.data, found.target, [f"columns: {listed(found.data, 50)}"], layout)
