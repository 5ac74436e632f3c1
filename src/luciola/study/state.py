"""What the Snakefile needs to know of a study. It loads on every call, so it imports little."""

import json
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

from luciola.errors import exit_on_error
from luciola.ledger import Ledger
from luciola.study.locations import (
    REPORT_FILES,
    RESULTS,
    data_file,
    digest_files,
    exhibit_files,
    sources,
)
from luciola.study.plan import Plan
from luciola.study.publish import is_checkout, is_published
from luciola.study.settings import Settings, defaults, methods_of, resolve

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba", "pandas", "matplotlib")
_REPORTING = ("analysis/*.py", "report/**/*.py", "report/templates/*", "study/outputs.py")
_COMMANDS = ("cli.py", "study/compare.py", "study/reproduce.py")


class Study:
    def __init__(self, settings: Settings) -> None:
        self.name: str = settings["study"]
        self.settings_json = json.dumps(settings)
        self.folder = RESULTS / self.name
        self.plan_file = self.folder / "plan.json"
        self.published_flag = self.folder / "published"
        self.published_figures = data_file("published.csv")
        self.library_versions = [version(name) for name in _LIBRARIES]
        # Snakemake does not see edits to imported modules, so rules take these as parameters.
        self.reporting_code = digest_files(sources(*_REPORTING))
        self.planning_code = digest_files(
            set(sources("*.py", "*/*.py")) - set(sources(*_REPORTING, *_COMMANDS))
            | set(sources("analysis/design.py"))
        )
        self.attempt = self._attempt()
        if self.published_flag.exists() and not is_published(self.folder):
            self.published_flag.unlink()  # a committed table was changed or deleted since

    @classmethod
    def from_snakemake(cls, config: Mapping[str, Any]) -> Self:
        with exit_on_error():
            settings = resolve(config)
            check_unfamiliar_methods(settings)
            return cls(settings)

    def _attempt(self) -> int:
        """A number that rises when the last plan is out of date, which makes Snakemake redo it."""
        if not self.plan_file.exists():
            return 0
        plan = Plan.load(self.plan_file)
        return plan.attempt + (not plan.is_current(RESULTS))

    def require_free(self) -> None:
        with exit_on_error():
            Ledger(self.folder).require_free([*REPORT_FILES, *exhibit_files()])
            if self.name == "main" and not is_checkout():
                Ledger(Path()).require_free(exhibit_files())

    def run_files(self) -> list[Path]:
        return [job.file(RESULTS, ".jsonl") for job in Plan.load(self.plan_file).jobs]

    def is_official(self) -> bool:
        return Plan.load(self.plan_file).design.is_official

    def summary(self) -> str:
        if not (self.folder / "report.html").exists():
            return ""
        design = Plan.load(self.plan_file).design
        lines = list(design.missing.values())
        if design.missing:
            lines.append(f"Ran without {', '.join(design.missing)}; the next run tries them again.")
        where = Path() if self.published_flag.exists() and design.is_official else self.folder
        lines.append(f"Tables: {where / 'tables'}  Figures: {where / 'figures'}")
        return "\n".join([*lines, f"Report: {self.folder / 'report.html'}"])


def check_unfamiliar_methods(settings: Settings) -> None:
    """Fail here, in one line, and not amid a failed job's output. The usual ones need no check."""
    usual = defaults()["methods"]
    if any(method.source or method.name not in usual for method in methods_of(settings)):
        from luciola.study.methods import describe_methods

        describe_methods(settings)
