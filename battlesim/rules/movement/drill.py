"""Plain behaviour, the same under every movement system: what an order means on the ground.

All of it is ours. Units deploy before contact, and attack those who bar their way.
"""

from math import dist, hypot, inf

from battlesim.core.measures import SLACK, Point, direction
from battlesim.core.protocols.field import Field
from battlesim.core.units import FORMS_UP, Intent, Unit, gap
from battlesim.core.words import ATTACKING, OBEYING, Do, Formation, Status
from battlesim.rules.movement.halts import needs_square
from battlesim.rules.movement.plans import AT_POST, CLEAR, DrillNumbers, MovePlan
from battlesim.rules.movement.supports import Supports

_BY_HAND = 60.0  # Troops shift this far, and guns are run, in the formation that they have.
_WARY_TURNS = 6  # A screen that has given ground waits this long before it goes forward again.
_AT_IT, _GUNSHOT = 500.0, 1250.0
_BEHIND_IT = 700.0
_SUFFERED = 0.1
_WELL_AWAY = 1.6  # Times the distance from the enemy at which a column deploys.

_Path = tuple[float, float, float, Point | None]
"""The heading (x, y) and the length of a straight advance, and its goal unless it is a waypoint."""


class Drill:
    """Turns each unit's intent into a plan for its next move.

    Throughout, `near` is the unit's distance from the nearest enemy that it sees.
    """

    def __init__(self, numbers: DrillNumbers, field: Field) -> None:
        self._numbers = numbers
        self._field = field
        self._supports = Supports(numbers, field, self._attack)
        self._charges: dict[Unit, tuple[int, Intent, Status, Unit, Formation]] = {}
        """Each unit's last charge: the turn, its intent and status, its enemy and his formation."""
        self._gave_ground: dict[Unit, tuple[Intent, int]] = {}
        """The intent under which each screen last gave ground, and the turn."""

    def plan(self, unit: Unit, intent: Intent) -> MovePlan | None:
        """Where the unit would go now, short of going in hand to hand; None if it stands."""
        do, goal = intent.do, intent.goal
        if unit.halted_in >= self._field.turn and do != "withdraw":
            return None
        if goal is not None and intent.done and not _goes_back(unit, goal):
            goal = None
        if goal is None and do != "screen" and do != "support":
            return None
        near = inf if unit.threat is None else gap(unit, unit.threat)
        if do == "support":
            plan = self._supports.plan(unit, intent, near)
        elif do == "screen":
            plan = self._screen(unit, intent, goal, near)
        else:
            plan = self._to_goal(unit, intent, goal, near)
        if plan is not None:
            far = _metres_to_go(unit, plan)
            if near <= self._numbers.deploy and plan.enemy is None:
                near = self._nearest_to_deploy_for(unit, near)
            known = near if intent.expects is None else min(near, dist(unit.at, intent.expects))
            in_column, plan.by_road = self._way_of_marching(intent, far, known)
            plan.formation = self._formation(unit, plan, far, near, in_column)
        return plan

    def _nearest_to_deploy_for(self, unit: Unit, near: float) -> float:
        """Nobody deploys for broken troops, or for a retreat until he is close behind it."""
        field, numbers, threat = self._field, self._numbers, unit.threat
        # One who has deployed lets it draw well away, or he would change formation every turn.
        clear = numbers.road_column * (1 if unit.formation == "march_column" else _WELL_AWAY)

        def stands(metres: float, enemy: Unit) -> bool:
            is_off = enemy.retreating and not unit.retreating and metres > clear
            return enemy.status in OBEYING and not is_off

        if threat is None or stands(near, threat):
            return near
        others = field.enemies_near(unit, numbers.deploy)
        return next((m for m, enemy in others if stands(m, enemy) and field.sees(unit, enemy)), inf)

    def _to_goal(
        self, unit: Unit, intent: Intent, goal: Point | None, near: float
    ) -> MovePlan | None:
        """The plan of a unit that has a place to go to, unless it must wait its turn to march."""
        if goal is None:
            return None
        plan: MovePlan | None
        if intent.short_of is not None:
            plan = self._form_up(unit, intent, goal, intent.short_of)
        elif intent.do == "advance" or _retakes(unit, intent):
            plan = self._attack(unit, intent, goal, intent.via, near)
        elif intent.do == "bombard":
            plan = self._bombard(unit, intent, goal, near)
        else:
            keep = self._distance(unit, intent.do)
            plan = MovePlan(intent, goal, keep, via=intent.via, completes=True)
        if plan is None or intent.follow is None or self._takes_its_place(unit, plan):
            return plan
        return None

    def _form_up(self, unit: Unit, intent: Intent, goal: Point, enemy: Point) -> MovePlan | None:
        """An attack comes no nearer than where it is to wait for its neighbours."""
        room = dist(unit.at, enemy) - FORMS_UP
        if room <= AT_POST:
            return None
        stop = 0.0 if intent.via else max(0.0, dist(unit.at, goal) - room)
        return MovePlan(intent, goal, self._numbers.keep_off, stop, intent.via, completes=not stop)

    def _screen(
        self, unit: Unit, intent: Intent, goal: Point | None, near: float
    ) -> MovePlan | None:
        """A screen gives ground before an enemy, and waits a while before it goes back."""
        if plan := self._give_ground(unit, intent, near):
            self._gave_ground[unit] = intent, self._field.turn
            return plan
        under, turn = self._gave_ground.get(unit, (None, 0))
        if under is intent and self._field.turn <= turn + _WARY_TURNS:
            return None
        return self._to_goal(unit, intent, goal, near)

    def _distance(self, unit: Unit, do: Do) -> float:
        """How near to an enemy troops come who are not attacking him."""
        numbers, tactics = self._numbers, self._field.tactics
        if do == "withdraw":
            return tactics.contact * 1.5
        if do == "screen" and numbers.screen < (reach := tactics.reach(unit)) < numbers.keep_off:
            return reach  # Skirmishers are there to shoot.
        return numbers.march_off if do == "march" else numbers.keep_off

    def press_home(self, unit: Unit, plan: MovePlan) -> None:
        """Make a plan a charge, if the combat system advises one. If not, horse draw off.

        An attack that fell short in the last turn goes on, unless it has been shaken since, the
        enemy has formed to meet it, or the fight has been had without it.
        """
        tactics, enemy = self._field.tactics, plan.enemy
        if not plan.may_assault or enemy is None or plan.metres is None:
            return
        turn, charge = self._field.turn, (plan.intent, unit.status, enemy, enemy.formation)
        launched = self._charges.get(unit) == (turn - 1, *charge) and unit.moved_in == turn - 1
        unfought = unit.melee_in < turn - 1 and enemy.melee_in < turn - 1
        if (launched and unfought) or tactics.should_close(unit, enemy):
            self._charges[unit] = turn, *charge
            plan.close, plan.stop, plan.keep = True, tactics.contact, tactics.contact
            if unit.formation == "column" and unit.branch == "foot" and plan.formation == "line":
                plan.formation = "column"  # The advice was for the formation that it is in.
        elif unit.branch == "horse" != enemy.branch and plan.metres < plan.stop - AT_POST:
            if (
                unit.under_fire_in < turn - 1
                and plan.metres > tactics.fighting_range(enemy) + AT_POST
            ):
                return  # They have no cause to yet.
            dx, dy = direction(plan.goal, unit.at, (-unit.fx, -unit.fy))
            plan.goal = plan.goal[0] + dx * plan.stop, plan.goal[1] + dy * plan.stop
            plan.enemy, plan.metres, plan.stop = None, None, 0.0

    def attack_range(self, unit: Unit) -> float | None:
        """How far an attacking brigade is from what it is going for; None for any other unit.

        Any rule may ask this at any time, so planning an attack must store nothing.
        """
        plan = self.plan(unit, unit.intent) if attacks(unit, unit.intent) else None
        return None if plan is None else plan.metres

    def _way_of_marching(self, intent: Intent, far: float, near: float) -> tuple[bool, bool]:
        """Whether a unit with `far` metres to go forms march column, and whether it takes roads."""
        numbers = self._numbers
        if intent.do == "march":
            safe = near > numbers.road_column
            return safe, safe
        in_column = far > numbers.deploy and near > numbers.deploy
        by_road = in_column and far > numbers.by_road and not intent.across
        if intent.follow is not None and intent.follow.formation == "march_column":
            in_column = near > numbers.deploy  # Or it could not keep up.
        return in_column, by_road

    def _formation(
        self, unit: Unit, plan: MovePlan, far: float, near: float, in_column: bool
    ) -> Formation:
        """The formation that a unit moves in."""
        numbers, intent = self._numbers, plan.intent
        if unit.branch == "guns":
            return "march_column" if far > _BY_HAND else unit.formation
        if unit.cavalry_threat is not None and needs_square(unit, intent, self._field, numbers):
            return "square"
        if far <= _BY_HAND and plan.completes and unit.formation != "square":
            return unit.formation
        if intent.formation in ("line", "column", "open_order"):
            return intent.formation
        if (
            intent.formation == "square"
            and unit.branch == "foot"
            and self._field.tactics.forms_square
        ):
            return "square"
        if intent.do == "screen":
            return "open_order"
        if in_column:
            return "march_column"
        if intent.do == "withdraw" or (intent.do == "march" and _leaves_behind(unit, plan)):
            return "column"
        deploys_at = numbers.road_column if unit.branch == "horse" else numbers.line
        return "line" if near <= deploys_at + SLACK else "column"

    def _attack(
        self, unit: Unit, intent: Intent, goal: Point, via: tuple[Point, ...], near: float
    ) -> MovePlan:
        tactics = self._field.tactics
        stand_off = tactics.fighting_range(unit)
        keep = stand_off if stand_off < self._numbers.keep_off else self._numbers.keep_off
        found = self._in_the_way(unit, intent, goal, via, keep, near)
        if found is None:
            metres = None if via else dist(unit.at, goal)
            completes = intent.do == "advance"
            return MovePlan(intent, goal, keep, 0.0, via, None, False, False, metres, completes)
        metres, enemy = found
        clear = tactics.contact * CLEAR
        stop, troops = stand_off if stand_off > clear else clear, unit.branch != "guns"
        goal = enemy.nearest_to(unit.x, unit.y)
        return MovePlan(
            intent, goal, clear if troops else keep, stop, (), enemy, False, troops, metres
        )

    def _in_the_way(
        self,
        unit: Unit,
        intent: Intent,
        goal: Point,
        via: tuple[Point, ...],
        keep: float,
        near: float,
    ) -> tuple[float, Unit] | None:
        """The nearest enemy in sight that bars the advance, defends its goal, or is its quarry."""
        threat = unit.threat
        if threat is None:
            return None
        field, numbers, (x, y) = self._field, self._numbers, unit.at
        is_close = near <= keep and threat.status in OBEYING
        if is_close and field.can_meet(unit.at, threat.at) and not _let_go(threat, unit, intent):
            return near, threat
        to_x, to_y = via[0] if via else goal
        length = hypot(to_x - x, to_y - y)
        dx, dy = ((to_x - x) / length, (to_y - y) / length) if length else (unit.fx, unit.fy)
        path = dx, dy, length, None if via else goal
        # The nearest enemy is mostly the one; only if not are the others looked at.
        if self._bars(threat, unit, intent, path, near <= keep + SLACK):
            return near, threat
        look = min(length + numbers.defends, numbers.deploy)
        if near > look:
            return None
        best, line = None, x * dy - y * dx
        aside = max(numbers.engage, numbers.defends, keep + SLACK) + unit.frontage / 2
        for enemy in field.around(threat.side, x, y, look + unit.frontage / 2):
            wide = abs(enemy.x * dy - enemy.y * dx - line) > aside + enemy.berth
            if wide and enemy is not intent.quarry:
                continue
            wing = (enemy.frontage if enemy.frontage > unit.frontage else unit.frontage) / 2
            apart = dist(enemy.at, unit.at) - wing
            if apart > look or enemy is threat or (best is not None and apart >= best[0]):
                continue
            close = apart <= keep + SLACK and gap(unit, enemy) <= keep + SLACK
            if self._bars(enemy, unit, intent, path, close):
                between = gap(unit, enemy)
                if (best is None or between < best[0]) and field.sees(unit, enemy):
                    best = between, enemy
        return best

    def _bars(self, enemy: Unit, unit: Unit, intent: Intent, path: _Path, close: bool) -> bool:
        """Whether an attack must deal with this enemy, who may be too `close` to be passed."""
        dx, dy, length, goal = path
        if enemy.status not in OBEYING and enemy is not intent.quarry:
            # Beaten troops are attacked only where they block the road.
            blocks = close and enemy.status in ("rallying", "spent")
            return blocks and self._field.can_meet(unit.at, enemy.at)
        if goal and (enemy is intent.quarry or dist(enemy.at, goal) <= self._numbers.defends):
            return True
        if _let_go(enemy, unit, intent):
            return False
        ox, oy = enemy.x - unit.x, enemy.y - unit.y
        wing = (enemy.frontage if enemy.frontage > unit.frontage else unit.frontage) / 2
        ahead = (
            0 < ox * dx + oy * dy <= length
            and abs(ox * dy - oy * dx) - wing <= self._numbers.engage
        )
        return (ahead or close) and self._field.can_meet(unit.at, enemy.at)

    def _takes_its_place(self, unit: Unit, plan: MovePlan) -> bool:
        """Keep the order of march: False if the unit must wait for the force that goes first."""
        leader, numbers = plan.intent.follow, self._numbers
        if leader is None or not self._still_leads(leader, plan):
            return True
        is_far_ahead = dist(leader.at, plan.goal) + numbers.deploy < dist(unit.at, plan.goal)
        if leader.moved_in < 0 or (_is_before(leader, unit.at) and not is_far_ahead):
            return False  # He has yet to pass.
        between = dist(unit.at, leader.at)
        if between < numbers.deploy and self._would_block(leader, unit, plan):
            plan.stop = max(plan.stop, dist(leader.at, plan.goal) + numbers.follow)
            plan.completes = False
        return between > numbers.follow

    def _still_leads(self, leader: Unit, plan: MovePlan) -> bool:
        """Not once he has broken or arrived, or the column has come up to the enemy. Nobody waits
        behind guns that the enemy has halted."""
        led = leader.intent
        if plan.enemy is not None or leader.status not in OBEYING:
            return False
        if "advance" in (plan.intent.do, led.do) and self._has_met_the_enemy(leader):
            return False
        if leader.branch == "guns" and self._is_barred(leader):
            return False
        if leader.moved_in < 0:
            return not led.done or dist(leader.at, plan.goal) > self._numbers.deploy
        return not led.done and led.goal is not None

    def _is_barred(self, leader: Unit) -> bool:
        threat, has_halted = leader.threat, leader.moved_in < self._field.turn - 1
        return has_halted and threat is not None and gap(leader, threat) <= self._numbers.deploy

    def _would_block(self, leader: Unit, unit: Unit, plan: MovePlan) -> bool:
        """Whether it must halt short of him. On a long road, his column's tail sees to that."""
        is_on_the_road = dist(leader.at, plan.goal) > self._numbers.by_road
        is_on_the_road &= leader.formation == "march_column" and unit.branch == leader.branch
        return _is_before(leader, plan.goal) and not (plan.via or is_on_the_road)

    def _has_met_the_enemy(self, leader: Unit) -> bool:
        threat = leader.threat
        if leader.intent.short_of is not None or leader.intent.gone_in:
            return True
        return threat is not None and gap(leader, threat) <= self._numbers.road_column

    def _bombard(self, unit: Unit, intent: Intent, goal: Point, near: float) -> MovePlan | None:
        numbers, reach = self._numbers, self._field.tactics.reach(unit)
        if intent.via:
            return MovePlan(intent, goal, numbers.keep_off, reach * numbers.bombard, intent.via)
        enemy = unit.threat
        if enemy and near > reach and dist(enemy.at, goal) <= _BEHIND_IT:
            goal = enemy.at  # Nobody shows at the place, but he stands close by it.
        metres = dist(unit.at, goal)
        best = reach * numbers.bombard
        if self._is_at_a_square(unit, goal) and metres > numbers.keep_off + 2 * AT_POST:
            return MovePlan(intent, goal, numbers.keep_off, numbers.keep_off)
        if metres <= reach and self._field.ground.in_sight(unit.x, unit.y, *goal):
            if unit.formation != "march_column" or metres <= best + SLACK:
                return None
        elif metres <= best + SLACK:
            best = max(metres - numbers.follow, numbers.keep_off)  # Work forward until it shows.
        return MovePlan(intent, goal, numbers.keep_off, best) if metres > best + SLACK else None

    def _is_at_a_square(self, guns: Unit, goal: Point) -> bool:
        """Gunners run their pieces up to a square, which cannot come out at them."""
        threat = guns.threat
        if threat is None or threat.formation != "square" or threat.cavalry_threat is None:
            return False
        return dist(threat.at, goal) <= self._numbers.defends

    def _give_ground(self, unit: Unit, intent: Intent, near: float) -> MovePlan | None:
        threat = unit.threat
        if threat is None or threat.branch == "guns":
            return None
        short = 2 * self._numbers.screen - near
        if short < self._numbers.screen:
            return None
        dx, dy = direction(threat.at, unit.at, (-unit.fx, -unit.fy))
        return MovePlan(
            intent, (unit.x + dx * short, unit.y + dy * short), self._field.tactics.contact
        )


def _metres_to_go(unit: Unit, plan: MovePlan) -> float:
    """Roughly how far a plan leads: to its first waypoint, and from its last to its goal."""
    if plan.via:
        return dist(unit.at, plan.via[0]) - plan.stop + dist(plan.via[-1], plan.goal)
    return dist(unit.at, plan.goal) - plan.stop


def _is_before(unit: Unit, at: Point) -> bool:
    return (at[0] - unit.x) * unit.fx + (at[1] - unit.y) * unit.fy > 0


def _let_go(enemy: Unit, unit: Unit, intent: Intent) -> bool:
    """Whether an enemy is withdrawing, and to follow him would lead an attack from its goal."""
    goal = intent.goal
    if enemy.intent.doing != "withdraw" or intent.quarry is not None or intent.via or goal is None:
        return False
    return (enemy.x - unit.x) * (goal[0] - unit.x) + (enemy.y - unit.y) * (goal[1] - unit.y) < 0


def _goes_back(unit: Unit, post: Point) -> bool:
    """Whether it is off its post, and returns. Horse and shaken guns do not while the enemy is at
    it. Horse must also be steady; and, if they have suffered, have him out of gunshot of it."""
    if dist(unit.at, post) <= AT_POST:
        return False
    if unit.branch == "foot" or (unit.branch, unit.status) == ("guns", "steady"):
        return True
    if unit.branch == "horse" and unit.status != "steady":
        return False
    enemy = unit.threat
    if enemy is None or enemy.status not in OBEYING:
        return True
    has_suffered = unit.branch == "horse" and unit.casualties >= _SUFFERED * unit.start_men
    return dist(enemy.at, post) > (_GUNSHOT if has_suffered else _AT_IT)


def _retakes(unit: Unit, intent: Intent) -> bool:
    """Whether these are foot who were driven from the post that they hold, and are fit again."""
    return intent.do == "hold" and intent.done and unit.branch == "foot" and unit.status == "steady"


def _leaves_behind(unit: Unit, plan: MovePlan) -> bool:
    return unit.threat is not None and plan.leads_away(unit, unit.threat)


def attacks(unit: Unit, intent: Intent) -> bool:
    """Whether this is a brigade that is under orders to attack."""
    return intent.do in ATTACKING and unit.branch != "guns"
