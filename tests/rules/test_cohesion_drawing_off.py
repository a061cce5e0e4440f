"""Under `cohesion`, who gets out of a fight: gunners, skirmishers, and attacks that have failed."""

from dataclasses import replace

import pytest

from battlesim.core.measures import TURN
from battlesim.core.units import gap
from tests.rules.cohesion_table import (
    COVERS,
    blue,
    changed,
    fought,
    red,
    staged,
)
from tests.support import advance, ground, order, play, records

HEADLONG = changed("assault", changed("horse", least_wanted=0), wanted=0, reluctance=0, limbers=1)
GUNS = red(arm="foot_artillery", men=120, guns=6)
FOOT = blue(at=(0, -320), men=3000, quality="good", formation="column")


def assaulted(attacker, *others, orders=(), rules=HEADLONG):
    return fought([attacker, *others], [advance("A", "Z"), *orders], rules=rules, turns=1)


def test_gunners_fire_at_the_foot_who_come_for_them_and_then_limber_up():
    result = assaulted(FOOT, GUNS)
    assert not records(result, "melee")
    assert records(result, "loss", unit="A", cause="canister")
    assert result.units["Z"].status == "steady"
    assert result.units["Z"].y > 200


@pytest.mark.parametrize(
    ("attacker", "rules"),
    [
        (FOOT, changed("assault", HEADLONG, limbers=0)),
        (blue(at=(0, -320), arm="light_cavalry", men=1200), HEADLONG),
        (blue(at=(320, 0), facing=270, men=3000, formation="column"), HEADLONG),
    ],
    ids=["too late", "horse", "on the flank"],
)
def test_guns_that_cannot_get_away_are_assaulted(attacker, rules):
    assert records(assaulted(attacker, GUNS, rules=rules), "melee", defenders=("Z",))


def test_guns_with_no_way_back_are_assaulted():
    lake = (
        "POLYGON ((-900 -10, -15 -10, -15 15, 15 15, 15 -10, 900 -10, 900 900, -900 900, -900 -10))"
    )
    settings = {"rules": HEADLONG, "turns": 1, "map": ground(("lake", lake))}
    assert records(fought([FOOT, GUNS], [advance("A", "Z")], **settings), "melee")


def test_gunners_stand_to_their_guns_if_they_are_likely_to_keep_them():
    handful = blue(at=(0, -320), men=200, quality="militia", formation="column")
    assert records(assaulted(handful, GUNS, red("Y", (0, 30))), "melee")


@pytest.mark.parametrize(("do", "is_caught"), [("screen", False), ("hold", True)])
def test_formed_foot_cannot_catch_a_screen(do, is_caught):
    skirmishers = red(arm="light_infantry", men=600, formation="open_order")
    result = assaulted(FOOT, skirmishers, orders=[order("Z", do)])
    assert bool(records(result, "melee")) == is_caught
    assert records(result, "fire", unit="Z")


def test_a_screen_that_slips_away_has_no_part_in_its_neighbours_fight():
    skirmishers = red(arm="light_infantry", men=600, formation="open_order")
    others = skirmishers, red("Y", (300, 0)), replace(FOOT, name="B", at=(300, -320))
    result = assaulted(FOOT, *others, orders=[order("Z", "screen"), advance("B", "Y")])
    assert [melee.defenders for melee in records(result, "melee")] == [("Y",)]


def test_an_attack_that_is_too_worn_to_go_in_does_not_stay_to_be_shot_down():
    book = changed("assault", changed("nerve", luck=0), reluctance=9)
    forces = [blue(at=(0, -130), men=6000), red(men=3000)]
    battle = staged(forces, [advance("A", "Z")], rules=book, map=ground(COVERS["earthwork"]))
    troops, enemy = battle.armies.units["A"], battle.armies.units["Z"]
    battle.umpire.lose(troops, 1100, "volley")
    battle.field.tactics.states.track(troops).checked = 3
    play(battle, 5)
    assert troops.status == "steady"
    assert not records(battle, "melee")
    assert gap(troops, enemy) == pytest.approx(330, abs=15)
    assert not [move for move in records(battle, "move", unit="A") if move.t > 2 * TURN]


def shaken_at_once(battle):
    troops = play(battle, 0).armies.units["A"]
    battle.field.tactics.states.track(troops).cohesion = 0.45
    troops.status = "shaken"
    return troops


@pytest.mark.parametrize(
    ("north", "orders", "waits"),
    [
        (1200, [advance("A", (0, 1200))], True),
        (1200, [advance("A", (0, 1200), via=((0, 500),))], True),
        (1200, [order("A", "support", "B"), advance("B", (0, 1200))], True),
        (3000, [advance("A", (0, 3000))], False),
        (1050, [advance("A", (-5000, -500))], False),
    ],
    ids=["near", "past a waypoint", "in support", "far off", "not in the way"],
)
def test_a_shaken_attack_waits_if_the_enemy_before_it_is_near_though_hidden(north, orders, waits):
    woods = ("woods", "POLYGON ((-2000 700, 2000 700, 2000 1000, -2000 1000, -2000 700))")
    forces = [blue(at=(0, 0)), blue("B", (0, 900)), red(at=(0, north))]
    battle = staged(forces, orders, rules=changed("nerve", recovery=0), map=ground(woods))
    troops = shaken_at_once(battle)
    before = play(battle).armies.units["A"].at
    assert (troops.status, troops.threat) == ("shaken", None)
    play(battle)
    assert (troops.at == before) == waits


@pytest.mark.parametrize(
    ("north", "cover", "stays"), [(300, None, False), (-150, None, True), (-150, "village", True)]
)
def test_a_shaken_attack_keeps_the_houses_that_it_has_won_but_not_those_that_it_shares(
    north, cover, stays
):
    village = "village", f"POLYGON ((-400 -400, 400 -400, 400 {north}, -400 {north}, -400 -400))"
    where = ground(village, *[COVERS[cover]] if cover else [])
    battle = staged([blue(at=(0, -200)), red()], [advance("A", "Z")], map=where)
    troops = shaken_at_once(battle)
    play(battle)
    assert (troops.y < -380) != stays


def test_guns_that_support_an_attack_keep_off_an_enemy_whom_they_cannot_see():
    village = "village", "POLYGON ((-600 -600, 600 -600, 600 600, -600 600, -600 -600))"
    forces = [blue(at=(0, -150)), blue("Guns", (0, -1500), "foot_artillery", 120, guns=6), red()]
    orders = [advance("A", "Z"), order("Guns", "support", "A")]
    battle = play(staged(forces, orders, rules=changed("nerve", shock=0), map=ground(village)), 3)
    assert gap(battle.armies.units["Guns"], battle.armies.units["Z"]) > 300
