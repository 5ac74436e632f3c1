"""The steps that fit nothing: plan.json, each study's tables, the verdicts, the report, its PDF."""

import json
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from luciola._util.files import write
from luciola._util.output_folder import OutputFolder
from luciola.analysis.design import ALL, Design
from luciola.analysis.measures import with_measures
from luciola.analysis.numbers import Numbers
from luciola.errors import LuciolaError
from luciola.experiments.method_loading import make_classifier
from luciola.experiments.own_labels import require_known_classes
from luciola.experiments.runner import FORMAT
from luciola.report.pdf import compile_paper, has_pdflatex
from luciola.report.plotting import RenderedFigure
from luciola.report.proposed.files import (
    SECTION,
    SECTION_ALONE,
    SECTION_FILES,
    SECTION_PDF,
    SECTION_TEX,
)
from luciola.report.render import render
from luciola.report.verdicts import OTHER_READINGS, VERDICTS
from luciola.workflow import clusters_file, receipts, report_contents
from luciola.workflow.code_hash import SourceCode
from luciola.workflow.extended_sample import add_sample
from luciola.workflow.plan import PAPER, PLAN, REPORT, SETUP, Plan
from luciola.workflow.report_sources import method_definitions, sources_of
from luciola.workflow.runs import failures, read_runs
from luciola.workflow.runs_csv import runs_csv

REPORT_FILES = ["runs.csv", "numbers.csv", "report.html", "paper.tex"]
PAPER_FILES = ["paper.pdf", "paper.log"]
VERDICT_FILES = [
    f"tables/{name}.{suffix}" for name in (VERDICTS, OTHER_READINGS) for suffix in ("tex", "csv")
]


class StageResult(NamedTuple):
    files: Mapping[str, str | bytes]
    facts: dict[str, Any]
    """What later stages read from its receipt."""


def exhibit_files(plan: Plan) -> dict[str, str]:
    """Return each table and figure that the plan may give, and the stage that makes it."""
    files = {file: study.name for study in plan.studies for file in study.files}
    return files | dict.fromkeys(VERDICT_FILES, VERDICTS)


def output_names(plan: Plan) -> list[str]:
    """Return the files that the plan may write in its folder, with no other target named."""
    names = [*REPORT_FILES, plan_json(plan), *exhibit_files(plan)]
    names += clusters_file.file_names(plan).values()
    if plan.settings["proposed"]:
        names += [*SECTION_FILES, *PAPER_FILES]
    return names


def is_code_as_planned(plan: Plan) -> bool:
    """Whether Luciola's files are still those that the plan was made with."""
    code = SourceCode()
    return code.content_hash(code.package) == plan.package_hash


def make(plan: Plan, name: str) -> None:
    """Make the stage of that name: write its files, and then its receipt."""
    stage = plan.stages[name]
    # What newer code made must not pass for the planned code's, should the edit be undone.
    key = stage.key() if is_code_as_planned(plan) else None

    for_user = {PLAN: _describe_plan, REPORT: _write_report, PAPER: _compile_pdfs}
    if name in for_user:
        files, facts = for_user[name](plan)
        folder = plan.folder
        outputs = OutputFolder(folder)
        outputs.require_free(files)
        for file, content in files.items():
            outputs.write(file, content)
        if name == REPORT:
            outputs.discard_other_exhibits(keep=files)
            outputs.discard(file for file in SECTION_FILES if file not in files)
            outputs.discard(file for file in clusters_file.written_files(plan) if file not in files)
    else:  # the report copies these from a folder that is Luciola's alone
        files, facts = _judge_claims(plan) if name == VERDICTS else _study_exhibits(plan, name)
        folder = plan.stage_folder(name)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True, exist_ok=True)
        for file, content in files.items():
            write(folder / file, content)
    receipts.sign(stage.receipt, [folder / file for file in files], key=key, made=[*files], **facts)


def numbers_of(plan: Plan, studies: Iterable[str]) -> Numbers:
    """Return the numbers that these studies' stages have stored."""
    values = {}
    for name in studies:
        for *key, value in json.loads(receipts.read(plan.stages[name].receipt)["numbers"]):
            values[tuple(key)] = value
    return Numbers(values)


def files_of(plan: Plan, stage: str) -> dict[str, bytes]:
    """Return the tables and figures that a study's stage, or the verdicts', has made."""
    names = receipts.read(plan.stages[stage].receipt)["made"]
    return {name: (plan.stage_folder(stage) / name).read_bytes() for name in names}


def data_notices(plan: Plan) -> list[str]:
    """Return how each of the user's files was read, and why any set or program is missing."""
    design = plan.design()
    asked_for = {plan.sets[name].dataset.name for name in plan.main_sets}
    readings = [
        "\n  ".join([f"Read {info.name}:", *info.notes])
        for info in design.datasets
        if info.from_user and info.name in asked_for
    ]
    return [*readings, *design.missing.values()]


def failure_lines(plan: Plan) -> list[str]:
    """Return a line for each method that failed. It names the studies if some still have it."""
    causes = failures(plan, plan.used_jobs)
    if not causes:
        return []
    failed_in_job = {job: failures(plan, [job]) for job in plan.used_jobs}
    failed_in = {study: failures(plan, jobs) for study, jobs in plan.study_jobs.items()}
    run_in = {
        study: {method.name for job in jobs for method in plan.jobs[job].methods}
        for study, jobs in plan.study_jobs.items()
    }
    lines = []
    for method, cause in causes.items():
        left_out_of = [study for study in failed_in if method in failed_in[study]]
        tasks = [plan.jobs[job].task for job, failed in failed_in_job.items() if method in failed]
        if all(task.is_aside for task in tasks):
            aside = f"the {tasks[0].name} {tasks[0].unit}"
            lines.append(f"{method} failed in {aside}, and is left out of that alone: {cause}")
        elif any(method in run_in[study] for study in run_in if study not in left_out_of):
            lines.append(f"{method} failed and is left out of {', '.join(left_out_of)}: {cause}")
        else:
            lines.append(f"{method} failed and is left out: {cause}")
    return lines


def require_success(plan: Plan) -> None:
    """Raise an error that names each method that failed."""
    if lines := failure_lines(plan):
        raise LuciolaError("\n".join(lines))


def plan_json(plan: Plan) -> str:
    """Return where plan.json goes: in results/ if the folder holds that, as `compare`'s does."""
    return "results/plan.json" if plan.results.parent == plan.folder else "plan.json"


def _require_some_set(design: Design) -> None:
    if design.missing and not design.datasets:
        heading = "None of the data sets could be had."
        raise LuciolaError("\n".join([heading, *design.missing.values()]))


def _require_usable_sets(plan: Plan, design: Design) -> None:
    """Refuse a set that some task cannot work on, before any job starts."""
    _require_some_set(design)
    if plan.needs_labels:
        for info in design.datasets:
            design.resampling.require_test_rows(info.name, info.class_sizes)
            for method in plan.methods:
                if method.from_user and not method.is_optimizer:
                    model = make_classifier(method, budget=0)
                    require_known_classes(method.name, model, info.name, info.classes)
    pairs = ((job.task, dataset) for job in plan.jobs.values() for dataset in job.datasets)
    for task, dataset in dict.fromkeys(pairs):
        if dataset.name not in design.missing and (plan.results / dataset.file).exists():
            task.check(dataset, plan.results)


def _describe_plan(plan: Plan) -> StageResult:
    """Make plan.json, which lists the settings, sets, methods and jobs."""
    design = plan.design(PLAN)
    _require_usable_sets(plan, design)
    definitions = method_definitions(plan.studies, design)
    methods = [
        {
            "name": method.name,
            "is_optimizer": method.is_optimizer,
            "own": method.from_user,
            "definition": definitions[method.name],
        }
        for method in plan.methods
    ]
    sets = []
    for info in design.datasets:
        facts = asdict(info)
        facts["own"] = facts.pop("from_user")
        sets.append(facts | {"train_rows": design.resampling.training_size(info.rows)})
    jobs = [
        {
            "description": f"runs/{name}.json",
            "end_split": end,
            "methods": [method.name for method in plan.jobs[name].methods],
        }
        for name, end in plan.used_jobs.items()
    ]
    content = {
        "design": {
            "settings": plan.settings,
            "datasets": sets,
            "methods": methods,
            "missing": design.missing,
        },
        "jobs": jobs,
        "format": FORMAT,
    }
    files = {plan_json(plan): json.dumps(content, indent=1)}
    return StageResult(files, {"definitions": definitions})


def _study_exhibits(plan: Plan, name: str) -> StageResult:
    """Work out one study's numbers, and make its tables and figures."""
    study = plan.study(name)
    design = plan.design(name)
    if not study.configuration:  # with none of its own sets it is left out, and the others go on
        _require_some_set(design)
    stored = read_runs(plan, plan.study_jobs[name], design)
    if len(stored):
        stored = _without_failed_methods(stored, plan, plan.study_jobs[name])
    runs = with_measures(stored, study.all_measures)

    if name in plan.quoted:
        numbers = Numbers.read(plan.quoted[name])
    else:
        numbers = study.numbers(runs, design)
        if study.is_extended:
            add_sample(numbers, study, stored, design)
            numbers.add(SETUP, ALL, ALL, {name: study.settings_checksum(design)})

    figures = report_contents.draw_figures(study, runs, numbers, design)
    files = report_contents.table_files(study.tables(numbers, design).values())
    files |= report_contents.figure_files(figures)
    facts = {
        "numbers": json.dumps([[*key, value] for key, value in numbers.items()]),
        "captions": {figure.name: figure.caption for figure in figures},
    }
    return StageResult(files, facts)


def _without_failed_methods(runs: pd.DataFrame, plan: Plan, jobs: Iterable[str]) -> pd.DataFrame:
    """Leave a method that failed on one set or batch out of the whole study, or of its aside."""
    for job in jobs:
        if failed := failures(plan, [job]):
            task = plan.jobs[job].task
            is_left_out = runs["method"].isin(failed)
            if task.is_aside:
                is_left_out &= runs["experiment"] == task.name
            runs = runs[~is_left_out]
    return runs


def _judge_claims(plan: Plan) -> StageResult:
    """Make the tables of the verdicts and of the other readings."""
    design = plan.design(VERDICTS)
    studies = [study for study in plan.studies if study.all_claims(design)]
    numbers = numbers_of(plan, [study.name for study in studies])
    return StageResult(
        report_contents.table_files(report_contents.verdicts(studies, numbers, design)), {}
    )


def _write_report(plan: Plan) -> StageResult:
    """Gather all the tables and figures, and make the report, runs.csv and numbers.csv."""
    design = plan.design(REPORT)
    studies = plan.studies
    numbers = numbers_of(plan, plan.study_jobs)
    runs = read_runs(plan, plan.used_jobs, design)
    if runs.empty:
        require_success(plan)

    exhibits: dict[str, bytes] = {}
    for stage in [*plan.study_jobs, VERDICTS]:
        exhibits |= files_of(plan, stage)
    figures = {}
    for study in studies:
        for name, caption in receipts.read(plan.stages[study.name].receipt)["captions"].items():
            png, pdf = exhibits[f"figures/{name}.png"], exhibits[f"figures/{name}.pdf"]
            figures[name] = RenderedFigure(name, caption, png, pdf)
    definitions = receipts.read(plan.stages[PLAN].receipt)["definitions"]
    sources = sources_of(studies, numbers, design, definitions, set(runs["method"]), plan.quoted)
    document = report_contents.compose(
        studies, runs, numbers, design, figures, sources, failure_lines(plan)
    )
    clusters = clusters_file.contents(plan, runs)
    links = {f"Each row's cluster ({name})": name for name in clusters}
    if any(section.title == SECTION for section in document.sections):
        links["The results section in LaTeX"] = SECTION_TEX
        if has_pdflatex():
            links["The results section as a PDF"] = SECTION_PDF
    document = replace(document, links=links)

    runs = with_measures(runs, [measure for study in studies for measure in study.all_measures])
    files = {"runs.csv": runs_csv(runs), "numbers.csv": numbers.to_csv(), **render(document)}
    readme = report_contents.readme_blocks(studies, numbers, design)
    return StageResult({**exhibits, **clusters, **files}, {"readme": readme})


def _compile_pdfs(plan: Plan) -> StageResult:
    """Compile the report, and the proposed method's results section if there is one."""
    outputs = OutputFolder(plan.folder)
    outputs.require_free(PAPER_FILES)
    files = {"paper.pdf": compile_paper(outputs)}
    if SECTION_TEX in receipts.read(plan.stages[REPORT].receipt)["made"]:
        files[SECTION_PDF] = compile_paper(outputs, Path(SECTION_PDF).stem, SECTION_ALONE, 2)
    return StageResult(files, {})
