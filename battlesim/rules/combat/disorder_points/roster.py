"""Each unit as the tabletop sees it: its size, its ranges, and the points that lie beside it."""

from dataclasses import dataclass

from battlesim.core.dice import Dice
from battlesim.core.measures import SLACK
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.outcomes import Become, LeaderHit, Loss, Outcome
from battlesim.core.units import Unit
from battlesim.core.words import Weapon
from battlesim.rules.combat.disorder_points.numbers import DisorderNumbers, Range, Troops
from battlesim.rules.combat.waiting import Waits

_HAIR = 1e-9


@dataclass(slots=True)
class Sheet:
    """What is kept for one unit. Ranges are metres; a size of 1 is a standard unit."""

    foot: float
    """The size of its foot, for each man of its muster."""
    size: float
    """The same for all of it that stands in a close combat."""
    musket_reach: float
    gun_reach: float
    stands_at: float
    points: int = 0
    luck: float | None = None
    """The one roll that settles a fraction of endurance, made when it is first needed."""


class Roster(dict[Unit, Sheet]):
    """The sheets of one battle, each made when first asked for."""

    def __init__(self, numbers: DisorderNumbers, field: Field, dice: Dice) -> None:
        self.numbers = numbers
        self.field = field
        self.dice = dice
        self.contact = numbers.close_combat.contact * numbers.scale
        self.horse_wait = horse_wait = numbers.tactics.horse_wait * numbers.scale
        self.waits = Waits(field, lambda unit: max(self[unit].musket_reach, horse_wait) + SLACK)

    def __missing__(self, unit: Unit) -> Sheet:
        standard, ranges = self.numbers.standard, self.numbers.fire.ranges
        if unit.branch == "guns":
            foot, size = 0.0, max(unit.guns, 1) / standard.guns / unit.start_men
        else:
            mounted = 1.0 if unit.branch == "horse" else unit.horse / unit.start_men
            foot = (1 - mounted) / standard.foot
            size = foot + mounted / standard.horse
        muskets = ranges["rifles" if "rifles" in unit.traits else "muskets"] if foot else 0.0
        # Where all units are alike, a brigade's four dice include its own guns.
        has_guns = unit.guns and (self.numbers.by_size or unit.branch == "guns")
        guns = ranges[_calibre(unit)] if has_guns else 0.0
        muskets, guns = muskets * self.numbers.scale, guns * self.numbers.scale
        reach = guns if unit.branch == "guns" else muskets
        stands_at = reach * self.numbers.tactics.stand_at if reach else self.horse_wait
        sheet = self[unit] = Sheet(foot, size, muskets, guns, max(stands_at, self.contact))
        return sheet

    def size(self, unit: Unit) -> float:
        """How many standard units a unit amounts to."""
        return self[unit].size * unit.muster if self.numbers.by_size else 1.0

    def firing_size(self, unit: Unit, weapon: Weapon) -> float:
        """How many standard units its muskets, or its guns, amount to."""
        if not self.numbers.by_size:
            return 1.0
        if weapon == "guns":
            return unit.guns / self.numbers.standard.guns * unit.muster / unit.start_men
        return self[unit].foot * unit.muster

    def troops(self, unit: Unit) -> Troops:
        """A unit's grade as it fights now."""
        return self.numbers.troops["militia" if "levy" in unit.traits else unit.quality]

    def rating(self, unit: Unit) -> float:
        """The points that a unit is considered to have, on a standard unit's scale."""
        points = self[unit].points
        return (int(points / self.size(unit) + _HAIR) if points else 0) + self.troops(unit).points

    def is_shaken(self, unit: Unit) -> bool:
        """Whether a unit's own points have brought it half way to removal."""
        points = self[unit].points
        rating = points / self.size(unit) + self.troops(unit).points
        return points > 0 and rating + _HAIR >= self.numbers.shaken_at

    def endurance(self, unit: Unit) -> int:
        """The points that remove a unit."""
        exact = (self.numbers.removed_at - self.troops(unit).points) * self.size(unit)
        whole = int(exact + _HAIR)
        if not whole or exact - whole <= _HAIR:
            return whole or 1
        sheet = self[unit]
        if sheet.luck is None:
            sheet.luck = self.dice.uniform(unit.name, "endurance")
        return whole + (sheet.luck < exact - whole)

    def survives(self, unit: Unit, points: int) -> bool:
        """Whether a unit would still be on the table after these points more."""
        return not points or self[unit].points + points < self.endurance(unit)

    def disorder(self, unit: Unit, points: int, cause: str) -> list[Outcome]:
        """Give a unit points. Each costs its share of the men that are left."""
        if not points:
            return []
        sheet, endurance = self[unit], self.endurance(unit)
        left = endurance - sheet.points
        sheet.points += points
        if self.field.listening:
            text = f"takes {points} from {cause}, and has {sheet.points} of {endurance}"
            self.field.note(unit.name, "disorder points", text)
        if points >= left:
            return remove(unit, cause)
        men = min(round(unit.men * points / left), unit.men - 1)
        outcomes: list[Outcome] = [Loss(unit, men, cause)]
        if unit.status == "steady" and self.is_shaken(unit):
            outcomes.append(Become(unit, "shaken", cause))
        return outcomes


def remove(unit: Unit, cause: str) -> list[Outcome]:
    """Take a unit off the table, and with it the general who leads it."""
    gone = Become(unit, "destroyed", cause)
    return [gone] if unit.general is None else [LeaderHit(unit.general, cause), gone]


def _calibre(unit: Unit) -> Range:
    if "heavy_guns" in unit.traits:
        return "heavy_guns"
    return "horse_guns" if unit.arm == "horse_artillery" or unit.branch == "horse" else "field_guns"
