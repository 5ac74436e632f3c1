"""A study from start to end: its settings, its jobs, and the steps that the workflow calls."""
