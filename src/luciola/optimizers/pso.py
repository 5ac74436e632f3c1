"""Particle swarm optimization with constriction coefficients.

M. Clerc and J. Kennedy (2002), The particle swarm: explosion, stability, and convergence in a
multidimensional complex space, IEEE Transactions on Evolutionary Computation 6(1), 58-73.
"""

from dataclasses import dataclass

import numpy as np

from luciola._util.arrays import Floats
from luciola.errors import require_count, require_number
from luciola.kernels.compiler import inlined, kernel
from luciola.kernels.maths import clip, copy_row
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


@inlined
def _remember(positions: Floats, values: Floats, bests: Floats, best_values: Floats) -> None:
    """Update each particle's personal best."""
    for i in range(len(positions)):
        if values[i] < best_values[i]:
            best_values[i] = values[i]
            copy_row(positions, i, bests, i)


@inlined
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
    population, dimension = positions.shape
    u = uniforms(stream, 2 * population * dimension).reshape(2, population, dimension)
    for i in range(population):
        leader = _leader(best_values, i, reach)
        for k in range(dimension):
            x = positions[i, k]
            pull = u[0, i, k] * (bests[i, k] - x) + u[1, i, k] * (bests[leader, k] - x)
            speed = min(max(chi * (velocities[i, k] + phi * pull), -max_speed), max_speed)
            positions[i, k] = clip(x + speed)
            # A particle that stopped dead at a wall could stick there, so it rebounds.
            velocities[i, k] = speed if 0.0 <= x + speed <= 1.0 else -0.5 * speed
