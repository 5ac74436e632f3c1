"""The strong baselines are not held back by a library's defaults."""

import numpy as np
import pytest

from luciola import CentroidClassifier, minimize


@pytest.mark.parametrize("method", ["l-shade", "de", "cma-es"])
def test_none_stops_short_of_the_floor_on_a_steep_function(method):
    if method == "l-shade":
        pytest.importorskip("minionpy")

    def cone(points):
        return 10 * np.abs(points - [31, -47]).sum(axis=1)

    found = minimize(cone, [(-100, 100)] * 2, method=method, budget=4000, seed=0, vectorized=True)
    assert found.fun < 1e-8


def test_l_shade_closes_in_on_a_minimum_at_the_walls():
    """Most medians of 0/1 inputs lie near a wall, and a stray coordinate must stay near it."""
    pytest.importorskip("minionpy")
    rng = np.random.default_rng(0)
    rows, labels = rng.random((200, 40)) < 0.03, np.arange(200) % 2
    assert CentroidClassifier("l-shade", random_state=0).fit(rows, labels).optimality_gap_ < 1e-3
