"""The task of running Weka's classifiers, all in one Java machine. Weka is called, not shipped."""

import subprocess
import time
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from luciola._util.arrays import Ints
from luciola._util.paths import paths_in
from luciola.datasets.prepared import PreparedData
from luciola.datasets.scaling import MISSING_LEVEL
from luciola.experiments.job import Job, Run, Task
from luciola.methods import METHODS, WEKA_CLASSES, Method

DEBIANS_JAR = Path("/usr/share/java/weka.jar")
_CLASSES = {f"weka-{name}": f"weka.classifiers.{path}" for name, path in WEKA_CLASSES.items()}


def jars() -> list[Path]:
    """Return the jars that LUCIOLA_WEKA lists, or else Debian's."""
    return paths_in("LUCIOLA_WEKA") or [DEBIANS_JAR]


def weka_methods() -> list[Method]:
    """Return the nine methods, with the jars among their files so that another Weka reruns them."""
    return [replace(METHODS[name], files=tuple(map(str, jars()))) for name in _CLASSES]


def missing_requirement() -> str:
    """Return what keeps Weka from running here, and the cure; or "" if nothing does."""
    import jpype

    cure = (
        "On Debian or Ubuntu, run `apt-get install weka`. Elsewhere, install Java, get Weka 3.6 "
        "from its makers at the University of Waikato, and name its weka.jar in LUCIOLA_WEKA."
    )
    held: set[str] = set()
    for jar in jars():
        if not zipfile.is_zipfile(jar):
            return f"Weka is missing ({jar} is no jar, or is not there). {cure}"
        with zipfile.ZipFile(jar) as archive:
            held.update(archive.namelist())
    if absent := [c for c in _CLASSES.values() if f"{c.replace('.', '/')}.class" not in held]:
        return (
            f"Weka lacks {', '.join(name.rpartition('.')[2] for name in absent)}. Versions after "
            f"3.6 moved some into packages, whose jars LUCIOLA_WEKA can list too. {cure}"
        )
    try:
        jpype.getDefaultJVMPath()
    except (
        jpype.JVMNotFoundException,
        jpype.JVMNotSupportedException,
        subprocess.CalledProcessError,  # on macOS, JPype asks /usr/libexec/java_home, which fails
    ):
        return f"Weka needs Java, and none was found; JAVA_HOME can name it. {cure}"
    return ""


def as_arff(data: PreparedData, rows: Ints, *, labelled: bool) -> str:
    """Write rows as ARFF: unscaled, with nominal columns and missing cells as they are.

    Levels are named by their index. Unless `labelled`, each row's class is left missing.
    """

    def levels(count: float) -> str:
        return "{" + ",".join(map(str, range(max(1, int(count))))) + "}"

    def cell(value: float, is_nominal: bool) -> str:
        if is_nominal:
            return "?" if value == MISSING_LEVEL else str(int(value))
        return "?" if np.isnan(value) else repr(value)

    kinds = [
        levels(column.max() + 1) if is_nominal else "numeric"
        for column, is_nominal in zip(data.values.T, data.nominal, strict=True)
    ]
    kinds.append(levels(len(data.classes)))
    header = [f"@attribute a{index} {kind}" for index, kind in enumerate(kinds)]
    lines = [
        ",".join([*map(cell, values, data.nominal), str(label) if labelled else "?"])
        for values, label in zip(data.values[rows].tolist(), data.labels[rows], strict=True)
    ]
    return "\n".join(["@relation split", *header, "@data", *lines, ""])


@dataclass(frozen=True)
class Weka(Task):
    """Classify each split with Weka's classifiers, in their default settings."""

    def run(self, job: Job, results: Path) -> Iterator[Run]:
        import jpype

        if not jpype.isJVMStarted():
            options = ["-Djava.awt.headless=true", "-XX:+UseSerialGC"]  # a job has one core
            jpype.startJVM(*options, classpath=list(job.methods[0].files))
        return self._runs(job, results, jpype.JClass)

    def _runs(self, job: Job, results: Path, java: Any) -> Iterator[Run]:
        def instances(text: str) -> Any:
            table = java("weka.core.Instances")(java("java.io.StringReader")(text))
            table.setClassIndex(table.numAttributes() - 1)
            return table

        version = str(java("weka.core.Version").VERSION)
        for split in job.splits(results):
            # Our rows are sorted by value, and some of these learners heed the order.
            seed = split.seed("weka")
            order = np.random.default_rng(seed).permutation(np.flatnonzero(split.training))
            training = as_arff(split.data, order, labelled=True)
            tested = as_arff(split.data, np.flatnonzero(~split.training), labelled=False)
            for method in job.methods:
                model = java(_CLASSES[method.name])()
                start = time.process_time()
                model.buildClassifier(instances(training))
                run = {"method": method.name, "seed": seed, "weka_version": version}
                run["fit_seconds"] = time.process_time() - start
                asked = instances(tested)
                rows = map(asked.instance, range(asked.numInstances()))
                yield run | split.record(np.array([model.classifyInstance(row) for row in rows]))
