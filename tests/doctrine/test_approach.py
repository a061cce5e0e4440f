"""How a command comes up to a battle."""

from math import dist

import pytest

from battlesim.core.measures import HOUR, MINUTE
from battlesim.core.orders import Place, Task
from tests.doctrine.staffs import FARM, blue, fighters, general, red, row, story, trail, where
from tests.support import advance, ground, order, records

either = pytest.mark.parametrize("doctrine", ["scripted", "balanced"])
ROAD = ("road", "LINESTRING (0 -20000, 0 20000)")
WOODS = ("woods", "POLYGON ((-9000 -7000, 9000 -7000, 9000 -3000, -9000 -3000, -9000 -7000))")


def corps(doctrine):
    first, second = row("A", (0, -9000), 3, men=4000), row("B", (0, -9400), 2, men=4000)
    return [general((0, -9700), doctrine), *first, *second]


def passes(result, name, y):
    return next(move.t for move in records(result, "move", unit=name) if move.y > y)


@either
@pytest.mark.parametrize("via", [(), ((0, -5000),)])
def test_over_open_country_a_corps_comes_up_abreast_and_goes_in_together(doctrine, via):
    forces = [*corps(doctrine), *row("R", FARM, 3, red)]
    result = story(forces, [advance("blue HQ", FARM, via=via)], turns=48, map=ground(ROAD))
    times = [passes(result, f"A {n}", -3000) for n in range(3)]
    assert max(times) - min(times) <= 20 * MINUTE
    first = sorted(t for name, t in fighters(result).items() if name[0] == "A")
    assert first[1] - first[0] <= 20 * MINUTE


@either
def test_through_a_forest_it_keeps_to_the_road_with_its_supports_behind_their_leaders(doctrine):
    orders = [advance("blue HQ", FARM, via=((0, -2500),))]
    result = story(corps(doctrine), orders, turns=72, map=ground(ROAD, WOODS))
    times = {f.name: passes(result, f.name, -5000) for f in corps(doctrine)[1:]}
    assert max(times.values()) - min(times.values()) > HOUR
    assert min(times, key=times.get)[0] == "A"
    assert all(abs(x) < 100 for name in times for x, y in trail(result, name) if -6500 < y < -3500)


def test_a_support_does_not_pass_its_leader_on_the_way_to_a_waypoint():
    via = ((0, -1000),)
    orders = [advance("A", FARM, via=via), order("B", "support", "A", via=via)]
    forces = [blue("A", (0, -5000)), blue("B", (0, -5500), "light_cavalry", 600)]
    result = story(forces, orders, turns=36)
    assert passes(result, "A", -3000) < passes(result, "B", -3000)


@either
def test_bodies_that_will_meet_on_one_road_keep_one_order_of_march(doctrine):
    forces = [blue("Van", (0, -9000), men=6000), blue("Main", (0, -9600), men=6000)]
    forces += [blue("Horse", (2500, -10_000), "light_cavalry", 2500), general((0, -9300), doctrine)]
    result = story(forces, [order("blue HQ", "march", FARM)], turns=48, map=ground(ROAD))
    assert passes(result, "Main", -4000) < passes(result, "Horse", -4000)


def test_a_follower_does_not_wait_for_a_leader_who_has_gone_on_past_its_goal():
    on = Task("march", Place((0, 1200)), until=9 * HOUR, then=Task("hold"))
    orders = [order("A", "march", FARM, then=on), order("B", "march", FARM, after="A")]
    result = story([blue("A", (0, -1500)), blue("B", (0, -3200))], orders)
    assert dist(where(result, "B", 90 * MINUTE), FARM) < 150


def test_a_general_rides_with_the_head_of_his_column():
    column = [blue(f"B{n}", (0, -20_000 - 400 * n), men=6000) for n in range(5)]
    forces = [general((0, -21_000)), *column]
    result = story(forces, [order("blue HQ", "march", FARM)], turns=30, map=ground(ROAD))
    _, y = trail(result, "blue HQ")[-1]
    assert dist(where(result, "B0"), where(result, "B2")) > 4000
    assert where(result, "B1")[1] < y < where(result, "B0")[1]
