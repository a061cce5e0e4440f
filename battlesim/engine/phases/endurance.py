"""What marching, fighting, hunger and nightfall do to the men."""

from dataclasses import dataclass
from typing import get_args

from battlesim.core.measures import HOUR, TURN
from battlesim.core.records import SupplyChanged
from battlesim.core.units import Intent, Unit
from battlesim.core.words import Quality
from battlesim.engine import constants
from battlesim.engine.command.chain import Chain
from battlesim.engine.phases.supply import Supply
from battlesim.engine.phases.umpire import Umpire
from battlesim.engine.world.battlefield import Battlefield

_QUALITIES: tuple[Quality, ...] = get_args(Quality)
_PACE = {"fresh": 1.0, "tired": constants.PACE_TIRED, "exhausted": constants.PACE_EXHAUSTED}
_TURNS_AN_HOUR = HOUR // TURN
_LATELY = 3  # Turns.


@dataclass(slots=True)
class _Men:
    fatigue: float
    state: str
    rations: int = constants.RATIONS
    work: float = 0.0
    busy_turns: int = 0
    marched: int = 0
    """Turns in column of march since it last rested for an hour or left the column."""


def _pace(men: _Men) -> float:
    halts = men.marched >= constants.HALTS_AFTER
    return _PACE[men.state] * (constants.PACE_WITH_HALTS if halts else 1.0)


def _goes_back(intent: Intent) -> bool:
    """A retreat goes on by night, and so do its supports."""
    return intent.of_the_leader.do == "withdraw"


class Endurance:
    """Work is counted every turn, and reckoned every hour."""

    def __init__(self, field: Battlefield, chain: Chain, supply: Supply, umpire: Umpire) -> None:
        self._field = field
        self._chain = chain
        self._umpire = umpire
        self._supply = supply
        self._men = {
            brigade.unit: _Men(constants.STARTS_AT[brigade.force.fatigue], brigade.force.fatigue)
            for brigade in chain.brigades.values()
        }
        for unit, men in self._men.items():
            self._weary(unit, men)
        self._sky_pace = 1.0
        self._paces_hold = False
        """They were set by day, and no hour has been reckoned since."""

    def set_pace(self) -> None:
        """Before a turn: slow everybody for night and weather; at dark, bivouac."""
        field = self._field
        middle = field.now - TURN // 2
        pace, dark = field.sky.pace(middle), field.sky.is_dark(middle)
        is_night = dark or field.sky.is_dark(field.now)
        if self._paces_hold and pace == self._sky_pace and not is_night:
            return
        self._sky_pace, self._paces_hold = pace, not is_night
        is_nightfall = not field.sky.is_dark(middle - HOUR)
        for unit, men in self._men.items():
            brigade = self._chain.brigades[unit.name]
            brigade.night_march &= is_night
            bivouacs = dark and not brigade.night_march and not _goes_back(brigade.intent)
            bivouacs = bivouacs and not (is_nightfall and self._is_at_grips(unit))
            unit.pace = 0.0 if bivouacs else pace * _pace(men)

    def _is_at_grips(self, unit: Unit) -> bool:
        """An attack that has come under fire is fought out in the first hour of darkness."""
        has_met = (
            max(unit.fired_in, unit.under_fire_in, unit.melee_in) >= self._field.turn - _LATELY
        )
        return has_met and unit.status == "steady" and unit.intent.attacks

    def reckon(self) -> None:
        """After a turn."""
        turn, men_of = self._field.turn, self._men
        for unit in self._field.units():
            if unit.fired_in == turn or unit.melee_in == turn:
                men = men_of[unit]
                men.work += constants.FIGHTING_TIRES if unit.branch != "guns" else 1
                men.busy_turns += 1
            elif unit.moved_in == turn:
                men = men_of[unit]
                men.work += 1
                men.busy_turns += 1
                if unit.formation == "march_column":
                    men.marched += 1
                    if men.marched == constants.HALTS_AFTER:
                        unit.pace = unit.pace and self._sky_pace * _pace(men)
                elif men.marched:
                    men.marched = 0
                    unit.pace = unit.pace and self._sky_pace * _pace(men)
        if turn % _TURNS_AN_HOUR == 0:
            self._paces_hold = False
            dark = self._field.sky.is_dark(self._field.now)
            rest = constants.REST_BY_NIGHT if dark else constants.REST_BY_DAY
            for unit in self._field.units():
                self._reckon_hour(unit, men_of[unit], rest)
            if dark:
                self._gather_strays()

    def _gather_strays(self) -> None:
        """Each quiet hour of the night brings strays back to their colours."""
        for unit in self._field.units():
            busy = max(unit.moved_in, unit.fired_in, unit.under_fire_in, unit.melee_in)
            if self._field.turn - busy >= _TURNS_AN_HOUR and unit.status != "routing":
                self._umpire.recall(unit, round(unit.strays * constants.RETURNING_AN_HOUR))

    def _reckon_hour(self, unit: Unit, men: _Men, rest: float) -> None:
        field, rested = self._field, men.busy_turns == 0
        men.fatigue = max(0.0, men.fatigue + men.work - rest * (_TURNS_AN_HOUR - men.busy_turns))
        men.work, men.busy_turns, men.marched = 0.0, 0, 0 if rested else men.marched
        was_hungry = men.rations == 0
        men.rations = constants.RATIONS if unit.supplied else max(0, men.rations - 1)
        hungry = men.rations == 0
        if hungry != was_hungry:
            field.record(SupplyChanged(field.now, unit.name, "hungry" if hungry else "fed"))
        state = (
            "exhausted"
            if men.fatigue >= constants.EXHAUSTED
            else "tired"
            if men.fatigue >= constants.TIRED
            else "fresh"
        )
        if state != men.state:
            men.state = state
            field.record(SupplyChanged(field.now, unit.name, state))
        self._weary(unit, men)
        share = (
            0 if rested else constants.STRAGGLING_AN_HOUR[state]
        ) + hungry * constants.STRAGGLING_HUNGRY
        if share:
            self._umpire.straggle(unit, min(round(unit.men * share), unit.men - 1))
        elif rested and unit.stragglers:
            self._umpire.straggle(
                unit, -max(1, round(unit.stragglers * constants.RETURNING_AN_HOUR))
            )

    def _weary(self, unit: Unit, men: _Men) -> None:
        """Exhaustion, hunger and being cut off each cost a grade of quality."""
        cut_off = not unit.supplied and self._supply.is_disheartened(unit)
        grades = (men.state == "exhausted") + (men.rations == 0) + cut_off
        quality = self._chain.brigades[unit.name].force.quality
        unit.quality = _QUALITIES[max(0, _QUALITIES.index(quality) - grades)]
        unit.fatigue = men.fatigue / constants.EXHAUSTED
