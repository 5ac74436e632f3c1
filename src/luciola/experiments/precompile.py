"""Compiles the kernels ahead of the jobs, which would otherwise each compile them at once."""

from collections.abc import Iterable

import numpy as np

from luciola.centroids.fitting import Centroids
from luciola.centroids.objectives import OBJECTIVES, SumOfDistances
from luciola.ensembles.vote import choose_vote
from luciola.experiments.classic_formulas import ShiftedFormula
from luciola.experiments.method_loading import load
from luciola.methods import STRONG_BASELINES, Method, with_their_optimizers
from luciola.optimizers.by_name import get_optimizer
from luciola.optimizers.problem import Problem
from luciola.optimizers.run_search import solve


def compile_kernels(methods: Iterable[Method]) -> None:
    """Compile the objectives and these methods' kernels, by running each on a few made-up rows."""
    rng = np.random.default_rng(0)
    rows, labels = rng.random((8, 2)), np.arange(8) % 2
    for objective in OBJECTIVES:
        Centroids("random", objective, budget=1).fit(rows, labels).predict(rows)
    solve(get_optimizer("random"), SumOfDistances(rows, 2), 4, 1, rng)
    # A user's optimizer counts through `Problem`, whose kernels a compiled loop does not load.
    Problem(ShiftedFormula("sphere", rows[0], 1), 2, 1)(rows[0])
    used = {m.name: m for m in with_their_optimizers(methods) if m.is_optimizer and not m.from_user}
    for method in (used[name] for name in used if name not in STRONG_BASELINES):
        Centroids(load(method), budget=100).fit(rows, labels)
    choose_vote("random", rng.random((3, 8, 2)), labels, 1, rng)
