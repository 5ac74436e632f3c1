# The output is the set's receipt. If the set cannot be had, the receipt says why, the other rules
# go on without it, and the next run tries again.
rule data:
    input:
        lambda wildcards: luciola.set_inputs(wildcards.dataset),
    output:
        "results/data/{dataset}.json",
    log:
        "results/logs/data/{dataset}.log",
    localrule: True
    priority: 2
    params:
        step=STEP,
    message:
        "Getting {wildcards.dataset}"
    shell:
        "{params.step:q} data {wildcards.dataset:q} > {log:q} 2>&1"


rule plan:
    input:
        lambda _: luciola.stage_inputs("plan"),
    output:
        plan.stages["plan"].receipt,
        update(FOLDER / "plan.json"),
    log:
        LOGS / "plan.log",
    localrule: True
    priority: 2
    params:
        step=STEP,
    message:
        "Describing the sets, methods and jobs"
    shell:
        "{params.step:q} plan > {log:q} 2>&1 && cat {log:q} >&2"
