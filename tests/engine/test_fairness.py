"""Many battles between armies that are alike but for one thing."""

from dataclasses import replace
from statistics import fmean

import pytest
from scipy.stats import binomtest

from battlesim.core.measures import MINUTE
from battlesim.core.setup import Objective, Side
from tests.support import advance, fight, ground, headquarters, order, setup, unit

pytestmark = pytest.mark.statistics
RULES = pytest.mark.parametrize("rules", ["cohesion", "division-commander", "corsican-ogre"])
UNLIKELY = 1e-3
MIDDLE = (0, 0)


def army(side, names, sign, **troops):
    """Two brigades, horse and guns, 1,500 m from the middle, and their orders to take it."""
    posts = [(-200, 1500), (200, 1500), (700, 1500), (-600, 1500)]
    left, right, horse, guns = [(sign * x, sign * y) for x, y in posts]
    forces = [
        headquarters(f"{side} HQ", side, (0, sign * 2000)),
        unit(names[0], side, left, **troops),
        unit(names[1], side, right, **troops),
        unit(names[2], side, horse, "light_cavalry", 600),
        unit(names[3], side, guns, "foot_artillery", 160, guns=8),
    ]
    return forces, [advance(name, MIDDLE) for name in names]


def meeting(blue_names="ABCD", red_names="WXYZ", south="blue", **blue_troops):
    sign = -1 if south == "blue" else 1
    blue, blue_orders = army("blue", blue_names, sign, **blue_troops)
    red, red_orders = army("red", red_names, -sign)
    return setup(blue + red, blue_orders + red_orders, objectives=(Objective("Middle", MIDDLE),))


def wins(made, rules, seeds):
    winners = [fight(made, rules=rules, seed=seed, records=False).winner for seed in seeds]
    return winners.count("blue"), winners.count("red")


@RULES
@pytest.mark.parametrize("first", ["named first", "named last", "listed last", "in the north"])
def test_mirrored_armies_each_win_half(rules, first):
    made, seeds = {
        "named first": (meeting(), range(300)),
        "named last": (meeting("WXYZ", "ABCD"), range(300, 600)),
        "listed last": (replace(meeting(), sides=(Side("red"), Side("blue"))), range(600, 900)),
        "in the north": (meeting(south="red"), range(900, 1200)),
    }[first]
    blue, red = wins(made, rules, seeds)
    assert blue + red > 150
    assert binomtest(blue, blue + red).pvalue > UNLIKELY


@RULES
@pytest.mark.parametrize("edge", [{"men": 3200}, {"quality": "elite"}], ids=["men", "quality"])
def test_more_men_and_better_troops_each_help(rules, edge):
    """With 400 battles, an edge that wins 65% of them is missed once in a hundred times."""
    blue, red = wins(meeting(**edge), rules, range(400))
    assert binomtest(blue, blue + red, alternative="greater").pvalue < UNLIKELY


@RULES
@pytest.mark.parametrize(
    "cover",
    [
        ("village", "POINT (0 0)"),
        ("earthwork", "LINESTRING (-600 -20, 600 -20)"),
        ("wall", "LINESTRING (-600 -20, 600 -20)"),
    ],
    ids=lambda cover: cover[0],
)
def test_cover_helps(rules, cover):
    def held(*features):
        forces = [unit("A", "blue", (0, -1600), men=3600), unit("Z", "red", MIDDLE, men=1600)]
        objective = Objective("Middle", MIDDLE, held_by="red")
        made = setup(forces, [advance("A", MIDDLE)], objectives=(objective,), map=ground(*features))
        results = (fight(made, rules=rules, seed=seed, records=False) for seed in range(200))
        return {result.seed for result in results if result.winner == "red"}

    covered, bare = held(cover), held()
    turned = binomtest(len(covered - bare), len(covered ^ bare), alternative="greater")
    assert turned.pvalue < UNLIKELY


@RULES
def test_five_minutes_delay_to_a_bombardment_lies_between_none_and_ten(rules):
    def far_losses(minutes):
        forces = [
            unit("Guns", "blue", MIDDLE, "foot_artillery", 480, guns=24, facing=0),
            unit("Near", "red", (-400, 500)),
            unit("Far", "red", (400, 650)),
        ]
        shift = order("Guns", "bombard", "Far", sender="Guns", sent=minutes * MINUTE)
        made = setup(forces, [shift], turns=1)
        results = (fight(made, rules=rules, seed=seed, records=False) for seed in range(300))
        return fmean(result.units["Far"].casualties for result in results)

    on_time, late, later = (far_losses(minutes) for minutes in (0, 5, 10))
    assert later == 0
    assert 0.3 * on_time < late < 0.7 * on_time
