import csv
import io
import re
import shutil
import subprocess
from html import escape

import pytest
from made_up import files_of, runs_of

from luciola._util.files import write
from luciola._util.output_folder import OutputFolder
from luciola._util.paths import ROOT
from luciola.report import latex
from luciola.report.pdf import compile_paper

HOSTILE = ["a_b & 5%", "$x$", "<b>", "=1+1", "_[x]\\{^~#", "$\\bad$ é中"]
needs_tex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")),
    reason="needs pdflatex and pdftotext",
)


def hostile_study():
    means = {name: [10 + index] * len(HOSTILE) for index, name in enumerate(HOSTILE)}
    return files_of(runs_of(means, sets=HOSTILE), classes=HOSTILE[2:4], from_user=HOSTILE)


@pytest.fixture(scope="module")
def files():
    return hostile_study()


def pdf_text(path):
    return subprocess.run(
        ["pdftotext", path, "-"], capture_output=True, text=True, check=True
    ).stdout


def test_names_stay_text_in_html(files):
    for name in HOSTILE:
        assert f'<th scope="col">{escape(name)}</th>' in files["report.html"]
        assert f'class="stub">{escape(name)}</th>' in files["report.html"]
    assert "<b>" not in files["report.html"]


def test_the_page_needs_no_other_file_and_links_to_the_runs(files):
    places = set(re.findall(r'(?:src|href)="(#|data:|[^"]*)', files["report.html"]))
    assert places == {"#", "data:", "runs.csv", "numbers.csv"}


def test_names_stay_text_in_csv(files):
    tables = [text for name, text in files.items() if name.endswith(".csv")]
    cells = {cell for text in tables for row in csv.reader(io.StringIO(text)) for cell in row}
    assert {"a_b & 5%", "$x$", "<b>", "'=1+1", "'=1+1 mean"} <= cells
    assert not any(cell.startswith("=") for cell in cells)


@needs_tex
def test_names_stay_text_in_latex_and_figures(files, tmp_path):
    for name, content in files.items():
        write(tmp_path / name, content)
    write(tmp_path / "paper.pdf", compile_paper(OutputFolder(tmp_path)))
    paper = pdf_text(tmp_path / "paper.pdf")
    assert "Overfull" not in (tmp_path / "paper.log").read_text()
    for text in (paper, pdf_text(tmp_path / "figures/convergence.pdf")):
        assert all(name in text for name in ("& 5%", "<b>", "=1+1", "U+4E2D"))
    assert "$x$" in pdf_text(tmp_path / "figures/critical_difference.pdf")
    assert r"\$x\$" in files["tables/cep.tex"]


def compile_article(body, folder, layout="onecolumn"):
    preamble = rf"\documentclass[{layout}]{{article}}\usepackage{{booktabs}}"
    (folder / "a.tex").write_text(rf"{preamble}\begin{{document}}{body}\end{{document}}")
    command = ["pdflatex", "-interaction=nonstopmode", "a.tex"]
    outcome = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert outcome.returncode == 0, outcome.stdout
    return outcome.stdout


@needs_tex
def test_every_character_compiles(tmp_path):
    lines = ["".join(map(chr, range(start, start + 8))) for start in range(0, 0x480, 8)]
    assert "Missing" not in compile_article("\n\n".join(map(latex.escape, lines)), tmp_path)


@needs_tex
@pytest.mark.slow
@pytest.mark.parametrize("layout", ["onecolumn", "twocolumn"])
def test_each_of_the_main_jobs_tables_fits_where_its_file_says(layout, main_job, tmp_path):
    places = {
        latex.IN_A_COLUMN: r"\begin{table}\caption{Ours}%s\end{table}",
        latex.ACROSS_THE_PAGE: r"\begin{table*}\caption{Ours}%s\end{table*}",
        latex.WITH_NO_FLOAT: rf"\onecolumn %s\{layout}",
    }
    body, advice = "", {}
    for name in main_job.tables:
        write(tmp_path / f"{name}.tex", text := main_job.files[f"tables/{name}.tex"])
        advice[name] = text.splitlines()[1].removeprefix("% ")
        body += places[advice[name]] % rf"\input{{{name}.tex}}" + "\\clearpage\n"
    assert not re.findall("Overfull.*|Float too large.*", compile_article(body, tmp_path, layout))
    assert advice["side_by_side"] == latex.IN_A_COLUMN
    assert {advice[name] for name in ("cep", "balanced_accuracy", "macro_f1", "weka")} == {
        latex.ACROSS_THE_PAGE
    }


@needs_tex
@pytest.mark.slow
def test_the_main_jobs_paper_has_a_target_for_each_link(main_job, tmp_path):
    shutil.copytree(ROOT / "figures", tmp_path / "figures")
    write(tmp_path / "paper.tex", main_job.files["paper.tex"])
    compile_paper(OutputFolder(tmp_path))
    assert r"\hyperlink{row-other-readings-3}" in main_job.files["paper.tex"]
    assert not re.findall("Overfull.*|.*has been referenced", (tmp_path / "paper.log").read_text())


@pytest.mark.slow
def test_drawing_twice_gives_the_same_bytes(files, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")  # what a date in a file would be taken from
    assert hostile_study() == files


@pytest.mark.parametrize(
    ("means", "splits", "statement"),
    [
        (dict.fromkeys(["fa", "pso", "ga"], (5, 5, 5)), 6, "All methods are tied"),
        ({"fa": [5], "pso": [6], "exact": [7]}, 6, "one set only"),
        ({"fa": [5, 6], "pso": [6, 7]}, 6, "needs three methods"),
        ({"svc": [5]}, 1, "one set only"),
    ],
)
@pytest.mark.slow
def test_too_little_to_test_gives_a_plain_statement(means, splits, statement):
    texts = {
        n: text
        for n, text in files_of(runs_of(means, splits=splits)).items()
        if isinstance(text, str)
    }
    assert statement in texts["report.html"]
    for text in texts.values():
        assert not re.search(r"\b(nan|NaN|inf|None)\b", re.sub('base64,[^"]*', "", text))
