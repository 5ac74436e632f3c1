"""Fits one method on all of one file, and labels the rows of another, for `luciola predict`."""

import dataclasses
import re
import sys
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from luciola._util.files import holds, require_writable
from luciola._util.folder_lock import lock_file
from luciola._util.output_folder import OutputFolder
from luciola.datasets.catalogue import CATALOGUE, TARGET
from luciola.datasets.loading import load_dataset
from luciola.datasets.options import PER_FILE_OPTIONS, ReadOptions, check_file, listed
from luciola.datasets.readers.labelled_table import (
    Layout,
    Reading,
    errors_prefixed_with,
    read_labelled_table,
)
from luciola.datasets.readers.new_rows import NewRows, read_new_rows
from luciola.errors import LuciolaError
from luciola.origins import (
    PREDICT,
    USUAL_CURE,
    Origin,
    is_accounted_for,
    record,
    require_no_other_results,
)
from luciola.workflow.configuration.method_entries import methods_of
from luciola.workflow.configuration.settings import Settings
from luciola.workflow.fit_on_all_rows import fit_and_predict
from luciola.workflow.labelled_rows import SUFFIXES, labelled_file, require_format_holds
from luciola.workflow.plan_outputs import source_of


def label_new_rows(
    settings: Settings,
    training: ReadOptions,
    new: str,
    new_options: Mapping[str, str],
    out: Path,
    *,
    replace: bool,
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
        The file to write: CSV, a workbook or Parquet, as its name ends.
    replace
        Whether it may replace what another command wrote there, or predictions from other files.
    """
    _require_usable(out, [training.file, new])
    with errors_prefixed_with(new):
        check_file(Path(new))
    outputs = OutputFolder(out.parent)
    origin = _origin(training, ReadOptions(new, sheet=new_options.get("sheet")), out)
    with lock_file(out):
        outputs.require_free([out.name])
        if not replace:
            require_no_other_results(out.parent, origin)
        rows, labels = _predict(settings, training, new, new_options, out.suffix.lower())
        content = labelled_file(
            out.suffix.lower(), rows.cells, "predicted", labels, rows.numeric_positions
        )
        changes = out.exists() and not holds(out, content)
        if changes and not replace and not is_accounted_for(out):
            raise LuciolaError(
                f"This would change {out}, and there is no record of the files that it was made "
                f"from. {USUAL_CURE}"
            )
        outputs.write(out.name, content)
        record(out.parent, origin)
    tally = listed(f"{name} ({size})" for name, size in labels.value_counts().items())
    print(f"{'Rewrote' if changes else 'Wrote'} {out}, with {len(labels)} row(s) labelled: {tally}")


def _predict(
    settings: Settings, training: ReadOptions, new: str, new_options: Mapping[str, str], suffix: str
) -> tuple[NewRows, pd.Series]:
    """Read both files, and return the new rows and their classes."""
    (method,) = methods_of(settings)
    reading = _training_rows(training)
    print("\n  ".join([f"Read {training.file}:", *reading.notes]), file=sys.stderr)
    try:
        rows = read_new_rows(reading, new, **new_options)
    except LuciolaError as error:  # this file's flags are --new-sheet and so on
        message = re.sub(f"--(?=(?:{'|'.join(PER_FILE_OPTIONS)})\\b)", "--new-", str(error))
        raise LuciolaError(message) from None
    print("\n  ".join([f"Read {new}:", *rows.notes]), file=sys.stderr)
    require_format_holds(suffix, rows.cells)
    return rows, fit_and_predict(method, settings, reading, rows.data)


def _origin(training: ReadOptions, new: ReadOptions, out: Path) -> Origin:
    sources = [
        source_of(training.path.name, None if _is_built_in(training) else training, out.parent),
        source_of(new.path.name, new, out.parent),
    ]
    return Origin(PREDICT, sources, [out.name])


def _require_usable(out: Path, inputs: list[str]) -> None:
    """Refuse a name of the wrong kind, that of an input, or one that cannot be written."""
    if out.is_dir() or out.suffix.lower() not in SUFFIXES:
        raise LuciolaError(
            f"--out takes a file's name that ends in .csv, .xlsx or .parquet, not {out}."
        )
    if out.exists() and any(Path(file).exists() and out.samefile(file) for file in inputs):
        raise LuciolaError(f"This would replace the input {out}; name another file with --out.")
    require_writable(out.parent)


def _is_built_in(options: ReadOptions) -> bool:
    return options.file in CATALOGUE and not Path(options.file).is_file()


def _training_rows(options: ReadOptions) -> Reading:
    """Read the user's file, or the benchmark set of that name."""
    if not _is_built_in(options):
        return read_labelled_table(options)
    found = load_dataset(options.file)
    layout = Layout(dataclasses.replace(options, target=TARGET), [*found.data, TARGET], {})
    return Reading(found.data, found.target, [f"columns: {listed(found.data, 50)}"], layout)
