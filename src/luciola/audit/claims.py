"""Reads claims: a row for each, or a table with sets down and methods across."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from luciola.audit.printed import Printed, decimal_mark
from luciola.datasets.options import ReadOptions
from luciola.errors import LuciolaError, require_choice, require_count
from luciola.methods import METHODS

MEASURES = ("cep", "accuracy", "distance")
STATUSES = ("recalled", "checked")
OPTIONAL = ("paper", "method", "status", "runs", "train_share", "clusters", "model")
_BLANK = re.compile(r"[-\u2013\u2014\u2212?/]*|n/?a|nan|n\.a\.", re.IGNORECASE)
# Papers give each set several rows, and end a table with rows about all the sets.
_STATISTIC = re.compile(r"(best|worst|mean|aver|avg|median|min|max)\w*\.?", re.IGNORECASE)
_NO_CLAIM = re.compile(r"(s\.?\s?t?\.?\s?d|stan|var|(\w+\.? )?rank|time|nfe|cpu).*", re.IGNORECASE)
_SUMMARY = re.compile(r"(mean|aver|avg|overall|total|sum\b|rank).*", re.IGNORECASE)

Cells = dict[str, str]


@dataclass(frozen=True)
class Figure:
    """One number that a paper claims."""

    line: int
    dataset: str
    """As the paper names it."""
    measure: str
    value: Printed
    paper: str = ""
    method: str = ""
    status: str = ""
    runs: int = 1
    train_share: float = 0.75
    clusters: int | None = None
    model: str = "exact"


def read_claims(options: ReadOptions, usual: Mapping[str, Any]) -> tuple[list[Figure], list[str]]:
    """The claims in their order, and notes. `usual` is for what the file does not say."""
    from luciola.datasets.formats import read_sheet
    from luciola.datasets.own import naming

    with naming(options.file):
        sheet, notes = read_sheet(options), list[str]()
        columns = [column.astype("str").fillna("").str.strip() for column in sheet.columns]
        rows = {
            line: dict(zip(sheet.labels, cells, strict=True))
            for line, *cells in zip(columns[0].index, *columns, strict=True)
        }
        names = {_key(name) for name in sheet.labels}
        is_long = "dataset" in names and not names.isdisjoint(["value", *MEASURES])
        entries = list(_long(rows) if is_long else _wide(rows, sheet.labels, notes))
        mark = options.decimal or decimal_mark(cells["value"] for _, cells in entries)
        if not entries:
            raise LuciolaError("It holds no claims; put one number or more under its header.")
        given = {name: str(value) for name, value in usual.items()}
        return [_figure(line, given | cells, mark) for line, cells in entries], notes


def _key(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.lower()).replace("data_set", "dataset")


def _long(rows: Mapping[int, Cells]) -> Iterator[tuple[int, Cells]]:
    for line, row in rows.items():
        cells = {_key(name): cell for name, cell in row.items()}
        for name in cells.keys() - {"dataset", "measure", "value", *MEASURES, *OPTIONAL}:
            if re.fullmatch(r"n_?(runs|clusters)|run|cluster|k|train|share|metric|models", name):
                raise LuciolaError(
                    f"Rename or drop the column {name!r}; see {', '.join(OPTIONAL)}."
                )
        filled = {name: cell for name, cell in cells.items() if cell}
        if "value" in cells:
            yield line, filled | {"value": cells["value"]}
        else:  # as in data/published.csv, the measure names the column
            for measure in (name for name in cells if name in MEASURES and name in filled):
                yield line, filled | {"measure": measure, "value": cells[measure]}


def _wide(
    rows: Mapping[int, Cells], names: list[str], notes: list[str]
) -> Iterator[tuple[int, Cells]]:
    sets, *methods = names
    second = [row[methods[0]] for row in rows.values()]
    is_labelled = any(map(_STATISTIC.fullmatch, second))
    statistics, dataset = methods.pop(0) if is_labelled else "", ""
    for name in [name for name in methods if _NO_CLAIM.fullmatch(name)]:
        methods.remove(name)
        notes.append(f"left out column {name!r}, which holds no claims")
    for line, row in rows.items():
        dataset, statistic = row[sets] or dataset * is_labelled, row.get(statistics, "")
        if _SUMMARY.fullmatch(dataset) or _NO_CLAIM.fullmatch(statistic):
            notes.append(f"left out line {line} ({f'{dataset} {statistic}'.strip()})")
            continue
        is_one_run = bool(re.match("best|worst|min|max", statistic, re.IGNORECASE))
        for method in (method for method in methods if not _BLANK.fullmatch(row[method])):
            cells = {"dataset": dataset, "value": row[method]}
            cells["method"] = f"{method} ({statistic})" if statistic else method
            yield line, cells | ({"runs": "1"} if is_one_run else {})


def _figure(line: int, cells: Cells, decimal: str) -> Figure:
    try:
        if not cells.get("dataset"):
            raise LuciolaError("it names no data set.")
        if "measure" not in cells:
            raise LuciolaError(f"say what is measured with --measure: {', '.join(MEASURES)}.")
        measure, status, model = (cells.get(n, "").lower() for n in ("measure", "status", "model"))
        require_choice("measure", measure, MEASURES)
        require_choice("model", model or "exact", [m for m in METHODS if METHODS[m].source])
        if status and status not in STATUSES:
            raise LuciolaError("status must be recalled or checked.")
        value = Printed.read(cells["value"], decimal)
        if not value or (measure != "distance" and float(value) > 100):
            span = "such as 96.66" if measure == "distance" else "from 0 to 100"
            raise LuciolaError(f"{measure} must be a number {span}, not {cells['value']!r}.")
        return Figure(
            *(line, cells["dataset"], measure, value),
            *(cells.get("paper", ""), cells.get("method", ""), status),
            runs=_count("runs", cells.get("runs", "1")),
            train_share=_share(cells.get("train_share", "0.75")),
            clusters=_count("clusters", cells["clusters"]) if "clusters" in cells else None,
            model=model or "exact",
        )
    except LuciolaError as error:
        raise LuciolaError(f"line {line}: {error}") from None


def _count(name: str, cell: str) -> int:
    number = re.fullmatch(r"(\d{1,6})(?:[.,]0)?", cell)
    require_count(name, int(number[1]) if number else cell)
    return int(number[1]) if number else 0


def _share(cell: str) -> float:
    share = Printed.read(cell.replace(",", "."))
    value = float(share or 0) / (100 if cell.endswith("%") else 1)
    if not 0 < value < 1:
        raise LuciolaError(f"train_share must lie between 0 and 1, such as 0.75, not {cell!r}.")
    return value
