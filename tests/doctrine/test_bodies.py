"""A command moves and fights as one body, whether its general thinks or not."""

from dataclasses import replace
from itertools import combinations
from math import dist

import pytest

from battlesim.core.measures import HOUR, MINUTE, TURN
from battlesim.core.orders import Place, Task
from battlesim.core.setup import Arrival, Staff
from battlesim.core.units import FORMS_UP
from tests.doctrine.staffs import (
    FARM,
    battle,
    blue,
    division,
    farm,
    fighters,
    general,
    mind,
    orders_to,
    pictures,
    red,
    row,
    story,
    trail,
    where,
)
from tests.doctrine.stories import an_army
from tests.support import advance, ground, headquarters, order, play, records, table

either = pytest.mark.parametrize("doctrine", ["scripted", "balanced"])
ROAD = ("road", "LINESTRING (0 -20000, 0 20000)")


# Marches


@either
@pytest.mark.parametrize("binding", [False, True])
def test_a_share_whose_rider_does_not_come_back_is_sent_twice_more(doctrine, binding):
    def copies(loss):
        staff = Staff(doctrine=doctrine, staff_time=0, courier_loss=loss)
        forces = [headquarters("blue HQ", "blue", (0, -500), staff=staff), blue("A", FARM)]
        result = story(forces, [order("blue HQ", "march", (0, 9000), binding=binding)])
        return [written.t for written in orders_to(result, "A")]

    assert len(copies(0)) == 1
    first, second, third = copies(1)
    assert min(second - first, third - second) >= 20 * MINUTE


def test_he_cannot_tell_a_slow_rider_from_a_lost_one_and_his_troops_obey_only_one_copy():
    staff = Staff(doctrine="scripted", staff_time=0, courier_loss=0, courier_spread=0.8)
    chief = headquarters("blue HQ", "blue", (0, -12_000), staff=staff, stays_until=9 * HOUR)
    march = order("blue HQ", "march", (6000, 1000), via=((0, 1000),), sent=0)
    repeated = 0
    for seed in range(30):
        result = story([chief, blue("A", FARM)], [march], turns=48, seed=seed)
        fates = [each.fate for each in result.ledger if each.to == "A" and each.arrived is not None]
        repeated += len(fates) > 1
        assert fates.count("obeyed") <= 1
        eastings = [round(x) for x, _ in trail(result, "A")]
        assert eastings == sorted(eastings)
    assert 0 < repeated < 30


@either
def test_the_shares_of_one_order_take_one_sitting(doctrine):
    staff = Staff(doctrine=doctrine, staff_time=10 * MINUTE, aides=8, courier_loss=0)
    forces = [headquarters("blue HQ", "blue", (0, -500), staff=staff), *row("B", FARM, 8)]
    result = story(forces, [order("blue HQ", "march", (0, 9000))], turns=3)
    assert [sent.t for sent in records(result, "order_sent")] == [10 * MINUTE] * 8


def test_a_later_order_stops_the_shares_that_are_being_written():
    staff = Staff(staff_time=10 * MINUTE, courier_loss=0)
    forces = [headquarters("blue HQ", "blue", (0, -500), staff=staff), *row("B", FARM, 3)]
    back = order("blue HQ", "march", (0, -9000), name="back", sender="blue HQ", sent=MINUTE)
    result = story(forces, [order("blue HQ", "march", (0, 9000)), back], turns=6)
    assert {sent.order.split(" > ")[0] for sent in records(result, "order_sent")} == {"back"}


def test_a_written_order_has_the_first_rider_who_is_free():
    staff = Staff(staff_time=MINUTE, aides=1, courier_loss=0)
    forces = [headquarters("blue HQ", "blue", (0, -2000), staff=staff), *row("B", FARM, 4)]
    late = order("B 0", "hold", name="late", sent=2 * MINUTE)
    result = story(forces, [order("blue HQ", "march", (0, 9000)), late], turns=12)
    assert records(result, "order_sent")[1].order == "late"


@either
def test_a_march_halts_along_its_road(doctrine):
    forces = [general((0, -4500), doctrine)]
    forces += [blue(f"B{n}", (0, -3000 - n * 400)) for n in range(3)]
    result = story(forces, [order("blue HQ", "march", FARM, via=(FARM,))])
    assert where(result, "B0") == pytest.approx(FARM, abs=20)
    for name in ("B1", "B2"):
        x, y = where(result, name)
        assert abs(x) < 150
        assert -900 < y < -50
        assert max(y for _, y in trail(result, name)) < -50


@either
@pytest.mark.parametrize("do", ["march", "advance"])
def test_a_column_keeps_its_order_of_march(doctrine, do):
    """The horse and the guns are the faster, and get no chance to show it."""
    column = [
        blue("Van", (0, -12_000)),
        blue("Main", (0, -12_600)),
        blue("Horse", (0, -13_200), "light_cavalry", 800),
        blue("Guns", (0, -13_800), "horse_artillery", 120, guns=6),
    ]
    forces = [general((0, -12_300), doctrine), *column]
    result = story(forces, [order("blue HQ", do, FARM)], turns=12, map=ground(ROAD))
    assert where(result, "Guns")[1] > -10_000
    for turn in range(13):
        van, main, horse, guns = (where(result, each.name, turn * TURN)[1] for each in column)
        assert van > main
        assert van > max(horse, guns)
        assert do == "advance" or main > horse > guns


@pytest.mark.parametrize("west", [1700, -2000, -20_000], ids=["beside", "a choice", "far off"])
def test_the_parts_of_an_advance_are_sent_by_one_bridge_where_there_is_a_choice(west):
    ways = ways_over([blue(f"B{x}", (x, -5000)) for x in (-600, 100, 600)], west)
    if west == -2000:
        ((head,),) = set(ways.values())
        assert head[1] < 0
        assert dist(head, (2000, 0)) < 200
    else:
        assert ways
        assert not any(ways.values())


def test_those_who_are_over_the_river_or_far_from_the_rest_find_their_own_way():
    together = [blue(f"B{x}", (x, -500)) for x in (0, 300, 600)]
    ways = ways_over([*together, blue("Over", (300, 500)), blue("Far", (-4000, -500))], -2000)
    assert not ways.pop("Over")
    assert not ways.pop("Far", None)
    assert ways
    assert all(ways.values())


def ways_over(forces, west):
    """The waypoints of those who lead an advance over a river with two bridges."""
    river = ("river", "LINESTRING (-90000 0, 90000 0)")
    bridges = [("bridge", f"POINT ({x} 0)", f"Bridge {x}") for x in (west, 2000)]
    picture, *_ = pictures(battle([general(), *forces], turns=1, map=ground(river, *bridges)))
    shares = mind("scripted").pass_down(picture, Task("advance", Place((100, 6000))))
    return {share.to: share.task.via for share in shares if share.task.do == "advance"}


# Positions


@either
def test_a_position_has_two_lines_with_its_guns_in_the_first_and_its_horse_behind(doctrine):
    forces = [general((0, -3500), doctrine), *row("B", (0, -3000), 5)]
    forces += [blue("Horse", (1200, -3000), "light_cavalry", 800)]
    forces += [blue("Guns", (-1200, -3000), "foot_artillery", 120, guns=8)]
    result = story(forces, [order("blue HQ", "hold", FARM)])
    depths = sorted(-where(result, f"B {n}")[1] for n in range(5))
    assert depths[1] < 150 < 250 < depths[-1] < 900
    assert abs(where(result, "Guns")[1]) < 200
    assert -900 < where(result, "Horse")[1] < -250


@either
def test_an_order_to_an_army_puts_its_brigades_side_by_side_with_reserves(doctrine):
    result = story(an_army(doctrine), [order("blue HQ", "hold", FARM)], turns=42)
    places = [where(result, name) for name in result.units if name != "Rearguard"]
    front = [x for x, y in places if y > -300]
    assert min(dist(one, other) for one, other in combinations(places, 2)) >= 100
    assert 6 <= len(front) <= 18
    assert max(front) - min(front) > 1500
    assert max(y for _, y in places) < 600
    assert min(y for _, y in places) > -3000


@either
@pytest.mark.parametrize("do", ["hold", "advance"])
@pytest.mark.parametrize("bank", [250, -250])
def test_no_front_stands_astride_a_river(doctrine, do, bank):
    """The river runs beside the line of march, and bridges would let a wing get over it."""
    river = ("river", f"LINESTRING ({bank} -20000, {bank} 20000)")
    bridges = [("bridge", f"POINT ({bank} {y})", f"Bridge {y}") for y in (-1500, -300)]
    x = -4 * bank
    forces = [general((x, -3500), doctrine), *row("B", (x, -3000), 6)]
    forces += [blue("Guns", (x, -3300), "foot_artillery", 120, guns=8)]
    result = story(forces, [order("blue HQ", do, FARM)], turns=24, map=ground(river, *bridges))
    for each in forces[1:]:
        assert dist(where(result, each.name), FARM) < 2000
        assert all(x * bank < bank * bank for x, _ in trail(result, each.name)), each.name


# Attacks


def an_attack(doctrine, *more, staff_time=120, seed=0):
    """Six brigades, at uneven distances, are told to take the farm from three."""
    slow = Staff(doctrine=doctrine, staff_time=staff_time, courier_spread=0, courier_loss=0)
    forces = [headquarters("blue HQ", "blue", (0, -3200), staff=slow), *row("R", FARM, 3, red)]
    forces += [blue(f"B{n}", (n % 3 * 400 - 400, -2200 - n * 300)) for n in range(6)]
    return story([*forces, *more], [advance("blue HQ", FARM)], turns=36, seed=seed, **farm("red"))


def first_line(result):
    led = records(result, "order_written", origin="passed", do="advance")
    return {share.to for share in led}


@either
@pytest.mark.parametrize("staff_time", [2 * MINUTE, 10 * MINUTE])
def test_the_first_line_goes_in_at_one_hour_however_slow_the_pen(doctrine, staff_time):
    result = an_attack(doctrine, staff_time=staff_time)
    line = first_line(result)
    hours = sorted(t for name, t in fighters(result).items() if name in line)
    assert 2 <= len(line) < 6
    assert sum(t <= hours[0] + 20 * MINUTE for t in hours) > len(line) / 2


@either
def test_an_attack_deploys_before_it_comes_under_musketry(doctrine):
    forces = [general((0, -8300), doctrine), *row("R", FARM, 3, red)]
    forces += [blue(f"B{n}", (0, -7000 - n * 600)) for n in range(5)]
    result = story(forces, [advance("blue HQ", FARM)], turns=42, map=ground(ROAD), **farm("red"))
    opened = min(fighters(result).values())
    moves = [move for move in records(result, "move") if move.unit.startswith("B")]
    assert "march_column" in {move.formation for move in moves}
    near = [move for move in moves if move.t <= opened and move.y > -FORMS_UP / 2]
    assert near
    assert "march_column" not in {move.formation for move in near}
    level = [name for name in first_line(result) if where(result, name, opened)[1] > -FORMS_UP]
    assert len(level) >= 2


def test_an_attack_does_not_go_in_road_column_at_an_enemy_whom_it_has_lost_to_view():
    forces = [general((0, -1900), "scripted"), *row("B", (0, -1500), 2), *row("R", FARM, 2, red)]
    made = table(battle(forces, [advance("blue HQ", (0, 3500))]), rules="cohesion")
    play(made, 1)
    made.field.sky.weather = "fog"
    moves = [move for move in records(made.result(), "move") if move.unit.startswith("B")]
    assert {move.formation for move in moves if -800 < move.y < 0} == {"column", "line"}


@either
def test_the_second_line_the_horse_and_the_guns_follow_the_first(doctrine):
    horse = blue("Horse", (900, -2200), "light_cavalry", 800)
    result = an_attack(doctrine, horse, blue("Guns", (-900, -2200), "foot_artillery", 120, guns=8))
    line = first_line(result)
    opened = min(t for name, t in fighters(result).items() if name in line)
    van = max(where(result, name, opened)[1] for name in line)
    for name in {"Horse", "Guns", *(f"B{n}" for n in range(6))} - line:
        assert van - 2000 < where(result, name, opened)[1] < van, name
    assert records(result, "fire", unit="Guns")


def a_battery(guns=16):
    return blue("Guns", (-900, -2900), "foot_artillery", 20 * guns, guns=guns)


def test_the_guns_go_forward_and_open_before_the_foot_go_in():
    result = an_attack("scripted", a_battery())
    opened = records(result, "fire", unit="Guns")[0].t
    van = max(where(result, name, opened + 10 * MINUTE)[1] for name in first_line(result))
    assert van < 100 - FORMS_UP
    assert 200 < where(result, "Guns", opened)[1] - van < 500


def test_but_not_under_the_eyes_of_enemy_horse_unless_their_own_are_at_hand():
    def ahead(*horse):
        result = an_attack(
            "scripted", a_battery(), red("RH", (-500, -100), "light_cavalry", 900), *horse
        )
        opened = records(result, "fire", unit="Guns")[0].t
        van = max(where(result, name, opened)[1] for name in first_line(result))
        return where(result, "Guns", opened)[1] - van

    assert ahead() < 100 < ahead(blue("BH", (-900, -2400), "heavy_cavalry", 1000))


@pytest.mark.parametrize(("arm", "men"), [("heavy_cavalry", 4000), ("infantry", 700)])
def test_horse_do_not_wait_for_the_guns_nor_foot_who_have_a_few_men_before_them(arm, men):
    def opens(*guns):
        forces = [general((0, -2900), "scripted"), *row("B", (0, -2500), 4, arm=arm), *guns]
        forces.append(red("R", FARM, arm, men))
        return min(fighters(story(forces, [advance("blue HQ", FARM)], turns=24)).values())

    assert opens(a_battery()) == opens()


def test_a_change_of_front_keeps_its_waypoints_and_leaves_detachments_at_their_posts():
    def ends(spacing, **more):
        forces = [
            general(doctrine="scripted"),
            *(blue(f"B{n}", (spacing * n, 0), facing=0) for n in range(3)),
        ]
        east = replace(order("blue HQ", "hold"), task=Task("hold", facing=(1.0, 0.0), **more))
        result = story(forces, [east], turns=24)
        return [where(result, f"B{n}")[0] for n in range(3)]

    assert ends(2500) == [0, 2500, 5000]
    assert min(ends(400, via=((3000, 0),))) > 2000


def test_the_foot_do_not_wait_for_a_few_guns():
    def opens(*more):
        return min(fighters(an_attack("scripted", *more)).values())

    assert opens() == opens(a_battery(4)) < opens(a_battery()) <= opens() + 40 * MINUTE


@either
def test_engineers_take_no_part_in_an_assault(doctrine):
    result = an_attack(doctrine, blue("Sappers", (200, -1900), "engineers", 400))
    assert fighters(result)
    assert "Sappers" not in fighters(result)
    assert {given.do for given in orders_to(result, "Sappers")}.isdisjoint({"advance", "support"})


def test_nor_does_a_chief_send_them_in_when_he_has_nobody_else():
    forces = [general(), blue("Sappers", (0, -1200), "engineers", 900), red("R", FARM, men=100)]
    assert not orders_to(story(forces, **farm("red")), "Sappers")


def test_two_divisions_that_are_sent_in_together_come_up_together():
    forces = [general((0, -2600)), *division("Near", (-500, -1800)), *division("Far", (900, -3400))]
    result = story([*forces, *row("R", (160, 0), 2, red)], turns=36, **farm("red"))
    opened = fighters(result)
    near, far = (min(opened.get(f"{name} {n}", 9 * HOUR) for n in "01") for name in ("Near", "Far"))
    assert abs(near - far) <= 30 * MINUTE
    assert result.objectives == {"Farm": "blue"}


@pytest.mark.parametrize("rules", ["cohesion", "division-commander"])
def test_guns_do_not_lead_a_long_approach(rules):
    forces = [general((0, -10_800)), *row("B", (0, -10_500), 4), *row("R", (0, -6000), 2, red)]
    forces.append(blue("Guns", (0, -10_700), "horse_artillery", 240, guns=12))
    result = story(forces, turns=48, rules=rules, map=ground(ROAD), **farm("red"))
    assert where(result, "Guns")[1] > -8000
    van = -10_500
    for move in records(result, "move"):
        if move.unit.startswith("B"):
            van = max(van, move.y)
        assert move.unit != "Guns" or move.y < van + 500


def test_an_attack_does_not_wait_for_a_neighbour_who_could_not_come_up_in_time():
    def opens(y):
        forces = [general((0, -1600), "scripted"), blue("Van", (0, -1300)), blue("Rear", (400, y))]
        result = story([*forces, red("R", FARM)], [advance("blue HQ", FARM)], turns=24)
        return fighters(result)["Van"]

    assert opens(-7500) < opens(-2700)


def test_an_attack_does_not_wait_for_a_neighbour_who_has_stopped_close_behind():
    def opens(rear):
        together = Task("advance", Place(FARM), abreast=("Rear",))
        orders = [replace(advance("Van", FARM), task=together), advance("Rear", FARM)]
        forces = [general((0, -1600), "scripted"), blue("Van", (0, -1050)), blue("Rear", rear)]
        made = table(battle([*forces, red("R", FARM)], orders), rules="cohesion")
        made.armies.units["Rear"].halted_in = 99
        return fighters(made.result())["Van"]

    assert opens((400, -1400)) < opens((400, -1650))


def test_help_for_a_brigade_that_has_run_goes_to_its_ground_and_not_after_it():
    forces = [
        general((900, -300), "scripted"),
        blue("Line", (0, -600), men=600, quality="militia"),
        blue("Help", (1500, 0)),
        red("Attacker", (0, 150), men=3000, quality="elite", arrives=Arrival(40 * MINUTE)),
    ]
    orders = [order("Line", "hold", FARM), order("Help", "support", "Line", sent=70 * MINUTE)]
    result = story(forces, orders, turns=12)
    assert where(result, "Line", 70 * MINUTE)[1] < -600
    assert where(result, "Help")[0] < 1000
    assert where(result, "Help")[1] > -200


def test_a_change_of_front_after_a_march_forms_a_line():
    task = Task("march", Place((0, 3000)), then=Task("hold", facing=(0.0, 1.0)))
    forces = [general(doctrine="scripted"), *row("B", FARM, 4, facing=0)]
    result = story(forces, [replace(order("blue HQ", "hold"), task=task)], turns=30)
    xs = [where(result, f"B {n}")[0] for n in range(4)]
    assert max(xs) - min(xs) > 300
