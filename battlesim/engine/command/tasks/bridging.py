"""Engineers at a river: they mend a broken bridge if one is there, and else lay pontoons."""

from math import dist

from battlesim.core.measures import Point, direction
from battlesim.core.protocols.ground import Crossing
from battlesim.core.units import Unit
from battlesim.engine import constants
from battlesim.engine.world.battlefield import Battlefield

_BANK_METRES = 120.0  # Engineers set up this far from the water.
_SAME_BRIDGE_METRES = 300.0
_AT_WORK_METRES = 600.0


def bank(field: Battlefield, near: Point, coming_from: Point) -> Point:
    """Where engineers stand to bridge the river near a point."""
    site = field.ground.bridge_site(near) or near
    dx, dy = direction(site, coming_from, (0.0, 0.0))
    return site[0] + dx * _BANK_METRES, site[1] + dy * _BANK_METRES


class Works:
    """One bridge in the making."""

    def __init__(self, field: Battlefield, engineers: Unit, near: Point) -> None:
        self._field = field
        self._engineers = engineers
        self._site = field.ground.bridge_site(near)
        self._turns = 0

    def go_on(self) -> bool:
        """Count a turn's work, unless they are under fire. False once there is no more to do."""
        field, unit, site = self._field, self._engineers, self._site
        if site is None or unit.arm != "engineers":
            field.note(unit.name, "bridge", "it has no river near, or no pontoons")
            return False
        broken = [
            crossing.name
            for crossing in field.map.crossings
            if crossing.name in field.closed and dist(crossing.at, site) <= _SAME_BRIDGE_METRES
        ]
        if self._turns < (constants.MENDING_TURNS if broken else constants.PONTOON_TURNS):
            undisturbed = max(unit.under_fire_in, unit.melee_in) < field.turn
            self._turns += undisturbed and dist(unit.at, site) <= _AT_WORK_METRES
            return True
        if broken:
            field.set_bridge(broken[0], usable=True)
        else:
            name = f"Pontoon bridge at {site[0]:.0f}, {site[1]:.0f}"
            field.add_pontoon(Crossing(name, "pontoon", site))
        return False
