"""The data sheets: each unit's size, its efficiency boxes and its casualty markers."""

from battlesim.core.dice import Dice
from battlesim.core.measures import Point
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.outcomes import Loss
from battlesim.core.units import Headquarters, Unit
from battlesim.core.words import Weapon
from battlesim.rules.combat.efficiency_boxes.numbers import Armament, BoxesNumbers

_HAIR = 1e-9  # So that points which exactly fill a box do cross it off.


class Sheet:
    """What is written down for one unit."""

    __slots__ = ("foe", "markers", "ranges", "reach", "stands_at", "unit", "wear")

    def __init__(self, unit: Unit, numbers: BoxesNumbers) -> None:
        self.unit = unit
        self.ranges = {
            weapon: [(band.to * numbers.scale, band.share) for band in numbers.fire.ranges[kind]]
            for weapon, kind in _armament(unit).items()
        }
        """For each weapon, where each range band ends in metres, and the share that tells in it."""
        self.reach = max((bands[-1][0] for bands in self.ranges.values()), default=0.0)
        if unit.branch == "horse":
            self.stands_at = numbers.tactics.horse_wait * numbers.scale
        elif unit.branch == "foot":
            self.stands_at = self.ranges["small_arms"][0][0] * numbers.tactics.stand_at
        else:
            self.stands_at = self.ranges["guns"][:2][-1][0] * numbers.tactics.stand_at
        self.wear = 0.0
        """The boxes crossed off, and the part of the next that carried points fill."""
        self.markers = 0
        self.foe: Point = unit.at
        """Where its last hurt came from."""

    @property
    def boxes_lost(self) -> int:
        """The boxes crossed off."""
        return int(self.wear + _HAIR)


def _armament(unit: Unit) -> dict[Weapon, Armament]:
    arms: dict[Weapon, Armament] = {}
    if unit.branch == "foot":
        arms["small_arms"] = "rifle" if "rifles" in unit.traits else "musket"
    if unit.guns:
        light = unit.arm == "horse_artillery"
        arms["guns"] = "heavy" if "heavy_guns" in unit.traits else "light" if light else "field"
    return arms


class Roster(dict[Unit, Sheet]):
    """The sheets of one battle, each made when first asked for."""

    def __init__(self, numbers: BoxesNumbers, field: Field, dice: Dice) -> None:
        self.numbers = numbers
        self.field = field
        self.dice = dice
        self.contact = numbers.melee.contact * numbers.scale
        self.due: dict[Sheet, None] = {}
        """Those who have lost a box, and have yet to take its marker and its test."""
        self.beaten: set[Unit] = set()
        """Those just thrown out of a melee, who have no ground left to choose to hold."""
        self._rolls: dict[Headquarters, int] = {}

    def __missing__(self, unit: Unit) -> Sheet:
        sheet = self[unit] = Sheet(unit, self.numbers)
        return sheet

    def regiments_on_foot(self, unit: Unit) -> float:
        """The standard regiments that a unit's men on foot would make."""
        return unit.muster * (1 - unit.horse / unit.start_men) / self.numbers.regiment.foot

    def batteries(self, unit: Unit) -> float:
        """The standard batteries that a unit's guns make, less the share of its stragglers."""
        return unit.guns / self.numbers.battery.guns * unit.muster / unit.start_men

    def size(self, unit: Unit) -> float:
        """How many standard units of its own arm a unit is worth."""
        if unit.branch == "guns":
            return self.batteries(unit)
        mounted = unit.muster / self.numbers.regiment.horse
        if unit.branch == "horse":
            return mounted
        return self.regiments_on_foot(unit) + mounted * unit.horse / unit.start_men

    def stands(self, unit: Unit) -> float:
        """The stands that a unit has to pair off in a melee."""
        standard = self.numbers.battery if unit.branch == "guns" else self.numbers.regiment
        return self.size(unit) * standard.stands

    def box(self, unit: Unit) -> float:
        """The points that cross off one of a unit's boxes: its vulnerability, times its size."""
        factors = self.numbers.vulnerability[unit.quality]
        roll = self._rolls.get(unit.command)
        if roll is None:
            roll = self.dice.die(unit.command.name, "vulnerability", len(factors))
            self._rolls[unit.command] = roll
        return factors[roll - 1] * self.size(unit)

    def is_destroyed(self, sheet: Sheet) -> bool:
        """Whether a unit's last box is gone."""
        return sheet.boxes_lost >= self.numbers.boxes

    def mark(self, unit: Unit, points: float, cause: str) -> Loss:
        """Write points on a unit's sheet. Its men fall in step with its boxes."""
        sheet, box, boxes = self[unit], self.box(unit), self.numbers.boxes
        had_lost, had_fallen = sheet.boxes_lost, self._fallen(sheet)
        sheet.wear = min(sheet.wear + points / box, boxes)
        if sheet.boxes_lost > had_lost:
            self.due[sheet] = None
        if self.field.listening:
            carried = max(sheet.wear - sheet.boxes_lost, 0.0) * box
            text = (
                f"{points:.4g} points, at {box:.4g} to a box: {sheet.boxes_lost} of {boxes} boxes "
                f"lost, {carried:.4g} points carried"
            )
            self.field.note(unit.name, "data sheet", text)
        if self.is_destroyed(sheet):
            return Loss(unit, unit.men, cause)
        return Loss(unit, self._fallen(sheet) - had_fallen, cause)

    def _fallen(self, sheet: Sheet) -> int:
        muster = sheet.unit.muster
        return min(round(muster * sheet.wear / self.numbers.boxes), muster - 1)
