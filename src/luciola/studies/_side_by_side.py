"""The main job's first table: FA, PSO, GA and the hybrid, with intervals, in one float."""

from luciola.analysis.design import ALL, Design
from luciola.analysis.numbers import Numbers
from luciola.report.claims.across_sets import BetterAcrossSets
from luciola.report.table import Cell, Row, Table
from luciola.report.wording import counted, label, signed, with_footnotes

SIDE_BY_SIDE = "side_by_side"


def interval_of(numbers: Numbers, design: Design, dataset: str, method: str) -> tuple[float, float]:
    """Return the 95% interval of a method's mean on a set, cut off at 0 and 100."""
    low, high = (numbers[design.metric.name, dataset, method, end] for end in ("low", "high"))
    return max(0.0, low), min(100.0, high)


def side_by_side_table(numbers: Numbers, design: Design, claim: BetterAcrossSets) -> Table:
    """Lay out the claim's rivals and its method, with a row for each set.

    It has rows only in the main job, and only if they all ran on enough splits for an interval.
    """
    metric = design.metric
    methods = [*claim.rivals, claim.method]
    datasets = numbers.datasets(metric.name)
    rows = []
    if design.is_main_job and design.splits > 1 and {*methods} <= {*numbers.methods(metric.name)}:
        rows = [_means_row(numbers, design, dataset, methods) for dataset in datasets]
    note = (
        f"{metric.title} (%): the mean over {counted(design.splits, design.resampling.kind)}, and "
        "its 95% interval, which has Nadeau and Bengio's correction and is cut off at 0 and 100. "
        "Bold: the best mean, untested."
    )
    if len(rows) > 1:
        rows += [_means_row(numbers, design, ALL, methods), _gains_row(numbers, claim)]
        note += (
            " The gain is the hybrid's mean lead in points, with its 95% interval over the sets."
        )
    return Table(
        SIDE_BY_SIDE,
        "FA, PSO, GA and the hybrid, side by side",
        ["Set"],
        list(map(label, methods)),
        rows,
        with_footnotes(note, methods),
        is_stacked=True,
        see_also={"All the methods": metric.name},
    )


def _means_row(numbers: Numbers, design: Design, dataset: str, methods: list[str]) -> Row:
    means = {method: numbers[design.metric.name, dataset, method, "mean"] for method in methods}
    best = max(means.values()) if design.metric.higher_is_better else min(means.values())
    cells = []
    for method, mean in means.items():
        interval = None if dataset == ALL else interval_of(numbers, design, dataset, method)
        is_best = f"{mean:.2f}" == f"{best:.2f}"
        cells.append(_cell(method, mean, f"{mean:.2f}", interval, is_best=is_best))
    return Row(["Mean" if dataset == ALL else dataset], cells, is_summary=dataset == ALL)


def _gains_row(numbers: Numbers, claim: BetterAcrossSets) -> Row:
    cells = []
    for rival in claim.rivals:
        gain, low, high = (numbers[claim.key, ALL, rival, name] for name in ("gain", "low", "high"))
        cells.append(_cell(rival, gain, signed(gain), (low, high)))
    return Row(["Hybrid's gain"], [*cells, Cell()], is_summary=True)


def _cell(
    method: str,
    mean: float,
    text: str,
    interval: tuple[float, float] | None,
    *,
    is_best: bool = False,
) -> Cell:
    if not interval:
        return Cell(text, bold=is_best, values={f"{method} mean": mean})
    low, high = interval
    dash = "\N{EN DASH}" if low >= 0 else " to "  # a dash beside a minus sign is hard to read
    small = f"{low:.1f}{dash}{high:.1f}".replace("-", "\N{MINUS SIGN}")
    values = {f"{method} mean": mean, f"{method} low": low, f"{method} high": high}
    return Cell(text, small, is_best, values)
