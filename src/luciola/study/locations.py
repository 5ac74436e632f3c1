"""Where the workflow's own files are, in a checkout and in an installed package."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
_PACKAGED = PACKAGE / "_workflow"
ROOT = _PACKAGED if _PACKAGED.is_dir() else PACKAGE.parents[1]
RESULTS = Path("results")
REPORT_FILES = ["runs.csv", "numbers.csv", "report.html", "paper.tex"]


def exhibit_files() -> list[str]:
    """Every table and figure that a study may write."""
    from luciola.report.document import _OUTLINE

    names = " ".join(["datasets", *(names for _, _, names in _OUTLINE)]).split()
    return [
        f"figures/{name[1:]}.{figure}" if name[0] == "*" else f"tables/{name}.{table}"
        for name in names
        for table, figure in (("tex", "pdf"), ("csv", "png"))
    ]


def data_file(name: str) -> Path:
    """The working folder's copy of a file in data/, or else the one that Luciola ships."""
    local = Path("data") / name
    return local if local.exists() else ROOT / local


def sources(*patterns: str) -> list[Path]:
    return sorted({path for pattern in patterns for path in PACKAGE.glob(pattern)})


def digest_files(files: Iterable[Path]) -> str:
    """A hash of the contents, wherever the files lie."""
    digests = sorted(hashlib.sha256(file.read_bytes()).digest() for file in files)
    return hashlib.sha256(b"".join(digests)).hexdigest()
