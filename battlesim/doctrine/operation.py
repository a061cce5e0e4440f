"""What a group of troops does about one place: occupy it, form up short of it, or attack it.
All of it is ours."""

from collections.abc import Sequence
from math import dist
from typing import Literal

from battlesim.core.measures import MINUTE, Point, direction
from battlesim.core.orders import Place, Task
from battlesim.core.picture import Decision, Sighting, Subordinate
from battlesim.doctrine.appreciation import (
    SAME_SPOT,
    Appreciation,
    bound_for,
    doing,
    middle,
    nearest,
    newest,
    toward,
)
from battlesim.doctrine.approaches import off_line
from battlesim.doctrine.attacks import Attack
from battlesim.doctrine.layout import Layout, centre_of

Stance = Literal["occupy", "form up", "attack"]

_VANGUARD = 1 / 3  # A race is won by whoever gets this share of his men there first.
_PACES = 100.0  # Metres between the points at which a march is looked over for water.


class Operation:
    """Lasts as long as a commander wants one place."""

    def __init__(self, aim: Place, layout: Layout, *, ordered: bool = False) -> None:
        self.aim = aim
        self._layout = layout
        self._ordered = ordered
        """He has been sent there, so the odds are not his to weigh."""
        self._name = aim.name or "the position"
        self._stance: Stance | None = None
        self._attack: Attack | None = None
        self._race: Literal["open", "lost", "run"] = "open"
        self._placed: set[str] = set()
        self._unwritten: dict[str, Task] = {}
        self.waiting = False
        """Whether the group is too weak to go on."""

    def next_orders(
        self,
        view: Appreciation,
        group: Sequence[Subordinate],
        *,
        ours: bool,
        news: int | None,
        content: bool = False,
    ) -> list[Decision]:
        """The next order or two. One who is `content` is winning without the place."""
        troops = [body for body in group if body.branch != "guns"] or group
        garrison = view.standing_on(self.aim.at)
        defenders = [] if ours and garrison else self._defenders(view, troops)
        stance = self._choose(view, troops, defenders, ours, content)
        purpose = f"{'retake' if self._name in view.memory.once_ours else 'take'} {self._name}"
        if stance != self._stance:
            self._stance, self._attack = stance, None
            self._placed.clear()
            self._unwritten.clear()
        if not ours and (bridging := self._bridge(view, troops)):
            return bridging
        if stance == "occupy":
            reason = f"to defend {self._name}" if ours else f"to {purpose}"
            return self._occupy(view, group, garrison if ours else None, reason, news)
        if stance == "attack":
            self._attack = self._attack or Attack(self.aim, purpose)
            if decisions := self._attack.next_orders(view, group, defenders):
                return decisions
            far = 2 * view.temper.forming_up_metres
            group = [body for body in group if dist(body.at, self.aim.at) > far]
        enemies = defenders or view.enemies_near(self.aim.at, 2 * view.temper.sector_metres)
        reason = f"to form up and {purpose}"
        if self.waiting:
            reason = f"he is too weak as yet to {purpose}"
        return self._form_up(view, group, defenders, reason, newest(enemies) or news)

    def release(self, name: str) -> None:
        """A body has left the group."""
        self._placed.discard(name)
        self._unwritten.pop(name, None)

    def _defenders(self, view: Appreciation, troops: Sequence[Subordinate]) -> list[Sighting]:
        """Those who hold the place or bar the way to it, with their neighbours."""
        aim, sector, origin = self.aim.at, view.temper.sector_metres, centre_of(troops)
        barring = [
            enemy
            for enemy in view.enemies_near(origin, min(dist(origin, aim), 2 * sector))
            if off_line(enemy.at, origin, aim) <= view.reach and not view.is_moving(enemy)
        ]
        holding = barring or view.enemies_near(aim, view.reach)
        if not holding:
            return []
        return view.enemies_near(nearest(holding, origin).at, sector * 2 / 3)

    def _choose(
        self,
        view: Appreciation,
        troops: Sequence[Subordinate],
        defenders: Sequence[Sighting],
        ours: bool,
        content: bool,
    ) -> Stance:
        self.waiting = False
        if not defenders:
            racing = ours or self._ordered or not self._is_forestalled(view, troops)
            return "occupy" if racing or view.time_is_short() else "form up"
        self._race = "run"
        temper, front = view.temper, nearest(defenders, centre_of(troops)).at
        allies = [a for a in view.picture.allies if dist(a.at, front) <= 3 * temper.sector_metres]
        odds = temper.assault_odds if content else temper.least_odds
        if self._stance == "attack":
            odds *= temper.call_off_odds
        strong = view.total(troops) + view.total(allies) >= view.total(defenders) * odds
        self.waiting = not (strong or self._ordered or (view.time_is_short() and not content))
        near = min(dist(body.at, front) for body in troops) <= 3 * temper.forming_up_metres
        commands = any(body.is_command for body in troops)
        return "attack" if (near or commands) and not self.waiting else "form up"

    def _is_forestalled(self, view: Appreciation, troops: Sequence[Subordinate]) -> bool:
        """Whether an enemy who is making for the place will be there first, and in strength."""
        aim, enough = self.aim.at, view.total(troops) * _VANGUARD
        if self._race == "run":
            return False
        rivals = view.enemies_near(aim, max(dist(body.at, aim) for body in troops))
        coming = [enemy for enemy in rivals if view.is_moving(enemy)]
        if self._race == "lost":
            # He changes his mind once, if the enemy stops short after all.
            stirring = (view.now - view.track(enemy).moved <= view.patience for enemy in rivals)
            self._race = "lost" if any(stirring) else "run"
        elif view.total(coming) >= enough:
            theirs = [(view.now + view.march_time(dist(e.at, aim)), e) for e in coming]
            ours, unwritten = [], 0
            for body in sorted(troops, key=lambda body: dist(body.at, aim)):
                sets_out = max(view.now, view.memory.due.get(body.name, 0))
                if body.name not in self._placed or body.name in self._unwritten:
                    sets_out, unwritten = view.delivery(body, unwritten), unwritten + 1
                ours.append((sets_out + view.march_time(dist(body.at, aim)), body))
            late = _there_by(view, ours, enough) - _there_by(view, theirs, enough)
            self._race = "lost" if late > view.temper.race_minutes * MINUTE else "open"
        return self._race == "lost"

    def _occupy(
        self,
        view: Appreciation,
        group: Sequence[Subordinate],
        garrison: Subordinate | None,
        reason: str,
        news: int | None,
    ) -> list[Decision]:
        aim = self.aim
        if garrison is not None and not self._placed:
            # Troops who already stand about a place of ours are left as they are.
            sector = view.temper.sector_metres
            self._placed = {
                body.name
                for body in group
                if dist(body.at, aim.at) <= sector + body.frontage / 2 and view.is_done(body)
            }
        do = "hold" if garrison or not any(body.is_command for body in group) else "advance"
        if decisions := self._deploy(view, group, Task(do, aim), reason, news):
            return decisions
        if garrison is not None or view.standing_on(aim.at):
            return []
        # Whoever was to stand on the very spot is gone, or has been stopped short of it.
        if any(
            dist(bound_for(body), aim.at) <= SAME_SPOT / 2
            and (not body.settled or not view.has_had_time(body))
            and doing(body) in ("hold", "advance")
            for body in view.troops
        ):
            return []
        free = [b for b in group if view.may_order(b) and not view.is_busy(b)]
        body = min(
            (body for body in free if body.name not in view.garrisons),
            key=lambda b: (b.branch == "guns", dist(b.at, aim.at)),
            default=None,
        )
        return [Decision(body.name, Task("advance", aim), reason, news)] if body else []

    def _form_up(
        self,
        view: Appreciation,
        group: Sequence[Subordinate],
        defenders: Sequence[Sighting],
        reason: str,
        news: int | None,
    ) -> list[Decision]:
        if not group:
            return []
        origin = centre_of(group)
        front = nearest(defenders, origin).at if defenders else self.aim.at
        back = direction(front, origin, direction(front, view.picture.home, (0.0, 1.0)))
        spot = toward(front, back, view.temper.forming_up_metres)
        task = Task("hold", Place(spot, f"the ground short of {self._name}"))
        return self._deploy(view, group, task, reason, news, facing=front)

    def _deploy(
        self,
        view: Appreciation,
        group: Sequence[Subordinate],
        task: Task,
        reason: str,
        news: int | None,
        facing: Point | None = None,
    ) -> list[Decision]:
        """Lay the group out once, and write the orders one at a time. Latecomers go in reserve."""
        ready = {
            body.name: body
            for body in group
            if view.may_order(body)
            and not body.engaged
            and body.name not in view.garrisons
            and (view.is_done(body) or doing(body) in ("hold", "reserve") or not self._placed)
            and (body.hold == "free" or self._stance != "form up")
        }
        if new := [body for body in ready.values() if body.name not in self._placed]:
            if self._placed:
                assert isinstance(task.target, Place)
                rear = direction(task.target.at, centre_of(new), (0.0, 0.0))
                spot = toward(task.target.at, rear, view.temper.reserve_metres)
                task = Task("reserve", Place(spot))
            for decision in self._layout.orders(view.picture, task, new, facing):
                self._unwritten[decision.to] = decision.task
            self._placed.update(body.name for body in new)
        for name, task in list(self._unwritten.items()):
            body = ready.get(name)
            if body is not None:
                del self._unwritten[name]
                if not _is_in_place(body, task, self.aim.at):
                    return [Decision(name, task, reason, news)]
        return []

    def _bridge(self, view: Appreciation, troops: Sequence[Subordinate]) -> list[Decision]:
        """Have engineers bridge a river that lies in the way, if no crossing is near."""
        sappers = [b for b in troops if b.has_engineers and view.may_order(b) and b.task is None]
        if not sappers:
            return []
        ground, origin, aim = view.picture.ground, middle(troops), self.aim.at
        along, metres = direction(origin, aim, (0.0, 0.0)), dist(origin, aim)
        if ground.going({}).straight(origin, aim) is not None:
            return []
        detour = metres + 4 * view.temper.sector_metres
        if any(dist(origin, c.at) + dist(c.at, aim) <= detour for c in ground.crossings):
            return []
        for pace in range(int(metres / _PACES)):
            at = toward(origin, along, pace * _PACES)
            site = ground.bridge_site(at)
            if site is not None and dist(site, at) <= _PACES:
                reason = f"the river bars the way to {self._name}"
                return [Decision(sappers[0].name, Task("bridge", Place(site)), reason)]
        return []


def _there_by(
    view: Appreciation, arrivals: Sequence[tuple[int, Sighting | Subordinate]], enough: float
) -> int:
    """When so much strength has arrived."""
    for time, force in sorted(arrivals, key=lambda arrival: arrival[0]):
        enough -= view.strength(force)
        if enough <= 0:
            return time
    return max(time for time, _ in arrivals)


def _is_in_place(body: Subordinate, task: Task, aim: Point) -> bool:
    """Whether an order would change too little to be worth the writing."""
    if not isinstance(task.target, Place):
        return False
    there = body.at if body.settled else bound_for(body)
    if not body.settled and doing(body) not in (task.do, "hold", "reserve"):
        return False
    return dist(task.target.at, there) <= SAME_SPOT / (2 if task.target.at == aim else 1)
