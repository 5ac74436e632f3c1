"""When a gap to the exact optimum counts as none."""

SOLVED_GAP = 1e-3
GAP_FLOOR = 1e-9
"""Smaller gaps are near the exact solver's own tolerance, and count as equal."""
FUNCTION_FLOOR = 1e-8
"""On a test function, a value under this counts as solved, as is usual."""
