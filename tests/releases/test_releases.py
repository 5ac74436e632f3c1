"""A program, a configuration and results made with each release still work."""

import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from luciola import LuciolaError, load_runs
from luciola._util.safe_csv import to_csv
from luciola.cli import main

RUN = ["experiment", "dataset", "method", "split", "repeat"]


@pytest.fixture
def copy_of(shared, tmp_path):
    def copy_of(release):
        folder = shutil.copytree(shared / release, tmp_path / "copy", copy_function=shutil.copyfile)
        for path in [folder, *folder.rglob("*")]:
            path.chmod(0o755)
        return folder

    return copy_of


def python(folder, *arguments):
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("release", ["released", "released-2"])
def test_the_program_prints_the_same(release, copy_of):
    folder = copy_of(release)
    assert python(folder, "program.py") == (folder / "program.txt").read_text()


@pytest.mark.slow
def test_results_of_format_1_open_and_their_configuration_gives_them_again(copy_of):
    released = copy_of("released")
    out = released / "out"
    stored, table = set(out.glob("results/**/*")), pd.read_csv(out / "tables/cep.csv")
    old = load_runs(out)
    pd.testing.assert_frame_equal(old, pd.read_csv(out / "runs.csv"))

    (out / "paper.tex").write_text("edited")
    python(released, "-m", "luciola", "compare", "--config", "study.yaml", "--out", "out")
    assert (out / ".luciola/format-1/paper.tex").read_text() == "edited"
    assert stored <= set(out.glob("results/**/*"))
    released_columns = pd.read_csv(out / "tables/cep.csv").iloc[:, : len(table.columns)]
    pd.testing.assert_frame_equal(released_columns, table, check_exact=True)
    new = load_runs(out)
    pd.testing.assert_frame_equal(new, pd.read_csv(out / "runs.csv"))
    assert set(old) <= set(new)
    assert all((out / "results" / job).is_file() for job in new["job"])
    lasting = [c for c in old if c not in ("format", "job", "fit_seconds") and "version" not in c]
    # The weights study takes `splits` now, and took `side_splits` then.
    new = new.query("experiment != 'weights' or split < 2")
    old, new = (runs[lasting].sort_values(RUN, ignore_index=True) for runs in (old, new))
    pd.testing.assert_frame_equal(new, old)


@pytest.fixture
def second(copy_of, monkeypatch):
    """Work in a copy of the second release's folder."""
    monkeypatch.chdir(copy_of("released-2"))


@pytest.mark.slow
@pytest.mark.usefixtures("second")
@pytest.mark.parametrize(
    ("command", "tables"),
    [
        ("compare --config study.yaml --out out", ["cep", "balanced_accuracy"]),
        ("cluster iris --methods pso --runs 2 --budget 400 --out clusters", ["clustering"]),
    ],
    ids=["compare", "cluster"],
)
def test_results_of_format_2_open_and_their_command_gives_them_again(command, tables):
    out = Path(command.split()[-1])
    stored = set(out.glob("results/**/*"))
    before = {name: (out / f"tables/{name}.csv").read_text() for name in tables}
    old = load_runs(out)
    pd.testing.assert_frame_equal(old, pd.read_csv(out / "runs.csv"))

    assert main(command.split()) == 0
    assert stored <= set(out.glob("results/**/*"))
    for name, lines in before.items():
        now = (out / f"tables/{name}.csv").read_text().splitlines()
        # Format 2 was released with no cluster error.
        now = [line for line in now if ",Error (%)," not in line]
        for line, released in zip(now, lines.splitlines(), strict=True):
            assert f"{line},".startswith(f"{released},")  # new columns come last
    new = load_runs(out)
    pd.testing.assert_frame_equal(new, pd.read_csv(out / "runs.csv"))
    assert set(old["job"]).isdisjoint(new["job"])  # so they were all computed again
    lasting = [c for c in old if c not in ("job", "fit_seconds") and "version" not in c]
    old, new = (runs[lasting].sort_values(RUN, ignore_index=True) for runs in (old, new))
    pd.testing.assert_frame_equal(new, old)


@pytest.mark.usefixtures("second")
def test_an_audit_of_format_2_keeps_its_columns_and_findings():
    old = pd.read_csv("audit/audit.csv")
    assert main(["audit", "claims.csv", "--measure", "distance", "--out", "audit"]) == 0
    new = pd.read_csv("audit/audit.csv")
    assert set(old) <= set(new)
    assert list(new["finding"]) == list(old["finding"]) == ["ordinary", "impossible"]


@pytest.mark.usefixtures("second")
def test_predictions_of_format_2_are_written_again_but_not_changed(capsys):
    old = Path("predicted.csv").read_text()
    flags = "--target species --missing=-999 --method exact --out predicted.csv"
    Path("few.csv").write_text("\n".join(Path("insects.csv").read_text().splitlines()[:-5]))
    with pytest.raises(SystemExit, match="1"):
        main(["predict", "insects.csv", "few.csv", *flags.split()])
    assert "would change predicted.csv" in capsys.readouterr().err
    assert main(["predict", "insects.csv", "insects.csv", *flags.split()]) == 0
    assert Path("predicted.csv").read_text() == old


@pytest.mark.parametrize(
    ("release", "out", "command", "maker"),
    [
        ("released", "out", "cluster iris", "compare` on iris, insects"),
        ("released", "out", "audit table.csv --measure distance", "compare` on iris, insects"),
        ("released-2", "out", "cluster wine", "compare` on wine, insects"),
        ("released-2", "out", "compare iris", "compare` on wine, insects"),
        ("released-2", "clusters", "compare iris", "cluster` on iris"),
        ("released-2", "audit", "reproduce", "audit` on claims.csv"),
        ("released-2", "audit", "audit table.csv --measure distance", "audit` on claims.csv"),
    ],
)
def test_a_releases_folder_is_kept_from_other_commands_and_data(
    release, out, command, maker, copy_of, monkeypatch, capsys
):
    monkeypatch.chdir(copy_of(release))
    Path("table.csv").write_text("dataset,Theirs\nIris,96.66\n")
    before = {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}
    with pytest.raises(SystemExit, match="1"):
        main([*command.split(), "--out", out])
    assert f"`luciola {maker}: {out}/report.html" in capsys.readouterr().err
    assert {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")} == before


def store(folder, **columns):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "runs.csv").write_text(to_csv(pd.DataFrame({"format": 1} | columns)))


def test_names_come_back_as_they_were_given(tmp_path):
    columns = {"dataset": ["2020", "007"], "method": ["NA", "=1+1"], "numba_version": ["1.10"] * 2}
    store(tmp_path / "results/study", **columns)
    assert load_runs(tmp_path)[list(columns)].to_dict("list") == columns


def test_a_folder_that_cannot_be_loaded_says_why(tmp_path):
    with pytest.raises(LuciolaError, match=r"holds no runs\.csv"):
        load_runs(tmp_path)
    store(tmp_path / "a", format=[99])
    with pytest.raises(LuciolaError, match="newer Luciola"):
        load_runs(tmp_path)
    store(tmp_path / "b", format=["mine"])
    with pytest.raises(LuciolaError, match="several studies"):
        load_runs(tmp_path)
    with pytest.raises(LuciolaError, match="not as Luciola wrote it"):
        load_runs(tmp_path / "b")


@pytest.mark.slow
def test_a_label_that_has_since_become_a_built_in_name_is_still_the_users(tmp_path):
    mine = "fa-textbook=luciola.optimizers.fa:Firefly(beta_min=0)"
    small = ["--methods", "fa", "--splits", "2", "--budget", "100", "--side-studies", "budget"]
    main(["compare", "iris", "--out", str(tmp_path), "--add", mine, *small])
    runs = load_runs(tmp_path)
    mine, ours = (runs[runs["method"] == name] for name in ("fa-textbook (added)", "fa-textbook"))
    assert len(mine) == len(ours) == 2 * 3
    assert set(mine["seed"]) == set(ours["seed"])  # those that its name always gave it
    assert mine["objective"].sum() != ours["objective"].sum()
