"""Rivers are crossed at crossings, and nowhere else."""

from math import dist
from typing import get_args

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from shapely import Point, Polygon

from battlesim.core.errors import InputError
from battlesim.core.protocols.ground import Crossing
from battlesim.core.words import FeatureKind
from tests.terrain.maps import (
    FOOT,
    GUNS,
    RIDER,
    block,
    gate_names,
    ground_of,
    length,
    line,
    march,
    meetings,
    spot,
)

RIVER = line("river", (0, -20000), (0, 20000))
BROAD_RIVER = block("river", -100, -20000, 100, 20000)
ROAD = line("road", (-3000, 0), (3000, 0), name="High road")
WEST, EAST = (-1000, 0), (1000, 0)


def test_a_road_over_a_river_is_a_bridge_named_after_its_position():
    assert ground_of(RIVER, ROAD).crossings == (Crossing("bridge at 0, 0", "bridge", (0, 0)),)


@pytest.mark.parametrize("river", [RIVER, BROAD_RIVER])
@pytest.mark.parametrize(
    "bridge",
    [
        spot("bridge", 30, 40, "Old bridge"),
        line("bridge", (-120, 20), (120, 25), name="Old bridge"),
        block("bridge", -40, -30, 10, -10, "Old bridge"),
    ],
)
def test_a_named_bridge_drawn_near_the_road_takes_its_place(river, bridge):
    assert ground_of(river, ROAD, bridge).crossings == (Crossing("Old bridge", "bridge", (0, 0)),)


@pytest.mark.parametrize("river", [RIVER, BROAD_RIVER])
@pytest.mark.parametrize("x", [0, 60, -95])
def test_a_ford_with_no_road_reaches_from_bank_to_bank(river, x):
    ground = ground_of(river, spot("ford", x, 700, "Ford"))
    assert ground.crossings[0].at == pytest.approx((0, 700), abs=1)
    way = ground.going(FOOT).walk(WEST, EAST, 9000)
    assert way.arrives and gate_names(way) == ["Ford"]
    assert way.efforts[-1] > length(way) + 50
    assert ground.going({"ford": 0}).route(WEST, EAST) is None


def test_a_road_that_ends_at_the_river_is_no_bridge():
    assert not ground_of(RIVER, line("road", (-900, 0), (0, 0))).crossings
    assert not ground_of(BROAD_RIVER, line("road", (-900, 0), (50, 0))).crossings


def test_a_road_drawn_in_two_halves_is_one_bridge():
    halves = line("road", (-900, 0), (0, 0)), line("track", (0, 0), (900, 300))
    assert len(ground_of(RIVER, *halves).crossings) == 1


@pytest.mark.parametrize("closed", [(), ("Old bridge",)])
def test_a_line_is_open_just_when_it_can_be_traced(closed):
    ground = ground_of(RIVER, ROAD, spot("bridge", 0, 0, "Old bridge")).altered(frozenset(closed))
    going = ground.going(FOOT)
    points = [(x, y) for x in (-900, -3, 0, 400) for y in (-700, 0, 2)]
    traced = {(a, b): going.straight(a, b) is not None for a in points for b in points}
    assert {ends: going.is_open(*ends) for ends in traced} == traced
    assert set(traced.values()) == {True, False}


def test_a_closed_bridge_cuts_the_road_and_a_pontoon_mends_it():
    ground = ground_of(RIVER, ROAD, spot("bridge", 0, 0, "Old bridge"))
    closed = frozenset({"Old bridge"})
    broken = ground.altered(closed)
    assert not broken.crossings
    assert broken.going(RIDER).straight(WEST, EAST) is None
    assert broken.going(RIDER).route(WEST, EAST) is None
    assert broken.going(RIDER).connected(WEST, EAST, []) is None

    pontoon = Crossing("Pontoon", "pontoon", ground.bridge_site((-300, 400)))
    mended = ground.altered(closed, frozenset({pontoon}))
    assert mended.crossings == (Crossing("Pontoon", "pontoon", (0, 400)),)
    going = mended.going(RIDER)
    for way in (
        going.route(WEST, EAST),
        going.walk(WEST, EAST, 9e9),
        going.connected(WEST, EAST, []),
    ):
        assert gate_names(way) == ["Pontoon"] and length(way) < 3000


def test_a_state_is_relative_to_the_unaltered_map_and_is_kept():
    ground = ground_of(RIVER, ROAD)
    closed = frozenset({"bridge at 0, 0"})
    assert ground.altered(closed).altered() is ground
    assert ground.altered(closed).going(FOOT) is ground.altered(closed).going(dict(FOOT))


def test_an_unknown_crossing_or_defile_is_refused():
    ground = ground_of(RIVER, ROAD, spot("bridge", 0, 0, "Old bridge"))
    with pytest.raises(InputError, match="did you mean 'Old bridge'"):
        ground.altered(closed=frozenset({"Old brigde"}))
    with pytest.raises(InputError, match="did you mean 'High road'"):
        ground.altered(defiles=frozenset({"Highroad"}))


def test_there_is_no_bridge_site_far_from_a_river():
    assert ground_of(RIVER).bridge_site((1100, 0)) is None
    assert ground_of(ROAD).bridge_site((0, 0)) is None


def test_a_named_bridge_over_a_stream_is_a_crossing_and_is_waded_when_broken():
    ground = ground_of(line("stream", (0, -900), (0, 900)), ROAD, spot("bridge", 20, 20, "Plank"))
    way = ground.going(FOOT).straight(WEST, EAST)
    assert (gate_names(way), way.efforts[-1]) == (["Plank"], 2000)
    way = ground.altered(frozenset({"Plank"})).going(FOOT).straight(WEST, EAST)
    assert not way.gates and way.efforts[-1] == pytest.approx(1970 + 30 / 0.4, abs=0.1)


def test_a_bridge_over_dry_ground_is_a_crossing_of_its_road():
    ground = ground_of(ROAD, spot("bridge", 0, 40, "Viaduct"))
    assert gate_names(ground.going(RIDER).route(WEST, EAST)) == ["Viaduct"]
    broken = ground.altered(frozenset({"Viaduct"})).going(RIDER)
    assert broken.connected(WEST, EAST, []) is None
    assert broken.walk(WEST, EAST, 2100).arrives


@pytest.mark.parametrize(
    ("feature", "near_end"),
    [
        (spot("bridge", 0, 0, "Gate"), -1),
        (block("village", 200, -150, 500, 150, "Gate"), 200),
        (line("road", (300, 0), (600, 0), name="Gate"), 285),
        (spot("place", 400, 0, "Gate"), 300),
    ],
)
def test_troops_who_queue_at_a_gate_still_have_it_before_them(feature, near_end):
    going = ground_of(RIVER, ROAD, feature).altered(defiles=frozenset({"Gate"})).going(FOOT)
    way = going.walk(WEST, EAST, 9000)
    effort = {name: effort for effort, name in way.gates}["Gate"]
    queue = way.until(effort).points[-1]
    assert queue == pytest.approx((near_end, 0), abs=0.01)
    assert going.walk(queue, EAST, 100).gates[0] == (0, "Gate")
    assert going.route(queue, EAST).gates[0] == (0, "Gate")
    assert "Gate" not in gate_names(going.walk(way.until(effort + 1).points[-1], EAST, 900))


@pytest.mark.parametrize("kind", sorted(set(get_args(FeatureKind)) - {"river", "lake"}))
def test_any_named_feature_that_troops_pass_through_can_be_a_defile(kind):
    for feature in (
        spot(kind, 0, 0, "Gate"),
        line(kind, (-200, 0), (200, 0), name="Gate"),
        block(kind, -50, -50, 50, 50, "Gate"),
    ):
        going = ground_of(feature).altered(defiles=frozenset({"Gate"})).going({})
        assert gate_names(going.walk(WEST, EAST, 9000)) == ["Gate"]


def test_troops_who_pass_a_bridge_along_the_bank_do_not_enter_it():
    assert not ground_of(RIVER, ROAD).going(FOOT).walk((-5, -300), (-5, 300), 900).gates


@pytest.mark.parametrize("x", [-5, -0.3, 0.3, 5])
def test_troops_at_the_waters_edge_stay_on_their_own_bank(x):
    going = ground_of(RIVER, ROAD).going(FOOT)
    way = going.walk((x, 2000), (-100 * x, 2000), 1000)
    assert all(point[0] * x > 0 for point in way.points)


@pytest.mark.parametrize("x", [-800, 800])
def test_troops_sent_to_the_river_itself_stop_on_their_own_bank(x):
    way = ground_of(RIVER, ROAD).going(FOOT).walk((x, 2000), (0, 2000), 9000)
    assert way.arrives and length(way) == pytest.approx(798.5, abs=1)


metres = st.one_of(st.integers(-30, 30).map(lambda n: 100.0 * n), st.floats(-3000, 3000))
places = st.tuples(metres, metres)


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(
    bends=st.lists(metres, min_size=5, max_size=5),
    road=st.lists(places, min_size=2, max_size=3, unique=True),
    ford=st.floats(0.3, 0.7),
    closing=st.booleans(),
    start=places,
    goal=places,
    speeds=st.sampled_from([FOOT, GUNS, RIDER]),
)
def test_no_way_meets_a_river_save_at_an_open_crossing(
    bends, road, ford, closing, start, goal, speeds
):
    river = line("river", *zip(bends, (-6000, -1500, 0, 1500, 6000), strict=True))
    assume(min(river.geometry.distance(Point(end)) for end in (start, goal)) > 0.01)
    at = river.geometry.interpolate(ford, normalized=True)
    features = [river, line("road", *road), spot("ford", at.x + 20, at.y), spot("woods", *road[0])]
    ground = ground_of(*features)
    if closing:
        ground = ground.altered(frozenset({ground.crossings[-1].name}))
    going = ground.going(speeds)

    walks = march(going, start, goal, 700)
    others = [
        going.straight(start, goal),
        going.route(start, goal),
        going.route(start, goal, [road[-1]], keep_to_roads=True),
        going.connected(start, goal, []),
    ]
    for way in filter(None, walks + others):
        for part in (way, way.until(way.efforts[-1] / 2)):
            for meeting in meetings(part, river.geometry):
                assert any(dist(meeting, crossing.at) <= 60 for crossing in ground.crossings)
    if going.passable(*goal) and speeds is not GUNS:  # woods may shut guns in
        west = Polygon([*river.geometry.coords, (-9000, 6000), (-9000, -6000)])
        one_bank = west.contains(Point(start)) == west.contains(Point(goal))
        assert (walks[-1].points[-1] == goal) == (one_bank or bool(ground.crossings))
