"""The bias test: does an optimizer do better when the minimum is at the centre, or on the diagonal?

Papers often test on functions whose minimum lies there, which flatters a swarm that drifts there.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from luciola.analysis import statistics
from luciola.analysis.gaps import FUNCTION_FLOOR
from luciola.errors import require_count
from luciola.experiments.tasks.bias import (
    CENTRE,
    DIAGONAL,
    MOVED,
    PLACES,
    TWIN_FUNCTIONS,
    twin_name,
    twin_runs,
)

SMALLEST_FACTOR = 10
"""A fair search gains a little from a minimum that is far from the walls, but not this much."""
COMPARED_WITH = {
    # The centre lies on the diagonal, so it must beat the rest of the diagonal too.
    CENTRE: (DIAGONAL, MOVED),
    DIAGONAL: (MOVED,),
}
"""For each kind of bias, the twins on which a biased optimizer does worse."""


@dataclass(frozen=True)
class BiasResult:
    """Which biases an optimizer was found to have, and the evidence."""

    centre: bool
    """Whether it does better when the minimum is at the centre of the box."""
    diagonal: bool
    """Whether it does better when the minimum's coordinates are all equal."""
    evidence: pd.DataFrame
    """A row for each function and kind of `bias`: the `median` value with the minimum there, the
    `moved_median` of its moved twin, the `factor` by which it does better there, the corrected
    `p`, and whether the bias was `found`."""

    def __repr__(self) -> str:
        table = self.evidence.to_string(index=False, float_format="{:.3g}".format)
        return f"BiasResult(centre={self.centre}, diagonal={self.diagonal})\n{table}"


def bias_test(optimizer: Any, seed: int = 0) -> BiasResult:
    """Test whether an optimizer favours the centre of the box, or its diagonal.

    It minimises the sphere and Rastrigin's function in 10 dimensions, with the minimum at the
    centre, elsewhere on the diagonal, and moved off both. Each of these twins gets 10 runs of 5,000
    evaluations, on paired seeds. A bias is found if, on either function, the median pair is at
    least 10 times better there, and Wilcoxon's test agrees at 5% after Holm's correction.

    Parameters
    ----------
    optimizer
        Any method that `minimize` takes.
    seed
        The base seed. A study's own, 2011 by default, gives that study's result.

    Returns
    -------
    BiasResult
        `centre` and `diagonal` are True if that bias was found, and `evidence` is a DataFrame.
    """
    from luciola.optimizers.by_name import get_optimizer

    require_count("seed", seed, 0)
    return judge_bias(pd.DataFrame(twin_runs(get_optimizer(optimizer), seed)))


def twin_values(runs: pd.DataFrame, function: str) -> pd.DataFrame:
    """Return one optimizer's values on a function: a row for each pair, a column for each place."""
    values = runs.pivot(index="repeat", columns="dataset", values="objective")
    twins = values[[twin_name(function, place) for place in PLACES]]
    return twins.set_axis(PLACES, axis="columns").clip(lower=FUNCTION_FLOOR)


def judge_bias(runs: pd.DataFrame) -> BiasResult:
    """Apply the test's rule to the rows of one optimizer's `twin_runs`."""
    rows = []
    for function in TWIN_FUNCTIONS:
        values = twin_values(runs, function.name)
        logarithms = np.log10(values)
        for place, others in COMPARED_WITH.items():
            gains = [(logarithms[other] - logarithms[place]).to_numpy() for other in others]
            rows.append(
                {
                    "function": function.name,
                    "bias": place,
                    "median": values[place].median(),
                    "moved_median": values[MOVED].median(),
                    # It must beat each of the others, so the least favourable comparison counts.
                    "factor": 10 ** min(np.median(gain) for gain in gains),
                    "p": max(statistics.signed_rank(gain) for gain in gains),
                }
            )
    evidence = pd.DataFrame(rows)
    evidence["p"] = statistics.holm(evidence["p"])
    evidence["found"] = (evidence["factor"] >= SMALLEST_FACTOR) & (evidence["p"] < statistics.LEVEL)
    found = evidence.groupby("bias")["found"].any()
    return BiasResult(bool(found[CENTRE]), bool(found[DIAGONAL]), evidence)
