"""Our optimizers against the limit, which is the cost of Eq. 7 itself, and against a revision.

python benchmarks/limit.py [REVISION] [--runs 5] [--sets iris,wine]

The revision is HEAD by default, and must be the release 05fc0ab or later. A search is timed whole,
from the call to its result; compiling and loading the kernels are not timed.

Each version runs in a process of its own, and the two take turns, so that drift in the machine's
speed falls on both alike. It fails if any search's history or best point differs in a bit.
"""

import argparse
import hashlib
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
POPULATION, LARGE_BATCH, BUDGET = 20, 200, 20_000
LIMIT, IDLE = "the objective in large batches", "a search that does nothing"
TASKS = (LIMIT, IDLE, "pso", "ga", "abc", "fa", "rfa", "srfa", "random")


def idle_search() -> Any:
    """A search that evaluates the same points again and again, written as the version's own are."""
    from luciola.optimizers import RandomSearch

    if find_spec("luciola.optimizers.compiled_loop"):
        from idle import Idle
    else:

        class Idle:
            def search(self, problem: Any, rng: np.random.Generator) -> None:
                points = rng.random((POPULATION, problem.dimension))
                while True:
                    problem.evaluate(points)

    Idle.__module__ = RandomSearch.__module__  # as one of ours, it is spared the guard for threads
    return Idle()


def run(task: str, rows: np.ndarray, labels: np.ndarray, seed: int) -> tuple[float, str]:
    """The µs an evaluation and a digest of the result, in the version that is on the path."""
    from luciola.centroids.objectives import Distance
    from luciola.optimizers import OPTIMIZERS

    has_moved = find_spec("luciola.optimizers.run_search")  # its first name was solving
    solve = import_module(f"luciola.optimizers.{'run_search' if has_moved else 'solving'}").solve
    distance, rng = Distance(rows, labels), np.random.default_rng(seed)
    if task == LIMIT:
        points = rng.random((LARGE_BATCH, distance.dimension))
        start = time.process_time()
        results = [distance(points) for _ in range(BUDGET // LARGE_BATCH)]
    else:
        optimizer = idle_search() if task == IDLE else OPTIMIZERS[task](POPULATION)
        start = time.process_time()
        solution = solve(optimizer, distance, distance.dimension, BUDGET, rng)
        results = [solution.history, solution.point]
    micros = 1e6 * (time.process_time() - start) / BUDGET
    return micros, hashlib.sha256(np.concatenate(results).tobytes()).hexdigest()


def serve() -> None:
    while sys.stdin.buffer.peek(1):
        pickle.dump(run(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
        sys.stdout.flush()


@contextmanager
def version(source: Path) -> Iterator[Any]:
    """A function like `run`, which works in a process that imports Luciola from `source`."""
    with subprocess.Popen(
        [sys.executable, __file__, "--serve"],
        env=os.environ | {"PYTHONPATH": str(source), "OMP_NUM_THREADS": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as worker:

        def ask(*request: object) -> Any:
            pickle.dump(request, worker.stdin)
            worker.stdin.flush()
            return pickle.load(worker.stdout)

        yield ask


def measure(revision: str, sets: list[str], runs: int) -> Iterator[dict[str, object]]:
    from rows import training_rows

    data = {name: training_rows(name) for name in sets}
    with TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", revision, "src"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        with version(ROOT / "src") as now, version(Path(folder, "src")) as then:
            turns = [("now", now), ("then", then)]
            for task in TASKS:
                for _, ask in turns:
                    ask(task, *data[sets[0]], 0)  # compiling is not timed
            for seed in range(runs):
                for name in sets:
                    for task in TASKS:
                        for when, ask in turns:
                            micros, digest = ask(task, *data[name], seed)
                            case = {"set": name, "task": task, "seed": seed, "when": when}
                            yield case | {"µs": micros, "digest": digest}
                turns.reverse()


def main() -> None:
    import pandas as pd
    from scipy.stats import gmean

    from luciola.datasets.catalogue import MAIN_SETS

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("revision", nargs="?", default="HEAD")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--sets", default=",".join(MAIN_SETS))
    options = parser.parse_args()
    sets = options.sets.split(",")
    runs = pd.DataFrame(measure(options.revision, sets, options.runs))

    medians = runs.groupby(["task", "when", "set"])["µs"].median()
    means = medians.groupby(["task", "when"]).agg(gmean).unstack().loc[list(TASKS)]
    table = {
        "µs now": means["now"],
        f"µs at {options.revision}": means["then"],
        "times as fast": means["then"] / means["now"],
        "times the limit": means["now"] / means["now"][LIMIT],
        f"at {options.revision}": means["then"] / means["then"][LIMIT],
    }
    print(
        f"For each evaluation: geometric means over {len(sets)} sets of medians of {options.runs}"
    )
    print(pd.DataFrame(table).rename_axis(None).to_string(float_format="{:.2f}".format))

    digests = runs.groupby(["task", "set", "seed"])["digest"].nunique()
    if differing := list(digests.index[digests > 1]):
        sys.exit(f"These runs differ from those at {options.revision}: {differing}")
    print(f"All {len(digests)} runs have the same bits in both.")


if __name__ == "__main__":
    serve() if sys.argv[1:] == ["--serve"] else main()
