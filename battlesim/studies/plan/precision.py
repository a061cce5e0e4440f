"""When each arm of a study that asks for a precision may stop."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil

from battlesim.studies.plan.arms import Plan

FEWEST = 200
"""Fewer pairs than this could look tight by luck."""
CAP = 10_000
"""Enough for 0.02 even if every pair ends differently."""
_STEP = 50


def counts(
    plan: Plan,
    precision: float,
    cap: int,
    half_widths_after: Callable[[Sequence[int]], Mapping[int, float]],
) -> list[int]:
    """Ask for more replications of each arm until its interval is tight enough, or up to `cap`.

    The rule looks at the width alone, never at whether an effect has appeared. Its steps depend on
    the rows alone, so a resumed study stops where an unbroken one would.
    """
    number = {arm.name: index for index, arm in enumerate(plan.arms)}
    found, is_growing = [FEWEST] * len(plan.arms), True
    while is_growing:
        before = list(found)
        for arm, half_width in half_widths_after(before).items():
            if half_width > precision:
                n = before[arm]
                needed = min(n * (half_width / precision) ** 2, 2 * n)
                found[arm] = min(max(ceil(needed / _STEP) * _STEP, n + _STEP), cap)
                baseline = number[plan.arms[arm].baseline or plan.arms[arm].name]
                found[baseline] = max(found[baseline], found[arm])
        is_growing = found != before
    return found
