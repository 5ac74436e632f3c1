# Which tables and figures a study gives depends on its results, so its output is a folder.
for stage in dict.fromkeys(luciola.exhibits.values()):

    rule:
        name:
            f"exhibits_{stage}"
        input:
            lambda _, stage=stage: luciola.stage_inputs(stage),
        output:
            report(
                directory(plan.part(stage)),
                patterns=["{kind}/{name}"],
                category=stage,
            ),
            plan.stages[stage].receipt,
        log:
            LOGS / f"{stage}.log",
        resources:
            mem_mb=lambda _, attempt: 2000 * 4 ** (attempt - 1),
            runtime=30,
        params:
            step=STEP,
            stage=stage,
        message:
            "Making " + ", ".join(f for f, maker in luciola.exhibits.items() if maker == stage)
        shell:
            "{params.step:q} make {params.stage:q} > {log:q} 2>&1"


# One table or figure that is asked for by name: the committed one, or this configuration's.
rule exhibit:
    input:
        lambda wildcards: luciola.exhibit_inputs(wildcards.path),
    output:
        update("{path}"),
    log:
        LOGS / "{path}.log",
    wildcard_constraints:
        path=luciola.exhibit_pattern,
    localrule: True
    params:
        step=STEP,
    message:
        "Writing {wildcards.path}"
    shell:
        "{params.step:q} exhibit {wildcards.path:q} > {log:q} 2>&1"
