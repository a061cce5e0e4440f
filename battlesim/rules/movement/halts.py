"""How troops stand when they are not moving: their formation, and which way they face.

All of it is ours. They turn to a threat that is near, as far as there is room, and turn back when
it has gone. They form square against cavalry.
"""

from math import dist, inf

from battlesim.core.measures import SLACK, Point, direction, leads_home
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.outcomes import Move
from battlesim.core.units import Intent, Unit, gap, is_a_handful
from battlesim.core.words import ATTACKING, OBEYING, Formation
from battlesim.rules.movement.crowd import Leg
from battlesim.rules.movement.geometry import Front, crosses, fan, front_of
from battlesim.rules.movement.plans import DrillNumbers

_FACING_IT = 0.87  # The cosine of 30 degrees: near enough, against an enemy at hand.
_WATCHING_IT = 0.5  # The cosine of 60 degrees: near enough, against one who is farther off.
_GONE = 1.5  # A threat has gone when it is this many times as far as would call for a wheel.
_IDLE_TURNS = 3  # Cavalry that has stood for so long is only watching.
_BROKEN_GROUND = frozenset({"woods", "village", "marsh"})


def needs_square(unit: Unit, intent: Intent, field: Field, numbers: DrillNumbers) -> bool:
    """Whether these are foot in the open, with formed cavalry near enough to ride them down."""
    horse = unit.cavalry_threat
    if horse is None or unit.branch != "foot" or not field.tactics.forms_square:
        return False
    between, within = gap(unit, horse), numbers.square
    eager = horse.intent.do in ATTACKING and not horse.intent.done
    idle = not eager and max(horse.moved_in, 0) < field.turn - _IDLE_TURNS
    on_its_way = intent.is_under_way
    if idle and on_its_way:
        return False
    if idle or (on_its_way and not eager and horse.moved_in < field.turn - 1):
        within /= 2
    if between > within or horse.status not in OBEYING or horse.men * 10 < unit.men:
        return False
    threat = unit.threat
    if threat is not None and threat.branch == "foot" and gap(unit, threat) + 100 < between:
        return False  # The infantry is the nearer danger.
    return field.ground.terrain(unit.x, unit.y) not in _BROKEN_GROUND


class Halts:
    """The halted units of one battle."""

    def __init__(self, numbers: DrillNumbers, field: Field) -> None:
        self._numbers = numbers
        self._field = field
        self._posts: dict[Unit, tuple[Point, Point, Point | None]] = {}
        """Where each unit last took post, the way that it faced there, and was told to."""
        self.wheeled: dict[Unit, Front] = {}
        """The fronts of those who wheel in this activation. Cleared before the next."""

    def stand(
        self, unit: Unit, intent: Intent, reacting: bool = False, is_charged: bool = False
    ) -> Move | None:
        """The turn or change of formation, if any, of a unit that stays where it is.

        One that `is_charged` in this same move has no time to wheel.
        """
        threat = unit.threat
        near = inf if threat is None else gap(unit, threat)
        is_far = threat is None or (near > self._numbers.wheel and unit.branch != "guns")
        if is_far and self._is_at_ease(unit, intent):
            return None
        if near <= self._field.tactics.contact + SLACK and not reacting:
            return None  # Too late.
        formation = self._formation(unit, intent, near, unit.formation)
        present = unit.fx, unit.fy
        facing = (
            present if is_charged else self._facing(unit, intent, unit.at, present, near, formation)
        )
        if formation != unit.formation:
            return Move(unit, None, facing, formation, 0.0 if reacting else self._numbers.reform)
        if facing != present:
            return Move(unit, None, facing, formation)
        return None

    def _is_at_ease(self, unit: Unit, intent: Intent) -> bool:
        """Whether a unit with no enemy to turn to stands in line as it was posted, as most do."""
        return (
            unit.formation == "line" == (intent.formation or "line")
            and unit.cavalry_threat is None
            and intent.do not in ("screen", "bombard")
            and self._posts.get(unit) == (unit.at, (unit.fx, unit.fy), intent.facing)
        )

    def after(self, leg: Leg) -> tuple[Formation, Point]:
        """How a unit forms and faces at the end of a leg that leaves it time to."""
        unit, plan, end = leg.unit, leg.plan, leg.way.points[-1]
        threat = plan.enemy or unit.threat
        if threat is None or (plan.by_road and not leg.arrived):
            return plan.formation, leg.facing
        near = dist(end, threat.at)
        formation = self._formation(unit, plan.intent, near, plan.formation)
        if plan.enemy is not None:
            return formation, leg.facing
        return formation, self._facing(unit, plan.intent, end, leg.facing, near, formation)

    def _formation(self, unit: Unit, intent: Intent, near: float, came_in: Formation) -> Formation:
        """The formation that a unit takes up when it halts `near` metres from an enemy."""
        numbers = self._numbers
        if unit.cavalry_threat is not None and needs_square(unit, intent, self._field, numbers):
            return "square"
        safe = near > numbers.road_column
        if intent.formation is not None and (safe or intent.formation != "march_column"):
            return intent.formation
        if intent.do == "screen" and unit.branch != "guns":
            return "open_order"
        has_a_target = unit.branch == "guns" and intent.do in ATTACKING
        has_a_target = has_a_target and near <= self._field.tactics.reach(unit)
        if came_in == "line" or intent.done or has_a_target:
            return "line"
        # One that is only checked on its way does not deploy without cause.
        going = intent.follow is not None or (intent.goal is not None and intent.do != "bombard")
        checked = going and came_in in ("column", "march_column")
        clear = safe or (came_in == "column" and near > numbers.line + SLACK)
        return came_in if checked and clear else "line"

    def _facing(
        self,
        unit: Unit,
        intent: Intent,
        at: Point,
        facing: Point,
        near: float,
        formation: Formation,
    ) -> Point:
        """Which way a unit faces at a halt: to danger, to what it bombards, or as it was posted."""
        numbers, threat = self._numbers, unit.threat
        if threat is not None and is_a_handful([threat], unit.men):
            near, threat = self._worth_facing(unit, threat, near)
        if intent.do == "bombard" and near > numbers.keep_off and intent.goal is not None:
            wanted = direction(at, intent.goal, facing)
            if _cosine(wanted, facing) > _FACING_IT:
                return facing
        else:
            guns = unit.branch == "guns"
            wary = max(numbers.wheel, self._field.tactics.reach(unit)) if guns else numbers.wheel
            post = self._posts.get(unit)
            if post is None and unit.moved_in < 0:
                post = self._posts[unit] = unit.at, (unit.fx, unit.fy), None
            if threat is None or near > wary:
                if post is None or post[0] != at or post[2] != intent.facing:
                    return self._take_post(unit, intent, at, facing, formation)
                if post[1] == facing or near <= wary * _GONE or _turns_its_back(unit, at, post[1]):
                    return facing
                return self._wheel(unit, at, facing, post[1], formation)
            wanted = direction(at, threat.nearest_to(*at), facing)
            enough = _FACING_IT if guns or near <= numbers.keep_off else _WATCHING_IT
            if _cosine(wanted, facing) > enough or (not guns and self._masked(unit, wanted, near)):
                return facing
        return self._wheel(unit, at, facing, wanted, formation)

    def _worth_facing(self, unit: Unit, handful: Unit, near: float) -> tuple[float, Unit | None]:
        """A brigade does not turn its flank to a real enemy for the sake of a few men."""
        field = self._field
        for metres, enemy in field.enemies_near(unit, self._numbers.deploy):
            is_real = enemy.status in OBEYING and not is_a_handful([enemy], unit.men)
            if is_real and field.sees(unit, enemy):
                return metres, enemy
        return (near, handful) if near <= self._numbers.keep_off else (inf, None)

    def _take_post(
        self, unit: Unit, intent: Intent, at: Point, facing: Point, formation: Formation
    ) -> Point:
        """Note a unit's new post, and return its facing there."""
        if at != unit.at or intent.is_under_way:
            return facing
        wanted = intent.facing
        if wanted is None or _turns_its_back(unit, at, wanted):
            wanted = self._likely_front(unit, intent, facing)
        half = unit.frontage_in(formation) / 2
        wanted = next((way for way in fan(wanted) if self._is_dry((*at, *way, half))), wanted)
        if wanted != facing:
            facing = self._wheel(unit, at, facing, wanted, formation)
        self._posts[unit] = at, facing, intent.facing
        return facing

    def _likely_front(self, unit: Unit, intent: Intent, facing: Point) -> Point:
        """A neighbour's; or else toward an enemy in sight; or else away from home."""
        at, home = unit.at, self._field.home(unit)
        for _, friend in self._field.friends_near(unit, self._numbers.wheel):
            post = self._posts.get(friend)
            if post is not None and post[0] == friend.at:
                if not _turns_its_back(unit, at, post[1]):
                    return post[1]
                break
        has_gone_back = intent.do == "withdraw" or (
            intent.do != "advance" and leads_home(at, facing, home)
        )
        wanted = (-facing[0], -facing[1]) if has_gone_back and intent.done else facing
        if unit.threat is None or is_a_handful([unit.threat], unit.men):
            return wanted
        return direction(at, unit.threat.at, wanted)

    def _is_dry(self, front: Front) -> bool:
        x, y, fx, fy, half = front
        return self._field.can_meet((x + fy * half, y - fx * half), (x - fy * half, y + fx * half))

    def _masked(self, unit: Unit, toward: Point, metres: float) -> bool:
        """Whether formed friends stand between a unit and a threat."""
        x, y, (dx, dy) = unit.x, unit.y, toward
        line, level = x * dy - y * dx, x * dx + y * dy
        for friend in self._field.around(unit.side, x, y, metres):
            aside = abs(friend.x * dy - friend.y * dx - line)
            between = (
                aside < friend.berth and aside < friend.x * dx + friend.y * dy - level < metres
            )
            if between and friend.status in OBEYING and friend.branch != "guns":
                return True
        return False

    def _wheel(
        self, unit: Unit, at: Point, facing: Point, wanted: Point, formation: Formation
    ) -> Point:
        """The facing nearest to `wanted` that keeps a unit's front clear of its friends' fronts."""
        (x, y), half = at, unit.frontage_in(formation) / 2
        if _cosine(wanted, facing) < -1e-6:
            facing = -facing[0], -facing[1]
        fronts = [
            self.wheeled.get(friend) or front_of(friend)
            for friend in self._field.around(unit.side, x, y, half)
            if dist(friend.at, at) < half + friend.berth
            and friend is not unit
            and friend.status != "routing"
        ]
        halfway = direction((0.0, 0.0), (facing[0] + wanted[0], facing[1] + wanted[1]), facing)
        for way in (wanted, halfway) if _cosine(wanted, facing) < _FACING_IT else (wanted,):
            front = x, y, *way, half
            if not any(crosses(front, other) for other in fronts):
                self.wheeled[unit] = front
                return way
        return facing


def _cosine(one: Point, other: Point) -> float:
    return one[0] * other[0] + one[1] * other[1]


def _turns_its_back(unit: Unit, at: Point, facing: Point) -> bool:
    """Whether facing this way would put the enemy whom it sees behind it."""
    threat = unit.threat
    return threat is not None and _cosine(direction(at, threat.at, facing), facing) < -_WATCHING_IT
