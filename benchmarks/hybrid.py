"""What a hybrid's fit costs.

    python benchmarks/hybrid.py
    python benchmarks/hybrid.py strong [ROWS INPUTS [PAIRS]]

The first says how much of the default hybrid's fit is its own work, not its base learners' or
k-means'. The second times the strong hybrid and a random forest in turns, on made-up data.
"""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from unittest.mock import patch

import pandas as pd
from rows import overlapping_classes, training_rows
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from luciola import HybridEnsembleClassifier
from luciola.datasets.catalogue import MAIN_SETS

CALLS = {
    KMeans: ["fit"],
    LogisticRegression: ["fit", "predict", "predict_proba"],
    SVC: ["fit", "predict", "decision_function"],
    DecisionTreeClassifier: ["fit", "predict", "predict_proba"],
}


@contextmanager
def time_in_learners() -> Iterator[list[float]]:
    """Collect the seconds of each outermost call. A tracing profiler would distort the shares."""
    spent, open_calls = [], []

    def timed(function):
        @wraps(function)
        def call(*arguments, **keywords):
            open_calls.append(time.process_time())
            result = function(*arguments, **keywords)
            seconds = time.process_time() - open_calls.pop()
            spent.extend([] if open_calls else [seconds])
            return result

        return call

    with ExitStack() as patches:
        for kind, names in CALLS.items():
            for name in names:
                patches.enter_context(patch.object(kind, name, timed(getattr(kind, name))))
        yield spent


def against_the_forest(count: int = 1_000, inputs: int = 50, pairs: int = 5) -> None:
    """Print each pair's seconds and their ratio."""
    rows, labels = overlapping_classes(count, inputs)
    models = {"strong": HybridEnsembleClassifier("strong"), "forest": RandomForestClassifier()}
    models["strong"].fit(rows[:12], labels[:12] % 2)  # loads the kernels
    table = pd.DataFrame(index=range(pairs), columns=list(models), dtype=float)
    for seed in table.index:
        for name, model in models.items():
            start = time.process_time()
            model.set_params(random_state=seed).fit(rows, labels)
            table.loc[seed, name] = time.process_time() - start
    table["ratio"] = table["strong"] / table["forest"]
    table.loc["median"] = table.median()
    print(table.round(2).to_string())


def own_work() -> None:
    table = {}
    for name in MAIN_SETS:
        rows, labels = training_rows(name)
        HybridEnsembleClassifier().fit(rows, labels)
        with time_in_learners() as spent:
            start = time.process_time()
            for seed in range(3):
                HybridEnsembleClassifier(random_state=seed).fit(rows, labels)
            total = time.process_time() - start
        table[name] = {"fit ms": 1e3 * total / 3, "own %": 100 * (1 - sum(spent) / total)}
    print(pd.DataFrame(table).T.round(1).to_string())


if __name__ == "__main__":
    with threadpool_limits(1):
        if sys.argv[1:2] == ["strong"]:
            against_the_forest(*map(int, sys.argv[2:]))
        else:
            own_work()
