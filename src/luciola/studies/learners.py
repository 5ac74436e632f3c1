"""The hybrid and its parts on each family of base learners that the thesis names."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import pandas as pd

from luciola.analysis.claims import Claim
from luciola.analysis.comparison import set_means
from luciola.analysis.design import ALL, Design
from luciola.analysis.measures import CEP
from luciola.analysis.numbers import Numbers
from luciola.experiments.hybrid_confidences import ENSEMBLES
from luciola.experiments.tasks.classify import MAIN
from luciola.experiments.tasks.hybrid_parts import SingleFamilyHybrid
from luciola.methods import METHODS, Method
from luciola.report.exhibits import ComparisonTable, CustomTable
from luciola.report.table import Cell, Row, Table
from luciola.report.wording import label, with_footnotes
from luciola.studies import Experiment, Study, ablation, among, comparison, select_runs, weights

FAMILIES = {"tree": "trees", "network": "neural networks", "svm": "SVMs"}
TASKS = {learner: SingleFamilyHybrid(f"learners-{learner}", learner) for learner in FAMILIES}
SPLITS = {"tree": "splits", "network": "few_splits", "svm": "splits"}  # networks are slow
RIVALS = ("fa", "pso", "ga", "random-forest", "svc")


def parts_of(learner: str) -> list[str]:
    return [f"base-{learner}", *ENSEMBLES, "majority", "equal", "hybrid"]


def parts(learner: str, design: Design) -> list[Method]:
    return [METHODS[name] for name in parts_of(learner)] if design.has("hybrid") else []


TABLES = {
    learner: ComparisonTable(
        f"learners_{learner}",
        CEP,
        f"CEP (%) of the hybrid of {family}, and of its parts",
        "One learner alone, each ensemble alone, and three votes of the same fitted ensembles.",
        select=select_runs(*parts_of(learner), tasks=[TASKS[learner]]),
        splits=SPLITS[learner],
    )
    for learner, family in FAMILIES.items()
}


def with_rivals(learner: str, runs: pd.DataFrame, rivals: Sequence[str] = RIVALS) -> pd.DataFrame:
    """Return the family's runs, and the rivals' on the same splits."""
    family = TABLES[learner].select(runs)
    others = select_runs(*rivals, tasks=[MAIN])(runs)
    return pd.concat([family, others[others["split"].isin(family["split"])]])


def compute(numbers: Numbers, runs: pd.DataFrame, design: Design) -> None:
    for learner in FAMILIES:
        default_hybrid = select_runs(tasks=[MAIN])(with_rivals(learner, runs, ["hybrid"]))
        for mean in set_means(default_hybrid, design.metric.name).mean():
            numbers.add("learners", ALL, learner, {"default_hybrid": mean})


def families_table(numbers: Numbers, design: Design) -> Table:
    columns = ["Splits", "One learner", *map(label, parts_of("tree")[1:]), "Default hybrid†"]
    rows = []
    for learner in numbers.methods("learners"):
        table = TABLES[learner]
        splits = design.count(SPLITS[learner])
        if set(parts_of(learner)) == set(numbers.methods(table.name)):
            means = {name: table.mean(numbers, name) for name in parts_of(learner)}
            means = {"learner": means.pop(f"base-{learner}")} | means
            means["default hybrid"] = numbers["learners", ALL, learner, "default_hybrid"]
            cells = [Cell(f"{mean:.2f}", values={name: mean}) for name, mean in means.items()]
            rows.append(
                Row([FAMILIES[learner]], [Cell(str(splits), values={"splits": splits}), *cells])
            )
    note = "Mean over the sets. The default hybrid mixes trees, logistic regressions and SVMs."
    title = f"{design.metric.title} (%) by the family of base learners"
    return Table("learners", title, ["Family"], columns, rows, with_footnotes(note, ["hybrid"]))


def other_readings(design: Design) -> Iterator[Claim]:
    """Yield the hybrid's claims again, for each family of learners alone."""
    hybrid_claims = [comparison.HYBRID_BEATS_CENTROIDS, comparison.HYBRID_BEATS_USUAL]
    hybrid_claims += [ablation.BEATS_LEARNERS, ablation.BEATS_ENSEMBLES, weights.BEATS_MAJORITY]
    for learner, family in FAMILIES.items():
        evidence = replace(TABLES[learner], name="learners", select=partial(with_rivals, learner))
        for claim in hybrid_claims:
            yield replace(claim, method="hybrid", evidence=evidence, reading=f"{family} alone")


def prose(numbers: Numbers, design: Design) -> Iterator[str]:
    yield (
        "The thesis allows any base learner, so we also built the hybrid from one family alone "
        "(tables/learners)."
    )


STUDY = Study(
    name="learners",
    section="The hybrid ensemble",
    order=57,
    experiments=[
        *(
            Experiment(
                task,
                partial(parts, learner),
                SPLITS[learner],
                share_jobs=True,
                batch=1 / 15 if learner == "network" else 1,
            )
            for learner, task in TASKS.items()
        ),
        Experiment(MAIN, among("hybrid", *RIVALS)),
    ],
    exhibits=[CustomTable("learners", families_table, compute), *TABLES.values()],
    main_text=[],
    prose=prose,
    claims=other_readings,
    is_extended=True,
    follows_metric=True,
)
