"""The colours of every page and chart. In a page's styles each is a variable: `var(--ink)`."""

from collections.abc import Sequence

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

_BLUE, _RED = ("blue", "fren", "fran"), ("red",)


def side_colours(sides: Sequence[str]) -> dict[str, str]:
    """The first side is blue and the second red, unless that would paint the French red."""
    first, second = (
        name.casefold().startswith(_BLUE) - name.casefold().startswith(_RED) for name in sides
    )
    colours = ("red", "blue") if second > first else ("blue", "red")
    return {side: PALETTE[colour] for side, colour in zip(sides, colours, strict=True)}
