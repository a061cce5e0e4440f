"""What a general reads off the odds table. The reckoning is ours."""

from collections.abc import Sequence
from math import exp, log
from statistics import fmean, linear_regression

from battlesim.core.protocols.forecast import Forecast
from battlesim.rules.combat.odds_table.numbers import OddsNumbers
from battlesim.rules.combat.odds_table.table import read_odds, read_result
from battlesim.rules.combat.reckoning import TURNS_AN_HOUR, chance_of

_FLATTEST = 0.5  # Numbers are taken to tell this much, even on a table where they do not.


def forecast(numbers: OddsNumbers) -> Forecast:
    """A curve is fitted to who retreats in each column, and a shift is worth a column's men."""
    shifts, men, situation = numbers.shifts, numbers.strength.men, numbers.shifts.situation
    ratios = [log(read_odds(heading)) for heading in numbers.table]
    successes = [_log_odds(cells) for cells in numbers.table.values()]
    slope = max(linear_regression(ratios, successes).slope, _FLATTEST)
    column = (max(ratios) - min(ratios)) / (len(ratios) - 1)

    def shifted(columns: float) -> float:
        return exp(column * min(max(columns, -len(ratios)), len(ratios)))

    formed, dispersed = shifts.attacking_in["line"], shifts.attacking_in["open_order"]
    lead = max(formed, dispersed) - shifts.defending_in["line"]
    a_step = fmean([men["light_cavalry"], men["heavy_cavalry"]])
    guns = numbers.fire.guns
    an_hour = TURNS_AN_HOUR * chance_of(guns.hits_on[max(guns.hits_on)]) / guns.per_die
    return Forecast(
        # Horse are blown, or meet a square, about as often as they charge.
        horseman=men["infantry"] / a_step * shifted(situation["charge"] / 2),
        gun=men["infantry"] / numbers.strength.guns,
        shaken=shifted(situation["shaken"]),
        quality={
            quality: shifted(shift - shifts.quality["average"])
            for quality, shift in shifts.quality.items()
        },
        cover={cover: shifted(-shift) for cover, shift in shifts.cover.items()},
        flank=shifted(situation["flank"]),
        even_odds=exp(fmean(ratios) - fmean(successes) / slope) / shifted(lead),
        steepness=slope,
        open_order=dispersed > formed,
        cannonade=an_hour * numbers.fire.hit * men["infantry"],
    )


def _log_odds(cells: Sequence[str]) -> float:
    """That the defender retreats, rather than the attacker. Half a cell each keeps it finite."""
    results = [read_result(cell) for cell in cells]
    won = sum(result.defender.retreats for result in results)
    lost = sum(result.attacker.retreats for result in results)
    return log((won + 0.5) / (lost + 0.5))
