"""`luciola compare`: a whole study in one process, with no workflow engine."""

import sys
from pathlib import Path

from joblib import Parallel, delayed
from tqdm import tqdm

from luciola.errors import LuciolaError
from luciola.experiments.runner import run_job
from luciola.experiments.warm_up import compile_kernels
from luciola.ledger import Ledger
from luciola.storage import require_writable
from luciola.study.locations import REPORT_FILES, exhibit_files
from luciola.study.planner import make_plan
from luciola.study.settings import Settings


def compare(settings: Settings, out: Path, cores: int) -> None:
    if (out / "data/reported.csv").exists():
        raise LuciolaError(f"{out} holds Luciola's own tables; choose another folder with --out.")
    require_writable(out)
    ledger = Ledger(out)
    outputs = [*REPORT_FILES, *exhibit_files(), "results/plan.json"]
    ledger.require_free(outputs)
    for entry in settings["extra_datasets"]:
        if Path(str(entry["file"])).resolve() in [(out / name).resolve() for name in outputs]:
            raise LuciolaError(f"This would replace {entry['file']}; choose another --out.")
    results = out / "results"
    plan = make_plan(settings, results)
    print(*plan.design.notices(), sep="\n", file=sys.stderr)
    ledger.write("results/plan.json", plan.to_json())

    pending = plan.pending(results)
    if cores > 1:
        compile_kernels(name for job in pending for name in job.methods)
    calls = (delayed(run_job)(job.file(results, ".json")) for job in pending)
    finished = Parallel(n_jobs=cores, batch_size=1, return_as="generator_unordered")(calls)
    for _ in tqdm(finished, "Fitting", total=len(pending), unit="job", mininterval=1):
        pass

    from luciola.report.tables.comparison import cep_table
    from luciola.report.text import to_text
    from luciola.study.outputs import write_outputs

    print("Writing the report", file=sys.stderr)
    print(to_text(cep_table(write_outputs(plan, results, out), plan.design)))
    print(f"Tables: {out / 'tables'}  Report: {out / 'report.html'}", file=sys.stderr)
    plan.require_success(results)
