"""Marshes, woods and rivers send nobody to and fro, and trap nobody who has a way out."""

from dataclasses import replace
from math import dist

from battlesim.core.measures import HOUR
from tests.rules.cohesion_table import blue, red, shake, staged
from tests.support import advance, ground, headquarters, order, play, records

RIVER = ("river", "LINESTRING (0 -7000, 0 7000)"), ("bridge", "POINT (0 0)")
MARSH = ("marsh", "POLYGON ((-900 -1200, -20 -1200, -20 1200, -900 1200, -900 -1200))")
CAUSEWAY = ground(*RIVER, MARSH, ("road", "LINESTRING (-7000 0, 7000 0)"))


def returns(result, name):
    """How often a unit came back to where it was two moves before."""
    at = [(move.x, move.y) for move in records(result, "move", unit=name) if move.path]
    threes = zip(at, at[1:], at[2:], strict=False)
    return sum(dist(a, c) < 60 and dist(a, b) > 150 for a, b, c in threes)


def test_a_brigade_passes_a_battery_that_stands_on_the_causeway():
    guns = blue("Guns", (-500, 0), "foot_artillery", 240, guns=12, facing=90)
    forces = [blue("A", (-1000, -60), men=4000, facing=90), guns, red("Z", (9000, 0))]
    result = staged(forces, [advance("A", (-300, -500))], map=CAUSEWAY, turns=24).result()
    assert returns(result, "A") == 0
    assert result.units["A"].x == -300


def test_fugitives_do_not_run_there_and_back_before_a_bridge_that_the_enemy_bars():
    forces = [red("Z", (-900, 700), facing=225), blue("A", (-1279, 229), facing=45)]
    forces += [blue("B", (-600, 0), facing=90), red("Main body", (6000, 0), men=20_000)]
    battle = staged(forces, map=CAUSEWAY, turns=18)
    battle.field.depots["red"].append((7000, 0))
    shake(battle, "Z", 1)
    assert returns(battle.result(), "Z") == 0


def test_beaten_horse_go_through_a_wood_whose_nearest_edge_is_the_enemys():
    wood = ground(("woods", "POLYGON ((-250 -30, 250 -30, 250 450, -250 450, -250 -30))"))
    forces = [red("Z", (0, 0), "heavy_cavalry"), blue("A", (0, -50), "light_cavalry", facing=0)]
    battle = play(staged(forces, map=wood), 0)
    way = battle.field.line_of_retreat(battle.armies.units["Z"], (0, -50), 1000)
    assert way.points[-1][1] > 100


GUNS = blue("Guns", (0, -1150), "foot_artillery", 240, guns=12, facing=0)


def test_guns_that_bombard_an_empty_place_close_on_the_enemy_behind_it():
    result = staged([GUNS, red("Z", (0, 300))], [order("Guns", "bombard", (0, 0))]).result()
    assert records(result, "fire", unit="Guns")[0].t < HOUR


def test_guns_whose_target_has_slipped_away_go_on_to_their_next_step():
    wood = ground(("woods", "POLYGON ((-900 50, 900 50, 900 3000, -900 3000, -900 50))"))
    orders = [order("Guns", "bombard", "Z", then=order("Guns", "hold", (0, -2500)).task)]
    orders.append(order("Z", "withdraw", (0, 2500)))
    result = staged([GUNS, red("Z", (0, 0))], orders, map=wood, turns=30).result()
    assert result.units["Guns"].y == -2500


def test_guns_that_bombard_a_division_go_on_while_any_of_it_shows():
    wood = ground(("woods", "POLYGON ((-3500 300, -500 300, -500 3000, -3500 3000, -3500 300))"))
    forces = [replace(GUNS, at=(0, 0)), headquarters("Div", "red", (300, 1500), "red HQ")]
    forces.append(red("Y", (-400, 700), "light_cavalry", men=800, parent="Div"))
    forces.append(red("Z", (100, 850), parent="Div"))
    orders = [order("Guns", "bombard", "Div", then=order("Guns", "hold", (0, -2500)).task)]
    orders.append(order("Y", "march", (-2500, 1500)))
    result = staged(forces, orders, map=wood, turns=18).result()
    assert records(result, "fire", unit="Guns", target="Z")[-1].t > HOUR
