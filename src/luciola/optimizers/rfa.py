"""The repulsive firefly algorithm: a reconstruction from this paper's abstract.

D. Pandit, L. Zhang, S. Chattopadhyay, C. P. Lim and C. Liu (2018), A scattering and repulsive swarm
intelligence algorithm for solving global optimization problems, Knowledge-Based Systems 156, 12-42,
doi 10.1016/j.knosys.2018.05.002.
"""

from dataclasses import dataclass

import numpy as np

from luciola._util.arrays import Flags, Floats
from luciola.errors import require_number
from luciola.kernels.compiler import kernel
from luciola.kernels.maths import exp, ranking, squared_distance
from luciola.kernels.random_stream import Stream, uniforms
from luciola.kernels.records import compilable
from luciola.optimizers.compiled_loop import compiled_loop, is_running
from luciola.optimizers.fa import Firefly, clip_to_box
from luciola.optimizers.problem import Problem


@compilable
@dataclass(frozen=True)
class RepulsiveFirefly(Firefly):
    """A reconstruction: after attraction, all but the best flee the dimmest quarter's centre.

    Parameters
    ----------
    population, alpha, alpha_decay, beta0, beta_min, gamma
        As for `Firefly`.
    rho
        The strength of the repulsion at the start. It fades as the random step does.
    """

    rho: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        require_number("rho", self.rho)

    @compiled_loop
    def _loop(self, problem: Problem, positions: Floats, stream: Stream) -> None:
        nobody = np.zeros(len(positions), dtype=np.bool_)
        while is_running(problem):
            values = problem.evaluate(positions)
            positions = self.move(positions, values, nobody, self.cooling(problem), stream)

    def move(
        self, positions: Floats, values: Floats, ignored: Flags, cooling: float, stream: Stream
    ) -> Floats:
        """Attract, repel and clip. The `ignored` fireflies do not mark the region to flee."""
        moved = self.attract(positions, values, cooling, stream)
        # The swarm converges only if repulsion fades as the random step does.
        _repel(moved, positions, values, ignored, self.rho * cooling, float(self.gamma), stream)
        clip_to_box(moved)
        return moved


@kernel
def _repel(
    moved: Floats,
    positions: Floats,
    values: Floats,
    ignored: Flags,
    strength: float,
    gamma: float,
    stream: Stream,
) -> None:
    """Push all but the brightest in `moved` away from the centre of the dimmest quarter."""
    population, dimension = positions.shape
    order = ranking(values)
    dim_centre = np.zeros((1, dimension))
    counted = 0
    for i in order[::-1]:
        if not ignored[i] and counted < max(1, population // 4):
            counted += 1
            for k in range(dimension):
                dim_centre[0, k] += positions[i, k]
    for k in range(dimension):
        dim_centre[0, k] /= counted

    u = uniforms(stream, population)
    for i in order[1:]:
        push = strength * u[i] * exp(-gamma * squared_distance(moved, i, dim_centre, 0))
        for k in range(dimension):
            moved[i, k] += push * (moved[i, k] - dim_centre[0, k])
