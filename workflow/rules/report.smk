# The files that a user reads are no outputs of the rules that write them. Snakemake deletes outputs
# when asked to and when a job fails, and any of these may have become the user's by an edit.
rule write_report:
    input:
        plan=lambda wildcards: luciola.plan_for_stage("report", wildcards.folder),
        sets=lambda _: luciola.stage("report").sets,
        studies=lambda _: luciola.stage("report").earlier,
    output:
        receipt="{folder}/.luciola/parts/report/receipt.json",
    log:
        "{folder}/.luciola/logs/report.log",
    resources:
        mem_mb=lambda _, attempt: 2000 * 4 ** (attempt - 1),
        runtime=30,
    message:
        "Writing the report"
    run:
        workers.do(input.plan, log, "make-stage", "report")


rule compile_paper:
    input:
        plan=lambda wildcards: luciola.plan_for_stage("paper", wildcards.folder),
        report=rules.write_report.output.receipt,
    output:
        receipt="{folder}/.luciola/parts/paper/receipt.json",
    log:
        "{folder}/.luciola/logs/paper.log",
    resources:
        mem_mb=1000,
        runtime=10,
    message:
        "Compiling {wildcards.folder}/paper.pdf"
    run:
        workers.do(input.plan, log, "make-stage", "paper")


# It runs nothing. It lets such a file be a target, and lets --delete-all-output remove it, as long
# as the file is Luciola's.
rule written_file:
    input:
        lambda wildcards: luciola.stage_of_file(wildcards.folder, wildcards.name),
    output:
        update("{folder}/{name}"),
    wildcard_constraints:
        name=luciola.written_file_pattern,
    localrule: True
    message:
        "Finishing {output}"


# If a method failed, it is this rule that fails, so that the others still get their report.
# The committed files are not its outputs: only a main job with every set may change them.
rule publish:
    input:
        plan=lambda _: luciola.plan_for_publishing(),
        report=lambda _: luciola.stage("report").receipt,
        files=lambda _: luciola.unedited_files("plan", "report"),
        pdfs=lambda _: luciola.pdfs_if_proposed(),
    output:
        touch(f"{PRIVATE}/published"),
    log:
        f"{PRIVATE}/logs/publish.log",
    localrule: True
    message:
        "Updating tables/, figures/ and the README, if every set was had and every method ran"
    run:
        workers.do(input.plan, log, "publish")
