import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

import luciola
from luciola import HybridEnsembleClassifier, LuciolaError, load_dataset, make_preprocessor
from luciola.ensembles.learners import Learner
from luciola.ensembles.vote import Vote, VoteLoss, choose_vote, simplex_grid
from luciola.optimizers import OPTIMIZERS

KINDS = [getattr(luciola, name) for name in luciola.__all__ if name.endswith("EnsembleClassifier")]
PROSE = {"complementary_scope": "weighted", "boosting": "recall", "clustered_scope": "cluster"}
LEARNERS = {
    "tree": [DecisionTreeClassifier()],
    "svm": [SVC()],
    "svm by pairs": [SVC(decision_function_shape="ovo")],
    "linear svm": [LinearSVC()],
    "mlp": [MLPClassifier((8,), solver="lbfgs", max_iter=30)],
    "k-nn": [KNeighborsClassifier()],
    "pipeline": [make_pipeline(StandardScaler(), LogisticRegression())],
    "mixed": [
        SVC(),
        make_pipeline(StandardScaler(), KNeighborsClassifier()),
        DecisionTreeClassifier(),
    ],
}


@pytest.fixture(scope="module")
def wine():
    dataset = load_dataset("wine")
    return make_preprocessor().fit_transform(dataset.data), dataset.target.to_numpy()


@parametrize_with_checks([kind() for kind in KINDS])
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("learners", LEARNERS)
def test_any_classifier_serves_and_repeats(kind, learners, wine):
    rows, labels = wine
    first, second = (
        kind(LEARNERS[learners], random_state=0).fit(rows[::2], labels[::2]) for _ in "12"
    )
    assert first.predict_proba(rows).sum(axis=1) == pytest.approx(1)
    assert np.array_equal(first.predict_proba(rows), second.predict_proba(rows))
    assert first.score(rows[1::2], labels[1::2]) > 0.7


@pytest.mark.parametrize("kind", KINDS)
def test_in_a_pipeline_a_grid_search_and_a_pickle(kind):
    iris = load_dataset("iris")
    pipeline = make_pipeline(make_preprocessor(), kind(random_state=0))
    grid = {f"{pipeline.steps[1][0]}__estimators": [[SVC()], [DecisionTreeClassifier()]]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(iris.data, iris.target)
    assert search.best_score_ > 0.85
    assert pickle.loads(pickle.dumps(search)).predict(iris.data[:1]) == ["setosa"]


def test_equal_weights_change_nothing(wine):
    rows, labels = wine
    weights = np.full(len(rows), 1 / len(rows))  # as the thesis scales them
    trained = Learner(SVC(), np.unique(labels)).train(
        rows, labels, weights, np.random.default_rng(0)
    )
    plain = SVC().fit(rows, labels)
    assert trained.model.decision_function(rows) == pytest.approx(plain.decision_function(rows))


@pytest.mark.parametrize(("weights", "most"), [([1, 2, 1, 4], 8), ([1, 2, 1, 2**60], 40)])
def test_a_learner_without_weights_gets_repeated_rows(weights, most):
    arguments = (
        np.eye(4),
        np.array([0, 0, 1, 1]),
        np.array(weights, float),
        np.random.default_rng(0),
    )
    learner = Learner(KNeighborsClassifier(1), np.arange(2))
    assert 8 <= learner.train(*arguments).model.n_samples_fit_ <= most


@pytest.mark.parametrize("sizes", [(50, 50, 1), (50, 1)])
@pytest.mark.parametrize(
    "model", [*(kind() for kind in KINDS), HybridEnsembleClassifier(**PROSE)], ids=str
)
@pytest.mark.parametrize("learners", [None, [SVC()] * 10], ids=["default", "ten SVCs"])
def test_a_class_of_one_row(sizes, model, learners):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    rows = np.random.default_rng(0).normal(labels[:, None], size=(len(labels), 2))
    confidences = (
        model.set_params(estimators=learners, random_state=0).fit(rows, labels).predict_proba(rows)
    )
    assert confidences.shape == (len(labels), len(sizes))
    assert confidences.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("optimizer", [*OPTIMIZERS, "grid", "equal"])
def test_the_hybrid_is_the_weighted_sum(optimizer, wine):
    rows, labels = wine
    model = HybridEnsembleClassifier([SVC()], optimizer, random_state=0).fit(rows, labels)
    assert model.weights_.min() >= 0
    assert model.weights_.sum() == pytest.approx(1)
    parts = [
        w * e.predict_proba(rows) for w, e in zip(model.weights_, model.ensembles_, strict=True)
    ]
    assert model.predict_proba(rows) == pytest.approx(sum(parts))


@given(st.integers(0, 999), st.integers(2, 5))
def test_the_compiled_loss_against_numpy(seed, classes):
    rng = np.random.default_rng(seed)
    confidences = rng.multinomial(4, [1 / classes] * classes, (3, 30)) / 4  # quarters make ties
    labels, grid = rng.integers(classes, size=30), simplex_grid(4)
    for weights, loss in zip(grid, VoteLoss(confidences, labels)(grid), strict=True):
        blend = np.tensordot(weights, confidences, 1)
        brier = ((blend - np.eye(classes)[labels]) ** 2).sum(axis=1).mean()
        assert loss == pytest.approx(((blend.argmax(axis=1) != labels).sum() + brier / 2) / 30)
        assert loss == pytest.approx(Vote(weights).loss(confidences, labels))


@pytest.mark.parametrize("method", ["srfa", "grid"])
def test_the_weight_goes_to_the_ensemble_that_is_right(method):
    labels = np.arange(20) % 2
    confidences = np.eye(2)[[1 - labels, labels, 1 - labels]]
    assert (
        choose_vote(method, confidences, labels, 2000, np.random.default_rng(0)).weights[1] > 0.99
    )


def test_the_majority_counts_labels_and_breaks_ties_by_confidence():
    two_against_one = [[0.51, 0.49, 0], [0.51, 0.49, 0], [0, 1, 0]]
    all_differ = [[0.4, 0.3, 0.3], [0.3, 0.4, 0.3], [0, 0, 1]]
    confidences = np.stack([two_against_one, all_differ], axis=1)
    combined = choose_vote("majority", confidences, None, 0, None).combine(confidences)
    assert combined.argmax(axis=1).tolist() == [0, 2]
    assert combined.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"estimators": []}, "list of classifiers"),
        ({"estimators": SVC()}, "list of classifiers"),
        ({"estimators": [SVC]}, "classifier objects"),
        ({"optimizer": "gird"}, "Did you mean 'grid'"),
        ({"boosting": "recal"}, "Did you mean 'recall'"),
        ({"n_learners": 0}, "n_learners must be"),
        ({"cv": 1}, "cv must be"),
    ],
)
def test_bad_settings(settings, message, wine):
    with pytest.raises(LuciolaError, match=message):
        HybridEnsembleClassifier(**settings).fit(*wine)
