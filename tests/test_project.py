"""The project's own files agree with each other, and the docs' examples run."""

import inspect
import re
import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest
import yaml

import luciola
from luciola import optimizers
from luciola._util import files
from luciola._util.paths import ROOT
from luciola.workflow.configuration.settings import defaults

PUBLIC_METHODS = ("fit", "predict", "predict_proba", "decision_function", "evaluate")


def test_requirements_txt_pins_what_the_lock_file_does():
    pins = (ROOT / "requirements.txt").read_text().splitlines()
    pinned = {tuple(pin.split(" ;")[0].split("==")) for pin in pins if "==" in pin}
    packages = tomllib.loads((ROOT / "uv.lock").read_text())["package"]
    assert pinned <= {(package["name"], package["version"]) for package in packages}
    (project,) = [package for package in packages if package["name"] == "luciola"]
    assert {needed["name"] for needed in project["dependencies"]} <= {name for name, _ in pinned}


def test_one_version_number():
    cited = yaml.safe_load((ROOT / "CITATION.cff").read_text())["version"]
    assert luciola.__version__ == version("luciola") == cited


def test_every_configuration_key_and_public_name_is_documented():
    assert all(f"`{key}`" in (ROOT / "docs/configuration.md").read_text() for key in defaults())
    for name in luciola.__all__:
        assert getattr(luciola, name).__name__ in (ROOT / "docs/api.md").read_text()


def public_callables():
    """Each public function and class, and the methods that Luciola gives the classes."""
    names = [getattr(luciola, name) for name in luciola.__all__]
    names += [getattr(optimizers, name) for name in optimizers.__all__]
    for public in dict.fromkeys(filter(callable, names)):
        if not inspect.isclass(public):
            yield public
        elif not issubclass(public, Exception):
            if public is not luciola.Optimizer:  # a protocol, which is never made
                yield public
            for name, method in inspect.getmembers(public, inspect.isfunction):
                if name in PUBLIC_METHODS and method.__module__.startswith("luciola"):
                    yield method


@pytest.mark.parametrize("public", list(public_callables()), ids=lambda public: public.__qualname__)
def test_each_public_class_and_function_describes_its_parameters(public):
    section = re.search(r"Parameters\n-+\n(.*?)(\n\n|\Z)", inspect.getdoc(public), re.DOTALL)
    described = re.findall(r"\w+", " ".join(re.findall(r"^(\S.*)\n +\S", section[1], re.M)))
    assert set(described) == set(inspect.signature(public).parameters) - {"self"}


def test_the_changelog_has_this_version():
    assert f"## {luciola.__version__}" in (ROOT / "CHANGELOG.md").read_text()


@pytest.mark.parametrize("page", ["README.md", "docs/api.md", "docs/optimizer-forms.md"])
@pytest.mark.slow
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert blocks
    names = {"__name__": __name__}
    for block in blocks:
        exec(block, names)


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def fill_up(path, data):
        path.write_text("half")
        raise OSError("No space left on device")

    files.write(tmp_path / "table.tex", "old")
    monkeypatch.setattr(Path, "write_bytes", fill_up)
    with pytest.raises(OSError, match="No space"):
        files.write(tmp_path / "table.tex", "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
