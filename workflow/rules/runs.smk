# It fills numba's cache, which lies outside results/. It runs only for a job that waits for it.
rule compile:
    input:
        plan=lambda _: luciola.saved_plan(is_done=True),
    output:
        temp(touch(f"{PRIVATE}/compiled")),
    log:
        f"{PRIVATE}/logs/compile.log",
    localrule: True
    priority: 3
    message:
        "Compiling the kernels"
    run:
        workers.do(input.plan, log, "compile")


# A rule for each method, so that `--forcerun run_NAME` does one method again.
for method in luciola.method_folders:

    rule:
        name:
            run_rule(method)
        input:
            plan=lambda wildcards: luciola.plan_for_job(wildcards.job),
            sets=lambda wildcards: luciola.sets_of_job(wildcards.job),
            earlier_jobs=lambda wildcards: luciola.earlier_jobs(wildcards.job),
            kernels=lambda wildcards: (
                rules.compile.output if luciola.waits_for_kernels(wildcards.job) else []
            ),
        output:
            # They stay in place, since a job that lacked a set keeps the rows of the others.
            rows=update("results/runs/{job}.jsonl"),
            receipt=update("results/runs/{job}.json"),
        log:
            "results/logs/{job}.log",
        wildcard_constraints:
            job=f"[^/]+/{method}/[^/]+",
        resources:
            mem_mb=lambda wildcards, attempt: luciola.megabytes_for(wildcards.job, attempt),
            runtime=lambda wildcards, attempt: luciola.minutes_for(wildcards.job, attempt),
            attempt=lambda _, attempt: attempt,
        message:
            "Running {wildcards.job}"
        run:
            workers.do(input.plan, log, "run-job", wildcards.job, resources.attempt)
