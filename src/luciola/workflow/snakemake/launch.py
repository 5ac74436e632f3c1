"""Starts Snakemake on the packaged workflow in a folder of the user's, for `luciola reproduce`."""

import json
import os
import subprocess
import sys
from collections.abc import Collection, Sequence
from copy import deepcopy
from importlib.util import find_spec
from pathlib import Path

from luciola._util.files import require_writable, write
from luciola._util.folder_lock import COMMAND, WORK, lock_folder
from luciola._util.output_folder import PRIVATE
from luciola._util.paths import ROOT, paths_in
from luciola.errors import LuciolaError
from luciola.origins import WORKFLOW, take_over
from luciola.workflow import runs
from luciola.workflow.configuration.settings import Settings
from luciola.workflow.plan import EXTENDED, SAMPLE, Plan
from luciola.workflow.plan_outputs import claim_outputs, input_files, origins_of
from luciola.workflow.planning import make_plan

RESULTS = Path("results")
PROFILE_VARIABLE = "SNAKEMAKE_PROFILE"
"""Snakemake's own way to name a profile, such as a cluster's."""


def plan_for(settings: Settings, targets: Collection[str], results: Path = RESULTS) -> Plan:
    """Make the workflow's plan. The targets `extended` and `sample` add to it."""
    folder = results / settings["study"]
    if EXTENDED in targets:
        folder /= EXTENDED
    return make_plan(
        settings, results, folder, extended=EXTENDED in targets, sample=SAMPLE in targets
    )


def run_snakemake(
    settings: Settings,
    out: Path,
    cores: int,
    targets: list[str],
    rerun: Sequence[str],
    *,
    replace: bool,
) -> int:
    """Make the targets in `out`, and return Snakemake's exit code.

    The stored runs of the methods in `rerun` are discarded first. With `replace`, so are the
    results that another command, or other data, left where these go.
    """
    require_writable(out)
    environment = _environment_with_full_paths()
    plan = plan_for(settings, targets, out / RESULTS)
    origins = origins_of(plan, WORKFLOW)

    configuration = (plan.folder / PRIVATE / "settings.json").resolve()
    command = [sys.executable, "-P", "-m", "snakemake", *targets, "--cores", str(cores)]
    command += ["--snakefile", str(ROOT / "Snakefile"), "--configfile", str(configuration)]
    command += ["--workflow-profile", str(ROOT / "profiles/default")]
    with lock_folder(out, (COMMAND,)):
        with lock_folder(out, (WORK,)), lock_folder(plan.folder):  # Snakemake takes them next
            claim_outputs(plan, origins, replace=replace)
            runs.discard_methods(plan, rerun)
            for folder, origin in origins.items():
                take_over(folder, origin, input_files(plan))
            # Snakemake works in `out`, but the user's paths and modules are meant from here.
            write(configuration, json.dumps(_with_full_paths(settings), indent=1))
        exit_code = _call(command, out, environment)
    if exit_code == 0:
        print(f"Open {plan.folder / 'report.html'}")
    return exit_code


def _call(command: list[str], folder: Path, environment: dict[str, str]) -> int:
    """Run Snakemake, and return its exit code.

    Ctrl-C reaches Snakemake too, which then needs some seconds to cancel its jobs on a cluster.
    `subprocess.call` would kill it first. A second Ctrl-C does.
    """
    snakemake = subprocess.Popen(command, cwd=folder, env=environment)
    try:
        return snakemake.wait()
    except KeyboardInterrupt:
        snakemake.wait()
        raise
    finally:
        snakemake.kill()


def _with_full_paths(settings: Settings) -> Settings:
    settings = deepcopy(settings)
    for entry in settings["extra_datasets"]:
        file = Path(str(entry["file"]))
        if "sha256" not in entry and file.exists():
            entry["file"] = str(file.resolve())
    for entry in settings["methods"] + settings["extra_methods"]:
        if isinstance(entry, dict):
            entry["files"] = [str(Path(name).resolve()) for name in entry["files"]]
    return settings


def _environment_with_full_paths() -> dict[str, str]:
    environment = dict(os.environ)
    modules = Path(environment.get("LUCIOLA_MODULES") or ".")
    environment["LUCIOLA_MODULES"] = str(modules.expanduser().resolve())
    for name in ("LUCIOLA_DATA", "LUCIOLA_WEKA"):
        environment[name] = os.pathsep.join(str(path.resolve()) for path in paths_in(name))
    if profile := environment.get(PROFILE_VARIABLE):
        environment[PROFILE_VARIABLE] = _profile(profile)
    return environment


def _profile(name: str) -> str:
    """Return the full path of a profile in the working folder, or else in the packaged workflow.

    Any other name is left for Snakemake to look up in its own folders.
    """
    if Path(name).exists():
        return str(Path(name).resolve())
    if not (ROOT / name).exists():
        return name
    if not find_spec("snakemake_executor_plugin_slurm"):
        raise LuciolaError(
            f"The profile {name} needs Snakemake's plugin for Slurm; run "
            "`pip install snakemake-executor-plugin-slurm`."
        )
    return str(ROOT / name)
