"""Downloads from OpenML and UCI, with a limit on the time that a bad server can cost."""

import logging
import os
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from unittest.mock import patch

from luciola.errors import LuciolaError

UCI_URL = "https://archive.ics.uci.edu/ml/machine-learning-databases"
PATIENCE = 20.0
"""Seconds that one server's failures may cost, over all the sets."""
_FORGIVEN_AFTER = 120.0
_failures: dict[str, list[tuple[float, float]]] = defaultdict(list)  # when, and what it cost


def from_openml(openml_id: int, patience: float | None = None) -> str:
    """Return the ARFF text of a data set."""
    _require_online()
    import openml  # slow to import, and it makes folders

    server = os.environ.get("LUCIOLA_OPENML_URL", openml.config.server)

    def download() -> str:
        dataset = openml.datasets.get_dataset(openml_id, download_data=True)
        return Path(str(dataset.data_file)).read_text(encoding="utf-8")

    # openml never rechecks its cache and is not safe in parallel, so it gets an empty one each
    # time. It checks a sum for ARFF but not for parquet, and its retries take 10 s a set.
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as cache,
        patch.dict(os.environ, OPENML_SKIP_PARQUET="true"),
        patch.multiple(
            openml.config, server=server, connection_n_retries=1, _root_cache_directory=Path(cache)
        ),
    ):
        return _within_patience(server, download, patience or PATIENCE)


def from_uci(folder: str, file: str, sha256: str) -> str:
    """Return the text of one of UCI's files."""
    _require_online()
    import pooch

    server = os.environ.get("LUCIOLA_UCI_URL", UCI_URL)
    pooch.get_logger().setLevel(logging.WARNING)

    def download() -> str:
        with TemporaryDirectory() as scratch:
            saved = pooch.retrieve(f"{server}/{folder}/{file}", f"sha256:{sha256}", path=scratch)
            return Path(saved).read_text(encoding="utf-8")

    return _within_patience(server, download, PATIENCE)


def _require_online() -> None:
    if os.environ.get("LUCIOLA_OFFLINE", "").lower() not in ("", "0", "false", "no"):
        raise LuciolaError("not tried, as LUCIOLA_OFFLINE is set")


def _within_patience(server: str, download: Callable[[], str], patience: float) -> str:
    """Download in a thread that can be abandoned: openml has no timeout, and a server may drip."""
    start = time.monotonic()
    left = patience - sum(cost for at, cost in _failures[server] if start - at < _FORGIVEN_AFTER)
    if left <= 0:
        raise LuciolaError("not tried, as the server has not been answering")
    outcome: Future[str] = Future()

    def work() -> None:
        try:
            outcome.set_result(download())
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=work, daemon=True).start()
    try:
        return outcome.result(timeout=left)
    except Exception as error:
        _failures[server].append((time.monotonic(), time.monotonic() - start))
        raise LuciolaError(_cause(error) if outcome.done() else "no answer in time") from error


def _cause(error: Exception) -> str:
    if "checksum" in str(error).lower() or "hash" in str(error).lower():
        return "the download has a wrong checksum"
    if "Connection" in type(error).__name__:
        return "could not connect"
    return " ".join(str(error).split())[:160] or type(error).__name__
