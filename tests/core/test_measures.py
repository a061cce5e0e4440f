import pytest

from battlesim.core.measures import HOUR, MINUTE, bearing, clock, heading, span
from battlesim.core.units import Unit, aspect, gap


def line(x, y, facing=0):
    """A front of 300 m."""
    fx, fy = heading(facing)
    return Unit("A", "blue", "infantry", "foot", None, 2500, 2500, x, y, fx=fx, fy=fy, frontage=300)


def test_the_clock_names_any_day_but_the_first():
    hours = [0, 1 / 6, 18, -8]
    assert [clock(6 * HOUR, h * HOUR) for h in hours] == [
        "06:00",
        "06:10",
        "day 2 00:00",
        "day 0 22:00",
    ]


def test_a_span_is_told_to_the_nearest_minute():
    spans = [span(s) for s in (25 * MINUTE + 10, 2 * HOUR, 65 * MINUTE, HOUR - 1)]
    assert spans == ["25 min", "2 h", "1 h 05 min", "1 h"]


@pytest.mark.parametrize(("degrees", "vector"), [(0, (0, 1)), (90, (1, 0)), (270, (-1, 0))])
def test_bearings_are_the_compass_s(degrees, vector):
    assert heading(degrees) == pytest.approx(vector)
    assert bearing(*vector) == pytest.approx(degrees)


def test_range_is_measured_to_the_nearest_point_of_a_front_and_is_the_same_both_ways():
    ours = line(0, 0)
    for theirs, metres in [(line(100, 200, 180), 200), (line(450, 400, 180), 500)]:
        assert gap(ours, theirs) == gap(theirs, ours) == pytest.approx(metres)


def test_a_line_has_a_front_two_flanks_and_a_rear_and_a_square_is_all_front():
    target = line(0, 0)
    attackers = [line(200, 100), line(300, 100), line(-300, -100), line(0, -50)]
    assert [aspect(a, target) for a in attackers] == ["front", "flank", "flank", "rear"]
    target.formation = "square"
    assert {aspect(a, target) for a in attackers} == {"front"}
