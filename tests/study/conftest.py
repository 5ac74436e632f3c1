import os
import shutil
import subprocess
import sys

import pytest
import yaml

from luciola.study.locations import ROOT

TINY = {
    "datasets": ["iris", "wine"],
    "methods": ["fa", "pso", "exact"],
    "splits": 2,
    "budget": 200,
    "side_studies": [],
}


class Project:
    """A copy of the checkout with a tiny main job, to run Snakemake in and to edit."""

    def __init__(self, root):
        self.root = root
        inherited = {name: value for name, value in os.environ.items() if "LUCIOLA" not in name}
        self.environment = inherited | {"PYTHONPATH": str(root / "src"), "LUCIOLA_OFFLINE": "1"}

    def configure(self, **changes):
        file = self.root / "workflow/config.yaml"
        file.write_text(yaml.safe_dump(yaml.safe_load(file.read_text()) | changes))

    def start(self, *arguments, cores=2):
        return subprocess.Popen(
            [sys.executable, "-m", "snakemake", *arguments, "--cores", str(cores)],
            cwd=self.root,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def run(self, *arguments, cores=2, fails=False):
        process = self.start(*arguments, cores=cores)
        output = process.communicate()[0]
        assert bool(process.returncode) == fails, output
        return output

    def jobs(self):
        return {
            path: path.stat().st_mtime_ns for path in self.root.glob("results/runs/*/*/*.jsonl")
        }

    def methods_run_since(self, before):
        return {
            path.parent.name for path, stamp in self.jobs().items() if before.get(path) != stamp
        }

    def committed(self):
        files = [
            *self.root.glob("tables/*"),
            *self.root.glob("figures/*"),
            *self.root.glob("data/*.csv"),
        ]
        return {file: file.read_bytes() for file in [*files, self.root / "README.md"]}


@pytest.fixture(scope="session")
def accepted(tmp_path_factory):
    """The folder of a project whose main job has run, and a copy to restore it from."""
    root = tmp_path_factory.mktemp("study") / "a project"
    for folder in ("src", "workflow", "profiles", "examples"):
        shutil.copytree(ROOT / folder, root / folder)
    (root / "data").mkdir()
    for file in ("Snakefile", "README.md", "data/published.csv"):
        shutil.copy(ROOT / file, root / file)
    project = Project(root)
    project.configure(**TINY)
    project.run("accept")
    project.run()
    return root, shutil.copytree(root, root.with_name("pristine"))


@pytest.fixture
def project(accepted):
    root, pristine = accepted
    shutil.rmtree(root)
    shutil.copytree(pristine, root)
    return Project(root)
