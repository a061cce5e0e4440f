"""A time without `pm` is never taken for the small hours where it may be the afternoon."""

import datetime

import pytest

from battlesim.core.measures import HOUR
from battlesim.scenario.snapshot import Archive
from tests.inputs.test_tables import tabled, workbook
from tests.scenario.mill import SCENARIO, TOP, loaded, refusal

SENT = "orders.charge.sent"


@pytest.fixture(scope="module")
def day(mill):
    return mill.with_changes({"start": "11:00", "end": "23:00", SENT: "12:00"})


@pytest.mark.parametrize("typed", ["4:30", "4.30", "4h30", "4:30:00", "day 1 4:30"])
@pytest.mark.parametrize(
    "path", [SENT, "orders.attack.until", "forces.Horse.arrives", "features.Old Bridge.opens"]
)
def test_it_is_refused_with_both_ways_to_write_it(day, path, typed):
    (said,) = refusal(day.with_changes, {path: typed}).splitlines()
    assert said.endswith("11:00 to 23:00; write 16:30 if it is p.m., or 04:30 if it is a.m.")


@pytest.mark.parametrize(
    ("typed", "hour"),
    [
        *(("04:30", 4.5), ("0430", 4.5), ("4:30am", 4.5), (datetime.time(4, 30), 4.5)),
        *(("4:30pm", 16.5), ("10:30", 10.5), ("11:30", 11.5), ("day 0 4:30", -19.5)),
    ],
)
def test_what_is_not_in_doubt_is_read(day, typed, hour):
    assert day.with_changes({SENT: typed}).value(SENT) == (hour - 11) * HOUR


def test_ten_and_eleven_are_in_doubt_in_an_evening_battle(day):
    evening = day.with_changes({"start": "18:00"})
    assert "22:30 if it is p.m., or 10:30am" in refusal(evening.with_changes, {SENT: "10:30"})
    assert evening.with_changes({SENT: "-90 min"}).value(SENT) == -7.5 * HOUR


def test_an_end_and_a_sunset_in_the_morning(day):
    assert "did you mean '16:30' or" in refusal(day.with_changes, {"end": "4:30"})
    assert "write 18:30" in refusal(day.with_changes, {"date": "1800-06-14", "sunset": "6:30"})


def test_a_new_start_puts_no_time_in_doubt_that_was_not(day, tmp_path):
    assert day.value("orders.recall.sent") == -3.5 * HOUR
    text = "start: 11:00\nend: 20:00"

    afternoon = SCENARIO.replace("start: 6:00\nend: 9:00", text)
    assert "line 21: orders.recall.sent: this time is ambiguous" in refusal(
        loaded, tmp_path, afternoon
    )


@pytest.mark.parametrize(("form", "is_read"), [("h:mm", 0), ("hh:mm", 1), ("h:mm AM/PM", 1)])
def test_a_spreadsheets_time_is_as_doubtful_as_it_is_shown(tmp_path, form, is_read):
    def edit(sheet):
        sheet["L4"] = datetime.time(4, 30)
        sheet["L4"].number_format = form

    top = TOP.replace("start: 6:00\nend: 9:00", "start: 11:00\nend: 20:00")
    if is_read:
        assert tabled(tmp_path, workbook(edit), top=top).value("forces.Guns.arrives") == 0
    else:
        said = refusal(tabled, tmp_path, workbook(edit), None, top)
        assert "row 4: forces.Guns.arrives: this time is ambiguous" in said


def test_a_stored_scenario_keeps_the_meaning_that_it_was_fought_with(day):
    archive = Archive()
    stored = archive.snapshot(day)
    stored["scenario"]["orders"]["charge"] |= {"sent": "4:30", "delay": "0min 30min 1h"}
    stored["scenario"]["variants"]["early"] = {SENT: "3:30", "orders.charge.delay": "+5m 5m"}
    opened = archive.scenario(stored, "stored")
    early = opened.with_variant("early")
    assert (opened.value(SENT), opened.value("orders.charge.delay")) == (-6.5 * HOUR, 1.5 * HOUR)
    assert (early.value(SENT), early.value("orders.charge.delay")) == (-7.5 * HOUR, 6000)
    assert "ambiguous" in refusal(opened.with_changes, {SENT: "2:30"})
