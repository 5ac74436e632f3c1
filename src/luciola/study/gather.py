"""Gets a study's data sets, and leaves each as prepared arrays under results/data/."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from luciola.analysis.design import ALL, DatasetInfo
from luciola.datasets.catalogue import CATALOGUE
from luciola.datasets.options import ReadOptions
from luciola.datasets.prepared import Prepared
from luciola.datasets.scaling import MISSING_LEVEL, Scaling
from luciola.datasets.sources import MissingDataset, load_dataset
from luciola.errors import LuciolaError
from luciola.experiments.job import DatasetFile
from luciola.experiments.protocol import training_size
from luciola.study.locations import digest_files, sources


@dataclass(frozen=True)
class Gathered:
    info: DatasetInfo
    file: DatasetFile


def gather_catalogue(
    names: Iterable[str], results: Path, downloads: Path | None
) -> tuple[list[Gathered], dict[str, str]]:
    """Return the sets that could be had, and why each other one could not."""
    gathered, missing = [], {}
    code = digest_files(sources("datasets/prepared.py", "datasets/preprocessor.py"))
    for name in names:
        table_hash = CATALOGUE[name].table_hash
        file = DatasetFile(name, f"data/{name}-{table_hash[:8]}{code[:4]}.npz", table_hash, name)
        data = None
        with suppress(OSError, ValueError, EOFError, BadZipFile):  # absent or damaged: get it anew
            data = Prepared.load(results / file.file)
        if data is None:
            try:
                loaded = load_dataset(name, cache=downloads)
            except MissingDataset as error:
                missing[name] = str(error)
                continue
            data = Prepared.from_frame(loaded.data, loaded.target)
            data.save(results / file.file)
        gathered.append(Gathered(_describe(data, file, own=False, notes=[]), file))
    return gathered, missing


def gather_own(entries: list[dict[str, Any]], taken: set[str], results: Path) -> list[Gathered]:
    if not entries:
        return []
    from luciola.datasets.own import read_own

    gathered = []
    taken = taken | {ALL}
    for entry in entries:
        options = ReadOptions(**{key: _as_text(value) for key, value in entry.items()})
        if options.name in taken:
            raise LuciolaError(f"The data set name {options.name!r} is taken; choose another.")
        number = options.openml_id
        stem = options.name or (f"openml-{number}" if number else Path(options.file).stem)
        numbered = (f"{stem} ({n})" for n in range(2, len(taken) + 3))
        name = next(name for name in (stem, *numbered) if name not in taken)
        taken.add(name)

        reading = read_own(options)
        data = Prepared.from_frame(reading.data, reading.target)
        fingerprint = data.fingerprint()
        variant = hashlib.sha256(
            repr(data.classes.tolist()).encode() + data.file_positions.tobytes()
        )
        path = f"data/own-{fingerprint[:12]}{variant.hexdigest()[:4]}.npz"
        # Streams follow the values, so that renaming or resaving a file changes no result.
        file = DatasetFile(name, path, fingerprint, fingerprint)
        data.save(results / file.file)
        gathered.append(Gathered(_describe(data, file, own=True, notes=reading.notes), file))
    return gathered


def _as_text(value: Any) -> Any:
    """YAML reads a column called 2020, or a code such as -999, as a number."""
    if isinstance(value, list):
        return [str(item) for item in value]
    return value if isinstance(value, bool | None) else str(value)


def _describe(data: Prepared, file: DatasetFile, *, own: bool, notes: list[str]) -> DatasetInfo:
    missing = np.isnan(data.values).sum() + (data.values[:, data.nominal] == MISSING_LEVEL).sum()
    return DatasetInfo(
        name=file.name,
        rows=len(data.labels),
        train_rows=training_size(len(data.labels)),
        columns=len(data.nominal),
        nominal_columns=int(data.nominal.sum()),
        inputs=Scaling(data.values, data.nominal)(data.values[:1]).shape[1],
        missing_cells=int(missing),
        classes=data.classes.tolist(),
        hash=file.hash,
        own=own,
        notes=notes,
    )
