"""Renders the report as a web page and as LaTeX."""

from base64 import b64encode
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from luciola.report.document import Document
from luciola.report.latex import anchor, escape, escape_citing, hyperlink, reference, to_latex
from luciola.report.page_fitting import A4_WIDTH, column_groups
from luciola.report.plotting import RenderedFigure
from luciola.report.proposed.files import SECTION, SECTION_TEX

_SHARED: dict[str, Any] = {
    "loader": PackageLoader("luciola.report"),
    "undefined": StrictUndefined,
    "trim_blocks": True,
}


def render(document: Document) -> dict[str, str]:
    """Return report.html, paper.tex and, if a method is proposed, its section, by file name."""
    page = Environment(autoescape=True, **_SHARED)
    page.filters |= {"data_url": _data_url, "tabular": to_latex}
    page.filters["panels"] = lambda table: column_groups(table, A4_WIDTH)
    # Jinja's braces would clash with TeX's.
    paper = Environment("<%", "%>", "<<", ">>", "<#", "#>", **_SHARED)
    paper.filters |= {"tex": escape, "tabular": to_latex, "anchor": anchor}
    paper.filters["tex_citing"] = escape_citing
    paper.globals |= {"hyperlink": hyperlink, "reference": reference}
    files = {
        name: environment.get_template(f"{name}.jinja").render(
            document=document, RenderedFigure=RenderedFigure
        )
        for name, environment in (("report.html", page), ("paper.tex", paper))
    }
    for section in document.sections:
        if section.title == SECTION:
            template = paper.get_template(f"{SECTION_TEX}.jinja")
            files[SECTION_TEX] = template.render(document=document, section=section)
    return files


def _data_url(content: str | bytes, kind: str) -> str:
    """Return a URL that holds the file itself, so that the page needs no other."""
    data = content.encode() if isinstance(content, str) else content
    return f"data:{kind};base64,{b64encode(data).decode()}"
