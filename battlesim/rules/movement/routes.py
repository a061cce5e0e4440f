"""A column's route by road: found once, and then followed from turn to turn."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass

from battlesim.core.measures import Point
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.ground import Going, Ground, Way, new_way
from battlesim.core.units import Intent, Unit
from battlesim.rules.movement.plans import MovePlan

_SHORT_OF_A_BREAK = 50.0  # Ours: how far short of a broken bridge the head of a column halts.


@dataclass(slots=True)
class _Route:
    """A whole way, and how much of it is done."""

    purpose: tuple[Intent, Point, Ground]
    way: Way
    waypoints: list[float]
    """The efforts of the waypoints that are still ahead."""
    at: Point
    done: float = 0.0

    def ahead(self, effort: float) -> Way:
        """The way on, as far as its first point past `effort`."""
        (points, efforts, arrives, gates), done = self.way, self.done
        first = bisect_right(efforts, done)
        last = bisect_right(efforts, done + effort, first) + 1
        points = [self.at, *points[first:last]]
        arrives = arrives and last >= len(efforts)
        efforts = [0.0] + [later - done for later in efforts[first:last]]
        gates = gates and [(at - done, name) for at, name in gates if 0 <= at - done < effort]
        return new_way((points, efforts, arrives, gates or ()))


class Routes:
    """The routes of one battle. A unit that is put off its route finds another."""

    def __init__(self, field: Field, going: Callable[[Unit], Going]) -> None:
        self._field = field
        self._going = going
        self._routes: dict[Unit, _Route] = {}

    def ahead(
        self, unit: Unit, plan: MovePlan, start: Point, effort: float
    ) -> tuple[Way, list[float]] | None:
        """At least `effort` of a plan's way, with its waypoints' efforts; None if it has no way."""
        purpose = plan.intent, plan.goal, self._field.ground
        route = self._routes.get(unit)
        if route is None or route.at != start or route.purpose != purpose:
            way, waypoints = Way([start], [0.0], True), []
            for point in (*plan.via, plan.goal):
                waypoints.append(way.efforts[-1])
                part = self._going(unit).route(way.points[-1], point, keep_to_roads=True)
                if part is None:
                    if (part := self._to_the_break(unit, way.points[-1], point)) is None:
                        return None
                    way = way.followed_by(part)._replace(arrives=False)
                    break
                way = way.followed_by(part)
            route = self._routes[unit] = _Route(purpose, way, waypoints[1:], start)
        marks = route.waypoints
        return route.ahead(effort), [mark - route.done for mark in marks] if marks else []

    def _to_the_break(self, unit: Unit, start: Point, goal: Point) -> Way | None:
        """The way to the broken bridge, if any, that parts two points. A column waits there."""
        ground = self._field.ground
        whole = ground.altered()
        broken = {c.name for c in whole.crossings} - {c.name for c in ground.crossings}
        way = whole.going({}).route(start, goal, keep_to_roads=True) if broken else None
        if way is None:
            return None
        for effort, gate in way.gates:
            if gate in broken:
                wait = way.until(effort - _SHORT_OF_A_BREAK).points[-1]
                return self._going(unit).route(start, wait, keep_to_roads=True)
        return None

    def follow(self, unit: Unit, way: Way) -> None:
        """Advance a unit along its route by `way`, the first part of what `ahead` gave."""
        if (route := self._routes.get(unit)) is None:
            return
        if way.points[0] != route.at:
            del self._routes[unit]  # It came to the road within the turn.
            return
        spent = way.efforts[-1]
        if route.waypoints:
            route.waypoints = [mark for mark in route.waypoints if mark - route.done > spent]
        route.at, route.done = way.points[-1], route.done + spent

    def leave(self, unit: Unit) -> None:
        """Forget the route of a unit that goes another way."""
        self._routes.pop(unit, None)
