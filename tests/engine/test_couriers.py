"""Staff time, ADCs and rides."""

from math import dist, log
from statistics import fmean, stdev

import pytest
import shapely
import simpy

import battlesim
from battlesim.core.measures import HOUR, MINUTE
from battlesim.engine.command.aides import Aides, Errand
from battlesim.engine.command.courier import Courier
from tests.engine.stage import at, entry, marches, pictures, ride, times
from tests.support import records

ORDER = "orders: {go: {to: A, do: hold, sent: 6:00}}"
SIX_KM = "forces: {A: {at: [0, 6000]}}"
ROAD = ("road", "LINESTRING (0 0, 0 6000)")
RIVER = ("river", "LINESTRING (-40000 3000, 40000 3000)")
DETOUR = ("road", "LINESTRING (0 0, 4000 3000, 0 6000)")
THREE_ORDERS = """
forces:
  B: {parent: Blue HQ, arm: infantry, men: 2400, at: [1600, 0]}
  C: {parent: Blue HQ, arm: infantry, men: 2400, at: [-1600, 0]}
orders:
  a: {to: A, do: hold, sent: 6:00}
  b: {to: B, do: hold, sent: 6:00}
  c: {to: C, do: hold, sent: 6:00}
"""
HUSSARS = """
end: 8:00
forces:
  A: {at: [0, 12000]}
  Hussars: {parent: Red HQ, arm: light_cavalry, men: 600, at: [0, 6000]}
"""
SEEN = "{forces: {Hussars: {at: [0, 3000]}}, orders: {go: {sent: 6:05}}}"


def minutes_to_arrive(result):
    return sorted(t / MINUTE for t in result.arrivals.values())


def many(scenario, n):
    return [battlesim.run(scenario, seed, records=False) for seed in range(n)]


def test_six_kilometres_of_road_take_thirty_minutes(story):
    result = story(ORDER, SIX_KM, features=[ROAD, RIVER])
    assert times(result, "order_sent") == [0]
    assert times(result, "order_received", order="go", sender="Blue HQ", to="A") == [30 * MINUTE]


def test_with_the_bridge_moved_the_rider_takes_the_detour(story):
    result = story(ORDER, SIX_KM, features=[DETOUR, RIVER])
    assert minutes_to_arrive(result) == pytest.approx([50], abs=0.5)
    assert ride(result, "go").distance(shapely.Point(4000, 3000)) < 30


AGAIN = "orders: {again: {to: A, do: hold, sent: 7:30}}"


def test_a_second_rider_takes_as_long_as_the_first_over_the_same_way(story):
    result = story(ORDER, AGAIN, SIX_KM, features=[DETOUR, RIVER])
    assert entry(result, "again").riding == pytest.approx(entry(result, "go").riding, abs=1)


def test_no_rider_keeps_to_a_way_whose_bridge_has_fallen_since(story):
    features = [ROAD, DETOUR, RIVER, ("bridge", "POINT (0 3000)", "Bridge")]
    blown = "events: {blown: {at: 7:00, destroy: Bridge}}"
    result = story(ORDER, AGAIN, SIX_KM, blown, features=features)
    rides = [entry(result, name).riding / MINUTE for name in ("go", "again")]
    assert rides == pytest.approx([30, 50], abs=0.5)


def test_a_bridge_that_falls_ahead_of_him_sends_him_round(story):
    features = [ROAD, DETOUR, RIVER, ("bridge", "POINT (0 3000)", "Bridge")]
    result = story(ORDER, SIX_KM, "events: {blown: {at: 6:05, destroy: Bridge}}", features=features)
    crossing = ride(result, "go").intersection(shapely.from_wkt(RIVER[1]))
    assert crossing.hausdorff_distance(shapely.Point(4000, 3000)) < 30
    assert result.arrivals["go"] > 50 * MINUTE


@pytest.mark.parametrize(
    ("setting", "minutes"),
    [
        ("sides: {blue: {courier_speed: 6}}", 60),
        ("forces: {Blue HQ: {courier_speed: 18 km/h}}", 20),
        ("sides: {red: {courier_speed: 6, order_delay: 1h}}", 30),
        ("sides: {blue: {order_delay: 7, report_delay: 1h}}", 37),
        ("sides: {blue: {staff_time: 4}}", 34),
        ("orders: {go: {delay: 90 s}}", 31.5),
        ("{sides: {blue: {order_delay: 7}}, orders: {go: {delay: 5}}}", 42),
        ("weather: mud", 50),
        ("{sunrise: 12:00, sunset: 18:00}", 50),
    ],
)
def test_each_setting_tells_on_the_hour_of_arrival(story, setting, minutes):
    result = story(ORDER, SIX_KM, setting, features=[ROAD])
    assert minutes_to_arrive(result) == pytest.approx([minutes], abs=0.1)


def test_open_country_is_slower_than_the_road(story):
    assert minutes_to_arrive(story(ORDER, SIX_KM)) == [37.5]


def test_a_better_leader_writes_faster(story):
    spent = [
        entry(story(ORDER, f"forces: {{Blue HQ: {{leader: {leader}}}}}", unset), "go").writing
        for leader in ("poor", "average", "good", "excellent")
        for unset in ["sides: {blue: {staff_time: null}}"]
    ]
    assert spent == sorted(set(spent), reverse=True)
    assert spent[-1] > 0


def test_a_headquarters_writes_one_order_at_a_time(story):
    assert minutes_to_arrive(story(THREE_ORDERS, "sides: {blue: {staff_time: 4}}")) == [14, 18, 22]


@pytest.mark.parametrize(("aides", "waits"), [(3, [0, 0, 0]), (2, [0, 0, 20]), (1, [0, 20, 40])])
def test_fewer_adcs_mean_longer_waits(story, aides, waits):
    result = story(THREE_ORDERS, f"sides: {{blue: {{aides: {aides}}}}}")
    assert sorted(entry(result, name).waiting / MINUTE for name in "abc") == waits
    assert minutes_to_arrive(result) == [wait + 10 for wait in waits]


def test_a_delayed_order_keeps_no_adc_waiting(story):
    result = story(THREE_ORDERS, "{sides: {blue: {aides: 1}}, orders: {a: {delay: 1h}, c: null}}")
    assert result.arrivals == {"a": 70 * MINUTE, "b": 10 * MINUTE}


def test_the_spread_is_the_deviation_of_the_log_of_the_ride(staged):
    scenario = staged(ORDER, "{end: 7:00, sides: {blue: {courier_spread: 0.3}}}")
    logs = [log(result.arrivals["go"] / (10 * MINUTE)) for result in many(scenario, 200)]
    assert fmean(logs) == pytest.approx(0, abs=4 * 0.3 / 200**0.5)
    assert stdev(logs) == pytest.approx(0.3, abs=4 * 0.3 / 400**0.5)


@pytest.mark.parametrize(("copies", "chance"), [(1, 0.5), (3, 0.875)])
def test_riders_go_astray_and_copies_raise_the_chance_of_arrival(staged, copies, chance):
    lossy = "{end: 6:20, sides: {blue: {courier_loss: 0.5}}}"
    scenario = staged(ORDER, lossy, f"orders: {{go: {{copies: {copies}}}}}")
    fates = [entry(result, "go").fate for result in many(scenario, 200)]
    assert set(fates) == {"obeyed", "lost"}
    error = (chance * (1 - chance) / 200) ** 0.5
    assert fates.count("obeyed") / 200 == pytest.approx(chance, abs=4 * error)


def test_each_copy_takes_an_adc_and_the_order_is_received_once(story):
    result = story(ORDER, "{sides: {blue: {aides: 2}}, orders: {go: {copies: 3}}}")
    assert times(result, "order_sent") == [0, 0, 20 * MINUTE]
    assert times(result, "order_received") == [10 * MINUTE]


def test_an_order_marked_lost_never_arrives(story):
    result = story("orders: {go: {to: A, do: withdraw, sent: 6:00, lost: true, copies: 2}}")
    assert len(records(result, "order_lost", order="go", sender="Blue HQ", to="A")) == 2
    assert (entry(result, "go").fate, result.arrivals) == ("lost", {"go": None})
    assert not marches(result, "A")


def test_a_rider_goes_by_his_waypoints(story):
    result = story(ORDER, "orders: {go: {courier_via: [[1600, 0], [1600, 1600]]}}")
    assert minutes_to_arrive(result) == [30]
    assert ride(result, "go").distance(shapely.Point(1600, 1600)) < 1


def test_instant_messages_take_no_time_and_are_never_lost_whatever_an_order_says(story):
    result = story(
        THREE_ORDERS,
        """
        sides:
          blue: {instant_messages: true, aides: 1, staff_time: 20, order_delay: 30, courier_loss: 1}
        orders:
          a: {lost: true}
          b: {delay: 1h, copies: 2, courier_via: [[9000, 0]]}
        """,
    )
    assert minutes_to_arrive(result) == [0, 0, 0]
    assert {line.fate for line in result.ledger} == {"obeyed"}


def test_an_order_sent_before_the_start_is_already_on_its_way(story):
    result = story(SIX_KM, "orders: {go: {to: A, do: hold, sent: 5:40}}", features=[ROAD])
    assert (entry(result, "go").begun, result.arrivals["go"]) == (at("5:40"), at("6:10"))


def test_a_rider_seeks_a_brigade_that_has_marched_off_unseen(story):
    result = story(
        """
        forces:
          A: {at: [0, 8000], men: 500}
          B: {parent: Blue HQ, arm: infantry, men: 5000, at: [0, 300]}
        orders:
          off: {to: A, do: march, target: [3000, 8000]}
          go: {to: A, do: hold, sent: 6:10}
        """
    )
    line = entry(result, "go")
    assert line.riding == 50 * MINUTE
    assert line.searching >= 3000 / 160 * MINUTE
    assert dist(ride(result, "go").coords[-1], (3000, 8000)) < 101
    assert line.fate == "obeyed"


def test_an_order_that_no_bridge_lets_through_waits_for_one(story):
    features = [ROAD, ("river", "LINESTRING (-500 -500, 500 -500, 500 500, -500 500, -500 -500)")]
    features.append(("bridge", "POINT (0 500)", "Bridge"))
    events = "events: {blown: {at: 6:00, destroy: Bridge}, mended: {at: 7:00, repair: Bridge}}"
    result = story(ORDER, SIX_KM, events, "orders: {go: {sent: 6:05}}", features=features)
    assert at("7:25") <= result.arrivals["go"] <= at("7:40")


def test_cavalry_across_the_road_takes_riders(staged):
    fates = [entry(result, "go").fate for result in many(staged(ORDER, HUSSARS), 100)]
    assert set(fates) == {"obeyed", "captured"}
    assert fates.count("captured") / 100 == pytest.approx(0.25, abs=4 * (0.25 * 0.75 / 100) ** 0.5)
    aside = staged(ORDER, HUSSARS, "forces: {Hussars: {at: [1500, 6000]}}")
    assert {entry(result, "go").fate for result in many(aside, 20)} == {"obeyed"}


def test_a_captured_order_tells_the_enemy_what_it_said(staged):
    scenario = staged(
        HUSSARS,
        """
        forces: {Red HQ: {at: [8000, 6000]}, Z: {at: [8000, 6300]}}
        orders: {go: {to: A, do: march, target: [-5000, 12000], sent: 6:00}}
        """,
    )
    seed = next(r.seed for r in many(scenario, 20) if entry(r, "go").fate == "captured")
    (taken,) = records(battlesim.run(scenario, seed), "order_lost", by="Hussars")
    seen = pictures(scenario, "Red HQ", seed)
    learnt = min(now for now, picture in seen.items() if picture.intercepts)
    assert learnt >= taken.t + 50 * MINUTE  # The hussars' own rider has 8 km to go.
    assert seen[learnt].intercepts[0][:3] == ("A", "march", (-5000, 12000))


def test_a_rider_goes_round_an_enemy_that_his_sender_knows_of(story):
    known = story(ORDER, HUSSARS, SEEN)
    assert ride(known, "go").distance(shapely.Point(0, 3000)) >= 499
    unknown = story(ORDER, HUSSARS)
    assert ride(unknown, "go").distance(shapely.Point(0, 6000)) <= 500


def test_known_cavalry_takes_no_rider_who_has_room_to_go_round(staged):
    scenario = staged(ORDER, HUSSARS, SEEN)
    assert {entry(result, "go").fate for result in many(scenario, 40)} == {"obeyed"}


def test_the_ledger_accounts_for_every_minute(story):
    result = story(
        THREE_ORDERS,
        """
        sides: {blue: {aides: 1, staff_time: 4, order_delay: 3, reaction_time: 6}}
        orders: {b: {sent: 6:01, delay: 2}, c: null}
        """,
    )
    line = entry(result, "b")
    stages = [line.begun, line.writing, line.delayed, line.waiting, line.riding, line.searching]
    assert [seconds / MINUTE for seconds in stages] == [1, 7, 5, 14, 10, 0]
    assert (line.arrived, line.reacting, line.fate) == (sum(stages), 6 * MINUTE, "obeyed")


def test_an_order_on_the_road_at_the_end_is_under_way(story):
    result = story(ORDER, f"orders: {{go: {{delay: {3 * HOUR - MINUTE} s}}}}")
    assert (entry(result, "go").fate, result.arrivals["go"]) == ("under way", None)


@pytest.mark.parametrize(
    ("staff", "minutes"),
    [
        ("staff_time: 40", [20, 0, 0, 0]),
        ("staff_time: 4, order_delay: 30", [4, 16, 0, 0]),
        ("staff_time: 4, order_delay: 3", [4, 3, 0, 13]),
    ],
)
def test_the_ledger_gives_the_stage_in_which_the_end_found_a_message(story, staff, minutes):
    line = entry(story(ORDER, SIX_KM, "end: 6:20", f"sides: {{blue: {{{staff}}}}}"), "go")
    stages = [line.writing, line.delayed, line.waiting, line.riding]
    assert ([seconds / MINUTE for seconds in stages], line.fate) == (minutes, "under way")


def test_an_adc_who_comes_home_takes_the_orders_in_turn_before_any_report():
    aides = Aides(simpy.Environment(), 1)
    assert aides.take(Errand.OTHER) is None
    waiting = [aides.take(errand) for errand in (Errand.OTHER, Errand.ORDER, Errand.ORDER)]
    for served in ([1], [1, 2], [0, 1, 2]):
        aides.give_back()
        assert [index for index, event in enumerate(waiting) if event.triggered] == served
        assert aides.count == 1
    aides.give_back()
    assert aides.count == 0


def test_a_rider_who_passes_his_mans_troops_is_told_the_way(story):
    # The division's general is believed to be 24 km off, but has followed his men 12 km nearer.
    result = story(
        """
        end: 16:00
        sides: {blue: {report_delay: 12h}}
        forces:
          Blue HQ: {stays_until: '16:00'}
          Division: {parent: Blue HQ, arm: hq, at: [0, 24000]}
          A: {parent: Division, at: [0, 23500], men: 6000}
          B: {parent: Division, arm: infantry, men: 1000, at: [500, 9000]}
        orders:
          off: {to: A, do: march, target: [4000, 12000]}
          go: {to: Division, do: hold, sent: 11:00}
        """
    )
    assert max(y for _, y in ride(result, "go").coords) < 14_000
    assert entry(result, "go").fate == "obeyed"


def test_a_rider_keeps_to_his_way_while_his_man_has_moved_little_for_the_distance(story):
    result = story(
        """
        end: 12:00
        sides: {blue: {report_delay: 12h}}
        forces:
          Blue HQ: {stays_until: '12:00'}
          Division: {parent: Blue HQ, arm: hq, at: [0, 24000]}
          A: {parent: Division, at: [0, 23500], men: 24000}
          B: {parent: Division, arm: infantry, men: 100, at: [500, 8000]}
        orders:
          off: {to: A, do: march, target: [1800, 23500]}
          go: {to: Division, do: hold, sent: 8:00}
        """
    )
    line = entry(result, "go")
    assert line.fate == "obeyed"
    assert line.riding > 2 * HOUR > 4 * line.searching > 0


def test_routine_reports_to_a_distant_chief_leave_riders_for_orders(story):
    result = story(
        """
        end: 14:00
        sides: {blue: {aides: 4}}
        forces:
          Blue HQ: {at: [0, -60000], stays_until: '14:00'}
          Division: {parent: Blue HQ, arm: hq, at: [0, 1000]}
          A: {parent: Division}
          Z: {at: [0, 3000]}
        orders: {go: {to: A, do: hold, sent: 13:00}}
        """
    )
    assert len(times(result, "report_sent", sender="Division")) == 2
    assert entry(result, "go").waiting == 0


def test_a_rider_makes_for_where_a_long_march_should_have_brought_his_man(story):
    result = story(
        """
        end: 16:00
        forces:
          Blue HQ: {stays_until: '16:00'}
          A: {at: [-12000, 0]}
        orders:
          off: {to: A, do: march, target: [-12000, 20000]}
          go: {to: A, do: hold, sent: 11:00}
        """
    )
    bearing = ride(result, "go").coords[1]
    assert bearing[1] / -bearing[0] == pytest.approx(10_000 / 12_000)
    assert entry(result, "go").fate == "obeyed"


@pytest.mark.parametrize(("rear", "is_told"), [([3000, 100], True), ([3000, -2500], False)])
def test_after_his_last_waypoint_a_rider_asks_the_way_of_the_recipients_men(
    story, monkeypatch, rear, is_told
):
    stale = (3000, 5000)
    monkeypatch.setattr(Courier, "_address", lambda self: stale)
    result = story(
        f"""
        end: 9:00
        forces:
          Corps: {{parent: Blue HQ, arm: hq, at: [9000, 0]}}
          Van: {{parent: Corps, arm: infantry, men: 9000, at: [9200, 0]}}
          Rear: {{parent: Corps, arm: infantry, men: 500, at: {rear}}}
        orders:
          go: {{to: Corps, do: hold, sent: 6:00, courier_via: [[3000, 0]]}}
        """
    )
    assert (ride(result, "go").distance(shapely.Point(stale)) > 1000) == is_told
