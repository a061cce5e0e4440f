"""Objectives, break points, events and the end of a battle."""

import pytest

import battlesim
from battlesim.core.setup import Objective
from tests.engine.stage import at, entry, marches, times, where
from tests.support import fight, ground, records, unit

TWO = """
places: {Mill: [0, 2200], Farm: [0, 89000]}
objectives: {Mill: {points: 2}, Farm: {points: 2, held_by: red}}
"""
TAKE = "orders: {take: {to: A, do: march, target: Mill}}"
# The Guard wipes out the Forlorn Hope: 100 of blue's 2,500 men.
MASSACRE = """
forces:
  Vanguard: {parent: Blue HQ, arm: hq, at: [9000, -900]}
  Forlorn Hope: {parent: Vanguard, arm: infantry, men: 100, at: [9000, 0]}
  Guard: {parent: Red HQ, arm: infantry, men: 4000, quality: elite, at: [9000, 150]}
"""
RESERVE = "forces: {B: {parent: Vanguard, arm: infantry, men: 300, at: [9000, -1500]}}"


def test_with_nothing_at_stake_it_is_a_draw_when_time_runs_out(story):
    result = story()
    assert (result.winner, result.end_reason, result.turns) == ("draw", "time", 18)


def test_the_last_turn_runs(story):
    result = story(TWO, TAKE, "end: 6:10")
    assert (result.turns, result.objectives["Mill"]) == (1, "blue")


def test_more_points_win_and_equal_points_draw(story):
    assert story(TWO).winner == "red"
    assert story(TWO, TAKE).winner == "draw"
    richer = story(TWO, TAKE, "objectives: {Mill: {points: 3}}")
    assert (richer.winner, richer.sides["blue"].points, richer.sides["red"].points) == (
        "blue",
        3,
        2,
    )


def test_the_last_side_to_stand_on_an_objective_keeps_it(story):
    result = story(TWO, TAKE, "orders: {take: {then: {do: march, target: [0, -3000]}}}")
    assert where(result, "A") == (0, -3000)
    assert result.objectives == {"Mill": "blue", "Farm": "red"}


def test_a_column_that_marches_right_over_an_objective_takes_it(story):
    result = story(TWO, TAKE, "{places: {Mill: [0, 2500]}, orders: {take: {target: [0, 9000]}}}")
    assert result.objectives["Mill"] == "blue"


def test_an_objective_does_not_change_hands_while_it_is_contested(story):
    result = story(
        TWO,
        """
        end: 6:10
        objectives: {Mill: {held_by: red}}
        forces:
          A: {arm: light_cavalry, men: 600, at: Mill}
          Z: {arm: light_cavalry, men: 600, at: [0, 2380]}
        """,
    )
    assert result.units["Z"].y == 2380
    assert result.objectives["Mill"] == "red"


@pytest.mark.parametrize(
    ("place", "blue_at", "red_at", "holder"),
    [
        ((0, 60), (0, -80), (0, 9000), "red"),
        ((0, 60), (0, 80), (0, -80), "blue"),
        ((2000, 0), (1900, -80), (0, 9000), "blue"),
        ((2000, 0), (1900, -80), (1900, 80), "red"),
    ],
)
def test_a_place_is_neither_taken_nor_kept_from_across_a_river_unless_it_is_the_bridge(
    place, blue_at, red_at, holder
):
    river = ground(("river", "LINESTRING (-9000 0, 9000 0)"), ("bridge", "POINT (2000 0)"))
    forces = [
        unit("A", "blue", blue_at, "light_cavalry", 100),
        unit("Z", "red", red_at, "light_cavalry", 100),
    ]
    result = fight(forces, map=river, turns=1, objectives=(Objective("Mill", place, 1, "red"),))
    assert result.objectives == {"Mill": holder}


def test_a_garrison_keeps_its_place_from_behind_a_pond():
    pond = ground(("lake", "POLYGON ((-15 60, 15 60, 15 90, -15 90, -15 60))"))
    forces = [unit("A", "blue", (0, -130), "light_cavalry", 100), unit("Z", "red", (0, 160))]
    mill = (Objective("Mill", (0, 0), 1, "red"),)
    result = fight(forces, map=pond, turns=1, rules="cohesion", objectives=mill)
    assert result.objectives == {"Mill": "red"}


def test_needs_all_asks_for_every_objective(story):
    every = "{victory: {needs: all}, objectives: {Mill: {points: 3}}}"
    assert story(TWO, TAKE, every).winner == "draw"
    assert story(TWO, TAKE, every, "objectives: {Farm: {held_by: blue}}").winner == "blue"


def test_loss_points_score_the_enemys_losses(story):
    result = story(MASSACRE, "victory: {loss_points: 5}")
    assert result.sides["red"].points == pytest.approx(0.5)
    assert result.sides["blue"].points == pytest.approx(5 * result.sides["red"].casualties / 1000)
    assert result.winner == "red"
    assert story(MASSACRE).winner == "draw"


def test_a_side_that_breaks_loses_whatever_it_holds(story):
    held = "objectives: {Mill: {held_by: blue, points: 9}}"
    result = story(TWO, held, MASSACRE, "sides: {blue: {break_point: 0.04}}")
    assert (result.winner, result.end_reason) == ("red", "broken")
    assert result.turns < 4
    assert story(TWO, held, MASSACRE, "sides: {blue: {break_point: 0.05}}").winner == "blue"


def test_men_who_have_not_arrived_count_toward_the_break_point(story):
    assert story(MASSACRE, "forces: {A: {arrives: 8:50}}").end_reason == "time"
    assert story(MASSACRE, "forces: {A: null}").end_reason == "broken"


def test_a_command_quits_at_its_own_break_point_and_the_side_fights_on(story):
    result = story(
        MASSACRE,
        RESERVE,
        "forces: {Vanguard: {break_point: 0.25}}",
        "orders: {back: {to: B, do: advance, target: Guard, sent: 7:30}}",
    )
    assert [broke.force for broke in records(result, "broke")] == ["Vanguard"]
    assert result.end_reason == "time"
    assert where(result, "B")[1] < -2500
    assert entry(result, "back").fate == "unheeded"
    assert not marches(result, "A")


def test_a_break_point_is_not_inherited(story):
    result = story(MASSACRE, RESERVE, "forces: {Blue HQ: {break_point: 0.2}}")
    assert not records(result, "broke")


def test_an_ally_quits_alone(story):
    ally = "forces: {Vanguard: {parent: null, side: blue, break_point: 0.25}}"
    result = story(MASSACRE, RESERVE, ally)
    assert [broke.force for broke in records(result, "broke")] == ["Vanguard"]
    assert result.end_reason == "time"


def test_a_side_whose_whole_army_has_quit_has_lost(story):
    held = "objectives: {Mill: {held_by: blue, points: 9}}"
    result = story(TWO, held, MASSACRE, "forces: {Blue HQ: {break_point: 0.04}}")
    assert (result.winner, result.end_reason) == ("red", "broken")


def test_troops_who_have_quit_take_no_objective(story):
    result = story(
        MASSACRE,
        RESERVE,
        "forces: {Vanguard: {break_point: 0.25}}",
        "{places: {Inn: [9000, -3500]}, objectives: {Inn: {held_by: red}}}",
    )
    assert where(result, "B") == (9000, -3500)
    assert result.objectives == {"Inn": "red"}


def test_the_side_loses_when_a_decisive_command_breaks(story):
    result = story(MASSACRE, "forces: {Vanguard: {decisive: true}}")
    assert (result.winner, result.end_reason) == ("red", "decisive")
    assert story(MASSACRE, RESERVE, "forces: {Vanguard: {decisive: true}}").end_reason == "time"


def test_an_event_happens_at_its_hour_with_its_chance(staged):
    scenario = staged("{end: 6:20, events: {shower: {at: 6:15, weather: rain, chance: 0.3}}}")
    hours = [t for seed in range(200) for t in times(battlesim.run(scenario, seed), "event")]
    assert set(hours) == {at("6:15")}
    assert len(hours) / 200 == pytest.approx(0.3, abs=4 * (0.21 / 200) ** 0.5)
