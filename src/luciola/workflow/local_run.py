"""Carries a plan out with no Snakemake, as `luciola compare` and `luciola cluster` do."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from tqdm import tqdm

from luciola._util.files import require_writable
from luciola._util.output_folder import OutputFolder
from luciola.errors import LuciolaError
from luciola.experiments.job import Job
from luciola.experiments.tasks.classify import MAIN
from luciola.origins import take_over
from luciola.report.pdf import has_pdflatex
from luciola.report.plain_text import to_text
from luciola.report.proposed.files import SECTION_PDF, SECTION_TEX
from luciola.report.verdicts import VERDICTS
from luciola.studies import Study
from luciola.workflow import report_contents, runs, stages
from luciola.workflow.configuration.settings import Settings
from luciola.workflow.plan import PAPER, PLAN, REPORT, Plan
from luciola.workflow.plan_outputs import claim_outputs, input_files, origins_of
from luciola.workflow.planning import make_plan
from luciola.workflow.publish import is_checkout
from luciola.workflow.time_left import LONG_SECONDS, TimeLeft
from luciola.workflow.workers import RunEach, workers

_SLOW_TO_READ = 20_000_000  # bytes
# tqdm's own time left would take all jobs to be alike, and they differ a thousandfold.
_BAR = "{desc}: {n_fmt}/{total_fmt} jobs [{elapsed}]{postfix}"


def plan_in(out: Path, settings: Settings, studies: Sequence[Study] | None = None) -> Plan:
    """Make the plan that writes to the folder `out`. By default the settings choose the studies."""
    if is_checkout(out):
        raise LuciolaError(f"{out} holds Luciola's own tables; choose another folder with --out.")
    require_writable(out)
    return make_plan(settings, out / "results", out, studies=studies, first_split_alone=True)


def carry_out(
    plan: Plan,
    command: str,
    cores: int,
    rerun: Sequence[str],
    shortcuts: Callable[[Settings], str],
    *,
    replace: bool,
    fit_to_sets: Callable[[Plan], Plan] | None = None,
) -> Plan:
    """Do whatever of the plan is not done yet, and return the plan that was followed.

    The caller holds the lock on its folder.

    Parameters
    ----------
    plan
        As `plan_in` returns it.
    command
        The command's name, for the folder's record.
    cores
        How many jobs run at a time.
    rerun
        The methods whose stored runs are discarded first.
    shortcuts
        Gives the command's own ways to shorten a run of these settings, for a notice if it is long.
    replace
        Whether the results of another command, or of other data, are deleted and not protected.
    fit_to_sets
        It gets the plan once the sets are read, and may return one with less to do on them.
    """
    origins = origins_of(plan, command)
    claim_outputs(plan, origins, replace=replace)
    with workers(cores) as run_each:
        with _no_sets_left_if_refused(plan):
            _store_sets(plan)
            if fit_to_sets:
                plan = fit_to_sets(plan)
            runs.discard_methods(plan, rerun)
            make_stage = partial(stages.make, plan)
            # In a worker, as it loads the methods: this process then needs none of their libraries.
            list(run_each(make_stage, [PLAN]))
        for folder, origin in origins.items():
            take_over(folder, origin, input_files(plan))
        for notice in stages.data_notices(plan):
            print(notice, file=sys.stderr)
        _run_jobs(plan, run_each, cores, shortcuts(plan.settings))
        print("Writing the report", file=sys.stderr)
        for names in (plan.study_jobs, [VERDICTS], [REPORT]):  # each reads those before it
            list(run_each(make_stage, [name for name in names if not plan.stages[name].is_done()]))
    if not plan.stages[PAPER].is_done():
        OutputFolder(plan.folder).discard(stages.PAPER_FILES)  # an earlier run's
        if _has_results_section(plan) and has_pdflatex():
            stages.make(plan, PAPER)
    return plan


def print_results(plan: Plan, table_count: int) -> None:
    """Print the first study's first tables and where the rest is; then name any failed method."""
    numbers = stages.numbers_of(plan, plan.study_jobs)
    design = plan.design()
    tables = list(plan.studies[0].tables(numbers, design).values())
    print("\n\n".join(map(to_text, tables[:table_count])))
    for caution in report_contents.cautions(plan.studies, numbers, design):
        print(f"\nWarning: {caution}")
    sys.stdout.flush()

    out = plan.folder
    print(f"Tables: {out / 'tables'}  Report: {out / 'report.html'}", file=sys.stderr)
    if _has_results_section(plan):
        compiled = out / SECTION_PDF if has_pdflatex() else "install pdflatex for its PDF"
        print(f"Results section: {out / SECTION_TEX} ({compiled})", file=sys.stderr)
    stages.require_success(plan)


def _has_results_section(plan: Plan) -> bool:
    return bool(plan.settings["proposed"]) and OutputFolder(plan.folder).owns(SECTION_TEX)


@contextmanager
def _no_sets_left_if_refused(plan: Plan) -> Iterator[None]:
    """If the input turns out to be bad, remove the sets that were stored meanwhile."""
    data = plan.results / "data"
    before = {folder for folder in (plan.results, data) if folder.exists()} | {*data.glob("*")}
    try:
        yield
    except LuciolaError:
        for file in {*data.glob("*")} - before:
            file.unlink()
        for folder in (data, plan.results):
            if folder not in before:
                with suppress(OSError):  # it was never made
                    folder.rmdir()
        raise


def _store_sets(plan: Plan) -> None:
    """Store the sets, the user's first, so that a fault in one is found before any download."""
    for name in sorted(plan.sets, key=lambda name: plan.sets[name].options is None):
        if plan.set_is_done(name):
            continue
        options = plan.sets[name].options
        if options and options.path.is_file() and options.path.stat().st_size > _SLOW_TO_READ:
            print(f"Reading {options.file}", file=sys.stderr)
        runs.store_set(plan, name)


def _run_jobs(plan: Plan, run_each: RunEach, cores: int, shortcuts: str) -> None:
    """Run the jobs that are not done, and show which are running and how long is left."""
    pending = plan.pending_jobs()
    if not pending:
        return
    if cores > 1:  # else the first jobs would all compile the same kernels at once
        list(run_each(lambda _: runs.compile_for(plan, pending), ["kernels"]))
    # Each method's first batch comes first, so that all are timed early.
    pending.sort(key=lambda name: plan.jobs[name].first_split > 0)
    independent = [name for name in pending if not plan.jobs[name].after]
    dependent = [name for name in pending if plan.jobs[name].after]
    time_left = TimeLeft(plan, pending, cores)
    has_advised = False

    with tqdm(desc="Fitting", total=len(pending), unit="job", bar_format=_BAR) as progress:
        for unfinished in (independent, dependent):
            progress.set_postfix_str(_status(plan, unfinished[:cores], time_left))
            for name in run_each(partial(runs.store_job, plan), list(unfinished)):
                unfinished.remove(name)
                time_left.finish(name)
                if time_left.seconds > LONG_SECONDS and not has_advised:
                    progress.write(time_left.advice(shortcuts), file=sys.stderr)
                    has_advised = True
                progress.update()
                # Jobs start in order, so the first that are not finished are those that run.
                progress.set_postfix_str(_status(plan, unfinished[:cores], time_left))


def _status(plan: Plan, running: list[str], time_left: TimeLeft) -> str:
    parts = [_job_in_words(plan.jobs[name]) for name in running]
    if time_left.seconds >= 10:
        parts.insert(0, f"at least {time_left.in_words()} left")
    return "; ".join(parts)


def _job_in_words(job: Job) -> str:
    """Return, for example, "mixed fa on iris, splits 1-5"."""
    words = []
    if job.task.name != MAIN.name:
        words.append(job.task.name)
    if len(job.methods) == 1:
        words.append(job.methods[0].name)
    if len(job.datasets) == 1:
        words.append(f"on {job.datasets[0].name}")
    if job.end_split - job.first_split == 1:
        return f"{' '.join(words)}, {job.task.unit} {job.end_split}"
    return f"{' '.join(words)}, {job.task.unit}s {job.first_split + 1}-{job.end_split}"
