"""From a plan's finished jobs to its runs, numbers, tables, figures and report."""

import json
from dataclasses import replace
from pathlib import Path

import pandas as pd

from luciola.analysis.numbers import Numbers, to_csv
from luciola.analysis.published import read_published
from luciola.analysis.summaries import summarise
from luciola.ledger import Ledger
from luciola.report.writer import render_all
from luciola.study.locations import data_file
from luciola.study.plan import Plan

# These hold lists, so they stay in the jobs' own files and out of runs.csv.
_NESTED = ["class_efficiency", "curve", "surface", "drawing"]
_LEADING = ["experiment", "dataset", "method", "split", "repeat", "seed"]
_WHOLE = ["train_rows", "test_rows", "errors", "evaluations"]


def read_runs(plan: Plan, results: Path) -> pd.DataFrame:
    """One row for each run. A method that failed anywhere is left out everywhere."""
    failed = plan.failures(results)
    rows = [
        row | {"job": job.description}
        for job in plan.jobs
        for row in map(json.loads, job.file(results, ".jsonl").read_bytes().splitlines())
        if row["split"] < job.end_split and row["method"] not in failed
    ]
    if not any(row["experiment"] == "main" for row in rows):
        plan.require_success(results)
    runs = pd.DataFrame(rows)
    runs = runs.astype({column: "Int64" for column in _WHOLE if column in runs})
    return runs[[*_LEADING, *runs.columns.drop(_LEADING)]]


def write_outputs(plan: Plan, results: Path, folder: Path) -> Numbers:
    runs = read_runs(plan, results)
    design = replace(plan.design, failures=plan.failures(results))
    compared = "published" in design.settings["side_studies"]
    published = read_published(data_file("published.csv")) if compared else pd.DataFrame()
    numbers = summarise(runs, design, published)
    files = render_all(runs, numbers, design)
    files["runs.csv"] = to_csv(runs.drop(columns=_NESTED, errors="ignore"))
    files["numbers.csv"] = numbers.to_csv()
    ledger = Ledger(folder)
    ledger.require_free(files)
    for name, content in files.items():
        ledger.write(name, content)
    ledger.sweep(keep=files)
    return numbers
