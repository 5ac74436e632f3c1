"""`check` and `accept`, and what a change of the configuration does to a finished main job."""

import re
from pathlib import Path

import pandas as pd
import pytest
from one_process import carried_out

from luciola import LuciolaError
from luciola._util.paths import ROOT
from luciola.analysis.design import Design
from luciola.analysis.numbers import Numbers
from luciola.experiments.predictions import Predictions
from luciola.studies import all_studies
from luciola.workflow import regression, runs
from luciola.workflow.configuration.settings import resolve
from luciola.workflow.planning import make_plan
from luciola.workflow.snakemake.steps import STEPS


@pytest.mark.parametrize(
    ("file", "pattern", "replacement", "message"),
    [
        (
            "data/reported.csv",
            r"(cep,iris,fa,mean,).*",
            r"\g<1>99",
            "changed: cep,iris,fa,mean was 99",
        ),
        ("data/reported.csv", r"cep,iris,fa,mean,.*\n", "", "new: cep,iris,fa,mean"),
        ("data/reported.csv", r"\Z", "cep,iris,ga,mean,1\n", "missing: cep,iris,ga,mean"),
        ("data/reported.csv", r"\Z", "cep,iris,fa,mean,1\n", "no other line has"),
        ("data/reported.csv", r"(cep,iris,fa,mean,).*", r"\1nan", "changed: cep,iris,fa,mean"),
        ("tables/cep.tex", r"\d\.\d\d", "0.01", "stale: tables/cep.tex"),
        ("tables/gap.csv", r"iris,", "iris,1", "stale: tables/gap.csv"),
        ("README.md", r"(\| Exact \| \**)", r"\g<1>1", "stale: README.md"),
    ],
)
@pytest.mark.slow
def test_each_kind_of_drift_fails_and_accept_mends_it(file, pattern, replacement, message, project):
    plan = project.plan()
    Path(file).write_text(re.sub(pattern, replacement, Path(file).read_text(), count=1))
    with pytest.raises(LuciolaError, match=message):
        regression.check(plan)
    regression.accept(plan)
    assert "agree" in regression.check(plan)


@pytest.mark.slow
def test_a_missing_table_fails(project):
    plan = project.plan()
    Path("tables/cep.tex").unlink()
    with pytest.raises(LuciolaError, match=r"stale: tables/cep\.tex"):
        regression.check(plan)


@pytest.mark.parametrize(
    ("table", "value", "differs"),
    [("cep", 10.00001, True), ("weights_loss", 10.00005, False), ("weights_loss", 10.001, True)],
)
def test_only_the_votes_loss_has_a_tolerance(table, value, differs):
    key = (table, "iris", "fa", "mean")
    numbers = Numbers({key: value}), Numbers({key: 10.0})
    assert bool(regression.differences(*numbers, all_studies().values())) == differs


@pytest.mark.slow
def test_results_that_are_behind_their_runs_do_not_pass(project):
    plan = project.plan()
    plan.job_file(next(iter(plan.jobs))).write_text(
        plan.job_file(next(iter(plan.jobs))).read_text() + "\n"
    )
    with pytest.raises(LuciolaError, match="out of date"):
        regression.check(plan)


@pytest.mark.slow
def test_each_run_is_a_row_with_its_provenance(finished):
    rows = pd.read_csv(finished / "results/main/runs.csv")
    assert len(rows) == rows["seed"].nunique() == 2 * 3 * 2
    assert rows[["data_hash", "numba_version", "scikit-learn_version", "cep"]].notna().all().all()


@pytest.mark.slow
def test_a_new_budget_reruns_the_optimizers_fails_the_check_and_keeps_the_users_file(project):
    jobs, before = project.jobs(), project.committed()
    (mine := project.root / "results/main/tables/mine.tex").write_text("mine")
    project.configure(budget=300)
    plan = carried_out()
    with pytest.raises(LuciolaError, match="changed: gap,iris,fa,median"):
        regression.check(plan)
    assert project.methods_run_since(jobs) == {"fa", "pso"}
    assert project.committed() == before
    STEPS["publish"](plan)
    assert project.committed() != before
    assert mine.read_text() == "mine"
    assert not (project.root / "tables/mine.tex").exists()


@pytest.mark.slow
def test_more_splits_keep_the_work_done_and_the_committed_tables(project):
    jobs, before = project.jobs(), project.committed()
    STEPS["publish"](carried_out(splits=20))
    new = {path.name.partition("-")[2] for path in project.jobs().keys() - jobs.keys()}
    assert new == {"2-20.jsonl"}
    assert jobs.items() <= project.jobs().items()
    assert len(pd.read_csv(project.root / "results/custom/runs.csv")) == 2 * 3 * 20
    assert project.committed() == before


@pytest.mark.slow
def test_another_platforms_rounding_passes_and_is_explained(project, monkeypatch):
    project.configure(methods=["fa", "pso", "exact", "svc"])
    plan = carried_out()
    regression.accept(plan)
    assert "on the platform that recorded them" in regression.check(plan)

    # One test row of one run gets another class.
    job = next(name for name in plan.jobs if "/svc/" in name)
    rows = runs.stored_rows(plan, job)
    answers = Predictions.unpack(rows[0]["predictions"])
    row = (answers.tested & (answers.predicted == answers.truth)).argmax()
    answers.predicted[row] = (answers.truth[row] + 1) % 3
    rows[0]["predictions"] = answers.pack()
    with monkeypatch.context() as patch:
        patch.setattr(runs, "rows_of", lambda *_: rows)
        runs.store_job(plan, job)
    plan = carried_out()
    with pytest.raises(LuciolaError, match="changed: cep,iris,svc,mean"):
        regression.check(plan)

    monkeypatch.setattr("platform.machine", lambda: "another")
    assert "svc in main differs in 1 of 4 runs: iris split 0 (1 test row)" in regression.check(plan)
    assert "That is this platform's rounding" in STEPS["publish"](plan)
    assert "agree" in regression.check(plan)

    assert "no rounding" in regression.why_rewritten(plan, {"tables/cep.csv": b"another layout"})
    Path("tables/cep.csv").unlink()
    assert "nothing to commit" in STEPS["write-exhibit"](plan, "tables/cep.csv")

    # What follows from the runs, and our own methods' numbers, are still exact.
    reported = Path("data/reported.csv").read_text()
    for key in ("cep,iris,svc,mean", "cep,iris,exact,mean"):
        value = float(re.search(f"\n{key},(.*)", reported)[1])
        edited = re.sub(f"\n{key},.*", f"\n{key},{value + 1e-4}", reported)
        Path("data/reported.csv").write_text(edited)
        with pytest.raises(LuciolaError, match=f"changed: {key}"):
            regression.check(plan)
        assert "does not explain" in regression.why_rewritten(plan, {"tables/cep.csv": b""})


def test_a_verdict_that_rounding_would_turn_fails(tmp_path):
    plan = make_plan(resolve({}), tmp_path, tmp_path)
    arguments = [plan.study("ablation")], Design(plan.settings, plan.methods)
    reported = Numbers.read(ROOT / "data/reported.csv")
    assert not regression.changed_verdicts(reported, reported, *arguments)
    turned = {
        key: {"p": 1.0, "high": 9.0}.get(key[3], value) if key[0].startswith("claim:") else value
        for key, value in reported.items()
    }
    lines = regression.changed_verdicts(Numbers(turned), reported, *arguments)
    assert lines
    assert all(line.endswith("is undecided") for line in lines)


def test_the_sample_goes_without_minionpy_and_the_extended_job_does_not(tmp_path, monkeypatch):
    monkeypatch.setattr("luciola.methods.find_spec", lambda name: None)
    studies = [all_studies()["baselines"]]
    plan = make_plan(resolve({}), tmp_path, tmp_path, studies=studies, sample=True)
    methods = {job.split("/")[1] for job in plan.sample_jobs["baselines"]}
    assert not plan.prevented
    assert {"de", "cma-es", "l-shade"} & methods == {"de", "cma-es"}
    plan = make_plan(resolve({}), tmp_path, tmp_path, studies=studies, extended=True)
    assert "pip install minionpy" in plan.prevented["baselines"]
