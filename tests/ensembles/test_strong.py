"""`estimators="strong"`, its kernel machine, and the tuned SVC that it is set against."""

from itertools import product

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import laplacian_kernel, rbf_kernel

import luciola
from luciola import HybridEnsembleClassifier, LuciolaError
from luciola.analysis.design import ALL
from luciola.analysis.numbers import Numbers
from luciola.ensembles import importance, kernel_machine, strong
from luciola.ensembles.kernel_machine import KernelMachine
from luciola.ensembles.tuned_svc import tuned_svc
from luciola.ensembles.vote import Vote, choose_vote
from luciola.kernels.random_stream import new_stream, uniforms
from luciola.studies import strong as study

KERNELS = {"squared": rbf_kernel, "city-block": laplacian_kernel}


def blobs(count, inputs=5, classes=3, apart=1.0, seed=0):
    rng = np.random.default_rng(seed)
    labels = np.arange(count) % classes
    return rng.normal(size=(count, inputs)) + rng.normal(0, apart, (classes, inputs))[
        labels
    ], labels


def kernel_of(machine, rows):
    return KERNELS[machine.distance](rows * machine.stretch_, machine.landmarks_, machine.rate_)


@pytest.fixture
def no_nugget(monkeypatch):
    monkeypatch.setattr(kernel_machine, "NUGGET", 1e-12)


@pytest.mark.parametrize("distance", KERNELS)
def test_with_every_row_a_landmark_it_is_kernel_ridge_regression(distance, no_nugget):
    (rows, labels), (new, _) = blobs(40), blobs(10, seed=1)
    weights = 1.0 + (np.arange(40) < 15)
    machine = KernelMachine(distance, random_state=0).fit(rows, labels, weights)
    truth = np.eye(3)[labels]
    shares = weights @ truth / weights.sum()
    kernel = {"squared": "rbf", "city-block": "laplacian"}[distance]
    oracle = KernelRidge(machine.penalty_, kernel=kernel, gamma=machine.rate_)
    oracle.fit(rows * machine.stretch_, truth - shares, weights)
    scores = oracle.predict(new * machine.stretch_) + shares
    assert_allclose(machine.predict_proba(new), softmax(machine.sharpness_ * scores, 1), atol=1e-6)


def test_with_few_landmarks_it_is_ridge_regression_on_nystroms_features(no_nugget, monkeypatch):
    monkeypatch.setattr(kernel_machine, "_BATCH", 32)
    rows, labels = blobs(90)
    machine = KernelMachine("city-block", 12, random_state=0).fit(rows, labels)
    root = np.linalg.cholesky(laplacian_kernel(machine.landmarks_, gamma=machine.rate_))
    features = np.linalg.solve(root, kernel_of(machine, rows).T).T
    oracle = Ridge(machine.penalty_, fit_intercept=False).fit(features, np.eye(3)[labels] - 1 / 3)
    expected = softmax(machine.sharpness_ * oracle.predict(features), axis=1)
    assert_allclose(machine.predict_proba(rows), expected, atol=1e-6)


@pytest.mark.parametrize("apart", [0.4, 1.0])
def test_it_tunes_itself_as_leaving_each_row_out_would(apart, no_nugget):
    rows, labels = blobs(24, apart=apart)
    machine = KernelMachine("city-block", random_state=0).fit(rows, labels)
    gram, truth = laplacian_kernel(rows * machine.stretch_, gamma=machine.rate_), np.eye(3)[labels]

    def left_out(i, penalty):
        kept = np.arange(24) != i
        system = gram[kept][:, kept] + penalty * np.eye(23)
        return gram[i, kept] @ np.linalg.solve(system, truth[kept] - 1 / 3)

    def brier(pair):
        scores = np.array([left_out(i, pair[0]) for i in range(24)])
        return np.square(softmax(pair[1] * scores, axis=1) - truth).sum()

    best = min(product(kernel_machine.PENALTIES, kernel_machine.SHARPNESSES), key=brier)
    assert (machine.penalty_, machine.sharpness_) == best


@pytest.mark.parametrize("distance", KERNELS)
def test_with_few_landmarks_a_row_is_left_out_as_a_refit_would(distance):
    rows, labels = blobs(30)
    weights, basis = 1.0 + (np.arange(30) % 4 == 0), KERNELS[distance](rows, rows[:8])
    targets = np.eye(3)[labels] - 1 / 3
    ridge = kernel_machine._LandmarkRidge(basis[:8], targets[:8], weights[:8])
    ridge.add(basis[8:].copy(), targets[8:], weights[8:])
    for i, found in enumerate(ridge.left_out_residuals(0.1)):
        weighted = basis.T * weights * (np.arange(30) != i)
        system = weighted @ basis + 0.1 * (basis[:8] + kernel_machine.NUGGET * np.eye(8))
        assert_allclose(found, targets[i] - basis[i] @ np.linalg.solve(system, weighted @ targets))


@pytest.mark.parametrize("landmarks", [15, 40])
def test_reweighing_is_a_fit_with_the_same_kernel_and_tuning(landmarks, monkeypatch):
    (rows, labels), weights = blobs(40), 1.0 + (np.arange(40) < 15)
    machine = KernelMachine("city-block", landmarks, random_state=0).fit(rows, labels)
    monkeypatch.setattr(kernel_machine, "_tune", lambda *_: (machine.penalty_, machine.sharpness_))
    fresh = KernelMachine("city-block", landmarks, random_state=0).fit(rows, labels, weights)
    expected = fresh.predict_proba(rows)
    assert not np.allclose(machine.predict_proba(rows), expected)
    assert_allclose(machine.reweigh(rows, labels, weights).predict_proba(rows), expected)


def test_the_second_round_doubles_the_first_ones_mistakes():
    rows, labels = blobs(60, inputs=2, apart=0.5)
    once, twice = (
        luciola.ClassSpecificEnsembleClassifier("strong", rounds, random_state=0)
        .fit(rows, labels)
        .learners_[-1]
        .model
        for rounds in (1, 2)
    )
    weights = 1.0 + (once.predict(rows) != (labels == 2))
    assert np.ptp(weights) == 1
    once[-1].reweigh(once[0].transform(rows), labels == 2, weights / weights.mean())
    assert_array_equal(twice.predict_proba(rows), once.predict_proba(rows))


def plain_importances(rows, labels, trees, rng):
    """`importance.importances` in NumPy, with the same random numbers."""
    stream, inputs, gains = new_stream(rng), rows.shape[1], np.zeros(rows.shape[1])

    def impurity(y):
        return len(y) - np.square(np.bincount(y)).sum() / len(y)

    def grow(X, y, shuffled):
        if len(y) < 4 or np.ptp(y) == 0:
            return
        points, picks = uniforms(stream, 2 * inputs).reshape(2, -1)
        under = X.min(axis=0) + points * np.ptp(X, axis=0) >= X
        falls = {}
        for i in range(inputs):
            if i >= inputs // 2 and np.ptp(X[:, shuffled[:i]], axis=0).any():
                break
            j = i + int(picks[i] * (inputs - i))
            shuffled[[i, j]] = shuffled[[j, i]]
            left = under[:, shuffled[i]]
            if 2 <= left.sum() <= len(y) - 2:
                falls[shuffled[i]] = round(impurity(y) - impurity(y[left]) - impurity(y[~left]), 11)
        if falls:
            best = max(falls, key=falls.get)
            gains[best] += falls[best]
            for side in (~under[:, best], under[:, best]):
                grow(X[side], y[side], shuffled)

    for _ in range(trees):
        grow(rows, labels, np.arange(inputs))
    return gains / gains.sum()


@pytest.mark.parametrize("inputs", [1, 2, 7])
def test_the_importances_are_their_plain_twins(inputs):
    rows, labels = blobs(60, inputs)
    rows[:, 1::3], rows[:, 2::3] = 4.0, rows[:, 2::3] > 0
    found, expected = (
        measure(rows, labels, 3, np.random.default_rng(0))
        for measure in (importance.importances, plain_importances)
    )
    assert_allclose(found, expected)


def test_the_importances_are_near_scikit_learns():
    rows, labels = blobs(200, inputs=8)
    trees = ExtraTreesClassifier(150, max_features=0.5, min_samples_leaf=2, random_state=0)
    found = importance.importances(rows, labels, 1000, np.random.default_rng(0))
    assert_allclose(found, trees.fit(rows, labels).feature_importances_, atol=0.025)


def test_many_copies_of_a_few_rows_leave_the_equations_solvable():
    rows = np.random.default_rng(0).integers(2, size=(20_000, 2)).astype(float)
    labels = rows[:, 0] != rows[:, 1]
    machine = KernelMachine("squared", 200, random_state=0).fit(rows, labels)
    assert_array_equal(machine.predict(rows[:20]), labels[:20])


@settings(max_examples=15)
@example(0, 4, 2, "squared")  # no split gains anything
@given(st.integers(0, 99), st.integers(2, 12), st.integers(1, 3), st.sampled_from(list(KERNELS)))
def test_repeated_and_constant_rows_give_probabilities(seed, count, levels, distance):
    rows = np.random.default_rng(seed).integers(levels, size=(count, 2)).astype(float)
    found = KernelMachine(distance, random_state=0).fit(rows, np.arange(count) % 2)
    assert_allclose(found.predict_proba(rows).sum(axis=1), 1)


def test_an_input_that_tells_nothing_in_a_replicated_design():
    rows = np.array([*product([0, 1], [0, 1, 2], [0, 1, 2])] * 5, dtype=float)
    labels = (rows[:, 1] == 2) ^ (np.arange(90) < 18)
    for seed in range(5):
        found = KernelMachine(random_state=seed).fit(rows, labels).predict(rows)
        assert_array_equal(found, rows[:, 1] == 2)


def test_a_rare_class_among_many_rows_is_found():
    rows, is_rare = np.random.default_rng(0).normal(size=(13_000, 5)), np.arange(13_000) % 250 == 0
    rows[is_rare, :2] += 5
    for seed in range(3):
        model = luciola.ClassSpecificEnsembleClassifier("strong", random_state=seed)
        assert model.fit(rows[:3000], is_rare[:3000]).predict(rows[3000::250]).mean() > 0.8


def test_the_report_names_only_the_rivals_that_ran():
    numbers, claims = Numbers(), study.CLAIMS
    assert study.as_good(numbers, claims) == ""
    numbers.add(claims[0].key, ALL, "random-forest", {"p": 0.01, "ahead": True})
    numbers.add(claims[1].key, ALL, "svc-tuned", {"p": 0.01, "ahead": False})
    assert study.as_good(numbers, claims) == (
        "The test over the sets finds it better than Random forest. "
        "The test over the sets does not find it better than Tuned SVC."
    )


def test_standardizing_by_hand():
    rows = np.array([[0, 0, 7], [0, 2, 7], [0, 2, 7], [5, 4, 7]], dtype=float)
    expected = [[-0.25] * 3 + [0.75], [-(0.5**0.5), 0, 0, 0.5**0.5], [0] * 4]
    assert_allclose(strong.Standardizer().fit_transform(rows).T, expected)


def test_shrinking_by_hand():
    assert Vote(np.array([0.9, 0.1, 0.0])).shrunk(0.25).weights == pytest.approx(
        [0.475, 0.275, 0.25]
    )


def test_the_weights_are_the_optimizers_shrunk_and_a_seed_repeats_them():
    rows, labels = blobs(50, classes=2, apart=0.5)
    first, second = (
        HybridEnsembleClassifier("strong", "grid", cv=2, random_state=0).fit(rows, labels)
        for _ in "12"
    )
    best = choose_vote("grid", first.out_of_fold_, labels, first.budget, None).weights
    assert np.ptp(best) > 0.1
    assert_allclose(first.weights_, best / 3 + 2 / 9)  # 50 rows earn a third of the trust
    assert_array_equal(first.predict_proba(rows), second.predict_proba(rows))


@pytest.mark.slow
@pytest.mark.parametrize("many_rows", [50, 2000])
def test_it_beats_a_forest_where_the_classes_are_smooth(many_rows, monkeypatch):
    monkeypatch.setattr(strong, "MANY_ROWS", many_rows)
    rows, labels = blobs(2150, inputs=40, apart=0.3)
    rows *= np.geomspace(1e-4, 1e4, 40)  # it needs no scaling
    hybrid, forest = (
        model.set_params(random_state=0)
        .fit(rows[:150], labels[:150])
        .score(rows[150:], labels[150:])
        for model in (HybridEnsembleClassifier("strong"), RandomForestClassifier())
    )
    assert hybrid > forest + 0.02


@pytest.mark.parametrize("kind", [n for n in luciola.__all__ if n.endswith("EnsembleClassifier")])
def test_a_class_of_one_row_a_constant_input_and_text_labels(kind):
    rows, labels = blobs(31, classes=2, apart=4)
    rows[:, 0], names = 0.1, np.array(["a", "b", "rare"])[[*labels[:-1], 2]]
    model = getattr(luciola, kind)("strong", random_state=0).fit(rows, names)
    assert_allclose(model.predict_proba(rows).sum(axis=1), 1)
    assert list(model.predict(rows[:-1])) == list(names[:-1])


def test_another_word_is_refused():
    with pytest.raises(LuciolaError, match="or 'strong', not 'strung'"):
        HybridEnsembleClassifier("strung").fit(*blobs(9))


def test_the_svc_is_tuned_on_a_sorted_file_with_a_rare_class():
    x = np.linspace(0, 1, 121)
    labels = np.array([*(x[:-1] * 4).astype(int) % 2, 2])  # stripes, which need a narrow kernel
    order = np.argsort(labels, kind="stable")
    model = tuned_svc().fit(x[order, None], labels[order])
    assert list(model.predict([[0.12], [0.37], [0.62], [0.87]])) == [0, 1, 0, 1]
