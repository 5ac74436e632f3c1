"""What a study declares: its experiments, exhibits, prose and claims."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cache
from typing import Any
from zlib import crc32

import pandas as pd

from luciola._util.paths import ROOT
from luciola._util.yaml_files import read_yaml
from luciola.analysis.claims import Claim
from luciola.analysis.design import Design
from luciola.analysis.measures import CEP, METRICS, Measure
from luciola.analysis.numbers import Numbers
from luciola.experiments.job import DatasetFile, Task
from luciola.methods import Method
from luciola.report.exhibits import ComparisonTable, Exhibit, Plot, files_of, with_metric
from luciola.report.table import Table

MethodSelector = Callable[[Design], Sequence[Method]]
"""Chooses an experiment's methods. `among`, `always` and `optimizers` make the usual ones."""


@dataclass(frozen=True)
class Experiment:
    """A task, with the methods that do it, the sets that they do it on, and how often."""

    task: Task
    """What one run does. Studies that declare the same task share its jobs."""
    methods: MethodSelector
    """Chooses the methods. If it chooses none, the experiment has no jobs."""
    splits: str | None = "splits"
    """The configuration key that gives the number of splits. None for a single run."""
    _: KW_ONLY
    repeats: str | None = None
    """The configuration key that gives the runs on each split. None for one."""
    budget: str | None = None
    """The configuration key that gives a run's evaluations. By default, each method's own."""
    budget_times: float = 1.0
    """What that budget is multiplied by."""
    after: "Experiment | None" = None
    """An experiment of one method that must run first, since this task reads its stored runs."""
    sets: Callable[[DatasetFile], bool] | None = lambda _: True
    """Says which data sets it runs on; by default, all. None for a task that needs no data."""
    share_jobs: bool = False
    """Whether the built-in methods share their jobs, as cheap ones or ones with common work do."""
    batch: float = 1.0
    """Its jobs' share of `splits_per_job`. Imports take seconds, so cheap runs get more."""

    def configured(self, settings: Mapping[str, Any]) -> "Experiment":
        """Return the experiment with the configuration's kind of split and scaling."""
        after = self.after.configured(settings) if self.after else None
        return replace(self, task=self.task.configured(settings), after=after)


@dataclass(frozen=True, kw_only=True)
class Study:
    """One question: the experiments that it runs, and what the report shows of them."""

    name: str
    """The name of its file, without `.py`."""
    section: str
    """Its heading in the report. Neighbours may share one."""
    order: float = 75
    """Its position in the report; the lowest comes first."""
    experiments: Sequence[Experiment] = ()
    """What it runs. The first gives `design.splits` and `design.resampling`."""
    measures: Sequence[Measure] = (CEP,)
    """Columns to add to its runs, beside those that its `ComparisonTable`s show."""
    exhibits: Sequence[Exhibit]
    """Its tables and figures, in the report's order."""
    main_text: Sequence[str] | None = None
    """The exhibits that go with its prose in the report's main text, as tables/NAME or
    figures/NAME. The others go in the appendix; by default the whole study does."""
    lead: Sequence[str] = ()
    """The exhibits that open the report, ahead of the verdicts, named in the same way."""
    compute: Callable[[Numbers, pd.DataFrame, Design], None] = lambda numbers, runs, design: None
    """Adds any numbers that none of its tables does, from its runs."""
    prose: Callable[[Numbers, Design], Iterable[str]] = lambda numbers, design: ()
    """Returns its paragraphs. They are shown only if one of its exhibits is."""
    claims: Callable[[Design], Iterable[Claim]] = lambda design: ()
    """Returns the claims that its runs test. For claims on the user's methods, go through
    `design.users_methods_to_judge`. To test any study's claim again under another reading, return
    a copy of it with `reading` set."""
    readme: Mapping[str, Callable[[Numbers, Design], Table]] = field(default_factory=dict)
    """Functions that return tables for the README's generated blocks, by the block's name."""
    reads: Sequence[str] = ()
    """The files in data/ that it reads."""
    is_side_study: bool = True
    """Whether `side_studies` can leave it out."""
    in_compare: bool = True
    """Whether `luciola compare`, which is about the user's data, runs it by default."""
    is_extended: bool = False
    """Whether only `snakemake extended` runs it. The main job quotes its reported numbers, so it
    has no figures, and its tables cannot use `design.datasets`."""
    sample_sets: Sequence[str] = ()
    """For an extended study with one run on each set: the sets that `snakemake sample` repeats. By
    default it repeats the first split of every set."""
    configuration: str = ""
    """A file in workflow/ that is laid over the settings, for this study alone."""
    follows_metric: bool = False
    """Whether the key `metric` takes CEP's place in its tables, names and claims. Its prose must
    then ask `TABLE.with_metric(design.metric)`."""
    keeps_protocol: bool = False
    """Whether it is about the paper's splits and scaling, whatever the configuration's are."""
    cautions: Callable[[Numbers, Design], Iterable[str]] = lambda numbers, design: ()
    """Returns the warnings that must stand beside the result, in the terminal and atop the
    report."""
    missing_requirement: Callable[[], str] = lambda: ""
    """Says what keeps it from running on this machine, or returns ""."""

    @property
    def setting_overrides(self) -> dict[str, Any]:
        """The settings in its `configuration` file."""
        return _configuration(self.configuration) if self.configuration else {}

    @property
    def files(self) -> list[str]:
        """The paths of all the tables and figures that it may write."""
        return [file for exhibit in self.exhibits for file in files_of(exhibit)]

    @property
    def all_measures(self) -> list[Measure]:
        """Its `measures`, and those of its `ComparisonTable`s."""
        return [
            *self.measures,
            *(e.measure for e in self.exhibits if isinstance(e, ComparisonTable)),
        ]

    def configured(self, settings: Mapping[str, Any]) -> "Study":
        """Return the study with the configuration's protocol and metric, where it follows them."""
        study = self
        if not self.keeps_protocol:
            study = replace(study, experiments=[e.configured(settings) for e in self.experiments])
        if not self.follows_metric:
            return study
        metric = METRICS[settings["metric"]]
        shown = self.main_text
        if shown:
            shown = [name.replace(CEP.name, metric.name) for name in shown]
        exhibits = [with_metric(exhibit, metric) for exhibit in self.exhibits]
        return replace(study, measures=[*self.measures, metric], exhibits=exhibits, main_text=shown)

    def absent_methods(self, design: Design) -> list[Method]:
        """Return those of its methods whose library is not installed."""
        return [m for e in self.experiments for m in e.methods(design) if not m.is_installed]

    def all_claims(self, design: Design) -> list[Claim]:
        """Return its claims under this design, in the design's metric if it follows that."""
        claims = list(self.claims(self.design_for(design)))
        if self.follows_metric:
            return [claim.with_metric(design.metric) for claim in claims]
        return claims

    def design_for(self, design: Design) -> Design:
        """Return the design as this study sees it, with its own settings and splits."""
        design = replace(design, settings=design.settings | self.setting_overrides)
        if not self.experiments:
            return design
        first = self.experiments[0]
        return replace(
            design, splits=design.count(first.splits), study_resampling=first.task.resampling
        )

    def settings_checksum(self, design: Design) -> int:
        """Return a checksum of the settings that decide its runs.

        Its reported numbers are quoted only where the checksum is the one stored with them.
        """
        design = self.design_for(design)
        keys: tuple[str, ...] = ("seed", "datasets", "extra_datasets", "budget", "vote_budget")
        keys += ("metric", "train_share", "folds", "scaling")
        runs = [
            ([m.name for m in e.methods(design)], design.count(e.splits)) for e in self.experiments
        ]
        return crc32(json.dumps([[design.settings[key] for key in keys], runs]).encode())

    def numbers(self, runs: pd.DataFrame, design: Design) -> Numbers:
        """Compute all its numbers from its runs: its tables', its own, and its claims'."""
        numbers = Numbers()
        design = self.design_for(design)
        if len(runs) or not self.experiments:
            for exhibit in self.exhibits:
                if not isinstance(exhibit, Plot):
                    exhibit.compute(numbers, runs, design)
            self.compute(numbers, runs, design)
            for claim in self.all_claims(design):
                claim.compute(numbers, runs)
        return numbers

    def tables(self, numbers: Numbers, design: Design) -> dict[str, Table]:
        """Lay out those of its tables that have rows, by name."""
        design = self.design_for(design)
        built = {e.name: e.table(numbers, design) for e in self.exhibits if not isinstance(e, Plot)}
        return {name: table for name, table in built.items() if table.rows}


@cache
def _configuration(name: str) -> dict[str, Any]:
    return read_yaml(ROOT / "workflow" / name)
