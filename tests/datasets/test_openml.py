"""OpenML's own client: the user's settings for it, its cache, and what Luciola adds to it."""

import hashlib
import logging
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from servers import answer, half, openml_error, silence, trickle

from luciola import LuciolaError
from luciola.datasets.options import LIMITS, ReadOptions
from luciola.datasets.sources import downloads, openml, openml_client
from luciola.datasets.sources.downloads import DeadServer, Downloader
from luciola.datasets.sources.openml import _run_client
from luciola.workflow.code_hash import SourceCode
from luciola.workflow.stored_names import set_name

TEXT = (
    "@relation set\r\n@attribute größe real\n@attribute kind {a,b}\n@data\n"
    + "".join(f"{n}.5,{'ab'[n % 2]}\n" for n in range(40))
).encode()
DESCRIPTION, ARFF, PARQUET = "/api/data/9", "/9.arff", "/parquet/9.pq"


@pytest.fixture(autouse=True)
def _offered(server):
    server.offer_openml(9, TEXT, ("default_target_attribute", "kind"))


def download():
    return openml.download(9, Downloader())


def cached_file(server, name):
    (file,) = server.openml_cache.rglob(f"datasets/9/{name}")
    return file


@pytest.mark.parametrize(
    ("code", "words", "expected"),
    [
        (111, "Unknown dataset", 'it answered "Unknown dataset"'),
        (112, "No access granted", 'it answered "No access granted"'),
        (102, "Authentication failed", "it refused the API key in the openml package's settings"),
    ],
)
def test_a_refusal_is_given_in_openmls_words(code, words, expected, server, tmp_path):
    server.replies[DESCRIPTION] = openml_error(code, words)
    with pytest.raises(LuciolaError, match=rf"from OpenML \({expected}\)"):
        openml.cached(9, tmp_path, Downloader())
    assert server.requests == [DESCRIPTION]


@pytest.mark.parametrize("page", [b"", b"<html>Log in</html>", b"<oml:data_set_description/>"])
def test_a_reply_that_is_no_description(page, server):
    server.replies[DESCRIPTION] = page
    with pytest.raises(LuciolaError, match="damaged"):
        download()


@pytest.mark.parametrize("name", ["dataset.arff", "description.xml"])
def test_the_packages_cache_serves_and_heals(name, server):
    assert download().content == download().content == TEXT
    assert server.requests == [DESCRIPTION, ARFF]
    file = cached_file(server, name)
    whole = file.read_bytes()
    file.write_bytes(whole[:-12])
    assert download().content == TEXT
    assert file.read_bytes() == whole


def test_what_the_user_got_with_the_package_outlasts_a_failure_and_serves(server):
    openml_client.import_package().datasets.get_dataset(9, download_data=True)
    server.replies = {}
    assert download().content == cached_file(server, "dataset_9.pq").read_bytes()


def test_the_user_can_rule_out_parquet(server, monkeypatch):
    del server.replies[ARFF]
    monkeypatch.setenv("OPENML_SKIP_PARQUET", "true")
    with pytest.raises(LuciolaError, match=r"^for the ARFF, it answered HTTP 404$"):
        download()


def test_line_ends_survive_windows(server, monkeypatch):
    download()
    cached_file(server, "dataset.arff").write_bytes(TEXT.replace(b"\n", b"\r\n"))
    monkeypatch.setattr(os, "linesep", "\r\n")
    assert (download().content, len(server.requests)) == (TEXT, 2)


@pytest.mark.parametrize("path", [ARFF, PARQUET])
def test_a_download_is_stopped_at_the_limit(path, server, monkeypatch):
    monkeypatch.setitem(LIMITS, "bytes", 1000)
    server.replies |= {ARFF: answer(404), PARQUET: answer(404)}
    server.replies[path] = half(bytes(5_000_000), then=silence)
    with pytest.raises(LuciolaError, match="bytes; the limit is 1,000"):
        download()
    assert server.requests.count(path) == 1


def test_a_silent_parquet_is_waited_for_once_and_a_slow_one_to_its_end(server, monkeypatch):
    monkeypatch.setattr(downloads, "SILENCE", 0.5)
    del server.replies[ARFF]
    server.replies[PARQUET] = [silence, trickle(server.replies[PARQUET], seconds=1)]
    with pytest.raises(LuciolaError, match="for the Parquet, no answer"):
        download()
    assert download().is_parquet
    assert server.requests == [DESCRIPTION, ARFF, PARQUET] * 2


def test_those_that_wait_their_turn_do_not_each_wait_for_a_dead_server(tmp_path, monkeypatch):
    is_waiting = threading.Event()
    lock = openml_client.FileLock

    def take_turn():
        with openml_client._taking_turns(tmp_path / "9"):
            return "asked"

    def hold_turn_and_fail():
        with openml_client._taking_turns(tmp_path / "9"):
            monkeypatch.setattr(openml_client, "FileLock", lambda *a: is_waiting.set() or lock(*a))
            waiters.append(pool.submit(take_turn))
            is_waiting.wait(10)
            raise DeadServer("no answer")

    waiters = []
    with ThreadPoolExecutor() as pool, pytest.raises(DeadServer):
        hold_turn_and_fail()
    assert str(waiters[0].exception()) == "no answer"
    assert take_turn() == "asked"


def test_a_suspended_process_holds_up_no_other_for_ever(server, monkeypatch):
    monkeypatch.setattr(openml_client, "_LONGEST_WAIT", 0.1)
    cache = openml_client.import_package().config.get_cache_directory()
    with openml_client._taking_turns(Path(cache, "datasets", "9")):
        assert download().content == TEXT


def test_a_copy_that_is_damaged_but_can_be_read_heals(server, tmp_path):
    del server.replies[ARFF]
    whole = openml.cached(9, tmp_path, Downloader()).content
    (file,) = tmp_path.glob("openml-9*.data")
    pd.read_parquet(file)[1:].to_parquet(file)
    assert openml.cached(9, tmp_path, Downloader()).content == whole


@pytest.mark.parametrize("line", ["server={}", "server\t= {}", "SERVER: {}", "server =\n  {}"])
def test_copies_from_the_config_files_server_are_kept_apart(line, monkeypatch, tmp_path):
    monkeypatch.setattr(openml, "_programs_settings", dict)
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    (tmp_path / "openml").mkdir()
    (tmp_path / "openml/config").write_text(line.format("http://127.0.0.1/own"))
    for mirror, is_apart in (("", True), ("http://127.0.0.1/own/", True), ("http://[::1]", False)):
        monkeypatch.setenv("LUCIOLA_OPENML_URL", mirror)
        assert (openml.copy_name(9) != "openml-9") == is_apart


def test_the_key_does_not_go_to_a_mirror(server, monkeypatch):
    config = openml_client.import_package().config
    monkeypatch.setattr(config, "server", f"{server.address}/elsewhere")
    monkeypatch.setattr(config, "apikey", "c0ffee")
    assert (download().content, server.keys) == (TEXT, {""})


def test_an_id_on_another_server_is_another_set(server, monkeypatch, tmp_path):
    def read():
        name = set_name("mine", ReadOptions("9"), code)
        return openml.cached(9, tmp_path, Downloader()).content, name

    config = openml_client.import_package().config
    own_server = config.server
    monkeypatch.setattr(config, "server", f"{server.address}/overruled")
    code = SourceCode()
    first, first_name = read()
    server.forget("/none")
    server.offer_openml(9, TEXT + b"1,a\n")
    assert read() == (first, first_name)
    monkeypatch.setattr(config, "server", own_server)
    monkeypatch.delenv("LUCIOLA_OPENML_URL")
    second, second_name = read()
    assert (second, second_name == first_name) == (TEXT + b"1,a\n", False)


def test_what_an_earlier_release_cached_serves_offline(server, monkeypatch, tmp_path):
    (tmp_path / "openml-9.xml").write_text(
        '<oml:data_set_description xmlns:oml="http://openml.org/openml">'
        "<oml:default_target_attribute>kind</oml:default_target_attribute>"
        "<oml:row_id_attribute>id</oml:row_id_attribute>"
        '<oml:ignore_attribute>"a b","c"</oml:ignore_attribute>'
        f"<oml:md5_checksum>{hashlib.md5(TEXT).hexdigest()}</oml:md5_checksum>"
        "</oml:data_set_description>"
    )
    (tmp_path / "openml-9.data").write_bytes(TEXT)
    monkeypatch.setenv("LUCIOLA_OFFLINE", "1")
    monkeypatch.setattr(openml, "_chosen_server", str)
    served = openml.cached(9, tmp_path, Downloader())
    assert (served.content, served.targets, served.ignored) == (TEXT, ["kind"], ["id", "a b", "c"])
    (tmp_path / "openml-9.data").write_bytes(TEXT[:-12])
    with pytest.raises(LuciolaError, match="LUCIOLA_OFFLINE"):
        openml.cached(9, tmp_path, Downloader())


@pytest.mark.slow
class TestInItsOwnProcess:
    @pytest.fixture(autouse=True)
    def _real(self, server, monkeypatch):
        monkeypatch.setattr(openml, "_run_client", _run_client)
        monkeypatch.setenv("https_proxy", server.address)  # in case the settings were not taken

    @pytest.fixture
    def _not_imported(self, monkeypatch):
        monkeypatch.delitem(sys.modules, "openml")

    @pytest.mark.usefixtures("_not_imported")
    def test_the_config_file_applies(self, server, monkeypatch, tmp_path, capfd):
        monkeypatch.delenv("LUCIOLA_OPENML_URL")
        monkeypatch.delenv("OPENML_CACHE_DIR")
        server.openml_config.parent.mkdir()
        server.openml_config.write_text(
            f"server = {server.address}/api\napikey = c0ffee\ncachedir = {tmp_path / 'mine'}\n"
        )
        assert (download().content, server.keys) == (TEXT, {"c0ffee"})
        assert os.name == "nt" or any(tmp_path.glob("mine/**/9/dataset.arff"))
        assert openml.copy_name(9) != "openml-9"
        assert "openml" not in sys.modules
        assert capfd.readouterr() == ("", "")

    def test_a_programs_settings_apply_and_stay(self, server, monkeypatch, tmp_path):
        monkeypatch.delenv("LUCIOLA_OPENML_URL")
        config = sys.modules["openml"].config
        monkeypatch.setattr(config, "apikey", "c0ffee")
        config.set_root_cache_directory(tmp_path / "mine")
        before = config.get_config_as_dict(), dict(os.environ)
        with monkeypatch.context() as unconfigured:
            unconfigured.setattr(logging.root, "handlers", [])
            assert (download().content, server.keys) == (TEXT, {"c0ffee"})
            assert not logging.root.handlers
        assert (config.get_config_as_dict(), dict(os.environ)) == before
        assert os.name == "nt" or any(tmp_path.glob("mine/**/9/dataset.arff"))

    @pytest.mark.usefixtures("_not_imported")
    def test_no_folder_can_be_made_and_the_user_has_an_openml_py(self, monkeypatch, tmp_path):
        (tmp_path / "openml.py").write_text("raise SystemExit('the wrong one')")
        monkeypatch.chdir(tmp_path)
        monkeypatch.syspath_prepend(tmp_path)
        for name in ("HOME", "USERPROFILE", "XDG_CONFIG_HOME", "OPENML_CACHE_DIR"):
            monkeypatch.setenv(name, str(tmp_path / "openml.py/home"))
        assert openml.cached(9, tmp_path / "openml.py/cache", Downloader()).content == TEXT

    @pytest.mark.usefixtures("_not_imported")
    def test_a_broken_config_file_is_named_but_not_quoted(self, server):
        server.openml_config.parent.mkdir()
        server.openml_config.write_text("apikey c0ffee\n")
        with pytest.raises(LuciolaError, match=r"check its config file$") as caught:
            download()
        assert "c0ffee" not in str(caught.value)

    def test_processes_on_a_cold_cache_download_once(self, server):
        server.replies[ARFF] = trickle(TEXT, seconds=2)
        with ThreadPoolExecutor() as pool:
            results = [pool.submit(download) for _ in range(2)]
        assert [result.result().content for result in results] == [TEXT] * 2
        assert server.requests == [DESCRIPTION, ARFF]

    @pytest.mark.skipif(os.name == "nt", reason="there a process keeps its dead parent's id")
    def test_a_killed_program_leaves_no_client_that_holds_the_lock(self, server):
        server.replies[ARFF] = trickle(TEXT, seconds=200)
        program = subprocess.Popen(
            [sys.executable, "-c", "import luciola; luciola.read_table('9')"]
        )
        while ARFF not in server.requests:
            assert program.poll() is None
            time.sleep(0.05)
        program.kill()
        program.wait()
        (file,) = server.openml_cache.rglob("9.luciola-lock")
        with openml_client.FileLock(file, timeout=60) as lock:
            assert lock.is_locked
