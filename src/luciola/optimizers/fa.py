"""The firefly algorithm, in Yang's n-dimensional form."""

from dataclasses import dataclass

import numpy as np

from luciola.arrays import Floats
from luciola.errors import require_count, require_number
from luciola.kernels.compiler import kernel
from luciola.kernels.maths import clip, exp, power, ranking, squared_distance
from luciola.kernels.stream import Stream, new_stream, uniforms
from luciola.optimizers.problem import Problem


@dataclass(frozen=True)
class Firefly:
    """Each firefly moves toward every brighter one, with a random step that shrinks.

    `alpha` falls geometrically over the budget, to `alpha * alpha_decay`.
    `beta_min=0, alpha_decay=1` is the textbook form.
    """

    population: int = 20
    alpha: float = 0.25
    alpha_decay: float = 0.001
    beta0: float = 1.0
    beta_min: float = 0.2
    gamma: float = 1.0

    def __post_init__(self) -> None:
        require_count("population", self.population, 2)
        require_number("alpha_decay", self.alpha_decay, 1e-300, 1)
        for name in ("alpha", "beta0", "beta_min", "gamma"):
            require_number(name, getattr(self, name))

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        stream = new_stream(rng)
        positions = rng.random((self.population, problem.dimension))
        while True:
            values = problem.evaluate(positions)
            positions = self.attract(positions, values, self.cooling(problem), stream)
            clip_to_box(positions)

    def cooling(self, problem: Problem) -> float:
        """The share of `alpha` that is left."""
        return power(float(self.alpha_decay), problem.progress)

    def attract(self, positions: Floats, values: Floats, cooling: float, stream: Stream) -> Floats:
        """Return the positions after one generation's moves, not yet clipped."""
        beta0, beta_min, gamma = float(self.beta0), float(self.beta_min), float(self.gamma)
        return _attract(positions, values, self.alpha * cooling, beta0, beta_min, gamma, stream)


@kernel
def _attract(
    positions: Floats,
    values: Floats,
    alpha: float,
    beta0: float,
    beta_min: float,
    gamma: float,
    stream: Stream,
) -> Floats:
    population, dimension = positions.shape
    moved = positions.copy()
    order = ranking(values)
    beta = np.empty(population)
    # Each firefly meets the brighter ones from the brightest down. Fireflies do not affect each
    # other within a generation, so all that follow j can move at once, which is much faster.
    for place in range(population):
        j = order[place]
        while place < population and values[order[place]] <= values[j]:
            place += 1
        dimmer = order[place:]
        for n, i in enumerate(dimmer):
            beta[n] = squared_distance(moved, i, positions, j)
        for n in range(len(dimmer)):
            beta[n] = beta_min + (beta0 - beta_min) * exp(-gamma * beta[n])
        u = uniforms(stream, len(dimmer) * dimension).reshape(len(dimmer), dimension)
        for n, i in enumerate(dimmer):
            pull = beta[n]
            for k in range(dimension):
                step = pull * (positions[j, k] - moved[i, k]) + alpha * (u[n, k] - 0.5)
                moved[i, k] += step  # Eq. 4
    return moved


@kernel
def clip_to_box(positions: Floats) -> None:
    for i in range(len(positions)):
        for k in range(positions.shape[1]):
            positions[i, k] = clip(positions[i, k])
