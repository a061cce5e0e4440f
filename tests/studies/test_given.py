"""Studies of the seeds that went a certain way, on the march that is worked out in `road.py`.

Two riders in five go astray, and the Van is in time unless all of them do.
"""

import json

import pytest

import battlesim
from battlesim.report.study.findings import findings
from tests import pages
from tests.studies.road import write_road

MORE = """\
  slow: {received: go, by: "06:01"}
variants:
  two riders: {orders.go.copies: 2}
  a minute: {orders.go.delay: 1 min}
  a stronger guard: {forces.Guard.men: 2001}
  other points: {objectives.Mill.points: 2}
"""
RISKY = {"sides.french.courier_loss": 0.4, "end": "07:00", "outcomes.in time.by": "07:00"}
LATE = "not in time"


@pytest.fixture
def file(tmp_path):
    return write_road(tmp_path, MORE)


@pytest.fixture
def road(file):
    return battlesim.load(file).with_changes(RISKY)


def test_it_keeps_the_seeds_that_match_and_their_own_battles(road):
    plain = battlesim.study(road, 20, seed=3, variants="two riders").runs.to_pylist()
    lost = [row["seed"] for row in plain if row["arm"] == "baseline" and not row["in time"]][:5]
    found = battlesim.study(road, 5, seed=3, variants="two riders", given=LATE)
    assert found.as_json()["given"] == {"outcomes": [LATE], "kept": 5, "tried": lost[-1] - 2}
    own = found.runs.select(list(plain[0])).to_pylist()
    assert own == [row for row in plain if row["seed"] in lost]
    fresh, control = (found.runs[f"{of}_in time"].to_pylist()[5:] for of in ("fresh", "control"))
    change = found.arms["two riders"].versus_baseline.outcomes["in time"]
    assert change.value == (sum(fresh) - sum(control)) / 5
    assert any(control)


@pytest.mark.statistics
def test_the_rates_are_those_worked_out_by_hand(road):
    found = battlesim.study(road, 100, variants=["two riders", "a minute"], given=LATE)
    told = found.as_json()
    _, riders, minute = told["arms"]

    def near(arm, truth):
        """Three standard errors of a rate in 100 are at most 0.15."""
        return arm["outcomes"]["in time"]["value"] == pytest.approx(truth, abs=0.15)

    assert 100 / told["given"]["tried"] == pytest.approx(0.4, abs=0.1)
    # On its own dice the first rider is still lost. With fresh ones, both have their chance.
    assert near(riders, 0.6)
    assert near(riders["fresh"], 0.84)
    assert near(riders["control"], 0.6)
    change = riders["versus_baseline"]["outcomes"]["in time"]
    assert 0 < change["low"] < 0.24 < change["high"]
    # A minute's delay shuffles nothing, so it would seem far worse than fresh dice alone.
    assert near(minute, 0)
    assert near(minute["control"], 0.6)
    assert minute["versus_baseline"]["outcomes"]["in time"]["difference"] == 0
    assert "in its control" in findings(found)[0]
    assert "That is no finding by itself" in findings(found)[1]
    assert told["curves"] == []


def test_the_past_is_kept_until_the_arms_part(road):
    later = {"variants.late": {"orders.wait": {"to": "Guard", "do": "hold", "sent": "06:30"}}}
    found = battlesim.study(
        road.with_changes(later), 4, variants=["late", "other points"], given=LATE
    )
    rows = found.runs.to_pylist()[4:]
    assert [row["parted"] for row in rows] == [1800] * 4 + [None] * 4
    assert not any(row["fresh_in time"] or row["control_in time"] for row in rows)


def test_rows_are_the_same_serial_pooled_and_resumed(road, tmp_path):
    asked = {"variants": "two riders", "given": LATE, "measures": {"turn": lambda r: r.turns}}
    serial = battlesim.study(road, 5, **asked)
    battlesim.studies.study(road, 2, out=tmp_path / "out", **asked)
    resumed = battlesim.study(road, 5, out=tmp_path / "out", workers=2, **asked)
    assert resumed.runs.equals(serial.runs)
    assert battlesim.Study.open(tmp_path / "out").as_json() == serial.as_json()
    assert "Why the battles differ" in (tmp_path / "out/report.html").read_text()
    assert battlesim.study(tmp_path / "out", 3).manifest.seeds == serial.manifest.seeds[:3]
    with pytest.raises(battlesim.InputError, match="its `given` is 'not in time', not empty"):
        battlesim.study(road, 5, out=tmp_path / "out", **asked | {"given": None})


def test_it_gives_up_when_a_match_is_too_rare(file):
    said = pages.typed(f"battlesim study {file} --set end=06:10 --given slow")
    assert (said.status, "has “slow” in none of 200 seeds" in said.err) == (2, True)


def test_several_are_all_needed(file):
    line = f"battlesim study {file} -n 2 --given 'in time' --given 'Not Slow' --json"
    given = json.loads(pages.typed(line).out)["given"]
    assert given == {"outcomes": ["in time", "not slow"], "kept": 2, "tried": 2}


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("--given 'in tim'", "unknown outcome 'in tim'; did you mean 'in time'"),
        ("--given read", "'read' is a time, not a chance; add `by`"),
        ("--given French", "'french' is a side; name an outcome that is {wins: french}"),
        ("--given slow --given 'not slow'", "no battle has both 'slow' and its opposite"),
        ("--given slow --rules all", "takes one rulebook"),
    ],
)
def test_what_cannot_be_given_is_refused(file, more, message):
    said = pages.typed(f"battlesim study {file} {more}")
    assert (said.status, message in said.err) == (2, True), said.err
