"""Time and peak memory of `read_table` on large files, each in a process of its own."""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from luciola import LuciolaError, read_table

SHAPES = {"table": (500_000, 100), "too-wide": (101_000, 1_000), "too-long": (1_100_000, 2)}


def write(folder: Path) -> None:
    rng = np.random.default_rng(0)
    for name, shape in SHAPES.items():
        values = rng.random(shape).round(3) if name == "table" else rng.integers(10, size=shape)
        table = pd.DataFrame(values).add_prefix("x").assign(kind=rng.choice(["a", "b"], shape[0]))
        table.to_csv(folder / f"{name}.csv", index=False)
        if name == "table":
            table.to_csv(folder / "decimal-commas.csv", index=False, sep=";", decimal=",")
            table.to_parquet(folder / "table.parquet")
            header = [f"@attribute {column} numeric\n" for column in table.columns[:-1]]
            arff = folder / "table.arff"
            arff.write_text("".join(["@relation r\n", *header, "@attribute kind {a,b}\n@data\n"]))
            table.to_csv(arff, mode="a", index=False, header=False)


def measure(path: Path) -> None:
    start = time.process_time()
    try:
        outcome = "read {} by {}".format(*read_table(path, "kind").data.shape)
    except LuciolaError:
        outcome = "refused"
    seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    size = path.stat().st_size / 1e6
    print(f"{path.name} ({size:.0f} MB): {outcome} in {seconds:.0f} s, {peak * 1024 / 1e9:.2f} GB")


if len(sys.argv) > 1:
    (write if Path(sys.argv[1]).is_dir() else measure)(Path(sys.argv[1]))
else:
    # A child's peak starts from its parent's, so a child writes the files too.
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run([sys.executable, __file__, scratch], check=True)
        for file in sorted(Path(scratch).iterdir()):
            subprocess.run([sys.executable, __file__, file], check=True)
