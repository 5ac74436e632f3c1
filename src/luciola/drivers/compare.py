"""`luciola compare`: a whole plan, with no workflow engine."""

import sys
from collections.abc import Sequence
from pathlib import Path

from joblib import Parallel, delayed
from tqdm import tqdm

from luciola.configuration.settings import Settings
from luciola.drivers.steps import compile_for, describe_plan
from luciola.errors import LuciolaError
from luciola.pipeline import runs, stages
from luciola.pipeline.plan import PAPER, PLAN
from luciola.pipeline.planning import make_plan
from luciola.report.text import to_text
from luciola.storage import require_writable


def compare(settings: Settings, out: Path, cores: int, rerun: Sequence[str]) -> None:
    if (out / "data/reported.csv").exists():
        raise LuciolaError(f"{out} holds Luciola's own tables; choose another folder with --out.")
    require_writable(out)
    plan = make_plan(settings, out / "results", out)
    stages.require_free(plan)
    runs.forget_methods(plan, rerun)
    # The user's files come first, since a fault in one should leave nothing behind.
    for name in sorted(plan.sets, key=lambda name: plan.sets[name][1] is None):
        if not plan.set_is_done(name):
            runs.store_set(plan, name)
    describe_plan(plan)

    pending = plan.pending()
    if cores > 1 and pending:
        compile_for(plan, pending)
    with tqdm(desc="Fitting", total=len(pending), unit="job", mininterval=1) as progress:
        for waits in (False, True):  # the jobs that read other jobs' rows come last
            ready = [name for name in pending if bool(plan.jobs[name].after) == waits]
            calls = (delayed(runs.store_job)(plan, name) for name in ready)
            for _ in Parallel(n_jobs=cores, batch_size=1, return_as="generator_unordered")(calls):
                progress.update()

    print("Writing the report", file=sys.stderr)
    for name, stage in plan.stages.items():
        if name not in (PLAN, PAPER) and not stage.is_done():
            stages.make(plan, name)
    first = plan.studies[0]
    if tables := first.tables(stages.numbers_of(plan, [first.name]), plan.design()):
        print(to_text(next(iter(tables.values()))))
    print(f"Tables: {out / 'tables'}  Report: {out / 'report.html'}", file=sys.stderr)
    stages.require_success(plan)
