"""The tables of where differences in CEP come from."""

from luciola.analysis.design import ALL, Design
from luciola.analysis.numbers import Numbers
from luciola.analysis.sources_of_error import GAP_BANDS
from luciola.report.labels import counted, label, signed, with_footnotes
from luciola.report.table import Cell, Row, Table

_PARTS = {"split": "split", "seed": "seed", "seed_share": "seed's share"}


def variance_table(numbers: Numbers, design: Design) -> Table:
    methods, datasets = numbers.methods("variance"), numbers.datasets("variance")

    def cell(dataset: str, method: str, part: str) -> Cell:
        value = numbers.get("variance", dataset, method, part)
        if value is None:
            return Cell(values={f"{method} {part}": None})
        text = f"{value:.1f}%" if part == "seed_share" else f"{value:.2f}"
        return Cell(text, values={f"{method} {part}": value})

    rows = [
        Row(["Mean" if d == ALL else d], [cell(d, m, p) for m in methods for p in _PARTS], d == ALL)
        for d in datasets + [ALL] * (len(datasets) > 1)
    ]
    note = (
        "The variance of CEP, in squared points, that comes from the split and from the "
        "optimizer's seed: a one-way random-effects model on "
        f"{counted(design.side_splits, 'split')} by "
        f"{counted(design.settings['seed_repeats'], 'seed')}."
    )
    columns = [f"{label(method)} {part}" for method in methods for part in _PARTS.values()]
    return Table("variance", "The split against the seed", ["Set"], columns, rows, note)


def gap_cep_table(numbers: Numbers, design: Design) -> Table:
    datasets = numbers.datasets("gap_cep")
    rows = []
    for dataset in datasets + [ALL] * (len(datasets) > 1):
        cells = []
        for band in GAP_BANDS:
            excess, runs = (
                numbers.get("gap_cep", dataset, ALL, f"{s}:{band}") for s in ("excess", "runs")
            )
            values = {f"gap {band} excess": excess, f"gap {band} runs": runs or 0}
            empty = excess is None
            cells.append(
                Cell(values=values)
                if empty
                else Cell(signed(excess or 0), f"({runs:.0f})", values=values)
            )
        rho = numbers.get("gap_cep", dataset, ALL, "spearman")
        cells.append(Cell() if rho is None else Cell(signed(rho), values={"spearman": rho}))
        rows.append(Row(["All" if dataset == ALL else dataset], cells, dataset == ALL))
    note = (
        "A run's CEP less the exact optimum's on the same split, in points, as a mean over all the "
        "optimizers' runs with such a gap; their number is in brackets. A positive rank "
        "correlation means that runs which optimize worse also classify worse; it leaves out "
        "random search."
    )
    columns = [*(f"Gap {band}" for band in GAP_BANDS), "Spearman"]
    title = "Does optimizing Eq. 7 better classify better?"
    return Table("gap_cep", title, ["Set"], columns, rows, with_footnotes(note, []))
