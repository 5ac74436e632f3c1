"""From a study's runs to all its numbers."""

import numpy as np
import pandas as pd

from luciola.analysis import claims, sources_of_error
from luciola.analysis.comparison import add_comparison, add_medians, add_rank_tests, set_means
from luciola.analysis.design import ALL, BASE_LEARNERS, ENSEMBLES, READINGS, Design
from luciola.analysis.numbers import Numbers
from luciola.analysis.published import add_published

DATASET_FACTS = ("rows", "train_rows", "columns", "nominal_columns", "inputs", "missing_cells")


def experiment(runs: pd.DataFrame, name: str) -> pd.DataFrame:
    return runs[runs["experiment"] == name]


def summarise(runs: pd.DataFrame, design: Design, published: pd.DataFrame) -> Numbers:
    numbers = Numbers()
    for info in design.datasets:
        facts = {name: getattr(info, name) for name in DATASET_FACTS}
        numbers.add("datasets", info.name, ALL, facts | {"classes": len(info.classes)})

    compared = _cep_tables(runs, design)
    for table, table_runs in compared.items():
        add_comparison(numbers, table, table_runs, with_intervals=table == "cep")
    for contest in claims.contests(design):
        if contest.table in compared:
            claims.add_contest(numbers, contest, compared[contest.table])
    add_rank_tests(numbers, set_means(compared["cep"]))
    _add_efficiency(numbers, compared["cep"], design)
    _add_gaps(numbers, compared["cep"], design)
    _add_side_studies(numbers, runs, design, published)
    return numbers


def _cep_tables(runs: pd.DataFrame, design: Design) -> dict[str, pd.DataFrame]:
    """The runs behind each table that compares CEPs."""
    main, parts, unscaled = (experiment(runs, name) for name in ("main", "ablation", "scaling"))
    tables = {
        "cep": main,
        "readings": parts[parts["method"].isin(READINGS)],
        "weights_cep": experiment(runs, "weights"),
        "mixed_cep": experiment(runs, "mixed"),
    }
    if len(parts):
        hybrid = main[(main["method"] == "hybrid") & (main["split"] < design.side_splits)]
        alone = parts[parts["method"].isin(BASE_LEARNERS + ENSEMBLES)]
        tables["ablation"] = pd.concat([alone, hybrid])
    if len(unscaled):
        scaled = main[main["method"] == "exact"].assign(method="scaled")
        tables["scaling"] = pd.concat([scaled, unscaled.assign(method="unscaled")])
    return {table: table_runs for table, table_runs in tables.items() if len(table_runs)}


def _add_efficiency(numbers: Numbers, main: pd.DataFrame, design: Design) -> None:
    classes = {info.name: info.classes for info in design.datasets}
    for (dataset, method), runs in main.groupby(["dataset", "method"], sort=False):
        means = np.mean(runs["class_efficiency"].tolist(), axis=0)
        names = [f"class:{label}" for label in classes[dataset]]
        numbers.add("efficiency_individual", dataset, method, dict(zip(names, means, strict=True)))
    for kind in ("average", "overall"):
        measure = f"{kind}_efficiency"
        add_comparison(numbers, f"efficiency_{kind}", main, measure, higher_is_better=True)


def _add_gaps(numbers: Numbers, main: pd.DataFrame, design: Design) -> None:
    placed = main[main["method"].isin([*design.optimizers, "mean"])]
    if len(placed):
        add_medians(numbers, "gap", placed, "gap", sources_of_error.GAP_FLOOR)
    exact = main[main["method"] == "exact"]
    if len(exact):
        bound = (exact["certificate"] / exact["objective"]).max()
        numbers.add("certificate", ALL, "exact", {"largest": float(f"{bound:.1e}")})
    if len(exact) and main["method"].isin(design.optimizers).any():
        excess = sources_of_error.excess_cep(main, design.optimizers)
        sources_of_error.add_gap_against_cep(numbers, excess)


def _add_side_studies(
    numbers: Numbers, runs: pd.DataFrame, design: Design, published: pd.DataFrame
) -> None:
    for name, table in (("weights", "weights_loss"), ("mixed", "mixed_objective")):
        if len(fitted := experiment(runs, name)):
            add_comparison(numbers, table, fitted.assign(loss=100 * fitted["objective"]), "loss")
    if len(functions := experiment(runs, "functions")):
        add_medians(numbers, "functions", functions, "objective", claims.FUNCTION_FLOOR)
        present = set(functions["method"])
        for champion in ["srfa", *(method.name for method in design.methods if method.own)]:
            if {champion, "fa"} <= present:
                claims.add_function_contest(numbers, functions, champion, "fa")
    if len(seeds := experiment(runs, "seeds")):
        sources_of_error.add_variance(numbers, seeds)
    if len(spread := experiment(runs, "spread")):
        add_published(numbers, spread, experiment(runs, "file-order"), published)
    for run in experiment(runs, "example").itertuples():
        numbers.add("example", ALL, "fa", {"cep": run.cep, "gap": run.gap})
