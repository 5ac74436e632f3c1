"""The process in which the `openml` package gets one set. `openml.py` starts it.

The package makes every request and reads every reply. This file adds what it lacks: a timeout, a
limit on size, a lock, and a check of what it has cached.
"""

import os
import pickle
import re
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import urllib3
from filelock import FileLock

from luciola._util.files import write
from luciola._util.orphans import when_orphaned
from luciola.datasets.options import check_file
from luciola.datasets.sources import downloads
from luciola.datasets.sources.downloads import DAMAGED, DeadServer, Transient, with_retries
from luciola.datasets.sources.openml import OpenmlDownload, Order, overrules
from luciola.errors import LuciolaError

_DESCRIPTION = "description.xml"
_ARFF = "dataset.arff"
_SKIP_PARQUET = "OPENML_SKIP_PARQUET"
_BUSY = 107
_LONGEST_WAIT = 120.0
"""Seconds, after which a process goes on without its turn, as the holder may be suspended."""

_Files = dict[str, bytes]
"""The files of a set's folder in the package's cache, by name."""


def carry_out(order: Order) -> OpenmlDownload:
    """Return the set from the package's cache if its ARFF is whole there, and else download it."""
    config = import_package().config
    if order.settings:
        config.set_root_cache_directory(order.settings["cachedir"])
    server = order.settings.get("server", config.server)
    key = order.settings.get("apikey", config.apikey)
    if overrules(order.mirror, server):
        server, key = order.mirror, ""  # a key is for the server that it was set with
    with patch.multiple(config, server=server, apikey=key, connection_n_retries=1):
        folder = Path(config.get_cache_directory(), "datasets", str(order.number))
        with _taking_turns(folder):
            return _Set(order, folder).get()


def import_package() -> Any:
    """Import `openml`, without the folders that it makes then, as a home may be read-only."""
    try:
        with patch.object(Path, "mkdir"):
            import openml
    except ImportError as error:
        raise LuciolaError(f"the openml package cannot be imported: {error}") from None
    except Exception as error:  # its message may quote the line with the API key
        raise LuciolaError(
            f"the openml package did not start, with {type(error).__name__}; check its config file"
        ) from None
    return openml


class _Set:
    """One set, as the package gets it."""

    def __init__(self, order: Order, folder: Path) -> None:
        self.order = order
        self.folder = folder
        self.parquet = f"dataset_{order.number}.pq"
        self.skips_parquet = os.environ.get(_SKIP_PARQUET, "").casefold() == "true"

    def get(self) -> OpenmlDownload:
        if served := self._cached(_ARFF):
            return served
        try:
            return self._download()
        except LuciolaError:
            if not self.skips_parquet and (served := self._cached(self.parquet)):
                return served
            raise

    def _cached(self, name: str) -> OpenmlDownload | None:
        """Return the file of that name in the package's cache, if it is there and whole."""
        with suppress(OSError, LuciolaError):
            check_file(self.folder / name)
            files = {file: (self.folder / file).read_bytes() for file in (_DESCRIPTION, name)}
            return self._file(name, files)
        return None

    def _download(self) -> OpenmlDownload:
        """Download the description, and then the ARFF or else the Parquet."""
        dataset, described = with_retries(partial(self._call, None, {}))
        kinds = {"ARFF": _ARFF}
        if not self.skips_parquet and b"parquet_url" in described[_DESCRIPTION]:
            kinds["Parquet"] = self.parquet
        failures = {}
        for kind, name in kinds.items():
            try:
                with self.order.downloader.asking(kind, dataset.url):
                    return with_retries(partial(self._file, name, described))
            except LuciolaError as error:
                failures[kind] = error
        causes = ", and ".join(f"for the {kind}, {error}" for kind, error in failures.items())
        is_dead = all(isinstance(error, DeadServer) for error in failures.values())
        raise DeadServer(causes) if is_dead else LuciolaError(causes)

    def _file(self, name: str, given: _Files) -> OpenmlDownload:
        """Check the set's ARFF or Parquet, which is downloaded if not given, and cache it."""
        dataset, files = self._call(name, given)
        md5 = dataset.md5_checksum or ""
        targets = [dataset.default_target_attribute]
        ignored = [dataset.row_id_attribute, *(dataset.ignore_attribute or [])]
        content = files[name]
        if name == _ARFF:  # the package writes it as text, which on Windows changes the line ends
            content = content.replace(os.linesep.encode(), b"\n")
        served = OpenmlDownload(content, md5, [*filter(None, targets)], [*filter(None, ignored)])
        if served.is_parquet != (name == self.parquet) or not served.is_whole():
            raise Transient(DAMAGED)
        with suppress(OSError):  # a cache that cannot be written only costs another download
            for file in (name, _DESCRIPTION):
                write(self.folder / file, files[file])
        return served

    def _call(self, name: str | None, given: _Files) -> tuple[Any, _Files]:
        """Have the package get the description and the file of that name, where they are not given.

        It works in a scratch copy of the set's folder. In the user's own, it would leave half
        written files if it were killed, and delete the whole folder if a request failed.
        """
        openml = import_package()
        if name == self.parquet:
            given = given | {_ARFF: b""}  # or it would fall back on the ARFF, which has failed
        with (
            TemporaryDirectory() as scratch,
            patch.object(openml.config, "get_cache_directory", lambda: scratch),
            patch.dict(os.environ, {_SKIP_PARQUET: str(name != self.parquet)}),
        ):
            folder = Path(scratch, "datasets", str(self.order.number))
            for file, content in given.items():
                write(folder / file, content)
            with _guarded_connections() as statuses:
                try:
                    dataset = openml.datasets.get_dataset(self.order.number, bool(name))
                    wanted = filter(None, (_DESCRIPTION, name))
                    return dataset, {file: (folder / file).read_bytes() for file in wanted}
                except LuciolaError:
                    raise
                except Exception as error:  # a reply that it does not expect may raise anything
                    raise _in_short(error, statuses[-1] if statuses else None) from None


def _in_short(error: Exception, status: int | None) -> LuciolaError:
    """Return a short error for one of the package's. `status` is that of the last reply."""
    exceptions = import_package().exceptions
    if isinstance(error, exceptions.OpenMLServerException | exceptions.OpenMLPrivateDatasetError):
        if getattr(error, "code", None) == _BUSY:
            return Transient(f"its database is busy (error {_BUSY})")
        words = " ".join(error.message.removesuffix(" - None").split())
        words = re.sub(r"api_key=\w+", "api_key=...", words)  # a server may quote the request
        return LuciolaError(f'it answered "{words[:200]}"')
    if isinstance(error, exceptions.OpenMLNotAuthorizedError):
        return LuciolaError("it refused the API key in the openml package's settings")
    if status and status >= 400:
        return downloads.status_failure(status)
    if isinstance(error, OSError) and error.strerror:
        return LuciolaError(error.strerror)
    if status is None:
        return LuciolaError(f"could not ask for it ({type(error).__name__})")
    return Transient(DAMAGED)


@contextmanager
def _guarded_connections() -> Iterator[list[int]]:
    """Hold each request to Luciola's limits on silence and size, and yield the replies' statuses.

    The package has no setting for either. It asks through requests and minio, which share urllib3.
    """
    urlopen, stream = urllib3.HTTPConnectionPool.urlopen, urllib3.HTTPResponse.stream
    statuses: list[int] = []

    def open_once(*arguments: Any, **options: Any) -> Any:
        options |= {"timeout": downloads.SILENCE, "retries": urllib3.Retry(0, read=False)}
        try:
            reply = urlopen(*arguments, **options)
        except urllib3.exceptions.HTTPError as error:
            raise downloads.connection_failure(error, has_answered=False) from None
        statuses.append(reply.status)
        if reply.status == 200:  # else requests guesses, and the package's checksum needs UTF-8
            reply.headers["Content-Type"] = "text/plain; charset=utf-8"
        return reply

    def stream_within_limit(*arguments: Any, **options: Any) -> Iterator[bytes]:
        try:
            yield from downloads.within_limit(stream(*arguments, **options))
        except urllib3.exceptions.HTTPError as error:
            raise downloads.connection_failure(error, has_answered=True) from None

    with (
        patch.object(urllib3.HTTPConnectionPool, "urlopen", open_once),
        patch.object(urllib3.HTTPResponse, "stream", stream_within_limit),
    ):
        yield statuses


@contextmanager
def _taking_turns(folder: Path) -> Iterator[None]:
    """Let one process at a time get a set. If one finds the server dead, those waiting give up."""
    note = folder.with_suffix(".luciola-dead")

    def last_note() -> str:
        with suppress(OSError):
            return note.read_text("utf-8", "replace")
        return ""

    before = last_note()
    with ExitStack() as stack:
        # A cache that cannot be written needs no lock. A timeout is an OSError too.
        with suppress(OSError, NotImplementedError):
            folder.parent.mkdir(parents=True, exist_ok=True)  # an older filelock does not
            stack.enter_context(FileLock(folder.with_suffix(".luciola-lock"), _LONGEST_WAIT))
        if last_note() not in (before, ""):
            raise DeadServer(last_note().partition(" ")[2])
        try:
            yield
        except DeadServer as error:
            with suppress(OSError):
                write(note, f"{time.time()} {error}")
            raise


def main() -> None:
    """Read an order from standard input, and write its outcome to standard output."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # which removes the scratch folder
    when_orphaned(os.getppid(), lambda: os.kill(os.getpid(), signal.SIGTERM))  # to free the lock
    order = pickle.load(sys.stdin.buffer)
    outcome: OpenmlDownload | LuciolaError
    with redirect_stdout(sys.stderr):
        try:
            outcome = carry_out(order)
        except LuciolaError as error:
            outcome = error
    pickle.dump((outcome, order.downloader), sys.stdout.buffer)


if __name__ == "__main__":
    main()
