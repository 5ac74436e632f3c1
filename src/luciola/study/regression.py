"""`check` and `accept`: the computed numbers against data/reported.csv."""

import math
from pathlib import Path

from luciola.analysis.design import Design
from luciola.analysis.numbers import Key, Numbers
from luciola.errors import LuciolaError
from luciola.report.readme import readme_blocks
from luciola.report.tables import table_files
from luciola.storage import write
from luciola.study.locations import RESULTS, data_file
from luciola.study.plan import Plan
from luciola.study.publish import README, publish, with_blocks

LOSS_TOLERANCE = 1e-5
"""Relative. The vote's loss holds a Brier score of scikit-learn's probabilities, whose last digits
depend on the processor's BLAS. Every other number must be equal."""


def differences(computed: Numbers, reported: Numbers) -> list[str]:
    """One line for each number that has changed, gone or appeared."""
    lines = []
    for key, old in reported.items():
        new = computed.get(*key)
        if new is None:
            lines.append(f"missing: {','.join(key)} was {old:g}")
        elif not math.isclose(new, old, rel_tol=_tolerance(key)):
            lines.append(f"changed: {','.join(key)} was {old:.10g}, is {new:g}")
    unreported = [(key, new) for key, new in computed.items() if reported.get(*key) is None]
    return lines + [f"new: {','.join(key)} is {new:g}" for key, new in unreported]


def _tolerance(key: Key) -> float:
    return LOSS_TOLERANCE if key[0] == "weights_loss" else 0.0


def stale_files(reported: Numbers, design: Design, root: Path) -> list[str]:
    """One line for each committed table, or README, that `reported` would not give."""
    try:
        expected = table_files(reported, design)
        if (root / README).exists():
            readme = (root / README).read_bytes().decode()
            expected[str(README)] = with_blocks(readme, readme_blocks(reported, design))
    except KeyError as error:
        return [f"stale: the tables need {error}, which data/reported.csv lacks"]
    present = {path.relative_to(root).as_posix() for path in root.glob("tables/[!.]*")}
    return [
        f"stale: {name} disagrees with data/reported.csv"
        for name, text in expected.items()
        if not (root / name).is_file() or (root / name).read_bytes() != text.encode()
    ] + [
        f"stale: {name} is none of the tables; delete it"
        for name in sorted(present - set(expected))
    ]


def check(folder: Path) -> str:
    design = _official_design(folder)
    reported = Numbers.read(data_file("reported.csv"))
    problems = differences(Numbers.read(folder / "numbers.csv"), reported)
    if Path("data/reported.csv").exists():  # else this is no checkout, and nothing is committed
        problems += stale_files(reported, design, Path())
    if problems:
        cure = "If that is intended, run `snakemake --cores 8 accept` and commit the result."
        raise LuciolaError("\n".join([f"{len(problems)} difference(s):", *problems, cure]))
    return f"All {len(reported)} numbers agree with data/reported.csv."


def accept(folder: Path) -> str:
    _official_design(folder)
    write(Path("data/reported.csv"), (folder / "numbers.csv").read_bytes())
    publish(folder)
    return "Rewrote data/reported.csv, with the tables, figures and README that show it."


def _official_design(folder: Path) -> Design:
    plan = Plan.load(folder / "plan.json")
    if plan.design.missing:
        heading = "The reported numbers need every data set."
        raise LuciolaError("\n".join([heading, *plan.design.missing.values()]))
    if not plan.design.is_official:
        raise LuciolaError(
            "The reported numbers stand for workflow/config.yaml as it is, with built-in methods "
            "and sets; run this with no other configuration."
        )
    plan.require_success(RESULTS)
    return plan.design
