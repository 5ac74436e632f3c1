"""The list of the suites of test functions, with what their competitions prescribe."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Protocol

import numpy as np

from luciola._util.arrays import Floats
from luciola.errors import LuciolaError, require_library


class BenchmarkFunction(Protocol):
    """A function to minimise, on the box from -half_width to half_width in each coordinate."""

    @property
    def name(self) -> str: ...

    @property
    def half_width(self) -> float: ...

    def instance(
        self, dimension: int, number: int, rng: np.random.Generator
    ) -> Callable[[Floats], Floats]:
        """Return what run `number` minimises: a function on the unit box whose minimum is 0."""


ListFunctions = Callable[[], Sequence[BenchmarkFunction]]


@dataclass(frozen=True)
class Competition:
    """The experiment that a suite's technical report prescribes."""

    runs: int
    """On each function."""
    budgets: Mapping[int, int]
    """A run's evaluations, in each of the dimensions that the suite is defined in."""


@dataclass(frozen=True)
class Suite:
    """Where a suite's functions come from."""

    label: str
    source: str
    """What lists its functions, as `module:name`. It is text, so that a job depends on the code
    and the library of its own suite alone."""
    library: str = ""
    """What it needs that Luciola's own installation may lack."""
    platforms: str = ""
    """A sentence on where that library cannot be had."""
    competition: Competition | None = None

    def load(self) -> ListFunctions:
        """Return what lists its functions, or say how to install its library."""
        if self.library:
            try:
                require_library(self.library, self.label)
            except LuciolaError as error:
                raise LuciolaError(f"{error} {self.platforms}".strip()) from None
        return resolve_name(self.source)


_NO_ARM = "It has no build for ARM Linux; there, use `--functions bbob`."
SUITES = {
    "classic": Suite("the classic suite", "luciola.experiments.benchmark_functions:classic"),
    "bbob": Suite("BBOB", "luciola.experiments.benchmark_functions:bbob", "ioh"),
    "cec2017": Suite(
        "CEC 2017",
        "luciola.experiments.cec_functions:cec2017",
        "minionpy",
        _NO_ARM,
        Competition(51, {dimension: 10_000 * dimension for dimension in (10, 30, 50, 100)}),
    ),
    "cec2022": Suite(
        "CEC 2022",
        "luciola.experiments.cec_functions:cec2022",
        "minionpy",
        _NO_ARM,
        Competition(30, {10: 200_000, 20: 1_000_000}),
    ),
}
