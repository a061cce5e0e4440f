"""A picture of the starting position. Import it only to draw one: it imports matplotlib."""

import io
import warnings
from collections.abc import Mapping, Sequence
from math import floor, log10
from pathlib import Path
from typing import Any

import matplotlib.style
import numpy as np
import shapely
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.path import Path as Outline
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

from battlesim.core.errors import InputError, Problem
from battlesim.core.measures import clock
from battlesim.core.orders import Place
from battlesim.core.setup import Force
from battlesim.core.units import Unit
from battlesim.report.map_ground import INK, PAPER, draw_crossings, draw_features, draw_relief
from battlesim.report.map_names import Names, shortened
from battlesim.report.pages.palette import side_colours
from battlesim.scenario import Scenario
from battlesim.scenario.cautions import steps
from battlesim.scenario.chart import Bounds
from battlesim.scenario.muster import Muster, muster
from battlesim.scenario.projections import LOCAL, label
from battlesim.terrain.skyline import POST

"""From Okabe and Ito's palette, which all kinds of colour vision tell apart."""

_STYLE = {"text.parse_math": False, "text.color": INK, "font.size": 9, "svg.hashsalt": "map"}
_DPI = 150
_LONG_SIDE, _SHORT_SIDE = 10.5, 6.5
"""Inches of the map: at most, and at least."""
_LEFT, _BELOW, _ABOVE, _LEGEND = 0.55, 0.6, 0.85, 2.5
_SURROUNDS = 2500.0
"""Metres round the action that are shown, at least, where the map has them."""
_MOST_NAMED = 60
"""With more units than this, only headquarters are named."""
_FLAG = Outline([(0, 0), (0, 2), (1.5, 1.5), (0, 1), (0, 0)])
_WATERS = frozenset({"river", "stream", "lake", "marsh"})
_NAMED_FIRST = ("village", "bridge", "ford", "hill", "place", "river", "lake", "woods")

Corners = NDArray[np.float64]


def write_start_map(scenario: Scenario, path: Path) -> None:
    """Write a PNG, SVG or PDF file, as its suffix says. Nothing is written if drawing fails."""
    picture = io.BytesIO()
    with matplotlib.style.context(_STYLE, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        start_map(scenario).savefig(picture, format=path.suffix[1:].lower())
    try:
        path.write_bytes(picture.getvalue())
    except OSError as error:
        raise InputError(Problem(f"cannot write the map: {error.strerror}", str(path))) from None


def start_map(scenario: Scenario) -> Figure:
    """The figure. Its first axes are the map, in metres."""
    start = muster(scenario)
    setup, frame = start.setup, _frame(start)
    figure, axes = _page(frame)
    names, colours = Names(axes), side_colours([side.name for side in setup.sides])
    window = shapely.box(*frame)
    in_view = [f for f in setup.map.features if f.geometry.dwithin(window, 200)]
    ground = draw_features(axes, in_view) + draw_crossings(axes, start.ground.crossings)
    if setup.map.elevation is not None or any(f.kind == "hill" for f in setup.map.features):
        cell = setup.map.elevation.cell if setup.map.elevation else POST
        ground += draw_relief(axes, start.ground, frame, cell)
    _rule_edges(axes, start, frame)
    _scale_and_north(axes, names, frame)
    _draw_armies(axes, names, start, colours, (frame[2] - frame[0]) / axes.bbox.width)
    _name_places(axes, names, start, window)
    _legend(axes, _army_keys(start, colours) + ground)
    _locator(figure, start, frame)
    when = f"{setup.date}, " * bool(setup.date) + clock(setup.start, 0)
    title = shortened(setup.name, 60)
    above: dict[str, Any] = {"xycoords": "axes fraction", "textcoords": "offset points"}
    axes.annotate(title, (0, 1), (0, 27), size=17, family="serif", weight="bold", **above)
    axes.annotate(f"Starting position, {when}", (0, 1), (0, 10), size=10, **above)
    return figure


def _frame(start: Muster) -> Bounds:
    """All the action, and as much of the map round it as leaves the units large enough to see."""
    setup = start.setup
    targets = [task.target for order in setup.orders for _, task in steps(order)]
    action = np.array(
        [
            *(force.at for force in setup.forces),
            *(corner for unit in start.units.values() for corner in _block(unit, 0.0)),
            *(objective.at for objective in setup.objectives),
            *(target.at for target in targets if isinstance(target, Place)),
        ]
    )
    low, high = action.min(axis=0), action.max(axis=0)
    size = max((high - low).max(), 1000.0)
    drawn = np.reshape(start.chart.bounds or (*low, *high), (2, 2))
    room, margin = max(size / 2, _SURROUNDS), size * 0.1
    low = np.minimum(low - margin, np.maximum(drawn[0], low - room))
    high = np.maximum(high + margin, np.minimum(drawn[1], high + room))
    half = np.maximum(high - low, (high - low).max() * _SHORT_SIDE / _LONG_SIDE) / 2
    (west, south), (east, north) = (low + high) / 2 - half, (low + high) / 2 + half
    return west, south, east, north


def _page(frame: Bounds) -> tuple[Figure, Axes]:
    west, south, east, north = frame
    inches = _LONG_SIDE / max(east - west, north - south)
    wide, tall = (east - west) * inches, (north - south) * inches
    width, height = _LEFT + wide + _LEGEND, _BELOW + tall + _ABOVE
    figure = Figure((width, height), _DPI, facecolor="white")
    FigureCanvasAgg(figure)
    axes = figure.add_axes((_LEFT / width, _BELOW / height, wide / width, tall / height))
    axes.set(xlim=(west, east), ylim=(south, north), facecolor=PAPER, autoscale_on=False)
    return figure, axes


def _rule_edges(axes: Axes, start: Muster, frame: Bounds) -> None:
    """A grid in the scenario's own coordinates, so that a position can be read off the picture."""
    west, south, east, north = frame
    projection = start.chart.projection
    xs, ys = np.linspace(west, east, 20), np.linspace(south, north, 20)
    across, up = projection.unflatten(projection.crs, *np.meshgrid(xs, ys))
    for axis, metres, own, edge in (
        (axes.xaxis, xs, across, across[0]),
        (axes.yaxis, ys, up, up[:, 0]),
    ):
        if not np.isfinite(own).all():
            continue
        lines = MaxNLocator(8, steps=[1, 2, 5, 10]).tick_values(own.min(), own.max())
        axes.contour(
            xs, ys, own, lines, colors="#2b272222", linewidths=0.4, linestyles="-", zorder=1
        )
        ticks, rising = [tick for tick in lines if edge.min() <= tick <= edge.max()], edge.argsort()
        labels = [f"{round(tick, 8) + 0.0:.10g}" for tick in ticks]
        axis.set_ticks(np.interp(ticks, edge[rising], metres[rising]), labels)
    axes.tick_params(labelsize=7.5, colors="#6d665c", length=3)
    for text in axes.get_yticklabels():
        text.set(rotation=90, va="center")
    units = "metres" if projection.crs == LOCAL else shortened(label(projection.crs), 60)
    axes.set_xlabel(f"Positions in {units}", size=7.5, color="#6d665c", loc="right")


def _scale_and_north(axes: Axes, names: Names, frame: Bounds) -> None:
    west, south, east, north = frame
    inch = max(east - west, north - south) / _LONG_SIDE
    power = 10 ** floor(log10(2 * inch))
    length = max(times * power for times in (1, 2, 5) if times * power <= 2 * inch)
    x, y = west + 0.3 * inch, south + 0.2 * inch
    for part in range(4):
        corner, fill = (x + part * length / 4, y), "white" if part % 2 else INK
        axes.add_artist(Rectangle(corner, length / 4, inch / 18, fc=fill, ec=INK, lw=0.6, zorder=8))
    said = f"{length / 1000:g} km" if length >= 1000 else f"{length:g} m"
    for metres, text in ((0, "0"), (length, said)):
        axes.text(x + metres, y + inch / 9, text, ha="center", size=8, zorder=8)
    names.keep_clear(names.box([(x, y), (x + length + 0.2 * inch, y + inch / 4)], 6))
    x, y = east - 0.35 * inch, north - 0.75 * inch
    for side, fill in ((-1, INK), (1, "white")):
        blade = np.array([(0, 0.42), (0, 0.1), (0.1 * side, 0)]) * inch + (x, y)
        axes.fill(*blade.T, fc=fill, ec=INK, lw=0.6, zorder=8)
    axes.text(x, y + 0.47 * inch, "N", ha="center", weight="bold", zorder=8)
    names.keep_clear(names.box([(x, y), (x, y + 0.55 * inch)], 18))


def _at(unit: Unit, offsets: Sequence[tuple[float, float]]) -> Corners:
    """Points so many metres to a unit's right, and ahead of it."""
    turned: Corners = np.array(offsets) @ [(unit.fy, -unit.fx), (unit.fx, unit.fy)]
    return turned + unit.at


def _block(unit: Unit, pixel: float) -> Corners:
    """Its front is true. Its depth is whatever can be seen, unless it stands deep."""
    half = unit.frontage / 2
    deep = {"square": 1.0, "column": 0.5, "march_column": 4.0}.get(unit.formation, 0.0)
    depth = max(unit.frontage * deep, min(13 * pixel, max(half, 8 * pixel)))
    return _at(unit, [(-half, 0), (half, 0), (half, -depth), (-half, -depth)])


def _draw_armies(
    axes: Axes, names: Names, start: Muster, colours: Mapping[str, str], pixel: float
) -> None:
    setup, boxes = start.setup, {}
    shapes: list[tuple[Corners, str, str]] = []
    for name, unit in start.units.items():
        block, colour = _block(unit, pixel), colours[unit.side]
        fill = colour + "50" * (name in start.later)
        nose = _at(unit, [(-4 * pixel, 0), (0, 7 * pixel), (4 * pixel, 0)])
        shapes += [(block, fill, colour), (nose, fill, colour)]
        if unit.branch == "horse":
            shapes.append((block[1:], "white", colour))
        elif unit.branch == "guns":
            turn = np.linspace(0, 2 * np.pi, 12)
            ball = block.mean(axis=0) + np.column_stack([np.cos(turn), np.sin(turn)]) * 3 * pixel
            shapes.append((ball, "white", "none"))
        boxes[name] = names.keep_clear(names.box([*block, *nose]))
    corners, fills, edges = zip(*shapes, strict=True)
    blocks = PolyCollection(corners, fc=fills, ec=edges, lw=0.7, zorder=6, gid="units")
    axes.add_collection(blocks, autolim=False)
    headquarters = [force for force in setup.forces if force.arm == "hq"]
    for force in headquarters:
        size, colour = 20 if force.parent else 28, colours[force.side]
        fill = "white" if force.name in start.later else colour
        axes.plot(*force.at, marker=_FLAG, ms=size, mfc=fill, mec=INK, mew=0.7, zorder=7)
        top = np.add(force.at, np.multiply((0.75, 1.0), size * pixel))
        boxes[force.name] = names.keep_clear(names.box(np.vstack([force.at, top]), 1))
    for objective in setup.objectives:
        fill = colours.get(objective.held_by or "", "#f0e442")
        axes.plot(*objective.at, "*", ms=17, mfc=fill, mec=INK, mew=0.8, zorder=5)
    stars = [names.keep_clear(names.box(objective.at, 15)) for objective in setup.objectives]
    for objective, box in zip(setup.objectives, stars, strict=True):
        names.write(
            shortened(objective.name), box, (0, 1), size=10.5, family="serif", weight="bold"
        )
    _name_forces(names, start, colours, boxes)


def _name_forces(
    names: Names, start: Muster, colours: Mapping[str, str], boxes: Mapping[str, Bbox]
) -> None:
    """Headquarters first, from the top; then the largest units, each behind its front."""

    def rank(force: Force) -> tuple[bool, bool, int]:
        return force.arm != "hq", force.parent is not None, -force.men

    for force in sorted(start.setup.forces, key=rank):
        name, unit = shortened(force.name), start.units.get(force.name)
        if unit and len(start.units) > _MOST_NAMED:
            break
        if force.arrives and force.name in start.later:
            earliest = "from " * (force.arrives.chance < 1)
            name += f" ({earliest}{clock(start.setup.start, force.arrives.t)})"
        behind = (-unit.fx, -unit.fy) if unit else (0, -1)
        font = {"color": colours[force.side], "weight": "normal" if unit else "bold"}
        names.write(name, boxes[force.name], behind, size=7 if unit else 7.5, **font)


def _name_places(axes: Axes, names: Names, start: Muster, window: shapely.Polygon) -> None:
    """A town's streets would bury the map, so roads are named only where there are few."""
    done = {objective.name for objective in start.setup.objectives}
    places = []
    for place in start.setup.places:
        if place.name and place.name not in done and window.contains(shapely.Point(place.at)):
            kinds = start.chart.kinds.get(place.name, frozenset({"place"}))
            rank = next((i for i, kind in enumerate(_NAMED_FIRST) if kind in kinds), None)
            is_road = kinds <= {"road", "track"}
            places.append((len(_NAMED_FIRST) + is_road if rank is None else rank, place, kinds))
    if sum(rank > len(_NAMED_FIRST) for rank, _, _ in places) > 12:
        places = [each for each in places if each[0] <= len(_NAMED_FIRST)]
    for _, place, kinds in sorted(places, key=lambda each: each[0]):
        is_town = "village" in kinds
        colour = "#2d6f94" if kinds <= _WATERS else "#3f5f2e" if "woods" in kinds else "#4a4238"
        font: dict[str, Any] = {"size": 9} if is_town else {"size": 7.5, "style": "italic"}
        box = names.box(place.at, 8 if is_town else 4)
        is_written = names.write(
            shortened(str(place.name)), box, family="serif", color=colour, **font
        )
        if is_written and kinds & {"place", "hill"}:
            axes.plot(*place.at, "^" if "hill" in kinds else "o", ms=2.5, color=colour, zorder=4)


def _army_keys(start: Muster, colours: Mapping[str, str]) -> list[Artist]:
    keys: list[Artist] = []
    for side, colour in colours.items():
        men = sum(unit.men for unit in start.units.values() if unit.side == side)
        keys.append(Patch(color=colour, label=f"{shortened(side, 22)}\n{men:,} men"))
    grey, branches = "#6d665c", {unit.branch for unit in start.units.values()}
    block = Outline([(-2, -1), (2, -1), (2, 1), (-2, 1), (-2, -1)], closed=True)
    hole = Outline(np.flipud(Outline.circle(radius=0.5).vertices), closed=True)
    hollow = Outline([(2, 1), (2, -1), (-2, -1), (2, 1)], closed=True)
    marks: list[tuple[object, str, Any, str]] = [
        ("foot" in branches, "Foot", block, grey),
        ("horse" in branches, "Horse", Outline.make_compound_path(block, hollow), grey),
        ("guns" in branches, "Guns", Outline.make_compound_path(block, hole), grey),
        (start.later, "Arrives later", block, grey + "50"),
        (True, "Headquarters", Outline(np.subtract(_FLAG.vertices, (0.5, 1))), grey),
        (start.setup.objectives, "Objective, in its\nholder's colour", "*", "#f0e442"),
    ]
    return keys + [
        Line2D([], [], ls="", marker=marker, ms=15, mfc=fill, mec=grey, mew=0.7, label=text)
        for is_shown, text, marker, fill in marks
        if is_shown
    ]


def _legend(axes: Axes, keys: Sequence[Artist]) -> None:
    # A label that starts with an underscore would be dropped.
    labels = [f"\N{ZERO WIDTH SPACE}{key.get_label()}" for key in keys]
    place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1.02, 1), "borderaxespad": 0}
    axes.legend(keys, labels, frameon=False, labelspacing=0.65, fontsize=8.5, **place)


def _locator(figure: Figure, start: Muster, frame: Bounds) -> None:
    """The whole map, small, where the picture shows under half of it."""
    if start.chart.bounds is None or not start.setup.map.features:
        return
    whole, shown = shapely.box(*start.chart.bounds), shapely.box(*frame)
    if whole.intersection(shown).area >= whole.area / 2:
        return
    width, height = figure.get_size_inches()
    side = _LEGEND - 0.6
    axes = figure.add_axes((1 - (side + 0.3) / width, _BELOW / height, side / width, 1.6 / height))
    draw_features(axes, start.setup.map.features, weight=0.3)
    axes.plot(*shown.exterior.xy, color=INK, lw=1, zorder=5)
    west, south, east, north = whole.union(shown).bounds
    axes.set(xlim=(west, east), ylim=(south, north), xticks=[], yticks=[], facecolor=PAPER)
    axes.set_aspect(1, anchor="SW")
    axes.set_xlabel("The whole map", size=7.5, color="#6d665c", loc="left")
