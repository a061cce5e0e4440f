"""The victory phase: whether anybody has given way, and whether the battle is over."""

from battlesim.core.result import DRAW
from battlesim.core.units import Unit
from battlesim.engine.calibration import Day
from battlesim.engine.command.chain import Chain
from battlesim.engine.phases.umpire import Umpire
from battlesim.engine.verdict.breaks import Breaks, Verdict
from battlesim.engine.verdict.objectives import Objectives
from battlesim.engine.verdict.overtaken import overtaken
from battlesim.engine.verdict.retreat import Retreats
from battlesim.engine.world.armies import Armies
from battlesim.engine.world.battlefield import Battlefield


class Judge:
    """Keeps the score of one battle."""

    def __init__(
        self,
        field: Battlefield,
        armies: Armies,
        chain: Chain,
        objectives: Objectives,
        umpire: Umpire,
        day: Day,
    ) -> None:
        self._field = field
        self._objectives = objectives
        self._umpire = umpire
        self._pursuit = day.numbers.pursuit
        self.breaks = Breaks(field, armies, chain, day)
        self._retreats = None
        if getattr(field.tactics, "fights_on", False):
            worth = getattr(field.tactics, "worth", _men)
            self._retreats = Retreats(field, chain, self.breaks, worth)

    def play(self) -> Verdict | None:
        """The verdict, if the battle ends with this turn."""
        collapses, self._umpire.collapses = self._umpire.collapses, []
        if self._retreats is not None:
            return self._retreats.check(collapses)
        verdict = self.breaks.check()
        if verdict is not None and verdict.winner != DRAW and self._pursuit:
            # The battle stops here, so the pursuit is reckoned and not fought.
            for unit, men in self.overtaken(self._field.opponent[verdict.winner]).items():
                share = self._pursuit
                self._umpire.round_up(unit, int(men * share), int(unit.strays * share))
        return verdict

    def at_the_end(self) -> Verdict:
        """When time runs out: an army that is in retreat has lost, and otherwise points decide."""
        if self._retreats is not None and (verdict := self._retreats.verdict()):
            return verdict
        winner = self._winner_on_points()
        is_open = winner == DRAW and not self._field.setup.objectives
        if is_open and self._retreats is not None and (verdict := self._retreats.by_the_field()):
            return verdict
        return Verdict(winner, "time", "draw" if winner == DRAW else "points", None)

    def _winner_on_points(self) -> str:
        field = self._field
        if field.setup.victory.needs_all:
            holders = set(field.holders.values())
            return (holders.pop() or DRAW) if len(holders) == 1 else DRAW
        first, second = field.sides
        lead = self.points(first) - self.points(second)
        return DRAW if abs(lead) < 1e-9 else first if lead > 0 else second

    def overtaken(self, side: str) -> dict[Unit, int]:
        """The men of each of a side's units who could not get away, if it broke now."""
        fresh = [
            unit
            for unit in self._field.units()
            if unit.status == "steady" and (unit.side == side or not unit.retreating)
        ]
        return overtaken(self._field, self.breaks.strength[side].units, fresh)

    def casualties(self, side: str) -> int:
        """A side's losses so far."""
        return sum(unit.casualties - unit.strays for unit in self.breaks.strength[side].units)

    def prisoners(self, side: str) -> int:
        """Those of them who were taken."""
        return sum(unit.prisoners for unit in self.breaks.strength[side].units)

    def points(self, side: str) -> float:
        """A side's points as things stand."""
        field, held = self._field, self._objectives.points(side)
        return held + field.setup.victory.loss_points * self.casualties(field.opponent[side]) / 1000


def _men(unit: Unit) -> float:
    return unit.men if unit.status == "steady" else unit.men / 2
