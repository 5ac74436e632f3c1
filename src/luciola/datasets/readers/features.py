"""Chooses which of a table's columns are inputs, and which tells each row's subject."""

from collections.abc import Collection

import pandas as pd

from luciola.datasets.options import WARNING, ReadOptions, check_limit, listed
from luciola.datasets.readers import cells
from luciola.datasets.readers.identifiers import (
    Id,
    IdFinder,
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
    named = None  # the subjects that --groups gives
    doubtful: dict[str, Id] = {}
    chosen = {*options.numeric, *options.nominal}
    is_past_table = False  # a wholly empty column has been passed
    for name, column in table.items():
        is_text = column.dtype == "str"
        why = left_out.get(name)
        if name == options.groups:
            why = "it tells each row's subject"
            named = _named_subjects(column, ids.find(name))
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
                    subjects[name] = column if found.subjects is None else found.subjects
            elif not why:
                doubtful[name] = found
        if why:
            notes.append(f"left out column {name!r}: {why}")
        else:
            features[name] = column
    if doubtful:
        known = [*subjects.values()] if named is None else [named]
        raise _question(doubtful, table, known, options)
    if not features:
        raise LuciolaError(f"No column is left to classify by ({'; '.join(notes)}).")

    for name, column in features.items():
        if labels is not None and name not in chosen and tells_the_class(column, labels):
            cure = f"If it is the class by another name, pass --drop {name!r}"
            if column.nunique() >= 2 * labels.nunique():
                cure += f"; if it tells each row's subject, --groups {name!r}"
            notes.append(f"{WARNING}column {name!r} alone tells the class. {cure}")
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
    if named is not None:
        notes += [
            f"{WARNING}--groups {options.groups!r} lets the rows of one {name!r} be split up"
            for name, column in subjects.items()
            if not _holds(named, column)
        ]
        return features, cells.as_text(named)
    if options.no_groups or not subjects:
        return features, None
    return features, cells.as_text(_widest_subject(subjects))


def _named_subjects(column: pd.Series, found: Id | None) -> pd.Series:
    """Return each row's subject from the column that --groups names."""
    if found and found.subjects is not None:
        return found.subjects
    if column.dropna().is_unique:
        raise LuciolaError(
            f"No two rows share a value of {column.name!r}, so --groups would keep none together. "
            "If a part of the value names the subject, put that part in a column of its own. If "
            f"each row is another subject, pass --drop {column.name!r} instead."
        )
    return column


def _holds(outer: pd.Series, inner: pd.Series) -> bool:
    """Whether rows that share an inner id share the outer one, as a visit's share a patient."""
    return not (outer.groupby(inner).nunique() > 1).any()


def _question(
    doubtful: dict[str, Id], table: Columns, subjects: list[pd.Series], options: ReadOptions
) -> LuciolaError:
    """Build the error for the columns that may be ids, with the flag for each answer.

    --groups is offered only if it would split none of the `subjects` that are already known.
    """
    (name, found), *others = doubtful.items()
    answers = [f"If it is an id, pass --drop {name!r}"]
    can_group = found.of_subjects and all(_holds(table[name], known) for known in subjects)
    if can_group and options.needs_target and not options.no_groups:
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
        text += f" Also in doubt: {listed(repr(other) for other, _ in others)}."
    return LuciolaError(text)


def _widest_subject(ids: Columns) -> pd.Series:
    """Return the id that holds the others together, as a patient's does the ids of visits."""
    widest = min(ids, key=lambda name: ids[name].nunique())
    for other in ids:
        if not _holds(ids[widest], ids[other]):
            raise LuciolaError(
                f"Both {widest!r} and {other!r} are ids that repeat. Name the one whose rows must "
                "stay on one side of a split with --groups, or pass --no-groups."
            )
    return ids[widest]
