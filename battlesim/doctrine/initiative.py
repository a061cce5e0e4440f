"""The commander who thinks for himself. `balanced`, `cautious` and `aggressive` are this class
with the numbers in models/doctrines/. All of it is ours."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from math import dist
from typing import ClassVar

from battlesim.core.measures import MINUTE, TURN, span
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Decision, Picture, Rest, Subordinate
from battlesim.core.protocols.systems import Numbers
from battlesim.doctrine import cavalry, holding, reactions, reserves
from battlesim.doctrine.appreciation import (
    THE_GUNS,
    Appreciation,
    last_step,
    middle,
    nearest,
    newest,
    position_of,
    toward,
)
from battlesim.doctrine.layout import Layout, centre_of
from battlesim.doctrine.memory import Memory
from battlesim.doctrine.operation import Operation
from battlesim.doctrine.plan import Plan
from battlesim.doctrine.temper import Temper
from battlesim.doctrine.timing import together

_MOST_OF_A_KIND = 12  # Decisions at one look, however fast his staff writes.

Rule = Callable[[Appreciation], list[Decision]]


class Initiative:
    """Follows `core.picture.Doctrine`. He heeds the first rule that has something to say, and
    decides no more at once than he can write in a turn, so that news can change the rest."""

    name: ClassVar[str] = "initiative"
    schema: ClassVar[type[Numbers]] = Temper

    def __init__(self, numbers: Temper) -> None:
        self._temper = numbers
        self._layout = Layout(
            numbers.reserve_share,
            numbers.reserve_metres,
            reserve_follows=False,
            keeps_together=True,
        )
        self._memory = Memory()
        self._plan = Plan(self._layout)
        self._operation: Operation | None = None
        """For the place that his mission is about, or the enemy that he has chosen to fight."""
        self._discretion = False
        """His mission names a place, and leaves the way of it to him."""
        self._retreat: Task | None = None
        self._post_left: Task | None = None
        self._guns_since = -1
        self._idle_looks = 0
        """How many times running he has found nothing to do."""
        self.rest: Rest | None = None

    def pass_down(self, picture: Picture, task: Task) -> Iterable[Decision]:
        """A written order is passed down as it stands. Another to take a place is his to manage."""
        view = Appreciation(picture, self._temper, self._memory)
        self._operation, self._idle_looks = None, 0
        self._memory.due.clear()
        plain = task == Task(task.do, task.target) and task.do in ("advance", "hold")
        self._discretion = plain and picture.hold == "free" and isinstance(task.target, Place)
        if self._discretion:
            return self._heed(view, [self._pursue_mission]) if view.bodies else ()
        bodies = [body for body in picture.subordinates if self._takes_part(view, task, body)]
        decisions = _in_concert(view, task, self._layout.orders(picture, task, bodies))
        view.note(decisions)
        return decisions

    def _takes_part(self, view: Appreciation, task: Task, body: Subordinate) -> bool:
        """His own resolve does not undo a written order, unless it is to save his command. Even
        then a general under him who is still fit to fight is left to carry out his own."""
        if body.hold == "binding":
            return False
        if view.picture.hold != "free" or view.may_order(body):
            return True
        fights_on = body.is_command and view.is_fit(body) and not view.picture.is_top
        return task is self._retreat and not fights_on

    def decide(self, picture: Picture) -> Iterable[Decision]:
        """See `_rules`."""
        for objective in picture.objectives:
            if objective.holder == picture.side:
                self._memory.once_ours.add(objective.name)
        view = Appreciation(picture, self._temper, self._memory)
        decisions = self._heed(view, self._rules(view)) if view.bodies else []
        self._idle_looks = 0 if decisions else self._idle_looks + 1
        self.rest = None if decisions else self._rest_after(view)
        return decisions

    def _rest_after(self, view: Appreciation) -> Rest:
        """With nothing to do he waits for news: the longer, the oftener it has been so."""
        now, patience = view.now, view.patience
        if not view.in_hand:
            if view.standing_by and not view.picture.enemies:
                return Rest(now + 2 * patience, "sighting")
            return Rest(now + (patience + TURN if view.standing_by else 3 * patience), "done")
        until = now + min(2 * patience, max(patience - TURN, self._idle_looks * TURN))
        last_chance = view.last_chance()
        until = min(until, last_chance) if now < last_chance else until
        return Rest(until, "fighting" if view.picture.enemies else "sighting")

    def _heed(self, view: Appreciation, rules: Iterable[Rule]) -> list[Decision]:
        decisions: list[Decision] = []
        for rule in rules:
            for _ in range(_MOST_OF_A_KIND):
                if not (more := rule(view)):
                    break
                view.note(more)
                decisions += more
                if (
                    len(decisions) * view.picture.staff_time >= TURN
                    or view.picture.name in view.ordered
                ):
                    return decisions
        return decisions

    def _rules(self, view: Appreciation) -> Iterator[Rule]:
        """What he considers, the most pressing first."""
        picture = view.picture
        step = _present_step(view)
        if step is None or step.do != "withdraw" or all(body.settled for body in view.bodies):
            by_day = not picture.dark or view.time_is_short()
            yield self._withdraw
            if view.in_hand:
                yield reactions.call_off
                if view.is_fighting():
                    yield from (reserves.relieve, reactions.answer_fire, reserves.commit_reserve)
            elif view.standing_by and view.is_fighting():
                yield reserves.commit_reserve
            if by_day and view.in_hand:
                in_the_field = step is None or step.do not in ("march", "reserve", "withdraw")
                if in_the_field and picture.enemies:
                    # One who has a plan or an operation of his own sees to his objectives by it.
                    if not (self._operation or (picture.is_top and _is_his_own_master(view))):
                        yield holding.save_objective
                    yield holding.fill_gap
                # One who is kept in hand for an order to come starts nothing.
                in_the_field &= step is not None or not picture.earmarked
                if in_the_field and (picture.enemies or picture.intercepts):
                    yield from (reactions.guard_flank, cavalry.charge)
                yield self._pursue_mission
                if in_the_field and picture.enemies:
                    yield from (cavalry.pursue, reactions.bring_up_guns)
                yield cavalry.spare_the_horse
            if by_day and picture.gunfire is not None:
                yield self._march_to_the_guns
        if view.in_hand:
            yield reactions.repeat_unanswered

    def _pursue_mission(self, view: Appreciation) -> list[Decision]:
        """Go for the objectives if he is his own master, and else for what he was sent to."""
        picture, step = view.picture, _present_step(view)
        objectives = [objective for objective in picture.objectives if objective.points > 0]
        if picture.is_top and objectives and _is_his_own_master(view):
            return self._plan.next_orders(view, objectives)
        if step is not None and (step.start or 0) > view.now:
            return []
        if self._operation is None or not self._discretion:
            aim = self._aim(view, step)
            if aim is None:
                self._operation = None
                return []
            if self._operation is None or dist(aim.at, self._operation.aim.at) > view.reach:
                sent = step is not None and step.target == aim
                ordered = step.do if step and sent else None
                self._operation = Operation(aim, self._layout, ordered=ordered)
        operation = self._operation
        goal = next((o for o in objectives if o.at == operation.aim.at), None)
        if goal is None:
            return operation.next_orders(view, view.bodies, ours=None, news=None)
        ours = goal.holder == picture.side
        return operation.next_orders(view, view.bodies, ours=ours, news=goal.seen)

    def _aim(self, view: Appreciation, step: Task | None) -> Place | None:
        """The place that is his business, if any is."""
        picture, centre = view.picture, centre_of(view.bodies)
        target = step.target if step and isinstance(step.target, Place) else None
        if self._discretion:
            return target
        if picture.hold == "binding" or (step and step.do not in ("advance", "hold")):
            return None
        if step is None and picture.earmarked:
            return None
        for objective in picture.objectives:
            near = dist(objective.at, centre) <= self._temper.sector_metres
            lost = objective.name in self._memory.once_ours and objective.holder != picture.side
            if target is None:
                brigades = not any(body.is_command for body in view.bodies)
                his = brigades and objective.name in self._memory.garrisoned
            else:
                his = dist(target.at, objective.at) <= view.reach
            if lost and near and his:
                return Place(objective.at, objective.name)
        if target is not None:
            sent_to_take = step is not None and step.do == "advance"
            untaken = sent_to_take and any(
                o.at == target.at and o.holder != picture.side for o in picture.objectives
            )
            return target if untaken or view.enemies_near(target.at, view.reach / 2) else None
        unscripted = all(body.hold == "free" and not body.earmarked for body in view.bodies)
        if picture.is_top and unscripted and view.enemies and _is_his_own_master(view):
            foe = nearest(view.enemies, centre)
            about = view.enemies_near(foe.at, self._temper.sector_metres)
            if view.total(view.bodies) >= view.total(about) * self._temper.least_odds:
                return position_of(foe)
        return None

    def _withdraw(self, view: Appreciation) -> list[Decision]:
        """Give up the fight, when much is lost and the enemy is strong. An army leaves the field.
        A part of one falls back out of range, and goes back to its post if it rallies."""
        picture, temper = view.picture, self._temper
        lost = _share_out_of_action(picture)
        if lost < temper.beaten_share and self._post_left and picture.mission is self._retreat:
            post, self._post_left = self._post_left, None
            return [Decision(picture.name, post, "his troops have rallied")]
        if lost < temper.beaten_share or picture.hold == "binding":
            return []
        near = (view.enemies_near(b.at, 2 * view.reach + b.frontage / 2) for b in view.bodies)
        enemies = list({enemy.name: enemy for some in near for enemy in some}.values())
        odds = view.total(enemies) / max(view.total(view.bodies), 1.0)
        tied = picture.hold != "free" or len(view.in_hand) < len(view.bodies)
        if not enemies or odds < max(temper.beaten_odds, temper.override_odds if tied else 0):
            return []
        if tied and any(b.status == "steady" and b.name in view.garrisons for b in view.troops):
            return []
        centre, step = centre_of(view.bodies), _present_step(view)
        if step is not None and step.do == "hold":
            self._post_left = Task("hold", step.target or Place(centre))
        elif picture.mission is not self._retreat:
            self._post_left = None
        metres = temper.retreat_metres if picture.is_top else temper.forming_up_metres
        rear = toward(centre, view.way_back(centre, middle(enemies)), metres)
        self._retreat = Task("withdraw", Place(rear))
        reason = f"he is beaten, with {lost:.0%} of his men out of action"
        return [Decision(picture.name, self._retreat, reason, newest(enemies))]

    def _march_to_the_guns(self, view: Appreciation) -> list[Decision]:
        """A bold commander with no fight of his own goes to one that he hears."""
        picture, temper, gunfire = view.picture, self._temper, view.picture.gunfire
        mission = picture.mission
        if gunfire is None or picture.leader not in temper.bold_leaders:
            return []
        if gunfire.since == self._guns_since or view.now - gunfire.heard > view.patience:
            return []
        if picture.hold == "binding" or (picture.is_top and picture.objectives and not mission):
            return []
        done = not picture.earmarked and (
            mission is None
            or (
                last_step(mission).do in ("advance", "march")
                and all(map(view.is_done, view.bodies))
                and not any(view.standing_on(objective.at) for objective in picture.objectives)
            )
        )
        minutes = temper.guns_minutes if done else temper.override_guns_minutes
        heard = gunfire.heard - gunfire.since
        if minutes is None or heard < minutes * MINUTE:
            return []
        if (picture.hold == "free" and not view.in_hand) or view.is_fighting():
            return []
        if view.garrisons or any(
            dist(body.at, gunfire.at) < temper.sector_metres
            or view.enemies_near(body.at, temper.sector_metres)
            for body in view.bodies
        ):
            return []
        self._guns_since = gunfire.since
        task = Task("advance", Place(gunfire.at, THE_GUNS))
        return [Decision(picture.name, task, f"he has heard them for {span(heard)}", gunfire.heard)]


def _share_out_of_action(picture: Picture) -> float:
    """Of those who have come on the field. He expects half of those who have run to rally."""
    men, at_first = 0.0, 0
    for body in picture.subordinates:
        if body.status != "absent":
            men += body.men + body.rallying / 2
            at_first += body.start_men
    return 1 - men / at_first


def _in_concert(view: Appreciation, task: Task, shares: list[Decision]) -> list[Decision]:
    """Time the shares of an advance on an enemy near at hand, so that the front goes in as one."""
    temper, picture = view.temper, view.picture
    if task.do != "advance" or task.via or not isinstance(task.target, Place):
        return shares
    aim, bodies = task.target.at, {body.name: body for body in view.troops}
    held = any(o.at == aim and o.holder not in (None, picture.side) for o in picture.objectives)
    front = [
        (body, share, aim)
        for share in shares
        if (body := bodies.get(share.to))
        and share.task.do == "advance"
        and share.task.after is None
        and dist(body.at, aim) <= 3 * temper.forming_up_metres
    ]
    if len(front) < 2 or not (held or view.enemies_near(aim, temper.sector_metres)):
        return shares
    timed = together(view, front)
    names, hour = {share.to for share in timed}, min(share.task.start or 0 for share in timed)
    rest = [share for share in shares if share.to not in names]
    return timed + [
        share._replace(task=replace(share.task, start=max(hour, task.start or 0) or None))
        for share in rest
    ]


def _present_step(view: Appreciation) -> Task | None:
    """The step of his mission that he believes his troops to be at. None is ever taken back."""
    mission, reached = view.picture.mission, view.memory.reached
    if mission is None:
        return None
    step = reached[1] if reached and reached[0] is mission else mission
    while step.then is not None and _is_past(view, step, step.then):
        step = step.then
    view.memory.reached = mission, step
    return step


def _is_past(view: Appreciation, step: Task, following: Task) -> bool:
    if step.until is not None and step.until <= view.now:
        return True
    if not isinstance(step.target, Place) or step.do not in ("advance", "march", "withdraw"):
        return False
    end, bodies = step.target.at, view.bodies
    if dist(centre_of(bodies), end) <= view.reach or all(body.settled for body in bodies):
        return True
    if step.do != "march" or not isinstance(following.target, Place):
        return False
    # The head of a long column is in action hours before its middle is off the road.
    aim = following.target.at
    return any(
        (body.engaged or body.settled)
        and body.task is not None
        and body.task.do == "march"
        and dist(body.at, aim) <= dist(end, aim)
        and dist(body.at, end) <= dist(end, aim) + view.reach
        for body in view.troops
    )


def _is_his_own_master(view: Appreciation) -> bool:
    """Whether he has no mission, and none to come; or has carried out one that was to go."""
    picture, mission = view.picture, view.picture.mission
    if picture.earmarked or picture.hold == "binding":
        return False
    if mission is None:
        return True
    if last_step(mission).do in ("advance", "march") and all(map(view.is_done, view.bodies)):
        view.memory.carried_out = mission
    return view.memory.carried_out is mission
