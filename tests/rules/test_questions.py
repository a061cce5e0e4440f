"""No question that a rule may ask changes the battle, and no rule changes a unit."""

import json

import pytest

import battlesim
from battlesim.core.plugins import find
from battlesim.core.protocols.field import Field, Tactics
from battlesim.core.protocols.ground import Going, Ground
from battlesim.scenario import library
from tests.pages import own_plugins
from tests.rules import nosy

NOT_QUESTIONS = {"admit", "note"}  # One books a place at a gate, and the other writes to the log.

# All three arms meet at close quarters, a reserve crosses a bridge, and an attack is recalled.
SCENARIO = """
start: "06:00"
end: "07:20"
map: {files: [map.geojson], crs: local}
sides:
  blue: {doctrine: scripted, instant_messages: true, break_point: 1}
  red: {doctrine: scripted, break_point: 1}
forces:
  Blue HQ: {side: blue, arm: hq, leader: excellent, at: [0, -900]}
  Foot: {parent: Blue HQ, arm: infantry, men: 3000, quality: good, at: [0, -600]}
  Horse: {parent: Blue HQ, arm: heavy_cavalry, men: 1200, at: [600, -600]}
  Reserve: {parent: Blue HQ, arm: infantry, men: 1600, at: [0, -1900]}
  Flankers: {parent: Blue HQ, arm: infantry, men: 800, at: [-2500, -1000]}
  Red HQ: {side: red, arm: hq, at: [0, 600]}
  Line: {parent: Red HQ, arm: infantry, men: 1600, quality: poor, at: [0, 0]}
  Guns: {parent: Red HQ, arm: foot_artillery, men: 100, guns: 4, at: [600, 0]}
orders:
  attack: {to: Foot, do: advance, target: Line}
  charge: {to: Horse, do: advance, target: Guns}
  follow: {to: Reserve, do: support, target: Foot}
  outflank: {to: Flankers, do: advance, target: [-2500, 9000]}
  recall: {to: Flankers, do: withdraw, target: [-2500, -1200], sent: "06:20"}
"""
FEATURES = [
    ("river", "River", "LineString", [[-4000, -1500], [4000, -1500]]),
    ("road", "Road", "LineString", [[0, -3000], [0, 2000]]),
    ("bridge", "Bridge", "Point", [0, -1500]),
    ("woods", "Wood", "Polygon", [[[-700, 200], [-300, 200], [-300, 700], [-700, 200]]]),
]


@pytest.fixture(scope="module")
def scenario(tmp_path_factory):
    folder = tmp_path_factory.mktemp("questions")
    features = [
        {
            "type": "Feature",
            "properties": {"kind": kind, "name": name},
            "geometry": {"type": shape, "coordinates": points},
        }
        for kind, name, shape, points in FEATURES
    ]
    (folder / "map.geojson").write_text(
        json.dumps({"type": "FeatureCollection", "features": features})
    )
    (folder / "scenario.yaml").write_text(SCENARIO)
    with own_plugins():
        battlesim.load_plugin(nosy.__file__)
        yield battlesim.load(folder)


@pytest.mark.parametrize("protocol", [Field, Tactics, Ground, Going])
def test_the_nosy_systems_know_every_question(protocol):
    members = {*dir(protocol), *protocol.__annotations__}
    questions = {name for name in members if not name.startswith("_")} - NOT_QUESTIONS
    assert set(nosy.QUESTIONS[protocol.__name__]) == questions


# Each kind alone too, since a later question can refresh what an earlier one left stale.
@pytest.mark.parametrize("kinds", ["command", "movement", "combat", "command movement combat"])
@pytest.mark.parametrize(
    "rules",
    sorted(library.rulebooks()),
)
def test_asking_every_question_between_all_phases_changes_nothing(scenario, rules, kinds):
    plain = scenario.with_rules(rules)
    paths = [f"rules.{kind}.system" for kind in kinds.split()]
    prying = plain.with_changes({path: f"nosy.{plain.value(path)}" for path in paths})
    asked = find("command", "nosy.simultaneous").asked
    asked.clear()

    expected, found = (battlesim.run(one, seed=1).records for one in (plain, prying))

    assert set(asked) == {(of, name) for of, names in nosy.QUESTIONS.items() for name in names}
    assert {"fire", "melee", "loss"} <= {record.kind for record in expected}
    assert found == expected
