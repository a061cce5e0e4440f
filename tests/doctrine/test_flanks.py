"""How a general draws up his line, and meets a march round its flank."""

from dataclasses import replace

import pytest

from battlesim.core.orders import Place, Task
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
    pictures,
    red,
    row,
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
    assert not decisions(awaiting((2100, 0)), "round his flank")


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


def test_a_general_who_has_posted_his_divisions_does_not_doze_for_two_hours():
    units, march = column((5500, 0))
    forces = [general((0, -900)), general((0, -600), name="Corps", parent="blue HQ"), *units]
    forces += [*division("Left", (-320, 0), parent="Corps")]
    forces += [*division("Right", (320, 0), parent="Corps")]
    forces = [replace(f, facing=0) if f.side == "blue" else f for f in forces]
    result = story(forces, [*march, order("Corps", "hold")], turns=8, **farm("blue"))
    assert decisions(result, "round his flank", headquarters="Corps")


@pytest.mark.parametrize(("north", "deploys"), [(3000, True), (9000, False)])
def test_a_division_that_has_ended_its_march_deploys_when_the_enemy_is_near(north, deploys):
    forces = [general((0, -1500)), *division("Line", (0, -900), 4), *row("R", (0, north), 4, red)]
    result = story(forces, [order("Line", "march", FARM)], turns=24, **farm("blue"))
    assert bool(decisions(result, "stay in column")) == deploys
    assert (front_of(result, LINE)[0] > 700) == deploys
