"""What the clusterer does with no optimizer named."""

from itertools import product

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits, make_blobs
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score

from luciola import CentroidClustering, load_dataset
from luciola.audit.reference import stored_bounds
from luciola.clustering import swap_search

pytestmark = pytest.mark.filterwarnings("error")
both_sums = pytest.mark.parametrize("objective", ["distance", "sse"])


@pytest.fixture
def little_work(monkeypatch):
    """End each search after its fewest swaps. A longer one goes on from there."""
    monkeypatch.setattr(swap_search, "_WORK", 0)


@both_sums
@pytest.mark.usefixtures("little_work")
def test_digits_fill_all_ten_clusters(objective):
    rows = load_digits().data
    model = CentroidClustering(10, random_state=0, objective=objective).fit(rows)
    assert np.bincount(model.labels_, minlength=10).min() > 50
    k_means = KMeans(10, n_init=10, random_state=0).fit(rows)
    power = 2 if objective == "sse" else 1
    assert model.objective_value_ <= (k_means.transform(rows).min(axis=1) ** power).sum()


@both_sums
@pytest.mark.usefixtures("little_work")
def test_eight_tight_blobs_are_found_with_every_seed(objective):
    for seed in range(20):
        rows, blobs = make_blobs(160, 5, centers=8, cluster_std=0.05, random_state=seed)
        found = CentroidClustering(random_state=seed, objective=objective).fit_predict(rows)
        assert adjusted_rand_score(blobs, found) == 1


def test_a_swarm_warns_of_its_empty_clusters():
    model = CentroidClustering(10, "fa", random_state=0)
    with pytest.warns(ConvergenceWarning, match="optimizer='auto'") as caught:
        model.fit(load_digits().data[:300])
    assert str(caught[0].message).startswith(f"{10 - len(set(model.labels_))} of the 10 clusters")


@both_sums
def test_it_reaches_the_best_known_value_on_wine(objective):
    model = CentroidClustering(3, random_state=0, objective=objective)
    _, best_known = stored_bounds("wine", 3, objective, "none")
    assert model.fit(load_dataset("wine").data).objective_value_ == pytest.approx(best_known, 1e-8)


def test_squares_against_every_partition():
    rng = np.random.default_rng(0)
    members = np.eye(3)[np.array(list(product(range(3), repeat=8)))]
    for _ in range(5):
        rows = rng.integers(4, size=(8, 2)).astype(float)  # with ties, and copies
        sums, sizes = members.transpose(0, 2, 1) @ rows, members.sum(axis=1).clip(1)
        least = (rows**2).sum() - ((sums**2).sum(axis=2) / sizes).sum(axis=1).max()
        model = CentroidClustering(3, random_state=0, objective="sse").fit(rows)
        assert model.objective_value_ == pytest.approx(least)


@pytest.mark.parametrize("squared", [False, True])
def test_a_descent_that_skips_distances_ends_with_the_true_sum(squared):
    rows = np.random.default_rng(0).normal(size=(300, 3))
    centres = rows[:7].copy()
    value, _ = swap_search._descend(rows, centres, squared)
    assert value == pytest.approx((cdist(rows, centres).min(axis=1) ** (1 + squared)).sum())


@pytest.mark.parametrize("squared", [False, True])
def test_a_centre_with_no_rows_is_given_some(squared):
    rows = np.array([[0.0], [1.0], [5.0], [9.0]])
    centres = swap_search._with_no_empty_cluster(rows, np.array([[3.0], [50], [60]]), squared)
    assert set(cdist(rows, centres).argmin(axis=1)) == {0, 1, 2}


@both_sums
def test_as_many_clusters_as_rows_differ_and_more(objective):
    rows = np.repeat([[0.5, 0], [5, 1], [9, 7]], [50, 1, 2], axis=0)
    model = CentroidClustering(3, objective=objective, random_state=0).fit(rows)
    assert sorted(np.bincount(model.labels_)) == [1, 2, 50]
    with pytest.warns(ConvergenceWarning, match="Only 3 rows differ, so 2 of the 5 clusters are"):
        model.set_params(n_clusters=5).fit(rows)
    assert (set(model.labels_), model.objective_value_) == ({0, 1, 2}, 0)
