"""The tasks that take a fitted hybrid apart: each ensemble alone, and other votes of the three."""

import json
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np

from luciola.errors import LuciolaError
from luciola.experiments.hybrid_confidences import ENSEMBLES, Confidences
from luciola.experiments.job import Job, Run, Split, Task
from luciola.experiments.method_loading import load
from luciola.experiments.tasks.classify import Classify
from luciola.methods import Method

SURFACE_STEPS = 40
WEIGHTS = [f"weight_{name.replace('-', '_')}" for name in ENSEMBLES]


@dataclass(frozen=True)
class ReweighVote(Task):
    """Let each method weigh the vote of the hybrids that an earlier job has fitted."""

    def run(self, job: Job, results: Path) -> Iterator[Run]:
        return (
            _vote_run(method, fitted, split, job.budget)
            for split, fitted in _fitted_hybrids(job, results)
            for method in job.methods
        )


@dataclass(frozen=True)
class HybridParts(Task):
    """Test each part alone: the ensembles of the fitted hybrids, and any other method afresh."""

    def run(self, job: Job, results: Path) -> Iterator[Run]:
        others = replace(job, methods=[m for m in job.methods if m.name not in ENSEMBLES])
        within = (
            _ensemble_run(method.name, fitted, split)
            for split, fitted in _fitted_hybrids(job, results)
            for method in job.methods
            if method.name in ENSEMBLES
        )
        return chain(within, Classify(self.name).run(others, results))


@dataclass(frozen=True)
class SingleFamilyHybrid(Task):
    """Fit a hybrid of one kind of base learner, and test it, its parts and its other votes."""

    learner: str

    def run(self, job: Job, results: Path) -> Iterator[Run]:
        from sklearn.exceptions import ConvergenceWarning

        from luciola._util.cpu_time import now
        from luciola.ensembles.hybrid import HybridEnsembleClassifier
        from luciola.ensembles.learners import default_learner

        # A network's limit on its epochs is one of its settings, and no fault.
        warnings.filterwarnings("ignore", category=ConvergenceWarning)
        hybrid = HybridEnsembleClassifier([default_learner(self.learner)], budget=job.budget)

        def runs(split: Split) -> Iterator[Run]:
            inputs = split.inputs()
            seed = split.seed("hybrid")
            start = now()
            hybrid.set_params(random_state=seed)
            labels = split.data.labels[split.training]
            hybrid.fit(inputs[split.training], labels, split.training_groups)
            run = {"method": "hybrid", "seed": seed, "fit_seconds": now() - start}
            fitted = Confidences.of(hybrid, split, inputs)
            yield run | split.record(hybrid.vote_.combine(fitted.tested).argmax(axis=1))
            yield from (_ensemble_run(name, fitted, split) for name in ENSEMBLES)
            yield from (
                _vote_run(m, fitted, split, job.budget) for m in job.methods if not m.source
            )

        base = replace(job, methods=[m for m in job.methods if m.name == f"base-{self.learner}"])
        return chain(*map(runs, job.splits(results)), Classify(self.name).run(base, results))


def _fitted_hybrids(job: Job, results: Path) -> Iterator[tuple[Split, Confidences]]:
    """Yield each split of the job, with what the hybrid that was fitted on it has stored."""
    files = (results / f"runs/{name}.jsonl" for name in job.after)
    rows = (json.loads(line) for file in files for line in file.read_bytes().splitlines())
    packed = {(row["dataset"], row["split"]): row["confidences"] for row in rows}
    for split in job.splits(results):
        if (split.dataset, split.number) not in packed:
            raise LuciolaError("it needs the hybrid's fits, and the hybrid failed.")
        yield split, Confidences.unpack(packed[split.dataset, split.number])


def _ensemble_run(ensemble: str, fitted: Confidences, split: Split) -> Run:
    """Return the row of one of the hybrid's ensembles, voting alone."""
    answers = fitted.tested[ENSEMBLES.index(ensemble)].argmax(axis=1)
    # Its fit, and the time for it, are the hybrid's.
    run = {"method": ensemble, "seed": split.seed("hybrid"), "fit_seconds": 0.0}
    return run | split.record(answers)


def _vote_run(method: Method, fitted: Confidences, split: Split, budget: int) -> Run:
    """Return the row of the vote whose weights this method chooses."""
    from luciola._util.cpu_time import now
    from luciola.ensembles.vote import VoteLoss, choose_vote, simplex_grid

    chooser = load(method) if method.source else method.name
    labels = split.data.labels[split.training]
    seed = split.seed(method.family)
    start = now()
    vote = choose_vote(chooser, fitted.out_of_fold, labels, budget, np.random.default_rng(seed))
    run = {
        "method": method.name,
        "seed": seed,
        "fit_seconds": now() - start,
        "objective": vote.loss(fitted.out_of_fold, labels),
        **dict(zip(WEIGHTS, vote.weights, strict=True)),
    }
    if method.name == "grid" and split.number == 0:
        grid = simplex_grid(SURFACE_STEPS)
        losses = VoteLoss(fitted.out_of_fold, labels)(grid)
        run["surface"] = np.column_stack([grid, losses]).tolist()
    return run | split.record(vote.combine(fitted.tested).argmax(axis=1))
