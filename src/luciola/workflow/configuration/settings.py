"""The configuration: its defaults, its validation, and the user's sets that it names."""

import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from luciola._util.paths import ROOT
from luciola._util.yaml_files import read_yaml
from luciola.analysis.design import ALL, has_sets
from luciola.datasets.catalogue import CATALOGUE
from luciola.datasets.options import ReadOptions, check_file
from luciola.errors import LuciolaError, require_choice, unknown
from luciola.studies import side_studies
from luciola.workflow.configuration.functions import require_work_without_sets, with_suite_rules
from luciola.workflow.configuration.method_entries import as_line, parse_methods, with_proposed

Settings = dict[str, Any]

_WORD_LISTS = ("datasets", "methods", "extra_methods", "side_studies")
_CHANGES_NO_RESULT = ("splits_per_job", "time_limit")


def defaults() -> Settings:
    """Return the main job's configuration, as workflow/config.yaml has it."""
    return read_yaml(ROOT / "workflow/config.yaml")


def resolve(changes: Mapping[str, Any]) -> Settings:
    """Lay `changes` over config.yaml, and refuse what is wrong."""
    base = _normalized(defaults())
    settings = _normalized(defaults() | dict(changes))
    for name in settings["datasets"]:
        require_choice("data set in 'datasets':", name, CATALOGUE)
    if not has_sets(settings):
        require_work_without_sets(settings, changes, base)
    settings = with_suite_rules(settings, changes)
    if not 0 < settings["train_share"] < 1:  # the schema lets NaN through
        raise LuciolaError("'train_share' must be a number between 0 and 1, such as 0.75.")
    if settings["folds"] and settings["train_share"] != base["train_share"]:
        raise LuciolaError("'folds' decides the share that trains; leave out 'train_share' or it.")
    if settings["proposed"]:
        settings = with_proposed(settings, has_usual_methods="methods" not in changes)
    has_users_methods = any(method.from_user for method in parse_methods(settings))

    # Only the configuration that the committed tables stand for may be called "main".
    is_changed = any(settings[key] != base[key] for key in base if key not in _CHANGES_NO_RESULT)
    is_users = has_users_methods or settings["extra_datasets"]
    if settings["study"] == "main" and (is_changed or is_users):
        settings["study"] = "custom"
    return settings


def _normalized(settings: Settings) -> Settings:
    """Check the settings, and write each in one form, whether a file or a flag gave it."""
    for key in _WORD_LISTS:
        if isinstance(settings[key], str):  # as a command line gives it
            settings[key] = split_list(settings[key])
    if isinstance(settings["dimensions"], int | str):
        words = split_list(str(settings["dimensions"]))
        settings["dimensions"] = [int(word) if word.isdecimal() else word for word in words]
    _validate(settings)
    settings["dimensions"] = list(map(int, settings["dimensions"]))
    side = [study.name for study in side_studies()]
    chosen = settings["side_studies"]
    for name in chosen:
        require_choice("study in 'side_studies':", name, [*side, ALL])
    settings["side_studies"] = [name for name in side if name in chosen or ALL in chosen]
    for key in ("methods", "extra_methods"):
        settings[key] = [as_line(e) if isinstance(e, dict) else e for e in settings[key]]
    settings = json.loads(json.dumps(settings, default=str))
    floats = {key: value for key, value in settings.items() if isinstance(value, float)}
    return settings | {key: int(value) for key, value in floats.items() if value.is_integer()}


def split_list(text: str) -> list[str]:
    """Split at the commas that stand outside brackets."""
    items, depth = [""], 0
    for character in text:
        if character in "([{":
            depth += 1
        elif character in ")]}":
            depth -= 1
        if character == "," and not depth:
            items.append("")
        else:
            items[-1] += character
    return [item.strip() for item in items if item.strip() not in ("", "none")]


def users_datasets(settings: Settings) -> dict[str, ReadOptions]:
    """Return how to read each of the user's sets, by its name in the tables."""
    found, taken = {}, {ALL, *settings["datasets"]}
    for entry in settings["extra_datasets"]:
        options = ReadOptions(**{key: _as_text(value) for key, value in entry.items()})
        if options.name in taken:
            raise LuciolaError(f"The data set name {options.name!r} is taken; choose another.")
        try:
            _check_source(options)
        except LuciolaError as error:
            raise LuciolaError(f"{options.file}: {error}") from None
        stem = options.path.stem if options.openml_id is None else f"openml-{options.openml_id}"
        stem = options.name or stem
        numbered = (f"{stem} ({n})" for n in range(2, len(taken) + 3))
        name = next(name for name in (stem, *numbered) if name not in taken)
        taken.add(name)
        found[name] = options
    return found


def _check_source(options: ReadOptions) -> None:
    """Refuse a file that is not there, or an address that is not whole or has no checksum."""
    if options.is_address != bool(options.sha256):
        raise LuciolaError(
            "An address and 'sha256' go together: give both in a configuration's "
            "'extra_datasets', or name a file on this machine with neither."
        )
    if options.is_address:
        try:
            is_whole = bool(urlsplit(options.file).hostname and options.path.suffix)
        except ValueError:
            is_whole = False
        if not is_whole:
            raise LuciolaError("An address needs a host and a file's name: https://HOST/data.csv.")
    if not options.is_address and options.openml_id is None:
        check_file(options.path)


def _as_text(value: Any) -> Any:
    """Turn numbers back into text, since YAML reads a column called 2020 as a number."""
    if isinstance(value, list):
        return [str(item) for item in value]
    return value if isinstance(value, bool | None) else str(value)


def _validate(settings: Settings) -> None:
    """Refuse the first key or value that workflow/config.schema.yaml does not allow."""
    import jsonschema  # the workflow's steps never need it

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
