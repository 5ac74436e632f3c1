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
        # Here the jobs of one run tell each other which servers are dead.
        notes=lambda _, input: f"{input.plan}.dead-servers",
    message:
        "Getting {wildcards.dataset}"
    run:
        workers.do(input.plan, log, "get-set", wildcards.dataset, params.notes)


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
    message:
        "Describing the sets, methods and jobs"
    run:
        workers.do(input.plan, log, "describe-plan")
