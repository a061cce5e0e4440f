"""What users stored with the first release opens whole.

Nothing in `format-1/` is ever edited. No test here expects a battle to go as it went then.
"""

import csv
import json
import shutil
from collections import defaultdict
from contextlib import chdir
from pathlib import Path

import pandas as pd
import pytest

import battlesim
from tests.pages import own_plugins, typed
from tests.release.promises import FORMAT_1, log_fields

RULEBOOKS = sorted([*FORMAT_1.glob("rulebooks/*.yaml"), FORMAT_1 / "house-rules.yaml"])
ARMS = 4
N = 4


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.setattr("battlesim.report.study.page.drawing.exported", lambda draw: (b"", b""))
    with chdir(shutil.copytree(FORMAT_1, tmp_path / "copy")), own_plugins():
        yield


def printed(line):
    status, out, err = typed(f"battlesim {line} --json")
    assert status == 0, err
    return json.loads(out)


def stored_rows(folder="stored"):
    return pd.read_parquet(Path(folder, "runs")).sort_values(["arm", "seed"], ignore_index=True)


def leave_only_the_stored_study():
    for path in [path for path in Path().iterdir() if path.name != "stored"]:
        shutil.rmtree(path) if path.is_dir() else path.unlink()


def test_the_scenario_means_what_it_did():
    checked = printed("check scenario")
    assert (checked["units"], checked["men"]) == (10, {"austrian": 5400, "french": 8060})
    assert (checked["road_km"], set(checked["features"].values())) == (pytest.approx(7), {1})
    assert len(checked["features"]) == 14
    scenario = battlesim.load("scenario")
    meanings = {
        "end": 9000,
        "sides.french.staff_time": 300,
        "sides.french.report_delay": 120,
        "sides.french.courier_loss": 0.02,
        "sides.austrian.aides": 3,
        "forces.Morand.aides": 4,
        "forces.Morand/1st Brigade.men": 2400,
        "forces.Chasseurs.arrives": 1800,
        "features.Old Bridge.capacity": 12000,
        "orders.span.sent": -600,
        "orders.watch.when.within": 800,
        "rules.command.under_fire": 0.5,
    }
    assert {path: scenario.value(path) for path in meanings} == meanings
    assert scenario.with_variant("weaker").value("orders.commit.sent") == 1800
    assert scenario.with_variant("club").value("rules.command.under_fire") == 2


@pytest.mark.parametrize("rulebook", RULEBOOKS, ids=lambda path: path.stem)
def test_a_rulebook_still_loads_and_fights(rulebook):
    """Those in `rulebooks/` borrow nothing, so a system's new number must have a default."""
    result = battlesim.run("scenario", rules=rulebook, changes={"end": "07:00"}, records=False)
    assert result.rules == rulebook.stem
    assert sum(side.casualties for side in result.sides.values()) > 0


def test_the_plug_ins_still_fight():
    battlesim.load_plugin("plugins.py")
    doctrines = {"sides.austrian.doctrine": "club.restless", "forces.Morand.doctrine": "club.idle"}
    result = battlesim.run("scenario", rules="plugin-rules.yaml", changes=doctrines)
    assert {"club volley", "club melee"} <= {r.rule for r in result.records if r.kind == "ruling"}
    assert "restless" in {r.reason for r in result.records if r.kind == "decision"}


def test_a_study_file_with_a_fork_and_a_sample_still_runs():
    assert [arm["n"] for arm in printed("study sampled.yaml")["arms"]] == [1] * 4


def test_a_reader_of_the_old_log_can_read_a_new_one():
    def types(file):
        found = defaultdict(set)
        for line in map(json.loads, Path(file).read_text(encoding="utf-8").splitlines()):
            for key, value in line.items():
                kind = float if type(value) is int else type(value)
                found[line["kind"], key] |= set() if value is None else {kind}
        return found

    printed("run scenario --log new.jsonl")
    old, new, fields = types("log.jsonl"), types("new.jsonl"), log_fields()
    assert [(kind, key) for kind, key in old if key not in fields[kind]] == []
    assert [field for field in old if old[field] and not new[field] <= old[field]] == []
    assert len(old.keys() & new.keys()) > len(old) / 2


def test_the_stored_study_opens_whole_from_its_folder_alone():
    original = battlesim.load("scenario")
    leave_only_the_stored_study()
    study, rows = battlesim.Study.open("stored"), stored_rows()
    assert len(rows) == ARMS * N
    opened = study.to_pandas().sort_values(["arm", "seed"], ignore_index=True)
    pd.testing.assert_frame_equal(opened[rows.columns], rows)
    with Path("stored/summary.csv").open(newline="") as file:
        for then in csv.DictReader(file):
            now = study.arms[then["arm"]]
            assert now.wins["french"].value == float(then["french_rate"])
            assert now.casualties["french"].value == float(then["french_casualties"])
    baseline, *_, last = (study.scenario(arm) for arm in study.arms)
    assert baseline.fingerprint == original.fingerprint
    assert (last.value("orders.commit.lost"), last.value("sides.french.order_delay")) == (
        True,
        3600,
    )


def test_a_stored_fork_keeps_its_sample_its_measure_and_its_plug_ins():
    study = battlesim.Study.open("stored-fork")
    told = study.as_json()
    assert (told["fork"], told["seed"]) == ({"t": 0, "seed": 0}, 5)
    assert [sample["points"] for sample in told["sensitivity"]] == [3]
    assert study.runs["routed"].null_count == 0
    assert printed("run stored-fork --arm baseline --seed 5 --stored-plugins")["fork"]["t"] == 0
    assert battlesim.load("scenario").with_rules("plugin-rules.yaml").name == told["scenario"]


def test_every_command_reads_the_stored_study():
    leave_only_the_stored_study()
    rows = stored_rows()
    assert [arm["n"] for arm in printed("study stored")["arms"]] == [N] * ARMS
    explained = printed("explain stored --pairs 1 --replay pair.html")
    one, other = (list(rows[rows.arm == explained[arm]].winner) for arm in ("arm", "against"))
    flipped = sum(a != b for a, b in zip(one, other, strict=True))
    assert sum(flip["pairs"] for flip in explained["flips"]) == flipped > 0
    assert printed("run stored --arm baseline --seed 3")["scenario"] == "The bridge at Auen"
    assert typed("battlesim report stored --pairs 1").status == 0
    assert "The bridge at Auen" in Path("stored/report.html").read_text(encoding="utf-8")
    pd.testing.assert_frame_equal(stored_rows(), rows)


def test_the_stored_study_is_extended_only_if_this_build_gives_all_its_rows():
    old = stored_rows()
    printed(f"study stored --out afresh -n {N + 1}")
    afresh = stored_rows("afresh")[old.columns]
    first = afresh[afresh.seed <= old.seed.max()]
    is_same = first.to_json(orient="values") == old.to_json(orient="values")
    status, _, err = typed(f"battlesim study late.yaml --out stored -n {N + 1}")
    assert (status, "does not give its stored row" in err) == ((0, False) if is_same else (2, True))
    pd.testing.assert_frame_equal(stored_rows()[old.columns], afresh if is_same else old)
