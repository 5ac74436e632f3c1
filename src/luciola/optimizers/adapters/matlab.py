"""A MATLAB function in the field's usual form, given as the path of its file and run in Octave."""

import re
from collections.abc import Hashable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from luciola._util.arrays import Floats
from luciola._util.cpu_time import stopped
from luciola._util.m_files import MATLAB_FORM, arguments_of, code_of, with_helpers
from luciola.errors import LuciolaError, OptimizerError, require_count, unknown
from luciola.optimizers.adapters.base import POPULATION, Adapter, Function, iterations_follow
from luciola.optimizers.adapters.matlab_arguments import COUNTS_EVALUATIONS, positions_of_roles
from luciola.optimizers.adapters.octave import Octave, OctaveError, literal
from luciola.optimizers.problem import Problem

_SETS_A_SEED = re.compile(r"""\brand[negp]?\s*\(?\s*['"](seed|state|twister)""")
_UNDEFINED = re.compile(r"'(\w+)' undefined|the '(\w+)' function")
_STATISTICS = re.compile(
    r"\w+(rnd|pdf|cdf)|(norm|t|chi2|gam|beta)inv|nan(mean|max|min|sum|std)|"
    r"random|randsample|datasample|pdist2?|squareform|kmeans|knnsearch|geomean|pca"
)
"""The names of the functions that optimizers take from MATLAB's Statistics Toolbox."""
_TRIAL_EVALUATIONS = 500


class Matlab(Adapter):
    """The adapter for a `.m` file. It keeps one Octave for all its runs."""

    short_run_error = OptimizerError  # Octave's errors have no types

    def __init__(self, source: str | Path, settings: Mapping[str, Any]) -> None:
        self._idle: list[Octave] = []  # more than one only if searches overlap
        self._wants_vectors: dict[Hashable, bool] = {}
        super().__init__(Path(source).expanduser().absolute(), settings)

    def check(self) -> None:
        self.name = self.source.stem
        if not self.source.is_file():
            raise LuciolaError(f"There is no file {self.source}.")
        if not (self.name.isascii() and self.name.isidentifier()):
            raise LuciolaError(
                f"Rename {self.source.name!r}: as in MATLAB, a function's file may have only "
                "letters, digits and underscores in its name."
            )
        self._names = arguments_of(self.source)
        self._positions = positions_of_roles(self._names)
        if not self._positions:
            raise LuciolaError(
                f"{self.name} takes ({', '.join(self._names)}). Give it the form `{MATLAB_FORM}`; "
                "with those names, any order will do."
            )
        self._take_settings()
        files = with_helpers(self.source)
        self._sets_seeds = any(_SETS_A_SEED.search(code_of(file)) for file in files)
        self._in_octave(f"nargin({literal(self.name)});", None)  # which parses the file

    def _take_settings(self) -> None:
        """Take the population from the settings, and put the others in their arguments' places."""
        agents, length = (self._names[self._positions[role]] for role in ("agents", "iterations"))
        if length in self.settings:
            raise iterations_follow(length)
        others = {
            name: position
            for position, name in enumerate(self._names)
            if position not in self._positions.values() and name not in ("varargin", "~")
        }
        for_population = {"population", "agents", agents} - others.keys()
        sizes = [self.settings.pop(name) for name in for_population & self.settings.keys()]
        if len(sizes) > 1:
            raise LuciolaError(f"Give {self.name}'s population once, as {agents!r}.")
        self.population = sizes[0] if sizes else POPULATION
        require_count("population", self.population)
        for name in self.settings.keys() - others:
            raise unknown(f"{self.name} setting", name, [agents, *others])
        self._given = {others[name]: literal(value) for name, value in self.settings.items()}
        self._count = 1 + max(*self._positions.values(), *self._given)
        for name, position in others.items():
            if position < self._count and position not in self._given:
                raise LuciolaError(f"{self.name} needs {name!r}; give it as a setting.")

    def iterations_for(self, problem: Problem) -> int:
        """Count the iterations, and find out on the way which form of bounds the function takes.

        The field passes two numbers if all coordinates share them, but some code needs vectors.
        """
        box = _key(problem.box)
        if box in self._wants_vectors:
            return super().iterations_for(problem)
        function = Function(problem)
        self._wants_vectors[box] = not function.is_cube
        try:
            return super().iterations_for(problem)
        except OptimizerError as with_numbers:
            try:
                if not function.is_cube:
                    raise
                self._wants_vectors[box] = True
                return super().iterations_for(problem)
            except OptimizerError as with_vectors:
                del self._wants_vectors[box]
                is_about_bounds = re.search(r"out of bound 1\b", str(with_numbers))
                raise (with_vectors if is_about_bounds else with_numbers) from None

    def _estimate(self, problem: Problem, few: int, more: int) -> int:
        """Pass the budget itself to a function that counts its own evaluations."""
        if re.search(COUNTS_EVALUATIONS, self._names[self._positions["iterations"]].lower()):
            asked = max(_TRIAL_EVALUATIONS, 10 * self.population)
            if self._spent(problem, asked) < 2 * asked:  # else they are iterations after all
                return problem.budget
        return super()._estimate(problem, few, more)

    def run(self, function: Function, seed: int, iterations: int) -> None:
        coordinates = slice(None) if self._wants_vectors[_key(function.problem.box)] else 0
        roles = {
            "agents": literal(self.population),
            "iterations": literal(iterations),
            "lb": literal(function.low[coordinates]),
            "ub": literal(function.high[coordinates]),
            "dim": literal(function.dimension),
            "fobj": "@luciola_objective",
        }
        given = self._given | {self._positions[role]: code for role, code in roles.items()}
        inputs = ", ".join(given.get(position, "[]") for position in range(self._count))
        call = f"{literal(self.name)}, {seed}, {literal(self._sets_seeds)}, {{{inputs}}}"
        self._in_octave(f"luciola_run({call});", function)

    def _in_octave(self, code: str, function: Function | None) -> None:
        """Run the code in an Octave that is free, with `function` as the objective."""
        octave = None
        try:
            octave = self._free_octave()
            octave.run(code, partial(self._evaluate, function))
        except OctaveError as error:
            raise OptimizerError(self._explain(error)) from None
        finally:
            if octave and octave.is_usable:
                self._idle.append(octave)

    def _free_octave(self) -> Octave:
        while True:
            try:
                octave = self._idle.pop()
            except IndexError:
                with stopped():
                    return Octave(self.source.parent)
            if octave.is_usable:
                return octave

    def _evaluate(self, function: Any, array: Floats) -> float | Floats:
        """The value of a point, or of each row or each column of a matrix."""
        rows, columns = array.shape
        if array.size == function.dimension and 1 in array.shape:
            return float(function(array))
        if rows != columns == function.dimension:
            return np.array([[function(row)] for row in array])
        if columns != rows == function.dimension:
            return np.array([function(column) for column in array.T])
        if rows == columns == function.dimension:
            raise OptimizerError(
                f"{self.name} gave fobj a {rows} by {rows} array, whose points may be its rows or "
                f"its columns. Give it another population: '{self.source.name}(agents={rows + 1})'."
            )
        raise OptimizerError(
            f"{self.name} gave fobj a {rows} by {columns} array; pass one point at a time, with "
            f"{function.dimension} coordinates."
        )

    def _explain(self, error: OctaveError) -> str:
        """Octave's message, with its place in the user's code, and the cure where we know it."""
        folder = self.source.parent.resolve()
        places = [(file, line) for file, line in error.places if file.is_relative_to(folder)]
        where = f" at line {places[0][1]} of {places[0][0].name}" if places else ""
        message = str(error).strip()
        cure = ""
        if undefined := _UNDEFINED.search(message):
            name = undefined[1] or undefined[2]
            message = f"{name!r} is undefined"
            if name in self._names:
                cure = f" Give it as a setting: '{self.source.name}({name}=...)'."
            elif name == "RandStream":
                cure = " Take that line out; Luciola seeds each run."
            elif _STATISTICS.fullmatch(name):
                cure = (
                    " Install Octave's statistics package, with `sudo apt install "
                    "octave-statistics` or, in Octave, `pkg install -forge statistics`."
                )
            else:
                cure = f" If it is a function, put {name}.m beside {self.source.name}."
        message = " ".join(message.split()).rstrip(".")
        return f"{self.name} failed in Octave{where}: {message}.{cure}"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_idle": []}  # a copy in another process starts its own


def _key(box: tuple[Floats, Floats]) -> bytes:
    return np.array(box).tobytes()
