"""`read_table` on large files: its time as a ratio to pyarrow's on the CSV, and its peak memory.

Each measurement has a process of its own.
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
import pyarrow.csv

from luciola import LuciolaError, read_table

ROUNDS = 3


def write(folder: Path) -> None:
    def save(values: np.ndarray, name: str) -> pd.DataFrame:
        table = pd.DataFrame(values).add_prefix("x")
        table["kind"] = rng.choice(["a", "b"], len(table))
        plain = pyarrow.csv.WriteOptions(quoting_style="none", quoting_header="none")
        pyarrow.csv.write_csv(pyarrow.Table.from_pandas(table), folder / name, plain)
        return table

    rng = np.random.default_rng(0)
    save(rng.integers(10, size=(101_000, 1_000)), "too-wide.csv")
    save(rng.integers(10, size=(1_100_000, 2)), "too-long.csv")
    table = save(rng.random((500_000, 100)).round(3), "table.csv")
    table.to_parquet(folder / "table.parquet")
    text = (folder / "table.csv").read_text()
    (folder / "spaces.txt").write_text(text.replace(",", " "))
    (folder / "decimal-commas.csv").write_text(text.replace(",", ";").replace(".", ","))
    header = "".join(f"@attribute {column} numeric\n" for column in table.columns[:-1])
    header += "@attribute kind {a,b}\n@data\n"
    (folder / "table.arff").write_text(header + text.partition("\n")[2])


def measure(reader: str, path: Path) -> None:
    clock, processor = time.perf_counter(), time.process_time()
    try:
        table = pyarrow.csv.read_csv(path) if reader == "pyarrow" else read_table(path, "kind").data
        outcome = "read {} by {}".format(*table.shape)
    except LuciolaError:
        outcome = "refused"
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    print(json.dumps([outcome, time.perf_counter() - clock, time.process_time() - processor, peak]))


def in_child(*arguments: object) -> list:
    said = subprocess.check_output([sys.executable, __file__, *map(str, arguments)])
    return json.loads(said or "[]")


def compare(folder: Path) -> None:
    csv = folder / "table.csv"
    rounds = [(in_child("pyarrow", csv), in_child("luciola", csv)) for _ in range(ROUNDS)]
    peer, ours = (
        [runs[0][0], *(median(run[n] for run in runs) for n in (1, 2, 3))]
        for runs in zip(*rounds, strict=True)
    )
    others = {f.name: in_child("luciola", f) for f in sorted(folder.iterdir()) if f != csv}
    for name, (outcome, clock, processor, peak) in {
        "pyarrow": peer,
        csv.name: ours,
        **others,
    }.items():
        print(
            f"{name}: {outcome} in {clock:.1f} s ({clock / peer[1]:.1f} times), with "
            f"{processor:.1f} s of processor time ({processor / peer[2]:.1f} times) "
            f"and {peak:.2f} GB"
        )


if len(sys.argv) == 3:
    measure(sys.argv[1], Path(sys.argv[2]))
elif len(sys.argv) == 2:
    write(Path(sys.argv[1]))
else:
    # A child's peak starts from its parent's, so a child writes the files too.
    with tempfile.TemporaryDirectory() as scratch:
        in_child(scratch)
        compare(Path(scratch))
