"""From an author's optimizer to a results section."""

import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from made_up import design_of, numbers_of, runs_of
from scipy import stats
from shown_tables import missing_from_csvs

from luciola import LuciolaError, load_runs
from luciola.analysis.numbers import Numbers
from luciola.cli import main
from luciola.experiments import benchmark_functions
from luciola.report.wording import magnitude
from luciola.studies import all_studies
from luciola.workflow import regression
from luciola.workflow.configuration.method_entries import methods_of
from luciola.workflow.configuration.settings import resolve

pytestmark = pytest.mark.slow

KESTREL = "examples.kestrel:Kestrel"
NAME = "K_1& (clipped)"
RIVALS = ["fa", "random"]
BETTER, WORSE = "proposed is better", "proposed is worse"


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("proposed")
    flags = ["--proposed", f"K_1&={KESTREL}(dive=[0.5, 1.5], population=[10])", "--clip"]
    flags += ["--methods", "svc,fa,random", "--splits", "9", "--budget", "300", "--cores", "1"]
    (folder / "more.yaml").write_text("splits_per_job: 9\ndimensions: [3]")
    main(["compare", "iris", "wine", *flags, f"--config={folder}/more.yaml", f"--out={folder}"])
    return folder


def table(out, name):
    return pd.read_csv(out / f"tables/{name}.csv", index_col=[0, 1])


def scores(out, experiment, column, problem):
    runs = load_runs(out).query("experiment == @experiment and dataset == @problem")
    return runs.pivot(index="split", columns="method", values=column)


@pytest.mark.parametrize(
    ("name", "experiment", "column"),
    [("gap", "main", "gap"), ("cep", "main", "cep"), ("functions", "functions", "objective")],
)
def test_the_figures_signs_and_ranks_against_scipy(name, experiment, column, out):
    shown = table(out, f"proposed_{name}")
    problems = [p for p in shown.index.unique(0) if p != "All"]
    found = {problem: scores(out, experiment, column, problem) for problem in problems}
    assert len(problems) == (7 if name == "functions" else 2)
    for problem, values in found.items():
        figures = shown.loc[problem].loc[["Best", "Worst", "Mean", "SD"], NAME].astype(float)
        assert list(figures) == pytest.approx(values[NAME].agg(["min", "max", "mean", "std"]), 1e-5)

    def p_value(values, rival):
        if name != "cep":
            return stats.wilcoxon(np.log(values[NAME]), np.log(values[rival])).pvalue
        gain = values[rival] - values[NAME]
        t = gain.mean() / np.sqrt((1 / 9 + (38 + 44) / (112 + 134)) * gain.var())
        return 2 * stats.t.sf(abs(t), 8)

    for rival in RIVALS:
        raw = pd.Series({problem: p_value(found[problem], rival) for problem in problems})
        holm = (raw.sort_values() * np.arange(len(raw), 0, -1)).cummax().clip(upper=1)
        tests = shown.xs("Test", level=1).loc[holm.index]
        assert list(tests[f"{rival} p"]) == pytest.approx(
            list(holm), rel=0.1 * (name == "cep") + 1e-5
        )
        for problem, p in holm.items():
            is_ahead = found[problem][NAME].median() < found[problem][rival].median()
            expected = "neither" if p >= 0.05 else BETTER if is_ahead else WORSE
            assert tests.loc[problem, rival] == expected
            # Mann and Whitney's U counts the pairs of runs in which the rival's is the greater.
            wins = stats.mannwhitneyu(found[problem][rival], found[problem][NAME]).statistic
            assert float(shown.loc[(problem, "Effect"), rival]) == pytest.approx(wins / 81, 1e-5)
        counts = [(tests[rival] == word).sum() for word in (BETTER, "neither", WORSE)]
        tally = "proposed is better on {}, neither on {}, worse on {}".format(*counts)
        assert shown.loc["All", rival].iloc[0] == tally

    ranks = shown.loc[("All", "Mean rank")].dropna().astype(float)
    means = pd.DataFrame({problem: values[ranks.index].mean() for problem, values in found.items()})
    assert list(ranks) == pytest.approx(list(means.round(9).rank().mean(axis=1)), abs=1e-4)


def test_the_yardsticks_and_the_clipping_are_always_shown(out):
    for name in ("gap", "cep"):
        assert {NAME, "mean", "exact"} <= set(table(out, f"proposed_{name}"))
    for name in ("cep", "league", "proposed_time", "proposed_verdicts", "sensitivity"):
        assert "(clipped)" in (out / f"tables/{name}.tex").read_text()
    exact = scores(out, "main", "objective", "wine")["exact"].mean()
    assert float(table(out, "proposed_gap").loc[("wine", "Eq. 7"), "exact"]) == pytest.approx(
        exact, 1e-5
    )


def test_there_is_one_verdict_against_each_rival_in_each_arena(out):
    claims = pd.read_csv(out / "tables/verdicts.csv", index_col=0)["verdict"]
    brief = pd.read_csv(out / "tables/proposed_verdicts.csv", index_col=0)
    assert claims.index.is_unique
    assert claims.index[0].startswith(NAME)
    assert list(brief.index) == ["FA", "Random", "Class mean", "Exact", "SVC"]
    assert brief.loc["Random", "gap"] == "supported"
    for rival in ("FA", "Random"):
        assert claims[f"{NAME} beats {rival} at minimising Eq. 7."] == brief.loc[rival, "gap"]
        assert claims[f"{NAME} beats {rival} in CEP, set by set."] == brief.loc[rival, "cep"]


def test_a_list_makes_a_sensitivity_table_on_the_same_seeds(out):
    shown, gaps = table(out, "sensitivity"), scores(out, "main", "gap", "wine").median()
    assert list(shown) == ["dive = 0.5 (as proposed)", "dive = 1.5"]
    expected = [gaps[NAME], gaps[f"{NAME} dive=1.5"]]
    assert list(shown.loc[("Gap on Eq. 7", "wine")]) == pytest.approx(expected, 1e-5)
    assert expected[0] != expected[1]
    seeds = scores(out, "main", "seed", "wine")
    assert seeds[NAME].equals(seeds[f"{NAME} dive=1.5"])
    assert "dive" not in (out / "tables/cep.csv").read_text()


def test_the_league_is_in_order_of_the_gaps(out):
    league = pd.read_csv(out / "tables/league.csv", index_col=0)
    gaps = [scores(out, "main", "gap", name)[NAME].median() for name in ("iris", "wine")]
    assert league.loc[NAME, "gap all"] == pytest.approx(stats.gmean(gaps), 1e-4)
    assert league["gap all"].is_monotonic_increasing
    assert list(league["place"]) == [1, 2, 3, 4]


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdflatex and poppler")
def test_the_section_is_compiled_and_fits_a_plain_article(out, tmp_path):
    text = subprocess.check_output(["pdftotext", out / "proposed.pdf", "-"], text=True)
    assert all(words in text for words in ("Table 10: How K", "Figure 6", "Clipped: A point"))
    assert "are in Table 3" in " ".join(text.split())
    paper = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    command = ["pdflatex", "-interaction=nonstopmode", f"-output-directory={tmp_path}"]
    log = subprocess.check_output([*command, paper + r"\input{proposed}\end{document}"], cwd=out)
    assert b"Overfull" not in log


def test_the_section_can_be_read_alone(out):
    section = (out / "proposed.tex").read_text()
    assert "the firefly algorithm (FA)" in section
    assert not any("L-SHADE" in file.read_text() for file in out.glob("tables/proposed*"))
    settings = pd.read_csv(out / "tables/proposed_settings.csv", index_col=0)["settings"]
    assert list(settings.index) == [NAME, "FA", "Random", "Class mean", "Exact", "SVC"]
    assert "dive=0.5" in settings[NAME]
    assert "a population of 10" in settings[NAME]
    assert "gamma = 1.0" in settings["FA"]


def test_the_page_is_about_the_proposed_method(out):
    page = BeautifulSoup((out / "report.html").read_text(), "html.parser")
    assert NAME in page.title.text
    assert NAME in page.header.p.text
    assert "ybrid" not in page.header.text
    assert "Of the 1 " not in page.text
    files = {link["href"] for link in page.header.find_all("a") if "#" not in link["href"]}
    assert "proposed.tex" in files
    assert ("proposed.pdf" in files) == bool(shutil.which("pdflatex"))
    assert all((out / file).exists() for file in files)


def test_the_share_of_targets_reached_at_the_end_follows_from_the_final_values(out):
    shown = table(out, "proposed_targets").loc["Test functions"]
    runs = load_runs(out).query("experiment == 'functions'")
    targets = [10 ** (4 - step / 5) for step in range(61)]
    for method in (NAME, *RIVALS):
        values = runs.loc[runs["method"] == method, "objective"]
        share = 100 * np.mean([value <= target for value in values for target in targets])
        assert shown.loc["100%", method] == pytest.approx(share, abs=0.051)
        assert shown[method].is_monotonic_increasing
        assert shown.loc["5%", method] < share


def test_a_fair_method_is_shown_as_fair(out):
    assert set(table(out, "proposed_bias").loc[("All", "Bias found"), [NAME, *RIVALS]]) == {"none"}
    assert "finds neither bias in" in (out / "proposed.tex").read_text()
    assert not any("explains" in file.read_text() for file in out.glob("tables/proposed*"))


def test_a_run_with_no_proposed_method_removes_the_section(out, tmp_path):
    folder = shutil.copytree(out, tmp_path / "out")
    flags = ["--methods", "mean", "--splits", "1", "--side-studies", "none"]
    main(["compare", "iris", *flags, "--out", str(folder)])
    assert not [*folder.glob("proposed*"), *folder.glob("*.pdf"), *folder.glob("[tf]*/proposed*")]


def test_a_classifier_may_be_proposed_under_another_metric(tmp_path, capsys):
    flags = ["--proposed", "svc", "--methods", "fa", "--metric", "macro-f1", "--folds", "3"]
    flags += ["--side-studies", "none", "--budget", "50", "--cores", "1"]
    main(["compare", "wine", *flags, "--out", str(tmp_path)])
    shown = table(tmp_path, "proposed_macro_f1").loc["wine", "svc"]
    assert float(shown["Best"]) >= float(shown["Mean"]) > float(shown["Worst"])
    assert "Does SVC beat each rival?" in capsys.readouterr().out
    assert not (tmp_path / "tables/proposed_gap.csv").exists()


def test_if_the_proposed_method_fails_the_rest_are_reported(tmp_path, capsys):
    flags = ["--proposed", "authors:stray", "--methods", "fa", "--splits", "1", "--budget", "50"]
    with pytest.raises(SystemExit, match="1"):
        main(["compare", "iris", *flags, "--cores", "1", "--out", str(tmp_path)])
    assert "stray failed and is left out: stray left the box" in capsys.readouterr().err
    assert (tmp_path / "tables/cep.tex").exists()
    assert not (tmp_path / "proposed.tex").exists()


@pytest.mark.parametrize(
    ("changes", "added"),
    [
        ({"proposed": KESTREL}, ["Kestrel", "cma-es", "de", "l-shade"]),
        ({"proposed": KESTREL, "methods": ["fa"]}, ["Kestrel", "mean", "exact"]),
        ({"proposed": KESTREL, "methods": [f"K={KESTREL}", "exact"]}, ["mean"]),
        ({"proposed": "de"}, ["de", "cma-es", "l-shade"]),
        ({"proposed": "hybrid"}, []),
    ],
)
def test_what_proposing_adds(changes, added):
    if "l-shade" in added:
        pytest.importorskip("minionpy")
    settings = resolve(changes)
    assert [m.name for m in methods_of(settings)][len(settings["methods"]) :] == added
    assert resolve(settings) == settings


def test_only_the_proposed_methods_lists_are_tried_in_turn():
    network = "sklearn.neural_network:MLPClassifier(hidden_layer_sizes={})"
    changes = {"methods": [f"a={network.format([3, 4])}", f"b={network.format([[3, 4], [5]])}"]}
    a, b, *_ = methods_of(resolve(changes | {"proposed": "b"}))
    assert a.settings == b.settings == {"hidden_layer_sizes": [3, 4]}
    assert (a.variants, [v.settings for v in b.variants]) == ([], [{"hidden_layer_sizes": [5]}])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"proposed": "kestrl", "extra_methods": [KESTREL]}, "Did you mean 'Kestrel'"),
        ({"proposed": f"{KESTREL}(dive=[1, 1])"}, "different values"),
        ({"proposed": f"{KESTREL}(population=[5, 0])"}, "population must be"),
        ({"dimensions": "5,x"}, "'dimensions"),
        ({"dimensions": 1}, "'dimensions"),
        ({"functions": "cec"}, "'functions'"),
        ({"time_limit": 0}, "'time_limit'"),
    ],
)
def test_bad_settings_are_named(changes, message):
    with pytest.raises(LuciolaError, match=message):
        resolve(changes)


def test_without_minionpy_l_shade_is_left_out_and_that_is_said(monkeypatch):
    monkeypatch.setattr("luciola.methods.find_spec", lambda name: None)
    assert resolve({"proposed": "fa"})["extra_methods"] == ["cma-es", "de"]
    runs, study = runs_of({"fa": [1], "de": [2]}), all_studies()["proposed"]
    design = design_of(runs := runs.assign(fit_seconds=1, evaluations=9), proposed="fa")
    cautions = study.cautions(numbers_of(runs, design, [study]), study.design_for(design))
    assert "L-SHADE is left out; to add it, run `pip install minionpy`." in cautions


def test_bbob_is_zero_at_each_instances_optimum():
    ioh = pytest.importorskip("ioh")
    assert len(benchmark_functions.bbob()) == 24
    for function in benchmark_functions.bbob():
        best = ioh.get_problem(function.identifier, 3, 5).optimum.x
        values = function.instance(5, 2, None)(np.array([best / 10 + 0.5, np.full(5, 0.51)]))
        assert abs(values[0]) < 1e-8 < values[1]


def test_bbob_in_chosen_dimensions(tmp_path, monkeypatch, capsys):
    pytest.importorskip("ioh")
    (tmp_path / "c.yaml").write_text("function_runs: 2\nside_studies: [functions]")
    command = ["compare", "iris", "--methods", "pso,de", "--splits", "1", "--budget", "60"]
    command += ["--functions", "bbob", "--dimensions", "2,7", f"--config={tmp_path}/c.yaml"]
    main([*command, "--out", str(tmp_path)])
    shown = pd.read_csv(tmp_path / "tables/functions.csv", index_col=0)
    shown = shown.filter(like="median")
    assert shown.shape == (48, 2)
    assert (shown.loc["f1 Sphere (2D)"] < shown.loc["f1 Sphere (7D)"]).all()
    monkeypatch.setitem(sys.modules, "ioh", None)
    with pytest.raises(SystemExit, match="1"):
        main([*command, "--out", str(tmp_path)])
    assert "pip install ioh" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("method", "value", "differs"), [("cma-es", 9, False), ("cma-es", 11, True), ("de", 1.01, True)]
)
def test_only_cma_es_may_differ_between_processors(method, value, differs):
    numbers = (Numbers({("baselines", "iris", method, "median"): v}) for v in (value, 1))
    assert bool(regression.differences(*numbers, [])) == differs


def test_values_of_any_size_are_written_to_three_digits():
    values = [1e-12, 0.04567, 0.5, 12.34, 123.4, 999.7, 1.234e12]
    written = ["<1e-9", "4.57e-2", "0.500", "12.3", "123", "1.00e3", "1.23e12"]
    assert [magnitude(value, 1e-9) for value in values] == written


def test_each_csv_holds_what_its_table_shows(out):
    assert not missing_from_csvs((out / "report.html").read_text())
