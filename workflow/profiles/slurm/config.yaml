# With snakemake-executor-plugin-slurm installed: snakemake --profile workflow/profiles/slurm
# Each rule states its own time and memory. Name your partition and account on the command line:
#   --default-resources slurm_partition=NAME slurm_account=NAME
executor: slurm
jobs: 200
latency-wait: 60
retries: 1
keep-going: true
