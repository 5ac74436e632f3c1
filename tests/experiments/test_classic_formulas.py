"""The compiled test functions, by hand and against their textbook forms in NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import rosen

from luciola.experiments.benchmark_functions import classic, random_rotation
from luciola.experiments.classic_formulas import FORMULAS, ShiftedFormula


def schwefel(z):
    x = z + 420.9687462275036
    beyond = np.maximum(np.abs(x) - 500, 0)
    x = np.where(beyond > 0, np.sign(x) * (500 - beyond % 500), x)
    return (418.9828872724338 - x * np.sin(np.sqrt(abs(x))) + beyond**2 / (10_000 * len(z))).sum()


def ackley(z):
    bowl = -20 * np.exp(-0.2 * np.sqrt((z * z).mean()))
    return bowl - np.exp(np.cos(2 * np.pi * z).mean()) + 20 + np.e


TWINS = {
    "sphere": lambda z: z @ z,
    "rosenbrock": lambda z: rosen(z + 1),
    "rastrigin": lambda z: (z * z - 10 * np.cos(2 * np.pi * z) + 10).sum(),
    "schwefel": schwefel,
    "ackley": ackley,
    "griewank": lambda z: 1 + z @ z / 4000 - np.cos(z / np.sqrt(np.arange(len(z)) + 1)).prod(),
}


def at(formula, z):
    return ShiftedFormula(formula, np.zeros(z.shape[1]), 1)(z)


@pytest.mark.parametrize("dimension", [1, 2, 10, 37])
@pytest.mark.parametrize("function", classic(), ids=lambda function: function.name)
def test_each_function_is_its_numpy_twin(function, dimension):
    rng = np.random.default_rng(dimension)
    optimum, points = rng.random(dimension), rng.random((50, dimension))
    rotation = random_rotation(dimension, rng) if function.rotated else None
    z = (points - optimum) * 2 * function.half_width
    expected = [TWINS[function.formula](x) for x in (z @ rotation.T if function.rotated else z)]
    assert_allclose(function.with_minimum_at(optimum, rotation)(points), expected, 1e-12, 1e-12)


@pytest.mark.parametrize("formula", FORMULAS)
def test_the_minimum_is_zero(formula):
    rounding = 1e-11 if formula == "schwefel" else 0
    near = np.random.default_rng(0).normal(size=(300, 10)) * np.logspace(-18, 0, 300)[:, None]
    assert abs(at(formula, np.zeros((1, 10)))) <= rounding
    assert at(formula, near).min() >= -rounding


def test_by_hand():
    ones = np.ones((1, 10))
    assert at("schwefel", -420.968746 * ones) == pytest.approx(4189.829)
    assert at("schwefel", np.linspace(-1000, 1000, 200_001).reshape(-1, 1)).min() > -1e-12
    assert at("rastrigin", ones / 2) == pytest.approx(202.5)
    assert at("ackley", ones) == pytest.approx(20 * (1 - np.exp(-0.2)))
    assert at("griewank", np.pi * np.eye(10)[:1]) == pytest.approx(2 + np.pi**2 / 4000)
