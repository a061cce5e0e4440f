"""The compiled tables against slow, obvious shapely."""

import random

import pytest
import shapely
from shapely import LineString, Point

from battlesim.core.maps import Feature, Map
from battlesim.terrain import MAPS_KEPT, compile_map, road_km
from battlesim.terrain.features.areas import Areas
from tests.terrain.maps import FOOT, VALLEY, VILLAGE_AND_RIDGE, block, ground_of, line, spot


def scattered(seed, count, origin):
    dice = random.Random(seed)
    return [
        (origin + dice.uniform(-3000, 3000), origin + dice.uniform(-3000, 3000))
        for _ in range(count)
    ]


@pytest.mark.parametrize("origin", [0, 5_600_000])
@pytest.mark.parametrize("blobs", [1, 60])
def test_points_and_lines_meet_what_shapely_says(blobs, origin):
    shapes = {
        bit: shapely.multipoints(scattered(bit, blobs, origin))
        .buffer(400, quad_segs=3)
        .difference(shapely.multipoints(scattered(-bit - 9, 20, origin)).buffer(150, quad_segs=1))
        for bit in (1, 2, 1 << 15)
    }
    areas = Areas(shapes)
    for start, end in zip(scattered(5, 200, origin), scattered(6, 200, origin), strict=True):
        assert areas.at(*start) == sum(b for b, s in shapes.items() if s.contains(Point(start)))
        for to in (end, (start[0], end[1]), (end[0], start[1]), (start[0] + 90, start[1] - 40)):
            stretches = list(areas.stretches(start, to))
            for bit, shape in shapes.items():
                metres = sum(ends - begins for begins, ends, mask in stretches if mask & bit)
                expected = LineString([start, to]).intersection(shape).length
                assert metres == pytest.approx(expected, abs=0.01)


def test_the_effort_of_a_straight_line_is_its_metres_of_each_ground_over_their_speeds():
    woods, marsh = block("woods", -900, -500, 0, 700), block("marsh", 300, -2000, 1000, 100)
    going = ground_of(woods, marsh).going(FOOT)
    for start, goal in zip(scattered(1, 100, 0), scattered(2, 100, 0), strict=True):
        path = LineString([start, goal])
        expected = path.length + sum(
            path.intersection(f.geometry).length * (1 / FOOT[f.kind] - 1) for f in (woods, marsh)
        )
        assert going.straight(start, goal).efforts[-1] == pytest.approx(expected, abs=0.5)


@pytest.mark.parametrize(
    ("x", "y", "terrain"),
    [
        (-3200, 0, "woods"),
        (-2500, -500, "open"),
        (1500, 800, "village"),
        (1000, -1000, "marsh"),
        (-1200, 1800, "stream"),
        (-400, -900, "water"),
        (3400, -500, "water"),
        (3000, -500, "open"),
        (1e6, -1e6, "open"),
    ],
)
def test_terrain(x, y, terrain):
    assert ground_of(*VALLEY).terrain(x, y) == terrain


def test_a_point_typed_on_an_edge_is_inside_on_every_side():
    ground = ground_of(*VILLAGE_AND_RIDGE)
    edges = [(-150, 40), (150, 40), (40, 150), (40, -150), (150, 150), (-150, -150)]
    assert {ground.terrain(*at) for at in edges} == {"village"}


def test_a_road_through_a_village_is_both():
    ground = ground_of(*VILLAGE_AND_RIDGE)
    assert ground.terrain(0, 0) == "village"
    assert ground.on_road(0, 10) and ground.on_road(-3000, 900)
    assert not ground.on_road(0, 40)


def test_road_km_counts_each_stretch_once():
    assert road_km(Map(VILLAGE_AND_RIDGE)) == 9
    assert road_km(Map((*VILLAGE_AND_RIDGE, line("track", (0, 0), (3000, 0))))) == 10
    assert road_km(Map()) == 0


def test_maps_are_kept_under_their_digest_and_only_the_last_few():
    features = (spot("woods", 0, 0),)
    first = compile_map(Map(features, digest="kept"))
    assert compile_map(Map(features, digest="kept")) is first
    assert compile_map(Map(features)) is not compile_map(Map(features))
    for number in range(MAPS_KEPT):
        compile_map(Map(features, digest=f"other {number}"))
    assert compile_map(Map(features, digest="kept")) is not first


def test_a_map_whose_points_are_all_but_in_line_has_a_mesh():
    def thirds(*points):
        return [(x * 20_000 / 3, y * 20_000 / 3) for x, y in points]

    def wide(kind, *points):
        return Feature(kind, LineString(thirds(*points)).buffer(800, quad_segs=2))

    # GEOS 3.14 cannot triangulate this map's nodes as they stand.
    ground = ground_of(
        line("river", *thirds((2, 0), (-2, 1), (3, 0), (3, -2))),
        wide("marsh", (-1, -1), (-2, -2)),
        line("road", *thirds((-1, -1), (-3, -1), (-2, 2))),
        wide("place", (-2, -1), (-1, 3), (1, 2)),
    )
    way = ground.going(FOOT).route((-12_000, -8000), (-8000, -12_000))
    assert way.efforts[-1] > 5700 + 1600
