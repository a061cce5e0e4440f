"""Whole fights under `cohesion`: what must never hurt, and what must not matter.

Each is fought at a range of odds, so that no refitting of the numbers hides a difference at 0 or
100%. Two fights that are compared share their seeds.
"""

from dataclasses import replace
from functools import cache
from itertools import pairwise
from math import cos, radians, sin
from random import Random
from statistics import fmean

import pytest
import shapely
import shapely.affinity
from scipy.stats import ttest_rel

from battlesim.core.measures import MINUTE
from battlesim.core.setup import Objective
from tests.rules.cohesion_table import (
    COVERS,
    POST,
    UNLIKELY,
    blue,
    clearly_more,
    fought,
    red,
)
from tests.support import EXACT, advance, fight, ground, headquarters, records, setup

slow = pytest.mark.statistics
FARM = (Objective("Farm", POST, held_by="red"),)


def odds(seed):
    """From 0.7 to 3.4 to one."""
    return 0.7 * 1.11 ** (seed % 16)


# What never hurts


@cache
def won(side, key=None, value=None, seeds=96):
    """The seeds in which a side wins, if its troops or the ground are changed so."""
    land = ground(*[COVERS[value]] if key == "cover" and value else [])
    wins = set()
    for seed in range(seeds):
        attack = [blue(f"A{x}", (x, -1300), men=round(2000 * odds(seed))) for x in (-250, 250)]
        troops = [*attack, *(red(f"Z{x}", (x, 0), men=2000) for x in (-130, 130))]
        if key not in (None, "cover"):
            troops = [with_(key, value, each) if each.side == side else each for each in troops]
        orders = [advance(each.name, POST) for each in attack]
        more = {"objectives": FARM, "map": land, "turns": 24, "break_point": 0.5}
        if fought(troops, orders, seed=seed, records=False, **more).winner == side:
            wins.add(seed)
    return wins


def with_(key, value, force):
    return replace(force, **{key: round(force.men * value) if key == "men" else value})


def assert_each_step_is_no_worse_and_the_last_is_better(steps):
    assert not any(clearly_more(worse, better) for worse, better in pairwise(steps))
    assert clearly_more(steps[-1], steps[0])


@slow
@pytest.mark.parametrize("side", ["blue", "red"], ids=["attacker", "defender"])
@pytest.mark.parametrize(
    ("key", "values"),
    [
        ("men", [0.6, 0.8, 1, 1.3, 1.7]),
        ("quality", ["militia", "poor", "average", "good", "elite"]),
        ("effectiveness", [0.7, 1, 1.4]),
        ("fatigue", ["exhausted", "tired", "fresh"]),
    ],
    ids=["men", "quality", "effectiveness", "rest"],
)
def test_more_men_better_troops_and_rest_never_hurt(side, key, values):
    assert_each_step_is_no_worse_and_the_last_is_better([won(side, key, v) for v in values])


@slow
@pytest.mark.parametrize("cover", COVERS)
def test_cover_never_hurts(cover):
    # A gain of ten points, with a sixth of the pairs differing, needs some 200 pairs to show.
    steps = [won("red", "cover", each, seeds=224) for each in (None, cover)]
    assert_each_step_is_no_worse_and_the_last_is_better(steps)


# What does not matter

FEATURES = [
    ("village", "POLYGON ((-150 -100, 150 -100, 150 150, -150 150, -150 -100))"),
    ("woods", "POLYGON ((700 -900, 1300 -900, 1300 -300, 700 -300, 700 -900))"),
    ("stream", "LINESTRING (-3000 -600, 3000 -1100)"),
    ("hill", "POLYGON ((-1400 -200, -300 -200, -300 700, -1400 700, -1400 -200))", "Knoll", 20),
]
SHIFTS = {
    "turned a quarter": (90, 0, 0),
    "turned askew": (217, 0, 0),
    "moved": (0, 41_337, -72_519),
}


@cache
def mapped(degrees, east, north):
    def shifted(wkt):
        turned = shapely.affinity.rotate(shapely.from_wkt(wkt), degrees, origin=(0, 0))
        return shapely.affinity.translate(turned, east, north).wkt

    return ground(*((kind, shifted(wkt), *more) for kind, wkt, *more in FEATURES))


def all_arms(seed, doctrine, shift, with_map):
    """An attack by all arms, on a field that is turned anticlockwise and then moved.

    Sight is good to 25 m, so a line that grazes a corner may be open on one field and not on the
    other. Each seed has places of its own, so that no such line is in every battle.
    """
    draw = Random(seed)
    degrees, east, north = shift
    c, s = cos(radians(degrees)), sin(radians(degrees))

    def at(x, y):
        x, y = x + draw.uniform(-50, 50), y + draw.uniform(-50, 50)
        return east + x * c - y * s, north + x * s + y * c

    staff, men = replace(EXACT, doctrine=doctrine), round(1800 * odds(seed))
    north_, south = ({"facing": (bearing - degrees) % 360} for bearing in (0, 180))
    forces = [
        headquarters("blue HQ", "blue", at(40, -2300), staff=staff),
        blue("Left", at(-330, -1800), men=men, **north_),
        blue("Right", at(310, -1750), men=men, **north_),
        blue("Horse", at(900, -1900), "light_cavalry", 700, **north_),
        blue("Guns", at(-800, -1700), "foot_artillery", 160, guns=8, **north_),
        headquarters("red HQ", "red", at(-30, 900), staff=staff),
        red("Garrison", at(10, 0), men=1800, **south),
        red("Support", at(380, 220), men=1500, **south),
        red("Battery", at(-450, 30), "foot_artillery", 120, guns=6, **south),
    ]
    more = {"map": mapped(*shift)} if with_map else {}
    farm = Objective("Farm", at(0, 0), held_by="red")
    return setup(forces, [advance("blue HQ", farm.at)], objectives=(farm,), turns=30, **more)


@cache
def fields(doctrine, shift, with_map, seeds):
    made = (all_arms(seed, doctrine, shift, with_map) for seed in range(seeds))
    return [fight(each, rules="cohesion", seed=n, records=False) for n, each in enumerate(made)]


@pytest.mark.parametrize("shift", SHIFTS)
@pytest.mark.parametrize("doctrine", ["scripted", "balanced"])
@pytest.mark.parametrize(("with_map", "seeds"), [(False, 16), pytest.param(True, 400, marks=slow)])
def test_turning_or_moving_the_whole_field_changes_no_chance(doctrine, shift, with_map, seeds):
    here, there = (fields(doctrine, s, with_map, seeds) for s in ((0, 0, 0), SHIFTS[shift]))
    wins, other_wins = ({r.seed for r in rs if r.winner == "blue"} for rs in (here, there))
    assert 0 < len(wins) < seeds
    assert not clearly_more(wins, other_wins)
    assert not clearly_more(other_wins, wins)
    for side in ("blue", "red"):
        lost, other_lost = ([r.sides[side].casualties for r in rs] for rs in (here, there))
        assert lost == other_lost or ttest_rel(lost, other_lost).pvalue > UNLIKELY


# Minutes count


def late(minutes, seed, turns):
    """An attack from 1.5 km or so, on an order that is so many minutes late."""
    forces = [blue(at=(0, -1200 - 37 * seed), men=4800), red(men=1200)]
    order = advance("A", "Z", sender="A", sent=minutes * MINUTE)
    return fought(forces, [order], seed=seed, turns=turns)


def test_an_attack_that_is_five_minutes_late_has_got_half_as_far_behind_as_one_that_is_ten():
    none, five, ten = (late(minutes, 0, 2).units["A"].y for minutes in (0, 5, 10))
    assert five == pytest.approx((none + ten) / 2, abs=(none - ten) / 4)
    assert none > ten


def test_it_closes_later_than_one_that_is_on_time_and_sooner_than_one_that_is_ten_minutes_late():
    def closes(minutes):
        return fmean(records(late(minutes, seed, 12), "melee")[0].t for seed in range(16))

    assert closes(0) < closes(5) < closes(10)


def test_no_form_of_the_day_is_diced():
    assert not records(late(0, 0, 1), "ruling", rule="form of the day")
