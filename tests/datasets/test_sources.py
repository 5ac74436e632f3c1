"""Every source of the 13 sets, with the downloads served over loopback."""

import hashlib
import shutil
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest

from luciola import LuciolaError, load_dataset, make_preprocessor
from luciola.datasets import downloads, sources
from luciola.datasets.canonical import table_hash
from luciola.datasets.catalogue import CATALOGUE
from luciola.datasets.installed import INSTALLED
from luciola.datasets.options import ReadOptions
from luciola.datasets.own import read_own


@pytest.fixture
def server(shared, monkeypatch, tmp_path):
    """Plays OpenML and UCI. Tests change `replies`, a dict from path to bytes."""
    replies, release = {}, threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            httpd.requests.append(self.path)
            if httpd.stalled:
                release.wait(30)
                return
            body = replies.get(self.path)
            self.send_response(404 if body is None else 200)
            self.end_headers()
            self.wfile.write(body or b"")

        def log_message(self, *_):
            pass

    httpd = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    httpd.replies, httpd.requests, httpd.stalled = replies, [], False
    address = f"http://127.0.0.1:{httpd.server_port}"
    template = (shared / "datasets/openml/61_description.xml").read_text()
    for entry in CATALOGUE.values():
        arff = next(shared.glob(f"datasets/openml/{entry.openml_id}_*.arff")).read_bytes()
        description = (
            template.replace(
                "https://api.openml.org/data/v1/download/61/iris", f"{address}/{entry.openml_id}"
            )
            .replace("https://data.openml.org", address)
            .replace("<oml:id>61", f"<oml:id>{entry.openml_id}")
            .replace("ad484452702105cbf3d30f8deaba39a9", hashlib.md5(arff).hexdigest())
        )
        replies[f"/api/v1/xml/data/{entry.openml_id}"] = description.encode()
        replies[f"/{entry.openml_id}.arff"] = arff
        for file in entry.uci_files:
            replies[f"/uci/{entry.uci_folder}/{file}"] = (
                shared / "datasets/uci" / file
            ).read_bytes()

    monkeypatch.setenv("LUCIOLA_OPENML_URL", f"{address}/api/v1/xml")
    monkeypatch.setenv("LUCIOLA_UCI_URL", f"{address}/uci")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.delenv("LUCIOLA_OFFLINE")
    monkeypatch.setattr(sources, "INSTALLED", {})
    downloads._failures.clear()
    threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
    yield httpd
    release.set()
    httpd.shutdown()
    httpd.server_close()


def assert_same(one, other):
    pd.testing.assert_frame_equal(one.data, other.data, check_exact=True)
    pd.testing.assert_series_equal(one.target, other.target)


@pytest.mark.parametrize("name", CATALOGUE)
def test_every_source_gives_the_same_table(name, server, shared, monkeypatch, tmp_path):
    entry = CATALOGUE[name]
    loaded = [load_dataset(name, cache=tmp_path / "a"), load_dataset(name, cache=tmp_path / "a")]
    if entry.uci_folder:
        del server.replies[f"/api/v1/xml/data/{entry.openml_id}"]
        loaded.append(load_dataset(name, cache=tmp_path / "b"))
    if name in INSTALLED:
        monkeypatch.setattr(sources, "INSTALLED", INSTALLED)
        loaded.append(load_dataset(name))
    monkeypatch.setenv("LUCIOLA_DATA", str(shared / "datasets/uci"))
    from_folder = load_dataset(name)

    served = [
        "OpenML",
        "cache",
        *["UCI"] * bool(entry.uci_folder),
        *["installed"] * (name in INSTALLED),
    ]
    assert [dataset.source for dataset in [*loaded, from_folder]] == [*served, "LUCIOLA_DATA"]
    for dataset in loaded:
        assert_same(dataset, from_folder)


@pytest.mark.parametrize("name", CATALOGUE)
@pytest.mark.usefixtures("all_sets")
def test_shapes(name, shared):
    expected = pd.read_csv(shared / "expected.csv", index_col=0).loc[name]
    dataset = load_dataset(name)
    assert dataset.data.shape == (expected.rows, expected["columns"])
    assert dataset.data.isna().sum().sum() == expected.missing_cells
    assert "/".join(map(str, dataset.target.value_counts())) == expected.class_sizes
    assert make_preprocessor().fit_transform(dataset.data).shape[1] == expected.inputs


def test_the_hash_ignores_row_order_and_nothing_else():
    iris = load_dataset("iris")
    table = iris.data.assign(**{"class": iris.target})
    assert table_hash(table[::-1]) == CATALOGUE["iris"].table_hash
    table.iloc[0, 0] += 1e-6
    assert table_hash(table) != CATALOGUE["iris"].table_hash


@pytest.mark.parametrize("kept", [0, 500])
def test_a_cached_file_cut_short_is_fetched_again(kept, server, tmp_path):
    whole = load_dataset("heart", cache=tmp_path)
    (tmp_path / "heart.csv").write_bytes((tmp_path / "heart.csv").read_bytes()[:kept])
    again = load_dataset("heart", cache=tmp_path)
    assert again.source == "OpenML"
    assert_same(again, whole)


def test_a_wrong_checksum_goes_to_the_next_source_and_then_to_an_error(server, tmp_path):
    server.replies["/39.arff"] += b"\n"
    assert load_dataset("ecoli", cache=tmp_path / "a").source == "UCI"
    server.replies["/uci/ecoli/ecoli.data"] += b"\n"
    with pytest.raises(LuciolaError, match=r"ecoli is missing.*OpenML.*checksum.*UCI.*checksum"):
        load_dataset("ecoli", cache=tmp_path / "b")
    assert not (tmp_path / "b").exists()


def test_a_stalled_server_is_waited_for_once_and_not_for_each_set(server, monkeypatch):
    assert 2 * downloads.PATIENCE < 60
    monkeypatch.setattr(downloads, "PATIENCE", 1.0)
    server.stalled = True
    for name in CATALOGUE:
        with pytest.raises(LuciolaError, match=f"{name} is missing.*answer"):
            load_dataset(name)
    assert len(server.requests) == 2


def test_a_dead_server(server, monkeypatch):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        for variable in ("LUCIOLA_OPENML_URL", "LUCIOLA_UCI_URL"):
            monkeypatch.setenv(variable, f"http://127.0.0.1:{unheard.getsockname()[1]}")
        with pytest.raises(
            LuciolaError, match=r"OpenML: could not connect.*UCI: could not connect"
        ):
            load_dataset("glass")


def test_offline_asks_no_server(server, monkeypatch):
    monkeypatch.setenv("LUCIOLA_OFFLINE", "1")
    with pytest.raises(LuciolaError, match=r"LUCIOLA_OFFLINE.*glass\.data.*LUCIOLA_DATA"):
        load_dataset("glass")
    assert not server.requests


def test_a_wrong_file_in_the_folder_is_refused(shared, tmp_path, monkeypatch):
    file = tmp_path / "glass.data"
    shutil.copyfile(shared / "datasets/uci/glass.data", file)
    file.write_text(file.read_text().replace("13.64", "13.65", 1))
    monkeypatch.setenv("LUCIOLA_DATA", str(tmp_path))
    with pytest.raises(LuciolaError, match="pinned hash"):
        load_dataset("glass")


@pytest.mark.parametrize("file", ["29", "openml:29"])
def test_a_users_openml_id(file, server):
    reading = read_own(ReadOptions(file, "class"))
    assert reading.data.shape == (690, 15)
    assert reading.data.select_dtypes("category").shape[1] == 9
    assert set(reading.target) == {"+", "-"}
