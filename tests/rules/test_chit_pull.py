"""Radetzky's March: buying chits, drawing them, and the rules that the engine keeps for it."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise, permutations
from math import sqrt

import pytest

from battlesim.core.orders import Place
from battlesim.core.setup import Arrival, Objective, Side, Victory
from battlesim.rules.command.chit_pull import ChitPull
from tests.support import (
    advance,
    fight,
    ground,
    headquarters,
    order,
    play,
    records,
    rulebook,
    table,
    unit,
    with_numbers,
)

FAR = unit("Far", "red", (0, -90_000))
FIRST, LAST = True, False


def army(divisions, brigades=3, leader="average", apart=3000, name="D", top="blue HQ", x=0):
    """Divisions abreast, with orders for a long march north."""
    forces, orders = [headquarters(top, "blue", (x, -1000), leader=leader)], []
    for d in range(divisions):
        division = f"{name}{d}"
        forces.append(headquarters(division, "blue", (x + d * apart, -500), parent=top))
        for b in range(brigades):
            east = x + d * apart + b * 350
            forces.append(unit(f"{division}.{b}", "blue", (east, 0), parent=division))
            orders.append(advance(f"{division}.{b}", (east, 80_000)))
    return forces, orders


def ready(forces, orders=(), **more):
    """A battle after its first turn, so that everybody has his orders."""
    return play(table([*forces, FAR], orders, rules="chit-pull", **more))


def turns(battle, count):
    """Each turn's activations, asked of a fresh command system and not played."""
    field = battle.field
    command = ChitPull(rulebook("chit-pull").command.numbers, field, field.dice)
    for _ in range(count):
        field.turn += 1
        yield list(command.activations())


def acting(activations):
    return [u.name for activation in activations if activation.move for u in activation.units]


def drawn(battle, rule, turn=None):
    rulings = records(battle, "ruling", rule=rule)
    return [ruling for ruling in rulings if turn is None or ruling.t == turn * 600]


# Command points


def test_ten_formations_get_six_chits_from_a_poor_commander_and_all_from_a_good_one():
    for leader, chits in (("poor", 6), ("good", 10)):
        assert len(drawn(ready(*army(10, leader=leader)), "chit")) == chits


def test_odd_points_are_a_chance_of_one_more_chit():
    for lucky, chits in ((True, 9), (False, 8)):
        battle = ready(*army(10), rolls={("blue HQ", "command points"): [lucky]})
        assert len(drawn(battle, "chit")) == chits


@pytest.mark.parametrize("divisions", [1, 4, 30])
def test_a_better_leader_gets_more_done_in_an_army_of_any_size(divisions):
    done = {}
    for leader in ("poor", "average", "good"):
        battle = ready(*army(divisions, brigades=5, leader=leader), records=False)
        acts = sum(len(acting(turn)) for turn in turns(battle, 300 // divisions))
        done[leader] = acts / (300 // divisions * divisions * 5)
    assert 0.55 < done["poor"] < 0.8 < done["average"] < done["good"] == 1


def test_a_poor_general_of_division_or_of_corps_makes_a_chit_dearer():
    forces, orders = army(10, leader="good")
    dull = [replace(f, leader="poor") if f.parent == "blue HQ" else f for f in forces]
    assert len(drawn(ready(dull, orders), "chit")) == 8

    corps = headquarters("Corps", "blue", (0, -800), parent="blue HQ", leader="poor")
    under = [replace(f, parent="Corps") if f.parent == "blue HQ" else f for f in forces]
    battle = ready([*under, corps], orders, rolls={("blue HQ", "command points"): [False]})
    assert len(drawn(battle, "chit")) == 8  # 10 points at 1.125 each


def test_an_army_whose_commander_has_fallen_does_little():
    battle = ready(*army(10, leader="good"))
    battle.chain.commanders["blue HQ"].fall("shot")
    assert len(drawn(play(battle), "chit", turn=2)) == 4


def test_allies_each_spend_their_own_points():
    forces, orders = army(5, leader="poor")
    more, more_orders = army(5, leader="good", name="E", top="Ally", x=20_000)
    battle = ready(forces + more, orders + more_orders)
    assert Counter(ruling.actor[0] for ruling in drawn(battle, "chit")) == {"D": 3, "E": 5}


def test_no_chit_is_bought_for_a_formation_with_nothing_to_do():
    forces, orders = army(10, leader="poor")
    battle = ready(forces, [o for o in orders if o.to < "D5"])
    assert len(drawn(battle, "chit")) == 3
    assert all(ruling.actor < "D5" for ruling in drawn(battle, "chit"))


def test_an_attack_comes_before_a_march():
    forces, orders = army(2, leader="poor")
    forces.append(unit("Foe", "red", (3350, 600)))
    battle = ready(forces, orders, rolls={("blue HQ", "command points"): [False]})
    assert [r.actor for r in drawn(battle, "chit") if r.actor != "red HQ"] == ["D1"]


def test_nobody_is_passed_over_for_long():
    battle = play(ready(*army(10, leader="poor")), 2)
    assert all(u.y > 0 for u in battle.field.units("blue"))


def test_an_idle_formation_far_away_changes_nobodys_march():
    forces, orders = army(4, leader="poor")
    idle = [
        headquarters("Depot", "blue", (-40_000, 0), parent="blue HQ"),
        unit("Garrison", "blue", (-40_000, 100), parent="Depot"),
    ]
    without, beside = (play(ready(f, orders), 5).armies.units for f in (forces, forces + idle))
    assert {n: u.at for n, u in without.items()} == {n: beside[n].at for n in without}


# The cup


def test_the_draw_order_is_uniform_and_mixes_the_sides():
    forces = [
        headquarters("blue HQ", "blue", (0, -500), leader="good"),
        headquarters("red HQ", "red", (9000, -500), leader="good"),
        headquarters("Division", "blue", (3000, -500), parent="blue HQ", leader="good"),
        unit("A", "blue", (0, 0)),
        unit("B", "blue", (3000, 0), parent="Division"),
        unit("C", "red", (9000, 0)),
    ]
    orders = [advance(f.name, (f.at[0], 80_000)) for f in forces[3:]]
    battle = play(table(forces, orders, rules="chit-pull", records=False))
    seen = Counter(tuple(acting(turn)) for turn in turns(battle, 1200))
    assert set(seen) == set(permutations("ABC"))
    # Four standard deviations of a count with chance 1/6.
    assert all(abs(count - 200) < 4 * sqrt(1200 * 5 / 36) for count in seen.values())


def test_no_unit_acts_twice_or_goes_without_a_chance_to_form():
    forces, orders = army(6, leader="poor", apart=1100)
    forces += [unit(f"Horse {i}", "red", (i * 1100, 1100), "light_cavalry", 900) for i in range(6)]
    battle = ready(forces, orders)
    everyone = sorted(u.name for u in battle.field.units() if u.status != "routing")
    for turn in turns(battle, 30):
        named = [u for activation in turn for u in (*activation.units, *activation.rally)]
        assert sorted(u.name for u in named if u.status != "routing") == everyone


def test_the_commanders_chit_makes_one_combat_of_three_formations_attacks():
    forces, _ = army(3, brigades=1, leader="good", apart=200)
    forces.append(unit("Foe", "red", (200, 480), men=4800))
    battle = ready(forces, [advance(f"D{d}.0", "Foe") for d in range(3)])
    assert len(drawn(battle, "commander's chit")) == 1
    assert [r.actor for r in drawn(battle, "chit") if r.actor != "red HQ"] == []
    assert [len(melee.attackers) for melee in records(battle, "melee")] == [3]


def test_the_commanders_chit_joins_three_at_most_and_never_in_two_turns_running():
    forces, orders = army(5, brigades=1, leader="good", apart=400)
    battle = ready([*forces, unit("Foe", "red", (800, 1000), men=9000)], orders)
    together = [
        max(len({u.command for u in a.units}) for a in turn if a.move) for turn in turns(battle, 12)
    ]
    assert together == [3, 1] * 6


def test_the_commanders_chit_rests_between_turns_of_a_real_battle():
    forces, orders = army(6, brigades=2, leader="good", apart=700)
    forces += [unit(f"Foe {i}", "red", (i * 500, 1500), quality="elite") for i in range(9)]
    forces = [replace(f, staff=replace(f.staff, instant_messages=True)) for f in forces]
    result = fight(forces, orders, rules="chit-pull", break_point=1)
    played = [ruling.t // 600 for ruling in drawn(result, "commander's chit")]
    assert len(played) >= 2
    assert all(later - earlier >= 2 for earlier, later in pairwise(played))


def test_the_commander_keeps_his_chit_while_there_is_no_attack_to_join():
    assert drawn(play(ready(*army(4, leader="good", apart=1100)), 3), "commander's chit") == []


def test_the_independent_chit_moves_a_few_units_whose_formation_has_no_chit():
    battle = ready(*army(1, brigades=5), rolls={("blue HQ", "command points"): [False, False]})
    assert drawn(battle, "chit") == []
    assert sum(u.y > 0 for u in battle.field.units("blue")) == 2
    assert sum(u.y > 0 for u in play(battle).field.units("blue")) == 4  # Two others, next turn.


def test_a_unit_that_the_independent_chit_took_sits_out_its_formations():
    forces, orders = army(1, brigades=2, leader="good")
    forces.append(unit("Horse", "red", (-500, 300), "light_cavalry", 900))
    battle = table(
        forces,
        orders,
        rules="chit-pull",
        rolls={("blue", "independent chit"): [FIRST], ("D0", "chit"): [LAST]},
    )
    battle.armies.units["Horse"].moved_in = 0
    play(battle)
    assert drawn(battle, "independent chit")[0].text == "activates D0.0"
    assert [move.formation for move in records(battle, "move", unit="D0.0", t=600)] == ["square"]


def test_units_without_a_chit_still_form_square():
    forces = [unit(f"B{i}", "blue", (i * 300, 0)) for i in range(3)]
    forces.append(unit("Horse", "red", (300, 450), "light_cavalry", 900))
    battle = ready(forces)
    assert drawn(battle, "chit") == []
    assert {u.formation for u in battle.field.units("blue")} == {"square"}


def test_latecomers_join_a_side_that_had_nobody_on_the_field():
    forces, orders = army(2, leader="good")
    forces[0] = replace(forces[0], arrives=Arrival(1800))
    battle = play(ready(forces, orders), 1)
    assert drawn(battle, "chit") == []
    assert all(u.y > 0 for u in play(battle, 2).field.units("blue"))
    assert len(battle.field.units("blue")) == 6


# Rallying, supply, bridges and victory


def test_a_formations_chit_rallies_one_broken_brigade_a_turn():
    forces, _ = army(1, leader="good")
    rolls = {(name, "rally"): [1] for name in ("D0.0", "D0.1")}
    battle = ready(forces, rolls=rolls)
    broken = [battle.armies.units[name] for name in ("D0.0", "D0.1")]
    for brigade in broken:
        brigade.status = "routing"
    play(battle)
    assert sorted(brigade.status for brigade in broken) == ["routing", "shaken"]
    play(battle)
    assert [brigade.status for brigade in broken] == ["shaken", "shaken"]


def test_nobody_is_rallied_without_a_chit():
    forces, _ = army(1)
    battle = ready(forces, rolls={("blue HQ", "command points"): [False], ("D0.0", "rally"): [1]})
    battle.armies.units["D0.0"].status = "routing"
    assert play(battle).armies.units["D0.0"].status == "routing"


SUPPLIED = (Side("blue", supply=(Place((0, -3000), "Depot"),)), Side("red"))


def test_no_unit_leaves_supply_of_its_own_will():
    # The enemy stands between the depot and the end of the march, well away from the road there.
    forces = [unit("Raider", "blue", (6000, 0)), unit("Foe", "red", (2000, 1000))]
    orders = [order("Raider", "march", (6000, 9000))]
    free, kept = (
        play(table(forces, orders, rules=rules, sides=SUPPLIED), 18).armies.units["Raider"]
        for rules in (rulebook("chit-pull", command="corsican-ogre"), "chit-pull")
    )
    assert (free.y, free.supplied) == (9000, False)
    assert 2000 < kept.y < 8000
    assert kept.supplied


def test_supply_does_not_stop_an_attack_to_the_front():
    forces = [unit("A", "blue", (0, 0), men=7200), unit("Foe", "red", (0, 1600))]
    result = fight(forces, [advance("A", "Foe")], rules="chit-pull", sides=SUPPLIED)
    assert result.winner == "blue"


def test_pontooners_bridge_a_river_and_a_brigade_crosses():
    forces = [unit("Sappers", "blue", (0, 0), "engineers", 300), unit("A", "blue", (500, 0)), FAR]
    orders = [order("Sappers", "bridge", (0, 600)), advance("A", (500, 1500), start=15 * 600)]
    river = ground(("river", "LINESTRING (-6000 600, 6000 600)"))
    result = fight(forces, orders, rules="chit-pull", map=river, turns=24)
    assert len(records(result, "event", effect="pontoon")) == 1
    assert (result.units["A"].x, result.units["A"].y) == pytest.approx((500, 1500), abs=1)


def test_victory_goes_by_towns_and_by_losses():
    forces = [
        unit("A", "blue", (0, 0)),
        unit("Target", "blue", (5000, 0), formation="column"),
        unit("Guns", "red", (5000, 350), "foot_artillery", 400, guns=24),
    ]
    towns = (Objective("Mortara", (0, 900), 1, "red"),)
    settings = {"rules": "chit-pull", "objectives": towns, "turns": 4, "break_point": 1}
    by_towns = fight(forces, [advance("A", (0, 900))], **settings)
    assert (by_towns.winner, by_towns.objectives) == ("blue", {"Mortara": "blue"})

    by_losses = fight(forces, [advance("A", (0, 900))], victory=Victory(False, 20), **settings)
    assert by_losses.sides["red"].points == pytest.approx(by_losses.sides["blue"].casualties / 50)
    assert by_losses.winner == "red"


def test_house_rules_may_allow_no_rallies():
    forces, _ = army(1, leader="good")
    rules = with_numbers(rulebook("chit-pull"), "command", rallies=0)
    battle = play(table([*forces, FAR], rules=rules))
    battle.armies.units["D0.0"].status = "shaken"
    assert drawn(play(battle, 3), "rally") == drawn(battle, "chit") == []
