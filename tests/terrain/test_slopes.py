"""Slopes slow everybody, and steep ones bar guns and horse, but strand nobody."""

import json
import random
from itertools import pairwise
from math import dist, fsum

import numpy as np
import pytest
from shapely import LineString, box

import battlesim
from battlesim.core.maps import Elevation
from battlesim.scenario import library
from battlesim.terrain.features.slopes import CLIMBERS
from tests.terrain.maps import FOOT, GUNS, VALLEY, block, gate_names, ground_of, length, line, march

BRANCHES = "foot", "horse", "guns"
# Its top is level, and its sides rise 1 in 2.
MESA = (
    block("hill", -600, -600, 600, 600, height=100),
    block("hill", -400, -400, 400, 400, height=100),
)
TOP, SIDE, BELOW = (0, 100), (-500, 100), (-1500, 100)


def grid(height):
    """Heights every 50 m, out to 3 km from the origin."""
    xs, ys = np.meshgrid(*[np.arange(-3000, 3001, 50.0)] * 2)
    return Elevation(-3000, -3000, 50, (height(xs, ys) + 0 * xs).astype(np.float32))


def ramp(gradient, *features):
    """It rises eastward from x = 0 to 1,000."""
    return ground_of(*features, elevation=grid(lambda x, y: gradient * x.clip(0, 1000)))


@pytest.mark.parametrize(
    ("branch", "gradient", "up", "down"),
    [
        ("foot", 0.05, 1200, 1000),
        ("horse", 0.05, 1300, 1000),
        ("guns", 0.05, 1500, 1000),
        ("foot", 0.2, 2200, 1400),
        ("horse", 0.2, 3000, 1800),
        ("guns", 0.2, 4200, 2200),
        ("foot", 0.6, 5400, 3000),
    ],
)
def test_the_effort_of_a_kilometre_up_down_and_along_a_slope(branch, gradient, up, down):
    going, foot, top = ramp(gradient).going({}, branch), (0, 0), (1000, 0)
    assert going.straight(foot, top).efforts[-1] == pytest.approx(up, abs=1)
    for way in (going.walk(foot, top, 9000), going.route(foot, top)):
        # Climbing aslant may spare what steepness adds, but never the height itself.
        assert 1000 + CLIMBERS[branch].climb * 1000 * gradient - 1 < way.efforts[-1] < up + 1
    assert going.straight(top, foot).efforts[-1] == pytest.approx(down, abs=1)
    assert going.straight((500, 0), (500, 1000)).efforts[-1] == pytest.approx(1000)


def test_troops_are_slowed_where_the_slope_is_and_not_before():
    going = ramp(0.1).going({}, "guns")
    ends = [going.walk((-1000, 0), (2000, 0), effort).points[-1][0] for effort in (900, 2000, 3500)]
    assert ends == pytest.approx([-100, 500, 1500], abs=12)


def test_a_gate_beyond_a_climb_keeps_its_place():
    ground = ramp(0.1, line("river", (700, -9000), (700, 9000)), line("road", (-900, 0), (900, 0)))
    way = ground.going({}, "guns").straight((-500, 0), (900, 0))
    ((effort, _),) = way.gates
    assert way.until(effort).points[-1] == pytest.approx((699, 0), abs=0.1)
    assert not ground.going({}, "guns").walk((-500, 0), (900, 0), 1500).gates


def test_level_ground_at_any_height_changes_nothing():
    flat, high = ground_of(*VALLEY), ground_of(*VALLEY, elevation=grid(lambda x, y: 312.7))
    for start, goal in pairwise([(-4500, 300), (4000, 2100), (-1650, -2400), (900, 0)]):
        assert high.going(GUNS, "guns").route(start, goal) == flat.going(GUNS).route(start, goal)


@pytest.mark.parametrize(
    ("gradient", "barred"), [(0.25, []), (0.3, ["guns"]), (0.4, ["horse", "guns"])]
)
def test_steep_ground_bars_guns_first_and_then_horse_but_never_foot(gradient, barred):
    goings = {branch: ramp(gradient).going({}, branch) for branch in BRANCHES}
    assert [b for b in BRANCHES if not goings[b].passable(500, 0)] == barred
    assert [b for b in BRANCHES if not goings[b].straight((1500, 0), (-500, 0))] == barred


@pytest.mark.parametrize("branch", BRANCHES)
def test_a_way_goes_round_a_high_hill_and_straight_over_a_low_one(branch):
    def way(height):
        going = ground_of(block("hill", -500, -500, 500, 500, height=height)).going({}, branch)
        return going.straight((-2000, 0), (2000, 0)), going.walk((-2000, 0), (2000, 0), 9000)

    over, taken = way(75)
    assert not LineString(taken.points).intersects(box(-300, -300, 300, 300))
    assert taken.efforts[-1] < over.efforts[-1] - 75
    assert length(way(10)[1]) == pytest.approx(4000)


def test_a_route_crosses_a_ridge_at_its_pass():
    ridge = grid(lambda x, y: (100 - abs(x) / 5).clip(0) * (abs(y - 1000) / 600).clip(0.1, 1))
    way = ground_of(elevation=ridge).going({}, "guns").route((-2000, 0), (2000, 0))
    crest = LineString(way.points).intersection(LineString([(0, -9000), (0, 9000)]))
    assert crest.y == pytest.approx(1000, abs=250)


@pytest.mark.parametrize("branch", ["horse", "guns"])
def test_only_a_road_takes_guns_and_horse_up_a_steep_hill(branch):
    going = ground_of(*MESA).going({}, branch)
    for goal in (TOP, SIDE):
        assert going.route(BELOW, goal) is None
        assert max(map(abs, march(going, BELOW, goal, 300)[-1].points[-1])) > 560
    going = ground_of(*MESA, line("track", (0, -2000), (0, 0))).going({}, branch)
    for way in (going.route(BELOW, TOP), going.walk(BELOW, TOP, 9000)):
        assert way.points[-1] == TOP
        assert LineString(way.points).intersects(box(-16, -510, 16, -490))


@pytest.mark.parametrize("branch", ["horse", "guns"])
@pytest.mark.parametrize(("start", "goal"), [(TOP, BELOW), (SIDE, BELOW), ((-420, 0), TOP)])
def test_those_placed_on_a_steep_hill_get_off_it(branch, start, goal):
    going = ground_of(*MESA).going({}, branch)
    assert march(going, start, goal, 150, turns=40)[-1].points[-1] == goal
    assert going.route(start, goal, keep_to_roads=True).points[-1] == goal


def test_those_who_come_down_one_steep_hill_cannot_climb_the_next():
    other = (
        block("hill", 1400, -600, 2600, 600, height=100),
        block("hill", 1600, -400, 2400, 400, height=100),
    )
    ground = ground_of(*MESA, *other)
    going = ground.going({}, "guns")
    assert ground.height(*going.walk(TOP, (2000, 0), 99_000).points[-1]) < 20
    assert going.route(TOP, (2000, 0)) is None


def test_being_hauled_down_a_hill_crosses_no_river():
    river, road = line("river", (-900, -9000), (-900, 9000)), line("road", (-1200, 900), (0, 900))
    way = ground_of(*MESA, river, road).going({}, "guns").route(TOP, BELOW)
    assert gate_names(way) == ["bridge at -900, 900"]


@pytest.mark.parametrize("seed", range(3))
def test_in_the_mountains_every_march_ends_and_pays_for_its_climbing(running, seed):
    running.compiled()
    dice = random.Random(seed)
    waves = [[dice.uniform(-1, 1) / 250 for _ in range(2)] for _ in range(5)]
    ground = ground_of(
        block("woods", 0, 0, 500, 900),
        elevation=grid(lambda x, y: sum(40 * np.sin(a * x + b * y) for a, b in waves)),
    )
    for branch, speeds, climb in (("foot", FOOT, 4), ("guns", GUNS, 10)):
        for _ in range(8):
            start, goal = ((dice.uniform(-2000, 0), dice.uniform(-2000, 2000)) for _ in range(2))
            ways = march(ground.going(speeds, branch), start, goal, 400, turns=150)
            end = ways[-1].points[-1]
            assert end == goal or branch == "guns"
            rise = ground.height(*end) - ground.height(*start)
            assert fsum(way.efforts[-1] for way in ways) > dist(start, end) + climb * rise - 100


@pytest.mark.filterwarnings("ignore:.*beyond the map")
@pytest.mark.parametrize("rules", sorted(library.rulebooks()))
def test_under_every_rulebook_foot_climb_a_steep_hill_and_guns_come_down_it(tmp_path, rules):
    features = [
        {
            "type": "Feature",
            "properties": {"kind": "hill", "height": height},
            "geometry": box(-side, -side, side, side).__geo_interface__,
        }
        for side, height in ((600, 100), (400, 100))
    ]
    collection = {"type": "FeatureCollection", "features": features}
    (tmp_path / "map.geojson").write_text(json.dumps(collection))
    (tmp_path / "scenario.yaml").write_text("""
        start: "08:00"
        end: "16:00"
        map: {files: [map.geojson], crs: local}
        sides: {blue: {doctrine: scripted}, red: {doctrine: scripted}}
        forces:
          General: {side: blue, arm: hq, at: [0, 0]}
          Foot: {parent: General, arm: infantry, men: 2000, at: [0, -1200]}
          Guns: {parent: General, arm: foot_artillery, men: 200, guns: 8, at: [-200, 200]}
          Horse: {parent: General, arm: light_cavalry, men: 500, at: [1200, 0]}
          Enemy: {side: red, arm: hq, at: [30000, 0]}
          Far off: {parent: Enemy, arm: infantry, men: 2000, at: [30000, 0]}
        orders:
          up: {to: Foot, do: march, target: [0, -200]}
          down: {to: Guns, do: march, target: [-900, 200]}
          barred: {to: Horse, do: march, target: [200, 0]}
    """)
    records = battlesim.run(tmp_path, 1, rules).records
    ends = {r.unit: (r.x, r.y) for r in records if r.kind == "move"}
    assert dist(ends["Foot"], (0, -200)) < 150
    assert dist(ends["Guns"], (-900, 200)) < 150
    assert 560 < ends["Horse"][0] < 900
