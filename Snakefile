"""The main job: get the data, run the experiments, and write the tables, figures and report.

`luciola` holds the plan: the sets, jobs and stages that the configuration and the targets call for.
A rule hands its step to one of the `workers`. The step reads the plan from a file, the rule's input
`plan`, and ends by writing a receipt: a JSON file with the checksums of what it made. The rules
depend on each other through those receipts.
"""

import sys

from luciola.workflow.snakemake.rules import Rules, run_rule
from luciola.workflow.snakemake.step_workers import StepWorkers

luciola = Rules(config, workflow)
workers = StepWorkers()
PRIVATE = luciola.private


envvars:
    "LUCIOLA_SAVED_PLAN",


# A configuration writes to results/STUDY, and its extended job to results/STUDY/extended.
wildcard_constraints:
    folder=luciola.folder_pattern,


report: "workflow/report.rst"


include: "workflow/rules/data.smk"
include: "workflow/rules/runs.smk"
include: "workflow/rules/exhibits.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/regression.smk"


rule all:
    default_target: True
    localrule: True
    input:
        rules.publish.output,
    message:
        "Finishing"


# Alone, it does all that `all` does. Beside other targets, it turns them to the extended job.
rule extended:
    localrule: True
    input:
        lambda _: luciola.if_extended_alone(rules.publish.output),
    message:
        "Finishing the extended job"


rule report:
    localrule: True
    input:
        lambda _: luciola.stage("report").receipt,
        lambda _: luciola.unedited_files("plan", "report"),
    message:
        "Finishing the report"


rule paper:
    localrule: True
    input:
        lambda _: luciola.stage("paper").receipt,
        lambda _: luciola.unedited_files("plan", "report", "paper"),
    message:
        "Finishing the PDF"


onstart:
    luciola.start()


onsuccess:
    print(luciola.summary(), file=sys.stderr)
