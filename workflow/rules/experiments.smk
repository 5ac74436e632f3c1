# Gets the data, compiles the kernels and describes each job. It is a checkpoint because the jobs
# depend on which sets could be had.
checkpoint plan:
    output:
        study.plan_file,
    params:
        settings=lambda _: study.settings_json,
        code=study.planning_code,
        libraries=study.library_versions,
        attempt=study.attempt,
    message:
        "Getting the data and planning the jobs"
    shell:
        "{STEP:q} plan {params.settings:q} {params.attempt}"


# A job's file name holds a hash of its settings, data and source code. So a change gives a new
# name to just the jobs that it affects, and studies share the jobs that they have in common.
rule run:
    input:
        ancient("results/runs/{job}.json"),
    output:
        "results/runs/{job}.jsonl",
    log:
        "results/logs/{job}.log",
    resources:
        mem_mb=lambda _, attempt: 1000 * 4 ** (attempt - 1),
        runtime=lambda _, attempt: 30 * 4 ** (attempt - 1),
    message:
        "Running {wildcards.job}"
    shell:
        "{STEP:q} run {input:q} > {log:q} 2>&1"


def run_files(_):
    checkpoints.plan.get()
    return study.run_files()
