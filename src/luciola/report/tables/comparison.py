"""The tables that set methods side by side, split for split."""

from collections.abc import Iterator

from luciola.analysis.design import ALL, Design
from luciola.analysis.numbers import Numbers
from luciola.analysis.statistics import LEVEL
from luciola.report.labels import counted, label, p_value, with_footnotes
from luciola.report.table import Cell, Row, Table

_BOLD = (
    "Bold: the best, and all that a corrected paired t-test (Nadeau and Bengio; 5%) cannot "
    "tell from it"
)
_SIDE_TABLES = {
    "efficiency_average": (
        "Average efficiency (%)",
        "Eq. 10: the mean over classes of the share classified right, training rows included.",
    ),
    "efficiency_overall": (
        "Overall efficiency (%)",
        "Eq. 11: the share of all rows classified right, training rows included.",
    ),
    "ablation": (
        "CEP (%) of the hybrid and of its parts",
        "Each base learner alone, each ensemble alone, and the hybrid.",
    ),
    "readings": (
        "CEP (%) under both readings of each ensemble",
        "Algorithms 5, 6 and 7 as printed, and as the thesis's prose describes them.",
    ),
    "weights_cep": (
        "CEP (%) by how the vote is weighted",
        "All columns share the same three fitted ensembles.",
    ),
    "weights_loss": (
        "Out-of-fold loss (%) by how the vote is weighted",
        "The error rate on the training rows, plus less than one row's worth for the Brier score.",
    ),
    "mixed_cep": (
        "CEP (%) on the mixed objective",
        "Centroids that minimise half the training error plus half of Eq. 7 over the diagonal.",
    ),
    "mixed_objective": (
        "The mixed objective's value (%)",
        "This objective is not convex and has no exact answer.",
    ),
    "scaling": (
        "CEP (%) of the exact optimum, with and without scaling",
        "The paper does not mention scaling. Missing cells are filled in both columns.",
    ),
}


def cep_table(numbers: Numbers, design: Design) -> Table:
    title, about = "Classification error, CEP (%)", "Eq. 8: the share of test rows misclassified."
    return _comparison(numbers, "cep", title, about, design.settings["splits"])


def side_tables(numbers: Numbers, design: Design) -> Iterator[Table]:
    for name, (title, about) in _SIDE_TABLES.items():
        if name in numbers:
            in_full = name.startswith(("efficiency", "scaling"))
            splits = design.settings["splits"] if in_full else design.side_splits
            yield _comparison(numbers, name, title, about, splits)


def _comparison(numbers: Numbers, name: str, title: str, about: str, splits: int) -> Table:
    methods, datasets = numbers.methods(name), numbers.datasets(name)

    def cell(dataset: str, method: str, statistic: str = "mean") -> Cell:
        value, sd = (
            numbers[name, dataset, method, statistic],
            numbers.get(name, dataset, method, "sd"),
        )
        bold = statistic == "mean" and bool(numbers[name, dataset, method, "bold"])
        values = {f"{method} mean": value, f"{method} sd": sd}
        return Cell(f"{value:.2f}", "" if sd is None else f"±{sd:.2f}", bold, values)

    rows = [Row([dataset], [cell(dataset, m) for m in methods]) for dataset in datasets]
    note = f"{about} Mean ± standard deviation over {counted(splits, 'split')}. {_BOLD}"
    if len(datasets) > 1:
        rows.append(Row(["Mean"], [cell(ALL, m) for m in methods], is_summary=True))
        rows.append(Row(["Mean rank"], [cell(ALL, m, "rank") for m in methods], is_summary=True))
        note += "; for the mean, Wilcoxon's test over the sets"
    columns = [label(method) for method in methods]
    return Table(name, title, ["Set"], columns, rows, with_footnotes(f"{note}.", methods))


def intervals_table(numbers: Numbers, design: Design) -> Table:
    methods = numbers.methods("cep")

    def cell(dataset: str, method: str) -> Cell:
        low, high = (
            max(0.0, min(100.0, numbers["cep", dataset, method, end])) for end in ("low", "high")
        )
        values = {f"{method} low": low, f"{method} high": high}
        return Cell(f"{low:.1f}\N{EN DASH}{high:.1f}", values=values)

    datasets = numbers.datasets("cep") if design.settings["splits"] > 1 else []
    rows = [Row([dataset], [cell(dataset, m) for m in methods]) for dataset in datasets]
    note = "Splits share rows, so the t interval has Nadeau and Bengio's correction. Cut off at 0."
    title, columns = "95% intervals of the mean CEP (%)", [label(method) for method in methods]
    return Table("cep_intervals", title, ["Set"], columns, rows, with_footnotes(note, methods))


def pairwise_table(numbers: Numbers, design: Design) -> Table:
    methods = numbers.methods("cep")

    def cell(method: str, rival: str) -> Cell:
        names = ["wins", "ties", "losses", "p"]
        if method == rival:
            return Cell(values=dict.fromkeys(f"{rival} {name}" for name in names))
        if methods.index(method) < methods.index(rival):
            wins, ties, losses, p = (
                numbers["pairwise", ALL, method, f"{n}:{rival}"] for n in names
            )
        else:
            losses, ties, wins, p = (
                numbers["pairwise", ALL, rival, f"{n}:{method}"] for n in names
            )
        values = {f"{rival} {n}": v for n, v in zip(names, (wins, ties, losses, p), strict=True)}
        return Cell(f"{wins:.0f}/{ties:.0f}/{losses:.0f}", bold=p < LEVEL, values=values)

    rows = [Row([label(method)], [cell(method, rival) for rival in methods]) for method in methods]
    note = (
        "The sets on which the row's mean CEP is lower than the column's, equal, and higher. Bold: "
        "Wilcoxon's test is significant at 5%, after Holm's correction for all the pairs. "
        + friedman_statement(numbers)
    )
    title, columns = "Wins, ties and losses over the sets", [label(method) for method in methods]
    return Table("pairwise", title, ["Method"], columns, rows, with_footnotes(note, methods))


def friedman_statement(numbers: Numbers) -> str:
    if len(numbers.datasets("cep")) < 2:
        return "There is one set only, so nothing can be tested across sets."
    if len(numbers.methods("cep")) < 3:
        return "Friedman's test needs three methods or more."
    if (chi_squared := numbers.get("friedman", ALL, ALL, "chi_squared")) is None:
        return "All methods are tied on every set, so there is nothing to rank."
    p, difference = (numbers["friedman", ALL, ALL, name] for name in ("p", "critical_difference"))
    return (
        f"Friedman's test of equal ranks gives χ² = {chi_squared:.1f} ({p_value(p)}), and "
        f"Nemenyi's critical difference is {difference:.2f} ranks."
    )


def individual_efficiency_table(numbers: Numbers, design: Design) -> Table:
    name = "efficiency_individual"
    methods = numbers.methods(name)
    rows = []
    for info in design.datasets:
        for kind in info.classes:
            values = {m: numbers[name, info.name, m, f"class:{kind}"] for m in methods}
            cells = [
                Cell(f"{value:.1f}", values={f"{m} mean": value}) for m, value in values.items()
            ]
            rows.append(Row([info.name, kind], cells))
    note = (
        "Eq. 9: the share of a class's rows classified right, training rows included. Mean over "
        f"{counted(design.settings['splits'], 'split')}."
    )
    title, columns = "Individual efficiency (%)", [label(method) for method in methods]
    return Table(name, title, ["Set", "Class"], columns, rows, with_footnotes(note, methods))
