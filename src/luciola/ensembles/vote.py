"""The hybrid's vote: its loss, and the ways to choose its three weights.

`confidences` are indexed by ensemble, row and class throughout.
"""

from dataclasses import dataclass, replace

import numpy as np

from luciola._util.arrays import Floats, Ints
from luciola.kernels.compiler import kernel
from luciola.kernels.objective import CompiledObjective
from luciola.kernels.packing import Packed, array, layout, unpack
from luciola.optimizers.by_name import get_optimizer
from luciola.optimizers.problem import Optimizer
from luciola.optimizers.run_search import solve

YARDSTICKS = ("majority", "equal", "grid")
GRID_STEPS = 100
_CONTESTS = layout(array(2), array(1, int), array(2), array(2), array(1, bool), int)


@dataclass(frozen=True)
class Vote:
    """Weights for the ensembles' confidences or, in a majority vote, for their labels."""

    weights: Floats
    majority: bool = False

    def combine(self, confidences: Floats) -> Floats:
        """The vote's confidences, by row and class."""
        blend = (self.weights[:, None, None] * confidences).sum(axis=0)
        if not self.majority:
            return blend
        ballots = confidences.argmax(axis=2)[..., None] == np.arange(confidences.shape[2])
        # The blend adds less than one ballot, so it only breaks ties.
        return (ballots.sum(axis=0) + blend / 2) / (len(confidences) + 0.5)

    def shrunk(self, trust: float) -> "Vote":
        """A copy whose weights lie the share `trust` of the way from equal ones to these."""
        return replace(self, weights=trust * self.weights + (1 - trust) / len(self.weights))

    def loss(self, confidences: Floats, labels: Ints) -> float:
        """The error rate, plus the Brier score scaled to less than one error, to break ties."""
        combined = self.combine(confidences)
        errors = (combined.argmax(axis=1) != labels).sum()
        combined[np.arange(len(labels)), labels] -= 1
        return float(errors + np.square(combined).sum(axis=1).mean() / 2) / len(labels)


class VoteLoss(CompiledObjective):
    """`Vote.loss` as an objective. A point of the unit box is scaled to weights that sum to 1."""

    def __init__(self, confidences: Floats, labels: Ints) -> None:
        truth = labels[:, None] == np.arange(confidences.shape[2])
        # With weights that sum to 1, the Brier score is a quadratic form in them.
        residuals = (confidences - truth).reshape(len(confidences), -1)
        brier_form = np.array([(one * residuals).sum(axis=1) for one in residuals]) / len(labels)

        # A class that all the ensembles rank under the true one loses whatever the weights.
        for_true_class = confidences[:, truth]
        rows, rivals = np.nonzero((confidences >= for_true_class[..., None]).any(axis=0) & ~truth)
        contests = Packed(
            _CONTESTS,
            brier_form,
            np.ascontiguousarray(rows),
            np.ascontiguousarray(for_true_class[:, rows].T),
            np.ascontiguousarray(confidences[:, rows, rivals].T),
            rivals < labels[rows],
            len(labels),
        )
        super().__init__(_loss, contests, 3)


def choose_vote(
    method: str | Optimizer,
    confidences: Floats,
    labels: Ints,
    budget: int,
    rng: np.random.Generator,
) -> Vote:
    """Fit the vote to out-of-fold confidences, with a yardstick or an optimizer."""
    if method in ("majority", "equal"):
        return Vote(np.full(3, 1 / 3), majority=method == "majority")
    loss = VoteLoss(confidences, labels)
    if method == "grid":
        grid = simplex_grid(GRID_STEPS)
        best = grid[loss(grid).argmin()]
    else:
        best = solve(get_optimizer(method), loss, 3, budget, rng).point
    return Vote(to_weights(best[None])[0])


def simplex_grid(steps: int) -> Floats:
    """Every triple of multiples of 1/steps that sums to 1."""
    low, high = np.triu_indices(steps + 1)
    return np.column_stack([low, high - low, steps - high]) / steps


@kernel
def to_weights(points: Floats) -> Floats:
    """Scale each point to three weights that sum to 1. The origin gets equal ones."""
    weights = np.empty_like(points)
    for p in range(len(points)):
        total = points[p, 0] + points[p, 1] + points[p, 2]
        for e in range(3):
            weights[p, e] = points[p, e] / total if total else 1 / 3
    return weights


@kernel
def _loss(points: Floats, contests: int, losses: Floats) -> None:
    """Put in `losses` each point's `Vote.loss`, from the contests that `VoteLoss` prepared.

    Contest n sets the three confidences in row `rows[n]`'s true class against those in one rival.
    """
    brier_form, rows, true_class, rival, rival_is_first, count = unpack(contests, _CONTESTS)
    weights = to_weights(points)
    for p in range(len(weights)):
        a, b, c = weights[p, 0], weights[p, 1], weights[p, 2]
        errors, last_wrong = 0, -1
        for n, row in enumerate(rows):
            true_score = a * true_class[n, 0] + b * true_class[n, 1] + c * true_class[n, 2]
            rival_score = a * rival[n, 0] + b * rival[n, 1] + c * rival[n, 2]
            lost = (rival_score > true_score) | ((rival_score == true_score) & rival_is_first[n])
            errors += lost & (row != last_wrong)
            last_wrong = row if lost else last_wrong
        brier = 0.0
        for e in range(3):
            for f in range(3):
                brier += weights[p, e] * weights[p, f] * brier_form[e, f]
        losses[p] = (errors + brier / 2) / count
