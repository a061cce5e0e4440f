"""Estimates as people read them, for the terminal and for a notebook."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from html import escape
from math import ceil, floor

from battlesim.studies.stats.intervals import Estimate
from battlesim.studies.stats.summary import Summary

FINE_FROM = 1000
"""From this many battles on, tenths of a point mean something."""
_FINEST = 3
ALONE = "Each bracket stands alone: of twenty changes that do nothing, expect one to miss zero."

Line = tuple[str, list[str]]
"""A label, and its cells."""


def points(estimate: Estimate, n: int, signed: bool = False) -> tuple[str, str, str]:
    """A share's value, low and high, in hundredths. Rounding never hides the interval's width,
    nor which side of zero it is on."""
    numbers = [100 * (estimate.value or 0), 100 * estimate.low, 100 * estimate.high]
    digits = int(n >= FINE_FROM)
    while digits < _FINEST and round(numbers[1], digits) == round(numbers[2], digits):
        digits += 1

    def enough(number: float) -> int:
        """A figure on one side of zero must not print as zero."""
        finer = (more for more in range(digits, _FINEST) if round(number, more))
        return next(finer, _FINEST) if signed and estimate.sign else digits

    value, low, high = (_figure(x, enough(x), signed) for x in numbers)
    return value, low, high


def in_points(figure: str) -> str:
    """`-1 point`, `1.0 points`, `2 to 5 points`."""
    return f"{figure} point{'s' * (figure.lstrip('+-') != '1')}"


def allowing(comparisons: int) -> str:
    """What follows an interval that has been widened: `, allowing for 40 comparisons`."""
    return f", allowing for {comparisons:,} comparisons" * (comparisons > 1)


def change_in_points(change: Estimate, n: int, comparisons: int) -> str:
    """`-15 points (95% interval -21 to -9, allowing for 4 comparisons)`."""
    value, low, high = points(change, n, signed=True)
    return f"{in_points(value)} (95% interval {low} to {high}{allowing(comparisons)})"


def share(estimate: Estimate, n: int, signed: bool = False) -> str:
    """`41 [34, 48]`, or `-15 [-21, -9]`."""
    return "-" if estimate.value is None else "{} [{}, {}]".format(*points(estimate, n, signed))


def men(estimate: Estimate, signed: bool = False) -> str:
    """`1,210 [1,160, 1,260]`."""
    if estimate.value is None:
        return "-"
    numbers = [estimate.value, estimate.low, estimate.high]
    if round(estimate.low) == round(estimate.high):  # Rounding must not hide the width.
        numbers[1:] = floor(estimate.low), ceil(estimate.high)
    return "{} [{}, {}]".format(*(_figure(x, 0, signed) for x in numbers))


def chance_lines(summary: Summary, label: str) -> Iterator[Line]:
    """The arm's chances, and under them the change from its baseline."""
    yield label, [share(estimate, summary.n) for estimate in summary.wins.values()]
    if change := summary.versus_baseline:
        yield "  change", [share(e, change.pairs, signed=True) for e in change.wins.values()]


def loss_lines(summary: Summary, label: str) -> Iterator[Line]:
    """The arm's mean losses, and under them the change from its baseline."""
    yield label, [men(estimate) for estimate in summary.casualties.values()]
    if change := summary.versus_baseline:
        yield "  change", [men(e, signed=True) for e in change.casualties.values()]


def grids(
    summaries: Sequence[Summary], label: Callable[[Summary], str]
) -> Mapping[str, tuple[list[str], list[list[Line]]]]:
    """By title, each table's headings and the lines of each arm."""
    first = summaries[0]
    return {
        "Chance to win, %": (
            list(first.wins),
            [list(chance_lines(summary, label(summary))) for summary in summaries],
        ),
        "Men lost, on average": (
            list(first.casualties),
            [list(loss_lines(summary, label(summary))) for summary in summaries],
        ),
    }


def as_html(heading: str, summaries: Sequence[Summary], notes: Sequence[str]) -> str:
    """The tables, for a notebook."""
    html = [f"<p><b>{escape(heading)}</b></p>"]
    for title, (headings, arms) in grids(summaries, lambda summary: summary.arm.name).items():
        html.append(f"<table><tr>{_cells('th', title, headings)}</tr>")
        html += [f"<tr>{_cells('td', *line)}</tr>" for lines in arms for line in lines]
        html.append("</table>")
    if any(summary.versus_baseline for summary in summaries):
        notes = [ALONE, *notes]
    return "\n".join(html + [f"<p>{escape(note)}</p>" for note in notes])


def _cells(tag: str, label: str, cells: Sequence[str]) -> str:
    first = f'<{tag} style="text-align: left; white-space: pre-wrap">{escape(label)}</{tag}>'
    return first + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells)


def _figure(number: float, digits: int, signed: bool) -> str:
    return f"{number:{'+' if signed and round(number, digits) else ''}z,.{digits}f}"
