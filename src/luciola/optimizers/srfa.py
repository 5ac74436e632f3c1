"""The scattering and repulsive firefly algorithm: a reconstruction from this paper's abstract.

D. Pandit, L. Zhang, S. Chattopadhyay, C. P. Lim and C. Liu (2018), A scattering and repulsive swarm
intelligence algorithm for solving global optimization problems, Knowledge-Based Systems 156, 12-42,
doi 10.1016/j.knosys.2018.05.002.
"""

from dataclasses import dataclass

import numpy as np

from luciola._util.arrays import Flags, Floats
from luciola.errors import require_count, require_number
from luciola.kernels.compiler import kernel
from luciola.kernels.maths import ranking, squared_distance
from luciola.kernels.random_stream import Stream, uniforms
from luciola.kernels.records import compilable
from luciola.optimizers.compiled_loop import compiled_loop, is_running
from luciola.optimizers.problem import Problem
from luciola.optimizers.rfa import RepulsiveFirefly


@compilable
@dataclass(frozen=True)
class ScatteringRepulsiveFirefly(RepulsiveFirefly):
    """A reconstruction: the repulsive firefly, whose crowded weak members start afresh.

    Each of the `weakest` dimmest that lies within `radius` of a brighter firefly restarts from the
    best position, with about one coordinate redrawn.

    Parameters
    ----------
    population, alpha, alpha_decay, beta0, beta_min, gamma
        As for `Firefly`.
    rho
        As for `RepulsiveFirefly`.
    weakest
        How many of the dimmest fireflies may be scattered in a generation.
    radius
        How near a brighter firefly is too near, as a root mean square over coordinates.
    """

    weakest: int = 3
    radius: float = 0.05

    def __post_init__(self) -> None:
        super().__post_init__()
        require_count("weakest", self.weakest, 0)
        require_number("radius", self.radius)

    @compiled_loop
    def _loop(self, problem: Problem, positions: Floats, stream: Stream) -> None:
        scattered = np.zeros(len(positions), dtype=np.bool_)
        weakest, radius = int(self.weakest), float(self.radius)
        while is_running(problem):
            values = problem.evaluate(positions)
            moved = self.move(positions, values, scattered, self.cooling(problem), stream)
            scattered = _scatter(moved, positions, values, weakest, radius, stream)
            positions = moved


@kernel
def _scatter(
    moved: Floats, positions: Floats, values: Floats, weakest: int, radius: float, stream: Stream
) -> Flags:
    """Restart the crowded weak fireflies in `moved`, and return which those were."""
    population, dimension = positions.shape
    order = ranking(values)
    scattered = np.zeros(population, dtype=np.bool_)
    for i in order[max(1, population - weakest) :]:
        for j in range(population):
            near = squared_distance(positions, i, positions, j) < radius * radius * dimension
            if near and values[j] < values[i]:
                scattered[i] = True
                break
        if not scattered[i]:
            continue
        u = uniforms(stream, 2 * dimension + 1)
        redrawn = 0
        for k in range(dimension):
            redraw = u[k] * dimension < 1.0
            moved[i, k] = u[dimension + k] if redraw else positions[order[0], k]
            redrawn += redraw
        if not redrawn:
            k = int(u[-1] * dimension)
            moved[i, k] = u[dimension + k]
    return scattered
