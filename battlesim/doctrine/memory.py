"""What a commander keeps in mind from one decision to the next. All of it is ours."""

from math import dist

from battlesim.core.measures import HOUR, Point
from battlesim.doctrine.situation import (
    AT_HAND,
    IN_VIEW_METRES,
    Enemy,
    Situation,
    apart,
    middle_of,
    worth,
)

_STAYS = 12 * HOUR  # For so long after his last news, he supposes that a garrison is still there.


class Memory:
    """One commander's."""

    def __init__(self) -> None:
        self.once_held: set[str] = set()
        """The objectives that have been his side's."""
        self.enemy_came_from: Point | None = None
        """Where a chief first knew of him."""
        self._garrisons: dict[str, Enemy] = {}
        """Those who were last heard of about an objective of the enemy's."""

    def refresh(self, situation: Situation) -> None:
        """Take in his latest news."""
        picture, garrisons = situation.picture, self._garrisons
        self.once_held |= {each.name for each in picture.objectives if each.holder == picture.side}
        if not picture.is_top:
            return
        if self.enemy_came_from is None and situation.enemies:
            self.enemy_came_from = middle_of(situation.enemies)
        known = {enemy.name: enemy.seen for enemy in picture.enemies}
        for name, enemy in list(garrisons.items()):
            if name in known:
                is_gone = known[name] > enemy.seen
            else:
                is_gone = any(apart(body, enemy.at) <= IN_VIEW_METRES for body in situation.bodies)
            if is_gone or enemy.seen < situation.now - _STAYS:
                del garrisons[name]
        for place in picture.objectives:
            if place.holder not in (None, picture.side):
                garrisons |= {enemy.name: enemy for enemy in situation.near(place.at, AT_HAND)}

    def supposed_at(self, situation: Situation, place: Point) -> float:
        """The worth of those whom he last heard of about a place, too long ago to be sure of."""
        there = [enemy for enemy in self._garrisons.values() if dist(enemy.at, place) <= AT_HAND]
        sure = {enemy.name for enemy in situation.near(place, AT_HAND)} if there else ()
        return worth(enemy for enemy in there if enemy.name not in sure)
