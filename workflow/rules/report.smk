rule report:
    input:
        run_files,
        study.plan_file,
        study.published_figures,
    output:
        # Snakemake deletes a job's outputs before it starts, and the user may keep files here.
        runs=update(study.folder / "runs.csv"),
        numbers=update(study.folder / "numbers.csv"),
        page=update(study.folder / "report.html"),
        paper=update(study.folder / "paper.tex"),
    params:
        code=study.reporting_code,
    log:
        study.folder / "report.log",
    resources:
        mem_mb=lambda _, attempt: 2000 * 4 ** (attempt - 1),
        runtime=30,
    message:
        "Writing the tables, figures and report"
    shell:
        "{STEP:q} report {study.name} > {log:q} 2>&1"


# tables/ and figures/ are not this rule's outputs: Snakemake deletes outputs before it starts a
# job, and a crash must not cost a committed file.
rule publish:
    input:
        rules.report.output,
    output:
        touch(study.published_flag),
    message:
        "Updating tables/, figures/ and the README"
    shell:
        "{STEP:q} publish {study.name}"


# Fails last of all, so that one broken method leaves the others their report.
rule methods_ran:
    input:
        rules.report.output,
    output:
        touch(study.folder / "methods-ran"),
    message:
        "Checking that every method ran"
    shell:
        "{STEP:q} methods-ran {study.name}"


rule paper:
    input:
        rules.report.output,
    output:
        study.folder / "paper.pdf",
    resources:
        mem_mb=1000,
        runtime=10,
    message:
        "Compiling the PDF"
    shell:
        "{STEP:q} paper {study.name}"


def finishing_steps(_):
    checkpoints.plan.get()
    return rules.publish.output if study.is_official() else rules.methods_ran.output
