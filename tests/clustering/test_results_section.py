"""From an optimizer to a clustering paper's results section."""

import shutil

import numpy as np
import pandas as pd
import pytest
from shown_tables import missing_from_csvs
from sklearn import metrics
from sklearn.cluster import KMeans

from luciola import load_dataset, load_runs
from luciola.cli import main
from luciola.clustering.indices import validity_indices

METHODS = ["pso", "fa", "k-means", "cooper"]


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("section")
    flags = ["--proposed", "pso", "--methods", "fa", "--runs", "7", "--budget", "3000"]
    main(["cluster", "iris", "wine", *flags, "--cores", "1", "--out", str(folder)])
    return folder


def table(out, name):
    return pd.read_csv(out / f"tables/proposed_{name}.csv", index_col=[0, 1])


@pytest.mark.slow
def test_the_sums_and_gaps_are_the_runs_own_and_lie_above_the_floor(out):
    shown = table(out, "clustering")
    bounds = pd.read_csv(out / "tables/proposed_bounds.csv", index_col=0)
    assert bounds.loc["iris", "best"] == pytest.approx(96.6555, abs=1e-4)
    for name in ("iris", "wine"):
        runs = load_runs(out).query("experiment == 'clustering' and dataset == @name")
        sums = runs.groupby("method")["objective"].agg(["min", "mean", "max"]).loc[METHODS]
        figures = shown.loc[name].loc[["Best", "Mean", "Worst", "Mean gap"], METHODS].astype(float)
        assert figures[:3].to_numpy() == pytest.approx(sums.T.to_numpy(), 1e-8)
        gaps = sums["mean"] / bounds.loc[name, "best"] - 1
        assert list(figures.loc["Mean gap"]) == pytest.approx(list(gaps), 1e-4, 1e-8)
        assert bounds.loc[name, "lower"] <= sums["min"].min()
    assert shown.loc[("wine", "Test"), "k-means"] == "proposed is better"


@pytest.mark.slow
def test_the_indices_of_k_means_are_scikit_learns(out):
    iris = load_dataset("iris")
    clusters = KMeans(3, n_init=10, random_state=0).fit_predict(iris.data)
    expected = {
        "ARI": metrics.adjusted_rand_score(iris.target, clusters),
        "NMI": metrics.normalized_mutual_info_score(iris.target, clusters),
        "Fowlkes-Mallows": metrics.fowlkes_mallows_score(iris.target, clusters),
        "Silhouette": metrics.silhouette_score(iris.data, clusters),
        "Calinski-Harabasz": metrics.calinski_harabasz_score(iris.data, clusters),
        "Davies-Bouldin": metrics.davies_bouldin_score(iris.data, clusters),
    }
    shown = table(out, "indices").loc["iris", "k-means"]
    assert shown[list(expected)].to_dict() == pytest.approx(expected, 1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["tex", "csv"])
def test_the_audit_finds_nothing_impossible_in_the_sections_own_table(out, suffix, tmp_path):
    claims = out / f"tables/proposed_clustering.{suffix}"
    main(["audit", str(claims), "--measure", "distance", "--out", str(tmp_path)])
    findings = pd.read_csv(tmp_path / "audit.csv")
    assert len(findings) == 2 * 3 * len(METHODS)  # the best, worst and mean on two sets
    assert set(findings["finding"]) == {"ordinary"}


@pytest.mark.slow
def test_the_section_has_its_figures_and_nothing_on_classifying(out):
    section = (out / "proposed.tex").read_text()
    for name in ("clustering_convergence", "clustering_boxes", "targets"):
        assert f"figures/proposed_{name}.pdf" in section
    assert "tables/proposed_bias.tex" in section
    assert not any(words in section for words in ("Eq. 7", "CEP", "split"))
    assert (out / "clusters/iris.csv").exists()
    if shutil.which("pdflatex"):
        assert "Overfull" not in (out / "proposed.log").read_text()


def test_a_classifier_cannot_be_proposed_for_clustering(tmp_path, capsys):
    with pytest.raises(SystemExit, match="1"):
        main(["cluster", "iris", "--proposed", "svc", "--out", str(tmp_path)])
    assert "svc is no optimizer" in capsys.readouterr().err


def test_only_the_indices_that_are_defined_are_given():
    rows, none = np.arange(8.0).reshape(4, 2), np.full(4, -1)
    assert set(validity_indices(rows, none, np.array([0, 0, 1, 1]))) == {
        "silhouette",
        "calinski_harabasz",
        "davies_bouldin",
    }
    assert not validity_indices(rows, none, np.zeros(4, int))
    assert not validity_indices(rows, none, np.arange(4))
    partly = validity_indices(rows, np.array([0, -1, 1, 1]), np.array([1, 0, 0, 0]))
    assert partly["mutual_information"] == pytest.approx(1)


@pytest.mark.slow
def test_each_csv_holds_what_its_table_shows(out):
    assert not missing_from_csvs((out / "report.html").read_text())


AWKWARD = """
import os

import numpy as np

os.chdir(os.path.dirname(os.path.abspath(__file__)))


def Pairs(objf, lb, ub, dim, population, iterations, k, points, metric):
    for _ in range(iterations * population):
        np.random.choice(k, 2, replace=False)
        objf(np.random.uniform(lb, ub, dim), points, k)


class Seeded:
    def search(self, problem, rng):
        problem.evaluate(np.random.default_rng(42).random((problem.budget, problem.dimension)))


class Unseeded:
    def search(self, problem, rng):
        rng = np.random.default_rng(list(os.urandom(8)))
        problem.evaluate(rng.random((problem.budget, problem.dimension)))
"""


@pytest.mark.slow
def test_the_section_outlives_a_failed_bias_test_and_names_seeds_that_do_nothing(
    tmp_path, monkeypatch, capsys
):
    (tmp_path / "code").mkdir()
    (tmp_path / "code/awkward.py").write_text(AWKWARD)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LUCIOLA_MODULES", str(tmp_path / "code"))
    flags = ["--proposed", "awkward:Pairs", "--add", "awkward:Seeded", "--add", "awkward:Unseeded"]
    flags += ["--methods", "pso", "--runs", "2", "--budget", "100", "--cores", "1", "--out", "out"]
    with pytest.raises(SystemExit, match="1"):
        main(["cluster", "iris", *flags])
    printed = capsys.readouterr()
    assert "Pairs failed in the bias test, and is left out of that alone" in printed.err
    assert "whether it is biased is not known" in (tmp_path / "out/proposed.tex").read_text()
    assert "Pairs" in table(tmp_path / "out", "clustering")
    for text in (printed.out, (tmp_path / "out/tables/proposed_clustering.tex").read_text()):
        assert "Seeded searches alike whatever the seed" in text
        assert "Unseeded draws random numbers that no seed controls" in text
        assert "Pairs searches" not in text
