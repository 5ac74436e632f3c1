"""The task of fitting a classifier on each split and keeping its predictions."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from luciola._util.arrays import Floats
from luciola._util.seeding import seed_names, seeded_copy, seeded_globals
from luciola.datasets.prepared import PreparedData
from luciola.experiments.hybrid_confidences import Confidences
from luciola.experiments.inner_folds import group_arguments
from luciola.experiments.job import DatasetFile, Job, Run, Split, Task
from luciola.experiments.method_loading import make_classifier
from luciola.experiments.own_labels import introduce_classes
from luciola.experiments.prediction_checks import checked_predictions
from luciola.methods import Method

CURVE_POINTS = 40


@dataclass(frozen=True)
class Classify(Task):
    """Fit each method on a split's training rows, and predict its test rows."""

    objective: str = "distance"
    """What an optimizer's centroids minimise."""
    in_detail: bool = False
    """Whether to keep more: training rows' predictions, curves, centroids, the hybrid's parts."""

    def check(self, dataset: DatasetFile, results: Path) -> None:
        if not dataset.pinned_hash:
            data = PreparedData.load(results / dataset.file)
            self.resampling.require_testable(dataset.name, data)

    def run(self, job: Job, results: Path) -> Iterator[Run]:
        templates = {m.name: make_classifier(m, job.budget, self.objective) for m in job.methods}
        return self._runs(job, results, templates)

    def _runs(self, job: Job, results: Path, templates: dict[str, Any]) -> Iterator[Run]:
        unseeded = {name: seed_names(template) for name, template in templates.items()}
        for split in job.splits(results):
            inputs = split.inputs()
            for method, repeat in product(job.methods, range(job.repeats)):
                name = method.name
                seed = split.seed(method.family, repeat)
                model = seeded_copy(templates[name], unseeded[name], seed)
                with seeded_globals(seed, model) if method.from_user else nullcontext():
                    row = self._fit(method, model, split, inputs)
                if self.in_detail and method.stores_confidences:
                    row["confidences"] = Confidences.of(model, split, inputs).pack()
                yield {"method": name, "repeat": repeat, "seed": seed} | row

    def _fit(self, method: Method, model: Any, split: Split, inputs: Floats) -> Run:
        """Fit the model, and return its run's row."""
        from luciola._util.cpu_time import now
        from luciola.centroids.fitting import Centroids, gap

        labels = split.data.labels[split.training]
        groups = group_arguments(model, labels, split.training_groups, split.seed("search"))
        names = introduce_classes(method, model, split.data.classes.tolist())
        start = now()
        model.fit(inputs[split.training], names[labels], **groups)
        row: Run = {"fit_seconds": now() - start}
        asked = inputs if self.in_detail else inputs[~split.training]
        row |= split.record(checked_predictions(model, asked, names))
        if isinstance(model, Centroids):
            row |= {"objective": model.objective_value_, "evaluations": len(model.history_)}
            if self.in_detail and split.number == 0:
                values = split.scaling.unscaled(model.centroids_).tolist()
                row["centroids"] = {"inputs": split.scaling.sources(), "values": values}
            if model.objective == "distance":
                row |= {"gap": model.optimality_gap_, "certificate": model.certificate_}
                if self.in_detail and len(model.history_) > 1:
                    row["curve"] = gap(curve(model.history_, model.budget), model.optimum_).tolist()
        return row


MAIN = Classify("main", in_detail=True)
"""The main comparison's runs, which several studies draw on."""
SPREAD = Classify("spread")
"""Runs on many splits, among which a published error rate is placed."""


def curve(history: Floats, budget: int) -> Floats:
    """Return the best value at evenly spaced points of the budget, starting at its first."""
    spent = np.maximum(1, np.arange(CURVE_POINTS + 1) * budget // CURVE_POINTS)
    return history[np.minimum(spent, len(history)) - 1]
