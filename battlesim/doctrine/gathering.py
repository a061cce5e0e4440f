"""Bringing idle troops to the fight: up behind the line, to another field, or to the guns. Ours."""

from collections.abc import Sequence
from itertools import accumulate
from math import dist, fsum, inf, sqrt

from battlesim.core.measures import HOUR, MINUTE, Point, direction
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Decision, Subordinate
from battlesim.core.words import ATTACKING
from battlesim.doctrine.desk import Desk
from battlesim.doctrine.fronts import FIELD_METRES, ROAD_HOME, Front, Goal, is_cut_off
from battlesim.doctrine.layout.lines import (
    along,
    centre_of,
    line_up,
    on_this_bank,
    onward,
    right_of,
)
from battlesim.doctrine.reserve import last_reserve
from battlesim.doctrine.situation import (
    AT_HAND,
    Situation,
    apart,
    is_among,
    middle_of,
    without,
    worth,
)

_TOO_FAR_METRES = 800.0  # From where it ought to wait.
_BEHIND_HIS_OWN_METRES = 800.0
_SHORT_OF_THE_ENEMYS_METRES = 1800.0
_OUT_OF_SHOT_METRES = 1200.0
_A_PATROL = 1 / 3  # Of a reserve's worth.
_A_SIDESHOW = 0.15  # Of the greatest threat.
_A_GUARD = 0.1  # Of his army's.
_CROWDS_METRES, _ROOM_FOR_MEN = 500.0, 6000  # About one place.
_QUIET_METRES = 4000.0
_WITHIN_CALL_METRES = 2500.0
_TO_BE_OF_USE = HOUR  # Troops are not moved unless they will have so long to fight.
_STILL_FIRING = 30 * MINUTE
_WITHIN_EARSHOT = 3000.0  # Nearer firing is his own battle.


def close_up(situation: Situation, desk: Desk, front: Front, attacked: Goal | None) -> None:
    """Bring spare troops up behind the attack, or behind the place that is most threatened."""
    spare = [body for body in front.bodies if desk.is_spare(body)]
    goal = (attacked or _most_threatened(situation, front)) if spare else None
    if goal is None:
        return
    back = _BEHIND_HIS_OWN_METRES if goal.is_held else _SHORT_OF_THE_ENEMYS_METRES
    line = [body for body in without(front.bodies, spare) if body.branch == "foot"]
    if line and not goal.is_held and not _is_led(desk, line, spare, goal):
        # A reserve stands behind the line.
        back = max(back, min(apart(body, goal.at) for body in line) + _BEHIND_HIS_OWN_METRES)
    far = [
        body
        for body in spare
        if dist(situation.aim(body), goal.at) > back + _TOO_FAR_METRES
        and not any(_keeps(situation, desk, front, body, each, back) for each in front.goals)
    ]
    if far and goal.is_held:
        # The last reserve stays where it can also answer a call from elsewhere.
        kept = last_reserve(situation, front, spare)
        far = [b for b in far if not is_among(b, kept) or apart(b, goal.at) > _WITHIN_CALL_METRES]
    if not far:
        return
    nearest = min(situation.enemies, key=lambda enemy: dist(enemy.at, goal.at), default=None)
    post, way = _behind(situation, goal, centre_of(spare), back)
    far = [body for body in far if _is_worth_moving(situation, desk, body, post)]
    reason = f"to be in reserve at {goal.name}, where the fight will be; rather than stay idle"
    for body, place in line_up(situation.picture.ground, far, post, way):
        at = place if goal.is_held else _out_of_shot(situation, body, place)
        if at == place or dist(at, situation.aim(body)) > _TOO_FAR_METRES:
            desk.give(body, Task("reserve", Place(at)), reason, nearest.seen if nearest else None)


def _keeps(
    situation: Situation, desk: Desk, front: Front, body: Subordinate, goal: Goal, metres: float
) -> bool:
    """Whether a body is so near a place that he holds, and is needed there. Of several commands
    on a place that no enemy is near, one is enough."""
    if not goal.is_held or apart(body, goal.at) > metres:
        return False
    if not body.is_command or situation.near(goal.at, _WITHIN_CALL_METRES):
        return True
    there = [b for b in front.bodies if b.branch == "foot" and apart(b, goal.at) <= metres]
    guard = min(there, key=lambda b: (not desk.is_kept(b), apart(b, goal.at)), default=body)
    return body is guard


def _out_of_shot(situation: Situation, body: Subordinate, post: Point) -> Point:
    """A post; or the last place on the way to it that is out of the enemy's range. An objective
    may lie far behind his front. Patrols do not count, nor those whom it is only passing."""
    origin, metres = body.at, inf
    way = direction(origin, post, (0.0, 0.0))
    for enemy in situation.enemies:
        ahead, aside = along(enemy.at, origin, way), abs(along(enemy.at, origin, right_of(way)))
        tells = enemy.guns or enemy.worth >= _A_PATROL * body.worth
        if tells and aside < min(ahead, _OUT_OF_SHOT_METRES):
            metres = min(metres, ahead - sqrt(_OUT_OF_SHOT_METRES**2 - aside**2))
    return post if metres >= dist(origin, post) else onward(origin, way, max(0.0, metres))


def _is_led(
    desk: Desk, line: Sequence[Subordinate], spare: Sequence[Subordinate], goal: Goal
) -> bool:
    """Whether he is now sending foot at a place, who are nearer to it than any spare troops."""
    sent = {decision.to for decision in desk.decisions if decision.task.do == "advance"}
    behind = min(dist(body.at, goal.at) for body in spare)
    return any(body.name in sent and dist(body.at, goal.at) < behind for body in line)


def _behind(situation: Situation, goal: Goal, origin: Point, metres: float) -> tuple[Point, Point]:
    """A post short of a place, and the way that it faces: to the enemy, if the place is his own,
    and otherwise as he comes from `origin`."""
    way = direction(origin, goal.at, (0.0, 1.0))
    if not goal.is_held:
        return onward(goal.at, way, -metres), way
    # By their weight: the nearest may be a picket that is already past the place.
    if enemies := situation.near(goal.at, _QUIET_METRES) or situation.enemies:
        way = direction(goal.at, middle_of(enemies), way)
    return on_this_bank(situation.picture.ground, onward(goal.at, way, -metres), goal.at, way), way


def make_room(situation: Situation, desk: Desk, front: Front) -> None:
    """Troops who have crowded into a place to take it leave a garrison, and form up outside."""
    picture = situation.picture
    for goal in (goal for goal in front.goals if goal.is_held):
        there = [
            body
            for body in front.bodies
            if body.branch == "foot" and body.settled and dist(body.at, goal.at) <= _CROWDS_METRES
        ]
        there.sort(key=lambda body: dist(body.at, goal.at))
        men = accumulate((body.men for body in there), initial=0)
        crowd = [
            body
            for body, before in zip(there, men, strict=False)
            if before >= _ROOM_FOR_MEN
            and body.task
            and body.task.do in ATTACKING
            and desk.is_spare(body)
        ]
        if not crowd:
            continue
        post, way = _behind(situation, goal, picture.home, _BEHIND_HIS_OWN_METRES)
        reason = f"{goal.name} is taken, and has no room for more; rather than crowd in it"
        for body, place in line_up(picture.ground, crowd, post, way):
            if _is_worth_moving(situation, desk, body, place):
                desk.give(body, Task("reserve", Place(place)), reason, goal.seen)


def _most_threatened(situation: Situation, front: Front) -> Goal | None:
    """By its points, and the enemies about it: the nearer, the more they count. A place that his
    foot have all left has no line for a reserve to stand behind."""
    posts = [situation.aim(body) for body in front.bodies if body.branch == "foot"]
    stakes = {
        goal: goal.points
        * fsum(
            enemy.worth * (1 - dist(enemy.at, goal.at) / (2 * _QUIET_METRES))
            for enemy in situation.near(goal.at, _QUIET_METRES)
        )
        for goal in front.goals
        if not goal.is_held or any(dist(at, goal.at) <= _WITHIN_CALL_METRES for at in posts)
    }
    threatened = [goal for goal in stakes if stakes[goal]]
    least = _A_SIDESHOW * max(stakes.values(), default=0.0)
    held = [goal for goal in threatened if goal.is_held and stakes[goal] >= least]
    return max(held or threatened, key=stakes.__getitem__, default=None)


def _is_worth_moving(situation: Situation, desk: Desk, body: Subordinate, to: Point) -> bool:
    in_time = situation.now + situation.time_to(body, to) + _TO_BE_OF_USE < situation.picture.ends
    return in_time and desk.may_bring_up(body, to) and not situation.is_parted(body, to)


def change_fields(situation: Situation, desk: Desk, fronts: Sequence[Front]) -> None:
    """Move troops from a field where nothing is left to do, to the nearest where something is."""
    if len(fronts) < 2:
        return
    busy = [front for front in fronts if not _is_quiet(situation, front)]
    may_all_go = all(desk.is_spare(body) and not body.awaited for body in situation.bodies)
    goals = [
        goal
        for front in busy
        if front.bodies or may_all_go  # No part of the army opens a new field alone.
        for goal in front.goals
        if not goal.is_held or situation.near(goal.at, _QUIET_METRES)
    ]
    for front in fronts if goals else ():
        for body in () if any(front is each for each in busy) else front.bodies:
            goal = min(goals, key=lambda goal: dist(goal.at, body.at))
            post = onward(
                goal.at, direction(goal.at, body.at, (0.0, 0.0)), _SHORT_OF_THE_ENEMYS_METRES
            )
            may_go = desk.is_spare(body) and not (body.awaited or _is_a_guard(situation, body))
            if may_go and _is_worth_moving(situation, desk, body, post):
                reason = f"his own field is quiet, and troops are wanted at {goal.name}"
                desk.give(body, Task("march", Place(post)), reason, goal.seen)


def _is_a_guard(situation: Situation, body: Subordinate) -> bool:
    """Whether it is the least of those on an objective, and would hardly tell elsewhere."""
    for place in situation.picture.objectives:
        there = [each for each in situation.bodies if apart(each, place.at) <= _CROWDS_METRES]
        if body is min(there, key=lambda each: each.worth, default=None):
            return body.worth <= _A_GUARD * worth(situation.bodies)
    return False


def open_the_road(situation: Situation, desk: Desk, fronts: Sequence[Front]) -> None:
    """If his army is cut off, and he knows of no enemy on its road, horse ride back to find him."""
    home, bodies = situation.picture.home, situation.bodies
    if fronts[0].role != "chief" or not is_cut_off(situation):
        return
    is_in_hand = any(goal.name == ROAD_HOME for front in fronts for goal in front.goals)
    if is_in_hand or any(dist(situation.aim(body), home) <= AT_HAND for body in bodies):
        return
    horse = [
        body
        for body in bodies
        if body.branch == "horse"
        and desk.is_spare(body)
        and desk.may_send(body, home)
        and not (body.awaited or situation.is_parted(body, home))
    ]
    if riders := min(horse, key=lambda body: dist(body.at, home), default=None):
        reason = "the road home is cut, and he does not know by whom; rather than go without"
        desk.give(riders, Task("advance", Place(home)), reason)


def _is_quiet(situation: Situation, front: Front) -> bool:
    places = [goal.at for goal in front.goals] + [body.at for body in front.bodies]
    is_won = all(goal.is_held for goal in front.goals)
    return is_won and not any(situation.near(at, FIELD_METRES) for at in places)


def march_to_the_guns(situation: Situation, front: Front) -> Decision | None:
    """A bold general who has nothing to do, and awaits nothing, goes where he hears firing. Any
    newcomer who has never had an order marches up within call of it."""
    picture, temper, firing = situation.picture, situation.temper, situation.picture.gunfire
    is_bold = picture.leader in temper.bold_leaders
    is_a_newcomer = picture.is_a_newcomer and picture.mission is None
    if firing is None or not (is_bold or is_a_newcomer) or picture.awaited:
        return None
    if front.role == "idle" and any(goal.is_held for goal in front.goals):
        return None  # He is the garrison of an objective.
    minutes = temper.guns_minutes if front.role == "idle" else temper.override_guns_minutes
    heard_for, centre = firing.heard - firing.since, centre_of(situation.bodies)
    if (
        minutes is None
        or (heard_for < minutes * MINUTE and not is_a_newcomer)
        or picture.now - firing.heard > _STILL_FIRING
    ):
        return None
    metres = dist(centre, firing.at)
    in_time = picture.now + situation.march(situation.bodies[0], metres) < picture.ends
    is_idle = all(body.settled and not body.awaited for body in situation.bodies)
    is_alone = not situation.near(centre, _QUIET_METRES) and metres > _WITHIN_EARSHOT
    if not (in_time and is_idle and is_alone):
        return None
    if is_a_newcomer:
        post = onward(firing.at, direction(firing.at, centre, (0.0, 0.0)), _WITHIN_CALL_METRES)
        reason = "he has no orders, and hears the guns; rather than stay where he came on"
        return Decision(picture.name, Task("march", Place(post)), reason, firing.heard)
    reason = f"he has heard the guns for {heard_for // MINUTE} min; rather than stay idle"
    return Decision(picture.name, Task("advance", Place(firing.at)), reason, firing.heard)
