"""Gets one data set, a benchmark or a user's, as prepared arrays and a description."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from luciola._util.paths import ROOT
from luciola._util.yaml_files import read_yaml
from luciola.datasets.catalogue import CATALOGUE, TARGET
from luciola.datasets.group_splits import GroupedRows
from luciola.datasets.options import WARNING, ReadOptions
from luciola.datasets.prepared import PreparedData
from luciola.datasets.scaling import MISSING_LEVEL
from luciola.datasets.sources.downloads import Downloader


@dataclass(frozen=True)
class DatasetInfo:
    """What the report says about a data set: its sizes, its classes, and how it was read."""

    name: str
    rows: int
    columns: int
    nominal_columns: int
    inputs: int
    missing_cells: int
    classes: list[str]
    hash: str
    from_user: bool = False
    notes: list[str] = field(default_factory=list)
    """How a user's file was read."""
    class_sizes: list[int] = field(default_factory=list)
    levels: dict[str, list[str] | None] = field(default_factory=dict)
    """Each column, with its levels if it is nominal."""
    groups: int = 0
    """How many groups its rows form, if some rows must stay on one side of a split."""

    @property
    def numeric_names(self) -> list[str]:
        return [name for name, levels in self.levels.items() if levels is None]

    @property
    def warnings(self) -> list[str]:
        """The notes that must stand beside a result."""
        return [note.removeprefix(WARNING) for note in self.notes if note.startswith(WARNING)]


def prepare_dataset(
    name: str, options: ReadOptions | None, cache: Path | None, downloader: Downloader
) -> tuple[PreparedData, DatasetInfo]:
    """Load a set, and return its arrays and its description.

    A user's set has `options`. One that no source can supply raises `MissingDataset`.
    """
    from luciola.datasets.levels import find_levels

    groups = None
    is_benchmark = options is None or _is_in_wider_suite(options)
    if options:
        from luciola.datasets.groups import find_groups
        from luciola.datasets.readers.labelled_table import read_labelled_table
        from luciola.datasets.sources.url import fetch

        copy = fetch(name, options, cache, downloader) if options.is_address else None
        reading = read_labelled_table(options, cache, copy)
        frame, target, notes = reading.data, reading.target, reading.notes
        if target is None:  # one class, with no name
            target = pd.Series("", frame.index)
        if options.needs_target and not (options.no_groups or is_benchmark):
            groups, found = find_groups(frame, target, reading.subjects)
            notes = [*notes, *found]
    else:
        from luciola.datasets.loading import load_table
        from luciola.datasets.sources.cache import cache_folder

        table, _ = load_table(name, cache_folder(cache), downloader)
        frame, target, notes = table.drop(columns=TARGET), table[TARGET], []
    data = replace(
        PreparedData.from_frame(frame, target, groups), tests_every_class=not is_benchmark
    )
    notes = [*notes, *_untestable_classes(data)]
    missing = np.isnan(data.values).sum() + (data.values[:, data.nominal] == MISSING_LEVEL).sum()
    return data, DatasetInfo(
        name=name,
        rows=len(data.labels),
        columns=len(data.nominal),
        nominal_columns=int(data.nominal.sum()),
        inputs=sum(
            len(np.unique(column)) if is_nominal else 1
            for column, is_nominal in zip(data.values.T, data.nominal, strict=True)
        ),
        missing_cells=int(missing),
        classes=data.classes.tolist(),
        hash=data.fingerprint() if options else CATALOGUE[name].table_hash,
        from_user=options is not None,
        notes=notes,
        class_sizes=np.bincount(data.labels).tolist(),
        levels=dict(zip(frame.columns, find_levels(frame), strict=True)),
        groups=0 if groups is None else int(groups.max()) + 1,
    )


def _untestable_classes(data: PreparedData) -> list[str]:
    """Return a warning that names any class of several rows that its groups keep in training."""
    if data.groups is None:
        return []
    is_testable = GroupedRows(data.labels, data.groups).testable_classes()
    names = data.classes[~is_testable & (np.bincount(data.labels) > 1)].tolist()
    if not names:
        return []
    return [
        f"{WARNING}a group that holds all of a class always trains, so no row is tested of "
        + ", ".join(map(repr, names))
    ]


def _is_in_wider_suite(options: ReadOptions) -> bool:
    """Whether the file is one of the wider suite's, which keep the paper's protocol.

    The checksum tells, so that every copy of wider.yaml gives the reported numbers.
    """
    if not options.sha256 or options.groups:
        return False
    suite = read_yaml(ROOT / "workflow/wider.yaml")["extra_datasets"]
    return options.sha256 in [entry.get("sha256") for entry in suite]
