"""What a commander knows of bridges that are down, or newly laid. All of it is ours."""

from math import dist

from battlesim.core.measures import Point
from battlesim.core.protocols.ground import Crossing
from battlesim.engine import constants
from battlesim.engine.knowledge.beliefs import Beliefs
from battlesim.engine.world.battlefield import Battlefield

_WORD_METRES_A_SECOND = 2.0  # Those who mend a bridge send to say so.


class KnownBridges:
    """He learns of a change by being near it, or from the reports of troops who were."""

    def __init__(self, field: Battlefield, beliefs: Beliefs, side: str) -> None:
        self._side = side
        self._field = field
        self._beliefs = beliefs
        self.broken: list[Crossing] = []
        self.pontoons: list[Crossing] = []

    def look(self, at: Point) -> None:
        """Bring both lists up to date, for a commander who is `at` a place."""
        field = self._field
        for bridge in field.map.crossings:
            is_down = bridge.name in field.closed
            if is_down == (bridge in self.broken):
                continue
            word = field.altered_at[bridge.name] + dist(bridge.at, at) / _WORD_METRES_A_SECOND
            is_told = not is_down and field.mended_by.get(bridge.name) == self._side
            if self._is_witnessed(bridge, at) or (is_told and word <= field.now):
                others = [each for each in self.broken if each != bridge]
                self.broken = [*others, bridge] if is_down else others
        new = (each for each in field.pontoons if each not in self.pontoons)
        self.pontoons = sorted([*self.pontoons, *(p for p in new if self._is_witnessed(p, at))])

    def _is_witnessed(self, bridge: Crossing, at: Point) -> bool:
        since, near = self._field.altered_at[bridge.name], constants.WORD_OF_A_PLACE_METRES
        return dist(bridge.at, at) <= near or any(
            friend.seen > since and dist(bridge.at, (friend.x, friend.y)) <= near
            for friend in self._beliefs.friends.values()
        )
