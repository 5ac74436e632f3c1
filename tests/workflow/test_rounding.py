"""The rule that tells another platform's rounding from a change, on real runs."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from luciola import LuciolaError
from luciola._util.paths import ROOT
from luciola.analysis.measures import BALANCED_ACCURACY, CEP, MACRO_F1, with_measures
from luciola.experiments.job import Job
from luciola.experiments.predictions import Predictions
from luciola.experiments.runner import rows_of
from luciola.experiments.tasks.classify import MAIN
from luciola.methods import METHODS
from luciola.studies.efficiency import AVERAGE, OVERALL
from luciola.workflow import rounding
from luciola.workflow.configuration.settings import resolve
from luciola.workflow.planning import make_plan
from luciola.workflow.platforms import LIBRARIES, this_platform
from luciola.workflow.recorded_runs import Record, library_methods
from luciola.workflow.runs import store_set


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs a method on 30 splits of iris and of wine."""
    folder = tmp_path_factory.mktemp("sets")
    plan = make_plan(resolve({"datasets": ["iris", "wine"]}), folder, folder, studies=[])
    for name in plan.sets:
        store_set(plan, name)
    sets = [planned.dataset for planned in plan.sets.values()]

    def run(method, seed=2011, **settings):
        job = Job(MAIN, [replace(METHODS[method], settings=settings)], sets, seed, end_split=30)
        return pd.DataFrame(rows_of(job, folder))

    return run


@pytest.fixture(scope="module")
def svc(run):
    return run("svc")


def with_more_errors(runs, rows, in_runs=1):
    """Give so many more test rows a wrong class, in each of the first runs."""
    runs = runs.copy()
    for index in range(in_runs):
        answers = Predictions.unpack(runs.at[index, "predictions"])
        right = np.flatnonzero(answers.tested & (answers.predicted == answers.truth))[:rows]
        answers.predicted[right] = (answers.truth[right] + 1) % 3
        runs.at[index, "predictions"] = answers.pack()
    return runs


def elsewhere(runs, recorded):
    return rounding.compare(runs, Record.of(recorded, "another"), exactly=False)


def test_one_row_is_rounding_elsewhere_and_a_change_on_the_recording_platform(svc):
    runs = with_more_errors(svc, 1)
    line = "svc in main differs in 1 of 60 runs: iris split 0 (1 test row)"
    assert elsewhere(runs, svc) == rounding.Comparison(rounded=[line])
    record = Record.of(svc, "this")
    assert rounding.compare(runs, record, exactly=True).changed == [f"changed: {line}"]
    assert rounding.compare(svc, record, exactly=True) == rounding.Comparison()


def test_the_allowance_ends_at_its_rows_and_at_its_runs(svc):
    runs = rounding.RUNS + int(rounding.SHARE_OF_RUNS * len(svc))
    assert not elsewhere(with_more_errors(svc, rounding.ROWS, runs), svc).changed
    assert "too much" in elsewhere(with_more_errors(svc, rounding.ROWS + 1), svc).changed[0]
    assert "rounding explains" in elsewhere(with_more_errors(svc, 1, runs + 1), svc).changed[0]


def test_a_change_on_one_set_of_many_fails(svc):
    iris = svc[svc["dataset"] == "iris"]
    sets = pd.concat([iris.assign(dataset=f"set {n}") for n in range(13)], ignore_index=True)
    recorded = sets.assign(method="hybrid")
    assert not elsewhere(with_more_errors(recorded, 1, 9), recorded).changed
    (line,) = elsewhere(with_more_errors(recorded, 1, 10), recorded).changed
    assert "10 of 30 runs on set 0" in line


@pytest.mark.parametrize(
    ("change", "message"), [({"C": 1.5}, "rounding explains"), ({"seed": 2012}, "other seeds")]
)
def test_a_small_change_fails_on_another_platform(change, message, run, svc):
    assert message in " ".join(elsewhere(run("svc", **change), svc).changed)


def test_a_methods_own_seed_is_exact_even_if_no_answer_moves(svc):
    assert "other seeds" in elsewhere(svc.assign(seed=svc["seed"] + 1), svc).changed[0]


@pytest.mark.parametrize(("rows", "passes"), [(1e-4, True), (0.05, False)])
def test_every_loss_may_move_by_rounding_but_not_by_more(rows, passes, svc):
    votes = svc.assign(objective=0.1)
    moved = votes.assign(objective=0.1 + rows / votes["train_rows"])
    assert (not elsewhere(moved, votes).changed) == passes


@pytest.mark.parametrize(("factor", "passes"), [(5, True), (2 * rounding.GAP_FACTOR, False)])
def test_an_optimizer_that_draws_other_numbers_is_held_to_its_gap(factor, passes, svc):
    recorded = svc.assign(gap=1e-4)
    redrawn = with_more_errors(svc, 9, len(svc)).assign(gap=1e-4 * factor)
    assert (not elsewhere(redrawn, recorded).changed) == passes
    assert rounding.compare(redrawn, Record.of(recorded, "this"), exactly=True).changed


def test_the_strong_hybrid_may_be_redrawn_by_another_scikit_learn_alone(svc):
    recorded = svc.assign(method="hybrid-strong")
    runs = with_more_errors(recorded, 1, len(svc))
    assert not elsewhere(runs, recorded).changed
    assert "on the recording platform alone" in elsewhere(runs, recorded).rounded[0]
    assert elsewhere(with_more_errors(recorded, rounding.ROWS + 1), recorded).changed
    same_version = Record.of(recorded, f"Another {this_platform()}")
    assert rounding.compare(runs, same_version, exactly=False).changed


def test_a_record_that_lacks_a_run_fails(svc):
    record = Record.of(svc, "another")
    next(iter(record.series.values())).outcomes.popitem()
    assert rounding.compare(svc, record, exactly=False).changed


def test_the_stored_record_restores_every_measure(run, svc, tmp_path):
    (file := tmp_path / "record.json").write_text(Record.of(svc, "this").to_json())
    measures = [CEP, BALANCED_ACCURACY, MACRO_F1, AVERAGE, OVERALL]
    other = run("svc", C=0.1)
    before, after, recorded = (
        with_measures(runs, measures)[[measure.name for measure in measures]]
        for runs in (other, Record.read(file).restore(other), svc)
    )
    assert after.equals(recorded)
    assert not before.equals(recorded)

    file.write_text(file.read_text()[:-9])
    with pytest.raises(LuciolaError, match="damaged"):
        Record.read(file)


@pytest.mark.parametrize(
    ("one", "other", "rows"),
    [({(0, 1): 2}, {(0, 2): 2}, 2), ({(0, 1): 1}, {(1, 0): 1}, 2), ({(0, 1): 5}, {(0, 1): 4}, 1)],
)
def test_rows_are_counted_once_each(one, other, rows):
    assert rounding.rows_apart(Counter(one), Counter(other)) == rows


def test_our_own_methods_get_no_allowance(tmp_path):
    plan = make_plan(resolve({}), tmp_path, tmp_path)
    allowed = {(job.task.name, name) for job in plan.jobs.values() for name in library_methods(job)}
    assert {task for task, _ in allowed} == {"main", "ablation", "weights"}
    in_main = {name for task, name in allowed if task == "main"}
    assert in_main == {"hybrid", "random-forest", "svc", "logistic-regression"}


@pytest.mark.parametrize("name", ["main", "sample"])
def test_the_numbers_were_recorded_with_the_pins(name):
    """Else a new pin would make CI another platform, and its check no longer exact."""
    platform = Record.read(ROOT / f"data/recorded/{name}.json").platform
    pins = (ROOT / "requirements.txt").read_text()
    assert platform.startswith("Linux x86_64, ")
    for library in LIBRARIES:  # the first pin is that for the oldest Python, which CI checks on
        pin = re.search(rf"^{library}==(\S+)", pins, re.MULTILINE)[1]
        assert f"{library} {pin}" in platform.split(", ")
