"""The armies on the picture of the starting position."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.path import Path as Outline
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

from battlesim.core.measures import clock
from battlesim.core.setup import Force
from battlesim.core.units import Unit
from battlesim.report.pages.palette import TroopColours
from battlesim.report.start_map.ground import INK
from battlesim.report.start_map.labels import Labels, shortened
from battlesim.scenario.start.position import StartingPosition

_FLAG = Outline([(0, 0), (0, 2), (1.5, 1.5), (0, 1), (0, 0)])

Corners = NDArray[np.float64]


def _at(unit: Unit, offsets: Sequence[tuple[float, float]]) -> Corners:
    """Points so many metres to a unit's right, and ahead of it."""
    turned: Corners = np.array(offsets) @ [(unit.fy, -unit.fx), (unit.fx, unit.fy)]
    return turned + unit.at


def block_of(unit: Unit, pixel: float) -> Corners:
    """The corners of a unit's block: its true front, and a depth that is enough to be seen."""
    half = unit.frontage / 2
    deep = {"square": 1.0, "column": 0.5, "march_column": 4.0}.get(unit.formation, 0.0)
    depth = max(unit.frontage * deep, min(13 * pixel, max(half, 8 * pixel)))
    return _at(unit, [(-half, 0), (half, 0), (half, -depth), (-half, -depth)])


def draw_forces(
    axes: Axes,
    labels: Labels,
    start: StartingPosition,
    colours: TroopColours,
    forces: Sequence[Force],
) -> dict[str, Bbox]:
    """Draw units as blocks and headquarters as flags, and give the pixels that each covers."""
    west, east = axes.get_xlim()
    pixel, boxes = (east - west) / axes.bbox.width, {}
    shapes: list[tuple[Corners, str, str]] = []
    for force in (force for force in forces if force.arm != "hq"):
        unit = start.units[force.name]
        block, colour = block_of(unit, pixel), colours[force.side, force.contingent]
        fill = colour + "50" * (unit.name in start.later)
        nose = _at(unit, [(-4 * pixel, 0), (0, 7 * pixel), (4 * pixel, 0)])
        shapes += [(block, fill, colour), (nose, fill, colour)]
        if unit.branch == "horse":
            shapes.append((block[1:], "white", colour))
        elif unit.branch == "guns":
            turn = np.linspace(0, 2 * np.pi, 12)
            ball = block.mean(axis=0) + np.column_stack([np.cos(turn), np.sin(turn)]) * 3 * pixel
            shapes.append((ball, "white", "none"))
        boxes[unit.name] = labels.keep_clear(labels.box([*block, *nose]))
    corners, fills, edges = zip(*shapes, strict=True)
    blocks = PolyCollection(corners, fc=fills, ec=edges, lw=0.7, zorder=6, gid="units")
    axes.add_collection(blocks, autolim=False)
    for force in (force for force in forces if force.arm == "hq"):
        size, colour = 20 if force.parent else 28, colours[force.side, force.contingent]
        fill = "white" if force.name in start.later else colour
        axes.plot(*force.at, marker=_FLAG, ms=size, mfc=fill, mec=INK, mew=0.7, zorder=7)
        top = np.add(force.at, np.multiply((0.75, 1.0), size * pixel))
        boxes[force.name] = labels.keep_clear(labels.box(np.vstack([force.at, top]), 1))
    return boxes


def name_forces(
    labels: Labels,
    start: StartingPosition,
    colours: TroopColours,
    forces: Iterable[Force],
    boxes: Mapping[str, Bbox],
) -> None:
    """Label headquarters first, from the top; then the largest units, each behind its front."""

    def rank(force: Force) -> tuple[bool, bool, int]:
        return force.arm != "hq", force.parent is not None, -force.men

    for force in sorted(forces, key=rank):
        name, unit = shortened(force.name), start.units.get(force.name)
        if force.arrives and force.name in start.later:
            earliest = "from " * (force.arrives.chance < 1)
            name += f" ({earliest}{clock(start.setup.start, force.arrives.t)})"
        behind = (-unit.fx, -unit.fy) if unit else (0, -1)
        font = {
            "color": colours[force.side, force.contingent],
            "weight": "normal" if unit else "bold",
        }
        labels.write(name, boxes[force.name], behind, size=7 if unit else 7.5, **font)


def army_keys(start: StartingPosition, colours: TroopColours) -> list[Artist]:
    """The armies' part of the legend."""
    keys: list[Artist] = []
    for (side, contingent), colour in colours.items():
        troops = (f for f in start.setup.forces if (f.side, f.contingent) == (side, contingent))
        if men := sum(force.men for force in troops):
            name = shortened(contingent or side, 22)
            keys.append(Patch(color=colour, label=f"{name}\n{men:,} men"))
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
