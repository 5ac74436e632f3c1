"""Tables of our own searches, audited under the right reading and under each wrong one."""

from decimal import Decimal
from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from luciola import CentroidClustering
from luciola.audit.claimed_sets import built_in_set
from luciola.audit.claimed_value import ClaimedValue
from luciola.audit.distance_sums import audit_sums
from luciola.audit.printed_number import PrintedNumber
from luciola.audit.reference import stored_bounds

pytestmark = [
    pytest.mark.usefixtures("all_sets"),
    # The swarms of these made-up papers may leave a cluster empty, as real ones do.
    pytest.mark.filterwarnings("ignore:.*clusters (is|are) empty"),
]

SETS = ["iris", "wine", "thyroid", "glass", "seeds", "haberman", "ecoli"]
READINGS = list(product(["distance", "sse"], ["none", "min-max", "standard"]))
SWARMS = ["fa", "pso", "ga", "abc", "random"]
seeded = settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])


@cache
def loaded(name):
    return built_in_set(name)


@cache
def searched(name, reading, method, seed):
    objective, scaling = reading
    points = loaded(name).points(None).scaled(scaling)
    model = CentroidClustering(points.clusters, method, 3000, seed, objective)
    return model.fit(points.rows).objective_value_


@st.composite
def tables(draw, rivals):
    """A reading, and a line for each of a few sets and methods."""
    reading = draw(st.sampled_from(READINGS))
    names = draw(st.lists(st.sampled_from(SETS), min_size=1, max_size=3, unique=True))
    methods = draw(st.lists(st.sampled_from(SWARMS), min_size=2, max_size=4, unique=True))
    seed = draw(st.integers(0, 2))
    return reading, [(n, m, searched(n, reading, m, seed)) for n in names for m in rivals + methods]


def findings(lines, reading):
    objective, scaling = reading
    claims = []
    for name, method, value in lines:
        printed = PrintedNumber(Decimal(f"{value:.3f}"))
        claims.append(ClaimedValue(1, name, objective, printed, scaling=scaling, labels=(method,)))
    results = dict(audit_sums(claims, {name: loaded(name) for name, _, _ in lines}))
    return [results[index].finding for index in range(len(claims))]


@seeded
@given(st.one_of(tables([]), tables(["k-means"])))
def test_no_true_result_is_impossible_under_any_reading(table):
    _, lines = table
    for reading in READINGS:
        assert "impossible" not in findings(lines, reading)


@seeded
@given(tables(["k-means", "cooper"]), st.integers(0, 10**6))
def test_a_value_planted_under_the_floor_is_found_and_no_other(table, seed):
    reading, lines = table
    name = lines[0][0]
    floor, _ = stored_bounds(name, len(loaded(name).info.classes), *reading)
    planted = floor * (1 - np.random.default_rng(seed).uniform(0.01, 0.1))
    *others, found = findings([*lines, (name, "new", planted)], reading)
    assert found == "impossible"
    assert "impossible" not in others
