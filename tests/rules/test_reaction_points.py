"""The half-bound's seven phases, and what commanders do with their points."""

from collections import Counter

import pytest

from battlesim.core.errors import InputError
from battlesim.core.setup import Arrival, Objective
from tests.rules.reaction_table import (
    EFFICIENCY,
    INCH,
    RULES,
    battery,
    blue,
    bound,
    half_bounds,
    is_near,
    points,
    red,
)
from tests.rules.volley_table import rulings
from tests.support import (
    advance,
    fight,
    headquarters,
    load_rulebook,
    order,
    play,
    records,
    rulebook,
    table,
    with_numbers,
)

NORTH = (0, 20_000)
FAR_AWAY = red(at=(30_000, 0))
FAINT = {(name, "musketry"): [EFFICIENCY[1]] * 20 for name in "ABC"}
"""Fire that is too poor to cost a box in one volley."""


def reactions(battle, name):
    return [text.partition("the order to ")[2] for text in rulings(battle, name, "reaction")]


def volleys(battle, name):
    return [float(text.split(" x ")[1].split()[0]) for text in rulings(battle, name, "musketry")]


# Phases 1 and 2


@pytest.mark.parametrize("actions", [2, 3, 4])
def test_all_the_active_sides_troops_move_five_inches_an_action(actions):
    forces = [blue(), blue("H", (2000, 0), "light_cavalry", 1200), battery(blue, "G", (4000, 0))]
    orders = [order(force.name, "march", (force.at[0], 20_000)) for force in forces]
    battle = bound([*forces, FAR_AWAY], orders, actions=(actions, 3))
    for force in forces:
        start, first_move, *_ = records(battle, "move", unit=force.name)
        assert first_move.y - start.y == pytest.approx(actions * 5 * INCH)


def test_costs_actions_and_logistics_are_diced_afresh_for_each_half_bound():
    result = fight([blue(), FAR_AWAY], rules=RULES, turns=300)
    halves = [record.text.split() for record in records(result, "ruling", rule="half-bound")]
    for thrown in (Counter(words[2] for words in halves), Counter(words[7] for words in halves)):
        assert sorted(thrown) == ["2", "3", "4"]
        assert all(is_near(count, 600, 1 / 3) for count in thrown.values())
    assert is_near(len(records(result, "ruling", text="takes place")), 600, 0.7)


def test_who_is_active_first_is_diced_and_then_the_sides_take_turns():
    blue_first = 0
    for seed in range(100):
        result = fight([blue(), FAR_AWAY], rules=RULES, turns=2, seed=seed)
        sides = [record.actor for record in records(result, "ruling", rule="half-bound")]
        assert sides in (["blue", "red"] * 2, ["red", "blue"] * 2)
        blue_first += sides[0] == "blue"
    assert is_near(blue_first, 100, 0.5)


def test_an_average_turn_gives_each_arm_one_normal_turn():
    battle = table(
        [blue(), blue("H", (600, 0), "heavy_cavalry", 1200), red(at=(0, 1500))],
        rules=RULES,
        rolls=half_bounds(),
    )
    moves, fires = Counter(), Counter()
    for activation in battle_activations(battle):
        for unit in activation.units:
            moves[unit.name] += activation.move
            fires[unit.name] += activation.fire
    assert moves == fires == pytest.approx({"A": 1, "B": 1, "H": 1})


def battle_activations(battle):
    """The activations of a first turn, unplayed."""
    battle.play_until(0)
    return list(battle.command.system.activations())


# The article's bound


def rochemar(rolls=None, **more):
    """The 112th moves up for one action and fires for two; the British reply; it falls back."""
    forces = [
        blue("112th", (0, -200), formation="column"),
        battery(blue, "Ronce", (-300, -100)),
        red("1st", (0, 160), formation="column", quality="militia"),
        battery(red, "RA", (260, 200)),
    ]
    given = {
        ("112th", "musketry"): [EFFICIENCY[2]],
        ("1st", "musketry"): [EFFICIENCY[3]],
        ("RA", "artillery"): [EFFICIENCY[2]],
        ("Ronce", "artillery"): [EFFICIENCY[1]] * 3,
        ("1st", "morale"): [1] * 3,
        ("112th", "morale"): [71],
        ("Ronce", "reaction"): [True],
    }
    # He is only to keep the enemy occupied, so he does not go in.
    tactics = rulebook(RULES).combat.numbers.tactics.model_copy(update={"foot_odds": 99})
    rules = with_numbers(rulebook(RULES), "combat", tactics=tactics)
    return bound(forces, [advance("112th", "1st")], given | (rolls or {}), rules=rules, **more)


def test_the_112th_moves_fires_is_shot_back_and_is_covered_by_the_battery():
    battle = rochemar()
    assert points(battle, "112th")[0] == 8
    assert (points(battle, "1st")[0], points(battle, "RA")[0]) == (18, 24)
    assert rulings(battle, "112th", "data sheet")[0] == (
        "42 points, at 30 to a box: 1 of 6 boxes lost, 12 points carried"
    )
    assert (
        rulings(battle, "112th", "morale")[0] == "rolls 71 on level 70 (80, markers -10) and fails"
    )
    assert rulings(battle, "112th", "failed test")[0] == "falls back"
    assert rulings(battle, "Ronce", "reaction") == [
        "blue HQ spends 3 points, leaving 1: the order to cover a retreat arrives"
    ]
    assert " x 3 volleys" in rulings(battle, "Ronce", "artillery")[1]


def test_an_order_that_does_not_arrive_is_still_paid_for():
    arrived, lost = rochemar(), rochemar({("Ronce", "reaction"): [False]})
    assert "leaving 1" in rulings(lost, "Ronce", "reaction")[0]
    assert len(points(lost, "Ronce")) == len(points(arrived, "Ronce")) - 1


# Phases 3 and 4


@pytest.mark.parametrize("actions", [2, 4])
def test_the_idle_side_fires_three_volleys_whatever_the_actions(actions):
    battle = bound([blue(), red()], rolls=FAINT, actions=(actions, actions), cost=(4, 4))
    assert volleys(battle, "A") == [actions, 3]
    assert volleys(battle, "B") == [3, actions]


def test_the_idle_sides_cavalry_moves_ten_inches_and_its_infantry_does_not():
    forces = [blue(), blue("H", (2000, 0), "light_cavalry", 1200), FAR_AWAY]
    orders = [order("A", "march", NORTH), order("H", "march", (2000, 20_000))]
    battle = bound(forces, orders, actions=(2, 4))
    assert [round(move.y) for move in records(battle, "move", unit="H")] == [0, 400, 800]
    assert [round(move.y) for move in records(battle, "move", unit="A")] == [0, 400]


# Phases 5 and 6


def formation_in_melee(battle, name):
    before = battle.field.records[: battle.field.records.index(records(battle, "melee")[0])]
    return [r.formation for r in before if r.kind == "move" and r.unit == name][-1]


@pytest.mark.parametrize(("arrives", "formation"), [(True, "line"), (False, "march_column")])
def test_a_march_column_that_is_charged_deploys_if_the_order_arrives(arrives, formation):
    forces = [blue(formation="column"), red("8th", (0, 500), formation="march_column")]
    rolls = {("8th", "reaction"): [arrives], ("A", "morale"): [1]}
    battle = bound(forces, [advance("A", "8th")], rolls)
    assert reactions(battle, "8th")[0].startswith("meet a charge")
    assert formation_in_melee(battle, "8th") == formation


def test_a_reaction_to_a_charge_costs_no_volley():
    forces = [blue(formation="column"), red("8th", (0, 500), formation="march_column")]
    battle = bound(forces, [advance("A", "8th")], {("8th", "reaction"): [True]})
    assert "40 m: 4 stands x 3 volleys" in rulings(battle, "8th", "musketry")[0]


def test_infantry_that_is_charged_by_horse_reacts_by_forming_square():
    forces = [blue("H", (0, 0), "light_cavalry", 1200, formation="line"), red(at=(0, 400))]
    battle = bound(forces, [advance("H", "B")], {("B", "reaction"): [True], ("H", "morale"): [1]})
    assert reactions(battle, "B")[0] == "meet a charge arrives"
    assert formation_in_melee(battle, "B") == "square"


def test_the_active_side_fires_on_cavalry_that_charges_in_its_half_bound():
    forces = [
        battery(blue, "G", (0, 0)),
        red("H", (0, 400), "light_cavalry", 1200, formation="line"),
    ]
    rolls = {("G", "reaction"): [True], ("G", "artillery"): [EFFICIENCY[1]] * 2}
    battle = bound(forces, [advance("H", "G")], rolls)
    assert reactions(battle, "G") == ["fire on a charge arrives"]
    assert [fire.metres for fire in records(battle, "fire", unit="G")] == [400, INCH]


@pytest.mark.parametrize(("cost", "reacts"), [((2, 2), 2), ((3, 4), 1)])
def test_a_commander_down_to_one_point_cannot_react_at_a_cost_of_four(cost, reacts):
    """Red is charged in both half-bounds. A first reaction at 2 leaves enough for a second at 2."""
    forces = [
        blue(formation="column"),
        red("8th", (0, 500), formation="march_column"),
        blue("H", (3000, 0), "light_cavalry", 1200, formation="line"),
        battery(red, "G", (3000, 900)),
    ]
    orders = [advance("A", "8th"), advance("H", "G")]
    rolls = {("G", "artillery"): [EFFICIENCY[1]] * 3, ("H", "morale"): [1] * 3}
    battle = bound(forces, orders, rolls, cost=cost)
    assert f"leaving {4 - cost[0]}" in rulings(battle, "8th", "reaction")[0]
    assert records(battle, "melee", defenders=("G",))
    assert len(reactions(battle, "8th") + reactions(battle, "G")) == reacts


def test_a_commander_who_cannot_pay_or_has_fallen_sends_no_order():
    def orders_sent(leader="average", fallen=False):
        forces = [
            blue(formation="column"),
            red("8th", (0, 500), formation="march_column"),
            headquarters("red HQ", "red", (0, 2000), leader=leader),
        ]
        battle = table(forces, [advance("A", "8th")], rules=RULES, rolls=half_bounds(cost=(4, 4)))
        battle.armies.units["8th"].command.fallen = fallen
        return len(reactions(play(battle), "8th"))

    assert (orders_sent(), orders_sent("poor"), orders_sent(fallen=True)) == (1, 0, 0)


def test_points_go_on_returning_fire_only_when_some_are_left_for_a_crisis():
    def returned(leader):
        forces = [blue(), red(), headquarters("blue HQ", "blue", (0, -1500), leader=leader)]
        return reactions(bound(forces, rolls=FAINT | {("A", "reaction"): [True]}), "A")

    assert returned("average") == []
    assert returned("excellent") == ["return fire arrives"]


def cannonade(leader, turns, seed):
    """Two batteries that are too far apart to silence each other soon."""
    forces = [
        battery(blue, "G", (0, 0)),
        battery(red, "B", (0, 1100)),
        headquarters("blue HQ", "blue", (0, -1500), leader=leader),
    ]
    return fight(forces, rules=RULES, turns=turns, seed=seed)


def test_a_better_leader_reacts_more_often_and_four_orders_in_five_arrive():
    sent = {
        leader: [text for seed in range(25) for text in reactions(cannonade(leader, 8, seed), "G")]
        for leader in ("poor", "average", "excellent")
    }
    assert len(sent["poor"]) < len(sent["average"]) < len(sent["excellent"])
    orders = [text for texts in sent.values() for text in texts]
    assert is_near(sum(text.endswith("arrives") for text in orders), len(orders), 0.8)


# Phase 7


def division():
    return [
        headquarters("blue HQ", "blue", (0, -1500)),
        headquarters("Left", "blue", (0, -600), "blue HQ", leader="poor"),
        headquarters("Right", "blue", (600, -600), "blue HQ"),
        headquarters("Rear", "blue", (0, -9000), "blue HQ"),
        blue(parent="Left"),
        blue("C", (600, 0), parent="Right"),
        blue("D", (0, -9000), parent="Rear"),
        red(at=(0, 1500)),
    ]


def test_a_division_commander_hands_out_his_kitty_and_then_dices_for_more():
    rolls = {("Left", "reaction points"): [3, 1], ("Right", "reaction points"): [1, 1]}
    battle = bound(division(), rolls=rolls, logistics=(True, True))
    assert rulings(battle, "blue HQ", "reaction points") == [
        "hands out 0, dices for 3, holds 3",
        "hands out 3, dices for 2, holds 2",
    ]
    held = {commander.name: count for commander, count in battle.command.system._points.items()}
    assert held["Left"] + held["Right"] == 3 + 4 + 3
    assert held["Left"] == held["Right"]
    assert "Rear" not in held


def test_nobody_holds_more_points_than_his_most():
    battle = bound(division(), logistics=(True, True), turns=12)
    held = {commander.name: count for commander, count in battle.command.system._points.items()}
    assert (held["Left"], held["Right"]) == (6, 8)
    assert rulings(battle, "blue HQ", "reaction points")[-1].endswith("holds 16")


@pytest.mark.parametrize("logistics", [True, False])
def test_markers_and_points_wait_for_a_logistics_phase(logistics):
    battle = rochemar(logistics=(logistics, False))
    assert rulings(battle, "112th", "markers") == ["2 removed"] * logistics
    assert len(rulings(battle, "blue HQ", "reaction points")) == logistics


# Whole battles


def test_a_side_that_arrives_late_joins_the_sequence():
    forces = [blue(), red(at=(0, 1600), arrives=Arrival(1800))]
    result = fight(forces, [advance("B", "A")], rules=RULES)
    assert records(result, "fire")[0].t > 1800


def test_a_far_idle_brigade_changes_nobodys_rolls():
    forces, orders = [blue(), red(at=(0, 1600))], [advance("A", "B")]
    far = [headquarters("Far", "blue", (0, -30_000), "blue HQ")]
    far += [headquarters("blue HQ", "blue", (0, -1500)), blue("F", (0, -30_000), parent="Far")]
    rolls = [
        [
            roll
            for roll in records(fight(each, orders, rules=RULES, turns=3), "roll")
            if roll.actor in ("A", "B", "blue", "red")
        ]
        for each in (forces, forces + far)
    ]
    assert rolls[0] == rolls[1]


@pytest.mark.parametrize(
    "attackers",
    [[blue(f"A{i}", (400 * i, 0)) for i in (-1, 0, 1)], [blue(men=7200)]],
    ids=["three units", "one large one"],
)
def test_three_to_one_takes_the_position(attackers):
    forces = [*attackers, red(at=(0, 1600))]
    orders = [advance(force.name, (0, 1600)) for force in attackers]
    ridge = (Objective("Ridge", (0, 1600), held_by="red"),)
    winners = [
        fight(forces, orders, rules=RULES, seed=seed, records=False, objectives=ridge).winner
        for seed in range(30)
    ]
    assert winners.count("blue") >= 24


def test_mirrored_armies_fight_and_are_even():
    forces, orders = [blue(), red(at=(0, 1600))], [advance("A", "B"), advance("B", "A")]
    results = [fight(forces, orders, rules=RULES, seed=s, records=False) for s in range(100)]
    assert all(result.end_reason == "broken" for result in results)
    wins = Counter(result.winner for result in results)
    assert is_near(wins["blue"], wins["blue"] + wins["red"], 0.5)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ("command: {actions: []}", "actions"),
        ("command: {points: {poor: {start: 9}}}", "start must not be more than most"),
        ("combat: {vulnerability: {poor: [20]}}", "equally long"),
        ("combat: {fire: {efficiency: [{to: 90, factor: 2}]}}", "must end at 100"),
        ("combat: {fire: {ranges: {musket: []}}}", "one row or more"),
        ("combat: {melee: {contact: 6}}", "200 m or less"),
    ],
)
def test_house_rules_that_cannot_be_played_are_refused(tmp_path, change, complaint):
    path = tmp_path / "house.yaml"
    path.write_text(f"extends: {RULES}\n{change}\n")
    with pytest.raises(InputError, match=complaint):
        load_rulebook(path)
