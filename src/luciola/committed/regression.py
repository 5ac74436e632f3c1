"""`check` and `accept`: the computed numbers against data/reported.csv."""

import math
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from luciola.analysis.design import Design
from luciola.analysis.numbers import Numbers
from luciola.committed.publish import REPORTED, is_checkout, publication, publish, readme_with
from luciola.errors import LuciolaError
from luciola.locations import data_file
from luciola.pipeline.plan import PLAN, REPORT, Plan
from luciola.pipeline.stages import numbers_of, require_success
from luciola.report import contents
from luciola.report.exhibits import Drawing
from luciola.storage import holds, write
from luciola.studies import Study


def differences(computed: Numbers, reported: Numbers, studies: Iterable[Study]) -> list[str]:
    """One line for each number that has changed, gone or appeared."""
    exhibits = [exhibit for study in studies for exhibit in study.exhibits]
    tolerances = {e.name: e.tolerance for e in exhibits if not isinstance(e, Drawing)}
    lines = []
    for key, old in reported.items():
        new = computed.get(*key)
        if new is None:
            lines.append(f"missing: {','.join(key)} was {old:g}")
        elif not math.isclose(new, old, rel_tol=tolerances.get(key[0], 0.0)):
            lines.append(f"changed: {','.join(key)} was {old:.10g}, is {new:g}")
    unreported = [(key, new) for key, new in computed.items() if reported.get(*key) is None]
    return lines + [f"new: {','.join(key)} is {new:g}" for key, new in unreported]


def stale_files(reported: Numbers, studies: list[Study], design: Design) -> list[str]:
    """One line for each committed table, or README, that `reported` would not give."""
    try:
        expected = contents.table_files(contents.all_tables(studies, reported, design))
        expected |= readme_with(contents.readme_blocks(studies, reported, design))
    except KeyError as error:
        return [f"stale: the tables need {error}, which data/reported.csv lacks"]
    present = {path.as_posix() for path in Path().glob("tables/[!.]*")}
    return [
        f"stale: {name} disagrees with data/reported.csv"
        for name, content in expected.items()
        if not holds(Path(name), content)
    ] + [f"stale: {name} is none of the tables; move it" for name in sorted(present - {*expected})]


def check(plan: Plan) -> str:
    computed, reported = _official_numbers(plan), Numbers.read(data_file(REPORTED.name))
    problems = differences(computed, reported, plan.studies)
    if is_checkout():  # else nothing is committed
        problems += stale_files(reported, plan.studies, plan.design())
    if problems:
        cure = "If that is intended, run `snakemake --cores 8 accept` and commit the result."
        raise LuciolaError("\n".join([f"{len(problems)} difference(s):", *problems, cure]))
    return f"All {len(reported)} numbers agree with data/reported.csv."


def accept(plan: Plan) -> str:
    computed, order = _official_numbers(plan), {}
    with suppress(OSError, LuciolaError):  # the tables keep their order, so that a diff is short
        order = {key[0]: place for place, (key, _) in enumerate(Numbers.read(REPORTED).items())}
    ordered = sorted(computed.items(), key=lambda item: order.get(item[0][0], math.inf))
    write(REPORTED, Numbers(dict(ordered)).to_csv())
    publish(publication(plan))
    return "Rewrote data/reported.csv, with the tables, figures and README that show it."


def require_official(plan: Plan, stage: str = PLAN) -> None:
    if not plan.is_main_study:
        raise LuciolaError(
            "The reported numbers, tables and figures stand for workflow/config.yaml as it is, "
            "with built-in methods and sets; run this with no other configuration. This one "
            f"writes to {plan.folder}."
        )
    if missing := plan.design(stage).missing:
        heading = "The reported numbers need every data set."
        raise LuciolaError("\n".join([heading, *missing.values()]))


def _official_numbers(plan: Plan) -> Numbers:
    require_official(plan)
    require_success(plan)
    # Snakemake goes by the files' times, which a wrong clock can spoil; or code was edited since.
    if not all(plan.stages[name].is_done() for name in [*plan.needs, REPORT]):
        raise LuciolaError(
            f"{plan.folder} is out of date. Run again; if that fails, delete its .luciola/parts."
        )
    return numbers_of(plan, plan.needs)
