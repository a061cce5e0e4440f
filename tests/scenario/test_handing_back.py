"""What `value` gives means the same to `with_changes`."""

import pickle
from datetime import timedelta
from pathlib import Path

import pytest

import battlesim
from battlesim.core.errors import InputError
from battlesim.scenario.format.schema import ScenarioSpec
from tests.scenario.mill import SCENARIO, collection, feature, loaded

DELAY = "sides.red.order_delay"
ON_THE_GLOBE = """\
start: 14:00
end: 23:00
date: 1806-10-14
map: map.geojson
places: {Camp: [11.48, 50.95]}
sides: {red: {supply: [Camp, [11.47, 50.95]]}, blue: {}}
forces:
  Red HQ: {side: red, arm: hq, at: [11.481, 50.951]}
  Foot: {parent: Red HQ, arm: infantry, men: 2400, arrives: {from: 10:30am, chance: 0.5}}
  Horse: {parent: Red HQ, arm: light_cavalry, men: 600}
  Blue HQ: {side: blue, arm: hq}
  Guard: {parent: Blue HQ, arm: infantry, men: 1800, at: [11.52, 50.95]}
orders:
  go: {to: Horse, do: advance, target: [11.5, 50.95], via: [[11.49, 50.96]], sent: 10:30am}
  back: {to: Horse, do: withdraw, when: {lost: Camp}}
"""


@pytest.fixture(scope="module")
def globe(tmp_path_factory):
    road = feature("road", "LineString", [[11.45, 50.95], [11.55, 50.95]])
    return loaded(tmp_path_factory.mktemp("globe"), ON_THE_GLOBE, {"map.geojson": collection(road)})


@pytest.fixture(scope="module")
def every_key():
    folder = Path(__file__).parents[1] / "release" / "format-1"
    return battlesim.load(folder / "scenario").with_rules(folder / "house-rules.yaml")


def values(scenario, paths):
    """Each of these paths and all that lie under them, with their values."""
    for path in paths:
        try:
            value = scenario.value(path)
        except InputError:  # A default inside something that is not written, and has no path.
            continue
        yield path, value
        if isinstance(value, dict | list | tuple):
            inside = value if isinstance(value, dict) else range(len(value))
            yield from values(scenario, [f"{path}.{key}" for key in inside])


@pytest.mark.parametrize("which", ["globe", "every_key"])
def test_every_value_that_is_handed_back_changes_nothing(request, which):
    scenario = request.getfixturevalue(which)
    sections = [f"rules.{part}" for part in ("command", "movement", "combat", "calibration")]
    found = dict(values(scenario, [*ScenarioSpec.model_fields, *sections]))
    found |= values(scenario, ["forces.Foot.arrives.from", "forces.Foot.arrives.chance"])
    assert len(found) > 200
    # Paths that differ only in a name would repeat one another.
    kinds = {
        (path.split(".")[0], *path.split(".")[2:4], type(value), bool(value)): path
        for path, value in found.items()
    }
    for path in kinds.values():
        assert scenario.with_changes({path: found[path]}).fingerprint == scenario.fingerprint, path
    own = {path: value for path, value in found.items() if not path.startswith("rules.")}
    all_at_once = scenario.with_changes(pickle.loads(pickle.dumps(own)))
    assert all_at_once.fingerprint == scenario.fingerprint


def test_seconds_stay_seconds_in_sums_and_multiples(mill):
    delay, sent = mill.value(DELAY), mill.value("orders.charge.sent")
    doubles = [2 * delay, delay + 600, 3 * delay - delay]
    assert [mill.with_changes({DELAY: d}).value(DELAY) for d in doubles] == [1200] * 3
    for path, value, then in [
        ("orders.recall.sent", sent + delay, 2400),
        ("orders.recall.sent", sent - 3600, -1800),
        ("orders.recall.sent", mill.value("start"), 0),
        ("orders.recall.delay", mill.value("end") - sent, 9000),
    ]:
        assert mill.with_changes({path: value}).value(path) == then


def test_a_plain_number_is_still_minutes(mill):
    delay = mill.value(DELAY)
    for same in delay / 60, delay // 60, delay * (1 / 60), timedelta(seconds=delay), f"{delay} s":
        assert mill.with_changes({DELAY: same}).value(DELAY) == 600
    assert mill.with_changes({DELAY: 600}).value(DELAY) == 36_000


def test_a_position_may_be_given_to_another_force(globe):
    there = globe.value("forces.Guard.at")
    moved = globe.with_changes({"forces.Horse.at": there})
    assert moved.value("forces.Horse.at") == pytest.approx(there, abs=0.001)


def test_one_key_of_a_whole_entry_may_be_changed(globe):
    edited = globe.with_changes({"forces.Foot": globe.value("forces.Foot") | {"men": 900}})
    assert edited.fingerprint == globe.with_changes({"forces.Foot.men": 900}).fingerprint


def test_a_default_that_is_written_out_no_longer_follows_its_parent(mill, globe):
    changed = mill.with_changes({"forces.Red HQ.aides": 3}).with_changes({"sides.red.aides": 9})
    assert changed.value("forces.Red HQ.aides") == 3
    stays = {"forces.Horse.at": globe.value("forces.Horse.at"), "forces.Red HQ.at": "Camp"}
    at = globe.with_changes(stays).value("forces.Horse.at")
    assert at == pytest.approx(stays["forces.Horse.at"], abs=0.001)


def test_the_present_value_undoes_an_earlier_change_of_the_same_call(mill):
    changed = mill.with_changes({"sides.red": {"aides": 7}, DELAY: mill.value(DELAY)})
    assert (changed.value("sides.red.aides"), changed.value(DELAY)) == (7, 600)


def test_a_rulebook_of_ones_own_may_have_a_shipped_ones_name(tmp_path):
    text = SCENARIO.replace("corsican-ogre", "simplicity.yaml")
    own = loaded(tmp_path, text, {"simplicity.yaml": "extends: corsican-ogre\ntitle: Mine"})
    assert own.with_rules(own.value("rules")).rulebook.title == "Mine"
    assert own.with_rules("simplicity").rulebook.title != "Mine"
