"""What a commander does with horse that he has in hand. All of it is ours."""

from math import dist

from battlesim.core.measures import TURN
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Decision, Sighting, Subordinate
from battlesim.doctrine.appreciation import Appreciation, doing, nearest, toward
from battlesim.doctrine.approaches import off_line, shelter

_BEATEN = frozenset({"routing", "rallying", "spent"})
_RIDES_DOWN = 3  # Times its own strength of shaken foot, or of guns.


def charge(view: Appreciation) -> list[Decision]:
    """Loose horse on shaken foot, on guns or on weaker horse, in the open and ill supported."""
    for body in view.spare():
        if body.branch != "horse" or body.status != "steady" or body.is_command:
            continue
        near = view.enemies_near(body.at, view.temper.pursuit_metres / 2)
        for enemy in sorted(near, key=lambda enemy: dist(enemy.at, body.at)):
            if _is_exposed(view, enemy, body) and not _is_chased(view, enemy):
                return [_ride_at(view, body, enemy, f"to charge {enemy.name}, who is exposed")]
    return []


def _is_exposed(view: Appreciation, enemy: Sighting, horse: Subordinate) -> bool:
    if view.now - enemy.seen > TURN or (enemy.branch == "foot" and enemy.status == "steady"):
        return False
    own = view.strength(enemy) * (1.5 if enemy.branch == "horse" else 1 / _RIDES_DOWN)
    metres = dist(horse.at, enemy.at)
    friends = [
        other
        for other in view.enemies_near(horse.at, metres + view.reach)
        if other is not enemy and off_line(other.at, horse.at, enemy.at) <= view.reach * 2 / 3
    ]
    return (
        own + view.total(friends) / 2 <= view.strength(horse)
        and shelter(view, enemy.at, horse.at) == 1
        and view.is_within(horse, enemy.at, metres)
    )


def pursue(view: Appreciation) -> list[Decision]:
    """Loose idle cavalry on beaten troops whom it can reach without meeting formed ones."""
    horse = [body for body in view.spare() if body.branch == "horse"]
    for enemy in view.picture.enemies if horse else ():
        if enemy.status not in _BEATEN or enemy.branch == "guns" or view.now - enemy.seen > TURN:
            continue
        body = min(horse, key=lambda body: dist(body.at, enemy.at))
        if _is_chased(view, enemy) or not view.is_within(
            body, enemy.at, view.temper.pursuit_metres
        ):
            continue
        formed = view.enemies_near(body.at, dist(body.at, enemy.at) + view.reach)
        if all(off_line(other.at, body.at, enemy.at) > view.reach for other in formed):
            return [_ride_at(view, body, enemy, f"to pursue {enemy.name}")]
    return []


def _is_chased(view: Appreciation, enemy: Sighting) -> bool:
    return any(b.task and b.task.target == enemy.name and not b.settled for b in view.troops)


def _ride_at(view: Appreciation, body: Subordinate, enemy: Sighting, reason: str) -> Decision:
    """Out, and back again to rally."""
    until = view.delivery(body) + view.march_time(dist(body.at, enemy.at)) + view.patience
    view.memory.resting[body.name] = until + 2 * view.patience
    task = Task("advance", enemy.name, until=until, then=Task("reserve", Place(body.at)))
    return Decision(body.name, task, reason, enemy.seen)


def spare_the_horse(view: Appreciation) -> list[Decision]:
    """Draw back horse that stands and loses men to a fire that it cannot answer."""
    for body in view.in_hand:
        if body.branch != "horse" or body.is_command or not view.may_order(body):
            continue
        hurt = view.track(body).hurt
        standing = not view.is_moving(body) and doing(body) in (None, "hold", "reserve")
        if (
            not standing
            or body.engaged
            or hurt <= view.memory.due.get(body.name, 0) + view.patience
        ):
            continue
        near = view.enemies_near(body.at, view.temper.forming_up_metres)
        firing = [e for e in near if e.guns or e.branch == "foot"]
        if firing and hurt == body.seen and body.name not in view.garrisons:
            foe = nearest(firing, body.at)
            rear = toward(body.at, view.way_back(body.at, foe.at), view.temper.reserve_metres)
            view.memory.resting[body.name] = view.delivery(body) + 2 * view.patience
            task = Task("reserve", Place(rear, "the rear"))
            return [Decision(body.name, task, f"it is under the fire of {foe.name}", body.seen)]
    return []
