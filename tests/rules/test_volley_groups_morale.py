"""Morale tests, routs and rallies on a real field."""

from math import sqrt

import pytest
from icepool import d6

from tests.rules.volley_table import (
    A_FIRES,
    blue,
    commanded,
    patch,
    red,
    rulings,
    statuses,
    volleys,
    wound,
)
from tests.support import advance, ground, order, play, records, rulebook, table, with_numbers


def under_fire(target, *losses, morale=(), rally=(), rules=None, dice=6, **more):
    """B will lose these figures to A's volleys, and roll these dice."""
    rolls = {**volleys(*losses, dice=dice), ("B", "morale"): morale, ("B", "rally"): rally}
    forces = [blue(men=more.pop("men", 800)), target]
    return table(forces, rules=rules or commanded(A_FIRES), rolls=rolls, break_point=2, **more)


def test_an_advancing_column_of_72_that_loses_8_and_rolls_6_halts():
    rolls = {
        ("A", "volley"): [[1, 1, 4, 5, 6, 6]],
        ("A2", "volley"): [[3, 3, 2, 1, 4, 5]],
        ("B", "casualties"): [[1, 1, 2, 3, 3, 4, 4, 5, 1, 2, 3]],
        ("B", "morale"): [6],
    }
    forces = [
        blue(at=(-50, 0)),
        blue("A2", (50, 0)),
        red(at=(0, 650), men=2400, formation="column"),
    ]
    ogre = rulebook("corsican-ogre")  # In the article, the Austrians choose to fire at once.
    at_once = ogre.combat.numbers.tactics.model_copy(update={"hold_fire": False})
    rules = with_numbers(ogre, "combat", tactics=at_once)
    battle = play(table(forces, [advance("B", (0, 0))], rules=rules, rolls=rolls))
    column = battle.armies.units["B"]
    assert rulings(battle, "B", "casualties") == ["hits 11, figures lost 8 of 72"]
    assert rulings(battle, "B", "morale") == [
        "heavy losses, advancing: rolls 6 on factor 5 and halts"
    ]
    assert not records(battle, "fire", unit="B")
    assert (round(column.y), column.status, column.halted_in) == (350, "shaken", 2)


def test_losing_2_of_24_forces_no_test_and_3_does():
    assert not rulings(play(under_fire(red(), 2)), "B", "morale")
    assert rulings(play(under_fire(red(), 3)), "B", "morale")


def test_losses_of_different_turns_do_not_add_up_to_a_test():
    battle = play(under_fire(red(at=(0, 200)), 2, 2), turns=2)
    assert battle.armies.units["B"].casualties == 133
    assert not rulings(battle, "B", "morale")


def test_losses_of_one_turn_add_up_and_are_tested_once():
    thrice = commanded(A_FIRES, A_FIRES, A_FIRES)
    battle = play(under_fire(red(), 2, 1, 3, morale=[1], rules=thrice))
    rules = [ruling.rule for ruling in records(battle, "ruling", actor="B")]
    assert rules == ["casualties", "casualties", "morale", "casualties"]


@pytest.mark.parametrize(
    ("men", "formation", "enough"),
    [(2400, "column", 3), (2400, "line", 8), (7200, "column", 8), (1100, "column", 4)],
)
def test_a_brigade_column_tests_when_its_leading_battalion_loses_a_tenth(men, formation, enough):
    target = red(men=men, formation=formation)
    assert not rulings(play(under_fire(target, enough - 1)), "B", "morale")
    assert rulings(play(under_fire(target, enough)), "B", "morale")


def test_a_unit_that_has_lost_13_of_24_and_rolls_1_retires_in_good_order():
    battle = play(wound(under_fire(red(), 5, morale=[1]), "B", 8))
    unit = battle.armies.units["B"]
    assert rulings(battle, "B", "morale") == [
        "half losses, halted: rolls 1 on factor 1 (5, losses -4) and passes"
    ]
    assert (unit.status, unit.y > 300, round(unit.fy)) == ("spent", True, -1)
    clear = play(battle, turns=4).armies.units["B"].y
    assert clear > 1500
    assert play(battle, turns=2).armies.units["B"].y == clear


def test_reaching_half_forces_a_test_however_slight_the_loss():
    battle = play(wound(under_fire(red(at=(0, 200)), 1, 1, morale=[1]), "B", 11), turns=2)
    assert len(rulings(battle, "B", "morale")) == 1
    assert statuses(battle, "B") == [(1, "shaken"), (2, "spent")]


@pytest.mark.parametrize(
    ("target", "cover", "factor"),
    [
        ({"quality": "elite"}, None, "6"),
        ({"quality": "militia"}, None, "4"),
        ({}, "woods", "5"),
        ({}, "village", "6 (5, village +1)"),
        ({}, "wall", "6 (5, wall +1)"),
        ({"men": 2400, "formation": "column"}, "earthwork", "5"),
    ],
)
def test_morale_factors(target, cover, factor):
    where = {"map": patch(cover, 200)} if cover else {}
    battle = play(under_fire(red(at=(0, 200), **target), 3, morale=[1], **where))
    assert rulings(battle, "B", "morale") == [
        f"heavy losses, halted: rolls 1 on factor {factor} and passes"
    ]


def test_a_general_adds_one():
    battle = under_fire(red(), 3, morale=[6])
    target = battle.armies.units["B"]
    target.general = target.command
    assert "6 (5, general +1) and passes" in rulings(play(battle), "B", "morale")[0]


def test_a_halted_unit_that_fails_by_one_falls_back_facing_the_enemy():
    unit = play(under_fire(red(), 3, morale=[6])).armies.units["B"]
    assert (round(unit.y), round(unit.fy), unit.status) == (450, -1, "shaken")


def test_a_withdrawing_unit_that_fails_by_one_routs():
    rules = commanded(("B", {"move": 0.45}), A_FIRES)
    orders = [order("B", "withdraw", (0, 3000))]
    battle = play(under_fire(red(at=(0, 250)), 3, morale=[6], rules=rules, orders=orders))
    assert statuses(battle, "B") == [(1, "routing")]


def test_a_charge_that_fails_by_one_halts_5_cm_short():
    rules = commanded(("A B", {"move": 1, "fire": 1, "close": True, "melee": True}))
    column = red(men=2400, formation="column")
    battle = play(under_fire(column, 3, morale=[6], rules=rules, orders=[advance("B", (0, 0))]))
    assert round(battle.armies.units["B"].y) == 100
    assert not records(battle, "melee")


def broken(rally, **more):
    """B loses 5 of 24, rolls 6 on a factor of 4 and routs in turn 1."""
    return under_fire(more.pop("target", red()), 5, morale=[6], rally=rally, **more)


def test_routers_run_a_full_move_with_backs_turned_and_take_two_moves_to_rally():
    battle = play(broken(rally=[5, 4]))
    unit = battle.armies.units["B"]
    assert (round(unit.y), round(unit.fy)) == (900, 1)
    play(battle, turns=7)
    assert statuses(battle, "B") == [(1, "routing"), (3, "rallying"), (5, "shaken")]
    assert (round(unit.y), unit.formation, unit.casualties) == (1500, "line", 167)


def test_routers_who_fail_three_times_have_fled():
    assert statuses(play(broken(rally=[6, 6, 6]), turns=5), "B") == [(1, "routing"), (4, "fled")]


def test_routers_who_could_never_pass_have_fled():
    battle = play(wound(broken(rally=[]), "B", 10), turns=3)
    assert statuses(battle, "B") == [(1, "routing"), (2, "fled")]


def test_a_router_past_half_losses_rallies_only_to_retire():
    battle = play(wound(broken(rally=[1]), "B", 8), turns=4)
    assert statuses(battle, "B") == [(1, "routing"), (2, "rallying"), (4, "spent")]


def test_a_good_leader_helps_a_rally():
    battle = play(broken(rally=[5], target=red(leader="good")), turns=2)
    assert statuses(battle, "B")[-1] == (2, "rallying")


def test_routers_with_no_way_out_surrender():
    shore = "-900 100, 900 100, 900 1500, -900 1500, -900 100"
    islet = "-15 285, 15 285, 15 315, -15 315, -15 285"
    battle = broken(rally=[], map=ground(("lake", f"POLYGON (({shore}), ({islet}))")))
    assert statuses(play(battle), "B") == [(1, "destroyed")]


def test_a_granted_rally_is_one_more_test():
    rules = commanded(A_FIRES, ("", {"rally": "B"}), grants_rallies=True)
    battle = play(broken(rally=[6, 1], rules=rules), turns=2)
    assert len(rulings(battle, "B", "rally")) == 2
    assert statuses(battle, "B") == [(1, "routing"), (2, "rallying")]


@pytest.mark.parametrize(
    ("rules", "later"),
    [
        (commanded(A_FIRES), [(3, "steady")]),
        (commanded(A_FIRES, grants_rallies=True), []),
        (commanded(A_FIRES, ("", {"rally": "B"}), grants_rallies=True), [(2, "steady")]),
    ],
)
def test_the_shake_of_a_failed_test_wears_off(rules, later):
    battle = play(under_fire(red(), 3, morale=[6], rules=rules), turns=5)
    assert statuses(battle, "B") == [(1, "shaken"), *later]


def test_the_shake_of_a_lowered_factor_does_not():
    battle = play(under_fire(red(), 5, morale=[1]), turns=5)
    assert statuses(battle, "B") == [(1, "shaken")]


def test_the_results_of_real_dice_have_icepools_odds():
    battles = 300
    exact = d6.map(lambda roll: "stands" if roll <= 4 else "falls back" if roll == 5 else "routs")
    rules, ends = commanded(A_FIRES), []
    for seed in range(battles):
        unit = play(under_fire(red(), 5, seed=seed, rules=rules)).armies.units["B"]
        ends.append({300: "stands", 450: "falls back", 900: "routs"}[round(unit.y)])
    for end in exact:
        chance = float(exact.probability(end))
        assert abs(ends.count(end) / battles - chance) < 4 * sqrt(chance * (1 - chance) / battles)
