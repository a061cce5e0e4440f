"""The colours of every page and chart. In a page's styles each is a variable: `var(--ink)`."""

from collections.abc import Iterable, Sequence
from itertools import cycle

# The blue and the red are darkened from Okabe and Ito's blue and vermilion, which readers with any
# of the common colour blindnesses tell apart. They also differ in lightness, for grey print.
PALETTE = {
    "blue": "#17508f",
    "red": "#c8500a",
    "ink": "#2b2218",
    "faint": "#6b5d49",
    "rule": "#c9bb9c",
    "paper": "#f5edd6",
    "page": "#fcf9f0",
    "gold": "#e8ad1c",
}

# Contingents keep their side's hue, and differ from it in lightness.
_SHADES = {
    PALETTE["blue"]: ("#3f8fc9", "#0a2340", "#6f86a6"),
    PALETTE["red"]: ("#5c2406", "#d98a2b", "#a3705a"),
}

TroopColours = dict[tuple[str, str | None], str]
"""By side and contingent, which is None for the side's own troops."""

_BLUE, _RED = ("blue", "fren", "fran"), ("red",)


def side_colours(sides: Sequence[str]) -> dict[str, str]:
    """The first side is blue and the second red, unless that would paint the French red."""
    first, second = (
        name.casefold().startswith(_BLUE) - name.casefold().startswith(_RED) for name in sides
    )
    colours = ("red", "blue") if second > first else ("blue", "red")
    return {side: PALETTE[colour] for side, colour in zip(sides, colours, strict=True)}


def troop_colours(sides: Sequence[str], troops: Iterable[tuple[str, str | None]]) -> TroopColours:
    """The colour of each side, and of each `(side, contingent)` among `troops`.

    A side's fourth contingent has its first one's shade again.
    """
    present, found = set(troops), TroopColours()
    for side, colour in side_colours(sides).items():
        names = sorted(name for own, name in present if own == side and name)
        found[side, None] = colour
        found.update(zip([(side, name) for name in names], cycle(_SHADES[colour])))
    return found
