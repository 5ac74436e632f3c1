"""The paragraphs of a proposed method's results section, which may be read without the report."""

from collections.abc import Iterator, Sequence

from luciola.analysis.claims import Verdict
from luciola.analysis.design import ALL, Design
from luciola.analysis.measures import CEP
from luciola.analysis.numbers import Numbers
from luciola.clustering.objectives import OBJECTIVES
from luciola.clustering.points import SCALINGS
from luciola.report import function_suites
from luciola.report.proposed import bias, indices, settings, summaries, targets
from luciola.report.proposed.results import EXPLAINED_MARK, ProposedResults
from luciola.report.wording import counted, label, listed, magnitude
from luciola.studies import clustering
from luciola.studies._proposed_criteria import is_classifying, is_clustering, is_on_functions

BOUNDS = "proposed_bounds"


def paragraphs(
    numbers: Numbers, design: Design, computed: Sequence[ProposedResults]
) -> Iterator[str]:
    """Yield the setup, the outcome in each criterion, and that of the bias test."""
    proposed = computed[0].method
    yield settings.statement(summaries.shown_methods(numbers, computed))
    if is_classifying(design):
        yield _classifying_setup(design)
    if is_on_functions(design):
        yield _functions_setup(design)
    if is_clustering(design):
        yield _clustering_setup(design)
    for results in computed:
        yield _outcome(numbers, design, results)
    if is_clustering(design):
        yield _against_floor(numbers, computed[0])
    if design.proposes_optimizer:
        yield bias.statement(numbers, proposed)


def _functions_setup(design: Design) -> str:
    return (
        f"{function_suites.title(design)} are minimised by each optimizer, and a run is judged by "
        f"how far above the minimum it ends after {function_suites.budget_in_words(design)}."
    )


def _classifying_setup(design: Design) -> str:
    text = (
        f"All methods meet the same {counted(design.splits, design.resampling.kind)} of each set, "
        f"and are judged on the test rows by {design.metric.word}"
    )
    if design.metric == CEP:
        text += ", the percentage that they misclassify"
    text = f"{text}. {design.grouping}".strip()
    if not design.proposes_optimizer:
        return text
    return (
        f"{text} An optimizer has {counted(design.evaluations(), 'evaluation')} to place one "
        "centroid for each class, and a row gets the class of the nearest. It minimises Eq. 7 of "
        "Senthilnath et al. (2011): the mean distance from each training row to its class's "
        "centroid. The exact minimum is known, and the gap is how far above it a run ends, as a "
        "share of it."
    )


def _clustering_setup(design: Design) -> str:
    scaling = SCALINGS[design.settings["cluster_scaling"]]
    return (
        "Each method places cluster centres, with no use of the classes, so as to minimise the "
        f"{OBJECTIVES[design.settings['cluster_objective']]} from each row to its nearest centre. "
        f"Distances are Euclidean, and the columns are {scaling}. "
        f"An optimizer has {counted(design.evaluations(), 'evaluation')}, and searches within each "
        f"column's range. For each set, tables/{BOUNDS} has the best known sum, from a long "
        "search, and a proved floor, under which no centres can go."
    )


def _outcome(numbers: Numbers, design: Design, results: ProposedResults) -> str:
    criterion = results.criterion
    judgements = {
        rival: results.claim_against(rival).judge(numbers, design) for rival in results.rivals
    }
    ranked = sum(map(bool, judgements.values())) + 1
    problems = counted(len(numbers.datasets(results.name)), criterion.problem)
    rank = results.rank_cell(numbers, results.method).text
    text = (
        f"{criterion.heading} (tables/{results.name}): over {problems}, with "
        f"{results.runs_in_words(design)} of each, {label(results.method)} has a mean rank of "
        f"{rank} among {counted(ranked, 'method')}."
    )
    for verdict, opening, conjunction in (
        (Verdict.SUPPORTED, "It beats", "and"),
        (Verdict.NOT_SUPPORTED, "It does not beat", "or"),
        (Verdict.UNDECIDED, "The tests are undecided against", "and"),
    ):
        if rivals := [label(r) for r, f in judgements.items() if f and f.verdict == verdict]:
            text += f" {opening} {listed(rivals, conjunction)}."
    if explained := [label(r) for r in results.rivals if results.explained_wins(numbers, r)]:
        text += f" Bias explains some of its wins over {listed(explained)} ({EXPLAINED_MARK})."
    if criterion.floor:
        text += f" {targets.statement(numbers, results)}"
    return text.strip()


def _against_floor(numbers: Numbers, results: ProposedResults) -> str:
    """Say on which sets the proposed method's best run reaches the best known sum."""
    reached, short = [], []
    for name in numbers.datasets(results.name):
        best_known = numbers[clustering.BOUNDS, name, ALL, "best"]
        excess = numbers[results.name, name, results.method, "best"] - best_known
        if excess <= clustering.REACHED * best_known:
            reached.append(name)
        else:
            gap = f"{magnitude(100 * excess / best_known, 0)}%" if best_known else "some way"
            short.append(f"{gap} above it on {name}")
    text = f"The best run of {label(results.method)} reaches the best known sum on "
    text += listed(reached) if reached else "no set"
    if short:
        text += f", and ends {listed(short)}"
    return f"{text}. The usual indices of validity are in tables/{indices.INDICES}."
