"""The time and memory that a job asks a cluster for. Each further attempt quadruples both."""

from math import ceil

from luciola.experiments.job import Job

_LEAST_MINUTES = 30
_LEAST_MEGABYTES = 1000
_SECONDS_PER_EVALUATION = 0.0005
"""Twice the most that an optimizer in Python or Octave was measured to take, in 100 dimensions."""
_BYTES_PER_EVALUATION = 200
"""A run keeps the best value after each evaluation, and a library may keep each generation's."""


def minutes(job: Job, attempt: int) -> int:
    evaluations = job.task.evaluations_per_split(job) * (job.end_split - job.first_split)
    needed = ceil(evaluations * _SECONDS_PER_EVALUATION / 60)
    return max(_LEAST_MINUTES, needed) * 4 ** (attempt - 1)


def megabytes(job: Job, attempt: int) -> int:
    needed = ceil(job.budget * _BYTES_PER_EVALUATION / 1e6)
    return max(_LEAST_MEGABYTES, needed) * 4 ** (attempt - 1)
