"""Which experiments a study runs, with which methods, and how they are cut into jobs."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from luciola.analysis.design import ABLATION, SEED_STUDY, VOTE_OPTIMIZERS
from luciola.datasets.catalogue import CATALOGUE
from luciola.ensembles.vote import YARDSTICKS
from luciola.experiments.job import DatasetFile, Job, Method
from luciola.experiments.own_methods import optimizer_of
from luciola.storage import write
from luciola.study.fingerprints import job_key
from luciola.study.plan import PlannedJob
from luciola.study.settings import Settings

_FUNCTION_STUDY = ("fa", "rfa", "srfa", "pso", "ga")
# A job spends seconds on imports, so cheap runs go in larger batches, and dear ones in smaller.
_BATCH_SCALE = {"spread": 50.0, "hybrid": 1 / 3}


def experiments(
    settings: Settings, methods: list[Method], groups: list[list[DatasetFile]]
) -> Iterator[Job]:
    """Yield each experiment whole. Each of `groups` is a list of sets that share their jobs."""
    side, budget, seed = settings["side_studies"], settings["budget"], settings["seed"]
    splits, side_splits = settings["splits"], min(settings["side_splits"], settings["splits"])
    optimizers = [method for method in methods if optimizer_of(method) is not None]
    if Method("srfa") in optimizers and Method("rfa") not in optimizers:
        # The step between fa and srfa, which shows what repulsion and scattering each add.
        optimizers.insert(optimizers.index(Method("srfa")), Method("rfa"))
    own = [method for method in optimizers if method.source]
    exact = [Method("exact")]

    for sets in groups:
        for method in methods:
            spends = settings["vote_budget"] if method.name == "hybrid" else 0
            spends = budget if method in optimizers else spends
            yield Job("main", [method], sets, seed, 0, splits, spends)
        if "ablation" in side and Method("hybrid") in methods:
            yield Job("ablation", [Method(name) for name in ABLATION], sets, seed, 0, side_splits)
        if "weights" in side and Method("hybrid") in methods:
            built_in = [Method(name) for name in (*VOTE_OPTIMIZERS, *YARDSTICKS)]
            for choosers in [built_in, *([method] for method in own)]:
                yield Job("weights", choosers, sets, seed, 0, side_splits, settings["vote_budget"])
        for method in optimizers:
            if "mixed" in side:
                yield Job("mixed", [method], sets, seed, 0, side_splits, budget)
            if "seeds" in side and (method.source or method.name in SEED_STUDY):
                repeats = settings["seed_repeats"]
                yield Job("seeds", [method], sets, seed, 0, side_splits, budget, repeats)
        if "scaling" in side and Method("exact") in methods:
            yield Job("scaling", exact, sets, seed, 0, splits)
        if "published" in side and sets[0].stream in CATALOGUE:
            yield Job("spread", exact, sets, seed, 0, settings["spread_splits"])
            if ordered := [s for s in sets if CATALOGUE[s.name].order_hash]:
                yield Job("file-order", exact, ordered, seed)

    for method in optimizers:
        if "functions" in side and (method.source or method.name in _FUNCTION_STUDY):
            yield Job("functions", [method], [], seed, 0, settings["function_runs"], budget)
    if "example" in side:
        yield Job("example", [Method("fa")], [], seed)


def batches(whole: Job, splits_per_job: int, results: Path) -> Iterator[PlannedJob]:
    """Cover the experiment's splits with jobs, finished ones first, and describe each on disk."""
    names = [method.name for method in whole.methods]
    label = re.sub(r"[^A-Za-z0-9-]+", "_", names[0])[:40] if len(names) == 1 else "all"
    folder, key = Path("runs", whole.experiment, label), job_key(whole)
    for record in (results / folder).glob(f"{key}-*.failed"):  # a failed job is tried again
        record.with_suffix(".jsonl").unlink(missing_ok=True)
        record.unlink()
    finished = [
        [int(number) for number in file.stem.split("-")[1:]]
        for file in (results / folder).glob(f"{key}-*.jsonl")
    ]
    scale = _BATCH_SCALE.get(whole.experiment) or _BATCH_SCALE.get(label, 1.0)
    first = 0
    while first < whole.end_split:
        fresh_end = min(first + max(1, round(splits_per_job * scale)), whole.end_split)
        end = max((stop for start, stop in finished if start == first), default=fresh_end)
        description = folder / f"{key}-{first}-{end}.json"
        write(results / description, replace(whole, first_split=first, end_split=end).to_json())
        yield PlannedJob(description.as_posix(), names, min(end, whole.end_split))
        first = end
