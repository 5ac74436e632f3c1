"""The proposed method again, with each value of each setting that the user gave as a list."""

from collections.abc import Iterator

import pandas as pd

from luciola.analysis.criteria import Criterion
from luciola.analysis.design import Design
from luciola.analysis.numbers import Numbers
from luciola.experiments.tasks.classify import MAIN
from luciola.experiments.tasks.cluster import BEST_KNOWN
from luciola.experiments.tasks.minimize import FUNCTIONS
from luciola.methods import Method
from luciola.report.exhibits import CustomTable
from luciola.report.proposed.files import SECTION
from luciola.report.table import Cell, Row, Table
from luciola.report.wording import label, magnitude
from luciola.studies import Experiment, Study, always, clustering, only_if
from luciola.studies._proposed_criteria import (
    all_results,
    is_classifying,
    is_clustering,
    is_on_functions,
)


def variants(design: Design) -> list[Method]:
    """Select the proposed method and its variants, if it has any."""
    proposed = design.proposed
    return [proposed, *proposed.variants] if proposed and proposed.variants else []


def clusters_variants(design: Design) -> bool:
    return is_clustering(design) and bool(variants(design))


def key(criterion: Criterion) -> str:
    return f"sensitivity:{criterion.name}"


def compute(numbers: Numbers, runs: pd.DataFrame, design: Design) -> None:
    for results in all_results(design).values():
        criterion = results.criterion
        for problem, scores in criterion.scores(results.select(runs)):
            averages = scores.median() if criterion.floor else scores.mean()
            for method, value in averages.items():
                numbers.add(key(criterion), problem, str(method), {"value": value})


def columns(proposed: Method) -> Iterator[tuple[str, str]]:
    """Yield each column's heading and method. The proposed value comes first for each setting."""
    for setting, values in proposed.other_values.items():
        yield f"{setting} = {proposed.settings[setting]!r} (as proposed)", proposed.name
        yield from ((f"{setting} = {v!r}", proposed.with_setting(setting, v).name) for v in values)


def sensitivity_table(numbers: Numbers, design: Design) -> Table:
    shown = dict(columns(design.proposed)) if design.proposed else {}
    rows = []
    for criterion in (results.criterion for results in all_results(design).values()):
        for index, problem in enumerate(numbers.datasets(key(criterion))):
            cells = []
            for heading, method in shown.items():
                value = numbers.get(key(criterion), problem, method, "value")
                if value is None:
                    text = "failed"
                elif criterion.floor:
                    text = magnitude(value, criterion.floor)
                else:
                    text = f"{value:.2f}"
                cells.append(Cell(text, values={heading: value}))
            rows.append(Row([criterion.heading, problem], cells, continues=index > 0))
    figures = "The figures are medians."
    if is_classifying(design):
        figures = (
            f"For {design.metric.word} the figure is a mean in percent; the others are medians."
        )
    elif is_clustering(design):
        figures = "The figures are median gaps to the best known sum."
    note = (
        f"One setting changes at a time, on the same runs and seeds. {figures} The other tables "
        "use the first value of each list. To pick a value here and then report it on the same "
        "problems would flatter it."
    )
    title = f"How {label(design.proposed.name) if design.proposed else ''} depends on its settings"
    return Table("sensitivity", title, ["Measure", "Problem"], list(shown), rows, note)


STUDY = Study(
    name="sensitivity",
    section=SECTION,
    order=6,
    experiments=[
        Experiment(MAIN, only_if(is_classifying, variants)),
        Experiment(FUNCTIONS, only_if(is_on_functions, variants), "function_runs", sets=None),
        Experiment(clustering.CLUSTER, only_if(is_clustering, variants), "cluster_runs"),
        Experiment(clustering.BOUND_MINIMUM, only_if(clusters_variants, always(BEST_KNOWN)), None),
    ],
    exhibits=[CustomTable("sensitivity", sensitivity_table, compute)],
    main_text=["tables/sensitivity"],
    is_side_study=False,
    follows_metric=True,
)
