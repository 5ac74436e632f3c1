# Snakemake reads this by itself. Every step can safely be done again after a crash.
rerun-incomplete: true
# Luciola's receipts say what is out of date. Snakemake's other triggers would restart the jobs
# that configurations share.
rerun-triggers: [mtime]
# Luciola locks the folder itself, and unlike Snakemake's lock, that one ends with the process.
nolock: true
# The rules only hand their steps to Luciola's workers, so they need no process of their own.
force-use-threads: true
show-failed-logs: true
scheduler: greedy
quiet: [reason, host]
