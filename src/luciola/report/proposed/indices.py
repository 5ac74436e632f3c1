"""A clustering section's table of validity indices."""

import pandas as pd

from luciola.analysis.numbers import Numbers
from luciola.clustering.indices import SILHOUETTE_ROWS
from luciola.report.table import Cell, Row, Table
from luciola.report.wording import counted, label, with_footnotes

INDICES = "proposed_indices"
_HEADINGS = {
    "adjusted_rand": "ARI",
    "mutual_information": "NMI",
    "fowlkes_mallows": "Fowlkes-Mallows",
    "cluster_error": "Error (%)",
    "silhouette": "Silhouette",
    "calinski_harabasz": "Calinski-Harabasz",
    "davies_bouldin": "Davies-Bouldin",
}
_LOWER_IS_BETTER = ("cluster_error", "davies_bouldin")
_DECIMALS = {"cluster_error": 2, "calinski_harabasz": 1}


def compute(numbers: Numbers, runs: pd.DataFrame) -> None:
    """Add each method's mean of each index on each set, from the clustering runs."""
    indices = runs.reindex(columns=list(_HEADINGS)).astype(float)
    means = indices.groupby([runs["dataset"], runs["method"]], sort=False).mean()
    for (dataset, method), row in means.iterrows():
        numbers.add(INDICES, dataset, method, row.to_dict())


def table(numbers: Numbers, runs: int) -> Table:
    """Lay out a row for each set and index that has values."""
    methods = numbers.methods(INDICES)
    rows: list[Row] = []
    for dataset in numbers.datasets(INDICES):
        first_row = len(rows)
        for index, heading in _HEADINGS.items():
            values = {method: numbers.get(INDICES, dataset, method, index) for method in methods}
            defined = [value for value in values.values() if value is not None]
            if not defined:
                continue
            write = f"{{:z.{_DECIMALS.get(index, 3)}f}}".format
            best = write(min(defined) if index in _LOWER_IS_BETTER else max(defined))
            cells = [
                Cell(values={method: None})
                if value is None
                else Cell(write(value), bold=write(value) == best, values={method: value})
                for method, value in values.items()
            ]
            rows.append(Row([dataset, heading], cells, continues=len(rows) > first_row))
    note = f"Means over {counted(runs, 'run')}; the best is bold, and untested."
    if any(row.stubs[1] == _HEADINGS["adjusted_rand"] for row in rows):
        note += (
            " The adjusted Rand index (ARI), the normalised mutual information (NMI) and the "
            "Fowlkes-Mallows index are 1 where the clusters are the classes. The error is the "
            "share of rows in the wrong class, with clusters matched to classes one to one."
        )
    note += (
        " The silhouette, Calinski-Harabasz and Davies-Bouldin indices use no classes, and leave "
        "out a run that fills only one cluster. Higher is better for the first two, and lower for "
        f"the third. The silhouette is taken on at most {SILHOUETTE_ROWS:,} random rows."
    )
    columns = list(map(label, methods))
    note = with_footnotes(note, methods)
    return Table(
        INDICES, "Indices of the clusters' validity", ["Set", "Index"], columns, rows, note
    )
