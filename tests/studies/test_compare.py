"""Runs beside the record, on the march that is worked out in `road.py`."""

import json
import re
from dataclasses import replace

import pytest

import battlesim
from battlesim.scenario.record import read_record, record_beside
from tests import pages
from tests.studies.road import write_road

RECORD = """\
winner: French
margin: points
losses:
  french: {men: 100, prisoners: 40, source: ours}
  prussian: 2,400
events:
  winner: {arrives: Van, at: Inn, time: "06:30", source: <i>Siborne</i>}
  read: {received: go, time: "06:10"}
  the inn falls: {holds: Inn, side: french, time: "07:15"}
  first shot: {fights: Van, time: "08:00"}
"""
OF_VERSION_0_1 = """\
winner: french
losses:
  french: {men: 100, without: [Van], basis: ours}
arrivals:
  passes: {force: Van, at: Inn, within: 1 km, time: 6:30, key: true, basis: ours}
  fights: {force: Van, time: 8:00, basis: ours}
orders:
  go: {time: 6:15, basis: Rose}
"""


@pytest.fixture
def folder(tmp_path):
    write_road(tmp_path)
    (tmp_path / "record.yaml").write_text(RECORD)
    return tmp_path


def timings(told):
    keys = "name", "record", "median", "minutes_late", "happened"
    return [tuple(event[key] for key in keys) for event in told["events"]]


def test_the_runs_are_measured_in_the_terms_of_the_record(folder):
    said = pages.typed(f"battlesim compare {folder} -n 3 --json --chart {folder / 'chart.svg'}")
    told = json.loads(said.out)
    assert (told["winner"]["side"], told["winner"]["rate"], told["margin"]["rate"]) == (
        "french",
        1,
        1,
    )
    assert [told["losses"]["prussian"][key] for key in ("record", "median", "ratio")] == [
        2400,
        0,
        0,
    ]
    assert timings(told) == [
        ("read", 600, 375, -3.75, 1),
        ("winner", 1800, 3600, 30, 1),
        ("the inn falls", 4500, 3600, -15, 1),
        ("first shot", 7200, None, None, 0),
    ]
    assert "the inn falls" in (folder / "chart.svg").read_text()
    printed = pages.typed(f"battlesim compare {folder} -n 1").out
    assert re.search(r"winner +06:30 +07:00 \[07:00, 07:00\] +\+30 +100%", printed)
    assert "winner: <i>Siborne</i>" in printed
    assert re.findall(r"prisoners +(\d+) +(\d+) ", printed) == [("40", "0")]
    assert told["losses"]["french"]["prisoners"] == {"record": 40, "median": 0, "low": 0, "high": 0}
    assert told["findings"][1].endswith("Missing from half the runs or more: “first shot”.")


def test_a_record_of_the_first_release_is_still_read(folder):
    (old := folder / "old.yaml").write_text(OF_VERSION_0_1)
    told = battlesim.compare(folder, 1, record=old).as_json()
    assert [row[:3] for row in timings(told)] == [
        ("go", 900, 375),
        ("passes", 1800, 3000),
        ("fights", 7200, None),
    ]
    assert told["events"][0]["source"] == "Rose"


def test_never_is_later_than_any_time_and_losses_have_a_median(folder):
    found = battlesim.compare(folder, 3)
    runs, (read, *_) = found.study.runs, found.history.events
    for column, cells in {
        read.outcome: [None, 600, 4200],
        found.history.losses["french"].outcome: [10, 49, 900],
        "winner": ["french", "prussian", "draw"],
    }.items():
        runs = runs.set_column(runs.column_names.index(column), column, [cells])
    told = replace(found, study=replace(found.study, runs=runs)).as_json()
    assert timings(told)[0] == ("read", 600, 4200, 60, 2 / 3)
    assert (told["events"][0]["low"], told["events"][0]["high"]) == (600, None)
    assert (told["losses"]["french"]["ratio"], told["losses"]["french"]["median_if_won"]) == (
        0.49,
        10,
    )
    assert told["winner"]["rate"] == 1 / 3


def test_a_what_if_may_remove_what_the_record_names(folder):
    found = battlesim.compare(folder, 1, changes={"orders.go": None, "start": "05:00"})
    assert timings(found.as_json())[0] == ("read", 4200, None, None, 0)


def test_a_what_if_may_change_the_scenarios_own_outcomes(folder):
    write_road(folder, "variants:\n  late: {orders.go.sent: '07:00', outcomes.in time.by: '09:00'}")
    assert timings(battlesim.compare(folder, 1, variant="late").as_json())[0][2] == 3975


HELD = "  held: {holds: Mill, side: prussian, time: '08:50'}\n"
LOST = "  lost: {holds: Mill, side: french, time: '08:00'}\n"


@pytest.mark.parametrize(
    ("more", "warning"),
    [
        (
            "  late: {breaks: Guard, time: '09:10'}",
            "events.late: this comes after the scenario's end",
        ),
        (HELD, "line 11: events.held: the prussian side has it from the start"),
        (HELD.replace("holds", "takes"), None),
        (HELD + LOST, None),
    ],
)
def test_an_event_that_no_faithful_run_would_match_draws_a_warning(folder, more, warning):
    (folder / "record.yaml").write_text(RECORD + more)
    warnings = read_record(folder / "record.yaml", battlesim.load(folder)).warnings
    assert [warning in each for each in warnings] == [True] * bool(warning)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("French", "frnch", "line 1: winner: unknown side 'frnch'; did you mean 'french'"),
        ("fights: Van", "fights: Vam", "line 10: events.first shot: unknown force or side 'Vam'"),
        ("at: Inn", "at: Im", "events.winner: unknown place 'Im'"),
        ("received: go", "received: og", "events.read: unknown order 'og'"),
        ('"08:00"', "teatime", "events.first shot.time: expected a time"),
        ('"08:00"', '"05:00"', "events.first shot: 05:00 is before the start"),
        ("fights: Van, ", "", "say what happened"),
        ('time: "08:00"', 'by: "08:00"', "an event has no deadline; write `time`"),
        ("French", "draw", "margin: 'points' does not go with the winner 'draw'"),
        ("margin: points", "margin: draw", "'draw' does not go with the winner 'french'"),
        ("men: 100", "lost: 100", "losses.french.lost: unknown key"),
    ],
)
def test_a_faulty_record_is_refused_but_stops_no_replay(folder, right, wrong, message):
    (folder / "record.yaml").write_text(RECORD.replace(right, wrong))
    said = pages.typed(f"battlesim compare {folder}")
    assert (said.status, message in said.err) == (2, True), said.err
    if wrong == "frnch":
        said = pages.typed(f"battlesim run {folder} --replay {folder / 'page.html'}")
        assert (said.status, "the replay leaves the record out" in said.err) == (0, True)


def test_a_battle_with_no_record_says_so():
    said = pages.typed("battlesim compare village-assault")
    assert (said.status, "has no record.yaml beside it" in said.err) == (2, True)


def test_the_replay_marks_the_events_on_its_clock(folder):
    pages.typed(f"battlesim run {folder} --replay {folder / 'page.html'}")
    marks = re.findall(r'"recorded".*?title="(.*?)"', (folder / "page.html").read_text())
    assert marks[:2] == [
        "06:10 In the record: read.",
        "06:30 In the record: winner (&lt;i&gt;Siborne&lt;/i&gt;).",
    ]


@pytest.mark.parametrize(
    "path", sorted(pages.ROOT.glob("models/*/*/record.yaml")), ids=lambda path: path.parent.name
)
def test_each_shipped_record_fits_its_scenario(path):
    scenario = battlesim.load(path.parent)
    history = read_record(record_beside(scenario), scenario)
    assert history.losses.keys() == scenario.setup.men.keys()
    assert history.warnings == ()
