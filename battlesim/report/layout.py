"""The pieces that terminal reports are made of."""

from collections.abc import Sequence
from typing import Protocol

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from battlesim.core.measures import clock

STAGE_HEADINGS = ("write", "delay", "wait", "ride", "seek", "react")
"""For the columns of a ledger, in the order of `STAGES`."""


class Timed(Protocol):
    """A sentence, and its seconds from the start."""

    @property
    def t(self) -> int: ...
    @property
    def text(self) -> str: ...


def spaced(*blocks: RenderableType) -> Group:
    """The blocks, with a blank line between each two."""
    return Group(*[part for block in blocks for part in (Text(), block)][1:])


def table(title: str, headings: Sequence[str]) -> Table:
    """An empty table: a column of labels, which may wrap, then of figures, which may not."""
    made = Table(
        title=Text(title, style="bold"),
        title_justify="left",
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
        min_width=min(len(title), 80),
    )
    made.add_column(Text(headings[0]), overflow="fold")
    for heading in headings[1:]:
        made.add_column(Text(heading), justify="right", no_wrap=True, overflow="fold")
    return made


def timeline(title: str, start: int, lines: Sequence[Timed]) -> Group:
    """Sentences beside their times of day."""
    grid = Table.grid(padding=(0, 2))
    grid.add_column(no_wrap=True)
    grid.add_column()
    times = [clock(start, line.t) for line in lines]
    for time, before, line in zip(times, [None, *times], lines, strict=False):
        grid.add_row("" if time == before else time, Text(line.text))
    return Group(Text(title), grid)
