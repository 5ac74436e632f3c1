"""Time and peak memory of each classifier as the data grow, each in a process capped at 4 GB.

python benchmarks/scale.py [NAME...]
"""

import json
import os
import resource
import subprocess
import sys
import time

from hybrid import time_in_learners
from rows import overlapping_classes
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

import luciola

SHAPES = [(1_000, 50), (10_000, 50), (100_000, 50), (1_000, 500)]
MEMORY_CAP = 4 * 2**30
SECONDS_CAP = 500
LINEAR = [DecisionTreeClassifier(min_samples_leaf=3, max_features="sqrt"), LogisticRegression()]
MODELS = {
    "exact": luciola.CentroidClassifier("exact"),
    "fa": luciola.CentroidClassifier("fa"),
    "fa, mixed, budget 2,000": luciola.CentroidClassifier("fa", "mixed", 2000),
    "complementary": luciola.ComplementaryEnsembleClassifier(LINEAR),
    "class-specific": luciola.ClassSpecificEnsembleClassifier(LINEAR[1:]),
    "clustered": luciola.ClusteredEnsembleClassifier(LINEAR),
    "hybrid, logistic": luciola.HybridEnsembleClassifier(LINEAR[1:]),
    "hybrid, default": luciola.HybridEnsembleClassifier(),
    "hybrid, strong": luciola.HybridEnsembleClassifier("strong"),
    "random forest": RandomForestClassifier(),
}
TIMED_INSIDE = ["hybrid, logistic", "hybrid, default"]  # `time_in_learners` knows their learners


def measure(name: str, count: int, inputs: int) -> str:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_CAP, SECONDS_CAP))
    rows, labels = overlapping_classes(count, inputs)
    model = MODELS[name].set_params(random_state=0)
    model.fit(rows[:100, :2], labels[:100]).predict(rows[:100, :2])  # loads the kernels
    with time_in_learners() as spent:
        start = time.process_time()
        model.fit(rows, labels)
        fit, learners = time.process_time() - start, sum(spent)
    model.predict(rows)
    predict = time.process_time() - start - fit
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    own = f", own {1 - learners / fit:.0%}" if name in TIMED_INSIDE else ""
    return f"{fit:.3g} + {predict:.2g} s, {megabytes:.0f} MB{own}"


def main() -> None:
    if sys.argv[1:2] == ["--one"]:
        print(measure(*json.loads(sys.argv[2])))
        return
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    one_thread["PYTHONWARNINGS"] = "ignore"  # the regression's iteration limit is no concern here
    print("| fit + predict |", " | ".join(f"{n:,} by {d}" for n, d in SHAPES), "|")
    for name in sys.argv[1:] or MODELS:
        cells = []
        for shape in SHAPES:
            command = [sys.executable, __file__, "--one", json.dumps([name, *shape])]
            done = subprocess.run(command, env=one_thread, stdout=subprocess.PIPE, text=True)
            killed = f"over {SECONDS_CAP} s" if done.returncode < 0 else "failed"
            cells.append(done.stdout.strip() or killed)
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
