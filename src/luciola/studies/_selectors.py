"""Ready-made choices of an experiment's methods and sets, and of a table's runs."""

from collections.abc import Callable, Sequence

import pandas as pd

from luciola.analysis.design import Design
from luciola.datasets.catalogue import CATALOGUE
from luciola.experiments.job import DatasetFile, Task
from luciola.methods import METHODS, Method
from luciola.studies._study import MethodSelector


def every_method(design: Design) -> list[Method]:
    """Select all the methods of the main comparison."""
    return design.methods


def outside_main_job(selector: MethodSelector) -> MethodSelector:
    """Select what `selector` does, but nothing in the main job.

    This is for a table that is of use on a few sets, and too long on the main job's.
    """
    return only_if(lambda design: not design.is_main_job, selector)


def only_if(condition: Callable[[Design], bool], selector: MethodSelector) -> MethodSelector:
    """Select what `selector` does if the design meets the condition, and else nothing."""
    return lambda design: selector(design) if condition(design) else []


def among(*names: str) -> MethodSelector:
    """Select those of the methods called `names` that are in the main comparison."""
    return lambda design: [method for method in design.methods if method.name in names]


def always(*names: str) -> MethodSelector:
    """Select the built-in methods called `names`, whatever the configuration says."""
    return lambda design: [METHODS[name] for name in names]


def optimizers(*names: str) -> MethodSelector:
    """Select the main comparison's optimizers, with RFA wherever SRFA is among them.

    Parameters
    ----------
    names
        If any are given, the only built-in optimizers to select. The user's are always selected.
    """

    def choose(design: Design) -> list[Method]:
        chosen = design.optimizers
        if design.has("srfa") and not design.has("rfa"):
            # The step between fa and srfa, which shows what repulsion and scattering each add.
            chosen.insert(chosen.index(METHODS["srfa"]), METHODS["rfa"])
        return [
            method for method in chosen if not names or method.from_user or method.name in names
        ]

    return choose


def is_benchmark(dataset: DatasetFile) -> bool:
    """Select the built-in sets, and none of the user's."""
    return bool(dataset.pinned_hash)


def has_file_order(dataset: DatasetFile) -> bool:
    """Select the built-in sets that can be split in their file's order of rows."""
    return is_benchmark(dataset) and bool(CATALOGUE[dataset.name].order_hash)


def select_runs(
    *methods: str, tasks: Sequence[Task] = ()
) -> Callable[[pd.DataFrame], pd.DataFrame]:
    """Return a function that picks some of a study's runs, for a table's `select`.

    Parameters
    ----------
    methods
        The names of the methods to keep, in the order of the columns. By default, all.
    tasks
        The tasks whose runs to keep. By default, all.
    """

    def select(runs: pd.DataFrame) -> pd.DataFrame:
        if tasks:
            runs = runs[runs["experiment"].isin([task.name for task in tasks])]
        if methods:
            runs = pd.concat([runs[runs["method"] == name] for name in methods])
        return runs

    return select
