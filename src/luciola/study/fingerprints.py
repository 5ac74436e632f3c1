"""What a job's results depend on, so that a change recomputes those jobs and no others."""

import ast
import hashlib
import inspect
import json
import sys
import sysconfig
from dataclasses import replace
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, resolve_name
from pathlib import Path

from luciola.centroids.classifier import CentroidClassifier
from luciola.ensembles.base import VotingClassifier
from luciola.ensembles.hybrid import HybridEnsembleClassifier
from luciola.experiments.job import Job, Method
from luciola.experiments.methods import CLASSIFIERS, make_classifier
from luciola.experiments.own_methods import load, optimizer_of
from luciola.experiments.runner import MODULES, versions
from luciola.optimizers import get_optimizer
from luciola.study.locations import PACKAGE, digest_files, sources

_EVERY_JOB = ("experiments/protocol.py", "experiments/runner.py", "datasets/scaling.py")
_SEARCH = ("kernels/*.py", "optimizers/problem.py")
_CENTROIDS = ("centroids/*.py", "kernels/*.py", "estimators.py")
_ENSEMBLES = ("ensembles/*.py", "estimators.py")
_FOR_EXPERIMENT = {"weights": _ENSEMBLES, "example": _CENTROIDS, "functions": ()}


def job_key(job: Job) -> str:
    """A hash of all that decides the job's rows, apart from which splits it covers."""
    files = set(sources(*_EVERY_JOB, f"experiments/{MODULES[job.experiment]}.py"))
    files.update(sources(*_FOR_EXPERIMENT.get(job.experiment, ())))
    details = []
    for method in job.methods:
        files.update(own_files(method), _optimizer_files(optimizer_of(method)))
        if method.source:
            package = sys.modules[method.source.partition(":")[0].partition(".")[0]]
            details.append(str(getattr(package, "__version__", "")))
        if job.experiment not in _FOR_EXPERIMENT:
            classifier = make_classifier(method, job.budget)
            files.update(_classifier_files(classifier))
            if method.name in CLASSIFIERS:
                details.append(repr(sorted(classifier.get_params().items())))
    description = replace(job, first_split=0, end_split=0).to_json()
    text = json.dumps([description, details, digest_files(files), versions()], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _optimizer_files(optimizer: object) -> list[Path]:
    if optimizer is None:
        return []
    lineage = [kind for kind in type(optimizer).__mro__ if kind.__module__.startswith("luciola.")]
    return [*sources(*_SEARCH), *(Path(inspect.getfile(kind)).resolve() for kind in lineage)]


def _classifier_files(classifier: object) -> list[Path]:
    files = []
    if isinstance(classifier, CentroidClassifier):
        files += sources(*_CENTROIDS)
    if isinstance(classifier, VotingClassifier):
        files += sources(*_ENSEMBLES)
    if isinstance(classifier, HybridEnsembleClassifier | CentroidClassifier):
        chooser = classifier.optimizer
        if chooser not in ("exact", "mean", "majority", "equal", "grid"):
            files += _optimizer_files(get_optimizer(chooser))
    return files


def own_files(method: Method) -> set[Path]:
    """The file of a user's method, and the user's other files that it imports."""
    if method.source is None:
        return set()
    load(method)
    module = method.source.partition(":")[0]
    files: set[Path] = set()
    pending = [module]
    while pending:
        name = pending.pop()
        spec = _find_module(name) if name == module or _is_users(name) else None
        file = Path(spec.origin).resolve() if spec and spec.origin else Path()
        if spec is None or file.suffix != ".py" or file in files:
            continue
        files.add(file)
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                pending += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                parent = resolve_name("." * node.level + (node.module or ""), spec.parent or name)
                pending += [parent, *(f"{parent}.{alias.name}" for alias in node.names)]
    return files


def _find_module(name: str) -> ModuleSpec | None:
    try:
        return find_spec(name)
    except (ImportError, ValueError):  # not a module, but a name within one
        return None


def _is_users(name: str) -> bool:
    spec = _find_module(name.partition(".")[0])
    if spec is None:
        return False
    place = Path(next(iter(spec.submodule_search_locations or []), spec.origin or "")).resolve()
    libraries = [str(PACKAGE), *map(sysconfig.get_path, ("stdlib", "purelib", "platlib"))]
    return not any(place.is_relative_to(Path(folder).resolve()) for folder in libraries)
