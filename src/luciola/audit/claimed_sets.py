"""Gets the data sets that a table's claims are about."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from luciola.audit.claimed_value import ClaimedValue
from luciola.audit.dataset_names import (
    NAMED_SETS,
    has_other_sizes,
    identify,
    namesake_of,
    override_for,
    set_flag,
    sizes_beside,
    sizes_in,
)
from luciola.clustering.objectives import OBJECTIVES
from luciola.clustering.points import Points, complete_rows, other_versions, points_of
from luciola.datasets.catalogue import CATALOGUE
from luciola.datasets.options import ReadOptions, is_number, simplify
from luciola.datasets.preparation import DatasetInfo, prepare_dataset
from luciola.datasets.prepared import PreparedData
from luciola.datasets.sources.downloads import DOWNLOADER
from luciola.errors import LuciolaError, MissingDataset
from luciola.report.wording import listed

_CORRECTED_IRIS = "iris-corrected"
_BETTER_KNOWN_AS = {
    "cancer": "WDBC",
    "thyroid": "New Thyroid",
    "diabetes": "Pima",
    _CORRECTED_IRIS: "as scikit-learn and R have it",
    "ecoli-whole": "with all its rows",
}
_OTHER_VERSIONS = {
    "iris": _CORRECTED_IRIS,
    _CORRECTED_IRIS: "iris",
    "ecoli": "ecoli-whole",
    "ecoli-whole": "ecoli",
    "heart": "statlog-heart",
}
"""For a name that papers use for two sets, the other one."""
_LISTED_CLASSES = {"glass": 7}


@dataclass(frozen=True, eq=False)
class LoadedSet:
    """A data set's values and description. It compares by identity, so it can key a cache."""

    data: PreparedData
    info: DatasetInfo
    other_version: "LoadedSet | None" = None
    """The other set that papers call by its name, if there is one and it could be had."""
    kept_nominal: Sequence[str] = ()
    """The columns that the user says are categories, even if they are written as numbers."""

    @property
    def full_name(self) -> str:
        """Its name, with what others know it by."""
        name = self.info.name
        if self.info.from_user or name not in _BETTER_KNOWN_AS:
            return name
        return f"{name} ({_BETTER_KNOWN_AS[name]})"

    @property
    def description(self) -> str:
        """A sentence that says which set this is, for a finding's assumptions."""
        info = self.info
        text = f"The set is {self.full_name}: {info.rows:,} rows, {info.columns} columns"
        if self._class_count > 1:
            text += f", {self._class_count} classes"
        entry = None if info.from_user else CATALOGUE.get(info.name)
        if entry and entry.changes:
            text += f"; {entry.changes}"
        return f"{text}."

    def has_sizes_in(self, name: str) -> bool:
        """Whether any sizes after the name are this set's, with or without its incomplete rows."""
        info = self.info
        return any(
            not has_other_sizes(name, rows, info.columns, classes)
            for rows in (info.rows, self._complete_rows)
            for classes in (self._class_count, self.listed_classes or self._class_count)
        )

    def is_shown_by(self, name: str, sizes: Collection[int]) -> bool:
        """Whether its number of rows stands after a name that fits it, or in the sizes beside."""
        stated = {*sizes, *sizes_in(name)}
        return self.has_sizes_in(name) and bool(stated & {self.info.rows, self._complete_rows})

    def centres_shown_by(self, name: str, sizes: Collection[int]) -> int | None:
        """Return the number of classes that its source lists, if the table's sizes give that."""
        stated = {*sizes, *sizes_in(name)}
        if self.is_shown_by(name, sizes) and self._class_count not in stated:
            return self.listed_classes if self.listed_classes in stated else None
        return None

    @property
    def listed_classes(self) -> int | None:
        """The number of classes that its source lists, where one of them has no rows."""
        return None if self.info.from_user else _LISTED_CLASSES.get(self.info.name)

    @property
    def has_unknown_versions(self) -> bool:
        """Whether papers cluster a version that we lack, as by coding its nominal columns."""
        if self.info.from_user:
            return False
        is_lacking = self.info.name in _OTHER_VERSIONS and not self.other_version
        return is_lacking or bool(self.info.nominal_columns)

    def points(self, clusters: int | None) -> Points:
        """Return the rows to cluster. By default there is a cluster for each class."""
        return points_of(self.info.name, self._as_numbers, clusters)

    @property
    def what_is_clustered(self) -> str:
        """A sentence on the rows and columns that are clustered, or "" if they all are."""
        numeric = int((~self._as_numbers.nominal).sum())
        if (self._complete_rows, numeric) == (self.info.rows, self.info.columns):
            return ""
        return (
            f"Its {numeric} numeric columns are clustered, in the {self._complete_rows:,} rows "
            "that have them all."
        )

    @property
    def clustering_doubts(self) -> tuple[str, ...]:
        """Sentences on how its clustered columns may differ from the paper's."""
        info, nominal = self.info, self._as_numbers.nominal
        numeric = [
            name for name, left_out in zip(info.levels, nominal, strict=True) if not left_out
        ]
        if info.from_user:
            doubt = f"{info.name} is clustered by the columns {listed(numeric)}."
            if self._class_count < 2:
                doubt += " A class column among these must be named with --target."
            return (doubt,)
        if info.nominal_columns:
            return (f"{info.name} is clustered by its {len(numeric)} numeric columns alone.",)
        return ()

    @property
    def _class_count(self) -> int:
        """The number of classes. That of the rows with no label, which has no name, is none."""
        return sum(name != "" for name in self.info.classes)

    @cached_property
    def _complete_rows(self) -> int:
        return int(complete_rows(self._as_numbers).sum())

    @cached_property
    def _as_numbers(self) -> PreparedData:
        """The data, with a user's nominal columns of numbers as those numbers.

        An ARFF file may declare such a column nominal, and papers cluster by it all the same.
        """
        if not self.info.from_user:
            return self.data
        values, nominal = self.data.values.copy(), self.data.nominal.copy()
        kept = set(map(simplify, self.kept_nominal))
        for column, (name, levels) in enumerate(self.info.levels.items()):
            if levels and all(map(is_number, levels)) and simplify(name) not in kept:
                numbers = [float(level.replace(",", ".")) for level in levels]
                # A missing level's code is -1, and so takes the last of these.
                values[:, column] = np.array([*numbers, np.nan])[values[:, column].astype(int)]
                nominal[column] = False
        return replace(self.data, values=values, nominal=nominal)


@dataclass
class ClaimedSets:
    """What each name in a table stands for."""

    loaded: dict[str, LoadedSet] = field(default_factory=dict)
    missing: dict[str, str] = field(default_factory=dict)
    """For each other name, why it has no set."""
    doubts: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """Sentences on what was guessed in finding a name's set, or in reading its file."""
    namesakes: dict[str, str] = field(default_factory=dict)
    """For a name that may also mean another classification task: what that is."""
    files: list[str] = field(default_factory=list)
    """The user's files among the sets."""


def load_sets(
    claims: Sequence[ClaimedValue],
    set_overrides: Mapping[str, str],
    folder: Path,
    read_options: Mapping[str, Any],
) -> ClaimedSets:
    """Load the set behind each name that the claims use.

    A set that cannot be had is no error, so that the other sets' claims are still audited.

    Parameters
    ----------
    claims
        The claims of one file.
    set_overrides
        What `--set` says that names mean. Their sizes are then not checked.
    folder
        Where to look for a file that is not in the working directory.
    read_options
        Keywords of `ReadOptions`, for the sets that are the user's files. "target" is a list: one
        class column for all the files, or one for each.
    """
    sets = ClaimedSets()
    identified = identify(claims, set_overrides, folder, sets.doubts)
    sets.files = _files_in_order(identified, set_overrides)
    targets = _target_of_each(sets.files, read_options.get("target") or [None])
    by_source: dict[str, LoadedSet] = {}  # two names for one set share it

    for name in dict.fromkeys(claim.dataset for claim in claims):
        if name not in identified:
            sets.missing[name] = _unknown_name(name)
            continue
        source = identified[name]
        if source not in by_source:
            measures = {c.measure for c in claims if identified.get(c.dataset) == source}
            options = {**read_options, "target": targets.get(source)}
            try:
                by_source[source] = _load(source, options, not measures <= OBJECTIVES.keys())
            except MissingDataset as error:
                sets.missing[name] = str(error)
                continue
        loaded = by_source[source]
        other = loaded.other_version
        beside = sizes_beside(name, claims)
        if override_for(name, set_overrides):
            sets.loaded[name] = loaded
        elif other and other.is_shown_by(name, beside) and not loaded.is_shown_by(name, beside):
            sets.loaded[name] = built_in_set(other.info.name)
        elif loaded.has_sizes_in(name):
            sets.loaded[name] = loaded
            if not loaded.is_shown_by(name, beside) and (namesake := namesake_of(name)):
                sets.namesakes[name] = namesake
        else:
            sets.missing[name] = (
                f"{name!r} has other sizes than ours. {loaded.description} To use it anyway, pass "
                f"{set_flag(name, Path(source).name)}, and any other number of centres as "
                "--clusters."
            )
        sets.doubts[name] += [f"{loaded.info.name}: {why}." for why in loaded.info.warnings]
    return sets


def _files_in_order(identified: Mapping[str, str], set_overrides: Mapping[str, str]) -> list[str]:
    """Return the user's files: first in the order of --set, and then in that of the table."""
    asked = list(set_overrides.values())

    def position(name: str) -> int:
        override = override_for(name, set_overrides)
        return len(asked) if override is None else asked.index(override)

    sources = (identified[name] for name in sorted(identified, key=position))
    return [source for source in dict.fromkeys(sources) if source not in NAMED_SETS]


def _target_of_each(files: list[str], targets: list[str | None]) -> dict[str, str | None]:
    if len(targets) == 1:
        return dict.fromkeys(files, targets[0])
    if len(targets) != len(files):
        raise LuciolaError(
            f"Give --target once, or once for each file in this order: {listed(files)}."
        )
    return dict(zip(files, targets, strict=True))


def _load(source: str, read_options: Mapping[str, Any], needs_target: bool) -> LoadedSet:
    """Load one of our sets by its name, or a user's by its path."""
    if source in NAMED_SETS:
        return built_in_set(source)
    # A paper's number is judged on splits like the paper's, which keep no rows together.
    options = ReadOptions(source, **{**read_options, "no_groups": True}, needs_target=needs_target)
    data, info = prepare_dataset(options.path.name, options, None, DOWNLOADER)
    return LoadedSet(data, info, kept_nominal=options.nominal)


def built_in_set(name: str) -> LoadedSet:
    """Load one of our sets, with its other version if that can be had."""
    dataset = _one_version(name)
    if name in _OTHER_VERSIONS:
        with suppress(MissingDataset):
            return replace(dataset, other_version=_one_version(_OTHER_VERSIONS[name]))
    return dataset


def _one_version(name: str) -> LoadedSet:
    if name != _CORRECTED_IRIS:
        return LoadedSet(*prepare_dataset(name, None, None, DOWNLOADER))
    iris = _one_version("iris")
    (corrected,) = other_versions(iris.points(None))
    return LoadedSet(replace(iris.data, values=corrected.rows), replace(iris.info, name=name))


def _unknown_name(name: str) -> str:
    nearest = get_close_matches(name.lower(), NAMED_SETS, 1, cutoff=0.8)
    hint = f"Did you mean {nearest[0]!r}? " if nearest else ""
    return (
        f"Luciola has no set or file called {name!r}. {hint}Say which it is with "
        f"{set_flag(name, 'SET')}, or {set_flag(name, 'FILE')} and --target if it has classes."
    )
