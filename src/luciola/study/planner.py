"""Turns settings into a plan."""

from pathlib import Path

from luciola.analysis.design import Design
from luciola.errors import LuciolaError
from luciola.study.fingerprints import own_files
from luciola.study.gather import gather_catalogue, gather_own
from luciola.study.methods import describe_methods
from luciola.study.plan import Plan, stamp
from luciola.study.schedule import batches, experiments
from luciola.study.settings import Settings, methods_of


def make_plan(
    settings: Settings, results: Path, downloads: Path | None = None, attempt: int = 0
) -> Plan:
    """Check the methods, get the data, and write each job's description under `results`."""
    methods = methods_of(settings)
    described = describe_methods(settings)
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
