"""Plain behaviour that has to look right: facing, squares, charges, detours and queues."""

from itertools import pairwise
from math import cos, dist, radians, sin

import pytest
import shapely

from battlesim.rules.movement.geometry import crosses, front_of
from battlesim.scenario import library
from tests.engine.stage import marches, track
from tests.support import advance, fight, ground, headquarters, order, play, records, table, unit

FAR_ENEMY = unit("Z", "red", (0, 90_000))
RIVER = ("river", "LINESTRING (-40000 1000, 40000 1000)")


def facing(battle, name="A"):
    found = battle.armies.units[name]
    return pytest.approx((found.fx, found.fy), abs=0.01)


def doublings(result, name):
    """How often a unit went back on its last move."""
    steps = [
        (move.path[-1][0] - move.path[0][0], move.path[-1][1] - move.path[0][1])
        for move in marches(result, name)
        if move.path and not move.forced
    ]
    return sum(
        a[0] * b[0] + a[1] * b[1] < -0.7 * dist(a, (0, 0)) * dist(b, (0, 0))
        for a, b in pairwise(steps)
    )


def test_a_line_does_not_wheel_for_a_distant_enemy_but_guns_in_range_do():
    enemy = unit("B", "red", (-1100, 0), men=400)
    assert facing(play(table([unit("A", "blue", (0, 0), facing=0), enemy]))) == (0, 1)
    guns = unit("A", "blue", (0, 0), "foot_artillery", 200, guns=8, facing=0)
    assert facing(play(table([guns, enemy], rules="chit-pull"))) == (-1, 0)


def test_a_line_does_not_wheel_for_an_enemy_whom_friends_face():
    forces = [unit("A", "blue", (0, 0), facing=0), unit("B", "red", (-850, 0))]
    assert facing(play(table([*forces, unit("C", "blue", (-350, 0), facing=270)]))) == (0, 1)


def test_a_line_turns_back_when_the_threat_has_gone():
    forces = [unit("A", "blue", (0, 0), facing=0), unit("B", "red", (-700, 0))]
    battle = table(forces, [order("B", "withdraw", (-9000, 0), start=600)])
    assert facing(play(battle)) == (-1, 0)
    assert facing(play(battle, 4)) == (0, 1)


def test_lines_that_wheel_together_do_not_cross():
    forces = [unit(name, "blue", (0, y), facing=0) for name, y in (("A", 0), ("C", -120))]
    battle = play(table([*forces, unit("B", "red", (-750, -60))]), 3)
    a, c = (battle.armies.units[name] for name in "AC")
    assert a.fx < -0.5
    assert c.fx < -0.5
    assert not crosses(front_of(a), front_of(c))


def test_a_brigade_that_takes_post_dresses_on_its_neighbour():
    forces = [unit("A", "blue", (-2000, 0)), unit("C", "blue", (0, 0), facing=0), FAR_ENEMY]
    assert facing(play(table(forces, [order("A", "hold", (-400, 0))]), 8)) == (0, 1)


def test_a_brigade_that_has_withdrawn_faces_the_way_that_it_came():
    forces = [unit("A", "blue", (0, 0), facing=0), FAR_ENEMY]
    assert facing(play(table(forces, [order("A", "withdraw", (0, -900))]), 6)) == (0, 1)


def test_a_front_is_not_drawn_up_across_a_river():
    forces = [unit("A", "blue", (-2000, 950)), FAR_ENEMY]
    battle = play(table(forces, [order("A", "hold", (0, 950))], map=ground(RIVER)), 9)
    a = battle.armies.units["A"]
    assert (a.at, a.formation) == ((0, 950), "line")
    assert abs(a.fx) * a.frontage / 2 < 50


def test_foot_leave_their_square_when_horse_only_stand_and_watch():
    forces = [unit("A", "blue", (0, 0)), unit("B", "red", (0, 500), "heavy_cavalry", 800)]
    battle = table(forces, [advance("B", "A", start=3600)])
    formations = [play(battle, turns).armies.units["A"].formation for turns in (1, 4, 2)]
    assert formations == ["square", "line", "square"]


@pytest.mark.parametrize("status", ["steady", "shaken"])
def test_a_charge_that_falls_short_goes_on_unless_it_is_shaken(status):
    forces = [
        unit("A", "blue", (0, 0), "heavy_cavalry", 1200, formation="line"),
        unit("B", "red", (0, 480), "light_cavalry", 300),
    ]
    slow = ground(("stream", "LINESTRING (-900 100, 900 100)"))
    battle = table(forces, [advance("A", "B")], rules="calibrated", map=slow)
    battle.field.tactics.should_close = lambda unit, enemy: battle.field.turn == 1
    assert not records(play(battle), "melee")
    battle.armies.units["A"].status = status
    assert bool(records(play(battle), "melee")) == (status == "steady")


def test_a_charge_that_falls_short_stops_if_the_fight_is_had_without_it():
    forces = [
        unit("A", "blue", (0, 0), "heavy_cavalry", 1200, formation="line"),
        unit("B", "red", (0, 480), "light_cavalry", 300),
    ]
    slow = ground(("stream", "LINESTRING (-900 100, 900 100)"))
    rolls = {("B", "pace"): [True, False, False]}
    battle = play(table(forces, [advance("A", "B")], rules="calibrated", map=slow, rolls=rolls))
    battle.armies.units["B"].melee_in = battle.field.turn
    assert not records(play(battle), "melee")


def test_an_advance_that_stumbles_on_a_hidden_enemy_stops_short_of_contact():
    woods = ground(("woods", "POLYGON ((-900 300, 900 300, 900 2000, -900 2000, -900 300))"))
    forces = [unit("A", "blue", (0, 700)), unit("B", "red", (0, 1000), facing=180)]
    battle = play(table(forces, [advance("A", (0, 1900))], rules="calibrated", map=woods))
    assert battle.armies.units["A"].threat.name == "B"
    assert battle.armies.units["A"].y == pytest.approx(875)
    assert not records(battle, "melee")


@pytest.mark.parametrize("rules", sorted(library.rulebooks()))
def test_a_march_goes_round_an_enemy_on_its_road(rules):
    forces = [unit("A", "blue", (0, 0)), unit("B", "red", (0, 3000))]
    road = ground(("road", "LINESTRING (0 0, 0 7000)"))
    result = fight(forces, [order("A", "march", (0, 7000))], rules=rules, map=road, turns=40)
    assert (result.units["A"].x, result.units["A"].y) == pytest.approx((0, 7000))
    assert track(result, "A").distance(shapely.Point(0, 3000)) > 690
    assert doublings(result, "A") == 0


def test_a_march_does_not_file_past_an_enemy_who_is_attacking_it():
    forces = [unit("A", "blue", (0, 0)), unit("B", "red", (0, 4000))]
    orders = [order("A", "march", (0, 7000)), order("B", "advance", (0, -3000))]
    result = fight(forces, orders, rules="cohesion", turns=9)
    assert abs(result.units["A"].x) < 100
    assert result.units["A"].y < result.units["B"].y


def test_but_it_goes_round_one_who_is_attacking_another_way():
    forces = [unit("A", "blue", (700, 0)), unit("B", "red", (1000, 3000))]
    river = ground(("river", "LINESTRING (1200 -20000, 1200 20000)"))
    orders = [order("A", "march", (700, 7000)), order("B", "advance", (9000, 3000))]
    assert fight(forces, orders, rules="cohesion", map=river, turns=36).units["A"].y > 6900


def test_nobody_waits_behind_guns_that_the_enemy_has_halted():
    line = [unit(f"B{x}", "red", (x, 3000), "light_cavalry", 600) for x in range(-2000, 2001, 500)]
    forces = [
        unit("G", "blue", (0, 1500), "foot_artillery", 160, guns=8),
        unit("A", "blue", (0, 0)),
    ]
    orders = [order("G", "march", (0, 7000)), order("A", "march", (0, 7000), after="G")]
    battle = play(table([*forces, *line], orders), 9)
    assert battle.armies.units["A"].y > battle.armies.units["G"].y - 200


def test_a_march_halts_and_deploys_before_a_line_too_long_to_go_round():
    line = [unit(f"B{x}", "red", (x, 3000)) for x in range(-2000, 2001, 500)]
    battle = play(table([unit("A", "blue", (0, 0)), *line], [order("A", "march", (0, 7000))]), 12)
    a = battle.armies.units["A"]
    assert (a.x, a.y, a.formation) == (0, pytest.approx(2300), "line")


@pytest.mark.parametrize("bridge", [False, True])
def test_a_crowd_bound_for_one_place_does_not_go_to_and_fro(bridge):
    names = "ABCDEF"
    forces = [unit(name, "blue", (400 * at - 1000, 0)) for at, name in enumerate(names)]
    orders = [order(name, "hold", (0, 2200)) for name in names]
    features = (RIVER, ("bridge", "POINT (0 1000)")) if bridge else ()
    result = fight([*forces, FAR_ENEMY], orders, map=ground(*features), turns=48)
    assert [doublings(result, name) for name in names] == [0] * 6
    assert all(result.units[name].y > 1500 for name in names)


def test_a_support_waits_for_a_leader_who_is_coming_up_from_behind():
    forces = [unit("A", "blue", (0, -2500)), unit("S", "blue", (0, 0)), FAR_ENEMY]
    orders = [order("A", "march", (0, 3000)), order("S", "support", "A", start=600)]
    result = fight(forces, orders)
    assert min(move.y for move in marches(result, "S")) >= 0
    # The support ends with its leader's march, and it halts one turn's march behind its place.
    assert 3000 - 250 - 600 < result.units["S"].y < 3000


def test_an_enemy_behind_a_march_does_not_keep_it_from_its_bridge():
    forces = [unit("A", "blue", (0, 800)), unit("B", "red", (450, 400), men=400)]
    crossing = ground(RIVER, ("bridge", "POINT (400 1000)"))
    result = fight(forces, [order("A", "march", (0, 4000))], map=crossing, rules="chit-pull")
    assert result.units["A"].y == pytest.approx(4000)


@pytest.mark.parametrize(("status", "degrees"), [("shaken", 60), ("routing", 90)])
def test_a_retreat_from_a_flank_attack_slants_toward_home(status, degrees):
    battle = play(table([unit("A", "blue", (0, 0), facing=0), FAR_ENEMY]))
    a = battle.armies.units["A"]
    a.status = status
    end = battle.field.line_of_retreat(a, (-100, 0), 400).points[-1]
    assert end == pytest.approx((400 * cos(radians(degrees)), -400 * sin(radians(degrees))))
    assert battle.field.line_of_retreat(a, (-100, 0), 100).points[-1] == pytest.approx((100, 0))


@pytest.mark.parametrize(("metres", "draws_off"), [(350, False), (250, True)])
def test_horse_that_will_not_charge_draw_off_only_from_musket_range(metres, draws_off):
    forces = [unit("A", "blue", (0, 0), "light_cavalry", 200), unit("B", "red", (0, metres))]
    battle = play(table(forces, [advance("A", "B")], rules="chit-pull"))
    assert (battle.armies.units["A"].y < 0) == draws_off


def test_skirmishers_who_come_on_a_flank_get_within_range():
    forces = [
        unit("Flank", "blue", (1500, 0), men=3000),
        unit("Front", "blue", (0, -390), men=3000, formation="open_order"),
        unit("R", "red", (0, 0), men=1800, facing=180),
    ]
    orders = [order("Front", "screen"), order("Flank", "screen", (0, 0))]
    result = fight(forces, orders, rules="division-commander", break_point=1)
    assert records(result, "fire", unit="Flank")


def test_a_screen_that_has_given_ground_waits_before_it_returns():
    forces = [unit("A", "blue", (0, 0)), unit("B", "red", (0, 250), men=400)]
    orders = [order("A", "screen", (0, 0)), order("B", "withdraw", (0, 9000), start=600)]
    battle = table(forces, orders, rules="calibrated")
    ys = [play(battle, turns).armies.units["A"].y for turns in (1, 6, 1)]
    assert ys[0] == ys[1] < -200
    assert ys[2] == 0


def test_a_column_finds_its_route_once(monkeypatch):
    road = ground(("road", "LINESTRING (0 0, 1234.5 2777.7, 333.3 9111.1, 4321 15000.9)"))
    forces = [unit("A", "blue", (0, 0)), FAR_ENEMY]
    battle = table(forces, [order("A", "march", (4321, 15000.9))], map=road, turns=40)
    going, starts = battle.field.movement.going(battle.armies.units["A"]), []
    route = going.route
    monkeypatch.setattr(going, "route", lambda at, *a, **k: starts.append(at) or route(at, *a, **k))
    assert battle.result().units["A"].y == pytest.approx(15000.9)
    assert starts == [(0, 0)]


def test_a_column_on_the_road_is_not_held_up_by_halted_friends():
    river = ("river", "LINESTRING (-40000 2500, 40000 2500)")
    road = ground(("road", "LINESTRING (0 0, 0 9000)"), river)
    forces = [unit("A", "blue", (0, 0), formation="march_column"), unit("C", "blue", (0, 620))]
    battle = play(table([*forces, FAR_ENEMY], [order("A", "march", (0, 9000))], map=road))
    assert battle.armies.units["A"].y == pytest.approx(600)


def test_columns_wait_at_a_broken_bridge_and_cross_when_it_is_mended():
    features = ground(RIVER, ("bridge", "POINT (0 1000)"), ("road", "LINESTRING (0 -3000, 0 2000)"))
    forces = [unit("A", "blue", (0, -1000)), unit("C", "blue", (0, -2500)), FAR_ENEMY]
    orders = [order(name, "march", (4000, 2000)) for name in "AC"]
    battle = table(forces, orders, map=features, turns=60)
    (bridge,) = battle.field.ground.crossings
    battle.field.set_bridge(bridge.name, usable=False)
    a, c = (play(battle, 8).armies.units[name] for name in "AC")
    assert dist(a.at, (0, 950)) < 50
    assert 90 < dist(a.at, c.at) < 300
    battle.field.set_bridge(bridge.name, usable=True)
    assert min(battle.result().units[name].y for name in "AC") > 1500


def test_horse_that_only_stand_do_not_keep_an_attack_in_square():
    forces = [unit("A", "blue", (0, 0)), unit("B", "red", (0, 250), "light_cavalry", 600)]
    unready = {("B", "pace"): [False] * 4}
    battle = table(forces, [advance("A", (0, 3000))], rules="calibrated", rolls=unready)
    assert play(battle, 3).armies.units["A"].formation == "square"
    assert play(battle).armies.units["A"].formation != "square"


def test_an_advance_feels_its_way_up_to_an_enemy_whom_it_cannot_see():
    forces = [
        unit("A", "blue", (0, 0), "heavy_cavalry", 1200),
        unit("B", "red", (0, 900), men=600),
        unit("C", "red", (-1200, 0)),
    ]
    woods = ground(("woods", "POLYGON ((-9000 720, 9000 720, 9000 1200, -9000 1200, -9000 720))"))
    result = fight(forces, [advance("A", (0, 4000))], rules="chit-pull", map=woods)
    assert records(result, "melee")


def test_a_brigade_comes_up_beside_a_leader_who_has_met_the_enemy():
    forces = [
        unit("A", "blue", (0, 0)),
        unit("C", "blue", (1200, -600)),
        unit("B", "red", (0, 900)),
    ]
    orders = [order("A", "hold", (0, 3000)), order("C", "advance", (1200, 3000), after="A")]
    assert fight(forces, orders).units["C"].y == 3000


def test_a_brigade_that_finds_no_room_goes_through_its_friends():
    mass = [
        unit(f"C{x} {y}", "blue", (x, y), facing=0)
        for x in range(-1200, 1201, 300)
        for y in (150, 300, 450)
    ]
    result = fight([unit("A", "blue", (0, 0)), *mass, FAR_ENEMY], [advance("A", (0, 1500))])
    assert result.units["A"].y == 1500


@pytest.mark.parametrize(("status", "is_held_up"), [("steady", True), ("spent", False)])
def test_fresh_troops_are_not_held_up_by_friends_who_are_beaten(status, is_held_up):
    def reached(*friends):
        forces = [unit("A", "blue", (0, 0), facing=0), *friends, FAR_ENEMY]
        battle = table(forces, [advance("A", (0, 1500))])
        for friend in friends:
            battle.armies.units[friend.name].status = status
        return play(battle, 2).armies.units["A"].y

    mass = [
        unit(f"C{x} {y}", "blue", (x, y), facing=0)
        for x in range(-1200, 1201, 300)
        for y in range(150, 1300, 150)
    ]
    assert (reached(*mass) < reached() - 1) == is_held_up


@pytest.mark.parametrize("beaten", [600, 700, 750])
def test_but_they_do_not_halt_on_top_of_them(beaten):
    forces = [
        unit(name, "blue", (0, y), facing=0) for name, y in (("A", 0), ("C", beaten), ("L", 1000))
    ]
    battle = table([*forces, FAR_ENEMY], [order("A", "support", "L")])
    battle.armies.units["C"].status = "spent"
    units = play(battle, 6).armies.units
    assert units["A"].y > 400
    assert dist(units["A"].at, units["C"].at) >= 99


@pytest.mark.parametrize("friends", [(350, 700), (200, 500, 800), (280, 560, 840, 1120)])
def test_troops_who_shift_along_their_front_get_past_friends_without_going_back(friends):
    forces = [unit("A", "blue", (0, 0), facing=90), unit("B", "red", (1400, 300), men=400)]
    forces += [unit(f"C{y}", "blue", (0, y), facing=90) for y in friends]
    result = fight(forces, [order("A", "hold", (0, 1500))], rules="cohesion", turns=24)
    assert min(y for _, y in track(result, "A").coords) > -50
    assert result.units["A"].y > 1400


def test_friends_who_stand_at_the_far_end_of_a_bridge_do_not_block_it():
    posts = [unit(f"C{y}", "blue", (0, y), facing=0) for y in (1020, 1170, 1320)]
    forces = [unit("A", "blue", (0, 900), men=400), *posts, FAR_ENEMY]
    crossing = ground(RIVER, ("bridge", "POINT (0 1000)"))
    assert fight(forces, [advance("A", (0, 2200))], map=crossing).units["A"].y == 2200


def test_a_column_at_a_bridge_does_not_queue_behind_friends_who_are_posted_there():
    def reached(*friends):
        road = ground(("road", "LINESTRING (0 0, 0 9000)"), RIVER)
        forces = [unit("A", "blue", (0, 500), formation="march_column", men=400), *friends]
        battle = table([*forces, FAR_ENEMY], [order("A", "march", (0, 9000))], map=road)
        return play(battle, 2).armies.units["A"].y

    posts = [unit(f"C{y}", "blue", (0, y), facing=0) for y in range(650, 1900, 150)]
    assert reached(*posts) == pytest.approx(reached())


@pytest.mark.parametrize(
    ("state", "formation"),
    [({}, "column"), ({"status": "spent"}, "march_column"), ({"retreating": True}, "march_column")],
)
def test_a_pursuit_does_not_deploy_for_troops_who_will_not_stand(state, formation):
    forces = [unit("A", "blue", (0, 0), formation="march_column"), unit("Z", "red", (1200, 600))]
    battle = table(forces, [advance("A", (0, 9000))], rules="cohesion", break_point=1)
    for key, value in state.items():
        setattr(battle.armies.units["Z"], key, value)
    assert play(battle).armies.units["A"].formation == formation


@pytest.mark.parametrize(("target", "follows"), [((0, 0), False), ("B", True)])
def test_an_attack_on_a_place_lets_go_an_enemy_who_withdraws_beyond_it(target, follows):
    forces = [
        unit("A", "blue", (0, 50), men=2400, facing=0),
        unit("B", "red", (0, 120), men=1400, facing=0, formation="column"),
    ]
    orders = [advance("A", target), order("B", "withdraw", (0, 9000))]
    result = fight(forces, orders, rules="cohesion", turns=5, break_point=1)
    assert (track(result, "A").bounds[3] > 500) == follows


@pytest.mark.parametrize(("metres", "formation"), [(1100, "line"), (1900, "march_column")])
def test_guns_that_wait_behind_an_attack_unlimber_if_the_enemy_is_in_range(metres, formation):
    forces = [
        unit("A", "blue", (0, 0), "foot_artillery", 200, guns=8, formation="march_column"),
        unit("Leader", "blue", (0, 200), facing=0),
        unit("B", "red", (0, metres)),
    ]
    battle = table(forces, [order("A", "support", "Leader")], rules="cohesion")
    battle.armies.units["A"].halted_in = 9
    play(battle)
    battle.armies.units["A"].intent.formation = None
    assert play(battle, 2).armies.units["A"].formation == formation


@pytest.mark.parametrize(("attacks", "leader"), [(False, "First"), (True, "Second")])
def test_help_for_a_defence_seconds_its_first_line_and_for_an_attack_follows_its_last(
    attacks, leader
):
    forces = [
        headquarters("Wing", "blue", (0, -600), "blue HQ"),
        unit("First", "blue", (0, 0), parent="Wing"),
        unit("Second", "blue", (0, -400), parent="Wing"),
        unit("A", "blue", (0, -1200)),
        unit("B", "red", (0, 750)),
    ]
    orders = [order("A", "support", "Wing", start=700), *[advance("First", "B")] * attacks]
    battle = play(table(forces, orders, rules="cohesion"), 3)
    assert battle.armies.units["A"].intent.follow.name == leader


def test_help_does_not_leave_its_leader_for_a_distant_picket_of_the_same_command():
    forces = [
        headquarters("Wing", "blue", (0, -600), "blue HQ"),
        unit("Near", "blue", (0, 0), parent="Wing"),
        unit("Far", "blue", (6000, 0), parent="Wing"),
        unit("A", "blue", (0, -600)),
        unit("B", "red", (0, 1000)),
        unit("C", "red", (6000, 700), "light_cavalry", 100),
    ]
    battle = play(table(forces, [order("A", "support", "Wing")], rules="cohesion"), 3)
    assert battle.armies.units["A"].intent.follow.name == "Near"
