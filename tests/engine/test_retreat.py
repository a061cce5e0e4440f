"""Under `cohesion` the clock runs on: retreat, rearguard, rescue, and the margin of a victory."""

from dataclasses import replace
from math import dist

import pytest

from battlesim.core.measures import HOUR, TURN
from battlesim.core.orders import Place
from battlesim.core.protocols.outcomes import GiveWay
from battlesim.core.setup import Arrival, Objective, Side
from battlesim.core.units import Intent
from battlesim.core.words import OBEYING
from tests.doctrine.staffs import first_step, where
from tests.rules.cohesion_table import blue, changed, red, shake, staged, vigour
from tests.support import advance, ground, headquarters, order, play, records

RED = [red(f"Z{n}", (320 * n - 480, 0), quality="elite" if n == 2 else "good") for n in range(4)]
BLUE = [blue(f"A{n}", (320 * n - 480, -700)) for n in range(4)]
FARM = (Objective("Farm", (-160, 0), 9, "red"),)
HELP = [red(f"Y{n}", (320 * n - 480, 4000), arrives=Arrival(5 * HOUR)) for n in range(4)]


def bled(*others, orders=(), break_point=0.1, depot=None, turns=48, **more):
    """Red has just lost an eighth of its men, and still stands in good order."""
    supply = (Place(depot),) if depot else ()
    sides = Side("blue", 1), Side("red", break_point, supply)
    battle = staged([*RED, *BLUE, *others], orders, sides=sides, turns=turns, **more)
    for each in RED:
        battle.umpire.lose(battle.armies.units[each.name], 300, "volley")
    return battle


def test_a_beaten_army_leaves_the_field_in_order_and_loses_whatever_it_held():
    result = bled(objectives=FARM).result()
    assert (result.winner, result.margin, result.end_reason) == ("blue", "retreat", "broken")
    assert result.decided == records(result, "broke", force="red")[0].t == TURN
    assert result.objectives == {"Farm": "red"}


def test_the_battle_ends_when_the_armies_have_parted_and_not_at_the_break():
    result = bled().result()
    assert result.decided + HOUR / 2 < result.turns * TURN < 8 * HOUR
    assert all(dist(where(result, a.name), where(result, z.name)) > 1500 for a in BLUE for z in RED)


def test_under_tabletop_rules_it_ends_at_the_break_in_a_rout():
    result = bled(rules="corsican-ogre").result()
    assert (result.winner, result.margin, result.decided, result.turns) == ("blue", "rout", TURN, 1)


def test_a_pursuit_keeps_the_battle_going_and_takes_prisoners():
    horse = blue("Horse", (900, -700), "light_cavalry", 1500)
    chase = [advance(each.name, (each.at[0], 20_000)) for each in (*BLUE, horse)]
    left, followed = bled(horse).result(), bled(horse, orders=chase).result()
    assert followed.turns > left.turns
    assert followed.sides["red"].prisoners > left.sides["red"].prisoners
    assert followed.decided == left.decided


def test_an_army_that_is_still_retreating_at_the_end_has_lost():
    result = bled(objectives=FARM, turns=2).result()
    assert (result.winner, result.margin, result.turns) == ("blue", "retreat", 2)


@pytest.mark.parametrize("x", [-9000, 9000])
def test_it_retreats_toward_its_supply(x):
    result = bled(depot=(x, 9000)).result()
    for each in RED:
        assert dist(where(result, each.name), (x, 9000)) < dist(each.at, (x, 9000)) - 1000
        assert (where(result, each.name)[0] - each.at[0]) * x > 0


def test_its_steadiest_troops_stay_a_while_as_a_rearguard():
    result = bled().result()
    assert [ruling.actor for ruling in records(result, "ruling", rule="rearguard")] == ["Z2"]
    body = max(first_step(result, name) for name in ("Z0", "Z1", "Z3"))
    assert first_step(result, "Z2") >= body + 2 * TURN


def test_troops_in_retreat_heed_no_order_to_attack():
    result = bled(orders=[advance("Z0", "A0", sender="Z0", sent=2 * TURN)]).result()
    assert where(result, "Z0")[1] > 1000
    assert not records(result, "melee")


def test_an_army_that_has_dissolved_is_routed():
    battle = bled()
    for each in RED:
        battle.umpire.lose(battle.armies.units[each.name], 900, "volley")
        shake(battle, each.name, 1)
    result = battle.result()
    assert (result.winner, result.margin, result.decided) == ("blue", "rout", TURN)


def test_a_side_whose_break_point_is_1_never_quits_as_a_whole():
    battle = bled(break_point=1, objectives=FARM, turns=12)
    for each in RED[:3]:
        battle.umpire.lose(battle.armies.units[each.name], 2400, "volley")
    assert not records(battle.result(), "broke", force="red")


@pytest.mark.parametrize(
    ("objectives", "winner", "margin"), [(FARM, "red", "points"), ((), "draw", "draw")]
)
def test_while_both_armies_stand_points_decide(objectives, winner, margin):
    result = bled(break_point=0.5, objectives=objectives, turns=3).result()
    assert (result.winner, result.margin, result.decided) == (winner, margin, None)


def test_a_decisive_command_loses_the_battle_however_many_others_stand():
    guard = headquarters("Guard", "red", (30_000, 500), "red HQ", decisive=True, break_point=0.2)
    battle = bled(guard, red("G", (30_000, 0), parent="Guard"), break_point=0.9, objectives=FARM)
    battle.umpire.lose(battle.armies.units["G"], 600, "volley")
    result = battle.result()
    assert (result.winner, result.end_reason, result.decided) == ("blue", "decisive", TURN)


# Rescue


def helped(hours, help_=HELP, **more):
    """Help comes on behind the beaten army, from too far off to have counted at the break."""
    late = [replace(each, at=(each.at[0], 13_000), arrives=Arrival(hours * HOUR)) for each in help_]
    march = [order(each.name, "march", (each.at[0], 1000)) for each in late]
    return bled(*late, orders=march, objectives=FARM, **more).result()


def test_fresh_troops_rescue_a_beaten_army_and_it_may_yet_win():
    result = helped(1)
    (broke,), (stood,) = records(result, "broke"), records(result, "stood")
    assert (broke.force, stood.force) == ("red", "red")
    assert stood.t > HOUR
    assert (result.winner, result.margin, result.decided) == ("red", "points", None)


def test_a_rescued_army_stops_retreating():
    result = helped(1)
    (stood,) = records(result, "stood")
    for each in RED:
        assert dist(where(result, each.name), where(result, each.name, stood.t)) < 700


@pytest.mark.parametrize(("points", "winner"), [(9, "red"), (1, "blue")])
def test_so_does_a_corps_that_wins_a_great_prize_far_from_the_fugitives(points, winner):
    late = [replace(each, at=(each.at[0] + 20_000, -9000), arrives=None) for each in HELP]
    orders = [advance(each.name, (-160, -9000), sent=5 * HOUR) for each in late]
    town = Objective("Town", (-160, -9000), points, "blue")
    guard = blue("G", (-160, -9000), men=600)
    result = bled(*late, guard, orders=orders, objectives=(town, *FARM), turns=102).result()
    assert [each.force for each in records(result, "broke")] == ["red"]
    assert result.winner == winner


def test_a_handful_rescues_nobody():
    result = helped(1, [replace(HELP[0], men=300)])
    assert not records(result, "stood")
    assert result.winner == "blue"


def test_help_that_comes_after_the_end_rescues_nobody():
    result = helped(9)
    assert (result.winner, result.decided) == ("blue", TURN)


def test_a_rescued_army_that_is_beaten_again_has_lost_from_the_second_time():
    late = [replace(each, at=(each.at[0], 13_000), arrives=Arrival(HOUR)) for each in HELP]
    battle = bled(*late, orders=[order(each.name, "march", (each.at[0], 1000)) for each in late])
    while not records(battle, "stood"):
        assert not play(battle).over
    for each in late:
        battle.umpire.lose(battle.armies.units[each.name], 600, "volley")
    result = battle.result()
    first, second = records(result, "broke", force="red")
    assert (result.winner, result.decided) == ("blue", second.t)
    assert second.t > first.t


@pytest.mark.parametrize("is_help_coming", [True, False])
def test_it_waits_for_help_at_an_objective_on_its_way_home(is_help_coming):
    late = [red("Y", (6000, 9000), men=6000, arrives=Arrival(7 * HOUR))] if is_help_coming else []
    bridge = Objective("Bridge", (0, 4000), 1, "red")
    result = bled(*late, depot=(0, 20_000), objectives=(bridge,), turns=60).result()
    if is_help_coming:
        assert all(dist(where(result, z.name, 4 * HOUR), bridge.at) < 1200 for z in RED)
    else:
        assert result.turns * TURN < 4 * HOUR


def test_with_no_objectives_an_army_that_stands_again_far_behind_has_lost_the_field():
    late = [replace(each, at=(each.at[0], 13_000), arrives=Arrival(2 * HOUR)) for each in HELP]
    result = bled(*late, orders=[order(z.name, "march", (z.at[0], 9000)) for z in late]).result()
    assert records(result, "stood", force="red")
    assert (result.winner, result.margin, result.decided) == ("blue", "retreat", TURN)


# Who goes, and who is counted


def test_a_wing_on_another_field_does_not_turn_a_rout_into_a_retreat():
    wing = [red(f"W{n}", (30_000 + 320 * n, 0)) for n in range(4)]
    battle = bled(*wing)
    for each in wing:
        battle.umpire.lose(battle.armies.units[each.name], 10, "volley")
    for each in RED:
        battle.umpire.lose(battle.armies.units[each.name], 900, "volley")
        shake(battle, each.name, 1)
    result = battle.result()
    assert all(result.units[each.name].status in OBEYING for each in wing)
    assert (result.winner, result.margin) == ("blue", "rout")


def a_corps_gives_way(other, is_ordered=True, stray_hits=0, **more):
    """Whether `other`, who is of the same corps and has lost nothing, goes back with it."""
    line = [red(f"Z{n}", (320 * n - 480, 0), parent="Corps") for n in range(4)]
    corps = headquarters("Corps", "red", (0, 900), "red HQ")
    enemy = [blue(f"A{n}", (320 * n - 480, -500), men=6000) for n in range(4)]
    main_body = red("Main body", (0, 4800), men=40_000)
    orders = [order(other.name, "hold")] if is_ordered else []
    battle = staged([corps, *line, other, *enemy, main_body], orders, **more)
    if stray_hits:
        battle.umpire.lose(battle.armies.units[other.name], stray_hits, "round shot")
    for number, each in enumerate(line):
        battle.umpire.lose(battle.armies.units[each.name], 300, "volley")
        shake(battle, each.name, 1 if number < 3 else 0.45)
    assert records(play(battle, 2), "broke", force="Corps")
    return battle.armies.units[other.name].retreating


def test_a_steady_garrison_stays_in_its_village_or_works_when_its_corps_gives_way():
    garrison = red("Garrison", (2000, 0), men=600, parent="Corps")
    village = "village", "POLYGON ((1800 -200, 2200 -200, 2200 200, 1800 200, 1800 -200))"
    assert a_corps_gives_way(garrison)
    assert not a_corps_gives_way(garrison, map=ground(village))
    assert not a_corps_gives_way(garrison, is_ordered=False, map=ground(village))
    works = "earthwork", "LINESTRING (1800 -10, 2200 -10)"
    assert not a_corps_gives_way(garrison, map=ground(works))


def test_fresh_troops_far_to_the_rear_do_not_go_back_with_their_corps():
    assert a_corps_gives_way(red("Depot", (2000, 500), men=600, parent="Corps"))
    assert not a_corps_gives_way(red("Depot", (3500, 2000), men=600, parent="Corps"))


def test_a_beaten_army_comes_apart_the_faster_for_being_followed():
    def formed(harried):
        chase = [advance(each.name, (each.at[0], 20_000)) for each in BLUE]
        battle = bled(orders=chase, rules=changed("flight", harried=harried))
        play(battle, 6)
        return sum(vigour(battle, each.name) for each in RED)

    assert formed(0.15) < formed(0)


@pytest.mark.parametrize(
    ("north", "do", "is_covered"),
    [(3000, "hold", False), (-250, "hold", True), (-250, "withdraw", False)],
)
def test_a_pursuer_who_has_a_rearguard_before_him_harries_nobody_else(north, do, is_covered):
    def left(harried):
        forces = [red(), blue(at=(0, -400)), red("Rearguard", (330, north))]
        battle = staged(forces, rules=changed("flight", harried=harried))
        shake(battle, "Z", 0.3)
        units = play(battle).armies.units
        units["Z"].retreating, units["Rearguard"].intent = True, Intent(do, (330, 5000))
        units["Z"].moved_in = units["A"].moved_in = battle.field.turn
        list(battle.field.tactics.end_turn(False))
        return vigour(battle, "Z")

    assert (left(0.15) == left(0)) == is_covered


def test_a_general_goes_with_his_broken_troops():
    corps = headquarters("Corps", "red", (0, 100), "red HQ")
    battle = staged([corps, red(parent="Corps"), blue(at=(0, -3000))])
    battle.umpire.lose(battle.armies.units["Z"], 1000, "volley")
    shake(battle, "Z", 1)
    play(battle, 8)
    general, troops = battle.armies.headquarters["Corps"], battle.armies.units["Z"]
    assert troops.status not in OBEYING
    assert troops.y > 1000
    assert dist((general.x, general.y), troops.at) <= 300


def test_the_battle_does_not_end_while_horse_are_riding_up_to_pursue():
    horse = blue("Horse", (0, -2500), "light_cavalry", 1500)
    parted = bled(horse).result().turns
    chase = advance("Horse", "Z0", start=(parted - 2) * TURN)
    assert bled(replace(horse, at=(2500, 0)), orders=[chase]).result().turns > parted + 3


def test_a_command_that_gives_way_in_an_ordered_retreat_goes_home_and_does_not_form_again():
    corps = headquarters("Corps", "red", (0, 300), parent="red HQ")
    troops = [replace(each, parent="Corps") for each in RED[:2]]
    forces = [headquarters("red HQ", "red", (0, 600)), corps, *troops, *RED[2:], *BLUE]
    sides = Side("blue", 1), Side("red", 0.9, (Place((0, 20_000)),))
    battle = play(staged(forces, sides=sides, turns=48))
    chief = battle.chain.commanders["red HQ"]
    chief.issue(order("red HQ", "withdraw", (0, 3000)), chief, "initiative")
    play(battle, 4)
    assert [each.cause for each in records(battle, "broke", force="red")] == ["ordered"]
    battle.umpire.collapses.append(GiveWay(battle.armies.headquarters["Corps"], "outflanked"))
    play(battle, 2)
    goals = {name: battle.chain.brigades[name].intent.goal for name in ("Z0", "Z3")}
    assert goals["Z0"][1] > 20_000 > 4000 > goals["Z3"][1]
    assert not records(battle.result(), "stood")


def test_a_stray_shot_does_not_put_distant_troops_in_the_fight():
    column = red("Column", (3500, 2000), men=600, parent="Corps")
    assert not a_corps_gives_way(column, stray_hits=1)
    assert a_corps_gives_way(column, stray_hits=60)


def leaving(*others):
    """Red's chief has resolved to quit the field."""
    battle = staged([*RED, *BLUE, *others], sides=(Side("blue", 0.1), Side("red", 0.9)), turns=48)
    chief = battle.chain.commanders["red HQ"]
    chief.issue(order("red HQ", "withdraw", (0, 30_000)), chief, "initiative")
    return play(battle, 1), chief


def test_a_written_order_to_withdraw_does_not_make_a_retreating_army_stand():
    battle, chief = leaving()
    chief.issue(order("red HQ", "withdraw", (0, 30_000), name="written"), chief, "written")
    result = battle.result()
    assert not records(result, "stood")
    assert (result.winner, result.margin) == ("blue", "retreat")


def test_an_army_whose_enemy_breaks_as_it_leaves_is_not_beaten_again_by_the_same_order():
    battle, _ = leaving()
    for each in BLUE:
        battle.umpire.lose(battle.armies.units[each.name], 300, "volley")
    assert [each.force for each in records(battle.result(), "broke")] == ["red", "blue"]
