"""Each unit as the tabletop sees it: a size, some dice, and the hits that lie beside it."""

from collections.abc import Sequence
from typing import Literal

from battlesim.core.dice import Dice
from battlesim.core.measures import Point
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.outcomes import Become, Loss, Outcome
from battlesim.core.units import Unit
from battlesim.rules.combat.engagements.numbers import Brigade, EngagementNumbers
from battlesim.rules.combat.waiting import Waits

Role = Literal["infantry", "mixed", "cavalry", "battery"]

NEVER = -9
_SMALLEST_DIE = 2


def hits_in(dice: Sequence[int], needs: int) -> int:
    """How many dice show `needs` or more."""
    return len([pips for pips in dice if pips >= needs])


def stepped(sides: int, more: int) -> int:
    """A die with more sides, or fewer."""
    return max(sides + more, _SMALLEST_DIE)


class Sheet:
    """What is kept for one unit. Names ending in `_in` are turns."""

    __slots__ = (
        "attacker",
        "bombarded_in",
        "engagement",
        "fought_at",
        "fought_in",
        "guns",
        "hits",
        "limit",
        "mounted_guns",
        "rallied_in",
        "role",
        "standard",
        "unit",
    )

    def __init__(self, unit: Unit, numbers: EngagementNumbers) -> None:
        self.unit = unit
        self.guns = unit.guns / numbers.battery.guns
        """Its guns, in standard batteries."""
        self.mounted_guns = unit.arm == "horse_artillery" or unit.branch == "horse"
        self.role: Role
        if unit.arm == "foot_artillery" or unit.arm == "horse_artillery":
            self.role = "battery"
            # Its size goes by its guns, and it has no dice but theirs.
            men = unit.start_men * numbers.battery.guns / max(unit.guns, 1)
            self.standard = Brigade.model_construct(men=men, dice=0, hits=numbers.battery.hits)
        else:
            mounted: Role = "mixed" if unit.arm == "mixed" else "cavalry"
            self.role = mounted if unit.arm == "mixed" or unit.branch == "horse" else "infantry"
            self.standard = numbers.brigades[unit.arm]

        self.hits = 0
        self.limit = 0
        """The hit that destroys it; 0 until that first matters."""
        self.bombarded_in = NEVER
        self.rallied_in = NEVER
        self.fought_in = NEVER
        self.fought_at: Point | None = None
        self.engagement = 0
        """The number of its last engagement."""
        self.attacker = False
        """Whether it came into that by an assault."""

    @property
    def size(self) -> float:
        """How many standard units it counts as."""
        if self.role == "battery":
            return self.unit.start_men / self.standard.men
        return self.unit.muster / self.standard.men

    @property
    def endurance(self) -> float:
        """The hits that it can be expected to stand from now on."""
        return (self.limit or max(self.standard.hits * self.size, 1.0)) - self.hits


class Roster(dict[Unit, Sheet]):
    """The sheets of one battle, each made when first asked for."""

    def __init__(self, numbers: EngagementNumbers, field: Field, dice: Dice) -> None:
        self.numbers = numbers
        self.field = field
        self.dice = dice
        next_square = self.metres(1)
        self.waits = Waits(field, lambda _: next_square)

    def __missing__(self, unit: Unit) -> Sheet:
        sheet = self[unit] = Sheet(unit, self.numbers)
        return sheet

    def metres(self, squares: int) -> float:
        """The longest range that counts as so many squares."""
        return (squares + 0.5) * self.numbers.square

    def roll(self, unit: Unit, purpose: str, count: float, sides: int) -> Sequence[int]:
        """Roll for a unit. A fraction of a die is a chance of one."""
        whole = self.dice.whole(unit.name, f"{purpose} dice", count)
        return self.dice.roll(unit.name, purpose, whole, sides) if whole else ()

    def left(self, unit: Unit) -> int:
        """The hits that would destroy the unit now."""
        sheet = self[unit]
        if not sheet.limit:
            hits = sheet.standard.hits * sheet.size
            sheet.limit = self.dice.whole(unit.name, "endurance", hits) or 1
        return sheet.limit - sheet.hits

    def is_shaken(self, sheet: Sheet) -> bool:
        """Whether its hits have brought it near its end."""
        return sheet.hits >= self.numbers.shaken * sheet.limit

    def strike(self, unit: Unit, hits: int, cause: str) -> list[Outcome]:
        """Put hits on a unit. Each costs an equal part of the men who are left."""
        sheet, left = self[unit], self.left(unit)
        sheet.hits += min(hits, left)
        if self.field.listening:
            self.field.note(unit.name, "hits", f"takes {hits}: {sheet.hits} of {sheet.limit}")
        if hits >= left:
            return [Become(unit, "destroyed", cause)]
        men = min(round(unit.men * hits / left), unit.men - 1)
        outcomes: list[Outcome] = [Loss(unit, men, cause)]
        if self.is_shaken(sheet):
            outcomes.append(Become(unit, "shaken", cause))
        return outcomes
