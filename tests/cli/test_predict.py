"""`luciola predict`, against scikit-learn on the clean table."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline

from luciola import load_dataset, make_preprocessor, read_table
from luciola.cli import main

_rng = np.random.default_rng(0)
ALL = pd.DataFrame(
    {
        "length": _rng.normal(5, 2, 80).round(3),
        "mass": _rng.integers(900, 3000, 80) // 50 * 50.0,
        "site": _rng.choice(["north", "South", "NAm"], 80),
    }
)
ALL["kind"] = np.where(ALL["length"] + 2 * (ALL["site"] == "South") > 6, "moth", "beetle")
TRAIN, NEW = ALL[:60], ALL[60:].drop(columns="kind")


def expected(rows=NEW, scaling="min-max"):
    model = make_pipeline(make_preprocessor(scaling), NearestCentroid())
    return model.fit(TRAIN[list(NEW)], TRAIN["kind"]).predict(rows[list(NEW)]).tolist()


@pytest.fixture
def predict(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TRAIN.to_csv("train.csv", index=False)

    def predict(new, *flags, train="train.csv", name="new.csv"):
        if new is not None:
            Path(name).write_text(new if isinstance(new, str) else new.to_csv(index=False))
        usual = ["--target", "kind", "--method", "mean", "--out", "out.csv", "--replace"]
        assert main(["predict", train, name, *usual, *flags]) == 0
        with Path("out.csv").open(newline="") as file:
            return list(csv.reader(file))

    return predict


def labels(rows):
    return [row[-1] for row in rows[1:]]


@pytest.mark.parametrize("scaling", ["min-max", "standard", "none"])
def test_it_is_the_model_that_scikit_learn_fits(scaling, predict):
    assert labels(predict(NEW, "--scaling", scaling)) == expected(scaling=scaling)
    assert expected(scaling="none") != expected()


@given(st.permutations([*NEW, "id", "kind"]), st.permutations(range(20)), st.integers(1, 20))
@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_order_and_company_change_no_rows_label_or_cells(predict, columns, order, count):
    new = ALL[60:].assign(id=[f"00{n}" for n in range(20)]).iloc[order[:count]][columns]
    rows = predict(new)
    assert labels(rows) == expected(new)
    assert [row[:-1] for row in rows] == list(csv.reader(new.to_csv(index=False).splitlines()))
    assert rows[0][-1] == "predicted"


def test_blanks_unseen_levels_and_remarks_keep_their_places(predict, capsys):
    text = "Spring\n\nid,Site , MASS,length\n1,SOUTH,NA,4.9\n2,west,1000,\n,,,\n3,,,\n"
    rows = predict(text + "id,Site ,MASS,length\n4,north,1000,9\nSource: our traps\n")
    clean = {"length": [4.9, None, None, 9], "mass": [None, 1000, None, 1000]}
    a, b, c, d = expected(pd.DataFrame(clean | {"site": ["South", "west", None, "north"]}))
    assert labels(rows) == [a, b, "", c, "", d, ""]
    assert rows[1][:-1] == ["1", "SOUTH", "NA", "4.9"]
    said = capsys.readouterr().err
    assert "has no 'west' in 'site'" in said
    assert "nothing to classify by: line 7" in said


def test_new_rows_are_read_in_the_training_files_style(predict):
    def european(table):
        mass = table["mass"].map("{:,.0f} mg".format).str.replace(",", ".")
        return table.assign(mass=mass).to_csv(index=False, sep=";", decimal=",")

    Path("eu.csv").write_text(european(TRAIN))
    # Alone, this row could not tell a decimal mark from a thousands mark.
    row = pd.DataFrame({"length": [1.125], "mass": [2500.0], "site": ["north"]})
    assert labels(predict(european(row), train="eu.csv")) == expected(row)
    like = read_table("eu.csv", "kind")
    assert read_table("new.csv", like=like).data.to_numpy().tolist() == row.to_numpy().tolist()
    assert labels(predict(NEW, train="eu.csv")) == expected()


def test_any_format_may_follow_any_other(predict):
    with pd.ExcelWriter("book.xlsx") as book:
        TRAIN.to_excel(book, sheet_name="old", index=False, startrow=2)
        NEW.to_excel(book, sheet_name="new", index=False)
    sheets = ["--sheet", "old", "--new-sheet", "new"]
    assert labels(predict(None, *sheets, train="book.xlsx", name="book.xlsx")) == expected()
    ids = pd.array([2**60 + 1, None] * 10, dtype="Int64")
    NEW.assign(id=ids).astype({"length": "float32"}).to_parquet("new.parquet", index=False)
    rows = predict(None, name="new.parquet")
    assert labels(rows) == expected()
    assert (rows[1][0], rows[1][3]) == (str(NEW["length"].iloc[0]), str(2**60 + 1))


@pytest.mark.parametrize("name", ["new.xlsx", "new.csv"])
def test_the_training_files_decimal_comma_spares_a_file_that_has_none(name, predict):
    TRAIN.to_csv("eu.csv", index=False, sep=";", decimal=",")
    row = pd.DataFrame({"length": [1.001], "mass": [2500.0], "site": ["north"]})
    (row.to_excel if name == "new.xlsx" else row.to_csv)(name, index=False)
    assert expected(row) != expected(row.assign(length=1001))
    assert labels(predict(None, "--decimal", ",", train="eu.csv", name=name)) == expected(row)


@pytest.mark.parametrize("decimal", [None, ","])
def test_a_workbooks_numbers_are_believed_beside_text_with_commas(decimal, tmp_path):
    table = pd.DataFrame({"typed": [1.001, 2.125] * 5, "text": "1,5", "kind": ["a", "b"] * 5})
    table.to_excel(path := tmp_path / "t.xlsx", index=False, startcol=1)
    known = read_table(path, "kind", decimal=decimal)
    for read in (known, read_table(path, like=known)):
        assert read.data.iloc[0].tolist() == [1.001, 1.5]


def test_the_new_file_may_be_saved_its_own_way(predict, capsys):
    TRAIN.to_csv("old.txt", index=False, sep=" ", encoding="cp1250")
    flags = ["--delimiter", " ", "--encoding", "cp1250"]
    new = NEW.assign(who="Dvořák")
    with pytest.raises(SystemExit):
        predict(new, *flags, train="old.txt")
    assert "--new-delimiter" in capsys.readouterr().err
    rows = predict(new, *flags, "--new-delimiter", ",", "--new-encoding", "utf-8", train="old.txt")
    assert (labels(rows), rows[1][3]) == (expected(), "Dvořák")


def test_percentages_that_lost_their_sign_are_a_question(predict, capsys):
    TRAIN.assign(mass=TRAIN["mass"].map("{}%".format)).to_csv("t.csv", index=False)
    assert labels(predict(NEW, train="t.csv")) == expected()
    with pytest.raises(SystemExit):
        predict(NEW.assign(mass=0.4), train="t.csv")
    assert "'mass' has % signs in the training file" in capsys.readouterr().err
    rows = predict(None, "--numeric", "mass", train="t.csv")
    assert labels(rows) == expected(NEW.assign(mass=0.4))


def test_only_the_last_rows_can_be_a_footer(predict):
    rows = predict("site,length,mass\nCentral,,\nnorth,5,1000\nNORTH,,\nEnd\n")
    assert [bool(label) for label in labels(rows)] == [True, True, True, False]


def test_in_one_column_an_empty_line_is_a_row(predict):
    rows = predict("length\n1\n\n9\n", "--drop", "mass", "--drop", "site")
    assert labels(rows) == ["beetle", "", "moth"]


def test_with_no_header_the_target_may_be_absent_from_the_middle(predict):
    TRAIN[["length", "kind", "mass", "site"]].to_csv("bare.csv", index=False, header=False)
    new = NEW.to_csv(index=False, header=False)
    assert labels(predict(new, "--no-header", "--target", "2", train="bare.csv")) == expected()


def test_a_declared_level_is_neither_blanked_nor_merged(predict):
    rows = "NA,a\nna,b\n" * 5
    Path("t.arff").write_text(f"@attribute k {{NA,na}}\n@attribute kind {{a,b}}\n@data\n{rows}")
    assert labels(predict("k\nna\nNA\n", train="t.arff")) == ["b", "a"]


def test_text_stays_text_and_signs_and_numbers_stay_as_they_are(predict):
    TRAIN.assign(kind=TRAIN["kind"].map({"moth": "+", "beetle": "=b"})).to_csv("t.csv", index=False)
    remarks = ["=1+1", "@x", "-2+3", "-1e3", "-"] * 4
    rows = predict(NEW.assign(**{"=r": remarks, "predicted": "old"}), train="t.csv")
    assert rows[0][3:] == ["'=r", "predicted", "predicted (2)"]
    assert [row[3] for row in rows[1:6]] == ["'=1+1", "'@x", "'-2+3", "-1e3", "-"]
    assert set(labels(rows)) == {"+", "'=b"}


@pytest.mark.parametrize("method", ["fa", "hybrid", "sklearn.tree:DecisionTreeClassifier"])
def test_a_method_that_draws_repeats_itself_on_a_benchmark_set(method, predict):
    iris = load_dataset("iris")
    first, again = (predict(iris.data, "--method", method, train="iris") for _ in range(2))
    assert first == again
    assert np.mean(labels(first) == iris.target) > 0.9


@pytest.mark.parametrize(
    ("new", "flags", "message"),
    [
        (NEW.drop(columns="mass"), [], "new.csv: It lacks 'mass'"),
        (NEW.assign(mass="5 kg"), [], "line 2 has '5 kg'"),
        (NEW.assign(length="5%"), [], "line 2 has '5%'"),
        ("length,mass,site\n7,5,1000,north\n", [], "Line 2 has 4 cells"),
        ("length;mass;site\n7;1,250;north\n", [], "--new-decimal ,"),
        (NEW, ["--new-decimal", ";"], "decimal mark"),
        (NEW[:0], [], "no rows under its header"),
        (NEW, ["--method", "svm"], "Did you mean 'svc'"),
        (NEW, ["--method", "sklearn.svm:SVC(C=-1)"], "SVC failed"),
        (NEW, ["--out", "new.csv"], "would replace the input"),
        (NEW, ["--out", "mine.csv"], "Luciola did not write"),
        (NEW, ["--out", "out.xls"], "ends in .csv, .xlsx or .parquet"),
        (NEW.assign(note="\U0001f41e" * 16_384), ["--out", "o.xlsx"], "line 2 of 'note' has more"),
        (None, [], "new.csv: There is no such file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named_and_writes_nothing(new, flags, message, predict, capsys):
    Path("mine.csv").write_text("mine")
    with pytest.raises(SystemExit, match="1"):
        predict(new, *flags)
    assert message in capsys.readouterr().err.splitlines()[-1]
    assert {path.name for path in Path().iterdir()} <= {"train.csv", "new.csv", "mine.csv"}
    assert Path("mine.csv").read_text() == "mine"
