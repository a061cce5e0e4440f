"""What a group of troops does about one place: occupy it, form up short of it, or attack it.
All of it is ours."""

from collections.abc import Sequence
from math import dist
from typing import Literal, NamedTuple

from battlesim.core.measures import TURN, Point, direction
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Decision, Sighting, Subordinate
from battlesim.core.words import Do
from battlesim.doctrine.appreciation import (
    POSITION_OF,
    SAME_SPOT,
    THE_GUNS,
    Appreciation,
    bound_for,
    doing,
    last_step,
    nearest,
    newest,
    toward,
)
from battlesim.doctrine.approaches import off_line
from battlesim.doctrine.attacks import Attack
from battlesim.doctrine.layout import Layout, centre_of
from battlesim.doctrine.reactions import bring_up_guns
from battlesim.doctrine.sappers import bridge_the_river

Stance = Literal["approach", "defend", "form up", "attack"]


class _Words(NamedTuple):
    """How he speaks of a place, and of what he means to do about it."""

    place: str
    attack: str
    defence: str
    approach: str


def _words_for(aim: Place) -> _Words:
    name = aim.name
    if name is None:
        return _Words("his post", "clear his front", "guard his part of the line", "come into line")
    if name == THE_GUNS:
        return _Words("the fighting", "join the battle", "hold his ground", "join the battle")
    if name.startswith("the ") and not name.startswith(POSITION_OF):
        return _Words(name, f"clear {name}", f"hold {name}", f"come to {name}")
    if name.startswith(POSITION_OF):
        return _Words("the enemy", "drive the enemy back", "hold the ground won", "find the enemy")
    return _Words(name, f"take {name}", f"defend {name}", f"occupy {name}")


class Operation:
    """Lasts as long as a commander wants one place."""

    def __init__(self, aim: Place, layout: Layout, *, ordered: Do | None = None) -> None:
        self.aim = aim
        self._layout = layout
        self._ordered = ordered is not None
        """He has been sent there, so the odds are not his to weigh."""
        self._holding = ordered == "hold"
        self._words = _words_for(aim)
        self._stance: Stance | None = None
        self._attack: Attack | None = None
        self._placed: set[str] = set()
        self._unwritten: dict[str, Task] = {}
        self.waiting = False
        """Whether the group is too weak to go on."""

    def next_orders(
        self,
        view: Appreciation,
        group: Sequence[Subordinate],
        *,
        ours: bool | None,
        news: int | None,
        content: bool = False,
    ) -> list[Decision]:
        """The next order or two. `ours` is None for a place that is no objective. One who is
        `content` is winning without it."""
        escort = [body for body in group if body.branch != "guns"]
        if not (escort or self._ordered or self._is_safe_for_guns(view)):
            return []
        troops = escort or group
        garrison = view.standing_on(self.aim.at)
        if ours is None:
            ours = garrison is not None and not view.enemies_near(self.aim.at, view.reach)
            ours = ours or (self._stance == "defend" and garrison is not None) or self._holding
        secure = ours and (garrison is not None or self._is_covered(view, troops))
        # One who was sent to hold a place attacks nobody but those who stand on it.
        secure |= self._holding and not view.enemies_near(self.aim.at, SAME_SPOT / 2)
        defenders = [] if secure else self._defenders(view, troops)
        stance = self._choose(view, troops, defenders, ours, content)
        purpose = self._words.attack
        if self.aim.name in view.memory.once_ours:
            lost = not ours or view.enemies_near(self.aim.at, SAME_SPOT / 2)
            purpose = f"{'retake' if lost else 'secure'} {self.aim.name}"
        if stance != self._stance:
            at_hand = dist(centre_of(group), self.aim.at) <= 2 * view.temper.sector_metres
            if stance == "approach" and self._stance is not None and at_hand:
                # The enemy may only be out of sight for the moment. One body goes to see.
                self._placed = {body.name for body in group}
            else:
                self._placed.clear()
            self._stance = stance
            self._unwritten.clear()
        if stance in ("defend", "form up"):
            self._attack = None
        if not ours and (
            bridging := bridge_the_river(view, troops, self.aim.at, self._words.place)
        ):
            return bridging
        if stance == "approach" and self.waiting:
            return []
        if not ours and any(doing(b) == "bridge" and not b.settled for b in troops):
            return []  # Or they would set off the long way round, or attack across the water.
        if stance == "defend":
            return self._defend(view, group, garrison, news)
        if stance == "approach":
            errand = purpose if self.aim.name in view.memory.once_ours else self._words.approach
            return self._approach(view, group, f"to {errand}", news)
        if not ours and not view.enemies_near(self.aim.at, view.reach):
            # Whoever has got past the defenders walks in, and does not turn back to fight them.
            least = min(dist(foe.at, self.aim.at) for foe in defenders)
            past = [b for b in troops if not b.is_command and dist(b.at, self.aim.at) < least]
            if past and (decisions := self._garrison(view, past, f"to {purpose}", news)):
                return decisions
        if stance == "attack":
            self._attack = self._attack or Attack(self.aim, purpose, view.now)
            if decisions := self._attack.next_orders(view, group, defenders):
                return decisions
            far = 2 * view.temper.forming_up_metres
            if self._attack.cannonading:
                if decisions := bring_up_guns(view, preparing=True):
                    return decisions
                group = [body for body in troops if doing(body) != "advance" or body.settled]
            else:
                group = [
                    body
                    for body in group
                    if dist(body.at, self.aim.at) > far and doing(body) in (None, "hold", "reserve")
                ]
        enemies = defenders or view.enemies_near(self.aim.at, 2 * view.temper.sector_metres)
        reason = f"to form up and {purpose}"
        if self.waiting:
            reason = f"he is too weak as yet to {purpose}"
        return self._form_up(view, group, defenders, reason, newest(enemies) or news)

    def release(self, name: str) -> None:
        """A body has left the group."""
        self._placed.discard(name)
        self._unwritten.pop(name, None)

    def _is_covered(self, view: Appreciation, troops: Sequence[Subordinate]) -> bool:
        """Whether our troops are at hand, and no enemy stands on the very spot."""
        aim = self.aim.at
        at_hand = any(dist(b.at, aim) <= view.reach + b.frontage * b.is_command for b in troops)
        return at_hand and not view.enemies_near(aim, SAME_SPOT / 2)

    def _is_safe_for_guns(self, view: Appreciation) -> bool:
        """Whether the place is ours and quiet, or our own foot or horse are there."""
        aim, picture = self.aim.at, view.picture
        ours = any(o.at == aim and o.holder == picture.side for o in picture.objectives)
        if ours and not view.enemies_near(aim, view.temper.sector_metres):
            return True
        return self._is_covered(view, [body for body in view.bodies if body.branch != "guns"])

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
            if not (ours or self._ordered):
                about = view.enemies_near(self.aim.at, 2 * view.temper.sector_metres)
                self.waiting = view.total(about) >= view.total(troops) * view.temper.override_odds
            return "defend" if ours else "approach"
        temper, front = view.temper, nearest(defenders, centre_of(troops)).at
        allies = [a for a in view.picture.allies if dist(a.at, front) <= 3 * temper.sector_metres]
        odds = temper.assault_odds if content else temper.least_odds
        if self._stance == "attack":
            odds *= temper.call_off_odds
        strong = view.total(troops) + view.total(allies) >= view.total(defenders) * odds
        self.waiting = not (strong or self._ordered or (view.time_is_short() and not content))
        near = min(dist(body.at, front) for body in troops) <= 3 * temper.forming_up_metres
        commands = any(body.is_command for body in troops)
        if ours and self.waiting:
            return "defend"
        return "attack" if (near or commands) and not self.waiting else "form up"

    def _approach(
        self, view: Appreciation, group: Sequence[Subordinate], reason: str, news: int | None
    ) -> list[Decision]:
        """Brigades go formed. The enemy may be there before them, so they are told to hold the
        place, which halts them short of him: an advance would throw them at him one by one."""
        wary = view.temper.skirmish_minutes and not any(body.is_command for body in group)
        task = Task("hold" if wary else "advance", self.aim)
        return self._deploy(view, group, task, reason, news) or self._garrison(
            view, group, reason, news
        )

    def _defend(
        self,
        view: Appreciation,
        group: Sequence[Subordinate],
        garrison: Subordinate | None,
        news: int | None,
    ) -> list[Decision]:
        if garrison is not None and not self._placed:
            # Troops whom the scenario has put about the place are left as they are.
            self._placed = {
                body.name
                for body in group
                if dist(body.at, self.aim.at) <= view.temper.sector_metres + body.frontage / 2
                and (body.task is None or body.hold != "free")
            }
        reason = f"to {self._words.defence}"
        return self._deploy(view, group, Task("hold", self.aim), reason, news) or self._garrison(
            view, group, reason, news
        )

    def _garrison(
        self, view: Appreciation, group: Sequence[Subordinate], reason: str, news: int | None
    ) -> list[Decision]:
        aim = self.aim
        if view.standing_on(aim.at) or (self._holding and not _is_an_objective(view, aim)):
            return []
        going = [body for body in view.bodies if _is_going_to(view, body, aim.at)]
        if any(body.is_command or not body.engaged for body in going):
            return []
        # Whoever was to stand on the very spot is gone, or has been stopped short of it.
        free = [b for b in group if view.may_order(b) and not view.is_busy(b)]
        if view.enemies_near(aim.at, view.reach) or not self._is_safe_for_guns(view):
            free = [body for body in free if body.branch != "guns"]
        body = min(
            (b for b in free if b.name not in view.garrisons and not _is_beaten(view, b)),
            key=lambda b: (b.branch == "guns", dist(b.at, aim.at)),
            default=None,
        )
        if body is None or any(dist(other.at, aim.at) <= dist(body.at, aim.at) for other in going):
            return []
        if dist(bound_for(body) if body.is_command else body.at, aim.at) <= SAME_SPOT / 2:
            return []
        return [Decision(body.name, Task("advance", aim), reason, news)]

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
        task = Task("hold", Place(spot, f"the ground short of {self._words.place}"))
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
        """Lay the group out once, and write a few orders at a time. Latecomers go in reserve."""
        ready = {
            body.name: body
            for body in group
            if view.may_order(body)
            and not body.engaged
            and not (body.is_command and view.facing(body))
            and (body.name not in view.garrisons or doing(body) == "screen")
            and (view.is_done(body) or doing(body) in ("hold", "reserve") or self._may_recall(body))
            and (body.hold == "free" or self._stance != "form up")
            and (self._stance == "approach" or not view.is_helping(body))
            and not _is_beaten(view, body)
        }
        new = [body for body in ready.values() if body.name not in self._placed]
        sent = [*new, *(body for body in group if body.name in self._placed)]
        escorted = any(body.branch != "guns" for body in sent)
        if new and (escorted or self._ordered or self._is_safe_for_guns(view)):
            if self._placed and task.do != "advance":
                assert isinstance(task.target, Place)
                rear = direction(task.target.at, centre_of(new), (0.0, 0.0))
                spot = toward(task.target.at, rear, view.temper.reserve_metres)
                task = Task("reserve", Place(spot))
            for decision in self._layout.orders(view.picture, task, new, facing):
                self._unwritten[decision.to] = decision.task
            racing = self._stance == "approach" and task.do == "hold" and escorted
            for guns in (body for body in new if racing and body.branch == "guns"):
                self._unwritten[guns.name] = _short_of_it(view, guns, new, self.aim.at)
            self._placed.update(body.name for body in new)
        decisions = []
        for name, task in list(self._unwritten.items()):
            body = ready.get(name)
            # An order that is still on the road is not chased by another for the same errand.
            if body is not None and (body.acknowledged or view.has_had_time(body)):
                del self._unwritten[name]
                if not _is_in_place(body, task, self.aim.at):
                    decisions.append(Decision(name, task, reason, news))
                    if len(decisions) * view.picture.staff_time >= TURN / 2:
                        break
        return decisions

    def _may_recall(self, body: Subordinate) -> bool:
        """A change of stance overtakes the orders that were given before it."""
        return doing(body) != "withdraw" and (not self._placed or body.name in self._unwritten)


def _short_of_it(
    view: Appreciation, guns: Subordinate, others: Sequence[Subordinate], aim: Point
) -> Task:
    """Guns do not go where the enemy's muskets may be there before them. Limbered, they outpace
    foot, so on a long march they follow the leading brigade."""
    back = direction(aim, guns.at, (0.0, 0.0))
    spot = toward(aim, back, view.temper.forming_up_metres * 2 / 3)
    foot = [body for body in others if body.branch == "foot"]
    follows = foot and dist(guns.at, spot) > 2 * view.temper.sector_metres
    return Task("hold", Place(spot), after=nearest(foot, aim).name if follows else None)


def _is_beaten(view: Appreciation, body: Subordinate) -> bool:
    """Whether it is a command that has given up the fight, and would only do so again."""
    return body.is_command and doing(body) == "withdraw" and not view.is_fit(body)


def _is_going_to(view: Appreciation, body: Subordinate, at: Point) -> bool:
    """Whether its order is yet to bring it to stand on a point."""
    if body.task is None or (body.settled and view.has_had_time(body)):
        return False
    step = last_step(body.task) if body.task.do == "march" else body.task
    there = step.target.at if isinstance(step.target, Place) else body.at
    return step.do in ("hold", "advance", "screen") and dist(there, at) <= SAME_SPOT / 2


def _is_an_objective(view: Appreciation, place: Place) -> bool:
    return any(objective.at == place.at for objective in view.picture.objectives)


def _is_in_place(body: Subordinate, task: Task, aim: Point) -> bool:
    """Whether an order would change too little to be worth the writing."""
    if not isinstance(task.target, Place):
        return False
    there = body.at if body.settled else bound_for(body)
    if body.is_command and doing(body) in ("advance", "hold") and task.do != "reserve":
        # Its commander takes and holds his place by himself.
        return dist(task.target.at, bound_for(body)) <= SAME_SPOT + body.frontage / 2
    if doing(body) == "screen" or not (body.settled or doing(body) in (task.do, "hold", "reserve")):
        return False
    return dist(task.target.at, there) <= SAME_SPOT / (2 if task.target.at == aim else 1)
