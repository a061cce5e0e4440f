"""Where headquarters stand: they follow their troops, and the enemy may ride over them."""

from collections.abc import Callable
from math import dist, hypot
from operator import attrgetter

from battlesim.core.measures import SLACK, Point, direction, nearest
from battlesim.core.units import Unit
from battlesim.core.words import OBEYING
from battlesim.engine import constants
from battlesim.engine.command.chain import Chain
from battlesim.engine.command.commander import Commander
from battlesim.engine.command.ways import ridden_straight
from battlesim.engine.phases.umpire import Umpire
from battlesim.engine.world.armies import Armies
from battlesim.engine.world.battlefield import Battlefield

_DETACHED_METRES = 8000.0  # Troops this far off who have never stirred are not with him.
_FIELD_METRES = 6000.0  # Troops farther apart than this are on different fields.
_WITH_HIM = 0.4  # He stays on a field that has this share of his men,
_WITH_A_FIGHT = 0.2  # or this share, if they have the enemy in sight.
_SLACK_METRES = 300.0  # A headquarters does not pack up for less.
_NEAR_SQUARED = (constants.LEASH_METRES + _SLACK_METRES) ** 2
_PACKS_UP_EVERY = 2  # Turns.
_WRONG_WAY = -0.5  # The cosine of 120 degrees.
_AT_HOME_METRES = 2000.0  # A supply place so near shows no way back.
_ONE_HALT_METRES = 2000.0  # Columns that halt so near each other are on one march.
_BROKEN = frozenset({"routing", "rallying", "spent"})
_GONE = frozenset({"fled", "destroyed"})
_x, _y, _men = attrgetter("x"), attrgetter("y"), attrgetter("men")


class HeadquartersMoves:
    """Moves every headquarters, once a turn."""

    def __init__(self, field: Battlefield, armies: Armies, chain: Chain, umpire: Umpire) -> None:
        self._field = field
        self._umpire = umpire
        self._troops = {
            commander: [armies.units[unit] for unit in armies.units_of[name]]
            for name, commander in chain.commanders.items()
        }
        self._bound_for: dict[Commander, Point] = {}
        """The other field that each is riding to. He does not turn back on the way."""
        self._riding: set[Commander] = set()
        self._leash: dict[Commander, float] = {}
        for commander in self._troops:
            # One that the scenario sets far from its troops stays until they move farther still.
            centre = self._main_body(commander)
            apart = _DETACHED_METRES if centre is None else dist(centre, commander.at)
            self._leash[commander] = max(apart, constants.LEASH_METRES)

    def move(self) -> None:
        """Each flees if it must, and otherwise goes where its player says, or keeps up."""
        may_pack_up = self._field.turn % _PACKS_UP_EVERY == 0
        riding, self._riding, foes = self._riding, set(), self._field.foes
        for commander in self._troops:
            headquarters = commander.headquarters
            if not headquarters.present:
                continue
            near = foes[headquarters.side].around(
                headquarters.x, headquarters.y, constants.EVADE_METRES
            )
            goal = (self._escape(commander, near) if near else None) or commander.station
            if goal is None and (may_pack_up or commander in riding):
                goal = self._keep_up(commander)
            if goal is not None:
                self._ride(commander, goal)
                if commander.at != goal:
                    self._riding.add(commander)

    def _escape(self, commander: Commander, near: list[Unit]) -> Point | None:
        field, at = self._field, commander.at
        x, y = at
        enemy, between = None, constants.EVADE_METRES
        for other in near:
            if (metres := dist(other.at, at)) < between and other.status in OBEYING:
                enemy, between = other, metres
        if enemy is None or self._guarded(commander, between):
            return None
        overrun = between <= constants.OVERRUN_METRES
        if not overrun and not (between <= field.sight and field.ground.in_sight(x, y, *enemy.at)):
            return None
        chance = constants.OVERRUN_CHANCE[enemy.branch] if overrun else 0.0
        if field.dice.befalls(commander.name, "overrun", chance):
            commander.fall(f"overrun by {enemy.name}")
        centre = self._main_body(commander)
        if (
            centre is not None
            and dist(centre, commander.at) <= constants.HEADQUARTERS_METRES_A_TURN
        ):
            # Behind his own troops is the safest place, if he can get there.
            away = direction(enemy.at, centre, (enemy.fx, enemy.fy))
            return self._behind(commander, centre, away)
        dx, dy = direction(enemy.at, commander.at, (enemy.fx, enemy.fy))
        return x + dx * constants.EVADE_METRES, y + dy * constants.EVADE_METRES

    def _guarded(self, commander: Commander, within: float) -> bool:
        at = commander.at
        return any(
            friend.status in OBEYING and dist(friend.nearest_to(*at), at) < within
            for friend in self._field.around(commander.side, *at, within)
        )

    def _keep_up(self, commander: Commander) -> Point | None:
        if self._field.now <= (commander.force.stays_until or 0):
            return None
        if self._leash[commander] == constants.LEASH_METRES and self._is_among_them(commander):
            return None
        centre = self._main_body(commander)
        if centre is None:
            return self._with_the_fugitives(commander)
        apart, leash = dist(centre, commander.at), self._leash[commander]
        self._bound_for.pop(commander, None)
        if apart > max(leash, _FIELD_METRES):
            self._bound_for[commander] = centre
        if apart <= leash + _SLACK_METRES + SLACK:
            self._leash[commander] = max(min(leash, apart), constants.LEASH_METRES)
            return None
        self._leash[commander] = constants.LEASH_METRES
        rear = _rear(self._troops[commander])
        if rear != (0.0, 0.0):
            return self._behind(commander, centre, direction((0.0, 0.0), rear, rear))
        dx, dy = direction(centre, commander.at, rear)
        return centre[0] + dx * constants.LEASH_METRES, centre[1] + dy * constants.LEASH_METRES

    def _is_among_them(self, commander: Commander) -> bool:
        """A quick test: his troops all stand so near that their middle must be near enough."""
        x, y = commander.headquarters.x, commander.headquarters.y
        wide = deep = -1.0
        for unit in self._troops[commander]:
            if unit.status in OBEYING:
                dx, dy = unit.x - x, unit.y - y
                if dx * dx > wide:
                    wide = dx * dx
                if dy * dy > deep:
                    deep = dy * dy
                if wide + deep > _NEAR_SQUARED:
                    return False
        return wide >= 0.0 and commander not in self._bound_for

    def _with_the_fugitives(self, commander: Commander) -> Point | None:
        """One whose troops have all broken goes with them. With none left, he joins his chief."""
        troops = self._troops[commander]
        places = [unit.at for unit in troops if unit.status in _BROKEN]
        if commander.parent and troops and all(unit.status in _GONE for unit in troops):
            places = [commander.parent.at]
        goal = nearest(places, commander.at) if places else commander.at
        return goal if dist(goal, commander.at) > _SLACK_METRES else None

    def _behind(self, commander: Commander, centre: Point, away: Point) -> Point:
        """His place, `away` from the enemy. If that is away from home too, his troops have broken
        through or are cut off, and he stays among them."""
        dx, dy = away
        if depots := self._field.depots[commander.side]:
            home = nearest(depots, centre)
            hx, hy = direction(centre, home, away)
            if dx * hx + dy * hy < _WRONG_WAY and dist(centre, home) > _AT_HOME_METRES:
                fit = (unit.at for unit in self._troops[commander] if unit.status in OBEYING)
                return nearest(fit, centre)
        return centre[0] + dx * constants.LEASH_METRES, centre[1] + dy * constants.LEASH_METRES

    def _main_body(self, commander: Commander) -> Point | None:
        """The middle of his men on one field, by medians, so that no detachment drags him off."""
        at = self._bound_for.get(commander, commander.at)
        units, near = [], []
        for unit in self._troops[commander]:
            if unit.status in OBEYING:
                metres = dist(unit.at, at)
                if metres <= _FIELD_METRES:
                    near.append(unit)
                if metres <= _DETACHED_METRES or unit.moved_in > 0:
                    units.append(unit)
        if not units:
            return None
        if (van := _van(units)) is not None:
            return van
        if len(near) == len(units):
            return _middle(units)
        share = _WITH_A_FIGHT if any(unit.threat for unit in near) else _WITH_HIM
        if sum(map(_men, near)) >= share * sum(map(_men, units)):
            return _middle(near)
        middle = _middle(units)
        middle = min((unit.at for unit in units), key=lambda other: dist(other, middle))
        return _middle([unit for unit in units if dist(unit.at, middle) <= _FIELD_METRES])

    def _ride(self, commander: Commander, goal: Point) -> None:
        field, headquarters = self._field, commander.headquarters
        effort = constants.HEADQUARTERS_METRES_A_TURN * field.sky.riding(field.now)
        at, going = commander.at, field.riding
        way = ridden_straight(going, at, goal) or going.walk(at, goal, effort)
        x, y = way.until(effort).points[-1]
        if (x, y) != at and not self._is_unsafe(commander, x, y):
            self._umpire.move_headquarters(headquarters, (x, y))

    def _is_unsafe(self, commander: Commander, x: float, y: float) -> bool:
        """He does not knowingly ride in among the enemy."""
        metres = constants.OVERRUN_METRES
        for enemy in commander.beliefs.enemies.values():
            dx = enemy.x - x
            if (
                -metres < dx < metres
                and hypot(dx, enemy.y - y) < metres
                and enemy.status in OBEYING
            ):
                return True
        return False


def _rear(troops: list[Unit]) -> Point:
    """The way from the enemies whom these troops see; of no length if they see none."""
    x = y = 0.0
    for unit in troops:
        if unit.threat is not None:
            dx, dy = direction(unit.threat.at, unit.at, (0.0, 0.0))
            x, y = x + dx * unit.men, y + dy * unit.men
    return x, y


def _van(units: list[Unit]) -> Point | None:
    """The head of troops who are strung out on one march, with no enemy in sight."""
    for unit in units:
        if unit.intent.do != "march" or unit.threat:
            return None
    if not any(unit.intent.follow and unit.formation == "march_column" for unit in units):
        return None
    foot = [unit for unit in units if unit.branch == "foot"] or units  # Horse ride far ahead.
    ends = {unit: goal for unit in foot if (goal := unit.intent.goal) is not None}
    head = min(ends, key=lambda u: (len(u.intent.via), dist(u.at, ends[u])), default=None)
    if head is None or any(dist(end, ends[head]) > _ONE_HALT_METRES for end in ends.values()):
        return None
    return head.at


def _middle(units: list[Unit]) -> Point:
    if len(units) == 1:
        return units[0].at
    half = sum(map(_men, units)) / 2
    return _median(units, _x, half), _median(units, _y, half)


def _median(units: list[Unit], place: Callable[[Unit], float], half: float) -> float:
    units.sort(key=place)
    below = 0
    for index, unit in enumerate(units):
        below += unit.men
        if below >= half:
            return (place(unit) + place(units[index + 1])) / 2 if below == half else place(unit)
    raise AssertionError("the men add up to twice their half")
