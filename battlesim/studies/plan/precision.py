"""When a study that asks for a precision may stop."""

from collections.abc import Callable
from math import ceil

FEWEST = 200
"""Fewer pairs than this could look tight by luck."""
CAP = 10_000
"""Enough for 0.02 even if every pair ends differently."""
_STEP = 50


def replications(precision: float, cap: int, half_width_after: Callable[[int], float]) -> int:
    """Ask for more and more replications until the interval is tight enough, or `cap` is reached.

    The rule looks at the width alone, never at whether an effect has appeared. Its steps depend on
    the rows alone, so a resumed study stops where an unbroken one would.
    """
    n = FEWEST
    while (half_width := half_width_after(n)) > precision and n < cap:
        needed = min(n * (half_width / precision) ** 2, 2 * n)
        n = min(max(ceil(needed / _STEP) * _STEP, n + _STEP), cap)
    return n
