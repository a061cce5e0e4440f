"""Disputed inputs, on the march that is worked out in `road.py`."""

import json
import re
from statistics import fmean

import pytest

import battlesim
from battlesim.report.study.findings import findings
from battlesim.report.study.page import page_alone
from tests import pages
from tests.studies.road import SENT, write_road

DISPUTED = """\
disputed:
  orders.go.sent: ["06:00", "07:00"]
  forces.Van.turnout: [90%, 110%]
  weather: {one_of: [clear, fog]}
variants:
  on-time: {orders.go.sent: "06:00"}
  late: {orders.go.sent: +30 min}
  silent: {orders.go: null}
"""


@pytest.fixture
def file(tmp_path):
    return write_road(tmp_path, DISPUTED)


@pytest.fixture
def road(file):
    return battlesim.load(file)


def seconds(clock):
    hours, minutes = map(int, clock.split(":"))
    return (hours - 6) * 3600 + minutes * 60


def by_arm(study, column):
    rows = study.runs.to_pylist()
    return {arm: [row[column] for row in rows if row["arm"] == arm] for arm in study.arms}


def test_each_seed_draws_and_an_arm_replaces_or_moves_the_draw(road):
    found = battlesim.study(road, 6, variants="on-time, late, silent")
    sent, turnout = by_arm(found, SENT), by_arm(found, "forces.Van.turnout")
    drawn = [seconds(clock) for clock in sent["baseline"]]
    assert len(set(drawn)) > 3
    assert all(0 <= t <= 3600 for t in drawn)
    assert [seconds(clock) for clock in sent["late"]] == [t + 1800 for t in drawn]
    assert (sent["on-time"], sent["silent"]) == (["06:00"] * 6, [None] * 6)
    assert all(of_arm == turnout["baseline"] for of_arm in turnout.values())
    clear = [weather == "clear" for weather in by_arm(found, "weather")["baseline"]]
    ridden = [read - t for read, t in zip(by_arm(found, "read")["baseline"], drawn, strict=True)]
    assert {t for t, is_clear in zip(ridden, clear, strict=True) if is_clear} == {375}
    assert "and the range of 3 disputed inputs" in found.caveat


def test_a_varied_path_that_is_disputed_has_one_column(road):
    shifted = by_arm(battlesim.study(road, 3, vary={SENT: ["+1h", "+0"]}), SENT)
    plain, late = ([*map(seconds, times)] for times in shifted.values())
    assert late == [t + 3600 for t in plain]
    pinned = by_arm(battlesim.study(road, 2, vary={SENT: ["07:00", "06:00"]}), SENT)
    assert list(pinned.values()) == [["06:00"] * 2, ["07:00"] * 2]


def test_run_replays_any_row_and_can_keep_the_plain_values(file, road):
    (row,) = battlesim.study(road, 1, seed=5).runs.to_pylist()
    told = json.loads(pages.typed(f"battlesim run {file} --seed 5 --json").out)
    assert told["outcomes"]["read"] == row["read"]
    assert told["disputed"] == {path: row[path] for path in road.disputed}
    assert told["sides"]["french"]["men"] == round(4000 * row["forces.Van.turnout"])
    plain = json.loads(pages.typed(f"battlesim run {file} --seed 5 --json --no-disputes").out)
    assert (plain["outcomes"]["read"], plain["sides"]["french"]["men"]) == (375, 4000)
    said = pages.typed(f"battlesim study {file} -n 2 --variant late --no-disputes --json")
    arms = json.loads(said.out)["arms"]
    assert [arm["outcomes"]["read"]["value"] for arm in arms] == [375, 2175]


def test_a_fork_keeps_the_draws_of_the_battle_that_it_continues(road):
    whole = battlesim.run(road, 5)
    for fork_seed in (6, 7):
        fork = battlesim.run(road, 5, fork_at="06:00", fork_seed=fork_seed)
        assert (fork.outcomes, fork.sides) == (whole.outcomes, whole.sides)


@pytest.mark.parametrize(
    ("given", "mean", "below_a_quarter"),
    [([0, 60], 30, 1 / 4), ([0, 15, 60], 25, 1 / 4), ([0, 60, 60], 40, 1 / 16)],
)
def test_draws_are_uniform_or_triangular(road, given, mean, below_a_quarter):
    (dispute,) = road.with_changes({"disputed": {"orders.go.delay": given}}).disputes
    minutes = [int(dispute.draw(seed).removesuffix(" s")) / 60 for seed in range(4000)]
    # Four standard errors: 17.3 min and 0.43, over the root of 4,000.
    assert fmean(minutes) == pytest.approx(mean, abs=1.1)
    assert fmean(m < 15 for m in minutes) == pytest.approx(below_a_quarter, abs=0.028)


def test_a_dispute_of_shifts_follows_the_plain_value(road):
    scenario = road.with_changes({"disputed": {SENT: ["+10 min", "+20 min"]}})
    (dispute,) = scenario.with_changes({SENT: "+1h"}).disputes
    assert str(dispute) == "07:10 to 07:20"


def test_the_ranking_is_by_what_moves_the_effect(tmp_path):
    # The Van is in time if the order is sent by 07:07; or, with 65 min of delay, by 06:02.
    (file := tmp_path / "ask.yaml").write_text(
        f"scenario: {write_road(tmp_path)}\nreplications: 60\nset: {{end: '08:00'}}\n"
        "disputed: {forces.Guard.men: [1000, 3000], orders.go.sent: ['06:00', '08:00']}\n"
        "vary: {orders.go.delay: [0, 65]}\n"
    )
    found = battlesim.study(file, changes={"outcomes.read": None, "outcomes.at the inn": None})
    ranking = found.as_json()["dispute_rankings"][1]
    first, second = ranking["disputes"]
    assert (ranking["outcome"], first["setting"]) == ("in time", SENT)
    assert first["low"] > 0
    assert second["low"] < 0 < second["high"]
    told = "orders.go.sent most moves the effect of orders.go.delay=65 min on “in time”"
    assert told in findings(found)[-1]


def test_rows_are_the_same_serial_pooled_and_resumed(road, tmp_path):
    serial = battlesim.study(road, 4, variants="late").runs
    battlesim.studies.study(road, 2, variants="late", out=tmp_path / "out")
    assert battlesim.study(tmp_path / "out", 4, workers=2).runs.equals(serial)
    assert (tmp_path / "out/report-charts/disputes.svg").is_file()
    other = road.with_changes({"disputed.weather.one_of": ["clear", "rain"]})
    with pytest.raises(battlesim.InputError, match=r"weather\.one_of' has changed"):
        battlesim.study(other, 4, variants="late", out=tmp_path / "out")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("forces.Vam.men: [1, 2]", "line 23: forces.Vam.men: unknown name 'Vam'"),
        ("forces.Van.men: [3000, 2000]", "the values must go from low to high"),
        ("forces.Van.men: [2000, 5000, 3000]", "the values must go from low to high"),
        ("forces.Van.men: 3000", "expected [low, high]"),
        ("forces.Van.men: [1, 2, 3, 4]", "expected [low, high]"),
        ("forces.Van.men: {range: [1, 2], sorce: Rose}", "expected [low, high]"),
        (
            "forces.Van.men: {range: [1, 2], source: {a: b}}",
            "line 23: disputed.forces.Van.men.source",
        ),
        ("weather: [clear, rain]", "write {one_of: [A, B]}"),
        ("weather: {one_of: [clear, hail]}", "unknown value 'hail'"),
        ("forces.Van.turnout: [90%, 900%]", "from 1% to 500%"),
        ("forces: {Van: {men: [1, 2]}}", "write each path as one key"),
        ("start: ['05:00', '06:00']", "this cannot be disputed"),
    ],
)
def test_a_senseless_dispute_is_refused_on_loading(tmp_path, line, message):
    with pytest.raises(battlesim.InputError, match=re.escape(message)):
        battlesim.load(write_road(tmp_path, f"disputed:\n  {line}\n"))


def test_a_source_and_a_note_change_no_draw_and_are_in_the_report(road):
    noted = road.with_changes(
        {
            "disputed": {
                SENT: {"range": ["06:00", "07:00"], "source": "Siborne"},
                "forces.Van.turnout": ["90%", "110%"],
                "weather": {"one_of": ["clear", "fog"], "note": "Two diaries differ"},
            }
        }
    )
    assert noted.fingerprint == road.fingerprint
    assert noted.with_variant("late").disputes == road.with_variant("late").disputes
    page = page_alone(battlesim.study(noted.with_variant("late"), 1))
    assert "Source: Siborne" in page
    assert "Two diaries differ" in page
