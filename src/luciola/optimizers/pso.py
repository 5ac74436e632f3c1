"""Particle swarm optimization with constriction coefficients.

M. Clerc and J. Kennedy (2002), The particle swarm: explosion, stability, and convergence in a
multidimensional complex space, IEEE Transactions on Evolutionary Computation 6(1), 58-73.
"""

from dataclasses import dataclass

import numpy as np

from luciola._util.arrays import Floats
from luciola.errors import require_count, require_number
from luciola.kernels.compiler import borrowing, kernel
from luciola.kernels.maths import clip, copy_point
from luciola.kernels.random_stream import Stream, new_stream, uniforms
from luciola.kernels.records import compilable
from luciola.optimizers.compiled_loop import compiled_loop, is_running
from luciola.optimizers.problem import Problem


@compilable
@dataclass(frozen=True)
class ParticleSwarm:
    """Each particle is drawn to its own best point and to the best of its neighbours'.

    Parameters
    ----------
    population
        The number of particles.
    chi
        The constriction coefficient, which scales each new velocity.
    phi
        The acceleration coefficient of each of the two pulls.
    reach
        Particles sit on a ring, and see this many others on each side. Half the population or more
        gives the global-best swarm.
    max_speed
        The cap on the speed in each coordinate, in box widths a step.
    """

    population: int = 20
    chi: float = 0.7298
    phi: float = 2.05
    reach: int = 2
    max_speed: float = 0.2

    def __post_init__(self) -> None:
        require_count("population", self.population, 2)
        require_count("reach", self.reach)
        for name in ("chi", "phi", "max_speed"):
            require_number(name, getattr(self, name))

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        """Fly the swarm until `problem` ends the search; see `Optimizer.search`."""
        stream = new_stream(rng)
        positions = rng.random((self.population, problem.dimension))
        velocities = (rng.random(positions.shape) - positions) / 2
        self._loop(problem, positions, velocities, np.full(self.population, np.inf), stream)

    @compiled_loop
    def _loop(
        self,
        problem: Problem,
        positions: Floats,
        velocities: Floats,
        best_values: Floats,
        stream: Stream,
    ) -> None:
        bests = positions.copy()
        chi, phi = float(self.chi), float(self.phi)
        reach, max_speed = int(self.reach), float(self.max_speed)
        while is_running(problem):
            values = problem.evaluate(positions)
            _fly(
                positions,
                values,
                velocities,
                bests,
                best_values,
                chi,
                phi,
                reach,
                max_speed,
                stream,
            )


@borrowing
def _remember(positions: Floats, values: Floats, bests: Floats, best_values: Floats) -> None:
    """Update each particle's personal best."""
    for i in range(len(positions)):
        if values[i] < best_values[i]:
            best_values[i] = values[i]
            copy_point(positions, i, bests, i)


@borrowing
def _leader(best_values: Floats, i: int, reach: int) -> int:
    """The best of particle i and its neighbours on the ring."""
    population = len(best_values)
    leader, lowest = i, best_values[i]
    neighbour = (i - reach) % population
    for _ in range(2 * reach + 1):
        if best_values[neighbour] < lowest:
            leader, lowest = neighbour, best_values[neighbour]
        neighbour = neighbour + 1 if neighbour + 1 < population else 0
    return leader


@borrowing
def _move(
    positions: Floats,
    velocities: Floats,
    bests: Floats,
    leaders: Floats,
    u: Floats,
    chi: float,
    phi: float,
    max_speed: float,
) -> None:
    """Update each coordinate's velocity and position. `u` has two uniform numbers for each."""
    # One loop over all the swarm's coordinates is much faster than a short one for each particle.
    size = positions.size
    x, v = positions.reshape(size), velocities.reshape(size)
    own_best, ring_best = bests.reshape(size), leaders.reshape(size)
    u1, u2 = u[:size], u[size:]
    for n in range(size):
        pull = u1[n] * (own_best[n] - x[n]) + u2[n] * (ring_best[n] - x[n])
        speed = min(max(chi * (v[n] + phi * pull), -max_speed), max_speed)
        free = x[n] + speed
        x[n] = clip(free)
        # A particle that stopped dead at a wall could stick there, so it rebounds.
        v[n] = speed if (free >= 0.0) & (free <= 1.0) else -0.5 * speed


@kernel
def _fly(
    positions: Floats,
    values: Floats,
    velocities: Floats,
    bests: Floats,
    best_values: Floats,
    chi: float,
    phi: float,
    reach: int,
    max_speed: float,
    stream: Stream,
) -> None:
    """Take one step in place: update the personal bests, the velocities and the positions."""
    _remember(positions, values, bests, best_values)
    leaders = np.empty_like(bests)
    for i in range(len(positions)):
        copy_point(bests, _leader(best_values, i, reach), leaders, i)
    u = uniforms(stream, 2 * positions.size)
    _move(positions, velocities, bests, leaders, u, chi, phi, max_speed)
