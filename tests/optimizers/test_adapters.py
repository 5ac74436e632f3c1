"""Optimizers in other libraries' forms, and the strong baselines."""

import random
import secrets
import subprocess
import sys
import warnings
from functools import partial
from importlib import import_module
from multiprocessing.pool import Pool, ThreadPool

import authors
import niapy.algorithms.basic as basic
import numpy as np
import pytest
from mealpy import GWO, FloatVar, Optimizer
from sklearn.model_selection import cross_val_score

from examples.kestrel import Kestrel
from luciola import (
    CentroidClassifier,
    LuciolaError,
    OptimizerError,
    check_optimizer,
    load_dataset,
    minimize,
)
from luciola.experiments.method_loading import load
from luciola.methods import METHODS, STRONG_BASELINES, Method
from luciola.optimizers import Clipped
from luciola.optimizers.problem import SearchEnded

BOX = [(-4.0, 6.0)] * 3


def bowl(x):
    return float(np.sum((x - 1) ** 2))


def visits(method, seed=0, budget=400, bounds=BOX, **settings):
    seen = []
    minimize(
        lambda x: seen.append(x) or bowl(x),
        bounds,
        method=method,
        budget=budget,
        seed=seed,
        **settings,
    )
    return np.array(seen)


class MealpysAuthor(Optimizer):
    def __init__(self, epoch, pop_size=10, **kwargs):
        super().__init__(**kwargs)
        self.epoch, self.pop_size = epoch, pop_size
        self.set_parameters(["epoch", "pop_size"])

    def evolve(self, epoch):
        for index in range(self.pop_size):
            step = self.generator.normal(size=self.problem.n_dims) * (1.01 - epoch / self.epoch)
            self.pop[index] = self.generate_agent(
                self.correct_solution(self.g_best.solution + step)
            )


def pygmo():
    return pytest.importorskip("pygmo")


def nevergrad():
    return import_module("nevergrad")


def baseline(name):
    if library := METHODS[name].library:
        pytest.importorskip(library)
    return name


FORMS = {
    "niapy class": lambda: basic.GreyWolfOptimizer,
    "niapy object": lambda: basic.DifferentialEvolution(15),
    "mealpy class": lambda: GWO.OriginalGWO,
    "mealpy object": lambda: GWO.OriginalGWO(epoch=5, pop_size=10),
    "mealpy subclass": lambda: MealpysAuthor,
    "pygmo class": lambda: pygmo().gwo,
    "pygmo object": lambda: pygmo().sade(gen=3),
    "pygmo algorithm": lambda: pygmo().algorithm(pygmo().de(gen=2)),
    "pygmo ant colony": lambda: pygmo().gaco,
    "pygmo ant colony object": lambda: pygmo().gaco(),
    "pygmo, no generations": lambda: pygmo().simulated_annealing,
    "nevergrad configured": lambda: nevergrad().optimizers.OnePlusOne,
    "nevergrad family": lambda: nevergrad().families.DifferentialEvolution,
    "nevergrad class": lambda: nevergrad().optimizers.NoisyBandit,
    "nevergrad object": lambda: nevergrad().optimizers.OnePlusOne(9, budget=5),
    "EvoloPy": lambda: Kestrel,
    **{name: lambda name=name: baseline(name) for name in STRONG_BASELINES},
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_spends_the_budget_repeats_and_is_silent(form, capfd):
    method = FORMS[form]()
    first, again, other = visits(method), visits(method), visits(method, seed=1)
    assert len(first) == 400
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    assert min(map(bowl, first)) < 2
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("form", ["niapy class", "mealpy object", "pygmo object", "EvoloPy"])
def test_scikit_learn_can_clone_a_classifier_that_holds_it(form):
    iris = load_dataset("iris")
    model = CentroidClassifier(FORMS[form](), budget=1500, random_state=0)
    assert cross_val_score(model, iris.data, iris.target, cv=2, error_score="raise").min() > 0.6


@pytest.mark.slow
def test_each_of_niapys_basic_algorithms_runs_and_repeats():
    algorithms = [kind for kind in vars(basic).values() if isinstance(kind, type)]
    with warnings.catch_warnings(action="ignore"):
        for algorithm in algorithms:
            first, again = (visits(algorithm, budget=260) for _ in range(2))
            assert np.array_equal(first, again), algorithm
            assert len(first) > 200, algorithm
    assert len(algorithms) >= 55


def test_the_libraries_own_runs_visit_the_same_points():
    from niapy.problems import Problem
    from niapy.task import Task

    seen, seed = [], int(np.random.default_rng(0).integers(1, 2**31))

    class Bowl(Problem):
        def _evaluate(self, x):
            return seen.append(x.copy()) or bowl(x)

    basic.GreyWolfOptimizer(10, seed=seed).run(Task(Bowl(3, -4, 6), max_evals=200))
    adapted = visits(basic.GreyWolfOptimizer, budget=200, population_size=10)
    assert adapted == pytest.approx(np.array(seen))

    seen.clear()
    problem = {
        "obj_func": Bowl(3, 0, 1)._evaluate,
        "bounds": FloatVar([-4] * 3, [6] * 3),
        "log_to": None,
    }
    GWO.OriginalGWO(epoch=19, pop_size=10).solve(problem, seed=seed)
    assert visits(GWO.OriginalGWO, budget=len(seen), pop_size=10) == pytest.approx(np.array(seen))


@pytest.mark.parametrize(("each", "expected"), [(1, 49), (2, 25), (7, 7)])
def test_the_iterations_are_those_that_spend_the_budget(each, expected):
    asked = []

    def method(objf, lb, ub, dim, population, iterations):
        asked.append((lb, ub, dim, population, iterations))
        for _ in range(population + each * population * iterations):
            objf(np.zeros(dim))

    assert len(visits(method, budget=1000)) == 1000
    assert asked[-1] == (-4, 6, 3, 20, expected)


def test_niapy_gets_a_limit_on_iterations_if_it_plans_by_one():
    limits = []

    class Planner(basic.GreyWolfOptimizer):
        def run_iteration(self, task, *arguments, **keywords):
            limits.append(task.max_iters)
            return super().run_iteration(task, *arguments, **keywords)

    visits(Planner, population_size=10)
    assert limits[-1] == (400 - 10) / 10


def test_a_function_gets_bounds_that_it_can_use_its_own_default_and_the_seed():
    got = []

    def method(objf, lb, ub, dim, n=7, steps=100, seed=0):
        got.append((n, seed))
        for _ in range(n * steps):
            objf([(ub - lb)[k] / 2 + lb[k] for k in range(dim)])

    assert visits(method, bounds=[(0, 4), (3, 3), (-9, -7)])[0] == pytest.approx([2, 3, -8])
    assert got[-1][0] == 7
    visits(method, seed=1, n=9)
    assert got[-1][0] == 9
    assert len({seed for _, seed in got} - {0}) == 2


def test_the_global_generators_are_seeded_and_restored(capsys):
    def states():
        numpys = np.random.get_state()  # noqa: NPY002
        return (
            random.getstate(),
            numpys[1].tolist(),
            numpys[2:],
            authors.TOP_LEVEL.bit_generator.state,
        )

    before = states()
    assert np.array_equal(visits(authors.wander), visits(authors.wander))
    with pytest.raises(OptimizerError):
        visits(authors.stray)
    assert states() == before
    assert np.random.default_rng().random() != np.random.default_rng().random()


def test_two_searches_with_one_generator_differ():
    class Global:
        def search(self, problem, rng):
            problem([random.random() for _ in range(3)])

    rng = np.random.default_rng(0)
    assert not np.array_equal(visits(Global(), rng), visits(Global(), rng))


def test_leaving_the_box_is_refused_unless_clipping_is_asked_for():
    with pytest.raises(OptimizerError, match=r"stray left the box.*--clip"):
        visits(authors.stray)
    seen = visits(Clipped(authors.stray))
    assert len(seen) == 400
    assert 0.4 < (seen == -4).mean() < 0.6
    assert seen.min() == -4


def mirjalilis_order(agents, steps, lb, ub, dim, objf): ...


@pytest.mark.parametrize(
    ("method", "settings", "message"),
    [
        (basic.BatAlgorithm, {"loudnes": 1}, "Did you mean 'loudness'"),
        (basic.BatAlgorithm(), {"loudness": 1}, "where it is made"),
        (GWO.OriginalGWO, {"popsize": 9}, "Did you mean 'pop_size'"),
        (GWO.OriginalGWO, {"epoch": 9}, "'epoch' follows from the budget"),
        (authors.wander, {"steps": 9}, "'steps' follows from the budget"),
        (authors.wander, {"reech": 9}, "Did you mean 'reach'"),
        (authors.wander, {"population": 0}, "population must be"),
        (mirjalilis_order, {}, "in the order"),
        (lambda objf, lb, ub, dim, max_iter, pop_size: None, {}, "in the order"),
        (lambda f, dim, lower, upper, n, t: None, {}, "in the order"),
        (type("Home", (), {"evolve": lambda self: None})(), {}, "is no optimizer"),
        (lambda objf, lb, ub: None, {}, r"f\(objf, lb, ub, dim, population, iterations\)"),
    ],
)
def test_bad_settings_and_forms_name_the_cure(method, settings, message):
    with pytest.raises(LuciolaError, match=message):
        visits(method, **settings)


def test_a_schedule_runs_to_its_end_despite_rare_work_and_a_progress_line():
    asked = []

    def method(objf, lb, ub, dim, population, iterations):
        asked.append(iterations)
        for t in range(iterations):
            assert t % (iterations // 20) >= 0
            for _ in range(1 + 25 * (t % 25 == 24)):
                objf(np.zeros(dim))

    visits(method, budget=2000)
    assert asked[-1] == 1000


def test_a_mealpy_constructor_is_told_the_epochs():
    class Planner(MealpysAuthor):
        def __init__(self, epoch=30):
            super().__init__(epoch)
            self.plan = list(range(epoch))

        def evolve(self, epoch):
            super().evolve(self.plan[epoch - 1])

    assert len(visits(Planner)) == 400


def test_the_authors_own_slip_is_what_is_raised():
    def method(objf, lb, ub, dim, population, iterations):
        np.zeros(dim) + np.reshape([lb] * dim, dim).coppy()

    with pytest.raises(AttributeError, match="coppy"):
        visits(method)


PARTIAL = partial(lambda *steps: basic.BatAlgorithm(*steps), 30)


def factory(a=1, b=2, c=3, d=4, e=5, f=6):
    return basic.BatAlgorithm(10 * a)


@pytest.mark.parametrize(("name", "settings"), [("factory", {"a": 3}), ("PARTIAL", {})])
def test_a_function_that_needs_no_argument_makes_the_method(name, settings):
    made = load(Method("mine", "mine", f"{__name__}:{name}", settings, from_user=True))
    assert made.source.population_size == 30


@pytest.mark.parametrize("name", STRONG_BASELINES)
def test_a_strong_baseline_solves_a_narrow_rotated_valley_and_keeps_the_contract(name):
    def valley(x):
        return 1e2 * (x[:, 0] - x[:, 1]) ** 2 + (x.sum(axis=1) - 3) ** 2 + (x[:, 2] - 1) ** 2

    result = minimize(valley, BOX, method=baseline(name), budget=6000, seed=0, vectorized=True)
    assert result.x == pytest.approx([1, 1, 1], abs=1e-2)
    with warnings.catch_warnings(action="error", category=UserWarning):
        check_optimizer(name)
    with pytest.raises(ZeroDivisionError):
        minimize(lambda x: 1 / 0, BOX, method=name)


def test_a_missing_library_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "minionpy", None)
    with pytest.raises(LuciolaError, match="pip install minionpy"):
        visits("l-shade")


def test_no_library_is_imported_until_it_is_used():
    libraries = {"niapy", "mealpy", "pygmo", "nevergrad", "cma", "minionpy", "ioh"}
    program = "import sys, luciola, luciola.optimizers; luciola.minimize(sum, [(0, 1)], budget=9)"
    program += f"; print({libraries} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


HOLDERS = """
import random, types
import numpy as np
import kept_generator

random_state = np.random.RandomState(np.random.PCG64())
options = types.SimpleNamespace(draw=random.Random().random)

class Tools:
    @staticmethod
    def draw(draws=np.random.RandomState()):
        return draws.rand()

def by_globals(objf, lb, ub, dim, n, steps):
    for _ in range(n * steps):
        objf(np.array([random_state.rand(), options.draw(), Tools.draw()]))

def by_helper(objf, lb, ub, dim, n, steps):
    for _ in range(n * steps):
        objf(kept_generator.rng.uniform(lb, ub, dim))

def by_default(objf, lb, ub, dim, n, steps, draws=np.random.default_rng()):
    for _ in range(n * steps):
        objf(draws.uniform(lb, ub, dim))

def enclosing(streams):
    def by_closure(objf, lb, ub, dim, n, steps):
        for _ in range(n * steps):
            objf(streams["moves"][0].uniform(lb, ub, dim))
    return by_closure

by_closure = enclosing({"moves": [np.random.default_rng()]})

class Holder:
    def __init__(self):
        self.draws = np.random.default_rng()

    def search(self, problem, rng):
        while True:
            problem(self.draws.random(problem.dimension))

class Slotted:
    __slots__ = ("draws",)
    __init__, search = Holder.__init__, Holder.search
"""


@pytest.mark.parametrize(
    "name", ["by_helper", "by_default", "by_globals", "by_closure", "Holder", "Slotted"]
)
def test_a_generator_made_before_the_run_follows_the_runs_seed(name, tmp_path, monkeypatch):
    (tmp_path / "kept_generator.py").write_text("import numpy\nrng = numpy.random.default_rng()")
    (tmp_path / "holders.py").write_text(HOLDERS)
    monkeypatch.syspath_prepend(tmp_path)
    method = Method(name, name, source=f"holders:{name}", is_optimizer=True, from_user=True)
    first, other, again = (visits(load(method), seed) for seed in (0, 1, 0))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


class PygmosAuthor:
    def __init__(self):
        self.draws = np.random.default_rng()

    def evolve(self, population):
        population.set_x(0, self.draws.random(3))
        return population


def test_a_users_algorithm_in_pygmos_wrapper_follows_the_runs_seed():
    wrapped = pygmo().algorithm(PygmosAuthor())
    first, other, again = (visits(wrapped, seed)[-1] for seed in (0, 1, 0))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_a_pygmo_object_is_not_restarted_in_each_generation_unawares():
    assert np.array_equal(visits(pygmo().gwo()), visits(pygmo().gwo))
    with pytest.warns(UserWarning, match="pso has gen=1"):
        visits(pygmo().pso(omega=0.5))


def test_a_name_that_only_contains_low_is_no_bound():
    def method(objf, lb, ub, dim, n_flowers, iters):
        Kestrel(objf, lb, ub, dim, n_flowers, iters)

    assert len(visits(method)) == 400


def pooled(kind, objf, lb, ub, dim, n, steps):
    with kind(2) as pool:
        for _ in range(steps):
            pool.map_async(objf, np.random.default_rng().uniform(lb, ub, (n, dim))).get(60)


def test_the_trial_that_counts_iterations_has_a_runs_guards():
    assert len(visits(partial(pooled, ThreadPool), budget=2000, n=600)) == 2000
    with pytest.raises(OptimizerError, match="evaluates in another process"):
        visits(partial(pooled, Pool))


MADE_IN_THE_RUN = {
    "Random": random.Random,
    "SystemRandom": random.SystemRandom,
    "seed()": lambda: random.seed() or random,
    "RandomState": np.random.RandomState,
    "PCG64": lambda: np.random.Generator(np.random.PCG64()),
    "SeedSequence": lambda: np.random.default_rng(np.random.SeedSequence().spawn(1)[0]),
}


@pytest.mark.parametrize("kind", MADE_IN_THE_RUN)
def test_a_generator_made_in_the_run_follows_the_runs_seed(kind):
    def method(objf, lb, ub, dim, population, iterations):
        one, another = MADE_IN_THE_RUN[kind](), MADE_IN_THE_RUN[kind]()
        objf([one.random(), another.random(), 0])

    first, other, again = (visits(method, seed)[0] for seed in (0, 1, 0))
    assert np.array_equal(first, again)
    assert len({*first[:2], *other[:2]}) == 4


def test_a_given_seed_holds_and_secrets_stay_secret():
    tokens = []

    def method(objf, lb, ub, dim, population, iterations):
        tokens.append(secrets.token_hex())
        objf([random.Random(7).random()] * dim)

    for _ in range(2):
        assert visits(method)[0, 0] == pytest.approx(random.Random(7).random())
    assert len(set(tokens)) == len(tokens)


@pytest.mark.parametrize(
    ("name", "settings", "reason"),
    [
        ("gaco", {"population": 20}, "archive bigger than the population"),
        ("nsga2", {}, "multiobjective"),
        ("de", {"F": 7}, "F and CR parameters must be in"),
    ],
)
def test_pygmos_refusal_comes_without_its_place_in_the_library(name, settings, reason):
    with pytest.raises(OptimizerError, match=f"pygmo's {name} cannot run: .*{reason}") as raised:
        visits(getattr(pygmo(), name), **settings)
    assert ".cpp" not in str(raised.value)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["MetaModel", "NgIohTuned"])
def test_nevergrads_surrogate_model_runs(name, monkeypatch):
    optimizers, proposals = nevergrad().optimization.optimizerlib, []
    learn = optimizers.learn_on_k_best

    def learn_once(*arguments, **options):  # each call takes most of a second
        proposals.append(learn(*arguments, **options))
        raise SearchEnded

    monkeypatch.setattr(optimizers, "learn_on_k_best", learn_once)
    with warnings.catch_warnings(action="ignore"):
        visits(getattr(optimizers, name), budget=20_000)
    assert proposals


def test_a_fault_inside_nevergrad_is_told_from_the_users_own():
    broken = nevergrad().families.DifferentialEvolution(F1="wide")
    with pytest.raises(OptimizerError, match=r"failed in nevergrad .* own code, at line \d+ of"):
        visits(broken)
    with pytest.raises(ZeroDivisionError):
        minimize(lambda x: 1 / 0, BOX, method=nevergrad().optimizers.OnePlusOne)
