"""The real workflow, end to end, on a tiny configuration."""

import os
import shutil
import signal
import time

import pandas as pd
import pytest


def test_a_second_run_does_nothing_and_a_deleted_table_comes_back(project):
    before, jobs = project.committed(), project.jobs()
    assert "Nothing to be done" in project.run()
    (project.root / "tables/cep.tex").unlink()
    project.run()
    assert (project.committed(), project.jobs()) == (before, jobs)


def test_each_run_is_a_row_with_its_provenance(project):
    runs = pd.read_csv(project.root / "results/main/runs.csv")
    assert len(runs) == runs["seed"].nunique() == 2 * 3 * 2
    assert runs[["data_hash", "numba_version", "scikit-learn_version", "cep"]].notna().all().all()


def test_a_fresh_clone_on_one_core_gives_the_same_numbers_and_files(project):
    before = project.committed()
    for folder in ("results", ".snakemake"):
        shutil.rmtree(project.root / folder)
    assert "numbers agree" in project.run("all", "check", cores=1)
    assert project.committed() == before


def test_a_new_budget_reruns_the_optimizers_and_fails_the_check(project):
    jobs, before = project.jobs(), project.committed()
    project.configure(budget=300)
    assert "changed: gap,iris,fa,median" in project.run("check", fails=True)
    assert project.methods_run_since(jobs) == {"fa", "pso"}
    assert project.committed() == before


def test_an_edited_optimizer_alone_is_rerun(project):
    jobs = project.jobs()
    with (project.root / "src/luciola/optimizers/pso.py").open("a") as source:
        source.write("# edited\n")
    project.run()
    assert project.methods_run_since(jobs) == {"pso"}


def test_more_splits_keep_the_work_done_and_the_committed_tables(project):
    jobs, before = project.jobs(), project.committed()
    project.run("--config", "splits=20")
    new = {path.name.partition("-")[2] for path in project.jobs().keys() - jobs.keys()}
    assert new == {"2-20.jsonl"}
    assert jobs.items() <= project.jobs().items()
    assert len(pd.read_csv(project.root / "results/custom/runs.csv")) == 2 * 3 * 20
    assert project.committed() == before


def test_a_missing_set(project, shared):
    before = project.committed()
    project.configure(datasets=["iris", "wine", "thyroid"])
    output = project.run()
    assert "thyroid is missing" in output
    assert "new-thyroid.data in a folder" in output
    assert "thyroid is missing" in (project.root / "results/main/report.html").read_text()
    for target in ("check", "accept"):
        assert "need every data set" in project.run(target, fails=True)
    assert project.committed() == before

    project.environment["LUCIOLA_DATA"] = str(shared / "datasets/uci")
    project.run()
    assert "thyroid" in (project.root / "tables/cep.tex").read_text()
    assert "Nothing to be done" in project.run()


def test_a_killed_run_goes_on_after_one_unlock(project):
    before = project.committed()
    shutil.rmtree(project.root / "results")
    process = project.start(cores=1)
    while not project.jobs() and process.poll() is None:
        time.sleep(0.05)
    time.sleep(0.5)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    project.run("--unlock")
    assert "numbers agree" in project.run("all", "check")
    assert project.committed() == before


def test_a_users_method_runs_alone_and_its_failure_costs_no_other_result(project):
    jobs, before = project.jobs(), project.committed()
    (project.root / "helper.py").write_text("STEP = 7.0\n")
    (project.root / "mine.py").write_text(
        "class Mine:\n"
        "    def search(self, problem, rng):\n"
        "        import helper\n"
        "        while True:\n"
        "            problem(helper.STEP * rng.random(problem.dimension))\n"
    )
    study = (
        "--config",
        "study=trial",
        "extra_methods=mine:Mine,hill=examples.hill_climber:HillClimber(step=0.2)",
    )
    assert "Mine failed and is left out: Mine left the box" in project.run(*study, fails=True)
    table = project.root / "results/trial/tables/cep.csv"
    assert [name for name in pd.read_csv(table) if "mean" in name] == [
        f"{m} mean" for m in ("fa", "pso", "exact", "hill")
    ]
    assert project.methods_run_since(jobs) == {"Mine", "hill"}

    jobs = project.jobs()
    (project.root / "helper.py").write_text("STEP = 1\n")
    project.run(*study)
    assert "Mine mean" in table.read_text()
    assert project.methods_run_since(jobs) == {"Mine"}
    assert project.committed() == before


@pytest.mark.parametrize(("setting", "hint"), [("budgett=5", "budget"), ("methods=faa", "fa")])
def test_a_bad_key_or_value_is_one_line(setting, hint, project):
    output = project.run("--config", setting, fails=True)
    (line,) = [line for line in output.splitlines() if "profile" not in line]
    assert f"Did you mean {hint!r}?" in line


def test_the_users_file_among_the_tables_is_kept(project):
    (mine := project.root / "results/main/tables/mine.tex").write_text("mine")
    project.configure(budget=300)
    project.run()
    assert mine.read_text() == "mine"
    assert not (project.root / "tables/mine.tex").exists()
