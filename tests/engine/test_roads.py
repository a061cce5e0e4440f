"""Road space, bridges, defiles and pontoons."""

from itertools import pairwise

import pytest
import shapely

from battlesim.core.measures import HOUR, TURN
from battlesim.core.protocols.ground import Way
from battlesim.engine.battle import Battle
from battlesim.engine.world.traffic import Traffic
from tests.engine.stage import at, marches, times, track, where
from tests.support import records

ROAD = ("road", "LINESTRING (0 -20000, 0 30000)")
RIVER = ("river", "LINESTRING (-90000 3000, 90000 3000)")
CROSSING = [ROAD, RIVER, ("bridge", "POINT (0 3000)", "Bridge")]
# Round an island, so that there is no way but over the water.
MOAT = ("river", "LINESTRING (-4000 3000, 4000 3000, 4000 -4000, -4000 -4000, -4000 3000)")
ISLAND = [("road", "LINESTRING (0 0, 0 9000)"), MOAT, ("bridge", "POINT (0 3000)", "Bridge")]
OVER = "{end: 14:00, orders: {go: {to: A, do: march, target: [0, 6000]}}}"
ENGINEERS = """
forces: {Sappers: {parent: Blue HQ, arm: engineers, men: 300, at: [1500, 2400]}}
orders: {span: {to: Sappers, do: bridge, target: [1500, 3000]}}
"""
NAMES = [f"B{number}" for number in range(8)]


def corps(do="march", men=3000, arm="infantry"):
    """Eight brigades in a huddle, each ordered far up the road."""
    forces = ", ".join(
        f"{name}: {{parent: Blue HQ, arm: {arm}, men: {men}, at: [0, {2500 - 150 * number}]}}"
        for number, name in enumerate(NAMES)
    )
    orders = ", ".join(f"{name}: {{to: {name}, do: {do}, target: [0, 29000]}}" for name in NAMES)
    return f"{{end: 20:00, forces: {{A: null, {forces}}}, orders: {{{orders}}}}}"


def crossed(result, unit):
    """The end of the turn in which a unit got over the water."""
    return next(move.t for move in marches(result, unit) if move.y > 3001)


def crossed_at(result, unit):
    return round(track(result, unit).intersection(shapely.from_wkt(RIVER[1])).centroid.x)


@pytest.mark.parametrize("men", [1500, 3000])
def test_columns_take_up_road(story, men):
    result = story(corps(men=men), "end: 11:00", features=[ROAD])
    heads = sorted(where(result, name)[1] for name in NAMES)
    assert heads[0] > 3000
    for behind, ahead in pairwise(heads):
        assert men * 0.4 - 1 <= ahead - behind <= men * 0.4 + 600


def test_a_later_column_keeps_the_pace_of_the_first(story):
    result = story(corps(), "end: 13:00", features=[ROAD])
    assert {where(result, name)[1] - where(result, name, "12:00")[1] for name in NAMES} == {3000}


def test_columns_that_come_to_a_road_from_either_side_both_march_off(story):
    forces = """
    end: 9:00
    forces:
      A: {at: [-150, -20000]}
      B: {parent: Blue HQ, arm: infantry, men: 2400, at: [150, -20000]}
    orders: {a: {to: A, do: march, target: [0, 29000]}, b: {to: B, do: march, target: [0, 29000]}}
    """
    result = story(forces, features=[ROAD])
    assert min(where(result, name)[1] for name in "AB") > -14000


def face_to_face(staged):
    """Two columns on one road, each of which has the other ahead of it."""
    scenario = staged("forces: {B: {parent: Blue HQ, arm: infantry, men: 2400, at: [300, 1600]}}")
    units = Battle(scenario.setup, scenario.rulebook, scenario.doctrines, 0, False).armies.units
    a, b, traffic = units["A"], units["B"], Traffic([])
    ways = {
        a: Way([a.at, (900, 1600)], [0, 900], True),
        b: Way([b.at, (-600, 1600)], [0, 900], True),
    }
    for unit, way in ways.items():
        unit.moved_in = 1
        traffic.note_move(unit, way, marching=True)
    return traffic, ways


def test_of_columns_that_are_each_ahead_of_the_other_one_goes_on(staged):
    traffic, ways = face_to_face(staged)
    made = [traffic.behind_columns(unit, way, list(ways), 1, 600) for unit, way in ways.items()]
    assert [way.efforts[-1] for way in made] == [0, 600]


def test_a_column_that_once_held_another_up_does_not_go_through_it_hours_later(staged):
    traffic, ways = face_to_face(staged)
    a, b = ways
    assert traffic.behind_columns(a, ways[a], [a, b], 1, 600).efforts[-1] == 0
    a.moved_in = b.moved_in = 20
    assert traffic.behind_columns(b, ways[b], [a, b], 20, 600).efforts[-1] == 0


def test_columns_that_meet_pass_each_other(story):
    result = story(
        OVER,
        "forces: {B: {parent: Blue HQ, arm: infantry, men: 2400, at: [0, 5200]}}",
        "orders: {back: {to: B, do: march, target: [0, 0]}}",
        features=[ROAD],
    )
    assert (where(result, "A"), where(result, "B")) == ((0, 6000), (0, 0))


@pytest.mark.parametrize("rules", ["corsican-ogre", "division-commander", "action-dice"])
@pytest.mark.parametrize("do", ["march", "advance"])
@pytest.mark.parametrize("capacity", [3000, 6000, None])
def test_a_corps_takes_the_time_to_cross_that_the_capacity_implies(story, capacity, do, rules):
    setting = f"features: {{Bridge: {{capacity: {capacity}}}}}" if capacity else ""
    result = story(corps(do), setting, f"rules: {rules}", features=CROSSING)
    last = max(crossed(result, name) for name in NAMES)
    assert 0 <= last - 24_000 / (capacity or 6500) * HOUR <= 3 * TURN


def test_a_column_waits_for_its_last_man_at_only_one_of_two_bridges(story):
    second = [
        ("river", "LINESTRING (-90000 4200, 90000 4200)"),
        ("bridge", "POINT (0 4200)", "Far"),
    ]

    def arrival(*more):
        result = story(OVER, "forces: {A: {men: 6500}}", features=[*CROSSING, *more])
        assert where(result, "A") == (0, 6000)
        return max(times(result, "move", unit="A"))

    assert 0 <= arrival(*second) - arrival() <= TURN


def test_horsemen_take_longer_over_a_bridge_than_foot(story):
    foot, horse = (
        crossed(story(OVER, f"forces: {{A: {{arm: {arm}}}}}", features=CROSSING), "A")
        for arm in ("infantry", "light_cavalry")
    )
    assert horse > foot + HOUR


@pytest.mark.parametrize("defile", [("village", "POINT (0 3000)"), ("place", "POINT (0 3000)")])
def test_a_defile_has_a_capacity_too(story, defile):
    result = story(
        corps(), "features: {Gate: {capacity: 4000}}", features=[ROAD, (*defile, "Gate")]
    )
    assert 0 <= max(crossed(result, name) for name in NAMES) - 6 * HOUR <= 3 * TURN


def test_nobody_crosses_before_a_bridge_opens(story):
    result = story(
        OVER,
        """
        features: {Bridge: {opens: "9:00", capacity: 14400}}
        forces: {B: {parent: Blue HQ, arm: infantry, men: 100, at: [900, 4000]}}
        orders: {word: {to: B, do: hold, sent: 6:00}}
        """,
        features=ISLAND,
    )
    assert at("9:10") <= crossed(result, "A") <= at("9:20")
    assert at("9:00") < result.arrivals["word"] < at("9:30")


def test_a_unit_whose_order_is_changed_gives_up_its_place_in_the_queue(story):
    result = story(
        OVER,
        """
        features: {Bridge: {capacity: 1200}}
        forces:
          A: {at: [0, 2900], men: 6000}
          B: {parent: Blue HQ, arm: infantry, men: 200, at: [0, 2000]}
        orders:
          back: {to: A, from: A, do: withdraw, target: [2000, 0], sent: 6:20}
          next: {to: B, do: march, target: [0, 6000], start: 7:00}
        """,
        features=ISLAND,
    )
    assert where(result, "A") == (2000, 0)
    assert crossed(result, "B") <= at("8:00")


def test_a_destroyed_bridge_stops_troops_until_it_is_repaired(story):
    blown = "events: {blown: {at: 6:10, destroy: Bridge}}"
    assert where(story(OVER, blown, features=ISLAND), "A")[1] < 3000
    mended = story(OVER, blown, "events: {mended: {at: 9:00, repair: Bridge}}", features=ISLAND)
    assert at("9:00") < crossed(mended, "A") <= at("9:40")
    assert where(mended, "A") == (0, 6000)


def test_a_queue_stands_still_while_its_bridge_is_down(story):
    narrow = "features: {Bridge: {capacity: 6000}}"
    down = "events: {blown: {at: 7:15, destroy: Bridge}, mended: {at: 9:15, repair: Bridge}}"
    sound, broken = (
        max(crossed(result, name) for name in NAMES)
        for result in (story(corps(), narrow, events, features=ISLAND) for events in ("", down))
    )
    assert broken - sound == pytest.approx(2 * HOUR, abs=TURN)


def test_one_that_goes_round_by_another_bridge_keeps_no_place_at_the_first(story):
    result = story(
        OVER,
        """
        features: {Bridge: {capacity: 1200}}
        events: {blown: {at: 6:25, destroy: Bridge}, mended: {at: 9:00, repair: Bridge}}
        forces:
          A: {at: [0, 2900], men: 6000}
          B: {parent: Blue HQ, arm: infantry, men: 200, at: [0, 2500]}
        orders: {next: {to: B, do: march, target: [0, 5000], start: 9:00}}
        """,
        features=[*CROSSING, ("ford", "POINT (-2500 3000)")],
    )
    assert crossed_at(result, "A") == pytest.approx(-2500, abs=30)
    assert crossed(result, "B") <= at("9:30")


def test_troops_go_round_by_another_bridge(story):
    features = [*CROSSING, ("ford", "POINT (-2500 3000)")]
    result = story(OVER, "events: {blown: {at: 6:10, destroy: Bridge}}", features=features)
    assert crossed_at(result, "A") == pytest.approx(-2500, abs=30)
    assert where(result, "A") == (0, 6000)


@pytest.mark.parametrize("do", ["march", "advance"])
def test_engineers_lay_a_pontoon_bridge_and_troops_cross_it(story, do):
    result = story(OVER, ENGINEERS, f"orders: {{go: {{do: {do}}}}}", features=[MOAT])
    (laid,) = records(result, "event", effect="pontoon")
    assert (laid.x, laid.y) == pytest.approx((1500, 3000), abs=5)
    assert laid.t - marches(result, "Sappers")[-1].t == 2 * HOUR
    assert crossed(result, "A") > laid.t
    assert crossed_at(result, "A") == pytest.approx(1500, abs=30)
    assert where(result, "A") == (0, 6000)


def test_engineers_mend_a_broken_bridge(story):
    result = story(
        OVER,
        ENGINEERS,
        "{events: {blown: {at: 6:00, destroy: Bridge}}, orders: {span: {target: Bridge}}}",
        features=ISLAND,
    )
    (mended,) = times(result, "event", effect="repair", subject="Bridge")
    assert at("9:00") < mended < crossed(result, "A")


def test_engineers_who_are_called_away_finish_nothing(story):
    away = "orders: {off: {to: Sappers, do: withdraw, target: [0, 500], sent: 7:00}}"
    assert not records(story(OVER, ENGINEERS, away, features=[MOAT]), "event")
    expires = "orders: {span: {until: 7:00}}"
    assert not records(story(OVER, ENGINEERS, expires, features=[MOAT]), "event")


def test_an_order_to_a_headquarters_sets_its_engineers_to_work(story):
    result = story(ENGINEERS, "{end: 10:00, orders: {span: {to: Blue HQ}}}", features=[MOAT])
    assert len(records(result, "event", effect="pontoon")) == 1
