"""What a general expects of an attack under these numbers. The reckoning is ours."""

from typing import get_args

from battlesim.core.protocols.forecast import Forecast
from battlesim.core.words import Shelter
from battlesim.rules.combat.disorder_points.numbers import DisorderNumbers
from battlesim.rules.combat.reckoning import by_fire_and_steel, steepness, times


def forecast(numbers: DisorderNumbers) -> Forecast:
    """Skirmishing on equal terms, and then a close combat in which the defender has more dice."""
    fire, close, standard = numbers.fire, numbers.close_combat, numbers.standard
    extra, usual = close.advantages, numbers.troops["average"].points
    defending = close.dice + extra["infantry_defending"]

    def rated(points: float) -> float:
        """In a close combat, against average troops who are in order."""
        if close.dice_less_points:
            return max(close.dice - points, 1) / max(close.dice - usual, 1)
        fewer = 1 + extra["fewer_points"] / close.dice
        return fewer if points < usual else 1 / fewer if points > usual else 1.0

    shelter = by_fire_and_steel(
        times(1.0, 1 - _chance(fire.save_on)), 1 + extra["terrain"] / defending
    )
    dispersed = by_fire_and_steel(
        times(fire.formations["open_order"], fire.formations["line"])
        * times(_chance(fire.hit_on), _chance(fire.hit_on - fire.modifiers["open_order"])),
        defending / (defending + extra["against_open_order"]),
    )
    return Forecast(
        horseman=by_fire_and_steel(1.0, standard.foot / standard.horse),
        gun=standard.foot / standard.guns,
        shaken=by_fire_and_steel(1.0, rated(usual + numbers.shaken_at)),
        quality={
            quality: by_fire_and_steel(
                (numbers.removed_at - troops.points) / (numbers.removed_at - usual),
                rated(troops.points),
            )
            for quality, troops in numbers.troops.items()
        },
        cover=dict.fromkeys(get_args(Shelter), shelter),
        flank=by_fire_and_steel(1.0, 1 + extra["flank_or_rear"] / close.dice),
        even_odds=by_fire_and_steel(1.0, defending / close.dice) / max(dispersed, 1.0),
        steepness=steepness(numbers.removed_at - usual),
        open_order=dispersed > 1,
    )


def _chance(score: int) -> float:
    """That a d6 shows so much or more."""
    return min(max(7 - score, 0), 6) / 6
