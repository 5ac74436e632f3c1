def complete_results(wildcards):
    checkpoints.plan.get()
    # Where the study cannot be checked, go straight to the step that says why.
    return [*run_files(wildcards), *rules.report.output] if study.is_official() else []


rule check:
    input:
        study.plan_file,
        complete_results,
    message:
        "Comparing with data/reported.csv"
    shell:
        "{STEP:q} check {study.name}"


rule accept:
    input:
        study.plan_file,
        complete_results,
    message:
        "Rewriting data/reported.csv"
    shell:
        "{STEP:q} accept {study.name}"
