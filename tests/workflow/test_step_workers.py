import pickle
import subprocess

import pytest
from snakemake.exceptions import WorkflowError

from luciola.workflow.configuration.settings import resolve
from luciola.workflow.snakemake.launch import plan_for
from luciola.workflow.snakemake.step_workers import StepWorkers

pytestmark = pytest.mark.slow


@pytest.fixture
def started(monkeypatch):
    """Every process that is started."""
    processes, start = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda *a, **k: processes.append(start(*a, **k)) or processes[-1]
    )
    return processes


@pytest.fixture
def plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return plan_for(resolve({"datasets": ["iris"], "methods": ["exact"], "side_studies": []}), [])


def test_one_worker_does_many_steps_and_a_failed_or_killed_one_is_replaced(plan, started, tmp_path):
    (tmp_path / "plan").write_bytes(pickle.dumps(plan))
    workers = StepWorkers()
    (iris,) = plan.sets
    workers.do("plan", "first.log", "get-set", iris, "notes")
    workers.do("plan", "second.log", "describe-plan")
    assert plan.stages["plan"].is_done()
    assert len(started) == 1

    with pytest.raises(WorkflowError, match="require-main-job failed"):
        workers.do("plan", "third.log", "require-main-job")
    assert (tmp_path / "third.log").read_text().startswith("error: The reported numbers,")
    assert not (tmp_path / "second.log").read_text()

    workers.do("plan", "fourth.log", "describe-plan")
    started[-1].kill()
    started[-1].wait()
    workers.do("plan", "fifth.log", "describe-plan")
    assert [worker.poll() is None for worker in started] == [False, False, True]


def test_a_worker_that_may_hold_edited_code_does_no_more_steps(plan, started, tmp_path):
    plan.package_hash = "as it was before an edit"
    (tmp_path / "plan").write_bytes(pickle.dumps(plan))
    StepWorkers().do("plan", "log", "get-set", *plan.sets, "notes")
    assert [worker.poll() for worker in started] == [0]
