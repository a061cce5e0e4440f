"""An army that has given way: who might yet rescue it, and how badly it is beaten. All ours."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import dist, fsum

from battlesim.core.measures import MINUTE, Point, nearest
from battlesim.core.result import EndReason, Margin
from battlesim.core.setup import Objective
from battlesim.core.units import Unit
from battlesim.core.words import OBEYING, ON_FIELD
from battlesim.engine.constants import HELP_METRES, HELP_METRES_A_TURN
from battlesim.engine.verdict.strength import Strength
from battlesim.engine.world.battlefield import Battlefield

RESCUERS_SHARE = 0.1
"""Of the army at hand."""
RESCUERS_METRES = 2500.0
_A_PRIZE = 1 / 3  # Of all the points.
_FIELD_METRES = 8000.0
_PARTED_METRES = 1500.0
_CHASED_METRES = 5000.0  # Horse so near their quarry may yet catch it.
_PARTED_FOR = 30 * MINUTE
_IN_ORDER_SHARE = 0.4  # With fewer of its men in units that obey, an army has dissolved.


@dataclass(slots=True)
class Defeat:
    """It is made in the turn in which the army gives way."""

    _field: Battlefield
    _side: str
    _strength: Strength
    reason: EndReason
    units: Sequence[Unit]
    """Those that went."""
    by_choice: bool
    enemy_was_leaving: bool
    """He was leaving by order as it gave way, and is not beaten again by that same order."""
    since: int = field(init=False)
    _in_contact: int = field(init=False)
    _on_the_field: Sequence[Unit] = field(init=False)
    """Those by whom the margin is judged: not a wing that has fought somewhere else."""
    _wanting: Sequence[Objective] = field(init=False)
    """The objectives that it did not hold."""

    def __post_init__(self) -> None:
        self.since = self._in_contact = self._field.now
        self._on_the_field = _on_the_main_field(self.units)
        self._wanting = [each for each in self._field.setup.objectives if not self._holds(each)]

    def margin(self) -> Margin:
        """As things stand."""
        formed = sum(unit.men for unit in self._on_the_field if unit.status in OBEYING)
        men = sum(unit.start_men for unit in self._on_the_field)
        return "retreat" if formed >= _IN_ORDER_SHARE * men else "rout"

    def reserves(self) -> list[Unit]:
        """The troops that had no part in it, and could still fight."""
        beaten = set(self.units)
        return [
            unit
            for unit in self._strength.units
            if unit not in beaten and not unit.retreating and unit.status in ("steady", "absent")
        ]

    def rescuers(self) -> list[Unit]:
        """Those of them who have come up to the beaten troops, or have won a prize."""
        places = [unit.at for unit in self.units if unit.status in ON_FIELD] + self.prizes_won()
        return [
            unit
            for unit in (self.reserves() if places else ())
            if unit.status == "steady"
            and dist(unit.at, at := nearest(places, unit.at)) <= RESCUERS_METRES
            and not self._strength.is_stranded(unit, at)
        ]

    def prizes_won(self) -> list[Point]:
        """The objectives that the side has taken since, if they are worth enough to matter."""
        return self._if_they_matter([each for each in self._wanting if self._holds(each)])

    def _holds(self, objective: Objective) -> bool:
        return self._field.holders[objective.name] == self._side

    def _if_they_matter(self, objectives: Sequence[Objective]) -> list[Point]:
        points = fsum(each.points for each in objectives)
        at_stake = fsum(each.points for each in self._field.setup.objectives)
        return [each.at for each in objectives] if points >= _A_PRIZE * at_stake > 0 else []

    def has_parted(self, is_past_rescue: bool) -> bool:
        """Whether it has got clear, and has nobody who might yet rescue it. Asked every turn."""
        field, on_field = self._field, [unit for unit in self.units if unit.status in ON_FIELD]
        if self._is_chased() or any(
            max(unit.under_fire_in, unit.melee_in) == field.turn
            or is_near_the_enemy(unit, _PARTED_METRES)
            for unit in on_field
        ):
            self._in_contact = field.now
        if on_field and field.now - self._in_contact < _PARTED_FOR:
            return False
        if not on_field or is_past_rescue:
            return True
        reach = RESCUERS_METRES + (field.setup.turns - field.turn) * HELP_METRES_A_TURN
        prizes = self._if_they_matter([each for each in self._wanting if not self._holds(each)])
        places = [unit.at for unit in on_field] + prizes
        help_to_come = sum(
            unit.men for unit in self.reserves() if dist(unit.at, nearest(places, unit.at)) <= reach
        )
        return help_to_come < RESCUERS_SHARE * sum(unit.start_men for unit in on_field)

    def _is_chased(self) -> bool:
        """Whether horse are riding after some of it, and are near enough to catch them."""
        return any(
            unit.branch == "horse"
            and unit.moved_in == self._field.turn
            and (quarry := unit.intent.quarry) is not None
            and quarry.status in ON_FIELD
            and dist(unit.at, quarry.at) <= _CHASED_METRES
            for unit in self._field.units(self._field.opponent[self._side])
        )


def is_near_the_enemy(unit: Unit, metres: float) -> bool:
    """Whether it sees formed troops so near."""
    threat = unit.threat
    return threat is not None and threat.status in OBEYING and dist(threat.at, unit.at) <= metres


def _on_the_main_field(troops: Sequence[Unit]) -> list[Unit]:
    """The field about which most men have been lost. Those who have left it still count."""
    present = [unit for unit in troops if unit.status in ON_FIELD]

    def lost_about(unit: Unit) -> int:
        return sum(u.casualties for u in present if dist(u.at, unit.at) <= HELP_METRES)

    heart = max(present, key=lost_about, default=None)
    if heart is None or not heart.casualties:
        return list(troops)
    return [u for u in troops if u.status not in ON_FIELD or dist(u.at, heart.at) <= _FIELD_METRES]
