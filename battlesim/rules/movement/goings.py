"""The ground as each branch finds it, under one movement system's speeds."""

from collections.abc import Mapping

from battlesim.core.protocols.field import Field
from battlesim.core.protocols.ground import Going, Ground, Surface
from battlesim.core.units import Unit
from battlesim.core.words import Branch


class Goings:
    """Those of one battle. Each is asked for again when a bridge is broken or built."""

    def __init__(self, field: Field, speeds: Mapping[Branch, Mapping[Surface, float]]) -> None:
        self._field = field
        self._speeds = speeds
        self._known: dict[Branch, tuple[Ground, Going]] = {}

    def of(self, unit: Unit) -> Going:
        """The ground as a unit finds it."""
        known, ground = self._known.get(unit.branch), self._field.ground
        if known is None or known[0] is not ground:
            going = ground.going(self._speeds.get(unit.branch, {}))
            known = self._known[unit.branch] = ground, going
        return known[1]
