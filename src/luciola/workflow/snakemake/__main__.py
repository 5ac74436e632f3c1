"""Runs one rule's step: `python -m luciola.workflow.snakemake PLAN LOG STEP [ARGUMENT ...]`.

It writes its own log, so that a rule's command needs no redirection or anything else of a shell.
"""

import gc
import os
import sys
from pathlib import Path

from luciola.errors import exit_on_error


def main(plan_file: str, log_file: str, step: str, *arguments: str) -> None:
    terminal = os.fdopen(os.dup(1), "w", errors="backslashreplace")
    log = Path(log_file).open("w", 1, "utf-8", "backslashreplace")  # noqa: SIM115 (until the end)
    sys.stdout = sys.stderr = log
    for descriptor in (1, 2):  # for what compiled libraries and Java print
        os.dup2(log.fileno(), descriptor)

    with terminal, exit_on_error():
        # Imports make a great many objects, none of them garbage, and are much of a step's time.
        gc.set_threshold(100_000)
        from luciola.workflow.snakemake.steps import run_step

        if message := run_step(Path(plan_file), step, *arguments):
            print(message)
            print(message, file=terminal, flush=True)
    gc.freeze()  # else Python spends a good part of a second collecting on its way out


if __name__ == "__main__":
    main(*sys.argv[1:])
