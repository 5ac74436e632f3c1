"""The plan: the sets, jobs and stages that some settings call for, and which of them are done.

Making one changes no file. A set's or a job's name holds a hash of all that decides its result,
so a change renames just what it affects, and configurations share what they have in common.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from luciola.analysis.design import Design
from luciola.configuration.method_entries import methods_of
from luciola.configuration.settings import Settings, own_datasets
from luciola.datasets.catalogue import CATALOGUE
from luciola.datasets.gather import DatasetInfo
from luciola.datasets.options import ReadOptions
from luciola.errors import LuciolaError
from luciola.ledger import PRIVATE
from luciola.locations import data_file
from luciola.methods import Method
from luciola.pipeline import receipts
from luciola.pipeline.code import Code, describe
from luciola.protocol.job import DatasetFile, Job
from luciola.report.verdicts import VERDICTS
from luciola.storage import checksum
from luciola.studies import Experiment, Study, all_studies

PLAN, REPORT, PAPER = "plan", "report", "paper"


@dataclass(frozen=True)
class Stage:
    """A step after the runs: a study's exhibits, the verdicts, the report."""

    receipt: Path
    code: str
    inputs: list[Path]

    def key(self) -> str:
        return checksum(repr([self.code, *(p.is_file() and checksum(p) for p in self.inputs)]))

    def is_done(self) -> bool:
        return (receipts.find(self.receipt) or {}).get("key") == self.key()


@dataclass
class Plan:
    settings: Settings
    methods: list[Method]
    results: Path
    """Where sets and jobs are stored."""
    folder: Path
    """Where the tables, figures and report go."""
    sets: dict[str, tuple[DatasetFile, ReadOptions | None]] = field(default_factory=dict)
    jobs: dict[str, Job] = field(default_factory=dict)
    code: str = ""
    """A digest of the package. By it, and the next, a step notices an edit since planning."""
    job_code: dict[str, dict[Path, str]] = field(default_factory=dict)
    """The checksums of each job's Python files."""
    needs: dict[str, dict[str, int]] = field(default_factory=dict)
    """For each study, its jobs and the split at which its use of each ends."""
    stages: dict[str, Stage] = field(default_factory=dict)
    retries: int = 0
    """How often Snakemake tries a failed job again."""

    @property
    def is_main_study(self) -> bool:
        return bool(self.settings["study"] == "main")

    @property
    def studies(self) -> list[Study]:
        return [all_studies()[name] for name in self.needs]

    def set_receipt(self, name: str) -> Path:
        return self.results / f"data/{name}.json"

    def job_file(self, name: str, suffix: str = ".json") -> Path:
        return self.results / f"runs/{name}{suffix}"

    def part(self, stage: str) -> Path:
        """The folder in which a study, or the verdicts, leaves its files for the report."""
        return self.folder / PRIVATE / "parts" / stage / "files"

    def jobs_behind(self, stage: str) -> list[str]:
        inputs = self.stages[stage].inputs
        studies = [stage, *(name for name in self.needs if self.stages[name].receipt in inputs)]
        return [job for study in studies for job in self.needs.get(study, {})]

    def set_is_done(self, name: str) -> bool:
        return "info" in (receipts.find(self.set_receipt(name)) or {})

    def job_is_done(self, name: str) -> bool:
        receipt = receipts.find(self.job_file(name))
        return receipt is not None and not receipt["failure"] and not receipt["lacking"]

    def pending(self) -> list[str]:
        return [name for name in self.jobs if not self.job_is_done(name)]

    def design(self, stage: str = PLAN) -> Design:
        """The design, with the sets that the stage waits for."""
        found: list[DatasetInfo] = []
        missing: dict[str, str] = {}
        for name, (dataset, _) in self.sets.items():
            if self.set_receipt(name) in self.stages[stage].inputs:
                receipt = receipts.read(self.set_receipt(name))
                found += [DatasetInfo(**receipt["info"])] if "info" in receipt else []
                missing |= {dataset.name: receipt["missing"]} if "missing" in receipt else {}
        return Design(self.settings, self.methods, found, missing)


def make_plan(settings: Settings, results: Path, folder: Path) -> Plan:
    plan, code = Plan(settings, methods_of(settings), results, folder), Code()
    plan.code = code.digest(code.package)
    for name, options in (dict.fromkeys(settings["datasets"]) | own_datasets(settings)).items():
        stem, pinned = set_name(name, options, code), "" if options else CATALOGUE[name].table_hash
        plan.sets[stem] = DatasetFile(name, f"data/{stem}.npz", pinned), options
    for study in all_studies().values():
        if study.name in settings["side_studies"] or not study.is_side_study:
            needs: dict[str, int] = {}
            for experiment in study.experiments:
                for job in _whole_jobs(plan, experiment):
                    needs |= _add_batches(plan, job, experiment.batch, code)
            if needs or not study.experiments:
                plan.needs[study.name] = needs
    _add_stages(plan, code)
    return plan


def _key(*parts: object) -> str:
    return checksum(json.dumps(parts, sort_keys=True, default=repr))[:12]


def _label(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9-]+", "_", name)[:40]


def set_name(name: str, options: ReadOptions | None, code: Code) -> str:
    reading = code.reached(["luciola.datasets.gather"])
    parts: list[object] = [name, code.digest(code.shared | (reading & code.package))]
    if options:  # by content, since an edit may keep a file's size and time
        source = options.openml_id or [Path(options.file).suffix, checksum(Path(options.file))]
        parts += [source, replace(options, file=""), code.versions(reading)]
    return f"{_label(name)}-{_key(*parts)}"


def _whole_jobs(plan: Plan, experiment: Experiment) -> Iterator[Job]:
    design = Design(plan.settings, plan.methods)
    groups: list[list[DatasetFile]] = [[]]
    if wanted := experiment.sets:
        sets = [dataset for dataset, _ in plan.sets.values() if wanted(dataset)]
        # A user's file has jobs of its own, so that adding one keeps all the other work.
        groups = [[s for s in sets if s.pinned_hash], *([s] for s in sets if not s.pinned_hash)]
        groups = [group for group in groups if group]
    methods = experiment.methods(design)
    sharing = [method for method in methods if experiment.together and not method.own]
    teams = [sharing] * bool(sharing) + [[method] for method in methods if method not in sharing]
    splits, repeats = design.count(experiment.splits), design.count(experiment.repeats)
    for group in groups:
        for team in teams:
            keys = {experiment.budget or method.budget for method in team}
            budget = max((design.count(key) for key in keys if key), default=0)
            yield Job(
                experiment.task, team, group, plan.settings["seed"], 0, splits, budget, repeats
            )


def _add_batches(plan: Plan, whole: Job, scale: float, code: Code) -> dict[str, int]:
    """Cover the splits with jobs: those that are planned or stored, and then new ones."""
    files, (leader, *others) = code.of_job(whole), whole.methods
    checksums = {file: code.checksum(file) for file in files if file.suffix == ".py"}
    # Paths are left out: the digest has the content of a method's files, wherever they lie.
    methods = [(method.name, method.source, repr(method.settings)) for method in whole.methods]
    described = describe(replace(whole, methods=[], end_split=0), set())
    key = _key(described, methods, code.digest(files), code.versions(files))
    prefix = f"{whole.task.name}/{'all' if others else _label(leader.name)}/{key}-"
    stored = (plan.results / "runs").glob(f"{prefix}*.json")
    good = [path.stem for path in stored if (found := receipts.find(path)) and not found["failure"]]
    size = max(1, round(plan.settings["splits_per_job"] * scale * leader.batch))
    known = [*good, *(name for name in plan.jobs if name.startswith(prefix))]
    spans = [[int(number) for number in name.split("-")[-2:]] for name in known]
    used, first = {}, 0
    while first < whole.end_split:
        fresh_end = min(first + size, whole.end_split)
        end = max((stop for start, stop in spans if start == first), default=fresh_end)
        name = f"{prefix}{first}-{end}"
        plan.jobs[name] = replace(whole, first_split=first, end_split=end)
        plan.job_code[name], used[name], first = checksums, min(end, whole.end_split), end
    return used


def _add_stages(plan: Plan, code: Code) -> None:
    everything = code.package | code.reached(["luciola.pipeline.stages"])
    setup = [plan.settings, code.versions(everything)]
    studies = {file for file in code.package if file.parent.name == "studies"}
    sets = [plan.set_receipt(name) for name in plan.sets]

    def add(name: str, inputs: list[Path], files: set[Path] = code.package) -> None:
        if name in plan.stages:
            raise LuciolaError(f"A study cannot be called {name!r}; rename it and its file.")
        key = _key(setup, code.digest(files), plan.needs.get(name, plan.needs))
        plan.stages[name] = Stage(plan.part(name).with_name("receipt.json"), key, inputs)

    add(PLAN, sets)
    for study in plan.studies:
        uses_data = not study.experiments or any(e.sets for e in study.experiments)
        inputs = sets * uses_data + [plan.job_file(name) for name in plan.needs[study.name]]
        files = code.package - studies | code.reached([f"luciola.studies.{study.name}"])
        add(study.name, inputs + [data_file(name) for name in study.reads], files)
    design = Design(plan.settings, plan.methods)
    judged = [study.name for study in plan.studies if study.all_claims(design)]
    add(VERDICTS, sets + [plan.stages[name].receipt for name in judged])
    add(REPORT, sets + [stage.receipt for stage in plan.stages.values()])
    add(PAPER, [plan.stages[REPORT].receipt])
