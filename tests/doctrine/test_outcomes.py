"""Over many battles: thinking pays, and so do quick orders."""

from collections import Counter
from functools import cache
from math import sqrt

import pytest

import battlesim
from battlesim.scenario import library
from tests.doctrine.fields import MAPS, against_one_body
from tests.support import fight

MEETING = battlesim.load("meeting-engagement")
BATTLES = 120


@cache
def winners(variant=None):
    scenario = MEETING.with_variant(variant) if variant else MEETING
    return Counter(battlesim.run(scenario, seed, records=False).winner for seed in range(BATTLES))


def test_the_meeting_engagement_is_the_same_for_both_sides():
    def army(side, turned):
        return {
            (
                f.name.split(" ", 1)[1],
                f.arm,
                f.men,
                f.guns,
                f.staff,
                turned * f.at[0],
                turned * f.at[1],
            )
            for f in MEETING.setup.forces
            if f.side == side
        }

    def features(turned):
        return {
            (
                f.kind,
                f.height,
                turned * round(f.geometry.centroid.x),
                turned * round(f.geometry.centroid.y),
            )
            for f in MEETING.setup.map.features
        }

    assert army("blue", 1) == army("red", -1)
    assert features(1) == features(-1)
    assert not MEETING.setup.orders
    assert not MEETING.warnings


@pytest.mark.parametrize("rules", library.rulebooks())
def test_it_is_fought_under_every_rulebook(rules):
    result = battlesim.run(MEETING, rules=rules, records=False)
    assert any(result.objectives.values())


@pytest.mark.statistics
def test_without_delay_the_sides_are_even():
    wins = winners()
    assert abs(wins["blue"] - wins["red"]) < 3 * sqrt(wins["blue"] + wins["red"])


@pytest.mark.statistics
def test_the_side_whose_orders_take_an_hour_longer_wins_clearly_less_often():
    slow = winners("slow-blue")
    assert slow["red"] - slow["blue"] > 3 * sqrt(slow["blue"] + slow["red"])
    # Three standard errors of a difference of two shares, at their largest.
    assert winners()["blue"] - slow["blue"] > 3 * sqrt(BATTLES / 2)


@pytest.mark.statistics
@pytest.mark.parametrize("map_", MAPS)
@pytest.mark.parametrize("ordered", ["headquarters", "every unit"])
def test_balanced_beats_an_equal_army_that_marches_straight_at_the_objective(ordered, map_):
    battles = 60
    results = [
        fight(
            against_one_body(map_, ordered, 4 + seed % 3),
            rules="division-commander",
            seed=seed,
            records=False,
        )
        for seed in range(battles)
    ]
    assert sum(result.winner == "blue" for result in results) > battles / 2


def test_a_division_gives_its_reasons_for_its_share_of_a_mission():
    result = battlesim.run(MEETING)
    passed = {r.order for r in result.records if r.kind == "order_written" and r.origin == "passed"}
    assert any(r.order in passed and r.reason for r in result.records if r.kind == "decision")
