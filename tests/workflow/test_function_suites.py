"""Choosing a suite of test functions, its competition's rules, and the jobs that they make."""

import sys
from collections import Counter
from pathlib import Path

import pytest

from luciola import LuciolaError, load_runs
from luciola.analysis.criteria import ON_FUNCTIONS
from luciola.analysis.design import Design
from luciola.cli import main
from luciola.experiments.job import EVALUATIONS_PER_JOB
from luciola.experiments.runner import rows_of
from luciola.experiments.tasks import minimize
from luciola.report import function_suites
from luciola.workflow.code_hash import SourceCode
from luciola.workflow.configuration.settings import resolve
from luciola.workflow.planning import make_plan

ALONE = {"datasets": [], "side_studies": ["functions"], "methods": ["pso"]}
FULL_2022 = {"functions": "cec2022", "dimensions": [10, 20], "competition": True}
FULL_2017 = {"functions": "cec2017", "dimensions": [10, 30, 50, 100], "competition": True}


@pytest.fixture
def minionpy():
    pytest.importorskip("minionpy")


def plan_for(changes):
    return make_plan(resolve(ALONE | changes), Path("nowhere/results"), Path("nowhere"))


def design_for(changes):
    return Design(resolve(changes), [])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"functions": "cec2017", "dimensions": 20}, "not defined in 20 .* 10, 30, 50 and 100"),
        ({"functions": "cec2022", "dimensions": "10,2"}, "not defined in 2 .* 10 and 20"),
        ({"competition": True}, "set 'functions' to cec2017 or cec2022"),
        (FULL_2017 | {"function_runs": 30}, "means 51 runs"),
        (FULL_2022 | {"budget": 500}, "'budget' would change nothing"),
        (FULL_2022 | {"splits": 5}, "'splits' would change nothing"),
        (FULL_2022 | {"side_studies": ["mixed"]}, "add 'functions' to 'side_studies'"),
        ({"functions": "classic", "methods": ["svc"]}, "add an optimizer"),
        ({"functions": "classic", "proposed": "svc"}, "svc is a classifier"),
        ({}, "name their suite with --functions"),
    ],
)
def test_what_cannot_be_run_is_refused(changes, message):
    with pytest.raises(LuciolaError, match=message):
        plan_for(changes)


def test_without_the_library_only_the_cec_suites_are_refused(monkeypatch):
    monkeypatch.setitem(sys.modules, "minionpy", None)
    assert plan_for({"functions": "classic"}).jobs
    with pytest.raises(LuciolaError, match=r"CEC 2022 needs .*pip install minionpy.*ARM Linux"):
        plan_for(FULL_2022)


@pytest.mark.parametrize(("suite", "depends"), [("classic", False), ("cec2022", True)])
def test_a_job_depends_on_the_library_only_if_it_uses_it(suite, depends, minionpy):
    (job,) = plan_for({"functions": suite}).jobs.values()
    code = SourceCode()
    assert ("minionpy" in code.versions(code.files_of_job(job))) == depends


@pytest.mark.parametrize(
    ("changes", "functions", "runs", "budgets"),
    [
        (FULL_2022, 12, 30, {10: 200_000, 20: 1_000_000}),
        (FULL_2017, 29, 51, {10: 100_000, 30: 300_000, 50: 500_000, 100: 1_000_000}),
    ],
)
def test_a_competition_is_cut_into_jobs_that_hold_each_run_once(
    changes, functions, runs, budgets, minionpy
):
    done = Counter()
    for job in plan_for(changes).jobs.values():
        (dimension,) = job.task.dimensions
        numbers = range(job.first_split, job.end_split)
        in_job = [(dimension, f.name, number) for f in job.task.functions for number in numbers]
        assert job.budget == budgets[dimension]
        assert EVALUATIONS_PER_JOB / 5 < len(in_job) * job.budget <= EVALUATIONS_PER_JOB
        done.update(in_job)
    assert len(done) == done.total() == functions * runs * len(budgets)
    assert ON_FUNCTIONS.runs_per_problem(design_for(changes)) == (runs, "run")


def test_a_competition_leaves_the_centroids_their_budget_and_splits(minionpy):
    jobs = plan_for(FULL_2022 | {"datasets": ["iris"], "budget": 77, "splits": 4}).jobs.values()
    assert {(job.budget, job.end_split) for job in jobs if job.datasets} == {(77, 4)}
    assert {job.budget for job in jobs if not job.datasets} == {200_000, 1_000_000}


def test_the_cut_into_jobs_changes_no_run(monkeypatch):
    def rows():
        changes = {"dimensions": [2, 10], "methods": ["de"], "budget": 30, "function_runs": 2}
        jobs = plan_for(changes).jobs.values()
        return len(jobs), [r | {"fit_seconds": 0} for job in jobs for r in rows_of(job, Path())]

    few_jobs, whole = rows()
    monkeypatch.setattr(minimize, "EVALUATIONS_PER_JOB", 90)
    many_jobs, cut = rows()
    assert (few_jobs, many_jobs) == (2, 6)
    assert cut == whole


def test_each_problem_has_the_budget_of_its_dimension():
    def budget(changes, problem):
        return function_suites.evaluations(design_for(changes), problem)

    assert budget(FULL_2017, "F9 Levy (10D)") == 100_000
    assert budget(FULL_2017, "F9 Levy (100D)") == 1_000_000
    assert budget(FULL_2017 | {"dimensions": [30]}, "F9 Levy") == 300_000
    assert budget(FULL_2017 | {"competition": False}, "F9 Levy (100D)") == 20_000


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (FULL_2022, "after 200,000 and 1,000,000 evaluations in 10 and 20 dimensions"),
        (FULL_2022, "The budget and the number of runs are the competition's."),
        ({"functions": "cec2022"}, "is not the competition's (200,000 in 10 dimensions)"),
        ({"functions": "cec2017", "budget": 100_000}, "but the competition has 51 runs"),
    ],
)
def test_the_note_says_whether_the_competitions_rules_were_kept(changes, words):
    assert words in function_suites.description(design_for(changes))


@pytest.mark.slow
def test_compare_needs_no_data_set_for_the_test_functions(tmp_path, minionpy, capsys):
    command = ["compare", "--functions", "cec2022", "--dimensions", "10,20", "--methods", "de,svc"]
    main([*command, "--splits", "2", "--budget", "50", "--cores", "1", "--out", str(tmp_path)])
    runs = load_runs(tmp_path)
    assert runs.groupby(["experiment", "method"]).size().to_dict() == {("functions", "de"): 48}
    assert "F12 composition (20D)" in capsys.readouterr().out
    assert "SVC" not in (tmp_path / "report.html").read_text()
