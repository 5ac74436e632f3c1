"""The main job: get the data, run the experiments, and write the tables, figures and report."""

import sys

from luciola.study.state import Study

study = Study.from_snakemake(config)
STEP = [sys.executable, "-P", "-m", "luciola.study.steps"]


localrules:
    all,
    plan,
    publish,
    methods_ran,
    check,
    accept,


include: "workflow/rules/experiments.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/regression.smk"


rule all:
    default_target: True
    input:
        run_files,
        rules.report.output,
        finishing_steps,
    message:
        "Finishing"


onstart:
    study.require_free()


onsuccess:
    print(study.summary(), file=sys.stderr)
