"""Opens what earlier releases stored: folders of results, and pickled objects.

This is the only code that knows an earlier release. Configurations need no conversion: every key is
still read, and `config.yaml` fills in those that a file lacks.
"""

import json
import re
import sys
from html import unescape
from importlib import import_module
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any
from xml.etree import ElementTree

from luciola._util.files import holds, write
from luciola._util.output_folder import PRIVATE, OutputFolder

_MOVED_MODULES = {
    "luciola.adapters": "luciola.optimizers.adapters",
    "luciola.adapters.evolopy": "luciola.optimizers.adapters.evolopy",
    "luciola.adapters.mealpy": "luciola.optimizers.adapters.mealpy",
    "luciola.adapters.nevergrad": "luciola.optimizers.adapters.nevergrad",
    "luciola.adapters.niapy": "luciola.optimizers.adapters.niapy",
    "luciola.adapters.pygmo": "luciola.optimizers.adapters.pygmo",
    "luciola.datasets.numbers": "luciola.datasets.readers.numbers",
    "luciola.datasets.own": "luciola.datasets.readers.labelled_table",
}
"""The modules that a pickle of format 2 may name, and where their classes are."""
_LISTING = ".generated"
_STUDY_FILES = [
    *("report.html", "runs.csv", "numbers.csv", "paper.tex", "paper.pdf", "paper.log"),
    *("proposed.tex", "proposed.pdf", "proposed.log"),
]


def upgrade_folder(folder: Path) -> None:
    """Give the outputs in a folder of format 1 the checksums by which Luciola knows its own files.

    Format 1 listed them by name alone. So an edit to one does not show, and a copy of each is
    kept in .luciola/format-1/. Any other folder is left as it is.
    """
    names = outputs_of_format_1(folder)
    if not names:
        return
    # Outside a clone, the main job had copied its tables and figures to above results/main.
    above = folder.parent.parent
    has_copies = folder.match("results/main") and not (above / "data/reported.csv").exists()

    outputs = OutputFolder(folder)
    for name in names:
        path = folder / name
        if path.is_symlink() or not path.is_file() or outputs.has_record(name):
            continue
        content = path.read_bytes()
        write(folder / PRIVATE / "format-1" / name, content)
        is_exhibit = name.startswith(("tables/", "figures/"))
        if has_copies and is_exhibit and holds(above / name, content):
            OutputFolder(above).adopt(name)
        outputs.adopt(name)
    outputs.discard(name for name in names if name.startswith("readme/"))  # a receipt holds these
    (folder / _LISTING).unlink()


def outputs_of_format_1(folder: Path) -> set[str]:
    """Return the names in the folder's list, and the outputs that format 1 left off it."""
    listing = folder / _LISTING
    if not listing.is_file():
        return set()
    lines = listing.read_text("utf-8", "replace").splitlines()
    names = {name for name in lines if ".." not in name and not Path(name).is_absolute()}
    if not {"runs.csv", "numbers.csv", "report.html"} <= names:  # another program's list
        return set()
    if listing.with_name("report.log").exists():  # the workflow's folder, and not `compare`'s
        return names | {"plan.json", "paper.pdf", "paper.log"}
    return names | {"results/plan.json"}


def unrecorded_origin(folder: Path) -> dict[str, Any] | None:
    """Work out which command filled a folder that has no record of it, and from which sets.

    The answer has the fields of an `Origin`. The first two releases kept no such record.
    """

    def origin(command: str, sets: list[str], outputs: list[str]) -> dict[str, Any]:
        return {"command": command, "sources": [{"name": s} for s in sets], "outputs": outputs}

    outputs = OutputFolder(folder)
    page = (folder / "report.html").read_text("utf-8") if outputs.owns("report.html") else ""
    title = re.search("<title>Audit of (.*)</title>", page)
    if title or (outputs.owns("audit.csv") and not page):
        files = ["report.html", "audit.csv", "audit.tex", "letter.md"]
        return origin("audit", [unescape(title[1])] if title else [], files)

    exhibits = [
        f"{kind}/{path.name}" for kind in ("tables", "figures") for path in folder.glob(f"{kind}/*")
    ]
    for place in ("results/plan.json", "plan.json", "results/main/plan.json"):
        try:
            plan = json.loads((folder / place).read_bytes())
            sets = [dataset["name"] for dataset in plan["design"]["datasets"]]
            clusters = all(job["description"].startswith("runs/cluster") for job in plan["jobs"])
        except (OSError, ValueError, KeyError, TypeError):
            continue
        if place == "results/plan.json":
            return origin("cluster" if clusters else "compare", sets, _STUDY_FILES + exhibits)
        return origin("reproduce", sets, _STUDY_FILES + exhibits)
    return None


def upgrade_preprocessor(state: dict[str, Any]) -> dict[str, Any]:
    """Return the attributes of an unpickled preprocessor, as they are in the present format.

    In format 1 it always scaled to [0, 1], and never took a nominal column as one number.
    """
    if "scaling" in state:
        return state
    if "scaling_" in state:  # it is fitted
        fitted = vars(state["scaling_"])
        fitted["_origin"] = fitted.pop("_low")
        fitted["_unit"] = fitted.pop("_span")
        fitted["_ordinal"] = fitted["nominal"] & False
    return state | {"scaling": "min-max"}


def upgrade_clusterer(state: dict[str, Any]) -> dict[str, Any]:
    """Return the attributes of an unpickled clusterer. One with no objective summed distances."""
    return {"objective": "distance"} | state


def upgrade_openml_record(file: Path) -> dict[str, Any]:
    """Return the record of a cached OpenML set from the XML that earlier releases kept for it."""
    try:
        description = ElementTree.parse(file)
    except ElementTree.ParseError as error:
        raise ValueError(error) from None

    def texts(*names: str) -> list[str]:
        found = (element for name in names for element in description.iterfind(f"{{*}}{name}"))
        return [element.text.strip() for element in found if element.text]

    return {
        "md5": "".join(texts("md5_checksum")),
        "target_lists": texts("default_target_attribute"),
        "ignored_lists": texts("row_id_attribute", "ignore_attribute"),
    }


class _MovedModuleFinder:
    """Answers Python's import of a moved module with the classes of its new one."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        loader: Any = self
        return ModuleSpec(name, loader, is_package=True) if name in _MOVED_MODULES else None

    def create_module(self, spec: ModuleSpec) -> None:
        """Leave it to Python to make an empty module."""

    def exec_module(self, module: ModuleType) -> None:
        moved = vars(import_module(_MOVED_MODULES[module.__name__]))
        vars(module).update({name: item for name, item in moved.items() if isinstance(item, type)})


def let_pickles_find_moved_classes() -> None:
    """Install the finder. Pickle imports `luciola` before any of its modules, and so calls this."""
    sys.meta_path.append(_MovedModuleFinder())
