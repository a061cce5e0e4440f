"""A seed gives one battle, whatever is done to things that ought not to matter."""

import os
import subprocess
import sys
from dataclasses import replace
from random import Random

import pytest

import battlesim
from tests.engine.stage import BATTLE, FIELD, scenario_data, write
from tests.support import records

RULES = pytest.mark.parametrize("rules", ["cohesion", "division-commander", "corsican-ogre"])
DOCTRINES = pytest.mark.parametrize("doctrine", ["scripted", "balanced"])


def under(doctrine):
    return f"sides: {{blue: {{doctrine: {doctrine}}}, red: {{doctrine: {doctrine}}}}}"


def test_the_battle_used_here_has_fighting_riders_and_chance_in_it(story):
    result = story(BATTLE, features=FIELD)
    kinds = {record.kind for record in result.records}
    assert {"fire", "loss", "status", "order_received", "report_received"} <= kinds
    assert result.units != story(BATTLE, features=FIELD, seed=1).units


def test_the_log_is_the_same_under_any_hash_seed(tmp_path):
    write(tmp_path, scenario_data(BATTLE, "sides: {red: {doctrine: balanced}}"), FIELD)
    logs = [tmp_path / f"{hash_seed}.jsonl" for hash_seed in (1, 2)]
    runs = [
        subprocess.Popen(
            [sys.executable, "-m", "battlesim", "run", tmp_path, "--json", "--log", log],
            env={**os.environ, "PYTHONHASHSEED": log.stem},
            stdout=subprocess.DEVNULL,
        )
        for log in logs
    ]
    assert [run.wait() for run in runs] == [0, 0]
    assert logs[0].read_text().splitlines() == logs[1].read_text().splitlines() != []


@RULES
@DOCTRINES
def test_the_log_is_the_same_in_any_order_of_rows(tmp_path, rules, doctrine):
    data, random = scenario_data(BATTLE, under(doctrine)), Random(0)
    backward = {key: dict(reversed(v.items())) for key, v in data.items() if isinstance(v, dict)}
    shuffled = {key: dict(random.sample([*v.items()], len(v))) for key, v in backward.items()}
    first, *others = [
        battlesim.run(write(tmp_path / str(index), data | rows, features), 3, rules).records
        for index, (rows, features) in enumerate(
            [({}, FIELD), (backward, FIELD[::-1]), (shuffled, random.sample(FIELD, len(FIELD)))]
        )
    ]
    assert others == [first, first]


@RULES
@DOCTRINES
def test_keeping_records_changes_nothing_and_nor_do_earlier_battles(staged, rules, doctrine):
    scenario = staged(BATTLE, under(doctrine), features=FIELD).with_rules(rules)
    kept = [replace(battlesim.run(scenario, seed), records=[]) for seed in range(3)]
    assert [battlesim.run(scenario, seed, records=False) for seed in (2, 1, 0)] == kept[::-1]


@RULES
@pytest.mark.parametrize(
    "idle",
    [
        "Idle: {parent: Blue HQ, arm: infantry, men: 100, at: [-60000, -60000]}",
        "Idle: {parent: Blue HQ, arm: infantry, men: 2400, at: [-60000, -60000]}",
        "Idle: {parent: Red HQ, arm: light_cavalry, men: 2400, at: [60000, 60000]}",
        "Idle HQ: {parent: Red HQ, arm: hq, at: [60000, 60000]}, "
        "Idle: {parent: Idle HQ, arm: infantry, men: 2400}",
    ],
    ids=["a company", "a brigade", "enemy horse", "a command"],
)
def test_an_idle_unit_far_away_changes_nobody_elses_rolls(staged, rules, idle):
    def rolls(*more):
        # Its men would count toward the break point, and so move the battle's end.
        to_the_last = "sides: {blue: {break_point: 1}, red: {break_point: 1}}"
        scenario = staged(BATTLE, to_the_last, *more, features=FIELD).with_rules(rules)
        results = [battlesim.run(scenario, seed) for seed in range(2)]
        return [[r for r in records(result, "roll") if "Idle" not in r.actor] for result in results]

    assert rolls(f"forces: {{{idle}}}") == rolls()


def test_a_what_if_changes_nothing_before_it_tells(story):
    def before_seven(*more):
        result = story(BATTLE, *more, features=FIELD)
        return [record for record in result.records if record.t < 3600], result.units

    (early, end), (same, other_end) = before_seven(), before_seven("orders: {commit: {delay: 1h}}")
    assert early == same
    assert end != other_end
