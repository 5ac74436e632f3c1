"""The bias test finds planted biases and spares fair searches. No default function pays a bias."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from luciola import LuciolaError, bias_test, load_runs
from luciola.analysis.bias import judge_bias
from luciola.analysis.design import Design
from luciola.analysis.numbers import Numbers
from luciola.cli import main
from luciola.experiments.benchmark_functions import classic
from luciola.experiments.tasks.bias import PLACES, optima, twin_name
from luciola.methods import METHODS, Method
from luciola.optimizers.diagonal_probe import DiagonalProbe
from luciola.optimizers.run_search import solve
from luciola.report.bias_table import BIAS
from luciola.report.proposed import bias
from luciola.studies._proposed_criteria import all_results
from luciola.workflow.configuration.settings import defaults


@dataclass(frozen=True)
class Planted:
    """A fair search around its best point, but that a share of its points are bent by a bias."""

    to_centre: float = 0.0
    to_diagonal: float = 0.0

    def search(self, problem, rng):
        best, lowest = rng.random(problem.dimension), np.inf
        while True:
            cloud = rng.normal(best, 0.2 * 0.02**problem.progress, (100, problem.dimension))
            cloud[:10] += self.to_centre * (0.5 - best) + self.to_centre * (best - cloud[:10])
            cloud[-10:] += self.to_diagonal * (cloud[-10:].mean(1, keepdims=True) - cloud[-10:])
            values = problem.evaluate(cloud.clip(0, 1))
            if values.min() < lowest:
                best, lowest = cloud[values.argmin()].clip(0, 1), values.min()


@pytest.mark.parametrize(
    ("optimizer", "centre", "diagonal"),
    [
        (Planted(), False, False),
        (Planted(to_centre=0.95), True, False),
        (Planted(to_diagonal=1), False, True),
        (Planted(to_centre=1, to_diagonal=1), True, True),
        (DiagonalProbe(), False, True),
        ("pso", False, False),
    ],
    ids=str,
)
def test_each_planted_bias_is_found_and_no_other(optimizer, centre, diagonal):
    result = bias_test(optimizer)
    assert (result.centre, result.diagonal) == (centre, diagonal), result


def test_a_bad_seed_is_refused():
    with pytest.raises(LuciolaError, match="seed"):
        bias_test("pso", seed=-1)


def made_up_twins(logarithms):
    """`logarithms` has the shape (2 functions, 3 places, 10 pairs)."""
    return pd.DataFrame(
        {"dataset": twin_name(function, place), "repeat": pair, "objective": 10**value}
        for function, by_place in zip(("sphere", "Rastrigin"), logarithms, strict=True)
        for place, values in zip(PLACES, by_place, strict=True)
        for pair, value in enumerate(values)
    )


def test_the_evidence_against_scipy():
    logarithms = np.random.default_rng(0).normal(size=(2, 3, 10)) / 2
    logarithms[0, 1] -= 2
    evidence = judge_bias(made_up_twins(logarithms)).evidence.set_index(["function", "bias"])
    row = evidence.loc["sphere", "diagonal"]
    _, diagonal, moved = logarithms[0]
    assert row["factor"] == pytest.approx(10 ** np.median(moved - diagonal))
    assert row["p"] == pytest.approx(4 * stats.wilcoxon(moved, diagonal).pvalue)
    assert list(evidence["found"]) == [False, True, False, False]


def test_a_sure_but_small_gain_is_no_bias():
    logarithms = np.zeros((2, 3, 10))
    logarithms[:, 0] = -np.linspace(0.8, 0.99, 10)
    result = judge_bias(made_up_twins(logarithms))
    assert result.evidence["p"].min() < 0.05
    assert not result.centre


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(0, 2**32))
def test_the_moved_minimum_is_off_the_diagonal_and_as_far_out_as_the_diagonals(seed):
    centre, diagonal, moved = optima(np.random.default_rng(seed)).values()
    assert set(centre) == {0.5}
    assert np.ptp(diagonal) == 0
    assert moved.std() > 0.1
    assert np.linalg.norm(diagonal - 0.5) == pytest.approx(np.linalg.norm(moved - 0.5))


@pytest.mark.parametrize("function", classic(), ids=lambda function: function.name)
def test_no_default_function_rewards_the_centre_or_the_diagonal(function):
    by_bias, by_search = [], []
    for run in range(5):
        objective = function.instance(10, run, np.random.default_rng(run))
        for found, optimizer in ((by_bias, DiagonalProbe()), (by_search, Planted())):
            found.append(solve(optimizer, objective, 10, 3000, np.random.default_rng(run)).value)
    assert min(by_bias) > 1
    assert np.median(by_bias) > np.median(by_search)


@pytest.mark.parametrize(
    ("biases", "explained"),
    [
        ([], []),
        (["centre"], ["at the centre"]),
        (["diagonal"], ["at the centre", "on the diagonal"]),
    ],
)
def test_a_win_on_a_function_is_marked_if_the_bias_alone_beats_the_rival(biases, explained):
    probes = {"at the centre": (0.5, 0.5), "on the diagonal": (50, 0.5), "elsewhere": (50, 20)}
    runs = pd.DataFrame(
        {"experiment": "functions", "dataset": name, "method": method, "split": run}
        | {"objective": curve[-1] * (1 + run / 100), "curve": list(curve)}
        for name, probe in probes.items()
        for method, curve in {"Mine": (9, 0.1), "fa": (9, 5), bias.PROBE.name: probe}.items()
        for run in range(10)
    )
    methods = [Method("Mine", "Mine", is_optimizer=True, from_user=True), METHODS["fa"]]
    design = Design(defaults() | {"proposed": "Mine", "side_studies": ["functions"]}, methods)
    results, numbers = all_results(design)["functions"], Numbers()
    numbers.add(BIAS, "all", "Mine", dict.fromkeys(biases, True))
    bias.mark_functions(numbers, runs, results)
    results.compute(numbers, runs)
    results.claim_against("fa").compute(numbers, runs)
    assert results.explained_wins(numbers, "fa") == explained
    table = results.table(numbers, design)
    assert table.to_csv().count("but bias explains it") == len(explained)
    assert ("§" in table.note) == bool(explained)


@pytest.mark.slow
def test_a_section_flags_the_wins_of_a_diagonal_search_and_a_league_names_its_bias(
    tmp_path, capsys
):
    flags = [
        "--proposed",
        "Line=luciola.optimizers.diagonal_probe:DiagonalProbe",
        "--methods",
        "fa",
    ]
    flags += ["--side-studies", "bias", "--splits", "1", "--budget", "100", "--cores", "1"]
    main(["compare", "iris", *flags, "--out", str(tmp_path)])
    warning = "Line is biased toward the diagonal of the box"
    assert warning in capsys.readouterr().out
    assert warning in (tmp_path / "proposed.tex").read_text()
    shown = pd.read_csv(tmp_path / "tables/proposed_bias.csv", index_col=[0, 1])["fa test"][
        "sphere"
    ]
    assert shown["Diagonal"] == "proposed is better, but bias explains it"
    assert shown["Moved"] == "proposed is worse"
    league = pd.read_csv(tmp_path / "tables/league.csv", index_col=0)["bias"]
    assert league.dropna().to_dict() == {"Line": "diagonal", "FA": "none"}

    of_fa = load_runs(tmp_path).query("experiment == 'bias' and method == 'fa'")
    pd.testing.assert_frame_equal(judge_bias(of_fa).evidence, bias_test("fa", 2011).evidence)
