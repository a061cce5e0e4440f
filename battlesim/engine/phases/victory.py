"""The victory phase: objectives, break points, and who has won."""

from collections.abc import Sequence
from math import dist, fsum

from battlesim.core.measures import Point
from battlesim.core.protocols.ground import Way
from battlesim.core.records import Broke, ObjectiveHeld
from battlesim.core.result import DRAW, EndReason
from battlesim.core.setup import Force, Objective
from battlesim.core.units import Unit
from battlesim.core.words import OBEYING
from battlesim.engine import constants
from battlesim.engine.calibration import Day
from battlesim.engine.command.chain import Chain
from battlesim.engine.knowledge.sight import Eyes
from battlesim.engine.phases.pursuit import overtaken
from battlesim.engine.phases.umpire import Umpire
from battlesim.engine.world.armies import Armies
from battlesim.engine.world.battlefield import Battlefield

_RUNNING = frozenset({"routing", "fled"})


class Judge:
    """Keeps the score of one battle."""

    def __init__(
        self, field: Battlefield, armies: Armies, chain: Chain, eyes: Eyes, umpire: Umpire, day: Day
    ) -> None:
        setup = field.setup
        self._field = field
        self._armies = armies
        self._chain = chain
        self._eyes = eyes
        self._umpire = umpire
        self._day = day
        self._break_points = {s.name: day.break_point(s.name, s.break_point) for s in setup.sides}
        self._units = {
            side: [unit for unit in armies.units.values() if unit.side == side]
            for side in self._field.sides
        }
        self._commands = [
            (commander, self._break_point(commander.force))
            for commander in chain.commanders.values()
            if commander.force.break_point is not None or commander.force.decisive
        ]
        for objective in setup.objectives:
            if objective.held_by is not None:
                self._field.record(
                    ObjectiveHeld(self._field.now, objective.name, objective.held_by, None)
                )

    def _break_point(self, force: Force) -> float:
        if force.break_point is None:
            return self._break_points[force.side]
        return self._day.break_point(force.side, force.break_point)

    def check_objectives(self) -> None:
        """Give each objective to the side that stands on it, or has marched over it, unopposed."""
        field = self._field
        marches, self._umpire.marches = self._umpire.marches, []
        for objective in field.setup.objectives:
            at, holder = objective.at, field.holders[objective.name]
            takers = [
                taker
                for side in field.sides
                if side != holder
                and (
                    taker := self._at(side, at, constants.STANDS_ON_METRES)
                    or self._passed(side, at, marches)
                )
                and not self._at(field.opponent[side], at, constants.OPPOSES_METRES)
            ]
            if len(takers) == 1:
                self._hand_over(objective, takers[0])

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
            if dist(unit.nearest_to(*at), at) <= within and self._counts(unit):
                return unit
        return None

    def _passed(self, side: str, at: Point, marches: Sequence[tuple[Unit, Way]]) -> Unit | None:
        within = constants.STANDS_ON_METRES
        for unit, way in marches:
            near = unit.side == side and dist(way.points[0], at) <= way.efforts[-1] + within
            if near and way.nearest(at)[0] <= within and self._counts(unit):
                return unit
        return None

    def _counts(self, unit: Unit) -> bool:
        return unit.status in OBEYING and not self._chain.brigades[unit.name].quit

    def check_breaks(self) -> tuple[str, EndReason] | None:
        """Let broken commands quit. Returns the winner and the reason if a side is beaten."""
        field, brigades = self._field, self._chain.brigades
        beaten: dict[str, EndReason] = {}
        for commander, break_point in self._commands:
            force = commander.force
            his = [brigades[name] for name in self._armies.units_of[force.name]]
            share = _share_lost([brigade.unit for brigade in his])
            if commander.quit or share < break_point:
                continue
            field.record(Broke(field.now, force.name, force.side, round(share, 3)))
            for below in commander.commands():
                below.quit = True
            for brigade in his:
                brigade.withdraw_for_good()
            if force.decisive:
                beaten[force.side] = "decisive"
        for side, units in self._units.items():
            share = _share_lost(units)
            all_quit = bool(self._commands and units) and all(brigades[u.name].quit for u in units)
            if share >= self._break_points[side] or (all_quit and side not in beaten):
                field.record(Broke(field.now, side, side, round(share, 3)))
                beaten[side] = "broken"
        if not beaten:
            return None
        if len(beaten) == 1:
            self._pursue(next(iter(beaten)))
        loser, reason = min(beaten.items(), key=lambda item: item[1])
        return (DRAW if len(beaten) == 2 else field.opponent[loser]), reason

    def _pursue(self, side: str) -> None:
        """Some of a broken army's strays, and of its men who are overtaken, are taken."""
        if share := self._day.numbers.pursuit:
            for unit, men in self.overtaken(side).items():
                self._umpire.round_up(unit, int(men * share), int(unit.strays * share))

    def overtaken(self, side: str) -> dict[Unit, int]:
        """The men of each of a side's units who could not get away, if it broke now."""
        brigades = self._chain.brigades
        fresh = [
            unit
            for unit in self._field.units()
            if unit.status == "steady" and (unit.side == side or not brigades[unit.name].quit)
        ]
        return overtaken(self._field, self._units[side], fresh)

    def casualties(self, side: str) -> int:
        """A side's losses so far."""
        return sum(unit.casualties - unit.strays for unit in self._units[side])

    def points(self, side: str) -> float:
        """A side's points as things stand."""
        field = self._field
        held = fsum(o.points for o in field.setup.objectives if field.holders[o.name] == side)
        loss_points = field.setup.victory.loss_points
        return (
            held + loss_points * self.casualties(field.opponent[side]) / 1000
            if loss_points
            else held
        )

    def winner_on_points(self) -> str:
        """Who has won when time runs out."""
        field = self._field
        if field.setup.victory.needs_all:
            holders = set(field.holders.values())
            return (holders.pop() or DRAW) if len(holders) == 1 else DRAW
        first, second = field.sides
        lead = self.points(first) - self.points(second)
        return DRAW if abs(lead) < 1e-9 else first if lead > 0 else second


def _share_lost(units: list[Unit]) -> float:
    men = lost = 0
    for unit in units:
        men += unit.start_men
        lost += unit.casualties + (unit.men if unit.status in _RUNNING else 0)
    return lost / men if men else 0.0
