"""Renders the report as a web page and as LaTeX."""

from base64 import b64encode
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from luciola.report.document import Document
from luciola.report.latex import anchor, escape, escape_citing, hyperlink, reference, to_latex
from luciola.report.page_fitting import A4_WIDTH, column_groups, stub_widths
from luciola.report.proposed.files import SECTION, SECTION_TEX
from luciola.report.table import Link, Table

_SHARED: dict[str, Any] = {
    "loader": PackageLoader("luciola.report"),
    "undefined": StrictUndefined,
    "trim_blocks": True,
}
_POINTS_PER_EM = 7.3
"""Turns a printed width into one on a screen, whose fonts are wider for their height."""
_MOST_FOR_STUBS = 58
"""The percentage of a screen's width that a table's pinned columns may take together."""


def render(document: Document) -> dict[str, str]:
    """Return report.html, paper.tex and, if a method is proposed, its section, by file name."""
    page = Environment(autoescape=True, **_SHARED)
    page.filters |= {"data_url": _data_url, "tabular": to_latex, "stub_sizes": _stub_sizes}
    page.filters["panels"] = lambda table: column_groups(table, A4_WIDTH)
    # Jinja's braces would clash with TeX's.
    paper = Environment("<%", "%>", "<<", ">>", "<#", "#>", **_SHARED)
    paper.filters |= {"tex": escape, "tabular": to_latex, "anchor": anchor}
    paper.filters["tex_citing"] = escape_citing
    paper.globals |= {"hyperlink": hyperlink, "reference": reference}
    files = {
        name: environment.get_template(f"{name}.jinja").render(document=document, Link=Link)
        for name, environment in (("report.html", page), ("paper.tex", paper))
    }
    for section in document.sections:
        if section.title == SECTION:
            template = paper.get_template(f"{SECTION_TEX}.jinja")
            files[SECTION_TEX] = template.render(document=document, section=section)
    return files


def _stub_sizes(table: Table) -> str:
    """Return the CSS variables with the width of each column of stubs.

    A pinned column must know where the one before it ends, so the browser cannot choose these.
    From the narrowest up, each gets what it needs, but at most an even share of what is left.
    """
    widths = stub_widths(table)
    left = f"{_MOST_FOR_STUBS}vw"
    variables = []
    for place, index in enumerate(sorted(range(len(widths)), key=widths.__getitem__)):
        need = widths[index] / _POINTS_PER_EM + 0.6
        variables.append(f"--stub-{index}: min({need:.1f}em, ({left}) / {len(widths) - place})")
        left += f" - var(--stub-{index})"
    return "; ".join(variables)


def _data_url(content: str | bytes, kind: str) -> str:
    """Return a URL that holds the file itself, so that the page needs no other."""
    data = content.encode() if isinstance(content, str) else content
    return f"data:{kind};base64,{b64encode(data).decode()}"
