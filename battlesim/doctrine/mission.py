"""What one order gives a commander to take or to keep. All of it is ours."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import repeat
from math import dist, inf

from battlesim.core.measures import Point
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Holding, Picture, Subordinate
from battlesim.doctrine.fronts import Front, Goal, goal_of
from battlesim.doctrine.layout.lines import centre_of
from battlesim.doctrine.situation import AT_HAND, Situation, apart, nearest_part

_ON_IT_METRES = 400.0
_GARRISONS_METRES = 300.0
_TURNS_IN_METRES = 2500.0
_RELIEVES_METRES = 600.0
_A_WING_METRES = 900.0  # From the objective of an attack.


class Mission:
    """One commander's, under one order."""

    def __init__(self, task: Task | None = None, picture: Picture | None = None) -> None:
        """`picture` is his as the order comes."""
        self.task = task
        self._to_relieve = _place_to_relieve(task, picture) if task and picture else None
        self.is_achieved = False
        self._has_failed = False
        """His troops have given way, so he tries again only if he has some chance."""
        self._post: Place | None = None
        self._has_his_ground = False
        self._objectives: set[str] = set()
        """Those that have been in his keeping."""

    def view(self, picture: Picture) -> Picture:
        """A place that he is to relieve is none of his until his troops have got through to it."""
        place = self._to_relieve
        if place is None:
            return picture
        if any(
            body.men and apart(body, place) <= _RELIEVES_METRES for body in picture.subordinates
        ):
            self._to_relieve = None
            return picture
        objectives = [
            each._replace(holder=None) if (each.at, each.holder) == (place, picture.side) else each
            for each in picture.objectives
        ]
        return replace(picture, objectives=objectives)

    def front(self, situation: Situation) -> Front:
        """As things stand."""
        steps = list(self.task.steps()) if self.task else []
        hours = [step.start for step in steps] + [step.until for step in steps[:-1]]
        is_early = any(hour is not None and hour > situation.now for hour in hours)
        is_over = bool(steps) and (steps[-1].until or inf) <= situation.now
        bodies = situation.bodies
        if not steps or is_early or is_over or steps[-1].do not in ("advance", "hold"):
            self.is_achieved |= not is_early and all(body.settled for body in bodies)
            direct = bodies if steps or situation.picture.is_top else _units(bodies)
            is_idle = not steps or (self.is_achieved and steps[-1].do in ("march", "withdraw"))
            return Front(self._kept(situation), direct, "idle" if is_idle else "waiting")
        is_attack = steps[-1].do == "advance"
        places = [step.target for step in steps if isinstance(step.target, Place)]
        goals = self._ordered(
            situation, steps[-1].target or (places[-1] if places else None), is_attack
        )
        self.is_achieved |= is_attack and all(goal.is_held for goal in goals)
        self._has_failed |= 2 * sum(b.men for b in bodies if b.retreating) > sum(
            b.men for b in bodies
        )
        if situation.is_checked(steps[-1]):
            return Front(self._kept(situation), bodies, "waiting")
        if is_attack and not (self.is_achieved or self._has_failed):
            for goal in goals:
                goal.is_ordered = True
        named = {goal.name for goal in goals}
        kept = self._kept(situation)
        return Front(goals + [g for g in kept if g.name not in named], bodies, "mission")

    def _ordered(
        self, situation: Situation, target: Place | str | None, is_attack: bool
    ) -> list[Goal]:
        if isinstance(target, str):
            at = situation.picture.quarries.get(target)
            is_formed = at is not None and any(enemy.at == at for enemy in situation.enemies)
            if not (at and is_formed):
                return []
            return [Goal(target, Place(at), 1.0, False, True, is_a_force=True)]
        self._post = post = self._post or target or Place(_his_ground(situation))
        picture = situation.picture
        objective = min(picture.objectives, key=lambda o: dist(o.at, post.at), default=None)
        if objective is not None:
            # His chief has put him on the wing of an attack, and means him to see it through.
            is_meant = is_attack and picture.hold == "free"
            is_meant = is_meant and objective.holder not in (None, picture.side)
            if dist(objective.at, post.at) <= (_A_WING_METRES if is_meant else 0.0):
                return [goal_of(situation, objective)]
        ours = min(apart(body, post.at) for body in situation.bodies)
        theirs = min((dist(enemy.at, post.at) for enemy in situation.enemies), default=inf)
        is_held = ours < theirs and ours <= _ON_IT_METRES
        is_held |= not is_attack and theirs > _ON_IT_METRES
        self._has_his_ground |= is_held
        if is_attack and self._has_his_ground and (wanted := self._next_to_take(situation, post)):
            return [goal_of(situation, wanted)]
        return [Goal(post.name or "the ground that he was given", post, 1.0, is_held)]

    def _next_to_take(self, situation: Situation, post: Place) -> Holding | None:
        """A wing that has won its own ground turns in on the objective of the whole attack."""
        picture, at = situation.picture, self.task and self.task.last.objective
        if not at or dist(at, post.at) > _TURNS_IN_METRES:
            return None
        wanted = (each for each in picture.objectives if each.holder not in (None, picture.side))
        return next((each for each in wanted if each.at == at), None)

    def _kept(self, situation: Situation) -> list[Goal]:
        """The objectives that his foot have stood on and are still near, even if they are lost."""
        picture, foot = situation.picture, [b for b in situation.bodies if b.branch == "foot"]
        posts = [at for body in foot for at in body.parts or (body.at,)]
        for each in picture.objectives:
            if each.holder != picture.side and each.name not in self._objectives:
                continue
            metres = min(map(dist, posts, repeat(each.at))) if posts else inf
            if metres <= _GARRISONS_METRES and each.holder == picture.side:
                self._objectives.add(each.name)
            elif metres > AT_HAND:
                self._objectives.discard(each.name)
        return [
            goal_of(situation, each) for each in picture.objectives if each.name in self._objectives
        ]


def _place_to_relieve(task: Task, picture: Picture) -> Point | None:
    """The goal of a written advance, if his side holds it already."""
    goal = task.last.target
    if task.last.do != "advance" or picture.hold == "free" or not isinstance(goal, Place):
        return None
    is_ours = any((each.at, each.holder) == (goal.at, picture.side) for each in picture.objectives)
    return goal.at if is_ours else None


def _his_ground(situation: Situation) -> Point:
    """The middle of the troops about him. Those far off have yet to come up."""
    first = min(situation.bodies, key=lambda body: apart(body, situation.picture.at))
    here = nearest_part(first, situation.picture.at)  # Nobody may be at its middle.
    return centre_of(body for body in situation.bodies if apart(body, here) <= 2 * AT_HAND)


def _units(bodies: Sequence[Subordinate]) -> list[Subordinate]:
    """A general who has no orders leaves whole commands to his chief."""
    return [body for body in bodies if not body.is_command]
