"""Waterloo is built as its sources have it, and its what-ifs change what they say."""

from functools import cache
from math import dist

import pytest
from scipy.stats import binom

import battlesim
from tests.support import records
from validation.large_battles import closings

HOUR = 3600
# The marches and the rides are tried without the main armies, which take most of the time.
EXACT = {"sides.french.courier_spread": 0, "sides.french.courier_loss": 0}


@cache
def waterloo(variant=None):
    scenario = battlesim.load("waterloo-1815")
    return scenario.with_variant(variant) if variant else scenario


def hour(t):
    return 4 + t / HOUR


def order(scenario, name):
    return next((order for order in scenario.setup.orders if order.name == name), None)


def place(name):
    return next(place.at for place in waterloo().setup.places if place.name == name)


def nearest(result, command, name):
    """How near the command's nearest unit is to a place, at the end."""
    units = waterloo().setup.under(command)
    return min(dist((u.x, u.y), place(name)) for key, u in result.units.items() if key in units)


@cache
def recalled(variant=None, end="21:30", without=(), **settings):
    changes = {f"orders.recall.{key}": value for key, value in settings.items()}
    away = "Ney", "Gérard", "Wellington", "Bülow", "Pirch", "Zieten", "Ledebur"
    patrols = "Céroux patrol", "Maransart patrol"
    quiet = {f"forces.{name}": None for name in away + patrols} | {"end": end}
    quiet |= {f"orders.{name}": None for name in without}
    quiet |= {
        "rules": "corsican-ogre",
        "sides.french.break_point": 1,
        "sides.allied.break_point": 1,
    }
    return battlesim.run(waterloo(variant).with_changes(quiet | EXACT | changes), records=False)


@pytest.mark.parametrize(
    ("command", "men", "guns"),
    [
        ("Wellington", 62_280, 156),
        ("Ney", 62_450, 246),
        ("d'Erlon", 17_400, 38),
        ("Reille", 15_750, 30),
        ("Imperial Guard", 14_850, 72),
        ("Grouchy", 30_250, 96),
        ("Blücher", 90_400, 283),
        ("Pirch", 23_200, 72),
    ],
)
def test_strengths_are_the_sums_of_the_fact_sheets_rows(command, men, guns):
    setup = waterloo().setup
    forces = [force for force in setup.forces if force.name in setup.under(command)]
    assert (sum(f.men for f in forces), sum(f.guns for f in forces)) == (men, guns)


def test_the_allies_have_two_chiefs_and_no_reinforcement_comes_by_a_timer():
    forces = waterloo().setup.forces
    chiefs = {force.name: force.side for force in forces if force.parent is None}
    assert chiefs == {"Napoleon": "french", "Wellington": "allied", "Blücher": "allied"}
    assert [force.name for force in forces if force.arrives] == ["Ney"]  # Drawn up by 11:00.


def test_wellington_waits_to_be_attacked_and_then_commands():
    """With nobody before him, only his order keeps him from La Belle Alliance."""
    alone = {"forces.Ney": None, "forces.Blücher": None, "end": "14:00"}
    result = battlesim.run(waterloo().with_changes(alone))
    attacks = records(result, "decision", headquarters="Wellington", do="advance")
    assert hour(attacks[0].t) >= 11.5


@pytest.mark.parametrize(
    ("one", "other", "km"), [("Crossroads", "La Belle Alliance", 1.34), ("Wavre", "Gembloux", 18.6)]
)
def test_the_map_is_to_scale(one, other, km):
    assert dist(place(one), place(other)) / 1000 == pytest.approx(km, rel=0.01)


def test_each_variant_changes_what_it_says():
    for name in waterloo().variants:
        assert waterloo(name).fingerprint != waterloo().fingerprint
        assert not waterloo(name).warnings
    assert hour(order(waterloo("early-recall"), "recall").sent) == 2.5
    assert order(waterloo("recall-lost"), "recall").lost
    for name, at in (("march-to-the-guns", 12), ("dawn-march", 4)):
        resolve = order(waterloo(name), "Grouchy turns west")
        assert (resolve.sender, hour(resolve.sent)) == ("Grouchy", at)
    assert hour(order(waterloo("zieten-at-dawn"), "Zieten marches").task.start) == 4
    assert all(f.staff.instant_messages for f in waterloo("instant-messages").setup.forces)


def test_bulow_comes_only_if_his_order_reaches_him():
    morning = {"forces.Ney": None, "forces.Wellington": None, "end": "12:00"}
    morning["rules"] = "corsican-ogre"
    came, lost, kept = (
        battlesim.run(scenario.with_changes(morning | changes), records=False)
        for scenario, changes in (
            (waterloo(), {"sides.allied.courier_loss": 0}),
            (waterloo(), {"orders.Bülow marches.lost": True}),
            (waterloo("no-prussians"), {}),
        )
    )
    assert nearest(came, "Bülow", "Chapelle-Saint-Lambert") < 1500
    assert nearest(lost, "Bülow", "Chapelle-Saint-Lambert") > 10_000
    assert nearest(kept, "Bülow", "Chapelle-Saint-Lambert") > 10_000


@pytest.mark.parametrize("seed", [0, 4])
def test_bulow_waits_in_the_wood_for_his_second_brigade_and_then_attacks(seed):
    result = battlesim.run(waterloo(), seed)
    (attack,) = records(result, "order_written", order="Bülow attacks")
    assert 10.5 * HOUR < attack.t < 13 * HOUR


def test_the_recall_is_as_late_as_its_road_is_long():
    long_way, short_way = (recalled(v).arrivals["recall"] for v in (None, "short-road"))
    assert hour(long_way) > 17
    assert long_way - short_way > 2 * HOUR


def test_a_recall_that_leaves_an_hour_later_finds_a_halted_grouchy_an_hour_later():
    marches = "Pajol marches", "Exelmans marches", "Vandamme marches"
    early, late = (recalled(without=marches, delay=d).arrivals["recall"] for d in ("1h", "2h"))
    assert late - early == pytest.approx(HOUR, abs=HOUR / 12)


def test_it_finds_him_later_on_the_march_too_by_the_hour_give_or_take_his_own_move():
    early, late = (recalled(delay=delay).arrivals["recall"] for delay in ("1h", "2h"))
    # In that hour he moves 4 km at most: half an hour's ride, and one more asking of the way.
    assert late - early == pytest.approx(HOUR, abs=3 * HOUR / 4)


def test_grouchy_comes_west_only_if_he_is_recalled():
    early, never = (recalled("early-recall", "17:00", lost=lost) for lost in (False, True))
    assert hour(early.arrivals["recall"]) < 9
    assert nearest(early, "Vandamme", "Bois de Paris") < 5000
    assert never.arrivals["recall"] is None
    assert nearest(never, "Vandamme", "Bois de Paris") > 8000


def test_once_recalled_he_goes_on_from_the_wood_into_bulows_rear():
    assert nearest(recalled("early-recall"), "Vandamme", "Plancenoit") < 1000


def test_grouchy_marches_to_the_guns_with_no_word_from_napoleon():
    result = recalled("march-to-the-guns", "19:00", lost=True)
    assert nearest(result, "Vandamme", "Céroux") < 3000


# The whole day

DAYS = 6


@cache
def whole_days():
    return [battlesim.run(waterloo(), seed) for seed in range(DAYS)]


def assert_as_often_as(chance, happened):
    """A product that does it so often fails here one time in a hundred at most."""
    assert sum(happened) >= max(1, binom.ppf(0.01, DAYS, chance))


@pytest.mark.statistics
def test_napoleon_decides_something():
    own = {"sender": "Napoleon", "origin": "initiative"}
    assert_as_often_as(0.9, [bool(records(day, "order_written", **own)) for day in whole_days()])


@pytest.mark.statistics
def test_the_old_or_the_young_guard_fights():
    guard = waterloo().setup.under("Old Guard", "Young Guard")
    assert_as_often_as(0.7, [not guard.isdisjoint(closings(day)) for day in whole_days()])


@pytest.mark.statistics
def test_the_six_divisions_of_horse_charge_more_than_once_each():
    """A day varies by two, so the mean of 30 is good to 0.7."""
    horse = waterloo().setup.under("Kellermann", "Milhaud", "Lefebvre-Desnouettes", "Guyot")
    days = (battlesim.run(waterloo(), seed) for seed in range(30))
    melees = (melee for day in days for melee in records(day, "melee"))
    assert sum(len(horse.intersection(melee.attackers)) for melee in melees) > 6 * 30
