"""A study's folder loses nothing."""

import csv
import errno
import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from battlesim.battle import run
from battlesim.core.errors import InputError
from battlesim.studies import Study, StudyError, study
from tests.studies.ford import DELAY, FORD, command, study_command, wait_until

VARY = {DELAY: [0, 20]}


def stored(folder):
    return pd.read_parquet(folder / "runs").sort_values(["arm", "seed"], ignore_index=True)


def parts(folder):
    return {path.name: path.read_bytes() for path in folder.glob("runs/*")}


def test_the_folder_holds_the_record_the_runs_and_a_summary(ford, tmp_path):
    found = study(ford, n=6, vary=VARY, out=tmp_path / "out")
    record = json.loads((tmp_path / "out/study.json").read_text())
    assert (record["format"], record["replications"], len(record["hash"])) == (2, 6, 64)
    pd.testing.assert_frame_equal(stored(tmp_path / "out"), found.to_pandas())
    summary = pd.read_csv(tmp_path / "out/summary.csv")
    assert list(summary["french_rate"]) == pytest.approx(found.summary["french_rate"].to_pylist())


def test_a_larger_n_adds_only_new_runs_and_a_smaller_one_takes_none_away(ford, tmp_path):
    out = tmp_path / "out"
    study(ford, n=4, vary=VARY, out=out)
    before = parts(out)
    larger = study(ford, n=9, vary=VARY, out=out)
    assert before.items() < parts(out).items()
    assert len(stored(out)) == 18
    assert larger.runs.equals(study(ford, n=9, vary=VARY).runs)
    assert study(ford, n=2, vary=VARY, out=out).runs.num_rows == 4
    assert Study.open(out).runs.equals(larger.runs)
    assert list(pd.read_csv(out / "summary.csv")["n"]) == [9, 9]


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_study_resumes_and_ends_as_an_unbroken_one(ford, ford_file, tmp_path, stop):
    out = tmp_path / "out"
    arguments = ford_file, "--vary", f"{DELAY}=0,20 min", "--workers", 2, "--out", out
    with subprocess.Popen(
        command(*arguments, "-n", 10**5),
        stderr=subprocess.PIPE,
        text=True,
        # A shell's background job ignores Ctrl-C, and so would its children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as first:
        try:
            wait_until(lambda: len(parts(out)) >= 4)
            with pytest.raises(InputError, match=f"{out}: another study is writing here"):
                study(ford, n=3, vary=VARY, out=out)
            first.send_signal(stop)
            said = first.communicate(timeout=120)[1]
        finally:
            first.kill()
    if stop == signal.SIGINT:
        assert (first.returncode, "Traceback" in said) == (1, False)
        assert "the same command resumes" in said
    before, n = parts(out), int(stored(out)["seed"].max()) + 20
    assert any("unfinished" in warning for warning in Study.open(out).warnings)
    assert study_command(*arguments, "-n", n).returncode == 0
    assert before.items() < parts(out).items()
    unbroken = study(ford, n=n, vary={DELAY: [0, "20 min"]})
    pd.testing.assert_frame_equal(stored(out), unbroken.to_pandas())


def test_a_full_disk_leaves_only_whole_parts(ford, tmp_path, monkeypatch):
    out, room = tmp_path / "out", iter(range(3))

    def fsync(descriptor):
        if next(room, None) is None:
            os.ftruncate(descriptor, 10)
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        with pytest.raises(StudyError, match="No space left"):
            study(ford, n=20, out=out)
    assert 0 < len(stored(out)) < 20
    assert study(ford, n=20, out=out).runs.equals(study(ford, n=20).runs)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({"seed": 1}, "seed"),
        ({"changes": {"forces.Guard.men": 2999}}, "forces.Guard.men"),
        ({"rules": "corsican-ogre"}, "corsican-ogre"),
        ({"vary": {DELAY: [0, 30]}}, f"{DELAY}=30"),
        ({"measures": {"t": lambda result: result.turns + 1}}, "measure 't'"),
        ({"measures": {}}, "measures"),
    ],
)
def test_changed_inputs_are_refused_by_name(ford, tmp_path, arguments, named):
    first = {"n": 2, "vary": VARY, "out": tmp_path / "out", "measures": {"t": lambda r: r.turns}}
    study(ford, **first)
    before = parts(tmp_path / "out")
    with pytest.raises(InputError, match="other inputs") as refusal:
        study(ford, **first | {"n": 3} | arguments)
    assert named in str(refusal.value)
    assert parts(tmp_path / "out") == before


def test_a_moved_file_and_a_new_comment_are_no_change(ford_file, tmp_path):
    study(ford_file, n=2, out=tmp_path / "out")
    moved = tmp_path / "moved.yaml"
    moved.write_text(f"# A note.\n{FORD}")
    assert study(moved, n=3, out=tmp_path / "out").runs.num_rows == 3


def test_every_arm_is_rebuilt_from_the_folder_alone(tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    for name, y in ("near", 100), ("far", 3000):
        square = [[-900, y - 300], [200, y - 300], [200, y], [-900, y], [-900, y - 300]]
        geometry = {"type": "Polygon", "coordinates": [square]}
        woods = {"type": "Feature", "properties": {"kind": "woods"}, "geometry": geometry}
        collection = {"type": "FeatureCollection", "features": [woods]}
        (home / f"{name}.geojson").write_text(json.dumps(collection))
    (home / "house.yaml").write_text("extends: corsican-ogre\n")
    (home / "ford.yaml").write_text(f"{FORD}map: {{files: [near.geojson], crs: local}}\n")
    maps = [{"files": [f"{name}.geojson"], "crs": "local"} for name in ("near", "far")]
    found = study(
        home / "ford.yaml",
        n=2,
        rules=[home / "house.yaml", "division-commander"],
        variants="stronger",
        vary={"map": maps},
        out=tmp_path / "out",
    )
    shutil.rmtree(home)
    again = Study.open(shutil.move(tmp_path / "out", tmp_path / "elsewhere"))
    assert again.as_json() == found.as_json()
    assert len({again.scenario(arm).fingerprint for arm in again.arms}) == 8
    for row in again.runs.to_pylist():
        replayed = run(again.scenario(row["arm"]), row["seed"])
        assert replayed.sides["british"].casualties == row["british_casualties"]
    later = again.scenario(row["arm"]).with_changes({DELAY: "+5 min"}).with_variant("order-lost")
    assert later.value(DELAY) == 300


def test_a_measure_that_widens_its_type_leaves_one_type_in_all_parts(ford, tmp_path):
    measures = {"x": lambda result: None if result.seed < 2 else result.seed / 2}
    for n in 2, 4:
        study(ford, n=n, measures=measures, out=tmp_path / "out")
    assert list(stored(tmp_path / "out")["x"].fillna(0)) == [0, 0, 1, 1.5]


def test_a_name_like_a_formula_stays_text_in_the_summary(ford, tmp_path):
    named = ford.with_changes({"variants.=cmd": {"forces.Guard.men": 10}})
    study(named, n=2, variants=["=cmd"], out=tmp_path / "out")
    with (tmp_path / "out/summary.csv").open(newline="") as file:
        names = [(row["arm"], row["variant"]) for row in csv.DictReader(file)]
    assert names == [("baseline", ""), ("'=cmd", "'=cmd")]


def test_the_summary_says_what_each_arm_is_as_the_runs_do(ford, tmp_path):
    asked = {
        "variants": ["order-lost"],
        "vary": {"orders.attack.sent": ["6:10"], "weather": ["rain"]},
        "sample": {"points": 2, "ranges": {"sides.french.order_delay": [10, "1h"]}},
    }
    found = study(ford, n=1, out=tmp_path / "out", **asked)
    columns = ["arm", "rules", "variant", *asked["vary"], *asked["sample"]["ranges"]]
    assert found.summary.select(columns).equals(found.runs.select(columns))
    written = pd.read_csv(tmp_path / "out/summary.csv")
    pd.testing.assert_frame_equal(written[columns], found.to_pandas()[columns])
    *_, variant, sent, weather, minutes = written[columns].iloc[-1]
    assert (variant, sent, weather) == ("order-lost", "06:10", "rain")
    assert 10 <= minutes <= 60


@pytest.mark.parametrize("name", ["summary.csv", "study.json", "runs", "report-charts"])
def test_a_users_own_file_is_never_overwritten(ford, tmp_path, name):
    (tmp_path / name).write_text("[1]")
    with pytest.raises(InputError, match=name):
        study(ford, n=1, out=tmp_path)
    assert (tmp_path / name).read_text() == "[1]"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("runs/part-000001.parquet", "PAR1", "is damaged"),
        ("study.json", '{"format": 99}', "needs a later battlesim"),
        ("study.json", '{"format": 1}', "is damaged"),
        ("study.json", "{", "cannot be read"),
    ],
)
def test_a_damaged_folder_is_bad_input(ford, tmp_path, name, content, message):
    study(ford, n=1, out=tmp_path / "out")
    Path(tmp_path, "out", name).write_text(content)
    with pytest.raises(InputError, match=message):
        Study.open(tmp_path / "out")
