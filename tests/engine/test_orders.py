"""What each key of an order does. A brigade marches 600 m a turn, or 400 m in column."""

from math import dist

import pytest
import shapely

import battlesim
from battlesim.core.measures import MINUTE
from tests.engine.stage import (
    GUARD,
    NORTH,
    B,
    at,
    entry,
    marches,
    stance,
    times,
    track,
    where,
)
from tests.support import records

EVERY_MOVEMENT = pytest.mark.parametrize("rules", ["corsican-ogre", "division-commander"])


def test_a_unit_with_no_order_holds(story):
    assert not marches(story(GUARD), "A")


def test_a_standing_order_is_obeyed_from_the_start_and_needs_no_courier(story):
    result = story(NORTH, "sides: {blue: {order_delay: 1h, staff_time: 1h, courier_loss: 1}}")
    assert where(result, "A", "6:10") == (0, 2200)
    assert not records(result, "order_sent")


@EVERY_MOVEMENT
@pytest.mark.parametrize("do", ["advance", "march", "hold", "reserve", "withdraw", "screen"])
def test_each_order_with_a_target_takes_the_unit_there(story, do, rules):
    result = story(
        f"{{rules: {rules}, end: 12:00, places: {{Mill: [2000, 3000]}}}}",
        f"orders: {{go: {{to: A, do: {do}, target: Mill}}}}",
    )
    assert where(result, "A") == (2000, 3000)


@pytest.mark.parametrize("do", ["hold", "reserve", "screen"])
def test_without_a_target_the_unit_stays(story, do):
    assert not marches(story(f"orders: {{go: {{to: A, do: {do}}}}}"), "A")


@EVERY_MOVEMENT
@pytest.mark.parametrize("target", ["[0, 9000]", "Guard"])
def test_an_advance_attacks_who_is_in_the_way_or_is_named(story, target, rules):
    result = story(
        GUARD,
        f"{{rules: {rules}, end: 12:00, forces: {{Guard: {{men: 600}}}}}}",
        f"orders: {{go: {{to: A, do: advance, target: {target}}}}}",
    )
    assert result.units["Guard"].casualties > 0
    assert records(result, "status", unit="Guard")


def test_a_march_avoids_battle(story):
    result = story(NORTH, GUARD)
    assert result.units["A"].casualties == result.units["Guard"].casualties == 0
    assert track(result, "A").distance(shapely.Point(0, 4600)) > 400


def test_a_march_keeps_to_the_road(story):
    road = ("road", "LINESTRING (0 1600, 1200 3600, 0 5600)")
    result = story(NORTH, "orders: {go: {target: [0, 5600]}}", features=[road])
    assert track(result, "A").hausdorff_distance(shapely.from_wkt(road[1])) < 60


def test_a_friend_may_be_the_target(story):
    result = story(B, "{forces: {B: {at: [3000, 0]}}, orders: {go: {to: A, do: march, target: B}}}")
    assert dist(where(result, "A"), (3000, 0)) < 400


def test_a_withdrawal_with_no_target_leads_away_from_the_enemy(story):
    result = story(
        GUARD, "{forces: {Guard: {at: [900, 1600]}}, orders: {go: {to: A, do: withdraw}}}"
    )
    x, y = where(result, "A")
    assert x <= -1000
    assert y == pytest.approx(1600, abs=100)


@EVERY_MOVEMENT
def test_a_support_follows_its_leader_and_joins_his_fight(story, rules):
    result = story(
        GUARD,
        B,
        f"{{rules: {rules}, end: 12:00, forces: {{Guard: {{men: 4000}}}}}}",
        "sides: {blue: {break_point: 1}}",
        "orders: {go: {to: A, do: advance, target: Guard}, help: {to: B, do: support, target: A}}",
    )
    for clock in ("6:10", "6:20", "6:30", "6:40"):
        assert 600 < where(result, "B", clock)[1] < where(result, "A", clock)[1]
    assert min(dist(move.path[-1], (0, 4600)) for move in marches(result, "B")) <= 400


@EVERY_MOVEMENT
def test_a_support_keeps_up_on_a_long_approach(story, rules):
    result = story(
        B,
        f"{{rules: {rules}, forces: {{B: {{at: [0, 1300]}}}}}}",
        "orders: {go: {to: A, do: advance, target: [0, 20000]}}",
        "orders: {help: {to: B, do: support, target: A}}",
    )
    assert 0 < where(result, "A")[1] - where(result, "B")[1] < 1000


def test_a_screen_opens_out_and_gives_ground(story):
    result = story(
        GUARD,
        """
        forces: {A: {arm: light_cavalry, men: 200}, Blue HQ: {at: [5000, 0]}}
        orders:
          go: {to: A, do: screen}
          push: {to: Guard, do: advance, target: [0, -1000]}
        """,
    )
    assert stance(result, "A", "6:10").formation == "open_order"
    assert where(result, "A")[1] < 0
    assert not records(result, "melee")


@pytest.mark.parametrize("target", ["Guard", "[0, 4600]"])
def test_guns_come_up_and_bombard_their_target(story, target):
    result = story(
        GUARD,
        "forces: {A: {arm: foot_artillery, men: null, guns: 8}}",
        f"orders: {{go: {{to: A, do: bombard, target: {target}}}}}",
    )
    first = records(result, "fire", unit="A", target="Guard")[0]
    assert 400 < first.metres < 1200


@EVERY_MOVEMENT
@pytest.mark.parametrize("do", ["advance", "march", "withdraw", "hold", "screen"])
def test_troops_pass_their_waypoints_in_turn(story, do, rules):
    result = story(
        f"{{rules: {rules}, end: 12:00}}",
        f"orders: {{go: {{to: A, do: {do}, target: [0, 4000], via: [[900, 1600], [900, 3000]]}}}}",
    )
    wanted = shapely.LineString([(0, 1600), (900, 1600), (900, 3000), (0, 4000)])
    assert track(result, "A").hausdorff_distance(wanted) < 5


def test_a_unit_waits_for_the_one_that_it_marches_after(story):
    result = story(
        B,
        NORTH,
        "orders: {go: {after: B}, lead: {to: B, do: march, target: [0, 20000], start: 6:30}}",
    )
    assert marches(result, "A")[0].t > at("6:50")
    assert 5000 < where(result, "A")[1] < where(result, "B")[1]


def test_a_unit_that_marches_after_another_still_reaches_its_own_target(story):
    result = story(
        B,
        """
        orders:
          go: {to: A, do: march, target: [0, 5000]}
          next: {to: B, do: march, target: [0, 8000], after: A}
        end: 12:00
        """,
    )
    assert where(result, "B") == (0, 8000)


def test_nothing_is_done_before_the_start_or_after_until(story):
    result = story(NORTH, "orders: {go: {start: 6:30, until: 7:05}}")
    assert [move.t for move in marches(result, "A")] == [
        at(clock) for clock in ("6:40", "6:50", "7:00", "7:10")
    ]
    # Forming the column takes a quarter of the first turn.
    assert where(result, "A") == (0, 1600 + 450 + 600 + 600 + 300)


def test_an_order_that_comes_after_its_until_moves_nobody(story):
    assert not marches(story(NORTH, "orders: {go: {sent: 6:30, until: 6:35}}"), "A")


@EVERY_MOVEMENT
def test_then_follows_when_an_order_is_done(story, rules):
    result = story(
        f"{{rules: {rules}, end: 14:00}}",
        """
        orders:
          go:
            to: A
            do: advance
            target: [0, 3000]
            then: {do: march, target: [2000, 3000], then: {do: withdraw, target: [2000, 0]}}
        """,
    )
    wanted = shapely.LineString([(0, 1600), (0, 3000), (2000, 3000), (2000, 0)])
    assert track(result, "A").hausdorff_distance(wanted) < 5


def test_then_follows_a_march_whose_end_the_enemy_bars(story):
    order = "{to: A, do: march, target: [0, 4600], then: {do: advance, target: [0, 6000]}}"
    result = story(GUARD, f"orders: {{go: {order}}}")
    assert records(result, "fire", unit="A")


def test_then_follows_when_an_order_expires(story):
    result = story(
        "orders: {go: {to: A, do: hold, until: 7:00, then: {do: withdraw, target: [0, 500]}}}"
    )
    assert marches(result, "A")[0].t == at("7:10")
    assert where(result, "A") == (0, 500)


@pytest.mark.parametrize(
    "first",
    [
        "do: hold",
        "do: hold, target: [0, 2000]",
        "do: reserve, target: [0, 2000]",
        "do: screen, target: [0, 2000]",
    ],
)
def test_a_then_is_never_accepted_and_ignored(staged, first):
    text = (
        f"orders: {{go: {{to: A, {first}, then: {{do: march, target: [900, 900], start: 7:00}}}}}}"
    )
    try:
        scenario = staged(text)
    except battlesim.InputError as refusal:
        assert "then" in str(refusal)
    else:
        assert where(battlesim.run(scenario), "A") == (900, 900)


@pytest.mark.parametrize("key", ["delay", "sent", "start"])
def test_five_minutes_late_lies_between_on_time_and_ten_minutes_late(story, key):
    def reached(minutes):
        value = minutes if key == "delay" else f"6:{10 + minutes}"
        sent = "{end: 7:00, orders: {go: {sent: 6:00}}}"
        return where(story(NORTH, sent, f"orders: {{go: {{{key}: {value}}}}}"), "A")[1]

    reach = [reached(minutes) for minutes in (0, 2, 5, 8, 10)]
    assert reach == sorted(set(reach), reverse=True)


def test_a_late_order_costs_its_lateness_and_no_more(story):
    def reached(minutes):
        late = f"{{end: 7:00, orders: {{go: {{sent: 6:00, delay: {minutes}}}}}}}"
        return where(story(NORTH, late), "A")[1]

    assert [reached(0) - reached(minutes) for minutes in (2, 5, 9, 10)] == pytest.approx(
        [120, 300, 540, 600], abs=30
    )


def test_the_old_order_governs_the_turn_until_the_new_one_comes(story):
    result = story(NORTH, "orders: {halt: {to: A, from: A, do: hold, sent: 6:13}}")
    assert where(result, "A") == (0, 1600 + 600 + 180)


def test_an_order_to_oneself_needs_no_courier(story):
    result = story(NORTH, "{orders: {go: {from: A, sent: 6:30}}, sides: {blue: {order_delay: 1h}}}")
    assert marches(result, "A")[0].t == at("6:40")
    assert not records(result, "order_sent")


@pytest.mark.parametrize("sending", ["from: A, sent: 6:00", "from: Blue HQ"])
def test_delay_and_lost_also_tell_on_an_order_that_no_courier_carries(story, sending):
    late = story(NORTH, f"orders: {{go: {{{sending}, delay: 30}}}}")
    assert marches(late, "A")[0].t == at("6:40")
    lost = story(NORTH, f"orders: {{go: {{{sending}, lost: true}}}}")
    assert not marches(lost, "A")
    assert records(lost, "order_lost", order="go")


def test_an_order_that_came_before_the_start_gives_no_head_start(story):
    assert where(story(NORTH, "orders: {go: {sent: 4:00}}"), "A", "6:10")[1] in range(2050, 2201)


def test_reaction_time_passes_between_reading_and_marching(story):
    result = story(NORTH, "{orders: {go: {sent: 6:00}}, sides: {blue: {reaction_time: 20}}}")
    assert marches(result, "A")[0].t == at("6:40")
    assert entry(result, "go").reacting == 20 * MINUTE


def test_an_order_to_a_reinforcement_is_obeyed_once_it_has_come(story):
    result = story(NORTH, "{orders: {go: {sent: 6:00}}, forces: {A: {arrives: 7:00}}}")
    assert marches(result, "A")[0].t == at("7:10")


def test_a_unit_that_is_past_obeying_leaves_its_order_unheeded(story):
    result = story(
        B,
        """
        forces:
          A: {men: 100, quality: militia}
          Guard: {parent: Red HQ, arm: infantry, men: 4000, at: [0, 1700]}
        orders: {go: {to: A, do: hold, sent: 8:00}}
        """,
    )
    assert result.units["A"].status in ("destroyed", "fled", "spent")
    assert entry(result, "go").fate == "unheeded"


@pytest.mark.parametrize("order", ["do: hold", "do: support, target: C", "do: screen"])
def test_an_after_is_never_accepted_and_ignored(staged, order):
    texts = [
        B,
        "forces: {C: {parent: Blue HQ, arm: infantry, men: 2400, at: [0, 2000]}}",
        "orders: {lead: {to: C, do: advance, target: [0, 9000]}}",
        "orders: {late: {to: B, do: march, target: [0, 9000], start: 7:00}}",
        f"orders: {{go: {{to: A, {order}}}}}",
    ]
    without = battlesim.run(staged(*texts))
    try:
        scenario = staged(*texts, "orders: {go: {after: B}}")
    except battlesim.InputError as refusal:
        assert "after" in str(refusal)
    else:
        assert marches(battlesim.run(scenario), "A") != marches(without, "A")


def test_the_order_in_force_runs_its_course_until_a_newer_one_is_due_to_start(story):
    result = story(
        NORTH,
        """
        orders:
          go: {until: 7:00}
          back: {to: A, do: withdraw, target: [0, 0], sent: 6:00, start: 8:00}
        """,
    )
    assert where(result, "A", "8:00") == where(result, "A", "7:00") == (0, 5200)
    assert where(result, "A")[1] < 5200


def test_a_brigade_that_has_rallied_takes_up_the_order_that_came_while_it_ran(staged):
    scenario = staged(
        GUARD,
        """
        end: 12:00
        sides: {blue: {break_point: 1}}
        forces: {A: {at: [0, 4300], quality: poor}, B: {parent: Blue HQ, arm: infantry, men: 100}}
        orders: {go: {to: A, from: A, do: march, target: [0, -2000], sent: 6:21}}
        """,
    )
    for seed in range(40):
        result = battlesim.run(scenario, seed)
        ran = times(result, "status", unit="A", status="routing")
        if ran and ran[0] < at("6:21") and result.units["A"].status in ("steady", "shaken"):
            break
    else:
        pytest.fail("no brigade ran and rallied")
    assert times(result, "order_settled", fate="obeyed")[0] > at("6:21")
    assert where(result, "A") == (0, -2000)


def test_an_order_to_attack_a_command_goes_for_all_of_it(story):
    result = story(
        """
        end: 12:00
        forces:
          A: {men: 5000, quality: elite}
          Rearguard: {parent: Red HQ, arm: hq, at: [0, 5000]}
          X: {parent: Rearguard, arm: infantry, men: 100, at: [0, 3000]}
          Y: {parent: Rearguard, arm: infantry, men: 100, at: [900, 4000]}
        orders: {go: {to: A, do: advance, target: Rearguard}}
        """
    )
    assert result.units["X"].casualties > 0
    assert result.units["Y"].casualties > 0
