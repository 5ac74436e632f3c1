"""Pure functions from result rows to summaries, tests and verdicts. Nothing here fits a model."""
