"""Kills the quick configuration at random moments, and fills its disk. The next run must recover.

    python tests/system/faults.py [KILLS]

The quick configuration stands in as the main job of a scratch copy, so that it has committed tables
to damage. Filling the disk mounts a small tmpfs, which needs root on Linux.
"""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

CHECKOUT = Path(__file__).resolve().parents[2]


def start(root, *arguments):
    return subprocess.Popen(
        [sys.executable, "-m", "snakemake", *arguments, "-c8", "-s", root.parent / "Snakefile"],
        cwd=root,
        env=os.environ | {"PYTHONPATH": str(root.parent / "src"), "LUCIOLA_OFFLINE": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )


def finish(root, *arguments):
    process = start(root, *arguments)
    output = process.communicate()[0]
    assert process.returncode == 0, output


def committed(root):
    files = [*root.glob("tables/[!.]*"), *root.glob("figures/[!.]*"), root / "data/reported.csv"]
    return {file: file.read_bytes() for file in files}


def forget_results(root):
    for folder in ("results", ".snakemake"):
        shutil.rmtree(root / folder)


def recover(root, reference):
    assert committed(root) == reference, "the fault damaged a committed file"
    done = len(list(root.glob("results/runs/*/*/*.jsonl")))
    finish(root, "all", "check")
    assert committed(root) == reference, "the next run gave other tables"
    return f"{done} jobs were done, and the next run gave the same numbers"


def trials(root, kills):
    finish(root, "accept")
    reference = committed(root)
    forget_results(root)
    began = time.monotonic()
    finish(root)
    duration = time.monotonic() - began

    moments = random.Random(0)
    for trial in range(kills):
        # One moment in each equal part of the run, so that every stage is hit.
        moment = duration * (trial + moments.random()) / kills
        forget_results(root)
        process = start(root)
        with suppress(subprocess.TimeoutExpired):
            process.communicate(timeout=moment)
        alive = process.poll() is None
        if alive:
            os.killpg(process.pid, signal.SIGKILL)
            process.communicate()
        print(
            f"{'Killed' if alive else 'Over already'} at {moment:.0f} s: "
            f"{recover(root, reference)}",
            flush=True,
        )

    needed = sum(file.stat().st_size for file in root.glob("results/**/*") if file.is_file())
    forget_results(root)
    (root / "filler").write_bytes(bytes(shutil.disk_usage(root).free - needed // 4))
    process = start(root)
    process.communicate()
    assert process.returncode, "the disk did not fill"
    (root / "filler").unlink()
    print(f"Disk full: {recover(root, reference)}")


def main():
    with TemporaryDirectory() as scratch:
        for folder in ("src", "workflow", "profiles"):
            shutil.copytree(CHECKOUT / folder, Path(scratch, folder))
        shutil.copy(CHECKOUT / "Snakefile", scratch)
        Path(scratch, "data").mkdir()
        shutil.copy(CHECKOUT / "data/published.csv", Path(scratch, "data"))
        main_job, quick = (
            Path(scratch, "workflow", name) for name in ("config.yaml", "quick.yaml")
        )
        settings = yaml.safe_load(main_job.read_text()) | yaml.safe_load(quick.read_text())
        main_job.write_text(yaml.safe_dump(settings | {"study": "main"}))

        root = Path(scratch, "disk")
        root.mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=40m", "tmpfs", root], check=True)
        try:
            trials(root, int(sys.argv[1]) if sys.argv[1:] else 10)
        finally:
            subprocess.run(["umount", root], check=True)


if __name__ == "__main__":
    main()
