"""The hybrid and its parts on each family of base learners that the thesis names."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

from luciola.analysis.claims import Claim
from luciola.analysis.comparison import set_means
from luciola.analysis.design import ALL, Design
from luciola.analysis.measures import CEP
from luciola.analysis.numbers import Numbers
from luciola.methods import METHODS, Method
from luciola.protocol.classify import MAIN
from luciola.protocol.confidences import ENSEMBLES
from luciola.protocol.revote import OnFamily
from luciola.report.exhibits import Comparison, OtherTable
from luciola.report.labels import counted, label, listed, with_footnotes
from luciola.report.table import Cell, Row, Table
from luciola.studies import Experiment, Study, ablation, among, comparison, only, weights

FAMILIES = {"tree": "trees", "network": "neural networks", "svm": "SVMs"}
TASKS = {learner: OnFamily(f"learners-{learner}", learner) for learner in FAMILIES}
RIVALS = ("fa", "pso", "ga", "random-forest", "svc")


def parts_of(learner: str) -> list[str]:
    return [f"base-{learner}", *ENSEMBLES, "majority", "equal", "hybrid"]


def parts(learner: str, design: Design) -> list[Method]:
    return [METHODS[name] for name in parts_of(learner)] if design.has("hybrid") else []


TABLES = {
    learner: Comparison(
        f"learners_{learner}",
        CEP,
        f"CEP (%) of the hybrid of {family}, and of its parts",
        "One learner alone, each ensemble alone, and three votes of the same fitted ensembles.",
        select=only(*parts_of(learner), of=[TASKS[learner]]),
    )
    for learner, family in FAMILIES.items()
}


def with_rivals(learner: str, runs: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([TABLES[learner].select(runs), only(*RIVALS, of=[MAIN])(runs)])


def count(numbers: Numbers, runs: pd.DataFrame, design: Design) -> None:
    for method, mean in set_means(only(of=[MAIN])(runs)).mean().items():
        numbers.add("learners", ALL, str(method), {"mean": mean})


def families_table(numbers: Numbers, design: Design) -> Table:
    columns = ["One learner", *map(label, parts_of("tree")[1:])]
    rows = []
    for learner, table in TABLES.items():
        if set(parts_of(learner)) == set(numbers.methods(table.name)):
            names = ["learner", *parts_of(learner)[1:]]
            means = zip(names, map(partial(table.mean, numbers), parts_of(learner)), strict=True)
            cells = [Cell(f"{mean:.2f}", values={name: mean}) for name, mean in means]
            rows.append(Row([FAMILIES[learner]], cells))
    others = listed(
        f"{'the default hybrid†' if m == 'hybrid' else label(m)} "
        f"{numbers['learners', ALL, m, 'mean']:.2f}"
        for m in numbers.methods("learners")
    )
    note = f"Mean over the sets and {counted(design.splits, 'split')}. On those splits: {others}."
    title = "CEP (%) by the family of base learners"
    return Table("learners", title, ["Family"], columns, rows, with_footnotes(note, ["hybrid"]))


def readings(design: Design) -> Iterator[Claim]:
    claims = [comparison.HYBRID_BEATS_CENTROIDS, comparison.HYBRID_BEATS_USUAL]
    claims += [ablation.BEATS_LEARNERS, ablation.BEATS_ENSEMBLES, weights.BEATS_MAJORITY]
    for learner, family in FAMILIES.items():
        evidence = replace(TABLES[learner], name="learners", select=partial(with_rivals, learner))
        for claim in claims:
            yield replace(claim, method="hybrid", evidence=evidence, reading=f"{family} alone")


def prose(numbers: Numbers, design: Design) -> Iterator[str]:
    means = [
        f"{table.mean(numbers, 'hybrid'):.2f} on {FAMILIES[learner]}"
        for learner, table in TABLES.items()
        if table.name in numbers
    ]
    yield f"The thesis allows any base learner. The hybrid's mean CEP is {listed(means)}."


STUDY = Study(
    name="learners",
    section="The hybrid ensemble",
    place=57,
    experiments=[
        *(
            Experiment(
                task,
                partial(parts, learner),
                "few_splits",
                together=True,
                batch=1 / 15 if learner == "network" else 1,
            )
            for learner, task in TASKS.items()
        ),
        Experiment(MAIN, among("hybrid", *RIVALS), "few_splits"),
    ],
    exhibits=[OtherTable("learners", families_table, count), *TABLES.values()],
    main_text=["tables/learners"],
    prose=prose,
    readings=readings,
    is_extended=True,
)
