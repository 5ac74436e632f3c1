"""Does a plan's steps side by side with joblib, and leaves no process or file behind."""

import gc
import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing import resource_tracker

from joblib import Parallel, delayed, parallel_config
from joblib.externals.loky import get_reusable_executor

from luciola._util.orphans import when_orphaned
from luciola.errors import LuciolaError

Step = Callable[[str], object]
RunEach = Callable[[Step, Iterable[str]], Iterator[str]]
"""Does a step for each name, starting them in order, and yields each name when it is done."""


@contextmanager
def workers(cores: int) -> Iterator[RunEach]:
    """Provide so many worker processes. With one core, the steps are done in this process."""
    if cores == 1:
        yield lambda step, names: (_run(step, name) for name in names)
        return

    # A worker that is killed cannot remove its temporary files, so they all go in this folder.
    scratch = tempfile.mkdtemp(prefix="luciola-")
    with parallel_config(
        "loky", inner_max_num_threads=1, initializer=_start_worker, initargs=(os.getpid(), scratch)
    ):
        parallel = Parallel(cores, return_as="generator_unordered", batch_size=1)

    def run_each(step: Step, names: Iterable[str]) -> Iterator[str]:
        with _ctrl_c_held_back():  # this call starts the workers, and does not wait for them
            return parallel(delayed(_run)(step, name) for name in names)

    try:
        yield run_each
    except BrokenProcessPool:
        raise LuciolaError(
            "A job's process died, perhaps for lack of memory. Finished jobs are kept; run it "
            "again with --cores 1."
        ) from None
    finally:
        # joblib would keep the workers for another call.
        get_reusable_executor(reuse=True).shutdown(kill_workers=True)
        shutil.rmtree(scratch, ignore_errors=True)


def _run(step: Step, name: str) -> str:
    step(name)
    return name


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """Delay Ctrl-C. Processes that start meanwhile never get it, and so print no traceback."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # else the first worker starts it, and that lifts the mask
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _start_worker(parent: int, scratch: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C, and ends the workers
    os.environ["TMPDIR"] = tempfile.tempdir = scratch
    when_orphaned(parent, lambda: _exit(scratch))  # joblib leaves its workers running
    gc.set_threshold(100_000)  # imports make a great many objects, and none of them is garbage


def _exit(scratch: str) -> None:
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(1)
