"""Working out the column: each unit's strength and shifts, and then the two sides together."""

from collections.abc import Sequence
from math import fsum, inf
from typing import NamedTuple

from battlesim.core.measures import direction
from battlesim.core.units import Unit, aspect
from battlesim.rules.combat.odds_table.numbers import Situation
from battlesim.rules.combat.odds_table.roster import Roster
from battlesim.rules.combat.odds_table.table import Table
from battlesim.rules.combat.shelter import shelter

_BAD_FOOTING = frozenset({"marsh", "stream"})
_OBSTACLES = _BAD_FOOTING | {"water"}
_PACES = 25  # Metres between the points at which an approach is looked at: less than a stream.


class Rating(NamedTuple):
    """What one unit brings to a combat. Shifts are in its own favour."""

    unit: Unit
    strength: float
    shifts: dict[str, float]
    room: float = inf
    """The best odds that it can be part of: only so many can get at a strongpoint."""


class Party(NamedTuple):
    """One side of a combat. Each unit's shifts count by its share of the strength."""

    strength: float
    shifts: dict[str, float]

    @property
    def shift(self) -> float:
        """All its shifts together."""
        return fsum(self.shifts.values())


class Odds:
    """Works out the columns of one battle's combats. It rolls no dice."""

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._field = roster.field
        self._shifts = roster.numbers.shifts
        self.table = Table(roster.numbers.table)

    def rate(self, unit: Unit, foe: Unit, presses: bool, pressed: bool, has_run: bool) -> Rating:
        """The rating of a unit that `presses` an attack on `foe`, is `pressed` by him, or both.

        `has_run` says whether an attacker has come from a distance, as a charge must.
        """
        table = self._shifts
        formations = table.attacking_in if presses else table.defending_in
        shifts: dict[str, float] = {
            unit.quality: table.quality[unit.quality],
            unit.formation: formations[unit.formation],
        }
        situations = self._condition(unit)
        # Troops who go forward to meet an attack have left their cover.
        cover = "none" if pressed else shelter(self._field.ground, foe, unit)
        room = inf
        if presses:
            if cover != "none" and foe.branch == "foot":
                room = table.strongpoints.get(cover, inf)
            situations += self._approach(unit, foe, cover != "none", room < inf)
            if cover != "none":
                shifts[cover] = table.cover[cover]
                if unit.arm == "engineers" and cover != "woods":
                    situations.append("engineers_against_works")
        for situation in situations:
            shifts[situation] = table.situation[situation]
        mounted = self._roster[unit].mounted
        if mounted and cover == "none":
            starts = has_run if presses else aspect(foe, unit) == "front"
            if starts and self._can_charge(unit, foe):
                shifts["charge"] = table.situation["charge"] * mounted
        return Rating(unit, self._roster.strength(unit), shifts, room)

    def _condition(self, unit: Unit) -> list[Situation]:
        situations: list[Situation] = []
        if unit.status == "shaken":
            situations.append("shaken")
        if unit.general is not None:
            situations.append("general")
        if "levy" in unit.traits:
            situations.append("levy")
        if not unit.supplied:
            situations.append("out_of_supply")
        if (
            unit.branch != "horse"
            and (unit.cartridges if unit.branch == "foot" else unit.shot) <= 0
        ):
            situations.append("out_of_ammunition")
        if self._field.ground.terrain(unit.x, unit.y) in _BAD_FOOTING:
            situations.append("bad_footing")
        return situations

    def _approach(self, unit: Unit, foe: Unit, covered: bool, garrison: bool) -> list[Situation]:
        situations: list[Situation] = []
        face, ground = aspect(unit, foe), self._field.ground
        if face != "front" and not garrison:
            situations.append(face)
        on_horse = unit.branch == "horse"
        if foe.formation == "square":
            situations.append("horse_against_square" if on_horse else "foot_against_square")
        if on_horse and covered:
            situations.append("horse_against_cover")
        if ground.height(foe.x, foe.y) - ground.height(unit.x, unit.y) >= self._shifts.uphill:
            situations.append("uphill")
        if self._crosses_obstacle(unit, foe):
            situations.append("bad_footing")
        return situations

    def _crosses_obstacle(self, unit: Unit, foe: Unit) -> bool:
        """Whether a stream, a marsh or a river lies close before the defender, on this side."""
        x, y = start = foe.nearest_to(unit.x, unit.y)
        dx, dy = direction(start, unit.at, (foe.fx, foe.fy))
        terrain = self._field.ground.terrain
        for metres in range(_PACES, int(self._shifts.obstacle) + 1, _PACES):
            if terrain(x + dx * metres, y + dy * metres) in _OBSTACLES:
                return True
        return False

    def _can_charge(self, unit: Unit, foe: Unit) -> bool:
        """Whether horse are steady, fresh and formed, with open ground and no square ahead."""
        terrain = self._field.ground.terrain
        return (
            unit.status == "steady"
            and self._field.turn - unit.melee_in > self._shifts.blown_turns
            and unit.formation not in ("march_column", "square")
            and foe.formation != "square"
            and terrain(unit.x, unit.y) == terrain(foe.x, foe.y) == "open"
        )

    def parties(
        self, attackers: Sequence[Rating], defenders: Sequence[Rating]
    ) -> tuple[Party, Party]:
        """The two sides. Each leaves out of its sum any units that would worsen its column."""
        defences = _choices(defenders)
        most = max(rating.room for rating in attackers) * defences[-1].strength
        attacks = [Party(min(strength, most), shifts) for strength, shifts in _choices(attackers)]
        if len(attacks) == len(defences) == 1:
            return attacks[0], defences[0]
        attack = max(attacks, key=lambda party: self.position(party, defences[-1]))
        return attack, min(defences, key=lambda party: self.position(attack, party))

    def alone(self, attacker: Rating, defender: Rating) -> float:
        """Where a combat of one unit against one falls among the columns, after shifts."""
        ratio = min(attacker.strength / defender.strength, attacker.room)
        shift = fsum(attacker.shifts.values()) - fsum(defender.shifts.values())
        return self.table.position(ratio) + shift

    def position(self, attack: Party, defence: Party) -> float:
        """Where a combat falls among the columns, after shifts."""
        ratio = attack.strength / defence.strength
        return self.table.position(ratio) + attack.shift - defence.shift


def _choices(ratings: Sequence[Rating]) -> list[Party]:
    """The best-placed unit alone, then with the next best, and so on up to all of them."""
    if len(ratings) == 1:
        return [Party(ratings[0].strength, ratings[0].shifts)]
    choices, strength = [], 0.0
    weighted: dict[str, float] = {}
    for rating in sorted(ratings, key=lambda rating: -fsum(rating.shifts.values())):
        strength += rating.strength
        for name, shift in rating.shifts.items():
            if shift:
                weighted[name] = weighted.get(name, 0.0) + shift * rating.strength
        choices.append(Party(strength, {name: sum_ / strength for name, sum_ in weighted.items()}))
    return choices
