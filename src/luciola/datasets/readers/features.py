"""Chooses which of a table's columns are inputs, and which tells each row's subject."""

from collections.abc import Collection

import pandas as pd

from luciola.datasets.options import ReadOptions, check_limit
from luciola.datasets.readers import cells
from luciola.datasets.readers.identifiers import Id, IdFinder, is_dates, is_named_as_id
from luciola.datasets.readers.missing_codes import require_no_code
from luciola.datasets.readers.sheet import Columns
from luciola.errors import LuciolaError


def choose_features(
    table: Columns,
    labels: pd.Series | None,
    declared: Collection[str],
    left_out: dict[str, str],
    options: ReadOptions,
    notes: list[str],
) -> tuple[Columns, pd.Series | None]:
    """Return the inputs, and each row's subject if a column tells it.

    The table's columns hold floats or text. `declared` names those that the format declares to be
    nominal, and `left_out` gives the reason for each that is known to be no input.
    """
    features = Columns()
    ids = IdFinder(table, labels, declared)
    subject_ids = []
    chosen = {*options.numeric, *options.nominal}
    is_past_table = False  # a wholly empty column has been passed
    for name, column in table.items():
        is_text = column.dtype == "str"
        why = left_out.get(name)
        if name == options.groups:
            why = "it tells each row's subject"
        elif not column.count():
            why = why or "empty"
            is_past_table |= bool(features) and name.startswith("unnamed ")
        elif is_past_table and column.count() < len(column) / 2 and name not in chosen:
            why = why or "notes beside the table (--numeric or --nominal keeps it)"
        elif name in chosen or (why and not is_named_as_id(name)):
            pass  # the user or the format has said what it is
        elif is_text and name not in declared and is_dates(column):
            why = "dates (--nominal keeps it)"
        elif found := ids.find(name):
            if found.is_certain:
                why = (
                    why or f"{found.evidence} ({'--nominal' if is_text else '--numeric'} keeps it)"
                )
                if found.of_subjects:
                    subject_ids.append(name)
            elif not why:
                raise _question(name, found, is_text, options)
        if why:
            notes.append(f"left out column {name!r}: {why}")
        else:
            features[name] = column
    if not features:
        raise LuciolaError(f"No column is left to classify by ({'; '.join(notes)}).")

    for name, column in features.items():
        if column.dtype != "str":
            require_no_code(column, options)
            continue
        if not (options.exact_text or name in declared):
            column = cells.merge_spellings(column, options, notes)
        features[name] = column.astype("category")
        cure = f"Leave it out with --drop {name!r}."
        check_limit("categories", features[name].nunique(), cure, f"Column {name!r}")
    if options.no_groups or not (options.groups or subject_ids):
        return features, None
    return features, cells.as_text(table[options.groups or _widest_subject(subject_ids, table)])


def _question(name: str, found: Id, is_text: bool, options: ReadOptions) -> LuciolaError:
    """Build the error for a column that may be an id, with the flag for each answer."""
    answers = [f"If it is an id, pass --drop {name!r}"]
    if found.of_subjects and options.needs_target and not (options.groups or options.no_groups):
        answers = [
            f"If it is an id, pass --groups {name!r} to keep the rows of each value on one side of "
            f"a split, or --drop {name!r} only to leave it out"
        ]
    if not is_text:
        answers.append(f"if it is a measurement, --numeric {name!r}")
    if found.may_be_categories:
        answers.append(f"if it holds categories, --nominal {name!r}")
    return LuciolaError(f"Column {name!r} may be an id: it {found.evidence}. {'; '.join(answers)}.")


def _widest_subject(names: list[str], table: Columns) -> str:
    """Return the id that holds the others together, as a patient's does the ids of visits."""
    widest = min(names, key=lambda name: table[name].nunique())
    for other in names:
        if table[widest].groupby(table[other]).nunique().max() > 1:
            raise LuciolaError(
                f"Both {widest!r} and {other!r} are ids that repeat. Name the one whose rows must "
                "stay on one side of a split with --groups, or pass --no-groups."
            )
    return widest
