"""Does a job's runs, on one thread, and stamps each row with where it came from."""

import platform
import sys
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path

from threadpoolctl import threadpool_limits

from luciola.protocol.job import Job, Run

FORMAT = 2
_LIBRARIES = ("luciola", "numpy", "scipy", "scikit-learn", "numba")


def rows_of(job: Job, results: Path) -> list[Run]:
    origin = {"format": FORMAT, "experiment": job.task.name, "base_seed": job.seed}
    origin["python_version"] = platform.python_version()
    origin |= {f"{name}_version": version(name) for name in _LIBRARIES}
    runs = job.task.run(job, results)
    with threadpool_limits(1), ExitStack() as settings:
        if (sklearn := sys.modules.get("sklearn")) and not any(m.own for m in job.methods):
            # Our own settings and prepared inputs are known to be good, and on sets this small
            # scikit-learn's checks of them are a good part of a fit.
            settings.enter_context(
                sklearn.config_context(assume_finite=True, skip_parameter_validation=True)
            )
        return [origin | {"repeat": 0} | row for row in runs]
