"""The tables that place the paper's figures."""

from luciola.analysis.design import ALL, Design
from luciola.analysis.numbers import Numbers
from luciola.analysis.published import BEST_OF, published_figure
from luciola.report.labels import counted, label, share, with_footnotes
from luciola.report.table import Cell, Row, Table


def papers_methods(numbers: Numbers) -> list[str]:
    return [method for method in numbers.methods("published") if method != "exact"]


def any_recalled(numbers: Numbers, methods: list[str]) -> bool:
    return any(key[2] in methods and key[3] == "cep_recalled" for key, _ in numbers.items())


def published_table(numbers: Numbers, design: Design) -> Table:
    methods = papers_methods(numbers)
    rows = []
    for dataset in [*numbers.datasets("published"), ALL]:
        mean, sd, ordered = (
            numbers.get("published", dataset, "exact", name)
            for name in ("mean", "sd", "file_order")
        )
        cells = [
            Cell(
                f"{mean:.2f}", "" if sd is None else f"±{sd:.2f}", values={"mean": mean, "sd": sd}
            ),
            Cell() if ordered is None else Cell(f"{ordered:.2f}", values={"file order": ordered}),
            *(_published_cell(numbers, dataset, method, with_share=True) for method in methods),
        ]
        rows.append(Row(["Mean" if dataset == ALL else dataset], cells, dataset == ALL))
    note = (
        "Ours: the exact optimum's CEP, as mean ± standard deviation over "
        f"{counted(design.settings['spread_splits'], 'random split')}, and on the split that "
        "trains on the file's first 75%, where the file is not sorted by class. In brackets: the "
        "share of random splits that do as well as the published figure."
    )
    columns = ["Ours, random", "Ours, file order", *(f"Published {label(m)}" for m in methods)]
    note = with_footnotes(note, [], recalled=any_recalled(numbers, methods))
    return Table("published", "The published CEPs (%) beside ours", ["Set"], columns, rows, note)


def best_of_table(numbers: Numbers, design: Design) -> Table:
    methods = papers_methods(numbers)[:1]
    rows = []
    for dataset in [*numbers.datasets("best_of"), ALL]:
        best = {k: numbers["best_of", dataset, "exact", f"k={k}"] for k in BEST_OF}
        cells = [Cell(f"{cep:.2f}", values={f"best of {k}": cep}) for k, cep in best.items()]
        cells += [_published_cell(numbers, dataset, m, with_share=False) for m in methods]
        rows.append(Row(["Mean" if dataset == ALL else dataset], cells, dataset == ALL))
    note = (
        "The CEP to expect from the exact optimum if one tries k random splits and reports the "
        "best. It shows how much the choice of split can matter, not what any author did."
    )
    columns = [*(f"k = {k}" for k in BEST_OF), *(f"Published {label(m)}" for m in methods)]
    note = with_footnotes(note, [], recalled=any_recalled(numbers, methods))
    return Table("best_of", "CEP (%) as the best of k splits", ["Set"], columns, rows, note)


def _published_cell(numbers: Numbers, dataset: str, method: str, *, with_share: bool) -> Cell:
    if (figure := published_figure(numbers, dataset, method)) is None:
        return Cell()
    cep, status = figure
    text = f"{cep:.2f}{'*' * (status == 'recalled')}"
    values: dict[str, float | str] = {f"published {method}": cep, f"{method} status": status}
    if not with_share:
        return Cell(text, values=values)
    as_good, total = (numbers["published", dataset, method, name] for name in ("as_good", "of"))
    values[f"{method} share as good"] = round(as_good / total, 6)
    return Cell(text, f"({share(as_good, total)})", values=values)
