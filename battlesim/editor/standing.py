"""Where each force stands on the editor's map, even while the scenario has errors."""

from collections.abc import Mapping
from contextlib import suppress
from math import fsum
from typing import Any, NamedTuple

from battlesim.core.measures import Point, bearing, heading
from battlesim.editor.document import Document
from battlesim.inputs.quantities import degrees
from battlesim.scenario import Scenario
from battlesim.scenario.start.position import starting_position

_ABREAST, _ROW, _APART = 4, 200.0, 300.0  # For the eye alone, until the engine can draw them up.


class Stand(NamedTuple):
    """`at` is on the page. A headquarters faces as its troops do."""

    at: Point
    facing: float
    formation: str = "line"
    frontage: float = 200.0
    is_later: bool = False


def stands(document: Document) -> dict[str, Stand]:
    """A force is left out if nothing says where it is."""
    armies = document.armies()
    return _drawn_up(document, armies) if armies else _sketched(document)


def own(document: Document, force: str, key: str) -> Any:
    """What is written for a force itself, whatever shape its entry has."""
    entry = document.forces[force]
    return entry.get(key) if isinstance(entry, Mapping) else None


def written_facing(document: Document, force: str) -> float | None:
    """A force's own `facing`, as a bearing."""
    with suppress(ValueError):
        return degrees(own(document, force, "facing")) % 360
    return None


def _drawn_up(document: Document, scenario: Scenario) -> dict[str, Stand]:
    start, found = starting_position(scenario), {}
    fronts: dict[str, list[Point]] = {}
    for name, unit in start.units.items():
        for above in document.names.upward(name):
            fronts.setdefault(above, []).append((unit.fx, unit.fy))
    for force in scenario.setup.forces:
        facing = force.facing
        if facing is None:
            facing = bearing(*map(fsum, zip(*fronts.get(force.name, [heading(0)]), strict=True)))
        stand = Stand(document.plane.shown(force.at), facing, is_later=force.name in start.later)
        if (troops := start.units.get(force.name)) is not None:
            stand = stand._replace(formation=troops.formation, frontage=troops.frontage)
        found[force.name] = stand
    return found


def _sketched(document: Document) -> dict[str, Stand]:
    """Those with no position stand in rows behind their headquarters, or it behind them."""
    names, found = document.names, dict[str, Stand]()
    chains = {name: list(names.upward(name)) for name in document.forces}
    placed = {name: document.point(own(document, name, "at")) for name in chains}
    seats: dict[str, int] = {}
    for name in sorted(chains, key=lambda name: len(chains[name])):
        facings = (written_facing(document, above) for above in chains[name])
        facing = next((each for each in facings if each is not None), 0.0)
        parent, at = names.parent(name), placed[name]
        if at is None and parent in found:
            seats[parent] = seats.get(parent, -1) + 1
            row, seat = divmod(seats[parent], _ABREAST)
            x, y = found[parent].at
            at = x + (seat - (_ABREAST - 1) / 2) * _APART, y - (row + 1) * _ROW
        elif at is None:
            troops = (placed[other] for other in chains if name in chains[other])
            at = next(((x, y - 2 * _ROW) for x, y in filter(None, troops)), None)
        if at is not None:
            found[name] = Stand(at, facing)
    return found
