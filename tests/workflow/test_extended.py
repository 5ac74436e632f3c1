"""`snakemake extended` and `sample`, end to end, on a tiny configuration."""

import re

import pytest
import yaml

from luciola import load_dataset, load_runs
from luciola._util.files import checksum, write
from luciola._util.yaml_files import read_yaml
from luciola.experiments.tasks import weka

pytestmark = pytest.mark.slow


@pytest.fixture
def project(project):
    """With two wider sets of its own, in a folder, and with iris as its only reference set."""
    entries = []
    for name, step in (("odd", 1), ("even", 0)):
        iris = load_dataset("iris")
        text = iris.data.assign(kind=iris.target)[step::2].to_csv(index=False)
        write(project.root / f"wider/{name}.csv", text)
        address = f"http://127.0.0.1/{name}.csv"
        entries.append({"file": address, "sha256": checksum(text), "target": "kind"})
    wider = {"study": "wider", "splits": 2, "datasets": [], "extra_datasets": entries}
    write(project.root / "workflow/wider.yaml", yaml.safe_dump(wider))
    reference = {"splits": 2, "spread_splits": 2, "datasets": ["iris"], "extra_datasets": []}
    write(project.root / "workflow/reference.yaml", yaml.safe_dump(reference))
    project.environment["LUCIOLA_DATA"] = "nowhere:wider"
    return project


@pytest.mark.skipif(bool(weka.missing_requirement()), reason="needs Weka")
def test_the_extended_job_is_accepted_quoted_and_sampled(project):
    project.in_one_process("require-main-job", "extended")
    assert "Rewrote data/reported.csv, data/extended/" in project.snakemake("extended", "accept")
    assert "nine other classifiers" in (project.root / "README.md").read_text()
    experiments = set(load_runs(project.root / "results/main/extended")["experiment"])
    assert {"weka", "main", "spread", "reference-sse-none"} <= experiments
    committed, jobs = project.committed(), project.jobs()
    assert {"weka.tex", "baselines.tex", "wider_cep.csv", "weka.csv", "wider.csv"} <= {
        f.name for f in committed
    }
    # The plain configuration shares those jobs.
    assert not project.plan(**read_yaml(project.root / "workflow/wider.yaml")).pending_jobs()

    # With neither Weka nor the wider sets, the main job shows their reported numbers.
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(project.environment, "LUCIOLA_WEKA", "none.jar")
        patch.setitem(project.environment, "LUCIOLA_DATA", "")
        assert "numbers agree" in project.in_one_process("check")
    page = (project.root / "results/main/report.html").read_text()
    assert all(text in page for text in ('id="table-weka_ranking"', "did not repeat"))
    assert (project.committed(), project.jobs()) == (committed, jobs)

    assert "numbers of the sample agree" in project.snakemake("sample")
    # From here on, the record is another platform's. That must hide none of the changes below.
    project.edit("data/recorded/sample.json", '"platform": "', '"platform": "Another ')
    assert "but for this platform's rounding" in project.in_one_process("check", "extended")
    file = project.root / "data/extended/weka.csv"
    file.write_text(re.sub(r"(sample:weka,iris,weka-vfi,weka,).*", r"\g<1>99", file.read_text()))
    file = project.root / "data/extended/reference.csv"
    file.write_text(file.read_text().replace("sse best,78.9408", "sse best,77.9408"))
    project.edit("src/luciola/analysis/claims.py", "means[r] - means[method]", "means[r] + 1")
    output = project.snakemake("sample", fails=True)
    assert "changed: sample:weka,iris,weka-vfi,weka was 99" in output
    assert "changed: sample:reference,iris,none,reference:sse best was 77.94" in output
    assert "changed: sample:weka,all,weka-vfi,claim:weka:fa:gain" in output

    assert "weka" in project.plan().quoted
    project.configure(budget=300)
    assert "weka" not in project.plan().study_jobs


def test_without_weka_or_a_wider_set_the_rest_runs_and_nothing_is_committed(project):
    project.environment["LUCIOLA_WEKA"] = "none.jar"
    (project.root / "wider/odd.csv").unlink()
    project.configure(methods=["exact"], budget=20)
    committed = project.committed()
    output = project.snakemake("extended")
    assert all(text in output for text in ("apt-get install weka", "odd is missing"))
    assert "even" in (project.root / "results/main/extended/tables/wider_cep.csv").read_text()
    for targets in (["sample"], ["extended", "accept"], ["extended", "tables/weka.tex"]):
        assert "apt-get install weka" in project.snakemake(*targets, fails=True)
    assert project.committed() == committed


def test_only_the_target_turns_the_extended_studies_on(project):
    assert "exhibits_wider" in project.snakemake("-n", "extended")
    other_use = "--report-stylesheet", "extended"
    assert "exhibits_wider" not in project.snakemake("-n", "--forceall", *other_use)
    file = "results/main/extended/report.html"
    assert "The target `extended`" in project.snakemake("-n", file, fails=True)
