import json
import shlex

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from luciola import load_runs
from luciola.cli import main
from luciola.datasets.preparation import DatasetInfo
from luciola.workflow.configuration.large_tables import notice, shorter_study
from luciola.workflow.configuration.settings import resolve

USUAL = resolve({"study": "compare", "side_studies": ["ablation", "mixed"]})


def table(rows, inputs):
    return DatasetInfo("mine", rows, inputs, 0, inputs, 0, ["a", "b"], "")


@pytest.mark.parametrize("size", [(150, 4), (3000, 33), (1000, 100), (50, 2000)])
def test_a_small_table_gets_the_whole_study(size):
    assert shorter_study(USUAL, [table(*size)], []) == {}


@pytest.mark.parametrize("size", [(3001, 2), (10_000, 20), (100, 2000)])
def test_a_middling_table_keeps_every_method(size):
    assert shorter_study(USUAL, [table(*size)], []) == {"splits": 10, "side_studies": []}


def test_the_largest_table_decides_the_methods():
    def methods(*size):
        return shorter_study(USUAL, [table(150, 4), table(*size)], [])["methods"]

    assert set(USUAL["methods"]) ^ set(methods(20_000, 20)) == {
        *("hybrid", "svc", "hybrid-strong", "gradient-boosting")
    }
    assert methods(200_000, 20) == [
        *("fa", "mean", "exact", "random-forest", "gradient-boosting", "logistic-regression")
    ]
    assert "svc" in methods(100, 20_000)


def test_folds_and_a_named_side_study_get_what_they_need():
    large = [table(20_000, 20)]
    assert "splits" not in shorter_study(USUAL | {"folds": 5}, large, ["folds"])
    for named, hybrid in {"ablation": "hybrid", "seeds": "hybrid-strong"}.items():
        changes = shorter_study(USUAL | {"side_studies": [named]}, large, ["side_studies"])
        assert {"hybrid", "hybrid-strong", "svc"} & set(changes["methods"]) == {hybrid}


@given(
    st.integers(10, 10**6),
    st.integers(1, 10**4),
    st.sets(st.sampled_from(["splits", "methods", "side_studies"])),
)
def test_the_users_keys_stand_and_the_notices_flags_bring_the_rest_back(rows, inputs, users_keys):
    tables = [table(rows, inputs)]
    changes = shorter_study(USUAL, tables, users_keys)
    assert users_keys.isdisjoint(changes)
    if changes:
        restored = USUAL | changes
        for line in notice(USUAL, changes, tables).splitlines()[1:]:
            flag, value = shlex.split(line)[-2:]
            restored[flag[2:].replace("-", "_")] = int(value) if value.isdigit() else value
        assert resolve(restored) == USUAL


def test_compare_shortens_a_large_study_and_says_so(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(3001, 2)), columns=["x", "y"])
    rows.assign(kind=np.where(rows["x"] > 0, "a", "b")).to_csv("large.csv", index=False)
    command = ["compare", "large.csv", "--target", "kind", "--methods", "mean,exact"]
    assert main([*command, "--out", "out", "--cores", "1"]) == 0
    assert "10 splits are run. For the usual number, pass --splits 30" in capsys.readouterr().err
    assert load_runs("out")["split"].nunique() == 10
    settings = json.loads((tmp_path / "out/results/plan.json").read_text())["design"]["settings"]
    assert (settings["splits"], settings["side_studies"]) == (10, [])
