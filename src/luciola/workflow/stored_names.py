"""Names for stored sets and jobs.

Each name holds a hash of all that decides the result. So a change renames just what it affects,
and configurations share what they have in common.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import replace

from luciola._util.files import checksum
from luciola.datasets.catalogue import CATALOGUE
from luciola.datasets.options import ReadOptions
from luciola.datasets.sources.openml import copy_name
from luciola.experiments.job import Job
from luciola.methods import Method
from luciola.workflow.code_hash import SourceCode, describe


def short_hash(*parts: object) -> str:
    return checksum(json.dumps(parts, sort_keys=True, default=repr))[:12]


def set_name(name: str, options: ReadOptions | None, code: SourceCode) -> str:
    """Return the name under which a set is stored. A user's set has `options`."""
    if options is None:
        entry = CATALOGUE[name]
        content: list[object] = [entry.table_hash, entry.order_hash, entry.features]
        files = code.files_of_benchmark_set()
    else:
        # By its content, since an edit may keep a file's size and time.
        if options.openml_id is None:
            source = [options.path.suffix, options.sha256 or checksum(options.path)]
        else:
            source = [copy_name(options.openml_id)]
        files = code.files_of_users_set()
        content = [source, replace(options, file=""), code.versions(files)]
    return f"{_safe(name)}-{short_hash(name, content, code.logic_hash(files & code.package))}"


def series_name(job: Job, code: SourceCode) -> str:
    """Return TASK/METHOD/HASH, to which each batch of the job adds its splits."""
    files = code.files_of_job(job)
    # Paths are left out: the code's hash covers a method's files, wherever they lie.
    methods = [(m.name, m.family, m.source, repr(m.settings), m.is_clipped) for m in job.methods]
    rest = describe(replace(job, methods=[], end_split=0), set())
    key = short_hash(rest, methods, code.logic_hash(files), code.versions(files))
    return f"{job.task.name}/{method_folder(job.methods)}/{key}"


def method_folder(methods: Sequence[Method]) -> str:
    """Return the folder of a job of these methods. Its Snakemake rule is named after that too."""
    return "all" if len(methods) > 1 else _safe(methods[0].name)


def _safe(name: str) -> str:
    """Return a name in characters that any file system and shell takes."""
    return re.sub(r"[^A-Za-z0-9-]+", "_", name)[:40]
