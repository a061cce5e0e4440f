"""Which enemies stand before which of his bodies, and how dangerous they are. All ours."""

from dataclasses import dataclass
from itertools import repeat
from math import dist

from battlesim.core.measures import Point, direction
from battlesim.core.protocols.picture import Subordinate
from battlesim.doctrine.fronts import Front
from battlesim.doctrine.layout.lines import along
from battlesim.doctrine.situation import Enemy, Situation, apart, middle_of, nearest_part, worth
from battlesim.doctrine.timetable import is_standing

_THREATENS_METRES = 1500.0  # From his line.
NEARS_METRES = 2500.0  # An enemy who stands this near must be faced.
ON_IT_METRES = 300.0
SHOULDER_METRES = 450.0  # Neighbours this near fight together.
SALLY_METRES = 1000.0
CLOSED_METRES = 600.0  # An attacker this near has shown his flanks.
_FEARS = {"foot": ("foot", "horse"), "guns": ("foot", "horse"), "horse": ("horse",)}
MOST_ORDERS = 3  # At one sitting: more would be stale before they were written.


@dataclass(slots=True)
class Threat:
    """Enemies who stand before one of his bodies."""

    body: Subordinate
    at: Point
    """Its part that is nearest to them."""
    enemies: list[Enemy]
    strength: float
    """What he has there, or on the way."""

    @property
    def seen(self) -> int:
        """When he last had news of them."""
        return max(enemy.seen for enemy in self.enemies)


class Threats:
    """Those to one commander's line on one front, at one moment."""

    def __init__(self, situation: Situation, front: Front) -> None:
        self._situation = situation
        self._front = front
        self.all = self._find_threats()
        self.line = {threat.body.name for threat in self.all}
        """The bodies that are threatened."""

    def _find_threats(self) -> list[Threat]:
        situation = self._situation
        before: dict[str, tuple[Subordinate, list[Enemy]]] = {}
        posts: dict[Point, Subordinate] = {}
        for body in self._front.bodies:
            if not body.retreating and situation.nearest_enemy(body) <= _THREATENS_METRES:
                for at in body.parts or (body.at,):
                    posts[at] = body
        if not posts:
            return []
        places = sorted(posts)
        middle_post = places[len(places) // 2]
        reach = max(map(dist, places, repeat(middle_post)))
        for enemy in situation.enemies:
            within = _THREATENS_METRES if enemy.is_moving else CLOSED_METRES
            if dist(enemy.at, middle_post) > reach + within:
                continue
            ranges = list(map(dist, places, repeat(enemy.at)))
            metres = min(ranges)
            if metres <= within:
                body = posts[places[ranges.index(metres)]]
                before.setdefault(body.name, (body, []))[1].append(enemy)
        return [
            self._threat(body, enemies)
            for body, enemies in before.values()
            if not situation.is_attacking(body)
            and any(enemy.branch in _FEARS[body.branch] for enemy in enemies)
            and not (
                body.task and body.task.do in ("screen", "withdraw", "march") and not body.settled
            )
        ]

    def looming(self) -> list[Threat]:
        """Enemy foot who are yet too far off to threaten, but are before foot that hold a place."""
        situation, posts = self._situation, [goal.at for goal in self._front.goals if goal.is_held]
        found = []
        for body in self._front.bodies if posts else ():
            stands = body.branch == "foot" and body.settled
            if stands and any(apart(body, at) <= SHOULDER_METRES for at in posts):
                near = situation.near(body.at, NEARS_METRES)
                foot = [enemy for enemy in near if enemy.branch == "foot"]
                if foot and 2 * worth(foot) >= body.worth:
                    found.append(self._threat(body, foot))
        return found

    def _threat(self, body: Subordinate, enemies: list[Enemy]) -> Threat:
        situation, centre = self._situation, middle_of(enemies)
        at = nearest_part(body, centre)
        strength = body.worth * situation.shelter(at, centre)
        for other in self._front.bodies:
            if other is not body:
                strength += self.share(other, body, at) * other.worth
        return Threat(body, at, enemies, strength)

    def share(self, other: Subordinate, body: Subordinate, at: Point) -> float:
        """How much of its worth another lends to a body's fight at a place."""
        stays = is_standing(self._situation, other)
        metres = apart(other, at) if stays else dist(self._situation.aim(other), at)
        is_sent = other.task is not None and other.task.target == body.name
        return 1 if is_sent or metres <= SHOULDER_METRES else 0.3 * (metres <= SALLY_METRES)

    def danger(self, threat: Threat) -> float:
        """Its chance of breaking through."""
        return self._situation.chance(worth(threat.enemies), threat.strength)

    def is_in_line(self, body: Subordinate) -> bool:
        """Whether enemies who are near have nobody but this body before them."""
        if body.name in self.line:
            return True
        enemies = self._situation.near(body.at, NEARS_METRES)
        if not enemies:
            return False
        enemy = min(enemies, key=lambda enemy: dist(enemy.at, body.at))
        way = direction(body.at, enemy.at, (0.0, 1.0))
        return not any(
            along(nearest_part(other, enemy.at), body.at, way) > ON_IT_METRES / 2
            and apart(other, enemy.at) < dist(body.at, enemy.at)
            for other in self._front.bodies
            if other.branch != "guns"
        )
