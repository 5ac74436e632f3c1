"""Does a user's method's job in a process of its own, so that a crash or a hang costs no other.

The child appends a line to a file after each run, by which the parent knows that it is alive.
"""

import json
import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections import deque
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from luciola._util.files import write
from luciola.errors import LuciolaError, in_one_line
from luciola.experiments.job import Job, Run
from luciola.experiments.runner import each_row

# The end of what the child prints is kept: so many chunks of so many bytes.
_KEPT_CHUNKS = 2_000
_CHUNK = 1024
# The files through which parent and child talk. The parent makes them all, so that a child whose
# parent was killed cannot add a file to a folder that is being removed.
_JOB = "job.pickle"
_ROWS = "rows.jsonl"
_END = "end.json"
# The path comes first, since the job's task may be defined anywhere on it.
_CHILD = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[2]); "
    "from luciola.experiments.subprocess_runner import run_child; run_child(sys.argv[1])"
)


class JobFailure(LuciolaError):
    """Why a job failed, with its traceback and whether it ran out of memory."""

    def __init__(self, cause: str, trace: str = "", is_memory: bool = False) -> None:
        super().__init__(cause)
        self.trace, self.is_memory = trace, is_memory


def rows_in_subprocess(
    job: Job, results: Path, time_limit: float | None, output_file: Path
) -> list[Run]:
    """Do the job in a child process and return its rows, or raise `JobFailure`.

    `time_limit` is in seconds for one run. The end of what the child prints goes to `output_file`.
    """
    with TemporaryDirectory(prefix="luciola-") as name:
        folder = Path(name)
        output = deque[bytes](maxlen=_KEPT_CHUNKS)
        (folder / _JOB).write_bytes(pickle.dumps((job, results.absolute(), bool(time_limit))))
        (folder / _ROWS).touch()
        (folder / _END).touch()
        command = [sys.executable, "-P", "-u", "-X", "faulthandler", "-c", _CHILD]
        with subprocess.Popen(
            [*command, name, json.dumps(list(map(str, sys.path)))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            start_new_session=True,
        ) as child:
            reader = threading.Thread(target=_collect, args=(child.stdout, output), daemon=True)
            reader.start()
            try:
                in_time = _wait(child, folder / _ROWS, time_limit)
            finally:
                _kill(child.pid)
            reader.join(5)
        if output:
            write(output_file, b"".join(output))
        else:
            output_file.unlink(missing_ok=True)
        if not in_time:
            raise JobFailure(
                f"a run passed the time limit of {time_limit:g} s; mend it or raise that."
            )
        try:
            failure = json.loads((folder / _END).read_bytes())
        except ValueError:  # the child did not write it, or a kill or a full disk cut it short
            raise _crash(child.returncode, b"".join(output)) from None
        if failure:
            raise JobFailure(**failure)
        _, *lines = (folder / _ROWS).read_bytes().splitlines()
        return [json.loads(line) for line in lines]


def _collect(pipe: IO[bytes], output: deque[bytes]) -> None:
    with suppress(ValueError):  # closed, while a process that escaped the kill still holds it
        for chunk in iter(partial(pipe.read, _CHUNK), b""):
            output.append(chunk)


def _wait(child: subprocess.Popen[bytes], rows: Path, time_limit: float | None) -> bool:
    """Wait for the child to end, and return False if one of its runs passes the limit first.

    A run's time starts when the file of rows grows: by a blank first line, or by the run before.
    """
    last_size = 0
    since = time.monotonic()
    while child.poll() is None:
        time.sleep(0.05)
        size = rows.stat().st_size
        if size == 0 or size != last_size:
            last_size = size
            since = time.monotonic()
        elif time_limit and time.monotonic() - since > time_limit:
            return False
    return True


def _kill(leader: int) -> None:
    """Kill a process, and any workers that it has started."""
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(leader, signal.SIGTERM)
        else:
            os.killpg(leader, signal.SIGKILL)


def _crash(code: int, output: bytes) -> JobFailure:
    """Describe a child that ended with this exit code before it could say why."""
    how = signal.strsignal(-code) if code < 0 else f"exit code {code}"
    last_words = output.partition(b"\nExtension modules:")[0][-4000:].decode(errors="replace")
    # The system kills a process that takes too much memory.
    return JobFailure(f"it crashed its process ({how}).", last_words, is_memory=code == -9)


def run_child(name: str) -> None:
    """Do the job that lies in the folder of that name. This is the child's side."""
    folder = Path(name)
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_die_with_parent, args=[lifeline, folder], daemon=True).start()
    end: dict[str, Any] = {}
    try:
        job, results, is_timed = pickle.loads((folder / _JOB).read_bytes())
        if is_timed:
            from luciola.experiments.precompile import compile_kernels

            compile_kernels(job.methods)  # which is no part of a run
        runs = each_row(job, results)
        with (folder / _ROWS).open("r+", buffering=1) as file:
            file.write("\n")  # the first run starts now
            for row in runs:
                file.write(json.dumps(row) + "\n")
    except BaseException as error:
        end = {"cause": in_one_line(error), "trace": traceback.format_exc()}
        end["is_memory"] = isinstance(error, MemoryError)
    with (folder / _END).open("r+") as file:
        file.write(json.dumps(end))
    # Its files are closed as usual, unless a thread that it has left keeps it from ending.
    last_resort = threading.Timer(5, os._exit, [0])
    last_resort.daemon = True
    last_resort.start()


def _die_with_parent(lifeline: int, folder: Path) -> None:
    os.read(lifeline, 1)  # the parent never writes, so this returns when it is gone
    shutil.rmtree(folder, ignore_errors=True)
    _kill(os.getpid())
