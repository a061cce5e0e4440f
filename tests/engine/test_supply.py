"""Ammunition, trains and lines of supply."""

from statistics import fmean, stdev

import pytest
import shapely

import battlesim
from battlesim.core.measures import HOUR, TURN, clock
from tests.engine.stage import at, length, ride, times, where
from tests.support import records

# A few guns play all day on a mass of men who cannot reply and are too many to shake.
CANNONADE = """
end: 18:00
sides: {blue: {supply: [Depot]}, red: {break_point: 1}}
places: {Depot: [0, -6000]}
forces:
  A: {arm: foot_artillery, men: null, guns: 8}
  Z: {men: 60000, quality: elite, at: [0, 2400]}
"""
ROAD = ("road", "LINESTRING (0 -6000, 2000 -3000, 0 0, 0 1600)")
MOAT = ("river", "LINESTRING (-4000 -1500, 4000 -1500, 4000 6000, -4000 6000, -4000 -1500)")
CROSSING = [ROAD, MOAT, ("bridge", "POINT (1000 -1500)", "Bridge")]
BLOWN = "events: {blown: {at: 6:00, destroy: Bridge}}"
RAIDERS = "forces: {Raiders: {parent: Red HQ, arm: light_cavalry, men: 600, at: [2000, -3000]}}"
BYPASSED = "road", "LINESTRING (0 -6000, 0 -1400, 2500 -1400, 2500 1600, 0 1600)"
ON_THE_BYPASS = RAIDERS, "forces: {Raiders: {at: [2500, 0]}}"


def states(result, state, unit="A"):
    return times(result, "logistics", unit=unit, state=state)


def test_a_train_brings_ammunition_up_the_road_at_a_walk(story):
    result = story(CANNONADE, "end: 14:00", features=CROSSING)
    assert len(times(result, "fire", unit="A")) == result.turns
    first = records(result, "ride", message="A: train")[0]
    assert first.began == 20 * TURN  # Half of its forty turns of fire are gone.
    assert first.path[0] == (0, -6000)
    assert shapely.from_wkt(ROAD[1]).buffer(30).contains(ride(result, "A: train"))
    # 8.8 km at 3 km/h, less the last few hundred metres.
    assert states(result, "refilled") == pytest.approx([first.began + 2.8 * HOUR], abs=2 * TURN)


@pytest.mark.parametrize("cause", [BLOWN, RAIDERS], ids=["bridge", "enemy"])
def test_a_battery_that_is_cut_off_falls_silent(story, cause):
    result = story(CANNONADE, cause, features=CROSSING)
    assert states(result, "cut off")[0] <= 3 * TURN
    assert times(result, "fire", unit="A") == [turn * TURN for turn in range(1, 41)]
    assert states(result, "short of ammunition") == [30 * TURN]
    assert states(result, "out of ammunition") == [40 * TURN]
    assert not states(result, "refilled")


def test_it_opens_fire_again_once_the_road_is_open_and_a_train_has_come(story):
    mended = "events: {mended: {at: 13:00, repair: Bridge}}"
    result = story(CANNONADE, BLOWN, mended, features=CROSSING)
    (restored,), (refilled,) = states(result, "restored"), states(result, "refilled")
    assert at("13:00") <= restored <= at("13:30")
    assert refilled > at("15:30")
    assert [t for t in times(result, "fire", unit="A") if t > 40 * TURN][:1] == [refilled]


def test_far_from_its_supply_place_a_train_starts_from_the_park(story):
    road = ("road", "LINESTRING (0 -60000, 0 1600)")
    result = story(CANNONADE, "{end: 14:00, places: {Depot: [0, -60000]}}", features=[road])
    assert records(result, "ride", message="A: train")[0].path[0] == pytest.approx((0, -8400))
    assert states(result, "refilled")


def test_a_line_that_was_open_is_cut_when_the_enemy_comes_to_it(story):
    result = story(CANNONADE, RAIDERS, "forces: {Raiders: {arrives: 7:00}}", features=CROSSING)
    assert states(result, "cut off") == [at("7:00")]


def test_a_train_waits_at_a_bridge_that_is_not_open_yet(story):
    result = story(CANNONADE, "features: {Bridge: {opens: '14:00'}}", features=CROSSING)
    assert states(result, "refilled")[0] > at("14:30")


@pytest.mark.parametrize("farther", [0, 500, 1000])  # So that it comes in each turn of three.
def test_no_train_crosses_a_bridge_that_has_just_been_destroyed(story, farther):
    depot = f"{{end: 13:00, places: {{Depot: [0, {-6000 - farther / 2}]}}}}"
    rides = records(story(CANNONADE, depot, features=CROSSING), "ride", message="A: train")
    crossed = next(each.t for each in rides if each.path[-1][1] > -1500)
    blown = f"events: {{blown: {{at: '{clock(6 * HOUR, crossed - TURN / 2)}', destroy: Bridge}}}}"
    assert ride(story(CANNONADE, depot, blown, features=CROSSING), "A: train").bounds[3] < -1500


@pytest.mark.parametrize("seed", range(3))  # Either may be listed first.
def test_a_neighbour_who_is_supplied_does_not_carry_a_line_past_the_enemy(story, seed):
    # The enemy bars both the straight line to B and the 680 m from A.
    result = story(
        """
        end: 7:00
        sides: {blue: {supply: [[0, -6000]]}}
        forces:
          A: {men: 200, at: [-240, -240]}
          B: {parent: Blue HQ, arm: infantry, men: 200, at: [240, 240]}
          Z: {men: 200, at: [290, -380]}
        """,
        seed=seed,
    )
    assert not states(result, "cut off")
    assert states(result, "cut off", "B") == [0]


def test_a_train_comes_to_a_unit_in_a_wood_by_way_of_its_neighbour(story):
    wood = ("woods", "POLYGON ((-900 700, 900 700, 900 1620, -900 1620, -900 700))")
    friend = "forces: {B: {parent: Blue HQ, arm: infantry, men: 2400, at: [100, 500]}}"
    road = ("road", "LINESTRING (0 -6000, 0 0)")
    result = story(CANNONADE, friend, "end: 14:00", features=[road, wood])
    assert not states(result, "cut off")
    assert states(result, "refilled")


def test_a_second_supply_place_keeps_it_in_supply(story):
    second = "sides: {blue: {supply: [Depot, [-3000, 0]]}}"
    result = story(CANNONADE, BLOWN, second, features=CROSSING)
    assert states(result, "refilled")
    assert not states(result, "cut off")


def test_with_no_supply_places_a_side_is_always_in_supply(story):
    result = story(CANNONADE, BLOWN, RAIDERS, "sides: {blue: {supply: null}}", features=CROSSING)
    assert len(times(result, "fire", unit="A")) == result.turns
    assert not states(result, "cut off")


def test_an_enemy_who_stands_on_the_supply_place_cuts_supply(story):
    result = story(CANNONADE, RAIDERS, "forces: {Raiders: {at: Depot}}", features=CROSSING)
    assert states(result, "cut off")
    assert not states(result, "refilled")


@pytest.mark.parametrize(
    ("ours", "theirs", "is_cut"), [(5000, 100, False), (5000, 400, True), (800, 100, True)]
)
def test_a_handful_do_not_close_the_road_of_a_much_greater_force(story, ours, theirs, is_cut):
    forces = f"forces: {{A: {{men: {ours}, at: [0, 0]}}, Z: {{men: {theirs}, at: [0, -3000]}}}}"
    result = story("end: 7:00", "sides: {blue: {supply: [[0, -6000]]}}", forces)
    assert bool(states(result, "cut off")) == is_cut


def test_several_handfuls_together_do(story):
    more = ", ".join(
        f"Y{n}: {{parent: Red HQ, arm: infantry, men: 150, at: [{100 * n}, -3000]}}" for n in (1, 2)
    )
    forces = f"forces: {{A: {{men: 5000, at: [0, 0]}}, Z: {{men: 100, at: [0, -3000]}}, {more}}}"
    assert states(story("end: 7:00", "sides: {blue: {supply: [[0, -6000]]}}", forces), "cut off")


def test_an_enemy_in_front_cuts_nobody_off(story):
    close = "{end: 7:00, forces: {A: {arm: infantry, men: 2400}, Z: {men: 2400, at: [0, 1950]}}}"
    assert not states(story(CANNONADE, close, features=CROSSING), "cut off")


def test_a_train_on_the_road_can_be_taken(story):
    ambush = "forces: {Raiders: {arrives: 10:30}}"
    result = story(CANNONADE, RAIDERS, ambush, features=CROSSING)
    assert states(result, "train taken")
    assert not states(result, "refilled")


def test_a_shortage_is_reported(story):
    far = "forces: {Blue HQ: {at: [3000, 0]}}"
    result = story(CANNONADE, BLOWN, far, features=CROSSING)
    assert times(result, "report_sent", sender="A", about="short of ammunition") == [30 * TURN]


def test_muskets_run_out_too(story):
    result = story(
        CANNONADE,
        BLOWN,
        """
        forces:
          A: {arm: light_infantry, men: 400, guns: null, traits: [rifles]}
          Z: {at: [0, 2100]}
        """,
        features=CROSSING,
    )
    assert len(records(result, "fire", unit="A", weapon="small_arms")) == 12


@pytest.mark.statistics
def test_a_force_that_is_cut_off_is_worse_off(staged):
    def lead(*more):
        scenario = staged(
            CANNONADE,
            """
            end: 12:00
            sides: {blue: {break_point: 1}}
            forces:
              A: {arm: infantry, men: 2400, guns: null}
              Z: {men: 3000, quality: null, at: [0, 3200]}
            orders: {go: {to: Z, do: advance, target: A, start: 9:00}}
            """,
            *more,
            features=CROSSING,
        )
        sides = [battlesim.run(scenario, seed, records=False).sides for seed in range(200)]
        return [side["red"].casualties - side["blue"].casualties for side in sides]

    costs = [fed - cut for fed, cut in zip(lead(), lead(BLOWN), strict=True)]
    assert fmean(costs) > 3 * stdev(costs) / len(costs) ** 0.5


def test_a_unit_that_stands_on_its_supply_place_is_supplied(story):
    result = story(CANNONADE, "{end: 11:00, places: {Depot: [0, 1600]}}")
    assert states(result, "refilled")
    assert not states(result, "cut off")


@pytest.mark.parametrize("kind", ["woods", "marsh"])
def test_bad_ground_alone_cuts_nobody_off_and_trains_get_through_it(story, kind):
    belt = kind, "POLYGON ((-9000 600, 9000 600, 9000 1650, -9000 1650, -9000 600))"
    result = story(CANNONADE, features=[belt])
    assert not states(result, "cut off")
    assert states(result, "refilled")


@pytest.mark.parametrize(("raiders", "is_cut_off"), [([2500, 0], False), ([0, -4000], True)])
def test_wagons_leave_a_road_that_is_blocked_if_the_country_behind_a_unit_is_open(
    story, raiders, is_cut_off
):
    moved = f"forces: {{Raiders: {{at: {raiders}}}}}"
    result = story(CANNONADE, RAIDERS, moved, features=[BYPASSED])
    assert bool(states(result, "cut off")) == is_cut_off
    assert bool(states(result, "refilled")) != is_cut_off


def test_trains_crawl_through_a_marsh_on_their_last_stage_too(story):
    marsh = "marsh", "POLYGON ((-900 -900, 900 -900, 900 300, -900 300, -900 -900))"
    result = story(CANNONADE, *ON_THE_BYPASS, features=[BYPASSED, marsh])
    rides = records(result, "ride", message="A: train")
    stages = [length(each.path) for each in rides if -800 < each.path[0][1] < 200]
    assert stages
    assert max(stages) < 100


def test_a_unit_that_is_supplied_across_country_may_move_where_moves_must_keep_in_supply(story):
    march = """
    rules: chit-pull
    forces: {A: {arm: infantry, men: 2400, guns: null}, Z: {at: [0, 90000]}}
    orders: {go: {to: A, do: march, target: [-700, 1400]}}
    """
    result = story(CANNONADE, *ON_THE_BYPASS, march, features=[BYPASSED])
    assert where(result, "A")[0] < -400


@pytest.mark.parametrize("north", [-3100, -2700, -2400])
def test_an_enemy_on_the_supply_place_closes_it_at_any_distance(story, north):
    moved = f"forces: {{Raiders: {{at: [0, -6300]}}, A: {{at: [0, {north}]}}}}"
    assert states(story(CANNONADE, RAIDERS, moved, "end: 7:00"), "cut off")
