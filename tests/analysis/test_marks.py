"""Bold and the double dagger claim no more than the runs show."""

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from made_up import numbers_of, runs_of

from luciola.analysis.comparison import add_comparison
from luciola.analysis.measures import CEP
from luciola.analysis.numbers import Numbers


def marked(ceps):
    runs = pd.DataFrame(
        {"dataset": "set", "method": method, "split": split, "cep": cep}
        | {"train_rows": 75, "test_rows": 25}
        for method, by_split in ceps.items()
        for split, cep in enumerate(by_split)
    )
    add_comparison(numbers := Numbers(), "cep", runs, CEP, False)
    return [[m for m in ceps if numbers["cep", "set", m, mark]] for mark in ("bold", "clear")]


def test_a_far_worse_method_that_varies_is_no_tie():
    ceps = {"best": [14.0, 14.1, 14.2], "steady": [19.2, 19.3, 19.4], "wild": [15, 32, 49]}
    assert marked(ceps) == [["best"], []]
    assert marked({name: ceps[name] for name in ("best", "steady")}) == [["best"], ["best"]]


def test_means_that_print_alike_are_marked_alike():
    assert marked({"a": [5.001] * 3, "b": [5.002] * 3, "c": [6] * 3}) == [["a", "b"], []]


@given(st.integers(0, 999), st.integers(1, 4))
def test_no_marked_method_is_behind_an_unmarked_one(seed, splits):
    rng = np.random.default_rng(seed)
    ceps = {str(m): rng.normal(20 + m, rng.choice([0.1, 9]), splits) for m in range(5)}
    bold, clear = marked(ceps)
    assert max(ceps[m].mean() for m in bold) < min(ceps[m].mean() for m in ceps if m not in bold)
    assert set(clear) <= set(bold)


def test_where_more_is_better_the_highest_is_marked():
    numbers = numbers_of(runs_of({"best": [10], "worse": [20]}))
    assert [numbers["efficiency_overall", "set 0", m, "bold"] for m in ("best", "worse")] == [1, 0]
