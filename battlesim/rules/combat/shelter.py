"""Who has the cover, when two units are close enough to share it. Ours."""

from math import dist

from battlesim.core.measures import Point, direction
from battlesim.core.protocols.ground import Ground
from battlesim.core.units import Unit
from battlesim.core.words import Cover

_SETS_OUT_METRES = 200.0
_MANS_WORKS_METRES = 60.0


def shelter(ground: Ground, unit: Unit, enemy: Unit) -> Cover:
    """A unit's cover from an enemy. Works that it mans stay its own, though an attacker has come
    nearer to them; and an assault has only the cover of the ground from which it set out."""
    at, against = unit.at, enemy.at
    metres = dist(at, against)
    if unit.assaulting is enemy and metres < _SETS_OUT_METRES:
        at = _held_off(unit, enemy, _SETS_OUT_METRES)
    elif metres < 2 * _MANS_WORKS_METRES and not unit.intent.attacks:
        is_attacked = enemy.intent.attacks or enemy.assaulting is not None
        against = _held_off(enemy, unit, 2 * _MANS_WORKS_METRES) if is_attacked else against
    return ground.cover(at, against)


def _held_off(attacker: Unit, defender: Unit, metres: float) -> Point:
    dx, dy = direction(defender.at, attacker.at, (-attacker.fx, -attacker.fy))
    return defender.x + dx * metres, defender.y + dy * metres
