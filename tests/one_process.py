"""Does all that Snakemake would, but in one process, and then one more step.

    python one_process.py STEP [TARGET ...]

Each of Snakemake's steps spends a second or two on imports. So tests start it only for what
Snakemake itself decides, and use this for the rest.
"""

import sys

from luciola.errors import exit_on_error
from luciola.origins import WORKFLOW
from luciola.workflow.configuration.settings import resolve
from luciola.workflow.local_run import carry_out
from luciola.workflow.snakemake.launch import plan_for
from luciola.workflow.snakemake.steps import STEPS


def carried_out(*targets, **changes):
    """Run the plan of the working folder up to its report, and return it."""
    plan = plan_for(resolve(changes), targets)
    carry_out(plan, WORKFLOW, cores=1, rerun=[], shortcuts=lambda _: "", replace=True)
    return plan


if __name__ == "__main__":
    step, *targets = sys.argv[1:]
    with exit_on_error():
        print(STEPS[step](carried_out(*targets)))
