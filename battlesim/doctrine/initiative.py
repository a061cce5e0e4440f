"""The commander who thinks for himself. `balanced`, `cautious` and `aggressive` are this class
with the numbers in models/doctrines/. All of it is ours."""

from collections.abc import Callable, Iterable, Iterator
from math import dist
from typing import ClassVar

from battlesim.core.measures import MINUTE, direction, span
from battlesim.core.orders import Place, Task
from battlesim.core.picture import Decision, Picture
from battlesim.core.systems import Numbers
from battlesim.doctrine import reactions
from battlesim.doctrine.appreciation import (
    Appreciation,
    Temper,
    last_step,
    middle,
    newest,
    total,
)
from battlesim.doctrine.attacks import DEFENDS_METRES, attack
from battlesim.doctrine.layout import Layout, centre_of
from battlesim.doctrine.plan import Plan

_SECTOR_METRES = 2000.0
_RETREAT_METRES = 3000.0
_GUNS_ARE_FAR = 2500.0
_STILL_FIRING = 20 * MINUTE

Rule = Callable[[Appreciation], list[Decision]]


class Initiative:
    """Follows `core.picture.Doctrine`. Each time, the first rule that has something to say is heeded."""

    name: ClassVar[str] = "initiative"
    schema: ClassVar[type[Numbers]] = Temper

    def __init__(self, numbers: Temper) -> None:
        self._temper = numbers
        self._layout = Layout(numbers.reserve_share, numbers.reserve_metres, reserve_follows=False)
        self._plan = Plan(self._layout)
        self._once_ours: set[str] = set()
        self._guns_since = -1
        self._withdrawn = False

    def pass_down(self, picture: Picture, task: Task) -> Iterable[Decision]:
        """Side by side, with a reserve. His own resolve does not undo a written order."""
        own_resolve = picture.hold == "free" and not self._withdrawn
        bodies = [
            body
            for body in picture.subordinates
            if body.hold != "binding" and (not own_resolve or Appreciation.may_order(body))
        ]
        return self._layout.orders(picture, task, bodies)

    def decide(self, picture: Picture) -> Iterable[Decision]:
        """See the module's rules, and those in `reactions`."""
        view = Appreciation(picture, self._temper)
        self._once_ours.update(o.name for o in picture.objectives if o.holder == picture.side)
        if not view.bodies or (
            self._withdrawn and picture.mission and picture.mission.do == "withdraw"
        ):
            return ()
        self._withdrawn = False
        for rule in self._rules(view):
            if decisions := rule(view):
                return decisions
        return ()

    def _rules(self, view: Appreciation) -> Iterator[Rule]:
        picture = view.picture
        doing = None if picture.mission is None else self._present_step(view, picture.mission).do
        if view.enemies:
            yield self._withdraw
            if doing != "withdraw":
                yield reactions.commit_reserve
                yield reactions.relieve_shaken
        if view.free and not picture.dark and doing not in ("withdraw", "march"):
            if view.enemies or picture.intercepts:
                yield reactions.guard_flank
            yield self._take_ground
            yield reactions.pursue
        if view.enemies and not picture.dark and doing not in ("withdraw", "march", "reserve"):
            yield reactions.bring_up_guns
        if picture.is_top and picture.mission is None and not picture.dark:
            yield self._plan.next_orders
        if picture.gunfire is not None and not picture.dark:
            yield self._march_to_the_guns
        yield reactions.repeat_unanswered

    def _present_step(self, view: Appreciation, task: Task) -> Task:
        """The step of his mission that he believes his troops to be at."""
        while task.then is not None:
            expired = task.until is not None and task.until <= view.picture.now
            there = (
                isinstance(task.target, Place)
                and task.do in ("advance", "march", "withdraw")
                and (
                    dist(centre_of(view.bodies), task.target.at) <= DEFENDS_METRES
                    or all(body.settled for body in view.bodies)
                )
            )
            if not (expired or there):
                break
            task = task.then
        return task

    def _withdraw(self, view: Appreciation) -> list[Decision]:
        """Give up the fight, when much is lost and the enemy is strong."""
        picture, temper = view.picture, self._temper
        present = [body for body in picture.subordinates if body.status != "absent"]
        lost = 1 - sum(body.men for body in present) / sum(body.start_men for body in present)
        if lost < temper.beaten_share:
            return []
        enemies = [
            enemy
            for enemy in view.enemies
            if any(
                dist((enemy.x, enemy.y), b.at) <= DEFENDS_METRES + b.frontage / 2
                for b in view.bodies
            )
        ]
        odds = total(enemies) / max(total(view.bodies), 1.0)
        tied = picture.hold != "free" or not all(map(view.may_order, view.bodies))
        if not enemies or odds < max(temper.beaten_odds, temper.override_odds if tied else 0):
            return []
        if picture.hold == "binding" or (picture.mission and picture.mission.do == "withdraw"):
            return []
        centre = centre_of(view.bodies)
        away = direction(middle(enemies), centre, (0.0, 1.0))
        home = direction(centre, picture.home, away)
        dx, dy = home if home[0] * away[0] + home[1] * away[1] > 0 else away
        rear = Place((centre[0] + dx * _RETREAT_METRES, centre[1] + dy * _RETREAT_METRES))
        self._withdrawn = True
        reason = f"he is beaten, with {lost:.0%} of his men out of action"
        return [Decision(picture.name, Task("withdraw", rear), reason, newest(enemies))]

    def _take_ground(self, view: Appreciation) -> list[Decision]:
        """Attack what he was sent to take, what has been lost, and what the battle is about."""
        for aim, why, news in self._aims(view):
            if decisions := attack(view, aim, why, news):
                return decisions
        return []

    def _aims(self, view: Appreciation) -> Iterator[tuple[Place, str, int | None]]:
        picture, centre = view.picture, centre_of(view.bodies)
        step = None if picture.mission is None else self._present_step(view, picture.mission)
        waiting = step is not None and (step.do == "reserve" or (step.start or 0) > picture.now)
        if waiting:
            return
        in_charge = picture.is_top and (
            step is None or (step.do == "advance" and all(b.settled for b in view.bodies))
        )
        for objective in sorted(
            picture.objectives, key=lambda o: dist(o.at, centre) / max(o.points, 1e-9)
        ):
            if objective.holder == picture.side:
                continue
            place, lost = Place(objective.at, objective.name), objective.name in self._once_ours
            if lost and (in_charge or dist(objective.at, centre) <= _SECTOR_METRES):
                yield place, f"to retake {objective.name}", objective.seen
            elif in_charge and objective.points > 0 and self._plan.is_ripe(view, objective):
                yield place, f"to take {objective.name}", objective.seen
        if step is not None and step.do in ("advance", "hold") and isinstance(step.target, Place):
            held_against_us = view.enemies_near(step.target.at, 250)
            if held_against_us:
                where = step.target.name or "the position"
                yield step.target, f"to clear {where}", newest(held_against_us)
        if in_charge and not picture.objectives and view.enemies:
            nearest = min(view.enemies, key=lambda enemy: dist((enemy.x, enemy.y), centre))
            if total(view.bodies) >= total(view.enemies) * self._temper.least_odds:
                yield Place((nearest.x, nearest.y)), "to beat the enemy", nearest.seen

    def _march_to_the_guns(self, view: Appreciation) -> list[Decision]:
        """A bold commander with no fight of his own goes to one that he hears."""
        picture, temper, gunfire = view.picture, self._temper, view.picture.gunfire
        if (
            gunfire is None
            or picture.leader not in temper.bold_leaders
            or picture.hold == "binding"
        ):
            return []
        if gunfire.since == self._guns_since or picture.now - gunfire.heard > _STILL_FIRING:
            return []
        if any(
            body.engaged
            or dist(body.at, gunfire.at) < _GUNS_ARE_FAR
            or view.is_garrison(body)
            or view.enemies_near(body.at, _SECTOR_METRES)
            for body in view.bodies
        ):
            return []
        mission = picture.mission
        done = mission is None or (
            last_step(mission).do in ("advance", "march") and all(b.settled for b in view.bodies)
        )
        minutes = temper.guns_minutes if done else temper.override_guns_minutes
        heard = gunfire.heard - gunfire.since
        if minutes is None or heard < minutes * MINUTE or not any(map(view.may_order, view.bodies)):
            return []
        if picture.is_top and mission is None and picture.objectives and not view.free:
            return []
        self._guns_since = gunfire.since
        reason = f"he has heard the guns for {span(heard)}"
        return [Decision(picture.name, Task("advance", Place(gunfire.at)), reason, gunfire.heard)]
