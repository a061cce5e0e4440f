"""Charges and pursuits that a commander orders. All of it is ours."""

from math import dist, fsum

from battlesim.core.measures import MINUTE
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Subordinate
from battlesim.doctrine.desk import Desk
from battlesim.doctrine.fronts import FIELD_METRES, Front
from battlesim.doctrine.layout.lines import centre_of, is_dry
from battlesim.doctrine.situation import Enemy, Situation, worth

_CHARGE_METRES = 1500.0
_SUPPORT_METRES = 500.0  # Enemies this near the target have their say.
_STEADY_FOOT = 3  # Times their worth, against horse alone.
_FOR_ITS_GENERAL = 5  # No whole command is sent at an enemy who is so many times weaker.
_LASTS = 30 * MINUTE
_FRESH_NEWS = 30 * MINUTE
_A_RETREAT_LASTS = 90 * MINUTE
_A_BODY = 0.1  # Of his own men. The flight of fewer is no victory.
_BEATEN = 0.5  # Of the men whom he sees: with so many running, the whole army follows up.


def charge(situation: Situation, desk: Desk, front: Front) -> None:
    """Send idle horse at an enemy who is exposed, and have them come back."""
    charged = {
        b.task.target for b in front.bodies if b.task and b.branch == "horse" and not b.settled
    }
    for horse in front.bodies:
        if horse.branch != "horse" or not desk.is_idle(horse):
            continue
        chances = [
            (chance, enemy)
            for enemy in situation.near(horse.at, _CHARGE_METRES)
            if enemy.name not in charged
            and enemy.seen >= situation.now - _FRESH_NEWS
            and (chance := _chance(situation, horse, enemy)) >= situation.temper.charges_at
            and desk.may_send(horse, enemy.at, to_a_threat=True)
            and situation.shelter(enemy.at, horse.at) <= 1
            and is_dry(situation.picture.ground, horse.at, enemy.at)
        ]
        if chances:
            chance, enemy = max(chances, key=lambda each: (each[0], each[1].name))
            charged.add(enemy.name)
            until = round(situation.now + situation.time_to(horse, enemy.at) + _LASTS)
            back = Task("reserve", Place(horse.at))
            state = "shaken" if enemy.is_shaken else "exposed"
            reason = f"to charge {enemy.name}, who is {state} ({chance:.0%}); rather than wait"
            desk.give(
                horse, Task("advance", enemy.name, until=until, then=back), reason, enemy.seen
            )


def _chance(situation: Situation, horse: Subordinate, enemy: Enemy) -> float:
    squares = _STEADY_FOOT if situation.picture.weapons.squares else 1
    resistance = fsum(
        each.worth * (squares if each.branch == "foot" and not each.is_shaken else 1)
        for each in situation.near(enemy.at, _SUPPORT_METRES)
    )
    is_beneath_him = horse.is_command and horse.worth > _FOR_ITS_GENERAL * resistance
    return 0.0 if is_beneath_him else situation.chance(horse.worth, resistance)


def pursue(situation: Situation, desk: Desk, front: Front) -> None:
    """Horse ride after fugitives who have nobody to cover them. After a victory the foot follow,
    and a chief calls on those whom a written order has posted."""
    if not situation.fugitives or not front.bodies:
        return
    centre, reach = centre_of(front.bodies), situation.temper.pursuit_metres
    fugitives = [
        each
        for each in situation.fugitives
        if each.seen >= situation.now - _A_RETREAT_LASTS and dist(each.at, centre) <= FIELD_METRES
    ]
    running = sum(each.men for each in fugitives)
    standing = sum(enemy.men for enemy in situation.near(centre, FIELD_METRES))
    is_victory = running >= _BEATEN * (running + standing) and front.role != "waiting"
    is_victory = is_victory and running >= _A_BODY * sum(body.men for body in front.bodies)
    if is_victory and front.role == "chief":
        reach *= 2  # His reserves stand far back, and his news is old.
    else:
        fugitives = [each for each in fugitives if each.seen >= situation.now - _FRESH_NEWS]
    chased = {body.task.target for body in front.bodies if body.task and not body.settled}
    for body in sorted(front.bodies, key=lambda body: body.branch != "horse"):
        rides = body.branch == "horse" or (is_victory and body.branch == "foot")
        is_released = is_victory and front.role == "chief" and desk.is_posted(body)
        if not rides or not (is_released or desk.is_idle(body)):
            continue
        prey = [
            each
            for each in fugitives
            if each.name not in chased
            and (is_victory or each.status != "spent")  # They will not rally, and can wait.
            and dist(body.at, each.at) <= (reach if body.branch == "horse" else reach / 2)
            and 2 * worth(situation.near(each.at, 2 * _SUPPORT_METRES)) < body.worth
            and desk.may_send(body, each.at, to_a_threat=True)
        ]
        if quarry := min(prey, key=lambda each: dist(each.at, body.at), default=None):
            chased.add(quarry.name)
            until = round(situation.now + situation.time_to(body, quarry.at) + 2 * _LASTS)
            back = None if is_victory else Task("reserve", Place(body.at))
            whom = "the enemy is beaten" if is_victory else "nobody covers him"
            reason = f"to pursue {quarry.name}, since {whom}; rather than let him rally"
            desk.give(
                body, Task("advance", quarry.name, until=until, then=back), reason, quarry.seen
            )
