"""The table of classifiers that the experiments can run. Optimizers join it by themselves."""

from typing import Any

from sklearn.base import clone

from luciola.centroids.classifier import CentroidClassifier
from luciola.experiments.job import Method
from luciola.experiments.own_methods import load, optimizer_of

# Named as users name theirs, so that a job imports only the classifier that it runs.
CLASSIFIERS: dict[str, tuple[str, dict[str, Any]]] = {
    "mean": ("luciola:CentroidClassifier", {"optimizer": "mean"}),
    "exact": ("luciola:CentroidClassifier", {"optimizer": "exact"}),
    "hybrid": ("luciola:HybridEnsembleClassifier", {}),
    # What a user would pick instead, as it comes out of the box.
    "random-forest": ("sklearn.ensemble:RandomForestClassifier", {}),
    "svc": ("sklearn.svm:SVC", {}),
    "logistic-regression": ("sklearn.linear_model:LogisticRegression", {"max_iter": 1000}),
    # The hybrid's parts.
    "base-tree": ("luciola.ensembles.learners:default_learner", {"name": "tree"}),
    "base-logistic": ("luciola.ensembles.learners:default_learner", {"name": "logistic"}),
    "base-svm": ("luciola.ensembles.learners:default_learner", {"name": "svm"}),
    "complementary": ("luciola:ComplementaryEnsembleClassifier", {}),
    "complementary-prose": ("luciola:ComplementaryEnsembleClassifier", {"scope": "weighted"}),
    "class-specific": ("luciola:ClassSpecificEnsembleClassifier", {}),
    "class-specific-prose": ("luciola:ClassSpecificEnsembleClassifier", {"boosting": "recall"}),
    "clustered": ("luciola:ClusteredEnsembleClassifier", {}),
    "clustered-prose": ("luciola:ClusteredEnsembleClassifier", {"scope": "cluster"}),
}


def make_classifier(method: Method, budget: int, objective: str = "distance") -> Any:
    """An unfitted classifier. `budget` is for an optimizer's centroids, or the hybrid's vote."""
    if (optimizer := optimizer_of(method)) is not None:
        return CentroidClassifier(optimizer, objective, budget)
    if method.source is not None:
        return clone(load(method))
    classifier = load(Method(method.name, *CLASSIFIERS[method.name]))
    return classifier.set_params(budget=budget) if method.name == "hybrid" else classifier
