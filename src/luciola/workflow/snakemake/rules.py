"""What the Snakefile's rules ask of the plan.

Each run of Snakemake makes a plan and saves it in a file, which every step reads. Snakemake goes by
files' times, and cannot see an edited module or a damaged result, so the plan's receipts decide
what is done. A step that is done marks the plan's file as `ancient`. For any other it is an input
that is newer than the outputs, and so the step runs.
"""

import atexit
import os
import pickle
import re
import shutil
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any
from uuid import uuid4

from snakemake.io import ancient

from luciola._util.files import holds, write
from luciola._util.folder_lock import WORK, lock_folder
from luciola._util.output_folder import PRIVATE, OutputFolder
from luciola.analysis.design import Design
from luciola.errors import LuciolaError, exit_on_error
from luciola.migration import outputs_of_format_1
from luciola.origins import WORKFLOW, record
from luciola.report.pdf import has_pdflatex
from luciola.report.verdicts import VERDICTS
from luciola.studies import all_studies
from luciola.workflow import publish, runs, stages
from luciola.workflow.configuration.method_entries import methods_of
from luciola.workflow.configuration.settings import resolve
from luciola.workflow.plan import EXTENDED, PAPER, PLAN, REPORT, SAMPLE, Plan, Stage
from luciola.workflow.plan_outputs import claim_outputs, origins_of
from luciola.workflow.planning import method_teams
from luciola.workflow.snakemake import job_resources
from luciola.workflow.snakemake.command_line import Request, read_request
from luciola.workflow.snakemake.launch import RESULTS, plan_for
from luciola.workflow.stored_names import method_folder

PLAN_VARIABLE = "LUCIOLA_SAVED_PLAN"
"""A cluster's node reads the Snakefile again. This variable leads it to the submitter's plan."""
_SUBMITTERS_PLAN = os.environ.get(PLAN_VARIABLE)
_STAGE_OF_FILE = {
    "plan.json": PLAN,
    **dict.fromkeys(stages.REPORT_FILES, REPORT),
    "paper.pdf": PAPER,
}


def run_rule(folder: str) -> str:
    """Return the name of the rule that runs the jobs in a method's folder, such as run_fa."""
    return f"run_{folder}"


def _require_unedited(folder: Path, name: str) -> None:
    """Refuse a file of the user's as a target, before Snakemake can replace or delete it."""
    if name not in outputs_of_format_1(folder):  # `start` gives those their checksums
        with exit_on_error():
            OutputFolder(folder).require_free([name])


class Rules:
    """The names, inputs and hooks of the rules.

    Parameters
    ----------
    config, workflow
        The Snakefile's variables of these names.
    """

    def __init__(self, config: Mapping[str, Any], workflow: Any) -> None:
        self._workflow = workflow
        self._jobs_in_graph: set[str] = set()
        with exit_on_error():
            self._settings = resolve(config)
            self._studies = [study.configured(self._settings) for study in all_studies().values()]
            self.method_folders = self._method_folders()
        self._plan_file = Path(_SUBMITTERS_PLAN or f".snakemake/luciola/{uuid4().hex}/plan.pickle")
        os.environ[PLAN_VARIABLE] = str(self._plan_file)

        folder = (RESULTS / self._settings["study"]).as_posix()
        self.private = f"{folder}/{PRIVATE}"
        self.folder_pattern = f"{re.escape(folder)}(?:/{EXTENDED})?"
        self.exhibit_stages = [*all_studies(), VERDICTS]
        # A table's name may follow the configuration's metric.
        files = {
            file for study in (*all_studies().values(), *self._studies) for file in study.files
        }
        names = "|".join(map(re.escape, sorted({*files, *stages.VERDICT_FILES})))
        self.exhibit_pattern = f"(?:{self.folder_pattern}/)?(?:{names})"
        self.written_file_pattern = "|".join(map(re.escape, _STAGE_OF_FILE))

    def _method_folders(self) -> list[str]:
        """Return the methods that any study may run, as their jobs' folders name them."""
        design = Design(self._settings, methods_of(self._settings))
        experiments = [experiment for study in self._studies for experiment in study.experiments]
        teams = [team for experiment in experiments for team in method_teams(experiment, design)]
        return list(dict.fromkeys(map(method_folder, teams)))

    @cached_property
    def _request(self) -> Request:
        return read_request(self._workflow)

    @cached_property
    def plan(self) -> Plan:
        """It depends on the targets, so it is made when the first input function asks for it."""
        if _SUBMITTERS_PLAN:
            return pickle.loads(self._plan_file.read_bytes())
        with exit_on_error():
            plan = plan_for(self._settings, self._request.targets)
            self._refuse_forcing_nothing(plan)
            plan.retries = self._request.retries
            write(self._plan_file, pickle.dumps(plan))
        atexit.register(shutil.rmtree, self._plan_file.parent, ignore_errors=True)
        return plan

    def _refuse_forcing_nothing(self, plan: Plan) -> None:
        """Stop if a forced rule has no job in the plan. Snakemake would quietly redo nothing."""
        in_plan = {run_rule(method_folder(job.methods)) for job in plan.jobs.values()}
        idle = {run_rule(folder) for folder in self.method_folders} - in_plan
        if forced := idle & self._request.forced:
            raise LuciolaError(
                f"This configuration has no job for {', '.join(sorted(forced))}. "
                f"Force one of: {', '.join(sorted(in_plan))}."
            )

    # The plan's file, as the input of each kind of step.

    def saved_plan(self, is_done: bool = False) -> Any:
        """Return the plan's file, as an input that makes the step run unless it `is_done`."""
        self.plan  # noqa: B018 (the file is written on first use)
        file = self._plan_file.as_posix()
        return ancient(file) if is_done else file

    def plan_for_set(self, name: str) -> Any:
        return self.saved_plan(self.plan.set_is_done(name))

    def plan_for_job(self, name: str) -> Any:
        self._jobs_in_graph.add(name)
        return self.saved_plan(not self._will_run(name))

    def plan_for_stage(self, name: str, folder: str) -> Any:
        with exit_on_error():
            if Path(folder) != self.plan.folder:
                raise LuciolaError(
                    f"These targets write to {self.plan.folder}, and not to {folder}. The target "
                    "`extended` turns all the others to the extended job."
                )
        return self.saved_plan(self.stage(name).is_done())

    def plan_for_exhibit(self, path: str) -> Any:
        name, stage = self._exhibit(path)
        if name != path:
            _require_unedited(self.plan.folder, name)
        elif not publish.is_checkout():
            _require_unedited(Path(), name)
        if stage is None:
            return self.saved_plan()  # the step says why it cannot be made
        made = self.plan.stage_folder(stage) / name
        return self.saved_plan(made.is_file() and holds(Path(path), made.read_bytes()))

    def plan_for_publishing(self) -> Any:
        return self.saved_plan(not self.plan.is_main_job or self._is_published())

    # The other inputs.

    def stage(self, name: str) -> Stage:
        with exit_on_error():
            if name not in self.plan.stages:
                raise LuciolaError(f"This configuration does not run the study {name!r}.")
        return self.plan.stages[name]

    def sets_of_job(self, name: str) -> list[Path]:
        # They must not be `ancient`: Snakemake then passes over a job whose set is tried again.
        return [(RESULTS / s.file).with_suffix(".json") for s in self.plan.jobs[name].datasets]

    def earlier_jobs(self, name: str) -> list[Path]:
        return [self.plan.job_file(earlier) for earlier in self.plan.jobs[name].after]

    def waits_for_kernels(self, name: str) -> bool:
        """Whether a job needs compiled code. Those that do not keep the cores busy meanwhile."""
        return self._will_run(name) and any(m.uses_kernels for m in self.plan.jobs[name].methods)

    def exhibits_of(self, stage: str) -> str:
        """Return the files that a stage may make, for its message."""
        files = stages.exhibit_files(self.plan)
        return ", ".join(file for file, maker in files.items() if maker == stage)

    def stage_of_exhibit(self, path: str) -> list[Path]:
        _, stage = self._exhibit(path)
        return [self.stage(stage).receipt] if stage else []

    def stage_of_file(self, folder: str, name: str) -> Path:
        """Return the receipt of the stage that writes a file, such as report.html."""
        self.plan_for_stage(_STAGE_OF_FILE[name], folder)  # it refuses another job's folder
        _require_unedited(Path(folder), name)
        return self.stage(_STAGE_OF_FILE[name]).receipt

    def unedited_files(self, *of_stages: str) -> list[Path]:
        """Return these stages' files but for the user's, which Snakemake must not know of."""
        outputs = OutputFolder(self.plan.folder)
        names = [name for name, stage in _STAGE_OF_FILE.items() if stage in of_stages]
        return [outputs.folder / name for name in names if outputs.is_free(name)]

    def pdfs_if_proposed(self) -> list[Path]:
        """Return the receipt of the PDFs if there is a results section, which the page links."""
        return [self.stage(PAPER).receipt] if self._settings["proposed"] and has_pdflatex() else []

    def if_main_job(self, inputs: Any) -> Any:
        """Return the inputs, or none for another configuration, which the step then refuses."""
        return inputs if self.plan.is_main_job else []

    def if_extended_alone(self, inputs: Any) -> Any:
        """Return the inputs if `extended` is the only target. Beside others it needs nothing."""
        with exit_on_error():
            if not self.plan.is_extended:
                raise LuciolaError("Name the target `extended` on Snakemake's command line.")
        return inputs if self._request.targets == {EXTENDED} else []

    def sample(self) -> Stage:
        """Return the sample's stage, or say before any run why there is nothing to compare."""
        with exit_on_error():
            if self.plan.prevented:
                raise LuciolaError("\n".join(self.plan.prevented.values()))
            if not (self.plan.sample_jobs and self.plan.is_main_job):
                raise LuciolaError("Run `snakemake --cores 8 sample` with no other configuration.")
        return self.plan.stages[SAMPLE]

    # What a job asks a cluster for.

    def minutes_for(self, name: str, attempt: int) -> int:
        return job_resources.minutes(self.plan.jobs[name], attempt)

    def megabytes_for(self, name: str, attempt: int) -> int:
        return job_resources.megabytes(self.plan.jobs[name], attempt)

    # The hooks.

    def start(self) -> None:
        """Lock the folders, check that nothing is in the way, and discard the forced jobs."""
        with exit_on_error():
            locks = ExitStack()
            atexit.register(locks.close)
            locks.enter_context(lock_folder(Path(), (WORK,)))
            locks.enter_context(lock_folder(self.plan.folder))
            origins = origins_of(self.plan, WORKFLOW)
            # A study follows its configuration to any data, as Snakemake's users expect.
            on_any_data = {path: replace(origin, sources=[]) for path, origin in origins.items()}
            claim_outputs(self.plan, on_any_data, cure="Move them, or name another `study`.")
            for folder, origin in origins.items():
                record(folder, origin)
            for name in self._jobs_in_graph:
                if self._is_forced_by_rule(name):
                    runs.discard_series(self.plan, name)
                elif self._is_forced_by_file(name):
                    self.plan.job_file(name).unlink(missing_ok=True)

    def summary(self) -> str:
        """Return where the results are, and which sets were missing."""
        plan = self.plan
        if not (plan.stages[PLAN].is_done() and plan.stages[REPORT].is_done()):
            return ""
        missing = plan.design().missing
        lines = list(missing.values())
        if missing:
            lines.append(f"Ran without {', '.join(missing)}; the next run tries them again.")
        where = Path() if plan.is_main_job and self._is_published() else plan.folder
        lines.append(f"Tables: {where / 'tables'}  Figures: {where / 'figures'}")
        lines.append(f"Report: {plan.folder / 'report.html'}")
        return "\n".join(lines)

    def _will_run(self, job: str) -> bool:
        # A node is told to force its job, whatever the submitter was asked.
        if not _SUBMITTERS_PLAN and (self._is_forced_by_rule(job) or self._is_forced_by_file(job)):
            return True
        return not self.plan.job_is_done(job)

    def _is_forced_by_rule(self, job: str) -> bool:
        rule = run_rule(method_folder(self.plan.jobs[job].methods))
        return self._request.forces_all or rule in self._request.forced

    def _is_forced_by_file(self, job: str) -> bool:
        files = {self.plan.job_file(job, suffix) for suffix in (".json", ".jsonl")}
        return not files.isdisjoint(map(Path, self._request.forced))

    def _exhibit(self, path: str) -> tuple[str, str | None]:
        """Return a table's or figure's name within a folder, and its stage if the plan gives it."""
        name = path.removeprefix(f"{self.plan.folder.as_posix()}/")
        is_committed = name == path
        if is_committed and not self.plan.is_main_job:
            return name, None
        return name, stages.exhibit_files(self.plan).get(name)

    def _is_published(self) -> bool:
        if not self.plan.stages[REPORT].is_done():
            return False
        files = publish.files_to_publish(self.plan)
        return all(holds(Path(name), content) for name, content in files.items())
