"""Places, troops and orders, as an officer would put them."""

from collections.abc import Sequence
from math import dist, fsum

from battlesim.core.measures import Point, clock, quarter
from battlesim.core.orders import Condition, Place, Task
from battlesim.core.protocols.picture import Sighting
from battlesim.core.records import PlaceListed, Record
from battlesim.core.wording import count, listed
from battlesim.engine.command.commander import Commander
from battlesim.report.battle.landmarks import VERBS, Landmarks

_MOST_NAMED = 4
_AT_HAND_METRES = 300.0
_FORMATIONS = {"march_column": "column of march", "open_order": "open order"}


class Words:
    """For one commander, who has the map of `sheet`. On a bare plain he measures from himself."""

    def __init__(self, commander: Commander, start: int, sheet: Sequence[Record]) -> None:
        self._commander, self._start = commander, start
        self._landmarks = Landmarks(sheet)
        self._is_bare = self._landmarks.is_empty
        self._names = {(p.x, p.y): p.place for p in sheet if isinstance(p, PlaceListed)}

    def time(self, t: float) -> str:
        """`09:30`."""
        return clock(self._start, t)

    def where(self, at: Point) -> str:
        """`near Mill`, or `1.2 km north of Mill`."""
        if not self._is_bare:
            return self._landmarks.whereabouts(at).removeprefix("a position ")
        metres = dist(at, self._commander.at)
        if metres <= _AT_HAND_METRES:
            return "near headquarters"
        return f"{metres / 1000:.1f} km {self.quarter(at)} of headquarters"

    def quarter(self, at: Point) -> str:
        """Which way a point lies from him."""
        x, y = self._commander.at
        return quarter(at[0] - x, at[1] - y)

    def place(self, target: Place | str) -> str:
        """In words that stay true when he has moved."""
        if isinstance(target, str):
            return target
        name = target.name or self._names.get(target.at)
        if name is None and self._is_bare:
            return "the point ({:,.0f} m east, {:,.0f} m north)".format(*target.at)
        return name or self._landmarks.whereabouts(target.at)

    def task(self, task: Task) -> str:
        """`march to Mill by way of Ford at 09:30; then hold`."""
        return "; then ".join(map(self._step, task.steps()))

    def _step(self, step: Task) -> str:
        verb, preposition = VERBS[step.do]
        words = [verb]
        if step.target is not None:
            words += [preposition, self.place(step.target)]
        if step.via:
            words += ["by way of", listed([self.place(Place(at)) for at in step.via])]
        if step.after:
            words += ["behind", step.after]
        if step.formation:
            words += ["in", _FORMATIONS.get(step.formation, step.formation)]
        if step.facing:
            words += ["facing", quarter(*step.facing)]
        if step.start is not None:
            words += ["from" if step.until is not None else "at", self.time(step.start)]
        if step.until is not None:
            words += ["until", self.time(step.until)]
        return " ".join(filter(None, words))

    def condition(self, when: Condition) -> str:
        """What follows `when`."""
        place = when.place and self.place(when.place)
        return {
            "enemy_near": f"the enemy is near {place}",
            "holds": f"we hold {place}",
            "lost": f"{place} is lost",
            "shaken": f"{when.subject} is shaken",
            "arrived": f"{when.subject} has reached {place or 'the field'}",
            "received": f"the order {when.subject} has been received",
            "hears_guns": "firing is heard",
        }[when.kind]


def strength(enemies: Sequence[Sighting]) -> str:
    """`some 4,000 foot, 600 horse and 12 guns`."""
    parts = [
        f"{about(men)} {branch}"
        for branch in ("foot", "horse")
        if (men := sum(enemy.men for enemy in enemies if enemy.branch == branch))
    ]
    guns = sum(enemy.guns for enemy in enemies)
    some = "some " if parts else ""
    return some + listed([*parts, count(guns, "gun")] if guns or not parts else parts)


def about(men: int) -> str:
    """To two figures."""
    return f"{round(men, 2 - len(str(men))):,}"


def several(names: Sequence[str]) -> str:
    """A few names, and a count of the rest."""
    if len(names) <= _MOST_NAMED:
        return listed(names)
    return listed([*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} others"])


def middle(points: Sequence[Point]) -> Point:
    """Their mean."""
    xs, ys = zip(*points, strict=True)
    return fsum(xs) / len(points), fsum(ys) / len(points)
