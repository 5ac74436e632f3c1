"""Runs a sample of every method here and on emulated ARM, and compares them. arm.sh starts it.

Each set and split is a job of its own and is kept, so a larger sample only adds work.
"""

import argparse
import json
import pickle
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd

from luciola.analysis.gaps import GAP_FLOOR
from luciola.errors import LuciolaError, exit_on_error, require_choice
from luciola.experiments.job import Job
from luciola.methods import is_portable
from luciola.workflow import rounding, runs
from luciola.workflow.configuration.settings import resolve
from luciola.workflow.plan import series_of
from luciola.workflow.planning import make_plan
from luciola.workflow.platforms import this_platform
from luciola.workflow.recorded_runs import Record, library_runs

# Java is not emulated and minionpy has no wheel. The others repeat a method at greater cost.
LEFT_OUT = "^weka/|/l-shade/|^budget-x5/|^reference-|^seeds/|^spread-90/"


def sample_jobs(folder: Path, sets: list[str], splits: range, only: str) -> dict[str, Job]:
    """Return a job for each of the main and extended studies' methods, sets and splits."""
    plan = make_plan(resolve({}), folder, folder, sample=True)
    main_sets = {plan.sets[name].dataset.name: name for name in plan.main_sets}
    names = list(main_sets) if sets == ["all"] else sets
    for name in names:
        require_choice("set", name, list(main_sets))
    chosen = [main_sets[name] for name in names]
    for name in chosen:
        if not plan.set_is_done(name):
            runs.store_set(plan, name)
    wanted = [plan.sets[name].dataset for name in chosen]

    jobs = {}
    for name, job in plan.jobs.items():
        if re.search(LEFT_OUT, name) or not re.search(only, name):
            continue
        groups = {
            s.name: [replace(s, file=str(folder / s.file))] for s in job.datasets if s in wanted
        }
        for set_name, group in (groups if job.datasets else {"none": []}).items():
            for split in splits:
                part = {"datasets": group, "first_split": split, "end_split": split + 1}
                # The job whose rows it reads comes first, whether or not `only` matches it.
                earlier = {f"{series_of(n)}/{set_name}-{split}": n for n in job.after}
                jobs |= {new: replace(plan.jobs[old], **part) for new, old in earlier.items()}
                jobs[f"{series_of(name)}/{set_name}-{split}"] = replace(
                    job, **part, after=tuple(earlier)
                )
    return jobs


def read_rows(folder: Path, jobs: dict[str, Job]) -> pd.DataFrame:
    """Return the jobs' rows, less what tells of the machine and not of the run."""
    files = [folder / f"runs/{name}.jsonl" for name in jobs]
    rows = pd.DataFrame(json.loads(line) for f in files for line in f.read_bytes().splitlines())
    return rows.drop(columns=["fit_seconds", *rows.filter(like="_version")])


def judge(native: pd.DataFrame, emulated: pd.DataFrame, jobs: dict[str, Job]) -> list[str]:
    """Print each method's counts, and return the differences that `check` would refuse."""
    of_libraries = library_runs(emulated, jobs.values())
    record = Record.of(library_runs(native, jobs.values()), this_platform())
    comparison = rounding.compare(of_libraries, record, exactly=False)
    problems = comparison.changed

    for (experiment, method), rows in emulated.groupby(["experiment", "method"], sort=False):
        name = f"{method} in {experiment}"
        if rows.index[0] in of_libraries.index:
            lines = [line for line in comparison.rounded + problems if f" {name} " in f" {line}"]
            print("\n".join(lines) or f"{name}: the same answers in {len(rows)} runs")
        elif not is_portable(method):
            gaps = [
                side.loc[rows.index, "gap"].clip(lower=GAP_FLOOR) for side in (native, emulated)
            ]
            factor = max((gaps[0] / gaps[1]).max(), (gaps[1] / gaps[0]).max())
            print(f"{name}: gaps within a factor of {factor:.2g} in {len(rows)} runs")
            if factor > 10:
                problems.append(f"changed: {name} has another gap")
        else:
            differing = native.loc[rows.index].compare(rows)
            print(f"{name}: the same bits in {len(rows) - len(differing)} of {len(rows)} runs")
            if len(differing):
                problems.append(f"changed: {name} has another {differing.columns[0][0]}")
    return problems


def main() -> None:
    parser = argparse.ArgumentParser(prog="arm.sh", description=__doc__)
    parser.add_argument("folder", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--sets", nargs="+", default=["iris", "glass"], help="names, or all")
    parser.add_argument("--splits", nargs=2, type=int, default=[0, 1], metavar=("FIRST", "END"))
    parser.add_argument("--only", default="", help="a pattern for EXPERIMENT/METHOD/, as main/svc/")
    options = parser.parse_args()
    folder = options.folder.resolve()
    jobs = sample_jobs(folder, options.sets, range(*options.splits), options.only)
    if not jobs:
        raise LuciolaError("No job is in that sample. Check --only and --splits.")
    (folder / "jobs.pickle").write_bytes(pickle.dumps(jobs))
    for side, python in (("native", sys.executable), ("emulated", folder / "emulated-python")):
        script = Path(__file__).with_name("do_jobs.py")
        subprocess.run([python, script, folder / "jobs.pickle", folder / side], check=True)
    native, emulated = (read_rows(folder / side, jobs) for side in ("native", "emulated"))
    if problems := judge(native, emulated, jobs):
        raise LuciolaError("\n".join([f"{len(problems)} difference(s):", *problems]))
    print(f"All {len(native)} runs agree, by the rule for another platform.")


if __name__ == "__main__":
    with exit_on_error():
        main()
