"""One table reads back the same from each form that Luciola reads, with a header or without."""

import gzip

import arff
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sklearn.datasets import dump_svmlight_file

from luciola import LuciolaError, read_table


def made_up(seed, has_words):
    """A table of measurements, counts and perhaps categories and blanks, and its class column."""
    rng = np.random.default_rng(seed)
    rows = rng.integers(12, 40)
    columns = [
        rng.normal(rng.normal(0, 50), 10.0 ** rng.integers(0, 3), rows).round(rng.choice([1, 2, 4]))
        for _ in range(rng.integers(2, 5))
    ]
    columns.append(rng.integers(0, 4, rows).astype(float))
    classes = ["1", "2", "3"]
    if has_words:
        columns[0][rng.choice(rows, 2)] = np.nan
        columns.append(rng.permutation(np.resize(["red", "grün", "blue"], rows)))
        classes = [["moth", "wasp"], classes][rng.integers(2)]
    table = pd.DataFrame({f"x{n + 1}": columns[n] for n in rng.permutation(len(columns))})
    position = rng.choice([0, len(columns)])
    table.insert(position, "kind", rng.permutation(np.resize(classes, rows)))
    return table


def as_text(name="t.txt", encoding="utf-8", change=lambda text: text, **style):
    def save(table, folder, header):
        text = table.to_csv(index=False, header=header, **{"na_rep": "?"} | style)
        data = change(text).encode(encoding)
        (folder / name).write_bytes(gzip.compress(data) if name.endswith("gz") else data)
        return name

    return save


def aligned(table, folder, header):
    text = table.astype("str").fillna("NA").to_string(index=False, header=header)
    (folder / "t.dat").write_text(text, encoding="utf-8")
    return "t.dat"


def workbook(table, folder, header):
    table.to_excel(folder / "t.xlsx", index=False, header=header, startrow=1)
    return "t.xlsx"


def parquet(table, folder, header):
    table.to_parquet(folder / "t.parquet")
    return "t.parquet"


def weka(table, folder, header):
    kinds = [(n, sorted(set(c)) if c.dtype == "str" else "REAL") for n, c in table.items()]
    rows = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    text = arff.dumps({"relation": "r", "attributes": kinds, "data": rows})
    (folder / "t.arff").write_text(text, encoding="utf-8")
    return "t.arff"


def savetxt(table, folder, header):
    np.savetxt(folder / "t.txt", table.astype(float), header=" ".join(table) if header else "")
    return "t.txt"


def matrix(table, folder, header):
    scipy.io.savemat(folder / "t.mat", {"data": table.astype(float).to_numpy()})
    return "t.mat"


WITH_WORDS = {
    "commas": as_text("t.csv", na_rep=""),
    "semicolons and decimal commas": as_text(sep=";", decimal=",", encoding="cp1252"),
    "tabs": as_text(sep="\t", na_rep="", encoding="utf-16", lineterminator="\r\n"),
    "some tabs doubled": as_text(sep="\t", change=lambda text: text.replace("1\t", "1\t\t")),
    "spaces": as_text(sep=" "),
    "quoted": as_text(quoting=1, encoding="utf-8-sig"),
    "bars, packed": as_text("t.txt.gz", sep="|", na_rep="NA"),
    "a comma and a space": as_text(change=lambda text: text.replace(",", ", ")),
    "aligned": aligned,
    "xlsx": workbook,
    "Parquet": parquet,
    "ARFF": weka,
}
NUMBERS_ONLY = {"NumPy": savetxt, "MATLAB": matrix}
FORMS = WITH_WORDS | NUMBERS_ONLY
SEEDS = given(seed=st.integers(0, 2**32))
FEW = settings(max_examples=3, suppress_health_check=[HealthCheck.function_scoped_fixture])


def assert_is(table, read):
    inputs = table.drop(columns="kind")
    cells = read.data.set_axis(inputs.columns, axis=1).astype(inputs.dtypes)
    pd.testing.assert_frame_equal(cells, inputs, check_exact=True)
    assert read.target.tolist() == table["kind"].tolist()


@pytest.mark.parametrize("form", FORMS)
@SEEDS
@FEW
def test_each_form_gives_the_table_back(form, tmp_path, seed):
    table = made_up(seed, form in WITH_WORDS)
    for header in (True, False):
        file = FORMS[form](table, tmp_path, header)
        assert_is(table, read_table(tmp_path / file, table.columns.get_loc("kind") + 1))


@SEEDS
@FEW
def test_inputs_and_classes_that_are_stored_apart(tmp_path, seed):
    table = made_up(seed, has_words=False)
    X, y = table.drop(columns="kind").to_numpy(), table["kind"].astype(int).to_numpy()
    dump_svmlight_file(X, y, str(tmp_path / "t.svm"), zero_based=bool(seed % 2), comment="made up")
    assert_is(table, read_table(tmp_path / "t.svm"))
    for variables in (
        {"X": X, "Y": y[:, None]},
        {"fea": scipy.sparse.csc_matrix(X), "gnd": y.astype("uint8"), "k": 3},
        {"inputs": X.T, "targets": np.eye(3)[y - 1].T},
        {"set": {"X": X, "Y": table["kind"].to_numpy(object)}},
    ):
        scipy.io.savemat(tmp_path / "t.mat", variables)
        assert_is(table, read_table(tmp_path / "t.mat"))


def test_a_matlab_file_of_two_matrices_asks_which(tmp_path):
    X = made_up(0, has_words=False).drop(columns="kind").to_numpy()
    y = np.arange(len(X)) % 2
    scipy.io.savemat(tmp_path / "t.mat", {"Xa": X, "Ya": y, "Xb": X[:9], "Yb": y[:9]})
    with pytest.raises(LuciolaError, match=r"\['Xa', 'Xb'\].*--sheet"):
        read_table(tmp_path / "t.mat", "Ya")
    assert len(read_table(tmp_path / "t.mat", "Yb", sheet="Xb").data) == 9


def test_a_matlab_vector_of_another_length_is_named(tmp_path):
    X = made_up(0, has_words=False).drop(columns="kind").to_numpy()
    y = np.arange(len(X)) % 2
    scipy.io.savemat(tmp_path / "t.mat", {"X": np.c_[y, X], "Y": y[1:]})
    assert f"'Y', which has {len(X) - 1} values" in str(read_table(tmp_path / "t.mat", 1).notes)
    for target in ("Y", None):
        with pytest.raises(LuciolaError, match=f"'Y' has {len(X) - 1} values for the {len(X)} r"):
            read_table(tmp_path / "t.mat", target)


def test_new_libsvm_rows_may_end_early_and_a_fault_names_its_line(tmp_path):
    (tmp_path / "t").write_text("+1 1:0.5 3:2\n-1 2:1.5\n" * 5)
    (tmp_path / "new").write_text("0 1:0.25\n")
    training = read_table(tmp_path / "t")
    assert read_table(tmp_path / "new", like=training).data.to_numpy().tolist() == [[0.25, 0, 0]]
    (tmp_path / "t").write_text("+1 1:0.5 3:2\n\n-1 2:1.5\n+1 3:1 2:1\n")
    with pytest.raises(LuciolaError, match="Line 4 is not in LIBSVM's form"):
        read_table(tmp_path / "t")
