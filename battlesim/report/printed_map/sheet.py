"""The page of a printed map: its frame, its ground, its legend and its caption."""

import io
import textwrap
import warnings
from collections.abc import Sequence
from math import floor, log10
from pathlib import Path
from typing import Any

import matplotlib.style
import numpy as np
import shapely
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from battlesim.core.measures import Point
from battlesim.core.orders import Place
from battlesim.report.outputs import PICTURE
from battlesim.report.pages.palette import TroopColours, troop_colours
from battlesim.report.printed_map.armies import (
    army_keys,
    block_of,
    draw_arrows,
    draw_forces,
    name_forces,
)
from battlesim.report.printed_map.ground import (
    INK,
    PAPER,
    draw_crossings,
    draw_features,
    draw_relief,
)
from battlesim.report.printed_map.labels import Labels, shortened
from battlesim.report.printed_map.scene import Scene
from battlesim.scenario.maps.loaded_map import Bounds
from battlesim.scenario.maps.projections import LOCAL, label
from battlesim.terrain.sight.skyline import POST

_STYLE = {
    "text.parse_math": False,
    "text.color": INK,
    "font.size": 9,
    "svg.hashsalt": "map",
    "pdf.fonttype": 42,
}
_DPI = 150
_LONG_SIDE, _SHORT_SIDE = 10.5, 6.5
"""Inches of the map: at most, and at least."""
_LEFT, _BELOW, _ABOVE, _LEGEND = 0.55, 0.6, 0.85, 2.5
_LETTERS_AN_INCH, _LINE = 11.5, 0.2
_SURROUNDS = 2500.0
"""Metres round the action that are shown, at least, where the map has them."""
_MOST_NAMED = 80
"""With more units than this in a map or its close-up, only headquarters are named there."""
_CROWD, _CROWD_METRES, _LEAST_ZOOM = 12, 2500.0, 2.5
"""So many units, each this near the next, get a close-up if it would show them this much larger."""
_WATERS = frozenset({"river", "stream", "lake", "marsh"})
_NAMED_FIRST = ("village", "bridge", "ford", "hill", "place", "river", "lake", "woods")


def write_map(scene: Scene, path: Path) -> None:
    """Write a PNG, SVG or PDF file, as its suffix says. Nothing is written if drawing fails."""
    picture = io.BytesIO()
    with matplotlib.style.context(_STYLE, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        drawn(scene).savefig(picture, format=path.suffix[1:].lower())
    PICTURE.write(path, picture.getvalue())


def drawn(scene: Scene) -> Figure:
    """The figure. Its first axes are the map, in metres, and its second any close-up."""
    setup, frame = scene.setup, _frame(scene)
    close = _close_up(scene, frame)
    figure, axes, beside = _page(frame, close, scene.caption)
    troops = ((force.side, force.contingent) for force in setup.forces)
    colours = troop_colours([side.name for side in setup.sides], troops)
    ground = _draw(axes, scene, frame, colours, close)
    _legend(axes, army_keys(scene, colours) + ground)
    _locator(figure, scene, frame)
    title = shortened(setup.name, 60)
    above: dict[str, Any] = {"xycoords": "axes fraction", "textcoords": "offset points"}
    axes.annotate(title, (0, 1), (0, 27), size=17, family="serif", weight="bold", **above)
    axes.annotate(scene.subtitle, (0, 1), (0, 10), size=10, **above)
    if close is not None and beside is not None:
        _draw(beside, scene, close, colours, None)
        beside.annotate("The framed part, larger", (0, 1), (0, 10), size=10, **above)
        axes.plot(*shapely.box(*close).exterior.xy, color=INK, lw=0.9, zorder=5)
    return figure


def _draw(
    axes: Axes,
    scene: Scene,
    frame: Bounds,
    colours: TroopColours,
    close: Bounds | None,
) -> list[Artist]:
    """Draw the ground and the armies, and give the ground's legend keys. Names in `close` are
    left to the close-up, but for its objectives and commanders in chief."""
    setup, labels, window = scene.setup, Labels(axes), shapely.box(*frame)
    in_view = [f for f in setup.map.features if f.geometry.dwithin(window, 200)]
    keys = draw_features(axes, in_view) + draw_crossings(axes, scene.ground.crossings)
    if setup.map.elevation is not None or any(f.kind == "hill" for f in setup.map.features):
        cell = setup.map.elevation.cell if setup.map.elevation else POST
        keys += draw_relief(axes, scene.ground, frame, cell)
    _rule_edges(axes, scene, frame)
    _scale_and_north(axes, labels, frame)
    draw_arrows(axes, colours, scene.arrows)
    pieces = [piece for piece in scene.pieces if _is_in(window, piece.at)]
    boxes = draw_forces(axes, labels, colours, pieces)
    _draw_objectives(axes, labels, scene, colours, window)
    rest = window if close is None else window.difference(shapely.box(*close))
    named = [piece for piece in pieces if piece.is_chief or _is_in(rest, piece.at)]
    are_few = sum(piece.branch != "hq" for piece in pieces) <= _MOST_NAMED
    units = [piece for piece in named if piece.branch != "hq" and are_few]
    places = _places(scene, rest)
    # A reader finds his way by the towns, so they come before all but the generals.
    name_forces(labels, colours, (piece for piece in named if piece.branch == "hq"), boxes)
    _name_places(axes, labels, [each for each in places if "village" in each[1]])
    name_forces(labels, colours, units, boxes)
    _name_places(axes, labels, [each for each in places if "village" not in each[1]])
    return keys


def _is_in(window: shapely.Geometry, at: Point) -> bool:
    return bool(shapely.contains_xy(window, *at))


def _close_up(scene: Scene, frame: Bounds) -> Bounds | None:
    """A square round the largest crowd of units, if the map shows them too small to read."""
    if len(scene.units) < _CROWD:
        return None
    picket = np.median([unit.men for unit in scene.units]) / 10
    crowd = scene.focus or [unit.at for unit in scene.units if unit.men >= picket]
    spots = shapely.points(crowd)
    blobs = shapely.get_parts(shapely.union_all(shapely.buffer(spots, _CROWD_METRES / 2)))
    blob_of, _ = shapely.STRtree(spots).query(blobs, "contains")
    sizes = np.bincount(blob_of)
    west, south, east, north = blobs[sizes.argmax()].bounds
    side = max(east - west, north - south) - _CROWD_METRES * 0.6
    if sizes.max() < _CROWD or side * _LEAST_ZOOM > frame[3] - frame[1]:
        return None
    x, y = (west + east) / 2, (south + north) / 2
    return x - side / 2, y - side / 2, x + side / 2, y + side / 2


def _frame(scene: Scene) -> Bounds:
    """All the action, and as much of the map round it as leaves the units large enough to see."""
    points = [
        *(piece.at for piece in scene.pieces),
        *(corner for unit in scene.units for corner in block_of(unit, 0.0)),
        *(objective.at for objective in scene.objectives),
        *scene.also_shown,
    ]
    action = np.array(points or [force.at for force in scene.setup.forces])
    low, high = action.min(axis=0), action.max(axis=0)
    size = max((high - low).max(), 1000.0)
    mapped = np.reshape(scene.loaded_map.bounds or (*low, *high), (2, 2))
    room, margin = max(size * scene.surroundings, _SURROUNDS), size * 0.1
    low = np.minimum(low - margin, np.maximum(mapped[0], low - room))
    high = np.maximum(high + margin, np.minimum(mapped[1], high + room))
    half = np.maximum(high - low, (high - low).max() * _SHORT_SIDE / _LONG_SIDE) / 2
    (west, south), (east, north) = (low + high) / 2 - half, (low + high) / 2 + half
    return west, south, east, north


def _page(frame: Bounds, close: Bounds | None, caption: str) -> tuple[Figure, Axes, Axes | None]:
    """The map, room for its legend, and then a close-up as tall as the map; and a caption below."""
    inches = _LONG_SIDE / max(frame[2] - frame[0], frame[3] - frame[1])
    wide, tall = (frame[2] - frame[0]) * inches, (frame[3] - frame[1]) * inches
    first = _LEFT + wide + _LEGEND
    width = first + (tall + _LEFT) * (close is not None)
    lines = textwrap.wrap(caption, int((width - 2 * _LEFT) * _LETTERS_AN_INCH))
    below = _BELOW + _LINE * len(lines)
    height = below + tall + _ABOVE
    figure = Figure((width, height), _DPI, facecolor="white")
    FigureCanvasAgg(figure)
    if lines:
        corner = _LEFT / width, 0.12 / height
        figure.text(*corner, "\n".join(lines), family="serif", size=11, va="bottom", gid="caption")

    def panel(left: float, across: float, bounds: Bounds) -> Axes:
        axes = figure.add_axes((left / width, below / height, across / width, tall / height))
        axes.set(xlim=bounds[::2], ylim=bounds[1::2], facecolor=PAPER, autoscale_on=False)
        return axes

    return figure, panel(_LEFT, wide, frame), close and panel(first + _LEFT / 2, tall, close)


def _rule_edges(axes: Axes, scene: Scene, frame: Bounds) -> None:
    """A grid in the scenario's own coordinates, so that a position can be read off the picture."""
    west, south, east, north = frame
    projection = scene.loaded_map.projection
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
        texts = [f"{round(tick, 8) + 0.0:.10g}" for tick in ticks]
        axis.set_ticks(np.interp(ticks, edge[rising], metres[rising]), texts)
    axes.tick_params(labelsize=7.5, colors="#6d665c", length=3)
    for text in axes.get_yticklabels():
        text.set(rotation=90, va="center")
    units = "metres" if projection.crs == LOCAL else shortened(label(projection.crs), 60)
    axes.set_xlabel(f"Positions in {units}", size=7.5, color="#6d665c", loc="right")


def _scale_and_north(axes: Axes, labels: Labels, frame: Bounds) -> None:
    west, south, east, north = frame
    inch = (east - west) / axes.bbox.width * _DPI
    power = 10 ** floor(log10(2 * inch))
    length = max(times * power for times in (1, 2, 5) if times * power <= 2 * inch)
    x, y = west + 0.3 * inch, south + 0.2 * inch
    for part in range(4):
        corner, fill = (x + part * length / 4, y), "white" if part % 2 else INK
        axes.add_artist(Rectangle(corner, length / 4, inch / 18, fc=fill, ec=INK, lw=0.6, zorder=8))
    said = f"{length / 1000:g} km" if length >= 1000 else f"{length:g} m"
    for metres, text in ((0, "0"), (length, said)):
        axes.text(x + metres, y + inch / 9, text, ha="center", size=8, zorder=8)
    labels.keep_clear(labels.box([(x, y), (x + length + 0.2 * inch, y + inch / 4)], 6))
    x, y = east - 0.35 * inch, north - 0.75 * inch
    for side, fill in ((-1, INK), (1, "white")):
        blade = np.array([(0, 0.42), (0, 0.1), (0.1 * side, 0)]) * inch + (x, y)
        axes.fill(*blade.T, fc=fill, ec=INK, lw=0.6, zorder=8)
    axes.text(x, y + 0.47 * inch, "N", ha="center", weight="bold", zorder=8)
    labels.keep_clear(labels.box([(x, y), (x, y + 0.55 * inch)], 18))


def _draw_objectives(
    axes: Axes,
    labels: Labels,
    scene: Scene,
    colours: TroopColours,
    window: shapely.Polygon,
) -> None:
    objectives = [objective for objective in scene.objectives if _is_in(window, objective.at)]
    for objective in objectives:
        fill = colours.get((objective.held_by or "", None), "#f0e442")
        axes.plot(*objective.at, "*", ms=17, mfc=fill, mec=INK, mew=0.8, zorder=5)
    stars = [labels.keep_clear(labels.box(objective.at, 15)) for objective in objectives]
    for objective, box in zip(objectives, stars, strict=True):
        labels.write(
            shortened(objective.name), box, (0, 1), size=10.5, family="serif", weight="bold"
        )


def _places(scene: Scene, window: shapely.Geometry) -> list[tuple[Place, frozenset[str]]]:
    """The places to name, with their kinds, most telling first. A town's streets would bury the
    map, so roads are named only where there are few."""
    done = {objective.name for objective in scene.objectives}
    places = []
    for place in scene.setup.places:
        if place.name and place.name not in done and _is_in(window, place.at):
            kinds = scene.loaded_map.kinds.get(place.name, frozenset({"place"}))
            rank = next((i for i, kind in enumerate(_NAMED_FIRST) if kind in kinds), None)
            is_road = kinds <= {"road", "track"}
            places.append((len(_NAMED_FIRST) + is_road if rank is None else rank, place, kinds))
    if sum(rank > len(_NAMED_FIRST) for rank, _, _ in places) > 12:
        places = [each for each in places if each[0] <= len(_NAMED_FIRST)]
    return [(place, kinds) for _, place, kinds in sorted(places, key=lambda each: each[0])]


def _name_places(
    axes: Axes, labels: Labels, places: Sequence[tuple[Place, frozenset[str]]]
) -> None:
    for place, kinds in places:
        is_town = "village" in kinds
        colour = "#2d6f94" if kinds <= _WATERS else "#3f5f2e" if "woods" in kinds else "#4a4238"
        font: dict[str, Any] = {"size": 9} if is_town else {"size": 7.5, "style": "italic"}
        box = labels.box(place.at, 8 if is_town else 4)
        is_written = labels.write(
            shortened(str(place.name)), box, family="serif", color=colour, **font
        )
        if is_written and kinds & {"place", "hill"}:
            axes.plot(*place.at, "^" if "hill" in kinds else "o", ms=2.5, color=colour, zorder=4)


def _legend(axes: Axes, keys: Sequence[Artist]) -> None:
    # A label that starts with an underscore would be dropped.
    texts = [f"\N{ZERO WIDTH SPACE}{key.get_label()}" for key in keys]
    place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1.02, 1), "borderaxespad": 0}
    axes.legend(keys, texts, frameon=False, labelspacing=0.65, fontsize=8.5, **place)


def _locator(figure: Figure, scene: Scene, frame: Bounds) -> None:
    """The whole map, small, where the picture shows under half of it."""
    if scene.loaded_map.bounds is None or not scene.setup.map.features:
        return
    whole, shown = shapely.box(*scene.loaded_map.bounds), shapely.box(*frame)
    if whole.intersection(shown).area >= whole.area / 2:
        return
    width, height = figure.get_size_inches()
    side = _LEGEND - 0.6
    left = figure.axes[0].get_position().x1 + 0.3 / width
    axes = figure.add_axes((left, figure.axes[0].get_position().y0, side / width, 1.6 / height))
    draw_features(axes, scene.setup.map.features, weight=0.3)
    axes.plot(*shown.exterior.xy, color=INK, lw=1, zorder=5)
    west, south, east, north = whole.union(shown).bounds
    axes.set(xlim=(west, east), ylim=(south, north), xticks=[], yticks=[], facecolor=PAPER)
    axes.set_aspect(1, anchor="SW")
    axes.set_xlabel("The whole map", size=7.5, color="#6d665c", loc="left")
