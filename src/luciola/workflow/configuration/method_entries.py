"""Turns the entries of `methods`, `extra_methods` and `proposed` into methods' records."""

import ast
import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from luciola._util.m_files import is_m_file
from luciola.analysis.design import ALL
from luciola.errors import LuciolaError, require_choice
from luciola.experiments.method_loading import is_optimizer, load, m_file
from luciola.methods import METHODS, Method
from luciola.workflow.configuration.proposed import added_rivals, with_first_values

Entry = str | dict[str, Any]
"""A built-in method's name, or label=module:Name(setting=1), or that line with a list of files.
A MATLAB file's path may stand in place of module:Name."""

_USERS_METHOD = re.compile(r"(?:(?P<name>.+?)=)?(?P<source>[\w.-]+:[\w.]+)(?P<call>\(.*\))?")
_MATLAB_METHOD = re.compile(r"(?P<source>.+?\.m)(?P<call>\(.*\))?")
_EXAMPLE = "module:Name, path/File.m or label=module:Name(setting=1)"
_BUILT_IN = [name for name, method in METHODS.items() if method.source]


def methods_of(settings: dict[str, Any]) -> list[Method]:
    """Return the settings' methods. Each is loaded, so that a broken one stops the study now."""
    return [_checked(method, settings["clip"]) for method in parse_methods(settings)]


def _checked(method: Method, clip: bool) -> Method:
    """Load a method that may fail to load, and record whether a user's is an optimizer."""
    if not (method.from_user or method.library):
        return method
    loaded = load(method)
    for variant in method.variants:
        load(variant)
    if not (method.from_user and is_optimizer(loaded)):
        return method
    method = replace(method, is_optimizer=True, budget="budget")
    if clip:  # by its name, every table and figure says so
        return replace(method.renamed("(clipped)"), is_clipped=True)
    return method


def parse_methods(settings: dict[str, Any]) -> list[Method]:
    """Return the settings' methods, without loading any."""
    methods = [_parse(entry) for entry in settings["methods"] + settings["extra_methods"]]
    if not methods and not settings["clusters"]:  # k-means and Cooper's method run in any case
        raise LuciolaError("'methods' is empty; name a method.")
    names = [method.name for method in methods]
    for method in methods:
        if names.count(method.name) > 1:
            raise LuciolaError(
                f"Two methods are named {method.family!r}; drop one, or write {_EXAMPLE}."
            )
    return [with_first_values(m) if m.family == settings["proposed"] else m for m in methods]


def with_proposed(settings: dict[str, Any], has_usual_methods: bool) -> dict[str, Any]:
    """Return the settings with `proposed` as a name, and with that method and its rivals added."""
    wanted = settings["proposed"]
    extra = list(settings["extra_methods"])
    methods = [_parse(entry) for entry in settings["methods"] + extra]
    named = [m for m in methods if m.family == wanted] or [m for m in methods if m.source == wanted]
    if named:
        proposed = max(named, key=lambda method: method.from_user)  # the user's before ours
    else:
        if not _is_users(wanted):
            users = [method.family for method in methods if method.from_user]
            require_choice("method for 'proposed':", wanted, users + _BUILT_IN)
        proposed = _parse(wanted)
        if proposed not in methods:
            extra.append(wanted)
            methods.append(proposed)
    proposed = _checked(with_first_values(proposed), clip=False)
    classifies = settings["proposed_for"] == "classification"
    if not (classifies or proposed.is_optimizer):
        raise LuciolaError(f"{proposed.name} is no optimizer, so it cannot cluster; propose one.")
    extra += added_rivals(
        methods,
        with_baselines=has_usual_methods and proposed.is_optimizer,
        with_yardsticks=classifies,
    )
    return settings | {"proposed": proposed.family, "extra_methods": extra}


def as_line(entry: dict[str, Any]) -> Entry:
    """Rewrite a mapping of `source`, `name` and `settings` as one line, with its `files` beside.

    In a line the settings survive JSON, which would turn a tuple into a list and 0 into "0".
    """
    if not _is_users(entry["source"]):
        raise LuciolaError(f"'source' must be module:Name or a .m file, not {entry['source']!r}.")
    line = entry["source"]
    if "name" in entry:
        line = f"{entry['name']}={line}"
    if settings := entry.get("settings"):
        line += f"({', '.join(f'{name}={value!r}' for name, value in settings.items())})"
    return {"source": line, "files": entry["files"]} if entry.get("files") else line


def _parse(entry: Entry) -> Method:
    line, files = (entry, []) if isinstance(entry, str) else (entry["source"], entry["files"])
    if not _is_users(line):
        require_choice("method", line, _BUILT_IN)
        return METHODS[line]
    name, source, call = _split(line)
    settings = _parse_settings(call or "()", line)
    for file in files:
        if not Path(file).exists():
            raise LuciolaError(f"{name} lists {file} under 'files', but there is no such file.")
    method = Method(
        name, name, source, settings, from_user=True, files=(*files, *_files_in(settings))
    )
    # So that it never passes for ours, and a new built-in name breaks no user's configuration.
    return method.renamed("(added)") if name in METHODS or name == ALL else method


def _is_users(line: str) -> bool:
    return ":" in line or bool(_MATLAB_METHOD.fullmatch(line))


def _split(line: str) -> tuple[str, str, str | None]:
    """Return the name, the source and the bracket of settings in a user's method's line."""
    match = _USERS_METHOD.fullmatch(line)
    if match and not (is_m_file(match["source"]) or ".py:" in match["source"]):
        return match["name"] or match["source"].partition(":")[2], match["source"], match["call"]
    match = _MATLAB_METHOD.fullmatch(line)
    if not match:
        raise LuciolaError(f"Cannot read the method {line!r}; write {_EXAMPLE}, with no '.py'.")
    # A label and a path may both hold "=", so the path is the longest end that is a file.
    parts = match["source"].split("=")
    for cut in range(len(parts)):
        name, source = "=".join(parts[:cut]), "=".join(parts[cut:])
        if os.path.isfile(m_file(source)):  # noqa: PTH113 (the text may be too long for a name)
            break
    return name or Path(source).stem, source, match["call"]


def _parse_settings(arguments: str, line: str) -> dict[str, Any]:
    """Read "(name=value, ...)" without running any of it."""
    try:
        call = ast.parse(f"f{arguments}", mode="eval").body
        if not isinstance(call, ast.Call) or call.args:
            raise SyntaxError
        return {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in call.keywords}
    except (SyntaxError, ValueError, TypeError):
        raise LuciolaError(
            f"Cannot read the settings in {line!r}; write name=value, with words in quotes."
        ) from None


def _files_in(setting: object) -> list[str]:
    """Return the files that a setting names, at any depth. These need no listing."""
    if isinstance(setting, dict | list | tuple):
        parts = setting.values() if isinstance(setting, dict) else setting
        return [file for part in parts for file in _files_in(part)]
    # Path.is_file would raise on a text that is too long for a name.
    return [setting] if isinstance(setting, str) and os.path.isfile(setting) else []  # noqa: PTH113
