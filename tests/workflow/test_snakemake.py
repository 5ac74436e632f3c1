"""What Snakemake itself decides and does, on a tiny configuration."""

import os
import re
import shutil
import signal
import time
import zipfile

import pandas as pd
import pytest

from luciola import LuciolaError
from luciola._util.files import write
from luciola._util.folder_lock import lock_folder
from luciola._util.paths import ROOT
from luciola.cli import main
from luciola.datasets.catalogue import CATALOGUE
from luciola.datasets.sources.installed import INSTALLED
from luciola.workflow import regression, runs
from luciola.workflow.snakemake.steps import STEPS

pytestmark = pytest.mark.slow


def job_counts(dry_run):
    return {rule: int(count) for rule, count in re.findall(r"^(\S+) +(\d+)$", dry_run, re.M)}


def test_a_second_run_does_nothing_and_a_lost_or_edited_table_comes_back(project):
    committed, jobs = project.committed(), project.jobs()
    assert "Nothing to be done" in project.snakemake()
    project.edit("tables/cep.tex", "iris", "irises")
    before = project.state()
    assert "Updating tables/" in project.snakemake("-n")
    assert project.state() == before
    (project.root / "tables/gap.tex").unlink()
    project.snakemake()
    assert (project.committed(), project.jobs()) == (committed, jobs)
    assert not list(project.root.glob(".snakemake/luciola/*"))


def test_an_edited_output_outlives_forcing_and_deleting(project):
    folder = project.root / "results/main"
    edited = [folder / name for name in ("report.html", "plan.json", "tables/cep.tex")]
    for file in edited:
        file.write_text("edited")
    assert "would replace results/main/report.html" in project.snakemake("--forceall", fails=True)
    project.snakemake("--delete-all-output", "results/main/tables/cep.tex", fails=True)
    project.snakemake("--delete-all-output")
    assert [file.read_text() for file in edited] == ["edited"] * 3
    assert not [*folder.glob("*.csv"), *project.jobs()]


def test_snakemake_is_refused_in_a_folder_that_another_command_holds(project):
    before = project.jobs()
    with lock_folder(project.root / "results/main"):
        assert "Another command is writing" in project.snakemake("--forceall", fails=True)
    assert project.jobs() == before


def test_a_dry_run_in_a_fresh_clone_shows_every_job_and_changes_nothing(project):
    project.forget_results()
    before = project.state()
    expected = {"data": 2, "run_fa": 1, "run_exact": 1, "exhibits_comparison": 1}
    assert expected.items() <= job_counts(project.snakemake("-n")).items()
    graph = project.snakemake("--dag")
    assert all(f'"{rule}' in graph for rule in expected)
    assert project.state() == before


def test_every_documented_target_is_known_and_needs_no_shell(project):
    project.forget_results()
    targets = ["all", "report", "publish", "paper", "check", "accept", "tables/cep.tex"]
    targets += [f"results/main/{file}" for file in ("runs.csv", "report.html", "paper.pdf")]
    listed = project.snakemake("-n", "--printshellcmds", *targets)
    assert {"compile_paper", "check", "accept", "exhibit"} <= job_counts(listed).keys()
    assert not re.findall(r"^Shell command: (?!None)", listed, re.M)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_a_results_section_is_compiled_with_no_target_named(project):
    assert "compile_paper" in job_counts(project.snakemake("-n", "--config", "proposed=pso"))
    assert "compile_paper" not in job_counts(project.snakemake("-n", "--config", "splits=3"))


def test_one_table_runs_only_what_it_needs(project):
    project.configure(side_studies=["scaling", "mixed"])
    project.forget_results()
    write(table := project.root / "tables/scaling.tex", "as another commit had it")
    before = project.committed()
    project.snakemake("tables/scaling.tex")
    assert {job.parent.name for job in project.jobs()} == {"exact"}
    assert "Unscaled" in table.read_text()
    assert project.committed() == before | {table: table.read_bytes()}
    assert "Nothing to be done" in project.snakemake("tables/scaling.tex")


def test_every_table_and_figure_can_be_asked_for(project):
    before = project.committed()
    files = [file for file in before if file.parent.name in ("tables", "figures")]
    for file in files:
        file.unlink()
    names = [file.relative_to(project.root).as_posix() for file in files]
    listed = project.snakemake("-n", *names, *(f"results/main/{name}" for name in names))
    assert all(f"Writing {name}" in listed for name in names)
    project.snakemake("tables/verdicts.csv", "figures/convergence.pdf")
    assert len(project.committed().items() & before.items()) == len(before) - len(files) + 2


def test_another_configuration_gives_its_own_table_and_not_the_committed_one(project):
    before, other = project.committed(), ("--config", "splits=1")
    assert "writes to results/custom" in project.snakemake("tables/cep.tex", *other, fails=True)
    project.snakemake("results/custom/tables/cep.tex", *other)
    assert "over 1 split." in (project.root / "results/custom/tables/cep.tex").read_text()
    assert project.committed() == before


def test_snakemakes_report_and_lint(project):
    project.snakemake("--report", "workflow.zip")
    names = zipfile.ZipFile(project.root / "workflow.zip").namelist()
    assert {"cep.tex", "convergence.png"} <= {name.rpartition("/")[2] for name in names}
    assert "good condition" in project.snakemake("--lint")


def test_a_new_study_is_one_file(project):
    (toy,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/development.md").read_text(), re.S)
    (project.root / "src/luciola/studies/halves.py").write_text(toy)
    project.configure(side_studies=["halves"])
    assert "exhibits_halves" in job_counts(project.snakemake("-n", "tables/halves.tex"))
    jobs = project.jobs()

    assert "new: halves,iris,fa,mean" in project.in_one_process("check", fails=True)
    assert {job.parts[-3] for job in project.jobs().keys() - jobs.keys()} == {"halves"}
    page = (project.root / "results/main/report.html").read_text()
    assert all(text in page for text in ('id="table-halves"', "50/50 split", "with half the rows"))
    assert "points of worst_class" in page
    rows = pd.read_csv(project.root / "results/main/runs.csv").query("dataset == 'iris'")
    assert set(rows.loc[rows["experiment"] == "halves", "train_rows"]) == {75}
    assert rows["worst_class"].notna().all()  # the older runs too, with no refit
    project.python("-m", "luciola", "compare", "iris", "--methods", "exact", "--out", "trial")
    assert (project.root / "trial/tables/halves.tex").exists()


def test_an_edit_reaches_snakemake_and_the_check(project):
    project.edit("src/luciola/optimizers/pso.py", "reach: int = 2", "reach: int = 3")
    project.edit("src/luciola/optimizers/fa.py", "\n\n\n", "\n\n\n# A remark.\n")
    assert [rule for rule in job_counts(project.snakemake("-n")) if "run_" in rule] == ["run_pso"]
    loading = "src/luciola/experiments/method_loading.py"
    project.edit(loading, "objective, budget)", "objective, budget // 2)")
    assert "changed: gap,iris,fa,median" in project.in_one_process("check", fails=True)


def test_damaged_results_are_redone_with_no_help_from_snakemakes_records(project):
    before, jobs = project.committed(), project.jobs()
    fa, pso = (next(job for job in jobs if job.parent.name == name) for name in ("fa", "pso"))
    fa.write_bytes(b"")
    pso.write_bytes(jobs[pso].splitlines(keepends=True)[0])
    next(project.root.glob("results/data/iris*.npz")).write_bytes(b"PK")
    next(project.root.glob("results/data/wine*.json")).unlink()
    shutil.rmtree(project.root / ".snakemake")
    assert "numbers agree" in project.snakemake("all", "check")
    assert (project.methods_run_since(jobs), project.committed()) == ({"fa", "pso"}, before)
    assert "Nothing to be done" in project.snakemake()
    fa.write_bytes(b"")  # and with those records, which say that all is well
    assert [rule for rule in job_counts(project.snakemake("-n")) if "run_" in rule] == ["run_fa"]


def test_a_run_on_one_core_that_is_killed_leaves_no_lock_and_goes_on(project):
    before = project.committed()
    project.forget_results()
    process = project.start(cores=1)
    while not project.jobs() and process.poll() is None:
        time.sleep(0.05)
    time.sleep(0.5)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    assert "numbers agree" in project.snakemake("all", "check", cores=1)
    assert project.committed() == before


def test_forcerun_does_one_method_again_with_no_old_row_left(project):
    lacking = {"datasets": ["iris", "glass"]}
    for splits in (2, 3):
        plan = project.plan(**lacking, splits=splits)
        for name in plan.sets:
            runs.store_set(plan, name)
        for name in plan.pending_jobs():
            runs.store_job(plan, name)
    jobs = project.jobs()
    targets = [file for method in ("fa", "pso") for file in project.job_files(method, **lacking)]
    project.snakemake(*targets, "--forcerun", "run_pso", "--config", "datasets=iris,glass")
    assert project.methods_run_since(jobs) == {"pso"}
    (dropped,) = jobs.keys() - project.jobs().keys()
    assert dropped.match("pso/*-2-3.jsonl")


def test_forcing_a_rule_with_no_job_names_those_that_have_one(project):
    method = "extra_methods=de=examples.hill_climber:HillClimber"
    output = project.snakemake("--forcerun", "run_de", "--config", method, fails=True)
    assert "no job for run_de. Force one of: run_de_added_, run_exact" in output
    assert "Traceback" not in output


@pytest.mark.parametrize("flag", ["--forceall", "--force"])
def test_forcing_a_target_does_its_job_again_and_keeps_the_others(flag, project):
    jobs = project.jobs()
    project.snakemake(*project.job_files("exact"), flag)
    assert (project.methods_run_since(jobs), project.jobs().keys()) == ({"exact"}, jobs.keys())


def test_a_method_that_extends_the_path_and_keeps_a_log(project):
    write(project.root / "lib/hidden.py", "STEP = 1")
    write(project.root / "log.txt", "")
    (project.root / "logger.py").write_text(
        "import sys\n"
        "sys.path.insert(0, 'lib')\n"
        "import hidden\n"
        "class Mine:\n"
        "    def __init__(self, log):\n"
        "        print('made', file=open(log, 'a'))\n"
        "    def search(self, problem, rng):\n"
        "        problem(hidden.STEP * rng.random(problem.dimension))\n"
    )
    jobs = project.jobs()
    method = "extra_methods=logger:Mine(log='log.txt')"
    project.snakemake("--until", "run_Mine", "--config", method)
    (new,) = project.jobs().keys() - jobs.keys()
    assert len(new.read_text().splitlines()) == 2 * 2


@pytest.mark.parametrize("failures", [1, 9])
def test_a_job_that_runs_out_of_memory_is_retried_with_more(failures, project):
    (project.root / "hungry.py").write_text(
        "from pathlib import Path\n"
        "class Hungry:\n"
        "    def search(self, problem, rng):\n"
        "        tries = len(list(Path().glob('try-*')))\n"
        f"        if tries < {failures}:\n"
        "            Path(f'try-{tries}').touch()\n"
        "            raise MemoryError\n"
        "        problem(rng.random(problem.dimension))\n"
    )
    method = "extra_methods=hungry:Hungry"
    until = ["--until", "run_Hungry"] if failures == 1 else []
    output = project.snakemake(*until, "--retries", "1", "--config", method, fails=failures > 1)
    assert "ran out of memory" in output
    assert len(list(project.root.glob("try-*"))) == min(failures, 2)
    (rows,) = project.root.glob("results/runs/main/Hungry/*.jsonl")
    if failures == 1:
        assert len(rows.read_text().splitlines()) == 2 * 2
    else:  # the last try records the failure, so that the others get their report
        assert "Hungry failed and is left out: MemoryError" in output
        assert "fa mean" in (project.root / "results/custom/tables/cep.csv").read_text()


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
    methods = "extra_methods=mine:Mine,hill=examples.hill_climber:HillClimber(step=0.2)"
    study = "--config", "study=trial", methods
    assert "Mine failed and is left out: Mine left the box" in project.snakemake(*study, fails=True)
    table = project.root / "results/trial/tables/cep.csv"
    assert [name for name in pd.read_csv(table) if "mean" in name] == [
        f"{m} mean" for m in ("fa", "pso", "exact", "hill", "majority-class")
    ]
    assert project.methods_run_since(jobs) == {"Mine", "hill"}

    jobs = project.jobs()
    (project.root / "helper.py").write_text("STEP = 1\n")
    project.snakemake("results/trial/tables/cep.csv", *study)
    assert "Mine mean" in table.read_text()
    assert project.methods_run_since(jobs) == {"Mine"}
    assert project.committed() == before


def test_reproduce_among_the_users_files(project, capsys):
    command = ["-m", "luciola", "reproduce", "--out", "out", "--cores", "2"]
    write(mine := project.root / "out/tables/cep.tex", "mine")
    assert "would replace out/tables/cep.tex" in project.python(*command, fails=True)
    assert not [*project.root.glob("out/results/runs/main/fa")]
    mine.rename(mine := mine.with_name("mine.tex"))
    shutil.copytree(project.root / "results", project.root / "out/results", dirs_exist_ok=True)
    project.python(*command)
    assert {"cep.tex", "mine.tex"} <= {file.name for file in mine.parent.iterdir()}
    for other in ("compare iris", "cluster iris", "audit examples/claims.csv --measure distance"):
        for out in ("out", "out/results/main"):
            with pytest.raises(SystemExit, match="1"):
                main([*other.split(), "--out", out])
            assert "results of `luciola reproduce` on iris, wine" in capsys.readouterr().err


def test_a_missing_set_and_a_study_with_no_figure_to_draw(project, server):
    project.edit("src/luciola/datasets/sources/installed.py", '    "balance": _balance,\n', "")
    project.configure(datasets=["balance", "iris"], methods=["exact"])
    before = project.committed()
    output = project.snakemake()
    assert "balance is missing" in output
    assert "balance-scale.data in a folder" in output
    assert "balance is missing" in (project.root / "results/main/report.html").read_text()
    assert not (project.root / "results/main/figures/convergence.png").exists()

    jobs = project.jobs()
    assert "need every data set" in project.snakemake("check", fails=True)
    with pytest.raises(LuciolaError, match="need every data set"):
        regression.accept(project.plan())
    with pytest.raises(LuciolaError, match="need every data set"):
        STEPS["write-exhibit"](project.plan(), "tables/cep.tex")
    assert (project.committed(), project.jobs()) == (before, jobs)

    lines = (
        f"{label},{','.join(map(str, row))}\n"
        for row, label in zip(*INSTALLED["balance"](), strict=True)
    )
    server.offer_uci(CATALOGUE["balance"], {"balance-scale.data": "".join(lines).encode()})
    project.environment |= server.environment | {"no_proxy": "*"}
    project.snakemake()
    assert "balance" in (project.root / "tables/cep.tex").read_text()
    assert all(project.jobs()[job].endswith(kept) for job, kept in jobs.items())
    assert "Nothing to be done" in project.snakemake()


@pytest.mark.parametrize(("setting", "hint"), [("budgett=5", "budget"), ("methods=faa", "fa")])
def test_a_bad_key_or_value_is_one_line(setting, hint, project):
    output = project.snakemake("--config", setting, fails=True)
    (line,) = [line for line in output.splitlines() if "profile" not in line]
    assert f"Did you mean {hint!r}?" in line
