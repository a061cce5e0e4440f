"""Who cannot get away when an army breaks. All of it is ours.

The battle ends there, so the pursuit is reckoned and not fought. One pursuer can overtake one man.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import dist

from battlesim.core.units import Unit
from battlesim.core.words import ON_FIELD
from battlesim.engine.world.battlefield import Battlefield

_REACH_METRES = 3000.0  # An hour's march, or a quarter of an hour at the trot.


def overtaken(field: Battlefield, beaten: Sequence[Unit], fresh: Iterable[Unit]) -> dict[Unit, int]:
    """The men of each beaten unit whom the victors can reach, besides its strays.

    Those who run can all be reached. Of the rest, the victors reach those whom they head off, and
    those whom their horse ride after, less the beaten side's horse who cover the retreat.
    `fresh` are the troops of both sides who are fit for such work.
    """
    formed = [unit for unit in beaten if unit.status in ON_FIELD and unit.status != "routing"]
    reach = min(_REACH_METRES, field.sky.sight(field.now))
    barred: dict[Unit, float] = defaultdict(float)
    ridden: dict[Unit, float] = defaultdict(float)
    rearguard = []

    def near(one: Unit, units: Iterable[Unit]) -> list[Unit]:
        close = (unit for unit in units if dist(one.at, unit.at) <= reach)
        return [unit for unit in close if field.can_meet(one.at, unit.at)]

    for one in fresh:
        if one in beaten:
            rearguard.append(one)
        elif one.branch != "guns":
            quarry = near(one, formed)
            if headed := [unit for unit in quarry if _heads_off(field, one, unit)]:
                _spread(one.men, headed, barred)
            elif sabres := _sabres(one):
                _spread(sabres, quarry, ridden)
    for one in rearguard:
        if sabres := _sabres(one):
            _spread(-sabres, near(one, ridden), ridden)
    return {
        unit: unit.men
        if unit.status in ("routing", "fled")
        else min(unit.men, round(barred[unit] + max(0.0, ridden[unit])))
        for unit in beaten
    }


def _heads_off(field: Battlefield, pursuer: Unit, unit: Unit) -> bool:
    """Whether the pursuer is the nearer to the place of supply that the unit would make for."""
    side = next(side for side in field.setup.sides if side.name == unit.side)
    refuge = min(
        (place.at for place in side.supply), key=lambda at: dist(at, unit.at), default=None
    )
    return refuge is not None and dist(pursuer.at, refuge) < dist(unit.at, refuge)


def _sabres(unit: Unit) -> float:
    return unit.men if unit.branch == "horse" else unit.men * unit.horse / unit.start_men


def _spread(pursuers: float, units: Sequence[Unit], tally: dict[Unit, float]) -> None:
    men = sum(unit.men for unit in units)
    for unit in units:
        tally[unit] += pursuers * unit.men / men
