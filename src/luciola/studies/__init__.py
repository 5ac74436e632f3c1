"""The studies. Each file here declares one, as `STUDY`, and is found by being here.

A file whose name starts with an underscore is no study. Planning imports all the studies, so each
imports scikit-learn, numba and matplotlib only where it uses them.
"""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from luciola.errors import LuciolaError
from luciola.experiments.tasks.classify import MAIN
from luciola.studies._selectors import (
    always,
    among,
    every_method,
    has_file_order,
    is_benchmark,
    only_if,
    optimizers,
    outside_main_job,
    select_runs,
)
from luciola.studies._study import Experiment, Study

__all__ = [
    "HYBRID_FITS",
    "Experiment",
    "Study",
    "all_studies",
    "always",
    "among",
    "every_method",
    "has_file_order",
    "is_benchmark",
    "only_if",
    "optimizers",
    "outside_main_job",
    "select_runs",
    "side_studies",
]

HYBRID_FITS = Experiment(MAIN, among("hybrid"))
"""The main comparison's hybrids, which other studies take apart."""


@cache
def all_studies() -> dict[str, Study]:
    """Import every study, and return them by name, in the report's order."""
    studies = []
    for file in iter_modules(__path__):
        if file.name.startswith("_"):
            continue
        study = getattr(import_module(f"{__name__}.{file.name}"), "STUDY", None)
        if not study or study.name != file.name:
            raise LuciolaError(
                f"studies/{file.name}.py must set STUDY = Study(name={file.name!r})."
            )
        studies.append(study)
    _require_distinct("exhibit", [(file, s.name) for s in studies for file in s.files])
    _require_distinct("measure", [(m.name, m.formula) for s in studies for m in s.all_measures])
    _require_distinct("task", [(e.task.name, e.task) for s in studies for e in s.experiments])
    return {study.name: study for study in sorted(studies, key=lambda study: study.order)}


def side_studies() -> list[Study]:
    """Return the studies that the configuration key `side_studies` can name."""
    return [s for s in all_studies().values() if s.is_side_study and not s.is_extended]


def _require_distinct(kind: str, named: list[tuple[str, object]]) -> None:
    """Refuse two different values under one name."""
    first: dict[str, object] = {}
    for name, value in named:
        if first.setdefault(name, value) != value:
            raise LuciolaError(
                f"The studies have two different {kind}s called {name!r}; rename one."
            )
