"""Moving over open table: laying out a way, and keeping clear of enemies and friends.

Units that move together are settled against each other's whole moves, so that nobody gains by
being listed first. All of it is ours.
"""

from collections.abc import Callable, Iterator
from math import dist

from battlesim.core.measures import SLACK, Point, direction
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.ground import Going, Way, is_on_a_crossing
from battlesim.core.protocols.outcomes import Move
from battlesim.core.units import Unit, gap
from battlesim.rules.movement.crowd import DEPTH, Crowd, Leg
from battlesim.rules.movement.detours import Detours
from battlesim.rules.movement.geometry import Front, fan, nearest_on, short_of
from battlesim.rules.movement.plans import MovePlan
from battlesim.rules.movement.routes import Routes
from battlesim.rules.movement.walks import Walks

_SHOULDER = 0.9  # Neighbours may overlap by what this leaves of their fronts.
_SHOULDER_IN_A_CHARGE = 0.4
_PATIENCE = 2  # Turns that a unit waits for room, before it goes through its friends.
_IN_THE_QUEUE = 300.0  # A move that ends this near a gate joins its queue.
_STRAIGHT = 0.7  # Of the ground covered: the least that a step aside must gain.
_ROAD_AHEAD = 3000.0  # How far past its move a column looks for the tail of another.


class Marcher:
    """Lays out and settles the moves of one battle."""

    def __init__(self, field: Field, going: Callable[[Unit], Going]) -> None:
        self._field = field
        self._going = going
        self._routes = Routes(field, going)
        self._walks = Walks(going)
        self._detours = Detours(field, going)
        self._came_from: dict[Unit, tuple[int, Point]] = {}
        """When each unit last stepped round a friend, and from where."""
        self._crowd = Crowd(field)

    def lay(self, unit: Unit, plan: MovePlan, allowance: float, after: Leg | None = None) -> Leg:
        """The leg that a plan gives with nobody else on the field, joined to the leg `after`."""
        start = unit.at if after is None else after.way.points[-1]
        way, waypoints = self.course(unit, plan, start, allowance)
        if plan.stop and plan.enemy is None and not plan.via:
            way = short_of(way, (*plan.goal, 0.0, 1.0, 0.0), plan.stop)
        if after is not None:
            spent = after.way.efforts[-1]
            way, allowance = after.way.followed_by(way), spent + allowance
            waypoints = [spent + effort for effort in waypoints]
        same = plan.formation == unit.formation != "march_column"
        berth = unit.berth if same else unit.berth_in(plan.formation)
        leg = Leg(unit, plan, way, allowance, waypoints, berth)
        if way.gates or plan.by_road:
            self.join_the_traffic(leg)
        return leg

    def join_the_traffic(self, leg: Leg) -> None:
        """Cut a leg's way to its allowance, and to what columns and queues leave of that."""
        way, allowance = leg.way, leg.allowance
        leg.gated = bool(way.gates) and way.gates[0][0] <= allowance + _IN_THE_QUEUE
        leg.way = self._field.admit(leg.unit, way, allowance)

    def course(
        self, unit: Unit, plan: MovePlan, start: Point, allowance: float
    ) -> tuple[Way, list[float]]:
        """At least `allowance` of a plan's way, with its waypoints' efforts. It joins no queue."""
        if plan.intent.do == "march" and (way := self._detours.ahead(unit, plan, start)):
            return way.until(allowance), []
        if plan.by_road:
            routed = self._routes.ahead(unit, plan, start, allowance + _ROAD_AHEAD)
            if routed is not None:
                return routed
        if not plan.via:
            return self._walks.ahead(unit, start, plan.goal, allowance), []
        going = self._going(unit)
        way, waypoints = self._walks.ahead(unit, start, plan.via[0], allowance), []
        for point in (*plan.via[1:], plan.goal):
            if not way.arrives:
                break
            waypoints.append(way.efforts[-1])
            way = way.followed_by(going.walk(way.points[-1], point, allowance - way.efforts[-1]))
        return way, waypoints

    def settle(self, legs: list[Leg]) -> list[Leg]:
        """Shorten or bend each leg so that it keeps clear of all other units."""
        if not legs:
            return legs
        # Those in front go first and make room. Those who charge go last, and find their enemy.
        if len(legs) > 1:
            legs.sort(key=lambda leg: (leg.plan.close, dist(leg.unit.at, leg.plan.goal)))
        crowd = self._crowd
        crowd.begin(legs)
        for leg in legs:
            unit, plan = leg.unit, leg.plan
            self._avoid_enemies(leg, crowd)
            if plan.completes and leg.way.arrives and len(leg.waypoints) == len(plan.via):
                leg.arrived = self._is_there(leg)
                leg.berth = max(leg.berth, unit.berth_in("line"))
            self._avoid_friends(leg, crowd)
            crowd.claim(leg)
            if plan.by_road and (leg.aside or self._detours.is_on_one(unit)):
                self._routes.leave(unit)
            elif plan.by_road:
                self._routes.follow(unit, leg.way)
        return legs

    def _avoid_enemies(self, leg: Leg, crowd: Crowd) -> None:
        """Cut a leg short of enemies. A withdrawal or a march that they bar tries to go round."""
        plan = leg.plan
        if plan.close and plan.enemy is not None and plan.enemy in crowd.claimed:
            plan.goal = nearest_on(crowd.claimed[plan.enemy], leg.unit.at)
            leg.way, leg.aside = self._walk(leg, plan.goal), True
        free = leg.way
        leg.way = crowd.clear_of_enemies(leg, free)
        if leg.way.efforts[-1] < free.efforts[-1] / 2:
            if plan.intent.do == "withdraw":
                leg.way = max(self._swerves(leg, crowd), key=lambda way: way.efforts[-1])
                leg.aside = True
            elif plan.intent.do == "march" and (way := self._detours.find(leg, crowd)):
                leg.way, leg.waypoints = way.until(leg.allowance), []

    def _is_there(self, leg: Leg) -> bool:
        """Whether a leg ends at its goal. A unit that a river stops waits there for a bridge."""
        end, goal = leg.way.points[-1], leg.plan.goal
        if dist(end, goal) <= DEPTH or self._field.can_meet(end, goal):
            return True
        return self._field.ground.terrain(*goal) == "water"

    def _walk(self, leg: Leg, goal: Point) -> Way:
        way = self._going(leg.unit).walk(leg.unit.at, goal, leg.allowance)
        return self._field.admit(leg.unit, way, leg.allowance) if way.gates else way

    def _swerves(self, leg: Leg, crowd: Crowd) -> Iterator[Way]:
        unit = leg.unit
        for dx, dy in fan(direction(unit.at, leg.plan.goal, (unit.fx, unit.fy))):
            goal = unit.x + dx * leg.allowance, unit.y + dy * leg.allowance
            yield crowd.clear_of_enemies(leg, self._walk(leg, goal))._replace(arrives=False)

    def _avoid_friends(self, leg: Leg, crowd: Crowd) -> None:
        """Make a leg end beside a friend who is in the way, or else behind him."""
        plan = leg.plan
        shoulder = _SHOULDER_IN_A_CHARGE if plan.close else _SHOULDER
        leg.facing = crowd.facing(leg, leg.way)
        if leg.way.efforts[-1] < SLACK:
            return
        blocker = crowd.overlapped(leg, leg.way.points[-1], leg.facing, shoulder)
        if blocker is None:
            return
        # Those who wait to cross a bridge queue behind one another.
        may_step_aside = (leg.arrived or not (plan.by_road or leg.gated)) and not leg.waypoints
        if not (may_step_aside and self._step_aside(leg, blocker, crowd, shoulder)):
            self._stop_behind(leg, crowd, shoulder)

    def _step_aside(self, leg: Leg, blocker: Front, crowd: Crowd, shoulder: float) -> bool:
        """Bend a leg to end beside the friend who blocks it; False if there is no room there."""
        unit, plan = leg.unit, leg.plan
        for goal in _beside(leg, leg.way.points[-1], blocker, crowd):
            if self._doubles_back(leg, goal) or _gets_nowhere(leg, goal):
                continue
            if _is_taken(leg, goal, crowd, shoulder):
                continue
            way = crowd.clear_of_enemies(leg, self._walk(leg, goal))
            if _goes_astray(way, goal) or (way.gates and self._holds_a_crossing(plan)):
                continue
            facing = crowd.facing(leg, way) if plan.enemy or plan.stop else leg.facing
            if crowd.overlapped(leg, way.points[-1], facing, shoulder) is None:
                leg.way, leg.facing, leg.aside = way, facing, True
                self._came_from[unit] = self._field.turn, unit.at
                return True
        return False

    def _holds_a_crossing(self, plan: MovePlan) -> bool:
        """Troops who are sent to hold one, and find it taken, stay on their own bank."""
        return plan.intent.do == "hold" and is_on_a_crossing(self._field.ground, plan.goal)

    def _stop_behind(self, leg: Leg, crowd: Crowd, shoulder: float) -> None:
        """Shorten a leg until it ends clear of friends. A unit that has waited long goes on."""
        unit, plan = leg.unit, leg.plan
        whole = leg.way
        while leg.way.efforts[-1] > 0:
            leg.way = leg.way.until(leg.way.efforts[-1] - DEPTH)
            if crowd.overlapped(leg, leg.way.points[-1], leg.facing, shoulder) is None:
                break
        if leg.way.efforts[-1] >= SLACK:
            return
        on_its_way = plan.enemy is None and whole.efforts[-1] >= leg.allowance - SLACK
        if plan.stop and dist(whole.points[-1], plan.goal) < plan.stop + leg.allowance:
            return  # It is near enough to the one whom it follows, and would stick among them.
        queuing = leg.gated and not whole.gates
        if on_its_way and not queuing and max(unit.moved_in, 0) < self._field.turn - _PATIENCE:
            leg.way = whole  # A passage of lines: it is through them in the next turn.

    def _doubles_back(self, leg: Leg, goal: Point) -> bool:
        """Whether stepping round a friend this way would undo the unit's last move, also a step;
        or it has stepped from here of late, and its way has only brought it back."""
        unit = leg.unit
        turn, (x, y) = self._came_from.get(unit, (-9, unit.at))
        if turn >= self._field.turn - 3 * _PATIENCE and dist((x, y), unit.at) < DEPTH:
            return True
        back = (unit.x - x) * (goal[0] - unit.x) + (unit.y - y) * (goal[1] - unit.y) < 0
        return back and turn >= max(unit.moved_in, self._field.turn - 1 - _PATIENCE)

    def follow_up(self, unit: Unit, to: Point | Unit, metres: float) -> Move | None:
        """A move onto won ground, or after a beaten enemy."""
        contact = self._field.tactics.contact
        if isinstance(to, Unit):
            goal = to.nearest_to(unit.x, unit.y)
            plan = MovePlan(unit.intent, goal, contact, contact, enemy=to, close=True)
        else:
            plan = MovePlan(unit.intent, to, contact)
        plan.formation = unit.formation
        (leg,) = self.settle([self.lay(unit, plan, metres)])
        if leg.way.efforts[-1] < SLACK and not (plan.enemy and gap(unit, plan.enemy) <= contact):
            return None
        return Move(unit, leg.way, leg.facing, unit.formation, assault=plan.enemy)


def _gets_nowhere(leg: Leg, goal: Point) -> bool:
    """Troops who keep their front as they shift along it have their own way back to one side. A
    step there would lose ground, or only inch on, so that they never passed through."""
    plan, at = leg.plan, leg.unit.at
    if leg.arrived or plan.enemy or plan.via or plan.intent.do == "advance":
        return False
    return dist(goal, at) < DEPTH or dist(goal, plan.goal) > dist(at, plan.goal) + DEPTH / 2


def _goes_astray(way: Way, goal: Point) -> bool:
    """Whether a step aside is spent in going round bad ground. The next move would undo it."""
    start, end = way.points[0], way.points[-1]
    short = dist(end, goal)
    return short > DEPTH and dist(start, goal) - short < _STRAIGHT * dist(start, end)


def _is_taken(leg: Leg, goal: Point, crowd: Crowd, shoulder: float) -> bool:
    """Whether a friend stands where a straight move toward `goal` would end: then none is tried."""
    (x, y), metres = leg.unit.at, dist(leg.unit.at, goal)
    if metres > leg.allowance:
        share = leg.allowance / metres
        goal = x + (goal[0] - x) * share, y + (goal[1] - y) * share
    return crowd.overlapped(leg, goal, leg.facing, shoulder) is not None


def _beside(leg: Leg, end: Point, blocker: Front, crowd: Crowd) -> Iterator[Point]:
    """The places to either side of a friend, nearer side first, no nearer the goal than planned."""
    plan, (fx, fy) = leg.plan, leg.facing
    across = (blocker[0] - end[0]) * fy - (blocker[1] - end[1]) * fx
    from_the_right = (leg.unit.x - blocker[0]) * fy - (leg.unit.y - blocker[1]) * fx > 0
    room = (leg.berth + blocker[4]) / (2 if plan.close else 1)
    right = across < -SLACK or (across <= SLACK and from_the_right)
    aim = crowd.front(plan.enemy) if plan.enemy else (*plan.goal, 0.0, 1.0, 0.0)
    for shift in (
        (room, -room, 2 * room, -2 * room) if right else (-room, room, -2 * room, 2 * room)
    ):
        point = end[0] + (across + shift) * fy, end[1] - (across + shift) * fx
        if plan.stop and dist(end, nearest_on(aim, end)) <= plan.stop + SLACK:
            pivot = nearest_on(aim, point)
            dx, dy = direction(pivot, point, (-fx, -fy))
            point = pivot[0] + dx * plan.stop, pivot[1] + dy * plan.stop
        yield point
