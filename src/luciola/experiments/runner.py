"""Does one job: reads its description, and writes its rows beside it."""

import gc
import json
import platform
import traceback
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from types import ModuleType

from threadpoolctl import threadpool_limits

from luciola.errors import LuciolaError
from luciola.experiments.job import Job
from luciola.storage import write

FORMAT = 1
# Imported on demand: the last two need no scikit-learn, which takes seconds to load.
MODULES = {
    **dict.fromkeys(
        ("main", "mixed", "ablation", "seeds", "scaling", "spread", "file-order"), "classify"
    ),
    "weights": "weights",
    "functions": "functions",
    "example": "example",
}


def versions() -> dict[str, str]:
    libraries = ("luciola", "numpy", "scipy", "scikit-learn", "numba")
    return {"python": platform.python_version()} | {name: version(name) for name in libraries}


def load_experiment(name: str) -> ModuleType:
    gc.disable()  # imports make a great many objects, none of them garbage
    try:
        return import_module(f"luciola.experiments.{MODULES[name]}")
    finally:
        gc.freeze()
        gc.enable()


def run_job(description: Path) -> None:
    """Write `.jsonl`, one run a line. If a method fails, it is empty and `.failed` says why.

    A failure is recorded, not raised, so that the other methods' results still get their report.
    """
    job = Job.from_json(description.read_text(encoding="utf-8"))
    experiment = load_experiment(job.experiment)
    origin = {"format": FORMAT, "experiment": job.experiment, "base_seed": job.seed}
    origin |= {f"{name}_version": number for name, number in versions().items()}
    results = description.parents[3]  # results/runs/EXPERIMENT/METHOD/job.json
    try:
        runs = experiment.run(job, results)  # imports the methods, so that the limit reaches them
        with threadpool_limits(1):
            rows = [origin | {"repeat": 0} | row for row in runs]
    except (Exception, SystemExit) as error:
        rows = []
        cause = str(error) if isinstance(error, LuciolaError) else repr(error)
        write(
            description.with_suffix(".failed"),
            f"{' '.join(cause.split())}\n\n{traceback.format_exc()}",
        )
    else:
        description.with_suffix(".failed").unlink(missing_ok=True)
    write(description.with_suffix(".jsonl"), "".join(json.dumps(row) + "\n" for row in rows))
