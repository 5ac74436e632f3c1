"""A set that is given by its address and checksum, and LUCIOLA_DATA with several folders."""

import os
import shutil

import pytest

from luciola import load_dataset
from luciola._util.files import checksum, write
from luciola.datasets.options import ReadOptions
from luciola.datasets.preparation import prepare_dataset
from luciola.datasets.sources.downloads import DOWNLOADER
from luciola.errors import MissingDataset

TEXT = "size,kind\n" + "".join(f"{n % 7}.5,{'ab'[n % 2]}\n" for n in range(20))


@pytest.fixture
def get(server, tmp_path):
    def get(path="/sets/my%20set.csv?raw=1"):
        options = ReadOptions(server.address + path, "kind", sha256=checksum(TEXT).upper())
        return prepare_dataset("mine", options, tmp_path / "cache", DOWNLOADER)[1]

    return get


def test_it_is_downloaded_once_and_again_if_the_copy_is_damaged(get, server, tmp_path):
    server.otherwise = TEXT.encode()
    assert get().rows == get().rows == 20
    assert len(server.requests) == 1
    (copy,) = tmp_path.glob("cache/*/my set.csv")
    copy.write_text(TEXT[:-6])
    assert (get().rows, len(server.requests)) == (20, 2)


def test_other_content_is_refused_and_not_kept(get, server, tmp_path):
    server.otherwise = TEXT[:-6].encode()
    with pytest.raises(MissingDataset, match=r"wrong checksum.*put my set\.csv in a folder"):
        get()
    assert not (tmp_path / "cache").exists()


def test_an_address_cannot_name_a_file_outside_the_cache(get, server, tmp_path):
    server.otherwise = TEXT.encode()
    get("/a/..%2F..%2Fout.csv")
    assert [path.parent.parent.name for path in tmp_path.rglob("out.csv")] == ["cache"]


def test_the_first_right_copy_in_any_folder_serves(get, server, tmp_path, monkeypatch):
    folders = [tmp_path / name for name in ("absent", "wrong", "right")]
    write(folders[1] / "my set.csv", TEXT[:-6])
    monkeypatch.setenv("LUCIOLA_DATA", os.pathsep.join(map(str, folders)))
    with pytest.raises(MissingDataset, match=r"another checksum.*HTTP 404"):
        get()
    write(folders[2] / "my set.csv", TEXT)
    assert (get().rows, len(server.requests)) == (20, 1)


@pytest.mark.parametrize("listed", ["{0}/none:{0}/uci", "{0}/odd:name"])
def test_a_benchmark_set_from_a_list_or_from_one_oddly_named_folder(
    listed, set_files, tmp_path, monkeypatch
):
    for folder in ("uci", "odd:name"):
        (tmp_path / folder).mkdir()
        shutil.copy(set_files / "uci/glass.data", tmp_path / folder)
    monkeypatch.setenv("LUCIOLA_DATA", listed.format(tmp_path))
    assert load_dataset("glass").source == "LUCIOLA_DATA"
