"""The artificial bee colony.

D. Karaboga and B. Basturk (2007), A powerful and efficient algorithm for numerical function
optimization: artificial bee colony (ABC) algorithm, Journal of Global Optimization 39, 459-471.
The modification rate: B. Akay and D. Karaboga (2012), A modified artificial bee colony algorithm
for real-parameter optimization, Information Sciences 192, 120-142.
"""

from dataclasses import dataclass

import numpy as np

from luciola._util.arrays import Floats, Ints
from luciola.errors import require_count, require_number
from luciola.kernels.compiler import kernel
from luciola.kernels.maths import clip, copy_point
from luciola.kernels.random_stream import Stream, new_stream, uniforms
from luciola.kernels.records import compilable
from luciola.optimizers.compiled_loop import compiled_loop, is_running
from luciola.optimizers.problem import Problem


@compilable
@dataclass(frozen=True)
class BeeColony:
    """Half the colony works one food source each, and half picks sources by their fitness.

    Parameters
    ----------
    population
        The number of bees, which is twice the number of sources.
    modification_rate
        A bee changes one coordinate, and each other one with this probability (Akay and Karaboga,
        2012). 0 is the first published form.
    limit
        A source that fails more than this many trials in a row is left to a scout. By default
        sources times dimensions.
    """

    population: int = 20
    modification_rate: float = 0.1
    limit: int | None = None

    def __post_init__(self) -> None:
        require_count("population", self.population, 4)
        require_number("modification_rate", self.modification_rate, 0, 1)
        if self.limit is not None:
            require_count("limit", self.limit)

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        """Forage until `problem` ends the search; see `Optimizer.search`."""
        stream = new_stream(rng)
        sources = rng.random((self.population // 2, problem.dimension))
        self._loop(problem, sources, np.arange(len(sources)), stream, rng)

    @compiled_loop
    def _loop(
        self,
        problem: Problem,
        sources: Floats,
        everyone: Ints,
        stream: Stream,
        rng: np.random.Generator,
    ) -> None:
        values = problem.evaluate(sources)
        failures = np.zeros(len(sources), dtype=np.intp)
        recruited = np.empty(len(sources), dtype=np.intp)
        limit = self.limit or sources.size
        rate = float(self.modification_rate)

        def forage(visited: Ints) -> int:
            trials = np.empty(sources.shape)
            _explore(sources, visited, rate, stream, trials)
            found = problem.evaluate(trials)
            return _keep_better(sources, values, failures, visited, trials, found)

        while is_running(problem):
            forage(everyone)  # employed bees
            _recruit(values, stream, recruited)
            most_failures = forage(recruited)  # onlookers
            if most_failures > limit and is_running(problem):  # a scout
                stalest = failures.argmax()
                for k in range(problem.dimension):
                    sources[stalest, k] = rng.random()
                values[stalest] = problem.evaluate(sources[stalest : stalest + 1])[0]
                failures[stalest] = 0


@kernel
def _explore(sources: Floats, visited: Ints, rate: float, stream: Stream, trials: Floats) -> None:
    """Put in `trials` a point near the source that each bee visits."""
    count, dimension = sources.shape
    choice = uniforms(stream, 2 * len(visited)).reshape(len(visited), 2)
    u = uniforms(stream, 2 * trials.size).reshape(2, len(visited), dimension)
    for bee, i in enumerate(visited):
        partner = (i + 1 + int(choice[bee, 0] * (count - 1))) % count
        certain = int(choice[bee, 1] * dimension)
        for k in range(dimension):
            x = sources[i, k]
            step = (2.0 * u[0, bee, k] - 1.0) * (x - sources[partner, k])
            trials[bee, k] = clip(x + step) if (u[1, bee, k] < rate) | (k == certain) else x


@kernel
def _keep_better(
    sources: Floats, values: Floats, failures: Ints, visited: Ints, trials: Floats, found: Floats
) -> int:
    """Move each source to its trial if that is better. Return the longest run of failures."""
    for bee, i in enumerate(visited):
        if found[bee] < values[i]:
            copy_point(trials, bee, sources, i)
            values[i], failures[i] = found[bee], 0
        else:
            failures[i] += 1
    return max(failures)


@kernel
def _recruit(values: Floats, stream: Stream, visited: Ints) -> None:
    """Choose the source that each onlooker visits, by a roulette wheel on Karaboga's fitness."""
    count = len(values)
    wheel = np.empty(count)
    total = 0.0
    for i in range(count):
        total += 1.0 / (1.0 + values[i]) if values[i] >= 0.0 else 1.0 - values[i]
        wheel[i] = total
    for bee, u in enumerate(uniforms(stream, count)):
        passed = 0
        for i in range(count - 1):
            passed += wheel[i] <= u * total
        visited[bee] = passed
