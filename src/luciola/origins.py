"""Which command made the results in a folder, and from what. Only that command replaces them."""

import json
import os
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from luciola._util.files import checksum, write
from luciola._util.output_folder import PRIVATE, OutputFolder
from luciola.errors import LuciolaError
from luciola.migration import outputs_of_format_1, unrecorded_origin

PREDICT = "predict"
WORKFLOW = "reproduce"
"""Snakemake counts as this command, whoever starts it."""
USUAL_CURE = "Choose another --out, or add --replace to delete the earlier results."


@dataclass(frozen=True)
class Source:
    """A data set, or a file, that a command read."""

    name: str
    marks: Sequence[str] = ()
    """Checksums by which it is known again. One that has none is known by its name."""

    @classmethod
    def of_file(cls, name: str, file: Path, folder: Path, *part: str | None) -> "Source":
        """Describe a file so that it is known after an edit, or a move, with or without `folder`.

        `part` holds whatever chooses among the file's data, such as a sheet. Paths are kept as
        checksums, since the folder may be sent to someone else.
        """
        path = file.resolve()
        places = [str(path)]
        if path.drive == folder.resolve().drive:
            places.append(os.path.relpath(path, folder.resolve()))
        return cls(name, [checksum(repr([mark, *part])) for mark in (*places, checksum(file))])

    def is_same_as(self, earlier: "Source") -> bool:
        if not earlier.marks:
            return self.name == earlier.name
        return not set(self.marks).isdisjoint(earlier.marks)


@dataclass(frozen=True)
class Origin:
    """A command, what it reads, and the files that it may write in its folder."""

    command: str
    sources: Sequence[Source]
    outputs: Sequence[str]

    def continues(self, earlier: "Origin") -> bool:
        """Whether this is the earlier command again, on the same data.

        A study may gain and lose sets, as long as it keeps one. Predictions need both their files.
        """
        if self.command != earlier.command:
            return False
        if self.command == PREDICT:
            return all(map(Source.is_same_as, self.sources, earlier.sources))
        if not (self.sources and earlier.sources):
            return True
        return any(new.is_same_as(old) for new in self.sources for old in earlier.sources)


def require_no_other_results(folder: Path, origin: Origin, cure: str = USUAL_CURE) -> None:
    """Refuse, and change nothing, if the command would displace results of another origin."""
    for earlier in _in_the_way(folder, origin).values():
        if not origin.continues(earlier) and (names := _results(folder, earlier)):
            sources = ", ".join(source.name for source in earlier.sources)
            raise LuciolaError(
                f"This would remove the results of `luciola {earlier.command}`"
                f"{f' on {sources}' if sources else ''}: {_in_brief(folder, names)}. {cure}"
            )


def take_over(folder: Path, origin: Origin, inputs: Iterable[str]) -> None:
    """Delete the results of any other origin that are in the way, and record this one.

    Call it once the command's input is known to be good. A file that the user has edited stays, and
    so does one of the command's `inputs`.
    """
    kept = {Path(file).resolve() for file in inputs}
    for earlier in _in_the_way(folder, origin).values():
        if not origin.continues(earlier):
            names = _results(folder, earlier)
            OutputFolder(folder).discard(n for n in names if (folder / n).resolve() not in kept)
    record(folder, origin)


def record(folder: Path, origin: Origin) -> None:
    """Note the origin of what is about to be written. Its earlier runs' files stay listed."""
    outputs = set(origin.outputs)
    for file, earlier in _in_the_way(folder, origin).items():
        if earlier.command == origin.command:
            outputs.update(earlier.outputs)
        elif earlier.command == PREDICT:
            file.unlink()
    name = origin.outputs[0] if origin.command == PREDICT else None
    content = asdict(replace(origin, outputs=sorted(outputs)))
    write(_record_file(folder, name), json.dumps(content, indent=1))


def is_accounted_for(file: Path) -> bool:
    """Whether it is known which command wrote the file."""
    return bool(_in_the_way(file.parent, Origin(PREDICT, [], [file.name])))


def _in_the_way(folder: Path, origin: Origin) -> dict[Path, Origin]:
    """Return the earlier origins that the command meets, each by the file that records it.

    A file of predictions meets only what has its name. Other commands fill a whole folder.
    """
    found = {}
    for name in origin.outputs:
        if stored := _read(_record_file(folder, name)):
            found[_record_file(folder, name)] = stored
    whole = _read(_record_file(folder)) or _from_dict(unrecorded_origin(folder))
    if whole and origin.command != PREDICT:
        found[_record_file(folder)] = whole
    elif whole and not found and origin.outputs[0] in whole.outputs:
        found[_record_file(folder)] = replace(whole, outputs=origin.outputs)
    return found


def _results(folder: Path, origin: Origin) -> list[str]:
    """Return those of a command's outputs that are still as it wrote them."""
    outputs, listed = OutputFolder(folder), outputs_of_format_1(folder)
    return [
        name
        for name in origin.outputs
        if (outputs.owns(name) or (name in listed and (folder / name).is_file()))
        and (origin.command == PREDICT or not _record_file(folder, name).exists())
    ]


def _record_file(folder: Path, predictions: str | None = None) -> Path:
    """Return the file that holds the origin of the folder, or of one file of predictions in it."""
    if predictions is None:
        return folder / PRIVATE / "origin.json"
    return folder / PRIVATE / "origins" / f"{predictions}.json"


def _read(record: Path) -> Origin | None:
    try:
        return _from_dict(json.loads(record.read_bytes()))
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _from_dict(stored: dict[str, Any] | None) -> Origin | None:
    if stored is None:
        return None
    sources = [Source(**source) for source in stored["sources"]]
    return Origin(stored["command"], sources, stored["outputs"])


def _in_brief(folder: Path, names: Collection[str]) -> str:
    """Name each file at the top of the folder, and count those in each folder under it."""
    counts = Counter(Path(name).parts[0] for name in names if "/" in name)
    parts = [str(folder / name) for name in names if "/" not in name]
    parts += [f"{count} file(s) in {folder / name}" for name, count in counts.items()]
    return ", ".join(parts)
