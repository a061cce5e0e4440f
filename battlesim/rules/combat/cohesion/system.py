"""The `cohesion` combat system, as the engine sees it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from battlesim.core.dice import Dice
from battlesim.core.plain_numbers import plain
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.forecast import Forecast
from battlesim.core.protocols.outcomes import Outcome
from battlesim.core.protocols.systems import Activation, Numbers
from battlesim.core.units import Unit
from battlesim.core.words import ATTACKING, OBEYING
from battlesim.rules.combat.cohesion.alarm import Alarm
from battlesim.rules.combat.cohesion.assault import Assaults
from battlesim.rules.combat.cohesion.captures import Captures
from battlesim.rules.combat.cohesion.collapse import Collapse
from battlesim.rules.combat.cohesion.drawing_off import DrawingOff, seconds_a_defence
from battlesim.rules.combat.cohesion.fire import Firing
from battlesim.rules.combat.cohesion.flight import Flight
from battlesim.rules.combat.cohesion.houses import Houses
from battlesim.rules.combat.cohesion.nerve import Nerve
from battlesim.rules.combat.cohesion.numbers import CohesionNumbers, read_off
from battlesim.rules.combat.cohesion.spirits import dishearten
from battlesim.rules.combat.cohesion.state import States


class Cohesion:
    """Follows `core.protocols.systems.CombatSystem`, with all its optional members."""

    name: ClassVar[str] = "cohesion"
    schema: ClassVar[type[Numbers]] = CohesionNumbers
    forms_square = True
    fights_on = True
    reads_effectiveness = True

    def __init__(self, numbers: CohesionNumbers, field: Field, dice: Dice) -> None:
        self._numbers = numbers = plain(numbers)
        self._field = field
        self.contact = numbers.assault.contact
        self.forecast = _forecast(numbers)
        self.states = states = States(numbers, dice, Houses(field))
        self._firing = Firing(numbers, field, states)
        captures = Captures(numbers.flight, field, dice, states)
        self._assaults = Assaults(numbers, field, dice, states, self._firing, captures)
        self._nerve = Nerve(numbers, field, dice, states, captures)
        self._alarm = Alarm(numbers, field, states)
        self._drawing_off = DrawingOff(numbers, field, states)
        self._flight = Flight(numbers, field, states, self._assaults, captures)
        self._collapse = Collapse(numbers, field, states, self._nerve)
        self.should_close = self._assaults.should_close

    def reach(self, unit: Unit) -> float:
        return max(self._firing.gun_reach(unit), self._firing.musket_reach(unit))

    def fighting_range(self, unit: Unit) -> float:
        numbers = self._numbers
        if unit.branch == "guns":
            return numbers.guns.stands_at
        if unit.status != "steady" or (unit.branch == "foot" and unit.cartridges <= 0):
            return numbers.nerve.stands_off
        if self._drawing_off.must_reform(unit):
            return numbers.nerve.stands_off
        if unit.branch == "horse":
            return numbers.horse.stands_at
        is_feeling_its_way = self.states[unit].checked < self._firing.skirmish_turns(unit)
        is_feeling_its_way &= not seconds_a_defence(unit)
        if unit.formation == "open_order" or is_feeling_its_way or self._assaults.baulks(unit):
            return self._firing.skirmish_range(unit)
        return max(self.contact, numbers.musketry.stands_at)

    def needs_rally(self, unit: Unit) -> bool:
        if unit.status == "shaken":
            return self.states[unit].cohesion >= self._numbers.nerve.steady
        return unit.status == "rallying"

    def worth(self, unit: Unit) -> float:
        """In fresh, average infantrymen."""
        states = self.states
        men = 0.0 if unit.branch == "guns" else states.ranks(unit)
        guns = unit.guns * self.forecast.gun * unit.men / unit.start_men
        return (men + guns) * states.skill(unit) * states[unit].cohesion

    def fight(self, activation: Activation) -> Iterable[Outcome]:
        self._nerve.surprise(activation.units)
        firing = self._firing
        shots = [
            shot
            for unit in activation.units
            if unit.threat and unit.status in OBEYING and (unit.guns or unit.branch == "foot")
            for shot in firing.at_range(unit, activation.fire)
        ]
        return [outcome for shot in shots for outcome in firing.land(shot)]

    def melee(self, activation: Activation) -> Iterable[Outcome]:
        units = activation.units
        chances = [] if activation.pursuit else list(self._flight.seize_chances(units))
        return [*self._flight.cut_down(units), *self._assaults.fight(units), *chances]

    def morale(self) -> Iterable[Outcome]:
        return list(self._nerve.test())

    def rally(self, units: Sequence[Unit]) -> Iterable[Outcome]:
        return list(self._nerve.rally(units))

    def end_turn(self, rallies: bool) -> Iterable[Outcome]:
        dishearten(self.states, self._numbers.collapse.field_metres)
        self._alarm.spread()
        self._nerve.pass_turn()
        return [
            *self._flight.recall_sallies(),
            *self._nerve.rally(self._field.units() if rallies else ()),
            *self._flight.pass_turn(),
            *self._nerve.test(),
            *self._check_attacks(),
            *self._drawing_off.lie_low(),
            *self._nerve.wait_for_dawn(),
            *self._collapse.check(),
        ]

    def _check_attacks(self) -> Iterator[Outcome]:
        for unit in self._field.units():
            if unit.intent.do not in ATTACKING or unit.intent.done or unit.branch == "guns":
                continue
            if unit.status == "shaken":
                yield from self._drawing_off.draws_off(unit)
            elif unit.status == "steady" and unit.threat is not None:
                yield from list(self._drawing_off.draws_off(unit)) or self._assaults.break_off(unit)


def _forecast(numbers: CohesionNumbers) -> Forecast:
    """A contest goes by skill and cohesion, but by only a power of numbers. So a factor in it is
    worth more than that factor in men."""
    assault, nerve, muskets, guns = numbers.assault, numbers.nerve, numbers.musketry, numbers.guns
    power = 2 / (1 + assault.numbers_power)
    a_man = muskets.scale * read_off(muskets.hits, muskets.stands_at) / 1000
    a_gun = guns.scale * read_off(guns.hits, guns.stands_at)
    return Forecast(
        horseman=(1 + numbers.horse.horseman) / 2,
        gun=min(a_gun / a_man, nerve.brigade_men) if a_man else nerve.brigade_men,
        shaken=((nerve.shaken + nerve.routs) / 2) ** power,
        quality={quality: grade.worth**power for quality, grade in numbers.troops.grades.items()},
        cover={cover: factor**power for cover, factor in assault.cover.items()},
        flank=assault.flank ** (power / 2),
        menace=nerve.menace > 0,
        even_odds=(1 / assault.impetus / nerve.advance_floor**0.5) ** power,
        steepness=(1 + assault.numbers_power) / 2 / assault.luck,
    )
