"""Copies the main job's tables and figures to tables/ and figures/, and fills in the README."""

import re
from collections.abc import Mapping
from pathlib import Path

from luciola._util.files import write
from luciola._util.output_folder import OutputFolder
from luciola.workflow import receipts
from luciola.workflow.plan import REPORT, Plan
from luciola.workflow.stages import exhibit_files

README = Path("README.md")
REPORTED = Path("data/reported.csv")
_BLOCK = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end generated -->)", re.DOTALL)


def is_checkout(folder: Path = Path()) -> bool:
    """Whether the folder is a clone of Luciola, whose tables/ and figures/ are Luciola's own."""
    return (folder / REPORTED).exists()


def readme_with(blocks: Mapping[str, str]) -> dict[str, bytes]:
    """Return a checkout's README by its name, with each generated block filled in."""
    if not (is_checkout() and README.exists()):
        return {}

    def filled(block: re.Match[str]) -> str:
        opening, name, closing = block.groups()
        return opening + blocks.get(name, "") + closing

    return {README.name: _BLOCK.sub(filled, README.read_bytes().decode()).encode()}


def files_to_publish(plan: Plan) -> dict[str, bytes]:
    """Return the report's tables and figures, and the README with its results."""
    report = receipts.read(plan.stages[REPORT].receipt)
    names = [name for name in exhibit_files(plan) if name in report["made"]]
    files = {name: (plan.folder / name).read_bytes() for name in names}
    return files | readme_with(report["readme"])


def publish(files: Mapping[str, bytes]) -> None:
    """Write the files in the working folder. Outside a checkout, a user's file is not replaced."""
    for name, content in files.items():
        if is_checkout():
            write(Path(name), content)
        else:
            OutputFolder(Path()).write(name, content)
