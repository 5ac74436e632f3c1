"""Where the processor time of a workflow run goes. Start it in a clone that has no results/.

python benchmarks/main_job.py [SNAKEMAKE ARGUMENT...]
"""

import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path

from luciola import load_runs


def run(*arguments: str) -> float:
    """Run Python with these arguments, and return its and its children's processor seconds."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([sys.executable, *arguments], check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main() -> None:
    if Path("results").exists():
        sys.exit("results/ exists, so some work would be skipped. Move it away first.")
    snakemake = ["-m", "snakemake", "--cores", "8", *sys.argv[1:]]
    start = time.perf_counter()
    total = run(*snakemake)
    wall = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024

    runs = load_runs("results")
    jobs = runs["job"].nunique()
    shutil.rmtree(*Path("results").glob("*/.luciola/parts"))
    parts = {
        "fitting, with loading the kernels": runs["fit_seconds"].sum(),
        "tables, figures and the report": run(*snakemake),
    }
    parts["the rest"] = total - sum(parts.values())
    for part, seconds in (parts | {"all": total}).items():
        print(f"{part:40}{seconds:7.0f} s {seconds / total:6.1%}")
    print(f"{jobs} jobs; {wall:.0f} s on the clock; the largest process took {peak:.0f} MB.")
    tasks = runs["experiment"].str.partition(":")[0].rename("task")
    print(runs.groupby(tasks)["fit_seconds"].sum().round().to_string())


if __name__ == "__main__":
    main()
