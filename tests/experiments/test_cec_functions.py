"""The CEC functions give the values of the organisers' own code."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from luciola.experiments.suites import SUITES

minionpy = pytest.importorskip("minionpy")

ORGANISERS = pd.read_csv(Path(__file__).parents[1] / "independent/cec.csv")


def errors(function, points):
    points = np.array(points)
    return function.instance(points.shape[1], 0, None)((points + 100) / 200)


@pytest.mark.parametrize("name", ["cec2017", "cec2022"])
def test_each_function_in_each_dimension_has_the_organisers_values(name):
    suite = SUITES[name]
    found = {}
    for function in suite.load()():
        assert function.name.startswith(f"F{function.identifier} ")
        for dimension in suite.competition.budgets:
            wave = np.sin(function.identifier + np.arange(dimension) ** 2)
            shift = function.shift(dimension)
            far_near_shift = [100 * wave, shift + wave / 10, shift]
            found[function.identifier, dimension] = errors(function, far_near_shift)

    expected = ORGANISERS[ORGANISERS["suite"] == name].set_index(["function", "dimension"])
    assert list(found) == list(expected.index)
    values = expected[["far", "near", "shift"]]
    np.testing.assert_allclose(list(found.values()), values, rtol=1e-8, atol=2e-9)


@pytest.mark.parametrize("dimension", [10, 30, 50, 100])
def test_levy_of_2017_can_be_solved_though_not_at_its_shift(dimension):
    (levy,) = [function for function in SUITES["cec2017"].load()() if function.identifier == 9]
    folder = Path(minionpy.__file__).parent / "cec_input_data/input_data_2017"
    rotation = np.loadtxt(folder / f"M_9_D{dimension}.txt")
    best = levy.shift(dimension) + np.linalg.solve(rotation, np.ones(dimension))
    assert np.abs(best).max() < 100
    assert abs(errors(levy, [best])[0]) < 1e-9


def test_one_function_does_not_disturb_another():
    """The organisers' code keeps the current function's data in global variables."""
    functions = [*SUITES["cec2017"].load()()[8:12], *SUITES["cec2022"].load()()[4:8]]
    points = np.random.default_rng(0).random((3, 10))
    alone = [function.instance(10, 0, None)(points) for function in functions]
    objectives = [function.instance(10, 0, None) for function in functions]
    np.testing.assert_array_equal([objective(points) for objective in objectives], alone)
