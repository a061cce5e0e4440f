"""Who holds each objective, and what that is worth."""

from collections.abc import Sequence
from math import dist, fsum

from battlesim.core.measures import Point
from battlesim.core.protocols.ground import Way, is_on_a_crossing
from battlesim.core.records import ObjectiveHeld
from battlesim.core.setup import Objective
from battlesim.core.units import Unit
from battlesim.core.words import OBEYING
from battlesim.engine import constants
from battlesim.engine.command.chain import Chain
from battlesim.engine.knowledge.sight import Eyes
from battlesim.engine.world.battlefield import Battlefield

_ROUND_A_POND_METRES = 1000.0  # Ours.

Marches = Sequence[tuple[Unit, Way]]


class Objectives:
    """Those of one battle."""

    def __init__(self, field: Battlefield, chain: Chain, eyes: Eyes) -> None:
        self._field = field
        self._chain = chain
        self._eyes = eyes
        for objective in field.setup.objectives:
            if objective.held_by is not None:
                field.record(ObjectiveHeld(field.now, objective.name, objective.held_by, None))

    def check(self, marches: Marches) -> None:
        """Give each to the side that stands on it, or has marched over it, unopposed."""
        for objective in self._field.setup.objectives:
            if taker := self.taker(objective.at, self._field.holders[objective.name], marches):
                self._hand_over(objective, taker)

    def taker(self, at: Point, holder: str | None, marches: Marches) -> Unit | None:
        """The unit that now takes a place from its holder, if one does."""
        field = self._field
        takers = []
        for side in field.sides:
            # Most places are garrisoned, which settles it soonest.
            if side == holder or self._at(field.opponent[side], at, constants.OPPOSES_METRES):
                continue
            taker = self._at(side, at, constants.STANDS_ON_METRES) or self._passed(
                side, at, marches
            )
            if taker is not None:
                takers.append(taker)
        return takers[0] if len(takers) == 1 else None

    def points(self, side: str) -> float:
        """What a side holds."""
        field = self._field
        return fsum(o.points for o in field.setup.objectives if field.holders[o.name] == side)

    def _hand_over(self, objective: Objective, taker: Unit) -> None:
        field, brigades = self._field, self._chain.brigades
        field.holders[objective.name] = taker.side
        field.record(ObjectiveHeld(field.now, objective.name, taker.side, taker.name))
        field.changed_hands.add(objective.name)
        brigades[taker.name].has_news("objective taken")
        witnesses = self._eyes.who_knows_of(field.opponent[taker.side], objective.at)
        if witness := min(witnesses, key=lambda w: dist(w.at, objective.at), default=None):
            brigades[witness.name].has_news("objective lost")

    def _at(self, side: str, at: Point, within: float) -> Unit | None:
        for unit in self._field.around(side, *at, within):
            is_near = dist(unit.nearest_to(*at), at) <= within
            if is_near and _counts(unit) and self._is_on_its_bank(unit.at, at):
                return unit
        return None

    def _passed(self, side: str, at: Point, marches: Marches) -> Unit | None:
        for unit, way in marches:
            is_near = unit.side == side and passes(way, at, constants.STANDS_ON_METRES)
            if is_near and _counts(unit) and self._is_on_its_bank(way.nearest(at)[2], at):
                return unit
        return None

    def _is_on_its_bank(self, troops: Point, place: Point) -> bool:
        """Nobody takes or keeps a place from across a river. A crossing is on both banks, and a
        pond, which is soon walked round, has none."""
        field, ground = self._field, self._field.ground
        if field.can_meet(troops, place) or is_on_a_crossing(ground, place):
            return True
        if ground.terrain(*place) == "water":
            return True
        way = ground.going({}).route(troops, place)
        return way is not None and not way.gates and way.efforts[-1] <= _ROUND_A_POND_METRES


def passes(way: Way, at: Point, within: float) -> bool:
    """Whether a march comes this near to a point."""
    return dist(way.points[0], at) <= way.efforts[-1] + within and way.nearest(at)[0] <= within


def _counts(unit: Unit) -> bool:
    return unit.status in OBEYING and not unit.retreating
