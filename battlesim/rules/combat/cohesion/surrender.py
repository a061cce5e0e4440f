"""Whether troops who are hemmed in lay down their arms."""

from itertools import pairwise

from battlesim.core.dice import Dice
from battlesim.core.measures import bearing
from battlesim.core.protocols.field import Field
from battlesim.core.units import Unit
from battlesim.core.words import OBEYING
from battlesim.rules.combat.cohesion.numbers import FlightNumbers


def formed_enemies(field: Field, unit: Unit, metres: float) -> list[tuple[float, Unit]]:
    """The foot and horse near a unit who could take it, each after its range, nearest first."""
    return [
        (between, enemy)
        for between, enemy in field.enemies_near(unit, metres)
        if enemy.status in OBEYING and enemy.branch != "guns" and not enemy.retreating
    ]


def gives_up(rule: FlightNumbers, field: Field, dice: Dice, unit: Unit, is_broken: bool) -> bool:
    """They may, with enemies on every side and no steady friend at hand."""
    ring = formed_enemies(field, unit, rule.safe_metres)
    if len(ring) < 2:
        return False
    ways = sorted(bearing(enemy.x - unit.x, enemy.y - unit.y) for _, enemy in ring)
    if max(b - a for a, b in pairwise([*ways, ways[0] + 360])) > rule.ring_degrees:
        return False
    friends = field.friends_near(unit, rule.safe_metres / 2)
    if any(friend.status == "steady" and not friend.retreating for _, friend in friends):
        return False
    return dice.chance(
        unit.name, "surrender", rule.surrender_broken if is_broken else rule.surrender
    )
