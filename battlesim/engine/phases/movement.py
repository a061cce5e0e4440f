"""The movement phase: the movement system says where activated units go, and the umpire puts them
there."""

from battlesim.core.protocols.outcomes import Move
from battlesim.core.protocols.systems import Activation
from battlesim.core.units import Unit
from battlesim.core.words import OBEYING
from battlesim.engine.command.tasks.stoppages import Stoppages
from battlesim.engine.phases.supply import Supply
from battlesim.engine.phases.umpire import Umpire
from battlesim.engine.world.battlefield import Battlefield


class Movement:
    """The moves of one battle."""

    def __init__(self, field: Battlefield, umpire: Umpire, supply: Supply) -> None:
        self._field = field
        self._umpire = umpire
        self._supply = supply
        self._stoppages = Stoppages(field)

    def play(self, activation: Activation) -> None:
        """Move the activated units, all together."""
        moves = self._field.movement.moves(activation)
        self._umpire.move(map(self._within_supply, moves) if activation.in_supply else moves)
        if self._field.listening and activation.move > 0:
            self._stoppages.note_free_to_move(activation.units)

    def end_turn(self) -> None:
        """Record why units stand short of their goals."""
        if self._field.listening:
            self._stoppages.record()

    def follow_up(self, cause: Activation) -> list[Unit]:
        """Take won ground, and pursue. Returns the pursuers who have caught their quarry.

        A pursuit is not itself followed by another.
        """
        umpire, movement = self._umpire, self._field.movement
        follow_ups, umpire.follow_ups = umpire.follow_ups, []
        pursuers = []
        for follow_up in follow_ups:
            unit, to = follow_up.unit, follow_up.to
            gone = isinstance(to, Unit) and (cause.pursuit or to.men == 0 or to.status == "fled")
            if (
                unit.status in OBEYING
                and not gone
                and (move := movement.follow_up(unit, to, follow_up.metres))
            ):
                move = self._within_supply(move) if cause.in_supply else move
                pursuers += umpire.move([move], forced=True)
        return pursuers

    def _within_supply(self, move: Move) -> Move:
        """A move cut short, by thirds, at the last point that supply still reaches."""
        unit, way = move.unit, move.way
        if way is None or not unit.supplied or self._supply.reaches(unit.side, way.points[-1]):
            return move
        if not self._supply.reaches(unit.side, unit.at):
            return move  # It draws on a neighbour, and has no line of its own to keep.
        parts = (way.until(way.efforts[-1] * third / 3) for third in (2, 1))
        short = next((p for p in parts if self._supply.reaches(unit.side, p.points[-1])), None)
        return Move(unit, short, move.facing, move.formation, move.spent if short else 0.0)
