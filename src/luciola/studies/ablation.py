"""The hybrid against its parts, and each ensemble under both readings of the thesis."""

from collections.abc import Iterator

from luciola.analysis.design import Design
from luciola.analysis.measures import CEP
from luciola.analysis.numbers import Numbers
from luciola.methods import METHODS, Method
from luciola.protocol.classify import MAIN, Classify
from luciola.report.exhibits import Comparison
from luciola.report.labels import counted
from luciola.report.verdicts import Beats
from luciola.studies import Experiment, Study, among

BASE_LEARNERS = ("base-tree", "base-logistic", "base-svm")
ENSEMBLES = ("complementary", "class-specific", "clustered")
READINGS = tuple(name + reading for name in ENSEMBLES for reading in ("", "-prose"))

PARTS_TABLE = Comparison(
    "ablation",
    CEP,
    "CEP (%) of the hybrid and of its parts",
    "Each base learner alone, each ensemble alone, and the hybrid.",
    select=lambda runs: runs[runs["method"].isin([*BASE_LEARNERS, *ENSEMBLES, "hybrid"])],
)
READINGS_TABLE = Comparison(
    "readings",
    CEP,
    "CEP (%) under both readings of each ensemble",
    "Algorithms 5, 6 and 7 as printed, and as the thesis's prose describes them.",
    select=lambda runs: runs[runs["method"].isin(READINGS)],
)


def parts(design: Design) -> list[Method]:
    return [METHODS[name] for name in BASE_LEARNERS + READINGS] if design.has("hybrid") else []


def prose(numbers: Numbers, design: Design) -> Iterator[str]:
    yield (
        f"On {counted(design.splits, 'split')}, the mean CEP of the hybrid and its parts is: "
        f"{PARTS_TABLE.ranking(numbers)}."
    )


STUDY = Study(
    name="ablation",
    section="The hybrid ensemble",
    place=50,
    experiments=[
        Experiment(Classify("ablation"), parts, "side_splits", together=True),
        Experiment(MAIN, among("hybrid"), "side_splits"),
    ],
    exhibits=[PARTS_TABLE, READINGS_TABLE],
    prose=prose,
    claims=[
        Beats(
            "hybrid",
            ENSEMBLES + BASE_LEARNERS,
            PARTS_TABLE,
            "The hybrid† beats each of its three ensembles, and its base learners.",
            place=40,
        )
    ],
)
