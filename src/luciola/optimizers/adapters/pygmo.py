"""A class or object of a pygmo algorithm. The setting `population` is the adapter's."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pygmo

from luciola._util.arrays import Floats
from luciola.errors import OptimizerError, require_count
from luciola.optimizers.adapters.base import POPULATION, Adapter, Function, draw_seed
from luciola.optimizers.problem import Problem


class _Problem:
    def __init__(self, function: Function) -> None:
        self._function = function

    def fitness(self, x: Floats) -> list[float]:
        return [self._function(x)]

    def get_name(self) -> str:
        return "objective"

    def get_bounds(self) -> tuple[Floats, Floats]:
        return self._function.low, self._function.high


def _settings_of(algorithm: Any) -> str:
    """pygmo's description of an algorithm's settings, less its seed and generator."""
    if not isinstance(algorithm, pygmo.algorithm):
        algorithm = pygmo.algorithm(algorithm)
    return re.sub(r"(Seed|Pseudo-random number generator).*", "", algorithm.get_extra_info())


class Pygmo(Adapter):
    """The adapter for pygmo, which evolves one population again and again."""

    iterations_setting = "gen"

    def check(self) -> None:
        population = self.settings.pop("population", None)
        if isinstance(self.source, pygmo.algorithm):  # a user's own, whose generators need seeds
            self.source = self.source.extract(object) or self.source
        if not isinstance(self.source, type):
            self.require_no_settings()
            self._handle_single_generation()
        with self._in_plain_words():
            self._takes_generations = isinstance(self.source, type) and self._can_take(gen=1)
            algorithm = self._algorithm(1)
        if population is None:  # an ant colony needs enough members to fill its archive
            archive = re.search(r"Kernel: (\d+)", _settings_of(algorithm))
            population = max(POPULATION, int(archive[1]) if archive else 0)
        require_count("population", population)
        self.population = population

    @contextmanager
    def _in_plain_words(self) -> Iterator[None]:
        """Keep the reason from an error of pygmo's C++, and leave out its place in that code."""
        try:
            yield
        except (ValueError, NotImplementedError) as error:
            if not (reason := re.search(r"\nwhere: .*\nwhat: (.*)", str(error), re.DOTALL)):
                raise
            raise OptimizerError(
                f"pygmo's {self.name} cannot run: {' '.join(reason[1].split()).rstrip('.')}. "
                "Change its settings or `population`, or choose an algorithm for one objective "
                "with no constraints or gradient."
            ) from None

    def _handle_single_generation(self) -> None:
        """Replace an object that has gen=1 by its class if nothing else is set, or else warn.

        That is pygmo's default, and each `evolve` starts velocities and schedules afresh.
        """
        kind, settings = type(self.source), _settings_of(self.source)
        if "enerations: 1\n" not in settings or "Memory: true" in settings:
            return
        if kind.__module__.startswith("pygmo") and settings == _settings_of(kind()):
            self.source = kind
        else:
            warnings.warn(
                f"{self.name} has gen=1, so it restarts any velocities or schedule in each "
                "generation. Give its class with the settings, or set gen.",
                stacklevel=1,
            )

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        generations = self.iterations_for(problem) if self._takes_generations else 1
        algorithm, population = self._start(Function(problem), draw_seed(rng), generations)
        spent = 0
        while problem.evaluations > spent:  # in pygmo, a search goes on by evolving again
            spent = problem.evaluations
            with self._in_plain_words():
                population = algorithm.evolve(population)

    def run(self, function: Function, seed: int, iterations: int) -> None:
        algorithm, population = self._start(function, seed, iterations)
        with self._in_plain_words():
            algorithm.evolve(population)

    def _start(self, function: Function, seed: int, generations: int) -> tuple[Any, Any]:
        algorithm = self._algorithm(generations)
        if algorithm.has_set_seed():
            algorithm.set_seed(seed + 1)  # not the population's, whose draws it would repeat
        return algorithm, pygmo.population(_Problem(function), self.population, seed=seed)

    def _algorithm(self, generations: int) -> Any:
        if isinstance(self.source, pygmo.algorithm):
            return self.source.__deepcopy__({})
        if not isinstance(self.source, type):
            return pygmo.algorithm(self.source)  # which copies it
        if self._takes_generations:
            return pygmo.algorithm(self.instantiate(gen=generations))
        return pygmo.algorithm(self.instantiate())

    def _can_take(self, **more: Any) -> bool:
        """Whether the class accepts these settings. A compiled one has no signature to read."""
        try:
            self.instantiate(**more)
        except TypeError:
            return False
        return True
