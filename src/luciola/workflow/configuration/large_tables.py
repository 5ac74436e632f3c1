"""Chooses a shorter comparison for a large table, in the keys that the user has not set.

The choice follows from the tables' sizes and not from a clock, so it is the same on any machine.
"""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from luciola.datasets.preparation import DatasetInfo
from luciola.report.wording import listed
from luciola.workflow.configuration.settings import Settings


class Size(NamedTuple):
    """The most rows, and the most rows times inputs, that a table may have."""

    rows: int
    cells: int

    def holds(self, table: DatasetInfo) -> bool:
        return table.rows <= self.rows and table.rows * table.inputs <= self.cells


SMALL = Size(3_000, 100_000)
"""Up to this size, the whole comparison runs."""
LARGE = Size(50_000, 1_000_000)
"""Beyond this size, only the quickest methods run."""
MOST_ROWS_FOR_AN_SVM = 10_000
FEWER_SPLITS = 10
"""With fewer, Wilcoxon's test could hardly find a difference after Holm's correction."""

_IN_PLACE_OF_AN_SVM = {"hybrid": "hybrid-strong", "svc": "gradient-boosting"}
_OF_THE_HYBRID = {"ablation", "weights"}
"""The side studies that take the hybrid apart."""
_SLOW_WHEN_VERY_LARGE = ("pso", "ga", "abc", "srfa", "random", "hybrid-strong")


def shorter_study(
    settings: Settings, tables: Sequence[DatasetInfo], users_keys: Collection[str]
) -> dict[str, Any]:
    """Return the keys to change for these tables: none if all are small."""
    if all(map(SMALL.holds, tables)):
        return {}
    changes: dict[str, Any] = {}
    if "splits" not in users_keys and not settings["folds"]:
        changes["splits"] = FEWER_SPLITS
    if "side_studies" not in users_keys:
        changes["side_studies"] = [name for name in settings["side_studies"] if name == "functions"]
    if "methods" not in users_keys:
        side_studies = (settings | changes)["side_studies"]
        needs_hybrid = not _OF_THE_HYBRID.isdisjoint(side_studies)
        changes["methods"] = _quicker_methods(settings["methods"], tables, needs_hybrid)
    return {key: value for key, value in changes.items() if value != settings[key]}


def _quicker_methods(
    methods: list[str], tables: Sequence[DatasetInfo], needs_hybrid: bool
) -> list[str]:
    if any(table.rows > MOST_ROWS_FOR_AN_SVM for table in tables):
        in_place_of = _IN_PLACE_OF_AN_SVM | ({"hybrid": "hybrid"} if needs_hybrid else {})
        methods = [in_place_of.get(name, name) for name in methods]
    if not all(map(LARGE.holds, tables)):
        methods = [name for name in methods if name not in _SLOW_WHEN_VERY_LARGE]
    return methods


def notice(settings: Settings, changes: dict[str, Any], tables: Sequence[DatasetInfo]) -> str:
    """Say what `changes` leaves out of the usual `settings`, and which flags bring it back."""
    table = max((t for t in tables if not SMALL.holds(t)), key=lambda t: t.rows * t.inputs)
    lines = [f"{table.name} has {table.rows:,} rows and {table.inputs:,} inputs, so to save time:"]
    if "splits" in changes:
        lines.append(
            f"{changes['splits']} splits are run. For the usual number, pass "
            f"--splits {settings['splits']}"
        )
    if "methods" in changes:
        left_out = [name for name in settings["methods"] if name not in changes["methods"]]
        added = [name for name in changes["methods"] if name not in settings["methods"]]
        in_their_place = f", in favour of {listed(added)}" if added else ""
        lines.append(
            f"It leaves out {listed(left_out)}{in_their_place}. For the usual methods, pass "
            f"--methods {','.join(settings['methods'])}"
        )
    if "side_studies" in changes:
        lines.append(
            "The side studies are left out. Two of them need the hybrid. For all, pass "
            f"--side-studies {','.join(settings['side_studies'])}"
        )
    return "\n  ".join(lines)
