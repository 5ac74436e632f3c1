"""The record of what Luciola wrote in a folder. It replaces and deletes nothing else."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

from luciola._util.files import checksum, write
from luciola.errors import LuciolaError

PRIVATE = ".luciola"
"""The hidden folder, beside a study's outputs, in which everything is Luciola's."""

_MOST_NAMED = 5


class OutputFolder:
    """Writes files in a folder that the user's files may share. Names are relative to it.

    Each file has a record of its own with its checksum, so parallel jobs need no lock.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._records = folder / PRIVATE / "written"

    def has_record(self, name: str) -> bool:
        """Whether Luciola has written a file of that name, whatever has become of it."""
        return self._record(name).is_file()

    def owns(self, name: str) -> bool:
        """Whether the file is still as Luciola wrote it."""
        path = self.folder / name
        if path.is_symlink() or not path.is_file() or not self.has_record(name):
            return False
        return checksum(path).encode() in self._record(name).read_bytes().split()

    def is_free(self, name: str) -> bool:
        """Whether nothing has that name, or only a file that is still as Luciola wrote it."""
        return not os.path.lexists(self.folder / name) or self.owns(name)

    def require_free(self, names: Iterable[str]) -> None:
        """Refuse if writing these files would replace one of the user's."""
        in_the_way = []
        for name in names:
            path = self.folder / name
            in_the_way += [parent for parent in path.parents if parent.is_file()]
            if not self.is_free(name):
                in_the_way.append(path)
        if not in_the_way:
            return
        paths = [str(path) for path in dict.fromkeys(in_the_way)]
        shown = paths if len(paths) <= _MOST_NAMED else [*paths[:_MOST_NAMED], "..."]
        raise LuciolaError(
            f"This would replace {', '.join(shown)}, which Luciola did not write or which changed "
            f"since. Move or delete {'it' if len(paths) == 1 else 'them'}, or write to another "
            "folder."
        )

    def write(self, name: str, content: str | bytes) -> None:
        """Write a file and record it, unless one of the user's is in the way."""
        self.require_free([name])
        path = self.folder / name
        # The record comes first and covers the old content too, so a kill in between loses neither.
        checksums = [checksum(content)]
        if path.exists():
            checksums.append(checksum(path))
        write(self._record(name), "\n".join(dict.fromkeys(checksums)))
        write(path, content)

    def adopt(self, name: str) -> None:
        """Record a file that is there already as Luciola's."""
        write(self._record(name), checksum(self.folder / name))

    def discard(self, names: Iterable[str]) -> None:
        """Delete those of these files that are Luciola's."""
        for name in filter(self.owns, names):
            (self.folder / name).unlink()
            self._record(name).unlink(missing_ok=True)

    def discard_other_exhibits(self, keep: Collection[str]) -> None:
        """Delete an earlier run's other tables and figures, lest they pass for this run's."""
        for kind in ("tables", "figures"):
            names = [f"{kind}/{record.stem}" for record in self._records.glob(f"{kind}/*.sha256")]
            self.discard(name for name in names if name not in keep)

    def _record(self, name: str) -> Path:
        return self._records / f"{name}.sha256"
