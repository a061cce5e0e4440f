"""What a general expects of an attack under these numbers. The reckoning is ours."""

from math import comb, fsum
from typing import get_args

from battlesim.core.protocols.forecast import Forecast
from battlesim.core.words import Shelter
from battlesim.rules.combat.disorder_points.numbers import DisorderNumbers, FireNumbers
from battlesim.rules.combat.reckoning import (
    TURNS_AN_HOUR,
    by_fire_and_steel,
    chance_of,
    steepness,
    times,
)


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
        times(1.0, 1 - chance_of(fire.save_on)), 1 + extra["terrain"] / defending
    )
    dispersed = by_fire_and_steel(
        times(fire.formations["open_order"], fire.formations["line"])
        * times(chance_of(fire.hit_on), chance_of(fire.hit_on - fire.modifiers["open_order"])),
        defending / (defending + extra["against_open_order"]),
    )
    an_hour = TURNS_AN_HOUR * _points_a_turn(fire) / (numbers.removed_at - usual)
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
        cannonade=an_hour * standard.foot / standard.guns,
    )


def _points_a_turn(fire: FireNumbers) -> float:
    """That the fire of a standard unit causes, in the open."""
    hit, dice = chance_of(fire.hit_on), fire.dice
    return fsum(
        comb(dice, hits) * hit**hits * (1 - hit) ** (dice - hits) * chance_of(score)
        for hits, score in enumerate(fire.disorder_on[:dice], 1)
    )
