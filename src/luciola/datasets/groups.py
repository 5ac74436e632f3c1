"""Finds the rows that must stay on one side of a split: a subject's, and copies of one row."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from luciola._util.arrays import Flags, Floats, Ints
from luciola.datasets.copies import are_ordinary, find_copies, row_hashes
from luciola.datasets.levels import encode, find_levels, in_order

_KEPT = "stay on one side of each split (--no-groups undoes this)"


def find_groups(
    data: pd.DataFrame, target: pd.Series | None, subjects: pd.Series | None = None
) -> tuple[Ints | None, list[str]]:
    """Give one number to the rows of a subject, and to the copies of a row.

    Two subjects that share a copied row are one group, unless ordinary rows would chain many
    together. The numbers do not depend on the order of the rows.

    Parameters
    ----------
    data, target
        The inputs and the labels. Copies are equal in all the inputs, whatever their labels.
    subjects
        Whose each row is. A row with a blank is nobody else's.

    Returns
    -------
    Each row's group, from 0, or None if each row is alone; and notes that say what was found.
    """
    if subjects is None and not data.iloc[:, :6].duplicated().any():
        return None, []  # a few columns tell all the rows apart, which saves time on a large table
    values = encode(data, find_levels(data))
    labels = np.zeros(len(data), dtype=np.intp) if target is None else _codes(target)
    owners = np.full(len(data), -1) if subjects is None else _codes(subjects)
    hashes = row_hashes(values)
    is_copied = find_copies(values, labels, hashes)

    notes, links = [], []
    named = np.flatnonzero(owners >= 0)
    if subjects is not None and len(named) > owners.max() + 1:
        links.append(_links(named, owners))
        blank = len(data) - len(named)
        notes.append(
            f"column {subjects.name!r} names {owners.max() + 1} subject(s), and the rows of each "
            + _KEPT
            + (f"; {blank} row(s) name none" if blank else "")
        )
        is_ordinary = _ordinary_rows(values, hashes, is_copied, owners)
        is_copied &= ~is_ordinary
        if is_ordinary.any():
            notes.append(
                f"{is_ordinary.sum()} row(s) equal others, but are so common among the subjects "
                "that they are not kept together as copies"
            )
    if copies := is_copied.sum() - len(np.unique(hashes[is_copied])):
        links.append(_links(np.flatnonzero(is_copied), hashes))
        notes.append(f"{copies} row(s) are copies of others, and a row and its copies {_KEPT}")
    if not links:
        return None, []

    order = np.lexsort((owners, labels, hashes))
    groups = np.empty(len(data), dtype=np.intp)
    groups[order] = pd.factorize(_components(links, len(data))[order])[0]
    if len(links) > 1:
        notes.append(f"subjects and copies together make {groups.max() + 1} group(s)")
    return groups, notes


def _ordinary_rows(values: Floats, hashes: Ints, is_equal: Flags, owners: Ints) -> Flags:
    """Mark the equal rows that would join a crowd of subjects, and are no copies.

    Either the whole crowd has the row, as it has a first visit of all zeros; or rows that often
    agree by chance would chain it together.
    """
    is_shared = is_equal & _is_of_crowd(owners, hashes)
    is_left = is_equal & ~is_shared
    links = [_links(np.flatnonzero(owners >= 0), owners), _links(np.flatnonzero(is_left), hashes)]
    is_chained = is_left & _is_of_crowd(owners, _components(links, len(owners)))
    if is_chained.any() and are_ordinary(values, hashes, is_chained):
        return is_shared | is_chained
    return is_shared


def _is_of_crowd(owners: Ints, keys: Ints) -> Flags:
    """Mark the rows whose key more than five subjects have, and more than a tenth of them all."""
    is_named = owners >= 0
    subjects = pd.Series(owners[is_named]).groupby(keys[is_named]).nunique()
    return is_named & np.isin(keys, subjects.index[subjects > max(5, (owners.max() + 1) / 10)])


def _components(links: list[Ints], rows: int) -> Ints:
    """Give one number to the rows that the links join, directly or through others."""
    starts, ends = np.hstack(links)
    graph = coo_array((np.ones(len(starts)), (starts, ends)), shape=(rows, rows))
    return connected_components(graph, directed=False)[1]


def _codes(column: pd.Series) -> Ints:
    """Number the values in sorted order, and give a blank -1."""
    return pd.Index(in_order(column)).get_indexer(column.astype(object).astype("str"))


def _links(rows: Ints, keys: Ints) -> Ints:
    """Pair each of these rows with the first of them that has its key."""
    _, first, kinds = np.unique(keys[rows], return_index=True, return_inverse=True)
    return np.array([rows, rows[first[kinds]]])
