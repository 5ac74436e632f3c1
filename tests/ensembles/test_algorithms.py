"""Algorithms 5, 6 and 7 line by line, with a learner that records what it was given."""

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin

from luciola import (
    ClassSpecificEnsembleClassifier,
    ClusteredEnsembleClassifier,
    ComplementaryEnsembleClassifier,
    HybridEnsembleClassifier,
)

# The only feature is the row's number. Rows lie in three far-apart groups of ten.
IDS = np.array([100 * (n // 10) + n % 10 for n in range(30)])
ROWS, LABELS = IDS[:, None].astype(float), IDS % 2
FITS = []


@pytest.fixture(autouse=True)
def _forget():
    FITS.clear()


class Spy(ClassifierMixin, BaseEstimator):
    """Right on every row but `mistakes`; with `mended_at`, also on those that weigh that much."""

    def __init__(self, mistakes=(), name="", mended_at=np.inf):
        self.mistakes = mistakes
        self.name = name
        self.mended_at = mended_at

    def fit(self, X, y, sample_weight):
        assert sample_weight.mean() == pytest.approx(1)
        ids = X[:, 0].astype(int)
        self.weights_ = dict(zip(ids, sample_weight / sample_weight.min(), strict=True))
        self.classes_, self.odd_is_ = np.unique(y), y[ids % 2 == 1][0]
        FITS.append(self)
        return self

    def predict(self, X):
        ids = X[:, 0].astype(int)
        wrong = np.isin(ids, [n for n in self.mistakes if self.weights_.get(n, 0) < self.mended_at])
        return np.where((ids % 2 == 1) != wrong, self.odd_is_, *set(self.classes_) - {self.odd_is_})

    def heavy(self):
        return {row: weight for row, weight in self.weights_.items() if weight != 1}


def test_complementary_as_printed():
    spies = [Spy((0, 1, 205), "a"), Spy((7, 108), "b")]
    ComplementaryEnsembleClassifier(spies, random_state=0).fit(ROWS, LABELS)
    assert [fit.name for fit in FITS] == ["a", "b", "a"]
    assert [len(fit.weights_) for fit in FITS] == [10, 10, 10]
    assert [fit.heavy() for fit in FITS] == [{}, {0: 2, 1: 2, 205: 2}, {7: 2, 108: 2}]
    assert set(FITS[0].weights_) != set(IDS[:10])


def test_complementary_takes_all_mistakes_even_past_its_share():
    ComplementaryEnsembleClassifier([Spy(tuple(IDS[:14]))], random_state=0).fit(ROWS, LABELS)
    assert set(FITS[1].weights_) == set(IDS[:14])


def test_complementary_as_described():
    spies = [Spy((0, 1)), Spy((1, 7))]
    ComplementaryEnsembleClassifier(spies, scope="weighted").fit(ROWS, LABELS)
    assert [len(fit.weights_) for fit in FITS] == [30, 30, 30]
    assert [fit.heavy() for fit in FITS] == [{}, {0: 2, 1: 2}, {1: 2, 7: 2}]


def test_class_specific_as_printed():
    model = ClassSpecificEnsembleClassifier([Spy((0, 1))], n_rounds=3).fit(ROWS, LABELS)
    assert [fit.odd_is_ for fit in FITS] == [False] * 3 + [True] * 3
    assert [fit.heavy() for fit in FITS] == [{}, {0: 2, 1: 2}, {0: 2, 1: 2}] * 2
    assert [learner.model for learner in model.learners_] == [FITS[2], FITS[5]]


def test_class_specific_resets_mended_rows():
    ClassSpecificEnsembleClassifier([Spy((0,), mended_at=2)], n_rounds=3).fit(ROWS, LABELS)
    assert [fit.heavy() for fit in FITS[:3]] == [{}, {0: 2}, {}]


@pytest.mark.parametrize(("rounds", "weights"), [(9, [2, 4]), (2, [2])])
def test_class_specific_as_described_doubles_false_negatives_only(rounds, weights):
    spy = Spy((0, 1), mended_at=4)
    ClassSpecificEnsembleClassifier([spy], rounds, boosting="recall").fit(ROWS, LABELS)
    expected = [heavy for row in (0, 1) for heavy in [{}, *({row: w} for w in weights)]]
    assert [fit.heavy() for fit in FITS] == expected


def test_every_class_gets_one_of_each_learner():
    ClassSpecificEnsembleClassifier([Spy(name="a"), Spy(name="b")], 1).fit(ROWS, LABELS)
    assert [(fit.name, fit.odd_is_) for fit in FITS] == [("a", 0), ("b", 0), ("a", 1), ("b", 1)]


class Reader(ClassifierMixin, BaseEstimator):
    """Its confidence in "true" is the feature that marked its class in training."""

    def fit(self, X, y):
        self.column_ = X[y].sum(axis=0).argmax()
        return self

    def predict_proba(self, X):
        return np.column_stack([1 - X[:, self.column_], X[:, self.column_]])

    def predict(self, X):
        return X[:, self.column_] > 0.5


@pytest.mark.parametrize(
    ("confidences", "winner"),
    [([0.1, 0.8, 0.3], "b"), ([0.6, 0.7, 0.9], "c"), ([0.4, 0.1, 0.2], "a"), ([0, 0, 0], "a")],
    ids=["one says true", "several say true", "none says true", "all are sure"],
)
def test_the_decision_cases(confidences, winner):
    model = ClassSpecificEnsembleClassifier([Reader()]).fit(np.eye(3), list("abc"))
    assert model.predict([confidences]) == [winner]
    assert model.predict_proba([confidences]).sum() == pytest.approx(1)


GROUPS = [list(group) for group in IDS.reshape(3, 10)]


def test_clustered_as_printed():
    ClusteredEnsembleClassifier([Spy(name="a"), Spy(name="b")], random_state=0).fit(ROWS, LABELS)
    assert [(fit.name, len(fit.weights_)) for fit in FITS] == [("a", 30), ("b", 30), ("a", 30)]
    assert sorted(list(fit.heavy()) for fit in FITS) == GROUPS
    assert {weight for fit in FITS for weight in fit.heavy().values()} == {2}


def test_clustered_as_described():
    ClusteredEnsembleClassifier([Spy()], scope="cluster", random_state=0).fit(ROWS, LABELS)
    assert sorted(list(fit.weights_) for fit in FITS) == GROUPS
    assert not any(fit.heavy() for fit in FITS)


@pytest.mark.parametrize("ensemble", [ComplementaryEnsembleClassifier, ClusteredEnsembleClassifier])
def test_confidences_are_averaged(ensemble):
    model = ensemble([Spy((0,)), Spy(), Spy()], random_state=0).fit(ROWS, LABELS)
    assert model.predict_proba(ROWS[:2]) == pytest.approx(np.array([[2 / 3, 1 / 3], [0, 1]]))


class Parrot(Spy):
    """Right on the rows that it was trained on, and wrong on all others."""

    def predict(self, X):
        self.mistakes = [n for n in IDS if n not in self.weights_]
        return super().predict(X)


def test_the_hybrids_weights_are_fitted_to_rows_that_the_learners_did_not_see():
    model = HybridEnsembleClassifier([Parrot()], random_state=0).fit(ROWS, LABELS)
    assert not model.out_of_fold_[:, np.arange(30), LABELS].any()
    assert model.ensembles_[2].score(ROWS, LABELS) == 1
