"""The configuration: its defaults, its validation, and how methods are written in it."""

import ast
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jsonschema
import yaml

from luciola.datasets.catalogue import CATALOGUE
from luciola.errors import LuciolaError, require_choice, unknown
from luciola.experiments.job import Method
from luciola.study.locations import ROOT

Settings = dict[str, Any]

_WORD_LISTS = ("datasets", "methods", "extra_methods", "side_studies")
_OWN_METHOD = re.compile(r"(?:(?P<name>.+?)=)?(?P<source>[\w.-]+:[\w.]+)(?P<call>\(.*\))?")
_EXAMPLE = "module:Name or label=module:Name(setting=1)"


def read_yaml(path: Path) -> Settings:
    try:
        content = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        raise LuciolaError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(content, dict | None):
        raise LuciolaError(f"{path} must hold 'key: value' lines.")
    return content or {}


def defaults() -> Settings:
    return read_yaml(ROOT / "workflow/config.yaml")


def resolve(changes: Mapping[str, Any]) -> Settings:
    """Lay `changes` over config.yaml, and refuse what is wrong."""
    base = defaults()
    settings = base | dict(changes)
    for key in _WORD_LISTS:
        if isinstance(settings[key], str):  # as a command line gives it
            settings[key] = split_list(settings[key])
    _validate(settings)
    for key in ("methods", "extra_methods"):
        settings[key] = [_as_line(e) if isinstance(e, dict) else e for e in settings[key]]
    settings = json.loads(json.dumps(settings, default=str))
    settings |= {key: int(value) for key, value in settings.items() if isinstance(value, float)}
    for name in settings["datasets"]:
        require_choice("data set in 'datasets':", name, CATALOGUE)
    if not settings["datasets"] and not settings["extra_datasets"]:
        raise LuciolaError(
            "Name a file or a data set: 'datasets' and 'extra_datasets' are both empty."
        )
    own = any(method.source for method in methods_of(settings)) or settings["extra_datasets"]
    # Only the configuration that the committed tables stand for may be called "main".
    if settings["study"] == "main" and (own or _for_results(settings) != _for_results(base)):
        settings["study"] = "custom"
    return settings


def _for_results(settings: Settings) -> Settings:
    return settings | {"splits_per_job": None}


def split_list(text: str) -> list[str]:
    """Split at the commas that stand outside brackets."""
    items, depth = [""], 0
    for character in text:
        depth += (character in "([{") - (character in ")]}")
        if character == "," and not depth:
            items.append("")
        else:
            items[-1] += character
    return [item.strip() for item in items if item.strip() not in ("", "none")]


def methods_of(settings: Settings) -> list[Method]:
    methods = [_parse_method(entry) for entry in settings["methods"] + settings["extra_methods"]]
    names = [method.name for method in methods]
    if not names:
        raise LuciolaError("'methods' is empty; name a method.")
    for name in names:
        if names.count(name) > 1:
            raise LuciolaError(f"Two methods are named {name!r}; drop one, or write {_EXAMPLE}.")
    return methods


def _as_line(entry: dict[str, Any]) -> str:
    """A method written as a mapping, in the one-line form."""
    if ":" not in entry["source"]:
        raise LuciolaError(f"'source' must be module:Name, not {entry['source']!r}.")
    arguments = ", ".join(f"{name}={value!r}" for name, value in entry.get("settings", {}).items())
    label = f"{entry['name']}=" if "name" in entry else ""
    return f"{label}{entry['source']}({arguments})"


def _parse_method(entry: str) -> Method:
    if ":" not in entry:
        return Method(entry)
    match = _OWN_METHOD.fullmatch(entry)
    if not match or ".py:" in match["source"]:
        raise LuciolaError(f"Cannot read the method {entry!r}; write {_EXAMPLE}, with no '.py'.")
    try:
        call = ast.parse(f"f{match['call'] or '()'}", mode="eval").body
        if not isinstance(call, ast.Call) or call.args:
            raise SyntaxError
        settings = {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in call.keywords}
    except (SyntaxError, ValueError, TypeError):
        raise LuciolaError(
            f"Cannot read the settings in {entry!r}; write name=value, with words in quotes."
        ) from None
    return Method(match["name"] or match["source"].partition(":")[2], match["source"], settings)


def _validate(settings: Settings) -> None:
    validator = jsonschema.Draft202012Validator(read_yaml(ROOT / "workflow/config.schema.yaml"))
    error = next(validator.iter_errors(settings), None)
    if error is None:
        return
    schema: Any = error.schema
    if error.validator == "additionalProperties":
        key = next(key for key in error.instance if key not in schema["properties"])
        raise unknown("configuration key", key, schema["properties"])
    where = error.json_path.removeprefix("$.")
    wanted = f"{error.instance!r} must be {schema.get('description')}"
    cause = wanted if error.validator == "pattern" else error.message
    raise LuciolaError(f"Bad value for {where!r} in the configuration: {cause}.")
