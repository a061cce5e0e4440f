"""An attack turns a river line by an open crossing, and a defence guards its crossings."""

from dataclasses import replace

import pytest

from battlesim.core.measures import HOUR
from battlesim.core.orders import Place, Task
from battlesim.core.setup import Event, Objective, Sector
from tests.doctrine.staffs import (
    FARM,
    battle,
    blue,
    decisions,
    division,
    farm,
    general,
    mind,
    pictures,
    red,
    row,
    story,
    trail,
    where,
)
from tests.support import advance, ground, order, records

POND = "lake", "POLYGON ((-200 -1100, 200 -1100, 200 -900, -200 -900, -200 -1100))"


def bridged(y, *bridges_x):
    """The features of a river that runs east and west."""
    bridges = (("bridge", f"POINT ({x} {y})", f"Bridge {x} {y}") for x in bridges_x)
    return ("river", f"LINESTRING (-20000 {y}, 20000 {y})"), *bridges


def river(*bridges_x):
    """Just south of the farm."""
    return ground(*bridged(-300, *bridges_x))


def attack(*others, water=None, turns=54, leader="average", sector=None, **written):
    forces = [general((0, -2400), leader=leader, sector=sector), *row("B", (0, -2000), 5), *others]
    forces += row("R", FARM, 2, red)
    orders = [advance("blue HQ", FARM, **written)]
    return story(forces, orders, turns=turns, map=water or river(0, 2500), **farm("red"))


def gone_round(result):
    names = (f"B {n}" for n in range(5))
    return [name for name in names if any(x > 2000 for x, _ in trail(result, name))]


def test_the_nearer_wing_goes_round_by_an_open_bridge_while_the_rest_wait_for_it():
    result = attack()
    assert gone_round(result) == ["B 2", "B 3", "B 4"]
    assert where(result, "B 0", HOUR) == where(result, "B 0", 0)
    assert result.objectives == {"Farm": "blue"}
    assert records(result, "fire", unit="B 0") or records(result, "fire", unit="B 1")


@pytest.mark.parametrize(
    "more",
    [
        {"water": river(0, 9000)},
        {"water": ground(POND, *bridged(700, 0, 2500))},
        {"sector": Sector((0, -1000), 2000)},
        {"turns": 18},
        {"leader": "poor"},
        {"binding": True},
        {"via": ((0, -900),)},
    ],
)
def test_it_does_not_if_that_is_far_or_needless_or_it_is_late_or_he_is_poor_or_has_no_choice(more):
    assert not gone_round(attack(**more))


def test_nor_if_that_bridge_is_barred_too():
    assert not gone_round(attack(red("Guard", (2500, 0))))


def test_the_division_that_waits_does_not_go_round_in_its_turn():
    forces = [
        general((0, -2800)),
        *division("W", (-700, -2000), 3),
        *division("E", (700, -2000), 3),
    ]
    forces += row("R", FARM, 2, red)
    result = story(forces, [advance("blue HQ", FARM)], turns=54, map=river(0, 2500), **farm("red"))
    east = {
        each: max(x for n in range(3) for x, _ in trail(result, f"{each} {n}")) for each in "WE"
    }
    assert east["W"] < 1000 < 2000 < east["E"]


def test_troops_who_feed_an_attack_go_straight_to_it():
    forces = [general((0, -2400)), *row("B", (0, -2000), 5), *row("Van", (0, -900), 2)]
    orders = [advance(f"Van {n}", FARM) for n in range(2)]
    forces += row("R", FARM, 3, red)
    result = story(forces, orders, turns=54, map=river(0, 2500), **farm("red"))
    assert decisions(result, "feed the attack")
    assert not gone_round(result)


def defence(enemy_at, brigades=4, water=None):
    forces = [general((0, 500)), *row("B", FARM, brigades, facing=180), *row("R", enemy_at, 4, red)]
    return story(forces, turns=12, map=water or river(0, 2500), **farm("blue"))


def test_a_defence_posts_its_nearest_brigade_square_behind_an_open_bridge():
    result = defence((0, -2200))
    assert [each.to for each in decisions(result, "turn the river")] == ["B 3"]
    assert where(result, "B 3") == pytest.approx((2500, 0), abs=60)


@pytest.mark.parametrize(
    ("enemy_at", "brigades"), [((0, 2200), 4), ((0, -9000), 4), ((1500, -800), 4), ((0, -2200), 2)]
)
def test_but_not_if_no_enemy_could_use_it_or_he_would_be_there_first_or_too_few_would_stay(
    enemy_at, brigades
):
    assert not decisions(defence(enemy_at, brigades), "turn the river")


def test_a_river_in_his_rear_has_no_guard():
    in_rear = bridged(1200, 1500)
    assert not decisions(defence((0, -1800), water=ground(POND, *in_rear)), "turn the river")
    result = defence((0, -2200), water=ground(*bridged(-300, 0, 2500), *in_rear))
    assert where(result, "B 3") == pytest.approx((2500, 0), abs=60)


def test_his_main_body_is_not_kept_to_guard_the_bridge_over_which_he_must_attack():
    forces = [general((0, -1800)), *division("Main", (0, -1100), 5), blue("Garrison", (0, -3000))]
    places = Objective("Farm", (0, 700), 5, "red"), Objective("Home", (0, -3000), 1, "blue")
    result = story(
        [*forces, *row("R", (0, 700), 2, red)], turns=54, map=river(0), objectives=places
    )
    assert decisions(result, "to take Farm", to="Main")


def test_a_chief_calls_in_an_idle_brigade_unless_it_guards_a_bridge():
    def is_called_in(bridge_x):
        forces = [general((0, 500)), *division("Main", FARM, 3, doctrine="scripted")]
        forces += [blue("Guard", (3000, 0)), *row("R", (1000, -2500), 4, red)]
        result = story(
            forces, [order("Main", "hold")], turns=36, map=river(bridge_x), **farm("blue")
        )
        return bool(decisions(result, "in reserve", to="Guard"))

    assert is_called_in(0)
    assert not is_called_in(3000)


def parted(*others, blown=True, then=()):
    """The chief has one brigade over the river, 4 km from its only bridge, and four behind it."""
    forces = [general((0, 1000)), blue("Van", (0, 1200)), *row("B", (0, -3600), 4), *others]
    events = (Event("blown", 0, "destroy", "Bridge 0 -3000"),) * blown + tuple(then)
    places = (Objective("Mill", (0, 3500), held_by="red"),)
    water = ground(*bridged(-3000, 0))
    return pictures(battle(forces, turns=60, map=water, events=events, objectives=places))


def test_a_chief_learns_of_a_broken_bridge_when_troops_who_are_near_it_report():
    seen = parted(red("R", (0, 3500)))
    known = [picture.now for picture in seen if picture.broken]
    assert not seen[0].broken
    assert known == [picture.now for picture in seen if picture.now >= known[0]]
    assert known[0] < 3 * HOUR


@pytest.mark.parametrize("blown", [False, True])
def test_he_does_not_send_troops_to_an_attack_over_a_bridge_that_he_knows_to_be_down(blown):
    seen = parted(red("R", (0, 3500), men=3000), blown=blown)
    picture = next(each for each in seen if each.now >= 3 * HOUR)
    sent = {each.to for each in mind().decide(picture) if each.task.do in ("advance", "support")}
    assert bool(sent - {"Van"}) != blown


@pytest.mark.parametrize("blown", [False, True])
def test_nor_count_on_them_when_he_weighs_a_retreat(blown):
    seen = parted(red("R", (0, 2200), men=5000), blown=blown)
    picture = next(each for each in seen if each.now >= 3 * HOUR)
    picture = replace(picture, mission=Task("withdraw", Place((0, -9000))), hold="free")
    assert [each.task.do for each in mind().decide(picture)] == ([] if blown else ["hold"])


def test_word_of_a_mended_bridge_takes_time_to_reach_him():
    mended = Event("mended", 4 * HOUR, "repair", "Bridge 0 -3000")
    known = [each.now for each in parted(red("R", (0, 3500)), then=[mended]) if each.broken]
    assert 4 * HOUR < known[-1] < 5 * HOUR


def test_but_the_enemy_sends_him_no_word_of_one():
    """Nobody of his is near it by then."""
    mended = Event("mended", 4 * HOUR, "repair", "Bridge 0 -3000")
    forces = [general((0, -3600)), blue("B", (0, -3700)), red("R", (0, -2000), men=500)]
    events = Event("blown", 0, "destroy", "Bridge 0 -3000"), mended
    away = [order("blue HQ", "march", (0, -9000))]
    seen = pictures(battle(forces, away, turns=60, map=ground(*bridged(-3000, 0)), events=events))
    assert seen[-1].now > 6 * HOUR
    assert seen[-1].broken


@pytest.mark.parametrize("blown", [False, True])
def test_he_calls_up_no_reserve_that_the_river_keeps_back(blown):
    seen = parted(red("R", (0, 3500), men=30_000), blown=blown)
    picture = next(each for each in seen if each.now >= 3 * HOUR)
    assert any("in reserve" in each.reason for each in mind().decide(picture)) != blown


def test_he_attacks_over_a_pontoon_that_was_laid_under_a_binding_order():
    forces = [general((0, -3900)), *row("B", (0, -3600), 4), red("R", FARM, men=1500)]
    forces.append(blue("Sappers", (1500, -3500), "engineers", 500))
    orders = [order("Sappers", "bridge", (1500, -3000), binding=True)]
    blown = (Event("blown", 0, "destroy", "Bridge 0 -3000"),)
    water = ground(*bridged(-3000, 0))
    result = story(forces, orders, turns=72, map=water, events=blown, **farm("red"))
    assert result.objectives == {"Farm": "blue"}
