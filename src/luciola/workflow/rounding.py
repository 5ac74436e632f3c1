"""The rule that tells another platform's rounding from a change, run by run."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any

import pandas as pd

from luciola.analysis.gaps import GAP_FLOOR
from luciola.workflow.recorded_runs import Confusions, Outcome, Record, by_series, has_gap

# docs/workflow.md gives the measurements behind these.
ROWS = 8
"""How many of a run's test rows may get another answer."""
SHARE_OF_ROWS = 0.05
"""Or this share of them, where that is more. The training rows may differ in proportion."""
RUNS = 2
SHARE_OF_RUNS = 0.02
"""Of a method's runs in one experiment, `RUNS` and this share may differ at all."""
SHARE_OF_VOTES = 0.1
"""In its place for a hybrid or a vote, whose search for weights turns on the last bits."""
SHARE_ON_ONE_SET = 0.25
"""Of its runs on one set, `RUNS` and this share may. Rounding is spread over the sets."""
GAP_FACTOR = 100
"""How far a gap may move, for an optimizer that draws other random numbers on another platform."""
_DRAWN_BY_SCIKIT_LEARN = "hybrid-strong"
"""Its boosted trees draw other inputs from one seed in scikit-learn 1.10 than in 1.9. So with
another version any number of its runs may differ, each within the allowance for its test rows."""
_LOSS_NOISE = 0.01
"""In rows. A loss that moves less has the same errors, and all but the same Brier score."""


@dataclass
class Comparison:
    """How some runs stand to the recorded ones."""

    rounded: list[str] = field(default_factory=list)
    """A line for each method whose runs differ within the allowance."""
    changed: list[str] = field(default_factory=list)
    """A line for each difference that rounding cannot explain."""


def compare(runs: pd.DataFrame, record: Record, *, exactly: bool) -> Comparison:
    """Compare runs of the libraries' methods with their record.

    With `exactly`, as on the platform that made the record, nothing is put down to rounding.
    """
    comparison = Comparison()
    ours = Record.of(runs, record.platform).series
    totals = Counter[str]()
    differing: dict[str, list[str]] = defaultdict(list)
    redrawn, votes = set(), set()
    has_other_version = f"scikit-learn {version('scikit-learn')}" not in record.platform.split(", ")
    for key, rows in by_series(runs).items():
        experiment, method, dataset = key
        name = f"{method} in {experiment}"
        recorded = record.series.get(key)
        if (
            recorded is None
            or recorded.draws != ours[key].draws
            or not recorded.outcomes.keys() >= ours[key].outcomes.keys()
        ):
            comparison.changed.append(
                f"changed: {name} on {dataset} has other seeds or splits than were recorded"
            )
            continue
        totals[name] += len(rows)
        on_other_sets = len(differing.get(name, []))
        for run in rows.itertuples():
            new, old = ours[key].outcomes[run.split], recorded.outcomes[run.split]
            if method.startswith("hybrid") or new.value is not None:
                votes.add(name)
            if has_gap(run):
                redrawn.add(name)
            elif has_other_version and method == _DRAWN_BY_SCIKIT_LEARN:
                redrawn.add(name)
                new = new._replace(training=old.training)
            size, is_allowed = (_gap_moved if has_gap(run) else _rows_moved)(run, new, old)
            where = f"{dataset} split {run.split} ({size})"
            if size and is_allowed:
                differing[name].append(where)
            elif size:
                comparison.changed.append(f"changed: {name} differs too much on {where}")
        here = len(differing.get(name, [])) - on_other_sets
        allowed = RUNS + int(SHARE_ON_ONE_SET * len(rows))
        if here > allowed and not (exactly or name in redrawn):
            comparison.changed.append(
                f"changed: {name} differs in {here} of {len(rows)} runs on {dataset}, where "
                f"rounding explains {allowed}"
            )

    for name, places in differing.items():
        line = f"{name} differs in {len(places)} of {totals[name]} runs"
        share = SHARE_OF_VOTES if name in votes else SHARE_OF_RUNS
        allowed = RUNS + int(share * totals[name])
        if exactly:
            comparison.changed.append(f"changed: {line}: {_first_few(places)}")
        elif name in redrawn:
            comparison.rounded.append(
                f"{line}: {_first_few(places)}. It draws other random numbers here, so a small "
                "change to it would show on the recording platform alone"
            )
        elif len(places) > allowed:
            comparison.changed.append(f"changed: {line}, where rounding explains {allowed}")
        else:
            comparison.rounded.append(f"{line}: {_first_few(places)}")
    return comparison


def rows_apart(one: Confusions, other: Confusions) -> int:
    """Return the fewest rows that must get another answer for the two to have the same mistakes."""
    more, fewer = Counter[int](), Counter[int]()
    for by_class, surplus in ((more, one - other), (fewer, other - one)):
        for (true, _), rows in surplus.items():
            by_class[true] += rows
    return (more | fewer).total()  # within a class, one row can end one mistake and make another


def _rows_moved(run: Any, new: Outcome, old: Outcome) -> tuple[str, bool]:
    """Say in how many rows a run differs, or "" if in none, and whether that is few enough."""
    test = rows_apart(new.test, old.test)
    training: float = rows_apart(new.training, old.training)
    if new.value is not None and old.value is not None:  # a vote's loss on the training rows
        moved = abs(new.value - old.value) * run.train_rows
        training = round(moved, 2) if moved > _LOSS_NOISE else 0
    sizes = [
        f"{rows:.3g} {kind} row{'' if rows == 1 else 's'}"
        for kind, rows in (("test", test), ("training", training))
        if rows
    ]
    share = max(ROWS / run.test_rows, SHARE_OF_ROWS)
    return ", ".join(sizes), max(test / run.test_rows, training / run.train_rows) <= share


def _gap_moved(run: Any, new: Outcome, old: Outcome) -> tuple[str, bool]:
    """Say how an optimizer's gap differs, or "" if the run does not, and whether it may."""
    now, before = (max(outcome.value or 0.0, GAP_FLOOR) for outcome in (new, old))
    factor = max(now / before, before / now)
    if factor < 1 + 1e-6 and new.test == old.test:
        return "", True
    return f"a gap of {now:.2g} for {before:.2g}", factor <= GAP_FACTOR


def _first_few(places: list[str], few: int = 5) -> str:
    rest = [f"{len(places) - few} more"] if len(places) > few else []
    return "; ".join(places[:few] + rest)
