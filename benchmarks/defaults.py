"""Measures the estimators' default searches against their rivals.

python benchmarks/defaults.py reference   # the clusterer, against tables/reference.csv
python benchmarks/defaults.py k-means     # the clusterer, against scikit-learn's
python benchmarks/defaults.py mixed       # the classifier's mixed objective, against the swarms
"""

import sys
from time import process_time

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits, make_blobs

from luciola import CentroidClassifier, CentroidClustering, load_dataset, make_preprocessor
from luciola.clustering.points import other_versions, points_of
from luciola.datasets.catalogue import MAIN_SETS
from luciola.datasets.prepared import PreparedData


def timed(model, *data):
    start = process_time()
    return model.fit(*data), process_time() - start


def reference():
    for row in pd.read_csv("tables/reference.csv").itertuples():
        name = row.dataset.removesuffix("-corrected")
        loaded = load_dataset(name)
        points = points_of(name, PreparedData.from_frame(loaded.data, loaded.target), None)
        if name != row.dataset:
            (points,) = other_versions(points)
        rows = points.scaled(row.scaling).rows
        for objective in ("distance", "sse"):
            model = CentroidClustering(row.clusters, random_state=0, objective=objective)
            model, seconds = timed(model, rows)
            gap = model.objective_value_ / getattr(row, objective) - 1
            print(f"{row.dataset} {row.scaling} {objective}: gap {gap:.1e} in {seconds:.2f} s")


def k_means():
    problems = {
        "digits": (load_digits().data, 10),
        "5,000 x 2 in 50 blobs": (
            make_blobs(5000, 2, centers=50, cluster_std=0.3, random_state=0)[0],
            50,
        ),
        "20,000 x 20 in 8 blobs": (make_blobs(20_000, 20, centers=8, random_state=0)[0], 8),
        "20,000 x 20 of noise": (np.random.default_rng(0).normal(size=(20_000, 20)), 8),
    }
    for name, (rows, clusters) in problems.items():
        theirs, their_seconds = timed(KMeans(clusters, n_init=10, random_state=0), rows)
        ours, seconds = timed(CentroidClustering(clusters, random_state=0, objective="sse"), rows)
        _, distance_seconds = timed(CentroidClustering(clusters, random_state=0), rows)
        print(
            f"{name}: {ours.objective_value_ / theirs.inertia_:.6f} of k-means's squares, in "
            f"{seconds:.1f} s against {their_seconds:.1f} s; distances, {distance_seconds:.1f} s"
        )


def mixed():
    sets = {name: load_dataset(name) for name in MAIN_SETS} | {"digits": load_digits()}
    for name, loaded in sets.items():
        rows = make_preprocessor().fit_transform(loaded.data)
        results = []
        for method in sys.argv[2:] or ("auto", "fa", "srfa", "pso", "ga", "abc", "de", "cma-es"):
            model = CentroidClassifier(method, "mixed", random_state=0)
            model, seconds = timed(model, rows, loaded.target)
            results.append(f"{method} {100 * model.objective_value_:.3f} ({seconds:.1f} s)")
        print(f"{name}: {', '.join(results)}")


if __name__ == "__main__":
    {"reference": reference, "k-means": k_means, "mixed": mixed}[sys.argv[1]]()
