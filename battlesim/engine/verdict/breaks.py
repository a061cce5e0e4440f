"""Break points. Under tabletop rules, the battle ends when a side reaches its own."""

from collections.abc import Sequence
from typing import NamedTuple

from battlesim.core.records import Broke
from battlesim.core.result import DRAW, EndReason, Margin
from battlesim.core.setup import Force
from battlesim.core.units import Unit
from battlesim.engine.calibration import Day
from battlesim.engine.command.chain import Chain
from battlesim.engine.command.commander import Commander
from battlesim.engine.verdict.strength import Strength, share_lost
from battlesim.engine.world.armies import Armies
from battlesim.engine.world.battlefield import Battlefield


class Verdict(NamedTuple):
    """How a battle ended. `Result` says what each field means."""

    winner: str
    end_reason: EndReason
    margin: Margin
    decided: int | None


class Breaks:
    """The break points of one battle's sides and commands."""

    def __init__(self, field: Battlefield, armies: Armies, chain: Chain, day: Day) -> None:
        self._field = field
        self._troops = {
            name: [armies.units[unit] for unit in armies.units_of[name]]
            for name in chain.commanders
        }
        self._chain = chain
        self._day = day
        self.strength = {side: Strength(side, field, armies) for side in field.sides}
        self.latest: dict[str, int] = {}
        """When each side or command last gave way."""
        self.of_side = {s.name: day.break_point(s.name, s.break_point) for s in field.setup.sides}
        self._of_command = {
            commander: self._break_point(commander.force)
            for commander in chain.commanders.values()
            if commander.force.break_point is not None or commander.force.decisive
        }

    def _break_point(self, force: Force) -> float:
        if force.break_point is None:
            return self.of_side[force.side]
        return self._day.break_point(force.side, force.break_point)

    def troops(self, commander: Commander) -> Sequence[Unit]:
        """All the units under a commander."""
        return self._troops[commander.name]

    def commands_that_break(self) -> list[Commander]:
        """Those that have now reached their own break points. They take no more orders."""
        broken = []
        for commander, break_point in self._of_command.items():
            if not commander.quit and (share := share_lost(self.troops(commander))) >= break_point:
                self.record(commander.name, commander.side, share, "losses")
                for force in (commander, *commander.below.values()):
                    force.quit = True
                broken.append(commander)
        return broken

    def has_all_quit(self, side: str) -> bool:
        """Whether every unit of a side is in a command that has broken."""
        units = self.strength[side].units
        return bool(units) and all(self._chain.brigades[unit.name].quit for unit in units)

    def side_share(self, side: str) -> float | None:
        """The share that a side has lost, if that reaches its break point."""
        strength, break_point = self.strength[side], self.of_side[side]
        whole = share_lost(strength.units)
        if whole == 0 or break_point >= 1:
            return whole if whole >= break_point else None
        share = share_lost(strength.at_hand(), strength.least_men)
        return share if share >= break_point else None

    def record(self, force: str, side: str, share: float, cause: str) -> None:
        """A side or a command has given way."""
        self.latest[force] = self._field.now
        self._field.record(Broke(self._field.now, force, side, round(share, 3), cause))

    def check(self) -> Verdict | None:
        """Let broken commands quit the fight. A verdict, if a side is beaten."""
        field = self._field
        beaten: dict[str, EndReason] = {}
        for commander in self.commands_that_break():
            for unit in self.troops(commander):
                self._chain.brigades[unit.name].retreat(None)
            if commander.force.decisive:
                beaten[commander.side] = "decisive"
        for side, strength in self.strength.items():
            share = self.side_share(side)
            if share is not None or (side not in beaten and self.has_all_quit(side)):
                self.record(side, side, share or share_lost(strength.units), "losses")
                beaten[side] = "broken"
        if not beaten:
            return None
        loser, reason = min(beaten.items(), key=lambda item: item[1])
        if len(beaten) == 2:
            return Verdict(DRAW, reason, "draw", None)
        return Verdict(field.opponent[loser], reason, "rout", field.now)
