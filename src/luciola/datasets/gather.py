"""Gets one data set, a benchmark or a user's, as prepared arrays and a description."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from luciola.datasets.catalogue import CATALOGUE, TARGET
from luciola.datasets.downloads import Downloader
from luciola.datasets.options import ReadOptions
from luciola.datasets.prepared import Prepared
from luciola.datasets.scaling import MISSING_LEVEL, Scaling


@dataclass(frozen=True)
class DatasetInfo:
    name: str
    rows: int
    columns: int
    nominal_columns: int
    inputs: int
    missing_cells: int
    classes: list[str]
    hash: str
    own: bool = False
    notes: list[str] = field(default_factory=list)
    """How a user's file was read."""


def gather(
    name: str, options: ReadOptions | None, cache: Path | None, downloader: Downloader
) -> tuple[Prepared, DatasetInfo]:
    """A user's set has `options`. One that no source can supply raises MissingDataset."""
    if options:
        from luciola.datasets.addressed import fetch
        from luciola.datasets.own import read_own

        copy = fetch(name, options, cache, downloader) if options.is_address else None
        reading = read_own(options, cache, copy)
        data, notes = Prepared.from_frame(reading.data, reading.target), reading.notes
    else:
        from luciola.datasets.sources import cache_folder, load_table

        table, _ = load_table(name, cache_folder(cache), downloader)
        data, notes = Prepared.from_frame(table.drop(columns=TARGET), table[TARGET]), []
    missing = np.isnan(data.values).sum() + (data.values[:, data.nominal] == MISSING_LEVEL).sum()
    return data, DatasetInfo(
        name=name,
        rows=len(data.labels),
        columns=len(data.nominal),
        nominal_columns=int(data.nominal.sum()),
        inputs=Scaling(data.values, data.nominal)(data.values[:1]).shape[1],
        missing_cells=int(missing),
        classes=data.classes.tolist(),
        hash=data.fingerprint() if options else CATALOGUE[name].table_hash,
        own=options is not None,
        notes=notes,
    )
