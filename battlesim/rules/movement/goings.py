"""The ground as each branch finds it, under one movement system's speeds."""

from collections.abc import Mapping
from functools import lru_cache

from battlesim.core.protocols.field import Field
from battlesim.core.protocols.ground import Going, Ground, Surface
from battlesim.core.units import Unit
from battlesim.core.words import Branch


class Goings:
    """The `Going` of each branch in one battle. It changes when a bridge is broken or built."""

    def __init__(self, field: Field, speeds: Mapping[Branch, Mapping[Surface, float]]) -> None:
        @lru_cache
        def going(ground: Ground, branch: Branch) -> Going:
            return ground.going(speeds.get(branch, {}), branch)

        self._field, self._going = field, going

    def of(self, unit: Unit) -> Going:
        """The ground as a unit finds it."""
        return self._going(self._field.ground, unit.branch)
