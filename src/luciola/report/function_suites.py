"""How the test functions are described, by the studies that show them."""

from luciola.analysis.design import Design
from luciola.experiments.suites import SUITES
from luciola.experiments.tasks.minimize import dimension_of
from luciola.report.wording import counted, listed

_SUITES = {
    "classic": (
        "Standard test functions",
        "Rotated functions are shifted too, and each run has its own shift and rotation.",
    ),
    "bbob": ("The BBOB functions", "Run n has the function's instance n, less its minimum."),
    "cec2017": (
        "The CEC 2017 functions",
        "Each value is the error above the minimum of a function of Awad et al. (2016). They are "
        "numbered as in the organisers' code, without F2, which was withdrawn.",
    ),
    "cec2022": (
        "The CEC 2022 functions",
        "Each value is the error above the minimum of a function of Kumar et al. (2021).",
    ),
}


def title(design: Design) -> str:
    """Return the name of the configuration's suite of functions."""
    return _SUITES[design.settings["functions"]][0]


def evaluations(design: Design, problem: str) -> int:
    """Return the budget of a run on the problem of that name, as the column `dataset` has it."""
    return _budgets(design)[dimension_of(problem, design.settings["dimensions"])]


def budget_in_words(design: Design) -> str:
    """Return "20,000 evaluations", or where they differ, those of each dimension in turn."""
    budgets = list(_budgets(design).values())
    if len(set(budgets)) == 1:
        return counted(budgets[0], "evaluation")
    return f"{listed(f'{budget:,}' for budget in budgets)} evaluations"


def description(design: Design) -> str:
    """Say what is measured on the suite, for a table's note."""
    dimensions = listed(map(str, design.settings["dimensions"]))
    text = (
        f"The best value after {budget_in_words(design)} in {dimensions} dimensions; each exact "
        f"optimum is 0. {_SUITES[design.settings['functions']][1]}"
    )
    return f"{text} {_against_competition(design)}".strip()


def _budgets(design: Design) -> dict[int, int]:
    """Return a run's evaluations in each of the study's dimensions."""
    dimensions = design.settings["dimensions"]
    competition = SUITES[design.settings["functions"]].competition
    if competition and design.settings["competition"]:
        return {dimension: competition.budgets[dimension] for dimension in dimensions}
    return dict.fromkeys(dimensions, design.evaluations())


def _against_competition(design: Design) -> str:
    """Say whether the budget and the runs are the competition's, or "" if the suite had none."""
    competition = SUITES[design.settings["functions"]].competition
    if competition is None:
        return ""
    budgets = _budgets(design)
    if not budgets.items() <= competition.budgets.items():
        theirs = listed(f"{competition.budgets[d]:,} in {d} dimensions" for d in budgets)
        return (
            f"The budget is not the competition's ({theirs}), so these errors cannot be set "
            "beside its results."
        )
    if design.count("function_runs") != competition.runs:
        return f"The budget is the competition's, but the competition has {competition.runs} runs."
    return "The budget and the number of runs are the competition's."
