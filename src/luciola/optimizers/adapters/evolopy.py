"""A plain function in EvoloPy's form. Further settings are passed to it by name."""

import inspect
import re
from typing import Any

from luciola.errors import LuciolaError, require_count, unknown
from luciola.optimizers.adapters import EVOLOPY_FORM
from luciola.optimizers.adapters.base import POPULATION, Adapter, Function, iterations_follow
from luciola.optimizers.problem import Problem

_USUAL_NAMES = (
    "obj|func|fit",
    "^lb$|(^|_)low",
    "^ub$|(^|_)upp",
    "^dim",
    "pop|agent|swarm|particle",
    "iter|epoch|^gen|_gen",
)
"""A pattern for the name of each of the six arguments, in their order."""
_SEED_NAMES = ("seed", "random_state")


def _expected_position(name: str) -> int | None:
    """Where an argument of this name belongs, if the name tells."""
    positions = [n for n, usual in enumerate(_USUAL_NAMES) if re.search(usual, name.lower())]
    return positions[0] if len(positions) == 1 else None


class Evolopy(Adapter):
    """The adapter for a function f(objf, lb, ub, dim, population, iterations)."""

    from_problem: tuple[str, ...] = ()
    """The names of any arguments after the sixth that the problem supplies."""

    def check(self) -> None:
        signature = inspect.signature(self.source)
        parameters = [*signature.parameters.values()]
        if any(p.kind == p.VAR_POSITIONAL for p in parameters[:6]):
            raise LuciolaError(f"{self.name} must name its arguments, as in {EVOLOPY_FORM}.")
        names = [p.name for p in parameters]
        for position, name in enumerate(names[:6]):
            if _expected_position(name) not in (None, position):
                raise LuciolaError(
                    f"{self.name} must take its arguments in the order {EVOLOPY_FORM}; move or "
                    f"rename {name!r}."
                )
        *_, population, iterations = parameters[:6]
        if iterations.name in self.settings:
            raise iterations_follow(iterations.name)
        default = population.default if isinstance(population.default, int) else POPULATION
        given = self.settings.pop("population", default)
        self.population = self.settings.pop(population.name, given)
        require_count("population", self.population)
        for name in self.settings.keys() & self.from_problem:
            raise LuciolaError(f"{name!r} comes from the problem; leave it out.")
        supplied = 6 + len(self.from_problem)
        others = names[supplied:]
        if all(p.kind != p.VAR_KEYWORD for p in parameters):
            for name in self.settings.keys() - others:
                raise unknown(f"{self.name} setting", name, [population.name, *others])
        self._seeds = [n for n in others if n in _SEED_NAMES and n not in self.settings]
        self._wants_arrays = False
        try:
            signature.bind(*range(supplied), **self._keywords(0))
        except TypeError as error:
            raise LuciolaError(f"{self.name} is {error}; give it as a setting.") from None

    def iterations_for(self, problem: Problem) -> int:
        """Count the iterations, and find out on the way which form of bounds the function takes.

        EvoloPy passes numbers or lists as the bounds, and many copies of it expect arrays.
        """
        try:
            return super().iterations_for(problem)
        except Exception as first:
            self._wants_arrays = not self._wants_arrays
            try:
                return super().iterations_for(problem)
            except Exception:  # then the bounds were not the trouble
                self._wants_arrays = not self._wants_arrays
                raise first from None

    def run(self, function: Function, seed: int, iterations: int) -> None:
        low: Any = function.low
        high: Any = function.high
        if not self._wants_arrays:
            if function.is_cube:
                low, high = low[0].item(), high[0].item()
            else:
                low, high = low.tolist(), high.tolist()
        keywords = self._keywords(seed)
        self.source(
            function, low, high, function.dimension, self.population, iterations, **keywords
        )

    def _keywords(self, seed: int) -> dict[str, Any]:
        return self.settings | dict.fromkeys(self._seeds, seed)
