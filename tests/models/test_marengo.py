"""Marengo: the armies are the sources', and Desaix comes because he is recalled."""

from functools import cache
from math import dist

import pytest

import battlesim
from battlesim.core.measures import HOUR, MINUTE
from tests.models.armies import first_near, guns, men, place
from tests.support import records

MARENGO = battlesim.load("marengo-1800")
# With exact riders, and no Austrians but Nimptsch, only the orders move Desaix.
COLUMNS = ["O'Reilly", "Frimont", "Hadik", "Kaim", "Morzin", "Reserve artillery", "Ott"]
EXACT = {"doctrine": "scripted", "courier_loss": 0, "courier_spread": 0, "break_point": 1}
QUIET = {f"forces.{name}": None for name in COLUMNS}
QUIET |= {f"sides.{side}.{key}": EXACT[key] for side in ("french", "austrian") for key in EXACT}


@cache
def quiet(variant=None, **recall):
    scenario = MARENGO.with_variant(variant) if variant else MARENGO
    changes = {f"orders.recall.{key}": value for key, value in recall.items()}
    return battlesim.run(scenario.with_changes(QUIET | changes))


def desaix_comes(result):
    return first_near(result, "Musnier", "San Giuliano", 1000)


@pytest.mark.parametrize(
    ("force", "strength"),
    {
        "Victor": 9000, "Gardanne": 3450, "Chambarlhac": 5300, "Lannes": 5000, "Monnier": 3600,
        "Consular Guard": 1200, "Murat": 3200, "Desaix": 5300, "Lapoype": 3500, "O'Reilly": 3000,
        "Frimont": 1200, "Hadik": 5000, "Kaim": 5000, "Morzin": 5000, "Elsnitz": 1800,
        "Nimptsch": 2200, "Ott": 7500,
    }.items(),
)  # fmt: skip
def test_each_command_has_its_recorded_strength(force, strength):
    assert men(MARENGO, force) == strength


def test_the_armies_have_their_recorded_totals():
    away = men(MARENGO, "Desaix") + men(MARENGO, "Lapoype")
    assert men(MARENGO, "Bonaparte") - away == 22_000
    assert (guns(MARENGO, "Bonaparte"), guns(MARENGO, "Melas")) == (25, 100)
    assert not any(force.arrives for force in MARENGO.setup.forces)


def test_the_map_has_true_distances():
    assert dist(place(MARENGO, "Marengo"), place(MARENGO, "San Giuliano")) == pytest.approx(
        7420, 0.01
    )


@pytest.mark.parametrize("variant", MARENGO.variants)
def test_each_variant_is_another_battle(variant):
    changed = MARENGO.with_variant(variant)
    assert changed.fingerprint != MARENGO.fingerprint
    assert not changed.warnings


def test_the_two_orders_reach_desaix_when_they_are_taken_to_have():
    came = quiet().arrivals
    assert came["desaix-south"] == pytest.approx(6 * HOUR, abs=20 * MINUTE)
    assert came["recall"] == pytest.approx(7 * HOUR, abs=20 * MINUTE)


@pytest.mark.parametrize("change", [{"delay": "+1h"}, {"sent": "12:00"}])
def test_a_later_recall_costs_the_hour_and_the_march_back(change):
    plain, late = quiet(), quiet(**change)
    assert late.arrivals["recall"] >= plain.arrivals["recall"] + HOUR
    assert desaix_comes(late) > desaix_comes(plain) + 1.5 * HOUR


def test_without_the_recall_he_goes_on_to_pozzolo():
    result = quiet(lost=True)
    assert result.arrivals["recall"] is None
    assert desaix_comes(result) is None
    assert first_near(result, "Musnier", "Pozzolo Formigaro", 1000)


def test_the_variants_move_his_arrival_as_they_say():
    order = ["to-the-guns", "recall-early", None, "scrivia-low"]
    comes = [desaix_comes(quiet(variant)) for variant in order]
    assert comes == sorted(set(comes))
    assert MARENGO.with_variant("recall-late").value("orders.recall.delay") == 130 * MINUTE
    assert MARENGO.with_variant("recall-lost").value("orders.recall.lost")


def test_lapoype_is_too_late_unless_he_is_kept():
    def comes(variant):
        return first_near(quiet(variant), "Lapoype's 2nd", "Torre Garofoli", 1000) or 24 * HOUR

    assert comes("lapoype-kept") < 11 * HOUR < comes(None)


def test_the_pursuit_attacks_a_rearguard_on_the_high_road():
    gone = ["Victor", "Lannes", "Murat", "Monnier", "Bessières"]
    changes = {path: value for path, value in QUIET.items() if path != "forces.Morzin"}
    changes |= {f"forces.{name}": None for name in gone} | {"orders.recall.lost": True}
    changes |= {"orders.grenadiers.do": "advance", "orders.grenadiers.target": "Marengo"}
    changes |= {"orders.guard-up.target": [8.71, 44.893], "orders.guard-up.sent": "06:00"}
    result = battlesim.run(MARENGO.with_changes(changes))
    assert any("Guard foot" in melee.defenders for melee in records(result, "melee"))
    assert result.objectives["San Giuliano"] == "austrian"


def test_nimptsch_rides_off_unless_melas_keeps_him():
    assert first_near(quiet(), "Nimptsch", "Cantalupo", 1000)
    assert not first_near(quiet("melas-keeps-cavalry"), "Nimptsch", "Cantalupo", 3000)
    assert men(MARENGO.with_variant("melas-keeps-cavalry"), "Elsnitz") == 4000
