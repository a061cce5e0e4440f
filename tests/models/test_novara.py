"""The Novara campaign, and its afternoon at Sforzesca."""

from functools import cache
from math import dist

import pytest
from shapely import LineString

from battlesim.battle import run
from battlesim.core.measures import HOUR
from battlesim.scenario import load
from tests.support import records

NO_BAD_LUCK = {
    "sides.piedmontese.courier_loss": 0,
    "sides.austrian.courier_loss": 0,
    "rules.calibration.form": 0,
}


@cache
def novara():
    return load("novara-1849")


@cache
def sforzesca():
    return load("sforzesca-1849")


def total(scenario, side, what):
    return sum(getattr(force, what) for force in scenario.setup.forces if force.side == side)


def place(scenario, name):
    return next(place.at for place in scenario.setup.places if place.name == name)


def orders(scenario):
    return {order.name: order for order in scenario.setup.orders}


def metres_from(scenario, result, unit, name):
    return dist((result.units[unit].x, result.units[unit].y), place(scenario, name))


def first_days(end, variant=None, **changes):
    scenario = novara().with_variant(variant) if variant else novara()
    return run(scenario.with_changes({"end": end, **NO_BAD_LUCK, **changes}))


def test_the_armies_have_their_recorded_strengths():
    assert total(novara(), "piedmontese", "men") == pytest.approx(65_000, abs=100)
    assert total(novara(), "piedmontese", "guns") == 140
    assert 70_000 <= total(novara(), "austrian", "men") <= 75_000
    assert total(novara(), "austrian", "guns") == 182
    assert total(sforzesca(), "piedmontese", "men") == 8500
    assert total(sforzesca(), "austrian", "men") == 9000


@pytest.mark.parametrize("battle", [novara, sforzesca])
def test_nobody_comes_by_a_timer_and_every_variant_is_a_different_battle(battle):
    versions = [battle(), *map(battle().with_variant, battle().variants)]
    assert len({version.fingerprint for version in versions}) == len(versions)
    for version in versions:
        assert not version.warnings
        assert not any(force.arrives for force in version.setup.forces)


def test_ramorinos_whole_division_is_at_la_cava_only_in_his_variant():
    def at_la_cava(scenario):
        division = [
            f for f in scenario.setup.forces if f.men and f.parent in ("Ramorino", "Gianotti")
        ]
        return {f.name for f in division if dist(f.at, place(scenario, "La Cava")) < 1000}

    assert at_la_cava(novara()) == {"Manara"}
    assert at_la_cava(novara().with_variant("ramorino-holds")) == {
        "Manara",
        "Fanti",
        "21st Regiment",
    }


def test_the_thrust_sends_three_divisions_to_milan_and_nobody_south():
    thrust = orders(novara().with_variant("thrust-on-milan")).values()
    ours = {f.name for f in novara().setup.forces if f.side == "piedmontese"}
    bound = {(o.to, o.task.target.name) for o in thrust if o.to in ours and o.task.target}
    assert {to for to, name in bound if name == "Milan"} == {"Bes", "Perrone", "Duke of Genoa"}
    assert not {name for _, name in bound} & {"Mortara", "Vigevano"}


def test_the_army_turns_south_only_once_a_rider_has_come_from_pavia():
    result = first_days("1849-03-21 03:00")
    seen = records(result, "fire")[0].t
    turned = records(result, "order_written", order="durando-to-mortara")[0].t
    assert turned > seen + 3 * HOUR  # It is over 50 km.


def test_the_reserve_is_at_mortara_by_noon_in_its_variant_and_never_if_its_order_is_lost():
    early = first_days("1849-03-21 12:30", "mortara-holds")
    assert metres_from(novara(), early, "Cuneo Brigade", "Mortara") < 2500
    lost = first_days("1849-03-21 12:30", "mortara-holds", **{"orders.savoy-to-mortara.lost": True})
    assert metres_from(novara(), lost, "Cuneo Brigade", "Novara") < 2500


def test_goerger_crosses_at_bereguardo_by_the_bridge_that_the_pontoniers_lay():
    away = ("d'Aspre", "Appel", "Thurn", "Wocher", "Wimpffen", "Bes", "Perrone", "Duke of Savoy")
    quiet = {f"forces.{name}": None for name in away}
    bridged = first_days("1849-03-21 15:00", **quiet)
    assert len(records(bridged, "event", effect="pontoon")) == 1
    assert metres_from(novara(), bridged, "Görger", "Borgo San Siro") < 1000
    unbridged = first_days("1849-03-21 15:00", **quiet, **{"forces.Pontoniers": None})
    assert metres_from(novara(), unbridged, "Görger", "Borgo San Siro") > 5000


def test_at_sforzesca_reinforcements_need_their_order_and_their_ferry():
    def fought(variant=None):
        scenario = sforzesca().with_variant(variant) if variant else sforzesca()
        return run(scenario.with_changes({"end": "15:30", **NO_BAD_LUCK}))

    def savoia_left(result):
        return metres_from(sforzesca(), result, "Savoia Regiment", "Before Gambolò")

    def is_over(result):
        ticino = next(f.geometry for f in sforzesca().setup.map.features if f.name == "Ticino")
        brigade = result.units["Görger"]
        return LineString([(brigade.x, brigade.y), place(sforzesca(), "Bereguardo")]).crosses(
            ticino
        )

    unchanged = fought()
    assert savoia_left(unchanged) < 1000 and is_over(unchanged)
    assert savoia_left(fought("no-savoia")) > 5000
    assert not is_over(fought("ferry-fails"))
    bridged = fought("pontoons")
    assert records(bridged, "event", effect="pontoon") and is_over(bridged)
