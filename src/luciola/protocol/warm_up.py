"""Compiles the kernels ahead of the jobs, which would otherwise each compile them at once."""

from collections.abc import Iterable

import numpy as np

from luciola.centroids.objectives import OBJECTIVES, SumOfDistances
from luciola.centroids.placing import Centroids
from luciola.ensembles.vote import choose_vote
from luciola.methods import STRONG_BASELINES, Method, with_those_they_name
from luciola.optimizers.names import get_optimizer
from luciola.optimizers.solving import solve
from luciola.protocol.building import load


def compile_kernels(methods: Iterable[Method]) -> None:
    rng = np.random.default_rng(0)
    rows, labels = rng.random((8, 2)), np.arange(8) % 2
    for objective in OBJECTIVES:
        Centroids("random", objective, budget=1).fit(rows, labels).predict(rows)
    solve(get_optimizer("random"), SumOfDistances(rows, 2), 4, 1, rng)
    used = {m.name: m for m in with_those_they_name(methods) if m.is_optimizer and not m.own}
    for method in (used[name] for name in used if name not in STRONG_BASELINES):
        Centroids(load(method), budget=100).fit(rows, labels)
    choose_vote("random", rng.random((3, 8, 2)), labels, 1, rng)
