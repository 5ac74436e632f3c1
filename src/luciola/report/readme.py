"""The README's generated blocks, so that its results cannot drift from the reported numbers."""

from luciola.analysis.design import ALL, Design
from luciola.analysis.numbers import Numbers
from luciola.report.labels import counted, label, with_footnotes
from luciola.report.table import Cell, Row, Table
from luciola.report.tables.verdicts import findings, footnotes
from luciola.report.text import to_markdown


def readme_blocks(numbers: Numbers, design: Design) -> dict[str, str]:
    found = findings(numbers, design)
    rows = [Row([f.claim.replace("*", r"\*")], [Cell(f.verdict, bold=True)]) for f in found]
    verdicts = Table("verdicts", "", ["Claim"], ["Verdict"], rows, footnotes(numbers, found))
    blocks = {"verdicts": to_markdown(verdicts)}
    if len(numbers.datasets("cep")) > 1:
        blocks["headline"] = to_markdown(_headline(numbers, design))
    return blocks


def _headline(numbers: Numbers, design: Design) -> Table:
    methods = sorted(numbers.methods("cep"), key=lambda method: numbers["cep", ALL, method, "mean"])
    rows = []
    for method in methods:
        mean, rank, bold = (numbers["cep", ALL, method, name] for name in ("mean", "rank", "bold"))
        rows.append(
            Row([label(method)], [Cell(f"{mean:.2f}", bold=bool(bold)), Cell(f"{rank:.2f}")])
        )
    note = (
        "The share of test rows misclassified, over "
        f"{counted(len(numbers.datasets('cep')), 'set')} by "
        f"{counted(design.settings['splits'], 'split')}. Bold: the best, and all that Wilcoxon's "
        "test (5%) cannot tell from it."
    )
    columns = ["Mean CEP (%)", "Mean rank"]
    return Table("headline", "", ["Method"], columns, rows, with_footnotes(note, methods))
