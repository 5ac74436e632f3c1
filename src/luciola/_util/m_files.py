"""Reads MATLAB's `.m` files as text: a function's arguments, and the other files that it calls."""

import re
from codecs import BOM_UTF8
from pathlib import Path, PurePath

from luciola.errors import LuciolaError

MATLAB_FORM = "function [score, position, curve] = Name(agents, iterations, lb, ub, dim, fobj)"

_BLOCK_COMMENT = re.compile(r"^[ \t]*[%#]\{[ \t]*$.*?^[ \t]*[%#]\}[ \t]*$", re.M | re.S)
_COMMENT_LINE = re.compile(r"^[ \t]*[%#].*\n?", re.M)
_DECLARATION = re.compile(r"\s*function\b[^(\n%#]*(?:\((?P<arguments>[^)]*)\))?")


def is_m_file(method: object) -> bool:
    """Whether `method` is the path of a MATLAB file, and not a name or `module:Name`."""
    return isinstance(method, str | PurePath) and str(method).endswith(".m")


def code_of(file: Path) -> str:
    """Return the file's text without its lines of comment. Any encoding that extends ASCII does."""
    text = b"\n".join(file.read_bytes().removeprefix(BOM_UTF8).splitlines()).decode("latin-1")
    return _COMMENT_LINE.sub("", _BLOCK_COMMENT.sub("", text))


def arguments_of(file: Path) -> list[str]:
    """Return the names of the arguments of the file's function."""
    declaration = _DECLARATION.match(re.sub(r"\.\.\..*\n", " ", code_of(file)))
    if not declaration:
        raise LuciolaError(
            f"{file.name} is a script or a class, and no function. Name the file that starts with "
            f"`{MATLAB_FORM}`."
        )
    return re.findall(r"\w+|~", declaration["arguments"] or "")


def with_helpers(file: Path) -> set[Path]:
    """Return the file, and each `.m` file that it names, directly or through another.

    Those are sought beside it, in `private`, and in any subfolder that the code adds to the path.
    """
    beside = list(file.parent.iterdir())
    found = {file}
    while True:
        words = {word for known in found for word in re.findall(r"\w+", code_of(known))}
        candidates = [path for path in beside if path.suffix == ".m"]
        for folder in beside:
            is_named = words.issuperset(re.findall(r"\w+", folder.name, re.ASCII))
            is_in_reach = is_named and ("addpath" in words or folder.name.startswith(("+", "@")))
            if folder.name == "private" or is_in_reach or "genpath" in words:
                candidates += folder.rglob("*.m")
        named = {path for path in candidates if path.stem in words and path.is_file()}
        if named <= found:
            return found
        found |= named
