# `update` stops Snakemake from deleting an output, which may be the user's, before the job starts.
rule report:
    input:
        lambda _: luciola.stage_inputs("report"),
    output:
        plan.stages["report"].receipt,
        update(FOLDER / "runs.csv"),
        update(FOLDER / "numbers.csv"),
        update(FOLDER / "report.html"),
        update(FOLDER / "paper.tex"),
    log:
        LOGS / "report.log",
    resources:
        mem_mb=lambda _, attempt: 2000 * 4 ** (attempt - 1),
        runtime=30,
    params:
        step=STEP,
    message:
        "Writing the report"
    shell:
        "{params.step:q} make report > {log:q} 2>&1"


# Fails after the report, so that one broken method leaves the others theirs.
rule methods_ran:
    input:
        plan.stages["report"].receipt,
    output:
        touch(PRIVATE / "methods-ran"),
    log:
        LOGS / "methods-ran.log",
    localrule: True
    params:
        step=STEP,
    message:
        "Checking that every method ran"
    shell:
        "{params.step:q} methods-ran > {log:q} 2>&1"


# The committed files are not its outputs: only a main job with every set may change them.
rule publish:
    input:
        rules.methods_ran.output,
        lambda _: luciola.rerun_unless(luciola.is_published()),
    output:
        touch(PRIVATE / "published"),
    log:
        LOGS / "publish.log",
    localrule: True
    params:
        step=STEP,
    message:
        "Updating tables/, figures/ and the README, if every set was had"
    shell:
        "{params.step:q} publish > {log:q} 2>&1"


rule paper:
    input:
        lambda _: luciola.stage_inputs("paper"),
    output:
        plan.stages["paper"].receipt,
        pdf=update(FOLDER / "paper.pdf"),
    log:
        LOGS / "paper.log",
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        step=STEP,
    message:
        "Compiling {output.pdf}"
    shell:
        "{params.step:q} make paper > {log:q} 2>&1"


# Targets that are no outputs, since Snakemake would delete the user's files in an output folder.
for path, maker in {
    "tables": rules.report,
    "figures": rules.report,
    "methods-ran": rules.methods_ran,
    "published": rules.publish,
}.items():

    rule:
        name:
            f"{FOLDER}/{path}"
        localrule: True
        input:
            maker.output,
