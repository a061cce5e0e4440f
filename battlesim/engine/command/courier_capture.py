"""The enemy, as a rider meets him: he goes round those whom he knows of, and risks the rest."""

from collections.abc import Iterable
from math import dist, hypot
from operator import itemgetter

from battlesim.core.measures import SLACK, Point
from battlesim.core.orders import Place
from battlesim.core.protocols.ground import AVOID_METRES, Way
from battlesim.core.protocols.picture import Intercept, Sighting
from battlesim.core.units import Unit
from battlesim.core.words import OBEYING, ON_FIELD
from battlesim.engine import constants
from battlesim.engine.command.messages import Message
from battlesim.engine.knowledge.beliefs import News
from battlesim.engine.world.armies import Armies
from battlesim.engine.world.battlefield import Battlefield

_FRONT_METRES = 700.0
_LOOKS_AHEAD = 4000.0
_DANGER_METRES = max(metres for metres, _ in constants.CAPTURE.values())


class CaptureRisk:
    """The enemies about one rider, whose dice go by `name`."""

    def __init__(self, field: Battlefield, side: str, name: str) -> None:
        self._field = field
        self._side = side
        self._name = name
        self._known: list[Sighting] = []
        self._passed: set[Unit] = set()
        self.captor: Unit | None = None

    def warn(self, enemies: Iterable[Sighting], way: Way, start: Point, goal: Point) -> None:
        """He is told of those who may be about his way."""
        longest = way.efforts[-1] * constants.RIDING["road"] + 4 * AVOID_METRES
        (x0, y0), (x1, y1) = start, goal
        # Those whom his own people face at either end, he must take his chance with.
        self._known = [
            enemy
            for enemy in enemies
            if enemy.status in OBEYING
            and (from_start := hypot(enemy.x - x0, enemy.y - y0)) > _FRONT_METRES
            and (to_goal := hypot(enemy.x - x1, enemy.y - y1)) > _FRONT_METRES
            and from_start + to_goal <= longest
        ]

    def skirted(self, way: Way) -> Way:
        """The way, bent round any known enemy who bars the next few kilometres of it."""
        if not self._known:
            return way
        ahead = way.until(_LOOKS_AHEAD)
        west, south, east, north = ahead.bounds(_DANGER_METRES + SLACK)
        barring = [
            enemy
            for enemy in self._known
            if west < enemy.x < east
            and south < enemy.y < north
            and ahead.nearest(enemy.at)[0] <= constants.CAPTURE[enemy.branch][0]
        ]
        if not barring:
            if ahead is way:
                self._known = []  # The rest of it is clear.
            return way
        near = [enemy for enemy in self._known if dist(enemy.at, way.points[0]) <= 3 * _LOOKS_AHEAD]
        self._known = [enemy for enemy in self._known if enemy not in barring]
        rest, going = way.beyond(2 * _LOOKS_AHEAD), self._field.riding
        detour = going.route(way.points[0], rest.points[0], [enemy.at for enemy in near])
        return way if detour is None else detour.followed_by(rest)

    def captured_at(self, stretch: Way) -> float | None:
        """The effort at which he is taken. Each enemy that he passes unescorted has one chance."""
        field, start, end = self._field, stretch.points[0], stretch.points[-1]
        reach = stretch.efforts[-1] * constants.RIDING["road"] / 2 + _DANGER_METRES
        near = field.foes[self._side].around(
            (start[0] + end[0]) / 2, (start[1] + end[1]) / 2, reach
        )
        if not near:
            return None
        west, south, east, north = stretch.bounds(_DANGER_METRES + SLACK)
        passes = []
        for enemy in near:
            if not (south < enemy.y < north and west < enemy.x < east):
                continue
            metres, chance = constants.CAPTURE[enemy.branch]
            spare = _DANGER_METRES - metres
            if (
                south + spare < enemy.y < north - spare
                and west + spare < enemy.x < east - spare
                and enemy.status in OBEYING
                and enemy not in self._passed
            ):
                between, effort, point = stretch.nearest(enemy.at)
                if between <= metres and not self._escorted(point, between):
                    passes.append((effort, chance, enemy))
        if not passes:
            return None
        for effort, chance, enemy in sorted(passes, key=itemgetter(0)):
            self._passed.add(enemy)
            if field.dice.befalls(self._name, "capture", chance):
                self.captor = enemy
                return effort
        return None

    def _escorted(self, point: Point, within: float) -> bool:
        for friend in self._field.around(self._side, *point, within):
            if (
                dist(friend.at, point) <= within + friend.frontage
                and dist(friend.nearest_to(*point), point) <= within
            ):
                return True
        return False


def papers(message: Message, armies: Armies, now: int) -> News:
    """What a captured message tells the enemy: where a force was, and where it was to go."""
    known, intercepts = list(message.news.returns), []
    if message.directive is not None:
        order, beliefs = message.directive.order, message.sender.beliefs
        if beliefs is not None:
            known = [beliefs.friends[n] for n in armies.units_of[order.to] if n in beliefs.friends]
        if isinstance(order.task.target, Place):
            intercepts = [Intercept(order.to, order.task.do, order.task.target.at, now)]
    sightings = [
        Sighting(r.name, unit.branch, r.men, unit.guns, r.x, r.y, r.status, r.seen)
        for r in known
        if r.status in ON_FIELD and (unit := armies.units.get(r.name))
    ]
    return News(sightings=sightings, intercepts=intercepts)
