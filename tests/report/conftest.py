"""The main job's tables and report, rebuilt from the reported numbers with no run."""

from types import SimpleNamespace

import pandas as pd
import pytest

from luciola._util.paths import ROOT
from luciola.analysis.design import Design
from luciola.analysis.numbers import Numbers
from luciola.datasets.catalogue import CATALOGUE
from luciola.datasets.preparation import DatasetInfo
from luciola.methods import METHODS
from luciola.report.plotting import RenderedFigure
from luciola.report.render import render
from luciola.studies import all_studies
from luciola.workflow.configuration.settings import defaults
from luciola.workflow.report_contents import compose, table_files
from luciola.workflow.report_sources import method_definitions, sources_of


@pytest.fixture(scope="session")
def main_job():
    """Its `document`, its `tables` by name, and the `files` of both."""
    files = [ROOT / "data/reported.csv", *sorted(ROOT.glob("data/extended/*.csv"))]
    numbers = Numbers({key: value for file in files for key, value in Numbers.read(file).items()})
    classes = pd.read_csv(ROOT / "tables/efficiency_individual.csv", dtype=str).groupby("set")
    sets = [
        DatasetInfo(name, 0, 0, 0, 0, 0, list(rows["class"]), CATALOGUE[name].table_hash)
        for name, rows in classes
    ]
    design = Design(defaults(), [METHODS[name] for name in defaults()["methods"]], sets)
    pictures = {
        p.stem: RenderedFigure(p.stem, "", p.read_bytes(), b"") for p in ROOT.glob("figures/*.png")
    }
    studies = list(all_studies().values())
    quoted = [study.name for study in studies if study.is_extended]
    runs = pd.DataFrame(
        {"experiment": experiment.task.name, "method": method.name}
        for study in studies
        for experiment in study.experiments
        for method in experiment.methods(design)
        if not study.is_extended
    )
    definitions = method_definitions(studies, design)
    sources = sources_of(studies, numbers, design, definitions, set(runs["method"]), quoted)
    document = compose(studies, runs, numbers, design, pictures, sources, [])
    exhibits = [e for section in document.sections + document.appendix for e in section.exhibits]
    tables = {e.name: e for e in exhibits if not isinstance(e, RenderedFigure)}
    written = {name: text.decode() for name, text in table_files(tables.values()).items()}
    return SimpleNamespace(document=document, tables=tables, files=render(document) | written)
