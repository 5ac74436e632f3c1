"""One of nevergrad's optimizers: a class, a configured one, a family, or an object."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nevergrad
import numpy as np
from nevergrad.optimization import metamodel
from nevergrad.optimization.base import ConfiguredOptimizer, Optimizer

from luciola.errors import OptimizerError, in_one_line
from luciola.optimizers.adapters.base import Adapter, Function
from luciola.optimizers.problem import Problem

# nevergrad 1.0.12's surrogate model calls `float` on an array of one number, which NumPy 2.4
# refuses. MetaModel, NGOpt and NgIohTuned use it. This gives that one file the earlier behaviour.
if nevergrad.__version__ == "1.0.12":
    vars(metamodel)["float"] = lambda value: float(np.asarray(value).item())


class Nevergrad(Adapter):
    """The adapter for nevergrad, which is asked and told one point at a time."""

    def check(self) -> None:
        if not isinstance(self.source, type):
            self.name = self.source.name
            self.require_no_settings()
        with self._in_plain_words():
            self._optimizer(nevergrad.p.Array(shape=(2,), lower=0, upper=1), 1000)

    def iterations_for(self, problem: Problem) -> int:
        return problem.budget

    def run(self, function: Function, seed: int, iterations: int) -> None:
        # Its first step is sized to the box, and it starts in the middle.
        space = nevergrad.p.Array(
            shape=(function.dimension,), lower=function.low, upper=function.high
        )
        space.random_state = np.random.RandomState(seed)
        with self._in_plain_words():
            optimizer = self._optimizer(space, iterations)
            for _ in range(iterations):
                candidate = optimizer.ask()
                optimizer.tell(candidate, float(function(candidate.value)))

    @contextmanager
    def _in_plain_words(self) -> Iterator[None]:
        """Say so when an error is the library's own, or comes of a package that it lacks."""
        try:
            yield
        except Exception as error:
            cause = error.__cause__ or error  # some optimizers run in a thread, and pass it on
            if isinstance(cause, ImportError):
                raise OptimizerError(
                    f"nevergrad's {self.name} needs another package ({cause}); install it."
                ) from error
            *_, (frame, line) = traceback.walk_tb(error.__traceback__)
            if not frame.f_globals["__name__"].startswith("nevergrad."):
                raise
            raise OptimizerError(
                f"{self.name} failed in nevergrad {nevergrad.__version__}'s own code, at line "
                f"{line} of {Path(frame.f_code.co_filename).name}: {in_one_line(cause)}. Choose "
                "other settings or another of its optimizers."
            ) from error

    def _optimizer(self, space: Any, budget: int) -> Any:
        kind = self.source
        if isinstance(kind, Optimizer):  # it was made for another problem
            kind = getattr(kind, "_configured_optimizer", type(kind))
        if isinstance(kind, type) and issubclass(kind, ConfiguredOptimizer):
            return self.instantiate()(space, budget=budget)
        return kind(space, budget=budget, **self.settings)
