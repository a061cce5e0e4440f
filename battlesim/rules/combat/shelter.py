"""Who has the cover, when two units are close enough to share it. Ours."""

from math import dist

from battlesim.core.measures import Point, direction
from battlesim.core.protocols.ground import Ground
from battlesim.core.units import Unit
from battlesim.core.words import ATTACKING, Cover

_SETS_OUT_METRES = 200.0  # Twice as far as works give shelter, so that they are the defender's.


def shelter(ground: Ground, unit: Unit, enemy: Unit) -> Cover:
    """A unit's cover from an enemy. Works stay the defender's, though the attacker has come nearer
    to them; and an assault has only the cover of the ground from which it set out."""
    at, against = unit.at, enemy.at
    if dist(at, against) >= _SETS_OUT_METRES:
        return ground.cover(at, against)
    if unit.assaulting is enemy:
        return ground.cover(_set_out_from(unit, enemy), against)
    is_attacked = enemy.intent.doing in ATTACKING and unit.intent.doing not in ATTACKING
    if is_attacked or enemy.assaulting is not None:
        return ground.cover(at, _set_out_from(enemy, unit))
    return ground.cover(at, against)


def _set_out_from(attacker: Unit, defender: Unit) -> Point:
    dx, dy = direction(defender.at, attacker.at, (-attacker.fx, -attacker.fy))
    return defender.x + dx * _SETS_OUT_METRES, defender.y + dy * _SETS_OUT_METRES
