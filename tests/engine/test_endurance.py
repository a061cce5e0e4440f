"""Night, weather, fatigue, hunger and stragglers."""

import pytest

from battlesim.core.measures import HOUR
from battlesim.engine.battle import Battle
from tests.engine.stage import at, marches, times, where
from tests.support import records

EAST = "orders: {go: {to: A, do: march, target: [300000, 1600]}}"
TWO_DAYS = "{end: day 2 12:00, sunrise: 6:00, sunset: 17:20}"  # Light from 05:20 to 18:00.
STARVED = """
end: day 5 06:00
sides: {blue: {supply: [[0, -6000]]}}
events: {blown: {at: 6:00, destroy: Bridge}, mended: {at: day 4 18:00, repair: Bridge}}
"""
ISLAND = [
    ("river", "LINESTRING (-4000 -1500, 4000 -1500, 4000 6000, -4000 6000, -4000 -1500)"),
    ("bridge", "POINT (0 -1500)", "Bridge"),
]


def hour_of_marching(result, hour, day=1):
    return where(result, "A", f"{hour + 1}:00", day)[0] - where(result, "A", f"{hour}:00", day)[0]


def quality_at(scenario, clock, day=1):
    battle = Battle(scenario.setup, scenario.rulebook, scenario.doctrines, 0, False)
    battle.play_until(at(clock, day))
    return battle.armies.units["A"].quality


@pytest.mark.parametrize(("weather", "share"), [("clear", 1), ("rain", 0.9), ("mud", 0.6)])
def test_weather_slows_a_march(story, weather, share):
    assert hour_of_marching(story(EAST, f"weather: {weather}"), 7) == 3000 * share


def test_a_column_halts_ten_minutes_in_each_hour_but_its_first_and_that_after_a_rest(story):
    pause = """
    orders:
      go: {until: 8:00}
      again: {to: A, do: march, target: [300000, 1600], sent: 7:00, start: 9:00}
    """
    result = story(EAST, "{end: 11:00, forces: {A: {formation: march_column}}}", pause)
    hours = [hour_of_marching(result, hour) for hour in (6, 7, 9, 10)]
    assert hours == pytest.approx([3600, 3000, 3600, 3000], abs=150)


def test_the_pace_changes_with_the_weather(story):
    events = "events: {storm: {at: 7:00, weather: mud}, dry: {at: 8:00, weather: clear}}"
    result = story(EAST, events)
    assert [hour_of_marching(result, hour) for hour in (6, 7, 8)] == pytest.approx(
        [3600, 1800, 3000], abs=240
    )


def test_troops_bivouac_at_nightfall_and_march_on_at_first_light(story):
    result = story(EAST, TWO_DAYS)
    light = [(event.subject, event.t) for event in records(result, "event", effect="light")]
    assert light == [("night", at("18:10")), ("day", at("5:20", day=2))]
    hours = [move.t for move in marches(result, "A")]
    assert max(t for t in hours if t < at("23:00")) == at("18:00")
    assert min(t for t in hours if t > at("23:00")) == at("5:30", day=2)


def test_the_date_gives_the_hours_of_daylight(story):
    def nightfall(date):
        return times(story(f"{{date: '{date}', end: '23:50'}}"), "event", subject="night")[0]

    assert at("16:30") <= nightfall("1805-12-02") <= at("17:10")
    assert at("20:30") <= nightfall("1815-06-18") <= at("21:00")
    assert not records(story("end: day 2 12:00"), "event")


def test_an_order_given_in_the_dark_is_a_night_march_at_a_slower_pace(story):
    result = story(EAST, TWO_DAYS, "orders: {go: {start: '20:00'}}")
    assert hour_of_marching(result, 21) == 0.7 * 3000


def test_a_withdrawal_goes_on_through_the_night(story):
    result = story(EAST, TWO_DAYS, "orders: {go: {do: withdraw, start: '17:00'}}")
    assert hour_of_marching(result, 21) == 0.7 * 3000


def test_a_cannonade_ends_at_dark_and_is_taken_up_at_dawn(story):
    result = story(
        TWO_DAYS, "forces: {A: {guns: 8}, Z: {men: 60000, quality: elite, at: [0, 2400]}}"
    )
    hours = times(result, "fire")
    assert not [t for t in hours if at("18:10") < t < at("5:20", day=2)]
    assert hours[-1] > at("6:00", day=2)


def test_a_long_march_tires_and_then_exhausts(staged, story):
    day_and_night = "end: day 2 00:00"
    result = story(EAST, day_and_night)
    changes = [(change.state, change.t / HOUR) for change in records(result, "logistics", unit="A")]
    assert changes == [("tired", 9), ("exhausted", 16)]
    assert 3000 == hour_of_marching(result, 14) > hour_of_marching(result, 16)
    assert hour_of_marching(result, 16) > hour_of_marching(result, 22)
    scenario = staged(EAST, day_and_night)
    assert [quality_at(scenario, clock) for clock in ("21:00", "23:00")] == ["average", "poor"]


def test_tired_men_straggle_and_a_nights_rest_brings_them_back(story):
    result = story(EAST, TWO_DAYS)
    stragglers = records(result, "stragglers", unit="A")
    assert stragglers[0].t == at("15:00")
    fewest = min(stragglers, key=lambda record: record.left)
    assert fewest.t == at("18:00")
    assert 2400 - stragglers[-1].left < (2400 - fewest.left) / 5
    assert at("18:00") < times(result, "logistics", state="fresh")[0] < at("5:00", day=2)
    assert result.units["A"].casualties == 0


def test_troops_who_are_cut_off_lose_heart_go_hungry_and_waste_away(staged, story):
    result = story(STARVED, features=ISLAND)
    (hungry,), (fed,) = (times(result, "logistics", state=state) for state in ("hungry", "fed"))
    assert hungry == pytest.approx(72 * HOUR, abs=HOUR)
    assert at("18:00", day=4) <= fed <= at("19:00", day=4)
    assert {r.men > 0 for r in records(result, "stragglers") if r.t < fed} == {True}
    assert {r.men > 0 for r in records(result, "stragglers") if r.t >= fed} == {False}
    scenario = staged(STARVED, features=ISLAND)
    qualities = [quality_at(scenario, "12:00", day) for day in (1, 4, 5)]
    assert qualities == ["poor", "militia", "average"]
