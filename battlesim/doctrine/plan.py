"""The plan of a commander who has objectives and no orders: which troops go for which.

He holds what is ours, occupies what is nobody's, and attacks the enemy's one at a time. All of it
is ours.
"""

from collections.abc import Sequence
from math import dist, fsum

from battlesim.core.measures import Point
from battlesim.core.orders import Place
from battlesim.core.protocols.picture import Decision, Holding, Sighting, Subordinate
from battlesim.doctrine.appreciation import Appreciation, bound_for, last_step
from battlesim.doctrine.layout import Layout, centre_of
from battlesim.doctrine.operation import Operation


class Plan:
    """One commander's plan."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._groups: dict[str, str] = {}
        """The objective of each subordinate."""
        self._operations: dict[str, Operation] = {}
        self._main: str | None = None
        """The objective that all spare troops are sent for."""

    def next_orders(self, view: Appreciation, objectives: Sequence[Holding]) -> list[Decision]:
        """The next order or two, for the main effort first."""
        side = view.picture.side
        free = [
            body
            for body in view.bodies
            if (body.hold == "free" and not body.earmarked) or view.may_order(body)
        ]
        lead = fsum(o.points * (1 if o.holder == side else -1) for o in objectives if o.holder)
        if 2 * sum(body.men for body in free) < sum(body.men for body in view.bodies):
            # The written orders are the plan. The few who have none do not open another battle.
            objectives = _in_play(view, objectives)
            names = {objective.name for objective in objectives}
            self._groups = {body: name for body, name in self._groups.items() if name in names}
            if not objectives:
                return []
        self._choose_main(view, objectives)
        away = view.memory.called_away
        for name in [name for name, left in away.items() if self._groups.get(name) == left]:
            del away[name]
        self._share_out(view, objectives, [b for b in free if b.name not in self._groups])
        content = lead > 0 and not view.picture.needs_all
        self._regroup(view, objectives, free, content)
        for objective in sorted(objectives, key=lambda objective: objective.name != self._main):
            name = objective.name
            if name not in self._operations:
                self._operations[name] = Operation(Place(objective.at, name), self._layout)
            operation = self._operations[name]
            group = [body for body in view.bodies if self._groups.get(body.name) == name]
            if group and (
                decisions := operation.next_orders(
                    view,
                    group,
                    ours=objective.holder == side,
                    news=objective.seen,
                    content=content,
                )
            ):
                return decisions
        return []

    def _choose_main(self, view: Appreciation, objectives: Sequence[Holding]) -> None:
        """He keeps to it until it is taken, unless one of ours is lost nearer at hand."""
        wanted = {o.name: o for o in objectives if o.holder != view.picture.side}
        lost = [objective for name, objective in wanted.items() if name in view.memory.once_ours]
        if self._main in wanted and (not lost or wanted[self._main] in lost):
            return
        if not wanted:
            pressed = [o for o in objectives if _excess(view, o) > 0]
            best = max(pressed, key=lambda objective: objective.points, default=None)
            self._main = best and best.name
            return
        centre = centre_of(view.bodies)
        choice = [*lost, wanted[self._main]] if self._main in wanted else wanted.values()
        best = max(choice, key=lambda objective: _appeal(view, objective, centre), default=None)
        self._main = best and best.name

    def _share_out(
        self, view: Appreciation, objectives: Sequence[Holding], bodies: Sequence[Subordinate]
    ) -> None:
        """Give each objective the nearest troops, by its worth. A small force goes for few."""
        if not bodies:
            return
        side, centre = view.picture.side, centre_of(bodies)
        if self._groups and self._main is not None:
            self._groups |= dict.fromkeys((body.name for body in bodies), self._main)
            return
        troops = [body for body in bodies if body.branch != "guns"]
        most = max(1, sum(2 if body.is_command else 1 for body in troops) // 2)
        open_to_us = [o for o in objectives if o.holder is None or o.name == self._main]
        open_to_us.sort(key=lambda o: (o.name != self._main, -_appeal(view, o, centre)))
        chosen = [o for o in objectives if o.holder == side] + open_to_us[:most]
        worth = fsum(objective.points for objective in chosen)
        men = sum(body.start_men for body in troops)
        room = {objective.name: men * objective.points / worth for objective in chosen}
        pairs = [(body, objective) for body in bodies for objective in chosen]
        pairs.sort(key=lambda pair: dist(pair[0].at, pair[1].at))
        for overfill in (False, True):
            for body, objective in pairs:
                weight = 0 if body.branch == "guns" else body.start_men
                there = dist(body.at, objective.at) <= view.reach
                if body.name not in self._groups and (
                    overfill or there or room[objective.name] >= weight / 2
                ):
                    self._groups[body.name] = objective.name
                    room[objective.name] -= weight

    def _regroup(
        self,
        view: Appreciation,
        objectives: Sequence[Holding],
        free: Sequence[Subordinate],
        content: bool,
    ) -> None:
        """Send to the main effort those who are not needed at their place, or can do nothing."""
        main, sector = self._main, view.temper.sector_metres
        if main is None:
            return
        goal = next(objective for objective in objectives if objective.name == main)
        must_take = not content and goal.holder != view.picture.side
        for objective in objectives:
            name, operation = objective.name, self._operations.get(objective.name)
            if name == main or operation is None:
                continue
            group = [body for body in free if self._groups[body.name] == name]
            if objective.holder == view.picture.side:
                sent = [body for body in free if self._groups[body.name] == main]
                if view.enemies_near(objective.at, 2 * sector) and _are_enough(view, sent, goal):
                    continue
                if enemies := view.enemies_near(objective.at, sector * (2 if content else 1)):
                    if not must_take and goal.points <= objective.points:
                        continue
                    for body in _surplus(view, group, objective, enemies):
                        self._groups[body.name] = main
                        view.memory.called_away[body.name] = name
                        operation.release(body.name)
                    continue
                guard = min(group, key=lambda body: dist(body.at, objective.at), default=None)
                # One who is losing cannot leave much of his army to stand guard.
                if guard and (content or 4 * guard.men <= sum(body.men for body in view.bodies)):
                    group.remove(guard)
            elif not operation.waiting:
                continue
            for body in group:
                if not body.engaged:
                    self._groups[body.name] = main
                    operation.release(body.name)


def _in_play(view: Appreciation, objectives: Sequence[Holding]) -> list[Holding]:
    """Those that are or were ours, or that troops of his are at or bound for."""
    spots = [at for body in view.troops for at in (body.at, bound_for(body))]
    ends = (last_step(body.task).target for body in view.troops if body.task)
    spots += [end.at for end in ends if isinstance(end, Place)]
    return [
        objective
        for objective in objectives
        if objective.name in view.memory.once_ours
        or any(dist(at, objective.at) <= view.temper.sector_metres for at in spots)
    ]


def _excess(view: Appreciation, objective: Holding) -> float:
    """By how much the enemy about it is stronger than we are."""
    near = view.temper.sector_metres
    ours = (body for body in view.bodies if dist(body.at, objective.at) <= near)
    return view.total(view.enemies_near(objective.at, near)) - view.total(ours)


def _are_enough(view: Appreciation, bodies: Sequence[Subordinate], goal: Holding) -> bool:
    """Whether they far outnumber an enemy who is known to be at a place."""
    enemy = view.total(view.enemies_near(goal.at, view.temper.sector_metres))
    return 0 < enemy * view.temper.override_odds < view.total(bodies)


def _surplus(
    view: Appreciation,
    group: Sequence[Subordinate],
    objective: Holding,
    enemies: Sequence[Sighting],
) -> list[Subordinate]:
    """Those who can leave a place that the enemy is near. A garrison that is more than a brigade
    leaves too, rather than be pinned by a few squadrons."""
    over, leaving = view.total(group) - view.total(enemies), []
    for body in sorted(group, key=lambda body: -dist(body.at, objective.at)):
        worth = view.strength(body)
        wasted = body.is_command and worth >= view.total(enemies) * view.temper.override_odds
        if not body.engaged and (worth <= over or wasted):
            leaving.append(body)
            over -= worth
    return leaving


def _appeal(view: Appreciation, objective: Holding, centre: Point) -> float:
    """Its points, the less for being far off or strongly held."""
    sector = view.temper.sector_metres
    held = view.total(view.enemies_near(objective.at, sector)) / max(view.total(view.bodies), 1.0)
    return objective.points / (dist(objective.at, centre) + sector) / (1 + held)
