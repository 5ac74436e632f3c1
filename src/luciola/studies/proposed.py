"""The results section of the method that the key `proposed` names."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

from luciola.analysis.claims import Claim
from luciola.analysis.design import Design
from luciola.analysis.numbers import Numbers
from luciola.experiments.tasks.bias import TWINS
from luciola.experiments.tasks.classify import MAIN
from luciola.experiments.tasks.cluster import BEST_KNOWN
from luciola.experiments.tasks.minimize import FUNCTIONS
from luciola.methods import METHODS, STRONG_BASELINES, Method
from luciola.report.exhibits import CaptionedFigure, CustomTable, Plot, path_of
from luciola.report.proposed import bias, figures, indices, seeds, settings, summaries, targets
from luciola.report.proposed.files import SECTION
from luciola.report.proposed.results import ProposedResults
from luciola.report.table import Table
from luciola.studies import Experiment, Study, always, clustering, only_if
from luciola.studies._proposed_criteria import (
    all_results,
    is_classifying,
    is_clustering,
    is_on_functions,
)
from luciola.studies._proposed_prose import BOUNDS, paragraphs

_NO_TABLE = Table("", "", [], [], [])


def every_optimizer(design: Design) -> list[Method]:
    return design.optimizers


def computed_results(numbers: Numbers, design: Design) -> list[ProposedResults]:
    """Return those of `all_results` that have numbers."""
    return [results for results in all_results(design).values() if results.name in numbers]


def searched_results(numbers: Numbers, design: Design) -> list[ProposedResults]:
    """Return those of `computed_results` in which the methods search for a minimum."""
    return [results for results in computed_results(numbers, design) if results.criterion.floor]


def compute(numbers: Numbers, runs: pd.DataFrame, design: Design) -> None:
    by_kind = all_results(design)
    for results in by_kind.values():
        results.compute(numbers, runs)
    computed = computed_results(numbers, design)
    if not computed:
        return
    summaries.compute_times(numbers, runs, computed)
    for results in searched_results(numbers, design):
        targets.compute(numbers, runs, results)
    bias.compute(numbers, runs, computed[0].method)
    seeds.compute(numbers, runs)
    if "functions" in by_kind:
        bias.mark_functions(numbers, runs, by_kind["functions"])
    if "clustering" in by_kind:
        clustering.compute_bounds(numbers, runs)
        indices.compute(numbers, by_kind["clustering"].runs_in(runs))


def verdicts_table(numbers: Numbers, design: Design) -> Table:
    return summaries.verdicts_table(numbers, design, computed_results(numbers, design))


def ranks_table(numbers: Numbers, design: Design) -> Table:
    return summaries.ranks_table(numbers, computed_results(numbers, design))


def settings_table(numbers: Numbers, design: Design) -> Table:
    methods = summaries.shown_methods(numbers, computed_results(numbers, design))
    return settings.table(methods, design)


def targets_table(numbers: Numbers, design: Design) -> Table:
    return targets.table(numbers, searched_results(numbers, design))


def bias_table(numbers: Numbers, design: Design) -> Table:
    return bias.table(numbers, design.proposed.name) if design.proposed else _NO_TABLE


def bounds_table(numbers: Numbers, design: Design) -> Table:
    if not (is_clustering(design) and computed_results(numbers, design)):
        return _NO_TABLE
    return replace(clustering.bounds_table(numbers, design), name=BOUNDS)


def indices_table(numbers: Numbers, design: Design) -> Table:
    return indices.table(numbers, design.count("cluster_runs"))


def table_of(kind: str, numbers: Numbers, design: Design) -> Table:
    """Lay out the results of one kind of criterion, or an empty table if it does not apply."""
    results = all_results(design).get(kind)
    return results.table(numbers, design) if results else _NO_TABLE


def figure_of(
    draw: Callable[[ProposedResults, pd.DataFrame, Design], CaptionedFigure],
    kind: str,
    runs: pd.DataFrame,
    numbers: Numbers,
    design: Design,
) -> CaptionedFigure | None:
    """Draw the results of one kind of criterion, if it has any."""
    results = all_results(design).get(kind)
    return draw(results, runs, design) if results and results.name in numbers else None


def targets_figure(runs: pd.DataFrame, numbers: Numbers, design: Design) -> CaptionedFigure | None:
    searched = searched_results(numbers, design)
    return targets.figure(runs, searched) if searched else None


def claims(design: Design) -> Iterator[Claim]:
    for results in all_results(design).values():
        yield from map(results.claim_against, results.rivals)


def cautions(numbers: Numbers, design: Design) -> Iterator[str]:
    computed = computed_results(numbers, design)
    if not computed:
        return
    yield from bias.cautions(numbers, computed[0].method, all_results(design).get("functions"))
    yield from seeds.cautions(numbers)
    for results in computed:
        if why := results.too_few(numbers, design):
            yield f"{results.criterion.heading}: {why}"
    if design.proposes_optimizer:
        for name in STRONG_BASELINES:
            method = METHODS[name]
            if not method.is_installed:
                yield f"{method.label} is left out; to add it, run `pip install {method.library}`."


def prose(numbers: Numbers, design: Design) -> Iterator[str]:
    if computed := computed_results(numbers, design):
        yield from paragraphs(numbers, design, computed)


def _noting_seeds(exhibit: CustomTable | Plot) -> CustomTable | Plot:
    """Return the exhibit. A table's note then names any method that ignores its seed."""
    if isinstance(exhibit, Plot) or exhibit.name == BOUNDS:
        return exhibit

    def lay_out(numbers: Numbers, design: Design) -> Table:
        table = exhibit.table(numbers, design)
        return replace(table, note=" ".join([table.note, *seeds.findings(numbers)]))

    return replace(exhibit, table=lay_out)


def _searched(kind: str) -> list[CustomTable | Plot]:
    """Return the table and the two figures of a criterion in which the methods search."""
    return [
        CustomTable(f"proposed_{kind}", partial(table_of, kind)),
        Plot(f"proposed_{kind}_convergence", partial(figure_of, figures.convergence, kind)),
        Plot(f"proposed_{kind}_boxes", partial(figure_of, figures.boxes, kind)),
    ]


EXHIBITS: list[CustomTable | Plot] = [
    CustomTable(summaries.VERDICTS, verdicts_table, compute),
    CustomTable(summaries.RANKS, ranks_table),
    CustomTable(settings.SETTINGS, settings_table),
    *_searched("gap"),
    CustomTable("proposed_cep", partial(table_of, "metric")),
    Plot("proposed_cep_boxes", partial(figure_of, figures.boxes, "metric")),
    *_searched("functions"),
    CustomTable(BOUNDS, bounds_table),
    *_searched("clustering"),
    CustomTable(indices.INDICES, indices_table),
    CustomTable(targets.TARGETS, targets_table),
    Plot(targets.TARGETS, targets_figure),
    CustomTable(bias.TABLE, bias_table),
    CustomTable(summaries.TIMES, summaries.times_table),
]

STUDY = Study(
    name="proposed",
    section=SECTION,
    order=5,
    experiments=[
        Experiment(MAIN, only_if(is_classifying, lambda design: design.methods)),
        Experiment(
            FUNCTIONS,
            only_if(is_on_functions, lambda design: [*design.optimizers, bias.PROBE]),
            "function_runs",
            sets=None,
        ),
        Experiment(clustering.CLUSTER, only_if(is_clustering, every_optimizer), "cluster_runs"),
        Experiment(
            clustering.CLUSTER,
            only_if(is_clustering, always(*clustering.CLASSIC)),
            "cluster_runs",
            share_jobs=True,
        ),
        Experiment(clustering.BOUND_MINIMUM, only_if(is_clustering, always(BEST_KNOWN)), None),
        Experiment(
            TWINS,
            only_if(lambda design: design.proposes_optimizer, every_optimizer),
            None,
            sets=None,
        ),
    ],
    exhibits=list(map(_noting_seeds, EXHIBITS)),
    main_text=[path_of(exhibit) for exhibit in EXHIBITS],
    prose=prose,
    claims=claims,
    cautions=cautions,
    is_side_study=False,
    follows_metric=True,
)
