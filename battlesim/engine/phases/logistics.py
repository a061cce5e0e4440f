"""The logistics phase: lines of supply, fatigue, hunger and stragglers; headquarters move."""

from battlesim.engine import constants
from battlesim.engine.phases.endurance import Endurance
from battlesim.engine.phases.headquarters import HeadquartersMoves
from battlesim.engine.phases.supply import Supply
from battlesim.engine.world.battlefield import Battlefield


class Logistics:
    """The logistics of one battle. Ammunition trains are SimPy processes, in `supply.py`."""

    def __init__(
        self,
        field: Battlefield,
        supply: Supply,
        endurance: Endurance,
        headquarters: HeadquartersMoves,
    ) -> None:
        self._field = field
        self._supply = supply
        self._endurance = endurance
        self._headquarters = headquarters

    def play(self) -> None:
        """After the turn's fighting; and once before the first turn, to trace supply."""
        turn = self._field.turn
        if turn % constants.SUPPLY_TRACED_EVERY == 0:
            self._supply.trace()
        if turn:
            self._endurance.reckon()
            self._headquarters.move()
