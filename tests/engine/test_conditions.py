"""An order with `when` is written once its sender believes the condition, and no sooner."""

import pytest

from battlesim.core.measures import MINUTE, TURN
from tests.engine.stage import at, times
from tests.support import records

# The Mill is 8 km from Blue HQ: out of sight, and 50 minutes' ride. B keeps the headquarters home.
OUTPOST = """
end: 12:00
places: {Mill: [0, 8000]}
objectives: {Mill: {points: 1}}
sides: {blue: {break_point: 1}}
forces:
  A: {at: [0, 7000], men: 600}
  B: {parent: Blue HQ, arm: infantry, men: 6000, at: [0, 300]}
"""
RAID = """
forces: {Raider: {parent: Red HQ, arm: infantry, men: 2400, at: [0, 12000]}}
orders: {raid: {to: Raider, do: advance, target: Mill}}
"""
TO_THE_MILL = "orders: {take: {to: A, do: march, target: Mill}}"
RIDE = 40 * MINUTE
"""No news from the outpost can come faster."""


def when(condition, sender="Blue HQ"):
    return f"orders: {{go: {{to: B, from: {sender}, do: hold, when: {condition}}}}}"


def written(result):
    (moment,) = times(result, "order_written", order="go")
    return moment


CONDITIONS = {
    "enemy_near": ("{enemy_near: Mill, within: 500 m}", [RAID]),
    "holds": ("{holds: Mill}", [TO_THE_MILL]),
    "lost": ("{lost: Mill}", [RAID, "objectives: {Mill: {held_by: blue}}"]),
    "shaken": ("{shaken: A}", [RAID, "forces: {A: {at: Mill}}"]),
    "arrived at": ("{arrived: A, at: Mill}", [TO_THE_MILL]),
    "arrived": ("{arrived: A}", ["forces: {A: {arrives: 7:00}}"]),
    "received": ("{received: take}", [TO_THE_MILL, "orders: {take: {sent: 6:00}}"]),
}


def came_true(result, kind):
    if kind == "enemy_near":
        return next(m.t for m in records(result, "move", unit="Raider") if m.y <= 8500)
    if kind == "arrived at":
        return next(m.t for m in records(result, "move", unit="A") if m.y >= 7500)
    return {
        "holds": times(result, "objective", side="blue"),
        "lost": times(result, "objective", side="red"),
        "shaken": times(result, "status", unit="A"),
        "arrived": times(result, "arrived", force="A"),
        "received": times(result, "order_received", order="take"),
    }[kind][0]


@pytest.mark.parametrize("kind", CONDITIONS)
def test_the_order_waits_for_the_news_to_ride_in(story, kind):
    condition, causes = CONDITIONS[kind]
    result = story(OUTPOST, when(condition), *causes)
    assert RIDE <= written(result) - came_true(result, kind) <= RIDE + 2 * TURN


@pytest.mark.parametrize("kind", CONDITIONS)
def test_with_instant_messages_it_is_written_at_once(story, kind):
    condition, causes = CONDITIONS[kind]
    result = story(OUTPOST, when(condition), *causes, "sides: {blue: {instant_messages: true}}")
    assert 0 <= written(result) - came_true(result, kind) <= (TURN if kind == "received" else 0)


@pytest.mark.parametrize("kind", CONDITIONS)
def test_it_is_never_written_if_no_rider_gets_through(story, kind):
    condition, causes = CONDITIONS[kind]
    deaf = "{end: 9:00, sides: {blue: {courier_loss: 1}}}"
    assert not records(story(OUTPOST, when(condition), *causes, deaf), "order_written", order="go")


@pytest.mark.parametrize(
    "condition",
    [
        "{enemy_near: Mill}",
        "{holds: Mill}",
        "{lost: Mill}",
        "{shaken: A}",
        "{arrived: A, at: Mill}",
        "{hears_guns: true}",
    ],
)
def test_it_is_never_written_if_the_condition_never_holds(story, condition):
    result = story(OUTPOST, when(condition))
    assert not records(result, "order_written", order="go")
    assert result.arrivals == {"go": None}


def test_a_report_delay_holds_the_order_back_by_as_much(story):
    texts = OUTPOST, when("{holds: Mill}"), TO_THE_MILL
    late = story(*texts, "sides: {blue: {report_delay: 25}}")
    assert written(late) - written(story(*texts)) == 25 * MINUTE


def test_within_sets_how_near_the_enemy_must_be(story):
    hours = [
        written(story(OUTPOST, RAID, when(f"{{enemy_near: Mill, within: {metres}}}")))
        for metres in (900, 100)
    ]
    assert hours[0] < hours[1]


def test_what_the_sender_sees_for_himself_needs_no_report(story):
    near = "{places: {Mill: [0, 1900]}, forces: {A: {at: [0, 1000]}}}"
    result = story(OUTPOST, near, when("{holds: Mill}"), TO_THE_MILL)
    assert written(result) == came_true(result, "holds")


def test_a_place_that_the_enemy_held_from_the_start_is_not_lost(story):
    result = story(OUTPOST, RAID, when("{lost: Mill}"), "objectives: {Mill: {held_by: red}}")
    assert not records(result, "order_written", order="go")


def test_a_place_that_nobody_held_is_lost_when_the_enemy_takes_it(story):
    result = story(OUTPOST, RAID, when("{lost: Mill}"))
    assert written(result) > came_true(result, "lost")


def test_a_place_that_was_taken_and_then_retaken_by_the_enemy_is_lost(story):
    result = story(
        OUTPOST,
        RAID,
        when("{lost: Mill}"),
        "objectives: {Mill: {held_by: red}}",
        "orders: {take: {to: A, do: march, target: Mill, then: {do: withdraw, target: [0, 7000]}}}",
    )
    assert written(result) > times(result, "objective", side="red")[-1] > 0


@pytest.mark.parametrize(("metres", "heard"), [(12_000, True), (30_000, False)])
def test_guns_are_heard_far_off_and_at_once(story, metres, heard):
    result = story(
        OUTPOST,
        when("{hears_guns: true}"),
        f"""
        forces:
          A: {{at: [0, {metres}], arrives: 7:00}}
          Guns: {{parent: Red HQ, arm: foot_artillery, guns: 8, at: [0, {metres + 700}]}}
        """,
    )
    first_shot = times(result, "fire")[0]
    assert times(result, "order_written", order="go") == ([first_shot] if heard else [])


def test_with_sent_as_well_it_is_written_no_earlier(story):
    result = story(OUTPOST, when("{holds: Mill}"), TO_THE_MILL, "orders: {go: {sent: 10:05}}")
    assert written(result) == at("10:05")


def test_a_brigade_may_give_itself_a_conditional_order(story):
    result = story(OUTPOST, when("{holds: Mill}", sender="B"), TO_THE_MILL)
    assert RIDE <= written(result) - came_true(result, "holds") <= RIDE + 2 * TURN


def test_the_news_climbs_through_a_division(story):
    result = story(
        OUTPOST,
        when("{holds: Mill}"),
        TO_THE_MILL,
        "forces: {Division: {parent: Blue HQ, arm: hq, at: [0, 6400]}, A: {parent: Division}}",
    )
    assert written(result) in times(result, "report_received", sender="Division", to="Blue HQ")


@pytest.mark.parametrize(("sent", "heard"), [("13:00", True), ("14:00", False)])
def test_guns_that_have_long_been_silent_are_not_heard(story, sent, heard):
    result = story(
        f"""
        end: 15:00
        sides: {{blue: {{supply: [[0, 2400]]}}, red: {{break_point: 1}}}}
        forces:
          A: {{arm: foot_artillery, men: null, guns: 8}}
          Z: {{men: 60000, quality: elite, at: [0, 2400]}}
        orders: {{go: {{to: A, do: hold, sent: '{sent}', when: {{hears_guns: true}}}}}}
        """
    )
    assert times(result, "fire")[-1] == at("12:40")  # Cut off, it has no more shot.
    assert bool(times(result, "order_written", order="go")) == heard


def test_a_unit_that_has_left_the_field_sees_and_writes_no_more(story):
    result = story(
        """
        end: 12:00
        sides: {blue: {break_point: 1}}
        forces:
          Blue HQ: {at: [0, -30000], stays_until: '12:00'}
          A: {men: 40, quality: militia}
          B: {parent: Blue HQ, arm: infantry, men: 2400, at: [0, -30000]}
          Z: {men: 9000, at: [0, 1750]}
          Y: {parent: Red HQ, arm: infantry, men: 900, at: [1000, 1600], arrives: 11:00}
        orders:
          charge: {to: Z, do: advance, target: [0, 1500]}
          go: {from: A, to: A, do: hold, when: {arrived: Y}}
        """
    )
    assert result.units["A"].status in ("destroyed", "fled")
    assert not records(result, "order_written", order="go")
