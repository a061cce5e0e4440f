"""Rules 1 to 3, 9 and the cost of a rally: who acts, and with how many actions."""

from fractions import Fraction
from math import sqrt

import pytest
from icepool import d6, d10

from battlesim.core.dice import Dice
from battlesim.core.setup import Arrival
from battlesim.rules.command.action_dice import ActionDice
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
from tests.support import advance, headquarters, order, play, records, rulebook

NUMBERS = rulebook("action-dice").command.numbers


def divisions(**leaders):
    """A division of one brigade for each name; B... are blue. The sides are out of sight."""
    forces = []
    for index, (name, leader) in enumerate(leaders.items()):
        side, y = ("blue", 0) if name.startswith("B") else ("red", 50_000)
        forces += [
            headquarters(name, side, (index * 2000, y), f"{side} HQ", leader=leader),
            brigade(f"{name} brigade", side, (index * 2000, y), parent=name),
        ]
    return forces


def takers(battle):
    notes = records(battle, "ruling", rule="action die")
    return [(note.actor, int(note.text[-1])) for note in notes]


def test_the_dice_go_highest_first_to_the_winners_and_the_rest_to_the_other_side():
    rolls = {
        ("B1", "action die"): [1],
        ("B2", "action die"): [2],
        ("R1", "action die"): [3],
        ("R2", "action die"): [3],
        ("B1", "roll-off"): [9],
        ("B2", "roll-off"): [4, 8],
        ("R1", "roll-off"): [2, 4, 7],
    }
    forces = divisions(B1="excellent", B2="good", R1="average", R2="poor")
    battle = after(1, forces, rules="action-dice", rolls=rolls)
    assert takers(battle) == [("B1", 3), ("B2", 3), ("R1", 2), ("R2", 1)]
    assert rolled(battle, "B1", "roll-off") == ["1d12"]
    assert rolled(battle, "B2", "roll-off") == ["1d10"] * 2  # The tie was rolled again.
    assert rolled(battle, "R2", "roll-off") == []
    assert rolled(battle, "blue HQ", "action die") == []  # He has no units of his own.


def test_a_d10_commander_beats_a_d6_thirteen_times_in_eighteen():
    lead = (d10 - d6).reroll([0], depth="inf")
    exact = lead.probability(">", 0)
    assert exact == Fraction(13, 18)
    field = after(0, divisions(B="good", R="poor"), rules="action-dice", records=False).field
    command, trials = ActionDice(NUMBERS, field, Dice(1)), 4000
    turns = [list(command.activations()) for _ in range(trials)]
    wins = sum(turn[0].units[0].side == "blue" for turn in turns)
    assert abs(wins / trials - exact) < 4 * sqrt(exact * (1 - exact) / trials)


def test_a_better_leader_gets_more_done_and_the_two_average_a_normal_turn():
    # The winner has the higher of two d3 (22/9) and the loser the lower (14/9). A d12 beats a d6
    # 17 times in 22. A turn's actions have a standard deviation under 0.82.
    turns = 400
    battle = after(turns, divisions(B="excellent", R="poor"), rules="action-dice")
    for name, wins in (("B", 17 / 22), ("R", 5 / 22)):
        mean = sum(actions for who, actions in takers(battle) if who == name) / turns
        assert mean == pytest.approx((14 + 8 * wins) / 9, abs=4 * 0.82 / sqrt(turns))


def test_a_side_puts_up_a_commander_with_work_to_do_before_a_better_one_without():
    forces = divisions(B1="excellent", B2="poor", R="good")
    battle = after(10, forces, [advance("B2 brigade", (2000, -30_000))], rules="action-dice")
    assert [who for who, _ in takers(battle) if who != "R"] == ["B2", "B1"] * 10


def test_the_staff_of_a_fallen_commander_rolls_a_d4():
    battle = after(0, divisions(B="excellent", R="poor"), rules="action-dice")
    battle.chain.commanders["B"].fall("shot")
    assert set(rolled(play(battle), "B", "roll-off")) == {"1d4"}


def test_a_side_with_nobody_on_the_field_adds_no_die_until_it_arrives():
    late = brigade("D", "red", (0, 9000), arrives=Arrival(1200))
    battle = after(1, [brigade("A", "blue", (0, 0)), late], rules="action-dice")
    assert [who for who, _ in takers(battle)] == ["blue HQ"]
    assert sorted(who for who, _ in takers(play(battle))[1:]) == ["blue HQ", "red HQ"]


@pytest.mark.parametrize(
    ("goal", "shots"), [((0, -400), ["2d8"]), ((0, -800), ["1d8"]), ((0, -4000), [])]
)
def test_a_battery_and_the_brigades_in_its_square_share_their_actions(goal, shots):
    forces = [brigade("A", "blue", (0, 0)), battery("G", "blue", (0, 120))]
    battle = with_actions([3], [*forces, brigade("D", "red", (0, 1000))], [advance("A", goal)])
    assert rolled(battle, "G", "bombardment") == shots
    assert square(battle, "A") == (0, max(-3, goal[1] // 400))


def test_a_battery_in_a_square_of_its_own_fires_before_the_assault_and_costs_it_nothing():
    forces = [brigade("A", "blue", (0, 0)), battery("G", "blue", (800, 400))]
    battle = with_actions(
        [3],
        [*forces, brigade("D", "red", (0, 800))],
        [advance("A", "D")],
        {("G", "bombardment"): [1]},
    )
    assert rolled(battle, "G", "bombardment") == ["3d8"]
    assert rolled(battle, "A", "skirmish") == ["1d8"]


@pytest.mark.parametrize(("actions", "rallies", "squares"), [(1, 0, 1), (2, 1, 0), (3, 1, 1)])
def test_a_rally_costs_two_actions(actions, rallies, squares):
    forces = [brigade("A", "blue", (0, 0)), battery("G", "red", (0, 900))]
    rolls = {
        **{(f"{side} HQ", "action die"): [3, actions] for side in ("blue", "red")},
        ("G", "bombardment"): [8, 1],
    }
    orders = [order("A", "advance", (0, -1600), start=600)]
    battle = play(laid_out(forces, orders, rules="action-dice", rolls=rolls))
    assert named(battle, "A").status == "shaken"
    play(battle)
    assert len(rolled(battle, "A", "rally")) == rallies
    assert square(battle, "A") == (0, -squares)
