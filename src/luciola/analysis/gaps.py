"""When a gap to the exact optimum counts as none."""

SOLVED_GAP = 1e-3
GAP_FLOOR = 1e-9
"""Smaller gaps are near the exact solver's own tolerance, and count as equal."""
