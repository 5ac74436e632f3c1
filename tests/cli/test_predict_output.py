"""The file that `luciola predict` writes: no cell is a formula, and none is lost or changed."""

import csv
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pandas as pd
import pyarrow.parquet
import pytest
from python_calamine import CalamineWorkbook

from luciola import LuciolaError
from luciola._util.text_workbook import require_fit
from luciola.cli import main
from luciola.workflow.labelled_rows import labelled_file

AWKWARD = ["=1+1", "#N/A", "007", "1e5", " a ", "a\nb", "a\r\nb", "bell\a", "_x0041_", "<&>", "'x"]


def rows_of(suffix, content):
    """Read a file with another library than the one that wrote it, where there is one."""
    if suffix == ".xlsx":
        return CalamineWorkbook.from_filelike(BytesIO(content)).get_sheet_by_index(0).to_python()
    table = pyarrow.parquet.read_table(BytesIO(content))
    rows = [[cell or "" for cell in row.values()] for row in table.to_pylist()]
    return [table.column_names, *rows]


@pytest.fixture
def predict(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ve.csv").write_text("x,y\n" + "-0.20,+ve\n5,-ve\n" * 4)
    Path("new.csv").write_text("x,@note\n-0.20,\n5.5,ok\n=End,\n")

    def predict(out):
        flags = ["--target", "y", "--method", "mean", "--out", out]
        assert main(["predict", "ve.csv", "new.csv", *flags]) == 0
        return Path(out).read_bytes()

    return predict


def test_a_csv_marks_what_would_be_a_formula_and_says_how_many(predict, capsys):
    assert list(csv.reader(predict("out.csv").decode().splitlines())) == [
        ["x", "'@note", "predicted"],
        ["-0.20", "", "'+ve"],
        ["5.5", "ok", "'-ve"],
        ["'=End", "", ""],
    ]
    said = capsys.readouterr().err
    assert "4 cell(s) have a leading '" in said
    assert "end --out in .xlsx or .parquet" in said


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet"])
def test_other_formats_hold_each_cell_as_it_is(suffix, predict, capsys):
    assert rows_of(suffix, predict(f"out{suffix.upper()}")) == [
        ["x", "@note", "predicted"],
        ["-0.20", "", "+ve"],
        ["5.5", "ok", "-ve"],
        ["=End", "", ""],
    ]
    assert "leading" not in capsys.readouterr().err


@pytest.mark.parametrize(("suffix", "second"), [(".xlsx", "a"), (".parquet", "a (3)")])
def test_awkward_text_and_repeated_names_come_back(suffix, second):
    cells = pd.DataFrame({"a": AWKWARD, "b": 2**60 + 1, "c": 3.0})
    content = labelled_file(suffix, cells.set_axis(["a", "a", "a (2)"], axis=1), "z", cells["a"])
    rows = [[text, str(2**60 + 1), "3", text] for text in AWKWARD]
    assert rows_of(suffix, content) == [["a", second, "a (2)", "z"], *rows]


def test_a_workbook_has_no_formula_and_no_clock_time(predict):
    content = predict("out.xlsx")
    book = openpyxl.load_workbook(BytesIO(content))
    assert {cell.data_type for row in book.active for cell in row if cell.value} == {"s"}
    years = {entry.date_time[0] for entry in ZipFile(BytesIO(content)).infolist()}
    assert years | {book.properties.created.year, book.properties.modified.year} == {1980}
    assert predict("again.xlsx") == content


def test_a_sheets_last_row_is_the_limit():
    rows = pd.DataFrame({"a": "x"}, range(2**20))
    require_fit(rows[1:])
    with pytest.raises(LuciolaError, match="at most 1,048,576 rows"):
        require_fit(rows)
