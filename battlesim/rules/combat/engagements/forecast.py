"""What a general expects of an engagement under these numbers. The reckoning is ours."""

from math import sqrt
from statistics import fmean

from battlesim.core.protocols.forecast import Forecast
from battlesim.rules.combat.engagements.numbers import Brigade, EngagementNumbers
from battlesim.rules.combat.reckoning import TURNS_AN_HOUR, chance_of, steepness, times


def forecast(numbers: EngagementNumbers) -> Forecast:
    """Worth goes by the hits that troops give, and those that they can stand. Both sides roll at
    once, and a square has no flanks, so an attack in the open needs only equal numbers."""
    rule, foot, battery = numbers.engagement, numbers.brigades["infantry"], numbers.battery
    usual, nerve = numbers.troops["average"].combat, numbers.troops["average"].morale

    def hit(sides: int) -> float:
        return chance_of(rule.needs, sides)

    def in_men(gives: float, stands: int) -> float:
        return foot.men * sqrt(times(gives, foot.dice * hit(usual)) * stands / foot.hits)

    def a_rider(horse: Brigade) -> float:
        return in_men(horse.dice * hit(usual), horse.hits) / horse.men

    against_cover = times(min(rule.against_cover, foot.dice), foot.dice)
    rounds = max(1.0, times(foot.hits, foot.dice * hit(usual)))
    harm = {"always": against_cover, "assault": 1 - (1 - against_cover) / rounds}
    shot = numbers.bombardment
    an_hour = TURNS_AN_HOUR * numbers.actions * chance_of(shot.needs[-1], shot.foot)
    return Forecast(
        horseman=fmean(
            [a_rider(numbers.brigades["light_cavalry"]), a_rider(numbers.brigades["heavy_cavalry"])]
        ),
        gun=in_men(hit(rule.guns), battery.hits) / battery.guns,
        # Its losses are counted already. This is its chance of standing after a lost round.
        shaken=times(nerve - numbers.shaken * foot.hits, nerve),
        quality={
            quality: sqrt(times(hit(troops.combat), hit(usual)))
            for quality, troops in numbers.troops.items()
        },
        cover={cover: 1 / sqrt(harm[lasts]) for cover, lasts in rule.cover.items()},
        flank=1.0,
        even_odds=1.0,
        steepness=steepness(foot.hits),
        cannonade=an_hour * foot.men / foot.hits / battery.guns,
    )
