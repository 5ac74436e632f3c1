# Says at once, and not after the runs, why a configuration cannot be checked.
rule official:
    input:
        plan.stages["plan"].inputs if plan.is_main_study else [],
    output:
        temp(touch(PRIVATE / "official")),
    log:
        LOGS / "official.log",
    localrule: True
    priority: 2
    params:
        step=STEP,
    message:
        "Checking that this is the main job, with every set"
    shell:
        "{params.step:q} official > {log:q} 2>&1"


rule check:
    input:
        rules.official.output,
        [plan.stages["report"].receipt] if plan.is_main_study else [],
    log:
        LOGS / "check.log",
    localrule: True
    params:
        step=STEP,
    message:
        "Comparing with the reported numbers"
    shell:
        "{params.step:q} check > {log:q} 2>&1 && cat {log:q}"


rule accept:
    input:
        rules.check.input,
    log:
        LOGS / "accept.log",
    localrule: True
    params:
        step=STEP,
    message:
        "Rewriting the reported numbers"
    shell:
        "{params.step:q} accept > {log:q} 2>&1 && cat {log:q}"


rule sample:
    input:
        lambda _: luciola.sample_inputs(),
    log:
        LOGS / "sample.log",
    localrule: True
    params:
        step=STEP,
    message:
        "Comparing the first split of each extended study with data/extended/"
    shell:
        "{params.step:q} sample > {log:q} 2>&1 && cat {log:q}"
