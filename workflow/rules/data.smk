# The receipt lists the set's arrays, which lie beside it. If the set cannot be had, the receipt
# says why, the other rules go on without it, and the next run tries again.
rule data:
    input:
        plan=lambda wildcards: luciola.plan_for_set(wildcards.dataset),
    output:
        receipt="results/data/{dataset}.json",
    log:
        "results/logs/data/{dataset}.log",
    wildcard_constraints:
        dataset="[^/]+",
    localrule: True
    priority: 2
    params:
        step=STEP,
        # Here the jobs of one run tell each other which servers are dead.
        notes=lambda _, input: f"{input.plan}.dead-servers",
    message:
        "Getting {wildcards.dataset}"
    shell:
        "{params.step:q} {input.plan:q} {log:q} get-set {wildcards.dataset:q} {params.notes:q}"


rule describe_plan:
    input:
        plan=lambda wildcards: luciola.plan_for_stage("plan", wildcards.folder),
        sets=lambda _: luciola.stage("plan").sets,
    output:
        receipt="{folder}/.luciola/parts/plan/receipt.json",
    log:
        "{folder}/.luciola/logs/plan.log",
    localrule: True
    priority: 2
    params:
        step=STEP,
    message:
        "Describing the sets, methods and jobs"
    shell:
        "{params.step:q} {input.plan:q} {log:q} describe-plan"
