"""Each rule on made-up results that should give each verdict."""

import numpy as np
import pandas as pd
import pytest
from made_up import findings_of, numbers_of, runs_of, tables_of

from luciola import LuciolaError
from luciola.storage import write
from luciola.studies.ablation import BASE_LEARNERS, ENSEMBLES
from luciola.studies.published import read_published

LEVEL = np.full(13, 20.0)
SWING = np.resize([1.0, -1.0], 13)
GAINS = [
    (1 + np.arange(13) / 10, "supported"),
    (0.1 + np.arange(13) / 100, "supported"),
    (SWING / 10, "not supported"),
    (np.zeros(13), "not supported"),
    (-1 - np.arange(13) / 10, "not supported"),
    (1 + 4 * SWING, "undecided"),
]


def verdict(words, runs):
    (finding,) = [finding for finding in findings_of(runs) if words in finding.claim]
    return finding.verdict


@pytest.mark.parametrize(("gain", "expected"), GAINS)
def test_each_claim_of_beating_others(gain, expected):
    beaten = LEVEL + 5 + np.arange(13)
    parts = dict.fromkeys(BASE_LEARNERS + ENSEMBLES, beaten) | {"clustered": LEVEL + gain}
    main = {
        "fa": LEVEL,
        "pso": beaten,
        "abc": beaten,
        "ga": LEVEL + gain,
        "srfa": LEVEL - gain,
        "hybrid": LEVEL,
    }
    runs = pd.concat(
        [
            runs_of(main, splits=2),
            runs_of(parts, "ablation", 2),
            runs_of({"srfa": LEVEL, "majority": LEVEL + gain, "equal": beaten}, "weights", 2),
            runs_of({"srfa": LEVEL, "fa": LEVEL + gain}, "mixed", 2),
        ]
    )
    contests = [f for f in findings_of(runs) if "minimum" not in f.claim]
    assert [finding.verdict for finding in contests] == [expected] * 5


def test_holms_correction_counts_within_a_claim():
    ahead = 21.0 + np.arange(6) / 10  # six wins of six: p = 0.031
    assert verdict("better", runs_of({"fa": LEVEL[:6], "pso": ahead})) == "supported"
    assert verdict("better", runs_of({"fa": LEVEL[:6], "pso": ahead, "ga": ahead})) == "undecided"


@pytest.mark.parametrize(
    ("gaps", "expected"),
    [([1e-3] * 6, "supported"), ([2e-3] * 6, "not supported"), ([1e-4] + [2e-3] * 5, "undecided")],
)
def test_finding_the_minimum(gaps, expected):
    runs = runs_of({"fa": [10, 10]})
    runs.loc[runs["dataset"] == "set 1", "gap"] = gaps
    assert verdict("minimum", runs) == expected


def with_spread(splits):
    return pd.concat([runs_of({"fa": [10]}), runs_of({"exact": [10]}, "spread", splits)])


@pytest.fixture
def figure(tmp_path, monkeypatch):
    """Makes one figure all that the paper published."""
    monkeypatch.chdir(tmp_path)
    return lambda cep, status="recalled": write(
        tmp_path / "data/published.csv", f"dataset,method,cep,status\nset 0,fa,{cep},{status}"
    )


@pytest.mark.parametrize(
    ("cep", "splits", "expected"),
    [
        (10, 400, "supported"),
        (5, 400, "not supported"),
        (15, 400, "not supported"),
        (9.05, 400, "undecided"),
        (5, 20, "undecided"),
    ],
)
def test_typical_of_a_random_split(cep, splits, expected, figure):
    figure(cep)
    assert verdict("typical", with_spread(splits)) == expected


def test_figures_are_compared_at_two_decimals(figure):
    figure(2.22)
    runs = pd.concat([runs_of({"fa": [10]}), runs_of({"exact": [100 / 45]}, "spread", 1)])
    assert numbers_of(runs)["published", "set 0", "fa", "as_good"] == 1


@pytest.mark.parametrize("status", ["recalled", "checked"])
def test_the_status_column_drives_every_warning(status, figure):
    figure(7.77, status)
    files = tables_of(with_spread(20))
    showing = {name: text.lower() for name, text in files.items() if "7.77" in text}
    assert len(showing) == 6
    assert all(("recalled" in text) == (status == "recalled") for text in showing.values())


@pytest.mark.parametrize(
    ("ratios", "expected"),
    [([0.5, 0.5, 1], "supported"), ([0.5, 2, 1], "not supported"), ([0.5, 1, 1], "undecided")],
)
def test_the_claim_on_test_functions(ratios, expected):
    functions = runs_of({"fa": [10] * 3, "srfa": 10 * np.array(ratios)}, "functions", splits=10)
    runs = pd.concat(
        [runs_of({"fa": [10], "srfa": [10]}), functions.assign(objective=functions["cep"])]
    )
    assert verdict("test functions", runs) == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("iris,fa,low,checked", "line 3: cep"),
        ("iris,fa,1,sure", "line 3: status"),
        ("wine,fa,1,checked", "line 3: this set"),
    ],
)
def test_a_slip_in_the_published_file_is_named(line, message, tmp_path):
    (tmp_path / "published.csv").write_text(
        f"dataset,method,cep,status\nwine,FA,0, Checked\n{line}\n"
    )
    with pytest.raises(LuciolaError, match=message):
        read_published(tmp_path / "published.csv")
