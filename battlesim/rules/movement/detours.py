"""How a march gets round an enemy who stands in its way. Ours."""

from collections.abc import Callable

from battlesim.core.measures import SLACK, Point, direction
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.ground import Going, Way
from battlesim.core.units import Intent, Unit, is_a_handful
from battlesim.rules.movement.crowd import Crowd, Leg
from battlesim.rules.movement.plans import MovePlan

# The detours that are tried, shortest first: how far along its road it comes back to it, and how
# wide it swings, in multiples of the distance that it keeps from an enemy.
_DETOURS = ((2.5, 1.5), (3.5, 1.5), (3.5, 2.2), (5.0, 2.2))
_CORNERS = ((0.0, 0.6), (0.25, 1.0), (0.75, 1.0), (1.0, 0.6), (1.0, 0.0))
"""The corners of a detour, as shares of its length and of its width."""
_TOWARD = 0.5  # The cosine of 60 degrees.
_TRIES_EVERY = 3  # Turns.


class Detours:
    """The detours of one battle. An enemy whose line is too long to go round still bars the way."""

    def __init__(self, field: Field, going: Callable[[Unit], Going]) -> None:
        self._field = field
        self._going = going
        self._taken: dict[Unit, tuple[Intent, Way]] = {}
        self._tried_in: dict[Unit, int] = {}

    def is_on_one(self, unit: Unit) -> bool:
        """Whether the unit has left its road to go round an enemy."""
        return unit in self._taken

    def ahead(self, unit: Unit, plan: MovePlan, start: Point) -> Way | None:
        """What is left of the unit's detour; None if it is on none, or has been put off it."""
        if unit not in self._taken:
            return None
        intent, way = self._taken.pop(unit)
        off, effort, _ = way.nearest(start)
        if intent is not plan.intent or off > SLACK or effort > way.efforts[-1] - SLACK:
            return None
        self._taken[unit] = intent, (way := way.beyond(effort))
        return way

    def find(self, leg: Leg, crowd: Crowd) -> Way | None:
        """A way over the fields, clear of every enemy, and back to the road beyond them."""
        unit, plan, turn = leg.unit, leg.plan, self._field.turn
        if unit.threat is None or plan.stop or turn < self._tried_in.get(unit, -9) + _TRIES_EVERY:
            return None
        if self._falls_on(unit.threat, unit):
            return None
        self._tried_in[unit] = turn
        going, goal = self._going(unit), plan.via[0] if plan.via else plan.goal
        road = going.route(unit.at, goal, keep_to_roads=True)
        if road is None:
            return None
        for length, width in _DETOURS:
            rejoins = road.until(length * plan.keep).points[-1]
            ways = (_swing(going, unit.at, rejoins, side * width * plan.keep) for side in (1, -1))
            clear = [way for way in ways if way and crowd.clear_of_enemies(leg, way) is way]
            if clear:
                way = min(clear, key=lambda way: way.efforts[-1])
                self._taken[unit] = plan.intent, way
                return way
        return None

    def _falls_on(self, enemy: Unit, column: Unit) -> bool:
        """Nobody files past troops who are coming on to attack him. He must halt, and form."""
        field, intent = self._field, enemy.intent
        if enemy.status != "steady" or enemy.branch == "guns" or not intent.attacks:
            return False
        dx, dy = direction(enemy.at, column.at, (0.0, 0.0))
        is_active = max(enemy.moved_in, enemy.fired_in) >= field.turn - 1 or bool(intent.short_of)
        is_coming = is_active and dx * enemy.fx + dy * enemy.fy > _TOWARD
        is_coming = is_coming and field.can_meet(enemy.at, column.at)
        return is_coming and not is_a_handful([enemy], column.men)


def _swing(going: Going, start: Point, end: Point, right: float) -> Way | None:
    """A way between two points that swings `right` metres wide; None if the ground bars it."""
    (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
    fx, fy = direction(start, end, (0.0, 1.0))
    way = Way([start], [0.0], False)
    for along, out in _CORNERS:
        corner = x + dx * along + fy * right * out, y + dy * along - fx * right * out
        part = going.straight(way.points[-1], corner)
        if part is None or part.gates:
            return None
        way = way.followed_by(part)
    return way._replace(arrives=False)
