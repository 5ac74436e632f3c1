"""clusters.csv: each clustered set's rows as they were written, with the cluster of each."""

import re
from dataclasses import replace
from itertools import chain, count

import numpy as np
import pandas as pd

from luciola._util.output_folder import OutputFolder
from luciola.clustering.points import complete_rows
from luciola.datasets.catalogue import TARGET
from luciola.datasets.options import ReadOptions
from luciola.datasets.prepared import PreparedData
from luciola.datasets.sources.downloads import DOWNLOADER
from luciola.datasets.sources.url import fetch
from luciola.errors import LuciolaError
from luciola.studies import clustering
from luciola.workflow.code_hash import SourceCode
from luciola.workflow.labelled_rows import labelled_csv
from luciola.workflow.plan import Plan
from luciola.workflow.stored_names import set_name

_FILE = "clusters.csv"
_FOLDER = "clusters"
_COLUMN = "cluster"


def file_names(plan: Plan) -> dict[str, str]:
    """Return the file of each stored set: clusters.csv, or with several sets clusters/SET.csv.

    Only `luciola cluster` has any.
    """
    if not (plan.settings["clusters"] and clustering.STUDY.name in plan.study_jobs):
        return {}
    if len(plan.main_sets) == 1:
        return {plan.main_sets[0]: _FILE}
    names: dict[str, str] = {}
    for stored in plan.main_sets:
        stem = re.sub(r"[^\w-]+", "_", plan.sets[stored].dataset.name)[:60]
        stems = chain([stem], (f"{stem}_{number}" for number in count(2)))
        taken = {name.casefold() for name in names.values()}  # as some file systems compare them
        choices = (f"{_FOLDER}/{each}.csv" for each in stems)
        names[stored] = next(name for name in choices if name.casefold() not in taken)
    return names


def written_files(plan: Plan) -> list[str]:
    """Return the files of clusters that Luciola has written in the folder, in any run."""
    if not file_names(plan):
        return []
    of_several = [f"{_FOLDER}/{path.name}" for path in (plan.folder / _FOLDER).glob("*.csv")]
    return list(filter(OutputFolder(plan.folder).owns, [_FILE, *sorted(of_several)]))


def contents(plan: Plan, runs: pd.DataFrame) -> dict[str, str]:
    """Return the text of each file, by its name. A set with no best known centres has none."""
    files = {}
    for stored, name in file_names(plan).items():
        dataset, options = plan.sets[stored]
        is_best_known = runs["experiment"] == clustering.BOUND_MINIMUM.name
        for run in runs[is_best_known & (runs["dataset"] == dataset.name)].itertuples():
            data = PreparedData.load(plan.results / dataset.file)
            numbers = np.argsort(clustering.largest_first(run.sizes)) + 1
            positions = data.file_positions[complete_rows(data)]
            clusters = pd.Series(numbers[run.row_clusters], positions, dtype="Int64")
            if options is None:
                files[name] = _of_built_in_set(dataset.name, clusters)
                continue
            try:
                files[name] = _of_users_file(dataset.name, options, clusters)
            finally:  # after an edit, the clusters are those of other rows
                if set_name(dataset.name, options, SourceCode()) != stored:
                    raise LuciolaError(f"{options.file}, or the code, was just edited; run again.")
    return files


def _of_built_in_set(name: str, clusters: pd.Series) -> str:
    """Return a built-in set's rows and classes as CSV. `clusters` is indexed by row, from 0."""
    from luciola.datasets.loading import load_dataset

    found = load_dataset(name)
    cells = found.data.assign(**{TARGET: found.target}).reset_index(drop=True)
    return labelled_csv(cells, _COLUMN, clusters)


def _of_users_file(name: str, options: ReadOptions, clusters: pd.Series) -> str:
    """Return a file's cells as CSV. `clusters` is indexed by the rows that were read, from 0."""
    # Here, since every stage of every study imports this file.
    from luciola.datasets.readers.formats import read_sheet
    from luciola.datasets.readers.labelled_table import interpret

    if options.is_address:
        options = replace(options, file=str(fetch(name, options, None, DOWNLOADER)), sha256=None)
    sheet = read_sheet(options)
    cells = sheet.as_written()
    reading = interpret(sheet, options)
    numeric_positions = list(map(reading.layout.names.index, reading.layout.styles))
    by_line = clusters.set_axis(pd.Index(reading.lines)[clusters.index])
    return labelled_csv(cells, _COLUMN, by_line, numeric_positions)
