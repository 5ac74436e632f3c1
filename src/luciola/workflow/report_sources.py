"""Gathers the methods and sets behind a report's numbers, the quoted ones included."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from luciola.analysis.design import Design
from luciola.analysis.numbers import Numbers
from luciola.datasets.catalogue import CATALOGUE
from luciola.experiments.method_loading import definition
from luciola.methods import METHODS, WEKA_CLASSES, Method
from luciola.report.provenance import Sources
from luciola.studies import Study
from luciola.workflow.configuration.settings import users_datasets

_WITH_NO_SOURCE = {
    "majority": "Each ensemble votes for one class.",
    "equal": "The three ensembles' confidences are added with equal weights.",
    "grid": "The best weights on an even grid over all the weights that sum to 1.",
    "best-known": "The least sum that a long search has found.",
    **{
        f"weka-{name}": f"weka.classifiers.{path}, with its default settings"
        for name, path in WEKA_CLASSES.items()
    },
}


def method_definitions(studies: Iterable[Study], design: Design) -> dict[str, str]:
    """Define the main comparison's methods, and then each built-in one that the studies add."""
    methods = {method.name: method for method in design.methods}
    for method in _methods_of(studies, design):
        if method.name in METHODS:
            methods.setdefault(method.name, method)
    return {name: _definition(method, design) for name, method in methods.items()}


def _methods_of(studies: Iterable[Study], design: Design) -> list[Method]:
    return [method for study in studies for e in study.experiments for method in e.methods(design)]


def _definition(method: Method, design: Design) -> str:
    if not method.source:
        return _WITH_NO_SOURCE.get(method.name, "")
    if not method.is_installed:  # its numbers are quoted, and it cannot be built here
        return f"{method.source.rpartition(':')[2]}()"
    return definition(method, design.count(method.budget))


def sources_of(
    studies: Sequence[Study],
    numbers: Numbers,
    design: Design,
    definitions: Mapping[str, str],
    ran: Collection[str],
    quoted: Collection[str],
) -> Sources:
    """Return what the section on provenance lists.

    Parameters
    ----------
    studies
        Those that the report shows.
    numbers
        All their numbers. A set that has none is left out.
    design
        What was run.
    definitions
        What `method_definitions` gave.
    ran
        The names of the methods that have runs.
    quoted
        The names of the studies whose numbers were read from data/extended/.
    """
    quoted_studies = [study for study in studies if study.name in quoted]
    used = {*ran, *(method.name for method in _methods_of(quoted_studies, design))}
    further = {key[1] for key, _ in numbers.items()} - {info.name for info in design.datasets}
    sets: dict[str, str] = {}
    files = {}
    for study in studies:
        if not study.configuration:
            continue
        settings = design.settings | study.setting_overrides
        sets |= {n: CATALOGUE[n].table_hash for n in settings["datasets"] if n in further}
        for name, options in users_datasets(settings).items():
            if name in further and options.sha256:
                files[name] = options.sha256, options.file
    shown = {name: text for name, text in definitions.items() if name in used}
    return Sources(shown, sets, files, list(quoted))
