"""What a general expects of an attack under these numbers. The reckoning is ours."""

from math import fsum, sqrt
from statistics import fmean

from battlesim.core.protocols.forecast import Forecast
from battlesim.rules.combat.efficiency_boxes.melee import exchange_rate
from battlesim.rules.combat.efficiency_boxes.numbers import PERCENTAGE_DICE, BoxesNumbers
from battlesim.rules.combat.reckoning import (
    TURNS_AN_HOUR,
    by_fire_and_steel,
    even_odds,
    steepness,
    times,
)


def forecast(numbers: BoxesNumbers) -> Forecast:
    """Lines trade volleys, after those that the defender fires while the attacker comes up."""
    fire, melee, regiment = numbers.fire, numbers.melee, numbers.regiment
    box = fmean(numbers.vulnerability["average"])

    def pairs(lead: int) -> float:
        return times(exchange_rate(lead, melee.sides), 1.0)

    floors = [0.0, *(row.to for row in fire.efficiency)]
    rolls = zip(fire.efficiency, floors, strict=False)
    efficiency = fsum(row.factor * (row.to - floor) for row, floor in rolls) / PERCENTAGE_DICE
    line = fire.front["line"] * fire.ranges["musket"][0].share
    a_volley = efficiency / (box * numbers.boxes)  # The share of a regiment that a stand fells.
    opening = line * fire.normal_turn.actions * a_volley
    an_hour = TURNS_AN_HOUR * fire.normal_turn.volleys * fire.ranges["field"][-1].share * a_volley
    bears = min(numbers.morale.shaken_at / numbers.boxes, 1.0)
    dispersed = times(fire.front["open_order"], fire.front["line"] * fire.target["dispersed"])
    battery = times(fire.battery * fire.ranges["field"][:2][-1].share, line)
    riders = melee.arm["light_cavalry"], melee.arm["heavy_cavalry"]
    charge = fmean(pairs(arm - melee.arm["infantry"]) for arm in riders)
    return Forecast(
        horseman=by_fire_and_steel(1.0, charge * regiment.foot / regiment.horse),
        gun=battery * regiment.foot / numbers.battery.guns,
        shaken=by_fire_and_steel(1.0, pairs(melee.modifiers["shaken"])),
        quality={
            quality: by_fire_and_steel(
                fmean(factors) / box, pairs(melee.quality[quality] - melee.quality["average"])
            )
            for quality, factors in numbers.vulnerability.items()
        },
        # The attacker chooses between shooting it out and storming it.
        cover={
            cover: min(sqrt(times(1.0, share)), pairs(melee.cover[cover]))
            for cover, share in fire.cover.items()
        },
        flank=by_fire_and_steel(
            times(fire.target["enfiladed"], 1.0), pairs(melee.modifiers["flank"])
        ),
        even_odds=even_odds(opening, bears, max(dispersed, 1.0)),
        steepness=steepness(bears * numbers.boxes),
        open_order=dispersed > 1,
        cannonade=an_hour * fire.battery * regiment.foot / numbers.battery.guns,
    )
