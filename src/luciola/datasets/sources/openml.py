"""Gets a data set from OpenML, through the `openml` package.

The package runs in a process of its own, `openml_client.py`. It keeps its settings in globals,
sets up the root logger and has no timeout, and none of that may reach a program that uses Luciola.
"""

import configparser
import csv
import hashlib
import io
import json
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from luciola._util.files import checksum, write
from luciola.datasets.sources.downloads import Downloader
from luciola.errors import LuciolaError
from luciola.migration import upgrade_openml_record

_MAIN_SERVER = ("", "openml.org", "www.openml.org", "api.openml.org")


@dataclass(frozen=True)
class OpenmlDownload:
    """What OpenML served for a set: its ARFF or Parquet file, and what it says of it."""

    content: bytes
    md5: str
    """The ARFF's checksum, or "" if OpenML gives none."""
    target_lists: list[str]
    """Names of columns as OpenML gives them: one text may hold several, with commas between."""
    ignored_lists: list[str]

    @property
    def is_parquet(self) -> bool:
        return self.content.startswith(b"PAR1")

    @property
    def file(self) -> io.BytesIO:
        return io.BytesIO(self.content)

    @property
    def targets(self) -> list[str]:
        return _columns(self.target_lists)

    @property
    def ignored(self) -> list[str]:
        """The columns that OpenML says are no features."""
        return _columns(self.ignored_lists)

    def is_whole(self) -> bool:
        """Whether the file is undamaged: an ARFF has its checksum, and a Parquet can be read."""
        if self.is_parquet:  # OpenML gives no checksum for it
            import pyarrow.parquet

            with suppress(OSError, pyarrow.ArrowException):
                return pyarrow.parquet.read_table(self.file) is not None
            return False
        return self.md5 in ("", hashlib.md5(self.content, usedforsecurity=False).hexdigest())


@dataclass(frozen=True)
class Order:
    """What the client's process is asked for."""

    number: int
    mirror: str
    """LUCIOLA_OPENML_URL, or "" for the server in the package's settings."""
    settings: dict[str, Any]
    """The package's settings in the calling program, if that has imported it."""
    downloader: Downloader


def download(number: int, downloader: Downloader) -> OpenmlDownload:
    """Return the ARFF, or else the Parquet, of the set with this id."""
    mirror = os.environ.get("LUCIOLA_OPENML_URL", "")
    settings = _programs_settings()
    with downloader.asking("OpenML", mirror or settings.get("server", "")):
        return _run_client(Order(number, mirror, settings, downloader))


def overrules(mirror: str, server: str) -> bool:
    """Whether a mirror is named, and is not the user's own server."""
    return bool(mirror) and mirror.rstrip("/") != server.rstrip("/")


def copy_name(number: int) -> str:
    """Return a name for the set with this id, which on another server is another set."""
    server = _chosen_server()
    mirror = os.environ.get("LUCIOLA_OPENML_URL", "")
    if overrules(mirror, server) or urlsplit(server).netloc in _MAIN_SERVER:
        return f"openml-{number}"
    return f"openml-{number}-{checksum(server)[:8]}"


def cached(number: int, cache: Path, downloader: Downloader) -> OpenmlDownload:
    """Return a user's OpenML set from Luciola's cache, getting it if no whole copy is there."""
    record_file = cache / f"{copy_name(number)}.json"
    content_file = record_file.with_suffix(".data")
    with suppress(OSError, ValueError, TypeError, AttributeError):
        if record_file.exists():
            record = json.loads(record_file.read_bytes())
        else:
            record = upgrade_openml_record(record_file.with_suffix(".xml"))
        content = content_file.read_bytes()
        # OpenML has no checksum for a Parquet, which can be damaged and still be read.
        is_as_stored = record.pop("sha256", None) in (None, checksum(content))
        served = OpenmlDownload(content, **record)
        if is_as_stored and served.is_whole():
            return served
    try:
        served = download(number, downloader)
    except LuciolaError as error:
        raise LuciolaError(
            f"It could not be had from OpenML ({error}). Check the id, or download the file from "
            f"https://www.openml.org/d/{number} and name that."
        ) from None
    record = vars(served) | {"sha256": checksum(served.content)}
    with suppress(OSError):  # a cache that cannot be written only costs another download
        write(content_file, record.pop("content"))
        write(record_file, json.dumps(record))
    return served


def _programs_settings() -> dict[str, Any]:
    config = getattr(sys.modules.get("openml"), "config", None)
    return dict(config.get_config_as_dict()) if config else {}


def _chosen_server() -> str:
    """Return the server in the package's settings, or "", without the seconds of importing it.

    This only names copies. Where a request goes, the package decides.
    """
    if settings := _programs_settings():
        return settings["server"]
    folder = Path("~/.openml")
    if sys.platform == "linux":
        folder = Path(os.environ.get("XDG_CONFIG_HOME", "~/.config"), "openml")
    parser = configparser.RawConfigParser()
    with suppress(OSError, RuntimeError, configparser.Error):
        text = (folder / "config").expanduser().read_text("utf-8", "replace")
        parser.read_string(f"[DEFAULT]\n{text}")
    return parser.defaults().get("server", "").strip()


def _run_client(order: Order) -> OpenmlDownload:
    """Have a new process carry out the order. It goes by a pipe, since it may hold an API key."""
    # The process imports from where this one does, but a user's openml.py is not the package.
    folders = [str(folder) for folder in sys.path if not any(Path(folder).glob("openml.py"))]
    finished = subprocess.run(
        [sys.executable, "-P", "-m", f"{__name__}_client"],
        input=pickle.dumps(order),
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(folders)},
    )
    if finished.returncode:
        last_words = finished.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise LuciolaError(f"its client failed: {last_words or f'status {finished.returncode}'}")
    outcome, downloader = pickle.loads(finished.stdout)
    order.downloader.learn_from(downloader)
    if isinstance(outcome, LuciolaError):
        raise outcome
    return outcome


def _columns(lists: list[str]) -> list[str]:
    return [column for columns in csv.reader(lists, skipinitialspace=True) for column in columns]
