"""Does the pickled jobs that FOLDER/runs/ lacks: `python do_jobs.py JOBS FOLDER`. See arm.py."""

import json
import pickle
import platform
import sys
import time
from pathlib import Path

from luciola._util.files import write
from luciola.experiments.runner import rows_of

if __name__ == "__main__":
    jobs, folder = map(Path, sys.argv[1:])
    for name, job in pickle.loads(jobs.read_bytes()).items():
        file = folder / f"runs/{name}.jsonl"
        if not file.exists():
            start = time.process_time()
            write(file, "".join(json.dumps(row) + "\n" for row in rows_of(job, folder)))
            print(f"{platform.machine()} {name}: {time.process_time() - start:.1f} s", flush=True)
