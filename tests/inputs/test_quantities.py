import datetime

import pytest

from battlesim.core.measures import DAY, HOUR
from battlesim.inputs.quantities import (
    Clock,
    clock_time,
    degrees,
    kmh,
    metres,
    seconds,
    share,
    whole,
)
from battlesim.scenario.resolve.daylight import sun_times


@pytest.mark.parametrize("typed", [90, "90", "90 min", "1.5h", "1h30m", "1 H 30 min", "5400 s"])
def test_a_duration_has_many_spellings(typed):
    assert seconds(typed) == 5400


def test_bare_numbers_are_metres_and_kmh():
    assert metres(1100) == metres("1.1 km") == metres("1100m") == 1100
    assert kmh(18) == kmh("18 km/h") == kmh("5 m/s") == 18
    assert share("2%") == share(0.02)
    assert seconds("-1h 30min") == -5400


@pytest.mark.parametrize("typed", [225, "225", "225°", "225 degrees", "SW", "s.w.", "South West"])
def test_a_bearing_is_degrees_or_a_point_of_the_compass(typed):
    assert degrees(typed) == 225


@pytest.mark.parametrize("read", [degrees, seconds, metres, kmh, share, whole])
@pytest.mark.parametrize(
    "typed", ["", "soon", "nan", "1e999", "3 parsecs", True, None, [1], "1:30"]
)
def test_nonsense_is_no_quantity(read, typed):
    with pytest.raises(ValueError, match="expected"):
        read(typed)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("6:00", Clock(6 * HOUR)),
        ("06:00", Clock(6 * HOUR)),
        ("6:00am", Clock(6 * HOUR)),
        ("6 p.m.", Clock(18 * HOUR)),
        ("12:00am", Clock(0)),
        ("12:30pm", Clock(12 * HOUR + 1800)),
        ("24:00", Clock(DAY)),
        ("Day 2 06:00", Clock(DAY + 6 * HOUR)),
        ("day 0 23:00:30", Clock(30 - HOUR)),
        ("1849-03-21 06:00", Clock(6 * HOUR, datetime.date(1849, 3, 21))),
    ],
)
def test_clock_times_are_read_and_written_back(typed, expected):
    assert clock_time(typed) == expected == clock_time(str(expected))


@pytest.mark.parametrize(
    "day",
    ["20/04/1809", "20.04.1809", "4/20/1809", "1809/04/20", "20 Apr 1809", "April 20th, 1809,"],
)
def test_a_time_takes_its_date_in_any_form_that_a_date_has(day):
    assert clock_time(f"{day} 08:30") == clock_time("1809-04-20 08:30")


def test_a_time_on_an_ambiguous_date_is_refused():
    with pytest.raises(ValueError, match="write 1809-05-06 or 1809-06-05"):
        clock_time("5/6/1809 08:30")


@pytest.mark.parametrize("typed", [6, "6", 6.3, "25:00", "6:60", "13:00pm", "1849-02-30 06:00"])
def test_a_doubtful_time_is_refused(typed):
    with pytest.raises(ValueError, match=r"time|date"):
        clock_time(typed)


@pytest.mark.parametrize(
    ("month", "day", "latitude", "minutes"),
    # Lengths of day from almanacs: London at the solstices, and the equator at an equinox.
    [(6, 21, 51.5, 16 * 60 + 38), (12, 21, 51.5, 7 * 60 + 50), (3, 20, 0, 12 * 60 + 7)],
)
def test_the_length_of_the_day(month, day, latitude, minutes):
    sunrise, sunset = sun_times(datetime.date(1815, month, day), latitude)
    assert (sunset - sunrise) / 60 == pytest.approx(minutes, abs=3)


def test_the_midnight_sun_does_not_set():
    assert sun_times(datetime.date(1809, 6, 21), 70) == (0, DAY)
