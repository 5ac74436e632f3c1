# Snakemake reads this by itself. Every step can safely be done again after a crash.
rerun-incomplete: true
show-failed-logs: true
scheduler: greedy
quiet: [reason, host]
