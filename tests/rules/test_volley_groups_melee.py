"""Melee, pursuit, the choice of when to go in, and the odds of whole fights."""

from collections import Counter
from math import sqrt

import pytest
from icepool import d6

from battlesim.core.protocols.outcomes import Melee
from battlesim.core.protocols.systems import Activation
from battlesim.core.units import gap
from tests.rules.volley_table import (
    MISS,
    blue,
    commanded,
    killing,
    patch,
    red,
    rulings,
    scoring,
    statuses,
)
from tests.support import advance, fight, ground, play, records, setup, table

HAND_TO_HAND = ("A A2 B", {"melee": True})
A_WINS = {("A", "melee"): [2], ("B", "melee"): [MISS]}


def charge(attacker, defender, *others, rules=None, **more):
    """A battle in which A has closed with B, who stands at (0, 40)."""
    forces = [attacker, defender, *others]
    battle = table(forces, rules=rules or commanded(HAND_TO_HAND), break_point=2, **more)
    units = battle.armies.units
    units["A"].assaulting = units["B"]
    return battle


def close(**more):
    return red(at=(0, 40), **more)


def strokes(battle, name):
    return [text.split(": ")[1].rsplit(", hits")[0] for text in rulings(battle, name, "melee")]


@pytest.mark.parametrize(
    ("attacker", "defender", "expected", "reply"),
    [
        ({}, {}, "dice 2, die range 4", "dice 2, die range 4"),
        ({"men": 2400, "quality": "elite"}, {}, "dice 8, die range 4", "dice 2, die range 4"),
        ({"formation": "column"}, {}, "dice 2, die range 5 (4, impetus +1)", "dice 2, die range 4"),
        (
            {"arm": "mixed", "horse": 400},
            {"formation": "open_order"},
            "dice 3, die range 4",
            "dice 1, die range 4",
        ),
        (
            {},
            {"facing": 0},
            "dice 2, die range 5 (4, flanking +1)",
            "dice 2, die range 3 (4, outflanked -1)",
        ),
        (
            {"arm": "heavy_cavalry"},
            {"formation": "square", "facing": 0},
            "dice 6, die range 2 (4, horse against square -2)",
            "dice 2, die range 4",
        ),
        (
            {"arm": "heavy_cavalry"},
            {"arm": "light_cavalry"},
            "dice 6, die range 5 (4, impetus +1)",
            "dice 4, die range 5 (4, impetus +1)",
        ),
    ],
)
def test_the_dice_and_die_ranges_of_a_melee(attacker, defender, expected, reply):
    battle = play(charge(blue(**attacker), close(**defender)))
    assert (strokes(battle, "A"), strokes(battle, "B")) == ([expected], [reply])


def test_cover_takes_the_impetus_from_a_charge_and_does_not_shelter_the_attacker():
    battle = play(charge(blue(formation="column"), close(), map=patch("woods", 0)))
    assert strokes(battle, "A") == ["dice 2, die range 3 (4, woods -1)"]
    assert strokes(battle, "B") == ["dice 2, die range 4"]


def test_charging_uphill_is_harder():
    hill = ground(
        ("hill", "POLYGON ((-600 -200, 600 -200, 600 900, -600 900, -600 -200))", "H", 60)
    )
    battle = play(charge(blue(), close(), map=hill))
    assert strokes(battle, "A") == ["dice 2, die range 3 (4, uphill -1)"]
    assert strokes(battle, "B") == ["dice 2, die range 4"]


def test_a_loser_that_passes_is_pushed_back_and_the_attacker_takes_the_ground():
    battle = play(charge(blue(), close(), rolls={**A_WINS, ("B", "morale"): [3]}))
    units = battle.armies.units
    assert rulings(battle, "B", "morale") == [
        "lost a melee, retiring: rolls 3 on factor 3 (5, beaten -1, outscored -1) and passes"
    ]
    assert (round(units["A"].y), round(units["B"].y), units["B"].status) == (40, 340, "shaken")


def test_a_loser_that_fails_routs():
    battle = play(charge(blue(), close(), rolls={**A_WINS, ("B", "morale"): [4]}))
    assert statuses(battle, "B") == [(1, "routing")]


def test_after_a_draw_the_attacker_draws_off():
    battle = play(charge(blue(), close(), rolls={("A", "melee"): [MISS], ("B", "melee"): [MISS]}))
    units = battle.armies.units
    assert records(battle, "melee")[0].winner == "neither"
    assert (round(units["A"].y), units["B"].y) == (-100, 40)


def test_beaten_guns_are_taken():
    guns = close(arm="foot_artillery", guns=24, men=400)
    assert statuses(play(charge(blue(), guns, rolls=A_WINS)), "B") == [(1, "destroyed")]


def test_horse_ride_down_routers_once():
    rolls = {**A_WINS, ("B", "morale"): [6]}
    battle = play(charge(blue(arm="light_cavalry"), close(men=2400), rolls=rolls))
    assert "overrun -1" in rulings(battle, "B", "morale")[0]
    assert [loss.cause for loss in records(battle, "loss", unit="B")] == ["melee", "pursuit"]
    assert (len(strokes(battle, "A")), len(strokes(battle, "B"))) == (2, 1)


def test_two_against_one_is_one_melee_in_which_the_one_divides_its_dice():
    battle = play(charge(blue(at=(-50, 0)), close(men=1600), blue("A2", (50, 0))))
    (melee,) = records(battle, "melee")
    assert (sorted(melee.attackers), melee.defenders) == (["A", "A2"], ("B",))
    assert strokes(battle, "B") == ["dice 2, die range 4"] * 2


@pytest.mark.parametrize("seed", range(10))
def test_enemies_who_only_touch_fight_and_are_parted(seed):
    battle = play(table([blue(), close()], rules=commanded(HAND_TO_HAND), seed=seed))
    units = battle.armies.units
    assert len(records(battle, "melee")) == 1
    assert gap(units["A"], units["B"]) > 100


def test_nobody_fights_the_same_melee_twice_in_a_turn():
    battle = play(table([blue(), close()], rules=commanded()))
    activation = Activation(battle.field.units(), melee=True)
    assert battle.field.tactics.melee(activation)
    assert not battle.field.tactics.melee(activation)


def test_a_melee_disorders_the_next_turns_fire():
    rules = commanded(("A", {"fire": 1}), HAND_TO_HAND)
    rolls = {**A_WINS, ("A", "volley"): [MISS] * 3, ("B", "volley"): [MISS], ("B", "morale"): [1]}
    battle = play(charge(blue(), close(), rules=rules, rolls=rolls), turns=3)
    assert ["disordered" in text for text in rulings(battle, "A", "volley")] == [False, True, False]


def test_a_line_whose_volley_halts_a_charge_counter_attacks():
    rolls = {
        ("B", "volley"): [scoring(3, 18)],
        ("A", "casualties"): [killing(3)],
        ("A", "morale"): [6],
    }
    rules = commanded(("B", {"fire": 1, "melee": True}))
    battle = play(charge(blue(), close(men=2400), rules=rules, rolls=rolls))
    (melee,) = records(battle, "melee")
    assert (melee.attackers, melee.defenders) == (("B",), ("A",))


def test_only_a_quarter_of_a_line_fires_at_charging_horse_who_fire_nothing():
    rules = commanded(("A B", {"fire": 1}))
    battle = play(charge(blue(arm="light_cavalry"), close(men=3200), rules=rules))
    (volley,) = records(battle, "roll", purpose="volley")
    assert (volley.actor, len(volley.dice)) == ("B", 6)


def test_a_melee_with_real_dice_has_icepools_odds():
    samples = 2000
    battle = play(table([blue(formation="column"), close()], rules=commanded(), records=False))
    field, units = battle.field, battle.armies.units
    units["A"].assaulting = units["B"]
    winners = Counter()
    for field.turn in range(1, samples + 1):
        outcomes = field.tactics.melee(Activation([units["A"]], melee=True))
        winners.update(outcome.winner for outcome in outcomes if isinstance(outcome, Melee))
    lead = 2 @ d6.map({6: 0}) - 2 @ d6.map({5: 0, 6: 0})
    for winner, sign in (("attackers", ">"), ("defenders", "<"), ("neither", "==")):
        chance = float(lead.probability(sign, 0))
        assert abs(winners[winner] / samples - chance) < 4 * sqrt(chance * (1 - chance) / samples)


def would_close(attacker, defender, waited=0, status="steady", **more):
    """Whether A goes in, after it has stood before B for some turns with nobody fighting."""
    battle = table([attacker, defender], [advance("A", defender.at)], rules=commanded(), **more)
    units = play(battle, waited).armies.units
    units["B"].status = status
    return battle.field.tactics.should_close(units["A"], units["B"])


def test_foot_go_in_with_the_upper_hand_or_once_the_firefight_drags_on():
    line = {"formation": "line"}
    assert not would_close(blue(**line), red(), waited=2)
    assert would_close(blue(**line), red(), waited=3)
    assert would_close(blue(men=2400, **line), red())
    assert would_close(blue(**line), red(facing=0))
    assert would_close(blue(**line), red(), map=patch("village", 300))
    assert not would_close(blue(**line), red(men=4000), waited=5)
    assert would_close(blue(**line), red(men=4000), waited=6)


def test_foot_with_no_cartridges_go_in():
    battle = table([blue(), red(men=4000)])
    units = battle.armies.units
    units["A"].cartridges = 0
    assert battle.field.tactics.should_close(units["A"], units["B"])


def test_horse_charge_what_is_worth_charging():
    horse = blue(arm="heavy_cavalry")
    assert would_close(horse, red(arm="heavy_cavalry"))
    assert would_close(horse, red(arm="foot_artillery", guns=8, men=130))
    assert not would_close(horse, red(arm="heavy_cavalry", men=2400))
    assert not would_close(horse, red(), waited=1)
    assert would_close(horse, red(), waited=2)
    assert not would_close(horse, red(formation="square"), waited=10)
    assert would_close(horse, red(formation="square"), waited=3, status="shaken")


def test_guns_never_close():
    assert not would_close(blue(arm="horse_artillery", guns=8), red(men=30), status="routing")


BATTLES = 100
FAR = (0, 1200)


def winners(forces, orders, **more):
    made = setup(forces, orders, **more)
    return Counter(fight(made, seed=seed, records=False).winner for seed in range(BATTLES))


def attack(attacker, defender=None, **more):
    """How often a blue brigade drives a red one off its ground."""
    forces = [blue(**{"men": 2400, **attacker}), red(at=FAR, **{"men": 2400, **(defender or {})})]
    return winners(forces, [advance("A", FAR)], **more)["blue"]


def assert_clearly_more(these, those):
    """Two counts of `BATTLES` differ by over two of the largest standard errors they could have."""
    assert these - those > 2 * sqrt(BATTLES / 2)


def test_three_to_one_wins_as_three_units_and_as_one():
    three = [blue(f"A{n}", (320 * (n - 1), 0), men=2400) for n in range(3)]
    orders = [advance(force.name, FAR) for force in three]
    assert winners([*three, red(at=FAR, men=2400)], orders)["blue"] >= 0.8 * BATTLES
    assert attack({"men": 7200}) >= 0.8 * BATTLES


def test_more_men_better_troops_and_cover_each_help():
    even = attack({"men": 3000})
    assert_clearly_more(attack({"men": 4200}), even)
    assert_clearly_more(attack({"men": 3000, "quality": "elite"}), even)
    assert_clearly_more(attack({"men": 3000}, {"quality": "poor"}), even)
    assert_clearly_more(attack({"men": 3600}), attack({"men": 3600}, map=patch("village", 1200)))


@pytest.mark.parametrize("arm", ["infantry", "light_cavalry"])
def test_mirrored_armies_are_even(arm):
    forces = [blue(arm=arm, men=1600), red(at=FAR, arm=arm, men=1600)]
    won = winners(forces, [advance("A", FAR), advance("B", (0, 0))])
    decided = won["blue"] + won["red"]
    assert decided > BATTLES / 2
    assert abs(won["blue"] - won["red"]) < 3 * sqrt(decided)


def charges_that_win(attacker, defender, fire=1):
    """How many charges get through any closing volley and win the melee."""
    rules = commanded(("A B", {"fire": fire, "melee": True}))
    battles = (play(charge(attacker, defender, rules=rules, seed=seed)) for seed in range(BATTLES))
    return sum(bool(records(b, "melee", attackers=("A",), winner="attackers")) for b in battles)


def test_squares_beat_cavalry_more_often_than_lines_do():
    horse = blue(arm="heavy_cavalry")
    line, square = (close(men=2400, formation=formation) for formation in ("line", "square"))
    assert_clearly_more(charges_that_win(horse, line), charges_that_win(horse, square))


def test_flanks_matter():
    flanked = red(at=(0, 80), facing=90)
    assert_clearly_more(
        charges_that_win(blue(), flanked, fire=0), charges_that_win(blue(), close(), fire=0)
    )
