"""The paper's illustrative example (section 4.2): two Gaussians and five fireflies."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from luciola.arrays import Floats
from luciola.centroids.exact import geometric_medians
from luciola.centroids.objectives import Distance, nearest
from luciola.experiments.job import Job, Row
from luciola.experiments.protocol import seed_from
from luciola.optimizers.fa import Firefly
from luciola.optimizers.problem import solve

MEANS = np.array([[8.0, 8.0], [16.0, 16.0]])
FIREFLIES = 5
GENERATIONS = 100


def run(job: Job, results: Path) -> Iterator[Row]:
    seed, start = seed_from(job.seed, "example"), time.process_time()
    rng = np.random.default_rng(seed)
    labels = np.repeat([0, 1], 100)
    training = np.arange(200) % 100 < 75
    a, b = rng.normal(size=(2, 200))
    # The Cholesky factor of the paper's covariance, ((6, 3), (3, 2)).
    rows = MEANS[labels] + np.column_stack([np.sqrt(6) * a, np.sqrt(1.5) * a + np.sqrt(0.5) * b])

    distance = Distance(rows[training], labels[training])
    paths = []

    def watched(points: Floats) -> Floats:
        paths.append([distance.centroids(point).tolist() for point in points])
        return distance(points)

    solution = solve(Firefly(FIREFLIES), watched, distance.dimension, FIREFLIES * GENERATIONS, rng)
    medians, _ = geometric_medians(rows[training], labels[training])
    wrong = nearest(rows[~training], distance.centroids(solution.point)) != labels[~training]
    yield {
        "dataset": "two Gaussians",
        "method": "fa",
        "split": 0,
        "seed": seed,
        "fit_seconds": time.process_time() - start,
        "cep": 100 * float(wrong.mean()),
        "objective": solution.value,
        "gap": solution.value / distance.value(medians) - 1,
        "evaluations": len(solution.history),
        "drawing": {
            "rows": rows.tolist(),
            "labels": labels.tolist(),
            "training": training.tolist(),
            "paths": paths,
            "exact": medians.tolist(),
        },
    }
