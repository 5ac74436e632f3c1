"""What a report holds: its first table, its CSVs, its provenance, and nothing that did not run."""

import io
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
import yaml
from bs4 import BeautifulSoup
from made_up import design_of, numbers_of, page_of, runs_of, tables_of
from shown_tables import missing_from_csvs

from luciola import load_dataset
from luciola._util.paths import ROOT
from luciola.cli import main
from luciola.methods import METHODS
from luciola.report.document import Document, Section
from luciola.report.render import render
from luciola.report.table import Cell, Row, Table
from luciola.studies import comparison
from luciola.workflow.report_sources import method_definitions

FOUR = {"fa": [20, 30], "pso": [21, 8], "ga": [22, 33], "hybrid": [0.1, 10]}


def read(text):
    return pd.read_csv(io.StringIO(text), index_col=0)


def words_of(page):
    return BeautifulSoup(page, "html.parser").body.get_text(" ")


def test_the_first_table_has_the_four_methods_with_their_intervals():
    files = tables_of(runs_of(FOUR | {"svc": [0, 0]}))
    table, intervals = read(files["tables/side_by_side.csv"]), files["tables/cep_intervals.csv"]
    assert list(table) == [f"{m} {part}" for m in FOUR for part in ("mean", "low", "high")]
    assert table["pso mean"].to_dict() == {
        "set 0": 21,
        "set 1": 8,
        "Mean": 14.5,
        "Hybrid's gain": 9.45,
    }
    ends = [column for column in table if not column.endswith("mean")]
    pd.testing.assert_frame_equal(table[ends][:2], read(intervals)[ends], check_dtype=False)
    assert table.loc["set 0", "hybrid low"] == 0
    tex = files["tables/side_by_side.tex"]
    assert r"set 1 & 30.00 & \textbf{8.00} & 33.00 & 10.00" in tex
    assert "our reconstruction of SRFA" in tex


@pytest.mark.parametrize(
    ("methods", "splits", "study"),
    [(FOUR, 6, "compare"), (FOUR, 1, "main"), (["fa", "hybrid"], 6, "main")],
)
def test_that_table_needs_the_main_job_and_all_four_with_intervals(methods, splits, study):
    runs = runs_of({method: FOUR[method] for method in methods}, splits=splits)
    assert "tables/side_by_side.tex" not in tables_of(runs, design_of(runs, study=study))


def test_the_csv_keeps_the_released_columns_first_and_adds_the_rest():
    table = read(tables_of(runs_of({"fa": [9, 6], "mean": [5, 6]}))["tables/cep.csv"])
    assert list(table) == [
        *("fa mean", "fa sd", "mean mean", "mean sd"),
        *("majority-class mean", "clear lead", "class-mean mean", "class-mean sd"),
    ]
    assert table["clear lead"].tolist() == [1, 0, 0, 0]
    assert table["class-mean mean"].tolist()[:3] == [5, 6, 5.5]


@pytest.mark.parametrize(
    ("cell", "lacking"),
    [
        (Cell("1.50"), "1.50"),
        (Cell("2.25", "±0.10", values={"mean": 2.25}), "0.10"),
        (Cell("‡2.25", values={"mean": 2.25}), "‡"),
        (Cell("7.00"), "7.00"),
        (Cell("rare"), "rare"),
    ],
)
def test_the_comparison_of_a_table_with_its_csv_finds_what_is_lacking(cell, lacking):
    rows = [Row(["iris"], [Cell("7.00", values={"a": 7}), cell])]
    section = Section("", [], [Table("t", "", ["Set"], ["A", "B"], rows)])
    page = render(Document("", [], [section], [], {}, ""))["report.html"]
    assert missing_from_csvs(page) == [("table-t", lacking)]


@pytest.mark.slow
def test_each_csv_of_the_main_job_holds_what_its_table_shows(main_job):
    assert not missing_from_csvs(main_job.files["report.html"])


@pytest.mark.slow
def test_no_table_and_no_paragraph_prints_a_files_name_for_a_reference(main_job):
    assert "tables/" not in words_of(main_job.files["report.html"])
    texts = [text for name, text in main_job.files.items() if name.endswith(".tex")]
    assert not any("tables/" in text for text in texts)
    assert "See " not in main_job.files["tables/verdicts.tex"]


@pytest.mark.slow
def test_a_reading_refers_only_to_a_table_that_shows_its_methods(main_job):
    rows = main_job.tables["other_readings"].rows
    seen = {row.cells[0].text: row.cells[-1].see for row in rows if "centroids of" in row.stubs[0]}
    assert seen["the wider sets"] == "wider_cep"
    assert seen["exact centroids under 8 preprocessings"] == seen["trees alone"] == ""


@pytest.mark.slow
def test_provenance_has_the_sets_and_methods_of_the_quoted_studies(main_job):
    provenance = main_job.document.appendix[-1]
    assert [table.name for table in provenance.exhibits] == ["methods", "hashes", "wider_sets"]
    methods, hashes, sizes = (read(table.to_csv()) for table in provenance.exhibits)
    wider = yaml.safe_load((ROOT / "workflow/wider.yaml").read_text())["extra_datasets"]
    pinned = {Path(entry["file"]).stem: entry["sha256"] for entry in wider}
    assert hashes.dropna(subset="file")["sha256"].to_dict() == pinned
    assert list(sizes.index) == list(pinned)
    assert sizes.loc["car", ["rows", "classes", "columns"]].tolist() == [1728, 4, 6]
    assert "banknote" in hashes.index
    definitions = methods["definition"]
    assert "estimators='strong'" in definitions["Strong hybrid†"]
    assert definitions["Ridor"].startswith("weka.classifiers.rules.Ridor")
    assert {"Tuned SVC", "Network", "L-SHADE", "Textbook FA", "Majority vote"} <= {*methods.index}
    assert methods.notna().any(axis=1).all()


def test_a_quoted_method_is_defined_even_without_its_library():
    design = design_of(runs_of({"exact": [1]}))
    absent = replace(METHODS["l-shade"], library="not_installed", source="not_installed:LShade")
    assert method_definitions([], replace(design, methods=[absent])) == {"l-shade": "LShade()"}


@pytest.mark.parametrize(("name", "thanked"), [("iris", set()), ("heart", {"Detrano"})])
def test_a_comparison_explains_and_thanks_only_what_it_ran(name, thanked):
    runs = runs_of({"svc": [5], "lda": [6]}, sets=[name])
    text = words_of(page_of(runs, design_of(runs, study="compare")))
    absent = {"Detrano", "Wolberg", "vowel", "SRFA", "optimizer", "ybrid", "Eq. 7", "abstract"}
    assert {word for word in absent if word in text} == thanked
    assert "SVC and LDA have scikit-learn's default settings" in text


def test_the_verdicts_explain_only_the_words_that_they_use():
    runs = runs_of({"fa": [5, 6]})
    text = words_of(page_of(runs, design_of(runs, study="compare")))
    assert "1 supported" in text
    for word in ("provisional", "cannot tell", "ther reading", "A gain is", "random search"):
        assert word not in text
    runs = runs_of({"fa": [5], "ga": [6]})
    text = words_of(page_of(runs, design_of(runs, study="compare")))
    assert "undecided where the data cannot tell." in text
    assert "than the rival, in points." in text


@pytest.mark.parametrize(("study", "drawn"), [("compare", ["Exact", "FA"]), ("main", ["FA"])])
def test_outside_the_main_job_the_first_figure_has_every_method(study, drawn):
    runs = runs_of({"exact": [5], "fa": [6]})
    design = design_of(runs, study=study)
    figure, _ = comparison.means_figure(runs, numbers_of(runs, design), design)
    assert [line.get_label() for line in figure.axes[0].lines] == drawn


@pytest.mark.slow
def test_clustering_a_file_with_no_classes_explains_no_more_than_that(tmp_path):
    load_dataset("iris").data[::5].to_csv(tmp_path / "rows.csv", index=False)
    flags = ["--clusters", "2", "--methods", "pso", "--runs", "2", "--budget", "100"]
    assert main(["cluster", str(tmp_path / "rows.csv"), *flags, "--out", str(tmp_path)]) == 0
    page = (tmp_path / "report.html").read_text()
    absent = ("ARI", "classes", "Eq. 7", "CEP", "ybrid", "UCI", "thank", "Senthilnath", "firefly")
    assert not [word for word in absent if word in words_of(page)]
    assert not missing_from_csvs(page)
