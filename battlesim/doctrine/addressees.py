"""Whom a commander writes to: whole commands, or their parts. All of it is ours."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from math import dist
from operator import attrgetter

from battlesim.core.measures import Point
from battlesim.core.protocols.picture import Picture, Subordinate

_TOO_LARGE = 0.5  # Of his men: he writes to the parts of a larger command.
_ON_IT_METRES = 700.0
_FACES_METRES = 2500.0
_start_men = attrgetter("start_men")
_all_of = attrgetter(*(each.name for each in fields(Subordinate)))


def addressees(picture: Picture) -> list[Subordinate]:
    """All of them, whatever their state."""
    return _within_reach(picture.subordinates, sum(map(_start_men, picture.subordinates)), picture)


def _within_reach(bodies: Iterable[Subordinate], men: int, picture: Picture) -> list[Subordinate]:
    """A chief goes over the head of a general who has most of the army and nothing to do, or whose
    troops have orders of their own, or are far more than their post needs."""
    found = []
    for body in bodies:
        if body.below and (_is_passed_over(body, men) or _is_wasted(body, picture)):
            found += _within_reach(_parts_of(body), men, picture)
        else:
            found.append(body)
    return found


def _is_passed_over(body: Subordinate, men: int) -> bool:
    is_sent = body.by == "himself" and body.task is not None and body.task.do != "reserve"
    if is_sent or body.hold == "binding":
        return False
    is_large = body.start_men > _TOO_LARGE * men and any(p.is_command for p in body.below)
    return is_large or _is_spoken_for(body.below)


def _is_wasted(command: Subordinate, picture: Picture) -> bool:
    """Whether a corps with no orders stands on a quiet objective, while the army is fighting."""
    if command.task or command.engaged or command.hold != "free":
        return False
    is_a_corps = sum(part.is_command for part in command.below) > 1
    if not (is_a_corps and any(body.engaged for body in picture.subordinates)):
        return False
    if not any(_is_within(command, each.at, _ON_IT_METRES) for each in picture.objectives):
        return False
    near = (e.men for e in picture.enemies if _is_within(command, e.at, _FACES_METRES))
    return 2 * sum(near) < command.men


def _parts_of(command: Subordinate) -> Sequence[Subordinate]:
    """Each awaits the command's orders as well as its own."""
    if not command.awaited:
        return command.below
    parts = [Subordinate(*_all_of(part)) for part in command.below]  # `replace` is far slower.
    for part in parts:
        part.awaited = [*command.awaited, *part.awaited]
    return parts


def _is_spoken_for(parts: Iterable[Subordinate]) -> bool:
    for part in parts:
        if part.awaited or part.by in ("scenario", "himself"):
            return True
        if part.below and _is_spoken_for(part.below):
            return True
    return False


def _is_within(command: Subordinate, at: Point, metres: float) -> bool:
    return any(dist(part, at) <= metres for part in command.parts)
