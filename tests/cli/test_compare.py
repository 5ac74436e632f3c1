import multiprocessing
import os
import subprocess
import sys

import pandas as pd
import pytest

from luciola import LuciolaError, __version__, load_dataset
from luciola.cli import main
from luciola.workflow.workers import workers

SMALL = ["--splits", "3", "--budget", "200", "--side-studies", "none", "--methods", "fa,exact"]


@pytest.fixture
def flowers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    iris = load_dataset("iris")
    table = iris.data.assign(kind=iris.target)
    table.to_csv("flowers.csv", index=False)
    return table


def ceps(folder):
    return pd.read_csv(f"{folder}/tables/cep.csv", index_col=0)


@pytest.mark.slow
def test_compare_with_every_kind_of_method(flowers, tmp_path, capsys):
    own = [
        "examples.scipy_de:DifferentialEvolution",
        "examples.niapy_bat:Bat",
        "knn=sklearn.neighbors:KNeighborsClassifier(n_neighbors=3)",
    ]
    arguments = ["compare", "flowers.csv", "--target", "kind", "--out", "out", *SMALL[:4]]
    arguments += ["--methods", ",".join(["fa", "exact", "hybrid", *own]), "--config", "more.yaml"]
    (tmp_path / "more.yaml").write_text(
        "vote_budget: 100\nside_studies: [weights, mixed, functions, seeds]\nfunction_runs: 2"
    )
    assert main(arguments) == 0
    printed = capsys.readouterr()
    assert "150 rows; 3 classes in 'kind'" in printed.err
    assert f"{ceps('out').loc['flowers', 'knn mean']:.2f}" in printed.out
    for table in (
        "cep",
        "gap",
        "pairwise",
        "weights_cep",
        "mixed_cep",
        "functions",
        "variance",
        "verdicts",
    ):
        assert "Bat" in pd.read_csv(f"out/tables/{table}.csv").to_csv()


@pytest.mark.slow
def test_a_messy_shuffled_copy_on_two_cores_gives_the_same_table(flowers, tmp_path):
    messy = flowers.assign(kind=flowers["kind"].str.upper())[::-1]
    (tmp_path / "messy.csv").write_text("Flowers\n\n" + messy.to_csv(sep=";", decimal=","))
    main(["compare", "flowers.csv", "--target", "kind", "--out", "a", *SMALL])
    main(["compare", "messy.csv", "--target", "Kind", "--out", "b", "--cores", "2", *SMALL])
    assert ceps("a").to_numpy().tolist() == ceps("b").to_numpy().tolist()


@pytest.mark.slow
def test_a_configuration_adds_files_with_their_own_options(flowers, tmp_path, capsys):
    entry = "{file: flowers.csv, target: kind, drop: [sepal_width]}"
    (tmp_path / "c.yaml").write_text(f"datasets: [wine]\nextra_datasets: [{entry}]")
    main(["compare", "iris", "--config", "c.yaml", "--out", "out", *SMALL])
    assert list(ceps("out").index[:3]) == ["wine", "iris", "flowers"]
    assert "3 numeric columns" in capsys.readouterr().err


@pytest.mark.slow
def test_a_method_that_raises_is_named_and_the_rest_are_kept(flowers, tmp_path, capsys):
    (tmp_path / "raiser.py").write_text(
        "class Broken:\n    def search(self, problem, rng):\n        1 / 0\n"
    )
    with pytest.raises(SystemExit, match="1"):
        main(["compare", "iris", "--out", "out", *SMALL, "--add", "raiser:Broken"])
    assert "Broken failed and is left out: ZeroDivisionError" in capsys.readouterr().err
    assert list(ceps("out").filter(like=" sd")) == ["fa sd", "exact sd"]


@pytest.mark.slow
def test_a_method_that_fails_in_one_study_keeps_its_place_in_the_others(flowers, tmp_path, capsys):
    (tmp_path / "fussy.py").write_text(
        "class Fussy:\n    def search(self, problem, rng):\n        problem(rng.random(12))\n"
    )
    (tmp_path / "c.yaml").write_text("side_studies: [functions]\nfunction_runs: 2")
    flags = ["--methods", "fa,fussy:Fussy", "--config", "c.yaml"]
    with pytest.raises(SystemExit, match="1"):
        main(["compare", "iris", "--out", "out", *SMALL[:4], *flags])
    assert "Fussy failed and is left out of functions: " in capsys.readouterr().err
    assert "Fussy mean" in ceps("out")
    assert "Fussy" not in (tmp_path / "out/tables/functions.csv").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["glass"], "None of the data sets"),
        (["iris", "--methods", "alone:Broken"], "Broken failed"),
    ],
)
def test_with_nothing_to_report_it_says_why(arguments, message, flowers, tmp_path, capsys):
    (tmp_path / "alone.py").write_text("class Broken:\n    def search(self, p, r):\n        1 / 0")
    with pytest.raises(SystemExit, match="1"):
        main(["compare", "--out", "out", *SMALL, *arguments])
    assert message in capsys.readouterr().err


@pytest.mark.slow
def test_an_earlier_studys_tables_go_and_the_users_files_stay(flowers, tmp_path):
    main(["compare", "iris", "--out", "out", *SMALL])
    (tmp_path / "out/tables/mine.tex").touch()
    main(["compare", "iris", "--out", "out", *SMALL, "--methods", "svc"])
    assert not (tmp_path / "out/tables/gap.tex").exists()
    assert (tmp_path / "out/tables/mine.tex").exists()


def test_compare_refuses_to_replace_the_users_files(flowers, tmp_path, capsys):
    (tmp_path / "flowers.csv").rename("runs.csv")
    (tmp_path / "tables").mkdir()
    for name in ("paper.tex", "tables/cep.tex"):
        (tmp_path / name).write_text("mine")
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}
    with pytest.raises(SystemExit, match="1"):
        main(["compare", "runs.csv", "--target", "kind", "--out", ".", *SMALL])
    (line,) = capsys.readouterr().err.splitlines()
    assert all(name in line for name in ("runs.csv", "paper.tex", "tables/cep.tex", "Move"))
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before


def test_compare_does_not_replace_its_own_input(flowers, capsys):
    main(["compare", "iris", "--out", "out", *SMALL])
    with pytest.raises(SystemExit, match="1"):
        main(["compare", "out/runs.csv", "--target", "method", "--out", "out", "--replace", *SMALL])
    assert "would replace out/runs.csv" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["flowers.csv", "--target", "kinf", "--out", "out"], "Did you mean 'kind'?"),
        (["flowers.csv", "--out", "out"], "--target"),
        (["flower.csv", "--target", "kind", "--out", "out"], "no such file"),
        (["flowers.csv", "--target", "kind", "--out", "flowers.csv/out"], "Cannot write to"),
        (["iris", "--out", "out", "--splits", "0"], "'splits'"),
        (["iris", "--out", "out", "--rerun", "faa"], "Did you mean 'fa'?"),
        (["iris", "--out", "out", "--config", "none.yaml"], "none.yaml"),
    ],
)
def test_bad_input_is_one_line_and_leaves_nothing(arguments, message, flowers, tmp_path, capsys):
    with pytest.raises(SystemExit, match="1"):
        main(["compare", *arguments])
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert [path.name for path in tmp_path.iterdir()] == ["flowers.csv"]


@pytest.mark.parametrize(("flag", "answer"), [("--help", "compare"), ("--version", __version__)])
def test_help_and_version_load_no_heavy_library(flag, answer):
    command = [sys.executable, "-X", "importtime", "-m", "luciola", flag]
    outcome = subprocess.run(command, capture_output=True, text=True, check=True)
    assert answer in outcome.stdout
    assert not any(name in outcome.stderr for name in ("numpy", "pandas", "snakemake"))


@pytest.mark.slow
def test_compare_uses_the_cores_that_there_are_and_leaves_no_worker(flowers, monkeypatch, capsys):
    monkeypatch.setattr("joblib.cpu_count", lambda: 2)
    main(["compare", "flowers.csv", "--target", "kind", "--out", "out", *SMALL])
    assert "fa on flowers, split 1; exact on flowers" in capsys.readouterr().err
    assert not multiprocessing.active_children()


@pytest.mark.slow
def test_a_worker_that_dies_is_a_plain_error():
    with pytest.raises(LuciolaError, match="--cores 1"), workers(2) as each:
        list(each(lambda name: os._exit(1), ["job"]))


INTERRUPT_STARTING_WORKERS = """
import multiprocessing, os, signal
from luciola.workflow.workers import workers

with workers(2) as run_each:
    started = run_each(len, ["one", "two"])
    assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, [])
    children = multiprocessing.active_children()
    assert len(children) == 2
    for child in children:
        os.kill(child.pid, signal.SIGINT)
    print(*sorted(started))
"""


@pytest.mark.slow
def test_workers_leave_ctrl_c_to_their_parent_even_while_they_start():
    # In a new process, since joblib starts a helper with its first workers, and with no later ones.
    command = [sys.executable, "-c", INTERRUPT_STARTING_WORKERS]
    outcome = subprocess.run(command, capture_output=True, text=True)
    assert (outcome.returncode, outcome.stdout) == (0, "one two\n"), outcome.stderr
