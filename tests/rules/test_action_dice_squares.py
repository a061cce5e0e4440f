"""Rules 4 to 8 and 11: the grid, what a step costs, and who may stand where."""

from collections import Counter
from itertools import combinations, pairwise
from math import dist, sqrt

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from battlesim.core.protocols.ground import Way
from battlesim.core.protocols.systems import Activation
from battlesim.core.setup import Objective, Passage
from battlesim.core.units import gap
from battlesim.rules.movement.grid import Grid, prices
from tests.rules.action_dice_table import (
    after,
    battery,
    brigade,
    laid_out,
    named,
    rolled,
    square,
    with_actions,
)
from tests.support import advance, fight, ground, order, play, records, rulebook, table
from tests.support import with_numbers as changed

FAR = brigade("Z", "red", (30_000, 30_000))
WOOD = ("woods", "POLYGON ((-9000 200, 9000 200, 9000 600, -9000 600, -9000 200))")
RIVER = ("river", "LINESTRING (-20000 800, 20000 800)")
BRIDGE = ("bridge", "POINT (1200 800)", "Bridge")
METRES = st.floats(-2000, 2000)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(METRES, METRES, METRES, METRES)
def test_a_straight_way_costs_what_the_diagonal_rule_says(x0, y0, x1, y1):
    grid, length = Grid(400, 17, 230), dist((x0, y0), (x1, y1))
    passages = grid.passages(Way([(x0, y0), (x1, y1)], [0.0, length], True))
    squares = [passage.square for passage in passages]
    assert (squares[0], squares[-1]) == (grid.square_of((x0, y0)), grid.square_of((x1, y1)))
    assert sum(passage.metres for passage in passages) == pytest.approx(length, abs=1e-6)
    few, many = sorted(abs(squares[-1][axis] - squares[0][axis]) for axis in (0, 1))
    diagonals = 2 * few - 1 if few else 0
    assert prices(squares, [0] * len(squares), 1, 2)[-1] == many - few + diagonals


@pytest.mark.parametrize(
    ("arm", "extra"), [("infantry", 0), ("mixed", 0), ("light_cavalry", 1), ("heavy_cavalry", 1)]
)
@pytest.mark.parametrize("actions", [1, 2, 3])
def test_a_square_for_an_action_and_one_more_for_cavalry(arm, extra, actions):
    forces = [brigade("A", "blue", (0, 50), arm), FAR]
    battle = with_actions([actions], forces, [advance("A", (0, 9000))])
    assert named(battle, "A").at == pytest.approx((0, 400 * (actions + extra)), abs=1)


@pytest.mark.parametrize(("actions", "reached"), [(1, (1, 1)), (3, (2, 2))])
def test_two_diagonals_cost_three(actions, reached):
    forces = [brigade("A", "blue", (0, 0)), FAR]
    assert square(with_actions([actions], forces, [advance("A", (4000, 4000))]), "A") == reached


@pytest.mark.parametrize(("actions", "row"), [(1, 0), (2, 1), (3, 2)])
def test_a_wooded_square_costs_one_more(actions, row):
    forces = [brigade("A", "blue", (0, 0)), FAR]
    battle = with_actions([actions], forces, [advance("A", (0, 1600))], map=ground(WOOD))
    assert square(battle, "A") == (0, row)


def test_a_road_through_the_wood_costs_nothing_more():
    road = ground(WOOD, ("road", "LINESTRING (0 -500, 0 3000)"))
    forces = [brigade("A", "blue", (0, 0)), FAR]
    assert square(with_actions([2], forces, [advance("A", (0, 1600))], map=road), "A") == (0, 2)


@pytest.mark.parametrize(("saves", "row"), [(True, 1), (False, 0)])
def test_actions_too_few_for_one_step_are_saved_for_it(saves, row):
    book = changed(rulebook("action-dice"), "movement", saves_actions=saves)
    rolls = {(f"{side} HQ", "action die"): [1, 1] for side in ("blue", "red")}
    forces, orders = [brigade("A", "blue", (0, 0)), FAR], [advance("A", (0, 1600))]
    battle = after(2, forces, orders, rules=book, rolls=rolls, map=ground(WOOD))
    assert square(battle, "A") == (0, row)


@pytest.mark.parametrize(
    ("row", "wooded", "actions", "assaults"),
    [(1, 0, 1, 0), (1, 0, 2, 1), (2, 0, 2, 0), (2, 0, 3, 1), (1, 1, 2, 0), (1, 1, 3, 1)],
)
def test_an_assault_costs_one_more(row, wooded, actions, assaults):
    forces = [brigade("A", "blue", (0, 0)), brigade("D", "red", (0, 400 * row - 150))]
    rolls = {("A", "skirmish"): [8], ("A", "engagement"): [1], ("D", "engagement"): [1]}
    more = {"map": ground(WOOD)} if wooded else {}
    battle = with_actions([actions], forces, [advance("A", "D")], rolls, **more)
    assert len(rolled(battle, "A", "engagement")) == assaults
    assert (gap(named(battle, "A"), named(battle, "D")) <= 101) == assaults
    assert named(battle, "D").at == (0, 400 * row - 150)


def test_a_share_of_a_step_is_a_chance_of_it():
    battle = after(0, [brigade("A", "blue", (0, 0)), FAR], [advance("A", (0, 1600))], records=False)
    marcher = named(play(battle), "A")
    marcher.pace, trials = 0.5, 1500
    rows = Counter(
        round(move.way.points[-1][1] - marcher.y)
        for _ in range(trials)
        for move in battle.field.movement.moves(Activation([marcher], move=0.3))
        if move.way
    )
    assert set(rows) == {400}
    assert rows[400] / trials == pytest.approx(0.3, abs=4 * sqrt(0.3 * 0.7 / trials))


def test_the_grid_is_diced_and_moves_nobody():
    forces = [brigade("A", "blue", (3, 7)), brigade("D", "red", (11, 1900))]
    battles = [play(table(forces, rules="action-dice", seed=seed), 2) for seed in range(3)]
    assert len({battle.field.movement.grid for battle in battles}) == 3
    assert {named(battle, "A").at for battle in battles} == {(3, 7)}


@pytest.mark.parametrize("seed", range(10))
def test_turning_the_table_round_changes_nothing(seed):
    def losses(sign):
        forces = [brigade("A", "blue", (0, -800 * sign)), brigade("D", "red", (0, 800 * sign))]
        book = rulebook("action-dice", combat="corsican-ogre")
        battle = table(forces, [advance("A", "D"), advance("D", "A")], rules=book, seed=seed)
        grid = battle.field.movement.grid
        battle.field.movement.grid = Grid(400, sign * grid.west, sign * grid.south)
        return battle.result().sides

    assert losses(1) == losses(-1)


def test_a_unit_passes_its_waypoints_and_stands_on_the_place_itself():
    result = fight(
        [brigade("A", "blue", (0, 0)), FAR],
        [advance("A", (1033, 1291), via=((1500, 0),), then=order("A", "hold").task)],
        rules="action-dice",
        objectives=(Objective("Mill", (1033, 1291)),),
    )
    assert (result.units["A"].x, result.units["A"].y) == (1033, 1291)
    assert result.objectives == {"Mill": "blue"}
    assert (1500, 0) in [point for r in result.records for point in getattr(r, "path", ())]


@pytest.mark.parametrize(("brigades", "batteries", "held"), [(5, 0, 4), (0, 5, 4), (4, 4, 6)])
def test_a_square_holds_six_units_and_four_of_a_kind(brigades, batteries, held):
    spots = [(x, y) for y in (150, 0, -150) for x in (-150, 0, 150)][: brigades + batteries]
    forces = [
        brigade(f"{x, y}", "blue", (x, y - 1200), men=300)
        if index < brigades
        else battery(f"{x, y}", "blue", (x, y - 1200), guns=2)
        for index, (x, y) in enumerate(spots)
    ]
    battle = after(4, [*forces, FAR], [advance(f"{spot}", spot) for spot in spots])
    assert Counter(square(battle, force.name) for force in forces)[0, 0] == held
    assert all(named(battle, force.name).intent.done for force in forces)


def test_nobody_goes_through_an_enemy_without_a_fight():
    forces = [brigade("A", "blue", (0, 0), "light_cavalry"), brigade("D", "red", (0, 800))]
    battle = after(4, forces, [order("A", "hold", (0, 3000))])
    assert square(battle, "A") == (0, 1)


def test_no_more_than_four_brigades_assault_one_square():
    forces = [brigade(f"A{i}", "blue", (50 * i - 125, 0), men=300) for i in range(6)]
    orders = [advance(force.name, "D") for force in forces]
    enemy = brigade("D", "red", (0, 400), "light_cavalry", men=4800)
    battle = laid_out([*forces, enemy], orders, rolls={("D", "engagement"): [1] * 9})
    assert max(len(melee.attackers) for melee in records(play(battle, 6), "melee")) == 4


def test_a_march_follows_the_road_and_queues_at_the_bridge():
    road = shapely.from_wkt("LINESTRING (0 -1500, 1200 -500, 1200 2000, 0 3000)")
    forces = [brigade(name, "blue", (0, -1500)) for name in "AB"]
    battle = after(
        30,
        [*forces, FAR],
        [order(name, "march", (0, 3000)) for name in "AB"],
        map=ground(RIVER, BRIDGE, ("road", road.wkt)),
        passages=(Passage("Bridge", capacity=2400),),
    )
    moves = [r for r in battle.field.records if getattr(r, "path", ())]
    assert all(road.distance(shapely.Point(r.x, r.y)) < 30 for r in moves if r.y < 2000)
    over = sorted(min(r.t for r in moves if r.unit == name and r.y > 850) for name in "AB")
    assert over[0] >= 3600
    assert over[1] - over[0] >= 3000


@pytest.mark.parametrize("combat", ["action-dice", "corsican-ogre"])
@pytest.mark.parametrize("seed", range(2))
def test_in_a_whole_battle_every_way_is_real_and_no_square_is_overfull(combat, seed):
    arms = ["infantry", "light_cavalry", "infantry", "mixed", "infantry", "heavy_cavalry"]
    forces = [
        brigade(f"{side} {i}", side, (450 * i, y), arm)
        for side, y in (("blue", -400), ("red", 2400))
        for i, arm in enumerate(arms)
    ]
    orders = [advance(f.name, (1200, 1600 if f.side == "blue" else 1200)) for f in forces]
    book = rulebook("action-dice", combat=combat)
    battle = table(forces, orders, rules=book, seed=seed, map=ground(RIVER, BRIDGE), turns=24)
    grid = battle.field.movement.grid
    for _ in range(24):
        formed = [unit for unit in play(battle).field.units() if unit.status != "routing"]
        assert max(Counter((u.side, grid.square_of(u.at)) for u in formed).values()) <= 4
        assert all(dist(a.at, b.at) > 1 for a, b in combinations(formed, 2))
    steps = [step for r in battle.field.records for step in pairwise(getattr(r, "path", ()))]
    assert all(battle.field.can_meet(*step) for step in steps)
    assert battle.field.first_shot_in is not None
