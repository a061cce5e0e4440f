"""Each unit as the board sees it: its steps, its ranges, and what has befallen it."""

from battlesim.core.dice import Dice
from battlesim.core.measures import SLACK, Point
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.outcomes import Loss
from battlesim.core.units import Unit
from battlesim.rules.combat.odds_table.numbers import OddsNumbers
from battlesim.rules.combat.shelter import shelter
from battlesim.rules.combat.waiting import Waits
from battlesim.rules.combat.wording import worded


class Sheet:
    """What is kept for one unit. Ranges are metres."""

    __slots__ = (
        "bands",
        "broke_in",
        "foe",
        "gun_reach",
        "mounted",
        "musket",
        "per_man",
        "stands_at",
    )

    def __init__(self, unit: Unit, numbers: OddsNumbers) -> None:
        strength, guns, skirmishers = numbers.strength, numbers.fire.guns, numbers.fire.skirmishers
        men = unit.start_men or 1
        riders = unit.horse / men if unit.branch == "foot" else 0.0
        self.mounted = 1.0 if unit.branch == "horse" else riders
        """The share of its men who ride."""
        self.per_man = (
            (1 - riders) / strength.men[unit.arm]
            + riders / strength.men["light_cavalry"]
            + unit.guns / strength.guns / men
        )
        """The steps that each of its men makes. Steps follow the men, whatever takes them."""

        self.musket = 0.0
        if unit.branch == "foot":
            rifles = "rifles" in unit.traits
            self.musket = skirmishers.rifle_metres if rifles else skirmishers.metres
        carry = guns.horse if unit.arm == "horse_artillery" else 1.0
        carry = guns.heavy if "heavy_guns" in unit.traits else carry
        self.bands = [(metres * carry, pips) for metres, pips in sorted(guns.hits_on.items())]
        self.gun_reach = self.bands[-1][0] if unit.guns else 0.0
        stands_at = self.musket or numbers.tactics.horse_wait
        if unit.branch == "guns":
            stands_at = self.gun_reach * numbers.tactics.gun_range
        self.stands_at = max(stands_at, numbers.contact)

        self.foe: Point = (unit.x + unit.fx, unit.y + unit.fy)
        """Where its last hurt came from."""
        self.broke_in = 0

    def hits_on(self, metres: float) -> int:
        """The pips that its guns need at a range."""
        for farthest, pips in self.bands:
            if metres <= farthest + SLACK:
                return pips
        return self.bands[-1][1]


class Roster(dict[Unit, Sheet]):
    """The sheets of one battle, each made when first asked for."""

    def __init__(self, numbers: OddsNumbers, field: Field, dice: Dice) -> None:
        self.numbers = numbers
        self.field = field
        self.dice = dice
        near = numbers.tactics.near
        self.waits = Waits(field, lambda unit: max(near, self[unit].stands_at) + SLACK)
        self.thrown_back: set[Unit] = set()
        """The units that have been beaten since they were ordered to attack."""

    def __missing__(self, unit: Unit) -> Sheet:
        sheet = self[unit] = Sheet(unit, self.numbers)
        return sheet

    def strength(self, unit: Unit) -> float:
        """The steps that a unit has left."""
        return unit.men * self[unit].per_man

    def size(self, unit: Unit) -> float:
        """How many standard units a unit would make, had there been no fighting."""
        return unit.muster * self[unit].per_man / self.numbers.strength.standard

    def is_garrison(self, unit: Unit, enemy: Unit) -> bool:
        """Whether a unit is foot, with the walls of a strongpoint between it and an enemy."""
        strongpoints = self.numbers.shifts.strongpoints
        return unit.branch == "foot" and shelter(self.field.ground, unit, enemy) in strongpoints

    def loss(self, unit: Unit, steps: float, cause: str) -> Loss:
        """Steps lost, as men."""
        return Loss(unit, self.dice.whole(unit.name, "losses", steps / self[unit].per_man), cause)

    def passes(self, unit: Unit, purpose: str, modifiers: dict[str, int]) -> bool:
        """Roll a check: a d6 at or under the unit's rating passes, and a 1 always does."""
        if unit.general is not None:
            modifiers["general"] = self.numbers.morale.general
        needed = max(self.numbers.morale.rating[unit.quality] + sum(modifiers.values()), 1)
        roll = self.dice.die(unit.name, purpose)
        if self.field.listening:
            verdict = "passes" if roll <= needed else "fails"
            text = f"{roll} against {needed}{worded(modifiers)}: {verdict}"
            self.field.note(unit.name, purpose, text)
        return roll <= needed
