"""Methods as their authors might write them, sound and faulty."""

import copy
import ctypes
import multiprocessing
import os
import random
import time
from multiprocessing.pool import ThreadPool

import numpy as np
from sklearn.tree import DecisionTreeClassifier

TOP_LEVEL = np.random.default_rng()
SHARED = []


def wander(objf, lb, ub, dim, agents, steps, reach=0.1):
    """Draws from every generator that needs no argument, and prints as it goes."""
    if not isinstance(lb, list):
        lb, ub = [lb] * dim, [ub] * dim
    best, fresh = np.random.uniform(lb, ub), np.random.default_rng()
    least = objf(best)
    print(f"optimizing {objf.__name__}")
    for _ in range(steps * agents):
        step = random.random() * fresh.normal(size=dim) + TOP_LEVEL.normal(size=dim)
        trial = np.clip(best + reach * step, lb, ub)
        if (value := objf(trial)) < least:
            best, least = trial, value


def stray(objf, lb, ub, dim, agents, steps):
    for _ in range(steps * agents):
        objf(np.random.normal(lb, 1, dim))


class Tidy:
    def search(self, problem, rng):
        best = rng.random(problem.dimension)
        for _ in range(problem.budget // 20):
            cloud = rng.normal(best, 0.1, (20, problem.dimension)).clip(0, 1)
            best = cloud[problem.evaluate(cloud).argmin()]


class FA(Tidy):
    pass


class Quitter:
    def search(self, problem, rng):
        problem(rng.random(problem.dimension))


class Pooled:
    def search(self, problem, rng):
        problem(rng.random(problem.dimension))
        with multiprocessing.Pool(1) as pool:
            pool.map(problem, rng.random((200, problem.dimension)))


def _inherited(point):
    return SHARED[-1](point)


class Forked:
    def search(self, problem, rng):
        SHARED.append(problem)
        problem(rng.random(problem.dimension))
        with multiprocessing.get_context("fork").Pool(1) as pool:
            pool.map(_inherited, rng.random((200, problem.dimension)))


class Threaded:
    def search(self, problem, rng):
        with ThreadPool(3) as pool:
            while True:
                pool.map(copy.deepcopy(problem), rng.random((70, problem.dimension)))


class Crasher:
    def search(self, problem, rng):
        ctypes.string_at(0)


class Leaver:
    def search(self, problem, rng):
        os._exit(0)


class Sleeper:
    def search(self, problem, rng):
        print(os.getpid())
        time.sleep(600)


class Compiled:
    def search(self, problem, rng):
        import numba

        problem(numba.njit(lambda x: np.sort(x))(rng.random(problem.dimension)))


class Answers(DecisionTreeClassifier):
    def __init__(self, kind="text"):
        super().__init__()
        self.kind = kind

    def predict(self, X):
        right = super().predict(X)
        numbers = np.searchsorted(self.classes_, right)
        return {
            "text": numbers.astype(str),
            "probabilities": self.predict_proba(X),
            "score": 0.1 + 0.8 * self.predict_proba(X)[:, 1],
            "codes": numbers + 100,
            "floats": numbers.astype(float)[:, None],
            "guess": np.random.permutation(right),
        }[self.kind]
