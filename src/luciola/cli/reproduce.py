"""`luciola reproduce`: the Snakemake workflow, in a folder of the user's."""

import argparse

from luciola.cli import _flags

SUMMARY = "run the workflow on the 13 benchmark sets"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _flags.add_study_flags(parser)
    add = parser.add_argument
    add("--quick", action="store_true", help="a small version, with no download")
    add("--extended", action="store_true", help="the slow studies too")
    add("--study", metavar="NAME", help="write to DIR/results/NAME")
    add("--paper", action="store_true", help="compile the PDF too (pdflatex)")


def run(options: argparse.Namespace) -> int:
    cores = _flags.cores(options)

    from luciola._util.paths import ROOT
    from luciola._util.yaml_files import read_yaml
    from luciola.cli._configuration import study_changes
    from luciola.workflow.configuration.settings import resolve
    from luciola.workflow.snakemake.launch import run_snakemake

    changes = study_changes(options)
    if options.quick:
        changes = read_yaml(ROOT / "workflow/quick.yaml") | changes
    targets = ["all"]
    if options.paper:
        targets.append("paper")
    if options.extended:
        targets.append("extended")
    return run_snakemake(
        resolve(changes), options.out, cores, targets, options.rerun, replace=options.replace
    )
