"""A river that leaves the map cannot be walked round."""

import pytest
from shapely import LineString

from battlesim.core.maps import Feature
from battlesim.terrain.features.outlets import outlets
from tests.terrain.maps import FOOT, RIDER, gate_names, ground_of, line, march, spot

CORNERS = spot("place", -5000, -5000), spot("place", 5000, 5000)
WEST, EAST = (-1000, 0), (1000, 0)


def drawn(width, *points):
    """A river as a line, or as a polygon of some width."""
    course = LineString(points)
    return Feature("river", course.buffer(width / 2) if width else course)


@pytest.mark.parametrize("width", [0, 200])
@pytest.mark.parametrize("north", [4700, 5000])
def test_a_river_from_rim_to_rim_parts_the_world(width, north):
    ground = ground_of(*CORNERS, drawn(width, (300, -5000), (0, 0), (-200, north)))
    going = ground.going(RIDER)
    for start, goal in ((WEST, EAST), ((-90_000, 200_000), (90_000, 200_000))):
        assert going.straight(start, goal) is None
        assert going.route(start, goal) is None
        assert going.connected(start, goal, []) is None
    assert march(ground.going(FOOT), WEST, EAST, 600)[-1].points[-1][0] == pytest.approx(
        -width / 2, abs=10
    )


@pytest.mark.parametrize("width", [0, 200])
def test_a_river_that_rises_within_the_map_is_walked_round(width):
    way = ground_of(*CORNERS, drawn(width, (0, -5000), (0, 4000))).going(RIDER).route(WEST, EAST)
    assert 4000 < max(y for _, y in way.points) < 4200


@pytest.mark.parametrize("width", [0, 200])
def test_a_bend_in_the_rim_is_no_outlet(width):
    assert not outlets([*CORNERS, drawn(width, (-2000, 0), (0, 4800), (2000, 0))])


def test_a_tributary_that_ends_in_the_rim_is_no_outlet():
    rivers = drawn(0, (-5000, 4800), (5000, 4800)), drawn(0, (0, 0), (0, 4790))
    ends = [outlet.geometry.coords[0] for outlet in outlets([*CORNERS, *rivers])]
    assert ends == [(-5000, 4800), (5000, 4800)]


def test_a_road_in_the_rim_has_a_bridge_over_the_outlet():
    road = line("road", (-900, 4900), (900, 4900))
    ground = ground_of(*CORNERS, drawn(0, (0, -5000), (0, 4700)), road)
    assert gate_names(ground.going(RIDER).route(WEST, EAST)) == ["bridge at 0, 4900"]
