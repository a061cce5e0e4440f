"""Turning one order to a command into an order for each of its parts. All of it is ours.

Subordinates go side by side, cavalry on the wings, with part of the command held behind.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import dist, fsum

from battlesim.core.measures import Point, direction
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Decision, Picture, Subordinate
from battlesim.doctrine.bridges import share_the_bridges

_INTERVAL = 40.0  # Metres between neighbours.
_ENEMY_MATTERS = 4000.0  # A position faces the enemies who are this near it.
_GUNS_BEHIND = 100.0
_A_SHORT_MARCH = 8000.0
_ALONG_THE_ROAD = 120.0  # Between the bodies of a column that has halted.


@dataclass(frozen=True, slots=True)
class Layout:
    """How a commander draws up his troops."""

    reserve_share: float
    """Of the men, held behind the front. A command of fewer than three parts keeps none."""
    reserve_metres: float
    reserve_follows: bool
    """Whether the second line goes in by itself, for want of a commander who would commit it."""
    keeps_together: bool = False
    """Whether horse keep to the pace of the foot, and stand behind its wings."""

    def orders(
        self,
        picture: Picture,
        task: Task,
        bodies: Sequence[Subordinate],
        facing: Point | None = None,
    ) -> list[Decision]:
        """An order for each of `bodies`, the most urgent first. They may be drawn up `facing` a
        point; otherwise they face the nearest enemy, or the way that they came."""
        bodies = [body for body in bodies if body.status not in ("spent", "fled", "destroyed")]
        if not bodies:
            return []
        steps: list[dict[str, Task]] = []
        origin, step, off_the_road = centre_of(bodies), task, False
        reserve = self.reserve_of(bodies, _aim(picture, task) or origin)
        while True:
            steps.append(self._step(picture, step, bodies, reserve, origin, facing))
            if self.keeps_together and step.do in ("march", "advance") and step.after is None:
                _keep_together(steps[-1], bodies, origin if off_the_road else None)
            if self.keeps_together and step.do == "advance" and not step.via:
                share_the_bridges(picture, step, steps[-1], bodies, origin if steps[1:] else None)
            origin, off_the_road = _aim(picture, step) or origin, step.do == "march"
            if step.then is None:
                break
            step = step.then
        decisions = []
        for name in steps[0]:
            chain: Task | None = None
            for tasks in reversed(steps):
                # What follows a part's own step gives way to the next step of the whole.
                chain = tasks[name] if chain is None else replace(tasks[name], then=chain)
            assert chain is not None
            decisions.append(Decision(name, chain))
        return decisions

    def reserve_of(self, bodies: Sequence[Subordinate], aim: Point) -> list[Subordinate]:
        """Those who stay behind: any that are shaken, and then the farthest back."""
        troops = [body for body in bodies if body.branch != "guns"]
        if len(troops) < 3:
            return []
        room = self.reserve_share * sum(body.start_men for body in troops)
        reserve: list[Subordinate] = []
        for body in sorted(troops, key=lambda b: (b.status == "steady", -dist(b.at, aim))):
            if body.start_men / 2 <= room and len(reserve) < len(troops) - 2:
                reserve.append(body)
                room -= body.start_men
        return reserve

    def _step(
        self,
        picture: Picture,
        task: Task,
        bodies: Sequence[Subordinate],
        reserve: Sequence[Subordinate],
        origin: Point,
        facing: Point | None,
    ) -> dict[str, Task]:
        task = replace(task, then=None)
        aim = _aim(picture, task)
        if aim is None or (task.do == "support" and isinstance(task.target, str)):
            return {body.name: task for body in bodies}
        if task.do == "march":
            return _column(task, bodies, origin, aim)
        ahead = direction(task.via[-1] if task.via else origin, aim, (0.0, 1.0))
        if facing is not None:
            ahead = direction(aim, facing, ahead)
        elif task.do in ("hold", "reserve", "screen", "withdraw"):
            enemies = [
                (e.x, e.y) for e in picture.enemies if dist((e.x, e.y), aim) < _ENEMY_MATTERS
            ]
            if enemies:
                ahead = direction(aim, min(enemies, key=lambda at: dist(at, aim)), ahead)
        guns = [body for body in bodies if body.branch == "guns"]
        behind = {body.name for body in reserve}
        front = [body for body in bodies if body.branch != "guns" and body.name not in behind]
        if task.do == "bridge" or task.do == "bombard":
            return self._specialists(task, bodies, aim, ahead)
        tasks = {
            body.name: _at(task, post)
            for body, post in line_up(front, aim, ahead, middle_first=True)
        }
        if self.keeps_together and task.do == "hold" and any(b.branch == "foot" for b in front):
            for body in front:
                if body.branch == "horse" and isinstance(wing := tasks[body.name].target, Place):
                    post = _behind(wing.at, ahead, self.reserve_metres * 2 / 3)
                    tasks[body.name] = _at(replace(task, do="reserve"), post)
        for body, post in line_up(guns, _behind(aim, ahead, _GUNS_BEHIND), ahead, wide=len(front)):
            tasks[body.name] = _at(task, post)
            if task.do == "screen":
                cover = _behind(post, ahead, self.reserve_metres * 2 / 3)
                tasks[body.name] = _at(replace(task, do="hold"), cover)
            elif task.do == "advance":
                # Limbered guns outpace a line, and must not lead it.
                leader = min(front, key=lambda other: dist(other.at, body.at), default=None)
                tasks[body.name] = (
                    replace(task, do="support", target=leader.name) if leader else task
                )
        for body, post in line_up(reserve, _behind(aim, ahead, self.reserve_metres), ahead):
            if task.do != "advance":
                tasks[body.name] = _at(
                    replace(task, do="reserve") if task.do in ("hold", "screen") else task, post
                )
                continue
            leader = min(front, key=lambda b: (b.branch != body.branch, dist(b.at, body.at)))
            second_line = body.branch == "foot" and not body.is_command and picture.hold != "free"
            if self.reserve_follows:
                leader = min(front, key=lambda other: dist(other.at, body.at))
                tasks[body.name] = replace(task, do="support", target=leader.name)
            elif second_line and leader.branch == "foot":
                then = Task("reserve", Place(post))
                tasks[body.name] = replace(task, do="support", target=leader.name, then=then)
            else:
                tasks[body.name] = _at(replace(task, do="reserve"), post)
        return tasks

    def _specialists(
        self, task: Task, bodies: Sequence[Subordinate], aim: Point, ahead: Point
    ) -> dict[str, Task]:
        """Those who can do the work do it; the rest stay put, or wait behind the bridge site."""
        if task.do == "bombard":
            idle = replace(task, do="hold", target=None, via=())
            return {body.name: task if body.guns else idle for body in bodies}
        others = [body for body in bodies if not body.has_engineers]
        posts = line_up(others, _behind(aim, ahead, self.reserve_metres), ahead)
        waiting = {body.name: _at(replace(task, do="reserve"), post) for body, post in posts}
        return {body.name: task for body in bodies if body.has_engineers} | waiting


def _column(
    task: Task, bodies: Sequence[Subordinate], origin: Point, aim: Point
) -> dict[str, Task]:
    """The head of the column gets its order first, and halts on the place. The rest close up."""
    via = task.via
    while via and dist(via[-1], aim) < _ALONG_THE_ROAD:
        via = via[:-1]  # Or those behind would go there and back.
    ahead = direction(via[-1] if via else origin, aim, (0.0, 1.0))
    tasks, back = {}, 0.0
    for body in _in_order_of_march(bodies, via[0] if via else aim):
        tasks[body.name] = _at(replace(task, via=via), _behind(aim, ahead, back))
        back += _ALONG_THE_ROAD * (1 + body.is_command)
    return tasks


def _in_order_of_march(bodies: Sequence[Subordinate], aim: Point) -> list[Subordinate]:
    return sorted(bodies, key=lambda body: (body.branch == "guns", dist(body.at, aim)))


def _keep_together(
    tasks: dict[str, Task], bodies: Sequence[Subordinate], road_end: Point | None
) -> None:
    """Horse follow the leading foot. Where an advance begins at the end of a short march, the
    leading brigade waits there for the next. After a long one that may be hours behind."""
    going = [b for b in bodies if tasks[b.name].do in ("march", "advance")]
    place = {name: index for index, name in enumerate(tasks)}
    foot = sorted((b for b in going if b.branch == "foot"), key=lambda body: place[body.name])
    if road_end is not None:
        foot = _in_order_of_march(foot, road_end)
    brigades = [body for body in foot if not body.is_command]
    if road_end is not None and len(brigades) > 1:
        first, second = brigades[:2]
        if tasks[first.name].do == "advance" and dist(second.at, road_end) <= _A_SHORT_MARCH:
            tasks[first.name] = replace(tasks[first.name], after=second.name)
    for body in bodies:
        if body.branch == "horse" and foot and tasks[body.name].do != "support":
            tasks[body.name] = replace(tasks[body.name], after=(brigades or foot)[0].name)


def centre_of(bodies: Sequence[Subordinate]) -> Point:
    """The middle of their men."""
    men = sum(body.start_men for body in bodies)
    return (
        fsum(body.at[0] * body.start_men for body in bodies) / men,
        fsum(body.at[1] * body.start_men for body in bodies) / men,
    )


def line_up(
    bodies: Sequence[Subordinate],
    centre: Point,
    ahead: Point,
    middle_first: bool = False,
    wide: int = 0,
) -> list[tuple[Subordinate, Point]]:
    """Side by side across `ahead`, in the order in which they now stand, with horse outermost.

    The middle one stands on `centre` itself. Guns stand `wide` of a front of that many bodies.
    """

    def across(body: Subordinate) -> float:
        return (body.at[0] - centre[0]) * ahead[1] - (body.at[1] - centre[1]) * ahead[0]

    row = sorted(bodies, key=across)
    foot = [body for body in row if body.branch != "horse"]
    if foot:
        horse = [body for body in row if body.branch == "horse"]
        left = len(horse) // 2 + (len(horse) % 2 == 1 and across(horse[len(horse) // 2]) < 0)
        row = [*horse[:left], *foot, *horse[left:]]
    offsets, edge = [], 0.0
    for body in row:
        width = body.frontage + _INTERVAL + (200.0 if wide else 0.0)
        offsets.append(edge + width / 2)
        edge += width
    if not row:
        return []
    middle = edge / 2
    if middle_first:
        core = [
            offset
            for body, offset in zip(row, offsets, strict=True)
            if body.branch != "horse" or not foot
        ]
        middle = min(core, key=lambda offset: abs(offset - (core[0] + core[-1]) / 2))
    elif wide and len(row) % 2:
        middle -= 170.0  # Keep the very centre for the infantry.
    posts = [
        (body, (centre[0] + (offset - middle) * ahead[1], centre[1] - (offset - middle) * ahead[0]))
        for body, offset in zip(row, offsets, strict=True)
    ]
    return sorted(posts, key=lambda post: dist(post[1], centre))


def _aim(picture: Picture, task: Task) -> Point | None:
    """Where a task leads: a place, or where he believes a force to be."""
    if isinstance(task.target, Place):
        return task.target.at
    return next(((e.x, e.y) for e in picture.enemies if e.name == task.target), None)


def _at(task: Task, post: Point) -> Task:
    named = isinstance(task.target, Place) and dist(task.target.at, post) < 1
    return task if named else replace(task, target=Place(post))


def _behind(at: Point, ahead: Point, metres: float) -> Point:
    return at[0] - ahead[0] * metres, at[1] - ahead[1] * metres
