"""Plain behaviour, the same under every movement system: what an order means on the ground.

All of it is ours. Units deploy before contact, face threats, and form square against cavalry.
"""

from dataclasses import dataclass
from math import dist, hypot, inf

from pydantic import Field as Bounds
from pydantic import NonNegativeFloat

from battlesim.core.field import Field
from battlesim.core.measures import SLACK, Point, direction
from battlesim.core.outcomes import Move
from battlesim.core.systems import Numbers
from battlesim.core.units import Intent, Unit, gap
from battlesim.core.words import ATTACKING, OBEYING, Formation

_AT_POST = 100.0  # A unit this near its post does not shuffle back to it.
_BY_HAND = 60.0  # Guns are run this far without limbering.
_FACING_IT = 0.87  # The cosine of 30 degrees.


class DrillNumbers(Numbers):
    """Metres, unless said. The shipped rulebooks explain each."""

    reform: float = Bounds(ge=0, lt=1)
    by_road: NonNegativeFloat
    deploy: NonNegativeFloat
    road_column: NonNegativeFloat
    line: NonNegativeFloat
    square: float = Bounds(ge=0, le=700)
    engage: NonNegativeFloat
    defends: NonNegativeFloat
    keep_off: NonNegativeFloat
    screen: NonNegativeFloat
    follow: NonNegativeFloat
    bombard: float = Bounds(gt=0, le=1)


@dataclass(slots=True)
class Plan:
    """Where a unit wants to go, before any system says how far it gets."""

    intent: Intent
    goal: Point
    keep: float
    """It comes no nearer than this to any enemy but `enemy`."""
    stop: float = 0.0
    """It halts this far short of `enemy`, or else of `goal`."""
    via: tuple[Point, ...] = ()
    enemy: Unit | None = None
    """Whom it is attacking. `goal` is then the nearest point of that unit's front."""
    close: bool = False
    """It means to fight `enemy` hand to hand."""
    completes: bool = False
    """Getting there is what the order asks."""
    formation: Formation = "column"
    by_road: bool = False


class Drill:
    """Turns intents into plans."""

    def __init__(self, numbers: DrillNumbers, field: Field) -> None:
        self._numbers = numbers
        self._field = field

    def plan(self, unit: Unit, intent: Intent, may_close: bool) -> Plan | None:
        """Where the unit would go now; None if it stands."""
        if intent.goal is None and intent.follow is None and intent.do != "screen":
            return None
        if unit.halted_in >= self._field.turn and intent.do != "withdraw":
            return None
        do = intent.do
        if do == "screen" and (plan := self._give_ground(unit, intent)):
            return self._dressed(unit, plan)
        if do == "support":
            plan = self._support(unit, intent, may_close)
        elif intent.goal is None or (intent.done and dist(unit.at, intent.goal) <= _AT_POST):
            return None
        elif do == "advance":
            plan = self._attack(unit, intent, intent.goal, intent.via, may_close)
        elif do == "bombard":
            plan = self._bombard(unit, intent, intent.goal)
        else:
            keep = self._field.tactics.contact * 1.5 if do == "withdraw" else self._numbers.keep_off
            plan = Plan(intent, intent.goal, keep, via=intent.via, completes=True)
        if plan is None or (do != "support" and not self._takes_its_place(unit, plan)):
            return None
        return self._dressed(unit, plan)

    def attack_range(self, unit: Unit) -> float | None:
        """How far an attacking brigade is from what it is going for; None for any other unit."""
        if unit.intent.do not in ATTACKING or unit.branch == "guns":
            return None
        plan = self.plan(unit, unit.intent, may_close=False)
        return None if plan is None else range_of(unit, plan)

    def stand(self, unit: Unit, intent: Intent) -> Move | None:
        """The turn or change of formation, if any, of a unit that stays where it is."""
        threat = unit.threat
        if threat is None:
            formation = self.halted_formation(unit, intent, inf, unit.formation)
            if formation == unit.formation:
                return None
            return Move(unit, None, (unit.fx, unit.fy), formation, self._numbers.reform)
        near = gap(unit, threat)
        if near <= self._field.tactics.contact + SLACK:
            return None  # Too late.
        formation = self.halted_formation(unit, intent, near, unit.formation)
        facing = self.halted_facing(unit, intent, unit.at, (unit.fx, unit.fy))
        if formation != unit.formation:
            return Move(unit, None, facing, formation, self._numbers.reform)
        return None if facing == (unit.fx, unit.fy) else Move(unit, None, facing, formation)

    def halted_facing(self, unit: Unit, intent: Intent, at: Point, facing: Point) -> Point:
        """Which way a unit faces once it halts: toward danger, or what it is to bombard."""
        threat = unit.threat
        toward = None if threat is None else threat.nearest_to(*at)
        if intent.do == "bombard" and (toward is None or dist(at, toward) > self._numbers.keep_off):
            toward = intent.goal
        if toward is None:
            return facing
        dx, dy = direction(at, toward, facing)
        return facing if dx * facing[0] + dy * facing[1] > _FACING_IT else (dx, dy)

    def halted_formation(
        self, unit: Unit, intent: Intent, near: float, came_in: Formation
    ) -> Formation:
        """The formation that a unit takes up when it halts `near` metres from an enemy."""
        if unit.cavalry_threat is not None and self._needs_square(unit, intent):
            return "square"
        safe = near > self._numbers.road_column
        if intent.formation is not None and (safe or intent.formation != "march_column"):
            return intent.formation
        if intent.do == "screen" and unit.branch != "guns":
            return "open_order"
        going = intent.follow is not None or (intent.goal is not None and intent.do != "bombard")
        # One that is only checked on its way does not deploy without cause.
        checked = going and not intent.done and came_in in ("column", "march_column")
        clear = safe or (came_in == "column" and near > self._numbers.line + SLACK)
        return came_in if checked and clear else "line"

    def _needs_square(self, unit: Unit, intent: Intent) -> bool:
        horse = unit.cavalry_threat
        if horse is None or unit.branch != "foot" or not self._field.tactics.forms_square:
            return False
        between, within = gap(unit, horse), self._numbers.square
        on_its_way = not intent.done and (intent.goal is not None or intent.follow is not None)
        if on_its_way and horse.moved_in < self._field.turn - 1:
            within /= 2  # Cavalry that only stands and watches must be nearer to stop a march.
        if between > within or horse.status not in OBEYING or horse.men * 10 < unit.men:
            return False
        threat = unit.threat
        if threat is not None and threat.branch == "foot" and gap(unit, threat) + 100 < between:
            return False  # The infantry is the nearer danger.
        return self._field.ground.terrain(unit.x, unit.y) not in ("woods", "village", "marsh")

    def _dressed(self, unit: Unit, plan: Plan) -> Plan:
        """Choose the formation to move in, and whether to take the road."""
        numbers, intent = self._numbers, plan.intent
        near = inf if unit.threat is None else gap(unit, unit.threat)
        far = dist(unit.at, plan.via[0] if plan.via else plan.goal) - plan.stop
        if plan.via:
            far += dist(plan.via[-1], plan.goal)
        if intent.do == "march":
            in_column = plan.by_road = near > numbers.road_column
        else:
            in_column = far > numbers.deploy and near > numbers.deploy
            plan.by_road = in_column and far > numbers.by_road
        if unit.branch == "guns":
            plan.formation = "march_column" if far > _BY_HAND else unit.formation
        elif unit.cavalry_threat is not None and self._needs_square(unit, intent):
            plan.formation = "square"
        elif intent.formation in ("line", "column", "open_order"):
            plan.formation = intent.formation
        elif intent.do == "screen":
            plan.formation = "open_order"
        elif in_column:
            plan.formation = "march_column"
        elif intent.do == "withdraw":
            plan.formation = "column"
        elif near <= (numbers.road_column if unit.branch == "horse" else numbers.line) + SLACK:
            plan.formation = "line"
        return plan

    def _attack(
        self, unit: Unit, intent: Intent, goal: Point, via: tuple[Point, ...], may_close: bool
    ) -> Plan | None:
        tactics = self._field.tactics
        stand_off = tactics.fighting_range(unit)
        enemy = self._in_the_way(unit, intent, goal, via, stand_off)
        if enemy is None:
            keep = min(stand_off, self._numbers.keep_off)
            return Plan(intent, goal, keep, via=via, completes=intent.do == "advance")
        close = may_close and unit.branch != "guns" and tactics.should_close(unit, enemy)
        if not close and not may_close:
            stand_off = max(stand_off, tactics.contact * 1.25)
        stop = tactics.contact if close else stand_off
        return Plan(
            intent, enemy.nearest_to(unit.x, unit.y), tactics.contact, stop, (), enemy, close
        )

    def _in_the_way(
        self, unit: Unit, intent: Intent, goal: Point, via: tuple[Point, ...], stand_off: float
    ) -> Unit | None:
        """The nearest enemy in sight that bars the advance, defends its goal, or is its quarry."""
        threat, field = unit.threat, self._field
        if threat is None:
            return None
        if self._bars(unit, threat, intent, goal, via, stand_off):
            return threat
        look = min(dist(unit.at, goal) + self._numbers.defends, self._numbers.deploy)
        for _, other in field.enemies_near(unit, look):
            if (
                other is not threat
                and self._bars(unit, other, intent, goal, via, stand_off)
                and field.sees(unit, other)
            ):
                return other
        return None

    def _bars(
        self,
        unit: Unit,
        enemy: Unit,
        intent: Intent,
        goal: Point,
        via: tuple[Point, ...],
        stand_off: float,
    ) -> bool:
        if enemy.status not in OBEYING and enemy is not intent.quarry:
            # Beaten troops are attacked only where they block the road.
            return enemy.status in ("rallying", "spent") and gap(unit, enemy) <= stand_off + SLACK
        numbers = self._numbers
        if not via and (enemy is intent.quarry or dist(enemy.at, goal) <= numbers.defends):
            return True
        ahead_to = via[0] if via else goal
        dx, dy = direction(unit.at, ahead_to, (unit.fx, unit.fy))
        ox, oy = enemy.x - unit.x, enemy.y - unit.y
        across = abs(ox * dy - oy * dx) - max(unit.frontage, enemy.frontage) / 2
        bars = across <= numbers.engage and 0 < ox * dx + oy * dy <= dist(unit.at, ahead_to)
        if not bars and gap(unit, enemy) > min(stand_off, numbers.keep_off) + SLACK:
            return False
        return self._field.ground.going({}).straight(unit.at, enemy.at) is not None

    def _support(self, unit: Unit, intent: Intent, may_close: bool) -> Plan | None:
        """Keep behind the leader until he is in action or out of it, and then go in."""
        leader, numbers = intent.follow, self._numbers
        if leader is None:
            return None
        if intent.via:
            return Plan(intent, leader.at, numbers.keep_off, numbers.follow, intent.via)
        led = leader.intent
        attacking = led.do in ATTACKING and led.goal is not None and not led.done
        goal = led.goal if led.goal is not None and attacking else None
        if leader.status not in OBEYING:
            return self._attack(unit, intent, goal or intent.goal or leader.at, (), may_close)
        foe = leader.threat
        if foe is not None and gap(leader, foe) <= self._in_action(leader):
            return self._attack(unit, intent, foe.at, (), may_close)
        if goal is None or led.via or dist(unit.at, leader.at) > numbers.deploy:
            plan = self._attack(unit, intent, leader.at, (), may_close)
            behind = numbers.follow
        else:
            plan = self._attack(unit, intent, goal, (), may_close)
            behind = dist(leader.at, plan.goal if plan else goal) + numbers.follow
        if plan is None or (plan.enemy is not None and plan.enemy is not foe):
            return plan  # An enemy of its own is in the way.
        plan.stop, plan.close = max(plan.stop, behind), False
        return plan if dist(unit.at, plan.goal) > plan.stop + SLACK else None

    def _in_action(self, unit: Unit) -> float:
        return min(self._field.tactics.fighting_range(unit), self._numbers.keep_off) * 1.25

    def _takes_its_place(self, unit: Unit, plan: Plan) -> bool:
        """Keep the order of march: False if the unit must wait for the force that goes first."""
        leader = plan.intent.follow
        if leader is None or plan.enemy is not None or leader.status not in OBEYING:
            return True
        if leader.moved_in < 0:
            return dist(leader.at, plan.goal) <= self._numbers.deploy and leader.intent.done
        if leader.intent.done or leader.intent.goal is None:
            return True
        ox, oy = unit.x - leader.x, unit.y - leader.y
        if ox * leader.fx + oy * leader.fy > 0:
            return False  # It has yet to pass.
        between = hypot(ox, oy)
        if between < self._numbers.deploy and not plan.via:
            plan.stop = max(plan.stop, dist(leader.at, plan.goal) + self._numbers.follow)
            plan.completes = False
        return between > self._numbers.follow

    def _bombard(self, unit: Unit, intent: Intent, goal: Point) -> Plan | None:
        numbers, reach = self._numbers, self._field.tactics.reach(unit)
        if intent.via:
            return Plan(intent, goal, numbers.keep_off, reach * numbers.bombard, intent.via)
        metres = dist(unit.at, goal)
        best = reach * numbers.bombard
        if metres <= reach and self._field.ground.in_sight(unit.x, unit.y, *goal):
            if unit.formation != "march_column" or metres <= best + SLACK:
                return None
        elif metres <= best + SLACK:
            best = max(metres - numbers.follow, numbers.keep_off)  # Work forward until it shows.
        return Plan(intent, goal, numbers.keep_off, best) if metres > best + SLACK else None

    def _give_ground(self, unit: Unit, intent: Intent) -> Plan | None:
        threat = unit.threat
        if threat is None or threat.branch == "guns":
            return None
        short = 2 * self._numbers.screen - gap(unit, threat)
        if short < self._numbers.screen:
            return None
        dx, dy = direction(threat.at, unit.at, (-unit.fx, -unit.fy))
        return Plan(intent, (unit.x + dx * short, unit.y + dy * short), self._field.tactics.contact)


def range_of(unit: Unit, plan: Plan) -> float | None:
    """How far an attack is from its enemy or its position; None while waypoints remain."""
    if plan.enemy is not None:
        return gap(unit, plan.enemy)
    return None if plan.via else dist(unit.at, plan.goal)
