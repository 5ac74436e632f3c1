"""Every figure that a study has the runs for."""

from collections.abc import Iterator

import matplotlib.style
import pandas as pd

from luciola.analysis.design import ALL, Design
from luciola.analysis.numbers import Numbers
from luciola.analysis.summaries import experiment
from luciola.report.figures import example, optimization, published, ranks, simplex, style
from luciola.report.figures.style import Picture


def all_figures(runs: pd.DataFrame, numbers: Numbers, design: Design) -> dict[str, Picture]:
    with matplotlib.style.context(["default", style.SETTINGS]):  # whatever a matplotlibrc says
        return {picture.name: picture for picture in _draw(runs, numbers, design)}


def _draw(runs: pd.DataFrame, numbers: Numbers, design: Design) -> Iterator[Picture]:
    main = experiment(runs, "main")
    if "example" in numbers:
        yield example.draw(experiment(runs, "example")["drawing"].iloc[0], numbers)
    if "curve" in main:
        yield optimization.convergence(main.dropna(subset="curve"), design)
    if "gap_cep" in numbers:
        yield optimization.gap_against_cep(main, design)
    if numbers.get("friedman", ALL, ALL, "critical_difference"):
        yield ranks.draw(numbers)
    if "surface" in runs:
        yield simplex.draw(experiment(runs, "weights"))
    if "published" in numbers:
        yield published.by_set(experiment(runs, "spread"), numbers)
        yield published.overall(experiment(runs, "spread"), numbers)
