"""Tells from their names which of a MATLAB function's arguments is which."""

import re

ROLES = ("agents", "iterations", "lb", "ub", "dim", "fobj")
"""What an optimizer is given, in the field's usual order."""
COUNTS_EVALUATIONS = r"fes?$|max.*eval|eval.*max|budget"
"""A pattern for a name that says that the length of a run is in evaluations."""

_CLEAR_NAMES = {
    "agents": r"pop|agent|swarm|particle|^np$",
    "iterations": rf"iter|max_?(it|gen|t$|time|cycle)|(it|ite|gen|^t)_?max|epoch|generation|"
    rf"{COUNTS_EVALUATIONS}",
    "lb": r"^lb|_lb$|^low|_low|^lo$|^(x|var)_?min|^down$",
    "ub": r"^ub|_ub$|^up(p|$)|_upp|^hi(gh)?$|^(x|var)_?max",
    "dim": r"dim|^n_?var|variables",
    "fobj": r"obj|fitness|cost|fun(c|ction)?s?$|fcn|^fhd$|handle",
}
_LETTERS = {"n": "agents", "t": "iterations", "d": "dim", "f": "fobj"}


def positions_of_roles(names: list[str]) -> dict[str, int]:
    """Return the position among `names` of each role, or nothing if the names leave it in doubt.

    The order is the usual one unless a name speaks against it. Then all but one must be named.
    """
    names = [name.lower() for name in names]
    found: dict[str, int] = {}
    for position, name in enumerate(names):
        roles = [role for role, pattern in _CLEAR_NAMES.items() if re.search(pattern, name)]
        if len(roles) == 1:
            found.setdefault(roles[0], position)
    if len(names) < len(ROLES):
        return {}
    usual = {role: position for position, role in enumerate(ROLES)}
    # A name after the sixth, such as `min_pop`, may be a setting that only looks like a role.
    if all(usual[role] == at for role, at in found.items() if at < len(ROLES)) and names[0] != "t":
        return usual

    for position, name in enumerate(names):
        if name in _LETTERS:
            found.setdefault(_LETTERS[name], position)
    unnamed = [role for role in ROLES if role not in found]
    free = [position for position in range(len(ROLES)) if position not in found.values()]
    if len(unnamed) == len(free) == 1:
        found[unnamed[0]] = free[0]
    return found if len(found) == len(ROLES) else {}
