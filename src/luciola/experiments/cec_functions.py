"""The test functions of the CEC 2017 and 2022 competitions, from the library Minion.

N. H. Awad, M. Z. Ali, P. N. Suganthan, J. J. Liang and B. Y. Qu (2016), Problem definitions and
evaluation criteria for the CEC 2017 special session and competition on single objective
real-parameter numerical optimization, technical report, Nanyang Technological University.

A. Kumar, K. V. Price, A. W. Mohamed, A. A. Hadi and P. N. Suganthan (2021), Problem definitions and
evaluation criteria for the CEC 2022 special session and competition on single objective bound
constrained numerical optimization, technical report.
"""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files

import numpy as np

from luciola._util.arrays import Floats


@dataclass(frozen=True)
class Cec:
    """A function of a CEC suite, with the organisers' own shift and rotation."""

    name: str
    year: int
    identifier: int
    """Its number in the organisers' code."""
    half_width: float = 100

    def instance(
        self, dimension: int, number: int, rng: np.random.Generator
    ) -> Callable[[Floats], Floats]:
        """Return the function on the unit box, less its minimum. All runs meet the same one."""
        import minionpy

        suite = {2017: minionpy.CEC2017Functions, 2022: minionpy.CEC2022Functions}[self.year]
        function = suite(self.identifier, dimension)
        least = function.f_opt
        function([[0.0] * dimension])  # the first call reads its data, which is no part of a run

        # Some functions are so steep at the optimum that missing it by the last bit costs 1e-4,
        # and they could never be solved. So points are measured from the optimum's own image in
        # the unit box, which moves none of them by more than rounding does.
        width = 2 * self.half_width
        shift = self.shift(dimension)
        image = (shift + self.half_width) / width

        def objective(points: Floats) -> Floats:
            values = function((shift + (points - image) * width).tolist())
            return np.asarray(values, dtype=float) - least

        return objective

    def shift(self, dimension: int) -> Floats:
        """Read the organisers' shift, which is the optimum of all but F9 of 2017."""
        folder = files("minionpy") / "cec_input_data" / f"input_data_{self.year}"
        numbers = (folder / f"shift_data_{self.identifier}.txt").read_text().split()
        return np.array(numbers[:dimension], dtype=float)


def cec2017() -> list[Cec]:
    """Return F1 and F3 to F30, as the organisers' code numbers them. They withdrew F2."""
    simple = ["Zakharov", "Rosenbrock", "Rastrigin", "Schaffer", "Lunacek", "step Rastrigin"]
    kinds = [*simple, "Levy", "Schwefel", *["hybrid"] * 10, *["composition"] * 10]
    numbered = [(1, "bent cigar"), *enumerate(kinds, start=3)]
    return [Cec(f"F{number} {kind}", 2017, number) for number, kind in numbered]


def cec2022() -> list[Cec]:
    """Return F1 to F12."""
    simple = ["Zakharov", "Rosenbrock", "Schaffer", "step Rastrigin", "Levy"]
    kinds = [*simple, *["hybrid"] * 3, *["composition"] * 4]
    return [Cec(f"F{number} {kind}", 2022, number) for number, kind in enumerate(kinds, start=1)]
