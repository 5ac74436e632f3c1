"""A real-coded genetic algorithm with Deb's crossover and mutation.

Crossover: K. Deb and R. B. Agrawal (1995), Simulated binary crossover for continuous search space,
Complex Systems 9(2), 115-148. Mutation: K. Deb and M. Goyal (1996), A combined genetic adaptive
search (GeneAS) for engineering design, Computer Science and Informatics 26(4), 30-45.
Both operators are in their unbounded forms, and a gene that leaves the box is clipped.
"""

from dataclasses import dataclass

import numpy as np

from luciola.arrays import Floats
from luciola.errors import require_count, require_number
from luciola.kernels.compiler import inlined, kernel
from luciola.kernels.maths import clip, copy_row, exp, log, ranking
from luciola.kernels.stream import Stream, new_stream, uniforms
from luciola.optimizers.problem import Problem


@dataclass(frozen=True)
class Genetic:
    """Binary tournament, simulated binary crossover, polynomial mutation and elitism.

    The best `population` of parents and children survive. A child has `mutations` mutated genes
    on average, and a larger `eta` keeps it nearer to its parents.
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
        stream = new_stream(rng)
        parents = rng.random((self.population, problem.dimension))
        values = problem.evaluate(parents)
        crossover = float(self.crossover_rate), float(self.crossover_eta)
        mutation = self.mutations / problem.dimension, float(self.mutation_eta)
        while True:
            children = _cross(parents, values, *crossover, stream)
            _mutate(children, *mutation, stream)
            parents = _survive(parents, values, children, problem.evaluate(children))


@inlined
def _tournament(values: Floats, u: float, v: float) -> int:
    """The better of the two parents that the uniform numbers pick."""
    first, second = int(u * len(values)), int(v * len(values))
    return first if values[first] <= values[second] else second


@inlined
def _root(base: float, eta: float) -> float:
    """base ** (1 / (eta + 1))"""
    return exp(log(max(base, 1e-300)) / (eta + 1.0))


@inlined
def _spread_factor(u: float, eta: float) -> float:
    """Deb and Agrawal's beta: the children's distance over their parents'."""
    contracting = u <= 0.5
    return _root(2.0 * u if contracting else 0.5 / (1.0 - u), eta)


@inlined
def _perturbation(u: float, eta: float) -> float:
    """Deb and Goyal's delta, from -1 to 1 box widths."""
    if u < 0.5:
        return _root(2.0 * u, eta) - 1.0
    return 1.0 - _root(2.0 - 2.0 * u, eta)


@kernel
def _cross(parents: Floats, values: Floats, rate: float, eta: float, stream: Stream) -> Floats:
    population, dimension = parents.shape
    pairs = (population + 1) // 2
    children = np.empty((2 * pairs, dimension))
    pair_draws = uniforms(stream, 5 * pairs).reshape(pairs, 5)
    mother_draws, father_draws = pair_draws[:, 0:2], pair_draws[:, 2:4]
    crossover_draws = pair_draws[:, 4]
    exchange_draws = uniforms(stream, pairs * dimension).reshape(pairs, dimension)
    spread_draws = uniforms(stream, pairs * dimension)
    spreads = np.empty(len(spread_draws))
    for n in range(len(spreads)):  # a loop of its own, so that the compiler vectorises it
        spreads[n] = _spread_factor(spread_draws[n], eta)
    beta = spreads.reshape(pairs, dimension)

    for pair in range(pairs):
        mother = _tournament(values, mother_draws[pair, 0], mother_draws[pair, 1])
        father = _tournament(values, father_draws[pair, 0], father_draws[pair, 1])
        copy_row(parents, mother, children, 2 * pair)
        copy_row(parents, father, children, 2 * pair + 1)
        if crossover_draws[pair] >= rate:
            continue  # the children stay copies
        for k in range(dimension):
            # c = (p1 + p2) / 2 +- beta (p1 - p2) / 2; a coin decides which child takes which.
            middle = 0.5 * (parents[mother, k] + parents[father, k])
            reach = 0.5 * (parents[mother, k] - parents[father, k]) * beta[pair, k]
            reach = -reach if exchange_draws[pair, k] < 0.5 else reach
            children[2 * pair, k] = clip(middle + reach)
            children[2 * pair + 1, k] = clip(middle - reach)
    return children[:population]


@kernel
def _mutate(children: Floats, rate: float, eta: float, stream: Stream) -> None:
    population, dimension = children.shape
    draws = uniforms(stream, population * dimension).reshape(population, dimension)
    for i in range(population):
        for k in range(dimension):
            if draws[i, k] < rate:
                u = draws[i, k] / min(rate, 1.0)  # uniform again, given that it fell under the rate
                children[i, k] = clip(children[i, k] + _perturbation(u, eta))


@kernel
def _survive(parents: Floats, values: Floats, children: Floats, child_values: Floats) -> Floats:
    """Return the survivors, and put their values in `values`. A child wins a tie."""
    population = len(parents)
    pooled = np.empty(2 * population)
    for i in range(population):
        pooled[i], pooled[population + i] = child_values[i], values[i]
    survivors = np.empty_like(parents)
    for place, i in enumerate(ranking(pooled)[:population]):
        values[place] = pooled[i]
        if i < population:
            copy_row(children, i, survivors, place)
        else:
            copy_row(parents, i - population, survivors, place)
    return survivors
