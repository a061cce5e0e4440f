"""The kinds of chart. They know nothing of studies. Importing this imports matplotlib.

Margins are set in inches, because fitting them to the text would double the time to draw.
"""

import io
import textwrap
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import ceil
from typing import Any, NamedTuple

import matplotlib.axis
import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, MultipleLocator

from battlesim.core.measures import DAY, MINUTE
from battlesim.report.pages.palette import PALETTE
from battlesim.studies.stats.intervals import Estimate, Numbers

INK, FAINT, _RULE, _PAGE, _GOLD = (PALETTE[n] for n in ("ink", "faint", "rule", "page", "gold"))
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "font.family": "serif",
    # The first comes with matplotlib. The others are as wide, for whatever shows the SVG.
    "font.serif": ["STIXGeneral", "Times New Roman", "Liberation Serif"],
    "font.size": 12.5,
    "svg.fonttype": "none",
    "svg.hashsalt": "report",
    "legend.frameon": False,
    "axes.axisbelow": True,
    "grid.color": _RULE,
    "grid.linewidth": 0.4,
    **dict.fromkeys(("axes.spines.top", "axes.spines.right", "axes.spines.left"), False),
    **dict.fromkeys(("text.color", "axes.labelcolor"), INK),
    **dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color"), FAINT),
    **dict.fromkeys(("figure.facecolor", "axes.facecolor"), _PAGE),
    "ytick.left": False,
}
_WIDTH, _DPI = 10.0, 160
_ABOVE, _BELOW, _EDGE = 0.95, 0.7, 0.15
_LETTER, _LONGEST_LINE = 0.078, 42
_CLOCK_STEPS = [minutes * MINUTE for minutes in (1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720)]
_GAP = "\N{NO-BREAK SPACE}"
"""An SVG's viewer drops plain spaces at the ends of a text."""


class Style(NamedTuple):
    """How one side is drawn. Its marker tells it apart where colour does not."""

    name: str
    colour: str
    marker: str


class Axis(NamedTuple):
    """How a quantity's values are written. Seconds get round times, counted from `start`."""

    label: str
    worded: Callable[[float], str]
    is_seconds: bool = False
    start: int = 0


class Row(NamedTuple):
    """A line of a forest plot. Without an estimate, it is a heading."""

    label: str
    estimate: Estimate | None = None
    style: Style | None = None
    figures: str = ""
    record: float | None = None
    """What really happened, to be marked beside it."""


class Panel(NamedTuple):
    """Chances against a setting. `mark` is a place along it, and what happens there."""

    title: str
    xs: Sequence[float]
    chances: Mapping[Style, Sequence[Estimate]]
    ticks: Mapping[float, str]
    mark: tuple[float, str] | None = None


class Bar(NamedTuple):
    """A stacked bar. Without parts, it is a heading."""

    label: str
    parts: Sequence[float] = ()
    figures: str = ""


def exported(draw: Callable[[], Figure]) -> tuple[bytes, bytes]:
    """The figure as SVG and as PNG, whatever the user's own matplotlib settings."""
    svg, png = io.BytesIO(), io.BytesIO()
    with matplotlib.style.context(_STYLE, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = draw()
        figure.savefig(svg, format="svg", metadata={"Date": None})
        figure.savefig(png, format="png", dpi=_DPI, pil_kwargs={"compress_level": 3})
    return svg.getvalue(), png.getvalue()


def forest(title: str, axis: str, rows: Sequence[Row], signed: bool) -> Figure:
    """Shares, in hundredths, with their intervals. If `signed`, one that may be zero is hollow."""
    labels = [(row.label, row.estimate is None) for row in rows]
    figure, (axes,) = _labelled_rows(title, labels, 0.36, right=1.75)
    for y, (_, estimate, style, figures, _) in enumerate(rows):
        if estimate and style and estimate.value is not None:
            axes.plot([100 * estimate.low, 100 * estimate.high], [y, y], color=style.colour, lw=2)
            face = _PAGE if signed and not estimate.sign else style.colour
            axes.plot(100 * estimate.value, y, style.marker, color=style.colour, mfc=face, ms=8)
            _beside(axes, y, figures)
    if signed:
        axes.axvline(0, color=INK, lw=1, zorder=1)
    else:
        axes.set_xlim(-2, 102)
    axes.set_xlabel(axis)
    _style_legend(figure, list(dict.fromkeys(row.style for row in rows if row.style)))
    return figure


def estimates(title: str, axis: Axis, rows: Sequence[Row], mark: float | None = None) -> Figure:
    """Any quantity with its intervals. `mark` is a value to rule a line at."""
    labels = [(row.label, row.estimate is None) for row in rows]
    right = 0.4 + _LETTER * max(len(row.figures) for row in rows)
    figure, (axes,) = _labelled_rows(title, labels, 0.36, right)
    for y, (_, estimate, style, figures, record) in enumerate(rows):
        if estimate and style:
            axes.plot([estimate.low, estimate.high], [y, y], color=style.colour, lw=2)
            if estimate.value is not None:
                axes.plot(estimate.value, y, style.marker, color=style.colour, ms=8)
            _beside(axes, y, figures)
        if record is not None:
            axes.plot(record, y - 0.24, "D", color=INK, mfc=_GOLD, ms=7)
    if any(row.record is not None for row in rows):
        signs = [("D", _GOLD, ""), ("o", INK, "-")]
        lines = [Line2D([], [], color=INK, marker=m, mfc=face, ls=ls) for m, face, ls in signs]
        _legend(figure, lines, ["the record", "the runs, and their median"])
    if mark is not None:
        axes.axvline(mark, color=INK, lw=1, zorder=1)
    _graduate(axes.xaxis, axis)
    return figure


def response(
    title: str, along: Axis, up: Axis, lines: Mapping[Style, Mapping[float, Estimate]]
) -> Figure:
    """Any quantity against a setting: a line for each style, with its interval as a band."""
    figure = _titled_figure(title, 3.5)
    axes = _axes(figure, 1.1, _ABOVE, _WIDTH - 1.5, 3.5)
    for style, points in lines.items():
        value, low, high = np.array([(e.value, e.low, e.high) for e in points.values()], float).T
        axes.fill_between(list(points), low, high, color=style.colour, alpha=0.16, lw=0)
        axes.plot(list(points), value, color=style.colour, marker=style.marker)
    axes.grid(axis="y")
    _graduate(axes.xaxis, along)
    _graduate(axes.yaxis, up)
    if len(lines) > 1:
        _style_legend(figure, list(lines))
    return figure


def trials(
    title: str,
    axes_of: tuple[Axis, Axis],
    style: Style,
    dots: Sequence[tuple[float, Estimate, int]],
    answer: tuple[float, Estimate] | None,
    rules: Mapping[str, float],
) -> Figure:
    """A dot for each place, estimate and count; an `answer` with its interval; and level lines."""
    figure = _titled_figure(title, 3.5)
    axes = _axes(figure, 1.1, _ABOVE, _WIDTH - 1.5, 3.5)
    most = max(n for _, _, n in dots)
    for x, level, n in dots:
        axes.plot([x, x], [level.low, level.high], color=style.colour, lw=1, alpha=0.3)
        size = 3 + 7 * (n / most) ** 0.5
        axes.plot(x, level.value or 0, style.marker, color=style.colour, ms=size, alpha=0.75)
    signs = {"a trial: the larger, the more battles": axes.lines[1]}
    if answer is not None:
        x, level = answer
        axes.plot([x, x], [level.low, level.high], color=INK, lw=2)
        (signs["on fresh seeds"],) = axes.plot(x, level.value or 0, "D", color=INK, mfc=_GOLD, ms=9)
    for (name, value), dashes in zip(rules.items(), ("--", ":"), strict=False):
        signs[name] = axes.axhline(value, color=INK, lw=1, ls=dashes)
    axes.grid(axis="y")
    _graduate(axes.xaxis, axes_of[0])
    _graduate(axes.yaxis, axes_of[1])
    _legend(figure, list(signs.values()), list(signs))
    return figure


def _graduate(ruler: matplotlib.axis.Axis, axis: Axis) -> None:
    ruler.set_label_text(_fitted(axis.label, 100))
    ruler.set_major_formatter(lambda value, _: axis.worded(value))
    if axis.is_seconds:
        low, high = ruler.get_view_interval()
        fitting = (step for step in _CLOCK_STEPS if abs(high - low) <= 7 * step)
        step = next(fitting, DAY * ceil(abs(high - low) / 7 / DAY))
        ruler.set_major_locator(MultipleLocator(step, -axis.start % step))


def curves(title: str, axis: str, panels: Sequence[Panel]) -> Figure:
    """A plot for each panel, with each side's chance as a line and its interval as a band."""
    figure, all_axes = _panels(title, axis, panels)
    for axes, panel in zip(all_axes, panels, strict=True):
        for style, chances in panel.chances.items():
            value, low, high = 100 * np.array([(e.value, e.low, e.high) for e in chances], float).T
            if style.marker:
                axes.fill_between(panel.xs, low, high, color=style.colour, alpha=0.16, lw=0)
            dashes = "-" if style.marker else ":"
            axes.plot(
                panel.xs, value, color=style.colour, marker=style.marker, ls=dashes, clip_on=False
            )
        if panel.mark:
            x, text = panel.mark
            axes.axvline(x, color=INK, lw=0.8, ls="--")
            if len(panels) == 1:
                align = "left" if x < np.mean(axes.get_xlim()) else "right"
                axes.text(x, 98, f"{_GAP * 2}{text}{_GAP * 2}", ha=align, va="top", style="italic")
    return figure


def scatters(title: str, panels: Sequence[Panel]) -> Figure:
    """A scatter plot for each panel, with a dot for each arm's chance."""
    figure, all_axes = _panels(title, "", panels)
    for axes, panel in zip(all_axes, panels, strict=True):
        for style, chances in panel.chances.items():
            axes.set_xlim(min(panel.ticks), max(panel.ticks))
            ys = [100 * (chance.value or 0) for chance in chances]
            axes.plot(
                panel.xs, ys, style.marker, color=style.colour, ms=5, alpha=0.55, clip_on=False
            )
    return figure


def histograms(
    title: str, labels: Sequence[str], lost: Mapping[Style, Sequence[Numbers]]
) -> Figure:
    """For each side, a histogram a label, with a stroke at the mean. All share their scales."""
    pitch = float(np.clip(3 / len(labels), 0.45, 1.0))
    figure, all_axes = _labelled_rows(
        title, [(label, False) for label in labels], pitch, 0.3, len(lost)
    )
    samples = [sample for of_side in lost.values() for sample in of_side]
    bins = int(np.clip(2 * np.sqrt(np.median([len(sample) for sample in samples])), 10, 36))
    edges = np.linspace(0, max(1.0, *(sample.max() for sample in samples)), bins + 1)
    for axes, (style, of_side) in zip(all_axes, lost.items(), strict=True):
        shares = [np.histogram(sample, edges)[0] / len(sample) for sample in of_side]
        tallest = max(share.max() for share in shares)
        for y, (sample, share) in enumerate(zip(of_side, shares, strict=True)):
            foot = y + 0.4
            tops = foot - 0.82 * share / tallest
            axes.stairs(tops, edges, baseline=foot, fill=True, color=style.colour, alpha=0.7, lw=0)
            axes.axhline(foot, color=_RULE, lw=0.6)
            axes.plot([sample.mean()] * 2, [foot, y - 0.3], color=INK, lw=1.4)
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.set_xlabel(f"Men lost: {_fitted(style.name, 28)}")
    _legend(figure, [Line2D([], [], color=INK, marker="|", ms=12, mew=1.4, ls="")], ["mean"])
    return figure


def stacks(title: str, axis: str, parts: Mapping[str, str], bars: Sequence[Bar]) -> Figure:
    """`parts` gives the name and the colour of each part of a bar."""
    figure, (axes,) = _labelled_rows(title, [(bar.label, not bar.parts) for bar in bars], 0.36, 2.2)
    for y, bar in enumerate(bars):
        if bar.parts:
            lefts = np.cumsum(bar.parts) - bar.parts
            axes.barh(y, bar.parts, 0.66, lefts, color=list(parts.values()), ec=_PAGE, lw=0.6)
            _beside(axes, y, bar.figures)
    axes.set_xlim(left=0)
    axes.set_xlabel(axis)
    _legend(figure, [Patch(color=colour) for colour in parts.values()], list(parts))
    return figure


def _titled_figure(title: str, height: float) -> Figure:
    """A chart carries its title, so that it can stand alone on a slide."""
    figure = Figure(figsize=(_WIDTH, _ABOVE + height + _BELOW))
    place = _EDGE / _WIDTH, 1 - 0.12 / figure.get_figheight()
    figure.text(*place, _fitted(title, 92), size=16, va="top")
    return figure


def _axes(figure: Figure, left: float, top: float, width: float, height: float) -> Axes:
    tall = figure.get_figheight()
    return figure.add_axes(
        (left / _WIDTH, 1 - (top + height) / tall, width / _WIDTH, height / tall)
    )


def _labelled_rows(
    title: str, labels: Sequence[tuple[str, bool]], pitch: float, right: float, columns: int = 1
) -> tuple[Figure, list[Axes]]:
    """Axes with a row for each label, from the top. A label that is flagged is a heading."""
    texts = [_fitted(t, 100) if head else _fitted(t, _LONGEST_LINE, 2) for t, head in labels]
    names = [text for text, (_, head) in zip(texts, labels, strict=True) if not head]
    left = 0.6 + _LETTER * max(len(line) for name in names for line in name.split("\n"))
    height = max(pitch, 0.46 * any("\n" in name for name in names)) * len(labels)
    height = max(height, 2 * pitch)
    figure, gap = _titled_figure(title, height), 0.4
    width = (_WIDTH - left - right + gap) / columns
    found = [_axes(figure, left + n * width, _ABOVE, width - gap, height) for n in range(columns)]
    for axes in found:
        axes.set(ylim=(len(labels) - 0.5, -0.5), yticks=[])
        axes.grid(axis="x")
    indent = 0.2 * any(head for _, head in labels)
    for y, (text, (_, head)) in enumerate(zip(texts, labels, strict=True)):
        figure.text(
            (_EDGE + indent * (not head)) / _WIDTH,
            1 - (_ABOVE + height * (y + 0.5) / len(labels)) / figure.get_figheight(),
            text,
            va="center",
            linespacing=0.95,
            weight="bold" if head else "normal",
            bbox={"fc": _PAGE, "lw": 0, "pad": 2} if head else None,
        )
    return figure, found


def _panels(title: str, axis: str, panels: Sequence[Panel]) -> tuple[Figure, list[Axes]]:
    columns = 2 if len(panels) == 4 else min(len(panels), 3)
    lines, alone = ceil(len(panels) / columns), len(panels) == 1
    head = 0.45 * any(panel.title for panel in panels)
    height, left, gap = 3.5 if alone else 2.0, 0.8, 0.55
    figure = _titled_figure(title, lines * (head + height + gap) - gap)
    width = (_WIDTH - left + 0.2) / columns

    def each() -> Iterator[Axes]:
        for number, panel in enumerate(panels):
            line, column = divmod(number, columns)
            top = _ABOVE + head + line * (head + height + gap)
            axes = _axes(figure, left + column * width, top, width - gap, height)
            axes.set_title(_fitted(panel.title, 108 // columns, 2), size=12.5, y=1.02)
            axes.set_ylim(0, 100)
            axes.set_yticks([0, 25, 50, 75, 100], ["0", "25", "50", "75", "100%"])
            axes.tick_params(labelleft=not column, labelsize=12.5 if alone else 11)
            axes.set_xticks(list(panel.ticks), list(panel.ticks.values()))
            axes.grid(axis="y")
            yield axes

    found = list(each())
    figure.text(0.52, 0.14 / figure.get_figheight(), _fitted(axis, 100), ha="center")
    _style_legend(figure, list(panels[0].chances))
    return figure, found


def _beside(axes: Axes, y: int, text: str) -> None:
    axes.text(1.03, y, text, transform=axes.get_yaxis_transform(), va="center")


def _style_legend(figure: Figure, styles: Sequence[Style]) -> None:
    lines = [
        Line2D([], [], color=i.colour, marker=i.marker, ls="-" if i.marker else ":") for i in styles
    ]
    _legend(figure, lines, [_fitted(style.name, 36) for style in styles])


def _legend(figure: Figure, signs: Sequence[Line2D | Patch], names: Sequence[str]) -> None:
    place = 0.05 / _WIDTH, 1 - 0.42 / figure.get_figheight()
    figure.legend(
        signs,
        [_GAP + name for name in names],  # A name that starts with `_` would be left out.
        loc="upper left",
        bbox_to_anchor=place,
        ncols=len(names),
        borderaxespad=0.2,
        handlelength=1.4,
        handletextpad=0.2,
        columnspacing=1.3,
    )


def _fitted(text: str, width: int, lines: int = 1) -> str:
    """The text wrapped to fit, without the control characters that XML forbids.

    A long one is cut in the middle, as arms' names differ at their ends.
    """
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    room = width * lines
    while True:
        cut = text if len(text) <= room else f"{text[: room // 2]}…{text[1 - room // 2 :]}"
        wrapped = textwrap.wrap(cut, width)
        if len(wrapped) <= lines:
            return "\n".join(wrapped)
        room -= 2
