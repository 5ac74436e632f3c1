"""Folders of format 1, and objects that each release pickled."""

import pickle
import runpy
from pathlib import Path

import numpy as np
import pytest
import sklearn
from sklearn.base import clone

from luciola import read_table
from luciola._util.files import write
from luciola._util.output_folder import OutputFolder
from luciola.migration import upgrade_folder

HERE = Path(__file__).parent
MADE = runpy.run_path(str(HERE / "make_pickles.py"))
LISTED = ["runs.csv", "numbers.csv", "report.html", "tables/cep.tex", "readme/headline.md"]

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


def unpickled(release):
    if not sklearn.__version__.startswith("1.9."):
        pytest.skip("scikit-learn 1.9 pickled these, and later versions cannot open its trees")
    return pickle.loads((HERE / f"{release}.pickle").read_bytes())


@pytest.mark.parametrize(("release", "count"), [("bdba438", 2), ("05fc0ab", 6)])
def test_pickled_estimators_predict_as_they_did_and_can_be_fitted_again(release, count):
    stored, table = unpickled(release), MADE["TABLE"]
    assert len(stored["models"]) == count
    for name, (model, predictions) in stored["models"].items():
        assert model.predict(table).tolist() == predictions
        np.testing.assert_array_equal(model[0].transform(table), stored["inputs"])
        refitted = clone(model).fit(table, MADE["KINDS"]).predict(table).tolist()
        assert refitted == predictions or name == "strong"  # its learners now draw other numbers
    np.testing.assert_array_equal(stored["unfitted"].fit_transform(table), stored["inputs"])
    assert list(model[0].inverse_transform(stored["inputs"])["site"]) == list(table["site"])


def test_a_pickled_training_table_still_shows_how_to_read_new_rows(tmp_path):
    write(tmp_path / "new.csv", "length;mass;site\n1,250;1000;NORTH\n")
    new = read_table(tmp_path / "new.csv", like=unpickled("05fc0ab")["table"])
    assert new.data.to_numpy().tolist() == [[1.25, 1000, "north"]]


def of_format_1(folder, names=LISTED):
    for name in names:
        write(folder / name, "old")
    write(folder / ".generated", "\n".join(names))
    return folder


def test_format_1s_list_is_believed_once_and_within_its_folder(tmp_path):
    outside = ["tables/../../outside", str(tmp_path / "absolute")]
    upgrade_folder(out := of_format_1(tmp_path / "out", LISTED + outside))
    OutputFolder(out).discard_other_exhibits(keep=[])
    assert {path.name for path in tmp_path.iterdir()} == {"out", "outside", "absolute"}
    for name in ("tables/cep.tex", "readme/headline.md"):
        assert not (out / name).exists()
        assert (out / ".luciola/format-1" / name).read_text() == "old"
    assert OutputFolder(out).owns("runs.csv")
    (out / "runs.csv").write_text("edited")
    upgrade_folder(out)
    assert not OutputFolder(out).owns("runs.csv")


def test_another_programs_list_is_not_believed(tmp_path):
    of_format_1(tmp_path, ["tables/cep.tex"])
    before = set(tmp_path.rglob("*"))
    upgrade_folder(tmp_path)
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(("copy", "is_ours"), [("old", True), ("edited", False)])
def test_the_main_jobs_copies_are_its_own_if_they_are_unchanged(copy, is_ours, tmp_path):
    write(tmp_path / "tables/cep.tex", copy)
    upgrade_folder(of_format_1(tmp_path / "results/main"))
    assert OutputFolder(tmp_path).owns("tables/cep.tex") == is_ours
