"""Estimates as people read them, for the terminal and for a notebook."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from html import escape
from math import ceil, floor, log10

from battlesim.core.measures import MINUTE, clock
from battlesim.core.wording import count
from battlesim.studies.plan.arms import Asked
from battlesim.studies.stats.intervals import Estimate
from battlesim.studies.stats.outcomes import Level, Shift
from battlesim.studies.stats.summary import Summary
from battlesim.studies.store.tally import DECIDED, MARGIN, Tally

FINE_FROM = 1000
"""From this many battles on, tenths of a point mean something."""
_FINEST = 3
_TRIAL = "  with fresh dice", "  its control"
_MOST_DIGITS = 9
_HEADINGS = {"number": ["mean"], "chance": ["chance, %"], "time": ["mean time", "happens, %"]}
ALONE = "Each bracket stands alone: of twenty changes that do nothing, expect one to miss zero."
NEVER = "In a mean time, never counts as the scenario's end."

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


def caveat(disputes: int = 0) -> str:
    """What intervals cover, when each seed draws this many disputed inputs."""
    ranges = f" and the range of {count(disputes, 'disputed input')}" if disputes else ""
    covered = f"the luck of the dice{ranges}"
    return f"Intervals are 95%, and cover {covered}, not the faults of the model."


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


def figures(
    asked: Asked, estimate: Estimate, n: int, start: int | None = None
) -> tuple[str, str, str]:
    """An outcome's value, low and high: hundredths, numbers or times of day.

    Without the `start` of the battle it is a change, which has a sign, and times are minutes.
    """
    if asked.kind == "chance":
        return points(estimate, n, signed=start is None)
    numbers = [estimate.value or 0, estimate.low, estimate.high]
    if asked.kind == "time" and start is not None:
        value, low, high = (clock(start, t) for t in numbers)
        return value, low, high
    if asked.kind == "time":
        numbers = [seconds / MINUTE for seconds in numbers]
    # Two figures of the width, and at least one of an end that is clear of zero.
    finest = (numbers[2] - numbers[1]) / 10
    if start is None and estimate.sign:
        finest = min(finest, *map(abs, numbers))
    digits = min(max(-floor(log10(finest)), 0), _MOST_DIGITS) if finest > 0 else 0
    value, low, high = (_figure(x, digits, start is None) for x in numbers)
    return value, low, high


def in_units(asked: Asked, figure: str) -> str:
    """The size of a change: `12 points`, `300 men`, `25 min`."""
    if asked.kind == "chance":
        return in_points(figure)
    return figure + (" min" if asked.kind == "time" else " men" * (asked.most is not None))


def bracketed(asked: Asked, estimate: Estimate, n: int, start: int | None = None) -> str:
    """`figures` as a cell: `12:10 [11:55, 12:25]`."""
    if estimate.value is None:
        return "-"
    return "{} [{}, {}]".format(*figures(asked, estimate, n, start))


def outcome_lines(summary: Summary, label: str, asked: Asked, start: int) -> Iterator[Line]:
    """The arm's mean of one outcome, and under it the change from its baseline."""
    level: Level = summary.outcomes[asked.name]
    happened = [share(level.happened, level.n)] if level.happened else []
    yield label, [bracketed(asked, level, level.n, start), *happened]
    if change := summary.versus_baseline:
        shift: Shift = change.outcomes[asked.name]
        happened = [share(shift.happened, shift.pairs, signed=True)] if shift.happened else []
        unit = " min" * (asked.kind == "time" and shift.value is not None)
        yield "  change", [bracketed(asked, shift, shift.pairs) + unit, *happened]


def margin_lines(summary: Summary, label: str) -> Iterator[Line]:
    """How the arm's battles ended."""
    yield label, [share(each, summary.n) for each in summary.outcomes[MARGIN].shares.values()]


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
    tally: Tally, summaries: Sequence[Summary], label: Callable[[Summary], str]
) -> Mapping[str, tuple[list[str], list[list[Line]]]]:
    """By title, each table's headings and the lines of each arm."""

    def of_arms(lines: Callable[[Summary, str], Iterator[Line]]) -> list[list[Line]]:
        found = []
        for summary in summaries:
            level, *change = lines(summary, label(summary))
            trial = (next(lines(*each)) for each in zip(summary.trial, _TRIAL, strict=False))
            found.append([level, *trial, *change])
        return found

    first = summaries[0]
    found = {
        "Chance to win, %": (list(first.wins), of_arms(chance_lines)),
        "Men lost, on average": (list(first.casualties), of_arms(loss_lines)),
    }
    for name, asked in tally.outcomes.items():
        lines = partial(outcome_lines, asked=asked, start=tally.plan.start)
        if asked in tally.named:
            found[f"“{name}”"] = _HEADINGS[asked.kind], of_arms(lines)
        elif name == MARGIN:
            found["How it ended, %"] = list(first.outcomes[name].shares), of_arms(margin_lines)
        elif name == DECIDED:
            found["When the loser gave way"] = _HEADINGS[asked.kind], of_arms(lines)
    return found


def as_html(heading: str, tally: Tally, summaries: Sequence[Summary], notes: Sequence[str]) -> str:
    """The tables, for a notebook."""
    html = [f"<p><b>{escape(heading)}</b></p>"]
    for title, (headings, arms) in grids(tally, summaries, lambda each: each.arm.name).items():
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
