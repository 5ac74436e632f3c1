"""The optimizers on standard test functions, each with its minimum at 0.

Scattering redraws one coordinate at a time, which suits a separable function, so rotated ones
stand beside the plain.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from luciola.arrays import Floats
from luciola.experiments.job import Job, Row
from luciola.experiments.own_methods import optimizer_of
from luciola.experiments.protocol import seed_from
from luciola.optimizers.problem import Objective, solve

DIMENSION = 10


def sphere(z: Floats) -> Floats:
    return (z * z).sum(axis=1)


def rosenbrock(z: Floats) -> Floats:
    return (100 * (z[:, 1:] - z[:, :-1] ** 2) ** 2 + (1 - z[:, :-1]) ** 2).sum(axis=1)


def rastrigin(z: Floats) -> Floats:
    return (z * z + 10 * (1 - np.cos(2 * np.pi * z))).sum(axis=1)


def schwefel(z: Floats) -> Floats:
    return (418.9828872724338 - z * np.sin(np.sqrt(np.abs(z)))).sum(axis=1)


def ackley(z: Floats) -> Floats:
    bowl = 20 * (1 - np.exp(-0.2 * np.sqrt((z * z).mean(axis=1))))
    return bowl + np.e - np.exp(np.cos(2 * np.pi * z).mean(axis=1))


def griewank(z: Floats) -> Floats:
    ripples = np.cos(z / np.sqrt(np.arange(1, z.shape[1] + 1))).prod(axis=1)
    return 1 + (z * z).sum(axis=1) / 4000 - ripples


@dataclass(frozen=True)
class Function:
    formula: Callable[[Floats], Floats]
    half_width: float
    shifted: bool = True
    rotated: bool = False

    def instance(self, rng: np.random.Generator) -> Objective:
        """The function on the unit box, with a random shift and rotation where it takes them."""
        centre = 0.2 + 0.6 * rng.random(DIMENSION) if self.shifted else 0.5
        rotation = random_rotation(rng)

        def objective(points: Floats) -> Floats:
            z = (points - centre) * (2 * self.half_width)
            # Written out, since a matrix product's rounding depends on the processor.
            return self.formula((z[:, None, :] * rotation).sum(axis=2) if self.rotated else z)

        return objective


FUNCTIONS = {
    "shifted sphere": Function(sphere, 100),
    "Rosenbrock": Function(rosenbrock, 2.048, shifted=False),
    "Schwefel": Function(schwefel, 500, shifted=False),
    "shifted Rastrigin": Function(rastrigin, 5.12),
    "rotated Rastrigin": Function(rastrigin, 5.12, rotated=True),
    "rotated Ackley": Function(ackley, 32.768, rotated=True),
    "rotated Griewank": Function(griewank, 600, rotated=True),
}


def random_rotation(rng: np.random.Generator) -> Floats:
    """Gram-Schmidt on normal draws, which is uniform over the orthogonal matrices."""
    axes = rng.normal(size=(DIMENSION, DIMENSION))
    for i, axis in enumerate(axes):
        for earlier in axes[:i]:
            axis -= (axis * earlier).sum() * earlier
        axis /= np.sqrt((axis * axis).sum())
    return axes


def run(job: Job, results: Path) -> Iterator[Row]:
    for method, name, number in product(job.methods, FUNCTIONS, job.splits):
        # Every optimizer meets the same instances, so runs are paired as splits are.
        objective = FUNCTIONS[name].instance(
            np.random.default_rng(seed_from(job.seed, name, number))
        )
        optimizer = optimizer_of(method)
        assert optimizer is not None
        seed, start = seed_from(job.seed, name, number, method.name, 0), time.process_time()
        solution = solve(optimizer, objective, DIMENSION, job.budget, np.random.default_rng(seed))
        yield {
            "dataset": name,
            "method": method.name,
            "split": number,
            "seed": seed,
            "fit_seconds": time.process_time() - start,
            "objective": solution.value,
            "evaluations": len(solution.history),
        }
