"""The main comparison: every method on the same splits of every set."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from luciola.analysis import statistics
from luciola.analysis.claims import Claim, ClaimSource
from luciola.analysis.comparison import add_rank_tests, set_losses
from luciola.analysis.design import ALL, Design
from luciola.analysis.measures import CEP, ERRORS, METRICS
from luciola.analysis.numbers import Numbers
from luciola.datasets.preparation import DatasetInfo
from luciola.experiments.predictions import Predictions
from luciola.experiments.tasks.classify import MAIN
from luciola.report import plotting
from luciola.report.claims.across_sets import BetterAcrossSets
from luciola.report.exhibits import BASELINE, CaptionedFigure, ComparisonTable, CustomTable, Plot
from luciola.report.table import Cell, Row, Table
from luciola.report.wording import counted, label, listed, p_value, too_few, with_footnotes
from luciola.studies import Experiment, Study, every_method
from luciola.studies._side_by_side import SIDE_BY_SIDE, interval_of, side_by_side_table

CEP_TABLE, *OTHER_TABLES = (
    ComparisonTable(m.name, m, f"{m.title} (%)", with_intervals=m == CEP, with_baseline=True)
    for m in METRICS.values()
)
UNBALANCED = 3
"""A set is unbalanced if its largest class has this many times the rows of its smallest."""
_SEARCHED = "Centroids from {budget:,} evaluations of Eq. 7."
FA_BEATS_SWARMS = BetterAcrossSets(
    "fa", ("abc", "pso"), CEP_TABLE, conditions=_SEARCHED, source=ClaimSource.PAPER, order=10
)
FA_BEATS_GA = BetterAcrossSets(
    "fa", ("ga",), CEP_TABLE, conditions=_SEARCHED, name="fa-ga", order=22
)
SRFA_BEATS_FA = BetterAcrossSets("srfa", ("fa",), CEP_TABLE, conditions=_SEARCHED, order=70)
HYBRID_BEATS_CENTROIDS = BetterAcrossSets(
    "hybrid",
    ("fa", "pso", "ga"),
    CEP_TABLE,
    "The hybrid† classifies better than the centroids of {rivals}.",
    conditions=_SEARCHED,
    order=1,
)
HYBRID_BEATS_USUAL = BetterAcrossSets(
    "hybrid",
    ("random-forest", "svc"),
    CEP_TABLE,
    "The hybrid† classifies better than {rivals}.",
    conditions="The rivals have scikit-learn's defaults.",
    name="hybrid-usual",
    order=2,
)
CLAIMS = [HYBRID_BEATS_CENTROIDS, HYBRID_BEATS_USUAL, FA_BEATS_SWARMS, FA_BEATS_GA, SRFA_BEATS_FA]


def intervals_table(numbers: Numbers, design: Design) -> Table:
    methods = numbers.methods(design.metric.name)

    def cell(dataset: str, method: str) -> Cell:
        low, high = interval_of(numbers, design, dataset, method)
        values = {f"{method} low": low, f"{method} high": high}
        return Cell(f"{low:.1f}\N{EN DASH}{high:.1f}", values=values)

    datasets = numbers.datasets(design.metric.name) if design.splits > 1 else []
    rows = [Row([dataset], [cell(dataset, m) for m in methods]) for dataset in datasets]
    note = (
        f"The {design.resampling.unit}s share training rows, so the t interval has Nadeau and "
        "Bengio's correction. Cut off at 0 and 100."
    )
    name = f"{design.metric.name}_intervals"
    columns = [label(method) for method in methods]
    title = f"95% intervals of the mean {design.metric.word} (%)"
    note = with_footnotes(note, methods)
    see_also = {"The means": design.metric.name}
    return Table(name, title, ["Set"], columns, rows, note, see_also=see_also)


def lead_table(numbers: Numbers, design: Design) -> Table:
    return side_by_side_table(numbers, design, HYBRID_BEATS_CENTROIDS)


def pairwise_table(numbers: Numbers, design: Design) -> Table:
    methods = numbers.methods(design.metric.name)

    def cell(method: str, rival: str) -> Cell:
        names = ["wins", "ties", "losses", "p"]
        if method == rival:
            return Cell(values=dict.fromkeys(f"{rival} {name}" for name in names))
        if methods.index(method) < methods.index(rival):
            wins, ties, losses, p = (
                numbers["pairwise", ALL, method, f"{n}:{rival}"] for n in names
            )
        else:
            losses, ties, wins, p = (
                numbers["pairwise", ALL, rival, f"{n}:{method}"] for n in names
            )
        values = {f"{rival} {n}": v for n, v in zip(names, (wins, ties, losses, p), strict=True)}
        return Cell(f"{wins:.0f}/{ties:.0f}/{losses:.0f}", bold=p < statistics.LEVEL, values=values)

    rows = [Row([label(method)], [cell(method, rival) for rival in methods]) for method in methods]
    note = (
        f"The sets on which the row's mean {design.metric.word} is better than the column's, "
        "equal, and worse."
    )
    sets = len(numbers.datasets(design.metric.name))
    pairs = len(methods) * (len(methods) - 1) // 2
    if sets > 1:
        note += (
            " Bold: Wilcoxon's test is significant at 5%, after Holm's correction for all the "
            f"pairs. {friedman_statement(numbers, design)} {too_few(sets, 'set', pairs)}"
        )
    if len(methods) < 2:
        rows = []
    title = "Wins, ties and losses over the sets"
    columns = [label(method) for method in methods]
    return Table("pairwise", title, ["Method"], columns, rows, with_footnotes(note, methods))


def friedman_statement(numbers: Numbers, design: Design) -> str:
    if len(numbers.datasets(design.metric.name)) < 2:
        return "There is one set only, so nothing can be tested across sets."
    if len(numbers.methods(design.metric.name)) < 3:
        return "Friedman's test needs three methods or more."
    if (chi_squared := numbers.get("friedman", ALL, ALL, "chi_squared")) is None:
        return "All methods are tied on every set, so there is nothing to rank."
    p, difference = (numbers["friedman", ALL, ALL, name] for name in ("p", "critical_difference"))
    return (
        f"Friedman's test of equal ranks gives χ² = {chi_squared:.1f} ({p_value(p)}), and "
        f"Nemenyi's critical difference is {difference:.2f} ranks."
    )


def critical_difference_figure(
    runs: pd.DataFrame, numbers: Numbers, design: Design
) -> CaptionedFigure | None:
    difference = numbers.get("friedman", ALL, ALL, "critical_difference")
    if not difference:
        return None
    from scikit_posthocs import critical_difference_diagram  # slow to import, and often not needed

    methods = numbers.methods(design.metric.name)
    ranks = pd.Series(
        {method: numbers[design.metric.name, ALL, method, "rank"] for method in methods}
    )
    # The library takes p-values; for Nemenyi's test they only say who lies within the difference.
    within_difference = np.abs(ranks.to_numpy()[:, None] - ranks.to_numpy()) < difference
    figure = plotting.new_figure(1.2 + 0.14 * len(methods))
    panel = figure.subplots()
    artists = critical_difference_diagram(
        ranks,
        pd.DataFrame(within_difference.astype(float), methods, methods),
        ax=panel,
        text_h_margin=0.05 * len(methods),
        label_fmt_left="{label}",
        label_fmt_right="{label}",
        color_palette=dict.fromkeys(methods, "0.2"),
        elbow_props={"linewidth": 0.7},
        crossbar_props={"color": plotting.BLUE, "linewidth": 2.5},
    )
    for text in artists["labels"]:
        method = text.get_text()
        text.set_text(f" {plotting.text(label(method), 30)} ({ranks[method]:.2f}) ")
    panel.spines["top"].set_visible(True)
    panel.set_title(
        f"Mean rank by {design.metric.word} (critical difference {difference:.2f})", pad=8
    )
    plotting.footnote(figure, "", with_footnotes("", methods))
    caption = (
        "Mean ranks over the sets; 1 is best. A bar joins methods that Nemenyi's test cannot tell "
        "apart at the 5% level."
    )
    return figure, caption


def means_figure(runs: pd.DataFrame, numbers: Numbers, design: Design) -> CaptionedFigure | None:
    """Draw each method's mean on each set. The main job draws only the hybrid and its rivals."""
    methods = numbers.methods(design.metric.name)
    if design.is_main_job:
        named = {"hybrid", *HYBRID_BEATS_CENTROIDS.rivals, *HYBRID_BEATS_USUAL.rivals}
        named |= {method.name for method in design.methods if method.from_user}
        methods = [method for method in methods if method in named]
    if not methods:
        return None
    datasets = numbers.datasets(design.metric.name)
    if len(datasets) > 1:
        datasets.append(ALL)
    band = min(max(len(methods), 6), 12) / 20  # inches for each set
    figure = plotting.new_figure(1.0 + band * len(datasets))
    panel = figure.subplots()
    lines = np.arange(len(datasets))
    for line in lines[::2]:
        panel.axhspan(line - 0.5, line + 0.5, color="0.95", linewidth=0)
    # Methods often share a mean, so each has its own height within a set's band.
    heights = np.linspace(-0.5, 0.5, len(methods) + 2)[1:-1].round(4)
    looks = plotting.looks(methods, linestyle="", ms=4)
    for method, height in zip(methods, heights, strict=True):
        means = [numbers[design.metric.name, dataset, method, "mean"] for dataset in datasets]
        panel.plot(means, lines + height, clip_on=False, **looks[method])
    panel.set_yticks(lines, ["Mean" if name == ALL else plotting.text(name) for name in datasets])
    panel.set(ylim=(len(datasets) - 0.5, -0.5), xlim=(0, None))
    plotting.legend(figure, panel)
    measured = (
        "Test rows misclassified (CEP, %)" if design.metric == CEP else f"{design.metric.title} (%)"
    )
    axis = f"{measured}, as the mean over {design.splits_in_words()}"
    plotting.footnote(figure, axis, with_footnotes("", methods))
    side = "right" if design.metric.higher_is_better else "left"
    return figure, f"Mean {design.metric.word} on each set. Further {side} is better."


def compute(numbers: Numbers, runs: pd.DataFrame, design: Design) -> None:
    add_rank_tests(numbers, set_losses(runs, design.metric))


def compute_baseline(numbers: Numbers, runs: pd.DataFrame, design: Design) -> None:
    """Add the scores of always answering the training rows' commonest class.

    A stored run tells which rows trained, so this needs no runs of its own.
    """
    splits = runs.drop_duplicates(["dataset", "split"])
    scores = {}
    for dataset, rows in splits.groupby("dataset", sort=False):
        packed = rows.sort_values("split")["predictions"]
        answers = [Predictions.unpack(text).of_majority_class() for text in packed]
        scores[dataset] = pd.DataFrame(
            {m.name: m.of_splits(answers) for m in METRICS.values()}
        ).mean()
        numbers.add(BASELINE, str(dataset), ALL, scores[dataset].to_dict() | _absences(answers))
    means = pd.DataFrame(scores).T
    if len(means) > 1:
        numbers.add(BASELINE, ALL, ALL, means.mean().to_dict())


def _absences(splits: list[Predictions]) -> dict[str, int]:
    """Count the splits that test no row of a class, for each class that has such splits."""
    tested = [set(run.on_test_rows()[0].tolist()) for run in splits]
    absences = {c: sum(c not in classes for classes in tested) for c in np.unique(splits[0].truth)}
    return {f"splits_without:{label}": count for label, count in absences.items() if count}


def _absent_classes(info: DatasetInfo, numbers: Numbers) -> dict[str, float]:
    """Return those counts by the classes' names, in quotes."""
    counts = {
        repr(name): numbers.get(BASELINE, info.name, ALL, f"splits_without:{number}")
        for number, name in enumerate(info.classes)
    }
    return {name: count for name, count in counts.items() if count}


def baseline_table(numbers: Numbers, design: Design) -> Table:
    rows = []
    for dataset in numbers.datasets(BASELINE):
        values = {m.name: numbers[BASELINE, dataset, ALL, m.name] for m in METRICS.values()}
        rows.append(
            Row([dataset], [Cell(f"{v:.2f}", values={name: v}) for name, v in values.items()])
        )
    note = f"Always the training rows' commonest class. Mean over {design.splits_in_words()}."
    columns = [metric.title for metric in METRICS.values()]
    return Table("baseline", "The majority-class baseline (%)", ["Set"], columns, rows, note)


def cautions(numbers: Numbers, design: Design) -> Iterator[str]:
    for info in design.datasets:
        if info.name not in numbers.datasets(BASELINE):
            continue
        if design.metric != CEP:
            yield from _untested_classes(info, numbers, design)
        elif not design.is_main_job:  # its sets are the paper's, and so is its measure
            yield from _unbalanced_classes(info, numbers)


def _unbalanced_classes(info: DatasetInfo, numbers: Numbers) -> Iterator[str]:
    fewest = min(info.class_sizes)
    most = max(info.class_sizes)
    if most >= UNBALANCED * fewest:
        yield (
            f"The classes of {info.name} are unbalanced ({fewest:,} rows against {most:,}), so CEP "
            "flatters: always answering the commonest gives "
            f"{numbers[BASELINE, info.name, ALL, CEP.name]:.2f}. To count each class alike, pass "
            "--metric balanced-accuracy or --metric macro-f1."
        )


def _untested_classes(info: DatasetInfo, numbers: Numbers, design: Design) -> Iterator[str]:
    absences = _absent_classes(info, numbers)
    if never := [name for name, count in absences.items() if count == design.splits]:
        yield (
            f"No {design.resampling.unit} of {info.name} tests {listed(never)}, so "
            f"{design.metric.word} says nothing of how well a method finds "
            f"{'that class' if len(never) == 1 else 'those classes'}. Training takes all of a "
            "class that is one row or one group, and in a benchmark set may take all of a few rows."
        )


def _shared_classes(numbers: Numbers, design: Design) -> Iterator[str]:
    unit = design.resampling.unit
    for info in design.datasets:
        absences = _absent_classes(info, numbers)
        if some := [name for name, count in absences.items() if count < design.splits]:
            yield (
                f"In {info.name}, only some {unit}s test {listed(some)}. For balanced accuracy and "
                f"macro-F1, such a class's results are shared out among all the {unit}s, so that "
                "it counts as much as any other."
            )


def prose(numbers: Numbers, design: Design) -> Iterator[str]:
    methods = numbers.methods(design.metric.name)
    ranking = CEP_TABLE.with_metric(design.metric).ranking(numbers)
    text = (
        f"We ran {counted(len(methods), 'method')} on "
        f"{counted(len(numbers.datasets('cep')), 'data set')}, on the same "
        f"{counted(design.splits, design.resampling.kind)} of each. From best to worst, the mean "
        f"{design.metric.word} is: {ranking}. {friedman_statement(numbers, design)}"
    )
    yield with_footnotes(text, methods)
    yield from _shared_classes(numbers, design)


def claims(design: Design) -> Iterator[Claim]:
    yield from CLAIMS
    optimizers = ("fa", "pso", "ga", "abc", "srfa")
    classifiers = ("hybrid", "random-forest", "svc", "logistic-regression")
    for method in design.users_methods_to_judge:
        rivals = optimizers if method.is_optimizer else classifiers
        yield BetterAcrossSets(method.name, rivals, CEP_TABLE, order=60)


STUDY = Study(
    name="comparison",
    section="The main comparison",
    order=10,
    experiments=[Experiment(MAIN, every_method)],
    measures=[ERRORS, CEP],
    exhibits=[
        CEP_TABLE,
        Plot("cep", means_figure),
        Plot("critical_difference", critical_difference_figure),
        CustomTable("pairwise", pairwise_table),
        CustomTable("cep_intervals", intervals_table),
        *OTHER_TABLES,
        CustomTable("baseline", baseline_table, compute_baseline),
        CustomTable(SIDE_BY_SIDE, lead_table),
    ],
    compute=compute,
    cautions=cautions,
    lead=[f"tables/{SIDE_BY_SIDE}"],
    main_text=["tables/cep", "figures/cep"],
    prose=prose,
    claims=claims,
    readme={
        SIDE_BY_SIDE: lead_table,
        "headline": lambda numbers, design: CEP_TABLE.with_metric(design.metric).ranking_table(
            "headline", "", numbers, design
        ),
    },
    is_side_study=False,
    follows_metric=True,
)
