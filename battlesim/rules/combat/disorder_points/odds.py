"""What each unit brings to a close combat, and the chance that it wins."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from math import fsum
from typing import NamedTuple

from battlesim.core.measures import direction
from battlesim.core.units import Unit, aspect
from battlesim.rules.combat.disorder_points.numbers import Advantage
from battlesim.rules.combat.disorder_points.roster import Roster
from battlesim.rules.combat.shelter import shelter

_BAD_FOOTING = frozenset({"marsh", "stream", "water"})
_NO_ROOM_TO_CHARGE = frozenset({"woods", "village", "marsh"})
_MOST_DICE_RECKONED = 60  # A host's odds are those of a smaller one, which is quicker to count.


class Hand(NamedTuple):
    """A standard unit's dice before and with each advantage, and whether its hits are rerolled."""

    basic: float
    advantages: dict[str, int]
    rerolls: bool

    @property
    def dice(self) -> float:
        """All that a standard unit would roll."""
        return self.basic + sum(self.advantages.values())


class Odds:
    """Reads close combats off the field. It rolls no dice."""

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._rule = roster.numbers.close_combat
        self._field = roster.field

    def hand(self, unit: Unit, foes: Sequence[Unit], attacking: bool) -> Hand:
        """A unit's dice. An advantage counts only if it has it over every one of its foes."""
        rule, rating = self._rule, self._roster.rating(unit)
        held = self._advantages(unit, rating, foes[0], attacking)
        for foe in foes[1:]:
            held = [name for name in self._advantages(unit, rating, foe, attacking) if name in held]
        if unit.branch == "horse":
            rerolls = attacking and any(self._is_prepared(foe) for foe in foes)
        else:
            exposed = unit.branch == "foot" and not unit.horse and not self._is_prepared(unit)
            rerolls = exposed and not attacking and any(foe.branch == "horse" for foe in foes)
        basic = max(rule.dice - rating, 1) if rule.dice_less_points else rule.dice
        return Hand(basic, {name: rule.advantages[name] for name in held}, rerolls)

    def chance(self, unit: Unit, enemy: Unit, support: float = 0.0) -> float:
        """The chance that `unit` beats `enemy` if it attacks, with `support` added to its size."""
        ours, theirs = self.hand(unit, [enemy], True), self.hand(enemy, [unit], False)
        size, their_size = self._roster.size(unit) + support, self._roster.size(enemy)
        dice, against = ours.dice * size, theirs.dice * their_size
        scale = min(1 / standard_in(size, their_size), _MOST_DICE_RECKONED / max(dice, against))
        hit = (7 - self._rule.hit_on) / 6
        return chance_of_more_hits(
            round(dice * scale),
            hit * hit if ours.rerolls else hit,
            round(against * scale),
            hit * hit if theirs.rerolls else hit,
        )

    def _advantages(self, unit: Unit, rating: float, foe: Unit, attacking: bool) -> list[Advantage]:
        held: list[Advantage] = []
        theirs = self._roster.rating(foe)
        if attacking:
            if aspect(unit, foe) != "front":
                held.append("flank_or_rear")
            elif foe.formation == "march_column":
                held.append("against_march_column")
        else:
            if self._has_the_ground(unit, foe):
                held.append("terrain")
            if rating == theirs and unit.branch == foe.branch == "foot":
                held.append("infantry_defending")
        if rating < theirs and not self._rule.dice_less_points:
            held.append("fewer_points")
        if unit.general is not None:
            held.append("general")
        if unit.arm == "heavy_cavalry" and foe.arm == "light_cavalry":
            held.append("heavy_against_light")
        if foe.formation == "open_order" != unit.formation:
            held.append("against_open_order")
        return held

    def _has_the_ground(self, unit: Unit, foe: Unit) -> bool:
        """Whether a defender has cover, a slope, or bad footing on the attacker's side."""
        ground, rule = self._field.ground, self._rule
        if shelter(ground, unit, foe) != "none":
            return True
        dx, dy = direction(unit.at, foe.at, (unit.fx, unit.fy))
        near, far = self._roster.contact, rule.slope_over * self._roster.numbers.scale
        if ground.terrain(unit.x + dx * near, unit.y + dy * near) in _BAD_FOOTING:
            return True
        rise = ground.height(unit.x, unit.y) - ground.height(unit.x + dx * far, unit.y + dy * far)
        return rise >= rule.slope

    def _is_prepared(self, unit: Unit) -> bool:
        """Whether these are foot in square, or among trees or houses, where they need none."""
        return unit.branch == "foot" and (
            unit.formation == "square"
            or self._field.ground.terrain(unit.x, unit.y) in _NO_ROOM_TO_CHARGE
        )


def standard_in(one_side: float, the_other: float) -> float:
    """The size that rolls a standard unit's dice in a combat between sides of these sizes.

    Between detachments it is the larger, or else nearly every combat would be a tie at no hits.
    """
    return min(1.0, max(one_side, the_other))


@lru_cache(maxsize=4096)
def chance_of_more_hits(dice: int, hit: float, against: int, their_hit: float) -> float:
    """The chance that `dice` score more hits than `against` do, at these chances for each die."""
    at_most = list(accumulate(_hits(against, their_hit)))
    ours = _hits(dice, hit)
    return fsum(ours[hits] * at_most[min(hits - 1, against)] for hits in range(1, dice + 1))


def _hits(dice: int, hit: float) -> list[float]:
    chances = [1.0]
    for _ in range(dice):
        pairs = zip([*chances, 0.0], [0.0, *chances], strict=True)
        chances = [same * (1 - hit) + fewer * hit for same, fewer in pairs]
    return chances
