"""Each rule on made-up results that should give each verdict."""

import io

import numpy as np
import pandas as pd
import pytest
from made_up import judged_of, judgements_of, numbers_of, runs_of, tables_of

from luciola import LuciolaError
from luciola._util.files import write
from luciola.audit.published import read_published
from luciola.report.verdicts import verdicts_table
from luciola.studies import protocol, weka
from luciola.studies.ablation import BASE_LEARNERS, ENSEMBLES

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
    (judgement,) = [judgement for judgement in judgements_of(runs) if words in judgement.claim]
    return judgement.verdict


@pytest.mark.parametrize(("gain", "expected"), GAINS)
@pytest.mark.slow
def test_each_claim_of_beating_others(gain, expected):
    beaten = LEVEL + 5 + np.arange(13)
    parts = dict.fromkeys(BASE_LEARNERS + ENSEMBLES, beaten)
    parts |= dict.fromkeys(["clustered", "base-svm"], LEVEL + gain)
    main = dict.fromkeys(["abc", "ga", "svc"], LEVEL + gain)
    main |= {"fa": LEVEL, "pso": beaten, "srfa": LEVEL - gain}
    hybrid = dict.fromkeys(["fa", "random-forest"], beaten) | {"hybrid": LEVEL}
    runs = pd.concat(
        [
            runs_of(hybrid | dict.fromkeys(["pso", "svc"], LEVEL + gain), splits=2),
            runs_of(parts, "ablation", 2),
            runs_of({"srfa": LEVEL, "majority": LEVEL + gain, "equal": beaten}, "weights", 2),
        ]
    )
    assert [f.verdict for f in judgements_of(runs) if "†" in f.claim] == [expected] * 5
    mixed = runs_of({"srfa": LEVEL, "fa": LEVEL + gain}, "mixed", 2)
    runs = pd.concat([runs_of(main, splits=2), mixed])
    assert [f.verdict for f in judgements_of(runs) if "minimum" not in f.claim] == [expected] * 4


def test_a_verdict_says_whose_claim_it_is_and_what_was_tested():
    runs = runs_of({"fa": LEVEL, "abc": LEVEL, "pso": LEVEL, "ga": LEVEL}, splits=4)
    table = pd.read_csv(io.StringIO(tables_of(runs)["tables/verdicts.csv"]), index_col=0)
    assert table["whose"].to_dict() == {
        "FA classifies better than ABC and PSO.": "the paper's",
        "FA finds the minimum of Eq. 7 in 20,000 evaluations.": "our question",
        "FA classifies better than GA.": "our question",
    }
    assert table["tested"].str.contains("on 13 sets, 4 splits of each").all()


def test_each_budget_is_a_reading_with_a_verdict_of_its_own():
    ahead = LEVEL + 1 + np.arange(13) / 10
    runs = pd.concat(
        [
            runs_of({"fa": LEVEL, "pso": LEVEL}, gap=0.01),
            runs_of({"fa": LEVEL, "pso": ahead, "fa-textbook": ahead}, "budget-x0.1", gap=0.1),
            runs_of({"fa-textbook": ahead}, "budget-x1", gap=0.1),
            runs_of({"fa": LEVEL, "pso": LEVEL}, "budget-x5", gap=1e-6),
            runs_of({"fa-textbook": ahead}, "budget-x5", gap=0.1),
        ]
    )
    beats, finds = found = judged_of(runs, "budget")
    supported = [[r for r, f in one.others.items() if f.verdict == "supported"] for one in found]
    assert supported == [["2,000 evaluations"], ["100,000 evaluations"]]
    assert beats.judgement.verdict == finds.judgement.verdict == "not supported"
    assert verdicts_table(found).rows[1].cells[0].small.splitlines()[:2] == [
        "Changes under 1 of 5 other readings.",
        "Supported: 100,000 evaluations.",
    ]


def test_fas_place_among_wekas_classifiers():
    spread = np.arange(13) / 10
    others = dict.fromkeys(weka.OTHERS, LEVEL + 1 + spread) | {"weka-ridor": LEVEL - 1 - spread}
    runs = pd.concat([runs_of({"fa": LEVEL, "pso": LEVEL - 0.1}), runs_of(others, "weka")])
    (judgement,) = [
        one.judgement for one in judged_of(runs, "weka") if "nine" in one.judgement.claim
    ]
    assert (judgement.verdict, judgement.is_recalled) == ("not supported", True)
    assert "FA is number 3 of 11" in judgement.evidence
    assert "Better: Ridor.\nGain over Ridor: \N{MINUS SIGN}1.60" in judgement.evidence


def test_holms_correction_counts_within_a_claim():
    ahead = 21.0 + np.arange(6) / 10  # six wins of six: p = 0.031
    assert verdict("better", runs_of({"fa": LEVEL[:6], "pso": ahead})) == "supported"
    assert verdict("better", runs_of({"fa": LEVEL[:6], "pso": ahead, "abc": ahead})) == "undecided"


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
def publish(tmp_path, monkeypatch):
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
def test_typical_of_a_random_split(cep, splits, expected, publish):
    publish(cep)
    assert verdict("typical", with_spread(splits)) == expected


def test_figures_are_compared_at_two_decimals(publish):
    publish(2.22)
    runs = pd.concat([runs_of({"fa": [10]}), runs_of({"exact": [100 / 45]}, "spread", 1)])
    assert numbers_of(runs)["published", "set 0", "fa", "as_good"] == 1


@pytest.mark.parametrize("status", ["recalled", "checked"])
def test_the_status_column_drives_every_warning(status, publish):
    publish(7.77, status)
    files = tables_of(with_spread(20))
    showing = {name: text.lower() for name, text in files.items() if "7.77" in text}
    assert len(showing) == 6
    assert all(("recalled" in text) == (status == "recalled") for text in showing.values())
    verdicts = pd.read_csv(io.StringIO(files["tables/verdicts.csv"]), index_col=0)["verdict"]
    typical = verdicts[verdicts.index.str.contains("FA figures")].item()
    assert typical == ("provisional" if status == "recalled" else "undecided")


def test_the_protocols_by_hand(publish):
    """Set 0 has nominal columns and a file order; set 1 has neither."""
    publish(7)
    runs = [runs_of({"fa": [10, 10]})]
    for how, splits in protocol.READINGS.values():
        cep = {"stratified": 10, "plain": 11, "file order": 14}[splits]
        if how.scaling == "none":
            cep -= 1
        if how.coding == "ordinal":
            cep -= 2
        means = [cep]
        if how.coding == "one-hot" and splits != "file order":
            means.append(21 if splits == "plain" else 20)
        runs.append(runs_of({"exact": means}, protocol.TASKS[splits].experiment(how)))
    numbers = numbers_of(pd.concat(runs), studies=[protocol.STUDY])
    overall = {name: numbers["protocol", "all", name, "mean"] for name in protocol.READINGS}
    assert overall["min-max, one-hot, stratified"] == (10 + 20) / 2
    assert overall["none, ordinal, plain"] == (8 + 21) / 2
    assert overall["standard, ordinal, file order"] == (12 + 20) / 2
    assert numbers["protocol", "all", "all", "best_for_each_set"] == (7 + 20) / 2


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
        ("iris,fa,,checked", "line 3: cep"),
        ("iris,fa,1,sure", "line 3: status"),
        ("iris,fa,1,", "line 3: status"),
        ("iris,,1,checked", "line 3: it names no method"),
        ("wine,fa,1,checked", "line 3: this set"),
    ],
)
def test_a_slip_in_the_published_file_is_named(line, message, tmp_path):
    (tmp_path / "published.csv").write_text(
        f"dataset,method,cep,status\nwine,FA,0, Checked\n{line}\n"
    )
    with pytest.raises(LuciolaError, match=message):
        read_published(tmp_path / "published.csv")


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("dataset,method,cpe,status", "needs the columns dataset and cep"),
        ("dataset,method,accuracy,status", "line 2: cep is the only measure"),
    ],
)
def test_a_published_file_needs_a_column_of_ceps(header, message, tmp_path):
    (tmp_path / "published.csv").write_text(f"{header}\nwine,fa,3,checked\n")
    with pytest.raises(LuciolaError, match=message):
        read_published(tmp_path / "published.csv")


@pytest.mark.parametrize(
    ("lines", "expected"),
    [("", []), ("\nWine,FA,3.10, Checked\n", [["wine", "fa", 3.1, "checked"]])],
)
def test_a_published_file_may_be_empty_or_in_capitals(lines, expected, tmp_path):
    (tmp_path / "published.csv").write_text(f"Dataset,Method,CEP,Status\n{lines}")
    assert read_published(tmp_path / "published.csv").to_numpy().tolist() == expected
