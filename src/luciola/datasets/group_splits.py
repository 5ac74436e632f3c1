"""Divides groups of rows between training and testing, as evenly by class as they allow.

scikit-learn's StratifiedGroupKFold does not promise that every class trains, and takes minutes on a
large table with a few copies, where nearly every row is a group.
"""

import heapq

import numpy as np

from luciola._util.arrays import Flags, Ints

NEVER_TESTED = -1
"""In place of a fold, for rows that must always train."""


class GroupedRows:
    """A table's labels and groups, each numbered from 0 with none left out."""

    def __init__(self, labels: Ints, groups: Ints) -> None:
        from scipy.sparse import csc_array  # slow to import, and most jobs have no groups

        self._groups = groups
        self._by_class = csc_array((np.ones_like(labels), (groups, labels)))
        self._by_group = self._by_class.tocsr()
        self._sizes = np.bincount(groups)
        self._spread = np.diff(self._by_class.indptr)
        self._rarest_first = np.argsort(self._spread, kind="stable")
        self.can_be_tested: Flags = self._by_class @ (self._spread == 1).astype(np.intp) == 0
        """For each group, whether training can spare it: not if it holds the whole of a class."""

    def testable_classes(self) -> Flags:
        """Mark the classes that have rows in a group that can be tested."""
        return np.asarray(self._by_class.T @ self.can_be_tested.astype(np.intp) > 0)

    def split(self, train_share: float, rng: np.random.Generator) -> Flags:
        """Mark about `train_share` of each class's rows for training, in whole groups.

        Every class trains. It is tested too, unless that would leave some class with no training.
        """
        trains, is_placed = ~self.can_be_tested, ~self.can_be_tested
        for label in self._rarest_first:
            groups, rows = self._holding(label)
            free = rng.permutation(np.flatnonzero(~is_placed[groups]))
            reached = rows[trains[groups]].sum() + np.cumsum(np.r_[0, rows[free]])
            miss = np.abs(reached - train_share * rows.sum()) + rng.random(len(reached)) / 2
            miss[reached == rows.sum()] += rows.sum()
            miss[reached == 0] += 3 * rows.sum()
            trains[groups[free[: miss.argmin()]]] = True
            is_placed[groups] = True

        # A class whose groups all hold rarer ones had no say, and may lie on one side.
        for label in self._rarest_first:
            if not trains[groups := self._holding(label)[0]].any():
                trains[rng.choice(groups)] = True
        for label in self._rarest_first:
            if trains[groups := self._holding(label)[0]].all():
                for group in rng.permutation(groups):
                    if all(trains[others].any() for others in self._classmates(group)):
                        trains[group] = False
                        break
        return trains[self._groups]

    def folds(self, count: int, rng: np.random.Generator, *, tests_all: bool = False) -> Ints:
        """Give each row one of `count` folds, in whole groups, so that no fold has all of a class.

        A group that cannot be placed so is `NEVER_TESTED`, or with `tests_all` has a fold even so.
        """
        folds = np.full(len(self._sizes), NEVER_TESTED)
        totals = [0] * count
        for label in self._rarest_first:
            groups, rows = self._holding(label)
            is_placed = folds[groups] != NEVER_TESTED
            held = np.bincount(folds[groups[is_placed]], rows[is_placed], count).tolist()
            queue = sorted(zip(held, totals, range(count), strict=True))
            free = np.flatnonzero(~is_placed & (self.can_be_tested[groups] | tests_all))
            free = free[np.lexsort((rng.random(len(free)), -rows[free]))]
            sizes = self._sizes[groups[free]].tolist()
            chosen = []
            # The largest first, each to the fold with the fewest rows of the class.
            for own, size in zip(rows[free].tolist(), sizes, strict=True):
                of_class, _, fold = queue[0]
                totals[fold] += size
                heapq.heapreplace(queue, (of_class + own, totals[fold], fold))
                chosen.append(fold)
            folds[groups[free]] = chosen

        for label in self._rarest_first:
            groups = self._holding(label)[0]
            is_stuck = len(groups) > 1 and _is_one_fold(folds[groups])
            if is_stuck and not self._move_one(groups, folds, count) and not tests_all:
                folds[groups[-1]] = NEVER_TESTED
        return folds[self._groups]

    def _move_one(self, groups: Ints, folds: Ints, count: int) -> bool:
        """Move one of these groups to another fold, if that puts no class wholly in one fold."""
        for group in groups:
            full = {folds[rest[0]] for rest in self._classmates(group) if _is_one_fold(folds[rest])}
            if allowed := set(range(count)) - full:
                folds[group] = min(allowed)
                return True
        return False

    def _holding(self, label: int) -> tuple[Ints, Ints]:
        """Return the groups that have rows of this class, and how many each has."""
        span = slice(*self._by_class.indptr[label : label + 2])
        return self._by_class.indices[span], self._by_class.data[span]

    def _classmates(self, group: int) -> list[Ints]:
        """Return, for each of the group's classes, the other groups that have it."""
        labels = self._by_group.indices[slice(*self._by_group.indptr[group : group + 2])]
        holders = (self._holding(label)[0] for label in labels)
        return [groups[groups != group] for groups in holders]


def _is_one_fold(folds: Ints) -> bool:
    return len(folds) > 0 and folds[0] != NEVER_TESTED and bool((folds == folds[0]).all())
