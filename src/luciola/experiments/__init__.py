"""The experiments: each turns a job into tidy rows, one for each run."""
