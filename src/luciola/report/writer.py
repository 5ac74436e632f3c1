"""Renders the report as a web page and as LaTeX."""

from base64 import b64encode

from jinja2 import Environment, PackageLoader, StrictUndefined

from luciola.report.document import Document
from luciola.report.latex import escape, to_latex

_TEMPLATES = PackageLoader("luciola.report")


def render(document: Document) -> dict[str, str]:
    return {"report.html": _page(document), "paper.tex": _paper(document)}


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
