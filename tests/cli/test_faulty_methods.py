"""Users' methods that misbehave are named, and cost no other method its result."""

import signal
import subprocess
import sys
import time
import warnings
from contextlib import suppress
from functools import partial
from pathlib import Path

import authors
import cma
import numpy as np
import pandas as pd
import psutil
import pytest
from made_up import design_of, runs_of, tables_of

from luciola import LuciolaError, OptimizerError, check_optimizer, load_runs, minimize
from luciola.analysis import statistics
from luciola.cli import main
from luciola.experiments.prediction_checks import checked_predictions
from luciola.methods import METHODS
from luciola.report import plotting
from luciola.studies import all_studies

pytestmark = pytest.mark.slow

SMALL = ["compare", "iris", "--splits", "2", "--budget", "200", "--side-studies", "none"]


def added(*names):
    return [word for name in names for word in ("--add", f"authors:{name}")]


def test_each_faulty_method_is_named_and_the_rest_get_their_report(tmp_path, capfd):
    faults = {
        "Crasher": "it crashed its process (Segmentation fault)",
        "Leaver": "it crashed its process (exit code 0)",
        "Sleeper": "a run passed the time limit of 5 s",
        "Pooled": "Pooled evaluates in another process",
        "Answers": "it predicts text",
        "stray": "stray left the box",
    }
    flags = ["--methods", "fa,mean", "--time-limit", "5", "--out", str(tmp_path), "--cores", "2"]
    with pytest.raises(SystemExit, match="1"):
        main([*SMALL, *flags, *added(*faults, "FA", "Quitter")])
    printed = capfd.readouterr()
    for name, cause in faults.items():
        assert f"{name} failed and is left out: {cause}" in printed.err
    assert "Traceback" not in printed.err
    assert set(load_runs(tmp_path)["method"]) == {"fa", "mean", "FA", "Quitter"}
    assert "FA (added)" in printed.out
    assert "Quitter stops after 1 of its 200 evaluations" in printed.out
    (crash,) = tmp_path.glob("results/runs/main/Crasher/*.failed")
    assert "authors.py" in crash.read_text()
    (pid,) = tmp_path.glob("results/runs/main/Sleeper/*.printed")
    assert not psutil.pid_exists(int(pid.read_text()))


def test_a_crash_spares_the_command_with_no_workers_too(tmp_path, capfd):
    with pytest.raises(SystemExit, match="1"):
        main([*SMALL, "--methods", "mean,authors:Crasher", "--out", str(tmp_path), "--cores", "1"])
    assert "Crasher failed and is left out: it crashed its process" in capfd.readouterr().err
    assert set(load_runs(tmp_path)["method"]) == {"mean"}


@pytest.mark.parametrize("cores", "12")
@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_a_hung_method_ends_when_the_command_is_killed(how, cores, tmp_path, monkeypatch):
    def is_alive(process):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    def arguments(process):
        with suppress(psutil.NoSuchProcess):
            return process.cmdline()
        return []

    flags = ["--methods", "authors:Sleeper", "--out", str(tmp_path), "--cores", cores]
    command, children = [sys.executable, "-m", "luciola", *SMALL, *flags], []
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    # A shell's background jobs inherit a deafness to Ctrl-C.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, cwd=Path(authors.__file__).parent, preexec_fn=listen) as parent:
        while not any("faulthandler" in arguments(child) for child in children):  # the method's
            assert parent.poll() is None
            time.sleep(0.1)
            children = psutil.Process(parent.pid).children(recursive=True)
        parent.send_signal(signal.Signals[how])
    for _ in range(600):
        with suppress(psutil.NoSuchProcess):
            if not any(map(is_alive, children)):
                break
        time.sleep(0.1)
    else:
        pytest.fail("A process lives on.")
    assert not list(scratch.glob("luciola-*"))


def test_the_global_generators_give_the_same_results_in_any_batch(tmp_path, capfd):
    (tmp_path / "batches.yaml").write_text("splits_per_job: 1")
    methods = ["--methods", "authors:wander,authors:Answers(kind='guess')"]
    main([*SMALL, *methods, "--out", str(tmp_path / "a")])
    main([*SMALL, *methods, "--out", str(tmp_path / "b"), "--config", f"{tmp_path}/batches.yaml"])
    one, other = (load_runs(tmp_path / name)[["seed", "errors", "gap"]] for name in "ab")
    pd.testing.assert_frame_equal(one, other)
    assert one["gap"].nunique() == 2
    assert "optimizing" not in "".join(capfd.readouterr())


@pytest.mark.filterwarnings("ignore:This process")
@pytest.mark.parametrize("method", [authors.Pooled(), authors.Forked()], ids=["sent", "forked"])
def test_evaluating_in_another_process_is_refused(method):
    with pytest.raises(OptimizerError, match="evaluates in another process"):
        minimize(sum, [(0, 1)] * 2, method=method)


def test_threads_and_copies_are_counted():
    seen = []
    slow = lambda x: time.sleep(1e-5) or seen.append(x) or 0  # noqa: E731
    assert minimize(slow, [(0, 1)], method=authors.Threaded(), budget=500).nfev == len(seen) == 500


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        ("text", "text, such as '0'"),
        ("probabilities", r"shape \(4, 2\)"),
        ("score", "fractions, such as 0.1"),
        ("codes", "no class"),
        ("floats", None),
    ],
)
def test_answers_that_are_no_classes_are_refused(kind, message):
    rows, labels = np.arange(4.0)[:, None], [0, 0, 1, 1]
    model = authors.Answers(kind).fit(rows, labels)
    if not message:
        assert checked_predictions(model, rows, np.arange(2)).tolist() == labels
    else:
        with pytest.raises(LuciolaError, match=message):
            checked_predictions(model, rows, np.arange(2))


class PlainCma:
    def search(self, problem, rng):
        options = {"bounds": [0, 1], "verbose": -9, "seed": int(rng.integers(1, 99999))}
        strategy = cma.CMAEvolutionStrategy([0.5] * problem.dimension, 0.2, options)
        while True:
            if problem.dimension == 1:
                raise ValueError("as pycma may, in one dimension")
            points = strategy.ask()
            strategy.tell(points, list(problem.evaluate(points)))


@pytest.mark.parametrize(
    ("method", "notes"),
    [
        (authors.Tidy(), ["budget 2007, Tidy stopped after 2000", "budget 7, Tidy evaluated no"]),
        (PlainCma(), ["1 dimension and budget 200, PlainCma raised ValueError"]),
    ],
)
def test_the_check_only_warns_of_what_would_not_spoil_a_study(method, notes):
    with warnings.catch_warnings(record=True, action="always") as caught:
        check_optimizer(method)
    said = [str(warning.message) for warning in caught if "would not spoil" in str(warning.message)]
    assert len(said) == len(notes)
    assert all(note in line for note, line in zip(notes, said, strict=True))


def test_the_check_names_the_trial_that_would_spoil_one():
    class Narrow(authors.Tidy):
        def search(self, problem, rng):
            assert problem.dimension < 30
            super().search(problem, rng)

    with pytest.raises(OptimizerError, match="40 dimensions and budget 2000, Narrow raised Assert"):
        check_optimizer(Narrow())


def test_the_lines_and_the_markers_of_many_methods_all_differ():
    looks = plotting.looks([*plotting._LOOKS, *(f"mine {n}" for n in range(12))])
    lines = [
        (v["color"], v["linestyle"])
        for m, v in looks.items()
        if m not in METHODS or METHODS[m].is_optimizer
    ]
    assert len(set(lines)) == len(lines)
    assert len({(v["color"], v["marker"]) for v in looks.values()}) == len(looks)
    assert len({looks[f"mine {n}"]["color"] for n in range(6)}) == 6


@pytest.mark.parametrize("tests", [1, 2, 7, 66])
def test_the_fewest_pairs_that_can_decide(tests):
    def least_p(pairs):
        return statistics.holm([statistics.signed_rank(np.arange(1.0, pairs + 1))] * tests)[0]

    fewest = statistics.fewest_to_decide(tests)
    assert least_p(fewest) < 0.05 <= least_p(fewest - 1)


@pytest.mark.parametrize(("count", "is_said"), [(6, True), (10, False)])
def test_too_few_sets_or_runs_are_said_to_be(count, is_said):
    main_runs = runs_of(
        {"fa": [30] * count, "abc": [40] * count, "pso": [50] * count, "srfa": [9] * count}
    )
    functions = runs_of({"fa": [1e9] * 7, "srfa": [10] * 7}, "functions", splits=count)
    runs = pd.concat([main_runs, functions.assign(objective=functions["cep"])])
    page = "".join(tables_of(runs, design_of(runs, function_runs=count)).values())
    for text in (
        "6 sets are too few for Wilcoxon's test with Holm's correction for 2 tests",
        "for 6 tests to find any difference, however large; 8 could",
        "6 runs are too few",
        "for 7 tests to find any difference, however large; 9 could",
    ):
        assert (text in page) == is_said


def test_runs_that_are_all_the_same_are_warned_of():
    runs, study = runs_of({"mine": [1], "fa": [2]}), all_studies()["functions"]
    design = design_of(runs, from_user=["mine"])
    for curves, warnings_given in (([[1.0]] * 12, 1), ([[n] for n in range(12)], 0)):
        numbers = study.numbers(runs.assign(curve=curves), design)
        assert len([*study.cautions(numbers, design)]) == warnings_given


def test_compiling_is_left_out_of_a_runs_time():
    from luciola._util import cpu_time

    minimize(sum, [(0, 1)], budget=1)
    start, whole = cpu_time.now(), time.process_time()
    minimize(sum, [(0, 1)] * 2, method=authors.Compiled())
    # Both are processor times of one call, nearly all of which is compiling.
    assert cpu_time.now() - start < 0.2 * (time.process_time() - whole)


def test_the_clustering_objective_is_compiled_before_a_timed_run():
    program = (
        "from luciola.centroids.objectives import _sum_to_nearest as kernel; "
        "from luciola.experiments.precompile import compile_kernels; "
        "compile_kernels([]); print(len(kernel.signatures))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "1"
