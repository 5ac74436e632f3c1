"""The built-in sets' real files give the same table from every source."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest

from luciola import LuciolaError, load_dataset, make_preprocessor
from luciola.datasets import loading
from luciola.datasets.canonical import table_hash
from luciola.datasets.catalogue import CATALOGUE, MAIN_SETS
from luciola.datasets.preparation import prepare_dataset
from luciola.datasets.sources import openml
from luciola.datasets.sources.downloads import DOWNLOADER


def assert_same(one, other):
    pd.testing.assert_frame_equal(one.data, other.data, check_exact=True)
    pd.testing.assert_series_equal(one.target, other.target)


@pytest.mark.parametrize("name", MAIN_SETS)
def test_every_source_gives_the_same_table(name, server, shared, monkeypatch, tmp_path):
    entry, number = CATALOGUE[name], CATALOGUE[name].openml_id
    server.offer_openml(number, next(shared.glob(f"datasets/openml/{number}_*.arff")).read_bytes())
    server.offer_uci(
        entry, {f: (shared / "datasets/uci" / f).read_bytes() for f in entry.uci_files}
    )
    loaded, served = [], []
    if name in loading.INSTALLED:
        loaded.append(load_dataset(name))
        served.append("installed")
    monkeypatch.setattr(loading, "INSTALLED", {})
    steps = [("/none", "OpenML"), (f"/{number}.arff", "OpenML")]
    steps += [("/api", "UCI"), ("/uci", "UCI's zip")] if entry.uci_folder else [("/api", "GitHub")]
    for step, (gone, source) in enumerate(steps):
        server.forget(gone)
        loaded += [load_dataset(name, cache=tmp_path / str(step)) for _ in range(2)]
        served += [source, "cache"]
    monkeypatch.setenv("LUCIOLA_DATA", str(shared / "datasets/uci"))
    from_folder = load_dataset(name)

    assert [dataset.source for dataset in [*loaded, from_folder]] == [*served, "LUCIOLA_DATA"]
    for dataset in loaded:
        assert_same(dataset, from_folder)


@pytest.mark.parametrize("name", MAIN_SETS)
def test_openml_gives_the_pinned_hash_and_ucis_arrays(name, server, shared, monkeypatch, tmp_path):
    entry, number = CATALOGUE[name], CATALOGUE[name].openml_id
    server.offer_openml(number, next(shared.glob(f"datasets/openml/{number}_*.arff")).read_bytes())
    monkeypatch.setattr(loading, "INSTALLED", {})
    table, source = loading.load_table(name, tmp_path / "first", DOWNLOADER)
    assert (source, table_hash(table)) == ("OpenML", entry.table_hash)
    server.forget("/none")
    arrays, info = prepare_dataset(name, None, tmp_path / "second", DOWNLOADER)
    assert server.requests == [f"/api/data/{number}", f"/{number}.arff"] * 2

    monkeypatch.setenv("LUCIOLA_DATA", str(shared / "datasets/uci"))
    monkeypatch.setenv("LUCIOLA_OFFLINE", "1")
    ucis_arrays, ucis_info = prepare_dataset(name, None, tmp_path / "third", DOWNLOADER)
    assert info == ucis_info
    for field, array in vars(arrays).items():
        array, expected = np.asarray(array), np.asarray(getattr(ucis_arrays, field))
        assert (array.dtype, array.shape) == (expected.dtype, expected.shape), field
        assert array.tobytes() == expected.tobytes(), field


def test_a_real_description_is_understood(server, shared):
    files = (shared / "datasets/openml" / name for name in ("61_description.xml", "61_iris.arff"))
    description, text = (file.read_bytes() for file in files)
    server.replies["/api/data/61"] = re.sub(
        rb"https?://[^/]+", server.address.encode(), description
    )
    server.replies["/data/v1/download/61/iris.arff"] = text
    served = openml.download(61, DOWNLOADER)
    assert (served.content, served.targets, served.ignored) == (text, ["class"], [])
    assert served.md5 == "ad484452702105cbf3d30f8deaba39a9"


@pytest.mark.parametrize("name", MAIN_SETS)
@pytest.mark.usefixtures("all_sets")
def test_shapes(name, independent):
    expected = pd.read_csv(independent / "expected.csv", index_col=0).loc[name]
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


def test_a_wrong_file_in_the_folder_is_refused(set_files, tmp_path, monkeypatch):
    file = tmp_path / "glass.data"
    shutil.copyfile(set_files / "uci/glass.data", file)
    file.write_text(file.read_text().replace("13.64", "13.65", 1))
    monkeypatch.setenv("LUCIOLA_DATA", str(tmp_path))
    with pytest.raises(LuciolaError, match="pinned hash"):
        load_dataset("glass")
