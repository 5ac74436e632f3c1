"""What a job asks a cluster for, and how `luciola reproduce` starts Snakemake for one."""

import sys
from dataclasses import replace
from pathlib import Path

import pytest

from luciola import LuciolaError
from luciola._util.paths import ROOT
from luciola._util.yaml_files import read_yaml
from luciola.experiments.job import Job
from luciola.experiments.tasks.classify import MAIN
from luciola.methods import METHODS
from luciola.workflow.configuration.settings import resolve
from luciola.workflow.planning import make_plan
from luciola.workflow.snakemake import job_resources, launch

SHIPPED = "workflow/profiles/slurm"


def test_the_examples_jobs_ask_for_time_by_their_evaluations(monkeypatch):
    pytest.importorskip("minionpy")
    monkeypatch.syspath_prepend(ROOT / "examples")
    settings = resolve(read_yaml(ROOT / "examples/cec2022.yaml"))
    plan = make_plan(settings, Path("nowhere/results"), Path("nowhere"))
    jobs = [job for name, job in plan.jobs.items() if name.startswith("functions/Kestrel/")]
    # 2 and 4 runs of 12 functions at 200,000 evaluations, and one of 6 at a million.
    assert {job_resources.minutes(job, 1) for job in jobs} == {40, 80, 50}
    assert job_resources.minutes(jobs[0], 2) == 320


def test_a_job_asks_for_more_memory_only_for_a_huge_budget_or_a_second_attempt():
    job = Job(MAIN, [METHODS["fa"]], [], 0, end_split=30, budget=1_000_000)
    assert (job_resources.minutes(job, 1), job_resources.megabytes(job, 1)) == (30, 1000)
    assert job_resources.megabytes(job, 2) == 4000
    assert job_resources.megabytes(replace(job, budget=50_000_000), 1) == 10_000


def test_a_profile_is_found_though_snakemake_works_in_another_folder(tmp_path, monkeypatch):
    def passed_on(profile):
        monkeypatch.setenv("SNAKEMAKE_PROFILE", profile)
        return launch._environment_with_full_paths()["SNAKEMAKE_PROFILE"]

    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()
    assert passed_on("mine") == str(tmp_path.resolve() / "mine")
    assert passed_on("of-the-site") == "of-the-site"
    monkeypatch.setattr(launch, "find_spec", lambda name: True)
    assert passed_on(SHIPPED) == str(ROOT / SHIPPED)
    monkeypatch.setattr(launch, "find_spec", lambda name: None)
    with pytest.raises(LuciolaError, match="pip install snakemake-executor-plugin-slurm"):
        passed_on(SHIPPED)


@pytest.mark.slow
def test_ctrl_c_leaves_snakemake_the_time_to_cancel_its_jobs(tmp_path, monkeypatch):
    class Interrupted(launch.subprocess.Popen):
        def wait(self, timeout=None):
            monkeypatch.delattr(Interrupted, "wait")
            raise KeyboardInterrupt

    monkeypatch.setattr(launch.subprocess, "Popen", Interrupted)
    slow_to_end = "import time; time.sleep(0.5); open('cancelled', 'w').close()"
    with pytest.raises(KeyboardInterrupt):
        launch._call([sys.executable, "-c", slow_to_end], tmp_path, {})
    assert (tmp_path / "cancelled").exists()
