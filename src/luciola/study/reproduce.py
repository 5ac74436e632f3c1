"""`luciola reproduce`: the packaged workflow, in a folder of the user's."""

import json
import os
import subprocess
import sys
from pathlib import Path

from filelock import FileLock, Timeout

from luciola.errors import LuciolaError
from luciola.storage import require_writable, write
from luciola.study.locations import RESULTS, ROOT
from luciola.study.settings import Settings
from luciola.study.state import check_unfamiliar_methods


def reproduce(settings: Settings, out: Path, cores: int, targets: list[str]) -> int:
    """Run Snakemake in `out`, and return its exit code."""
    require_writable(out)
    check_unfamiliar_methods(settings)
    # Snakemake works in `out`, but the user's paths and modules are meant from here.
    for entry in settings["extra_datasets"]:
        if Path(str(entry["file"])).exists():
            entry["file"] = str(Path(str(entry["file"])).resolve())
    environment = {"LUCIOLA_MODULES": "."} | dict(os.environ)
    for name in ("LUCIOLA_MODULES", "LUCIOLA_DATA"):
        if folder := environment.get(name):
            environment[name] = str(Path(folder).expanduser().resolve())

    (out / RESULTS).mkdir(parents=True, exist_ok=True)
    configuration = (out / RESULTS / settings["study"] / "settings.json").resolve()
    command = [sys.executable, "-P", "-m", "snakemake", *targets, "--cores", str(cores)]
    command += ["--snakefile", str(ROOT / "Snakefile"), "--configfile", str(configuration)]
    try:
        # Unlike Snakemake's own lock, this one ends with the process, however that ends.
        with FileLock(out / RESULTS / ".lock", timeout=0):
            write(configuration, json.dumps(settings, indent=1))
            code = subprocess.call([*command, "--nolock"], cwd=out, env=environment)
    except Timeout:
        raise LuciolaError(f"Another run is at work in {out}; wait for it to end.") from None
    if not code:
        print(f"Open {out / RESULTS / settings['study'] / 'report.html'}")
    return code
