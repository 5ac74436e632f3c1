"""The firefly algorithm, in Yang's n-dimensional form.

X.-S. Yang (2009), Firefly algorithms for multimodal optimization, in Stochastic Algorithms:
Foundations and Applications, LNCS 5792, 169-178. Eq. 4 is the move as Senthilnath, Omkar and Mani
(2011) number it. A lower value is a brighter light. In plain form, a generation is:

    for each firefly i:
        for each strictly brighter j, brightest first, where it stood when the generation began:
            r = |x_i - x_j|
            beta = beta_min + (beta0 - beta_min) exp(-gamma r^2)
            x_i += beta (x_j - x_i) + alpha (u - 1/2), with a new uniform u for each coordinate

The floor `beta_min` and the falling `alpha` are additions to the paper's form.
"""

from dataclasses import dataclass

import numpy as np

from luciola._util.arrays import Floats
from luciola.errors import require_count, require_number
from luciola.kernels.compiler import kernel
from luciola.kernels.maths import clip, exp, power, ranking, squared_distance
from luciola.kernels.random_stream import Stream, draw, in_whole_rounds, new_stream
from luciola.kernels.records import compilable
from luciola.kernels.simd import PART, add, load_part, multiply, store_part, subtract
from luciola.optimizers.compiled_loop import compiled_loop, is_running
from luciola.optimizers.problem import Problem

_GROUP = 8
"""So many exponentials take as long as one, so their loop is padded to whole groups."""


@compilable
@dataclass(frozen=True)
class Firefly:
    """Each firefly moves toward every brighter one, with a random step that shrinks.

    `beta_min=0, alpha_decay=1` is the textbook form.

    Parameters
    ----------
    population
        The number of fireflies.
    alpha
        The width of the random step at the start, in box widths.
    alpha_decay
        The share of `alpha` that is left at the end. It falls geometrically over the budget.
    beta0
        The attractiveness at distance 0.
    beta_min
        The attractiveness far away.
    gamma
        The absorption of light: how fast attractiveness falls with the squared distance.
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
        """Move the swarm until `problem` ends the search; see `Optimizer.search`."""
        stream = new_stream(rng)
        self._loop(problem, rng.random((self.population, problem.dimension)), stream)

    @compiled_loop
    def _loop(self, problem: Problem, positions: Floats, stream: Stream) -> None:
        while is_running(problem):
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
    """Return the positions after each firefly has moved toward every brighter one, by Eq. 4."""
    population, dimension = positions.shape
    moved = positions.copy()
    order = ranking(values)
    r_squared, beta = np.zeros(population + _GROUP), np.empty(population + _GROUP)
    draws = np.empty(in_whole_rounds(moved.size))
    u = draws[: moved.size].reshape(moved.shape)
    # The plain form with its loops swapped. Fireflies do not affect each other within a
    # generation, so all that follow j can take each step together, which is much faster.
    for rank in range(population):
        j = order[rank]
        first_dimmer = rank
        while first_dimmer < population and values[order[first_dimmer]] <= values[j]:
            first_dimmer += 1
        dimmer = population - first_dimmer
        for n in range(dimmer):
            r_squared[n] = squared_distance(moved, order[first_dimmer + n], positions, j)
        for n in range(-(-dimmer // _GROUP) * _GROUP):
            beta[n] = beta_min + (beta0 - beta_min) * exp(-gamma * r_squared[n])  # attractiveness
        draw(stream, draws, dimmer * dimension)
        for n in range(dimmer):
            i, attractiveness = order[first_dimmer + n], beta[n]
            for k in range(0, dimension, PART):
                x = load_part(moved, i, k)
                attraction = multiply(attractiveness, subtract(load_part(positions, j, k), x))
                random_step = multiply(alpha, subtract(load_part(u, n, k), 0.5))
                store_part(moved, i, k, add(x, add(attraction, random_step)))  # Eq. 4
    return moved


@kernel
def clip_to_box(positions: Floats) -> None:
    coordinates = positions.reshape(positions.size)
    for n in range(len(coordinates)):
        coordinates[n] = clip(coordinates[n])
