"""The process in which a user's method runs."""

import subprocess
import sys

import pytest

from luciola.experiments.subprocess_runner import JobFailure, rows_in_subprocess


def test_a_child_does_not_make_its_folder_again_once_it_is_removed(tmp_path):
    # As when the command is killed while the child is still starting.
    code = "from luciola.experiments.subprocess_runner import run_child; run_child('gone/job')"
    with subprocess.Popen(
        [sys.executable, "-c", code], cwd=tmp_path, stdin=subprocess.PIPE
    ) as child:
        child.wait(60)
    assert not list(tmp_path.iterdir())


class FillsTheDisk:
    """Stands in for a job. Unpickling it leaves the child room for ten bytes in any file."""

    def __reduce__(self):
        return exec, ("import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (10, 10)); 1 / 0",)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it has no limit on a file's size")
def test_a_child_that_is_cut_off_in_its_last_words_has_crashed(tmp_path):
    with pytest.raises(JobFailure, match="it crashed its process") as failure:
        rows_in_subprocess(FillsTheDisk(), tmp_path, None, tmp_path / "printed")
    assert "File too large" in failure.value.trace
