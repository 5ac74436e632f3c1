"""Keeps a second command out of a folder, or off a file, while one is at work there.

The locks are the operating system's, so they end with their process, however that ends.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from luciola._util.output_folder import PRIVATE
from luciola.errors import LuciolaError

COMMAND, WORK = "command", "work"
"""A folder has two locks, since `reproduce` is two processes, and either may outlive the other.
It holds the first, and the Snakemake that it starts holds the second. Other commands hold both."""


@contextmanager
def lock_folder(folder: Path, locks: tuple[str, ...] = (COMMAND, WORK)) -> Iterator[None]:
    """Hold the folder, or refuse if another command does."""
    with ExitStack() as held:
        for name in locks:
            held.enter_context(_lock(folder / PRIVATE / f"{name}.lock", folder))
        yield


@contextmanager
def lock_file(file: Path) -> Iterator[None]:
    """Hold one file, or refuse if another command does. The rest of its folder stays free."""
    with _lock(file.parent / PRIVATE / "locks" / file.name, file):
        yield


@contextmanager
def _lock(path: Path, guarded: Path) -> Iterator[None]:
    """Hold the lock at `path`. Afterwards remove it, and any empty folder that was made for it."""
    made = [folder for folder in path.parents if not folder.exists()]
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise LuciolaError(
            f"Another command is writing to {guarded.absolute()}. Wait for it to end, or write "
            "elsewhere."
        ) from None
    try:
        yield
    finally:
        # While it is held: afterwards the file may be another command's lock.
        with suppress(OSError):  # Windows cannot delete an open file
            path.unlink()
        lock.release()
        with suppress(OSError):  # it stops at the first that is not empty
            for folder in made:
                folder.rmdir()
