# With snakemake-executor-plugin-slurm installed: snakemake --profile workflow/profiles/slurm
# Each rule states its own time and memory. Name your partition and account on the command line:
#   --default-resources slurm_partition=NAME slurm_account=NAME
executor: slurm
jobs: 200
latency-wait: 60
retries: 1
keep-going: true
# Receipts tell a whole result from a damaged one. Without this, Snakemake deletes the result of a
# job that is cancelled in the seconds between storing it and ending.
keep-incomplete: true
