"""`battlesim study`, and study files."""

import json
import shlex

import pytest

from battlesim.scenario import library
from battlesim.studies import study
from tests import pages
from tests.studies.ford import DELAY, study_command


@pytest.fixture
def battlesim(typed):
    return lambda *words: typed(shlex.join(["battlesim", "study", *words, "--workers", "1"]))


def test_it_prints_tables_and_a_finding_with_progress_on_standard_error(battlesim):
    status, out, err = battlesim("ford.yaml", "-n", "20", "--variant", "order-lost")
    assert status == 0
    assert "Chance to win" in out
    assert "With order-lost, the french side wins 0% of battles" in out
    assert "40/40" in err


def test_json_is_alone_on_standard_output(battlesim, ford):
    status, out, err = battlesim("ford.yaml", "-n3", "--seed=9", f"--vary={DELAY}=0,2h", "--json")
    same = study(ford, n=3, seed=9, vary={DELAY: [0, "2h"]})
    assert (status, json.loads(out)["arms"]) == (0, same.as_json()["arms"])
    assert "warning: the battle ended before" in err


@pytest.mark.parametrize(
    ("vary", "values"),
    [
        ("forces.Guard.at=[-700,0],[-900, 5],Ford", [[-700, 0], [-900, 5], "Ford"]),
        ("orders.attack.sent=06:00,6:15,+30,day 1 07:00", ["06:00", "6:15", "+30", "day 1 07:00"]),
        (f"{DELAY}=0,60,120", [0, 60, 120]),
        (f"{DELAY}=30,120", [30, 120]),
        ("forces.Guard.men=90, 400", [90, 400]),
        ("forces.Guard.men=800,900", [800, 900]),
        ("forces.Guard.at=[2,400]", [[2, 400]]),
        ("forces.Guard.men='1,800','2,400'", ["1,800", "2,400"]),
        ("orders.attack.lost=false,true", [False, True]),
        ("rules.command=corsican-ogre,simplicity", ["corsican-ogre", "simplicity"]),
    ],
)
def test_varied_values_are_read_as_set_would_read_them(battlesim, vary, values):
    status, out, _ = battlesim("ford.yaml", "-n", "1", "--vary", vary, "--json")
    path = vary.partition("=")[0]
    assert (status, [arm["settings"][path] for arm in json.loads(out)["arms"]]) == (0, values)


def test_rules_may_be_repeated(battlesim):
    flags = "-n", "1", "--rules", "simplicity", "--rules", "chit-pull", "--json"
    arms = json.loads(battlesim("ford.yaml", *flags)[1])["arms"]
    assert [arm["rules"] for arm in arms] == ["simplicity", "chit-pull"]


def test_flags_add_to_a_study_file_or_replace_its_keys(battlesim, tmp_path, ford):
    (tmp_path / "studies").mkdir()
    (tmp_path / "studies/house.yaml").write_text("extends: corsican-ogre\n")
    (tmp_path / "studies/late.yaml").write_text(
        "scenario: ../ford.yaml\nreplications: 50\nseed: 7\nrules: house.yaml\n"
        f"set: {{forces.Picket.men: 900}}\nvariants: [stronger]\nvary:\n  {DELAY}: [0, +10 min]\n"
    )
    flags = "-n", "2", "--variant", "order-lost", "--set", "weather=rain", "--json"
    same = study(
        ford,
        n=2,
        seed=7,
        rules=tmp_path / "studies/house.yaml",
        changes={"forces.Picket.men": 900, "weather": "rain"},
        variants=["stronger", "order-lost"],
        vary={DELAY: [0, "+10 min"]},
    )
    assert json.loads(battlesim("studies/late.yaml", *flags)[1])["arms"] == same.as_json()["arms"]


@pytest.mark.parametrize("name", library.studies())
def test_every_shipped_study_runs_by_name(battlesim, name):
    with pages.large_battles_cut_short():
        status, out, _ = battlesim(name, "-n", "1", "--json")
    assert status == 0
    assert len(json.loads(out)["arms"]) > 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("scenario: ford.yaml\nreplicatons: 5", "line 2: replicatons: unknown key"),
        ("scenaro: ford.yaml\nvary: {}", "line 1: scenaro: unknown key"),
        ("scenario: fjord.yaml", "line 1: scenario: cannot find"),
        ("scenario: ford.yaml\nvariants: [lost]", "line 2: unknown variant 'lost'"),
        ("scenario: ford.yaml\nrules: [simplicty]", "line 2: unknown rulebook"),
        ("scenario: ford.yaml\nset:\n  wether: rain", "line 3: wether: unknown key"),
        (f"scenario: ford.yaml\nvary:\n  {DELAY}: [0, soon]", "line 3: sides.french.order_delay"),
        ("scenario: ford.yaml\nseed: 1\nseed: 2", "line 3: duplicate key"),
    ],
)
def test_a_mistake_in_a_study_file_is_placed(battlesim, tmp_path, text, message):
    (tmp_path / "bad.yaml").write_text(text)
    status, out, err = battlesim("bad.yaml")
    assert (status, out) == (2, "")
    assert f"bad.yaml, {message}" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["command-dely"], "did you mean 'command-delay'"),
        (["ford.yaml", "--vary", DELAY], "--vary: expected PATH=VALUE"),
        (["ford.yaml", "--vary", f"{DELAY}="], "has no values"),
        (["ford.yaml", "--vary", f"{DELAY}=0],[5"], "--vary"),
        (["ford.yaml", "--vary", "forces.Guard.men=1,800,2,400"], "'1,800' is ambiguous"),
        (["ford.yaml", "--vary", "forces.Guard.men=800,1,200"], "'1,200' is ambiguous"),
        (["ford.yaml", "--vary", "forces.Guard.men=2,400"], "write 2400 for one value"),
        (["ford.yaml", "--vary", "rules=simplicity"], "--rules"),
        (["ford.yaml", "--precision", "nan"], "--precision"),
        (["ford.yaml", "--out", "ford.yaml"], "cannot be a study's folder"),
    ],
)
def test_a_bad_argument_has_status_2(battlesim, arguments, message):
    status, _, err = battlesim(*arguments)
    assert status == 2
    assert message in err


def test_a_failed_battle_makes_the_status_1_and_is_named(ford_file, tmp_path):
    (tmp_path / "moody.py").write_text(
        """
from battlesim.core.plugins import find
from battlesim.extend import Dice

class Moody(find("command", "simultaneous")):
    name = "moody"

    def __init__(self, numbers, field, dice):
        assert dice.uniform("moody", "mood") != Dice(2).uniform("moody", "mood"), "not today"
        super().__init__(numbers, field, dice)
"""
    )
    plugin = "--plugin", tmp_path / "moody.py", "--set", "rules.command.system=moody"
    done = study_command(ford_file, "-n", 5, "--workers", 2, "--json", *plugin)
    assert done.returncode == 1, done.stderr
    (arm,) = json.loads(done.stdout)["arms"]
    assert (arm["n"], arm["failed"]) == (4, 1)
    assert "'baseline' with seed 2 failed: AssertionError: not today" in done.stderr
