"""Rules 7, 8, 10 and 12 to 25: bombardment, skirmish, engagement, pursuit and rally."""

from fractions import Fraction
from math import sqrt

import pytest
from icepool import d8

from battlesim.core.errors import InputError
from battlesim.core.protocols.systems import Activation
from battlesim.core.units import gap
from tests.rules.action_dice_table import (
    after,
    battery,
    brigade,
    named,
    rolled,
    square,
    with_actions,
)
from tests.support import (
    advance,
    fight,
    ground,
    headquarters,
    load_rulebook,
    order,
    play,
    records,
    rulebook,
)
from tests.support import with_numbers as changed

A = brigade("A", "blue", (0, 0))
D = brigade("D", "red", (0, 400))
PATCH = "POLYGON ((-200 350, 200 350, 200 600, -200 600, -200 350))"
BOOK = rulebook("action-dice", command="corsican-ogre")
RASH = changed(BOOK, "combat", tactics=BOOK.combat.numbers.tactics.model_copy(update={"odds": 0}))


def assault(forces, rolls=None, turns=1, **more):
    """Blue's brigades go for D. Unless `rolls` says otherwise they get in, and all dice miss."""
    quiet = {}
    for force in forces:
        quiet[force.name, "skirmish"] = [2 if force.side == "blue" else 1] * turns
        for purpose in ("engagement", "canister", "bombardment"):
            quiet[force.name, purpose] = [1] * 2 * turns
    orders = [advance(f.name, "D") for f in forces if f.side == "blue" and "artillery" not in f.arm]
    return after(turns, forces, orders, rolls=quiet | (rolls or {}), **{"rules": RASH, **more})


def hits(battle, name):
    return named(battle, name).casualties / 480


# Bombardment


@pytest.mark.parametrize(
    ("arm", "traits", "squares", "dice", "scored"),
    [
        ("foot_artillery", (), 1, ["2d8"], 2),
        ("foot_artillery", (), 2, ["2d8"], 1),
        ("foot_artillery", (), 3, [], 0),
        ("horse_artillery", (), 2, ["2d6"], 1),
        ("foot_artillery", ("heavy_guns",), 2, ["2d10"], 1),
        ("infantry", (), 1, ["2d8"], 2),
    ],
)
def test_guns_need_five_at_one_square_and_six_at_two(arm, traits, squares, dice, scored):
    forces = [battery("G", "blue", (0, 400 - 400 * squares), arm, traits=frozenset(traits)), D]
    battle = after(1, forces, rolls={("G", "bombardment"): [[5, 6]]})
    assert rolled(battle, "G", "bombardment") == dice
    assert hits(battle, "D") == scored
    assert named(battle, "G").shot == 40 - len(dice)
    assert rolled(battle, "D", "morale") == []


@pytest.mark.parametrize(("formation", "scored"), [("line", 1), ("square", 2), ("open_order", 0)])
def test_close_ranks_are_easier_to_hit(formation, scored):
    forces = [battery("G", "blue", (0, 0)), brigade("D", "red", (0, 400), formation=formation)]
    assert hits(after(1, forces, rolls={("G", "bombardment"): [[4, 5]]}), "D") == scored


@pytest.mark.parametrize(("arm", "dice"), [("foot_artillery", []), ("horse_artillery", ["2d6"])])
def test_only_horse_artillery_moves_and_bombards_in_one_turn(arm, dice):
    battle = with_actions([3], [battery("G", "blue", (0, -450), arm), D], [advance("G", "D")])
    assert square(battle, "G") == (0, 0)
    assert rolled(battle, "G", "bombardment") == dice


def test_foot_artillery_that_has_fired_does_not_move_later_in_the_turn():
    battle = after(1, [battery("G", "blue", (0, -400)), D], [order("G", "bombard", "D")])
    guns = named(battle, "G")
    guns.intent.do, guns.intent.goal = "march", (0, -3000)
    assert not [m for m in battle.field.movement.moves(Activation([guns], move=1)) if m.way]
    assert named(play(battle), "G").y < -400


# Skirmish


@pytest.mark.parametrize(("best", "goes_in"), [(5, True), (6, False)])
def test_the_defenders_best_die_must_beat_the_attackers_best(best, goes_in):
    forces = [A, brigade("B", "blue", (150, -100)), D]
    rolls = {("A", "skirmish"): [2], ("B", "skirmish"): [5], ("D", "skirmish"): [best]}
    battle = assault(forces, rolls)
    assert len(records(battle, "melee")) == goes_in
    assert (gap(named(battle, "A"), named(battle, "D")) <= 101) == goes_in
    assert goes_in or square(battle, "A") == (0, 0)


@pytest.mark.parametrize(
    ("more", "die"),
    [
        ({}, "1d8"),
        ({"quality": "good"}, "1d10"),
        ({"traits": frozenset({"skirmishers"})}, "1d10"),
        ({"traits": frozenset({"ancien_regime"})}, "1d6"),
        ({"arm": "light_infantry"}, "1d10"),
        ({"arm": "light_infantry", "quality": "elite"}, "1d12"),
        ({"arm": "mixed"}, "1d10"),
        ({"men": 7200}, "3d8"),
    ],
)
def test_the_skirmish_die(more, die):
    assert rolled(assault([brigade("A", "blue", (0, 0), **more), D]), "A", "skirmish") == [die]


def test_cavalry_cuts_the_enemys_skirmishers_to_a_d6_and_on_both_sides_ends_the_roll_off():
    theirs = brigade("E", "red", (0, 550), "light_cavalry")
    battle = assault([A, D, theirs])
    assert rolled(battle, "A", "skirmish") + rolled(battle, "D", "skirmish") == ["1d6", "1d8"]
    battle = assault([A, brigade("C", "blue", (300, 0), "light_cavalry"), D, theirs])
    assert rolled(battle, "D", "skirmish") == []
    assert len(records(battle, "melee")) == 1


# Engagement


@pytest.mark.parametrize(
    ("attacker", "defender", "ours", "theirs"),
    [
        ("infantry", "infantry", "3d8", "3d8"),
        ("infantry", "light_cavalry", "1d8", "1d8"),
        ("light_cavalry", "infantry", "1d8", "1d8"),
        ("light_cavalry", "heavy_cavalry", "3d8", "3d8"),
        ("heavy_cavalry", "light_cavalry", "4d8", "3d8"),
        ("heavy_cavalry", "infantry", "2d8", "1d8"),
        ("light_cavalry", "mixed", "3d8", "2d8"),
        ("mixed", "infantry", "2d8", "3d8"),
        ("engineers", "light_infantry", "2d8", "3d8"),
    ],
)
def test_each_arms_dice(attacker, defender, ours, theirs):
    forces = [brigade("A", "blue", (0, 0), attacker), brigade("D", "red", (0, 400), defender)]
    battle = assault(forces)
    assert rolled(battle, "A", "engagement") + rolled(battle, "D", "engagement") == [ours, theirs]


@pytest.mark.parametrize(
    ("more", "dice"),
    [
        ({"quality": "poor"}, "3d6"),
        ({"quality": "good"}, "3d10"),
        ({"quality": "elite"}, "3d12"),
        ({"men": 4800}, "6d8"),
        ({"men": 800}, "1d8"),
        ({"formation": "open_order"}, "2d8"),
        ({"formation": "square"}, "1d8"),
    ],
)
def test_quality_size_and_formation(more, dice):
    battle = assault([A, brigade("D", "red", (0, 400), **more)])
    assert rolled(battle, "D", "engagement") == [dice]


def test_three_d8_average_nine_eighths_of_a_hit():
    exact = 3 @ (d8 >= 6)
    assert exact.mean() == Fraction(9, 8)
    huge = 500
    forces = [brigade(f.name, f.side, f.at, men=2400 * huge) for f in (A, D)]
    battle = assault(forces, {("A", "engagement"): []})
    assert abs(hits(battle, "D") / huge - exact.mean()) < 4 * sqrt(exact.variance() / huge)


def test_horse_and_foot_together_have_all_their_dice_against_foot_with_one():
    battle = assault([A, brigade("C", "blue", (300, 0), "heavy_cavalry"), D], turns=2)
    assert rolled(battle, "A", "engagement") == ["3d8", "3d8"]
    assert rolled(battle, "C", "engagement") == ["2d8", "1d8"]
    assert rolled(battle, "D", "engagement") == ["1d8", "1d8"]
    assert rolled(battle, "A", "skirmish") == ["1d8"]


@pytest.mark.parametrize(("kind", "dice"), [("woods", "3d8"), ("village", "2d8")])
def test_woods_take_a_die_from_the_assault_and_a_village_from_every_round(kind, dice):
    battle = assault([A, D], turns=3, map=ground((kind, PATCH)))
    assert rolled(battle, "A", "engagement")[:2] == ["2d8", dice]
    assert set(rolled(battle, "D", "engagement")) == {"3d8"}


def test_an_engagement_goes_on_once_a_turn_however_many_commanders_act():
    battle = assault([A, D], {("blue HQ", "action die"): [3], ("red HQ", "action die"): [3]},
                     turns=4, rules="action-dice")  # fmt: skip
    assert [melee.t for melee in records(battle, "melee")] == [600, 1200, 1800, 2400]


def test_hits_are_shared_by_all_in_the_square_and_by_nobody_outside_it():
    forces = [A, D, brigade("E", "red", (0, 560)), brigade("F", "red", (0, 900))]
    battle = assault(forces, {("A", "engagement"): [[6, 7, 5]]})
    assert [hits(battle, name) for name in "DEF"] == [1, 1, 0]


def test_a_battery_that_is_engaged_rolls_a_d10_and_shares_the_hits():
    battle = assault([A, D, battery("G", "red", (0, 520))], {("A", "engagement"): [[6, 6, 1]]})
    assert rolled(battle, "G", "canister") == ["1d10"]
    assert named(battle, "G").casualties == 50


def test_a_battery_one_hit_from_its_end_keeps_out():
    forces = [A, brigade("D", "red", (0, 400), quality="elite"), battery("G", "red", (0, 520))]
    rolls = {("A", "engagement"): [[6, 6, 1]] * 3, ("D", "morale"): [12] * 3}
    battle = assault(forces, rolls, turns=3)
    assert len(rolled(battle, "G", "canister")) == 2
    assert (hits(battle, "D"), named(battle, "G").casualties) == (4, 100)


@pytest.mark.parametrize(("arm", "rounds"), [("foot_artillery", 1), ("horse_artillery", 2)])
def test_foot_artillery_misses_the_first_round_of_its_sides_assault(arm, rounds):
    battle = assault([A, D, battery("G", "blue", (0, 140), arm)], turns=2)
    assert len(rolled(battle, "G", "canister")) == rounds


# Morale and elimination


@pytest.mark.parametrize(("roll", "row"), [(2, 2), (3, 1)])
def test_the_losers_withdraw_on_a_roll_no_higher_than_their_hits(roll, row):
    rolls = {
        ("A", "engagement"): [[6, 8, 1]],
        ("D", "engagement"): [[6, 1, 1]],
        ("D", "morale"): [roll],
    }
    battle = assault([A, D], rolls)
    assert square(battle, "D") == (0, row)
    assert rolled(battle, "A", "morale") == []
    assert named(battle, "A").y == pytest.approx(400 if row == 2 else 300)


def test_equal_hits_mean_no_check():
    battle = assault([A, D], {("A", "engagement"): [6], ("D", "engagement"): [6]})
    assert rolled(battle, "A", "morale") + rolled(battle, "D", "morale") == []
    assert {named(battle, name).status for name in "AD"} == {"shaken"}


def test_a_large_unit_checks_as_one_of_its_standard_brigades_would():
    rolls = {("A", "engagement"): [6], ("D", "morale"): [2]}
    battle = assault([A, brigade("D", "red", (0, 400), men=7200)], rolls)
    assert (hits(battle, "D"), square(battle, "D")) == (3, (0, 1))


@pytest.mark.parametrize(
    ("target", "fatal"),
    [
        (D, 5),
        (brigade("D", "red", (0, 400), "light_cavalry"), 4),
        (brigade("D", "red", (0, 400), "mixed"), 4),
        (battery("D", "red", (0, 400)), 3),
        (brigade("D", "red", (0, 400), men=4800), 10),
    ],
)
def test_the_hit_that_destroys(target, fatal):
    rolls = {("G", "bombardment"): [[8, 1]] * fatal, ("D", "bombardment"): [1] * fatal}
    rolls["D", "rally"] = [1] * fatal
    battle = after(fatal - 1, [battery("G", "blue", (0, 0)), target], rolls=rolls)
    assert named(battle, "D").men == target.men // fatal
    assert named(play(battle), "D").status == "destroyed"


def test_a_brigade_with_no_way_to_withdraw_is_eliminated():
    lake = "POLYGON ((-900 250, -60 250, -60 450, 60 450, 60 250, 900 250, 900 2000, -900 2000, -900 250))"  # noqa: E501
    rolls = {("A", "engagement"): [[6, 1, 1]], ("D", "morale"): [1]}
    battle = assault([A, D], rolls, map=ground(("lake", lake)))
    assert named(battle, "D").status == "destroyed"


def test_so_is_one_with_enemies_in_every_adjacent_square():
    ring = [(x, y) for x in (-400, 0, 400) for y in (0, 400, 800) if (x, y) not in (A.at, D.at)]
    forces = [A, D, *(brigade(f"ring {at}", "blue", at) for at in ring)]
    forces.append(brigade("behind", "blue", (0, -120)))
    rolls = {("A", "skirmish"): [8], ("A", "engagement"): [6], ("D", "engagement"): [1]}
    battle = after(1, forces, [advance("A", "D")], rolls=rolls | {("D", "morale"): [1]})
    assert [r.cause for r in records(battle, "status", status="destroyed")] == [
        "no way to withdraw"
    ]


def test_guns_withdraw_with_their_brigades_and_are_lost_alone():
    rolls = {("A", "engagement"): [[6, 1, 1]], ("D", "morale"): [1]}
    battle = assault([A, D, battery("G", "red", (0, 520))], rolls)
    assert square(battle, "G") == square(battle, "D") == (0, 2)
    battle = assault([A, battery("D", "red", (0, 400))])
    assert rolled(battle, "D", "canister") == ["1d10"]
    assert named(battle, "D").status == "destroyed"


# Pursuit


@pytest.mark.parametrize(
    ("pursuer", "beaten", "ours", "theirs"),
    [
        ("heavy_cavalry", "infantry", ["2d8", "3d8"], ["1d8", "1d8"]),
        ("mixed", "infantry", ["2d8", "2d8"], ["3d8", "1d8"]),
        ("light_cavalry", "mixed", ["3d8", "3d8"], ["2d8", "2d8"]),
        ("light_cavalry", "light_cavalry", ["3d8", "3d8"], ["3d8", "3d8"]),
        ("infantry", "infantry", ["3d8"], ["3d8"]),
    ],
)
def test_horse_pursue_once_with_all_their_dice(pursuer, beaten, ours, theirs):
    forces = [brigade("A", "blue", (0, 0), pursuer), brigade("D", "red", (0, 400), beaten)]
    first = [6] + [1] * (int(ours[0][0]) - 1)
    rolls = {("A", "engagement"): [first, [6] + [1] * (int(ours[-1][0]) - 1)]}
    battle = assault(forces, rolls | {("D", "morale"): [1, 1]})
    assert (rolled(battle, "A", "engagement"), rolled(battle, "D", "engagement")) == (ours, theirs)


def test_horse_artillery_takes_part_in_a_pursuit_and_foot_artillery_does_not():
    forces = [
        brigade("A", "blue", (0, 0), "light_cavalry"),
        battery("H", "blue", (250, 180), "horse_artillery"),
        D,
        battery("F", "red", (-100, 520)),
        battery("G", "red", (60, 480), "horse_artillery"),
    ]
    battle = assault(forces, {("A", "engagement"): [6, 1], ("D", "morale"): [1]})
    assert [len(rolled(battle, name, "canister")) for name in "HGF"] == [2, 2, 1]


def test_nobody_pursues_into_an_occupied_square():
    forces = [brigade("A", "blue", (0, 0), "light_cavalry"), D, brigade("E", "red", (0, 900))]
    battle = assault(forces, {("A", "engagement"): [6], ("D", "morale"): [1]})
    assert square(battle, "D") == (0, 2)
    assert len(records(battle, "melee")) == 1


# Rally


def mauled(rolls, *others, turns, metres=900, targets=(D,)):
    """Each target takes three hits in the first turn, and none after."""
    forces, fire = [*targets, *others], {}
    for target in targets:
        name = f"before {target.name}"
        side = 1 if target is targets[0] else -1
        at = target.at[0], target.at[1] - side * metres
        forces.append(battery(name, "blue", at, guns=12))
        fire[name, "bombardment"] = [8] + [1] * turns
    return after(turns, forces, rolls=fire | rolls)


def test_a_rally_removes_a_hit_a_turn_but_never_the_last_and_brings_nobody_back():
    battle = mauled({("D", "rally"): [5, 6, 8, 8]}, turns=6)
    statuses = [(r.t // 600, r.status) for r in records(battle, "status", unit="D")]
    assert statuses == [(1, "shaken"), (2, "steady")]
    assert rolled(battle, "D", "rally") == ["1d8"] * 3
    assert hits(battle, "D") == 3


def test_nobody_rallies_with_an_enemy_in_the_next_square():
    battle = mauled({}, turns=3, metres=500)
    assert (hits(battle, "D"), rolled(battle, "D", "rally")) == (3, [])


def test_a_commander_in_the_square_adds_one_die_for_all_who_are_there():
    both = D, brigade("E", "red", (0, 520))
    commander = headquarters("red HQ", "red", (0, 460), leader="excellent")
    rolls = {("D", "rally"): [1], ("E", "rally"): [1], ("red HQ", "rally"): [6]}
    battle = mauled(rolls, commander, turns=1, targets=both)
    assert rolled(battle, "red HQ", "rally") == ["1d12"]
    assert sorted(named(battle, name).status for name in "DE") == ["shaken", "steady"]


def test_a_brigades_own_leader_helps_its_rally():
    led = brigade("D", "red", (0, 400), leader="good")
    assert named(mauled({("D", "rally"): [5]}, turns=1, targets=(led,)), "D").status == "steady"


# Whole fights


@pytest.mark.parametrize(("guns", "turn"), [(0, 4), (8, 2)])
def test_an_outmatched_brigade_waits_for_help_but_not_under_gunfire(guns, turn):
    battle = assault([A, brigade("D", "red", (0, 400), men=7200, guns=guns)], turns=4, rules=BOOK)
    assert records(battle, "melee")[0].t == 600 * turn


@pytest.mark.parametrize("movement", ["action-dice", "corsican-ogre", "division-commander"])
@pytest.mark.parametrize("units", [1, 3])
def test_three_to_one_wins_under_every_kind_of_movement(movement, units):
    attackers = [
        brigade(f"A{i}", "blue", (350 * i, -1200), men=7200 // units) for i in range(units)
    ]
    orders, book = (
        [advance(f.name, "D") for f in attackers],
        rulebook("action-dice", None, movement),
    )
    results = [fight([*attackers, D], orders, rules=book, seed=s, records=False) for s in range(15)]
    assert sum(result.winner == "blue" for result in results) >= 12


def test_a_village_is_harder_to_take_than_open_ground():
    def wins(**more):
        orders = [advance("A", "D")]
        return sum(
            fight([A, D], orders, rules=RASH, seed=seed, records=False, **more).winner == "blue"
            for seed in range(100)
        )

    assert wins(map=ground(("village", PATCH))) < wins()


def test_a_contact_too_wide_for_the_squares_is_refused(tmp_path):
    house = tmp_path / "house.yaml"
    house.write_text("extends: action-dice\ncombat: {square: 150}\n")
    with pytest.raises(InputError, match="half a square"):
        load_rulebook(house)


@pytest.mark.parametrize(("metres", "comes_up_in"), [(1000, 1), (1300, 1), (2500, 3)])
def test_a_brigade_at_bad_odds_waits_in_the_next_square_however_far_it_came(metres, comes_up_in):
    forces = [brigade("A", "blue", (0, -metres), men=1000), brigade("D", "red", (0, 0), men=4800)]
    battle = after(8, forces, [advance("A", "D")])
    assert records(battle, "ruling", rule="skirmish")[0].t == (comes_up_in + 3) * 600
