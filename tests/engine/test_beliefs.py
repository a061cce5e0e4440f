"""What a commander sees, hears and is told."""

from math import dist

import pytest

from battlesim.core.measures import HOUR, MINUTE
from battlesim.core.protocols.picture import Holding
from battlesim.doctrine.scripted import Scripted
from battlesim.engine.knowledge.beliefs import Beliefs
from battlesim.engine.knowledge.gunfire import Firing
from battlesim.extend import Rest
from tests.engine.stage import at, entry, fought_under, pictures, times
from tests.support import records

HOME = "forces: {A: {at: [0, -300], men: 9000}}"
# A picket out of its commander's sight, and an enemy who comes into its own at 07:00.
PICKET = """
end: 14:00
forces:
  Picket: {parent: Blue HQ, arm: light_cavalry, men: 200, at: [0, 8000]}
  Z: {at: [0, 9500], arrives: 7:00}
"""
DIVISION = """
forces:
  Division: {parent: Blue HQ, arm: hq, at: [0, 6400]}
  Picket: {parent: Division, at: [0, 12800]}
  Z: {at: [0, 14300]}
"""


def enemy_at(metres):
    return f"forces: {{Z: {{at: [0, {metres}]}}}}"


def knows_of(seen, name="Z"):
    """At each moment that he knows of an enemy, his sighting of it."""
    return {now: e for now, picture in seen.items() for e in picture.enemies if e.name == name}


@pytest.mark.parametrize(
    ("sky", "near", "far"),
    [
        ("weather: clear", 4900, 5100),
        ("weather: rain", 1400, 1600),
        ("weather: snow", 500, 700),
        ("weather: fog", 150, 300),
        ("{sunrise: 12:00, sunset: 18:00}", 100, 300),
    ],
)
def test_sight_depends_on_light_and_weather(staged, sky, near, far):
    assert 0 in knows_of(pictures(staged(HOME, sky, enemy_at(near)), "Blue HQ"))
    assert not knows_of(pictures(staged(HOME, sky, enemy_at(far)), "Blue HQ"))


@pytest.mark.parametrize(
    "screen",
    [
        ("hill", "POINT (0 700)", "Hill", 30),
        ("woods", "POINT (0 700)"),
        ("village", "POINT (0 700)"),
    ],
    ids=lambda screen: screen[0],
)
def test_ground_hides_an_enemy(staged, screen):
    assert not knows_of(pictures(staged(HOME, enemy_at(1500), features=[screen]), "Blue HQ"))


def test_the_enemy_shows_at_first_light_and_when_the_fog_lifts(staged):
    dawn = staged(HOME, enemy_at(1500), "{sunrise: 8:00, sunset: 18:00}")
    assert min(knows_of(pictures(dawn, "Blue HQ"))) == at("7:20")
    lifts = staged(
        HOME, enemy_at(1500), "{weather: fog, events: {sun: {at: 7:00, weather: clear}}}"
    )
    assert min(knows_of(pictures(lifts, "Blue HQ"))) == at("7:00")


def test_an_enemy_who_stays_in_view_is_never_forgotten(staged):
    seen = pictures(staged(HOME, enemy_at(4000), "end: 12:00"), "Blue HQ")
    assert knows_of(seen).keys() == seen.keys()


def test_a_report_is_as_old_as_its_ride(staged):
    known = knows_of(pictures(staged(HOME, PICKET), "Blue HQ"))
    assert min(known) == at("7:50")
    assert (known[at("7:50")].seen, known[at("7:50")].y) == (at("7:00"), 9500)


def test_he_believes_an_enemy_to_be_where_it_was_reported_until_the_news_is_too_old(staged):
    leaves = "orders: {off: {to: Z, do: withdraw, target: [0, 30000]}}"
    known = knows_of(pictures(staged(HOME, PICKET, leaves), "Blue HQ"))
    assert {(sighting.y, sighting.seen) for sighting in known.values()} == {(9500, at("7:00"))}
    assert max(known) == at("7:00") + 3 * HOUR


def test_an_enemy_that_a_picket_goes_on_watching_is_not_forgotten(staged):
    known = knows_of(pictures(staged(HOME, PICKET), "Blue HQ"))
    assert at("13:00") in known


def test_he_believes_his_own_brigade_to_be_where_he_last_knew_it(staged):
    scenario = staged(
        HOME,
        PICKET,
        "sides: {blue: {courier_loss: 1}}",
        "orders: {off: {to: Picket, do: march, target: [9000, 0]}}",
    )
    picture = pictures(scenario, "Blue HQ")[at("9:00")]
    (picket,) = [body for body in picture.subordinates if body.name == "Picket"]
    assert (picket.at, picket.seen) == ((0, 8000), 0)


def test_a_report_rides_up_the_chain(staged, story):
    result = story(HOME, PICKET, DIVISION)
    assert times(result, "report_received", sender="Picket", to="Division")[0] == at("7:40")
    assert times(result, "report_received", sender="Division", to="Blue HQ")[0] == at("8:20")
    assert not records(result, "report_sent", sender="Picket", to="Blue HQ")
    known = knows_of(pictures(staged(HOME, PICKET, DIVISION), "Blue HQ"))
    assert (min(known), known[min(known)].seen) == (at("8:20"), at("7:00"))


def test_a_report_takes_the_adc_that_an_order_then_waits_for(story):
    result = story(
        HOME,
        PICKET,
        DIVISION,
        "{forces: {Division: {aides: 1}}, orders: {go: {to: Picket, do: hold, sent: 8:00}}}",
    )
    assert entry(result, "go").waiting == 60 * MINUTE


def test_a_report_waits_for_the_adc_that_an_order_has_taken(story):
    result = story(
        HOME,
        PICKET,
        DIVISION,
        "{forces: {Division: {aides: 1}}, orders: {go: {to: Picket, do: hold, sent: 7:30}}}",
    )
    assert times(result, "report_sent", sender="Division")[0] == at("8:50")


def test_a_units_reports_need_no_adc(story):
    busy = "{sides: {blue: {aides: 1}}, orders: {go: {to: Picket, do: hold, sent: 6:55}}}"
    assert times(story(HOME, PICKET, busy), "report_sent", sender="Picket")[0] == at("7:00")


def test_contact_an_objective_taken_and_a_shaken_unit_are_each_reported(story):
    result = story(
        HOME,
        PICKET,
        """
        places: {Mill: [0, 8400]}
        objectives: {Mill: {points: 1}}
        forces: {Picket: {arm: infantry, men: 1200}}
        orders:
          take: {to: Picket, do: advance, target: Mill}
          raid: {to: Z, do: advance, target: Mill, start: 8:00}
        """,
    )
    about = [report.about for report in records(result, "report_sent", sender="Picket")]
    assert about[:2] == ["objective taken", "contact"]
    assert {"shaken", "routing", "spent", "destroyed"} & set(about)


def test_gunfire_is_placed_only_roughly_and_tells_of_no_enemy(staged):
    scenario = staged(
        HOME,
        PICKET,
        """
        sides: {blue: {courier_loss: 1}}
        forces: {Z: {arm: foot_artillery, men: null, guns: 8, at: [230, 8700]}}
        """,
    )
    seen = pictures(scenario, "Blue HQ")
    assert seen[at("6:50")].gunfire is None
    heard = seen[at("7:20")]
    assert 0 < dist(heard.gunfire.at, (230, 8700)) < 1000
    assert not heard.enemies


def test_musketry_near_by_is_heard_where_louder_guns_are_too_far_off():
    firing = Firing()
    assert not firing.reaches((0, 0))
    firing.add(0, 0, 15_000)
    firing.add(20_000, 0, 4000)
    heard = [firing.reaches((x, 0)) for x in (15_000, 15_500, 16_000, 24_000, 24_500)]
    assert heard == [True, False, True, True, False]


def test_the_holders_that_he_believes_in_follow_the_latest_word():
    beliefs = Beliefs("blue", [Holding("Mill", (0, 0), 1, "red", 0)])
    for holder, seen, believed in ("blue", HOUR, "blue"), ("red", 0, "blue"), (None, HOUR, None):
        beliefs.note_holdings([Holding("Mill", (0, 0), 1, holder, seen)])
        assert beliefs.holders == (beliefs.holdings["Mill"].holder,) == (believed,)


ALLY = """
forces:
  Ally: {side: blue, arm: hq, at: [-8000, 0]}
  Allied Foot: {parent: Ally, arm: infantry, men: 2400, at: [-8000, -300]}
"""


def test_allies_exchange_reports_by_courier(staged):
    known = knows_of(pictures(staged(HOME, ALLY, enemy_at(1500)), "Ally"))
    assert (min(known), known[min(known)].seen) == (50 * MINUTE, 0)


def test_allies_never_command_each_other(staged, story):
    result = story(HOME, ALLY, "orders: {go: {to: Blue HQ, do: march, target: [0, 3000]}}")
    assert {order.to for order in records(result, "order_written")} == {"Blue HQ", "A"}
    picture = pictures(staged(HOME, ALLY), "Ally")[0]
    assert [body.name for body in picture.subordinates] == ["Allied Foot"]


def test_a_resting_commander_is_roused_by_each_new_cannonade(staged):
    guns = """
    end: 12:00
    forces:
      Guns: {parent: Blue HQ, arm: foot_artillery, guns: 6, at: [9000, 0], facing: 0}
      First: {parent: Red HQ, arm: infantry, men: 2400, at: [9000, 500], arrives: 6:30}
      Second: {parent: Red HQ, arm: infantry, men: 2400, at: [9000, 500], arrives: 11:00}
    sides: {blue: {report_delay: 10h}}
    orders: {off: {to: First, do: march, target: [9000, 9000]}}
    """
    woken = []

    class Sleeper(Scripted):
        def decide(self, picture):
            self.rest = Rest(at("12:00"), "sighting")
            if picture.name == "Blue HQ" and picture.gunfire:
                woken.append(picture.now)
            return ()

    fire = times(fought_under(Sleeper, staged(guns)), "fire")
    assert woken[:2] == [min(fire), min(t for t in fire if t >= at("11:00"))]


AT_HAND = "forces: {Division: {at: [0, 900]}, Picket: {at: [0, 1800]}, Z: {at: [0, 3300]}}"
WOODS = [("woods", "POINT (0 450)"), ("woods", "POINT (0 1350)")]


def test_news_goes_by_word_of_mouth_to_a_chief_who_is_near_though_out_of_sight(staged, story):
    result = story(HOME, PICKET, DIVISION, AT_HAND, features=WOODS)
    assert {report.sender for report in records(result, "report_sent")} == {"Z"}
    seen = pictures(staged(HOME, PICKET, DIVISION, AT_HAND, features=WOODS), "Blue HQ")
    assert min(knows_of(seen)) == at("7:00")


def test_a_hidden_unit_sends_a_rider_if_the_enemy_is_nearer_than_its_general(story):
    close = "forces: {Z: {at: [0, 2400]}}"
    result = story(HOME, PICKET, DIVISION, AT_HAND, close, features=WOODS)
    assert times(result, "report_sent", sender="Picket")[0] == at("7:00")


def test_a_report_delay_holds_even_for_a_general_who_is_at_hand(story):
    result = story(HOME, PICKET, DIVISION, AT_HAND, "forces: {Division: {report_delay: 30}}")
    assert times(result, "report_sent", sender="Division")[0] == at("7:30")


def test_a_hidden_picket_sends_no_routine_word_of_an_enemy_whom_its_general_sees(story):
    def routine_reports(*more):
        posts = "forces: {Picket: {at: [0, 3000]}, Z: {at: [1400, 3000]}}"
        result = story(HOME, PICKET, posts, *more, features=WOODS[1:])
        return times(result, "report_sent", sender="Picket", about="enemy still in sight")

    assert not routine_reports()
    assert routine_reports("weather: rain") == [at(f"{hour}:00") for hour in range(8, 15)]


def test_no_rider_goes_to_tell_a_general_of_an_enemy_whom_he_has_just_seen(story):
    def first_reports(*more):
        posts = "forces: {Picket: {at: [0, 3000]}, Z: {at: [1400, 3000]}}"
        result = story(HOME, PICKET, posts, *more)
        return times(result, "report_sent", sender="Picket", about="contact")

    assert not first_reports()
    assert first_reports("weather: rain") == [at("7:00")]


def test_a_general_passes_on_a_contact_that_his_picket_had_no_need_to_report(story):
    posts = "forces: {Division: {at: [0, 9000]}, Picket: {at: [0, 12000]}, Z: {at: [0, 13500]}}"
    result = story(HOME, PICKET, DIVISION, posts)
    assert not times(result, "report_sent", sender="Picket", about="contact")
    assert times(result, "report_sent", sender="Division", about="contact") == [at("7:00")]


def test_a_command_is_seen_afresh_while_it_stands_and_added_up_again_when_it_moves(staged):
    scenario = staged(
        "forces: {Division: {parent: Blue HQ, arm: hq, at: [0, 300]}}",
        "forces: {A: {parent: Division, at: [0, 500]}}",
        "orders: {go: {to: A, from: Division, do: march, target: [0, 1500], sent: 7:00}}",
    )
    known = {now: picture.subordinates[0] for now, picture in pictures(scenario, "Blue HQ").items()}
    assert [(known[now].at, known[now].seen) for now in (0, HOUR)] == [
        ((0, 500), 0),
        ((0, 500), HOUR),
    ]
    assert known[2 * HOUR].parts == [(0, 1500)]
