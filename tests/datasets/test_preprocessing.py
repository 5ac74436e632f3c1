import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    MaxAbsScaler,
    MinMaxScaler,
    OneHotEncoder,
    OrdinalEncoder,
    StandardScaler,
)

from luciola import make_preprocessor
from luciola.datasets.prepared import Prepared
from luciola.datasets.scaling import Preprocessing, Scaling


def test_by_hand():
    kinds = pd.CategoricalDtype(["a", "b", "z"])
    train = pd.DataFrame(
        {"x": [0, 4, None, 2], "k": pd.Series(["b", None, "a", "a"], dtype=kinds), "c": 7}
    )
    test = pd.DataFrame({"x": [8, None], "k": pd.Series(["z", None], dtype=kinds), "c": 7})
    preprocessor = make_preprocessor().fit(train)
    assert preprocessor.transform(test).tolist() == [[2, 0, 0, 0, 0], [0.5, 0, 1, 0, 0]]
    assert preprocessor.get_feature_names_out().tolist() == ["x", "c", "k=missing", "k=a", "k=b"]


def made_up(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "x": rng.normal(size=40),
            "n": rng.integers(9, size=40),
            "k": rng.choice(list("abcdefgh"), 40),
        }
    )
    return frame.mask(rng.random(frame.shape) < 0.15)


@given(st.integers(0, 999))
def test_against_scikit_learn(seed):
    frame = made_up(seed)
    oracle = make_column_transformer(
        (make_pipeline(SimpleImputer(), MinMaxScaler()), ["x", "n"]),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), ["k"]),
    )
    filled = frame.fillna({"k": "!"})
    expected = oracle.fit(filled[:20]).transform(filled)
    assert make_preprocessor().fit(frame[:20]).transform(frame) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("scaling", "scaler"),
    [
        ("min-max", MinMaxScaler()),
        ("standard", StandardScaler()),
        ("maximum", MaxAbsScaler()),
        ("none", "passthrough"),
    ],
)
@given(seed=st.integers(0, 999))
def test_each_scaling_of_ordinal_codes_against_scikit_learn(scaling, scaler, seed):
    frame = made_up(seed).assign(constant=0.0)
    data = Prepared.from_frame(frame, pd.Series(list("pq") * 20))
    frame = frame.iloc[data.file_positions]
    coded = frame.assign(k=OrdinalEncoder().fit_transform(frame[["k"]]))
    expected = make_pipeline(SimpleImputer(), scaler).fit(coded[::2]).transform(coded)
    before = data.values.copy()
    ours = Scaling(data.values[::2], data.nominal, Preprocessing(scaling, "ordinal"))(data.values)
    assert ours == pytest.approx(expected)
    np.testing.assert_array_equal(data.values, before)


def test_columns_in_another_order_are_refused():
    with pytest.raises(ValueError, match="same order"):
        make_preprocessor().fit(made_up(0)).transform(made_up(0)[["n", "x", "k"]])


@given(st.integers(0, 999))
def test_row_order_changes_nothing(seed):
    frame, target = made_up(seed), pd.Series(list("pq") * 20)
    order = np.random.default_rng(seed).permutation(40)
    shuffled = Prepared.from_frame(frame.iloc[order], target.iloc[order])
    assert shuffled.fingerprint() == Prepared.from_frame(frame, target).fingerprint()
    assert shuffled.fingerprint() != Prepared.from_frame(frame, target[::-1]).fingerprint()
