"""The sums of The Corsican Ogre against the article's examples and icepool's exact odds."""

from copy import deepcopy
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import factorial, prod
from pathlib import Path

import pytest
from icepool import d6
from pydantic import ValidationError
from ruamel.yaml import YAML

from battlesim.rules.combat.volley_groups.arithmetic import (
    bounced,
    casualties,
    loss_steps,
    mean_score,
    most_sixes,
    result,
    scores,
    volley_groups,
)
from battlesim.rules.combat.volley_groups.numbers import VolleyNumbers
from battlesim.rules.combat.wording import itemised

RULEBOOK = Path(__file__).parents[2] / "models" / "rulebooks" / "corsican-ogre.yaml"
SECTION = {k: v for k, v in YAML(typ="safe").load(RULEBOOK)["combat"].items() if k != "system"}
NUMBERS = VolleyNumbers.model_validate(SECTION)


def chances_of_casualties(hits):
    """Our own rule, put to every possible roll of one group."""
    chances = dict.fromkeys(range(1, min(hits, 6) + 1), Fraction(0))
    for dice in combinations_with_replacement(range(1, 7), hits):
        orders = factorial(hits) // prod(factorial(dice.count(face)) for face in set(dice))
        chances[casualties(dice, NUMBERS.fire.hit_group)] += Fraction(orders, 6**hits)
    return chances


def mean_casualties(hits):
    return sum(lost * chance for lost, chance in chances_of_casualties(hits).items())


def test_a_die_within_the_range_scores_its_pips():
    assert list(scores([1, 2, 3, 4, 5, 6], 3)) == [1, 2, 3, 0, 0, 0]
    assert sum(scores([1, 2, 3, 4, 5, 6], 8)) == 21
    assert sum(scores([1, 2, 3, 4, 5, 6], -1)) == 0


def test_six_dice_at_range_3_average_6_hits_and_miss_once_in_64():
    hits = [sum(scores(dice, 3)) for dice in product(range(1, 7), repeat=6)]
    assert Fraction(sum(hits), len(hits)) == 6 == 6 * mean_score(3)
    assert Fraction(hits.count(0), len(hits)) == Fraction(1, 64)


@pytest.mark.parametrize(
    ("figures", "group", "expected"),
    [(24, 4, (6, 0)), (23, 4, (5, 1)), (22, 4, (5, 1)), (21, 4, (5, 0)), (7, 5, (1, 0))],
)
def test_a_volley_group_under_half_strength_rolls_no_die(figures, group, expected):
    assert volley_groups(figures, group, NUMBERS.fire.weak_group) == expected


def test_the_articles_eleven_hits_kill_seven():
    assert casualties([1, 1, 2, 4, 5, 5, 6, 6, 3, 3, 5], NUMBERS.fire.hit_group) == 7


@pytest.mark.parametrize("hits", range(1, 9))
def test_casualties_have_icepools_odds(hits):
    exact = d6.pool(hits).unique().size()
    assert chances_of_casualties(hits) == {lost: exact.probability(lost) for lost in exact}


def test_mean_casualties():
    assert mean_casualties(3) == Fraction(91, 36)
    assert mean_casualties(6) == Fraction(31031, 7776)
    assert mean_casualties(8) == Fraction(1288991, 279936)
    assert round(float(mean_casualties(8) + mean_casualties(3)), 4) == 7.1324


def test_the_chance_of_killing_six():
    assert chances_of_casualties(6)[6] == Fraction(5, 324)
    assert chances_of_casualties(8)[6] == Fraction(665, 5832)


def test_sixes_count_only_within_a_group():
    assert most_sixes([6, 1, 6, 2, 6], 8) == 3
    assert most_sixes([1, 2, 3, 4, 5, 5, 6, 6, 6], 8) == 2


def test_each_guns_bounce_is_rounded_down():
    assert bounced([3], 0.5) == 1
    assert bounced([3, 3, 1, 4], 0.5) == 4


def test_the_factor_falls_at_20_per_cent_and_each_further_10():
    steps = [loss_steps(lost, 100, NUMBERS.morale) for lost in (0, 19, 20, 29, 30, 49, 50)]
    assert steps == [0, 0, 1, 1, 2, 3, 4]
    assert loss_steps(13, 24, NUMBERS.morale) == 4


@pytest.mark.parametrize(
    ("stance", "row"),
    [
        ("advancing", ["pass", "pass", "halt", "fall_back", "rout", "rout"]),
        ("halted", ["pass", "pass", "fall_back", "rout", "rout", "rout"]),
        ("retiring", ["pass", "pass", "rout", "rout", "rout", "rout"]),
    ],
)
def test_the_result_table(stance, row):
    assert [result(roll, 2, NUMBERS.morale.results[stance]) for roll in range(1, 7)] == row


def test_a_total_shows_its_working():
    assert itemised(3, {"short_range": 1, "woods": 0, "smoke": -2}) == (
        "2 (3, short range +1, smoke -2)"
    )
    assert itemised(5, {"losses": 0}) == "5"


@pytest.mark.parametrize(
    ("path", "value", "complaint"),
    [
        ("troops", {"average": {"group": 4, "morale": 5}}, "needs an entry for militia"),
        ("musketry.ranges.rifle.short", 40, "short range must not be longer"),
        ("musketry.modifiers.enfilade", 1, "first_volley"),
        ("artillery.tables.field", [], "from shortest to longest"),
        ("melee.contact", 11, "200 m or less"),
        ("morale.halt_short", 2, "more than melee.contact"),
        ("fire.hit_group", 0, "greater than 0"),
    ],
)
def test_house_rules_that_cannot_be_played_are_refused(path, value, complaint):
    section = table = deepcopy(SECTION)
    *parents, key = path.split(".")
    for parent in parents:
        table = table[parent]
    table[key] = value
    with pytest.raises(ValidationError, match=complaint):
        VolleyNumbers.model_validate(section)
