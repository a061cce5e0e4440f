"""Heights, sight lines and cover."""

import random
from math import cos, dist, radians, sin

import numpy as np
import pytest
from shapely import LineString

from battlesim.core.maps import Elevation
from battlesim.terrain.sight import skyline
from tests.terrain.maps import VILLAGE_AND_RIDGE, block, ground_of, line, spot

HILL = block("hill", -500, -500, 500, 500, height=40)


def test_a_hill_rises_smoothly_from_its_edge_to_its_height():
    ground = ground_of(HILL)
    heights = [ground.height(x, 0) for x in range(-600, 1, 10)]
    assert heights[:11] == pytest.approx([0] * 11, abs=1e-6)
    assert heights[-1] == pytest.approx(40, abs=0.01)
    assert 0 <= min(np.diff(heights)) <= max(np.diff(heights)) < 1.5


@pytest.mark.parametrize(
    "hill", [spot("hill", 0, 0, height=30), line("hill", (0, -900), (0, 900), height=30)]
)
def test_a_hill_drawn_as_a_point_or_a_line_has_slopes(hill):
    ground = ground_of(hill)
    assert [round(ground.height(x, 0)) for x in (0, 150, 300)] == [30, 15, 0]


def test_nested_hills_are_contours_in_either_order():
    knoll = block("hill", 100, -100, 300, 100, height=70)
    for ground in (ground_of(HILL, knoll), ground_of(knoll, HILL)):
        assert [round(ground.height(x, 0)) for x in (500, 400, 300, 200)] == [0, 20, 40, 70]


def test_hills_add_to_an_elevation_grid_whose_edge_carries_on():
    metres = np.tile(np.arange(200, 241, 2, dtype=np.float32), (21, 1))
    metres[0, 0] = np.nan
    ground = ground_of(HILL, elevation=Elevation(-1000, -1000, 100, metres))
    assert ground.height(730, 0) == pytest.approx(234.6)
    assert ground.height(0, 0) == pytest.approx(260, abs=0.01)
    assert ground.height(9000, 0) == 240
    assert 200 <= ground.height(-1000, -1000) <= 202


def test_a_ridge_in_the_elevation_grid_hides():
    metres = np.zeros((21, 21), np.float32)
    metres[:, 10] = 20
    ground = ground_of(elevation=Elevation(-1000, -1000, 100, metres))
    assert not ground.in_sight(-500, 0, 500, 0)
    assert ground.in_sight(-500, 0, -200, 600)


def test_a_hill_hides_but_a_swell_below_the_eye_does_not():
    assert not ground_of(HILL).in_sight(-900, 0, 900, 0)
    assert ground_of(HILL).in_sight(-900, 600, 900, 600)
    assert ground_of(HILL).in_sight(-1500, 0, 0, 0)
    assert ground_of(spot("hill", 0, 0, height=2)).in_sight(-900, 0, 900, 0)


def test_one_sees_over_woods_from_a_hill_but_not_close_behind_them():
    woods = block("woods", 700, -500, 900, 500)
    assert not ground_of(woods).in_sight(0, 0, 2500, 0)
    assert ground_of(woods, HILL).in_sight(0, 0, 2500, 0)
    assert not ground_of(woods, HILL).in_sight(0, 0, 1000, 0)


def test_the_middle_of_a_small_village_is_seen_from_all_round():
    ground = ground_of(VILLAGE_AND_RIDGE[0])
    for angle in map(radians, range(0, 360, 5)):
        assert ground.in_sight(0, 0, 900 * cos(angle), 900 * sin(angle))
    assert not ground.in_sight(-400, 0, 400, 0)


@pytest.mark.parametrize(("kind", "near", "far"), [("woods", 100, 200), ("village", 200, 350)])
def test_troops_see_a_short_way_through_what_they_stand_in(kind, near, far):
    ground = ground_of(block(kind, 0, -2000, 2000, 2000))
    assert ground.in_sight(near, 0, -800, 0)
    assert not ground.in_sight(far, 0, -800, 0)
    assert ground.in_sight(1000, 0, 1000 + near, 0)
    assert not ground.in_sight(1000, 0, 1000 + far, 0)


def test_on_the_flat_sight_between_open_points_is_a_line_that_misses_the_woods():
    woods = [
        block("woods", x, y, x + 333, y + 421) for x, y in ((-907, 13), (211, -703), (89, 611))
    ]
    ground, dice, clear_cases = ground_of(*woods), random.Random(0), 0
    for _ in range(500):
        a, b = ((50 * dice.randint(-30, 30), 50 * dice.randint(-30, 30)) for _ in range(2))
        if ground.terrain(*a) == ground.terrain(*b) == "open":
            # A wood's edge is true to within a post.
            met = {
                any(LineString([a, b]).intersects(f.geometry.buffer(margin)) for f in woods)
                for margin in (-25, 25)
            }
            if len(met) == 1:
                clear_cases += 1
                assert ground.in_sight(*a, *b) != met.pop()
    assert clear_cases > 350


@pytest.mark.parametrize("metres", [3000, 6400, 6450, 30_000])
@pytest.mark.parametrize(("ux", "uy"), [(1, 0), (0, -1), (-1, 1)])
def test_a_hill_or_a_wood_hides_at_any_range_and_far_from_the_origin(metres, ux, uy):
    x, y = 683_150, 5_644_750
    for kind in ("hill", "woods"):
        ground = ground_of(spot(kind, x + 2000 * ux, y + 2000 * uy, height=20))
        assert not ground.in_sight(x, y, x + metres * ux, y + metres * uy)
        assert ground.in_sight(x, y, x - metres * uy, y + metres * ux)


def test_a_slope_does_not_hide_those_who_stand_on_it():
    metres = np.tile(np.arange(0, 410, 10, dtype=np.float32), (41, 1))
    ground, dice = ground_of(elevation=Elevation(-2000, -2000, 100, metres)), random.Random(0)
    assert all(ground.in_sight(*(dice.uniform(-1900, 1900) for _ in range(4))) for _ in range(300))


def test_sight_is_the_same_both_ways_and_in_a_mirror():
    def side(sign):
        return ground_of(
            block("hill", 0, 500, sign * 500, 1300, height=25),
            block("woods", sign * 50, 700, sign * 450, 1250),
            spot("village", sign * -420, -130),
        )

    east, west, dice = side(1), side(-1), random.Random(0)
    for _ in range(1000):
        a, b, c, d = (dice.uniform(-1000, 1500) for _ in range(4))
        assert east.in_sight(a, b, c, d) == east.in_sight(c, d, a, b) == west.in_sight(-a, b, -c, d)


def test_a_sight_index_agrees_with_single_lines_in_python_and_compiled(running):
    dice = random.Random(0)
    points = np.array([[dice.uniform(-3500, 3500) for _ in range(2)] for _ in range(60)])
    eyes, among = np.arange(30), np.arange(30, 60)
    answers = []
    for run in (running.plain, running.compiled):
        run()
        ground = ground_of(HILL, block("woods", 700, -1500, 1500, 500), spot("village", -900, 900))
        glass = ground.sight_index(points)
        nearest, _ = glass.nearest(eyes, among, 3000.0, 0.0)
        for eye in eyes.tolist():
            ranges = {row: dist(points[eye], points[row]) for row in among.tolist()}
            seen = [
                row
                for row, metres in ranges.items()
                if metres <= 3000 and ground.in_sight(*points[eye], *points[row])
            ]
            assert glass.seen(eye, among, 3000.0) == seen
            seen.sort(key=ranges.get)
            assert glass.seen(eye, among, 3000.0, 3) == seen[:3]
            assert nearest[eye] == (seen or [-1])[0]
            answers.append(seen)
    assert answers[:30] == answers[30:]
    assert 100 < sum(map(len, answers[:30])) < 800


def test_sight_is_the_same_after_the_raster_has_been_let_go(monkeypatch):
    def sights():
        ground = ground_of(*(spot("hill", x, 0, height=20) for x in range(0, 40_000, 4000)))
        return [ground.in_sight(x, 0, x + 1500, 0) for x in range(-1000, 40_000, 700)] * 2

    whole = sights()
    monkeypatch.setattr(skyline.Skyline, "kept", 6)
    assert sights() == whole
    assert set(whole) == {True, False}


def test_woods_and_villages_are_cover():
    ground = ground_of(*VILLAGE_AND_RIDGE)
    covers = [ground.cover(at, (-900, 0)) for at in ((0, 0), (200, 900), (-400, 0))]
    assert covers == ["village", "woods", "none"]


@pytest.mark.parametrize("kind", ["wall", "earthwork"])
def test_works_shelter_those_close_behind_them(kind):
    ground = ground_of(line(kind, (0, -300), (0, 300)))
    assert ground.cover((90, 0), (-500, 0)) == kind
    assert ground.cover((0, 0), (-50, 0)) == kind
    assert ground.cover((120, 0), (-500, 0)) == "none"
    assert ground.cover((90, 0), (500, 0)) == "none"
    assert ground.cover((-50, 0), (10, 0)) == "none", "the attacker gains nothing from it"


def test_a_redoubt_shelters_all_round_and_beats_other_cover():
    ground = ground_of(block("earthwork", -150, -150, 150, 150), spot("woods", 0, 0))
    assert {ground.cover((0, 0), foe) for foe in ((900, 0), (0, -900))} == {"earthwork"}
