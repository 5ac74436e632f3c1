"""Commands that meet in one folder neither mix their results nor remove each other's."""

import shutil
import subprocess
import sys
from contextlib import chdir
from itertools import permutations
from pathlib import Path

import pytest

from luciola import load_dataset, load_runs
from luciola._util.folder_lock import COMMAND, WORK, lock_file, lock_folder
from luciola._util.output_folder import OutputFolder
from luciola.cli import main

SMALL = "--methods mean --splits 2 --side-studies none"
COMMANDS = {
    "compare": f"compare flowers.csv --target kind {SMALL}",
    "cluster": "cluster flowers.csv --target kind --methods random --runs 1 --budget 20 "
    "--tolerance 0.5",
    "audit": "audit claims.csv --measure distance",
    "reproduce": "reproduce",
}
HOLDS_THE_LOCK = """
import pathlib, sys
from luciola._util.folder_lock import lock_folder

with lock_folder(pathlib.Path("out")):
    print(flush=True)
    sys.stdin.read()
"""


def run(command, more=""):
    assert main(f"{COMMANDS.get(command, command)} --out out {more}".split()) == 0


def state():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def refusal(capsys, command, more=""):
    """Return the one line with which the command stops, having changed nothing."""
    before = state()
    capsys.readouterr()
    with pytest.raises(SystemExit, match="1"):
        run(command, more)
    assert state() == before
    (line,) = capsys.readouterr().err.splitlines()
    return line


def write_inputs():
    iris = load_dataset("iris")
    iris.data.assign(kind=iris.target, plot=["a", "b", "b"] * 50)[::5].to_csv(
        "flowers.csv", index=False
    )
    Path("claims.csv").write_text("dataset,Theirs\nIris,96.66\n")


@pytest.fixture(autouse=True)
def _inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_inputs()


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """Put a command's finished results in out/. Each command is run once."""
    stored = {}

    def finished(command):
        if command not in stored:
            stored[command] = tmp_path_factory.mktemp(command)
            with chdir(stored[command]):
                write_inputs()
                run(command)
        shutil.copytree(stored[command] / "out", "out")

    return finished


@pytest.mark.parametrize("lock", [COMMAND, WORK])
@pytest.mark.parametrize("command", COMMANDS)
def test_a_second_command_in_a_folder_is_refused(command, lock, capsys):
    with lock_folder(Path("out"), (lock,)):
        assert "Another command is writing to" in refusal(capsys, command)
    assert not Path("out").exists()


@pytest.mark.slow
def test_a_killed_command_leaves_no_lock_to_clear(capsys):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLDS_THE_LOCK], **pipes) as first:
        first.stdout.readline()
        assert "Another command" in refusal(capsys, "audit")
        first.kill()
    run("audit")
    assert not list(Path().rglob("*.lock"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "second"), [pair for pair in permutations(COMMANDS, 2) if pair[0] != "reproduce"]
)
def test_another_commands_results_are_named_and_kept(first, second, finished, capsys):
    finished(first)
    line = refusal(capsys, second)
    named = ["out/audit.csv", "out/letter.md"] if first == "audit" else ["out/runs.csv", "out/tab"]
    assert all(text in line for text in [f"luciola {first}", "out/report.html", *named])
    assert "another --out, or add --replace" in line


@pytest.mark.slow
def test_replace_deletes_just_the_earlier_results_and_only_for_good_input(finished, capsys):
    finished("compare")
    assert "Did you mean 'kind'" in refusal(capsys, "cluster", "--replace --drop kinf")
    Path("out/tables/cep.tex").write_text("edited")
    Path("out/mine.txt").write_text("mine")
    run("audit", "--replace")
    left = {path.name for path in Path("out").glob("[!.]*") if path.is_file()}
    assert left == {"audit.csv", "audit.tex", "letter.md", "report.html", "mine.txt"}
    assert [path.read_text() for path in Path("out/tables").iterdir()] == ["edited"]
    assert "luciola audit` on claims.csv" in refusal(capsys, "compare")
    Path("out/tables/cep.tex").unlink()
    run("compare", "--replace")
    assert "Fitting" not in capsys.readouterr().err  # its stored runs were kept
    assert not Path("out/audit.csv").exists()


@pytest.mark.slow
def test_a_study_goes_on_while_it_keeps_a_set(finished, capsys):
    finished("compare")
    lines = Path("flowers.csv").read_text().splitlines(keepends=True)
    Path("elsewhere").mkdir()
    Path("elsewhere/flowers.csv").write_text("".join(lines[:-2]))
    for other in ("iris", "elsewhere/flowers.csv --target kind", "flowers.csv --target plot"):
        assert "luciola compare` on flowers:" in refusal(capsys, f"compare {other} {SMALL}")

    Path("flowers.csv").write_text("".join(lines[:-1]))
    run("compare", "--metric macro-f1 --splits 3 --methods mean,exact")
    Path("flowers.csv").rename("renamed.csv")
    run(f"compare iris renamed.csv --target Kind {SMALL}")
    assert set(load_runs("out")["dataset"]) == {"iris", "renamed"}


@pytest.mark.slow
def test_an_audit_follows_an_edit_but_not_another_table(finished, capsys):
    finished("audit")
    Path("other.csv").write_text("dataset,Theirs\nIris,97.1\n")
    assert "on claims.csv" in refusal(capsys, "audit other.csv --measure distance")
    Path("claims.csv").write_text("dataset,Theirs\nIris,98.25\n")
    run("audit")
    assert "98.25" in Path("out/audit.csv").read_text()


@pytest.mark.slow
def test_replace_spares_an_earlier_result_that_is_now_the_input(finished):
    finished("compare")
    OutputFolder(Path("out")).write("numbers.csv", Path("claims.csv").read_text())
    run("audit out/numbers.csv --measure distance --replace")
    assert [Path("out", name).exists() for name in ("numbers.csv", "runs.csv")] == [True, False]


def predict(training="flowers.csv", new="new.csv"):
    return f"predict {training} {new} --target kind --method mean"


def test_predictions_follow_edits_and_methods_but_not_other_files(capsys):
    lines = Path("flowers.csv").read_text().splitlines(keepends=True)
    Path("new.csv").write_text("".join(lines[:5]))
    Path("other.csv").write_text("".join(lines[:-1]))
    run(predict())
    for other in (predict(new="other.csv"), predict(training="other.csv")):
        assert "`luciola predict` on flowers.csv, new.csv: out." in refusal(capsys, other)
    Path("new.csv").write_text("".join(lines[:9]))
    run(predict(), "--method exact")
    assert "Rewrote out, with 8 row(s)" in capsys.readouterr().out
    run(predict(new="other.csv"), "--replace")
    assert "on flowers.csv, other.csv" in refusal(capsys, predict())


def test_predict_holds_its_file_and_not_the_folder(capsys):
    with lock_file(Path("out")):
        assert "Another command" in refusal(capsys, predict(new="flowers.csv"))
        run(predict(new="flowers.csv"), "--out beside.csv")


@pytest.mark.slow
def test_predictions_and_an_audit_share_a_folder_but_not_a_name(finished, capsys):
    finished("audit")
    command = predict(new="flowers.csv")
    assert "on claims.csv: out/audit.csv." in refusal(capsys, command, "--out out/audit.csv")
    for name in ("predicted.csv", "runs.csv"):
        run(command, f"--out out/{name}")
    run("audit")
    assert "predict` on flowers.csv, flowers.csv: out/runs.csv." in refusal(capsys, "compare")
    run("compare", "--replace")
    assert Path("out/predicted.csv").exists()
    assert "luciola compare" in refusal(capsys, command, "--out out/runs.csv")


def test_predictions_are_not_swept_away_as_an_earlier_runs_clusters(capsys):
    run(predict(new="flowers.csv"), "--out out/clusters.csv")
    assert "out/clusters.csv" in refusal(capsys, "cluster iris wine")


@pytest.mark.parametrize(
    "command",
    [
        "audit none.csv",
        "reproduce --rerun faa",
        "cluster flowers.csv --clusters 100",
        "compare flowers.csv claims.csv --target kind",
    ],
)
def test_bad_input_leaves_no_folder(command, capsys):
    assert refusal(capsys, command, "--out new/out").startswith("error: ")
