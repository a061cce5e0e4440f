"""Forks: a battle as it stood, continued under other dice and other orders."""

import json
from datetime import timedelta

import numpy as np
import pytest

from battlesim import InputError, Study, load, run, study
from battlesim.battle import Fork, fight
from battlesim.core.measures import MINUTE, TURN, clock
from battlesim.scenario import library
from tests.engine.stage import BATTLE, FIELD, scenario_data, write
from tests.studies.ford import DELAY
from tests.support import records

RECALL = {"to": "Guard", "do": "withdraw", "target": [-3000, 0]}
HUSSARS = {"parent": "French HQ", "arm": "light_cavalry", "men": 600, "at": [-900, 300]}


def until(result, t):
    return [record for record in result.records if record.t <= t]


def on_the_road(result):
    """A moment at which a rider with an order is half way."""
    rides = records(result, "ride", carrying="order")
    return next((ride.began + ride.t) // 2 for ride in rides if ride.t - ride.began >= 2 * MINUTE)


@pytest.mark.parametrize("rules", sorted(library.rulebooks()))
def test_with_the_same_dice_and_no_change_it_is_the_unbroken_battle(tmp_path, rules):
    write(tmp_path, scenario_data(BATTLE, "end: 7:40"), FIELD)
    scenario = load(tmp_path).with_rules(rules)
    whole = run(scenario, 4)
    at = clock(scenario.setup.start, on_the_road(whole))
    assert run(scenario, 4, fork_at=at, fork_seed=4) == whole


def test_it_keeps_the_past_and_dices_the_future_afresh(ford):
    whole = run(ford, 7)
    forks = [run(ford, 7, fork_at="6:30", fork_seed=seed) for seed in (8, 9)]
    assert [until(fork, 30 * MINUTE) for fork in forks] == [until(whole, 30 * MINUTE)] * 2
    assert len({tuple(battle.records) for battle in (whole, *forks)}) == 3
    assert run(ford, 7, fork_at="6:30") == forks[0]


def test_a_rider_on_the_road_keeps_the_dice_that_he_has_rolled(ford):
    (left,) = records(run(ford, 7), "order_sent", order="attack")

    def arrivals(t):
        forks = (fight(ford, seed, Fork.of(t, ford.setup, 7), False) for seed in range(8, 14))
        return {fork.arrivals["attack"] for fork in forks}

    assert arrivals(left.t + MINUTE) == {run(ford, 7).arrivals["attack"]} != {None}
    assert len(arrivals(left.t - MINUTE)) > 1


def test_a_fork_of_a_fork_keeps_both_pasts_or_goes_back_to_the_first(ford):
    first = Fork.of(2 * TURN, ford.setup, 7)
    again = fight(ford, 30, Fork.of(5 * TURN, ford.setup, 20, first), True)
    assert until(again, 5 * TURN) == until(fight(ford, 20, first, True), 5 * TURN)
    assert Fork.of(TURN, ford.setup, 20, first) == Fork.of(TURN, ford.setup, 7)


@pytest.mark.parametrize(
    ("at", "changes"),
    [
        ("6:30", {"orders.recall": RECALL | {"sent": "6:40"}}),
        ("6:30", {"orders.recall": RECALL | {"sent": "6:30"}}),
        ("6:00", {"orders.attack.sent": "6:20"}),
        ("6:05", {"orders.attack.delay": "+20"}),
        ("6:05", {DELAY: 20}),
        ("6:30", {"events.storm": {"at": "6:31", "weather": "rain"}}),
        ("6:30", {"forces.Hussars": HUSSARS | {"arrives": "6:35"}}),
        (
            "6:30",
            {
                "forces.Hussars": HUSSARS | {"arrives": "6:35"},
                "orders.charge": {"to": "Hussars", "do": "advance", "target": "Ford"},
            },
        ),
    ],
)
def test_a_change_to_what_is_still_to_come_takes_effect(ford, at, changes):
    fork = run(ford, 7, changes=changes, fork_at=at, fork_seed=7)
    assert fork == run(ford.with_changes(changes), 7)
    assert fork.records != run(ford, 7).records


@pytest.mark.parametrize("binding", [False, True])
def test_thinking_commanders_foresee_no_order_that_a_fork_adds(tmp_path, binding):
    original = load("meeting-engagement").with_changes(
        {"end": "11:00", "sides.blue.courier_loss": 0}
    )
    late = {"to": "Blue Reserve", "do": "hold", "sent": "8:31", "binding": binding}
    changes = {"orders.late": late, "end": "11:10"}
    study(original, n=1, fork_at="8:30", changes=changes, out=tmp_path / "kept")
    fork = Study.open(tmp_path / "kept").replay("baseline", 1)
    assert fork == run(original, fork_at="8:30", changes=changes)
    assert records(fork, "order_received", order="late")
    decided = [r for r in records(run(original), "decision") if r.t <= 30 * MINUTE]
    assert records(fork, "decision")[: len(decided)] == decided != []


def test_a_later_end_carries_on_a_battle_that_the_clock_had_stopped(ford):
    short = ford.with_changes({"end": "6:20"})
    assert run(short, 7, changes={"end": "6:40"}, fork_at="6:20").turns == 4
    with pytest.raises(InputError, match="Fork earlier; or at 06:20, with a later"):
        run(short, 7, fork_at="6:20")
    with pytest.raises(InputError, match="cannot fork at 06:30: the battle ends at 06:20"):
        run(short, 7, changes={"end": "6:40"}, fork_at="6:30")


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({DELAY: 5}, "At 06:10 it undoes the record order_sent (order: attack, from: French HQ"),
        ({"orders.attack.delay": "+1h"}, "At 06:10 it undoes the record order_sent"),
        ({"orders.attack.do": "march"}, "do would be 'march', not 'advance'"),
        ({"orders.recall": RECALL | {"sent": "6:20"}}, "At 06:20 it adds the record order_written"),
        ({"orders.recall": RECALL | {"sent": "5:00"}}, "At 05:00 it adds the record order_written"),
        ({"forces.Guard.men": 4000}, "force of Guard, men would be 4000, not 3000"),
        ({"start": "5:30"}, "The battle started at 06:00"),
        ({"end": "6:20"}, "The battle had not ended by then"),
    ],
)
def test_a_change_to_the_past_is_refused_by_its_first_record(ford, changes, named):
    with pytest.raises(InputError, match="would alter the past") as refusal:
        run(ford, 7, changes=changes, fork_at="6:30")
    assert named in str(refusal.value)


def test_a_rider_who_has_left_cannot_be_slowed_though_he_has_no_record_yet(ford):
    with pytest.raises(InputError, match=r"ride \(message: attack"):
        run(ford, 7, changes={"orders.attack.courier_via": [[-4000, 0]]}, fork_at="6:11")


def test_a_battle_that_was_decided_cannot_be_forked(ford):
    brittle = ford.with_changes({"sides.french.break_point": 0.01, "end": "9:00"})
    ended = clock(ford.setup.start, run(brittle, 7).turns * TURN)
    with pytest.raises(InputError, match=f"seed 7 was decided at {ended}"):
        run(brittle, 7, fork_at=ended)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--fork-at 5:00", "the battle starts at 06:00"),
        ("--fork-at tea", "expected a time"),
        ("--fork-at '1800-06-14 6:30'", "the scenario has no date"),
        ("--fork-at 23:00", "Fork earlier"),
        ("--fork-at 6:30 --variant stronger", "would alter the past"),
        ("--fork-seed 3", "fork"),
    ],
)
@pytest.mark.parametrize("command", ["run", "study"])
def test_a_bad_fork_is_bad_input(typed, command, flags, cause):
    status, out, err = typed(f"battlesim {command} ford.yaml {flags}")
    assert (status, out) == (2, "")
    assert cause in err


def test_run_replays_a_row_of_a_forked_study_from_the_scenario_or_the_folder(typed):
    fork = "--seed 7 --fork-at 6:05"
    typed(f"battlesim study ford.yaml {fork} --vary {DELAY}=0,20 -n 3 --workers 2 --out kept")
    rows = Study.open("kept").runs.to_pylist()
    assert [row["seed"] for row in rows] == [8, 9, 10] * 2
    status, direct, _ = typed(
        f"battlesim run ford.yaml {fork} --fork-seed 10 --set {DELAY}=20 --json"
    )
    assert typed("battlesim run kept --arm 20 --seed 10 --json")[:2] == (status, direct)
    told = json.loads(direct)
    assert told["fork"] == {"t": 300, "time": "06:05", "seed": 7, "fork_seed": 10, "earlier": []}
    assert [e["arrived"] for e in told["ledger"] if e["name"] == "attack"] == [
        rows[-1]["attack_arrived"]
    ]
    assert "Forked at 06:05" in typed("battlesim run kept --arm 20 --seed 10")[1]


def test_a_fork_of_a_forked_row_names_the_dice_of_every_stretch(typed):
    typed("battlesim study ford.yaml --seed 7 --fork-at 6:05 -n 2 --workers 1 --out kept")
    again = "battlesim run kept --seed 9 --fork-seed 20 --fork-at"
    assert (
        "Forked at 06:05 and 06:20: the dice were those of seed 7 up to 06:05, "
        "then those of seed 9 up to 06:20, and afterwards those of seed 20."
    ) in " ".join(typed(f"{again} 6:20")[1].split())
    first = {"t": 300, "time": "06:05", "seed": 7, "fork_seed": 9}
    second = {"t": 1200, "time": "06:20", "seed": 9, "fork_seed": 20}
    assert json.loads(typed(f"{again} 6:20 --json")[1])["fork"] == {**second, "earlier": [first]}
    sooner = json.loads(typed(f"{again} 6:02 --json")[1])["fork"]
    assert sooner == {"t": 120, "time": "06:02", "seed": 7, "fork_seed": 20, "earlier": []}


def test_a_forked_study_resumes_and_explains_and_refuses_another_fork(ford, tmp_path):
    asked = {"seed": 7, "fork_at": "6:05", "variants": "order-lost"}
    study(ford, n=2, out=tmp_path / "kept", **asked)
    resumed = study(ford, n=5, out=tmp_path / "kept", **asked)
    assert resumed.runs == study(ford, n=5, **asked).runs
    assert resumed.replay("baseline", 9) == run(ford, 7, fork_at="6:05", fork_seed=9)
    found = Study.open(tmp_path / "kept").explain()
    assert (found.mismatches, found.ledger_pairs) == ([], 5)
    with pytest.raises(InputError, match="its fork is of seed 7 at 06:05, not of seed 7 at 06:06"):
        study(ford, n=5, out=tmp_path / "kept", **asked | {"fork_at": "6:06"})


def test_a_study_names_the_arm_that_would_alter_the_past(ford):
    with pytest.raises(InputError, match=f"the arm '{DELAY}=30' would alter the past"):
        study(ford, n=1, fork_at="6:30", vary={DELAY: [0, 30]})


@pytest.mark.parametrize("at", [1200, 1200.0, np.int64(1200), timedelta(minutes=20), "0620"])
def test_from_python_a_number_is_seconds_from_the_start(ford, at):
    by_the_clock = run(ford, 7, fork_at="6:20")
    assert run(ford, 7, fork_at=at) == by_the_clock
    assert study(ford, n=1, seed=7, fork_at=at).replay("baseline", 8) == by_the_clock


@pytest.mark.parametrize("t", [0, 1234])
def test_a_study_forks_at_the_very_second(ford, t):
    assert study(ford, n=1, fork_at=t).manifest.forks[0].t == t


@pytest.mark.parametrize("fight", [run, study])
@pytest.mark.parametrize("at", [6.30, -600, float("nan"), float("inf"), 10**400])
def test_a_number_that_is_no_second_of_a_battle_is_refused(ford, fight, at):
    with pytest.raises(InputError, match="whole seconds from the start"):
        fight(ford, 1, fork_at=at)


def test_in_a_study_file_a_number_is_a_clock_time(tmp_path):
    (tmp_path / "noon.yaml").write_text("scenario: village-assault\nfork_at: 1200\n")
    with pytest.raises(InputError, match="cannot fork at 12:00"):
        study(tmp_path / "noon.yaml", n=1)
