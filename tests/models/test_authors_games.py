"""The games that the rulebooks' authors play are set out as their articles have them."""

from math import dist

import pytest

import battlesim
from battlesim.core.measures import TURN
from tests.support import records

RULES = {
    "division-column": "corsican-ogre",
    "rochemar-and-brithaven": "as-diced",
    "eckmuhl-first-day": "action-dice",
    "mortara-vigevano-1849": "chit-pull",
}


def rulings(result, *actors):
    return [ruling for actor in actors for ruling in records(result, "ruling", actor=actor)]


def formations(scenario, side):
    """The headquarters that have units of their own, and their leaders."""
    forces = [force for force in scenario.setup.forces if force.side == side]
    return {
        hq.name: hq.leader for hq in forces if any(f.men and f.parent == hq.name for f in forces)
    }


@pytest.mark.parametrize("name", RULES)
def test_each_is_played_under_its_own_rulebook(name):
    assert battlesim.load(name).rulebook.name == RULES[name]


def test_the_column_moves_15_cm_to_long_range():
    result = battlesim.run("division-column")
    start, first = ((m.x, m.y) for m in records(result, "move", unit="Column")[:2])
    assert dist(start, first) == pytest.approx(15 * 20)
    assert 10 * 20 < -first[1] <= 20 * 20


@pytest.mark.parametrize(("variant", "bonus"), [(None, True), ("as-played", False)])
def test_the_austrians_have_their_first_volley_only_if_they_hold_it(variant, bonus):
    for seed in range(5):
        result = battlesim.run("division-column", seed, variant=variant)
        texts = [ruling.text for ruling in rulings(result, "Schroder", "Kaunitz")]
        assert any("first volley +1" in text for text in texts) == bonus


def test_rochemars_boxes_take_30_points_and_brithavens_20_and_that_is_all_the_difference():
    game = battlesim.load("rochemar-and-brithaven")
    rules = game.rulebook.combat.numbers
    troops = {
        (force.parent, *set(rules.vulnerability[q]), rules.morale.grade[q], rules.melee.quality[q])
        for force in game.setup.forces
        if force.men and (q := force.quality)
    }
    assert troops == {("Rochemar", 30, 80, 0), ("Brithaven", 20, 80, 0)}


def test_eckmuhl_has_the_authors_seven_action_dice_and_his_ratings():
    scenario = battlesim.load("eckmuhl-first-day")
    dice = {"poor": 6, "average": 8, "good": 10, "excellent": 12}
    assert scenario.value("rules.command.leader") == dice
    assert [dice[each] for each in formations(scenario, "french").values()] == [10] * 4
    assert [dice[each] for each in formations(scenario, "austrian").values()] == [6] * 3
    chiefs = {f.name: dice[f.leader] for f in scenario.setup.forces if f.parent is None}
    assert chiefs == {"Davout": 12, "Rosenberg": 8}


def test_on_21_march_two_corps_fight_four_divisions_on_two_fields():
    scenario = battlesim.load("mortara-vigevano-1849")
    assert [len(formations(scenario, side)) for side in ("austrian", "piedmontese")] == [2, 4]
    hurt = {name for name, unit in battlesim.run(scenario).units.items() if unit.casualties}
    assert hurt & {"Casale Brigade", "Composite Brigade"} and hurt & {
        "Regina Brigade",
        "Aosta Brigade",
    }


def test_in_the_authors_village_assault_d_withdraws_in_turn_15():
    game = battlesim.load("village-assault").with_variant("authors-game")
    grades = {f.name[-1]: (f.leader, f.quality) for f in game.setup.forces if "Brigade" in f.name}
    assert grades == {
        "A": ("average", "average"),
        "B": ("average", "poor"),
        "C": ("average", "average"),
        "D": ("average", "good"),
        "E": ("good", "good"),
    }
    left_alone = {f"orders.{name}": None for name in ("attack", "prepare", "follow", "commit")}
    result = battlesim.run(game.with_changes(left_alone | {"forces.Battery A": None}))
    assert result.rules == "division-commander" and result.outcomes["held till dark"]
    assert next(m.t for m in records(result, "move", unit="Brigade D") if m.path) == 16 * TURN
    assert result.units["Brigade D"].x > 500
