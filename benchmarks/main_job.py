"""Where the processor time of a workflow run goes. Start it in a clone that has no results/.

uv run python benchmarks/main_job.py [SNAKEMAKE ARGUMENT...]
"""

import resource
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd

LOAD_KERNELS = """
import time
from luciola import CentroidClassifier
start = time.process_time()
CentroidClassifier(budget=40).fit([[0], [1]], [0, 1])
print(time.process_time() - start)
"""


def run(*arguments: str) -> float:
    """Run Python with these arguments, and return its and its children's processor seconds."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([sys.executable, *arguments], check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main() -> None:
    if Path("results/runs").exists():
        sys.exit("results/runs exists, so some work would be skipped. Move it away first.")
    snakemake = ["-m", "snakemake", "--cores", "8", *sys.argv[1:]]
    start = time.perf_counter()
    parts = {"data, plan and compiling": run(*snakemake, "--until", "plan")}
    total = parts["data, plan and compiling"] + run(*snakemake)
    wall = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024

    (file,) = Path("results").glob("*/runs.csv")
    runs = pd.read_csv(file, low_memory=False)
    parts["analysis and drawing"] = run("-m", "luciola.study.steps", "report", file.parent.name)
    importing = runs.groupby("job")["experiment"].first().value_counts()
    code = "import luciola.experiments.runner as r; r.load_experiment({!r})"
    imports = {name: run("-c", code.format(name)) for name in importing.index}
    parts["the jobs' imports"] = sum(count * imports[name] for name, count in importing.items())
    # A job loads its kernels during its first fit, which is no fitting.
    loading = float(subprocess.check_output([sys.executable, "-c", LOAD_KERNELS]))
    parts["loading the kernels"] = importing.sum() * loading
    parts["fitting"] = runs["fit_seconds"].sum() - parts["loading the kernels"]
    parts["preprocessing, predicting, Snakemake"] = total - sum(parts.values())
    for part, seconds in parts.items():
        print(f"{part:40}{seconds:7.0f} s {seconds / total:6.1%}")
    print(
        f"{importing.sum()} jobs; {wall:.0f} s on the clock; the largest process took {peak:.0f} "
        "MB."
    )
    print(runs.groupby("experiment")["fit_seconds"].sum().round().to_string())


if __name__ == "__main__":
    main()
