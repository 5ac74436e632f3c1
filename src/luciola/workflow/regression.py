"""The regression check: `check` and `sample` compare with the reported numbers; `accept` writes."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd

from luciola._util.files import holds, write
from luciola._util.paths import data_file
from luciola.analysis.design import ALL, Design
from luciola.analysis.measures import with_measures
from luciola.analysis.numbers import Key, Numbers
from luciola.errors import LuciolaError
from luciola.methods import is_portable
from luciola.report.exhibits import Plot
from luciola.studies import Study
from luciola.workflow import report_contents
from luciola.workflow.extended_sample import add_sample, sample_table
from luciola.workflow.plan import PLAN, REPORT, SAMPLE, SETUP, Plan, reported_name
from luciola.workflow.platforms import this_platform
from luciola.workflow.publish import REPORTED, files_to_publish, is_checkout, publish, readme_with
from luciola.workflow.recorded_runs import Record, library_runs
from luciola.workflow.runs import read_runs, require_no_failure
from luciola.workflow.runs_to_check import RunsToCheck
from luciola.workflow.stages import numbers_of, require_success

MAIN_RECORD, SAMPLE_RECORD = "recorded/main.json", "recorded/sample.json"
"""The files in data/ that hold the main job's runs, and the extended studies' first splits."""
_WITHIN_TENFOLD = 0.9
"""The relative tolerance for a method whose runs differ between processors."""


def check(plan: Plan) -> str:
    """Raise an error if a number, table or README block is not the reported one; else say so."""
    computed = _main_jobs_numbers(plan)
    reported = _reported_numbers(plan)
    problems, notes = _against_reported(plan, computed, reported)
    if is_checkout():  # else nothing is committed
        # The main job writes the tables from this platform's numbers, and that is no fault.
        ours = {} if problems else files_to_publish(plan)
        problems += stale_files(reported, plan.studies, plan.design(REPORT), ours)
    _require_none(problems, notes, "extended accept" if plan.is_extended else "accept")
    checked = len(reported) - len(numbers_of(plan, plan.quoted))
    which = "The checked" if plan.is_extended and notes else f"All {checked}"
    return "\n".join([*notes, f"{which} numbers agree with the reported ones{_how(notes)}."])


def check_sample(plan: Plan) -> str:
    """Check the first split of each extended study against what it gave in the full run."""
    require_main_job(plan, SAMPLE)
    design = plan.design(SAMPLE)
    for jobs in plan.sample_jobs.values():
        require_no_failure(plan, jobs)
    runs = RunsToCheck(plan, SAMPLE_RECORD, plan.sample_jobs, design)
    problems, notes = runs.compare()
    absent = {
        method.name: f"{method.label} was not checked: it needs `pip install {method.library}`."
        for study in plan.sample_jobs
        for method in plan.study(study).absent_methods(design)
    }
    computed = Numbers()
    reported: dict[Key, float] = {}
    for study in plan.sample_jobs:
        add_sample(computed, plan.study(study), runs.to_judge(study), design)
        for key, value in Numbers.read(data_file(reported_name(study))).items():
            if key[0] == sample_table(study) and key[2] not in absent:
                reported[key] = value
    problems += differences(computed, Numbers(reported), [])
    _require_none(problems, notes, "extended accept")
    result = f"All {len(reported)} numbers of the sample agree with the reported ones{_how(notes)}."
    return "\n".join([*notes, *absent.values(), result])


def accept(plan: Plan) -> str:
    """Make the computed numbers the reported ones, and rewrite all that shows them."""
    _main_jobs_numbers(plan)
    files = {}
    for name, studies in _studies_by_file(plan).items():
        if set(studies).isdisjoint(plan.quoted):
            path = REPORTED.parent / name
            files[path] = _in_the_order_of(path, numbers_of(plan, studies)).to_csv()
    for runs in _recorded_parts(plan):
        record = Record.of(runs.of_libraries(), this_platform())
        files[REPORTED.parent / runs.record_name] = record.to_json()
    for path, text in files.items():
        write(path, text)
    publish(files_to_publish(plan))
    return f"Rewrote {', '.join(map(str, files))}, and the tables, figures and README."


def why_rewritten(plan: Plan, before: Mapping[str, bytes]) -> str | None:
    """Say why the main job has changed some committed files, if this is another platform.

    `before` has what each of them held, which is nothing for a file that was missing.
    """
    try:
        if not any(runs.is_other_platform for runs in _recorded_parts(plan)):
            return None
    except LuciolaError:  # the job has done its work; it is for `check` to refuse
        return None
    try:
        problems, notes = _against_reported(plan, _main_jobs_numbers(plan), _reported_numbers(plan))
    except LuciolaError:  # as when one table was asked for, and other studies have not run
        return (
            f"{len(before)} committed file(s) now differ. This is not the platform that recorded "
            "the numbers, so it may be rounding; `snakemake check` tells."
        )
    if problems:
        reason = "Rounding does not explain all of that; `snakemake check` names the differences."
    elif edited := _not_from_reported(plan, before):
        reason = (
            f"{edited[0]} is laid out otherwise than it was, which is no rounding. Write it again "
            "on the recording platform, and commit that."
        )
    else:
        reason = (
            "That is this platform's rounding, or its drawing of the figures. No verdict has "
            "changed, so there is nothing to commit."
        )
    return "\n".join([*notes, f"{len(before)} committed file(s) now differ. {reason}"])


def _not_from_reported(plan: Plan, files: Mapping[str, bytes]) -> list[str]:
    """Return the tables, or README, among the files that the reported numbers would not give."""
    expected = _files_from(_reported_numbers(plan), plan.studies, plan.design(REPORT))
    return [name for name, held in files.items() if held and expected.get(name, held) != held]


def differences(computed: Numbers, reported: Numbers, studies: Iterable[Study]) -> list[str]:
    """Return a line for each number that has changed, gone or appeared."""
    exhibits = [exhibit for study in studies for exhibit in study.exhibits]
    tolerances = {e.name: e.tolerance for e in exhibits if not isinstance(e, Plot)}
    lines = []
    for key, old in reported.items():
        table, _, method, _ = key
        tolerance = tolerances.get(table, 0.0) if is_portable(method) else _WITHIN_TENFOLD
        new = computed.get(*key)
        if new is None:
            lines.append(f"missing: {','.join(key)} was {old:g}")
        elif not math.isclose(new, old, rel_tol=tolerance):
            lines.append(f"changed: {','.join(key)} was {old:.10g}, is {new:g}")
    for key, new in computed.items():
        if reported.get(*key) is None:
            lines.append(f"new: {','.join(key)} is {new:g}")
    return lines


def changed_verdicts(
    computed: Numbers, reported: Numbers, studies: Sequence[Study], design: Design
) -> list[str]:
    """Return a line for each claim whose verdict has changed, under any of its readings."""

    def verdicts(numbers: Numbers) -> dict[str, str]:
        return {
            f"{judgement.claim} ({reading})" if reading else judgement.claim: judgement.verdict
            for judged in report_contents.judged_claims(studies, numbers, design)
            for reading, judgement in {"": judged.judgement, **judged.others}.items()
        }

    new, old = verdicts(computed), verdicts(reported)
    return [
        f"verdict: {claim} was {old.get(claim, 'absent')}, is {new.get(claim, 'absent')}"
        for claim in old | new
        if old.get(claim) != new.get(claim)
    ]


def stale_files(
    reported: Numbers, studies: list[Study], design: Design, also_right: Mapping[str, bytes]
) -> list[str]:
    """Return a line for each committed table, or README, that `reported` would not give.

    A file may instead hold what `also_right` has under its name.
    """
    try:
        expected = _files_from(reported, studies, design)
    except KeyError as error:
        return [f"stale: the tables need {error}, which the reported numbers lack"]
    lines = [
        f"stale: {name} disagrees with the reported numbers"
        for name, content in expected.items()
        if not (holds(Path(name), content) or holds(Path(name), also_right.get(name, content)))
    ]
    present = {path.as_posix() for path in Path().glob("tables/[!.]*")}
    strays = sorted(present - expected.keys())
    return lines + [f"stale: {name} is none of the tables; move it" for name in strays]


def _files_from(numbers: Numbers, studies: list[Study], design: Design) -> dict[str, bytes]:
    """Return the tables and the README as these numbers give them."""
    tables = report_contents.table_files(report_contents.all_tables(studies, numbers, design))
    return tables | readme_with(report_contents.readme_blocks(studies, numbers, design))


def require_main_job(plan: Plan, stage: str = PLAN) -> None:
    """Refuse unless this is the main job, and has every set and program that the stage needs."""
    if not plan.is_main_job:
        raise LuciolaError(
            "The reported numbers, tables and figures stand for workflow/config.yaml as it is, "
            "with built-in methods and sets; run this with no other configuration. This one "
            f"writes to {plan.folder}."
        )
    if missing := plan.design(stage).missing:
        heading = "The reported numbers need every data set and program."
        raise LuciolaError("\n".join([heading, *missing.values()]))


def _main_jobs_numbers(plan: Plan) -> Numbers:
    """Return the computed numbers, if they come from a whole main job that is up to date."""
    require_main_job(plan)
    require_success(plan)
    # Snakemake goes by the files' times, which a wrong clock can spoil; or code was edited since.
    if not all(plan.stages[name].is_done() for name in [*plan.study_jobs, REPORT]):
        raise LuciolaError(
            f"{plan.folder} is out of date. Run again; if that fails, delete its .luciola/parts."
        )
    return numbers_of(plan, plan.study_jobs)


def _reported_numbers(plan: Plan) -> Numbers:
    values: dict[Key, float] = {}
    for name in _studies_by_file(plan):
        values.update(Numbers.read(data_file(name)).items())
    return Numbers(values)


def _against_reported(
    plan: Plan, computed: Numbers, reported: Numbers
) -> tuple[list[str], list[str]]:
    """Return the differences that fail the check, and the notes on another platform's rounding."""
    problems: list[str] = []
    notes: list[str] = []
    to_judge = dict(computed.items())
    for runs in _recorded_parts(plan):
        its_problems, its_notes = runs.compare()
        problems += its_problems
        notes += its_notes
        for study in runs.rounded_studies():
            for key, _ in numbers_of(plan, [study]).items():
                to_judge.pop(key, None)
            if plan.study(study).is_extended:
                to_judge |= _extended_numbers_to_judge(plan, study, runs).items()
                notes.append(
                    f"Of {study}, only the verdicts, the first split, and our own methods' means "
                    "and medians were checked."
                )
            else:
                to_judge |= _study_numbers(plan, study, runs.to_judge(study)).items()
    problems += differences(Numbers(to_judge), reported, plan.studies)
    if not problems:  # else the reported numbers may lack what a claim needs
        problems += changed_verdicts(computed, reported, plan.studies, plan.design(REPORT))
    return problems, notes


def _recorded_parts(plan: Plan) -> list[RunsToCheck]:
    """Return the main job's runs, and for the extended job also its studies' first splits."""
    design = plan.design()
    main = {s.name: plan.study_jobs[s.name] for s in plan.studies if not s.is_extended}
    parts = [RunsToCheck(plan, MAIN_RECORD, main, design)]
    if plan.is_extended:
        first_splits = {
            study: {job: 1 for job in jobs if plan.jobs[job].first_split == 0}
            for study, jobs in plan.study_jobs.items()
            if study not in main
        }
        parts.append(RunsToCheck(plan, SAMPLE_RECORD, first_splits, design))
    return parts


def _study_numbers(plan: Plan, name: str, runs: pd.DataFrame) -> Numbers:
    study = plan.study(name)
    return study.numbers(with_measures(runs, study.all_measures), plan.design(name))


def _extended_numbers_to_judge(plan: Plan, name: str, first_split: RunsToCheck) -> Numbers:
    """Return an extended study's numbers as far as another platform can be held to them.

    Only its first split is recorded. So these are its sample, and our own methods' means and
    medians on each set. The reported numbers stand in for the rest.
    """
    design = plan.design(name)
    jobs = plan.study_jobs[name]
    runs = read_runs(plan, jobs, design)
    own = runs.drop(library_runs(runs, [plan.jobs[job] for job in jobs]).index)
    reported = Numbers.read(data_file(reported_name(name))).items()
    values = {key: value for key, value in reported if key[0] not in (sample_table(name), SETUP)}
    values |= {key: value for key, value in numbers_of(plan, [name]).items() if key[0] == SETUP}
    for key, value in _study_numbers(plan, name, own).items():
        if key[1] != ALL and key[3] in ("mean", "median"):
            values[key] = value
    numbers = Numbers(values)
    add_sample(numbers, plan.study(name), first_split.to_judge(name), design)
    return numbers


def _studies_by_file(plan: Plan) -> dict[str, list[str]]:
    """Return each file of reported numbers in data/, and the studies whose numbers it holds."""
    files = {REPORTED.name: [study.name for study in plan.studies if not study.is_extended]}
    return files | {reported_name(s.name): [s.name] for s in plan.studies if s.is_extended}


def _in_the_order_of(path: Path, numbers: Numbers) -> Numbers:
    """Sort the numbers' tables as the file has them, so that its diff is short."""
    order = {}
    with suppress(OSError, LuciolaError):
        order = {key[0]: index for index, (key, _) in enumerate(Numbers.read(path).items())}
    return Numbers(dict(sorted(numbers.items(), key=lambda item: order.get(item[0][0], math.inf))))


def _how(notes: list[str]) -> str:
    return ", but for this platform's rounding" if notes else ", on the platform that recorded them"


def _require_none(problems: list[str], notes: list[str], target: str) -> None:
    if problems:
        cure = f"If that is intended, run `snakemake --cores 8 {target}` and commit the result."
        if notes:
            cure += " Do so on the recording platform, or this one takes its place."
        raise LuciolaError("\n".join([f"{len(problems)} difference(s):", *problems, *notes, cure]))
