"""Objectives, break points, and who has won."""

from math import dist

from battlesim.core.measures import Point
from battlesim.core.records import Broke, ObjectiveHeld
from battlesim.core.result import DRAW, EndReason
from battlesim.core.units import Unit
from battlesim.core.words import OBEYING
from battlesim.engine import figures
from battlesim.engine.armies import Armies

_RUNNING = frozenset({"routing", "fled"})


class Judge:
    """Keeps the score of one battle."""

    def __init__(self, armies: Armies) -> None:
        setup = armies.field.setup
        self._armies = armies
        self._field = armies.field
        self._break_points = {side.name: side.break_point for side in setup.sides}
        self._units = {
            side: [unit for unit in armies.units.values() if unit.side == side]
            for side in self._field.sides
        }
        self._commands = [
            commander
            for commander in armies.commanders.values()
            if commander.force.break_point is not None or commander.force.decisive
        ]
        for objective in setup.objectives:
            if objective.held_by is not None:
                self._field.record(
                    ObjectiveHeld(self._field.now, objective.name, objective.held_by, None)
                )

    def check_objectives(self) -> None:
        """Give each objective to the side that stands on it unopposed."""
        field = self._field
        for objective in field.setup.objectives:
            holder = field.holders[objective.name]
            for side in field.sides:
                taker = (
                    None
                    if side == holder
                    else self._at(side, objective.at, figures.STANDS_ON_METRES)
                )
                if taker and not self._at(
                    field.opponent[side], objective.at, figures.OPPOSES_METRES
                ):
                    field.holders[objective.name] = side
                    field.record(ObjectiveHeld(field.now, objective.name, side, taker.name))
                    self._armies.changed_hands.add(objective.name)
                    self._armies.brigades[taker.name].has_news("objective taken")
                    witnesses = self._armies.lookout.who_sees(field.opponent[side], objective.at)
                    witness = min(witnesses, key=lambda w: dist(w.at, objective.at), default=None)
                    if witness is not None:
                        self._armies.brigades[witness.name].has_news("objective lost")

    def _at(self, side: str, at: Point, within: float) -> Unit | None:
        for unit in self._field.around(side, *at, within):
            if unit.status in OBEYING and dist(unit.nearest_to(*at), at) <= within:
                return unit
        return None

    def check_breaks(self) -> tuple[str, EndReason] | None:
        """Let broken commands quit. Returns the winner and the reason if a side is beaten."""
        field = self._field
        beaten: dict[str, EndReason] = {}
        for commander in self._commands:
            force = commander.force
            share = _share_lost([brigade.unit for brigade in commander.brigades])
            if commander.quit or share < (force.break_point or self._break_points[force.side]):
                continue
            field.record(Broke(field.now, force.name, force.side, round(share, 3)))
            for below in commander.commands():
                below.quit = True
            for brigade in commander.brigades:
                brigade.withdraw_for_good()
            if force.decisive:
                beaten[force.side] = "decisive"
        for side, units in self._units.items():
            share = _share_lost(units)
            if share >= self._break_points[side]:
                field.record(Broke(field.now, side, side, round(share, 3)))
                beaten[side] = "broken"
        if not beaten:
            return None
        loser, reason = min(beaten.items(), key=lambda item: item[1])
        return (DRAW if len(beaten) == 2 else field.opponent[loser]), reason

    def casualties(self, side: str) -> int:
        """A side's losses so far."""
        return sum(unit.casualties for unit in self._units[side])

    def points(self, side: str) -> float:
        """A side's points as things stand."""
        field = self._field
        held = sum(o.points for o in field.setup.objectives if field.holders[o.name] == side)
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
