rule compile:
    output:
        temp(touch(PRIVATE / "compiled")),
    log:
        LOGS / "compile.log",
    localrule: True
    priority: 3
    params:
        step=STEP,
    message:
        "Compiling the kernels"
    shell:
        "{params.step:q} compile > {log:q} 2>&1"


# A rule for each method, so that `--forcerun run_NAME` does one method again.
for label in dict.fromkeys(job.split("/")[1] for job in plan.jobs):

    rule:
        name:
            f"run_{label}"
        input:
            lambda wildcards: luciola.job_inputs(wildcards.job, rules.compile.output),
        output:
            # They stay in place, since a job that lacked a set keeps the rows of the others.
            update("results/runs/{job}.jsonl"),
            update("results/runs/{job}.json"),
        log:
            "results/logs/{job}.log",
        wildcard_constraints:
            job=f"[^/]+/{label}/[^/]+",
        resources:
            mem_mb=lambda _, attempt: 1000 * 4 ** (attempt - 1),
            runtime=lambda _, attempt: 30 * 4 ** (attempt - 1),
            attempt=lambda _, attempt: attempt,
        params:
            step=STEP,
        message:
            "Running {wildcards.job}"
        shell:
            "{params.step:q} run {wildcards.job:q} {resources.attempt} > {log:q} 2>&1"


# All the runs, with no table. `--forcerun run` does them all again.
rule run:
    localrule: True
    input:
        [plan.job_file(name) for name in plan.jobs],
