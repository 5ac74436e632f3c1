"""On Windows, a file cannot be replaced while another program has it open."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from luciola._util import files


@pytest.fixture
def held_open(tmp_path, monkeypatch):
    """Makes a file that stays open for so many seconds, on a mock of Windows and of its clock."""
    waited, replace = [], Path.replace

    def held_open(seconds):
        def refuse_while_open(source, target):
            if sum(waited) < seconds:
                raise PermissionError(13, "Access is denied")
            return replace(source, target)

        files.write(tmp_path / "table.csv", "old")
        monkeypatch.setattr(files, "sys", SimpleNamespace(platform="win32"))
        monkeypatch.setattr(files, "time", SimpleNamespace(sleep=waited.append))
        monkeypatch.setattr(Path, "replace", refuse_while_open)
        return tmp_path / "table.csv"

    return held_open


def test_a_brief_reader_is_waited_for(held_open, tmp_path):
    files.write(held_open(1), "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["new"]


def test_a_file_that_stays_open_is_an_error_and_is_left_whole(held_open, tmp_path):
    file = held_open(60)
    with pytest.raises(PermissionError):
        files.write(file, "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
