"""How combat systems word their rulings."""

from collections.abc import Mapping

from battlesim.core.words import Weapon

CAUSES: dict[Weapon, str] = {"small_arms": "musketry", "guns": "artillery"}
"""What the men who are lost to each weapon are put down to."""


def itemised(base: int, modifiers: Mapping[str, int]) -> str:
    """A total with its working: `4 (3, short range +1)`."""
    items = [f"{name.replace('_', ' ')} {value:+d}" for name, value in modifiers.items() if value]
    if not items:
        return str(base)
    return f"{base + sum(modifiers.values())} ({base}, {', '.join(items)})"


def worded(modifiers: Mapping[str, float]) -> str:
    """Modifiers for a note: ` (flank +2, village -1.5)`, or nothing if there are none."""
    items = [f"{name.replace('_', ' ')} {by:+.2g}" for name, by in modifiers.items() if by]
    return f" ({', '.join(items)})" if items else ""
