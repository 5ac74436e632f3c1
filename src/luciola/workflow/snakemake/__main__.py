"""A worker that does the rules' steps, one after another. `step_workers.py` starts it.

It reads a line of JSON for each step, and answers with one. A step that fails ends the process.
"""

import gc
import json
import os
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from luciola.errors import exit_on_error


def main() -> None:
    gc.set_threshold(100_000)  # imports make a great many objects, and none of them is garbage
    # No library, and no user's code, may read the requests or write among the answers.
    requests, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    _redirect(Path(os.devnull), "r", 0)
    with requests, answers, exit_on_error():
        for line in requests:
            plan_file, log_file, step, *arguments = json.loads(line)
            with _output_to(Path(log_file)), exit_on_error():
                answer = _do(Path(plan_file), step, arguments)
            print(json.dumps(answer), file=answers, flush=True)
    gc.freeze()  # else Python spends a good part of a second collecting on its way out


def _do(plan_file: Path, step: str, arguments: list[str]) -> dict[str, Any]:
    from luciola.workflow.snakemake.steps import STEPS
    from luciola.workflow.stages import is_code_as_planned

    plan = pickle.loads(plan_file.read_bytes())
    if message := STEPS[step](plan, *arguments):
        print(message)
    # If it has imported edited code, it must do no more steps, even if the edit is undone.
    return {"message": message, "is_stale": not is_code_as_planned(plan)}


@contextmanager
def _output_to(log: Path) -> Iterator[None]:
    """Send all output to the log, also that of compiled libraries and Java.

    After an error it stays so, and the log gets the traceback.
    """
    _redirect(log, "w", 1, 2)
    yield
    _redirect(Path(os.devnull), "w", 1, 2)


def _redirect(path: Path, mode: str, *descriptors: int) -> None:
    with path.open(f"{mode}b") as file:
        for descriptor in descriptors:
            os.dup2(file.fileno(), descriptor)


if __name__ == "__main__":
    main()
