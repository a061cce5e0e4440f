"""Each unit as the tabletop sees it: figures, weapons, and the markers that lie beside it."""

from math import floor
from typing import get_args

from battlesim.core.dice import Dice
from battlesim.core.measures import SLACK, Point
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.outcomes import LeaderHit, Loss, Outcome
from battlesim.core.units import Unit, gap
from battlesim.core.words import Quality, Weapon
from battlesim.rules.combat.volley_groups.arithmetic import casualties, most_sixes
from battlesim.rules.combat.volley_groups.numbers import (
    Band,
    Calibre,
    SmallArm,
    Troops,
    VolleyNumbers,
)
from battlesim.rules.combat.waiting import Waits

NEVER = -9
_QUALITIES: tuple[Quality, ...] = get_args(Quality)
_BAD_FOOTING = frozenset({"marsh", "stream"})


class Sheet:
    """What is kept for one unit. Ranges are metres, and names ending in `_in` are turns."""

    __slots__ = (
        "answered_in",
        "bands",
        "failures",
        "fell_back_in",
        "foe",
        "formed_in",
        "grades",
        "gun_reach",
        "halved",
        "long",
        "loss",
        "loss_in",
        "mounted",
        "opened_in",
        "reach",
        "short",
        "smoke",
        "stands_at",
        "target",
        "tested_in",
        "unit",
        "upset_in",
    )

    def __init__(self, unit: Unit, numbers: VolleyNumbers) -> None:
        self.unit = unit
        self.grades = _levies(numbers) if "levy" in unit.traits else numbers.troops
        self.mounted = 1.0 if unit.branch == "horse" else unit.horse / (unit.start_men or 1)
        """The share of its figures that ride."""
        self.short = self.long = self.gun_reach = 0.0
        self.bands: tuple[Band, ...] = ()
        if unit.branch != "guns":
            ranges = numbers.musketry.ranges[_small_arm(unit)]
            self.short, self.long = ranges.short * numbers.scale, ranges.long * numbers.scale
        if unit.guns:
            self.bands = numbers.artillery.tables[_calibre(unit)]
            self.gun_reach = self.bands[-1].to * numbers.scale
        self.reach = max(self.long, self.gun_reach)
        second_band = self.bands[:2][-1].to * numbers.scale if self.bands else 0.0
        stands_at = second_band if unit.branch == "guns" else self.short
        if unit.branch == "horse":
            stands_at = numbers.tactics.horse_wait * numbers.scale
        self.stands_at = max(stands_at, numbers.melee.contact * numbers.scale)
        """How near it comes to an enemy whom it attacks, before it stands."""

        self.opened_in = NEVER
        """When it gave its first volley."""
        self.answered_in = NEVER
        """When it last spent its fire on a charge, outside its own activation."""
        self.smoke: dict[Weapon, tuple[int, int, float, float]] = {}
        """The first and last turns of unbroken fire from one spot, and that spot."""
        self.target: Unit | None = None

        self.foe: Point = (unit.x + unit.fx, unit.y + unit.fy)
        """Where its last hurt came from."""
        self.loss = 0
        """The figures that it lost in turn `loss_in`."""
        self.loss_in = NEVER
        self.tested_in = NEVER
        """When it last tested for one turn's losses."""
        self.halved = False
        """Whether it has tested for reaching half losses."""
        self.fell_back_in = NEVER
        self.upset_in = NEVER
        """When it last failed a test, lost a melee or formed again."""
        self.failures = 0
        """Failed attempts to rally from this rout."""
        self.formed_in = NEVER
        """When its rally will be complete."""


def _levies(numbers: VolleyNumbers) -> dict[Quality, Troops]:
    return {
        quality: numbers.troops[_QUALITIES[max(rank - numbers.levy_grades, 0)]]
        for rank, quality in enumerate(_QUALITIES)
    }


def _small_arm(unit: Unit) -> SmallArm:
    return "rifle" if "rifles" in unit.traits else "carbine" if unit.branch == "horse" else "musket"


def _calibre(unit: Unit) -> Calibre:
    if "heavy_guns" in unit.traits:
        return "heavy"
    return "light" if unit.arm == "horse_artillery" else "field"


class Roster(dict[Unit, Sheet]):
    """The sheets of one battle, each made when first asked for, and the count of figures.

    Figures are always reckoned from a unit's men, so that outside changes need no telling.
    """

    def __init__(self, numbers: VolleyNumbers, field: Field, dice: Dice) -> None:
        self.numbers = numbers
        self.field = field
        self.dice = dice
        self.men_per_figure = numbers.battalion.men / numbers.battalion.figures
        self.contact = numbers.melee.contact * numbers.scale
        self.hurt: dict[Unit, Sheet] = {}
        """The units whose morale has yet to be looked at."""
        self.waits = Waits(field, self._waits_within)

    def __missing__(self, unit: Unit) -> Sheet:
        sheet = self[unit] = Sheet(unit, self.numbers)
        return sheet

    def _waits_within(self, unit: Unit) -> float:
        sheet = self[unit]
        return (sheet.stands_at if unit.branch == "horse" else sheet.long) + SLACK

    def strength(self, unit: Unit) -> tuple[int, int]:
        """A unit's original figures, and how many it has lost. Any men left are a figure."""
        figures = floor(unit.muster / self.men_per_figure + 0.5) or 1
        lost = floor(unit.casualties / self.men_per_figure + 0.5)
        return figures, lost if lost < figures else figures - 1

    def is_brigade_column(self, unit: Unit) -> bool:
        """Whether a unit stands as battalions one behind another: nearer two of them than one."""
        return (
            unit.formation == "column"
            and unit.branch == "foot"
            and 2 * unit.muster >= 3 * self.numbers.battalion.men
        )

    def is_disordered(self, unit: Unit) -> bool:
        """Whether a melee, a rout or bad footing has broken a unit's ranks."""
        return (
            self.field.turn - unit.melee_in <= self.numbers.melee.disorder_turns
            or unit.status == "rallying"
            or self.field.ground.terrain(unit.x, unit.y) in _BAD_FOOTING
        )

    def charging(self, unit: Unit) -> Unit | None:
        """The enemy that a unit has charged and is still in contact with."""
        enemy = unit.assaulting
        return enemy if enemy is not None and gap(unit, enemy) <= self.contact + SLACK else None

    def strike(self, unit: Unit, hits: int, foe: Unit, cause: str) -> list[Outcome]:
        """Turn all the hits on one target into casualties."""
        rule = self.numbers.fire
        dice = self.dice.roll(unit.name, "casualties", hits)
        fallen = casualties(dice, rule.hit_group)
        figures, lost = self.strength(unit)
        men = unit.men
        if lost + fallen < figures:
            men = round((lost + fallen) * self.men_per_figure) - unit.casualties

        sheet = self.hurt[unit] = self[unit]
        turn = self.field.turn
        sheet.loss = fallen + (sheet.loss if sheet.loss_in == turn else 0)
        sheet.loss_in = turn
        sheet.foe = foe.nearest_to(unit.x, unit.y)
        if self.field.listening:
            left = figures - lost
            text = f"hits {hits}, figures lost {min(fallen, left)} of {left}"
            self.field.note(unit.name, "casualties", text)

        outcomes: list[Outcome] = [Loss(unit, men, cause)]
        if unit.general is not None and most_sixes(dice, rule.hit_group) >= rule.general_sixes:
            outcomes.append(LeaderHit(unit.general, cause))
        return outcomes


class HitPool(dict[Unit, list[tuple[int, Unit, str]]]):
    """The hits of one exchange, by target: how many, from whom, and by what."""

    def add(self, target: Unit, hits: int, foe: Unit, cause: str) -> None:
        """Put hits on a target."""
        if hits:
            self.setdefault(target, []).append((hits, foe, cause))

    def settle(self, roster: Roster) -> list[Outcome]:
        """Each target's losses, which are put down to whoever hit it most."""
        outcomes: list[Outcome] = []
        for target, blows in self.items():
            hits, foe, cause = blows[0]
            if len(blows) > 1:
                _, foe, cause = max(blows, key=lambda blow: blow[0])
                hits = sum(blow[0] for blow in blows)
            outcomes += roster.strike(target, hits, foe, cause)
        return outcomes
