"""A plain function in EvoloPy's form. Further settings are passed to it by name."""

import inspect
from typing import Any

from luciola.adapters import EVOLOPY_FORM
from luciola.adapters.base import POPULATION, Adapter, Function, iterations_follow
from luciola.errors import LuciolaError, require_count, unknown
from luciola.optimizers.problem import Problem


class Evolopy(Adapter):
    def check(self) -> None:
        signature = inspect.signature(self.source)
        parameters = [*signature.parameters.values()]
        if any(p.kind == p.VAR_POSITIONAL for p in parameters[:6]):
            raise LuciolaError(f"{self.name} must name its arguments, as in {EVOLOPY_FORM}.")
        names = [p.name for p in parameters]
        if {"lb", "ub"} <= set(names) and names[1:3] != ["lb", "ub"]:
            raise LuciolaError(f"{self.name} must take its arguments in the order {EVOLOPY_FORM}.")
        *_, population, iterations = parameters[:6]
        if iterations.name in self.settings:
            raise iterations_follow(iterations.name)
        usual = population.default if isinstance(population.default, int) else POPULATION
        given = self.settings.pop("population", usual)
        self._population = self.settings.pop(population.name, given)
        require_count("population", self._population)
        if all(p.kind != p.VAR_KEYWORD for p in parameters):
            for name in self.settings.keys() - names[6:]:
                raise unknown(f"{self.name} setting", name, [population.name, *names[6:]])
        self._takes_seed = "seed" in names[6:] and "seed" not in self.settings
        self._wants_arrays = False
        try:
            signature.bind(*range(6), **self._keywords(0))
        except TypeError as error:
            raise LuciolaError(f"{self.name} is {error}; give it as a setting.") from None

    def iterations_for(self, problem: Problem) -> int:
        """EvoloPy passes numbers or lists as the bounds, and many copies of it expect arrays."""
        try:
            return super().iterations_for(problem)
        except (TypeError, IndexError, AttributeError):
            self._wants_arrays = not self._wants_arrays
            return super().iterations_for(problem)

    def run(self, function: Function, seed: int, iterations: int) -> None:
        bounds: list[Any] = [function.low, function.high]
        if not self._wants_arrays:
            is_cube = all(len(set(side)) == 1 for side in bounds)
            bounds = [side[0].item() if is_cube else side.tolist() for side in bounds]
        size = function.dimension, self._population, iterations
        self.source(function, *bounds, *size, **self._keywords(seed))

    def _keywords(self, seed: int) -> dict[str, Any]:
        return self.settings | ({"seed": seed} if self._takes_seed else {})
