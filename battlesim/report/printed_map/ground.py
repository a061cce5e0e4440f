"""The ground, on a printed map: relief, then areas, water, roads and crossings."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import shapely
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator
from scipy.ndimage import gaussian_filter
from shapely.geometry.base import BaseGeometry

from battlesim.core.maps import Feature
from battlesim.core.protocols.ground import Crossing, Ground
from battlesim.core.words import FeatureKind
from battlesim.scenario.maps.loaded_map import Bounds
from battlesim.terrain.features.shapes import footprint, lines_of

PAPER = "#f7f2e3"
INK = "#2b2722"
WATER = "#5c9fc4"
CONTOUR = "#a5824f"


class _Style(NamedTuple):
    label: str
    edge: str
    fill: str | None = None
    """None: it is drawn as a line."""
    width: float = 0.5
    dashes: Any = "solid"
    hatch: str | None = None


_STYLES: dict[FeatureKind, _Style] = {
    "woods": _Style("Woods", "#6c8f57", "#8db373a0"),
    "marsh": _Style("Marsh", "#6fa5a8", "#c5dfd6b0", hatch="--"),
    "village": _Style("Village", "#8b7d73", "#bfb0a5d0"),
    "stream": _Style("Stream", WATER, width=1.0),
    "river": _Style("River", WATER, width=3.0),
    "lake": _Style("Lake", WATER, "#a9d0e6"),
    "track": _Style("Track", "#6b5638", width=0.9, dashes=(0, (4, 2))),
    "road": _Style("Road", "#6b5638", width=1.4),
    "wall": _Style("Wall", INK, width=1.2),
    "earthwork": _Style("Earthwork", "#5a3d1e", width=3.0, dashes=(0, (0.6, 0.4))),
}
"""In the order of drawing."""
_CROSSINGS = {"bridge": ("Bridge", "s", INK), "ford": ("Ford", "o", "#2d6f94")}
_TINTS = LinearSegmentedColormap.from_list("relief", [PAPER, "#f1e7c8", "#e6d2a6"])
_POSTS = 360
"""Heights that are sampled across the picture."""


def draw_features(axes: Axes, features: Sequence[Feature], weight: float = 1.0) -> list[Artist]:
    """Draw the features, and give their legend keys. `weight` thins the lines of a small map."""
    keys: list[Artist] = []
    for kind, style in _STYLES.items():
        if not (found := [feature for feature in features if feature.kind == kind]):
            continue
        if style.fill:
            _fill(axes, map(footprint, found), style, weight)
            keys.append(Patch(fc=style.fill, ec=style.edge, hatch=style.hatch, label=style.label))
            continue
        shapes = [f.geometry if f.geometry.length else footprint(f).boundary for f in found]
        if kind in ("river", "stream"):
            _fill(axes, (shape for shape in shapes if shape.area), _STYLES["lake"], weight)
            shapes = [shape for shape in shapes if not shape.area]
        lines = [shapely.get_coordinates(line) for shape in shapes for line in lines_of(shape)]
        pen = {"color": style.edge, "linewidth": style.width * weight, "linestyle": style.dashes}
        axes.add_collection(LineCollection(lines, zorder=2, **pen), autolim=False)
        keys.append(Line2D([], [], label=style.label, **pen))
    return keys


def _fill(axes: Axes, shapes: Iterable[BaseGeometry], style: _Style, weight: float) -> None:
    polygons = shapely.get_parts(shapely.normalize(shapely.union_all(list(shapes))))
    rings = [Path(shapely.get_coordinates(r), closed=True) for r in shapely.get_rings(polygons)]
    if rings:
        outline = Path.make_compound_path(*rings)
        patch = PathPatch(outline, fc=style.fill, ec=style.edge, hatch=style.hatch, zorder=2)
        patch.set_linewidth(style.width * weight)
        axes.add_artist(patch)


def draw_crossings(axes: Axes, crossings: Sequence[Crossing]) -> list[Artist]:
    """Every way over the water, whether the map draws it or a road makes it."""
    keys: list[Artist] = []
    for kind, (label, marker, colour) in _CROSSINGS.items():
        if spots := [crossing.at for crossing in crossings if crossing.kind == kind]:
            keys += axes.plot(
                *np.transpose(spots), marker, ms=5, mfc="white", mec=colour, mew=1.2, label=label
            )
    return keys


def draw_relief(axes: Axes, ground: Ground, frame: Bounds, cell: float) -> list[Artist]:
    """Tints, shading from the north-west, and contours. Heights are known `cell` metres apart."""
    west, south, east, north = frame
    step = max(east - west, north - south) / _POSTS
    xs = np.linspace(west, east, round((east - west) / step))
    ys = np.linspace(south, north, round((north - south) / step))
    heights = np.array([[ground.height(x, y) for x in xs.tolist()] for y in ys.tolist()])
    low, rise = heights.min(), np.ptp(heights)
    if rise < 1:
        return []
    northward, eastward = np.gradient(gaussian_filter(heights, min(0.7 * cell / step, 20)), step)
    light = eastward - northward
    light = np.tanh(light / np.clip(np.abs(light).max() * 0.6, 0.05, 0.15 + rise / 2000))
    colours = _TINTS((heights - low) / rise)[..., :3] * (1 + 0.13 * light.clip(max=0.4))[..., None]
    extent = west, east, south, north
    axes.imshow(colours.clip(0, 1), extent=extent, origin="lower", interpolation="bilinear")
    levels = np.array(
        MaxNLocator(12 if rise > 50 else 6, steps=[1, 2, 5, 10]).tick_values(low, low + rise)
    )
    # A contour at the very height of a flat would wander all over it.
    drawn = levels[levels > low + 0.1] + 0.05
    axes.contour(xs, ys, heights, drawn, colors=CONTOUR, linewidths=0.4, linestyles="-", zorder=1)
    label = f"Contours every {levels[1] - levels[0]:g} m\n({low:,.0f} to {low + rise:,.0f} m)"
    return [Line2D([], [], color=CONTOUR, linewidth=0.6, label=label)]
