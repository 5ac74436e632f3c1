"""Measures what an evaluation costs a MATLAB function, against the same code in Python."""

import argparse
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from luciola import minimize
from luciola._util.cpu_time import now
from luciola._util.paths import ROOT
from luciola.optimizers import get_optimizer

BUDGET = 10_000
IDLE = """function Idle(agents, iterations, lb, ub, dim, fobj)
x = lb + rand(1, dim) .* (ub - lb);
for n = 1:agents * iterations
    fobj(x);
end
"""


def idle(objf, lb, ub, dim, agents, iterations):
    x = np.random.default_rng().uniform(lb, ub, dim)
    for _ in range(agents * iterations):
        objf(x)


def heron(objf, lb, ub, dim, agents, iterations, stride=0.6):
    """examples/Heron.m, line for line."""
    rng = np.random.default_rng()
    herons = rng.uniform(lb, ub, (agents, dim))
    fitness = np.array([objf(bird) for bird in herons])
    for t in range(1, iterations + 1):
        few = np.ceil(agents * (1 - t / (iterations + 1)) / 2)
        leaders = herons[fitness.argsort()[rng.integers(few, size=agents)]]
        between = rng.permutation(herons) - rng.permutation(herons)
        strikes = rng.random((agents, dim)) < rng.random((agents, 1))
        trials = np.clip(herons + stride * strikes * (leaders - herons + between), lb, ub)
        for i in range(agents):
            if (value := objf(trials[i])) < fitness[i]:
                herons[i], fitness[i] = trials[i], value


def microseconds(optimizer, dimension, seed):
    """The processor time of one evaluation, Octave's and Python's together."""
    start = now()
    minimize(lambda x: x @ x, [(-5, 5)] * dimension, method=optimizer, budget=BUDGET, seed=seed)
    return 1e6 * (now() - start) / BUDGET


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    runs = parser.parse_args().runs
    print("method  dimension  Octave, µs  Python, µs  ratio")
    with TemporaryDirectory() as folder:
        Path(folder, "Idle.m").write_text(IDLE)
        for file, twin in [(Path(folder, "Idle.m"), idle), (ROOT / "examples/Heron.m", heron)]:
            pair = get_optimizer(file), get_optimizer(twin)
            for dimension in (10, 100):
                times = [[microseconds(one, dimension, n) for one in pair] for n in range(runs)]
                octave, python = map(median, zip(*times, strict=True))
                row = f"{dimension:9}  {octave:10.0f}  {python:10.1f}  {octave / python:5.1f}"
                print(f"{file.stem:6}  {row}")


if __name__ == "__main__":
    main()
