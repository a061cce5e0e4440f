"""How a general draws up his line, and meets a march round its flank."""

from dataclasses import replace
from math import dist

import pytest

from battlesim.core.measures import HOUR, MINUTE
from battlesim.core.orders import Place, Task
from battlesim.core.setup import Arrival, Sector
from battlesim.doctrine.layout.shares import share_out
from battlesim.extend import Decision, Scripted
from tests.doctrine.staffs import (
    FARM,
    VILLAGE,
    battle,
    blue,
    decisions,
    division,
    farm,
    general,
    led_by,
    mind,
    pictures,
    red,
    row,
    sent_to,
    story,
    trail,
    where,
)
from tests.support import advance, ground, order, records

LINE = [f"Line {n}" for n in range(4)]
FROM_THE_EAST, FROM_THE_NORTH = (4600, 0), (0, 4600)


def column(at, many=4):
    """Red brigades that march on the farm, and their orders."""
    units = row("Column", at, many, red)
    return units, [advance(each.name, FARM) for each in units]


def awaiting(enemy_at, *others, orders=(), turns=9, **more):
    """A division that faces north."""
    units, march = column(enemy_at)
    line = [general((0, -250), name="Line", parent="blue HQ")]
    line += row("Line", FARM, 4, parent="Line", facing=0)
    forces = [general((0, -600)), *line, *units, *others]
    return story(forces, [*march, *orders], turns=turns, **farm("blue"), **more)


def front_of(result, names):
    """How far they stretch from west to east, and from south to north."""
    xs, ys = zip(*(where(result, name) for name in names), strict=True)
    return max(xs) - min(xs), max(ys) - min(ys)


def bearing(result, name):
    return records(result, "move", unit=name)[-1].facing


@pytest.mark.parametrize("orders", [[], [order("Line", "hold")]], ids=["free", "written"])
def test_a_line_changes_front_against_a_flank_march(orders):
    result = awaiting(FROM_THE_EAST, orders=orders)
    assert decisions(result, "round his flank")
    across, along = front_of(result, LINE)
    assert along > 700 > across
    assert all(bearing(result, name) == pytest.approx(90, abs=15) for name in LINE)


def test_a_line_stands_still_for_an_enemy_in_front():
    assert not decisions(awaiting(FROM_THE_NORTH), "flank")


def test_there_is_no_time_to_change_front_for_an_enemy_at_hand():
    assert not decisions(awaiting((1700, 0), turns=1), "round his flank")


def test_brigades_at_written_posts_are_not_moved():
    result = awaiting(FROM_THE_EAST, orders=[order(name, "hold") for name in LINE], turns=6)
    assert front_of(result, LINE) == (960, 0)


def test_a_garrison_stays_in_its_village_while_the_rest_change_front():
    units, march = column(FROM_THE_EAST)
    line = [blue("Garrison", FARM, facing=0), *row("Line", (-900, 0), 3, facing=0)]
    result = story([general((0, -600)), *line, *units], march, turns=8, map=ground(VILLAGE))
    assert decisions(result, "round his flank")
    assert set(trail(result, "Garrison")) == {FARM}


def test_a_pinned_line_stays_and_the_reserve_guards_its_flank():
    pinning = row("Pin", (0, 1400), 4, red)
    reserve = division("Reserve", (300, -1100), 2)
    result = awaiting(FROM_THE_EAST, *pinning, *reserve, turns=8)
    assert not decisions(result, "round his flank")
    assert decisions(result, "guard the flank", to="Reserve")
    for name in ("Reserve 0", "Reserve 1"):
        x, y = where(result, name)
        assert x > 600 and y < 300


def test_a_general_with_neighbours_leaves_the_army_s_flanks_to_his_chief():
    others = division("Main", (-1500, 0), 4)
    orders = [order("Line", "hold"), order("Main", "hold")]
    assert not decisions(awaiting(FROM_THE_EAST, *others, orders=orders), "round his flank")


@pytest.mark.parametrize("post", [FARM, (0, 400)], ids=["where it stands", "elsewhere"])
def test_troops_face_as_they_are_told_and_not_as_their_neighbours(post):
    class Sergeant(Scripted):
        def decide(self, picture):
            if picture.subordinates[0].task is None and picture.subordinates[1].task is None:
                yield Decision("Told", Task("hold", Place(post), facing=(1.0, 0.0)))

    forces = [general(), blue("Told", FARM, facing=0), blue("Other", (-400, 0), facing=0)]
    result = led_by(Sergeant, battle(forces, turns=5))
    assert (bearing(result, "Told"), bearing(result, "Other")) == (90, 0)


def test_a_line_that_is_to_hold_is_long_and_keeps_a_quarter_behind():
    forces = [general((0, -2000)), *division("Line", (0, -1200), 4)]
    result = story(forces, [order("Line", "hold", FARM)], turns=12)
    first = [name for name in LINE if where(result, name)[1] > -100]
    assert len(first) == 3
    assert front_of(result, first)[0] > 800


@pytest.mark.parametrize(("north", "is_sought"), [(100, True), (1100, False)])
def test_a_wing_turns_on_the_enemy_s_line_but_not_on_his_distant_reserve(north, is_sought):
    forces = [general((0, -2400)), *row("Line", (0, -1800), 5)]
    forces += [red("Post", (800, 0)), red("Other", (-900, north))]
    picture = pictures(battle(forces, turns=1, **farm("red")))[0]
    shares = share_out(picture, Task("advance", Place(FARM)), picture.subordinates)
    steps = [step.target for share in shares.values() for step in share.steps()]
    assert (Place((-900, north)) in steps) == is_sought
    assert Place((800, 0)) in steps


@pytest.mark.parametrize(("do", "minutes"), [("hold", 30), ("advance", 120)])
def test_a_general_looks_again_soon_at_divisions_that_he_has_sent_to_their_posts(do, minutes):
    forces = [general((0, -900)), general((0, -600), name="Corps", parent="blue HQ")]
    forces += division("Left", (-320, 0), parent="Corps")
    forces += division("Right", (320, 0), parent="Corps")
    made = battle(forces, [order("Corps", do, (0, 3000))], turns=2)
    picture, corps = pictures(made, "Corps")[0], mind()
    corps.pass_down(picture, picture.mission)
    corps.decide(picture)
    assert corps.rest.until == picture.now + minutes * MINUTE


def after_a_march(north, *orders):
    forces = [general((0, -1500)), *division("Line", (0, -900), 4), *row("R", (0, north), 4, red)]
    return story(forces, [order("Line", "march", FARM), *orders], turns=24, **farm("blue"))


def test_a_division_that_has_ended_its_march_deploys_when_the_enemy_is_near():
    result = after_a_march(3000)
    assert len(decisions(result, "stay in column")) == 4
    assert all(dist(where(result, name), sent_to(result, name)[-1]) < 110 for name in LINE)
    assert front_of(result, LINE)[0] > 700
    assert not decisions(after_a_march(9000), "stay in column")


def test_no_general_forms_the_line_that_an_awaited_order_is_to_form():
    result = after_a_march(3000, order("Line", "hold", FARM, name="deploy", sent=5 * HOUR))
    assert not decisions(result, "stay in column")


def test_a_line_does_not_turn_its_flank_to_the_main_body_for_a_brigade_that_passes():
    passing = red("Passing", (3800, 0))
    line = [general((0, -600)), *row("Line", FARM, 4, facing=0)]
    forces = [*line, passing, *row("Main", (0, 2800), 4, red)]
    result = story(forces, [advance("Passing", (3800, -9000))], turns=9, **farm("blue"))
    assert not decisions(result, "flank")


def test_a_line_that_holds_a_place_turns_to_an_army_that_stands_on_its_flank():
    forces = [general((0, -600)), *row("Line", FARM, 4, facing=0), *row("R", (3500, 0), 4, red)]
    assert len(decisions(story(forces, turns=18, **farm("blue")), "round his flank")) == 4


def test_a_change_of_front_keeps_the_written_formation():
    written = replace(order("Line", "hold"), task=Task("hold", formation="column"))
    result = awaiting(FROM_THE_EAST, orders=[written], turns=7)
    assert decisions(result, "round his flank")
    assert {records(result, "move", unit=name)[-1].formation for name in LINE} == {"column"}


@pytest.mark.parametrize(
    "written",
    [order("Line", "screen"), order("Line", "hold", binding=True)],
    ids=["screen", "binding"],
)
def test_nobody_changes_front_under_an_order_that_leaves_him_no_choice(written):
    assert not decisions(awaiting(FROM_THE_EAST, orders=[written]), "round his flank")


def test_a_line_changes_front_again_where_it_stands():
    forces = [general((0, -600)), blue("Line", FARM, facing=0)]
    forces += [red("First", (3000, 0)), red("Second", (-3000, 0), men=9000, arrives=Arrival(HOUR))]
    result = story(forces, turns=12, **farm("blue"))
    assert bearing(result, "Line") == 270


@pytest.mark.parametrize("hindrance", ["river", "sector"])
def test_no_guard_is_sent_to_a_flank_that_a_river_covers_or_beyond_its_sector(hindrance):
    bound = {"sector": Sector((300, -1100), 600)} if hindrance == "sector" else {}
    river = [("river", "LINESTRING (1500 -9000, 1500 9000)")] * (hindrance == "river")
    others = *row("Pin", (0, 1400), 4, red), *division("Reserve", (300, -1100), 2, **bound)
    result = awaiting(FROM_THE_EAST, *others, turns=5, map=ground(*river))
    assert not decisions(result, "guard the flank")


@pytest.mark.parametrize("hindrance", ["pinned", "river"])
def test_a_line_does_not_turn_from_an_attack_at_hand_or_to_an_army_beyond_a_river(hindrance):
    forces = [general((0, -600)), *row("Line", FARM, 4, facing=0), *row("R", (3500, 0), 8, red)]
    forces += row("Pin", (0, 1200), 2, red) * (hindrance == "pinned")
    river = [("river", "LINESTRING (1500 -9000, 1500 9000)")] * (hindrance == "river")
    result = story(forces, turns=3, map=ground(*river), **farm("blue"))
    assert not decisions(result, "round his flank")


def test_an_order_for_other_ground_and_a_late_hour_hinders_no_change_of_front():
    late = order("Line", "hold", (0, -3000), sent=9 * HOUR)
    assert decisions(awaiting(FROM_THE_EAST, orders=[late]), "round his flank")
