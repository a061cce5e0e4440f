"""Who cannot get away when an army breaks."""

from dataclasses import replace

import pytest

from battlesim.core.orders import Place
from battlesim.core.protocols.systems import Calibration
from battlesim.core.setup import Side
from tests.support import fight, ground, records, rulebook, table, unit

# Red faces south, and would retreat to the north.
SIDES = Side("blue"), Side("red", supply=(Place((0, 10_000)),))
ARMIES = [unit("Foot", "blue", (0, -500)), unit("Line", "red", (0, 0), men=3000)]
HORSE = unit("Horse", "blue", (0, -1000), "light_cavalry", 1000)


def overtaken(*more, statuses=(), **settings):
    battle = table([*ARMIES, *more], **{"sides": SIDES, **settings})
    for name, status in statuses:
        battle.armies.units[name].status = status
    return {one.name: men for one, men in battle.judge.overtaken("red").items() if men}


def test_formed_troops_get_away_from_foot_before_them_and_routers_do_not():
    assert overtaken() == {}
    assert overtaken(statuses=[("Line", "routing")]) == {"Line": 3000}


def test_a_horseman_overtakes_one_man_and_no_more_than_there_are():
    assert overtaken(HORSE) == {"Line": 1000}
    assert overtaken(replace(HORSE, men=5000)) == {"Line": 3000}
    assert overtaken(unit("Mixed", "blue", (0, -1000), "mixed", 2000, horse=400)) == {"Line": 400}
    second = unit("Second", "red", (0, 400), men=1000)
    assert overtaken(HORSE, second) == {"Line": 750, "Second": 250}


def test_horse_must_be_steady_near_and_able_to_see_and_cross():
    assert overtaken(HORSE, statuses=[("Horse", "shaken")]) == {}
    assert overtaken(replace(HORSE, at=(0, -3100))) == {}
    assert overtaken(HORSE, weather="fog") == {}
    assert overtaken(HORSE, start=0, daylight=(6 * 3600, 18 * 3600)) == {}
    river = ground(("river", "LINESTRING (-5000 -750, 5000 -750)"))
    assert overtaken(HORSE, map=river) == {}


def test_steady_horse_cover_the_retreat():
    cover = unit("Cover", "red", (0, 2500), "heavy_cavalry", 600)
    assert overtaken(HORSE, cover) == {"Line": 400}
    assert overtaken(HORSE, replace(cover, men=2000)) == {}
    assert overtaken(HORSE, cover, statuses=[("Cover", "shaken")]) == {"Line": 1000}


def test_foot_who_are_nearer_to_its_supply_head_an_army_off():
    flank = unit("Flank", "blue", (1500, 1000), men=2000)
    assert overtaken(flank) == {"Line": 2000}
    assert overtaken(replace(flank, at=(1500, -100))) == {}
    assert overtaken(flank, sides=(Side("blue"), Side("red"))) == {}


def test_the_pursuit_takes_its_share_of_the_overtaken_and_changes_nothing_else():
    guns = unit("Guns", "blue", (0, -390), "foot_artillery", 320, guns=16)
    spared, chased = (
        fight(
            [guns, ARMIES[1], HORSE],
            rules=replace(rulebook("calibrated"), calibration=Calibration(nerve=0.05, pursuit=p)),
        )
        for p in (0, 0.2)
    )
    assert (chased.winner, chased.turns) == (spared.winner, spared.turns)
    (taken,) = records(chased, "loss", cause="pursuit")
    assert taken.men == pytest.approx(200, abs=10)
    assert chased.sides["red"].casualties == spared.sides["red"].casualties + taken.men
    assert chased.sides["blue"].casualties == spared.sides["blue"].casualties
