"""Taking a position: by marching on it if it is weakly held, and otherwise by massing against
the defender who is least supported. All of it is ours."""

from collections.abc import Sequence
from math import dist

from battlesim.core.measures import TURN, Point, direction
from battlesim.core.orders import Place, Task
from battlesim.core.picture import Decision, Sighting, Subordinate
from battlesim.doctrine.appreciation import Appreciation, middle, newest, strength, total
from battlesim.doctrine.layout import centre_of

DEFENDS_METRES = 1000.0
"""An enemy this near a position is one of its defenders."""
_MUSKETRY_METRES = 480.0
_FIRING_LINE_METRES = 350.0
_FORMING_UP_METRES = 800.0
_MARCH_A_TURN = 450.0
_WORTH_IN_COVER = 1.6


def attack(view: Appreciation, aim: Place, why: str, news: int | None) -> list[Decision]:
    """Send free troops against a position, if enough are to be had."""
    troops = view.fresh_troops()
    if view.time_is_short():
        troops += [
            b
            for b in view.free
            if b.status == "shaken" and b.branch != "guns" and not view.is_garrison(b)
        ]
    if not troops:
        return []
    defenders = view.enemies_near(aim.at, DEFENDS_METRES)
    if not any(dist((e.x, e.y), aim.at) <= _MUSKETRY_METRES for e in defenders):
        if view.ours_at(aim.at, 250) > 0:
            return []
        body = min(troops, key=lambda body: dist(body.at, aim.at))
        return [Decision(body.name, Task("advance", aim), why, news)]
    if not (view.time_is_short() or _has_gathered(view, troops, defenders, aim.at)):
        return []
    origin = centre_of(troops)
    opposition, foe, side = min(
        (_weigh(view, foe, defenders, origin) for foe in defenders), key=lambda weighed: weighed[0]
    )
    at = foe.x, foe.y
    committed = view.ours_at(at, _MUSKETRY_METRES)
    chosen: list[Subordinate] = []
    for body in sorted(troops, key=lambda b: (b.branch == "horse", dist(b.at, at))):
        if committed + total(chosen) < opposition * view.temper.attack_odds:
            chosen.append(body)
    odds = (committed + total(chosen)) / opposition
    if not chosen or (odds < view.temper.least_odds and not view.time_is_short()):
        return []
    why += f", beginning with {foe.name}" if len(defenders) > 1 else ""
    return _together(view, chosen, at, side, aim, defenders, why)


def _has_gathered(
    view: Appreciation, troops: Sequence[Subordinate], defenders: Sequence[Sighting], aim: Point
) -> bool:
    """Whether he has all that he is going to get, or all that he needs."""
    if total(troops) + view.ours_at(aim) >= total(defenders) * view.temper.attack_odds:
        return True
    coming = [
        body
        for body in view.bodies
        if body.branch != "guns"
        and body.status == "steady"
        and body.hold == "free"
        and (
            body.task is None or (body.task.do == "hold" and not body.settled and not body.engaged)
        )
        and dist(body.at, aim) > _FORMING_UP_METRES * 2
    ]
    return total(coming) <= total(troops) / 4


def _weigh(
    view: Appreciation, foe: Sighting, defenders: Sequence[Sighting], origin: Point
) -> tuple[float, Sighting, Point]:
    """What an attack on one defender would meet, from the better of his front and his open side."""
    at = foe.x, foe.y
    frontal = direction(at, origin, (0.0, 1.0))
    outward = direction(middle(defenders), at, frontal)
    slanting = direction(
        (0.0, 0.0), (outward[0] + frontal[0] / 2, outward[1] + frontal[1] / 2), frontal
    )
    weighed = []
    for side in (frontal, slanting):
        line = at[0] + side[0] * _FIRING_LINE_METRES, at[1] + side[1] * _FIRING_LINE_METRES
        covered = view.picture.ground.cover(at, line) != "none"
        met = strength(foe) * (_WORTH_IN_COVER if covered else 1)
        met += total(
            other for other in view.enemies_near(line, _MUSKETRY_METRES) if other is not foe
        )
        # The way round is long, and leads past the others' muskets.
        detour = 1.5 - (side[0] * frontal[0] + side[1] * frontal[1]) / 2
        screened = sum(
            strength(e) for e in defenders if dist((e.x, e.y), origin) < dist(at, origin) - 200
        )
        weighed.append((met * detour + screened / 2, foe, side))
    return min(weighed, key=lambda option: option[0])


def _together(
    view: Appreciation,
    bodies: Sequence[Subordinate],
    at: Point,
    side: Point,
    aim: Place,
    defenders: Sequence[Sighting],
    why: str,
) -> list[Decision]:
    """Orders timed so that all come under fire at once: the farthest is written to first."""
    picture = view.picture
    gate = at[0] + side[0] * _FORMING_UP_METRES, at[1] + side[1] * _FORMING_UP_METRES
    marches = []
    for body in bodies:
        heading = direction(at, body.at, side)
        round_about = heading[0] * side[0] + heading[1] * side[1] < 0.85 and not body.is_command
        length = dist(body.at, gate) + _FORMING_UP_METRES if round_about else dist(body.at, at)
        marches.append((round(length / _MARCH_A_TURN * TURN), body, (gate,) if round_about else ()))
    marches.sort(key=lambda march: -march[0])
    hour = max(
        picture.now + (index + 1) * picture.staff_time + TURN // 2 + march
        for index, (march, _, _) in enumerate(marches)
    )
    onward = Task("advance", aim) if dist(at, aim.at) > 150 else None
    target = Place(at) if onward else aim
    return [
        Decision(
            body.name,
            Task("advance", target, via, start=hour - march, then=onward),
            why,
            newest(defenders),
        )
        for march, body, via in marches
    ]
