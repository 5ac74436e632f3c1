"""The table of classifiers that the experiments can run. Optimizers join it by themselves."""

from collections.abc import Callable
from functools import partial
from typing import Any

from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from luciola.centroids.classifier import CentroidClassifier
from luciola.ensembles.class_specific import ClassSpecificEnsembleClassifier
from luciola.ensembles.clustered import ClusteredEnsembleClassifier
from luciola.ensembles.complementary import ComplementaryEnsembleClassifier
from luciola.ensembles.hybrid import HybridEnsembleClassifier
from luciola.ensembles.learners import DEFAULT_LEARNERS
from luciola.experiments.job import Method
from luciola.experiments.own_methods import load, optimizer_of

CLASSIFIERS: dict[str, Callable[[], Any]] = {
    "mean": partial(CentroidClassifier, "mean"),
    "exact": partial(CentroidClassifier, "exact"),
    "hybrid": HybridEnsembleClassifier,
    # What a user would pick instead, as it comes out of the box.
    "random-forest": RandomForestClassifier,
    "svc": SVC,
    "logistic-regression": partial(LogisticRegression, max_iter=1000),
    # The hybrid's parts.
    **{f"base-{name}": make for name, make in DEFAULT_LEARNERS.items()},
    "complementary": ComplementaryEnsembleClassifier,
    "complementary-prose": partial(ComplementaryEnsembleClassifier, scope="weighted"),
    "class-specific": ClassSpecificEnsembleClassifier,
    "class-specific-prose": partial(ClassSpecificEnsembleClassifier, boosting="recall"),
    "clustered": ClusteredEnsembleClassifier,
    "clustered-prose": partial(ClusteredEnsembleClassifier, scope="cluster"),
}


def make_classifier(method: Method, budget: int, objective: str = "distance") -> Any:
    """An unfitted classifier. `budget` is for an optimizer's centroids, or the hybrid's vote."""
    if (optimizer := optimizer_of(method)) is not None:
        return CentroidClassifier(optimizer, objective, budget)
    if method.source is not None:
        return clone(load(method))
    classifier = CLASSIFIERS[method.name]()
    return classifier.set_params(budget=budget) if method.name == "hybrid" else classifier
