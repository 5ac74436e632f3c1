"""Renders all of a study's files."""

from base64 import b64encode

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from luciola.analysis.design import Design
from luciola.analysis.numbers import Numbers
from luciola.report.document import Document, compose
from luciola.report.figures import all_figures
from luciola.report.latex import escape, to_latex
from luciola.report.readme import readme_blocks
from luciola.report.tables import table_files

_TEMPLATES = PackageLoader("luciola.report")


def render_all(runs: pd.DataFrame, numbers: Numbers, design: Design) -> dict[str, str | bytes]:
    """Each file's content, by its path within the study's folder."""
    files: dict[str, str | bytes] = dict(table_files(numbers, design))
    figures = all_figures(runs, numbers, design)
    for name, picture in figures.items():
        files |= {f"figures/{name}.png": picture.png, f"figures/{name}.pdf": picture.pdf}
    document = compose(runs, numbers, design, figures)
    files |= {"report.html": _page(document), "paper.tex": _paper(document)}
    if design.is_official:
        files |= {f"readme/{n}.md": text for n, text in readme_blocks(numbers, design).items()}
    return files


def _page(document: Document) -> str:
    environment = Environment(
        loader=_TEMPLATES, autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters["base64"] = lambda data: b64encode(data).decode()
    return environment.get_template("report.html.jinja").render(document=document)


def _paper(document: Document) -> str:
    # Jinja's braces would clash with TeX's.
    environment = Environment(
        "<%",
        "%>",
        "<<",
        ">>",
        "<#",
        "#>",
        loader=_TEMPLATES,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    environment.filters |= {"tex": escape, "tabular": to_latex}
    return environment.get_template("paper.tex.jinja").render(document=document)
