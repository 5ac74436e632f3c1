import importlib
import math
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import luciola
from luciola.kernels import maths
from luciola.kernels.random_stream import LANES, new_stream, uniforms


def test_each_lane_is_numpys_sfc64():
    stream = new_stream(np.random.default_rng(0))
    start = stream.copy().reshape(4, LANES)
    drawn = np.concatenate([uniforms(stream, 3 * LANES), uniforms(stream, 2 * LANES)])
    for lane in range(LANES):
        oracle = np.random.SFC64()
        oracle.state = oracle.state | {"state": {"state": start[:, lane]}}
        assert np.array_equal(drawn[lane::LANES], (oracle.random_raw(5) >> 12) / 2**52)


@given(st.floats(-699, 699))
def test_exp(x):
    assert maths.exp(x) == pytest.approx(math.exp(x), rel=1e-13, abs=0)


@given(st.floats(1e-300, 1e300))
def test_log(x):
    assert maths.log(x) == pytest.approx(math.log(x), rel=1e-14, abs=1e-16)


@given(st.floats(-1e6, 1e6))
def test_cosine(turns):
    expected = math.cos(2 * math.pi * math.remainder(turns, 1))
    assert maths.cos_of_turns(turns) == pytest.approx(expected, rel=0, abs=2e-15)


@pytest.mark.parametrize("size", [1, 7, 8, 9, 16, 21])
def test_copying_a_point_touches_no_other_row(size):
    source, target = np.random.default_rng(size).random((2, 3, size))
    expected = np.array([target[0], source[2], target[2]])
    maths.copy_point(source, 2, target, 1)
    assert np.array_equal(target, expected)


def test_exact_values():
    assert (maths.exp(0.0), maths.exp(-1e9), maths.power(1.0, 0.3), maths.power(0.0, 2.0)) == (
        1,
        0,
        1,
        0,
    )


@given(st.lists(st.integers(-3, 3), min_size=1))
def test_ranking_is_a_stable_argsort(values):
    values = np.array(values, dtype=float)
    assert np.array_equal(maths.ranking(values), np.argsort(values, kind="stable"))


@given(st.integers(1, 40))
def test_squared_distance(size):
    a, b = np.random.default_rng(size).normal(size=(2, 3, size))
    square = maths.squared_distance(a, 1, b, 2)
    assert square == pytest.approx(((a[1] - b[2]) ** 2).sum())
    assert maths.squared_distance(np.asfortranarray(a), 1, b, 2) == square


def python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.Popen(
        command, env=os.environ | environment, stdout=subprocess.PIPE, text=True
    )


def output(process):
    text = process.communicate()[0]
    assert process.returncode == 0
    return text


EVERY_SEARCH = """
import hashlib, numpy as np
from luciola import CentroidClassifier
from luciola.experiments.benchmark_functions import classic
from luciola.optimizers import OPTIMIZERS
rows, labels = np.random.default_rng(0).random((70, 23)), np.arange(70) % 3
fits = [(name, objective) for name in OPTIMIZERS for objective in ("distance", "mixed")]
for name, objective in [*fits, ("exact", "distance")]:
    model = CentroidClassifier(name, objective, 1000, random_state=1).fit(rows, labels)
    parts = model.centroids_, model.history_, model.predict(rows)
    print(hashlib.sha256(b"".join(part.tobytes() for part in parts)).hexdigest())
for function in classic():
    rng = np.random.default_rng(0)
    values = function.instance(11, 0, rng)(rng.random((500, 11)))
    print(hashlib.sha256(values.tobytes()).hexdigest())
"""


@pytest.mark.slow
def test_results_are_bit_identical_on_a_generic_processor():
    here = python(EVERY_SEARCH, OMP_NUM_THREADS="2", NUMBA_NUM_THREADS="2")
    generic = python(EVERY_SEARCH, OMP_NUM_THREADS="1", NUMBA_CPU_NAME="generic")
    digests = output(here)
    assert len(set(digests.split())) == 22
    assert digests == output(generic)


SEARCH = """
import numpy as np
from luciola.optimizers import run_search
from luciola.optimizers import fa
found = run_search.solve(fa.Firefly(), lambda x: x.sum(axis=1), 3, 100, np.random.default_rng(0))
print(found.value, sum(fa._attract.stats.cache_misses.values()))
"""


@pytest.mark.slow
def test_eight_jobs_share_a_cold_cache_and_an_edited_callee_counts(tmp_path):
    package = shutil.copytree(
        Path(luciola.__file__).parent,
        tmp_path / "luciola",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    environment = {"PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    jobs = [python(SEARCH, **environment) for _ in range(8)]
    (value,) = {output(job).split()[0] for job in jobs}
    assert output(python(SEARCH, **environment)).split() == [value, "0"]

    callee = package / "kernels/random_stream.py"
    callee.write_text(callee.read_text().replace("np.uint64(11)", "np.uint64(10)"))
    assert output(python(SEARCH, **environment)).split()[0] != value


def test_an_edit_counts_through_a_chain_of_imports(tmp_path, monkeypatch):
    """As SRFA's loop calls RFA's move, which calls FA's attraction."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def write(name, imports, value):
        header = f"from luciola.kernels.compiler import kernel\n{imports}\n"
        (tmp_path / f"{name}.py").write_text(f"{header}@kernel\ndef {name}(): return {value}")

    write("middle", "from inner import inner", "inner()")
    write("outer", "from middle import middle", "middle()")
    for value in 1, 20:
        write("inner", "", value)
        assert importlib.import_module("outer").outer() == value
        for name in "inner", "middle", "outer":
            del sys.modules[name]


@pytest.mark.slow
def test_loading_kernels_does_not_set_the_compiler_up():
    program = f"{SEARCH}import sys; print('scipy.linalg' in sys.modules)"
    output(python(SEARCH))
    assert output(python(program)).split()[-1] == "False"


@pytest.mark.slow
def test_with_nowhere_to_write_it_compiles_in_memory(tmp_path):
    package = shutil.copytree(
        Path(luciola.__file__).parent,
        tmp_path / "luciola",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    # Files where the folders would go, since permissions do not stop root.
    for blocked in [
        tmp_path / "home",
        *(f.with_name("__pycache__") for f in package.rglob("*.py")),
    ]:
        blocked.touch()
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(tmp_path / "home"))
    found = output(python(SEARCH, PYTHONPATH=str(tmp_path), **nowhere))
    assert found.split() == [output(python(SEARCH)).split()[0], "1"]
