# Says at once, and not after the runs, why a configuration cannot be checked.
rule require_main_job:
    input:
        plan=lambda _: luciola.saved_plan(),
        sets=lambda _: luciola.if_main_job(luciola.stage("plan").sets),
    output:
        temp(touch(f"{PRIVATE}/is-main-job")),
    log:
        f"{PRIVATE}/logs/require-main-job.log",
    localrule: True
    priority: 2
    message:
        "Checking that this is the main job, with every set"
    run:
        workers.do(input.plan, log, "require-main-job")


# It reads data/reported.csv, data/extended/, tables/ and the README. They are no inputs, since
# Snakemake would then make a table anew before the check could find it wrong.
rule check:
    input:
        plan=lambda _: luciola.saved_plan(),
        is_main_job=rules.require_main_job.output,
        report=lambda _: luciola.if_main_job(luciola.stage("report").receipt),
    log:
        f"{PRIVATE}/logs/check.log",
    localrule: True
    message:
        "Comparing with the reported numbers"
    run:
        workers.do(input.plan, log, "check")


# It rewrites what `check` reads, and figures/. They are no outputs, or any target that reads one
# would accept new numbers unasked.
rule accept:
    input:
        plan=lambda _: luciola.saved_plan(),
        is_main_job=rules.require_main_job.output,
        report=lambda _: luciola.if_main_job(luciola.stage("report").receipt),
    log:
        f"{PRIVATE}/logs/accept.log",
    localrule: True
    message:
        "Rewriting the reported numbers"
    run:
        workers.do(input.plan, log, "accept")


rule sample:
    input:
        plan=lambda _: luciola.saved_plan(),
        sets=lambda _: luciola.sample().sets,
        jobs=lambda _: luciola.sample().jobs,
    log:
        f"{PRIVATE}/logs/sample.log",
    localrule: True
    message:
        "Comparing the first split of each extended study with data/extended/"
    run:
        workers.do(input.plan, log, "check-sample")
