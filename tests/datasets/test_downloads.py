"""Downloads over a slow or flaky network, played on loopback with the sets that need no file."""

import socket
from dataclasses import replace

import arff
import pandas as pd
import pytest
from servers import answer, half, openml_error, silence, trickle

from luciola import LuciolaError, load_dataset
from luciola._util.files import checksum
from luciola.datasets import loading
from luciola.datasets.catalogue import CATALOGUE
from luciola.datasets.entry import SKIP, TARGET
from luciola.datasets.options import ReadOptions
from luciola.datasets.readers.labelled_table import read_labelled_table
from luciola.datasets.sources import downloads
from luciola.datasets.sources.downloads import Downloader
from luciola.datasets.sources.installed import INSTALLED

BUSY = openml_error(107, "Database connection error")
GATEWAY = answer(504, b"<html>\n<body><h1>504 Gateway Time-out</h1></body>\n</html>")
IRIS_AT_UCI = "/uci/iris/iris.data"


def as_arff(table):
    attributes = [
        (name, "REAL" if column.dtype.kind in "if" else sorted(set(column)))
        for name, column in table.items()
    ]
    document = {"relation": "set", "attributes": attributes, "data": table.to_numpy().tolist()}
    return arff.dumps(document).encode()


@pytest.fixture(autouse=True)
def tables(server, monkeypatch):
    """Serves each installed set in UCI's layout and in OpenML's, and returns what should come."""
    expected = {name: load_dataset(name) for name in INSTALLED}
    for name, build in INSTALLED.items():
        entry, (rows, labels) = CATALOGUE[name], build()
        cells = pd.DataFrame(rows, columns=entry.features)
        cells = cells.assign(**{TARGET: list(map(str, labels)), SKIP: 0})
        text = cells[entry.layout.split()].to_csv(header=False, index=False).encode()
        (file,) = entry.uci_files
        server.offer_uci(entry, {file: text})
        monkeypatch.setitem(CATALOGUE, name, replace(entry, uci_files={file: checksum(text)}))
        for column, codes in entry.openml_codes.items():
            cells[column] = cells[column].map({code: word for word, code in codes.items()})
        layout = entry.openml_layout.split() if entry.openml_layout else [*entry.features, TARGET]
        server.offer_openml(entry.openml_id, as_arff(cells[layout]))
    monkeypatch.setattr(loading, "INSTALLED", {})
    return expected


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(downloads, "SILENCE", 0.5)


@pytest.mark.parametrize("name", INSTALLED)
@pytest.mark.parametrize(
    ("gone", "source", "last_request"),
    [
        ([], "OpenML", ".arff"),
        (["/{}.arff"], "OpenML", ".pq"),
        (["/api"], "UCI", ".data"),
        (["/api", "/uci"], "UCI's zip", ".zip"),
    ],
)
def test_each_source_stands_in_for_the_one_before(name, gone, source, last_request, server, tables):
    for prefix in gone:
        server.forget(prefix.format(CATALOGUE[name].openml_id))
    for served in (source, "cache"):
        dataset = load_dataset(name)
        assert (dataset.source, server.requests[-1].endswith(last_request)) == (served, True)
        pd.testing.assert_frame_equal(dataset.data, tables[name].data, check_exact=True)
        pd.testing.assert_series_equal(dataset.target, tables[name].target)


@pytest.mark.parametrize("path", ["/api/data/61", "/61.arff"])
@pytest.mark.parametrize(
    "fault",
    [
        lambda _: BUSY,
        lambda _: GATEWAY,
        lambda _: answer(429),
        lambda _: lambda handler: None,
        half,
        lambda body: half(body, then=silence),
    ],
    ids=["107", "504", "429", "hangs up", "cut short", "stalls"],
)
@pytest.mark.usefixtures("impatient")
def test_a_passing_fault_is_tried_again(path, fault, server):
    server.replies[path] = [fault(server.replies[path]), server.replies[path]]
    assert load_dataset("iris").source == "OpenML"
    assert server.requests.count(path) == 2


@pytest.mark.parametrize("damage", [lambda b: b[:-30], lambda b: b[:40] + bytes(60) + b[100:]])
@pytest.mark.parametrize(
    ("path", "gone"),
    [
        ("/api/data/61", "/none"),
        ("/parquet/61.pq", "/61.arff"),
        ("/static/public/53/iris.zip", "/api"),
    ],
)
def test_a_damaged_file_with_no_checksum_is_tried_again(path, gone, damage, server):
    server.forget(gone)
    server.forget("/uci")
    server.replies[path] = [damage(server.replies[path]), server.replies[path]]
    assert len(load_dataset("iris").data) == 150
    assert server.requests.count(path) == 2


@pytest.mark.usefixtures("impatient")
def test_a_second_stall_ends_the_tries(server):
    server.replies["/61.arff"] = half(server.replies["/61.arff"], then=silence)
    assert load_dataset("iris").source == "OpenML"
    assert server.requests[1:] == ["/61.arff", "/61.arff", "/parquet/61.pq"]


def test_the_pauses_between_tries_are_taken_in_order(server, monkeypatch):
    slept = []
    monkeypatch.setattr(downloads, "PAUSES", (0.5, 1.0, 2.0))
    monkeypatch.setattr("time.sleep", slept.append)
    server.replies["/api/data/61"] = GATEWAY
    assert load_dataset("iris").source == "UCI"
    assert slept == [0.5, 1.0, 2.0]


def test_a_withdrawn_set_has_a_second_source_which_its_error_names(server, monkeypatch, tmp_path):
    copy = {
        "github_copy": "a/b/c0ffee/iris",
        "github_sha256": checksum(server.replies[IRIS_AT_UCI]),
    }
    entry = replace(CATALOGUE["iris"], uci_folder="", uci_zip="", **copy)
    monkeypatch.setitem(CATALOGUE, "iris", entry)
    server.replies["/api/data/61"] = BUSY
    with pytest.raises(LuciolaError, match=r"error 107.*githubusercontent.com/a/b/c0ffee/iris$"):
        load_dataset("iris")
    assert server.requests.count("/api/data/61") == 4
    server.offer_uci(entry, {"iris.data": server.replies[IRIS_AT_UCI]})
    assert load_dataset("iris").source == "GitHub"


@pytest.mark.usefixtures("impatient")
def test_the_limit_is_on_silence_and_not_on_the_whole_download(server):
    server.replies["/61.arff"] = trickle(server.replies["/61.arff"], seconds=3 * downloads.SILENCE)
    assert [load_dataset(name).source for name in ("iris", "wine")] == ["OpenML"] * 2
    assert server.requests.count("/61.arff") == 1


@pytest.mark.usefixtures("impatient")
def test_a_silent_server_is_waited_for_once_and_not_by_each_job(server, tmp_path):
    server.replies, server.otherwise = {}, silence
    for name in CATALOGUE:
        with pytest.raises(LuciolaError, match=f"{name} is missing.*no answer"):
            loading.load_table(name, tmp_path, Downloader(tmp_path / "notes"))
    assert sorted(path.split("/")[1] for path in server.requests) == ["api", "github", "uci"]


@pytest.mark.parametrize("kept", [0, 500])
def test_a_cached_file_cut_short_is_fetched_again(kept, tmp_path):
    load_dataset("wine", cache=tmp_path)
    (tmp_path / "wine.csv").write_bytes((tmp_path / "wine.csv").read_bytes()[:kept])
    assert load_dataset("wine", cache=tmp_path).source == "OpenML"


def test_no_source_gets_wrong_values_through(server, tmp_path):
    wrong = server.replies[IRIS_AT_UCI].replace(b"5.1", b"5.2", 1)
    arff_text = server.replies["/61.arff"]
    server.offer_openml(61, arff_text.replace(b"5.1", b"5.2", 1))
    server.replies["/61.arff"] = arff_text  # its md5 is now wrong, so the Parquet is read
    server.offer_uci(CATALOGUE["iris"], {"iris.data": wrong})
    with pytest.raises(LuciolaError, match=r"OpenML, UCI's zip: .*pinned hash; UCI: .*checksum"):
        load_dataset("iris", cache=tmp_path / "empty")
    assert not (tmp_path / "empty").exists()


def message(name):
    with pytest.raises(LuciolaError) as caught:
        load_dataset(name)
    (line,) = str(caught.value).splitlines()
    assert len(line) < 400
    return line


def test_an_error_page_gives_one_line_and_an_address(server):
    server.replies, server.otherwise = {}, GATEWAY
    line = message("iris")
    assert "HTTP 504" in line
    assert "<" not in line
    assert line.endswith("https://archive.ics.uci.edu/static/public/53/iris.zip")
    assert message("diabetes").endswith("/diabetes/pima-indians-diabetes.data")


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        (["LUCIOLA_OPENML_URL", "LUCIOLA_UCI_URL"], "could not connect)"),
        (["http_proxy"], "could not connect through the proxy)"),
    ],
)
def test_a_dead_server_or_proxy(variables, cause, monkeypatch):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        for variable in variables:
            monkeypatch.setenv(variable, f"http://127.0.0.1:{unheard.getsockname()[1]}")
        assert f"OpenML, UCI, UCI's zip: {cause}" in message("glass")


def test_offline_asks_no_server(server, monkeypatch):
    monkeypatch.setenv("LUCIOLA_OFFLINE", "1")
    assert "LUCIOLA_OFFLINE is set" in message("glass")
    assert not server.requests


@pytest.mark.parametrize(("name", "matters"), [("balance", True), ("iris", False)])
def test_row_order_is_checked_where_it_matters(name, matters, server, monkeypatch, tmp_path):
    entry = CATALOGUE[name]
    (file,) = entry.uci_files
    lines = server.replies[f"/uci/{entry.uci_folder}/{file}"].splitlines(keepends=True)
    (tmp_path / file).write_bytes(b"".join(reversed(lines)))
    monkeypatch.setenv("LUCIOLA_DATA", str(tmp_path))
    monkeypatch.setenv("LUCIOLA_OFFLINE", "1")
    if matters:
        assert "not in UCI's order" in message(name)
    else:
        assert load_dataset(name).source == "LUCIOLA_DATA"


@pytest.fixture
def users_set(server, tables):
    iris = tables["iris"]
    marked = {"serial": [7.5 * n for n in range(150)], "leak": iris.target, "a b": 1.0, "c": 2.0}
    server.offer_openml(
        9,
        as_arff(iris.data.assign(kind=iris.target, **marked)),
        ("default_target_attribute", "kind"),
        ("row_id_attribute", "serial"),
        ("ignore_attribute", "leak"),
        ("ignore_attribute", '"a b","c"'),
    )
    return iris


@pytest.mark.parametrize(("file", "gone"), [("9", "/none"), ("openml:9", "/9.arff")])
def test_a_users_id_is_read_as_openml_describes_it(file, gone, users_set, server, monkeypatch):
    server.forget(gone)
    for _ in ("online", "offline"):
        reading = read_labelled_table(ReadOptions(file))
        pd.testing.assert_frame_equal(reading.data, users_set.data)
        assert list(reading.target) == list(users_set.target)
        assert "left out column 'leak': OpenML marks it so" in reading.notes
        monkeypatch.setenv("LUCIOLA_OFFLINE", "1")


def test_the_users_flags_overrule_openml(users_set):
    reading = read_labelled_table(
        ReadOptions("9", target="leak", drop=["kind"], numeric=["serial"])
    )
    assert (reading.target.name, list(reading.data)) == ("leak", [*users_set.data, "serial"])


def test_a_users_damaged_cache_is_fetched_again(users_set, tmp_path):
    read_labelled_table(ReadOptions("9"), tmp_path)
    (saved,) = tmp_path.glob("openml-9*.data")
    saved.write_bytes(b"".join(saved.read_bytes().splitlines(keepends=True)[:-20]))
    assert len(read_labelled_table(ReadOptions("9"), tmp_path).data) == 150


def test_an_unknown_id_is_one_line():
    with pytest.raises(LuciolaError, match=r"^5: .*HTTP 404.*openml.org/d/5 "):
        read_labelled_table(ReadOptions("5"))
