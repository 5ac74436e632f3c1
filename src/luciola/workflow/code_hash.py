"""Finds and hashes the code that a stored result depends on.

A job depends on what its task and its methods import. An import that is never used costs a rerun,
but no number can go stale by it; a test traces each kind of job to see that nothing is missed.
"""

import ast
import re
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache, cached_property
from importlib import metadata
from importlib.machinery import PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any

from luciola._util.files import checksum
from luciola._util.m_files import is_m_file, with_helpers
from luciola._util.paths import PACKAGE
from luciola.errors import LuciolaError
from luciola.experiments.job import Job
from luciola.experiments.method_loading import add_users_folder_to_path, m_file
from luciola.methods import Method, with_their_optimizers

# Folders and files of the package, as their paths start.
_COMPUTES_NO_RUN = (
    "cli/",
    "workflow/",
    "audit/",
    "report/",
    "analysis/",
    "errors.py",
    "migration.py",
    "_util/files.py",
    "_util/output_folder.py",
    "_util/paths.py",
    "_util/safe_csv.py",
    "_util/yaml_files.py",
)
# A hash pins the values that these give, so an edit to them changes no set.
_GETS_PINNED_DATA = (
    "datasets/catalogue.py",
    "datasets/loading.py",
    "datasets/sources/downloads.py",
    "datasets/sources/url.py",
)
_READS_USERS_FILES = ("datasets/readers/", "datasets/sources/", "datasets/options.py")
_PREPARATION = "luciola.datasets.preparation"


class SourceCode:
    """The code as it stands now: Luciola's, the user's and the libraries'. A file is read once."""

    def __init__(self) -> None:
        add_users_folder_to_path()
        self.package = {
            *PACKAGE.rglob("*.py"),
            *PACKAGE.rglob("*.m"),
            *PACKAGE.rglob("templates/*"),
        }
        self.checksum = cache(checksum)
        self._source = cache(Path.read_bytes)
        self._locate = cache(_locate)
        self._release = cache(_release)
        self._with_helpers = cache(with_helpers)

    def content_hash(self, files: Iterable[Path]) -> str:
        """Hash the files' names and bytes, wherever they lie."""
        return checksum(repr(sorted((file.name, self.checksum(file)) for file in files)))

    def logic_hash(self, files: Iterable[Path]) -> str:
        """Hash the files likewise, but without the comments, docstrings and layout of Luciola's."""
        hashes = []
        for file in files:
            if file in self.package:
                hashes.append((file.name, _syntax_hash(self._source(file))))
            else:
                hashes.append((file.name, self.checksum(file)))
        return checksum(repr(sorted(hashes)))

    def files_of_job(self, job: Job) -> set[Path]:
        """Return what the runner, the job's task and its methods import or read."""
        modules = {"luciola.experiments.runner"}
        files: set[Path] = set()
        for method in with_their_optimizers(job.methods):
            if is_m_file(method.source):
                files |= self._with_helpers(m_file(method.source))
            else:
                modules.add(method.source.partition(":")[0])
        describe(job.task, modules)
        files |= self.imported_by(modules, _COMPUTES_NO_RUN)
        for method in job.methods:
            files.update(_files_read_by(method))
        if any(method.from_user for method in job.methods):
            # It may use any of our methods, in ways that no import shows.
            unused = (*_COMPUTES_NO_RUN, "studies/")
            files.update(file for file in self.package if not _is_among(file, unused))
        return files

    def files_of_benchmark_set(self) -> set[Path]:
        """Return the code that turns a benchmark set's pinned values into arrays."""
        return self.imported_by(
            [_PREPARATION], _COMPUTES_NO_RUN + _GETS_PINNED_DATA + _READS_USERS_FILES
        )

    def files_of_users_set(self) -> set[Path]:
        """Return the code that reads a user's file and turns it into arrays."""
        return self.imported_by([_PREPARATION], _COMPUTES_NO_RUN + _GETS_PINNED_DATA)

    def files_of_study(self, name: str) -> set[Path]:
        """Return the code behind a study's tables: all but the studies that it does not import."""
        shared = {file for file in self.package if not _is_among(file, ("studies/",))}
        return shared | self.imported_by([f"luciola.studies.{name}"])

    def imported_by(self, modules: Iterable[str], leaving_out: tuple[str, ...] = ()) -> set[Path]:
        """Return the modules' files and all that they import, at the top or inside a function.

        The search ends at a library's file, and passes over the parts of Luciola in `leaving_out`.
        """
        files: set[Path] = set()
        pending = list(modules)
        seen = {""}
        while pending:
            name = pending.pop()
            if name in seen or name.partition(".")[0] in sys.stdlib_module_names:
                continue
            seen.add(name)
            # A module's package runs first. Ours only gather names, and would lead to everything.
            if not name.startswith("luciola."):
                pending.append(name.rpartition(".")[0])
            file, package = self._locate(name)
            if file and not _is_among(file, leaving_out):
                files.add(file)
                if file.suffix == ".py" and not _library_of(file):
                    pending += _imports(self._source(file), package)
        return files

    def versions(self, files: Collection[Path]) -> dict[str, str]:
        """Return the versions of Python, the libraries among `files`, and all that they require."""
        found = {"python": sys.version.split()[0], "luciola": self._release("luciola")[0]}
        if any(file.suffix == ".m" and file not in self.package for file in files):
            from luciola.optimizers.adapters.octave import octave_version

            with suppress(LuciolaError):  # a Python method may list such a file, and need no Octave
                found["octave"] = octave_version()
        pending = [name for file in files for name in self._libraries.get(_library_of(file), [])]
        while pending:
            name = pending.pop()
            if name not in found:
                found[name], requirements = self._release(name)
                pending += requirements
        return found

    @cached_property
    def _libraries(self) -> Any:
        """For each name that can be imported, the installed distributions that hold it."""
        return metadata.packages_distributions()


def describe(value: Any, modules: set[str]) -> Any:
    """Return the value as plain data, and add the modules that define its parts to `modules`."""
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, list | tuple):
        return [describe(item, modules) for item in value]
    if isinstance(value, dict):
        return {repr(key): describe(item, modules) for key, item in value.items()}
    is_record = is_dataclass(value) and not isinstance(value, type)
    named = type(value) if is_record else value
    name = getattr(named, "__qualname__", "<none>")
    if "<" in name or hasattr(value, "__self__"):  # its name would not tell it from another
        raise LuciolaError(
            f"A task holds {value!r}. Give it plain values, dataclasses, and functions that are "
            "defined at the top of a file."
        )
    modules.add(named.__module__)
    described = {"type": f"{named.__module__}.{name}"}
    if is_record:
        for part in fields(value):
            described[part.name] = describe(getattr(value, part.name), modules)
    return described


def _files_read_by(method: Method) -> Iterator[Path]:
    for path in map(Path, method.files):
        yield from (file for file in (path, *path.rglob("*")) if file.is_file())


def _is_among(file: Path, parts_of_package: tuple[str, ...]) -> bool:
    return _path_in_package(file).startswith(parts_of_package)


@cache
def _path_in_package(file: Path) -> str:
    """Return the file's path within Luciola's package, or "" for any other file."""
    return file.relative_to(PACKAGE).as_posix() if file.is_relative_to(PACKAGE) else ""


@cache
def _library_of(file: Path) -> str:
    """Return the name of the installed library that holds the file, or "" if none does."""
    if _path_in_package(file):
        return ""
    for depth, folder in enumerate(file.parts):
        if folder in ("site-packages", "dist-packages"):
            return file.parts[depth + 1].partition(".")[0]
    return ""


def _locate(name: str) -> tuple[Path | None, str]:
    """Return a module's file, and the package of its relative imports. Nothing is imported."""
    first, *others = name.split(".")
    spec = None if first == "__main__" else find_spec(first)
    for part in others:
        folders = list(spec.submodule_search_locations or []) if spec else []
        spec = PathFinder.find_spec(part, folders) if folders else None
    if not (spec and spec.origin and Path(spec.origin).is_file()):
        return None, ""
    package = name if spec.submodule_search_locations else name.rpartition(".")[0]
    return Path(spec.origin).resolve(), package


@cache
def _imports(source: bytes, package: str) -> list[str]:
    """Return the name of each module that the source may import."""
    names = []
    try:
        for node in _statements(ast.parse(source)):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and (package or not node.level):
                parent = resolve_name("." * node.level + (node.module or ""), package)
                names += [parent, *(f"{parent}.{alias.name}" for alias in node.names)]
    except (SyntaxError, ImportError):
        pass  # the job that imports the file will say what is wrong with it
    return names


@cache
def _syntax_hash(source: bytes) -> str:
    """Hash the source's syntax tree, which has no comments, after taking its docstrings out."""
    try:
        tree = ast.parse(source)
    except SyntaxError:  # the job that imports the file will say what is wrong with it
        return checksum(source)
    for node in list(_statements(tree)):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [statement for statement in node.body if not _is_docstring(statement)]
    return checksum(ast.dump(tree))


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the node and each statement in it. `ast.walk` visits every expression too."""
    yield node
    for block in ("body", "orelse", "handlers", "finalbody", "cases"):
        for statement in getattr(node, block, ()):
            yield from _statements(statement)


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _release(name: str) -> tuple[str, list[str]]:
    """Return an installed distribution's version, and the names of those that it requires."""
    try:
        found = metadata.distribution(name)
    except metadata.PackageNotFoundError:  # required on another platform only
        return "", []
    required = [line for line in found.requires or [] if "extra" not in line.partition(";")[2]]
    return found.version, [re.split(r"[^\w.-]", line)[0] for line in required]
