"""The steps that the workflow's rules run: `python -m luciola.study.steps STEP ARGUMENT...`.

Each imports what it needs when it is called, since imports are much of a small job's time.
"""

import gc
import json
import sys
from collections.abc import Callable
from pathlib import Path

from luciola.errors import exit_on_error
from luciola.study.locations import RESULTS
from luciola.study.plan import Plan


def plan(settings_json: str, attempt: str) -> None:
    from luciola.experiments.warm_up import compile_kernels
    from luciola.study.planner import make_plan

    settings = json.loads(settings_json)
    made = make_plan(settings, RESULTS, Path("data/downloads"), int(attempt))
    print(*made.design.notices(), sep="\n", file=sys.stderr)
    compile_kernels(name for job in made.pending(RESULTS) for name in job.methods)
    made.save(RESULTS / settings["study"] / "plan.json")


def run(description: str) -> None:
    from luciola.experiments.runner import run_job

    run_job(Path(description))
    gc.freeze()  # else Python spends a good part of a second collecting on its way out


def report(study: str) -> None:
    from luciola.study.outputs import write_outputs

    write_outputs(Plan.load(RESULTS / study / "plan.json"), RESULTS, RESULTS / study)


def methods_ran(study: str) -> None:
    Plan.load(RESULTS / study / "plan.json").require_success(RESULTS)


def publish(study: str) -> None:
    from luciola.study import publish

    methods_ran(study)
    publish.publish(RESULTS / study)


def paper(study: str) -> None:
    from luciola.report.pdf import compile_paper

    print(f"Paper: {compile_paper(RESULTS / study)}")


def check(study: str) -> None:
    from luciola.study import regression

    print(regression.check(RESULTS / study))


def accept(study: str) -> None:
    from luciola.study import regression

    print(regression.accept(RESULTS / study))


_STEPS: list[Callable[..., None]] = [plan, run, report, methods_ran, publish, paper, check, accept]

if __name__ == "__main__":
    with exit_on_error():
        {step.__name__.replace("_", "-"): step for step in _STEPS}[sys.argv[1]](*sys.argv[2:])
