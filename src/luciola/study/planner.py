"""Turns settings into a plan."""

from pathlib import Path

from luciola.analysis.design import ALL, Design, MethodInfo
from luciola.ensembles.vote import YARDSTICKS
from luciola.errors import LuciolaError, require_choice
from luciola.experiments.job import Method
from luciola.experiments.methods import CLASSIFIERS, make_classifier
from luciola.experiments.own_methods import optimizer_of
from luciola.optimizers import OPTIMIZERS
from luciola.study.fingerprints import own_files
from luciola.study.gather import gather_catalogue, gather_own
from luciola.study.plan import Plan, stamp
from luciola.study.schedule import batches, experiments
from luciola.study.settings import Settings, methods_of


def make_plan(
    settings: Settings, results: Path, downloads: Path | None = None, attempt: int = 0
) -> Plan:
    """Check the methods, get the data, and write each job's description under `results`."""
    methods = methods_of(settings)
    described = [_describe(method, settings) for method in methods]
    own = gather_own(settings["extra_datasets"], set(settings["datasets"]), results)
    catalogue, missing = gather_catalogue(settings["datasets"], results, downloads)
    if not catalogue and not own:
        raise LuciolaError("\n".join(["None of the data sets could be had.", *missing.values()]))

    # A user's file has jobs of its own, so that adding one keeps all the other work.
    groups = [[found.file for found in group] for group in [catalogue, *zip(own)] if group]
    jobs = [
        job
        for whole in experiments(settings, methods, groups)
        for job in batches(whole, settings["splits_per_job"], results)
    ]
    watched = [results / found.file.file for found in catalogue + own]
    watched += [Path(str(entry["file"])) for entry in settings["extra_datasets"]]
    watched += [file for method in methods for file in own_files(method)]
    design = Design(settings, [found.info for found in catalogue + own], described, missing)
    return Plan(design, jobs, {str(file): stamp(file) for file in watched}, attempt)


def _describe(method: Method, settings: Settings) -> MethodInfo:
    built_in = [*OPTIMIZERS, *CLASSIFIERS]
    if method.source is None:
        require_choice("method", method.name, built_in)
    elif method.name in (*built_in, *YARDSTICKS, ALL):
        raise LuciolaError(
            f"The method name {method.name!r} is taken; write label={method.source} with another."
        )
    optimizer = optimizer_of(method)
    if method.source:
        arguments = ", ".join(f"{name}={value!r}" for name, value in method.settings.items())
        definition = f"{method.source}({arguments})"
    else:
        definition = repr(optimizer or make_classifier(method, settings["vote_budget"]))
    return MethodInfo(method.name, optimizer is not None, method.source is not None, definition)
