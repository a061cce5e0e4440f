"""The starting position, as `check --map` draws it."""

from dataclasses import replace
from pathlib import Path

from matplotlib.figure import Figure

from battlesim.core.measures import clock
from battlesim.core.orders import Place
from battlesim.core.setup import Force
from battlesim.report.printed_map.labels import shortened
from battlesim.report.printed_map.scene import Piece, Scene
from battlesim.report.printed_map.sheet import drawn, write_map
from battlesim.scenario import Scenario
from battlesim.scenario.resolve.warnings import steps
from battlesim.scenario.start.position import StartingPosition, starting_position


def write_start_map(scenario: Scenario, path: Path) -> None:
    """Write a PNG, SVG or PDF file, as its suffix says."""
    write_map(_scene(scenario), path)


def start_map(scenario: Scenario) -> Figure:
    """The figure itself."""
    return drawn(_scene(scenario))


def _scene(scenario: Scenario) -> Scene:
    start = starting_position(scenario)
    setup = start.setup
    when = f"{setup.date}, " * bool(setup.date) + clock(setup.start, 0)
    targets = [task.target for order in setup.orders for _, task in steps(order)]
    return Scene(
        setup,
        start.loaded_map,
        start.ground,
        f"Starting position, {when}",
        [_piece(force, start) for force in setup.forces],
        setup.objectives,
        "Arrives later",
        [target.at for target in targets if isinstance(target, Place)],
    )


def _piece(force: Force, start: StartingPosition) -> Piece:
    label, is_later = shortened(force.name), force.name in start.later
    if force.arrives and is_later:
        earliest = "from " * (force.arrives.chance < 1)
        label += f" ({earliest}{clock(start.setup.start, force.arrives.t)})"
    piece = Piece(
        label, force.side, force.contingent, "hq", force.at, force.parent is None, is_later
    )
    if (unit := start.units.get(force.name)) is None:
        return piece
    return replace(
        piece,
        branch=unit.branch,
        at=unit.at,
        men=unit.men,
        ahead=(unit.fx, unit.fy),
        formation=unit.formation,
        frontage=unit.frontage,
    )
