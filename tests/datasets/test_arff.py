"""ARFF and KEEL files: by hand, against two other readers, and damaged at random."""

import io
import subprocess

import arff
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from luciola import LuciolaError, read_table
from luciola.datasets.readers.arff import read_arff
from luciola.experiments.tasks import weka

HEADER = "@relation r\n@attribute u real\n@attribute v real\n@attribute y {a,b}\n"
ROWS = [[n + 0.5, (n * 7 % 5) / 4, "ab"[n % 2]] for n in range(12)]


def written(row="{},{},{}", header=HEADER):
    return header + "@data\n" + "".join(row.format(*cells) + "\n" for cells in ROWS)


def cells_of(text):
    table = pd.concat(read_arff(io.StringIO(text)).columns, axis=1).astype(object)
    return table.where(table.notna(), None).to_numpy().tolist()


@pytest.fixture
def read(tmp_path):
    def read(text, target="y", name="file.arff", **options):
        (tmp_path / name).write_text(text)
        return read_table(tmp_path / name, target, **options)

    return read


KEEL = HEADER.replace("u real", "u real [0.0, 12.0]").replace("v real", "v integer[0,1]")
FORMS = {
    "tabs in the header": written(header=HEADER.replace(" ", "\t")),
    "capitals": written(header=HEADER.replace("@attribute", "@ATTRIBUTE").replace("real", "Real")),
    "comments": written("{},{},{} % seen, 'twice", "% a\n" + HEADER.replace("\n", " % b's\n")),
    "a remark with no %": written(header="Donated in 1990\n" + HEADER),
    "ranges": written(header=KEEL),
    "no space before the braces": written(header=HEADER.replace("y {a,b}", "y{ a , b }")),
    "values listed with spaces": written(header=HEADER.replace("a,b", "a b")),
    "KEEL's square brackets": written(header=HEADER.replace("{a,b}", "[a, b]")),
    "KEEL's unlisted values": written(header=HEADER.replace(" {a,b}", "")),
    "spaces between cells": written("{}  {}\t{}"),
    "spaces and commas": written(" {} {}, {} "),
    "a trailing comma": written("{},{},{},"),
    "quotes": written("'{}',{},\"{}\"", HEADER.replace("u real", "'u' real")),
    "sparse rows": written("{{0 {}, 1 {}, 2 {}}}").replace(", 1 0.0", "").replace(", 2 a", ""),
    "weights": written("{},{},{}, {{2}}"),
    "sparse rows with weights": written("{{0 {},1 {},2 {}}},{{0.5}}"),
    "a date": written("20240105,{},{},{}", '@attribute t date "yyyyMMdd"\n' + HEADER),
    "a relational attribute": written(
        "'1,2\\n3,4',{},{},{}",
        "@attribute bag relational\n@attribute p real\n@attribute q real\n@end bag\n" + HEADER,
    ),
    "a column outside @inputs": written(
        "7,{},{},{}", "@attribute w real\n" + HEADER + "@inputs u, v\n@outputs y\n"
    ),
    "carriage returns": written().replace("\n", "\r"),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_that_the_descriptions_allow(form, read):
    table = read(FORMS[form])
    assert table.data.assign(y=table.target).to_numpy().tolist() == ROWS
    assert list(table.data) == ["u", "v"]


@pytest.mark.parametrize(
    ("lists", "name"), [("@inputs u, v\n@outputs y", "a.dat"), ("@input u, v,\n@output y", "a.txt")]
)
def test_keel_names_its_target(lists, name, read):
    text = written("{}, {}, {}", f"{KEEL}{lists}\n").replace("0.5,", "<null>,", 1)
    table = read(text, None, name)
    assert (table.target.name, table.data.shape, table.data["u"].isna().sum()) == ("y", (12, 2), 1)


def test_what_is_declared_is_believed(read):
    kinds = ["pa", "pA", "NA", "1", "1.0", "very low", "50%"]
    rows = "".join(f"{n % 3},{kinds[n % 7]},{kinds[n // 4]}\n" for n in range(28))
    levels = ", ".join(kinds)
    header = f"@attribute zip string\n@attribute k {{{levels}}}\n@attribute y {{{levels}}}\n"
    table = read(f"{header}@data\n{rows}")
    assert set(table.target) == set(table.data["k"]) == set(kinds)
    assert list(table.data["zip"].cat.categories) == ["0", "1", "2"]


def test_many_declared_numbers_are_classes_and_a_declared_id_is_no_feature(read):
    names, classes = (",".join(map(str, range(n))) for n in (510, 150))
    header = f"@attribute n {{{names}}}\n@attribute u real\n@attribute y {{{classes}}}\n@data\n"
    table = read(header + "".join(f"{n},{n / 7},{n % 150}\n" for n in range(510)))
    assert (list(table.data), table.target.nunique()) == (["u"], 150)
    assert "left out column 'n': an id (--nominal keeps it)" in table.notes


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1.5,0.5,b", "1.5,b", "line 7 does not have the 3 values"),
        ("1.5,0.5,b", "1.5,0.5,c", "line 7 has 'c' for 'y', which is not among"),
        ("1.5,0.5,b", "x,0.5,b", "line 7 has 'x' for 'u', which is no number"),
        ("1.5,0.5,b", "1.5,0.5,'b", "line 7 has a quotation mark"),
        ("1.5,0.5,b", "{3 1}", "line 7 should be {index value"),
        ("v real", "v float", "line 3 needs a type"),
        ("@data", "", "no @data"),
        ("@data", "@outputs z\n@data", "names 'z'"),
    ],
)
def test_a_fault_is_named_with_its_line(old, new, message, read):
    with pytest.raises(LuciolaError, match=message):
        read(written().replace(old, new))


WORDS = st.text("ab AB,'\"%{}\\?\t1.é", min_size=1, max_size=5).filter(
    # The other library writes these two kinds without the quotes that they need.
    lambda word: word != "?" and (" " in word or set(word).isdisjoint("{}"))
)


@st.composite
def documents(draw):
    levels = st.lists(WORDS, min_size=1, max_size=3, unique=True)
    kinds = draw(st.lists(st.just("REAL") | st.just("STRING") | levels, min_size=1, max_size=4))
    cells = {"REAL": st.floats(-1e9, 1e9), "STRING": WORDS}
    columns = (st.sampled_from(k) if isinstance(k, list) else cells[k] for k in kinds)
    rows = st.tuples(*(st.none() | column for column in columns)).map(list)
    attributes = [(f"column {position}", kind) for position, kind in enumerate(kinds)]
    data = draw(st.lists(rows, min_size=1, max_size=4))
    return {"relation": "r", "attributes": attributes, "data": data}


@given(documents())
@settings(max_examples=200)
def test_it_reads_what_another_library_writes(document):
    assert cells_of(arff.dumps(document)) == document["data"]


@pytest.mark.skipif(bool(weka.missing_requirement()), reason="needs Weka")
@pytest.mark.parametrize("form", ["comments", "spaces and commas", "sparse rows with weights"])
def test_weka_reads_the_same(form, tmp_path):
    (tmp_path / "a.arff").write_text(FORMS[form])
    jars = ":".join(weka.weka_methods()[0].files)
    command = ["java", "-cp", jars, "weka.filters.unsupervised.instance.SparseToNonSparse"]
    said = subprocess.check_output([*command, "-i", "a.arff"], cwd=tmp_path, text=True)
    rows = [line.split(",")[:3] for line in said.partition("@data")[2].split()]
    assert [[float(u), float(v), y] for u, v, y in rows] == cells_of(FORMS[form])


EDITS = st.tuples(st.floats(0, 1), st.integers(0, 9), st.text("@{}[],'\"%?\\ \n01a²", max_size=3))


@given(st.sampled_from(sorted(FORMS)), st.lists(EDITS, min_size=1, max_size=3))
@settings(max_examples=400)
def test_a_damaged_file_gives_a_table_or_a_message(form, edits):
    text = FORMS[form]
    for share, cut, new in edits:
        position = int(share * len(text))
        text = text[:position] + new + text[position + cut :]
    try:
        sheet = read_arff(io.StringIO(text, newline=""))
    except LuciolaError as error:
        assert "line" in str(error) or "@inputs" in str(error)  # noqa: PT017
    else:
        assert len(sheet.columns) == len(sheet.names)
        assert all(np.array_equal(c.index, sheet.columns[0].index) for c in sheet.columns)
