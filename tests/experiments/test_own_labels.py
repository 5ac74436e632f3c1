"""A user's classifier meets the user's own labels."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier, VotingClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from luciola import ClassSpecificEnsembleClassifier, ComplementaryEnsembleClassifier, LuciolaError
from luciola.cli import main
from luciola.experiments.own_labels import introduce_classes, require_known_classes, typed_labels
from luciola.experiments.prediction_checks import checked_predictions
from luciola.experiments.predictions import Predictions
from luciola.methods import Method

FILE = Path(__file__).with_name("inputs") / "w12.csv"
TABLE = pd.read_csv(FILE)
X, Y = TABLE.drop(columns="y").to_numpy(), TABLE["y"].to_numpy()
MINE = Method("w", "w", from_user=True)


class Mine(DummyClassifier):
    pass


def answers(model, classes):
    model = clone(model)
    require_known_classes("w", model, "w12", classes)
    names = introduce_classes(MINE, model, classes)
    return checked_predictions(model.fit(X, names[Y - 1]), X, names)


@pytest.mark.parametrize(
    ("classes", "labels"),
    [
        (["-1", "10", "2.0"], [-1, 10, 2]),
        (["FALSE", "true"], [False, True]),
        (["01", "1"], ["01", "1"]),
        (["0.5", "1"], ["0.5", "1"]),
    ],
)
def test_labels_have_their_own_type(classes, labels):
    assert repr(typed_labels(classes).tolist()) == repr(labels)


@pytest.mark.parametrize(
    ("classes", "rare"),
    [(["1", "2"], 1), (["10", "2"], 10), (["sick", "Well"], "sick"), (["1", "2+"], "1")],
)
@pytest.mark.parametrize(
    "wrap",
    [
        make_pipeline,
        lambda svc: VotingClassifier([("svc", svc)]),
        lambda svc: GridSearchCV(SVC(), {"class_weight": [svc.class_weight]}, cv=2),
    ],
)
def test_class_weight_weighs_the_class_that_it_names(wrap, classes, rare):
    wanted = SVC(class_weight={1: 6}).fit(X, Y).predict(X)
    assert np.mean(answers(wrap(SVC(class_weight={rare: 6})), classes) + 1 == wanted) > 0.99
    assert np.mean(SVC(class_weight={2: 6}).fit(X, Y).predict(X) == wanted) < 0.9


def test_our_ensembles_take_labels_and_sides():
    def found(ensemble, weights):
        model = ensemble([SVC(class_weight=weights)], random_state=0)
        return (answers(model, ["sick", "well"]) == 0).sum()

    complementary = ComplementaryEnsembleClassifier
    assert found(complementary, {"sick": 6}) > found(complementary, {"well": 6})
    for model in (
        ClassSpecificEnsembleClassifier([SVC(class_weight={True: 6})], random_state=0),
        OneVsRestClassifier(SVC(class_weight={0: 6})),
    ):
        assert (answers(model, ["sick", "well"]) + 1 == model.fit(X, Y).predict(X)).all()


def test_only_a_classifier_that_can_tell_gets_labels():
    classes = ["10", "2"]
    for model in (Mine(), make_pipeline(Mine()), DummyClassifier(strategy="constant", constant=2)):
        assert introduce_classes(MINE, model, classes).tolist() == [10, 2]
    for model in (RandomForestClassifier(class_weight="balanced"), make_pipeline(SVC())):
        assert introduce_classes(MINE, model, classes).tolist() == [0, 1]


@pytest.mark.parametrize("labels", [[1, 2], ["sick", "well"]])
def test_class_numbers_in_place_of_labels_are_refused(labels):
    model = DummyClassifier().fit(X, np.zeros(len(X), dtype=int))
    with pytest.raises(LuciolaError, match="predicts class numbers, such as 0"):
        checked_predictions(model, X, np.array(labels))


def test_predict_weighs_the_class_called_1(tmp_path):
    flags = ["--target", "y", "--method", "sklearn.svm:SVC(class_weight={1: 6})"]
    main(["predict", str(FILE), str(FILE), *flags, "--out", str(tmp_path / "p.csv")])
    wanted = make_pipeline(MinMaxScaler(), SVC(class_weight={1: 6})).fit(X, Y).predict(X)
    assert pd.read_csv(tmp_path / "p.csv")["predicted"].tolist() == wanted.tolist()


@pytest.mark.slow
def test_compare_weighs_the_class_called_1_and_refuses_another_key_at_once(tmp_path, capsys):
    def compare(key):
        method = f"w=sklearn.svm:SVC(class_weight={{{key}: 6}})"
        flags = ["--target", "y", "--splits", "1", "--side-studies", "none", "--methods", method]
        main(["compare", str(FILE), *flags, "--out", str(tmp_path)])

    with pytest.raises(SystemExit, match="1"):
        compare(0)
    (line,) = capsys.readouterr().err.splitlines()
    assert "class_weight names 0, which is no label in w12. Its keys must be among 1, 2." in line

    compare(1)
    (stored,) = tmp_path.glob("results/runs/main/w/*.jsonl")
    run = Predictions.unpack(json.loads(stored.read_text())["predictions"])
    model = make_pipeline(MinMaxScaler(), SVC(class_weight={1: 6}))
    assert (model.fit(X[~run.tested], Y[~run.tested]).predict(X) == run.predicted + 1).all()
