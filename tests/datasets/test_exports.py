"""Files as R, Kaggle and archivers write them, and files that are large."""

import bz2
import gzip
import lzma
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest

from luciola import LuciolaError, read_table
from luciola.datasets import options
from luciola.datasets.readers import arff

TABLE = pd.DataFrame({"u": np.arange(40) * 37 % 100 / 10, "y": ["a", "b"] * 20})
CLEAN = TABLE.to_csv(index=False)


@pytest.fixture
def read(tmp_path):
    def read(content, name="t.csv", target="y", **settings):
        if callable(content):
            content(tmp_path / name)
        else:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / name, target, **settings)

    return read


def assert_is_table(table):
    pd.testing.assert_frame_equal(table.data.assign(y=table.target), TABLE, check_exact=True)


def zipped(files):
    def write(path):
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)

    return write


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv.gz", gzip.compress(CLEAN.encode("utf-16"))),
        ("t.csv.bz2", bz2.compress(CLEAN.encode())),
        ("t.CSV.XZ", lzma.compress(CLEAN.encode())),
        ("t.zip", zipped({"d/": "", "d/t.csv": CLEAN, "__MACOSX/d/._t.csv": "\0"})),
        ("t.zip", zipped({"t.parquet": TABLE.to_parquet()})),
        ("t.parquet", TABLE.astype({"u": "float32"}).to_parquet()),
        ("t.tsv", TABLE.set_axis(range(1, 41)).to_csv(sep="\t").removeprefix("\t")),
        ("t.csv", TABLE.set_axis([f"car {n}" for n in range(40)]).to_csv().removeprefix(",")),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_the_same_table(name, content, read):
    assert_is_table(read(content, name))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.mat", b"MATLAB 5.0 \0\1", "no readable MATLAB file"),
        ("t.sav", b"$FL2", "SPSS format; save it as CSV"),
        ("t.zip", zipped({"a.csv": CLEAN, "b.csv": CLEAN}), "holds 2 files"),
        ("t.zip", CLEAN, "cannot be unpacked"),
        ("t.csv.gz", gzip.compress(CLEAN.encode())[:-20], "cannot be unpacked"),
        ("t.tar.gz", gzip.compress(b"\0" * 512), "tar format"),
        # Decimal commas, or a header that lost a name, are not R's row names.
        ("t.csv", CLEAN.replace(".", ","), "Line 2 has 3 cells"),
        ("t.csv", "v,y\n" + "".join(f"{n}.5,1,a\n" for n in range(9)), "Line 2 has 3 cells"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_message_names_the_cause(name, content, message, read):
    with pytest.raises(LuciolaError, match=message):
        read(content, name)


def test_codes_of_digits_and_letters_are_an_id_but_stray_words_are_an_error(read):
    tickets = [f"{'PC ' * (n % 4 == 0)}{17000 + 31 * min(n, 30)}" for n in range(40)]
    table = read(TABLE.assign(ticket=tickets).to_csv(index=False))
    assert_is_table(table)
    assert "left out column 'ticket': an id" in table.notes[-1]
    for strays in (["<5", "<10", "<20"], ["low", "n.d.", "oops"]):
        with pytest.raises(LuciolaError, match="holds numbers, but line 2"):
            read(TABLE.assign(dose=[*strays, *range(100, 470, 10)]).to_csv(index=False))


def test_a_parquet_files_categories_are_never_merged(read):
    kinds = pd.Categorical(["pa", "pA", "NA", "to"] * 10)
    assert read(TABLE.assign(y=kinds).to_parquet(), "t.parquet").target.tolist() == list(kinds)


def test_codes_with_underscores_are_not_numbers(read):
    plots = ["1_12", "11_2"] * 20
    assert read(TABLE.assign(plot=plots).to_csv(index=False)).data["plot"].tolist() == plots


def test_with_no_target_every_row_and_column_is_data(read):
    table = read(CLEAN + "1.5,\n", target=None)
    assert (table.target, table.data.shape) == (None, (41, 2))


def test_an_option_that_does_not_exist_is_named(read):
    with pytest.raises(LuciolaError, match="Did you mean 'delimiter'"):
        read(CLEAN, delimeter=";")


def test_the_size_of_a_batch_changes_nothing(read, monkeypatch):
    monkeypatch.setattr(arff, "_CELLS_A_BATCH", 7)
    header = "@attribute u real\n@attribute y {a,b}\n@data\n"
    assert_is_table(read(CLEAN.replace("u,y\n", header), "t.arff"))


@pytest.mark.parametrize(
    ("limit", "most", "name"),
    [
        ("rows", 1000, "t.csv"),
        ("cells after encoding", 1000, "t.csv"),
        ("rows", 1000, "t.arff"),
        ("bytes", 1000, "t.csv.gz"),
    ],
)
def test_past_a_limit_it_is_refused_first_and_with_no_false_count(
    limit, most, name, read, monkeypatch
):
    monkeypatch.setitem(options.LIMITS, limit, most)
    header = "@attribute u real\n@attribute y {a}\n@data\n" if "arff" in name else "u,y\n"
    content = (header + "1,a\n" * 1100 + "this,line,would,be,an,error\n").encode()
    with pytest.raises(LuciolaError, match=f"has too many {limit}; the limit is 1,000"):
        read(gzip.compress(content) if "gz" in name else content, name)


def test_empty_rows_and_line_breaks_in_cells_do_not_count_against_the_limit(read, monkeypatch):
    monkeypatch.setitem(options.LIMITS, "rows", 40)
    text = TABLE.assign(remark=[f"{n}\nb\nc\nd" for n in range(40)]).to_csv(index=False)
    assert_is_table(read(text + ",,\n" * 500))


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_message_counts_empty_lines_and_line_breaks_in_cells(ending, read):
    text = TABLE.assign(remark=[f"r{n}\nb" for n in range(40)]).to_csv(index=False)
    text = "Title\n\n" + text.replace("\n7.4,", "\n\n,,\noops,")
    line = 1 + text.split("\n").index('oops,a,"r2')
    with pytest.raises(LuciolaError, match=f"line {line} has 'oops'"):
        read(text.replace("\n", ending))


MEASURE = """
import re, sys
from luciola import read_table
def peak():
    return 1024 * int(re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())[1])
read_table(sys.argv[1], "y")
before = peak()
print(read_table(sys.argv[2], "y").data.size * 8, peak() - before)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.slow
def test_memory_is_a_small_multiple_of_the_tables(tmp_path):
    rows = pd.DataFrame(np.random.default_rng(0).random((12_000, 100)).round(3)).add_prefix("x")
    header, body = rows.assign(y=["a", "b"] * 6000).to_csv(index=False).split("\n", 1)
    for name, copies in (("small", 1), ("large", 10)):
        (tmp_path / name).write_text(f"{header}\n{body * copies}")
    command = [sys.executable, "-c", MEASURE, "small", "large"]
    table, grown = map(int, subprocess.check_output(command, cwd=tmp_path).split())
    assert table == 120_000 * 100 * 8
    assert grown < 4 * table
