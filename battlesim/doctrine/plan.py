"""The plan of a commander who has objectives and no orders. All of it is ours.

He shares his troops among the objectives. Each group holds its objective if it is ours, and
otherwise forms up short of it, from where `attacks` takes over. He writes only a few orders at a
time, so that news can change the rest.
"""

from math import dist
from typing import Literal

from battlesim.core.measures import TURN, direction
from battlesim.core.orders import Place, Task
from battlesim.core.picture import Decision, Holding, Picture, Subordinate
from battlesim.doctrine.appreciation import Appreciation, bound_for, total
from battlesim.doctrine.attacks import DEFENDS_METRES
from battlesim.doctrine.layout import Layout, centre_of

Stance = Literal["defend", "form up", "take"]

_FORMING_UP_METRES = 1100.0
_RIVALS_METRES = 4000.0  # An enemy this near an objective is making for it.
_IN_PLACE_METRES = 150.0
_WORTH_HELD = 0.7  # An objective that is ours needs fewer men than one to be taken.


class Plan:
    """One commander's plan."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._groups: dict[str, str] = {}
        """The objective of each subordinate."""
        self._stances: dict[str, tuple[Stance, frozenset[str]]] = {}
        self._unwritten: dict[str, Decision] = {}

    def next_orders(self, view: Appreciation) -> list[Decision]:
        """As many of the plan's orders as he can write in a turn."""
        picture = view.picture
        self._share_out(picture, [body for body in view.free if body.name not in self._groups])
        for objective in picture.objectives:
            group = [b for b in view.bodies if self._groups.get(b.name) == objective.name]
            if group:
                self._revise(view, objective, group)
        if not self._unwritten:
            return []
        ready = {body.name: body for body in view.bodies if self._may_redirect(view, body)}
        decisions: list[Decision] = []
        for name, decision in list(self._unwritten.items()):
            if name in ready and (len(decisions) * picture.staff_time < TURN):
                del self._unwritten[name]
                if not _is_in_place(ready[name], decision.task):
                    decisions.append(decision)
        return decisions

    def is_ripe(self, view: Appreciation, objective: Holding) -> bool:
        """Whether the troops meant for an objective have formed up, or there is no need to."""
        stance, names = self._stances.get(objective.name, (None, frozenset()))
        if stance is None:
            return view.picture.mission is not None or (bool(self._stances) and not self._unwritten)
        group = [body for body in view.bodies if body.name in names and body.branch != "guns"]
        formed = [b for b in group if b.name not in self._unwritten and b.task and b.settled]
        if not view.enemies_near(objective.at, _RIVALS_METRES):
            return stance == "take" or bool(formed) or not group
        return not self._unwritten.keys() & {body.name for body in group}

    @staticmethod
    def _may_redirect(view: Appreciation, body: Subordinate) -> bool:
        on_its_way = body.hold == "free" and body.task is not None and body.task.do == "hold"
        return body in view.free or (on_its_way and not body.engaged)

    def _revise(self, view: Appreciation, objective: Holding, group: list[Subordinate]) -> None:
        stance, names = self._stance(view, objective, group), frozenset(b.name for b in group)
        before, members = self._stances.get(objective.name, (None, frozenset()))
        if stance == before and names <= members:
            return
        self._stances[objective.name] = stance, names
        place = Place(objective.at, objective.name)
        if stance == "form up":
            origin = centre_of(group)
            dx, dy = direction(objective.at, origin if before is None else view.picture.at, (0, 1))
            short = (
                min(dist(origin, objective.at), _FORMING_UP_METRES)
                if before is None
                else _FORMING_UP_METRES
            )
            place = Place((objective.at[0] + dx * short, objective.at[1] + dy * short))
        task = Task("advance" if stance == "take" else "hold", place)
        reason = "to form up for an attack on" if stance == "form up" else f"to {stance}"
        for decision in self._layout.orders(view.picture, task, group):
            if stance != before or decision.to not in members or decision.to in self._unwritten:
                self._unwritten.pop(decision.to, None)
                why = f"{reason} {objective.name}"
                self._unwritten[decision.to] = decision._replace(reason=why, news=objective.seen)

    def _stance(self, view: Appreciation, objective: Holding, group: list[Subordinate]) -> Stance:
        if objective.holder == view.picture.side:
            return "defend"
        near = view.enemies_near(objective.at, DEFENDS_METRES)
        outmatched = total(group) >= total(near) * view.temper.attack_odds
        return "take" if view.temper.races and outmatched else "form up"

    def _share_out(self, picture: Picture, bodies: list[Subordinate]) -> None:
        """Give each objective the nearest troops, by its worth. A small force goes for few."""
        if not bodies or not picture.objectives:
            return
        centre = centre_of(bodies)
        troops = [body for body in bodies if body.branch != "guns"]
        most = max(1, sum(2 if body.is_command else 1 for body in troops) // 2)
        ranked = sorted(picture.objectives, key=lambda o: -o.points / (dist(o.at, centre) + 1000))
        worth = {
            o.name: max(o.points, 1e-9) * (_WORTH_HELD if o.holder == picture.side else 1)
            for o in ranked[:most]
        }
        men = sum(body.start_men for body in troops)
        room = {name: men * value / sum(worth.values()) for name, value in worth.items()}
        pairs = [(body, objective) for body in bodies for objective in ranked[:most]]
        pairs.sort(key=lambda pair: dist(pair[0].at, pair[1].at))
        for overfill in (False, True):
            for body, objective in pairs:
                weight = 0 if body.branch == "guns" else body.start_men
                if body.name not in self._groups and (
                    overfill or room[objective.name] >= weight / 2
                ):
                    self._groups[body.name] = objective.name
                    room[objective.name] -= weight


def _is_in_place(body: Subordinate, task: Task) -> bool:
    if task.do == "advance" or not isinstance(task.target, Place):
        return False
    there = body.at if body.settled else bound_for(body) or body.at
    return dist(task.target.at, there) <= _IN_PLACE_METRES
