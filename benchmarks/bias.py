"""How often the bias test flags fair optimizers, and how small a planted bias it finds.

python benchmarks/bias.py
"""

from dataclasses import dataclass

import numpy as np

from luciola import Problem, bias_test
from luciola.methods import STRONG_BASELINES

FAIR = ("fa", "srfa", "pso", "ga", "abc", "random")
SEEDS_FOR_FAIR = 30
SEEDS_FOR_BASELINES = 10
SEEDS_FOR_PLANTED = 10
PULLS = (0.01, 0.1, 0.3, 0.5, 1.0)


@dataclass(frozen=True)
class Planted:
    """A fair search around its best point, but that a fifth of its points are pulled aside."""

    toward: str
    pull: float
    """The share of the way to the centre, or to the diagonal, that those points are moved."""

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        best, lowest = rng.random(problem.dimension), np.inf
        while True:
            step = 0.2 * 0.01**problem.progress
            cloud = rng.normal(best, step, (50, problem.dimension)).clip(0, 1)
            pulled = cloud[:10]
            goal = 0.5 if self.toward == "centre" else pulled.mean(axis=1, keepdims=True)
            pulled += self.pull * (goal - pulled)
            values = problem.evaluate(cloud)
            if values.min() < lowest:
                best, lowest = cloud[values.argmin()], values.min()


def report(name: str, optimizer: object, seeds: int) -> None:
    results = [bias_test(optimizer, seed) for seed in range(seeds)]
    centre = sum(result.centre for result in results)
    diagonal = sum(result.diagonal for result in results)
    factor = np.median([result.evidence["factor"].max() for result in results])
    print(f"{name:20} {seeds:5} {centre:7} {diagonal:9} {factor:15.3g}", flush=True)


def main() -> None:
    print(f"{'':20} seeds  centre  diagonal  largest factor")
    for name in FAIR:
        report(name, name, SEEDS_FOR_FAIR)
    for name in STRONG_BASELINES:
        report(name, name, SEEDS_FOR_BASELINES)
    for toward in ("centre", "diagonal"):
        for pull in PULLS:
            report(f"{pull:.0%} to the {toward}", Planted(toward, pull), SEEDS_FOR_PLANTED)


if __name__ == "__main__":
    main()
