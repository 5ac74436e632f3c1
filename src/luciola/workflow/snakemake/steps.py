"""The steps that the rules run. Each takes the plan, and may return a text for the terminal."""

from collections.abc import Callable
from pathlib import Path

from luciola._util.files import holds
from luciola._util.output_folder import OutputFolder
from luciola.datasets.sources.downloads import Downloader
from luciola.errors import LuciolaError
from luciola.workflow import publish, regression, runs, stages
from luciola.workflow.plan import PLAN, Plan


def _get_set(plan: Plan, name: str, dead_servers: str) -> None:
    runs.store_set(plan, name, Path("data/downloads"), Downloader(Path(dead_servers)))


def _describe_plan(plan: Plan) -> str:
    stages.make(plan, PLAN)
    return "\n".join(stages.data_notices(plan))


def _compile(plan: Plan) -> None:
    runs.compile_for(plan, plan.pending_jobs())


def _run_job(plan: Plan, name: str, attempt: str) -> None:
    # Snakemake also starts a finished job whose set had to be got again.
    if not plan.job_is_done(name):
        runs.store_job(plan, name, may_retry=int(attempt) <= plan.retries)


def _write_exhibit(plan: Plan, path: str) -> str | None:
    """Write one table or figure: the committed one, or the one in the plan's folder."""
    name = path.removeprefix(f"{plan.folder.as_posix()}/")
    is_committed = name == path
    stage = stages.exhibit_files(plan).get(name)
    for study, requirement in plan.prevented.items():
        if name in plan.study(study).files:
            raise LuciolaError(requirement)
    if is_committed:
        regression.require_main_job(plan, stage or PLAN)

    content = None
    if stage:
        runs.require_no_failure(plan, plan.jobs_behind(stage))
        content = stages.files_of(plan, stage).get(name)
    if not content:
        raise LuciolaError(f"This configuration's studies, methods and sets give no {name}.")
    if is_committed:
        return _replace_committed(plan, {name: content})
    OutputFolder(plan.folder).write(name, content)
    return None


def _publish(plan: Plan) -> str | None:
    stages.require_success(plan)
    if not plan.is_main_job or plan.design().missing:
        return None
    return _replace_committed(plan, publish.files_to_publish(plan))


def _replace_committed(plan: Plan, files: dict[str, bytes]) -> str | None:
    """Write committed files, and on another platform say why any of them has changed."""
    rewritten = {
        name: Path(name).read_bytes() if Path(name).is_file() else b""
        for name, content in files.items()
        if not holds(Path(name), content)
    }
    publish.publish(files)
    return (
        regression.why_rewritten(plan, rewritten) if rewritten and publish.is_checkout() else None
    )


STEPS: dict[str, Callable[..., str | None]] = {
    "get-set": _get_set,
    "describe-plan": _describe_plan,
    "compile": _compile,
    "run-job": _run_job,
    "make-stage": stages.make,
    "write-exhibit": _write_exhibit,
    "publish": _publish,
    "require-main-job": regression.require_main_job,
    "check": regression.check,
    "check-sample": regression.check_sample,
    "accept": regression.accept,
}
