"""Orders that pass down a hierarchy, overtake each other, or bind a doctrine."""

import pytest
import shapely

from battlesim.core.measures import MINUTE
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Decision
from battlesim.doctrine.scripted import Scripted
from tests.engine.stage import (
    GUARD,
    NORTH,
    B,
    at,
    entry,
    fought_under,
    marches,
    stance,
    times,
    track,
    where,
)
from tests.support import records

DIVISION = """
forces:
  Division: {parent: Blue HQ, arm: hq, at: [0, 1600]}
  A: {parent: Division, at: [0, 3200]}
"""


def test_a_late_older_order_does_not_undo_a_newer_one(story):
    result = story(
        NORTH,
        """
        orders:
          go: {sent: 6:00, delay: 1h}
          back: {to: A, do: withdraw, target: [0, 500], sent: 6:10}
        """,
    )
    assert result.arrivals["back"] < result.arrivals["go"]
    assert [entry(result, name).fate for name in ("go", "back")] == ["superseded", "obeyed"]
    assert where(result, "A") == (0, 500)


def test_nor_does_it_when_it_comes_by_way_of_a_division(story):
    result = story(
        DIVISION,
        """
        forces: {Division: {at: [6400, 0]}, A: {at: [0, 1600]}}
        end: 12:00
        orders:
          old: {to: Division, do: march, target: [0, 20000], sent: 6:00}
          new: {to: A, from: Blue HQ, do: hold, sent: 6:10}
        """,
    )
    assert result.arrivals["new"] < result.arrivals["old"]
    assert not marches(result, "A")


def test_an_order_may_skip_a_level(story):
    result = story(DIVISION, NORTH, "orders: {go: {from: Blue HQ, sent: 6:00}}")
    assert times(result, "order_received", sender="Blue HQ", to="A") == [20 * MINUTE]


def test_an_order_passes_down_each_level_with_its_own_staff_time_and_ride(story):
    result = story(
        DIVISION,
        """
        sides: {blue: {staff_time: 5}}
        forces:
          Corps: {parent: Blue HQ, arm: hq, at: [0, 800], staff_time: 3, order_delay: 2}
          Division: {parent: Corps}
        orders: {go: {to: Corps, do: march, target: [0, 6000], sent: 6:00}}
        """,
    )
    received = [(r.sender, r.to, r.t / MINUTE) for r in records(result, "order_received")]
    assert received == [("Blue HQ", "Corps", 10), ("Corps", "Division", 20), ("Division", "A", 35)]
    assert where(result, "A") == (0, 6000)


def test_a_top_headquarters_gives_its_order_to_itself_and_passes_it_down(story):
    result = story("orders: {go: {to: Blue HQ, do: march, target: [0, 4000], sent: 6:30}}")
    assert [(r.to, r.t) for r in records(result, "order_received")] == [("A", at("6:40"))]
    assert where(result, "A") == (0, 4000)


def test_the_hours_and_waypoints_of_an_order_pass_down_with_it(story):
    result = story(
        DIVISION,
        """
        orders:
          go:
            to: Division
            do: march
            target: [0, 20000]
            via: [[1000, 3200]]
            start: 7:00
            until: 8:00
            then: {do: withdraw, target: [0, 4000]}
        """,
    )
    assert marches(result, "A")[0].t == at("7:10")
    assert track(result, "A").distance(shapely.Point(1000, 3200)) < 1
    assert where(result, "A") == (0, 4000)


def test_a_division_deploys_side_by_side_in_two_lines(story):
    brigades = ", ".join(
        f"{name}: {{parent: Blue HQ, arm: infantry, men: 2400, at: [{x}, 1600]}}"
        for name, x in (("B", -400), ("C", 400), ("D", 800))
    )
    result = story(
        f"forces: {{{brigades}}}", "orders: {go: {to: Blue HQ, do: hold, target: [200, 4600]}}"
    )
    posts = sorted((where(result, name) for name in "ABCD"), key=lambda post: post[1])
    second, first = posts[:2], posts[2:]
    assert [y for _, y in first] == pytest.approx([4600] * 2, abs=60)
    assert all(4000 < y < 4400 for _, y in second)
    for (one, _), (other, _) in (first, second):
        assert abs(one - other) >= stance(result, "A").frontage


class Meddler(Scripted):
    """Sends every subordinate east, again and again."""

    def decide(self, picture):
        east = Task("march", Place((9000, 1600)))
        return [
            Decision(body.name, east) for body in picture.subordinates if picture.side == "blue"
        ]


def meddled_with(staged, to, settings):
    written = f"orders: {{go: {{to: {to}, sent: 7:00, {settings}}}}}"
    return fought_under(Meddler, staged(DIVISION, NORTH, written))


@pytest.mark.parametrize("to", ["A", "Division"])
def test_no_doctrine_anticipates_replaces_or_repeats_a_binding_order(staged, to):
    assert marches(meddled_with(staged, to, "binding: false"), "A")[0].t < at("7:00")
    bound = meddled_with(staged, to, "binding: true")
    assert marches(bound, "A")[0].t > at("7:10")
    assert [order.order for order in records(bound, "order_written", to=to)] == ["go"]
    assert not marches(meddled_with(staged, to, "binding: true, lost: true"), "A")


def test_a_commander_under_a_binding_order_still_handles_his_own_brigades(staged):
    result = meddled_with(staged, "Division", "binding: true")
    assert times(result, "decision", headquarters="Division", to="A")[0] >= result.arrivals["go"]


@pytest.mark.parametrize("target", ["Guard", "B"], ids=["an enemy out of sight", "a friend"])
def test_a_headquarters_may_be_sent_to_a_force_by_name(story, target):
    result = story(
        DIVISION,
        GUARD,
        B,
        "{end: 12:00, forces: {Guard: {men: 100, at: [-9000, 3200]}, B: {at: [-9000, 1000]}}}",
        f"orders: {{go: {{to: Division, do: advance, target: {target}}}}}",
    )
    assert where(result, "A")[0] < -8000
