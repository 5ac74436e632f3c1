"""Every table, from the numbers alone: so data/reported.csv is enough to redraw and check them."""

from collections.abc import Callable

from luciola.analysis.design import Design
from luciola.analysis.numbers import Numbers
from luciola.report.latex import to_latex
from luciola.report.table import Table
from luciola.report.tables import comparison, data, optimization, published, sources_of_error
from luciola.report.tables.verdicts import verdicts_table

_BUILDERS: dict[str, Callable[[Numbers, Design], Table]] = {
    "datasets": data.datasets_table,
    "cep": comparison.cep_table,
    "pairwise": comparison.pairwise_table,
    "efficiency_individual": comparison.individual_efficiency_table,
    "gap": optimization.gap_table,
    "functions": optimization.functions_table,
    "published": published.published_table,
    "best_of": published.best_of_table,
    "variance": sources_of_error.variance_table,
    "gap_cep": sources_of_error.gap_cep_table,
}


def all_tables(numbers: Numbers, design: Design) -> dict[str, Table]:
    """The tables that this study has numbers for."""
    tables = [verdicts_table(numbers, design), comparison.intervals_table(numbers, design)]
    tables += [build(numbers, design) for name, build in _BUILDERS.items() if name in numbers]
    tables += comparison.side_tables(numbers, design)
    return {table.name: table for table in tables if table.rows}


def table_files(numbers: Numbers, design: Design) -> dict[str, str]:
    files = {}
    for name, table in all_tables(numbers, design).items():
        files[f"tables/{name}.tex"] = to_latex(table)
        files[f"tables/{name}.csv"] = table.to_csv()
    return files
