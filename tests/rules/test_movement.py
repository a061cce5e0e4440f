"""Free movement, and the plain behaviour that every movement system shares."""

from itertools import combinations
from math import dist

import pytest
import shapely

from battlesim.core.units import gap
from battlesim.scenario import library
from tests.engine.stage import marches, track
from tests.support import advance, fight, ground, order, play, records, rulebook, table, unit

FAR_ENEMY = unit("Z", "red", (0, 90_000))
NORTH = (0, 30_000)
EVERY_MOVEMENT = pytest.mark.parametrize("rules", ["corsican-ogre", "division-commander"])


def one_turn(arm="infantry", formation=None, features=()):
    guns = 8 * ("artillery" in arm)
    forces = [unit("A", "blue", (0, 0), arm, 600, guns=guns, formation=formation), FAR_ENEMY]
    battle = table(forces, [order("A", "march", NORTH)], map=ground(*features))
    return play(battle).armies.units["A"].y


@pytest.mark.parametrize(
    ("arm", "formation", "centimetres"),
    [
        ("infantry", "line", 15),
        ("infantry", "column", 20),
        ("infantry", "march_column", 30),
        ("light_infantry", "open_order", 30),
        ("light_cavalry", "line", 30),
        ("light_cavalry", "column", 40),
        ("light_cavalry", "march_column", 50),
        ("heavy_cavalry", "line", 20),
        ("heavy_cavalry", "march_column", 40),
        ("foot_artillery", "march_column", 30),
        ("horse_artillery", "march_column", 40),
    ],
)
def test_the_movement_table(arm, formation, centimetres):
    assert one_turn(arm, formation) == pytest.approx(20 * centimetres)


@pytest.mark.parametrize(
    ("rules", "arm", "men", "formation", "metres"),
    [
        ("corsican-ogre", "infantry", 2400, "column", 300),
        ("corsican-ogre", "mixed", 1200, "column", 300),
        ("corsican-ogre", "infantry", 1199, "column", 400),
        ("corsican-ogre", "infantry", 2400, "march_column", 600),
        ("corsican-ogre", "light_cavalry", 2400, "column", 800),
        ("cohesion", "infantry", 2400, "column", 350),
        ("cohesion", "infantry", 1199, "column", 450),
        ("division-commander", "infantry", 2400, "column", 400),
        ("calibrated", "infantry", 2400, "column", 400),
        ("chit-pull", "infantry", 2400, "column", 500),
        ("simplicity", "infantry", 2400, "column", 480),
    ],
)
def test_the_ogres_brigade_column_moves_as_a_line(rules, arm, men, formation, metres):
    forces = [unit("A", "blue", (0, 0), arm, men, formation=formation), FAR_ENEMY]
    book = rulebook("corsican-ogre", movement=rules)
    result = fight(forces, [order("A", "march", NORTH)], rules=book, turns=1)
    assert result.units["A"].y == pytest.approx(metres)


def test_woods_halve_the_pace_of_foot_and_a_road_through_them_does_not():
    forest = ("woods", "POLYGON ((-40000 -500, 40000 -500, 40000 900, -40000 900, -40000 -500))")
    assert one_turn(features=[forest]) == pytest.approx(300)
    assert one_turn(features=[forest, ("road", "LINESTRING (0 0, 0 900)")]) == pytest.approx(600)


@EVERY_MOVEMENT
@pytest.mark.parametrize(
    ("arm", "kind"), [("foot_artillery", "woods"), ("light_cavalry", "marsh"), ("infantry", "lake")]
)
def test_troops_go_round_ground_that_they_cannot_enter(arm, kind, rules):
    barred = "POLYGON ((-500 800, 400 800, 400 1400, -500 1400, -500 800))"
    forces = [unit("A", "blue", (0, 0), arm, 600, guns=8 * ("artillery" in arm)), FAR_ENEMY]
    made = {"rules": rules, "map": ground((kind, barred)), "turns": 40}
    result = fight(forces, [advance("A", (0, 2000))], **made)
    assert not track(result, "A").intersects(shapely.from_wkt(barred).buffer(-1))
    assert (result.units["A"].x, result.units["A"].y) == (0, 2000)


@EVERY_MOVEMENT
@pytest.mark.parametrize("do", ["advance", "march", "hold"])
def test_brigades_sent_to_one_point_keep_out_of_each_others_way(do, rules):
    forces = [
        unit(name, "blue", (x, 0)) for name, x in zip("ABCD", (-600, -200, 200, 600), strict=True)
    ]
    orders = [order(name, do, (0, 2500)) for name in "ABCD"]
    battle = play(table([*forces, FAR_ENEMY], orders, rules=rules, turns=48), 48)
    brigades = battle.field.units("blue")
    assert all(dist(brigade.at, (0, 2500)) < 700 for brigade in brigades)
    assert all(gap(a, b) >= 90 for a, b in combinations(brigades, 2))


@EVERY_MOVEMENT
def test_a_brigade_passes_a_friend_who_stands_in_its_path(rules):
    forces = [unit("A", "blue", (0, 0)), unit("B", "blue", (0, 1000)), FAR_ENEMY]
    result = fight(forces, [advance("A", (0, 2000))], rules=rules, turns=40)
    assert (result.units["A"].x, result.units["A"].y) == (0, 2000)
    assert not marches(result, "B")


@EVERY_MOVEMENT
def test_a_column_of_march_deploys_before_it_comes_under_musketry(rules):
    forces = [unit("A", "blue", (0, 0)), unit("B", "red", (0, 5000))]
    result = fight(forces, [advance("A", (0, 5000))], rules=rules, turns=40)
    formations = [(move.y, move.formation) for move in marches(result, "A") if not move.forced]
    assert formations[1][1] == "march_column"
    assert {formation for y, formation in formations if y > 4400} <= {"line", "column"}


@EVERY_MOVEMENT
def test_foot_form_square_when_horse_come_near_and_line_when_they_have_gone(rules):
    forces = [unit("A", "blue", (0, 0)), unit("B", "red", (0, 500), "heavy_cavalry", 800)]
    battle = table(forces, [order("B", "withdraw", (0, 5000), start=1200)], rules=rules)
    assert play(battle).armies.units["A"].formation == "square"
    assert play(battle, 6).armies.units["A"].formation == "line"


def test_foot_in_a_village_need_no_square():
    forces = [unit("A", "blue", (0, 0)), unit("B", "red", (0, 500), "heavy_cavalry", 800)]
    battle = table(forces, map=ground(("village", "POINT (0 0)")))
    assert play(battle, 2).armies.units["A"].formation == "line"


def test_a_brigade_turns_to_an_enemy_that_it_sees_and_to_no_other():
    forces = [unit("A", "blue", (0, 0), facing=0), unit("B", "red", (-900, 0))]
    assert play(table(forces)).armies.units["A"].fx == pytest.approx(-1)
    assert play(table(forces, map=ground(("woods", "POINT (-450 0)")))).armies.units["A"].fx == 0


def test_mirrored_brigades_meet_in_the_middle_whichever_is_first():
    forces = [unit("A", "blue", (0, -1300)), unit("B", "red", (0, 1300))]
    for seed in range(4):
        result = fight(forces, [advance("A", (0, 1300)), advance("B", (0, -1300))], seed=seed)
        first_shot = records(result, "fire")[0].t
        ys = [
            [move.y for move in marches(result, name) if move.t <= first_shot and not move.forced]
            for name in "AB"
        ]
        assert ys[0] == pytest.approx([-y for y in ys[1]], abs=1)


@EVERY_MOVEMENT
def test_an_unseen_enemy_still_bars_the_way(rules):
    forces = [unit("A", "blue", (0, 0), "light_cavalry", 600), unit("B", "red", (0, 1500))]
    battle = table(forces, [order("A", "march", NORTH)], rules=rules, weather="fog")
    line = shapely.LineString([(-144, 1500), (144, 1500)])
    assert not track(play(battle, 3), "A").intersects(line)


@EVERY_MOVEMENT
def test_an_attack_on_an_enemy_beyond_a_river_goes_by_the_bridge(rules):
    river = ("river", "LINESTRING (-40000 1000, 40000 1000)")
    forces = [unit("A", "blue", (0, 0)), unit("B", "red", (0, 1700), men=400)]
    made = {"rules": rules, "map": ground(river, ("bridge", "POINT (1500 1000)")), "turns": 48}
    result = fight(forces, [advance("A", (0, 1700))], **made)
    crossing = track(result, "A").intersection(shapely.from_wkt(river[1]))
    assert crossing.hausdorff_distance(shapely.Point(1500, 1000)) < 30
    assert result.units["B"].casualties > 0


def test_nobody_fights_hand_to_hand_over_a_river():
    river = ("river", "LINESTRING (-40000 0, 40000 0)")
    forces = [unit("A", "blue", (0, -300), "heavy_cavalry"), unit("B", "red", (0, 10), men=200)]
    assert not records(fight(forces, [advance("A", "B")], map=ground(river)), "melee")


def test_a_retreat_runs_along_a_river_and_not_through_it():
    river = ("river", "LINESTRING (-40000 -50, 40000 -50)")
    forces = [unit("A", "blue", (0, 0)), unit("B", "red", (0, 900))]
    battle = play(table(forces, map=ground(river)))
    way = battle.field.line_of_retreat(battle.armies.units["A"], (0, 900), 400)
    assert min(y for _, y in way.points) > -50
    assert dist(way.points[-1], (0, 0)) > 100


def test_a_unit_that_is_surrounded_has_no_line_of_retreat():
    ring = [(0, 60, 180), (0, -60, 0), (60, 0, 270), (-60, 0, 90)]
    forces = [unit(f"E{facing}", "red", (x, y), facing=facing) for x, y, facing in ring]
    battle = table([unit("A", "blue", (0, 0), men=200), *forces])
    assert battle.field.line_of_retreat(battle.armies.units["A"], (0, 60), 400) is None


@pytest.mark.parametrize("rules", sorted(library.rulebooks()))
@pytest.mark.parametrize("do", ["march", "withdraw", "hold", "screen"])
def test_nobody_slips_past_an_enemy_who_stands_on_the_only_crossing(do, rules):
    river = ground(("river", "LINESTRING (-90000 0, 90000 0)"), ("ford", "POINT (0 0)"))
    forces = [unit("A", "blue", (250, 25)), unit("B", "red", (10, 0), "light_cavalry", 4000)]
    battle = table(forces, [order("A", do, (0, -750))], rules=rules, map=river)
    play(battle, 3)
    assert battle.armies.units["A"].y > 0 or marches(battle, "B")


def test_nobody_ends_on_an_enemy_whose_own_move_came_to_nothing():
    # B means to withdraw, but friends stand all along its way, so it stays where it is.
    wall = [unit(f"C{index}", "red", (0, 400 + 150 * index)) for index in range(4)]
    forces = [unit("A", "blue", (0, 0), "light_cavalry", 600), unit("B", "red", (0, 300)), *wall]
    for seed in range(10):
        orders = [order("A", "withdraw", (0, 310)), order("B", "march", (0, 5000))]
        battle = play(table(forces, orders, seed=seed))
        first = marches(battle, "A")[0]
        assert first.y <= 300 - battle.field.tactics.contact + 1
