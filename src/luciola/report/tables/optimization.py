"""The tables of how well the optimizers optimize."""

from collections.abc import Callable

from luciola.analysis.claims import FUNCTION_FLOOR, SOLVED_GAP, unsolved_sets
from luciola.analysis.design import Design
from luciola.analysis.numbers import Numbers
from luciola.analysis.sources_of_error import GAP_FLOOR
from luciola.report.labels import counted, label, scientific, with_footnotes
from luciola.report.table import Cell, Row, Table

_BOLD = "Bold: the best, and all that Wilcoxon's paired test (5%) cannot tell from it."


def gap_table(numbers: Numbers, design: Design) -> Table:
    methods = numbers.methods("gap")
    rows = _median_rows(numbers, "gap", lambda gap: scientific(gap, GAP_FLOOR))
    solved = {m: len(rows) - len(unsolved_sets(numbers, m)) for m in methods}
    cells = [Cell(str(count), values={f"{m} median": count}) for m, count in solved.items()]
    rows.append(Row(["Sets solved"], cells, is_summary=True))
    note = (
        "An optimizer's value of Eq. 7 over the exact minimum, less 1, after "
        f"{design.settings['budget']:,} evaluations. Median over "
        f"{counted(design.settings['splits'], 'split')}; a set is solved at {SOLVED_GAP:g} or "
        "less. " + _BOLD
    )
    title, columns = "The gap to the exact optimum", [label(method) for method in methods]
    return Table("gap", title, ["Set"], columns, rows, with_footnotes(note, methods))


def functions_table(numbers: Numbers, design: Design) -> Table:
    def written(value: float) -> str:
        if value < 0.01:
            return scientific(value, FUNCTION_FLOOR)
        return f"{value:.0f}" if value >= 100 else f"{value:.2f}"

    methods = numbers.methods("functions")
    note = (
        f"The best value after {design.settings['budget']:,} evaluations in 10 dimensions; each "
        f"minimum is 0. Median over {counted(design.settings['function_runs'], 'run')}. Rotated "
        f"functions are shifted too, and each run has its own shift and rotation. {_BOLD}"
    )
    rows, columns = _median_rows(numbers, "functions", written), [label(m) for m in methods]
    title = "Standard test functions"
    return Table("functions", title, ["Function"], columns, rows, with_footnotes(note, methods))


def _median_rows(numbers: Numbers, table: str, written: Callable[[float], str]) -> list[Row]:
    def cell(dataset: str, method: str) -> Cell:
        median, bold = (numbers[table, dataset, method, name] for name in ("median", "bold"))
        return Cell(written(median), bold=bool(bold), values={f"{method} median": median})

    methods = numbers.methods(table)
    return [Row([name], [cell(name, m) for m in methods]) for name in numbers.datasets(table)]
