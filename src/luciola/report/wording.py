"""How methods and numbers are written."""

from collections.abc import Iterable
from decimal import ROUND_FLOOR, Context

from luciola.analysis.statistics import fewest_to_decide
from luciola.methods import METHODS

RECONSTRUCTION = "† Is or uses our reconstruction of SRFA, from its paper's abstract alone."
RECALLED = "* Recalled by a language model, and not checked against the paper."
_LABELS = {method.label.casefold() for method in METHODS.values()}


def label(method: str) -> str:
    """Return what tables and figures call the method of this name."""
    if record := METHODS.get(method):
        return f"{record.label}†" if record.is_reconstruction else record.label
    if method.casefold().rstrip("†") in _LABELS:  # a user's class called FA must not pass for ours
        return f"{method} (added)"
    return method


def with_footnotes(text: str, methods: Iterable[str], *, recalled: bool = False) -> str:
    """Add the warnings that must go wherever these methods, or a recalled figure, are shown."""
    if any(METHODS[name].is_reconstruction for name in methods if name in METHODS):
        text += f" {RECONSTRUCTION}"
    if recalled:
        text += f" {RECALLED}"
    return text.strip()


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    """Join items as "a, b and c". No items give "none"."""
    *others, last = list(items) or ["none"]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def counted(count: float, noun: str) -> str:
    """Write a count with its noun, such as "1 set" or "1,000 splits"."""
    plural = "" if count == 1 else "s"
    return f"{count:,.0f} {noun}{plural}"


def signed(value: float) -> str:
    """Write a value to two decimals with its sign, unless it rounds to zero."""
    text = f"{value:+.2f}".replace("-", "\N{MINUS SIGN}")
    return "0.00" if text[1:] == "0.00" else text


def scientific(value: float, floor: float = 0.0) -> str:
    """Write a value as "1.2e-5", or as "<1e-9" if it is at or under such a floor."""
    text = f"{max(value, floor):.1e}".replace("e-0", "e-").replace("e+0", "e")
    return f"<{text.replace('.0e', 'e')}" if value <= floor else text


def power_of_ten(value: float) -> str:
    """Write a whole power of ten as "1e-9", or as "1"."""
    return "1" if value == 1 else scientific(value, value).removeprefix("<")


def rounded_down(value: float, digits: int = 7) -> str:
    """Write a lower bound to so many significant digits, never rounding it up."""
    return f"{Context(digits, ROUND_FLOOR).create_decimal(repr(float(value))).normalize():f}"


def magnitude(value: float, floor: float) -> str:
    """Write three significant digits of a value of any size, or that it is under `floor`."""
    if value <= floor:
        return scientific(floor, floor)
    if 0.1 <= value < 999.5:
        return f"{value:#.3g}".rstrip(".")
    return f"{value:.2e}".replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")


def sum_in_full(value: float) -> str:
    """Write a clustering's sum to the digits on which papers compete."""
    return f"{value:.2f}" if 100 <= value < 1e7 else f"{value:#.6g}"


def too_few(count: float, noun: str, tests: int = 1) -> str:
    """Say that `count` pairs are too few for Wilcoxon's test to find anything, or return "".

    Parameters
    ----------
    count
        The number of pairs.
    noun
        What one pair is called, such as "set".
    tests
        The number of tests that Holm's correction is over.
    """
    fewest = fewest_to_decide(tests)
    if count >= fewest:
        return ""
    correction = f" with Holm's correction for {tests:,} tests" if tests > 1 else ""
    return (
        f"{counted(count, noun)} {'is' if count == 1 else 'are'} too few for Wilcoxon's test"
        f"{correction} to find any difference, however large; {fewest} could."
    )


def p_value(p: float) -> str:
    """Write "p = 0.031", or "p < 0.001"."""
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def share(count: float, total: float) -> str:
    """Write `count` as a percentage of `total`."""
    return f"{100 * count / total:.1f}%"
