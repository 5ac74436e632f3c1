"""Where the workflow's own files are, in a checkout and in an installed package."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
_PACKAGED = PACKAGE / "_workflow"
ROOT = _PACKAGED if _PACKAGED.is_dir() else PACKAGE.parents[1]


def data_file(name: str) -> Path:
    """The working folder's copy of a file in data/, or else the one that Luciola ships."""
    local = Path("data") / name
    return local if local.exists() else ROOT / local
