"""Files as people save them give the clean file's values, or a message that names the cure."""

import arff
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from luciola import LuciolaError
from luciola.datasets import options
from luciola.datasets.options import ReadOptions
from luciola.datasets.readers import numbers
from luciola.datasets.readers.labelled_table import read_labelled_table

TABLE = pd.DataFrame(
    {
        "length": [None if n == 3 else round(1.25 + n * 0.37, 2) for n in range(24)],
        "mass": [900.0 + 77 * (n % 7) for n in range(24)],
        "colour": ["red", "grün", "blue"] * 8,
        "kind": ["beetle", "moth"] * 12,
    }
)
CLEAN = TABLE.to_csv(index=False)
EUROPEAN = TABLE.to_csv(index=False, sep=";", decimal=",")


@pytest.fixture
def read(tmp_path):
    def read(content, target="kind", suffix=".csv", **settings):
        file = tmp_path / f"file{suffix}"
        if callable(content):
            content(file)
        else:
            file.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_labelled_table(ReadOptions(str(file), target, **settings))

    return read


def assert_is_table(reading):
    assert reading.data.shape == (24, 3)
    np.testing.assert_array_equal(reading.data.iloc[:, :2], TABLE[["length", "mass"]])
    assert reading.data.iloc[:, 2].tolist() == TABLE["colour"].tolist()
    assert reading.target.tolist() == TABLE["kind"].tolist()


def changed(**columns):
    return TABLE.assign(**columns).to_csv(index=False)


SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": EUROPEAN,
    "Excel's sep line": "sep=;\n" + EUROPEAN,
    "quoted decimal commas": TABLE.to_csv(index=False, decimal=","),
    "tabs": TABLE.to_csv(index=False, sep="\t"),
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "UTF-16": CLEAN.encode("utf-16"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,,\n"),
    "title": "Insects, 2024\nBy kind\n\n" + CLEAN,
    "title of a European file": "Insects, 2024;;;\n" + EUROPEAN,
    "footer": CLEAN + "\nSource: our traps\n",
    "spaces and case": CLEAN.replace("kind", " KIND ")
    .replace(",", " , ")
    .replace("moth", "Moth", 2),
    "?": TABLE.to_csv(index=False, na_rep="?"),
    "NA": TABLE.to_csv(index=False, na_rep="NA"),
    "dash": TABLE.to_csv(index=False, na_rep="-"),
    "row numbers": TABLE.to_csv(),
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "a row of units": CLEAN.replace("\n", "\nmm,mg,,\n", 1),
    "a space before quotes": CLEAN.replace(",red", ', "red"'),
    "repeated header": CLEAN + CLEAN.splitlines()[0],
    "thousands": changed(mass=TABLE["mass"].map("{:,.0f}".format)),
    "units": changed(mass=TABLE["mass"].map("{:.0f} mg".format)),
    "ids": changed(sample_id=np.arange(24) ** 2 + 5, code=[f"s{n}" for n in range(24)]),
    "free text": changed(remark=[f'seen, "twice"\non leaf {n}' for n in range(24)]),
    "dates": changed(day=["2024-05-01", "2024-05-02"] * 12),
    "a row with no label": CLEAN + "1,2,red,\n",
}


@pytest.mark.parametrize("form", SAVED)
def test_the_same_values_however_it_is_saved(form, read):
    assert_is_table(read(SAVED[form]))


def workbook(file):
    with pd.ExcelWriter(file) as writer:
        pd.DataFrame({"about": ["our traps"]}).to_excel(writer, sheet_name="notes")
        TABLE.to_excel(writer, sheet_name="data", index=False, startrow=2, startcol=1)


def test_the_other_formats(read):
    kinds = [
        ("length", "REAL"),
        ("mass", "REAL"),
        ("colour", "STRING"),
        ("kind", ["moth", "beetle"]),
    ]
    text = arff.dumps({"relation": "r", "attributes": kinds, "data": TABLE.to_numpy().tolist()})
    assert_is_table(read(text, suffix=".arff"))
    assert_is_table(read(workbook, suffix=".xlsx"))
    assert_is_table(read(TABLE.to_parquet, suffix=".parquet"))


def test_it_says_how_it_read_the_file(read):
    said = "\n".join(read("Insects\n" + SAVED["ids"] + "1,2,red,?,0,x\n").notes)
    for fact in (
        "24 rows; 2 classes in 'kind': beetle (12), moth (12)",
        "2 numeric columns: length, mass",
        "1 nominal columns: colour",
        "1 line(s) above",
        "1 row(s) with no label, or '?': line 27",
        "left out column 'sample_id'",
        "left out column 'code'",
    ):
        assert fact in said


AMBIGUOUS = "mass,kind\n" + '"1,250",a\n"2,500",b\n' * 5


@pytest.mark.parametrize(
    ("content", "message", "cure"),
    [
        (CLEAN.replace("1.62", "oops"), "line 3 has 'oops'.*--missing", {"missing": ["oops"]}),
        (CLEAN.replace("1.62", "-inf"), "-inf on line 3.*--missing", {"missing": ["-inf"]}),
        (CLEAN.replace("1.62", "1e999"), "infinite or too large", {"missing": ["1e999"]}),
        (changed(doors=[*"12345", "6+"] * 4), "--nominal 'doors'", {"nominal": ["Doors"]}),
        (AMBIGUOUS, "'1,250' on line 2.*--decimal", {"decimal": ","}),
        (CLEAN.replace("1.62", '"1,62"'), "'1,62' on line 3.*--decimal", {"drop": ["length"]}),
        (CLEAN.replace(",", "~"), "--delimiter", {"delimiter": "~"}),
        (changed(gene=["AA", "Aa", "aa"] * 8), "'Aa'.*--exact-text", {"exact_text": True}),
        (changed(sex=["f", "F", "m"] * 8), "'f'.*--ignore-case", {"ignore_case": True}),
        (CLEAN.replace("grün", "、").encode("shift_jis"), "--encoding", {"encoding": "shift_jis"}),
        (CLEAN.replace("beetle", "Moth"), "one class only", {"exact_text": True}),
        ("1,2,3,a\n2,3,1,b\n" * 6, "no header.*number, from 1 to 4", {"target": "4"}),
        (CLEAN.replace("kind", "kinds"), "Did you mean 'kinds'", {"target": "kinds"}),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_doubt_gives_a_message_and_its_flag_settles_it(content, message, cure, read):
    with pytest.raises(LuciolaError, match=message):
        read(content)
    assert read(content, **cure).target.nunique() == 2


@pytest.mark.parametrize(
    ("content", "suffix", "message"),
    [
        ("", ".csv", "empty"),
        ("\n ,\n", ".csv", "empty"),
        ("\n", ".csv", "empty"),
        ("a,kind\n", ".csv", "0 rows"),
        (changed(kind=np.linspace(0, 1, 24)), ".csv", "continuous"),
        (changed(kind=[f"s{n}" for n in range(24)]), ".csv", "id or free text"),
        (CLEAN.replace("red", "red,dark", 1), ".csv", "Line 2 has 5 cells"),
        (CLEAN.replace("red", '"red', 1), ".csv", "Line 2.*quot"),
        (CLEAN.replace("colour", "kind"), ".csv", "Several columns"),
        (TABLE[["kind"]].to_csv(), ".csv", "No column is left"),
        (CLEAN.replace("red", "r\0d", 1), ".csv", "NUL|not text"),
        (CLEAN, ".xlsx", "no readable workbook"),
        (CLEAN, ".parquet", "no readable Parquet"),
        (CLEAN, ".arff", "no readable ARFF"),
        (bytes(range(256)), ".csv", "not text"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_unusable_files(content, suffix, message, read):
    with pytest.raises(LuciolaError, match=message):
        read(content, suffix=suffix)


def test_no_row_is_taken_for_a_header_because_of_its_numbers(read):
    rows = "1,2,3\n3,2,1\n" * 6
    assert len(read(rows, "3", no_header=True).data) == 12
    assert len(read("1,2,3\n" + rows, "3").data) == 13
    assert len(read("700,550,400,kind\n" + "1,2,3,a\n3,2,1,b\n" * 6).data) == 12
    with pytest.raises(LuciolaError, match="It has no header"):
        read("5,1,4,a\n6,9,2,b\n" * 6, "a")


@pytest.mark.parametrize("name", ["body mass index", "ID_ratio", "NO", "index"])
def test_a_measurement_is_not_taken_for_an_id(name, read):
    assert name in read(changed(**{name: np.arange(24) ** 2 + 0.5})).data


def test_a_missing_code_matches_by_value_and_spares_the_classes(read):
    reading = read(changed(mass=[0.0, 5.0, 7.0] * 8, kind=[0, 1] * 12), missing=["0"])
    assert (reading.data["mass"].isna().sum(), reading.target.nunique()) == (8, 2)


def test_a_list_in_one_column_does_not_change_anothers_decimal_point(read):
    assert read("b,c,kind\n" + '1.747,"1,2",x\n1.905,"2,3",y\n' * 5).data["b"][0] == 1.747


def test_typed_formats_with_odd_columns(read):
    odd = TABLE.assign(blob=b"\xff", items=[[1]] * 24).set_index("kind", drop=False)
    assert_is_table(read(odd.to_parquet, suffix=".parquet"))
    header = (
        '@relation r\n@attribute t date "yyyy-MM-dd"\n@attribute n integer\n@attribute kind {a,b}\n'
    )
    reading = read(header + "@data\n" + "2024-05-01,1.7,a\n2024-05-02,2,b\n" * 5, suffix=".arff")
    assert reading.data[:2].to_dict("list") == {"n": [1.7, 2]}


def test_a_class_of_one_row_is_kept_and_noted(read):
    reading = read(CLEAN + "1,2,red,wasp\n")
    assert reading.target.iloc[-1] == "wasp"
    assert "never tested: 'wasp'" in reading.notes[-1]


@pytest.mark.parametrize("limit", options.LIMITS)
def test_past_a_limit_it_refuses(limit, read, monkeypatch):
    monkeypatch.setitem(options.LIMITS, limit, 1)
    with pytest.raises(LuciolaError, match=f"{limit}; the limit is 1"):
        read(CLEAN)


@given(
    st.lists(st.integers(-(10**10), 10**10), min_size=1, max_size=5),
    st.sampled_from([(",", "."), (".", ","), (" ", ","), ("'", "."), ("", ",")]),
)
def test_numbers_in_any_style(cents, marks):
    style = str.maketrans({",": marks[0], ".": marks[1]})
    table = {"x": pd.Series([f"{n / 100:,.2f}".translate(style) for n in cents])}
    column = numbers.read_numbers(table, {}, ReadOptions(""), None)["x"]
    assert column.style.decimal == marks[1]
    assert column.values.tolist() == [n / 100 for n in cents]
