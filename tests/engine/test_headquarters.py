"""Headquarters follow their troops, can be overrun, and are succeeded."""

from math import dist

import shapely

import battlesim
from battlesim.core.measures import MINUTE, TURN
from tests.engine.stage import entry, where
from tests.support import records

# Hussars come upon a headquarters that has no troops near it.
RAID = """
end: 8:00
forces:
  Blue HQ: {leader: good}
  A: {at: [0, -4800]}
  Hussars: {parent: Red HQ, arm: light_cavalry, men: 600, at: [0, 150]}
orders: {go: {to: A, do: hold, sent: 6:15}}
"""


def posts(result, name="Blue HQ"):
    return [(move.x, move.y) for move in records(result, "headquarters_moved", headquarters=name)]


def raids(scenario, n=30):
    return [battlesim.run(scenario, seed) for seed in range(n)]


def test_a_headquarters_stays_while_its_troops_do(story):
    assert not posts(story())


def test_it_follows_them_when_they_march(story):
    result = story("orders: {go: {to: A, do: march, target: [0, 9000]}}")
    assert 0 < where(result, "A")[1] - posts(result)[-1][1] <= 1000


def test_it_goes_to_a_reinforcement_that_has_become_its_main_body(story):
    result = story(
        """
        forces:
          B: {parent: Blue HQ, arm: infantry, men: 9000, at: [5000, 0], arrives: 7:00}
        """
    )
    assert records(result, "headquarters_moved")[0].t == 6 * TURN
    assert dist(posts(result)[-1], (5000, 0)) <= 1000


def test_it_keeps_its_troops_between_itself_and_the_enemy_when_they_fall_back(story):
    result = story(
        "forces: {Blue HQ: {at: [0, 1500]}, Z: {at: [0, 2500]}}",
        "orders: {go: {to: A, do: withdraw, target: [0, 550]}}",
    )
    assert posts(result)[-1][1] < where(result, "A")[1]


def test_it_stays_among_troops_who_have_the_enemy_between_them_and_home(story):
    cut_off = "forces: {Blue HQ: {at: [0, 1700]}, Z: {at: [0, 600]}}"
    onward = "orders: {go: {to: A, do: withdraw, target: [1100, 1900]}}"
    rear, among = (
        dist(posts(result)[-1], where(result, "A"))
        for depot in (9000, -9000)
        for result in [story(cut_off, onward, f"sides: {{blue: {{supply: [[0, {depot}]]}}}}")]
    )
    assert among < 300 < rear


def test_it_sets_out_only_after_the_time_until_which_it_stays(story):
    march = "orders: {go: {to: A, do: march, target: [0, 9000]}}"
    assert records(story(march), "headquarters_moved")[0].t < 6 * TURN
    result = story(march, "forces: {Blue HQ: {stays_until: '7:30'}}")
    assert records(result, "headquarters_moved")[0].t == 10 * TURN
    assert 0 < where(result, "A")[1] - posts(result)[-1][1] <= 1000


def test_one_that_stays_still_flees(story):
    assert posts(story(RAID, "forces: {Blue HQ: {stays_until: '8:00'}}"))


def test_it_crosses_a_river_by_the_bridge(story):
    river = ("river", "LINESTRING (-40000 3000, 40000 3000)")
    result = story(
        "{end: 12:00, orders: {go: {to: A, do: march, target: [0, 6000]}}}",
        features=[river, ("bridge", "POINT (2000 3000)")],
    )
    assert dist(posts(result)[-1], (0, 6000)) <= 1000
    assert shapely.LineString(posts(result)).distance(shapely.Point(2000, 3000)) < 750


def test_one_far_detachment_does_not_drag_it_from_the_main_body(story):
    result = story(
        "forces: {B: {parent: Blue HQ, arm: light_cavalry, men: 600, at: [300, 1600]}}",
        "orders: {go: {to: B, do: march, target: [20000, 0]}}",
    )
    assert not posts(result)


def test_it_rides_from_the_enemy_and_is_sometimes_overrun(staged):
    results = raids(staged(RAID))
    assert all(dist(posts(result)[0], (0, 150)) > 400 for result in results)
    assert {len(records(result, "leader_fell")) for result in results} == {0, 1}


def test_troops_about_it_keep_it_safe(staged):
    guarded = staged(RAID, "{end: 6:10, forces: {A: {at: [0, 20]}}}")
    causes = [fall.cause for result in raids(guarded) for fall in records(result, "leader_fell")]
    assert "overrun by Hussars" not in causes


def test_nothing_is_written_until_a_lesser_man_has_taken_over(staged):
    result = next(result for result in raids(staged(RAID)) if records(result, "leader_fell"))
    (fall,), (succession,) = records(result, "leader_fell"), records(result, "leader_replaced")
    assert (fall.t, succession.t, succession.leader) == (TURN, TURN + 30 * MINUTE, "average")
    assert entry(result, "go").writing == 25 * MINUTE
    assert entry(result, "go").fate == "obeyed"


def test_a_rider_finds_a_headquarters_that_has_moved(story):
    result = story(
        """
        end: 12:00
        forces:
          B: {parent: Blue HQ, arm: infantry, men: 9000, at: [0, -300]}
          Division: {parent: Blue HQ, arm: hq, at: [0, 8000]}
          A: {parent: Division, at: [0, 8300]}
        orders:
          off: {to: A, do: march, target: [6000, 8300]}
          go: {to: Division, do: hold, sent: 6:30}
        """
    )
    assert entry(result, "go").searching > 0
    assert entry(result, "go").fate == "obeyed"
