"""Makes a plan from the settings. It changes no file."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from luciola._util.paths import data_file
from luciola.analysis.design import ALL, Design, has_sets
from luciola.analysis.numbers import Numbers
from luciola.datasets.catalogue import CATALOGUE
from luciola.errors import LuciolaError
from luciola.experiments.job import EVALUATIONS_PER_JOB, DatasetFile, Job
from luciola.methods import Method
from luciola.report.verdicts import VERDICTS
from luciola.studies import Experiment, Study, all_studies
from luciola.workflow import receipts
from luciola.workflow.code_hash import SourceCode
from luciola.workflow.configuration.method_entries import methods_of
from luciola.workflow.configuration.settings import Settings, resolve, users_datasets
from luciola.workflow.plan import (
    PAPER,
    PLAN,
    REPORT,
    SAMPLE,
    SETUP,
    Plan,
    PlannedSet,
    SplitEnds,
    Stage,
    reported_name,
    series_of,
)
from luciola.workflow.stored_names import series_name, set_name, short_hash

_FEWEST_SPLITS_TO_TIME = 3
"""With fewer, the work is half done before its time is known."""


def make_plan(
    settings: Settings,
    results: Path,
    folder: Path,
    *,
    studies: Sequence[Study] | None = None,
    extended: bool = False,
    sample: bool = False,
    first_split_alone: bool = False,
) -> Plan:
    """Work out the sets, jobs and stages that the settings call for.

    Parameters
    ----------
    settings
        The configuration, as `resolve` returns it.
    results
        Where sets and jobs are stored. Those that are there already are used again.
    folder
        Where the tables, figures and report go.
    studies
        The studies to run. By default, those that the settings ask for.
    extended
        Whether to run the extended studies. Otherwise the main job quotes their numbers.
    sample
        Whether to add the first split of each extended study.
    first_split_alone
        Whether each method's first split is a job of its own, by which the rest can be timed.
    """
    if studies is None:
        studies = [study for study in all_studies().values() if _is_wanted(study, settings)]
    methods = methods_of(settings)
    if not has_sets(settings):
        methods = _methods_without_sets(Design(settings, methods))
        studies = [study for study in studies if study.experiments]  # the rest describe the sets
    plan = Plan(settings, methods, results, folder, extended)
    design = Design(settings, methods)
    experiments = [e for study in studies for e in study.experiments if e.methods(design)]
    plan.needs_labels = any(experiment.task.needs_labels for experiment in experiments)
    planner = _Planner(plan, first_split_alone)
    for study in studies:
        if study.is_extended:
            planner.add_extended_study(study.configured(settings), sample)
        else:
            planner.add_study(study.configured(settings), plan.study_jobs)
    if not (has_sets(settings) or plan.jobs):
        raise LuciolaError(
            "None of these methods runs on the test functions; add an optimizer such as de to "
            "'methods', or name a file or a data set."
        )
    planner.add_stages()
    return plan


def method_teams(experiment: Experiment, design: Design) -> list[list[Method]]:
    """Divide an experiment's methods into those that share their jobs. A user's never does."""
    methods = experiment.methods(design)
    shared = [method for method in methods if experiment.share_jobs and not method.from_user]
    teams = [shared] if shared else []
    return teams + [[method] for method in methods if method not in shared]


def _methods_without_sets(design: Design) -> list[Method]:
    """Return the optimizers. Refuse a classifier that the user has added or proposed."""
    for method in design.methods:
        if not method.is_optimizer and (method.from_user or method == design.proposed):
            raise LuciolaError(
                f"{method.name} is a classifier, which cannot run on the test functions; name a "
                "file or a data set."
            )
    return design.optimizers


def _is_wanted(study: Study, settings: Settings) -> bool:
    return study.is_extended or not study.is_side_study or study.name in settings["side_studies"]


class _Planner:
    """Fills a plan in."""

    def __init__(self, plan: Plan, first_split_alone: bool) -> None:
        self._plan = plan
        self._first_split_alone = first_split_alone
        self._code = SourceCode()
        plan.package_hash = self._code.content_hash(self._code.package)
        plan.main_sets = self._add_sets(plan.settings)

    def add_extended_study(self, study: Study, sample: bool) -> None:
        """Add a study that is run by the extended job, quoted by the main one, or sampled."""
        plan = self._plan
        if plan.is_extended or sample:
            # The sample can go without an optional library's method; the reported numbers cannot.
            design = Design(plan.settings, plan.methods)
            goes_without = not plan.is_extended and study.absent_methods(design)
            if not goes_without and (requirement := study.missing_requirement()):
                plan.prevented[study.name] = requirement
            else:
                if plan.is_extended:
                    self.add_study(study, plan.study_jobs)
                if sample:
                    self.add_study(study, plan.sample_jobs, is_sample=True)
        reported = data_file(reported_name(study.name))
        if plan.is_main_job and not plan.is_extended and self._can_quote(reported, study):
            plan.quoted[study.name] = reported
            plan.study_jobs[study.name] = {}

    def _can_quote(self, reported: Path, study: Study) -> bool:
        """Whether the reported numbers are those of these settings, which an edit may change."""
        if not reported.exists():
            return False
        setup = study.settings_checksum(Design(self._plan.settings, self._plan.methods))
        return Numbers.read(reported).get(SETUP, ALL, ALL, study.name) == setup

    def add_study(self, study: Study, into: dict[str, SplitEnds], is_sample: bool = False) -> None:
        """Add a study's sets and jobs, and list it in `into` unless it has nobody to run."""
        plan = self._plan
        settings, set_names = plan.settings, plan.main_sets
        if study.configuration:
            settings = resolve(plan.settings | study.setting_overrides)
            set_names = self._add_sets(settings)
        plan.study_sets[study.name] = set_names
        design = Design(settings, plan.methods)
        sets = [plan.sets[name].dataset for name in set_names]
        if is_sample and study.sample_sets:
            sets = [dataset for dataset in sets if dataset.name in study.sample_sets]

        jobs: SplitEnds = {}
        for experiment in study.experiments:
            for job in _unbatched_jobs(experiment, design, sets):
                if is_sample:
                    if not all(method.is_installed for method in job.methods):
                        continue
                    job = replace(job, end_split=1)
                if experiment.after:
                    (earlier,) = _unbatched_jobs(experiment.after, design, job.datasets)
                    jobs |= self._add_batches_after(job, earlier, experiment.batch)
                else:
                    jobs |= self._add_batches(job, experiment.batch)
        if jobs or not study.experiments:
            into[study.name] = jobs

    def _add_sets(self, settings: Settings) -> list[str]:
        """Add the sets that the settings name, and return the names under which they are stored."""
        stored_names = []
        named = dict.fromkeys(settings["datasets"]) | users_datasets(settings)
        for name, options in named.items():
            if options:
                options = replace(options, needs_target=self._plan.needs_labels)
            stored_name = set_name(name, options, self._code)
            file = f"data/{stored_name}.npz"
            if options:
                dataset = DatasetFile(name, file, by_address=options.is_address)
            else:
                dataset = DatasetFile(name, file, pinned_hash=CATALOGUE[name].table_hash)
            self._plan.sets[stored_name] = PlannedSet(dataset, options)
            stored_names.append(stored_name)
        return stored_names

    def _add_batches(self, job: Job, batch_share: float) -> SplitEnds:
        """Cover the job's splits with batches: planned or stored ones if they fit, or new ones."""
        plan = self._plan
        series = series_name(job, self._code)
        known = self._known_batches(series)
        size = max(1, round(plan.settings["splits_per_job"] * batch_share * job.methods[0].batch))
        if evaluations := job.task.evaluations_per_split(job):
            size = min(size, max(1, EVALUATIONS_PER_JOB // evaluations))
        files = self._code.files_of_job(job)
        checksums = {file: self._code.checksum(file) for file in files if file.suffix == ".py"}

        used: SplitEnds = {}
        first = 0
        while first < job.end_split:
            if first in known:
                end = known[first]
            elif first == 0 and self._first_split_alone and job.end_split >= _FEWEST_SPLITS_TO_TIME:
                end = 1
            else:
                end = min(first + size, job.end_split)
            name = f"{series}-{first}-{end}"
            plan.jobs[name] = replace(job, first_split=first, end_split=end)
            plan.job_checksums[name] = checksums
            used[name] = min(end, job.end_split)
            first = end
        return used

    def _known_batches(self, series: str) -> dict[int, int]:
        """For each split at which a planned or stored batch starts, where the longest one ends."""
        names = [name for name in self._plan.jobs if series_of(name) == series]
        for path in (self._plan.results / "runs").glob(f"{series}-*.json"):
            receipt = receipts.find(path)
            if receipt and not receipt["failure"]:
                names.append(path.stem)
        ends: dict[int, int] = {}
        for name in names:
            first, end = map(int, name.split("-")[-2:])
            ends[first] = max(end, ends.get(first, 0))
        return ends

    def _add_batches_after(self, job: Job, earlier: Job, batch_share: float) -> SplitEnds:
        """Add batches that read the rows of `earlier`. Each waits for those with its own splits."""
        # So that the job's name changes whenever the earlier one's does.
        job = replace(job, after=(series_name(earlier, self._code),))
        used = self._add_batches(job, batch_share)
        for name in used:
            batch = self._plan.jobs[name]
            before = self._add_batches(replace(earlier, end_split=batch.end_split), 1)
            after = tuple(other for other, end in before.items() if end > batch.first_split)
            self._plan.jobs[name] = replace(batch, after=after)
        return used

    def add_stages(self) -> None:
        """Add the steps that follow the jobs, each with the files that it reads."""
        plan, code = self._plan, self._code
        studies = plan.studies
        versions = code.versions(code.imported_by(["luciola.workflow.stages"]))
        setup = [plan.settings, [study.setting_overrides for study in studies], versions]

        def add(name: str, code_files: set[Path] = code.package, **inputs: list[Path]) -> None:
            if name in plan.stages:
                raise LuciolaError(f"A study cannot be called {name!r}; rename it and its file.")
            jobs = plan.study_jobs.get(name, plan.study_jobs)
            key = short_hash(setup, code.content_hash(code_files), jobs)
            receipt = plan.stage_folder(name).with_name("receipt.json")
            plan.stages[name] = Stage(receipt, key, **inputs)

        def set_receipts(names: Sequence[str]) -> list[Path]:
            return [plan.set_receipt(name) for name in dict.fromkeys(names)]

        to_run = [study.name for study in studies if study.name not in plan.quoted]
        all_sets = set_receipts(plan.main_sets + [s for n in to_run for s in plan.study_sets[n]])
        add(PLAN, sets=all_sets)
        for study in studies:
            files = code.files_of_study(study.name)
            if study.name in plan.quoted:
                add(study.name, files, data_files=[plan.quoted[study.name]])
                continue
            uses_sets = not study.experiments or any(e.sets for e in study.experiments)
            add(
                study.name,
                files,
                sets=set_receipts(plan.study_sets[study.name]) if uses_sets else [],
                jobs=[plan.job_file(job) for job in plan.study_jobs[study.name]],
                data_files=[data_file(name) for name in study.reads],
            )

        design = Design(plan.settings, plan.methods)
        with_claims = [plan.stages[s.name].receipt for s in studies if s.all_claims(design)]
        add(VERDICTS, sets=set_receipts(plan.main_sets), earlier=with_claims)
        add(REPORT, sets=all_sets, earlier=[stage.receipt for stage in plan.stages.values()])
        add(PAPER, earlier=[plan.stages[REPORT].receipt])
        if plan.sample_jobs:
            jobs = [plan.job_file(job) for needed in plan.sample_jobs.values() for job in needed]
            add(SAMPLE, sets=set_receipts(list(plan.sets)), jobs=jobs)


def _unbatched_jobs(
    experiment: Experiment, design: Design, sets: list[DatasetFile]
) -> Iterator[Job]:
    """Yield jobs with all the splits, for each group of sets and each team of methods."""
    splits = design.count(experiment.splits)
    repeats = design.count(experiment.repeats)
    for group in _set_groups(experiment, sets):
        for team in method_teams(experiment, design):
            keys = {experiment.budget or method.budget for method in team}
            budgets = [design.evaluations(experiment.budget_times, key) for key in keys if key]
            job = Job(
                experiment.task,
                team,
                group,
                design.settings["seed"],
                end_split=splits,
                budget=max(budgets, default=0),
                repeats=repeats,
            )
            yield from experiment.task.divide(job)


def _set_groups(experiment: Experiment, sets: list[DatasetFile]) -> list[list[DatasetFile]]:
    """Divide an experiment's sets into those that share their jobs.

    A user's file has jobs of its own, so that adding or editing one keeps all the other work.
    """
    if experiment.sets is None:  # the task needs no data
        return [[]]
    sets = [s for s in sets if experiment.sets(s) and experiment.task.takes(s)]
    benchmarks = [s for s in sets if s.pinned_hash]
    addressed = [s for s in sets if s.by_address]
    users_files = [[s] for s in sets if not (s.pinned_hash or s.by_address)]
    return [group for group in (benchmarks, addressed, *users_files) if group]
