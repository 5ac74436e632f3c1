"""Writing files so that a crash or a full disk never leaves one half written."""

import hashlib
import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryFile

from luciola.errors import LuciolaError


def write(path: Path, content: str | bytes) -> None:
    """Replace the file in one step. A file that already has this content is left alone."""
    data = content.encode() if isinstance(content, str) else content
    if holds(path, data):
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(data)
        _replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def holds(path: Path, content: str | bytes) -> bool:
    """Whether the file is there, and has exactly this content."""
    data = content.encode() if isinstance(content, str) else content
    return path.is_file() and path.read_bytes() == data


def checksum(content: Path | str | bytes) -> str:
    """Return the SHA-256 of a file, a text or some bytes."""
    if isinstance(content, Path):
        with content.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


def _replace(source: Path, target: Path) -> None:
    """Rename a file over another. Windows refuses while a job or a virus scanner reads either."""
    for pause in (0.01, 0.1, 0.5, 1.0) if sys.platform == "win32" else ():
        try:
            source.replace(target)
            return
        except PermissionError:
            time.sleep(pause)
    source.replace(target)


def require_writable(out: Path) -> None:
    """Refuse a folder that cannot be written to, before any work and without making it."""
    nearest = next(folder for folder in (out, *out.absolute().parents) if folder.exists())
    try:
        TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise LuciolaError(
            f"Cannot write to {out} ({error.strerror}); choose another folder with --out."
        ) from None
