"""The experiments that fit a classifier on each split and count its errors."""

import time
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from luciola.arrays import Floats
from luciola.centroids.classifier import CentroidClassifier, gap
from luciola.estimators import seed_names, seeded_copy
from luciola.experiments.job import Job, Row
from luciola.experiments.methods import make_classifier
from luciola.experiments.protocol import Split, curve, efficiency, splits


def run(job: Job, results: Path) -> Iterator[Row]:
    objective = "mixed" if job.experiment == "mixed" else "distance"
    templates = {m.name: make_classifier(m, job.budget, objective) for m in job.methods}
    return _runs(job, results, templates)


def _runs(job: Job, results: Path, templates: dict[str, Any]) -> Iterator[Row]:
    unseeded = {name: seed_names(template) for name, template in templates.items()}
    for split in splits(job, results, file_order=job.experiment == "file-order"):
        inputs = split.inputs(scale=job.experiment != "scaling")
        for name, repeat in product(templates, range(job.repeats)):
            seed = split.seed(name, repeat)
            model = seeded_copy(templates[name], unseeded[name], seed)
            row = _measure(model, split, inputs, in_detail=job.experiment == "main")
            yield {"method": name, "repeat": repeat, "seed": seed} | row


def _measure(model: Any, split: Split, inputs: Floats, *, in_detail: bool) -> Row:
    labels, training = split.data.labels, split.training
    start = time.process_time()
    model.fit(inputs[training], labels[training])
    row: Row = {"fit_seconds": time.process_time() - start}
    if in_detail:
        predictions = np.ravel(model.predict(inputs))
        row |= split.score(predictions[~training]) | efficiency(labels, predictions)
    else:
        row |= split.score(np.ravel(model.predict(inputs[~training])))
    if isinstance(model, CentroidClassifier):
        row |= {"objective": model.objective_value_, "evaluations": len(model.history_)}
        if model.objective == "distance":
            row |= {"gap": model.optimality_gap_, "certificate": model.certificate_}
            if in_detail and len(model.history_) > 1:
                row["curve"] = gap(curve(model.history_, model.budget), model.optimum_).tolist()
    return row
