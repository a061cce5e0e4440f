"""Outcomes, on a march that is worked out in `road.py` and on the fight for the ford."""

import re
from dataclasses import replace

import pytest

import battlesim
from battlesim.report.study.findings import findings
from tests import pages
from tests.studies.road import SENT, write_road


@pytest.fixture
def road(tmp_path):
    return battlesim.load(write_road(tmp_path))


def answer(scenario, seed=0, **outcome):
    asked = scenario.with_changes({"outcomes.it": outcome})
    return battlesim.run(asked, seed, records=False).outcomes["it"]


@pytest.mark.parametrize(
    ("outcome", "value"),
    [
        ({"received": "go"}, 375),
        ({"received": "go", "by": "06:06"}, False),
        ({"received": "go", "by": "06:07"}, True),
        ({"arrives": "Van"}, 0),
        ({"arrives": "French HQ", "at": "Inn"}, 3600),
        ({"arrives": "french", "at": "Inn", "within": "1 km"}, 3000),
        ({"arrives": "Van", "at": [0, 1100], "within": 10}, 1800),  # It only passes through.
        ({"arrives": "Van", "at": "Inn", "by": "07:00"}, True),
        ({"arrives": "Van", "at": "Inn", "by": "06:59"}, False),
        ({"arrives": "Van", "at": "Camp"}, None),
        ({"takes": "Inn", "side": "french"}, 3600),
        ({"takes": "Camp", "side": "prussian"}, None),  # He has it from the start.
        ({"holds": "Camp", "side": "prussian", "time": "06:00"}, True),
        ({"holds": "Inn", "side": "french", "time": "06:59"}, False),
        ({"holds": "Inn", "side": "french", "time": "07:00"}, True),
        ({"holds": "Mill", "side": "prussian", "time": "07:00"}, True),
        ({"holds": "Mill", "side": "prussian"}, False),
        ({"wins": "french"}, True),
        ({"losses": "Van"}, 0),
        ({"fights": "Van"}, None),
        ({"breaks": "prussian", "by": "09:00"}, False),
    ],
)
def test_each_kind_on_a_march(road, outcome, value):
    found = answer(road, **outcome)
    assert (found, type(found)) == (value, type(value))


def test_a_reinforcement_arrives_when_it_comes_on(road):
    assert answer(road.with_changes({"forces.Guard.arrives": "07:30"}), arrives="Guard") == 5400


@pytest.mark.parametrize("rules", ["cohesion", "corsican-ogre"])
def test_a_fight_is_as_its_records_tell_and_is_not_changed(ford, rules):
    plain = ford.with_changes({"rules": rules, "forces.Guard.men": 6000, "end": "09:00"})
    asked = {
        "lost": {"losses": "British HQ"},
        "others": {"losses": "french", "without": "Guard"},
        "fights": {"fights": "Guard"},
        "breaks": {"breaks": "british"},
        "runs": {"breaks": "Picket"},
        "near": {"holds": [-300, 0], "side": "french"},
    }
    result = battlesim.run(plain.with_changes({"outcomes": asked}), 1)
    assert replace(result, outcomes={}) == battlesim.run(plain, 1)
    blows = [r for r in result.records if r.kind == "melee" or (r.kind, "Guard") == _by(r)]
    (broke, *_) = (r.t for r in result.records if r.kind == "broke" and r.force == "british")
    ran = [r.t for r in result.records if r.kind == "status" and r.unit == "Picket" and _is_run(r)]
    assert result.sides["british"].casualties > 0
    assert result.outcomes == {
        "lost": result.sides["british"].casualties,
        "others": 0,
        "fights": next(r.t for r in blows if r.kind in ("fire", "melee")),
        "breaks": broke,
        "runs": min([broke, *ran]),
        "near": True,
    }


@pytest.mark.parametrize("rules", ["cohesion", "corsican-ogre"])
def test_a_battle_that_ends_early_leaves_the_field_to_the_winner(ford, rules):
    """Nobody goes to the Farm. The Fort has a garrison near it, and the Port is far off."""
    places = {"Farm": [0, 2500], "Fort": [0, -4600], "Port": [40_000, 0]}
    changes = {"rules": rules, "forces.Guard.men": 6000, "end": "day 2 06:00"}
    for name, at in places.items():
        changes[f"places.{name}"] = at
        changes[f"objectives.{name}"] = {"held_by": "british"}
        changes[f"outcomes.{name}"] = {"holds": name, "side": "british"}
    garrison = {"parent": "Governor", "arm": "infantry", "men": 200, "at": [0, -6500]}
    changes |= {
        "forces.Governor": {"side": "british", "arm": "hq", "doctrine": "scripted"},
        "forces.Garrison": garrison,
        "outcomes.at first": {"holds": "Farm", "side": "british", "time": "06:10"},
        "outcomes.won": {"holds": "Farm", "side": "french"},
        "outcomes.taken": {"takes": "Farm", "side": "french"},
    }
    result = battlesim.run(ford.with_changes(changes), records=False)
    assert (result.winner, result.objectives["Farm"]) == ("french", "british")
    assert result.outcomes == {
        "Farm": False,
        "Fort": True,
        "Port": True,
        "at first": True,
        "won": True,
        "taken": result.turns * 600,
    }


def test_a_distant_cannonade_is_no_fight_within_musket_shot(road):
    guns = {"parent": "French HQ", "arm": "foot_artillery", "guns": 8, "at": [9000, 8400]}
    firing = road.with_changes({"forces.Guns": guns, "end": "06:30"})
    assert answer(firing, fights="Guns") == answer(firing, fights="Guns", within="1 km") == 600
    assert answer(firing, fights="Guns", within="200 m") is None


def _by(record):
    return record.kind, getattr(record, "unit", None)


def _is_run(change):
    return change.status not in ("steady", "shaken")


@pytest.mark.parametrize(
    ("outcome", "message"),
    [
        ({"losses": "Vam"}, "unknown force or side 'Vam'; did you mean 'Van'"),
        ({"losses": "Van", "fights": "Van"}, "ask one thing, not losses and fights"),
        ({"note": "nothing"}, "ask one thing: losses, wins"),
        ({"holds": "Inn"}, "say which `side` holds it"),
        ({"holds": "Inn", "side": "french", "by": "07:00"}, "write `time`"),
        ({"fights": "Van", "time": "07:00"}, "write `by`"),
        ({"fights": "Van", "by": "05:00"}, "before the start"),
        ({"arrives": "Van", "within": 100}, "say where it arrives"),
        ({"losses": "french", "without": "Guard"}, "'Guard' is no part of 'french'"),
        ({"received": "og"}, "unknown order 'og'"),
        ({"wins": "draw"}, "unknown side 'draw'"),
    ],
)
def test_a_senseless_outcome_is_refused(road, outcome, message):
    with pytest.raises(battlesim.InputError, match=re.escape(message)):
        road.with_changes({"outcomes.it": outcome})


@pytest.mark.parametrize("name", ["winner", "margin", "french_prisoners", "go_arrived"])
def test_a_clash_of_names_is_refused(road, name):
    with pytest.raises(battlesim.InputError, match=f"already have a column '{name}'"):
        battlesim.study(road, 1, outcomes={name: {"wins": "french"}})


def test_a_study_counts_never_as_the_end_and_says_how_often(road):
    measures = {"far": lambda result: result.units["Van"].y, "text": lambda result: "a"}
    found = battlesim.study(road, 3, vary={SENT: ["06:00", "07:00", "08:30"]}, measures=measures)
    assert found.runs["at the inn"].to_pylist() == [3600] * 3 + [7200] * 3 + [None] * 3
    base, _, last = found.as_json()["arms"]
    assert list(base["outcomes"]) == ["read", "at the inn", "in time", "far"]
    never = last["outcomes"]["at the inn"]
    assert (never["value"], never["happened"]["rate"]) == (10800, 0)
    changes = {name: of["difference"] for name, of in last["versus_baseline"]["outcomes"].items()}
    assert changes == {"read": 9000, "at the inn": 7200, "in time": -1, "far": 1425 - 6000}
    (curve,) = found.as_json()["curves"]
    assert curve["outcomes"]["read"]["ten_minutes"]["difference"] == pytest.approx(600)
    assert found.summary["read_mean_change"].to_pylist() == [None, 3600, 9000]


def test_an_arm_may_remove_what_an_outcome_asks_about(road):
    scenario = road.with_changes({"variants.silence": {"orders.go": None}})
    found = battlesim.study(scenario, 1, variants="silence")
    assert found.runs["read"].to_pylist() == [375, None]
    gone = {"forces.Rear": {"parent": "French HQ", "arm": "infantry", "men": 500}}
    gone |= {"outcomes.lost": {"losses": "Rear"}, "variants.alone": {"forces.Rear": None}}
    gone |= {"outcomes.others": {"losses": "french", "without": "Rear"}}
    found = battlesim.study(road.with_changes(gone), 1, variants="alone")
    assert found.runs["lost"].to_pylist() == found.runs["others"].to_pylist() == [0, 0]


def test_with_no_outcome_a_study_reports_the_margin_and_the_hour(road):
    (arm,) = battlesim.study(road.with_changes({"outcomes": None}), 2).as_json()["arms"]
    assert list(arm["outcomes"]) == ["margin", "decided"]
    assert arm["outcomes"]["margin"]["shares"]["points"]["rate"] == 1
    assert arm["outcomes"]["decided"]["happened"]["rate"] == 0


def test_a_study_file_adds_outcomes_and_the_report_leads_with_one(tmp_path):
    write_road(tmp_path)
    (file := tmp_path / "late.yaml").write_text(
        "scenario: scenario.yaml\nreplications: 12\nset: {outcomes.read: null, end: '07:20'}\n"
        "vary: {orders.go.sent: ['06:00', '07:00']}\n"
        "outcomes:\n  in time: {arrives: Van, at: Inn, by: '07:00', source: <b>Siborne</b>}\n"
    )
    said = pages.typed(f"battlesim study {file} --out {tmp_path / 'out'}")
    assert (said.status, "warning" in said.err) == (0, False)
    time, chance, winner, *_ = findings(battlesim.Study.open(tmp_path / "out"))
    assert "“at the inn” comes at 07:20 on average, against 07:00 in the baseline" in time
    assert "the french side wins 0% of battles, against 0%" in winner
    assert "“in time” comes about in 0% of battles, against 100% in the baseline" in chance
    assert "Source: &lt;b&gt;Siborne" in (tmp_path / "out/report.html").read_text()
    assert (tmp_path / "out/report-charts/outcome-2.png").is_file()
    file.write_text(file.read_text().replace("by: '07:00'", "by: '07:10'"))
    said = pages.typed(f"battlesim study {file} --out {tmp_path / 'out'}")
    assert "outcomes.in time.by' has changed" in said.err


def test_run_prints_them(tmp_path):
    said = pages.typed(f"battlesim run {write_road(tmp_path)}")
    assert said.out.endswith("read: 06:06\nat the inn: 07:00\nin time: yes\n")


def test_a_change_in_every_pair_is_a_finding_though_the_mean_is_in_doubt(road):
    found = battlesim.study(road, 12, vary={"orders.go.delay": [0, 10]})
    read = found.arms["orders.go.delay=10"].versus_baseline.outcomes["read"]
    assert read.adjusted.low < 0 < read.value
    assert "later in 12 of 12 pairs, which is more than luck would give" in findings(found)[0]


def test_an_outcome_that_no_pair_moves_is_said_to_be_the_same(road):
    told = findings(battlesim.study(road, 2, vary={"orders.go.delay": [0, 10]}))
    assert "No change moves “in time” in any pair of battles." in told
