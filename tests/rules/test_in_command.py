"""The in-command table, life out of command, and the general's three roles."""

from collections import Counter

import pytest

from battlesim.core.setup import Arrival
from battlesim.scenario import library
from tests.support import (
    advance,
    fight,
    headquarters,
    order,
    play,
    records,
    rulebook,
    table,
    unit,
    with_numbers,
)

BLUE_FIRST = {("blue", "first move"): [True], ("red", "first move"): [False]}
FAR_OFF = unit("Far", "red", (0, 50_000))
FULL_MOVE = 480


def game(forces, orders=(), rolls=None, rules="simplicity", **more):
    more.setdefault("break_point", 1)
    return table(forces, orders, rules=rules, rolls=BLUE_FIRST | (rolls or {}), **more)


def marchers(count, first=0, **more):
    """Brigades in column, far apart, each with a long way to go."""
    places = range(first, first + count)
    forces = [
        unit(f"M{i}", "blue", (2000 + 500 * i, 0), formation="column", **more) for i in places
    ]
    return forces, [advance(force.name, (force.at[0], 20_000)) for force in forces]


def commander(leader="average", name="blue HQ"):
    return headquarters(name, "blue", (0, -1500), leader=leader)


def marched(battle):
    return [round(u.y) for u in battle.field.units("blue") if u.name.startswith("M")]


def roles(battle, name="blue HQ"):
    return [ruling.text for ruling in records(battle, "ruling", actor=name, rule="general")]


def disorder(battle, name, points):
    """Put disorder points on a unit, as earlier fighting would have."""
    roster = battle.field.tactics._roster
    battle.umpire.apply(roster.disorder(battle.armies.units[name], points, "musketry"))


PRINTED = {
    10: {"poor": (2, 3, 4), "average": (4, 5, 6), "good": (6, 7, 8)},
    6: {"poor": (1, 2, 2), "average": (2, 3, 4), "good": (4, 4, 5)},
    5: {"poor": (1, 2, 2), "average": (2, 3, 3), "good": (3, 4, 4)},  # Not printed: halves go up.
}
NO_GENERAL = with_numbers(rulebook("simplicity"), "command", general_commands=0)


@pytest.mark.parametrize("size", PRINTED)
@pytest.mark.parametrize("leader", ["poor", "average", "good"])
def test_the_printed_tables_say_who_moves_in_full_and_the_rest_move_half(size, leader):
    forces, orders = marchers(size)
    for roll in range(1, 7):
        rolls = {("blue HQ", "command"): [roll]}
        battle = play(game([*forces, commander(leader), FAR_OFF], orders, rolls, NO_GENERAL))
        inside = PRINTED[size][leader][(roll - 1) // 2]
        assert Counter(marched(battle)) == {FULL_MOVE: inside, FULL_MOVE // 2: size - inside}


def test_the_articles_general_makes_five_units_in_command_six():
    forces, orders = marchers(10)
    battle = play(game([*forces, FAR_OFF], orders, {("blue HQ", "command"): [3]}))
    assert marched(battle).count(FULL_MOVE) == 6
    assert roles(battle) == ["commands from his headquarters"]


def test_a_better_leader_gets_more_done():
    forces, orders = marchers(10)
    covered = [
        sum(marched(play(game([*forces, commander(leader), FAR_OFF], orders), 6)))
        for leader in ("poor", "average", "good", "excellent")
    ]
    assert covered == sorted(set(covered))


def test_equal_needs_take_turns():
    forces, orders = marchers(4)
    battle = play(game([*forces, FAR_OFF], orders, {("blue HQ", "command"): [3] * 4}), 4)
    assert marched(battle) == [3.5 * FULL_MOVE] * 4


def test_the_better_led_of_two_equal_units_is_in_command_first():
    (plain,), plain_orders = marchers(1)
    (able,), able_orders = marchers(1, first=1, leader="good")
    for seed in range(4):
        forces, orders = [plain, able, FAR_OFF], plain_orders + able_orders
        units = play(game(forces, orders, rules=NO_GENERAL, seed=seed)).armies.units
        assert (units["M0"].y, units["M1"].y) == pytest.approx((FULL_MOVE / 2, FULL_MOVE))


def test_no_place_is_wasted_on_the_idle():
    forces, orders = marchers(3)
    idle = [unit(f"Idle {i}", "blue", (-500 * i, 0)) for i in range(7)]
    battle = play(game([*forces, *idle, commander("poor"), FAR_OFF], orders), 5)
    assert marched(battle) == [5 * FULL_MOVE] * 3


def test_allies_roll_apart_and_any_depth_of_command_is_one_army():
    ours, our_orders = marchers(10, parent="Division")
    theirs, their_orders = marchers(10, first=10, parent="Ally")
    staffs = [
        commander("poor"),
        headquarters("Corps", "blue", (0, -1000), parent="blue HQ", leader="excellent"),
        headquarters("Division", "blue", (0, -500), parent="Corps"),
        commander("good", "Ally"),
    ]
    rolls = {("blue HQ", "command"): [1], ("Ally", "command"): [6]}
    battle = play(game([*ours, *theirs, *staffs, FAR_OFF], our_orders + their_orders, rolls))
    inside = Counter(u.command.name for u in battle.field.units("blue") if round(u.y) == FULL_MOVE)
    assert inside == {"Division": 2 + 1, "Ally": 8 + 1}


def test_an_army_that_has_not_arrived_does_not_roll():
    forces, orders = marchers(2, arrives=Arrival(1800))
    battle = play(game([*forces, FAR_OFF], orders), 4)
    assert [r.t for r in records(battle, "roll", actor="blue HQ", purpose="command")] == [
        1800,
        2400,
    ]


def test_either_side_may_move_first_and_then_they_alternate():
    firsts = set()
    for seed in range(8):
        result = fight([unit("A", "blue", (0, 0)), FAR_OFF], rules="simplicity", turns=3, seed=seed)
        turns = [roll.actor for roll in records(result, "roll", purpose="command")]
        assert turns == turns[:2] * 3
        firsts.add(turns[0])
    assert firsts == {"blue HQ", "red HQ"}


NOBODY = with_numbers(NO_GENERAL, "command", table={"average": (0, 0, 0), "good": (100,) * 3})


def test_out_of_command_a_unit_fires_half_its_dice_and_cannot_attack():
    forces = [unit("A", "blue", (0, 0)), unit("B", "red", (0, 272), quality="militia")]
    battle = play(game(forces, [advance("A", (0, 272))], rules=NOBODY))
    assert len(records(battle, "roll", actor="A", purpose="skirmishing")[0].dice) == 2
    assert not records(battle, "melee")
    in_command = game([*forces, commander("good")], [advance("A", (0, 272))], rules=NOBODY)
    assert records(play(in_command), "melee")


def test_out_of_command_a_unit_fights_in_full_when_attacked():
    forces = [unit("A", "blue", (0, 0), quality="elite"), unit("B", "red", (0, 272))]
    battle = play(game([*forces, commander("good")], [advance("A", (0, 272))], rules=NOBODY))
    assert len(records(battle, "roll", actor="B", purpose="close combat")[0].dice) == 4


def test_out_of_command_a_unit_still_forms_square():
    forces = [unit("A", "blue", (0, 0)), unit("B", "red", (0, 500), "light_cavalry", 1200)]
    assert play(game(forces, rules=NOBODY)).armies.units["A"].formation == "square"


def test_all_are_in_command_until_the_turn_after_the_first_shot_if_the_setting_is_on():
    forces, orders = marchers(4)
    guns = unit("Guns", "red", (-3000, 0), "foot_artillery", 480, guns=24, arrives=Arrival(1200))
    forces += [guns, unit("Target", "blue", (-3000, 1000))]
    meeting = with_numbers(rulebook("simplicity"), "command", all_until_first_shot=True)
    battle = play(game(forces, orders, rules=meeting), 5)
    shot = battle.field.first_shot_in
    assert shot in (2, 3)
    assert records(battle, "roll", purpose="command")[0].t == (shot + 1) * 600
    assert marched(play(game(forces, orders, rules=meeting), shot)) == [shot * FULL_MOVE] * 4
    assert records(play(game(forces, orders)), "roll", purpose="command")


def assault(rolls):
    forces = [unit("A", "blue", (0, 0), quality="good"), unit("B", "red", (0, 272))]
    return game(forces, [advance("A", (0, 272))], rolls)


def test_the_general_leads_an_assault_for_two_more_dice():
    battle = play(assault({("blue HQ", "command"): [6]}))
    assert roles(battle) == ["leads A"]
    assert len(records(battle, "roll", actor="A", purpose="close combat")[0].dice) == 8


def test_he_stays_at_headquarters_if_the_assault_needs_his_place_in_command():
    battle = play(assault({("blue HQ", "command"): [1]}))
    assert roles(battle) == ["commands from his headquarters"]
    assert len(records(battle, "roll", actor="A", purpose="close combat")[0].dice) == 6


def test_he_joins_a_unit_that_is_about_to_be_charged_and_stays_through_the_enemys_turn():
    forces = [unit("A", "blue", (0, 0)), unit("B", "red", (0, 300), men=7200)]
    battle = play(game(forces, [advance("B", (0, 0))], {("blue HQ", "command"): [6]}))
    (ruling,) = records(battle, "ruling", actor="A", rule="close combat")
    assert "general +2" in ruling.text


def test_a_general_is_lost_with_his_unit_and_never_replaced():
    forces, _ = marchers(10)
    forces += [unit("A", "blue", (0, 0)), unit("B", "red", (0, 300), men=7200)]
    rolls = {
        ("blue HQ", "command"): [6] + [3] * 7,
        ("A", "close combat"): [1],
        ("B", "close combat"): [6],
    }
    battle = game(forces, [advance("B", (0, 0))], rolls)
    disorder(battle, "A", 1)
    play(battle)
    disorder(battle, "A", 1)
    assert records(battle, "leader_fell", headquarters="blue HQ")
    play(battle, 7)
    assert records(battle, "leader_replaced")
    assert roles(battle) == ["leads A", "is lost, and cannot be replaced"]
    last = records(battle, "ruling", actor="blue HQ", rule="in command")[-1]
    assert last.text == "rolls 3 on the average column: 50% of 10 is 5"
    assert (
        records(battle, "ruling", rule="out of command", actor="blue HQ")[-1].text.count("M") == 5
    )


def test_he_rallies_one_unit_a_turn_the_worst_first_and_it_waits_for_him():
    forces, orders = marchers(2)
    rolls = {("M0", "rally"): [6], ("M1", "rally"): [4, 4]}
    battle = game([*forces, FAR_OFF], orders, rolls)
    disorder(battle, "M0", 1)
    disorder(battle, "M1", 3)
    play(battle, 3)
    assert roles(battle) == ["rallies M1", "rallies M1", "commands from his headquarters"]
    assert battle.armies.units["M1"].status == "steady"
    assert battle.armies.units["M1"].y == pytest.approx(FULL_MOVE)


def test_a_withdrawal_under_fire_ranks_as_a_move_and_gets_away():
    forces = [unit("A", "blue", (0, 0)), unit("B", "red", (0, 300))]
    battle = play(game(forces, [order("A", "withdraw", (0, -3000))]))
    assert battle.armies.units["A"].y < -FULL_MOVE / 2


@pytest.mark.parametrize("combat", library.rulebooks())
def test_an_attack_comes_to_blows_under_every_combat_system(combat):
    forces = [unit("A", "blue", (0, 0), men=7200), unit("B", "red", (0, 1600))]
    rules = rulebook("simplicity", combat=combat)
    assert fight(forces, [advance("A", (0, 1600))], rules=rules).units["B"].casualties > 0
