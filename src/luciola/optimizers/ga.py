"""A real-coded genetic algorithm with Deb's crossover and mutation.

Crossover: K. Deb and R. B. Agrawal (1995), Simulated binary crossover for continuous search space,
Complex Systems 9(2), 115-148. Mutation: K. Deb and M. Goyal (1996), A combined genetic adaptive
search (GeneAS) for engineering design, Computer Science and Informatics 26(4), 30-45.
Both operators are in their unbounded forms, and a gene that leaves the box is clipped.
"""

from dataclasses import dataclass

import numpy as np

from luciola._util.arrays import Floats
from luciola.errors import require_count, require_number
from luciola.kernels.compiler import borrowing, inlined, kernel
from luciola.kernels.maths import clip, clip_lanes, copy_point, exp, log, ranking
from luciola.kernels.random_stream import Stream, new_stream, uniforms
from luciola.kernels.records import compilable
from luciola.kernels.simd import PART, add, load_part, multiply, store_part, subtract, where_less
from luciola.optimizers.compiled_loop import compiled_loop, is_running
from luciola.optimizers.problem import Problem


@compilable
@dataclass(frozen=True)
class Genetic:
    """Binary tournament, simulated binary crossover, polynomial mutation and elitism.

    Parameters
    ----------
    population
        The number of parents, and of children. The best `population` of both survive.
    crossover_rate
        The probability that a pair is crossed, and not copied.
    crossover_eta
        The crossover's distribution index. A larger one keeps children nearer to their parents.
    mutations
        How many of a child's genes mutate, on average.
    mutation_eta
        The mutation's distribution index. A larger one makes smaller changes.
    """

    population: int = 20
    crossover_rate: float = 0.9
    crossover_eta: float = 2.0
    mutations: float = 1.0
    mutation_eta: float = 20.0

    def __post_init__(self) -> None:
        require_count("population", self.population, 2)
        require_number("crossover_rate", self.crossover_rate, 0, 1)
        for name in ("crossover_eta", "mutations", "mutation_eta"):
            require_number(name, getattr(self, name))

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        """Breed generations until `problem` ends the search; see `Optimizer.search`."""
        stream = new_stream(rng)
        self._loop(problem, rng.random((self.population, problem.dimension)), stream)

    @compiled_loop
    def _loop(self, problem: Problem, parents: Floats, stream: Stream) -> None:
        values = problem.evaluate(parents.copy())  # the parents are replaced in place
        crossover_rate, crossover_eta = float(self.crossover_rate), float(self.crossover_eta)
        mutation_rate, mutation_eta = self.mutations / problem.dimension, float(self.mutation_eta)
        while is_running(problem):
            children = np.empty(parents.shape)
            _cross(parents, values, crossover_rate, crossover_eta, stream, children)
            _mutate(children, mutation_rate, mutation_eta, stream)
            _survive(parents, values, children, problem.evaluate(children))


@borrowing
def _tournament(values: Floats, u: float, v: float) -> int:
    """The better of the two parents that the uniform numbers pick."""
    first, second = int(u * len(values)), int(v * len(values))
    return first if values[first] <= values[second] else second


@inlined
def _room_for(count: int) -> Floats:
    """Ones, padded to whole vectors, since a root that is left over takes as long as a vector."""
    return np.ones(-(-count // PART) * PART)


@borrowing
def _take_roots(bases: Floats, eta: float) -> None:
    """Raise each to the power 1 / (eta + 1). Two short loops overlap better than one long one."""
    for n in range(len(bases)):
        bases[n] = log(max(bases[n], 1e-300)) / (eta + 1.0)
    for n in range(len(bases)):
        bases[n] = exp(bases[n])


@inlined
def _spread_factors(u: Floats, eta: float) -> Floats:
    """Deb and Agrawal's beta for each draw: the children's distance over their parents'."""
    beta = _room_for(len(u))
    for n in range(len(u)):
        beta[n] = 2.0 * u[n] if u[n] <= 0.5 else 0.5 / (1.0 - u[n])
    _take_roots(beta, eta)
    return beta[: len(u)]


@inlined
def _perturbations(u: Floats, eta: float) -> Floats:
    """Deb and Goyal's delta for each draw, from -1 to 1 box widths."""
    delta = _room_for(len(u))
    for n in range(len(u)):
        delta[n] = 2.0 * u[n] if u[n] < 0.5 else 2.0 - 2.0 * u[n]
    _take_roots(delta, eta)
    for n in range(len(u)):
        delta[n] = delta[n] - 1.0 if u[n] < 0.5 else 1.0 - delta[n]
    return delta[: len(u)]


@kernel
def _cross(
    parents: Floats, values: Floats, rate: float, eta: float, stream: Stream, children: Floats
) -> None:
    """Fill `children` by simulated binary crossover of parents that tournaments pick."""
    population, dimension = parents.shape
    pairs = (population + 1) // 2
    # Each pair has two draws for each parent's tournament, and one for whether to cross.
    pair_draws = uniforms(stream, 5 * pairs).reshape(pairs, 5)
    exchange_draws = uniforms(stream, pairs * dimension).reshape(pairs, dimension)
    beta = _spread_factors(uniforms(stream, pairs * dimension), eta).reshape(pairs, dimension)

    for pair in range(pairs):
        mother = _tournament(values, pair_draws[pair, 0], pair_draws[pair, 1])
        father = _tournament(values, pair_draws[pair, 2], pair_draws[pair, 3])
        # In an odd population the last pair has room for one child: the first, written last.
        first, second = 2 * pair, min(2 * pair + 1, population - 1)
        if pair_draws[pair, 4] >= rate:  # the children are copies
            copy_point(parents, father, children, second)
            copy_point(parents, mother, children, first)
            continue
        for k in range(0, dimension, PART):
            # c = (p1 + p2) / 2 +- beta (p1 - p2) / 2; a coin decides which child takes which.
            p1, p2 = load_part(parents, mother, k), load_part(parents, father, k)
            middle = multiply(0.5, add(p1, p2))
            half = where_less(load_part(exchange_draws, pair, k), 0.5, -0.5, 0.5)
            reach = multiply(multiply(half, subtract(p1, p2)), load_part(beta, pair, k))
            store_part(children, second, k, clip_lanes(subtract(middle, reach)))
            store_part(children, first, k, clip_lanes(add(middle, reach)))


@kernel
def _mutate(children: Floats, rate: float, eta: float, stream: Stream) -> None:
    """Apply polynomial mutation in place, to each gene with probability `rate`."""
    genes = children.reshape(children.size)
    draws = uniforms(stream, children.size)
    mutated = np.empty(len(genes), dtype=np.intp)
    count = 0
    for gene in range(len(genes)):
        mutated[np.uintp(count)] = gene  # it stays only if it is counted, which saves a branch
        count += draws[gene] < rate
    u = draws[:count]
    for n in range(count):
        u[n] = draws[mutated[n]] / min(rate, 1.0)  # uniform again, as it fell under the rate
    for n, delta in enumerate(_perturbations(u, eta)):
        genes[mutated[n]] = clip(genes[mutated[n]] + delta)


@kernel
def _survive(parents: Floats, values: Floats, children: Floats, child_values: Floats) -> None:
    """Put the survivors in `parents`, and their values in `values`. A child wins a tie."""
    population = len(parents)
    pooled = np.empty(2 * population)
    for i in range(population):
        pooled[i], pooled[population + i] = child_values[i], values[i]
    old_parents = parents.copy()
    for rank, i in enumerate(ranking(pooled)[:population]):
        values[rank] = pooled[i]
        if i < population:
            copy_point(children, i, parents, rank)
        else:
            copy_point(old_parents, i - population, parents, rank)
