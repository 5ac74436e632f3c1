"""Made-up results, for testing the analysis and the report without fitting anything."""

import numpy as np
import pandas as pd

from luciola.analysis.design import Design
from luciola.analysis.numbers import Numbers
from luciola.datasets.preparation import DatasetInfo
from luciola.experiments.predictions import Predictions
from luciola.methods import METHODS, Method
from luciola.report.provenance import Sources
from luciola.report.render import render
from luciola.studies import all_studies
from luciola.workflow import report_contents
from luciola.workflow.configuration.settings import defaults

# The others need runs of their own beside the main comparison's.
STUDIES = [
    study
    for study in all_studies().values()
    if not study.is_extended and study.name not in ("budget", "protocol", "clustering", "centroids")
]
PREDICTIONS = Predictions(np.arange(100) >= 75, np.arange(100) % 2, np.arange(100) % 2).pack()


def runs_of(means, experiment="main", splits=6, sets=None, gap=1e-5):
    """`means` maps each method to its mean CEP on each set. Splits vary alike for all methods."""
    wobble = np.linspace(-1, 1, splits) if splits > 1 else np.zeros(1)
    return pd.DataFrame(
        {
            "experiment": experiment,
            "dataset": sets[number] if sets else f"set {number}",
            "method": method,
            "split": split,
            "repeat": 0,
            "train_rows": 75,
            "test_rows": 25,
            "cep": mean + wobble[split],
            "balanced_accuracy": 100 - mean,
            "macro_f1": 100 - mean,
            "predictions": PREDICTIONS,
            "class_efficiency": [90.0, 80.0],
            "average_efficiency": 100 - mean,
            "overall_efficiency": 100 - mean,
            "objective": 1.0,
            "certificate": 1e-11,
            "gap": gap,
            "evaluations": 20_000,
            "curve": [1.0, 0.1, gap],
        }
        for method, by_set in means.items()
        for number, mean in enumerate(by_set)
        for split in range(splits)
    )


def design_of(runs, classes=("yes", "no"), from_user=(), **settings):
    main = runs[runs["experiment"] == "main"]
    sets = [
        DatasetInfo(name, 100, 3, 0, 3, 0, list(classes), "0" * 64, class_sizes=[50, 50])
        for name in main["dataset"].unique()
    ]
    methods = [
        METHODS.get(name)
        or Method(name, name, is_optimizer=name in from_user, from_user=name in from_user)
        for name in main["method"].unique()
    ]
    return Design(defaults() | {"splits": main["split"].nunique()} | settings, methods, sets)


def runs_for(study, runs, design):
    wanted = [(e.task.name, m.name) for e in study.experiments for m in e.methods(design)]
    tasks = runs["experiment"].str.partition(":")[0]
    return runs[pd.MultiIndex.from_arrays([tasks, runs["method"]]).isin(wanted)]


def numbers_of(runs, design=None, studies=STUDIES):
    design = design or design_of(runs)
    parts = [study.numbers(runs_for(study, runs, design), design) for study in studies]
    return Numbers({key: value for part in parts for key, value in part.items()})


def judged_of(runs, *more_studies):
    studies = [*STUDIES, *(all_studies()[name] for name in more_studies)]
    return report_contents.judged_claims(
        studies, numbers_of(runs, studies=studies), design_of(runs)
    )


def judgements_of(runs):
    return [judged.judgement for judged in judged_of(runs)]


def tables_of(runs, design=None):
    design = design or design_of(runs)
    files = report_contents.table_files(
        report_contents.all_tables(STUDIES, numbers_of(runs, design), design)
    )
    return {name: content.decode() for name, content in files.items()}


def _report(runs, numbers, design, pictures):
    sources = Sources({method.name: f"{method.name}()" for method in design.methods})
    return render(report_contents.compose(STUDIES, runs, numbers, design, pictures, sources, []))


def page_of(runs, design=None):
    """The web page, with no figures, since they are slow to draw."""
    design = design or design_of(runs)
    return _report(runs, numbers_of(runs, design), design, {})["report.html"]


def files_of(runs, **design_options):
    """Every table and figure, and the report."""
    design = design_of(runs, **design_options)
    numbers = numbers_of(runs, design)
    pictures = {
        picture.name: picture
        for study in STUDIES
        for picture in report_contents.draw_figures(
            study, runs_for(study, runs, design), numbers, design
        )
    }
    files = _report(runs, numbers, design, pictures)
    files |= report_contents.figure_files(pictures.values())
    return files | tables_of(runs, design) | {"numbers.csv": numbers.to_csv()}
