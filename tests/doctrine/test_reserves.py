"""Where a chief keeps his last reserve, and when he spends it."""

from dataclasses import replace
from math import dist

import pytest

from battlesim.core.orders import Place
from battlesim.core.setup import Objective, Side
from battlesim.doctrine.desk import Desk
from battlesim.doctrine.fronts import chiefs_fronts
from battlesim.doctrine.gathering import close_up
from battlesim.doctrine.reserve import last_reserve
from battlesim.doctrine.situation import Situation
from tests.doctrine.staffs import (
    FARM,
    VILLAGE,
    battle,
    blue,
    division,
    farm,
    general,
    mind,
    pictures,
    red,
    row,
    temper,
)
from tests.support import advance, ground, order

GUARD = blue("Guard", (0, -1600), men=1500, quality="elite")


def seen(forces, **more):
    return pictures(battle(forces, turns=60, **(farm("blue") | more)))[0]


def worn(picture, name, left):
    """The same picture, with only so much `left` of the bodies whose names begin so."""
    bodies = [
        replace(body, worth=left * body.worth) if body.name.startswith(name) else body
        for body in picture.subordinates
    ]
    return replace(picture, subordinates=bodies)


def orders(picture):
    return {decision.to: decision for decision in mind().decide(picture)}


def brought_up(picture):
    situation = Situation(picture, temper())
    desk = Desk(situation)
    close_up(situation, desk, chiefs_fronts(situation)[0], None)
    return {decision.to: decision.task.target.at for decision in desk.decisions}


@pytest.mark.parametrize(("left", "goes"), [(1, False), (0.2, True)])
def test_the_same_threat_has_the_last_reserve_only_once_the_army_is_worn(left, goes):
    forces = [general(), blue("Line", FARM, men=4000), GUARD, red("R", (0, 500), men=4400)]
    forces += row("Wing", (4500, 0), 4) + row("Facing", (4500, 1900), 4, red)
    given = orders(worn(seen(forces), "Wing", left))
    assert ("Guard" in given and "threaten Line" in given["Guard"].reason) == goes


def test_a_corps_that_is_being_destroyed_is_not_left_to_itself_as_an_outpost():
    forces = [general((2000, -400)), *division("Corps", (2500, 0), 4), blue("Garrison", FARM)]
    forces += [*row("Spare", (1500, -1500), 3, men=4000), *row("R", (2500, 500), 4, red)]
    given = orders(worn(seen(forces), "Corps", 0.1))
    assert any("threaten Corps" in each.reason for each in given.values())


def test_in_a_crisis_foot_are_sent_against_foot_before_horse_are():
    forces = [general(), blue("Line", FARM), red("R", (0, 500), men=9000)]
    forces += [blue("Horse", (0, -1100), "light_cavalry"), blue("Foot", (900, -3000), men=9000)]
    assert next(iter(orders(seen(forces)))) == "Foot"


def test_troops_on_another_field_do_not_swell_the_reserve():
    def kept(*others):
        forces = [general(), *row("B", (0, -1000), 5), *others]
        situation = Situation(seen(forces), temper())
        idle = [body for body in situation.bodies if body.name.startswith("B")]
        return len(last_reserve(situation, chiefs_fronts(situation)[0], idle))

    assert kept() == kept(blue("Detached", (20_000, 0), men=20_000)) == 1


def test_a_reserve_is_not_posted_before_its_line_because_a_patrol_has_got_behind():
    forces = [general((0, -200)), blue("Garrison", FARM), *division("D", (-4000, -2000))]
    forces += [*row("R", (0, 1500), 3, red), red("Patrol", (0, -700), "light_cavalry", 100)]
    assert brought_up(seen(forces))["D"][1] < 0


def test_nor_under_the_enemys_guns_because_the_objective_is_far_behind_his_line():
    def post(y, *others):
        forces = [general((0, -3300)), blue("Line", (0, -2300)), blue("Spare", (0, -6000))]
        forces += [red("R", (0, y)), red("Garrison", FARM), blue("Scouts", (1200, -1000), men=50)]
        picture = seen([*forces, *others], **farm("red"))
        line = [replace(body, engaged=body.name != "Spare") for body in picture.subordinates]
        return brought_up(replace(picture, subordinates=line))["Spare"]

    assert post(-1900)[1] == pytest.approx(-3100)
    assert post(-300)[1] > -2500
    assert post(-300, red("Patrol", (600, -5000), "light_cavalry", 320)) == post(-300)


def test_nor_behind_a_place_that_his_foot_have_all_left():
    forces = [general((0, -200)), blue("Horse", (0, -5000), "light_cavalry")]
    forces += row("R", (0, 1500), 3, red)
    assert not brought_up(seen([*forces, blue("Foot", (3000, -5000), men=100)])).get("Horse")
    assert dist(brought_up(seen([*forces, blue("Foot", FARM)]))["Horse"], FARM) < 1000


def test_the_last_reserve_is_not_drawn_to_one_wing_while_it_is_within_call():
    places = Objective("Farm", FARM, 1, "blue"), Objective("Mill", (4000, 0), 1, "blue")
    forces = [general((0, -200)), blue("Garrison", FARM), blue("Miller", (4000, 0))]
    forces += [
        replace(GUARD, at=(1700, -1500)),
        blue("Other", (1500, -1700)),
        blue("Third", (4000, 300)),
    ]
    assert {*brought_up(seen([*forces, *row("R", (0, 1700), 3, red)], objectives=places))} == {
        "Other"
    }


def test_the_least_that_will_do_is_left_in_a_village_and_the_rest_strike_a_spent_attacker():
    forces = [general((0, -200)), blue("Fresh", FARM, men=5000), blue("Few", (60, -90), men=900)]
    fresh = seen([*forces, *row("R", (0, 550), 3, red)], map=ground(VILLAGE))
    spent = replace(fresh, enemies=[enemy._replace(status="shaken") for enemy in fresh.enemies])
    given = orders(spent)
    assert "counter-attack" in given["Fresh"].reason
    assert "Few" not in given


def test_a_few_men_outside_a_village_are_not_taken_for_its_garrison():
    forces = [general((0, -200)), blue("Fresh", FARM, men=5000), blue("Few", (0, -280), men=900)]
    fresh = seen([*forces, *row("R", (0, 550), 3, red)], map=ground(VILLAGE))
    spent = replace(fresh, enemies=[enemy._replace(status="shaken") for enemy in fresh.enemies])
    assert "Fresh" not in orders(spent)


@pytest.mark.parametrize(
    ("enemy_at", "guarded", "feeds"),
    [((2200, -5200), False, False), ((2200, -5200), True, True), ((2200, -30_000), False, True)],
)
def test_he_feeds_no_attack_with_troops_who_alone_face_an_enemy_near_his_road(
    enemy_at, guarded, feeds
):
    forces = [general((0, -3000)), blue("Van", (0, -300)), blue("Spare", (0, -4500), men=5000)]
    forces += [red("Garrison", FARM), red("Wing", enemy_at, men=4000)]
    written = [advance("Van", FARM)]
    if guarded:
        forces.append(blue("Flank guard", (1000, -5000), men=9000))
        written.append(order("Flank guard", "hold", binding=True))
    sides = Side("blue", supply=(Place((0, -9000)),), break_point=1), Side("red", break_point=1)
    picture = pictures(battle(forces, written, turns=60, sides=sides, **farm("red")))[0]
    bodies = [replace(body, engaged=body.name == "Van") for body in picture.subordinates]
    given = orders(replace(picture, subordinates=bodies))
    assert ("Spare" in given and "feed the attack" in given["Spare"].reason) == feeds


def test_he_does_not_call_back_the_very_troops_to_whom_he_sends_help():
    forces = [general((0, 500)), *division("Main", FARM, 2), *division("Van", (0, -2100), 2)]
    forces += row("R", (0, -3100), 3, red)
    picture = seen(forces)
    moving = [enemy._replace(moving=True) for enemy in picture.enemies]
    given = orders(replace(picture, enemies=moving))
    assert (given["Main"].task.do, given["Main"].task.target) == ("support", "Van")
    assert "Van" not in given


def test_idle_guns_are_brought_up_to_a_line_before_the_enemy_comes_on():
    def post(y):
        guns = blue("Guns", (0, -1200), "foot_artillery", 320, guns=16)
        picture = seen([general((0, -200)), blue("Line", FARM), guns, *row("R", (0, y), 2, red)])
        given = orders(picture).get("Guns")
        return given and given.task.do == "hold" and given.task.target.at

    assert abs(post(1900)[1]) < 100
    assert not post(2900)


@pytest.mark.parametrize(("start", "is_lent"), [(None, True), (3600, False)])
def test_a_chiefs_guns_open_for_an_attack_as_it_comes_on_but_not_before_its_hour(start, is_lent):
    guns = blue("Guns", (0, -2600), "foot_artillery", 320, guns=16)
    forces = [general((0, -1800)), blue("Van", (0, -1700)), guns, red("R", FARM)]
    made = battle(forces, [advance("Van", FARM, start=start)], turns=60, **farm("red"))
    given = orders(pictures(made)[0]).get("Guns")
    assert (given is not None and given.task.do == "support") == is_lent


def test_guns_that_guard_one_place_are_not_taken_for_another():
    places = Objective("Farm", FARM, 1, "blue"), Objective("Mill", (1700, 0), 1, "blue")
    forces = [general((800, -500)), blue("Garrison", FARM), blue("Miller", (1700, 0))]
    forces += [blue("Guns", (250, 0), "foot_artillery", 320, guns=16)]
    forces += [*row("R", (0, 2000), 2, red), *row("S", (1700, 2000), 3, red)]
    assert "Guns" not in orders(seen(forces, objectives=places))


def test_nor_do_they_go_with_an_attack_on_horse_that_he_has_none_to_match():
    guns = blue("Guns", (0, -2600), "foot_artillery", 320, guns=16)
    forces = [general((0, -1800)), blue("Van", (0, -1700)), guns, red("R", FARM)]
    forces.append(red("Horse", (400, 0), "light_cavalry", 900))
    given = orders(pictures(battle(forces, [advance("Van", FARM)], turns=60, **farm("red")))[0])
    assert "Guns" not in given or given["Guns"].task.do != "support"
