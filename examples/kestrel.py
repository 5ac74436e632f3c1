"""A made-up optimizer in EvoloPy's form. Try it with `--proposed examples.kestrel:Kestrel`."""

import numpy as np


def Kestrel(objf, lb, ub, dim, population, iterations, dive=0.5):
    """Each bird dives toward the best one, hovers less as time goes on, and keeps its gains."""
    birds = np.random.uniform(lb, ub, (population, dim))
    fitness = np.array([objf(bird) for bird in birds])
    for t in range(iterations):
        hover = 0.2 * np.subtract(ub, lb) * (1 - t / iterations) ** 4
        for i in range(population):
            step = dive * np.random.rand(dim) * (birds[fitness.argmin()] - birds[i])
            trial = np.clip(birds[i] + step + hover * np.random.randn(dim), lb, ub)
            if (value := objf(trial)) < fitness[i]:
                birds[i], fitness[i] = trial, value
    return birds[fitness.argmin()], fitness.min()
