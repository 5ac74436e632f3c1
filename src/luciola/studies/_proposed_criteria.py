"""What a proposed method competes in, and against whom."""

from functools import partial

from luciola.analysis.criteria import GAP, ON_FUNCTIONS, classifying
from luciola.analysis.design import Design, has_sets
from luciola.analysis.gaps import FUNCTION_FLOOR, GAP_FLOOR
from luciola.clustering.objectives import OBJECTIVES
from luciola.methods import Method
from luciola.report import function_suites
from luciola.report.proposed.results import FurtherRow, ProposedResults
from luciola.report.wording import counted, magnitude, power_of_ten
from luciola.studies import clustering

_EASIEST_ON_FUNCTIONS = 1e4
"""BBOB's targets start at 100, which few searches reach on the harder CEC functions."""


def is_clustering(design: Design) -> bool:
    """Whether the proposed method is to cluster."""
    return design.proposes_clustering


def is_classifying(design: Design) -> bool:
    """Whether the proposed method is to classify any data set."""
    return bool(design.proposed) and not is_clustering(design) and has_sets(design.settings)


def is_on_functions(design: Design) -> bool:
    """Whether the proposed method is run on the test functions."""
    is_wanted = "functions" in design.settings["side_studies"] and not is_clustering(design)
    return design.proposes_optimizer and is_wanted


def all_results(design: Design) -> dict[str, ProposedResults]:
    """Return the proposed method's criteria, as "gap", "metric", "functions" or "clustering"."""
    proposed = design.proposed
    if not proposed:
        return {}
    others = [method for method in design.methods if method != proposed]
    searches = [method.name for method in others if method.is_optimizer]
    classifiers = [method.name for method in others if not method.is_optimizer]
    results = {}
    if is_classifying(design):
        if proposed.is_optimizer:
            results["gap"] = _gap(proposed, searches, design)
        results["metric"] = _metric(proposed, searches + classifiers, design)
    if is_on_functions(design):
        results["functions"] = _functions(proposed, searches, design)
    if is_clustering(design):
        results["clustering"] = _clustering(proposed, searches, design)
    return results


def _gap(proposed: Method, searches: list[str], design: Design) -> ProposedResults:
    return ProposedResults(
        GAP,
        proposed.name,
        [*searches, "mean"],
        "The gap to the exact optimum of Eq. 7",
        f"The gap is the value of Eq. 7 after {counted(design.evaluations(), 'evaluation')}, over "
        f"its exact minimum, less 1; under {power_of_ten(GAP_FLOOR)} it counts as that. The row "
        "Eq. 7 has the mean value itself. Class mean needs no search.",
        unranked=["exact"],
        further_row=FurtherRow("Eq. 7", "objective", "{:#.4g}".format),
        budget=lambda _: design.evaluations(),
    )


def _metric(proposed: Method, rivals: list[str], design: Design) -> ProposedResults:
    metric = design.metric
    return ProposedResults(
        classifying(metric),
        proposed.name,
        rivals,
        f"{metric.title} (%)",
        f"{metric.description} Exact has the centroids that minimise Eq. 7.",
    )


def _functions(proposed: Method, searches: list[str], design: Design) -> ProposedResults:
    return ProposedResults(
        ON_FUNCTIONS,
        proposed.name,
        searches,
        function_suites.title(design),
        f"{function_suites.description(design)} A value under {power_of_ten(FUNCTION_FLOOR)} "
        "counts as that.",
        budget=partial(function_suites.evaluations, design),
        easiest_target=_EASIEST_ON_FUNCTIONS,
    )


def _clustering(proposed: Method, searches: list[str], design: Design) -> ProposedResults:
    the_sum = OBJECTIVES[design.settings["cluster_objective"]]
    return ProposedResults(
        clustering.by_sum(design),
        proposed.name,
        [*searches, *clustering.CLASSIC],
        f"The {the_sum}",
        f"The {the_sum} from each row to its nearest centre. A run's gap is its sum over the best "
        "known one, less 1. The tests, effects and ranks are of the gaps, and count all under "
        f"{power_of_ten(clustering.REACHED)} as equal.",
        select=clustering.with_gaps,
        shows_sums=True,
        further_row=FurtherRow("Mean gap", "gap", partial(magnitude, floor=GAP_FLOOR)),
        budget=lambda _: design.evaluations(),
        optimum=f"a gap of {power_of_ten(clustering.REACHED)}, which counts as none",
    )
