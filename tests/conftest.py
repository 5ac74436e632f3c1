import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from servers import Server
from set_files import COMPLETE, DOWNLOADED

from luciola.datasets.sources import downloads

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


def pytest_configure():
    """On tables this small, threads only wait for each other. pytest's workers inherit this."""
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(name, "1")


@pytest.fixture(autouse=True)
def _isolated(monkeypatch, tmp_path):
    """No test reaches a network, or sees the user's data folder or cache."""
    for name in [name for name in os.environ if name.startswith("LUCIOLA_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("LUCIOLA_OFFLINE", "1")
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # workers take longer to start than most tests
    monkeypatch.setattr(sys, "path", [*sys.path])  # Luciola adds the working folder
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path / "cache")


@pytest.fixture(scope="session")
def shared():
    """The folder, beside the clone, with OpenML's files and what earlier releases stored."""
    if not (SHARED / "datasets").is_dir():
        pytest.skip("needs ../shared")
    return SHARED


@pytest.fixture(scope="session")
def independent():
    """The folder with an independent implementation's values."""
    return Path(__file__).resolve().parent / "independent"


@pytest.fixture(scope="session")
def set_files():
    """The folder with the sets' own files, in uci/, clustering/ and wider/."""
    if (SHARED / "datasets").is_dir():
        return SHARED / "datasets"
    if COMPLETE.is_file():
        return DOWNLOADED
    pytest.skip("needs the sets' files; run `python tests/set_files.py`")


@pytest.fixture
def all_sets(set_files, monkeypatch):
    folders = [str(set_files / folder) for folder in ("uci", "clustering")]
    monkeypatch.setenv("LUCIOLA_DATA", os.pathsep.join(folders))


@pytest.fixture
def server(monkeypatch):
    """Takes the place of every server that Luciola downloads from."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(downloads, "PAUSES", [0] * len(downloads.PAUSES))
    monkeypatch.setattr(downloads.DOWNLOADER, "_dead", {})
    with Server() as running:
        for name, value in running.environment.items():
            monkeypatch.setenv(name, value)
        yield running
