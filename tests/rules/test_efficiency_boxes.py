"""Points, boxes, markers and paired stands, on a real field."""

from collections import Counter
from fractions import Fraction
from functools import cache

import icepool
import pytest

from battlesim.rules.combat.efficiency_boxes.melee import exchange_rate
from tests.rules.reaction_table import (
    EFFICIENCY,
    INCH,
    RULES,
    VULNERABILITY,
    acting,
    battery,
    blue,
    bound,
    is_near,
    points,
    red,
)
from tests.rules.volley_table import patch, rulings, statuses
from tests.support import advance, fight, ground, headquarters, play, records, table


def firing(volleys, names="A", **more):
    return acting((names, {"fire": volleys / 6}), **more)


def shoot(forces, volleys=3, efficiency=2, rolls=None, turns=1, **more):
    """A alone fires, for some turns. B passes its tests, unless `rolls` say otherwise."""
    given = {("A", purpose): [EFFICIENCY[efficiency]] * 9 for purpose in ("musketry", "artillery")}
    given |= {("B", "morale"): [1] * 9} | (rolls or {})
    more.setdefault("rules", firing(volleys))
    return bound(forces, rolls=given, turns=turns, **more)


# Fire


@pytest.mark.parametrize(
    ("formation", "volleys", "efficiency", "scored"),
    [("column", 2, 2, 8), ("column", 3, 3, 18), ("line", 4, 3, 48), ("square", 3, 2, 6)],
)
def test_points_are_stands_times_volleys_times_efficiency(formation, volleys, efficiency, scored):
    assert points(shoot([blue(formation=formation), red()], volleys, efficiency), "A") == [scored]


@pytest.mark.parametrize(("roll", "factor"), [(1, 3), (20, 3), (21, 2), (80, 2), (81, 1), (100, 1)])
def test_the_efficiency_table(roll, factor):
    battle = shoot([blue(), red()], 1, rolls={("A", "musketry"): [roll]})
    assert points(battle, "A") == [4 * factor]


def test_real_dice_give_the_bell_curve():
    exact = icepool.d100.map(lambda roll: 3 if roll <= 20 else 2 if roll <= 80 else 1)
    forces = [blue(), red(men=10**6)]
    scored = Counter()
    for seed in range(50):
        scored.update(points(fight(forces, rules=firing(1), seed=seed, turns=12), "A"))
    assert scored.total() == 600
    for factor in exact:
        assert is_near(scored[4 * factor], 600, float(exact.probability(factor)))


@pytest.mark.parametrize(
    ("inches", "more", "scored"),
    [
        (8, {}, [48]),
        (20, {}, [12]),
        (30, {}, [6]),
        (31, {}, []),
        (35, {"traits": frozenset({"heavy_guns"})}, [6]),
        (8, {"guns": 12}, [72]),
        (8, {"formation": "march_column"}, []),
    ],
)
def test_a_battery_fires_as_four_stands_and_less_far_off(inches, more, scored):
    forces = [battery(blue, "A", (0, 0), **more), red(at=(0, inches * INCH))]
    assert points(shoot(forces, 6), "A") == scored


@pytest.mark.parametrize(
    ("firer", "inches", "scored"),
    [
        (blue(), 6, []),
        (blue(traits=frozenset({"rifles"})), 8, [12]),
        (blue(arm="light_infantry", formation="column"), 4, [18]),
        (blue(men=4800), 4, [48]),
        (blue(guns=4), 4, [24, 12]),
        (blue(arm="mixed", men=3000, horse=600), 4, [24]),
        (blue(arm="light_cavalry"), 4, []),
    ],
)
def test_size_arms_and_traits_tell_in_fire(firer, inches, scored):
    assert points(shoot([firer, red(at=(0, inches * INCH))]), "A") == scored


@pytest.mark.parametrize(
    ("target", "more", "scored"),
    [
        (red(), {"map": patch("woods", 160)}, 18),
        (red(), {"map": patch("village", 160)}, 12),
        (red(formation="open_order"), {}, 12),
        (battery(red, "B", (0, 160)), {}, 12),
        (red(formation="square"), {}, 30),
        (red(at=(0, 300), facing=90), {}, 36),
    ],
)
def test_cover_and_the_targets_formation_tell(target, more, scored):
    assert points(shoot([blue(), target], **more), "A") == [scored]


@pytest.mark.parametrize(("metres", "volleys"), [(0, 6), (150, 5), (200, 5), (210, 4), (600, 3)])
def test_each_action_begun_in_moving_is_a_volley_lost(metres, volleys):
    forces = [blue(formation="line"), red(at=(0, 160 + metres))]
    rules = acting(("A", {"move": 1}), ("A", {"fire": 1}))
    battle = shoot(forces, orders=[advance("A", "B")], rules=rules)
    assert points(battle, "A") == [4 * volleys * 2]


def test_six_volleys_use_a_turns_cartridges():
    battle = shoot([blue(), red()], 3, turns=2)
    assert battle.armies.units["A"].cartridges == pytest.approx(12 - 1)


# Boxes


def test_points_short_of_a_box_bring_no_marker_and_no_test_but_are_carried():
    battle = shoot([blue(), red()], 3, turns=2)
    assert [test.t for test in records(battle, "ruling", rule="morale")] == [1200]
    assert rulings(battle, "B", "data sheet")[1].endswith("1 of 6 boxes lost, 18 points carried")


@pytest.mark.parametrize("factor", [20, 25, 30])
def test_men_fall_with_the_points_and_the_sixth_box_is_the_end(factor):
    rolls = {("red HQ", "vulnerability"): [VULNERABILITY[factor]]}
    battle = shoot([blue(), red()], factor / 4, 1, rolls, turns=6)
    assert [loss.men for loss in records(battle, "loss", unit="B")] == [400] * 6
    assert statuses(battle, "B")[-1] == (6, "destroyed")


def test_a_commander_dices_once_for_all_his_units_and_quality_loads_the_die():
    forces = [blue(f"A{x}", (1000 * x, 0)) for x in range(3)]
    qualities = ("militia", "average", "elite")
    forces += [red(each, (1000 * x, 160), quality=each) for x, each in enumerate(qualities)]
    rolls = {("red HQ", "vulnerability"): [VULNERABILITY[25]]}
    battle = bound(forces, rolls=rolls, rules=firing(1, "A0 A1 A2"))
    assert len(records(battle, "roll", purpose="vulnerability")) == 1
    boxes = [rulings(battle, each, "data sheet")[0].split()[3] for each in qualities]
    assert boxes == ["20", "25", "30"]


def test_a_unit_twice_the_size_has_boxes_twice_the_size():
    battle = shoot([blue(), red(men=4800)], 4, 3)
    assert rulings(battle, "B", "data sheet") == [
        "48 points, at 60 to a box: 0 of 6 boxes lost, 48 points carried"
    ]
    assert battle.armies.units["B"].casualties == 640


def test_two_who_fire_at_once_can_destroy_each_other():
    rolls = {("B", "musketry"): [EFFICIENCY[2]]}
    battle = shoot([blue(), red()], rolls=rolls, rules=firing(24, "A B"))
    assert statuses(battle, "A") == statuses(battle, "B") == [(1, "destroyed")]


# Morale


@pytest.mark.parametrize(("roll", "y"), [(70, 160), (71, 160 + 5 * INCH)])
def test_a_lost_box_brings_a_test_at_seventy_and_a_failure_falls_back(roll, y):
    battle = shoot([blue(), red()], 4, rolls={("B", "morale"): [roll]})
    assert battle.armies.units["B"].y == pytest.approx(y)


def test_two_boxes_at_a_blow_bring_one_marker_and_one_test():
    battle = shoot([blue(), red()], 8)
    assert rulings(battle, "B", "morale") == ["rolls 1 on level 70 (80, markers -10) and passes"]


@pytest.mark.parametrize(("costly", "sheet", "markers"), [(True, 2, 3), (False, 1, 2)])
def test_troops_in_cover_hold_at_the_risk_of_a_marker_and_ten_points(costly, sheet, markers):
    rolls = {("B", "morale"): [100], ("B", "holding"): [costly]}
    rules = acting(("A", {"fire": 8 / 6, "rally": "B"}))
    battle = shoot([blue(), red()], rolls=rolls, rules=rules, map=patch("village", 160))
    assert battle.armies.units["B"].y == 160
    written = [text.split()[0] for text in rulings(battle, "B", "data sheet")]
    assert written == ["32", "10"][:sheet]
    assert rulings(battle, "B", "markers") == [f"{markers} removed"]


def test_a_box_lost_by_holding_on_brings_its_own_test():
    rolls = {("B", "morale"): [100, 1], ("B", "holding"): [True]}
    battle = shoot([blue(), red()], 13, rolls=rolls, map=patch("village", 160))
    assert rulings(battle, "B", "morale")[1].startswith("rolls 1 on level 40 ")


def test_real_dice_fail_three_tests_in_ten_and_charge_for_holding_seven_times_in_ten():
    village, verdicts = patch("village", 160), Counter()
    for seed in range(400):
        rolls = {("A", "musketry"): [EFFICIENCY[2]], ("red HQ", "vulnerability"): [3]}
        battle = table([blue(), red()], rules=firing(8), rolls=rolls, seed=seed, map=village)
        verdicts.update(rulings(play(battle), "B", "failed test"))
    assert is_near(verdicts.total(), 400, float(icepool.d100.probability(">", 70)))
    assert is_near(verdicts["holds, at no further cost"], verdicts.total(), 0.3)


def test_quality_leaders_and_levies_change_the_level_and_a_general_may_fall():
    forces = [
        blue(),
        red(quality="elite", leader="good", traits=frozenset({"levy"})),
        headquarters("red HQ", "red", (0, 400)),
    ]
    rolls = {("A", "musketry"): [EFFICIENCY[1], EFFICIENCY[1], 1], ("B", "general"): [True]}
    rolls |= {("B", "musketry"): [EFFICIENCY[1]] * 9, ("A", "morale"): [1] * 9}
    battle = shoot(forces, rolls=rolls, rules=RULES, turns=2, cost=(4, 4))
    assert (
        "(90, markers -10, leader +5, levy -10, general +10)" in rulings(battle, "B", "morale")[0]
    )
    assert records(battle, "leader_fell")


def test_markers_pile_up_and_shake_a_unit_until_a_logistics_phase():
    rolls = {("red", "logistics"): [False, True]}
    battle = shoot([blue(), red()], rolls=rolls, rules=firing(4, grants_rallies=False), turns=2)
    assert [text.split()[4] for text in rulings(battle, "B", "morale")] == ["70", "60"]
    assert statuses(battle, "B") == [(2, "shaken"), (2, "steady")]
    assert battle.armies.units["B"].casualties == round(2400 * 64 / 180)


def test_where_the_command_grants_rallies_markers_wait_for_one():
    battle = shoot([blue(), red()], 4, turns=2, logistics=(True, True))
    assert not rulings(battle, "B", "markers")


def test_a_unit_with_four_boxes_gone_stays_shaken():
    battle = shoot([blue(), red()], rules=acting(("A", {"fire": 15 / 6, "rally": "B"})))
    assert rulings(battle, "B", "markers") == ["1 removed"]
    assert statuses(battle, "B") == [(1, "shaken")]


# Melee

BRAWL = acting(("A B C", {"melee": True}))


def brawl(forces, rolls=None, **more):
    return bound(forces, rolls=rolls, rules=BRAWL, **more)


def defender(**more):
    return red(at=(0, INCH), **more)


def test_losing_stands_drop_out_winners_fight_on_and_both_lose_points():
    rolls = {
        ("A", "melee"): [[9, 9, 5, 1], [9, 9]],
        ("B", "melee"): [[1, 1, 5, 9], [1, 1]],
        ("B", "morale"): [1],
    }
    battle = brawl([blue(), defender()], rolls)
    assert rulings(battle, "A", "data sheet")[0].startswith(f"{4 * 2 + 6} points")
    assert rulings(battle, "B", "data sheet")[0].startswith(f"{4 * 6 + 2} points")
    assert len(records(battle, "melee")) == 1
    units = battle.armies.units
    assert (units["A"].y, units["B"].y) == pytest.approx((0, 11 * INCH))


@cache
def chance_to_win(mine, theirs, lead):
    """Pair after pair until one side has no stands; the order of the pairs makes no difference."""
    if not mine or not theirs:
        return Fraction(bool(mine))
    pair = (icepool.d10 + lead - icepool.d10).reroll([0], depth="inf").probability(">", 0)
    return pair * chance_to_win(mine, theirs - 1, lead) + (1 - pair) * chance_to_win(
        mine - 1, theirs, lead
    )


@pytest.mark.parametrize("lead", [-12, -3, 0, 1, 8])
def test_the_exchange_rate_of_a_pair_is_exact(lead):
    margin = icepool.d10 + lead - icepool.d10
    exact = margin.probability(">", 0) / margin.probability("<", 0)
    assert exchange_rate(lead, 10) == pytest.approx(float(exact))


HORSE = blue(arm="light_cavalry", men=1200)


@pytest.mark.parametrize(
    ("forces", "more", "stands", "lead"),
    [
        ([blue(formation="column"), defender()], {}, 4, 1),
        ([HORSE, defender()], {}, 4, 2),
        ([HORSE, defender(formation="square")], {}, 4, -4),
        ([blue(), defender(facing=0)], {}, 4, 3),
        ([blue(), defender()], {"map": patch("village", INCH)}, 4, -2),
        ([blue(men=3600), defender()], {}, 6, 0),
        ([blue(men=200), defender(men=200)], {}, 4, 0),
    ],
    ids=["second rank", "horse on line", "horse on square", "rear", "cover", "size", "handfuls"],
)
def test_real_melees_are_won_at_the_exact_odds(forces, more, stands, lead):
    wins = 0
    for seed in range(150):
        result = fight(forces, rules=BRAWL, seed=seed, turns=1, **more)
        (melee,) = records(result, "melee")
        wins += "A" in getattr(melee, melee.winner)
    assert is_near(wins, 150, float(chance_to_win(stands, 4, lead)))


def test_two_against_one_is_one_melee_in_which_each_stand_meets_one_other():
    forces = [blue(at=(-100, 0)), blue("C", (100, 0)), defender()]
    rolls = {("A", "melee"): [[9, 9]], ("C", "melee"): [[9, 9]], ("B", "melee"): [[1, 1, 1, 1]]}
    (melee,) = records(brawl(forces, rolls), "melee")
    assert sorted(getattr(melee, melee.winner)) == ["A", "C"]


def test_beaten_guns_are_taken():
    battle = brawl([blue(), battery(red, "B", (0, INCH))], {("A", "melee"): [10]})
    assert statuses(battle, "B") == [(1, "destroyed")]


def test_the_beaten_who_have_no_way_back_lose_two_more_boxes():
    pocket = ground(
        ("lake", "POLYGON ((-900 0, -25 0, -25 60, 25 60, 25 0, 900 0, 0 900, -900 0))")
    )
    rolls = {("A", "melee"): [10], ("B", "melee"): [1]}
    battle = brawl([blue(), defender()], rolls, map=pocket)
    assert rulings(battle, "B", "data sheet")[0].startswith(f"{4 * 6 + 2 * 30} points")


# Tactics


@pytest.mark.parametrize(
    ("attacker", "target", "closes"),
    [
        (blue(formation="column"), {}, True),
        (blue(), {}, False),
        (blue(men=4800), {}, True),
        (blue(men=9600), {"arm": "light_cavalry", "men": 1200}, False),
        (HORSE, {}, True),
        (HORSE, {"formation": "square"}, False),
        (battery(blue, "A", (0, 0), guns=80), {}, False),
    ],
)
def test_attackers_go_in_when_the_odds_are_with_them(attacker, target, closes):
    battle = play(table([attacker, red(at=(0, 600), **target)], rules=acting()))
    units = battle.armies.units
    assert battle.field.tactics.should_close(units["A"], units["B"]) == closes
