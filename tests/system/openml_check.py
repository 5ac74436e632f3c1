"""Runs the main job's `check` with all 13 sets served by a loopback OpenML.

It works in a scratch clone of the last commit, where no other source has any set. Arguments replace
`--cores 8 check`: `--cores 1 results/main/plan.json` stops when the sets are stored.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))

from servers import Server  # noqa: E402

from luciola.datasets.catalogue import CATALOGUE, MAIN_SETS  # noqa: E402

ARFFS = Path(os.environ.get("OPENML_ARFFS", ROOT.parent / "shared/datasets/openml"))


def main():
    numbers = {name: CATALOGUE[name].openml_id for name in MAIN_SETS}
    with TemporaryDirectory() as clone, Server() as server:
        for number in numbers.values():
            files = list(ARFFS.glob(f"{number}_*.arff"))
            if not files:
                sys.exit(f"No {number}_*.arff is in {ARFFS}; name its folder in OPENML_ARFFS.")
            server.offer_openml(number, files[0].read_bytes())
        subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
        with Path(clone, "src/luciola/datasets/sources/installed.py").open("a") as installed:
            installed.write("INSTALLED.clear()\n")

        environment = {k: v for k, v in os.environ.items() if not k.startswith("LUCIOLA_")}
        environment |= server.environment
        environment |= {"PYTHONPATH": f"{clone}/src", "LUCIOLA_WEKA": "none", "no_proxy": "*"}
        command = [sys.executable, "-m", "snakemake", *(sys.argv[1:] or ["--cores", "8", "check"])]
        status = subprocess.run(command, cwd=clone, env=environment).returncode

        # A set is saved in data/downloads only once a server's copy has the pinned hash.
        served = [
            name
            for name, number in numbers.items()
            if f"/{number}.arff" in server.requests
            and Path(clone, f"data/downloads/{name}.csv").exists()
        ]
        others = [path for path in server.requests if path not in server.replies]
    print(f"OpenML served {len(served)} of {len(numbers)} sets: {', '.join(served)}.")
    print(f"Other requests: {', '.join(others) or 'none'}. Snakemake's status: {status}.")
    sys.exit(1 if status or others or len(served) < len(numbers) else 0)


if __name__ == "__main__":
    main()
