"""Written orders that change with the hour or the news, and what generals do meanwhile."""

from dataclasses import replace
from math import dist

import pytest

from battlesim.core.measures import HOUR
from battlesim.core.orders import Condition, Place, Task
from battlesim.core.setup import Objective
from tests.doctrine.staffs import (
    FARM,
    battle,
    blue,
    decisions,
    division,
    farm,
    fighters,
    general,
    mind,
    pictures,
    red,
    row,
    story,
    where,
)
from tests.support import advance, ground, order, records

REAR = (0, -4000)
WING = [f"Wing {n}" for n in range(3)]


def rearguard(attack_starts, hour=HOUR, by_start=False):
    forces = [general((0, -9000), "scripted"), *division("Wing", FARM, 3)]
    forces += row("R", (0, 2200), 6, red)
    leaving = Task("withdraw", Place(REAR), start=hour if by_start else None)
    orders = [order("Wing", "hold", FARM, until=None if by_start else hour, then=leaving)]
    orders += [advance(f"R {n}", (0, -1500), start=attack_starts) for n in range(6)]
    return story(forces, orders, turns=24, **farm("blue"))


@pytest.mark.parametrize("by_start", [False, True])
def test_a_general_does_not_turn_back_troops_who_are_leaving_at_the_written_hour(by_start):
    result = rearguard(attack_starts=1800, by_start=by_start)
    assert not [each for each in decisions(result) if HOUR < each.t < 2 * HOUR]
    assert all(dist(where(result, name), REAR) < 1000 for name in WING)


def test_one_whom_he_has_sent_to_help_before_that_hour_still_leaves_with_the_rest():
    result = rearguard(attack_starts=1800, hour=5100)
    assert [each for each in decisions(result, "threaten") if each.t < 5100]
    assert all(dist(where(result, name), REAR) < 1000 for name in WING)


def test_an_order_to_relieve_a_place_is_not_carried_out_until_he_is_there():
    """Three brigades have no chance against nine, but that is not for their general to say."""
    forces = [general((0, -6500)), *row("B", (0, -6000), 3), *row("R", (0, 3000), 9, red)]
    orders = [advance("blue HQ", FARM), *(advance(f"R {n}", (320 * n - 1280, 0)) for n in range(9))]
    result = story(forces, orders, turns=48, **farm("blue"))
    assert not [each for each in decisions(result, "hopeless") if each.t < 3 * HOUR]
    assert {"B 0", "B 1"} <= set(fighters(result))


@pytest.mark.parametrize(
    ("when", "waits"),
    [
        (Condition("enemy_near", place=Place((9000, 9000), "Mill")), True),
        (Condition("holds", place=Place(FARM, "Farm")), False),
        (Condition("shaken", "Other"), False),
    ],
)
def test_a_chief_leaves_a_place_to_a_written_stroke_unless_that_waits_for_his_own(when, waits):
    """The enemy never comes to the Mill, so late in the day he gives up waiting."""
    forces = [general((0, -3000)), *division("Soult", (-1500, -2000), 3)]
    forces += [*division("Other", (1500, -2500), 3), red("R", FARM)]
    result = story(forces, [advance("Soult", FARM, when=when)], turns=48, **farm("red"))
    first = decisions(result, "to take Farm", headquarters="blue HQ")[0]
    assert (5 * HOUR <= first.t < 7 * HOUR) if waits else first.t < HOUR


@pytest.mark.parametrize("task", [Task("advance", Place((-6000, 2000))), Task("support", "Post")])
def test_troops_who_wait_for_news_to_attack_are_not_marched_off_to_be_in_reserve(task):
    def is_moved(*orders):
        forces = [general((0, -1000)), *division("Soult", (-4500, -500), 3), blue("Post", FARM)]
        result = story([*forces, *row("R", (1500, 2500), 3, red)], orders, turns=48, **farm("blue"))
        return any(each.t < HOUR for each in decisions(result, "in reserve", to="Soult"))

    when = Condition("enemy_near", place=Place((9000, 9000), "Mill"))
    assert is_moved()
    assert not is_moved(replace(order("Soult", "hold", when=when), task=task))


@pytest.mark.parametrize("then", [None, Task("hold")])
def test_troops_in_support_draw_off_when_the_attack_is_called_off(then):
    forces = [general((0, -2500), "scripted"), *division("First", (0, -1500), 2, "scripted")]
    forces += [*division("Second", (0, -2000), 2, "scripted"), *row("R", FARM, 5, red)]
    orders = [advance("First", FARM), order("Second", "support", "First", then=then)]
    orders.append(order("First", "withdraw", REAR, sent=HOUR))
    result = story(forces, orders, turns=18)
    assert max(where(result, f"Second {n}", HOUR + 600)[1] for n in (0, 1)) > -800
    assert max(where(result, f"Second {n}")[1] for n in (0, 1)) < -1200


def test_but_not_when_a_defender_steps_back():
    forces = [blue("First", FARM), blue("Second", (0, -250)), red("R", (0, 700))]
    orders = [
        order("Second", "support", "First"),
        order("First", "withdraw", (300, -250), sent=600),
    ]
    assert where(story([general(doctrine="scripted"), *forces], orders), "Second")[1] > -400


def test_an_advance_on_an_enemy_who_has_gone_follows_his_trail():
    forces = [general((0, -3500), "scripted"), blue("Horse", (0, -3000), "light_cavalry", 1500)]
    orders = [order("R", "march", (0, 20_000)), advance("Horse", "R", start=HOUR)]
    result = story([*forces, red("R", FARM)], orders, turns=54)
    assert where(result, "Horse")[1] > 15_000


@pytest.mark.parametrize(
    ("dusk_in", "ends_in", "attacks"), [(1, 25, False), (4, 25, True), (1, 8, True)]
)
def test_with_another_day_to_come_a_chief_begins_no_attack_that_night_would_overtake(
    dusk_in, ends_in, attacks
):
    forces = [general((0, -2500)), *row("B", (0, -2000), 3), red("R", FARM)]
    picture = pictures(battle(forces, turns=6 * ends_in, **farm("red")))[0]
    decided = mind().decide(replace(picture, nightfall=picture.now + dusk_in * HOUR))
    assert any(each.task.do == "advance" for each in decided) == attacks


def test_a_small_guard_is_left_on_an_objective_in_the_rear():
    forces = [general((0, -900)), *row("B", FARM, 4), *row("R", (0, 2500), 4, red)]
    forces.append(blue("Militia", (0, -9000), men=400))
    places = Objective("Farm", FARM, held_by="blue"), Objective("Depot", (0, -9000), held_by="blue")
    forces += row("Wing", (0, -9300), 3, men=800)
    sent = decisions(story(forces, turns=60, objectives=places), "his own field is quiet")
    assert {each.to for each in sent} == set(WING)


@pytest.mark.parametrize("is_cut_off", [False, True])
def test_a_chief_who_is_cut_off_sends_horse_back_along_his_road(is_cut_off):
    forces = [general((0, -900)), *row("B", FARM, 3), blue("Horse", (0, -700), "light_cavalry")]
    picture = pictures(battle(forces, turns=60, **farm("blue")))[0]
    bodies = [replace(body, cut_off=is_cut_off) for body in picture.subordinates]
    decided = mind().decide(replace(picture, subordinates=bodies, home=(0, -12_000)))
    sent = [(each.to, each.task) for each in decided]
    assert sent == [("Horse", Task("advance", Place((0, -12_000))))] * is_cut_off


def test_a_chief_with_no_base_retreats_the_way_that_he_came_though_his_line_is_pierced():
    forces = [general((0, -900)), *row("B", (0, -600), 2), *row("R", (0, 1500), 8, red)]
    first, chief = pictures(battle(forces, turns=60, break_point=0.9, **farm("red")))[0], mind()
    chief.decide(first)
    beaten = [replace(b, worth=0.3 * b.worth, at=(b.at[0], 400)) for b in first.subordinates]
    among = [enemy._replace(y=0.0) for enemy in first.enemies]
    (retreat,) = chief.decide(replace(first, subordinates=beaten, enemies=among))
    assert retreat.task.do == "withdraw"
    assert retreat.task.target.at[1] < -4000


def test_a_column_that_waits_for_the_road_is_not_said_to_have_no_way():
    forces = [blue(f"B {n}", (0, -150 * n), men=6000) for n in range(3)]
    orders = [order(f"B {n}", "march", (0, 12_000)) for n in range(3)]
    road = ground(("road", "LINESTRING (0 -1000, 0 12000)"))
    reasons = {each.reason for each in records(story(forces, orders, map=road), "halted")}
    assert "waiting for room on the road" in reasons
    assert "it can find no way on" not in reasons
