"""A general goes by what he has seen or been told, and by the forecast of the rules in use."""

from dataclasses import replace

import pytest

from battlesim.core.measures import HOUR, MINUTE
from battlesim.core.protocols.systems import Section
from battlesim.core.setup import Arrival, Staff
from battlesim.extend import Forecast, Rest, Scripted
from battlesim.scenario import library
from tests.doctrine.staffs import (
    FARM,
    THINKING,
    battle,
    blue,
    decisions,
    farm,
    fought,
    general,
    led_by,
    mind,
    pictures,
    red,
    row,
    story,
)
from tests.doctrine.stories import against_a_line, assault_on_the_farm, two_fields
from tests.support import ground, order, records, rulebook

WOOD = ("woods", "POLYGON ((3500 -3000, 5500 -3000, 5500 -1000, 3500 -1000, 3500 -3000))")
UNSEEN = {
    "in a wood": red("Lurking", (4500, -2000), men=9000),
    "out of sight": red("Lurking", (0, 12_000), men=9000),
    "yet to come": red("Lurking", (700, 500), men=9000, arrives=Arrival(20 * HOUR)),
}


@pytest.mark.parametrize("doctrine", THINKING)
@pytest.mark.parametrize("rules", ["cohesion", "corsican-ogre"])
def test_an_enemy_whom_nobody_has_seen_or_heard_changes_no_decision(doctrine, rules):
    made = replace(assault_on_the_farm(doctrine), map=ground(WOOD))

    # Under cohesion, once troops break, a reserve at hand steadies its army even if it is unseen.
    plain = fought(made, rules, seed=3)
    routs = records(plain, "status", status="routing") if rules == "cohesion" else []
    ended = next(iter(routs), plain.records[-1]).t

    def orders_given(*more):
        result = fought(replace(made, forces=(*made.forces, *more)), rules, seed=3)
        given = decisions(result), records(result, "order_written")
        return [[one for one in some if one.t < ended] for some in given]

    alone = orders_given()
    assert len(alone[0]) >= 3  # Or there would be nothing to compare.
    for where, lurking in UNSEEN.items():
        assert orders_given(lurking) == alone, where
    assert orders_given(red("Lurking", (700, 500), men=9000)) != alone


def test_a_decision_carries_the_age_of_its_news():
    slow = Staff(doctrine="scripted", report_delay=HOUR, courier_spread=0, courier_loss=0)
    forces = [
        general((0, -7000)),
        blue("Picket", (0, -1500), men=300, staff=slow),
        blue("Main body", (0, -6800), men=6000),
        red("Column", FARM, men=1000),
    ]
    first = decisions(story(forces, turns=48), to="Main body")[0]
    # The picket saw the column at the start, and its rider took 5.5 km and the hour's delay.
    assert first.news_age == first.t > HOUR + 25 * MINUTE


def test_every_decision_has_a_reason_in_words_and_an_attack_names_the_course_that_it_beat():
    given = [d for made in (two_fields(), against_a_line(8000)) for d in decisions(fought(made))]
    assert len(given) > 10
    for decision in given:
        assert len(decision.reason.split()) >= 4
        assert not set(decision.reason) & set("_[]{}=<>")
        assert "None" not in decision.reason
    attacks = [d for d in given if d.headquarters == "blue HQ" and d.do == "advance"]
    assert attacks
    assert all("rather than" in decision.reason for decision in attacks)


@pytest.mark.parametrize("unless", ["done", "sighting"])
def test_a_commander_at_rest_is_asked_when_it_ends_or_when_there_is_such_news(unless):
    asked = []

    class Dozer(Scripted):
        def decide(self, picture):
            asked.append(picture.now)
            self.rest = Rest(picture.now + 5 * HOUR, unless)
            return ()

    forces = [general(), blue("A", FARM), red("R", (0, 9000))]
    led_by(Dozer, battle(forces, [order("R", "march", (0, 1000))], turns=30))
    if unless == "done":
        assert asked == [0, 5 * HOUR]
    else:
        assert asked[0] == 0 < 30 * MINUTE < asked[1] < 3 * HOUR
        assert len(asked) < 5


# Forecasts


def plugged_in(**members):
    """`cohesion`'s command and movement, with a combat system in which nothing ever happens."""

    class Truce:
        name, contact, forms_square = "truce", 40.0, False

        def __init__(self, numbers, field, dice):
            vars(self).update(members)

        def reach(self, unit):
            return 0.0

        def fighting_range(self, unit):
            return self.contact

        def should_close(self, unit, enemy):
            return False

        def needs_rally(self, unit):
            return False

        def nothing(self, *_):
            return ()

        fight = melee = morale = rally = end_turn = nothing

    return replace(rulebook("cohesion"), combat=Section(Truce, None))


def attacks(theirs, rules):
    result = fought(against_a_line(theirs), rules)
    return any(decision.t == 0 for decision in decisions(result, do="advance"))


def test_a_plug_in_that_offers_no_forecast_gets_the_plain_one():
    seen, *_ = pictures(against_a_line(8000, turns=1), rules=plugged_in())
    assert seen.forecast == Forecast()
    assert attacks(2000, plugged_in())
    assert not attacks(30_000, plugged_in())


def test_a_plug_ins_own_forecast_decides_whether_he_attacks():
    assert attacks(30_000, plugged_in(forecast=Forecast(even_odds=0.1)))
    assert not attacks(2000, plugged_in(forecast=Forecast(even_odds=20)))


def test_a_change_to_the_rules_changes_his_mind():
    book = rulebook("cohesion")

    def with_impetus(times):
        numbers = book.combat.numbers
        assault = numbers.assault.model_copy(update={"impetus": numbers.assault.impetus * times})
        changed = numbers.model_copy(update={"assault": assault})
        return replace(book, combat=replace(book.combat, numbers=changed))

    assert attacks(8000, with_impetus(4))
    assert not attacks(8000, with_impetus(1 / 4))


@pytest.mark.parametrize("rules", library.rulebooks())
def test_each_rulebooks_forecast_is_sane(rules):
    seen, *_ = pictures(against_a_line(8000, turns=1), rules=rules)
    forecast = seen.forecast
    chances = [forecast.chance(men, 1000) for men in (0, 250, 1000, 4000)]
    assert 0 == chances[0] < chances[1] < 0.5 < chances[3] <= 1
    assert chances == sorted(chances)
    worths = [forecast.worth("foot", 1000, 0, status) for status in ("routing", "shaken", "steady")]
    assert 0 == worths[0] < worths[1] < worths[2]
    assert min(forecast.cover.values(), default=1) >= 1 <= forecast.flank


def test_he_reckons_a_march_by_his_foot_however_many_guns_he_has():
    def pace(batteries):
        guns = row("Guns", (0, 300), batteries, arm="foot_artillery", men=120, guns=8)
        return pictures(battle([general(), blue("A", FARM), *guns], turns=1))[0].pace

    assert pace(3) == pace(0) > 0


def test_the_same_picture_gives_the_same_orders():
    seen, *_ = pictures(assault_on_the_farm())
    assert list(mind().decide(seen)) == list(mind().decide(seen)) != []


@pytest.mark.parametrize(("hours", "attacks"), [(5, False), (13, True)])
def test_a_chief_supposes_for_half_a_day_that_a_garrison_is_still_there(hours, attacks):
    forces = [general((0, -3200)), blue("Regiment", (0, -3000), men=800), *row("R", FARM, 5, red)]
    forces.append(blue("Picket", (0, -3400), men=100))
    first = pictures(battle(forces, turns=200, **farm("red")))[0]
    later = replace(first, now=hours * HOUR, enemies=())
    chief = mind()
    assert "advance" not in [each.task.do for each in chief.decide(first)]
    assert ("advance" in [each.task.do for each in chief.decide(later)]) == attacks
    assert "advance" in [each.task.do for each in mind().decide(later)]
