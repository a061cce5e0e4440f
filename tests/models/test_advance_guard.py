"""The shipped meeting engagement: its special rule, its arrivals and its victory."""

from functools import cache
from math import sqrt

import pytest

from battlesim.battle import run
from battlesim.core.measures import TURN
from battlesim.scenario import library, load
from tests.support import play, records, table

SCENARIO = load("advance-guard")
RESERVES = ("3rd Division", "First Reserve Brigade", "Second Reserve Brigade")
BATTLES = 20


@cache
def battles():
    return [run(SCENARIO, seed) for seed in range(BATTLES)]


def arrival(source, force):
    return next((record.t // TURN for record in records(source, "arrived", force=force)), None)


def test_it_is_the_articles_battle():
    setup = SCENARIO.setup
    assert not SCENARIO.warnings
    assert setup.duration == 15 * TURN
    assert setup.victory.needs_all
    assert {objective.name for objective in setup.objectives} == {"Town", "Bridge"}
    assert SCENARIO.rulebook.combat == SCENARIO.with_rules("simplicity").rulebook.combat


def test_nobody_rolls_for_command_until_the_turn_after_the_first_shot():
    for result in battles():
        shot = min(record.t for record in result.records if record.kind in ("fire", "melee"))
        assert records(result, "roll", purpose="command")[0].t == shot + TURN
    assert records(run(SCENARIO, rules="simplicity"), "roll", purpose="command")[0].t == TURN


def test_the_rear_of_each_column_comes_on_at_its_hour_with_its_headquarters():
    for result in battles():
        assert arrival(result, "1st Brigade") == 0
        for force in ("2nd Division", "3rd Brigade", "Centre Division", "First Centre Brigade"):
            assert arrival(result, force) == 2


def test_reinforcements_are_diced_each_turn_from_the_seventh():
    turns = [arrival(result, force) for result in battles() for force in RESERVES]
    assert min(turn for turn in turns if turn is not None) == 7
    for last in (7, 8):
        chance = 1 - (1 - 0.33) ** (last - 6)
        share = sum(turn is not None and turn <= last for turn in turns) / len(turns)
        assert abs(share - chance) < 4 * sqrt(chance * (1 - chance) / len(turns))


def test_the_french_division_comes_together_and_the_austrian_brigades_apart():
    assert all(arrival(r, "5th Brigade") == arrival(r, "6th Brigade") for r in battles())
    assert any(arrival(r, RESERVES[1]) != arrival(r, RESERVES[2]) for r in battles())


def test_a_reinforcement_is_off_the_field_until_it_comes_and_then_obeys_its_order():
    late = SCENARIO.with_variant("as-played")
    battle = play(table(late.setup, rules=late.rulebook), 7)
    brigade = battle.armies.units["5th Brigade"]
    entry = brigade.at
    assert brigade.status == "absent"
    assert brigade not in battle.field.units()
    play(battle, 2)
    assert arrival(battle, "5th Brigade") == 8
    assert brigade.y > entry[1]


def test_either_side_can_win():
    assert {"french", "austrian"} <= {result.winner for result in battles()}


def test_with_neither_side_broken_it_takes_both_objectives_to_win():
    to_the_last = SCENARIO.with_variant("to-the-last")
    results = [run(to_the_last, seed, records=False) for seed in range(16)]
    on_time = [result for result in results if result.end_reason == "time"]
    for result in on_time:
        town, bridge = result.objectives["Town"], result.objectives["Bridge"]
        assert result.winner == (town if town == bridge else "draw")
    assert {result.winner == "draw" for result in on_time} == {True, False}


@pytest.mark.parametrize("variant", SCENARIO.variants)
def test_each_variant_is_another_battle(variant):
    changed = SCENARIO.with_variant(variant)
    assert changed.fingerprint != SCENARIO.fingerprint
    assert not changed.warnings


@pytest.mark.parametrize("rules", library.rulebooks())
def test_it_is_fought_unchanged_under_every_rulebook(rules):
    result = run(SCENARIO, rules=rules, records=False)
    assert all(side.casualties > 0 for side in result.sides.values())
