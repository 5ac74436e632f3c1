"""Hands the rules' steps to worker processes that last for the whole run.

A process for each step would spend a seventh of the main job's time on imports. Unlike in a pool of
joblib's, a worker that dies takes no other's step with it.
"""

import atexit
import json
import os
import subprocess
import sys
from queue import Empty, LifoQueue
from typing import TextIO, cast

from snakemake.exceptions import WorkflowError

_COMMAND = [sys.executable, "-P", "-u", "-m", "luciola.workflow.snakemake"]
_THREAD_LIMITS = (
    *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"),
    *("VECLIB_MAXIMUM_THREADS", "NUMEXPR_NUM_THREADS"),
)
_ENVIRONMENT = dict.fromkeys(_THREAD_LIMITS, "1") | {"PYTHONIOENCODING": "utf-8:backslashreplace"}
_INTERRUPTED = 130

Worker = subprocess.Popen[str]


class StepWorkers:
    """As many workers as steps have run at once. Snakemake's threads share them."""

    def __init__(self) -> None:
        self._idle = LifoQueue[Worker]()
        atexit.register(self._end_all)

    def do(self, plan_file: object, log_file: object, step: str, *arguments: object) -> None:
        """Do one of `steps.STEPS` for the saved plan, and raise an error if it fails."""
        worker = self._take()
        request = [str(part) for part in (plan_file, log_file, step, *arguments)]
        print(json.dumps(request), file=worker.stdin, flush=True)
        line = cast(TextIO, worker.stdout).readline()
        if not line:
            worker.communicate()
            how = "was interrupted" if worker.returncode == _INTERRUPTED else "failed"
            raise WorkflowError(f"The step {step} {how}, with exit code {worker.returncode}.")
        answer = json.loads(line)
        if answer["is_stale"]:
            worker.communicate()
        else:
            self._idle.put(worker)
        if answer["message"]:
            encoding = sys.stdout.encoding
            text = answer["message"].encode(encoding, "backslashreplace").decode(encoding)
            print(text, flush=True)

    def _take(self) -> Worker:
        """Return the worker that was last used, which has imported the most, or a new one."""
        try:
            while (worker := self._idle.get_nowait()).poll() is not None:
                worker.communicate()  # it was killed while it waited
        except Empty:
            pipe, environment = subprocess.PIPE, os.environ | _ENVIRONMENT
            return subprocess.Popen(_COMMAND, stdin=pipe, stdout=pipe, text=True, env=environment)
        return worker

    def _end_all(self) -> None:
        while not self._idle.empty():
            self._idle.get().communicate()  # this closes its input, and then it ends
