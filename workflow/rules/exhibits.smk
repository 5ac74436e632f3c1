# A rule for each study, and one for the verdicts. Which tables and figures a study gives depends on
# its results, so its output is a folder. Its numbers are in its receipt.
for stage in luciola.exhibit_stages:

    rule:
        name:
            f"exhibits_{stage}"
        input:
            plan=lambda wildcards, stage=stage: luciola.plan_for_stage(stage, wildcards.folder),
            sets=lambda _, stage=stage: luciola.stage(stage).sets,
            jobs=lambda _, stage=stage: luciola.stage(stage).jobs,
            data_files=lambda _, stage=stage: luciola.stage(stage).data_files,
            studies=lambda _, stage=stage: luciola.stage(stage).earlier,
        output:
            exhibits=report(
                directory(f"{{folder}}/.luciola/parts/{stage}/files"),
                patterns=["{kind}/{name}"],
                category=stage,
            ),
            receipt=f"{{folder}}/.luciola/parts/{stage}/receipt.json",
        log:
            f"{{folder}}/.luciola/logs/{stage}.log",
        resources:
            mem_mb=lambda _, attempt: 2000 * 4 ** (attempt - 1),
            runtime=30,
        params:
            stage=stage,
            files=lambda _, stage=stage: luciola.exhibits_of(stage),
        message:
            "Making {params.files}"
        run:
            workers.do(input.plan, log, "make-stage", params.stage)


# One table or figure that is asked for by name: the committed one, or this configuration's.
rule exhibit:
    input:
        plan=lambda wildcards: luciola.plan_for_exhibit(wildcards.path),
        study=lambda wildcards: luciola.stage_of_exhibit(wildcards.path),
    output:
        update("{path}"),
    log:
        f"{PRIVATE}/logs/{{path}}.log",
    wildcard_constraints:
        path=luciola.exhibit_pattern,
    localrule: True
    message:
        "Writing {wildcards.path}"
    run:
        workers.do(input.plan, log, "write-exhibit", wildcards.path)
