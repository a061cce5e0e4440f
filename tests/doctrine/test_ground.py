"""Defenders choose their ground and keep it, and an attack feels its way before it is made."""

from math import dist

import pytest

from battlesim.core.measures import HOUR
from battlesim.core.orders import Place
from battlesim.core.setup import Objective, Side
from tests.doctrine.staffs import (
    FARM,
    VILLAGE,
    battle,
    blue,
    decisions,
    division,
    farm,
    fought,
    general,
    orders_to,
    red,
    row,
    story,
)
from tests.support import advance, ground, order, play, records, table


def place(result, name):
    return result.units[name].x, result.units[name].y


def test_a_line_is_drawn_up_behind_a_stream_that_runs_near_its_post():
    def line(*features):
        forces = [general((0, -1600)), *row("B", (0, -1200), 2), red("Z", (0, 3000))]
        orders = [order("blue HQ", "hold", (0, 0))]
        result = fought(battle(forces, orders, turns=12, map=ground(*features)))
        return [result.units[f"B {n}"].y for n in range(2)]

    assert line() == pytest.approx([0, 0], abs=60)
    assert all(-320 < y < -150 for y in line(("stream", "LINESTRING (-3000 -130, 3000 -130)")))


@pytest.mark.parametrize(("main_body", "sallies"), [((0, 1900), False), ((0, 30_000), True)])
def test_a_garrison_does_not_come_out_at_an_advance_guard(main_body, sallies):
    forces = [general(), blue("Garrison", FARM, men=4000), red("Van", (0, 600), men=1000)]
    forces += [red("Main", main_body, men=9000)]
    result = fought(battle(forces, [order("blue HQ", "hold")], turns=3, map=ground(VILLAGE)))
    assert any(each.do == "advance" for each in decisions(result, to="Garrison")) == sallies


def test_a_support_comes_no_farther_than_the_line_that_it_seconds():
    forces = [general(doctrine="scripted"), blue("Line", FARM), blue("Second", (400, -300))]
    forces += [red("Z", (0, 330), men=4000, formation="open_order")]
    orders = [order("Line", "hold"), order("Second", "support", "Line")]
    result = fought(battle(forces, orders, turns=6))
    assert records(result, "fire", unit="Second")
    assert dist(place(result, "Second"), (0, 330)) >= 300


def test_troops_who_are_far_off_do_not_drag_a_hold_back_toward_them():
    forces = [general(), blue("Front", FARM), blue("Rear", (0, -12_000), men=6000)]
    forces += [red("Z", (0, 2500))]
    result = fought(battle(forces, [order("blue HQ", "hold")], turns=12))
    assert dist(place(result, "Front"), FARM) < 300


def test_no_brigade_is_sent_to_save_a_picket():
    forces = [general(), *row("B", FARM, 2), blue("Picket", (1500, 600), men=200)]
    forces += [red("Z", (1500, 1200), men=3000)]
    orders = [order("Picket", "hold"), advance("Z", (1500, 600))]
    result = fought(battle(forces, orders, turns=2, **farm("blue")))
    assert not [each for each in decisions(result) if "Picket" in each.reason]


def test_a_blind_attack_stops_before_a_strong_enemy_and_turns_on_the_weak_place():
    spots = {"Strong": (0, 0), "Weak": (3200, 600)}
    objectives = tuple(Objective(name, at, held_by="red") for name, at in spots.items())
    forces = [
        general((0, -7000)),
        *division("Left", (-500, -6200), 2),
        *division("Right", (500, -6200), 2),
    ]
    forces += [*row("Many", spots["Strong"], 3, red, men=5000), red("Few", spots["Weak"], men=1200)]
    result = fought(battle(forces, turns=72, objectives=objectives))
    assert "Strong" in decisions(result)[0].reason
    taken = records(result, "objective", side="blue")[0]
    assert taken.objective == "Weak"
    assaults = [each for each in records(result, "melee") if each.t < taken.t]
    assert not [each for each in assaults if "Many" in " ".join(each.defenders)]


@pytest.mark.parametrize("is_objective", [True, False])
def test_no_general_leaves_an_objective_to_march_to_the_guns(is_objective):
    forces = [
        general((0, -900), "scripted"),
        blue("Guns", FARM, "foot_artillery", 120, guns=8),
        red("Target", (0, 650), men=12_000),
        general((9000, -300), name="Wing", parent="blue HQ", leader="good"),
        blue("Detached", (9000, 0), parent="Wing"),
    ]
    post = (Objective("Post", (9000, 0), held_by="blue"),) if is_objective else ()
    result = fought(battle(forces, turns=36, objectives=post))
    assert bool(decisions(result, "heard the guns")) != is_objective


def test_no_part_of_an_army_opens_a_new_field_alone():
    forces = [general(), blue("Main", FARM, men=9000), blue("Spare", (400, -300))]
    forces += [red("Z", (20_000, 0), men=9000)]
    far = Objective("Far", (20_000, 0), held_by="red"), Objective("Near", FARM, held_by="blue")
    orders = [order("Main", "advance", (20_000, 0), sent=20 * HOUR)]
    assert not decisions(
        fought(battle(forces, orders, turns=144, objectives=far)), "field is quiet"
    )


def test_a_line_that_stands_on_both_sides_of_a_village_puts_a_brigade_into_it():
    forces = [general(), blue("West", (-270, 0)), blue("East", (270, 0)), red("Z", (0, 1900))]
    made = battle(forces, [order("blue HQ", "hold")], turns=4, map=ground(VILLAGE), **farm("blue"))
    result = fought(made)
    assert sorted(dist(place(result, name), FARM) < 100 for name in ("West", "East")) == [0, 1]


def marching_on(objectives, defenders, enemy_at):
    forces = [general((600, -600)), *defenders, red("Z", enemy_at, men=6000)]
    orders = [advance("Z", FARM)]
    return fought(battle(forces, orders, turns=4, map=ground(VILLAGE), objectives=objectives))


def test_horse_keep_a_village_only_until_foot_can_be_sent():
    defenders = [blue("Horse", (0, 20), "light_cavalry", 600), blue("Foot", (0, -700))]
    result = marching_on((Objective("Farm", FARM, held_by="blue"),), defenders, (0, 1900))
    assert decisions(result, "Farm has no garrison", to="Foot")


def test_no_garrison_is_taken_from_the_place_that_the_enemy_will_reach_first():
    places = Objective("Rear", (1500, 0), 2, "blue"), Objective("Farm", FARM, 1, "blue")
    defenders = [blue("Garrison", FARM), blue("Second", (0, -500))]
    assert not decisions(marching_on(places, defenders, (0, 1900)), "Rear has no garrison")


def test_no_brigade_is_put_into_a_village_to_which_a_lost_order_would_have_sent_it():
    forces = [general(), blue("West", (-270, 0)), red("Z", (0, 1900))]
    orders = [order("West", "hold", FARM, sent=0, lost=True)]
    assert not decisions(
        fought(battle(forces, orders, turns=4, map=ground(VILLAGE), **farm("blue")))
    )


def test_nor_is_one_sent_back_from_troops_who_are_making_for_that_place():
    places = Objective("Rear", (0, -1200), 1, "blue"), Objective("Farm", FARM)
    forces = [general((0, -300)), blue("Van", (-700, -300)), blue("Second", (900, -1900))]
    orders = [advance("Z", FARM), advance("Van", FARM, start=HOUR)]
    made = battle([*forces, red("Z", (0, 1900), men=6000)], orders, turns=3, objectives=places)
    assert not decisions(fought(made), "Rear has no garrison")


def test_a_position_far_to_the_rear_faces_the_enemy_who_has_been_left_behind():
    forces = [general(), *division("Left", FARM, 4), red("Enemy", (0, 1000))]
    result = story(forces, [order("Left", "hold", (0, -6000), sent=20 * 60)], turns=6)
    posts = [each for n in range(4) for each in orders_to(result, f"Left {n}")[-1:]]
    line, reserve = ([each.y for each in posts if each.do == do] for do in ("hold", "reserve"))
    assert max(reserve) < min(line)


@pytest.mark.parametrize(
    ("do", "start", "depot"),
    [
        *((do, start, -9000) for do in ("hold", "march") for start in (1500, -1500)),
        *(("withdraw", 1500, depot) for depot in (-9000, 800)),
        ("hold", -1500, 300),
    ],
)
def test_with_no_enemy_known_troops_who_halt_do_not_face_their_own_rear(do, start, depot):
    forces = [general((0, -3000)), *division("Left", (0, start), 4)]
    sides = Side("blue", 1, (Place((0, depot)),)), Side("red", 1)
    made = battle(forces, [order("Left", do, FARM)], sides=sides)
    units = play(table(made, rules="cohesion"), 15).armies.units
    line = [units[f"Left {n}"] for n in range(4)]
    assert all(each.fy > 0.7 for each in line)
    assert do == "march" or min(each.y for each in line) < -300
