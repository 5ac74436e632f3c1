"""Chooses which of a table's columns are inputs, and which tells each row's subject."""

from collections.abc import Collection

import pandas as pd

from luciola.datasets.options import WARNING, ReadOptions, check_limit, listed
from luciola.datasets.readers import cells
from luciola.datasets.readers.identifiers import (
    Id,
    IdFinder,
    first_parts,
    is_dates,
    is_named_as_id,
    tells_the_class,
)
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
    subjects = Columns()
    doubtful: dict[str, Id] = {}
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
                    subjects[name] = first_parts(column) if found.by_first_part else column
            elif not why:
                doubtful[name] = found
        if why:
            notes.append(f"left out column {name!r}: {why}")
        else:
            features[name] = column
    if doubtful:
        raise _question(doubtful, table, options)
    if not features:
        raise LuciolaError(f"No column is left to classify by ({'; '.join(notes)}).")

    for name, column in features.items():
        if labels is not None and name not in chosen and tells_the_class(column, labels):
            notes.append(
                f"{WARNING}column {name!r} alone tells the class. If it is the class by another "
                f"name, pass --drop {name!r}; if it tells each row's subject, --groups {name!r}"
            )
        if column.dtype != "str":
            require_no_code(column, options)
            continue
        is_exact = options.exact_text or name in declared
        distinct = (column if is_exact else cells.respell(column, cells.spelling)).nunique()
        cure = (
            f"Leave it out with --drop {name!r}, or with --groups if it tells each row's subject."
        )
        check_limit("categories", distinct, cure, f"Column {name!r}")
        if not is_exact:
            column = cells.merge_spellings(column, options, notes)
        features[name] = column.astype("category")
    if options.groups:
        named = cells.as_text(table[options.groups])
        is_of_rows = table[options.groups].dtype == "str" and named.dropna().is_unique
        return features, first_parts(named) if is_of_rows else named
    if options.no_groups or not subjects:
        return features, None
    return features, cells.as_text(_widest_subject(subjects))


def _question(doubtful: dict[str, Id], table: Columns, options: ReadOptions) -> LuciolaError:
    """Build the error for the columns that may be ids, with the flag for each answer."""
    (name, found), *others = doubtful.items()
    answers = [f"If it is an id, pass --drop {name!r}"]
    if found.of_subjects and options.needs_target and not (options.groups or options.no_groups):
        answers = [
            f"If it is an id, pass --groups {name!r} to keep the rows of each value on one side of "
            f"a split, or --drop {name!r} only to leave it out"
        ]
    if table[name].dtype != "str":
        answers.append(f"if it is a measurement, --numeric {name!r}")
    if found.may_be_categories:
        answers.append(f"if it holds categories, --nominal {name!r}")
    text = f"Column {name!r} may be an id: it {found.evidence}. {'; '.join(answers)}."
    if others:
        text += f" Answer in the same way for {listed(repr(other) for other, _ in others)}."
    return LuciolaError(text)


def _widest_subject(ids: Columns) -> pd.Series:
    """Return the id that holds the others together, as a patient's does the ids of visits."""
    widest = min(ids, key=lambda name: ids[name].nunique())
    for other in ids:
        if ids[widest].groupby(ids[other]).nunique().max() > 1:
            raise LuciolaError(
                f"Both {widest!r} and {other!r} are ids that repeat. Name the one whose rows must "
                "stay on one side of a split with --groups, or pass --no-groups."
            )
    return ids[widest]
