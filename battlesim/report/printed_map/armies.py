"""The armies on a printed map."""

from collections.abc import Iterable, Mapping, Sequence
from math import dist
from typing import Any

import numpy as np
import shapely
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Patch
from matplotlib.path import Path as Outline
from matplotlib.transforms import Bbox
from numpy.typing import NDArray
from shapely.ops import substring

from battlesim.report.pages.palette import TroopColours
from battlesim.report.printed_map.ground import INK
from battlesim.report.printed_map.labels import Labels, shortened
from battlesim.report.printed_map.scene import Arrow, Piece, Scene

_DASHES = (0, (2.5, 1.5))
_FLAG = Outline([(0, 0), (0, 2), (1.5, 1.5), (0, 1), (0, 0)])

Corners = NDArray[np.float64]


def _at(unit: Piece, offsets: Sequence[tuple[float, float]]) -> Corners:
    """Points so many metres to a unit's right, and ahead of it."""
    fx, fy = unit.ahead
    turned: Corners = np.array(offsets) @ [(fy, -fx), (fx, fy)]
    return turned + unit.at


def block_of(unit: Piece, pixel: float) -> Corners:
    """The corners of a unit's block: its true front, and a depth that is enough to be seen."""
    half = max(unit.frontage / 2, 2.5 * pixel)
    deep = {"square": 1.0, "column": 0.5, "march_column": 4.0}.get(unit.formation, 0.0)
    depth = max(unit.frontage * deep, min(13 * pixel, max(half, 8 * pixel)))
    return _at(unit, [(-half, 0), (half, 0), (half, -depth), (-half, -depth)])


def draw_forces(
    axes: Axes, labels: Labels, colours: TroopColours, pieces: Sequence[Piece]
) -> dict[Piece, Bbox]:
    """Draw units as blocks and headquarters as flags, and give the pixels that each covers."""
    west, east = axes.get_xlim()
    pixel, boxes = (east - west) / axes.bbox.width, {}
    shapes: list[tuple[Corners, str, str]] = []
    for unit in (piece for piece in pieces if piece.branch != "hq"):
        block, colour = block_of(unit, pixel), colours[unit.side, unit.contingent]
        fill = "white" if unit.is_broken else colour + "50" * unit.is_pale
        nose = _at(unit, [(-4 * pixel, 0), (0, 7 * pixel), (4 * pixel, 0)])
        shapes += [(block, fill, colour), (nose, fill, colour)]
        if unit.branch == "horse":
            shapes.append((block[1:], "white", colour))
        elif unit.branch == "guns":
            turn = np.linspace(0, 2 * np.pi, 12)
            ball = block.mean(axis=0) + np.column_stack([np.cos(turn), np.sin(turn)]) * 3 * pixel
            shapes.append((ball, "white", colour if unit.is_broken else "none"))
        boxes[unit] = labels.keep_clear(labels.box([*block, *nose]))
    if shapes:
        corners, fills, edges = zip(*shapes, strict=True)
        blocks = PolyCollection(corners, fc=fills, ec=edges, lw=0.7, zorder=6, gid="units")
        axes.add_collection(blocks, autolim=False)
    for flag in (piece for piece in pieces if piece.branch == "hq"):
        size, fill = (
            28 if flag.is_chief else 20,
            "white" if flag.is_pale else colours[flag.side, flag.contingent],
        )
        axes.plot(*flag.at, marker=_FLAG, ms=size, mfc=fill, mec=INK, mew=0.7, zorder=7)
        top = np.add(flag.at, np.multiply((0.75, 1.0), size * pixel))
        boxes[flag] = labels.keep_clear(labels.box(np.vstack([flag.at, top]), 1))
    return boxes


def draw_arrows(axes: Axes, colours: TroopColours, arrows: Iterable[Arrow]) -> None:
    """Each stops short of the block that it leads to, which would hide its head."""
    west, east = axes.get_xlim()
    pixel = (east - west) / axes.bbox.width
    for unit, path, forced in arrows:
        gap = dist(*block_of(unit, pixel)[1:3]) + 2 * pixel
        way = shapely.LineString(shapely.LineString(path).simplify(5 * pixel).coords)
        if way.length > gap + 9 * pixel:
            arrow = FancyArrowPatch(
                path=Outline(shapely.get_coordinates(substring(way, 0, way.length - gap))),
                arrowstyle="-|>",
                mutation_scale=11,
                color=colours[unit.side, unit.contingent],
                linestyle=_DASHES if forced else "solid",
                linewidth=1.4,
                alpha=0.75,
                zorder=5.5,
                gid="move",
            )
            axes.add_artist(arrow)


def name_forces(
    labels: Labels, colours: TroopColours, pieces: Iterable[Piece], boxes: Mapping[Piece, Bbox]
) -> None:
    """Label headquarters first, from the top; then the largest units, each behind its front."""
    for piece in sorted(pieces, key=lambda one: (one.branch != "hq", not one.is_chief, -one.men)):
        size, weight = (7.5, "bold") if piece.branch == "hq" else (7, "normal")
        behind = -piece.ahead[0], -piece.ahead[1]
        font = {"size": size, "weight": weight, "color": colours[piece.side, piece.contingent]}
        labels.write(piece.label, boxes[piece], behind, **font)


def army_keys(scene: Scene, colours: TroopColours) -> list[Artist]:
    """The armies' part of the legend."""
    keys: list[Artist] = []
    for (side, contingent), colour in colours.items():
        troops = (
            unit for unit in scene.units if (unit.side, unit.contingent) == (side, contingent)
        )
        if men := sum(unit.men for unit in troops):
            name = shortened(contingent or side, 22)
            keys.append(Patch(color=colour, label=f"{name}\n{men:,} men"))
    grey, branches = "#6d665c", {unit.branch for unit in scene.units}
    block = Outline([(-2, -1), (2, -1), (2, 1), (-2, 1), (-2, -1)], closed=True)
    hole = Outline(np.flipud(Outline.circle(radius=0.5).vertices), closed=True)
    hollow = Outline([(2, 1), (2, -1), (-2, -1), (2, 1)], closed=True)
    marks: list[tuple[object, str, Any, str]] = [
        ("foot" in branches, "Foot", block, grey),
        ("horse" in branches, "Horse", Outline.make_compound_path(block, hollow), grey),
        ("guns" in branches, "Guns", Outline.make_compound_path(block, hole), grey),
        (any(piece.is_pale for piece in scene.pieces), scene.pale, block, grey + "50"),
        (any(unit.is_broken for unit in scene.units), "Spent or running", block, "white"),
        (True, "Headquarters", Outline(np.subtract(_FLAG.vertices, (0.5, 1))), grey),
        (scene.objectives, "Objective, in its\nholder's colour", "*", "#f0e442"),
    ]
    keys += [
        Line2D([], [], ls="", marker=marker, ms=15, mfc=fill, mec=grey, mew=0.7, label=text)
        for is_shown, text, marker, fill in marks
        if is_shown
    ]
    for forced in sorted({arrow.forced for arrow in scene.arrows}):
        text, dashes = ("Driven back", _DASHES) if forced else ("The last hour's move", "solid")
        keys.append(Line2D([], [], color=grey, ls=dashes, marker=">", ms=4, label=text))
    return keys
