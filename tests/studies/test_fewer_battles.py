"""A precision stops each arm on its own, and a long study says how long it will take."""

from itertools import count

import battlesim
from tests import pages
from tests.studies.road import write_road


def test_an_arm_that_is_tight_stops_and_the_folder_keeps_it_so(tmp_path, monkeypatch):
    monkeypatch.setattr("battlesim.studies.plan.precision.FEWEST", 20)
    monkeypatch.setattr("battlesim.studies.plan.precision._STEP", 10)
    near = {"end": "06:20", "forces.Van.at": [0, 5700], "forces.French HQ.at": [100, 5700]}
    road = battlesim.load(write_road(tmp_path)).with_changes(near | {"outcomes": None})
    asked = {"vary": {"sides.french.courier_loss": [0, 1e-9, 0.5]}, "precision": 0.17}
    found = battlesim.studies.study(road, out=tmp_path / "out", **asked)
    baseline, same, risky = (arm.n for arm in found.arms.values())
    assert baseline == risky > same == 20
    assert found.warnings == []
    assert battlesim.Study.open(tmp_path / "out").runs.equals(found.runs)
    assert battlesim.study(tmp_path / "out").saved_in is None


def test_a_long_study_says_once_how_long_it_will_take(tmp_path, monkeypatch):
    minutes = count(step=60)
    monkeypatch.setattr("battlesim.studies.progress.monotonic", lambda: next(minutes))
    monkeypatch.setattr("battlesim.studies.workers.dispatch.LARGEST_CHUNK", 1)
    said = pages.typed(f"battlesim study {write_road(tmp_path)} -n 7 --set end=06:10")
    assert said.err.count("At this pace") == 1
    assert "the 5 that are left will take about 5 min." in said.err
