"""The vote's weights by each optimizer and yardstick, on ensembles that are fitted once a split."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from luciola.ensembles.hybrid import HybridEnsembleClassifier
from luciola.ensembles.vote import VoteLoss, choose_vote, simplex_grid
from luciola.experiments.job import Job, Row
from luciola.experiments.own_methods import optimizer_of
from luciola.experiments.protocol import splits

SURFACE_STEPS = 40


def run(job: Job, results: Path) -> Iterator[Row]:
    choosers = {method.name: optimizer_of(method) or method.name for method in job.methods}
    for split in splits(job, results):
        inputs, training = split.inputs(), split.training
        labels = split.data.labels[training]
        start = time.process_time()
        # The seed makes these the very ensembles of the main comparison's hybrid.
        hybrid = HybridEnsembleClassifier(optimizer="equal", random_state=split.seed("hybrid"))
        out_of_fold = hybrid.fit(inputs[training], labels).out_of_fold_
        shared_seconds = (time.process_time() - start) / len(choosers)
        tested = hybrid.ensemble_confidences(inputs[~training])

        for name, chooser in choosers.items():
            seed, start = split.seed(name), time.process_time()
            vote = choose_vote(
                chooser, out_of_fold, labels, job.budget, np.random.default_rng(seed)
            )
            row = {
                "method": name,
                "seed": seed,
                "fit_seconds": shared_seconds + time.process_time() - start,
                "objective": vote.loss(out_of_fold, labels),
                "weight_complementary": vote.weights[0],
                "weight_class_specific": vote.weights[1],
                "weight_clustered": vote.weights[2],
            }
            if name == "grid" and split.number == 0:
                grid = simplex_grid(SURFACE_STEPS)
                row["surface"] = np.column_stack(
                    [grid, VoteLoss(out_of_fold, labels)(grid)]
                ).tolist()
            yield row | split.score(vote.combine(tested).argmax(axis=1))
