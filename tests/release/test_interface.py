"""What users type does something, and means what the docs say that it does."""

import errno
import json
from functools import cache
from pathlib import Path

import pytest

import battlesim
from battlesim.core.parting import facts
from tests.pages import large_battles_cut_short, typed
from tests.release.promises import FORMAT_1
from tests.studies.ford import write_ford

SETTINGS = {
    "start": "05:50",
    "end": "07:00",
    "weather": "fog",
    "sunrise": "06:40",
    "sunset": "06:40",
    "features.Auen.capacity": 100,
    "features.Old Bridge.opens": "08:00",
    "sides.austrian.doctrine": "aggressive",
    "sides.french.aides": 1,
    "sides.french.staff_time": 9,
    "sides.french.order_delay": 9,
    "sides.french.report_delay": 9,
    "sides.french.reaction_time": 9,
    "sides.french.courier_speed": 6,
    "sides.french.courier_spread": 0,
    "sides.french.courier_loss": 1,
    "sides.french.instant_messages": True,
    "sides.french.break_point": 0.01,
    "sides.french.supply": "Rear",
    "forces.Davout.order_delay": 9,
    "forces.Davout.stays_until": "09:00",
    "forces.Morand.break_point": 0.01,
    "forces.Grenzers.men": 900,
    "forces.Grenzers.guns": 8,
    "forces.Grenzers.quality": "militia",
    "forces.Grenzers.at": "Knoll",
    "forces.Grenzers.facing": 90,
    "forces.Grenzers.formation": "line",
    "forces.Grenzers.traits": [],
    "forces.Morand/1st Brigade.leader": "poor",
    "forces.Chasseurs.arrives": {"from": "06:30", "chance": 0.01},
    "orders.attack.then": {"do": "withdraw"},
    "orders.attack.until": "06:10",
    "orders.attack.start": "06:30",
    "orders.attack.via": "Mill",
    "orders.attack.lost": True,
    "orders.attack.delay": 30,
    "orders.span.from": "Sappers",
    "orders.commit.sent": "+10",
    "orders.commit.delay": "+10",
    "orders.commit.lost": True,
    "orders.commit.copies": 1,
    "orders.commit.courier_via": "Mill",
    "orders.watch.when.within": "100 m",
    "objectives.Mill.held_by": "french",
    "events.shower": {"at": "06:10", "weather": "snow"},
    "events.fire.at": "06:10",
}


@cache
def scenario():
    return battlesim.load(FORMAT_1 / "scenario")


@cache
def happenings(seed, path=None):
    """Without the records that only repeat what the scenario says."""
    result = battlesim.run(scenario(), seed, changes={path: SETTINGS[path]} if path else None)
    echoes = "battle_begun", "force", "sky", "order_written"
    return [record for record in facts(result.records) if record.kind not in echoes]


@pytest.mark.parametrize("path", SETTINGS)
def test_the_setting_changes_what_happens(path):
    assert any(happenings(seed, path) != happenings(seed) for seed in range(6))


def test_the_defaults(tmp_path):
    plain = battlesim.load(write_ford(tmp_path)).with_changes({"sides.french": {}})
    staff = {
        "doctrine": "balanced",
        "aides": 3,
        "order_delay": 0,
        "report_delay": 0,
        "courier_speed": 12,
        "courier_spread": 0.25,
        "courier_loss": 0.02,
        "instant_messages": False,
        "break_point": 0.5,
        "supply": (),
    }
    defaults = {f"sides.french.{key}": value for key, value in staff.items()} | {
        "rules": "cohesion",
        "weather": "clear",
        "sunset": None,
        "forces.Guard.quality": "average",
        "forces.Guard.leader": "average",
        "orders.attack.from": "French HQ",
        "orders.attack.copies": 1,
        "victory.loss_points": 0,
    }
    assert {path: plain.value(path) for path in defaults} == defaults
    study = json.loads(typed(f"battlesim study '{tmp_path}/ford.yaml' --set end=6:10 --json").out)
    assert (study["seed"], study["replications"]) == (0, 200)


def test_a_what_if_of_a_shipped_battle_from_python():
    late = battlesim.load("marengo-1800").with_changes({"orders.recall.delay": "+1h"})
    with large_battles_cut_short():
        result = battlesim.run(late, seed=7, rules="simplicity")
        study = battlesim.study(late, n=2, vary={"sides.french.order_delay": [0, 30]})
    assert (result.rules, result.records[-1].winner) == ("simplicity", result.winner)
    assert study.runs["sides.french.order_delay"].to_pylist() == [0, 0, 30, 30]
    assert "recall_arrived" in study.runs.column_names


def test_the_version_names_the_build():
    status, out, _ = typed("battlesim --version")
    assert (status, out.startswith("battlesim "), "(build " in out) == (0, True, True)


@pytest.mark.parametrize(
    ("trouble", "said"),
    [
        (KeyboardInterrupt(), "error: interrupted\n"),
        (
            OSError(errno.ENOSPC, "No space left"),
            "error: out: cannot write the log: No space left\n",
        ),
    ],
)
def test_trouble_that_is_not_the_inputs_fault_has_status_1(trouble, said, tmp_path, monkeypatch):
    def open_file(path, mode="r", *rest, real=Path.open, **more):
        if mode == "xb":
            raise trouble
        return real(path, mode, *rest, **more)

    monkeypatch.chdir(write_ford(tmp_path).parent)
    monkeypatch.setattr(Path, "open", open_file)
    assert typed("battlesim run ford.yaml --json --log out") == (1, "", said)


def test_an_output_with_no_folder_is_refused_before_the_battle(tmp_path, monkeypatch):
    monkeypatch.setattr("battlesim.battle.fight", None)
    said = typed(f"battlesim run village-assault --odds --replay {tmp_path}/none/out.html")
    assert (said.status, "cannot write the page" in said.err) == (2, True)


def test_a_shipped_study_is_not_taken_for_a_battle():
    assert "this is a study" in typed("battlesim run command-delay").err


@pytest.mark.parametrize(
    ("source", "call"),
    [
        ("with_changes", lambda: scenario().with_changes({"wether": "fog"})),
        ("with_changes", lambda: scenario().with_changes({"weather": "hail"})),
        ("with_variant", lambda: scenario().with_variant("none")),
        ("with_rules", lambda: scenario().with_rules("none")),
        ("value", lambda: scenario().value("wether")),
        ("changes", lambda: battlesim.run(scenario(), changes={"weather": "hail"})),
        ("variant", lambda: battlesim.run(scenario(), variant="none")),
        ("rules", lambda: battlesim.run(scenario(), rules="none")),
        ("changes", lambda: battlesim.study(scenario(), changes={"weather": "hail"})),
        ("changes", lambda: battlesim.backtest("cdb90", changes={"weather": "hail"})),
        ("rules", lambda: battlesim.backtest("cdb90", "none")),
    ],
)
def test_an_error_in_python_names_the_call_or_the_argument(source, call):
    with pytest.raises(battlesim.InputError) as raised:
        call()
    assert {problem.source for problem in raised.value.problems} == {source}


@pytest.mark.parametrize("command", ["run", "check", "study", "backtest"])
def test_an_error_in_a_command_names_the_flag(command):
    flags = {"--set": "weather=hail", "--rules": "none"}
    flags |= {} if command == "backtest" else {"--variant": "none"}
    subject = "cdb90" if command == "backtest" else "village-assault"
    for flag, value in flags.items():
        assert f"error: {flag}: " in typed(f"battlesim {command} {subject} {flag} {value}").err
