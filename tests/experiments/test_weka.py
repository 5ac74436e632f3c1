"""Our bridge to Weka, against Weka's own command line on a file that another library wrote."""

import multiprocessing
import subprocess
import zipfile
from concurrent.futures import ProcessPoolExecutor

import arff
import jpype
import numpy as np
import pandas as pd
import pytest

from luciola.datasets.prepared import PreparedData
from luciola.experiments.job import DatasetFile, Job
from luciola.experiments.predictions import Predictions
from luciola.experiments.runner import rows_of
from luciola.experiments.tasks import weka
from luciola.methods import WEKA_CLASSES


def made_up():
    rng = np.random.default_rng(0)
    kind = rng.integers(3, size=120)
    frame = pd.DataFrame(
        {
            "size": 1000 * rng.normal(kind, 1.0),
            "colour": np.array(list("abcd"))[(kind + rng.integers(2, size=120)) % 4],
            "noise": rng.random(120),
        }
    )
    return frame.mask(rng.random(frame.shape) < 0.15), pd.Series(np.array(list("xyz"))[kind])


@pytest.mark.skipif(bool(weka.missing_requirement()), reason="needs Weka")
@pytest.mark.slow
def test_all_nine_answer_as_wekas_command_line_does(tmp_path):
    frame, target = made_up()
    (data := PreparedData.from_frame(frame, target)).save(tmp_path / "set")
    job = Job(weka.Weka("weka"), weka.weka_methods(), [DatasetFile("set", "set", "pinned")], 1)
    # A Java machine cannot be ended, so it gets a process of its own.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        rows = pool.submit(rows_of, job, tmp_path).result()

    (split,) = job.splits(tmp_path)
    order = np.random.default_rng(rows[0]["seed"]).permutation(np.flatnonzero(split.training))
    tested = Predictions.unpack(rows[0]["predictions"]).tested
    table = frame.assign(kind=target).astype(object).where(lambda cells: cells.notna(), None)
    kinds = dict.fromkeys(table, "REAL") | {"colour": list("abcd"), "kind": list("xyz")}
    for name, part in {
        "train": table.iloc[data.file_positions[order]],
        "test": table[tested],
    }.items():
        content = {"relation": name, "attributes": [*kinds.items()], "data": part.values.tolist()}
        (tmp_path / f"{name}.arff").write_text(arff.dumps(content))
    for row, path in zip(rows, WEKA_CLASSES.values(), strict=True):
        command = ["java", "-cp", weka.jars()[0], f"weka.classifiers.{path}"]
        command += ["-t", "train.arff", "-T", "test.arff", "-p", "0"]
        lines = subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()
        theirs = [int(line.split()[2][0]) - 1 for line in lines if line.count(":") == 2]
        assert Predictions.unpack(row["predictions"]).on_test_rows()[1].tolist() == theirs, path


def test_columns_reach_weka_as_they_are_and_test_rows_have_no_label():
    frame = pd.DataFrame({"size": [1500.25, None], "colour": [None, "red"]})
    data = PreparedData.from_frame(frame, pd.Series(["y", "x"]))
    read = [arff.loads(weka.as_arff(data, np.arange(2), labelled=b)) for b in (True, False)]
    assert [kind for _, kind in read[0]["attributes"]] == ["NUMERIC", ["0"], ["0", "1"]]
    assert read[0]["data"] == [[1500.25, None, "1"], [None, "0", "0"]]
    assert [row[-1] for row in read[1]["data"]] == [None, None]


def test_what_is_lacking_is_named_with_the_cure(tmp_path, monkeypatch):
    monkeypatch.setenv("LUCIOLA_WEKA", str(tmp_path / "weka.jar"))
    assert "weka.jar is no jar, or is not there). On Debian" in weka.missing_requirement()
    with zipfile.ZipFile(tmp_path / "weka.jar", "w") as jar:
        for path in list(WEKA_CLASSES.values())[:-2]:
            jar.writestr(f"weka/classifiers/{path.replace('.', '/')}.class", "")
    assert weka.missing_requirement().startswith("Weka lacks Ridor, VFI.")


def test_a_mac_with_no_java_is_told_to_install_it(tmp_path, monkeypatch):
    def java_home(command):
        asked.append(command)
        raise subprocess.CalledProcessError(1, command)

    with zipfile.ZipFile(tmp_path / "weka.jar", "w") as jar:
        for path in WEKA_CLASSES.values():
            jar.writestr(f"weka/classifiers/{path.replace('.', '/')}.class", "")
    monkeypatch.setenv("LUCIOLA_WEKA", str(tmp_path / "weka.jar"))
    # JPype's own search for a Mac runs, and finds no folder with Java in it.
    asked, finder = [], jpype._jvmfinder.DarwinJVMFinder
    monkeypatch.setattr(finder, "find_libjvm", lambda *_: None)
    monkeypatch.setattr(jpype, "getDefaultJVMPath", finder().get_jvm_path)
    monkeypatch.setattr("platform.mac_ver", lambda: ("15.5", ("", "", ""), "arm64"))
    monkeypatch.setattr(subprocess, "check_output", java_home)

    advice = weka.missing_requirement()
    assert asked == [["/usr/libexec/java_home"]]
    assert advice.startswith("Weka needs Java, and none was found")
    assert "install Java" in advice
