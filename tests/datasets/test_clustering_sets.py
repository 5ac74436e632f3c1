"""The clustering sets have the expected sizes, and come alike from every source."""

import arff
import pandas as pd
import pytest
from servers import answer

from luciola import LuciolaError, load_dataset
from luciola.datasets.clustering_sets import CLUSTERING_SETS

WITH_A_HEADER = ("blood", "statlog-heart", "zoo")
UCIS_BLOOD_HEADER = (
    b"Recency (months),Frequency (times),Monetary (c.c. blood),Time (months),"
    b'"whether he/she donated blood in March 2007"\n'
)
OPENMLS_LABELS = {
    "blood": {"did not donate": "1", "donated": "2"},
    "sonar": {"mine": "Mine", "rock": "Rock"},
    "statlog-heart": {"absent": "absent", "present": "present"},
}


def pinned_copy(name, set_files):
    folder = "uci" if name == "ecoli-whole" else "clustering"
    file = CLUSTERING_SETS[name].github_copy.rpartition("/")[2]
    return (set_files / folder / file).read_bytes()


def as_at_uci(name, copy):
    """The file with UCI's header or lack of one, and with other bytes than the copy's."""
    lines = copy.splitlines()
    if name in WITH_A_HEADER:
        del lines[0]
    header = UCIS_BLOOD_HEADER if name == "blood" else b""
    return header + b"\r\n".join(lines) + b"\r\n\r\n"


def as_at_openml(name, dataset):
    ucis_labels = {label: code for code, label in CLUSTERING_SETS[name].classes.items()}
    labels = dataset.target.map(OPENMLS_LABELS.get(name, ucis_labels))
    attributes = [(f"V{n}", "REAL") for n in range(dataset.data.shape[1])]
    attributes.append(("Class", sorted(set(labels))))
    rows = dataset.data.assign(Class=labels).to_numpy().tolist()
    return arff.dumps({"relation": "set", "attributes": attributes, "data": rows}).encode()


@pytest.mark.parametrize("name", CLUSTERING_SETS)
@pytest.mark.usefixtures("all_sets")
def test_sizes(name, independent):
    expected = pd.read_csv(independent / "readings.csv", index_col=0).loc[name].iloc[0]
    dataset = load_dataset(name)
    assert dataset.data.shape == (expected.rows, expected["columns"])
    assert dataset.target.nunique() == expected.clusters
    assert (dataset.data.dtypes == "float64").all()
    assert not dataset.data.isna().any(axis=None)
    assert not dataset.target.hasnans


@pytest.mark.usefixtures("all_sets")
def test_banknote_keeps_all_its_decimals():
    assert -9.2828e-06 in load_dataset("banknote").data["skewness"].tolist()


@pytest.mark.parametrize("name", CLUSTERING_SETS)
@pytest.mark.usefixtures("all_sets")
def test_every_source_gives_the_same_table(name, server, set_files, monkeypatch, tmp_path):
    entry, copy = CLUSTERING_SETS[name], pinned_copy(name, set_files)
    expected = load_dataset(name)
    monkeypatch.delenv("LUCIOLA_DATA")
    server.offer_uci(entry, dict.fromkeys(entry.uci_files, as_at_uci(name, copy)))
    server.replies[f"/github/{entry.github_copy}"] = copy
    sources = []  # each with the paths that it is served from
    if entry.openml_id:
        server.offer_openml(entry.openml_id, as_at_openml(name, expected))
        sources += [("OpenML", f"/{entry.openml_id}.arff"), ("OpenML", "/api")]
    if name != "vowel":
        sources += [("UCI", "/uci"), ("UCI's zip", "/static")]
    sources.append(("GitHub", "/github"))

    for step, (source, paths) in enumerate(sources):
        for served in (source, "cache"):
            dataset = load_dataset(name, cache=tmp_path / str(step))
            assert dataset.source == served
            pd.testing.assert_frame_equal(dataset.data, expected.data, check_exact=True)
            pd.testing.assert_series_equal(dataset.target, expected.target)
        server.forget(paths)


@pytest.mark.parametrize("file", ["sonar.all-data", "sonar.data"])
def test_a_file_may_have_ucis_name_or_the_copys(file, set_files, monkeypatch, tmp_path):
    (tmp_path / file).write_bytes(pinned_copy("sonar", set_files))
    monkeypatch.setenv("LUCIOLA_DATA", str(tmp_path))
    assert load_dataset("sonar").source == "LUCIOLA_DATA"


def test_a_file_with_no_pinned_checksum_is_still_checked(server, set_files):
    wrong = pinned_copy("haberman", set_files).replace(b"30,64", b"31,64", 1)
    server.offer_uci(CLUSTERING_SETS["haberman"], {"haberman.data": wrong})
    with pytest.raises(LuciolaError, match=r"UCI, UCI's zip: .*pinned hash; GitHub: .*checksum"):
        load_dataset("haberman")


@pytest.mark.parametrize("page", [b"", b"<html>\n<p>Moved, sorry, to\n</html>", b"\xff\xfe"])
def test_a_page_in_place_of_ucis_file_leads_to_the_copy(page, server, set_files):
    copy = pinned_copy("haberman", set_files)
    server.replies[f"/github/{CLUSTERING_SETS['haberman'].github_copy}"] = copy
    server.replies["/uci/haberman/haberman.data"] = answer(200, page)
    assert load_dataset("haberman").source == "GitHub"
