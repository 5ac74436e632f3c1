"""Gets a catalogue set from the first source that has it right."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import arff
import pandas as pd
import platformdirs
from sklearn.utils import Bunch

from luciola.datasets import canonical, downloads
from luciola.datasets.catalogue import CATALOGUE, TARGET, Entry
from luciola.datasets.installed import INSTALLED
from luciola.errors import LuciolaError, require_choice
from luciola.storage import write


class MissingDataset(LuciolaError):
    """No source could supply a set."""


def load_dataset(name: str, *, cache: str | os.PathLike[str] | None = None) -> Bunch:
    """Return one of the 13 sets as `data`, a DataFrame, and `target`, a Series of labels.

    Rows are in file order (glass is sorted), and nominal columns are categoricals. The sources
    are, in order: the folder in LUCIOLA_DATA, what is installed, earlier downloads, OpenML and
    UCI. `source` names the one that served. Downloads are kept in `cache`, by default the user's
    cache folder.
    """
    require_choice("data set", name, CATALOGUE)
    entry = CATALOGUE[name]
    saved = Path(cache or platformdirs.user_cache_path("luciola")) / f"{name}.csv"
    causes = []
    for source, read in _sources(name, entry, saved):
        try:
            table = read()
        except (OSError, ValueError, KeyError, arff.ArffException) as error:
            causes.append(f"{source}: {getattr(error, 'strerror', None) or str(error).strip()}")
            continue
        if source in ("OpenML", "UCI"):
            with suppress(OSError):  # a cache that cannot be written only costs another download
                write(saved, _with_uci_labels(entry, table).to_csv(index=False))
        return Bunch(data=table.drop(columns=TARGET), target=table[TARGET], source=source)
    raise MissingDataset(
        f"{name} is missing ({'; '.join(causes)}). Put UCI's {' and '.join(entry.uci_files)} in a "
        "folder and name the folder in LUCIOLA_DATA, or run again online."
    )


def _sources(
    name: str, entry: Entry, saved: Path
) -> Iterator[tuple[str, Callable[[], pd.DataFrame]]]:
    if folder := os.environ.get("LUCIOLA_DATA"):
        paths = [Path(folder).expanduser() / file for file in entry.uci_files]
        texts = (path.read_text(encoding="utf-8-sig") for path in paths)
        yield "LUCIOLA_DATA", lambda: canonical.from_uci(entry, texts)
    if name in INSTALLED:
        yield "installed", lambda: _from_installed(name, entry)
    if saved.exists():
        yield "cache", lambda: canonical.from_cells(entry, pd.read_csv(saved, dtype=str))
    yield "OpenML", lambda: canonical.from_arff(entry, downloads.from_openml(entry.openml_id))
    if uci_folder := entry.uci_folder:
        files = (downloads.from_uci(uci_folder, *file) for file in entry.uci_files.items())
        yield "UCI", lambda: canonical.from_uci(entry, files)


def _from_installed(name: str, entry: Entry) -> pd.DataFrame:
    rows, labels = INSTALLED[name]()
    cells = pd.DataFrame(rows, columns=entry.features).assign(**{TARGET: labels})
    return canonical.from_cells(entry, cells)


def _with_uci_labels(entry: Entry, table: pd.DataFrame) -> pd.DataFrame:
    codes = {label: code for code, label in entry.classes.items()}
    return table.assign(**{TARGET: table[TARGET].map(codes)})
