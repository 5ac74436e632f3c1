"""Luciola: a replication suite for swarm classifiers.

Names load on first use, so importing the package is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from luciola.migration import let_pickles_find_moved_classes

if TYPE_CHECKING:
    from luciola.analysis.bias import bias_test
    from luciola.centroids.classifier import CentroidClassifier
    from luciola.clustering.bounds import clustering_bounds
    from luciola.clustering.estimator import CentroidClustering
    from luciola.datasets.loading import load_dataset
    from luciola.datasets.preprocessor import make_preprocessor
    from luciola.datasets.readers.read_table import read_table
    from luciola.ensembles.class_specific import ClassSpecificEnsembleClassifier
    from luciola.ensembles.clustered import ClusteredEnsembleClassifier
    from luciola.ensembles.complementary import ComplementaryEnsembleClassifier
    from luciola.ensembles.hybrid import HybridEnsembleClassifier
    from luciola.errors import LuciolaError, OptimizerError
    from luciola.optimizers.checks import check_optimizer
    from luciola.optimizers.minimize import minimize
    from luciola.optimizers.problem import Optimizer, Problem
    from luciola.workflow.runs_csv import load_runs

__version__ = "0.2.0"

let_pickles_find_moved_classes()

_MODULES = {
    "CentroidClassifier": "centroids.classifier",
    "CentroidClustering": "clustering.estimator",
    "ClassSpecificEnsembleClassifier": "ensembles.class_specific",
    "ClusteredEnsembleClassifier": "ensembles.clustered",
    "ComplementaryEnsembleClassifier": "ensembles.complementary",
    "HybridEnsembleClassifier": "ensembles.hybrid",
    "LuciolaError": "errors",
    "Optimizer": "optimizers.problem",
    "OptimizerError": "errors",
    "Problem": "optimizers.problem",
    "bias_test": "analysis.bias",
    "check_optimizer": "optimizers.checks",
    "clustering_bounds": "clustering.bounds",
    "load_dataset": "datasets.loading",
    "load_runs": "workflow.runs_csv",
    "make_preprocessor": "datasets.preprocessor",
    "minimize": "optimizers.minimize",
    "read_table": "datasets.readers.read_table",
}

__all__ = [
    "CentroidClassifier",
    "CentroidClustering",
    "ClassSpecificEnsembleClassifier",
    "ClusteredEnsembleClassifier",
    "ComplementaryEnsembleClassifier",
    "HybridEnsembleClassifier",
    "LuciolaError",
    "Optimizer",
    "OptimizerError",
    "Problem",
    "bias_test",
    "check_optimizer",
    "clustering_bounds",
    "load_dataset",
    "load_runs",
    "make_preprocessor",
    "minimize",
    "read_table",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'luciola' has no attribute {name!r}")
    return getattr(import_module(f"luciola.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
