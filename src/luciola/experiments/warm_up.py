"""Compiles the kernels ahead of the jobs, which would otherwise each compile them at once."""

from collections.abc import Iterable

import numpy as np

from luciola.centroids.classifier import CentroidClassifier
from luciola.centroids.objectives import OBJECTIVES
from luciola.ensembles.vote import choose_vote
from luciola.optimizers import OPTIMIZERS


def compile_kernels(methods: Iterable[str]) -> None:
    names = {"srfa" if name == "hybrid" else name for name in methods}
    if not names:
        return
    rng = np.random.default_rng(0)
    rows, labels = rng.random((8, 2)), np.arange(8) % 2
    for objective in OBJECTIVES:
        CentroidClassifier("random", objective, budget=1).fit(rows, labels).predict(rows)
    for name in names & set(OPTIMIZERS):
        CentroidClassifier(name, budget=100).fit(rows, labels)
    choose_vote("random", rng.random((3, 8, 2)), labels, 1, rng)
