"""Made-up results, for testing the analysis and the report without fitting anything."""

import numpy as np
import pandas as pd

from luciola.analysis.design import DatasetInfo, Design, MethodInfo
from luciola.analysis.summaries import summarise
from luciola.study.settings import defaults

NOTHING_PUBLISHED = pd.DataFrame(columns=["dataset", "method", "cep", "status"])


def runs_of(means, experiment="main", splits=6, sets=None, gap=1e-5):
    """`means` maps each method to its mean CEP on each set. Splits vary alike for all methods."""
    wobble = np.linspace(-1, 1, splits) * (splits > 1)
    return pd.DataFrame(
        {
            "experiment": experiment,
            "dataset": sets[number] if sets else f"set {number}",
            "method": method,
            "split": split,
            "repeat": 0,
            "train_rows": 75,
            "test_rows": 25,
            "cep": mean + wobble[split],
            "class_efficiency": [90.0, 80.0],
            "average_efficiency": 100 - mean,
            "overall_efficiency": 100 - mean,
            "objective": 1.0,
            "certificate": 1e-11,
            "gap": gap,
            "curve": [1.0, 0.1, gap],
        }
        for method, by_set in means.items()
        for number, mean in enumerate(by_set)
        for split in range(splits)
    )


def design_of(runs, classes=("yes", "no"), own=()):
    main = runs[runs["experiment"] == "main"]
    sets = [
        DatasetInfo(name, 100, 75, 3, 0, 3, 0, list(classes), "0" * 64)
        for name in main["dataset"].unique()
    ]
    optimizers = ("fa", "pso", "ga", "abc", "srfa", *own)
    methods = [MethodInfo(m, m in optimizers, m in own, f"{m}()") for m in main["method"].unique()]
    return Design(defaults() | {"splits": main["split"].nunique()}, sets, methods)


def numbers_of(runs, published=NOTHING_PUBLISHED):
    return summarise(runs, design_of(runs), published)
